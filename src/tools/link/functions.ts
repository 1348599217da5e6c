// Copies functions to the output, and writes the adapters between those whose pointer types differ.
import { type ModuleBuilder, Section } from '../../spirv/builder.ts';
import { LinkageType, Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { versionText } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { type Adapted, signatureOf } from './symbols.ts';
import type { Unit } from './unit.ts';

/** By output id, the ids that a function, global variable or constant uses. */
export type References = Map<Id, Set<Id>>;

/** The output has the latest version of the inputs, which may have lost an instruction. */
function currentOpcode({ module }: Unit, at: number, output: ModuleBuilder): Op {
  const { value, name, lastVersion } = instructionOf(module.opcode(at));
  if (lastVersion >= output.needs.version) return value;
  if (value === Op.AtomicCompareExchangeWeak) return Op.AtomicCompareExchange;
  if (value === Op.LessOrGreater) return Op.FOrdNotEqual;
  return module.refuse(at, `${name} ends with SPIR-V ${versionText(lastVersion)}, but another module is later`);
}

export function copyFunctions(
  unit: Unit,
  replaced: ReadonlySet<Id>,
  output: ModuleBuilder,
  references: References,
): void {
  const { module } = unit;
  let section = Section.Definitions;
  let isSkipped = false;
  let used = new Set<Id>();
  for (const at of unit.code) {
    const op = currentOpcode(unit, at, output);
    const id = module.resultId(at);
    if (op === Op.Function) {
      isSkipped = replaced.has(id);
      section = unit.annotations.linkageOf(id) === LinkageType.Import ? Section.Declarations : Section.Definitions;
      used = new Set();
      if (!isSkipped) references.set(unit.outputId(id), used);
    }
    if (isSkipped) continue;
    if (id !== 0) unit.kept.add(id);
    output.section(section).effectList(op, unit.translate(at));
    for (const other of unit.usesOf(at)) if (isOutside(unit, other)) used.add(unit.ids[other]);
  }
}

function isOutside({ module, code }: Unit, id: Id): boolean {
  return module.definitions[id] < code[0] || module.opcodeOf(id) === Op.Function;
}

/** The declaration becomes a function that casts its pointers and calls the definition. */
export function writeAdapter({ declared, defined }: Adapted, output: ModuleBuilder, references: References): void {
  const { unit } = declared;
  const [result, ...parameters] = signatureOf(declared).map((type) => unit.outputId(type));
  const [theirResult, ...theirParameters] = signatureOf(defined).map((type) => defined.unit.outputId(type));
  const [, id, , functionType] = unit.translate(unit.module.definition(declared.id));
  const callee = defined.unit.outputId(defined.id);
  const body = output.beginFunction(id, result, functionType);
  const cast = (value: Id, from: Id, to: Id): Id => (from === to ? value : body.value(Op.Bitcast, to, value));
  const values = parameters.map((type) => body.parameter(type));
  body.label(output.newId());
  const passed = values.map((value, index) => cast(value, parameters[index], theirParameters[index]));
  const returned = body.valueList(Op.FunctionCall, theirResult, [callee, ...passed]);
  if (unit.module.opcodeOf(signatureOf(declared)[0]) === Op.TypeVoid) body.effect(Op.Return);
  else body.effect(Op.ReturnValue, cast(returned, theirResult, result));
  output.endFunction(body);
  references.set(id, new Set([callee]));
}
