// Arithmetic, bit, relational and conversion instructions.
import { AddressingModel, Capability, Op, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import { describeMissing } from '../../spirv/needs.ts';
import { Version } from '../../spirv/version.ts';
import {
  ANY,
  all,
  BOOL,
  BOOLS,
  bits,
  type Constraint,
  componentOf,
  either,
  FLOAT,
  FLOATS,
  INT,
  INTS,
  is,
  lanesOf,
  MATRIX,
  NUMBERS,
  notWidthOf,
  POINTER,
  RESULT,
  SAME,
  shapeOf,
  signature,
  storedIn,
  typeOf,
  UINTS,
  VECTOR,
} from './constraints.ts';
import type { Context, Rules } from './context.ts';
import { Holds, type Type } from './type.ts';

const LIKE_RESULT = all(INTS, shapeOf(RESULT));
const PER_LANE = lanesOf(RESULT);
const FLOAT_VECTOR = all(FLOATS, VECTOR);
const GENERIC = all(POINTER, storedIn('Generic', StorageClass.Generic));
const SPECIFIC = all(
  POINTER,
  is('into Workgroup, CrossWorkgroup or Function memory', ({ scalar: { storage } }) =>
    [
      StorageClass.Workgroup,
      StorageClass.CrossWorkgroup,
      StorageClass.Function,
      StorageClass.CodeSectionINTEL,
    ].includes(storage),
  ),
);
const SAME_POINTEE = is(
  "with the result's pointee type",
  (type, result) => type.op !== Op.TypePointer || result.pointsTo(type.element),
);
const PHYSICAL = is('with a physical address', (type, _, { addressing }) =>
  addressing === AddressingModel.PhysicalStorageBuffer64
    ? type.scalar.storage === StorageClass.PhysicalStorageBuffer
    : addressing !== AddressingModel.Logical,
);
const VULKAN_64 = is('of 64 bits in Vulkan', (type, _, context) => !context.isVulkan || type.width === 64);
const VULKAN_32 = is('of 32 bits in Vulkan', (type, _, context) => !context.isVulkan || type.width === 32);
const RESULT_MEMBER = is("of the type of the result's members", (type, result) => type === result.members[0]);

const pairOf = (member: Constraint): Constraint =>
  is(
    `a struct of two equal members, each ${member.expected}`,
    (type, result, context, first) =>
      type.op === Op.TypeStruct &&
      type.length === 2 &&
      type.members[0] === type.members[1] &&
      member.test(type.members[0], result, context, first),
  );

/** Rows, columns and component of a matrix. A vector is a row on the left of a product, and a column on the right. */
function shapeOfFactor(type: Type, isRow: boolean): [number, number, Type] {
  if (type.op === Op.TypeMatrix) return [type.element.length, type.length, type.element.scalar];
  return isRow ? [1, type.lanes, type.scalar] : [type.lanes, 1, type.scalar];
}

function checkProduct(context: Context, at: number): void {
  const op = context.module.opcode(at);
  const [rows, columns, component] = shapeOfFactor(context.resultType(at), op === Op.VectorTimesMatrix);
  const [leftRows, leftColumns, left] = shapeOfFactor(context.typeAt(at + 3), op === Op.VectorTimesMatrix);
  const [rightRows, rightColumns, right] = shapeOfFactor(context.typeAt(at + 4), op === Op.OuterProduct);
  if (left !== component || right !== component) context.fail(at, "both factors must have the result's component type");
  if (leftColumns !== rightRows || leftRows !== rows || rightColumns !== columns) {
    context.fail(
      at,
      `a ${leftRows}x${leftColumns} times a ${rightRows}x${rightColumns} factor does not give ${rows}x${columns}`,
    );
  }
}

const INTEGER_DOTS: readonly Op[] = [Op.SDot, Op.UDot, Op.SUDot, Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat];

function checkIntegerDot(context: Context, at: number): void {
  const { lanes: count, width } = context.typeAt(at + 3);
  const isPacked = count === 1;
  const hasFormat = context.module.kinds[context.module.end(at) - 1] === OperandKind.PackedVectorFormat;
  if (isPacked !== hasFormat || (isPacked && width !== 32))
    context.fail(at, 'this takes vectors, or 32-bit integers and their packed format');
  const bytes = count === 4 && width === 8 ? [Capability.DotProductInput4x8Bit] : [];
  const capabilities = isPacked ? [Capability.DotProductInput4x8BitPacked] : [...bytes, Capability.DotProductInputAll];
  if (!capabilities.some((capability) => context.has(capability)))
    context.fail(at, `these operands need ${describeMissing({ capabilities })}`);
}

function checkBitcast(context: Context, at: number): void {
  const [to, from] = [context.resultType(at), context.typeAt(at + 3)];
  if ((to.holds | from.holds) & Holds.Unchecked) return;
  if (!to.scalar.isPointer && !from.scalar.isPointer) {
    if (to.width * to.lanes !== from.width * from.lanes)
      context.fail(at, 'the operand and the result must have the same size');
    return;
  }
  const [pointer, other] = to.scalar.isPointer ? [to, from] : [from, to];
  const allowsVectors =
    context.module.version >= Version.V1_5 || context.extensions.has('SPV_KHR_physical_storage_buffer');
  if (other.scalar.isPointer) {
    if (pointer.scalar.storage !== other.scalar.storage) context.fail(at, 'a bitcast cannot change the storage class');
  } else if (other.scalar.op !== Op.TypeInt || (other.op === Op.TypeVector && !(allowsVectors && other.width === 32))) {
    context.fail(at, 'a pointer is cast only to or from a pointer or an integer');
  }
}

function checkSelect(context: Context, at: number): void {
  const [result, condition] = [context.resultType(at), context.typeAt(at + 3)];
  const isFlexible = context.module.version >= Version.V1_4;
  if (result.isPointer) {
    if (context.addressing === AddressingModel.Logical && !context.has(Capability.VariablePointersStorageBuffer)) {
      context.fail(
        at,
        'selecting a logical pointer needs capability VariablePointers or VariablePointersStorageBuffer',
      );
    }
  } else if (result.isComposite && result.op !== Op.TypeVector) {
    if (!isFlexible) context.fail(at, 'selecting a struct, array or matrix needs SPIR-V 1.4');
  } else if (result.holds & (Holds.Opaque | Holds.NoNull) && !context.has(Capability.BindlessTextureNV)) {
    context.fail(at, `a value of type %${result.id} cannot be selected`);
  }
  if (condition.lanes !== result.lanes && !(isFlexible && condition.lanes === 1)) {
    context.fail(at, 'the condition must have as many components as the result');
  }
}

export const ARITHMETIC_RULES: Rules = [
  [[Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod, Op.FmaKHR], signature(FLOATS, SAME, SAME, SAME)],
  [[Op.UDiv, Op.UMod], signature(UINTS, SAME, SAME)],
  [[Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SRem, Op.SMod], signature(INTS, LIKE_RESULT, LIKE_RESULT)],
  [[Op.Not, Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor], signature(INTS, LIKE_RESULT, LIKE_RESULT)],
  [
    [Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic],
    signature(INTS, LIKE_RESULT, all(INTS, PER_LANE)),
  ],
  [[Op.BitFieldInsert], signature(all(INTS, VULKAN_32), SAME, SAME, INT, INT)],
  [[Op.BitFieldSExtract, Op.BitFieldUExtract, Op.BitReverse], signature(all(INTS, VULKAN_32), SAME, INT, INT)],
  [[Op.BitCount], signature(INTS, all(INTS, PER_LANE, VULKAN_32))],
  [[Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended], signature(pairOf(UINTS), RESULT_MEMBER, RESULT_MEMBER)],
  [[Op.SMulExtended], signature(pairOf(INTS), RESULT_MEMBER, RESULT_MEMBER)],
  [[Op.Dot], signature(all(FLOAT, componentOf(0)), VECTOR, typeOf(0))],
  [INTEGER_DOTS, signature(INT, INTS, all(INTS, shapeOf(0)))],
  [INTEGER_DOTS, checkIntegerDot],
  [[Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat], signature(ANY, ANY, ANY, SAME)],
  [[Op.VectorTimesScalar], signature(FLOAT_VECTOR, SAME, componentOf(RESULT))],
  [
    [Op.MatrixTimesScalar],
    signature(
      is('a matrix', (type) => type.op === Op.TypeMatrix || type.isCooperativeMatrix),
      SAME,
      is("of the result's component type", (type, result) => type === result.element.scalar),
    ),
  ],
  [[Op.VectorTimesMatrix], signature(FLOAT_VECTOR, VECTOR, MATRIX)],
  [[Op.MatrixTimesVector], signature(FLOAT_VECTOR, MATRIX, VECTOR)],
  [[Op.MatrixTimesMatrix], signature(MATRIX, MATRIX, MATRIX)],
  [[Op.OuterProduct], signature(MATRIX, VECTOR, VECTOR)],
  [[Op.VectorTimesMatrix, Op.MatrixTimesVector, Op.MatrixTimesMatrix, Op.OuterProduct], checkProduct],
  [[Op.DPdx, Op.DPdy, Op.Fwidth, Op.DPdxFine, Op.DPdyFine, Op.FwidthFine], signature(all(FLOATS, bits(32)), SAME)],
  [[Op.DPdxCoarse, Op.DPdyCoarse, Op.FwidthCoarse, Op.QuantizeToF16], signature(all(FLOATS, bits(32)), SAME)],

  [[Op.Any, Op.All], signature(BOOL, all(BOOLS, VECTOR))],
  [[Op.IsNan, Op.IsInf, Op.IsFinite, Op.IsNormal, Op.SignBitSet], signature(BOOLS, all(FLOATS, PER_LANE))],
  [[Op.LogicalEqual, Op.LogicalNotEqual, Op.LogicalOr, Op.LogicalAnd, Op.LogicalNot], signature(BOOLS, SAME, SAME)],
  [
    [
      Op.IEqual,
      Op.INotEqual,
      Op.UGreaterThan,
      Op.SGreaterThan,
      Op.UGreaterThanEqual,
      Op.SGreaterThanEqual,
      Op.ULessThan,
      Op.SLessThan,
      Op.ULessThanEqual,
      Op.SLessThanEqual,
    ],
    signature(BOOLS, all(INTS, PER_LANE), all(INTS, shapeOf(0))),
  ],
  [
    [
      Op.LessOrGreater,
      Op.Ordered,
      Op.Unordered,
      Op.FOrdEqual,
      Op.FUnordEqual,
      Op.FOrdNotEqual,
      Op.FUnordNotEqual,
      Op.FOrdLessThan,
      Op.FUnordLessThan,
      Op.FOrdGreaterThan,
      Op.FUnordGreaterThan,
      Op.FOrdLessThanEqual,
      Op.FUnordLessThanEqual,
      Op.FOrdGreaterThanEqual,
      Op.FUnordGreaterThanEqual,
    ],
    signature(BOOLS, all(FLOATS, PER_LANE), typeOf(0)),
  ],
  [[Op.Select], signature(ANY, BOOLS, SAME, SAME)],
  [[Op.Select], checkSelect],
  [[Op.AssumeTrueKHR], signature(ANY, BOOL)],
  [[Op.ExpectKHR], signature(either(INTS, BOOLS), SAME, SAME)],

  [[Op.ConvertFToU], signature(UINTS, all(FLOATS, PER_LANE))],
  [[Op.ConvertFToS], signature(INTS, all(FLOATS, PER_LANE))],
  [[Op.ConvertSToF, Op.ConvertUToF], signature(FLOATS, all(INTS, PER_LANE))],
  [[Op.UConvert], signature(UINTS, all(INTS, PER_LANE, notWidthOf(RESULT)))],
  [[Op.SConvert], signature(INTS, all(INTS, PER_LANE, notWidthOf(RESULT)))],
  [
    [Op.FConvert],
    signature(
      FLOATS,
      all(
        FLOATS,
        PER_LANE,
        is('of another type than the result', (type, result) => type !== result),
      ),
    ),
  ],
  [[Op.SatConvertSToU, Op.SatConvertUToS], signature(INTS, all(INTS, PER_LANE))],
  [[Op.ConvertPtrToU], signature(all(UINTS, VULKAN_64), all(POINTER, PHYSICAL, PER_LANE))],
  [[Op.ConvertUToPtr], signature(all(POINTER, PHYSICAL), all(INTS, VULKAN_64, PER_LANE))],
  [[Op.PtrCastToGeneric], signature(GENERIC, all(SPECIFIC, SAME_POINTEE))],
  [[Op.GenericCastToPtr, Op.GenericCastToPtrExplicit], signature(SPECIFIC, all(GENERIC, SAME_POINTEE))],
  [
    [Op.GenericCastToPtrExplicit],
    signature(
      is('a pointer into the storage class given', (type, _, { words }, first) => type.storage === words[first + 1]),
    ),
  ],
  [[Op.Bitcast], signature(either(NUMBERS, POINTER), either(NUMBERS, POINTER))],
  [[Op.Bitcast], checkBitcast],
];
