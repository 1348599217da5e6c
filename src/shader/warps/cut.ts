// Cuts a kernel at its synchronization points, and makes it one loop that all the work-items of a group go round
// together. In a round, each runs from where it stopped to its next point, or idles, and then they all meet:
//
//   do {
//     if (goesOn) switch (resumeAt) { case 0: …; resumeAt = 1; break;  case 1: …; break; }
//     ({ goesOn, again } = meet());
//   } while (again);
//
// So whatever `meet` builds is reached by all of them, wherever they are in the kernel and whether or not they have left.
import { isAddressStep } from '../../ir/address.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { carryValues, type Stop } from './carry-values.ts';
import type { Registers } from './registers.ts';

/** What work-items do at the cuts. It keeps what must outlast a round in registers. */
export interface Protocol {
  /** Runs once, before the first round. */
  start(builder: Builder): void;
  arrive(builder: Builder, point: Instruction): void;
  leave(builder: Builder): void;
  /** `ran` says whether this work-item ran in this round. `again` must be the same for all. */
  meet(builder: Builder, ran: Value): { goesOn: Value; again: Value };
  /** Gives the point's result, if it has one. */
  resume(builder: Builder, point: Instruction): Value | null;
}

/**
 * Whether it gives the same in every round, once those in `fixed` do. Some of these cannot be kept in a variable, and
 * OpenCL's CPU drivers lose track of a private array whose address is.
 */
function isFixed(instruction: Instruction, fixed: ReadonlySet<Value>): boolean {
  const { op, operands, type } = instruction;
  if (!operands.every((operand) => operand.kind !== 'instruction' || fixed.has(operand))) return false;
  const isHandle = op === Opcode.Spirv && type.kind === 'target' && operands.every(({ kind }) => kind === 'int');
  return isHandle || op === Opcode.Alloca || op === Opcode.BuiltIn || isAddressStep(instruction);
}

/** Leaves in the entry block just what runs before the loop, and gives the block that follows it. */
function splitEntry(builder: Builder, points: ReadonlySet<Instruction>): Block {
  const { blocks } = builder.fn;
  const [start] = blocks;
  const entry = new Block();
  const length = start.instructions.findIndex((each) => points.has(each) || each === start.terminator);
  const fixed = new Set(start.instructions.slice(0, length));
  for (const block of blocks) {
    for (const each of block.instructions) if (!points.has(each) && isFixed(each, fixed)) fixed.add(each);
    block.instructions = block.instructions.filter((each) => !fixed.has(each));
  }
  entry.instructions = [...fixed];
  blocks.unshift(entry);
  builder.block = entry;
  builder.branch(start);
  return start;
}

/** Goes on at the end of the block, in place of its terminator. */
function reopen(builder: Builder, block: Block): void {
  builder.origin = block.instructions.pop();
  builder.block = block;
}

/** Requires a kernel with the calls inlined that hold a point. Guarantees `orderBlocks` form. */
export function cutKernel(
  module: Module,
  fn: IrFunction,
  points: ReadonlySet<Instruction>,
  protocol: Protocol,
  registers: Registers,
): void {
  const builder = new Builder(module, fn);
  const { types, constants } = builder;
  const start = splitEntry(builder, points);
  const [entry] = fn.blocks;
  const stops: Stop[] = [];
  rewriteFunction(module, fn, (instruction, at) => {
    if (!points.has(instruction)) return undefined;
    protocol.arrive(at, instruction);
    const stop = { before: at.block, after: new Block() };
    stops.push(stop);
    at.branch(stop.after);
    at.enter(stop.after);
    return protocol.resume(at, instruction);
  });
  carryValues(builder, stops, registers);

  const [round, dispatch, meeting, exit] = [new Block(), new Block(), new Block(), new Block()];
  const [resumeAt, goesOn] = [registers.add(types.i32), registers.add(types.i1)];
  for (const block of fn.blocks.filter(({ successors }) => successors.length === 0)) {
    reopen(builder, block);
    protocol.leave(builder);
    builder.branch(meeting);
  }
  stops.forEach(({ before }, index) => {
    reopen(builder, before);
    resumeAt.write(builder, index + 1);
    builder.branch(meeting);
  });
  reopen(builder, entry);
  goesOn.write(builder, 1);
  protocol.start(builder);
  builder.branch(round);

  builder.enter(round);
  const runs = goesOn.read(builder);
  builder.branchIf(runs, dispatch, meeting);
  builder.enter(dispatch);
  const cases = stops.map((_, index) => constants.i32(index + 1));
  builder.emit(Opcode.Switch, types.void, [resumeAt.read(builder), ...cases]).targets = [
    start,
    ...stops.map(({ after }) => after),
  ];
  builder.enter(meeting);
  const verdict = protocol.meet(builder, runs);
  goesOn.write(builder, verdict.goesOn);
  builder.branchIf(verdict.again, round, exit);
  builder.enter(exit);
  builder.ret();
  orderBlocks(fn);
  registers.promote(fn);
}
