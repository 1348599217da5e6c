// `!spirv.Decorations` and `!spirv.ParameterDecorations`, moved from metadata to the `decorations` fields.
import { type Decoration, type Metadata, metadataInt, metadataOperands } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import { OperandKind, Decoration as SpirvDecoration } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';

/** Intel's compilers write the numbers that these had before they were registered. */
const PROVISIONAL_NUMBERS: ReadonlyMap<number, SpirvDecoration> = new Map([
  [6147, SpirvDecoration.HostAccessINTEL],
  [6148, SpirvDecoration.InitModeINTEL],
  [6149, SpirvDecoration.ImplementInRegisterMapINTEL],
]);

function isId(kind: OperandKind | undefined): boolean {
  return kind === OperandKind.IdRef || kind === OperandKind.IdScope;
}

/** An integer becomes a number unless the grammar asks for an id there. */
function decorationOf(node: Metadata): Decoration {
  const [first, ...rest] = metadataOperands(node);
  const number = metadataInt(first) ?? unsupported('a SPIR-V decoration must start with its number');
  const decoration = PROVISIONAL_NUMBERS.get(number) ?? number;
  const entry = enumerants(OperandKind.Decoration).get(decoration);
  if (!entry) unsupported(`${decoration} is not a SPIR-V decoration`);
  const required = entry.operands.filter(({ quantifier }) => quantifier === '').length;
  if (rest.length < required) unsupported(`the ${entry.name} decoration needs ${required} operands`);
  const operands = rest.map((operand, index) => {
    if (typeof operand === 'string') return operand;
    if (operand === null || operand.kind === 'node') unsupported(`${entry.name} takes only constants and strings`);
    return operand.kind === 'int' && !isId(entry.operands[index]?.kind) ? Number(operand.value) : operand;
  });
  return { decoration, operands };
}

function decorationsIn(
  module: Module,
  list: Metadata | undefined,
  global: GlobalValue,
  at?: Instruction,
): Decoration[] | undefined {
  try {
    const nodes = metadataOperands(list);
    return nodes.length > 0 ? nodes.map(decorationOf) : undefined;
  } catch (error) {
    recordProblem(module.problems, error, global, at);
    return undefined;
  }
}

const KIND = 'spirv.Decorations';

export function importVariableDecorations(module: Module): void {
  for (const variable of module.variables) {
    variable.decorations ??= decorationsIn(module, variable.metadata.get(KIND), variable);
    if (variable.decorations?.length) module.doubts.push({ becomes: 'OpDecorate', global: variable });
  }
}

function importSignatureDecorations(module: Module, fn: IrFunction): void {
  fn.decorations ??= decorationsIn(module, fn.metadata.get(KIND), fn);
  const lists = metadataOperands(fn.metadata.get('spirv.ParameterDecorations'));
  let isDecorated = Boolean(fn.decorations?.length);
  for (const argument of fn.arguments) {
    if (argument.id < lists.length) argument.decorations ??= decorationsIn(module, lists[argument.id], fn);
    isDecorated ||= argument.decorations !== undefined;
  }
  if (isDecorated) module.doubts.push({ becomes: 'OpDecorate', global: fn });
}

/** With those of its arguments and instructions. */
export function importFunctionDecorations(module: Module, fn: IrFunction): void {
  importSignatureDecorations(module, fn);
  for (const { instructions } of fn.blocks) {
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const list = instruction.metadata?.get(KIND);
      if (list) instruction.decorations ??= decorationsIn(module, list, fn, instruction);
      if (instruction.decorations) module.doubts.push({ becomes: 'OpDecorate', global: fn, instruction });
    }
  }
}
