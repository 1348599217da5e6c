// How a matrix is spread over a warp, and products of such matrices in plain arithmetic.
//
// The layout is the one that PTX documents for `mma`. A matrix is cut into tiles of eight lines, which are rows but for
// the right operand's columns. Four lanes in a row share a line, and each holds one run of elements of it.
import type { Builder } from '../../../ir/builder.ts';
import { buildLoop } from '../../../ir/control.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { buildShuffle, WARP_SIZE } from '../../../ir/warp.ts';
import { field } from './bits.ts';
import { widened } from './convert.ts';
import { fusedMultiplyAdd } from './float.ts';
import type { Operation } from './operation.ts';
import { readSpecialRegister } from './special-registers.ts';
import { asInteger, type PtxType, pack, reinterpret, unpack } from './types.ts';

export interface Shape {
  readonly m: number;
  readonly n: number;
  readonly k: number;
}

/** The left operand, the right one, or a sum. */
export type Role = 'a' | 'b' | 'c';

const LINES = 8;
const LANES_IN_LINE = 4;

export function shapeOf(op: Operation, allowed: RegExp): Shape {
  const [name = ''] = op.matching(/^m\d+n\d+k\d+$/);
  if (!allowed.test(name)) op.refuse('this shape is not supported for its types');
  const [m, n, k] = name.split(/\D/).slice(1).map(Number);
  return { m, n, k };
}

/** The lane's line within each tile, and its place among the four that share it. */
export function placeOfLane({ builder, machine }: Operation): [line: Value, place: Value] {
  const lane = readSpecialRegister(machine, 'laneid');
  return [builder.lshr(lane, 2), builder.and(lane, LANES_IN_LINE - 1)];
}

/** The value of the lane at that place in that line. */
export function fromLane(builder: Builder, value: Value, line: Value, place: Value): Value {
  return buildShuffle(builder, -1, value, builder.add(builder.shl(line, 2), place));
}

/** One lane's part of a matrix. */
export class Fragment {
  readonly role: Role;
  readonly type: PtxType;
  readonly rows: number;
  readonly columns: number;
  /** How many elements a lane holds. */
  readonly share: number;
  readonly perRegister: number;
  readonly run: number;

  constructor({ m, n, k }: Shape, role: Role, type: PtxType) {
    this.role = role;
    this.type = type;
    this.rows = role === 'b' ? k : m;
    this.columns = role === 'a' ? k : n;
    this.share = (this.rows * this.columns) / WARP_SIZE;
    this.perRegister = Math.ceil(32 / scalarBits(type.ir));
    this.run = role === 'c' ? 2 : this.perRegister;
  }

  get registerCount(): number {
    return this.share / this.perRegister;
  }

  registerType({ types }: Builder): Type {
    return this.perRegister > 1 ? types.i32 : this.type.ir;
  }

  /** The row and column of the nth element, in lane 0. Tiles go down the rows first. */
  originOf(index: number): [row: number, column: number] {
    const [tile, inRun] = [Math.floor(index / this.run), index % this.run];
    const span = LANES_IN_LINE * this.run;
    const [height, width] = this.role === 'b' ? [span, LINES] : [LINES, span];
    const [row, column] = [(tile * height) % this.rows, Math.floor((tile * height) / this.rows) * width];
    return this.role === 'b' ? [row + inRun, column] : [row, column + inRun];
  }

  /** What this lane adds to each of those. */
  offsetOfLane(op: Operation): [row: Value, column: Value] {
    const [line, place] = placeOfLane(op);
    const along = op.builder.mul(place, this.run);
    return this.role === 'b' ? [along, line] : [line, along];
  }

  toElements(builder: Builder, registers: readonly Value[]): Value[] {
    const parts = registers.flatMap((register) => unpack(builder, register, this.perRegister));
    return this.perRegister > 1 ? parts.map((part) => reinterpret(builder, part, this.type.ir)) : [...registers];
  }

  toRegisters(builder: Builder, elements: readonly Value[]): Value[] {
    const { perRegister } = this;
    if (perRegister === 1) return [...elements];
    return Array.from({ length: elements.length / perRegister }, (_, index) => {
      const parts = elements.slice(index * perRegister, (index + 1) * perRegister);
      const integers = parts.map((part) => asInteger(builder, part));
      return pack(builder, integers, builder.types.i32);
    });
  }
}

/** A fragment with its registers. */
export type Held = readonly [fragment: Fragment, registers: readonly Value[]];

/** The elements in the type that products are summed in. */
function factorsOf(op: Operation, fragment: Fragment, registers: readonly Value[]): Value[] {
  const { builder } = op;
  const { type, perRegister } = fragment;
  if (!type.isFloat) {
    const partsOf = (word: Value): Value[] =>
      Array.from({ length: perRegister }, (_, index) => field(op, word, index, scalarBits(type.ir), type.isSigned));
    return registers.flatMap(partsOf);
  }
  const significant = type.name === 'tf32' ? registers.map((word) => builder.and(word, -(2 ** 13))) : registers;
  return fragment.toElements(builder, significant).map((element) => widened(op, element, type));
}

function multiplyAdd(op: Operation, left: Value, right: Value, sum: Value): Value {
  const { builder } = op;
  if (sum.type.kind === 'int') return builder.add(builder.mul(left, right), sum);
  if (sum.type === builder.types.f64) return fusedMultiplyAdd(op, left, right, sum);
  // The product of two short floats is exact, so it does not matter whether the sum is fused with it.
  return op.intrinsic('fmuladd', [left, right, sum]);
}

/** The elements of `a × b + c`. In each of four rounds, a lane gets the runs at one place of the lines that it needs. */
export function multiplyFragments(op: Operation, d: Fragment, [a, left]: Held, [b, right]: Held, c: Held): Value[] {
  const { builder } = op;
  const [line, place] = placeOfLane(op);
  const addends = factorsOf(op, ...c);
  const saturates = !d.type.isFloat && op.has('satfinite');
  const zero = builder.constants.i32(0);
  const [, ...sums] = buildLoop(
    builder,
    [zero, ...addends.map((sum) => (saturates ? zero : sum))],
    ([round, ...partial]) => {
      const gather = (fragment: Fragment, registers: readonly Value[], from: Value): Value[] =>
        factorsOf(
          op,
          fragment,
          registers.map((register) => fromLane(builder, register, from, round)),
        );
      const rows = gather(a, left, line);
      const columns = [0, 1].map((inRun) => gather(b, right, builder.add(builder.shl(place, 1), inRun)));
      const more = partial.map((sum, index) => {
        const [row, column] = d.originOf(index);
        const ofRow = rows.filter((_, at) => a.originOf(at)[0] === row);
        const ofColumn = columns[column % 2].filter((_, at) => b.originOf(at)[1] === column - (column % 2));
        return ofRow.reduce((total, factor, at) => multiplyAdd(op, factor, ofColumn[at], total), sum);
      });
      const next = builder.add(round, 1);
      return { next: [next, ...more], again: builder.compare(Predicate.Ult, next, LANES_IN_LINE) };
    },
  );
  const finish = (sum: Value, index: number): Value =>
    saturates ? op.intrinsic('sadd.sat', [sum, addends[index]]) : builder.cast(Opcode.FPTrunc, sum, d.type.ir);
  return sums.map(finish);
}
