// Replaces the canonical instructions that need the machine. Pure functions are left to the math library.
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { type Rewrite, rewriteFunction } from '../../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, laneCount, scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { MemorySemantics, Op, OpenClStd } from '../../../spirv/enums.generated.ts';
import { at, callHost, Space, withLabel } from '../host-calls.ts';
import { Address } from '../machine.ts';
import { isCollective, lowerCollective } from './collectives.ts';
import { lowerImageInstruction } from './images.ts';
import { lowerBuiltIn } from './work-items.ts';

const BUILTINS = opcodeSet(Opcode.BuiltIn, Opcode.OpenClStd, Opcode.Spirv, Opcode.Warp);
const PRINTF_LANES = (Address.Arguments - Address.PrintfArguments) / 8;

/** The label has `i`, `f` or `p` for each argument, with its bits and its lanes. */
function lowerPrintf({ type, operands: [format, ...values] }: Instruction, builder: Builder): Value {
  const { types } = builder;
  const lanes = values.flatMap((value) => builder.members(value));
  if (lanes.length > PRINTF_LANES) unsupported('this printf has too many arguments');
  const widenings: Record<string, Opcode> = { int: Opcode.ZExt, float: Opcode.FPExt, pointer: Opcode.PtrToInt };
  lanes.forEach((lane, index) => {
    const widening = widenings[lane.type.kind] ?? unsupported('printf takes only numbers, vectors and pointers');
    const wide = builder.cast(widening, lane, widening === Opcode.FPExt ? types.f64 : types.i64);
    builder.store(wide, at(builder, Address.PrintfArguments + 8 * index));
  });
  const label = values.map(
    (value) => `${scalarOf(value.type).kind[0]} ${scalarBits(value.type) || 64} ${laneCount(value.type)}`,
  );
  withLabel(callHost(builder, 'printf', types.void, [format]), label.join());
  return builder.constants.zero(type);
}

/** The group's area has the records, with private memory, and then local memory. */
function pointsInto(builder: Builder, pointer: Value, addressSpace: number): Value {
  const { i32 } = builder.types;
  const read = (address: Address): Value => builder.load(i32, at(builder, address, Space.Fixed));
  const offset = builder.sub(builder.cast(Opcode.PtrToInt, pointer, i32), read(Address.AreaStart));
  const isPrivate = builder.compare(Predicate.Ult, offset, read(Address.RecordsSize));
  const isInArea = builder.compare(Predicate.Ult, offset, read(Address.AreaSize));
  if (addressSpace === AddressSpace.Private) return isPrivate;
  return addressSpace === AddressSpace.Local ? builder.xor(isInArea, isPrivate) : builder.not(isInArea);
}

const drop: Rewrite = () => null;
const castPointer: Rewrite = ({ operands, type }, builder) => builder.cast(Opcode.AddrSpaceCast, operands[0], type);

const REWRITES: Readonly<Partial<Record<Op, Rewrite>>> = {
  [Op.GenericCastToPtrExplicit]: ({ operands: [pointer], type }, builder) =>
    builder.select(
      pointsInto(builder, pointer, addressSpaceOf(type)),
      builder.cast(Opcode.AddrSpaceCast, pointer, type),
      builder.constants.zero(type),
    ),
  [Op.GenericPtrMemSemantics]: ({ operands: [pointer], type }, builder) =>
    builder.select(
      pointsInto(builder, pointer, AddressSpace.Local),
      builder.constants.of(type, MemorySemantics.WorkgroupMemory),
      MemorySemantics.CrossWorkgroupMemory,
    ),
  [Op.GenericCastToPtr]: castPointer,
  [Op.PtrCastToGeneric]: castPointer,
  [Op.PtrEqual]: ({ operands }, builder) => builder.compare(Predicate.Eq, operands[0], operands[1]),
  [Op.PtrNotEqual]: ({ operands }, builder) => builder.compare(Predicate.Ne, operands[0], operands[1]),
  [Op.ReadClockKHR]: ({ type }, builder) => {
    const ticks = builder.cast(Opcode.FPToUI, callHost(builder, 'clock', builder.types.f64, []), builder.types.i64);
    return builder.bitcast(ticks, type);
  },
  [Op.ExpectKHR]: ({ operands }) => operands[0],
  [Op.AssumeTrueKHR]: drop,
  [Op.SubgroupBlockPrefetchINTEL]: drop,
  [Op.LifetimeStart]: drop,
  [Op.LifetimeStop]: drop,
};

const lower: Rewrite = (instruction, builder) => {
  const { op, subop } = instruction;
  if (op === Opcode.BuiltIn) return lowerBuiltIn(instruction, builder);
  if (isCollective(instruction)) return lowerCollective(instruction, builder);
  if (op === Opcode.Spirv) return (REWRITES[subop as Op] ?? lowerImageInstruction)(instruction, builder);
  if (subop === OpenClStd.printf) return lowerPrintf(instruction, builder);
  return subop === OpenClStd.prefetch ? null : undefined;
};

export function lowerBuiltins(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, lower, BUILTINS);
}
