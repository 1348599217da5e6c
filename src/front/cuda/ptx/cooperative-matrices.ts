// Fragments as the components of Vulkan's cooperative matrices. A matrix is made from its components for each
// instruction and taken apart after it, which costs nothing once the driver has put both in registers.
import type { Builder } from '../../../ir/builder.ts';
import { buildIfElse } from '../../../ir/control.ts';
import { Predicate } from '../../../ir/opcode.ts';
import { scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { WARP_SIZE } from '../../../ir/warp.ts';
import { Capability, CooperativeMatrixLayout, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';
import { offeredSubGroupSize } from '../../../target/resource-limits.ts';
import type { Fragment, Shape } from './fragments.ts';

/** Where a matrix lies in memory. The stride is in elements. */
export interface Placement {
  readonly pointer: Value;
  readonly stride: Value;
  readonly isRowMajor: boolean;
}

/** A fragment with its elements. */
export type Filled = readonly [fragment: Fragment, elements: readonly Value[]];

/** CUDA asks it of a matrix's address and stride. */
const ALIGNMENT = 16;

const CAPABILITIES = [
  Capability.CooperativeMatrixKHR,
  Capability.VulkanMemoryModel,
  Capability.PhysicalStorageBufferAddresses,
  Capability.Float16,
  Capability.StorageBuffer16BitAccess,
  Capability.GroupNonUniformBallot,
  Capability.GroupNonUniformShuffle,
];

/** Whether a warp can multiply halves in that shape, with sums in halves and in floats. */
export function hasMatrices(environment: TargetEnvironment, { m, n, k }: Shape): boolean {
  const { api, statedLimits } = environment;
  const fitting = (statedLimits.cooperativeMatrixPropertiesKHR ?? []).filter(
    ({ mSize, nSize, kSize, aType, bType, scope }) =>
      mSize === m && nSize === n && kSize === k && aType === 'f16' && bType === 'f16' && scope === 'Subgroup',
  );
  return (
    api === 'vulkan' &&
    ['f16', 'f32'].every((sum) => fitting.some(({ cType, resultType }) => cType === sum && resultType === sum)) &&
    CAPABILITIES.every((capability) => environment.allowsCapability(capability)) &&
    offeredSubGroupSize(statedLimits, WARP_SIZE) === WARP_SIZE
  );
}

function matrixType({ types }: Builder, { role, type, rows, columns }: Fragment): Type {
  return types.target('spirv.CooperativeMatrixKHR', [type.ir], [Scope.Subgroup, rows, columns, 'abc'.indexOf(role)]);
}

/** AMD's RDNA 3 keeps each element of an operand in two lanes. A fragment of halves has room for that. */
function ifRepeated(builder: Builder, matrix: Value, repeated: () => Value[], otherwise: Value[]): Value[] {
  const { literals } = matrix.type as Extract<Type, { kind: 'target' }>;
  const length = builder.spirv(Op.CooperativeMatrixLengthKHR, builder.types.i32, [matrix]);
  const isRepeated = builder.compare(Predicate.Ugt, length, (literals[1] * literals[2]) / WARP_SIZE);
  return buildIfElse(builder, isRepeated, repeated, () => otherwise);
}

function componentsOf(builder: Builder, { type, share }: Fragment, matrix: Value, room = share): Value[] {
  const from = (first: number): Value[] =>
    Array.from({ length: share }, (_, index) => builder.spirv(Op.CompositeExtract, type.ir, [matrix, first + index]));
  const own = from(0);
  return room > share ? [...own, ...ifRepeated(builder, matrix, () => from(share), own)] : own;
}

function matrixOf(builder: Builder, [fragment, elements]: Filled): Value {
  const { share } = fragment;
  const type = matrixType(builder, fragment);
  const insertFrom = (first: number, start: Value): Value =>
    elements
      .slice(first, first + share)
      .reduce((matrix, element, at) => builder.spirv(Op.CompositeInsert, type, [element, matrix, first + at]), start);
  const own = insertFrom(0, builder.spirv(Op.CompositeConstruct, type, [elements[0]]));
  return elements.length > share ? ifRepeated(builder, own, () => [insertFrom(share, own)], [own])[0] : own;
}

function access(
  builder: Builder,
  op: Op,
  type: Type,
  { pointer, stride, isRowMajor }: Placement,
  ...stored: Value[]
): Value {
  const layout = isRowMajor ? CooperativeMatrixLayout.RowMajorKHR : CooperativeMatrixLayout.ColumnMajorKHR;
  const instruction = builder.spirv(op, type, [pointer, ...stored, layout, stride]);
  instruction.align = ALIGNMENT;
  return instruction;
}

/** `room` is how many elements the fragment can hold. */
export function loadMatrix(builder: Builder, fragment: Fragment, placement: Placement, room: number): Value[] {
  const matrix = access(builder, Op.CooperativeMatrixLoadKHR, matrixType(builder, fragment), placement);
  return componentsOf(builder, fragment, matrix, room);
}

export function storeMatrix(builder: Builder, filled: Filled, placement: Placement): void {
  access(builder, Op.CooperativeMatrixStoreKHR, builder.types.void, placement, matrixOf(builder, filled));
}

/** The elements of `a × b + c`. Devices sum in one type, which is the wider of the addend's and the result's. */
export function multiplyMatrices(builder: Builder, d: Fragment, operands: readonly Filled[]): Value[] {
  const [a, b, c] = operands.map((filled) => matrixOf(builder, filled));
  const result = matrixType(builder, d);
  const converted = (matrix: Value, type: Type): Value =>
    matrix.type === type ? matrix : builder.spirv(Op.FConvert, type, [matrix]);
  const sumType = scalarBits(d.type.ir) === 32 ? result : c.type;
  const sum = builder.spirv(Op.CooperativeMatrixMulAddKHR, sumType, [a, b, converted(c, sumType)]);
  return componentsOf(builder, d, converted(sum, result));
}
