// Intrinsics that work across the lanes of vectors: reductions, permutations and matrix arithmetic.
import type { Builder } from '../../ir/builder.ts';
import type { ConstantInt } from '../../ir/constant.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, memberCount, memberType, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { FLOAT_EXTREMA } from './float.ts';
import { type BinaryBuilder, signedMax, signedMin, unsignedMax, unsignedMin } from './integer.ts';
import {
  fastMathFlags,
  type Intrinsic,
  type IntrinsicCall,
  type IntrinsicTable,
  immediate,
  integersLike,
  laneIndices,
  requireArguments,
} from './intrinsic.ts';

function plain(op: Opcode): BinaryBuilder {
  return (builder, left, right) => builder.binary(op, left, right, fastMathFlags(builder));
}

/** How each reduction combines two lanes. Those whose names start with `f` are for floats. */
export const REDUCTIONS: Readonly<Record<string, BinaryBuilder>> = {
  add: plain(Opcode.Add),
  mul: plain(Opcode.Mul),
  and: plain(Opcode.And),
  or: plain(Opcode.Or),
  xor: plain(Opcode.Xor),
  smin: signedMin,
  smax: signedMax,
  umin: unsignedMin,
  umax: unsignedMax,
  fadd: plain(Opcode.FAdd),
  fmul: plain(Opcode.FMul),
  fmin: FLOAT_EXTREMA.minnum,
  fmax: FLOAT_EXTREMA.maxnum,
  fminimum: FLOAT_EXTREMA.minimum,
  fmaximum: FLOAT_EXTREMA.maximum,
  fminimumnum: FLOAT_EXTREMA.minimumnum,
  fmaximumnum: FLOAT_EXTREMA.maximumnum,
};

/** In lane order, which `fadd` and `fmul` require; those two also take a start value. */
function reduction(name: string): Intrinsic {
  const hasStart = name === 'fadd' || name === 'fmul';
  return [
    hasStart ? '0:?f' : `e:${name[0] === 'f' ? 'f' : 'i'}`,
    ({ builder, type, args }) => {
      const lanes = args.flatMap((argument) => builder.members(argument));
      requireArguments(lanes.every((lane) => lane.type === type));
      return lanes.reduce((left, right) => REDUCTIONS[name](builder, left, right));
    },
  ];
}

/** A vector whose lanes are picked from `lanes`. */
function gather(builder: Builder, type: Type, lanes: readonly Value[], source: (lane: number) => number): Value {
  const picked = laneIndices(type).map((lane) => lanes[source(lane)]);
  requireArguments(picked.every((lane) => lane?.type === scalarOf(type)));
  return builder.compose(type, picked);
}

/** `source` indexes the lanes of all the vector arguments, one after another. */
function permutation(signature: string, source: (lane: number, call: IntrinsicCall) => number): Intrinsic {
  return [
    signature,
    (call) => {
      const vectors = call.args.filter(({ type }) => type.kind === 'vector');
      const lanes = vectors.flatMap((vector) => call.builder.members(vector));
      return gather(call.builder, call.type, lanes, (lane) => source(lane, call));
    },
  ];
}

const reverse = permutation('V:=', (lane, { type }) => laneCount(type) - 1 - lane);
const extract = permutation('V:VC', (lane, { args }) => lane + immediate(args[1]));

const splice = permutation('V:==C', (lane, { type, args }) => {
  const offset = (args[2] as ConstantInt).signed;
  return lane + (offset < 0 ? laneCount(type) + offset : offset);
});

const insert = permutation('V:=VC', (lane, { type, args }) => {
  const inner = lane - immediate(args[2]);
  return inner >= 0 && inner < laneCount(args[1].type) ? laneCount(type) + inner : lane;
});

const interleave = permutation(
  'V:V*',
  (lane, { args }) => (lane % args.length) * laneCount(args[0].type) + Math.floor(lane / args.length),
);

function deinterleave({ builder, type, args }: IntrinsicCall): Value {
  requireArguments(type.kind === 'struct');
  const lanes = builder.members(args[0]);
  const count = memberCount(type);
  return builder.compose(
    type,
    type.members.map((_, first) => gather(builder, memberType(type, first), lanes, (lane) => first + lane * count)),
  );
}

export function stepVector(builder: Builder, type: Type): Value {
  return builder.mapLanes(type, [], (_, lane) => builder.constants.of(scalarOf(type), lane));
}

