// How often a loop goes round.
import { addressSumOf, isAddressStep } from '../ir/address.ts';
import { phisOf } from '../ir/cfg.ts';
import { foldBinary, foldCast, foldCompare } from '../ir/fold.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Block, Module } from '../ir/module.ts';
import { isCast, isIntegerBinary, Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import type { SimpleLoop } from './simple-loops.ts';

/** How many operations may lie between a counter and its test or its next value. */
const MAX_DEPTH = 5;
/** Pointers into one object compare as they would if it lay here. */
const ANY_ADDRESS = 2 ** 40;

/** The blocks whose branch decides, in every round, whether the loop goes on. */
export function testsOf(loop: SimpleLoop): Block[] {
  return loop.exiting.filter((block) => block.terminator.op === Opcode.CondBr && loop.repeats(block));
}

/** Runs what constants decide of a loop, round by round. */
class Simulation {
  private readonly module: Module;
  private readonly loop: SimpleLoop;
  private counters = new Map<Instruction, Value | undefined>();
  /** The one that pointers may point into. */
  private object: Value | undefined = undefined;
  private isFirstRound = true;

  constructor(module: Module, loop: SimpleLoop) {
    this.module = module;
    this.loop = loop;
  }

  /** Requires that each value of interest has been asked for in the first round. */
  advance(): void {
    const next = new Map<Instruction, Value | undefined>();
    // In the first round, the loop also meets the counters that it adds.
    for (const phi of this.counters.keys()) next.set(phi, this.valueOf(this.loop.next(phi)));
    this.counters = next;
    this.isFirstRound = false;
  }

  valueOf(value: Value, depth = 0): Value | undefined {
    if (value.kind === 'int' || depth > MAX_DEPTH) return value.kind === 'int' ? value : undefined;
    const { constants } = this.module;
    const isOwn = this.loop.defines(value as Value);
    if (value.kind === 'instruction' && value.op === Opcode.Phi && isOwn) return this.counter(value, depth);
    if (value.type.kind === 'pointer') return this.addressOf(value, depth);
    if (value.kind !== 'instruction' || value.type.kind !== 'int' || value.decorations) return undefined;
    const { op, subop, type, operands } = value;
    if (op === Opcode.PtrToInt || !(isCast(op) || isIntegerBinary(op) || op === Opcode.ICmp)) return undefined;
    const left = this.valueOf(operands[0], depth + 1);
    if (!left || isCast(op)) return left && foldCast(constants, op, left, type);
    const right = this.valueOf(operands[1], depth + 1);
    if (!right) return undefined;
    return op === Opcode.ICmp ? foldCompare(constants, subop, left, right) : foldBinary(constants, op, left, right);
  }

  private counter(phi: Instruction, depth: number): Value | undefined {
    const { loop, counters } = this;
    if (this.isFirstRound && !counters.has(phi) && phisOf(loop.header).includes(phi))
      counters.set(phi, this.valueOf(loop.initial(phi), depth + 1));
    return counters.get(phi);
  }

  private addressOf(pointer: Value, depth: number): Value | undefined {
    const { constants, types, layout } = this.module;
    if (!isAddressStep(pointer)) {
      this.object ??= pointer;
      return pointer === this.object && !this.loop.defines(pointer) ? constants.int(types.i64, ANY_ADDRESS) : undefined;
    }
    const base = this.valueOf(pointer.operands[0], depth + 1);
    if (!base || pointer.op !== Opcode.GetElementPtr) return base;
    const { offset, terms } = addressSumOf(pointer, layout);
    return terms.length > 0 ? undefined : foldBinary(constants, Opcode.Add, base, constants.int(types.i64, offset));
  }
}

/** How often the test runs before it ends the loop, if constants decide that and it is `most` times or fewer. */
export function tripCount(module: Module, loop: SimpleLoop, test: Block, most: number): number | undefined {
  const { operands, targets } = test.terminator;
  const simulation = new Simulation(module, loop);
  for (let trips = 1; trips <= most; trips++, simulation.advance()) {
    const condition = simulation.valueOf(operands[0]);
    if (condition?.kind !== 'int') return undefined;
    if (!loop.holds(targets[condition.value ? 0 : 1])) return trips;
  }
  return undefined;
}
