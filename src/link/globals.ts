// The output's types, constants and global variables. What is equal in two modules becomes one.
import { type ModuleBuilder, Section } from '../spirv/builder.ts';
import { Decoration, Op } from '../spirv/enums.generated.ts';
import { declaresType, instructionOf } from '../spirv/grammar.ts';
import { isIdUse } from '../spirv/module.ts';
import type { Id } from '../spirv/words.ts';
import { stronglyConnectedComponents } from '../support/graph.ts';
import type { Unit } from './unit.ts';

interface Global {
  readonly unit: Unit;
  readonly at: number;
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

/** A recursive type cannot be known by its parts' output ids, so this spells out everything that it reaches. */
function recursiveTypeKey(unit: Unit, root: Id): string {
  const { module } = unit;
  const reached = new Map([[root, 0]]);
  const numberOf = (id: Id): number => reached.get(id) ?? reached.set(id, reached.size).size - 1;
  const parts: string[] = [];
  for (const id of reached.keys()) {
    const at = module.definition(id);
    const first = module.firstOperand(at);
    const operands = module
      .operands(at)
      .map((word, index) => (isIdUse(module.kinds[first + index]) ? numberOf(word) : word));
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
      const type = module.resultType(at) && unit.outputId(module.resultType(at));
      const key = (): string =>
        `${module.opcode(at)} ${type} ${unit.translate(at, module.firstOperand(at))} ${unit.decorationKey(id)}`;
      this.claim(unit, id, isShareable(unit, at) ? key() : undefined);
    } else if (module.opcode(at) === Op.ExtInst) unit.kept.add(id);
    if (id === 0 || unit.kept.has(id)) this.list.push({ unit, at });
  }

  /** In their own order, except that a variable moves up before an initializer from an earlier module that uses it. */
  write(output: ModuleBuilder): void {
    const { list } = this;
    const indexes = new Map(list.map(({ unit, at }, index) => [unit.ids[unit.module.resultId(at)], index]));
    const isVariable = ({ unit, at }: Global): boolean => unit.module.opcode(at) === Op.Variable;
    const needs = list.map(({ unit, at }, index) =>
      unit
        .usesOf(at)
        .flatMap((id) => indexes.get(unit.outputId(id)) ?? [])
        .filter((other) => other < index || isVariable(list[other])),
    );
    for (const component of stronglyConnectedComponents(needs)) {
      const { unit, at } = list[component[0]];
      if (component.length > 1)
        unit.module.refuse(at, "global variables hold one another's addresses, which SPIR-V cannot express");
      const op = unit.module.opcode(at);
      const section =
        op === Op.AsmTargetINTEL ? Section.AssemblyTargets : op === Op.AsmINTEL ? Section.Assembly : Section.Globals;
      output.section(section).effectList(op, unit.translate(at));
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
