// What happens at the top of a loop: its steps are counted, lanes that work together wait for the end of the round
// before, and a work-item that may be polling lets the others run now and then. Requires lowered builtins.

import { findLoops, type Loop } from '../../../analysis/loops.ts';
import type { Builder } from '../../../ir/builder.ts';
import { FlowGraph } from '../../../ir/cfg.ts';
import { buildIf } from '../../../ir/control.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Flag, Opcode, Predicate } from '../../../ir/opcode.ts';
import { rewriteFunction } from '../../../ir/rewrite.ts';
import { at, callHost, hostCallOf, inRecord } from '../host-calls.ts';
import { Action, Address, Fault, Gathering, Item } from '../machine.ts';
import { wait } from './exchange.ts';

const POLLS_IN_A_TURN = 64;

interface Traits {
  /** The instructions of a round, without those of inner loops. */
  steps: number;
  hasActiveLanes: boolean;
  polls: boolean;
}

function waitsForActiveLanes(instruction: Instruction): boolean {
  const [gathering] = instruction.operands;
  return hostCallOf(instruction) === 'wait' && gathering.kind === 'int' && gathering.signed === Gathering.Active;
}

/** Gives the traits of each loop by the instructions that start it. */
function survey(fn: IrFunction): Map<Instruction, Traits> {
  const tops = new Map<Instruction, Traits>();
  const visit = ({ members }: Loop): Traits => {
    const traits = { steps: 0, hasActiveLanes: false, polls: false };
    for (const member of members) {
      if (typeof member === 'number') {
        const { instructions } = fn.blocks[member];
        traits.steps += instructions.length;
        traits.hasActiveLanes ||= instructions.some(waitsForActiveLanes);
        traits.polls ||= instructions.some(({ op, flags }) => op === Opcode.Load && flags & Flag.Volatile);
        continue;
      }
      const inner = visit(member);
      traits.hasActiveLanes ||= inner.hasActiveLanes;
      traits.polls ||= inner.polls;
      for (const id of member.entries) {
        tops.set(fn.blocks[id].instructions.find(({ op }) => op !== Opcode.Phi) as Instruction, inner);
      }
    }
    return traits;
  };
  visit(findLoops(new FlowGraph(fn).successors));
  return tops;
}

function countSteps(builder: Builder, steps: number): void {
  const counter = at(builder, Address.StepsLeft);
  const left = builder.sub(builder.load(builder.types.i64, counter), steps);
  builder.store(left, counter);
  callHost(builder, 'fault', builder.types.void, [builder.compare(Predicate.Slt, left, 0), Fault.StepLimit]);
}

function takeTurns(builder: Builder): void {
  const counter = inRecord(builder, Item.Polls);
  const polls = builder.add(builder.load(builder.types.i32, counter), 1);
  builder.store(polls, counter);
  buildIf(builder, builder.compare(Predicate.Eq, builder.and(polls, POLLS_IN_A_TURN - 1), 0), () =>
    wait(builder, { gathering: Gathering.Nobody }, Action.None),
  );
}

export function prepareLoops(module: Module, fn: IrFunction, checks: boolean): void {
  const tops = survey(fn);
  if (tops.size === 0) return;
  const placeOf = new Map(
    fn.blocks.map(({ instructions }) => [
      instructions.find((each) => tops.has(each)),
      instructions.findLast(({ location }) => location),
    ]),
  );
  rewriteFunction(module, fn, (instruction, builder) => {
    const traits = tops.get(instruction);
    if (!traits) return undefined;
    builder.origin = placeOf.get(instruction) ?? instruction;
    if (checks) countSteps(builder, traits.steps);
    if (fn.isKernel && traits.polls) takeTurns(builder);
    if (fn.isKernel && traits.hasActiveLanes) wait(builder, { gathering: Gathering.NextRound }, Action.None);
    return undefined;
  });
}
