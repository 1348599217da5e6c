// Writes the decorations that the IR carries.
import type { Decoration as IrDecoration } from '../../ir/annotation.ts';
import type { Constant } from '../../ir/constant.ts';
import { unsupported } from '../../ir/problem.ts';
import { Decoration, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, type GrammarEntry, type Operand } from '../../spirv/grammar.ts';
import type { OperandValue } from '../../spirv/instruction-buffer.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { ModuleEmitter } from './module-emitter.ts';

export type Parameter = number | string | Constant;

const PER_WIDTH: readonly Decoration[] = [
  Decoration.FunctionRoundingModeINTEL,
  Decoration.FunctionDenormModeINTEL,
  Decoration.FunctionFloatingPointModeINTEL,
];

/** These change what a module computes. Any other is left out where the target lacks it. */
const ESSENTIAL: readonly Decoration[] = [
  Decoration.SpecId,
  Decoration.BuiltIn,
  Decoration.SaturatedConversion,
  Decoration.FPRoundingMode,
  Decoration.SaturatedToLargestFloat8NormalConversionEXT,
  ...PER_WIDTH,
];

/** The stated decorations, and those of `defaults` that they do not override. Parameter attributes add up. */
export function withDefaults(stated: readonly IrDecoration[] | undefined, defaults: IrDecoration[]): IrDecoration[] {
  if (!stated) return defaults;
  const isOpen = ({ decoration }: IrDecoration): boolean =>
    decoration === Decoration.FuncParamAttr || stated.every((other) => other.decoration !== decoration);
  return [...stated, ...defaults.filter(isOpen)];
}

function isWanted({ needs }: ModuleEmitter, decoration: Decoration): boolean {
  // SPIRV-Tools cannot parse this hint's operand, so a module that has it is of no use.
  if (decoration === Decoration.InitModeALTERA) return false;
  return ESSENTIAL.includes(decoration) || needs.canUseEnumerant(OperandKind.Decoration, decoration);
}

/** SPIRV-Tools takes no other hint twice on one id, so there the first counts. */
function canRepeat(decoration: Decoration): boolean {
  return (
    decoration === Decoration.FuncParamAttr || decoration === Decoration.UserSemantic || PER_WIDTH.includes(decoration)
  );
}

export function applyDecorations(emitter: ModuleEmitter, id: Id, decorations: readonly IrDecoration[]): void {
  if (decorations.length === 0) return;
  const written = new Set<string | number>();
  for (const { decoration, operands } of decorations) {
    const entry = enumerants(OperandKind.Decoration).get(decoration);
    if (!entry) unsupported(`SPIR-V has no decoration ${decoration}`);
    // SYCL gives a decoration that has no operands a switch.
    const isSwitch = entry.operands.length === 0 && operands.length === 1;
    if (!isWanted(emitter, decoration) || (isSwitch && operands[0] === 0)) continue;
    const parameters = encodeParameters(emitter, entry, isSwitch ? [] : operands);
    const key = canRepeat(decoration) ? `${decoration} ${parameters[0]} ${parameters[1]}` : decoration;
    if (!written.has(key)) emitter.builder.decorate(id, decoration, ...parameters);
    written.add(key);
  }
}

/** The parameters of a decoration or an execution mode, as ids, words and strings. */
export function encodeParameters(
  emitter: ModuleEmitter,
  { name, operands: slots }: GrammarEntry,
  parameters: readonly Parameter[],
): OperandValue[] {
  const isShort = parameters.length < slots.length && !slots[parameters.length].quantifier;
  if (isShort || (parameters.length > slots.length && slots.at(-1)?.quantifier !== '*')) {
    unsupported(`${name} takes ${slots.length} operands, not ${parameters.length}`);
  }
  return parameters.map(
    (parameter, index) =>
      encodeParameter(emitter, slots[Math.min(index, slots.length - 1)], parameter) ??
      unsupported(`operand ${index + 1} of ${name} has the wrong type`),
  );
}

function encodeParameter(emitter: ModuleEmitter, { kind }: Operand, parameter: Parameter): OperandValue | undefined {
  if (typeof parameter === 'string') return kind === OperandKind.LiteralString ? parameter : undefined;
  if (kind === OperandKind.LiteralString) return undefined;
  const isId = isIdUse(kind);
  if (typeof parameter === 'number') return isId ? emitter.registry.u32(parameter) : parameter;
  if (parameter.kind === 'int' && !isId) return Number(BigInt.asUintN(32, parameter.value));
  if (parameter.kind === 'int' && parameter.type.bits === 32) return emitter.registry.u32(parameter.signed);
  if (isId) return emitter.constantId(parameter);
  return parameter.kind === 'float' && parameter.type.bits === 32 ? Number(parameter.bits) : undefined;
}
