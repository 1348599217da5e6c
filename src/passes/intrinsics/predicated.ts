// `llvm.vp.*`: operations whose last two arguments are a mask and the number of lanes in use. Other lanes of the
// result are poison, so an operation that cannot trap is simply done in all of them.
import type { Builder } from '../../ir/builder.ts';
import { Predicate } from '../../ir/opcode.ts';
import { scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BIT_INTRINSICS } from './bits.ts';
import { FLOAT_INTRINSICS } from './float.ts';
import { FLOAT_FIELD_INTRINSICS } from './float-fields.ts';
import { INTEGER_INTRINSICS } from './integer.ts';
import {
  applyIntrinsic,
  argumentAlign,
  type Intrinsic,
  type IntrinsicCall,
  type IntrinsicTable,
  requireArguments,
} from './intrinsic.ts';
import { type Addressing, contiguous, type LaneAddress, loadLanes, scattered, storeLanes } from './masked.ts';
import { FLOAT_OPERATIONS, INTEGER_OPERATIONS } from './operations.ts';
import { REDUCTIONS, stepVector } from './vector.ts';

function limitMask(builder: Builder, mask: Value, length: Value): Value {
  const lengths = builder.splat(length, mask.type);
  return builder.and(mask, builder.compare(Predicate.Ult, stepVector(builder, lengths.type), lengths));
}

function activeLanes({ builder, args }: IntrinsicCall): Value {
  return limitMask(builder, args[args.length - 2], args[args.length - 1]);
}

function laneWise(plain: Intrinsic): Intrinsic {
  return ['?:*', (call) => applyIntrinsic(plain, { ...call, args: call.args.slice(0, -2) })];
}

function division(plain: Intrinsic): Intrinsic {
  return [
    'i:==bI',
    (call) => {
      const divisor = call.builder.select(activeLanes(call), call.args[1], 1);
      return applyIntrinsic(plain, { ...call, args: [call.args[0], divisor] });
    },
  ];
}

function reduction(name: string): Intrinsic {
  return [
    `0:?${name[0] === 'f' ? 'f' : 'i'}bI`,
    (call) => {
      const { builder, type, args } = call;
      requireArguments(scalarOf(args[1].type) === type);
      return builder.members(activeLanes(call)).reduce((sofar, isActive, lane) => {
        return builder.select(isActive, REDUCTIONS[name](builder, sofar, builder.extract(args[1], lane)), sofar);
      }, args[0]);
    },
  ];
}

/** Without an addressing, the argument after the pointer is a stride in bytes. */
function addressOf(call: IntrinsicCall, type: Type, at: number, addressing?: Addressing): LaneAddress {
  const { builder, args } = call;
  const align =
    argumentAlign(call, at) || builder.module.layout.alignOf(addressing === contiguous ? type : scalarOf(type));
  if (addressing) return addressing(builder, type, args[at], align);
  return (lane) => [builder.offsetPointer(args[at], builder.mul(args[at + 1], lane)), align];
}

function load(signature: string, addressing?: Addressing): Intrinsic {
  return [
    signature,
    (call) => {
      const { builder, type } = call;
      return loadLanes(builder, addressOf(call, type, 0, addressing), activeLanes(call), builder.constants.zero(type));
    },
  ];
}

function store(signature: string, addressing?: Addressing): Intrinsic {
  return [
    signature,
    (call) => {
      const [vector] = call.args;
      return storeLanes(call.builder, addressOf(call, vector.type, 1, addressing), activeLanes(call), vector);
    },
  ];
}

export function predicatedIntrinsics(): IntrinsicTable {
  const plain: IntrinsicTable = {
    ...INTEGER_INTRINSICS,
    ...BIT_INTRINSICS,
    ...FLOAT_INTRINSICS,
    ...FLOAT_FIELD_INTRINSICS,
    ...FLOAT_OPERATIONS,
    ...INTEGER_OPERATIONS,
    roundtozero: FLOAT_INTRINSICS.trunc,
  };
  return {
    ...Object.fromEntries([
      ...Object.entries(plain).map(([name, intrinsic]) => [`vp.${name}`, laneWise(intrinsic)]),
      ...['udiv', 'sdiv', 'urem', 'srem'].map((name) => [`vp.${name}`, division(plain[name])]),
      ...Object.keys(REDUCTIONS).map((name) => [`vp.reduce.${name}`, reduction(name)]),
    ]),
    'vp.select': ['x:b==I', ({ builder, args }) => builder.select(args[0], args[1], args[2])],
    'vp.merge': [
      'x:b==I',
      ({ builder, args }) => builder.select(limitMask(builder, args[0], args[3]), args[1], args[2]),
    ],
    'vp.splat': ['x:?bI', ({ builder, type, args }) => builder.splat(args[0], type)],
    'vp.load': load('x:PbI', contiguous),
    'vp.gather': load('x:pbI', scattered),
    'vp.strided.load': load('x:PIbI'),
    'vp.store': store('-:xPbI', contiguous),
    'vp.scatter': store('-:xpbI', scattered),
    'vp.strided.store': store('-:xPIbI'),
  };
}
