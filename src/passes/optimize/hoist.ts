// Moves what is the same in every round of a loop in front of it.
import { isReadOnlyLoad } from '../../analysis/accesses.ts';
import { Effect, effectsOf } from '../../analysis/effects.ts';
import { type SimpleLoop, SimpleLoops } from '../../analysis/simple-loops.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { enterLoop, inflowOf, redirect } from './copy-round.ts';
import { mustStayPut } from './value-table.ts';

class Hoister {
  private readonly loops: SimpleLoops;
  /** What is to stand in front of each loop. */
  readonly hoisted = new Map<SimpleLoop, Instruction[]>();

  constructor(loops: SimpleLoops) {
    this.loops = loops;
  }

  /** Requires that inner loops have had their turn. */
  hoistFrom(loop: SimpleLoop): void {
    const { loops } = this;
    const moved: Instruction[] = [];
    const take = (instructions: Instruction[], isCertain: boolean): Instruction[] =>
      instructions.filter((instruction) => {
        if (!isInvariant(loop, instruction, isCertain)) return true;
        loops.homes[instruction.id] = loop.before.id;
        moved.push(instruction);
        return false;
      });
    const innerLoops = new Map(loop.inner.map((inner) => [inner.header, inner]));
    for (const block of loop.blocks) {
      if (!loops.isInEveryRound(loop, block)) continue;
      const isCertain = loop.exiting.every(({ id }) => loops.graph.dominators.dominates(block.id, id));
      const inner = innerLoops.get(block);
      if (inner) this.hoisted.set(inner, take(this.hoisted.get(inner) ?? [], isCertain));
      block.instructions = take(block.instructions, isCertain);
    }
    this.hoisted.set(loop, moved);
  }
}

/** `isCertain` says that the loop cannot be entered without the instruction being run. */
function isInvariant(loop: SimpleLoop, instruction: Instruction, isCertain: boolean): boolean {
  if (instruction.operands.some((operand) => loop.defines(operand)) || mustStayPut(instruction)) return false;
  const effects = effectsOf(instruction);
  return effects === Effect.None || (isCertain && (effects === Effect.MayFault || isReadOnlyLoad(instruction)));
}

export function hoistInvariants(module: Module, fn: IrFunction): void {
  const loops = new SimpleLoops(fn);
  const hoister = new Hoister(loops);
  const count = fn.blocks.length;
  for (const loop of loops.all) hoister.hoistFrom(loop);
  for (const [loop, instructions] of hoister.hoisted) {
    const { before, header } = loop;
    if (instructions.length === 0) continue;
    if (before.terminator.op === Opcode.Br) {
      before.instructions = [...before.instructions.slice(0, -1), ...instructions, before.terminator];
      continue;
    }
    const builder = new Builder(module, fn);
    builder.enter(new Block());
    builder.block.instructions = instructions;
    builder.branch(header);
    redirect(before, header, builder.block);
    enterLoop(loop, { ...inflowOf(loop), from: builder.block });
  }
  if (fn.blocks.length > count) orderBlocks(fn);
}
