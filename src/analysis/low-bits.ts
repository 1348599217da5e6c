// The low bits of an integer that are known to be zero: always, or if some of the kernel's arguments are round numbers.
import { type AddressTerm, addressSumOf, isAddressStep } from '../ir/address.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { DataLayout } from '../ir/layout.ts';
import { Opcode } from '../ir/opcode.ts';
import type { Argument, Value } from '../ir/value.ts';

/** No alignment or offset is of interest past this many bits. */
const MOST_ZEROS = 16;
/** How many instructions one question may look at. */
const MAX_STEPS = 64;

/** For each argument that a proof depends on, how many of its low bits must be zero. */
export type Assumptions = ReadonlyMap<Argument, number>;

export const UNCONDITIONAL: Assumptions = new Map();

export function trailingZeros(number: number): number {
  return Math.min((31 - Math.clz32(number & -number)) >>> 0, MOST_ZEROS);
}

export function bothOf(first: Assumptions | undefined, second: Assumptions | undefined): Assumptions | undefined {
  if (!first || !second) return undefined;
  if (first.size === 0 || second.size === 0) return first.size === 0 ? second : first;
  const both = new Map(first);
  for (const [argument, zeros] of second) both.set(argument, Math.max(zeros, both.get(argument) ?? 0));
  return both;
}

function weaker(first: Assumptions | undefined, second: Assumptions | undefined): Assumptions | undefined {
  return !first || (second && second.size < first.size) ? second : first;
}

/** Answers one question. A subclass may follow further kinds of value. */
export class LowBits {
  private readonly mayAssume: (argument: Argument, zeros: number) => boolean;
  /** The phis that the proof is inside of, each with the zeros that it has by induction. */
  private readonly open = new Map<Value, number>();
  private steps = 0;

  constructor(mayAssume: (argument: Argument, zeros: number) => boolean = () => false) {
    this.mayAssume = mayAssume;
  }

  /** What must hold for the value to end in so many zeros; undefined if nothing is known to be enough. */
  prove(value: Value, zeros: number): Assumptions | undefined {
    if (zeros <= 0) return UNCONDITIONAL;
    if (zeros > MOST_ZEROS || ++this.steps > MAX_STEPS) return undefined;
    if (value.kind === 'int') return BigInt.asUintN(zeros, value.value) === 0n ? UNCONDITIONAL : undefined;
    if (value.kind === 'argument') return this.mayAssume(value, zeros) ? new Map([[value, zeros]]) : undefined;
    return value.kind === 'instruction' && !value.decorations ? this.proveResult(value, zeros) : undefined;
  }

  private proveResult(instruction: Instruction, zeros: number): Assumptions | undefined {
    const { op, operands } = instruction;
    const [left, right] = operands;
    switch (op) {
      case Opcode.Trunc:
      case Opcode.ZExt:
      case Opcode.SExt:
        return this.prove(left, zeros);
      case Opcode.Add:
      case Opcode.Sub:
      case Opcode.Or:
      case Opcode.Xor:
      case Opcode.URem:
      case Opcode.SRem:
        return this.proveAll(operands, zeros);
      case Opcode.Select:
        return this.proveAll(operands.slice(1), zeros);
      case Opcode.Phi:
        return this.provePhi(instruction, zeros);
      case Opcode.And:
        return weaker(this.prove(right, zeros), this.prove(left, zeros));
      case Opcode.Mul:
        if (right.kind === 'int') return this.prove(left, zeros - zerosOf(right.value));
        if (left.kind === 'int') return this.prove(right, zeros - zerosOf(left.value));
        return weaker(this.prove(right, zeros), this.prove(left, zeros));
      case Opcode.Shl:
        return this.prove(left, right.kind === 'int' ? zeros - Math.max(right.signed, 0) : zeros);
      case Opcode.LShr:
      case Opcode.AShr:
        return right.kind === 'int' && right.signed >= 0 ? this.proveShifted(left, right.signed, zeros) : undefined;
      default:
        return undefined;
    }
  }

  /** LLVM extends the sign of a word by a shift to the left and back. */
  private proveShifted(value: Value, distance: number, zeros: number): Assumptions | undefined {
    const inner = value.kind === 'instruction' && value.op === Opcode.Shl ? value.operands : undefined;
    if (inner?.[1].kind === 'int' && inner[1].signed >= distance)
      return this.prove(inner[0], zeros + distance - inner[1].signed);
    return this.prove(value, zeros + distance);
  }

  private provePhi(phi: Instruction, zeros: number): Assumptions | undefined {
    const known = this.open.get(phi);
    if (known !== undefined) return known >= zeros ? UNCONDITIONAL : undefined;
    this.open.set(phi, zeros);
    const proof = this.proveAll(phi.operands, zeros);
    this.open.delete(phi);
    return proof;
  }

  private proveAll(values: readonly Value[], zeros: number): Assumptions | undefined {
    let proof: Assumptions | undefined = UNCONDITIONAL;
    for (const value of values) proof &&= bothOf(proof, this.prove(value, zeros));
    return proof;
  }
}

/** Whether the pointer lies a multiple of `bytes` into a variable that is itself so aligned. */
export function isAlignedInVariable(pointer: Value, bytes: number, layout: DataLayout): boolean {
  if (!isAddressStep(pointer)) return pointer.kind === 'variable' && pointer.align >= bytes;
  if (pointer.op === Opcode.GetElementPtr) {
    const { offset, terms } = addressSumOf(pointer, layout);
    const keepsAlignment = ({ index, stride }: AddressTerm): boolean =>
      new LowBits().prove(index, trailingZeros(bytes) - trailingZeros(stride)) !== undefined;
    if (offset % BigInt(bytes) !== 0n || !terms.every(keepsAlignment)) return false;
  }
  return isAlignedInVariable(pointer.operands[0], bytes, layout);
}

function zerosOf(value: bigint): number {
  return trailingZeros(Number(BigInt.asUintN(MOST_ZEROS, value)));
}
