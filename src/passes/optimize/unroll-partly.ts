// Puts a loop of four rounds at a time in front of a short loop that reads memory, so that the loads of those rounds
// are under way together. The original loop does the rounds that are left.
import { isPlainAccess } from '../../analysis/accesses.ts';
import { askForUnrolling, unrollingOf } from '../../analysis/loop-hints.ts';
import { isAlloca, objectOf } from '../../analysis/objects.ts';
import { type SimpleLoop, simpleLoopsOf } from '../../analysis/simple-loops.ts';
import { type Counter, counterOf, testsOf } from '../../analysis/trip-counts.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks, phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { LoopControl } from '../../spirv/enums.generated.ts';
import { copyRound, enterLoop, type Inflow, inflowOf, redirect } from './copy-round.ts';
import { simplify } from './simplify.ts';
import { isObservable } from './unroll-plan.ts';

const ROUNDS = 4;
/** In instructions. A longer loop has work enough to hide a load behind. */
const LARGEST_LOOP = 40;
const LARGEST_STEP = 2 ** 16;

const UPWARDS = [Predicate.Ne, Predicate.Slt, Predicate.Sle, Predicate.Ult, Predicate.Ule];
const DOWNWARDS = [Predicate.Ne, Predicate.Sgt, Predicate.Sge, Predicate.Ugt, Predicate.Uge];

function readsSharedMemory(instruction: Instruction): boolean {
  return instruction.op === Opcode.Load && isPlainAccess(instruction) && !isAlloca(objectOf(instruction.operands[0]));
}

function isWorthIt(loop: SimpleLoop): boolean {
  const asked = unrollingOf(loop.latch);
  const isShort = loop.isInnermost && loop.exiting.length === 1 && loop.size <= LARGEST_LOOP;
  const isFree = asked === LoopControl.None || asked === LoopControl.Unroll;
  return isShort && isFree && loop.some(readsSharedMemory) && !loop.some(isObservable);
}

/** A driver unrolls a loop with constant bounds by itself, and needs no remainder for it. */
function suits(loop: SimpleLoop, { phi, step, relation, end }: Counter): boolean {
  const isConstant = end.kind === 'int' && loop.initial(phi).kind === 'int';
  const nearsEnd = (step > 0 ? UPWARDS : DOWNWARDS).includes(relation);
  return nearsEnd && !isConstant && Math.abs(step) <= LARGEST_STEP && scalarBits(phi.type) >= 32;
}

/** Whether the test is sure to let the next rounds go on. */
function hasRoom(builder: Builder, { step, lead, relation, end }: Counter, count: Value): Value {
  const tested = builder.add(count, lead);
  const distance = step > 0 ? builder.sub(end, tested) : builder.sub(tested, end);
  const isFar = builder.compare(Predicate.Ugt, distance, (ROUNDS - 1) * Math.abs(step));
  return relation === Predicate.Ne ? isFar : builder.and(builder.compare(relation, tested, end), isFar);
}

function unroll(builder: Builder, loop: SimpleLoop, test: Block, counter: Counter): void {
  const { header, before, latch } = loop;
  const [guard, first] = [new Block(), new Block()];
  builder.origin = test.terminator;
  builder.enter(guard);
  const phis = inflowOf(loop).values.map((value) => builder.phi(value.type, [value], [before]));
  builder.branchIf(hasRoom(builder, counter, phis[phisOf(header).indexOf(counter.phi)]), first, header);
  builder.enter(first);
  builder.branch(header);
  let inflow: Inflow = { from: first, values: phis };
  for (let round = 0; round < ROUNDS; round++) inflow = copyRound(builder.fn, loop, test, inflow);
  for (const [index, phi] of phis.entries()) {
    phi.operands.push(inflow.values[index]);
    phi.targets = [before, inflow.from];
  }
  redirect(before, header, guard);
  redirect(inflow.from, header, guard);
  enterLoop(loop, { from: guard, values: phis });
  for (const block of [latch, inflow.from]) askForUnrolling(block, false);
}

export function unrollPartly(module: Module, fn: IrFunction): void {
  const count = fn.blocks.length;
  for (const loop of simpleLoopsOf(fn).filter(isWorthIt)) {
    const [test] = testsOf(loop);
    const counter = test && counterOf(loop, test);
    if (counter && suits(loop, counter)) unroll(new Builder(module, fn), loop, test, counter);
  }
  if (fn.blocks.length === count) return;
  orderBlocks(fn);
  simplify(module, fn);
}