function activeLaneMask({ builder, type, args: [base, end] }: IntrinsicCall): Value {
  const remaining = builder.select(builder.compare(Predicate.Ult, base, end), builder.sub(end, base), 0);
  const bits = Math.max(32, scalarBits(base.type));
  const count = builder.splat(builder.resize(remaining, builder.types.int(bits)), type);
  return builder.compare(Predicate.Ult, stepVector(builder, integersLike(builder, type, bits)), count);
}

function countTrailingZeroLanes({ builder, type, args }: IntrinsicCall): Value {
  const lanes = builder.members(args[0]);
  return lanes.reduceRight(
    (later, value, lane) =>
      builder.select(builder.compare(Predicate.Ne, value, 0), builder.constants.of(type, lane), later),
    builder.constants.of(type, lanes.length),
  );
}

function compress({ builder, type, args: [vector, mask, rest] }: IntrinsicCall): Value {
  let result = rest;
  let next: Value = builder.constants.i32(0);
  builder.members(mask).forEach((isActive, lane) => {
    const inserted = builder.emit(Opcode.InsertElement, type, [result, builder.extract(vector, lane), next]);
    result = builder.select(isActive, inserted, result);
    next = builder.add(next, builder.resize(isActive, next.type));
  });
  return result;
}

function lastActiveLane({ builder, args: [vector, mask, otherwise] }: IntrinsicCall): Value {
  return builder
    .members(mask)
    .reduce((last, isActive, lane) => builder.select(isActive, builder.extract(vector, lane), last), otherwise);
}

function partialReduction(add: BinaryBuilder, signature: string): Intrinsic {
  return [
    signature,
    ({ builder, type, args }) => {
      requireArguments(scalarOf(args[1].type) === scalarOf(type));
      const sums = builder.members(args[0]);
      builder.members(args[1]).forEach((value, lane) => {
        sums[lane % sums.length] = add(builder, sums[lane % sums.length], value);
      });
      return builder.compose(type, sums);
    },
  ];
}

/** Matrices are stored column by column. */
function multiplyMatrices({ builder, type, args }: IntrinsicCall): Value {
  const [left, right] = [builder.members(args[0]), builder.members(args[1])];
  const [rows, inner, columns] = args.slice(2).map(immediate);
  const element = scalarOf(type);
  requireArguments(left.length === rows * inner && right.length === inner * columns);
  requireArguments(laneCount(type) === rows * columns && left[0].type === element && right[0].type === element);
  const [add, multiply] =
    element.kind === 'float' ? [REDUCTIONS.fadd, REDUCTIONS.fmul] : [REDUCTIONS.add, REDUCTIONS.mul];
  return builder.mapLanes(type, [], (_, lane) =>
    Array.from({ length: inner }, (_, step) =>
      multiply(builder, left[step * rows + (lane % rows)], right[Math.floor(lane / rows) * inner + step]),
    ).reduce((sum, product) => add(builder, sum, product)),
  );
}

export const VECTOR_INTRINSICS: IntrinsicTable = {
  ...Object.fromEntries(Object.keys(REDUCTIONS).map((name) => [`vector.reduce.${name}`, reduction(name)])),
  'vector.reverse': reverse,
  'vector.splice': splice,
  'vector.splice.left': splice,
  'vector.splice.right': permutation('V:==C', (lane, { type, args }) => lane + laneCount(type) - immediate(args[2])),
  'vector.extract': extract,
  'vector.insert': insert,
  'vector.interleave': interleave,
  'vector.deinterleave': ['?:V', deinterleave],
  'vector.compress': ['x:=b=', compress],
  'vector.extract.last.active': ['e:xbe', lastActiveLane],
  'vector.partial.reduce.add': partialReduction(REDUCTIONS.add, 'i:=V'),
  'vector.partial.reduce.fadd': partialReduction(REDUCTIONS.fadd, 'f:=V'),
  stepvector: ['i:', ({ builder, type }) => stepVector(builder, type)],
  'get.active.lane.mask': ['b:I0', activeLaneMask],
  'cttz.elts': ['I:i*', countTrailingZeroLanes],
  'matrix.multiply': ['V:VVCCC', multiplyMatrices],
  'matrix.transpose': permutation('V:=CC', (lane, { args }) => {
    const [rows, columns] = args.slice(1).map(immediate);
    return (lane % columns) * rows + Math.floor(lane / columns);
  }),
};
