// Moves what is the same in every round of a loop in front of it.
import { isPlainAccess, isReadOnlyLoad } from '../../analysis/accesses.ts';
import { Addresses } from '../../analysis/addresses.ts';
import { Effect, effectsOf, mayChangeMemory } from '../../analysis/effects.ts';
import { type SimpleLoop, simpleLoopsOf } from '../../analysis/simple-loops.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks, phisOf } from '../../ir/cfg.ts';
import { buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { applyReplacements } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { enterLoop, inflowOf, redirect } from './copy-round.ts';
import { mustStayPut } from './value-table.ts';

/** A load is compared with each of a loop's stores, up to this many. */
const MAX_WRITES = 32;
/** Each holds a register all through the loop. */
const MAX_LOADS = 16;
const MAX_TEST_DEPTH = 3;

/** Whether the value in the first round can be worked out in front of the loop. */
function isKnownBefore(loop: SimpleLoop, value: Value, depth = 0): boolean {
  if (!loop.defines(value) || phisOf(loop.header).includes(value)) return true;
  const isPure = depth < MAX_TEST_DEPTH && effectsOf(value) === Effect.None;
  return isPure && value.operands.every((operand) => isKnownBefore(loop, operand, depth + 1));
}

function inFirstRound(builder: Builder, loop: SimpleLoop, value: Value): Value {
  if (!loop.defines(value)) return value;
  if (value.op === Opcode.Phi) return loop.initial(value);
  const operands = value.operands.map((operand) => inFirstRound(builder, loop, operand));
  return builder.append(value.copy(value.type, operands));
}

/** Unoptimized code tests before each round, so its body may not run at all. */
function runsIfFirstTestPasses(loop: SimpleLoop, block: Block): boolean {
  const { header, exiting } = loop;
  const { op, operands } = header.terminator;
  const isOnlyTest = exiting.length === 1 && exiting[0] === header && op === Opcode.CondBr;
  return isOnlyTest && loop.repeats(block) && isKnownBefore(loop, operands[0]);
}

class Hoister {
  private readonly addresses: Addresses;
  /** What is to stand in front of each loop. */
  readonly hoisted = new Map<SimpleLoop, Instruction[]>();
  /** The loads among those that may run only if their loop's body does, with what its test then gives. */
  private readonly guarded = new Map<Instruction, boolean>();
  private readonly writes = new Map<SimpleLoop, Instruction[]>();

  constructor(module: Module, fn: IrFunction) {
    this.addresses = new Addresses(fn, module.layout);
  }

  /** Requires that inner loops have had their turn. */
  hoistFrom(loop: SimpleLoop): void {
    const moved: Instruction[] = [];
    let loads = 0;
    const remaining = (instructions: Instruction[], block: Block): Instruction[] =>
      instructions.filter((instruction) => {
        const isLoad = instruction.op === Opcode.Load;
        if ((isLoad && loads === MAX_LOADS) || !this.mayHoist(loop, instruction, block)) return true;
        if (isLoad) loads++;
        loop.release(instruction);
        moved.push(instruction);
        return false;
      });
    const innerLoops = new Map(loop.inner.map((inner) => [inner.header, inner]));
    for (const block of loop.blocks) {
      if (!loop.repeats(block)) continue;
      const inner = innerLoops.get(block);
      if (inner) this.hoisted.set(inner, remaining(this.hoisted.get(inner) ?? [], block));
      block.instructions = remaining(block.instructions, block);
    }
    this.hoisted.set(loop, moved);
  }

  place(builder: Builder, loop: SimpleLoop, instructions: readonly Instruction[]): void {
    const { before, header } = loop;
    const start = new Block();
    let test: Value | undefined;
    builder.enter(start);
    for (const instruction of instructions) {
      builder.origin = instruction;
      if (!this.guarded.has(instruction)) {
        builder.block.instructions.push(instruction);
        continue;
      }
      test ??= inFirstRound(builder, loop, header.terminator.operands[0]);
      const load = (): Value[] => [builder.append(instruction.copy(instruction.type, instruction.operands))];
      const skip = (): Value[] => [builder.constants.zero(instruction.type)];
      const [whenTrue, whenFalse] = this.guarded.get(instruction) ? [load, skip] : [skip, load];
      [instruction.replacement] = buildIfElse(builder, test, whenTrue, whenFalse);
    }
    builder.branch(header);
    redirect(before, header, start);
    enterLoop(loop, { ...inflowOf(loop), from: builder.block });
  }

  private mayHoist(loop: SimpleLoop, instruction: Instruction, block: Block): boolean {
    if (instruction.operands.some((operand) => loop.defines(operand)) || mustStayPut(instruction)) return false;
    const effects = effectsOf(instruction);
    if (effects === Effect.None) return true;
    if (effects === Effect.MayFault) return loop.alwaysReaches(block);
    if (instruction.op !== Opcode.Load || this.guarded.has(instruction) || !this.isUnchanged(loop, instruction))
      return false;
    if (loop.alwaysReaches(block)) return true;
    if (instruction.type.kind === 'pointer' || !runsIfFirstTestPasses(loop, block)) return false;
    this.guarded.set(instruction, loop.holds(loop.header.successors[0]));
    return true;
  }

  private isUnchanged(loop: SimpleLoop, load: Instruction): boolean {
    if (isReadOnlyLoad(load)) return true;
    // A loop that carries nothing can only be waiting for memory to change, though it should have said `volatile`.
    if (!isPlainAccess(load) || phisOf(loop.header).length === 0) return false;
    const { addresses } = this;
    const writes =
      this.writes.get(loop) ?? loop.blocks.flatMap(({ instructions }) => instructions.filter(mayChangeMemory));
    this.writes.set(loop, writes);
    const isElsewhere = (write: Instruction): boolean =>
      isPlainAccess(write) && !addresses.mayOverlap(addresses.extentOf(write), addresses.extentOf(load));
    return writes.length <= MAX_WRITES && writes.every(isElsewhere);
  }
}

export function hoistInvariants(module: Module, fn: IrFunction): void {
  const loops = fn.isOptimized ? [] : simpleLoopsOf(fn);
  if (loops.length === 0) return;
  const hoister = new Hoister(module, fn);
  const count = fn.blocks.length;
  for (const loop of loops) hoister.hoistFrom(loop);
  for (const [loop, instructions] of hoister.hoisted)
    if (instructions.length > 0) hoister.place(new Builder(module, fn), loop, instructions);
  if (fn.blocks.length === count) return;
  applyReplacements(fn);
  orderBlocks(fn);
}
