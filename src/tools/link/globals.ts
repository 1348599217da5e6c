// The output's types, constants and global variables. What is equal in two modules becomes one.
import { type ModuleBuilder, Section } from '../../spirv/builder.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { declaresType, instructionOf } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { stronglyConnectedComponents } from '../../support/graph.ts';
import type { Adapted } from './symbols.ts';
import type { Unit } from './unit.ts';

interface Global {
  readonly unit: Unit;
  readonly at: number;
  /** For a variable that becomes a cast of another: that one's output id. */
  readonly castOf?: Id;
}

const SHARED_VALUES: readonly Op[] = [
  Op.Constant,
  Op.ConstantNull,
  Op.ConstantTrue,
  Op.ConstantFalse,
  Op.ConstantComposite,
  Op.Undef,
];

function isShareable({ module, annotations }: Unit, at: number): boolean {
  const op = module.opcode(at);
  if (instructionOf(module.opcode(module.end(at))).name.includes('Continued')) return false;
  if (op === Op.Variable) return annotations.has(module.resultId(at), Decoration.BuiltIn);
  return declaresType(op) || SHARED_VALUES.includes(op);
}

/** Producers differ in these, and a driver cannot take two variables for one built-in. */
const INCIDENTAL_TO_BUILT_INS: readonly Decoration[] = [
  Decoration.Alignment,
  Decoration.Constant,
  Decoration.LinkageAttributes,
];

/** An array's length by value, since producers give it different types. */
function fixedLength({ module, types }: Unit, id: Id): string | undefined {
  const length = types.operandsOf(id)[1];
  const isFixed = module.opcodeOf(id) === Op.TypeArray && module.opcodeOf(length) === Op.Constant;
  return isFixed ? `[${types.valueOf(length)}]` : undefined;
}

function sharingKey(unit: Unit, at: number): string {
  const { module } = unit;
  const [op, id] = [module.opcode(at), module.resultId(at)];
  const type = module.resultType(at) && unit.outputId(module.resultType(at));
  const operands = unit.translate(at, module.firstOperand(at));
  const length = fixedLength(unit, id);
  const decorations = unit.decorationKey(id, op === Op.Variable ? INCIDENTAL_TO_BUILT_INS : []);
  return `${op} ${type} ${length ? operands[0] + length : operands} ${decorations}`;
}

/** A recursive type cannot be known by its parts' output ids, so this spells out everything that it reaches. */
function recursiveTypeKey(unit: Unit, root: Id): string {
  const { module } = unit;
  const reached = new Map([[root, 0]]);
  const numberOf = (id: Id): number => reached.get(id) ?? reached.set(id, reached.size).size - 1;
  const parts: string[] = [];
  for (const id of reached.keys()) {
    const at = module.definition(id);
    const first = module.firstOperand(at);
    const length = fixedLength(unit, id);
    const operands = length
      ? numberOf(module.words[first]) + length
      : module.operands(at).map((word, index) => (isIdUse(module.kinds[first + index]) ? numberOf(word) : word));
    parts.push(`${module.opcode(at)} ${operands} ${unit.decorationKey(id)}`);
  }
  return parts.join('\n');
}

export class Globals {
  private readonly list: Global[] = [];
  private readonly shared = new Map<string, Id>();

  /** Takes the instructions that depend on no symbol, and returns the others. */
  addIndependent(unit: Unit, instructions: readonly number[]): number[] {
    const { module } = unit;
    const dependent: number[] = [];
    for (const at of instructions) {
      if (module.opcode(at) === Op.TypeForwardPointer) this.addForwardPointer(unit, at);
      else if (isShareable(unit, at) && unit.usesOf(at).every((id) => unit.ids[id] !== 0)) this.add(unit, at);
      else dependent.push(at);
    }
    return dependent;
  }

  add(unit: Unit, at: number): void {
    const { module } = unit;
    const id = module.resultId(at);
    if (id !== 0 && unit.ids[id] === 0) {
      this.claim(unit, id, isShareable(unit, at) ? sharingKey(unit, at) : undefined);
    } else if (module.opcode(at) === Op.ExtInst) unit.kept.add(id);
    if (id === 0 || unit.kept.has(id)) this.list.push({ unit, at });
  }

  addCast({ declared: { unit, id }, defined }: Adapted): void {
    unit.outputId(id);
    this.list.push({ unit, at: unit.module.definition(id), castOf: defined.unit.outputId(defined.id) });
  }

  /** In their own order, except that a variable moves up before an initializer from an earlier module that uses it. */
  write(output: ModuleBuilder): void {
    const { list } = this;
    const indexes = new Map(list.map(({ unit, at }, index) => [unit.ids[unit.module.resultId(at)], index]));
    const isVariable = ({ unit, at }: Global): boolean => unit.module.opcode(at) === Op.Variable;
    const needs = list.map(({ unit, at, castOf }, index) =>
      [...unit.usesOf(at).map((id) => unit.outputId(id)), castOf ?? 0]
        .flatMap((id) => (id === 0 ? undefined : indexes.get(id)) ?? [])
        .filter((other) => other < index || isVariable(list[other])),
    );
    for (const component of stronglyConnectedComponents(needs)) {
      const { unit, at, castOf } = list[component[0]];
      if (component.length > 1)
        unit.module.refuse(at, "global variables hold one another's addresses, which SPIR-V cannot express");
      const op = unit.module.opcode(at);
      const section =
        op === Op.AsmTargetINTEL ? Section.AssemblyTargets : op === Op.AsmINTEL ? Section.Assembly : Section.Globals;
      const operands = unit.translate(at);
      if (castOf === undefined) output.section(section).effectList(op, operands);
      else output.section(section).effectList(Op.SpecConstantOp, [operands[0], operands[1], Op.Bitcast, castOf]);
    }
  }

  private addForwardPointer(unit: Unit, at: number): void {
    const id = unit.module.words[at + 1];
    this.claim(unit, id, recursiveTypeKey(unit, id));
    if (unit.kept.has(id)) this.list.push({ unit, at });
  }

  /** Gives the id the output id of what has the same key, or else one of its own. */
  private claim(unit: Unit, id: Id, key: string | undefined): void {
    const earlier = key === undefined ? undefined : this.shared.get(key);
    unit.ids[id] = earlier ?? unit.outputId(id);
    if (earlier === undefined) unit.kept.add(id);
    if (key !== undefined) this.shared.set(key, unit.ids[id]);
  }
}
