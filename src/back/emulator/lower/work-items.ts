// Built-in variables, from the launch's numbers and the work-item's record.
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { BuiltIn } from '../../../spirv/enums.generated.ts';
import { at, inRecord, Space } from '../host-calls.ts';
import { Address, Item } from '../machine.ts';

/** Gives one lane, as an integer of any width. */
type Reader = (builder: Builder, lane: number) => Value;

function ofLaunch(address: Address): Reader {
  return (builder, axis) => builder.load(builder.types.i64, at(builder, address + 8 * axis, Space.Fixed));
}

function word(address: Address): Reader {
  return (builder) => builder.load(builder.types.i32, at(builder, address, Space.Fixed));
}

export function ofItem(builder: Builder, field: Item, axis = 0): Value {
  return builder.load(builder.types.i32, inRecord(builder, field + 4 * axis, Space.Fixed));
}

function item(field: Item): Reader {
  return (builder, axis) => ofItem(builder, field, axis);
}

export const subGroupCapacity = (builder: Builder): Value => word(Address.SubGroupSize)(builder, 0);

const globalId: Reader = (builder, axis) =>
  builder.add(
    ofLaunch(Address.GroupStart)(builder, axis),
    builder.resize(ofItem(builder, Item.LocalId, axis), builder.types.i64),
  );

/** The place of `ids` in a box of the sizes at that address, with the first axis running fastest. */
export function linear(builder: Builder, ids: readonly Value[], sizes: Address): Value {
  const [first, ...others] = ids.map((id) => builder.resize(id, builder.types.i64)).reverse();
  return others.reduce(
    (place, id, step) => builder.add(builder.mul(place, ofLaunch(sizes)(builder, others.length - 1 - step)), id),
    first,
  );
}

const AXES = [0, 1, 2];

export function volume(builder: Builder, sizes: Address): Value {
  return AXES.map((axis) => ofLaunch(sizes)(builder, axis)).reduce((product, size) => builder.mul(product, size));
}

function subGroupCount(sizes: Address): Reader {
  return (builder) => {
    const capacity = subGroupCapacity(builder);
    const count = builder.resize(volume(builder, sizes), capacity.type);
    return builder.binary(Opcode.UDiv, builder.add(count, builder.sub(capacity, 1)), capacity);
  };
}

/** One 32-bit word of the mask of the lanes below `end`. */
export function lanesBelow(builder: Builder, end: Value, index: number): Value {
  const { constants } = builder;
  const count = builder.sub(end, 32 * index);
  const some = builder.sub(builder.shl(constants.i32(1), builder.and(count, 31)), 1);
  const atMostAll = builder.select(builder.compare(Predicate.Slt, count, 32), some, -1);
  return builder.select(builder.compare(Predicate.Sgt, count, 0), atMostAll, 0);
}

/** From this lane plus `from`, or the first; to before this lane plus `to`, or the end. */
function laneMask(from: number | undefined, to: number | undefined): Reader {
  return (builder, index) => {
    const lane = ofItem(builder, Item.Lane);
    const mask = lanesBelow(builder, to === undefined ? subGroupCapacity(builder) : builder.add(lane, to), index);
    return from === undefined ? mask : builder.xor(mask, lanesBelow(builder, builder.add(lane, from), index));
  };
}

const READERS: Readonly<Partial<Record<BuiltIn, Reader>>> = {
  [BuiltIn.NumWorkgroups]: ofLaunch(Address.GroupCount),
  [BuiltIn.WorkgroupSize]: ofLaunch(Address.GroupSize),
  [BuiltIn.EnqueuedWorkgroupSize]: ofLaunch(Address.EnqueuedSize),
  [BuiltIn.WorkgroupId]: ofLaunch(Address.GroupId),
  [BuiltIn.GlobalSize]: ofLaunch(Address.GlobalSize),
  [BuiltIn.GlobalOffset]: ofLaunch(Address.GlobalOffset),
  [BuiltIn.WorkDim]: word(Address.Dimensions),
  [BuiltIn.GlobalInvocationId]: globalId,
  [BuiltIn.GlobalLinearId]: (builder) =>
    linear(
      builder,
      AXES.map((axis) => builder.sub(globalId(builder, axis), ofLaunch(Address.GlobalOffset)(builder, axis))),
      Address.GlobalSize,
    ),
  [BuiltIn.LocalInvocationId]: item(Item.LocalId),
  [BuiltIn.LocalInvocationIndex]: item(Item.Index),
  [BuiltIn.SubgroupSize]: item(Item.SubGroupSize),
  [BuiltIn.SubgroupMaxSize]: subGroupCapacity,
  [BuiltIn.SubgroupId]: item(Item.SubGroup),
  [BuiltIn.SubgroupLocalInvocationId]: item(Item.Lane),
  [BuiltIn.NumSubgroups]: subGroupCount(Address.GroupSize),
  [BuiltIn.NumEnqueuedSubgroups]: subGroupCount(Address.EnqueuedSize),
  [BuiltIn.SubgroupEqMask]: laneMask(0, 1),
  [BuiltIn.SubgroupGeMask]: laneMask(0, undefined),
  [BuiltIn.SubgroupGtMask]: laneMask(1, undefined),
  [BuiltIn.SubgroupLeMask]: laneMask(undefined, 1),
  [BuiltIn.SubgroupLtMask]: laneMask(undefined, 0),
};

export function lowerBuiltIn({ subop, type }: Instruction, builder: Builder): Value {
  const read = READERS[subop as BuiltIn] ?? unsupported('the emulator does not have this built-in variable');
  return builder.mapLanes(type, [], (_, lane) => builder.resize(read(builder, lane), scalarOf(type)));
}
