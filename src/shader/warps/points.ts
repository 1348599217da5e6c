// The points at which a kernel is cut, and what a work-item waits for at each.

import { concernsWorkGroup } from '../../analysis/convergence.ts';
import { LoopNest } from '../../analysis/loop-nest.ts';
import type { Loop } from '../../analysis/loops.ts';
import { findSpinLoops } from '../../analysis/spin-loops.ts';
import { FlowGraph, phisOf } from '../../ir/cfg.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { WarpOperation } from '../../ir/warp.ts';

/** Each is a bit, so that one word can tell what a warp's lanes wait for. */
export enum Wait {
  /** For the lanes of a mask. */
  Mask = 1 << 0,
  /** For the lanes that are behind it, as lanes that run in step would. */
  Stragglers = 1 << 1,
  /** For one round: it polls memory, which a work-item that has stopped may be about to change. */
  Round = 1 << 2,
  /** For the whole work-group. */
  Group = 1 << 3,
  /** For ever: it has left the kernel. */
  End = 1 << 4,
}

export interface Point {
  readonly wait: Wait;
  /** Lanes that run in step come to a lower position first. */
  readonly position: number;
}

function waitAt(instruction: Instruction): Wait | undefined {
  if (instruction.op === Opcode.Warp)
    return instruction.subop === WarpOperation.ActiveMask ? Wait.Stragglers : Wait.Mask;
  return concernsWorkGroup(instruction) ? Wait.Group : undefined;
}

/** Marks the start of some loops as points too, with an instruction whose result nothing uses. */
export function placePoints({ types }: Module, fn: IrFunction): Map<Instruction, Point> {
  const { blocks } = fn;
  const nest = new LoopNest(new FlowGraph(fn).successors);
  const points = new Map<Instruction, Point>();
  const add = (instruction: Instruction, wait: Wait): void =>
    void points.set(instruction, { wait, position: points.size });
  // Only a warp operation can stop the work-item that a loop waits for: at a barrier it would wait for the loop in turn.
  const hasWarps = someInstruction(fn, ({ op }) => op === Opcode.Warp);
  const spinning = new Set(hasWarps ? findSpinLoops(fn, nest).map(({ loop }) => loop) : []);
  // In these, lanes must finish a round together, or those of two rounds would count as active at once.
  const inStep = new Set<Loop>();
  for (const member of nest.order) {
    if (typeof member === 'number') {
      for (const instruction of blocks[member].instructions) {
        const wait = waitAt(instruction);
        if (wait) add(instruction, wait);
        if (wait === Wait.Stragglers) for (const loop of nest.around(member)) inStep.add(loop);
      }
    } else if (inStep.has(member) || spinning.has(member)) {
      for (const entry of member.entries.map((id) => blocks[id])) {
        const mark = new Instruction(Opcode.Warp, types.i32, []);
        entry.instructions.splice(phisOf(entry).length, 0, mark);
        add(mark, inStep.has(member) ? Wait.Stragglers : Wait.Round);
      }
    }
  }
  return points;
}
