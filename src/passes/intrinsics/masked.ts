// Vector loads and stores that touch only some lanes: each lane gets its own guarded access.
import type { Builder } from '../../ir/builder.ts';
import { buildIf, buildIfElse } from '../../ir/control.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import {
  argumentAlign,
  type Intrinsic,
  type IntrinsicCall,
  type IntrinsicTable,
  immediate,
  requireArguments,
} from './intrinsic.ts';

/** Gives each lane's address and alignment; asked for the lanes in order. */
export type LaneAddress = (lane: number, isActive: Value) => [pointer: Value, align: number];
/** How an intrinsic finds its lanes from its pointer argument. */
export type Addressing = (builder: Builder, type: Type, pointer: Value, align: number) => LaneAddress;

export const contiguous: Addressing = (builder, type, pointer, align) => {
  const size = builder.module.layout.bitsOf(scalarOf(type)) / 8;
  if (!Number.isInteger(size)) unsupported('a masked access needs lanes that are whole bytes');
  requireArguments(pointer.type.kind === 'pointer');
  return (lane) => [builder.offsetPointer(pointer, lane * size), alignmentAt(align, lane * size)];
};

export const scattered: Addressing = (builder, type, pointers, align) => {
  requireArguments(scalarOf(pointers.type).kind === 'pointer' && laneCount(pointers.type) === laneCount(type));
  return (lane) => [builder.extract(pointers, lane), align];
};

/** The active lanes lie side by side. */
const compressed: Addressing = (builder, type, pointer, align) => {
  const element = scalarOf(type);
  const laneAlign = alignmentAt(align, builder.module.layout.sizeOf(element));
  let count: Value = builder.constants.i32(0);
  return (_, isActive) => {
    const address = builder.gep(element, pointer, [count]);
    count = builder.add(count, builder.resize(isActive, count.type));
    return [address, laneAlign];
  };
};

export function loadLanes(builder: Builder, addressOf: LaneAddress, mask: Value, otherwise: Value): Value {
  return builder.mapLanes(otherwise.type, [mask, otherwise], ([isActive, inactive], lane) => {
    const [pointer, align] = addressOf(lane, isActive);
    const load = (): Value[] => [builder.load(inactive.type, pointer, align)];
    return buildIfElse(builder, isActive, load, () => [inactive])[0];
  });
}

export function storeLanes(builder: Builder, addressOf: LaneAddress, mask: Value, vector: Value): null {
  builder.members(mask).forEach((isActive, lane) => {
    const [pointer, align] = addressOf(lane, isActive);
    buildIf(builder, isActive, () => builder.store(builder.extract(vector, lane), pointer, align));
  });
  return null;
}

/** The alignment follows the pointer as an argument up to LLVM 21, and is its attribute since. */
function locate(call: IntrinsicCall, addressing: Addressing, type: Type, at: number): [LaneAddress, Value[]] {
  const { builder, args } = call;
  const hasArgument = args[at + 1].kind === 'int';
  const stated = hasArgument ? immediate(args[at + 1]) : argumentAlign(call, at);
  requireArguments(stated <= 2 ** 30 && (stated & (stated - 1)) === 0);
  const align = stated || (addressing === scattered ? builder.module.layout.alignOf(scalarOf(type)) : 1);
  const rest = args.slice(at + (hasArgument ? 2 : 1));
  requireArguments(rest[0]?.type === builder.types.shapedLike(type, builder.types.i1));
  return [addressing(builder, type, args[at], align), rest];
}

function maskedLoad(addressing: Addressing, signature: string): Intrinsic {
  return [
    signature,
    (call) => {
      const [addressOf, [mask, otherwise]] = locate(call, addressing, call.type, 0);
      requireArguments(otherwise?.type === call.type);
      return loadLanes(call.builder, addressOf, mask, otherwise);
    },
  ];
}

function maskedStore(addressing: Addressing, signature: string): Intrinsic {
  return [
    signature,
    (call) => {
      const [addressOf, [mask]] = locate(call, addressing, call.args[0].type, 1);
      return storeLanes(call.builder, addressOf, mask, call.args[0]);
    },
  ];
}

/** Column-major, with `stride` elements from one column to the next. */
function matrixAddress(call: IntrinsicCall, type: Type, at: number): LaneAddress {
  const { builder, args } = call;
  const [pointer, stride, , rowCount] = args.slice(at);
  const rows = immediate(rowCount);
  requireArguments(rows > 0);
  const element = scalarOf(type);
  const { layout } = builder.module;
  const align = alignmentAt(argumentAlign(call, at) || layout.alignOf(element), layout.sizeOf(element));
  return (lane) => {
    const index = builder.add(builder.mul(stride, Math.floor(lane / rows)), lane % rows);
    return [builder.gep(element, pointer, [index]), align];
  };
}

function allLanes(builder: Builder, type: Type): Value {
  return builder.splat(builder.constants.bool(true), type);
}

function loadMatrix(call: IntrinsicCall): Value {
  const { builder, type } = call;
  return loadLanes(builder, matrixAddress(call, type, 0), allLanes(builder, type), builder.constants.poison(type));
}

function storeMatrix(call: IntrinsicCall): null {
  const [matrix] = call.args;
  return storeLanes(call.builder, matrixAddress(call, matrix.type, 1), allLanes(call.builder, matrix.type), matrix);
}

export const MASKED_INTRINSICS: IntrinsicTable = {
  'masked.load': maskedLoad(contiguous, 'V:P?*'),
  'masked.store': maskedStore(contiguous, '-:VP?*'),
  'masked.gather': maskedLoad(scattered, 'V:V?*'),
  'masked.scatter': maskedStore(scattered, '-:VV?*'),
  'masked.expandload': maskedLoad(compressed, 'V:PVV'),
  'masked.compressstore': maskedStore(compressed, '-:VPV'),
  'matrix.column.major.load': ['V:PICCC', loadMatrix],
  'matrix.column.major.store': ['-:VPICCC', storeMatrix],
};
