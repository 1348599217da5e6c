// Chooses the loops to unroll in full: those that keep a private array in memory, those that ask for it, those
// whose accesses may then be merged, and the short ones that LLVM would have unrolled.
import { addressOperand, isPlainAccess } from '../../analysis/accesses.ts';
import { Addresses } from '../../analysis/addresses.ts';
import { Effect, effectsOf } from '../../analysis/effects.ts';
import { askForUnrolling, unrollingOf } from '../../analysis/loop-hints.ts';
import { isAlloca, objectOf } from '../../analysis/objects.ts';
import type { SimpleLoop } from '../../analysis/simple-loops.ts';
import { strideOf } from '../../analysis/strides.ts';
import { testsOf, tripCount } from '../../analysis/trip-counts.ts';
import { phisOf } from '../../ir/cfg.ts';
import { isConstant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { isCast, isIntegerBinary, Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { LoopControl } from '../../spirv/enums.generated.ts';

/** What a GPU's registers can hold for one work-item. */
const LARGEST_ARRAY_BYTES = 1024;
const MAX_TRIPS = 257;
/** In instructions after unrolling. */
const LARGEST_LOOP = 6000;
const LARGEST_MERGED_LOOP = 1024;
const LARGEST_SHORT_LOOP = 200;
/** Of a buffer: accesses that lie closer can be merged. */
const WIDEST_ACCESS = 16;
/** For an inner loop whose bounds are those of an outer one's counter. */
const GUESSED_TRIPS = 8;
const MAX_INDEX_STEPS = 48;

const ACCESSES = opcodeSet(Opcode.Load, Opcode.Store);

export interface Unrolling {
  readonly loop: SimpleLoop;
  readonly test: Block;
  readonly trips: number;
}

function folds({ op }: Instruction): boolean {
  return isIntegerBinary(op) || isCast(op) || op === Opcode.ICmp || op === Opcode.Select || op === Opcode.GetElementPtr;
}

class Planner {
  private readonly module: Module;
  private readonly loops: readonly SimpleLoop[];
  private readonly isOptimized: boolean;
  /** Nothing but unrolling is left to do to optimized code, and a driver that is asked does that in less time. */
  private readonly leavesToDriver: boolean;
  private readonly addresses: Addresses;
  private readonly byPhi = new Map<Value, SimpleLoop>();
  private readonly counted = new Map<SimpleLoop, Unrolling | undefined>();

  constructor(module: Module, fn: IrFunction, loops: readonly SimpleLoop[], takesHints: boolean) {
    this.leavesToDriver = takesHints && fn.isOptimized;
    this.addresses = new Addresses(fn, module.layout);
    this.module = module;
    this.isOptimized = fn.isOptimized;
    this.loops = loops;
  }

  plan(fn: IrFunction): Unrolling[] {
    const wanted = new Set<SimpleLoop>();
    for (const needed of this.loopsOfArrays(fn)) {
      const loops = [...needed];
      if (!loops.every((loop) => this.fits(loop, needed))) continue;
      if (this.leavesToDriver && loops.every((loop) => this.countOf(loop)))
        for (const { latch } of loops) askForUnrolling(latch);
      else for (const loop of loops) wanted.add(loop);
    }
    const chosen: Unrolling[] = [];
    // One around a chosen loop waits for the next plan.
    const waiting = new Set<SimpleLoop | undefined>();
    for (const loop of this.loops) {
      const isWanted = !waiting.has(loop) && (wanted.has(loop) || this.isWorthIt(loop));
      const unrolling = isWanted ? this.countOf(loop) : undefined;
      if (unrolling) chosen.push(unrolling);
      if (unrolling || waiting.has(loop)) waiting.add(loop.outer);
    }
    return chosen;
  }

  private isWorthIt(loop: SimpleLoop): boolean {
    if (unrollingOf(loop.latch) === LoopControl.Unroll && !this.leavesToDriver) return this.fits(loop, new Set());
    const { size } = loop;
    if (!loop.isInnermost || size > LARGEST_MERGED_LOOP || !this.countOf(loop)) return false;
    const isMerged = loop.some((each) => this.hasNeighbours(loop, each));
    if (!isMerged && this.isOptimized) return false;
    return (this.countOf(loop)?.trips ?? Infinity) * size <= (isMerged ? LARGEST_MERGED_LOOP : LARGEST_SHORT_LOOP);
  }

  private hasNeighbours(loop: SimpleLoop, access: Instruction): boolean {
    if (!isPlainAccess(access)) return false;
    const { line } = this.addresses.extentOf(access);
    return line.memory === AddressSpace.Global && Math.abs(strideOf(loop, line) || WIDEST_ACCESS) < WIDEST_ACCESS;
  }

  private fits(loop: SimpleLoop, others: ReadonlySet<SimpleLoop>): boolean {
    const dependsOnOuter = loop.outer !== undefined && others.has(loop.outer);
    return (dependsOnOuter || this.countOf(loop) !== undefined) && this.unrolledSize(loop, others) <= LARGEST_LOOP;
  }

  private unrolledSize(loop: SimpleLoop, unrolled: ReadonlySet<SimpleLoop>): number {
    const growth = (inner: SimpleLoop): number =>
      unrolled.has(inner) ? this.unrolledSize(inner, unrolled) - inner.size : 0;
    return (
      (this.countOf(loop)?.trips ?? GUESSED_TRIPS) * loop.inner.reduce((sum, inner) => sum + growth(inner), loop.size)
    );
  }

  private countOf(loop: SimpleLoop): Unrolling | undefined {
    if (!this.counted.has(loop)) this.counted.set(loop, this.count(loop));
    return this.counted.get(loop);
  }

  private count(loop: SimpleLoop): Unrolling | undefined {
    if (unrollingOf(loop.latch) === LoopControl.DontUnroll) return undefined;
    // Work-items that leave early must wait for the others at the loop's end, and nowhere else.
    if (loop.exiting.length > 1 && loop.some(isObservable)) return undefined;
    for (const test of testsOf(loop)) {
      const trips = tripCount(this.module, loop, test, MAX_TRIPS);
      if (trips) return { loop, test, trips };
    }
    return undefined;
  }

  /** For each small array that only counters index, the loops of those. */
  private loopsOfArrays(fn: IrFunction): Set<SimpleLoop>[] {
    if (!fn.blocks[0].instructions.some(isAlloca)) return [];
    for (const loop of this.loops) for (const phi of phisOf(loop.header)) this.byPhi.set(phi, loop);
    const arrays = new Map<Value, Set<SimpleLoop> | undefined>();
    const note = (access: Instruction): void => {
      const pointer = access.operands[addressOperand(access)];
      const array = objectOf(pointer) as Instruction;
      if (!isAlloca(array)) return;
      const isSmall = this.module.layout.sizeOf(array.elementType as Type) <= LARGEST_ARRAY_BYTES;
      const needed = arrays.has(array) ? arrays.get(array) : new Set<SimpleLoop>();
      arrays.set(array, needed && isSmall && this.addLoopsOf(pointer, needed) ? needed : undefined);
    };
    forEachInstruction(fn, note, ACCESSES);
    return [...arrays.values()].filter((needed) => needed !== undefined);
  }

  /** Says whether the pointer is fixed once those loops are unrolled. */
  private addLoopsOf(pointer: Value, needed: Set<SimpleLoop>): boolean {
    const seen = new Set([pointer]);
    // The loop also meets what it adds.
    for (const value of seen) {
      if (isConstant(value) || isAlloca(value)) continue;
      const loop = this.byPhi.get(value);
      if (value.kind !== 'instruction' || seen.size > MAX_INDEX_STEPS || !(loop || folds(value))) return false;
      for (const operand of value.operands) seen.add(operand);
      if (!loop) continue;
      needed.add(loop);
      const [test] = this.countOf(loop) ? [] : testsOf(loop);
      if (test) seen.add(test.terminator.operands[0]);
    }
    return true;
  }
}

function isObservable(instruction: Instruction): boolean {
  return instruction.targets.length === 0 && (effectsOf(instruction) & Effect.Observable) !== 0;
}

/** None of the loops holds another. */
export function planUnrolling(
  module: Module,
  fn: IrFunction,
  loops: readonly SimpleLoop[],
  takesHints: boolean,
): Unrolling[] {
  return new Planner(module, fn, loops, takesHints).plan(fn);
}
