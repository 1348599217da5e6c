// SPIR-V lets no phi or select choose an image or a sampler. The choice is made of a number, and each use branches on
// that. A choice among values that are not at hand everywhere, such as results of calls, stays as it is.
import { IMAGE, isOpaque, SAMPLER } from '../../../front/builtins/opaque-types.ts';
import type { Builder } from '../../../ir/builder.ts';
import { buildSwitch } from '../../../ir/control.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { isTerminator, Opcode, opcodeSet } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../../ir/rewrite.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { removeDeadCode } from '../../../passes/optimize/dead-code.ts';
import { promoteAllocas } from '../../../passes/optimize/promote.ts';
import type { Pass } from '../../../pipeline/pass.ts';
import { Op } from '../../../spirv/enums.generated.ts';

const CHOICES = opcodeSet(Opcode.Phi, Opcode.Select);

function isHandle(type: Type): boolean {
  return isOpaque(type, IMAGE) || isOpaque(type, SAMPLER);
}

function isChoice(value: Value): value is Instruction {
  return value.kind === 'instruction' && CHOICES[value.op] && isHandle(value.type);
}

function isSpirv(value: Value, op: Op): value is Instruction {
  return value.kind === 'instruction' && value.op === Opcode.Spirv && value.subop === op;
}

function choicesIn(fn: IrFunction): Instruction[] {
  const choices: Instruction[] = [];
  forEachInstruction(fn, (choice) => isChoice(choice) && choices.push(choice), CHOICES);
  return choices;
}

/** What it may be in the end. */
function optionsOf(choice: Instruction): Value[] {
  const reached = new Set<Value>([choice]);
  for (const value of reached) {
    if (isChoice(value)) for (const operand of value.operands) if (isHandle(operand.type)) reached.add(operand);
  }
  return [...reached].filter(
    (value) => value.kind === 'argument' || (value.kind === 'instruction' && !isChoice(value)),
  );
}

function branchOnChoices(module: Module, fn: IrFunction): void {
  const { types, constants } = module;
  promoteAllocas(module, fn);
  const options = new Map<Value, Value[]>(choicesIn(fn).map((choice) => [choice, optionsOf(choice)]));
  const all = [...new Set([...options.values()].flat())];
  const isAtHand = (value: Value): boolean => value.kind === 'argument' || isSpirv(value, Op.ConstantSampler);
  let isReturned = false;
  forEachInstruction(fn, ({ op, operands }) => {
    isReturned ||= isTerminator(op) && options.has(operands[0]);
  });
  if (isReturned || !all.every(isAtHand) || [...options.values()].some(({ length }) => length === 0)) return;
  for (const choice of options.keys() as Iterable<Instruction>) {
    choice.operands = choice.operands.map((operand) =>
      options.has(operand) || !isHandle(operand.type) ? operand : constants.i32(all.indexOf(operand)),
    );
  }
  for (const choice of options.keys()) (choice as Instruction).type = types.i32;
  // A sampled image must be made in the block that uses it.
  const partsOf = (value: Value): Value[] => (isSpirv(value, Op.SampledImage) ? value.operands : [value]);
  const useWith = (use: Instruction, builder: Builder, settled: ReadonlyMap<Value, Value>): Value[] => {
    const open = use.operands.flatMap(partsOf).find((value) => options.has(value) && !settled.has(value));
    if (open) {
      const cases = (options.get(open) as Value[]).map((option) => ({
        key: all.indexOf(option),
        build: (): Value[] => useWith(use, builder, new Map(settled).set(open, option)),
      }));
      return buildSwitch(builder, open, cases);
    }
    const rebuilt = (value: Value): Value => {
      const isCheap = isSpirv(value, Op.SampledImage) || isSpirv(value, Op.ConstantSampler);
      if (isCheap) return builder.append(value.copy(value.type, value.operands.map(rebuilt)));
      return settled.has(value) ? rebuilt(settled.get(value) as Value) : value;
    };
    const result = builder.append(use.copy(use.type, use.operands.map(rebuilt)));
    return use.type.kind === 'void' ? [] : [result];
  };
  rewriteFunction(module, fn, (use, builder) => {
    if (options.has(use) || !use.operands.flatMap(partsOf).some((value) => options.has(value))) return undefined;
    return isSpirv(use, Op.SampledImage) ? null : (useWith(use, builder, new Map())[0] ?? null);
  });
  removeDeadCode(fn);
}

export const branchOnChosenImages: Pass = {
  name: 'branch-on-chosen-images',
  requires: ['import-builtins'],
  guarantees: 'No phi or select chooses among the images and samplers that are arguments or constants.',
  start({ module }) {
    if (!module.types.all.some(isHandle)) return undefined;
    return (fn) => {
      if (choicesIn(fn).length > 0) branchOnChoices(module, fn);
    };
  },
};
