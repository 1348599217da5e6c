// Constants, and the instructions that build composites and take them apart.
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { ARITHMETIC_RULES } from './arithmetic.ts';
import {
  ANY,
  all,
  BOOL,
  checkSignature,
  componentOf,
  INT,
  is,
  MATRIX,
  ofKind,
  RESULT,
  SAME,
  type Signature,
  signature,
  VECTOR,
} from './constraints.ts';
import type { Context, Rules } from './context.ts';
import { isVariable } from './layout.ts';
import { Holds, type Type, UNKNOWN_LENGTH } from './type.ts';

const UNDEFINED_COMPONENT = 0xffffffff;
const NOT_VOID = is('a value, not void', (type) => type.op !== Op.TypeVoid);
const LIKE_RESULT = is(
  "a vector of the result's component type",
  (type, result) => type.op === Op.TypeVector && type.scalar === result.scalar,
);
const TRANSPOSED = is(
  'the transpose of the result',
  (type, result) =>
    type.length === result.element.length &&
    type.element.length === result.length &&
    type.element.scalar === result.element.scalar,
);

const CONTINUATIONS: readonly Op[] = [
  Op.ConstantCompositeContinuedINTEL,
  Op.SpecConstantCompositeContinuedINTEL,
  Op.CompositeConstructContinuedINTEL,
];

const SPECIALIZABLE_EVERYWHERE: readonly Op[] = [
  Op.SConvert,
  Op.FConvert,
  Op.UConvert,
  Op.QuantizeToF16,
  Op.SNegate,
  Op.Not,
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.UDiv,
  Op.SDiv,
  Op.UMod,
  Op.SRem,
  Op.SMod,
  Op.VectorShuffle,
  Op.CompositeExtract,
  Op.CompositeInsert,
  Op.CooperativeMatrixLengthKHR,
  Op.CooperativeMatrixLengthNV,
];
const SPECIALIZABLE_IN_KERNELS: readonly Op[] = [
  Op.ConvertFToS,
  Op.ConvertSToF,
  Op.ConvertFToU,
  Op.ConvertUToF,
  Op.ConvertPtrToU,
  Op.ConvertUToPtr,
  Op.GenericCastToPtr,
  Op.PtrCastToGeneric,
  Op.Bitcast,
  Op.FNegate,
  Op.FAdd,
  Op.FSub,
  Op.FMul,
  Op.FDiv,
  Op.FRem,
  Op.FMod,
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.PtrAccessChain,
  Op.InBoundsPtrAccessChain,
  Op.UntypedAccessChainKHR,
  Op.UntypedInBoundsAccessChainKHR,
  Op.UntypedPtrAccessChainKHR,
  Op.UntypedInBoundsPtrAccessChainKHR,
];

function constituentsOf({ module }: Context, at: number): ArrayLike<Id> & Iterable<Id> {
  if (!CONTINUATIONS.includes(module.opcode(module.end(at)))) return module.operands(at);
  const parts = [at];
  for (let next = module.end(at); CONTINUATIONS.includes(module.opcode(next)); next = module.end(next))
    parts.push(next);
  return parts.flatMap((part) => [...module.operands(part)]);
}

function checkConstituents(context: Context, at: number): void {
  const type = context.resultType(at);
  const parts = constituentsOf(context, at);
  if (type.holds & Holds.Unchecked) return;
  if (type.isCooperativeMatrix) {
    if (parts.length !== 1 || context.valueTypes[parts[0]] !== type.element)
      context.fail(at, `a cooperative matrix is made of one value of type %${type.element.id}`);
    return;
  }
  if (!type.isComposite) context.fail(at, `%${type.id} is not a composite type`);
  const joinsVectors = type.op === Op.TypeVector && context.module.opcode(at) === Op.CompositeConstruct;
  let count = 0;
  for (const part of parts) {
    const partType = context.valueTypes[part];
    if (count >= type.length) context.fail(at, `%${type.id} has only ${type.length} parts`);
    if ((joinsVectors ? partType.scalar : partType) !== type.part(count)) {
      context.fail(at, `constituent %${part} must be of type %${type.part(count).id}`);
    }
    count += joinsVectors ? partType.lanes : 1;
  }
  if (count !== type.length && type.length !== UNKNOWN_LENGTH)
    context.fail(at, `%${type.id} has ${type.length} parts, not ${count}`);
  if (joinsVectors && parts.length < 2) context.fail(at, 'a vector is constructed from at least two constituents');
}

function checkConstantOperands(context: Context, at: number): void {
  const { module } = context;
  for (const part of constituentsOf(context, at)) {
    const op = module.opcodeOf(part);
    const isAddress = isVariable(op) && !context.isLogical;
    if (op !== Op.Undef && op !== Op.PoisonKHR && !isAddress && !context.isConstant(part))
      context.fail(at, `%${part} is not a constant`);
  }
}

function checkComputable(context: Context, at: number): void {
  const type = context.resultType(at);
  if (!type.isPointer && type.holds & context.storageOnlyTypes) {
    context.fail(at, 'a value of 8 or 16 bits needs capability Int8, Int16 or Float16');
  }
}

function checkLiteral(context: Context, at: number): void {
  const { width, isSigned } = context.resultType(at);
  if (width >= 32) return;
  const word = context.words[at + 3];
  const extended = isSigned ? (word << (32 - width)) >> (32 - width) : word & (2 ** width - 1);
  if (extended >>> 0 !== word)
    context.fail(at, `the literal's unused bits must be ${isSigned ? 'copies of its sign' : 'zero'}`);
}

function checkSpecConstantOp(context: Context, at: number): void {
  const op = context.words[at + 3];
  const isLogic =
    (op >= Op.LogicalEqual && op <= Op.SLessThanEqual) || (op >= Op.ShiftRightLogical && op <= Op.BitwiseAnd);
  const isKernel = context.has(Capability.Kernel);
  if (op === Op.UConvert && !isKernel && context.module.version < Version.V1_4)
    context.fail(at, 'here UConvert needs SPIR-V 1.4');
  for (const [ops, rule] of ARITHMETIC_RULES) {
    if (ops.includes(op) && 'signature' in rule) checkSignature(context, at, rule.signature as Signature, at + 4);
  }
  if (isLogic || SPECIALIZABLE_EVERYWHERE.includes(op)) return;
  if (!SPECIALIZABLE_IN_KERNELS.includes(op)) context.fail(at, 'this operation cannot make a specialization constant');
  if (!isKernel) context.fail(at, 'as a specialization constant this operation needs capability Kernel');
}

/** The type that the literal indexes from `start` reach. */
function indexedType(context: Context, at: number, composite: Type, start: number): Type | undefined {
  const end = context.module.end(at);
  if (start === end) context.fail(at, 'at least one index is needed');
  let type = composite;
  for (let position = start; position < end; position++) {
    const index = context.words[position];
    if (!type.isComposite && type.holds & Holds.Unchecked) return undefined;
    if (!type.isComposite) context.fail(at, `%${type.id} is not a composite type, so it cannot be indexed`);
    if (index >= type.length) context.fail(at, `index ${index} is outside %${type.id}, which has ${type.length} parts`);
    type = type.part(index);
  }
  return type;
}

function checkExtract(context: Context, at: number): void {
  const part = indexedType(context, at, context.typeAt(at + 3), at + 4);
  if (part && part !== context.resultType(at)) context.fail(at, `the result must be of type %${part.id}`);
}

function checkInsert(context: Context, at: number): void {
  const part = indexedType(context, at, context.typeAt(at + 4), at + 5);
  if (part && part !== context.typeAt(at + 3)) context.fail(at, `the object must be of type %${part.id}`);
}

function checkShuffle(context: Context, at: number): void {
  const components = context.module.operands(at).subarray(2);
  const available = context.typeAt(at + 3).lanes + context.typeAt(at + 4).lanes;
  if (context.resultType(at).holds & Holds.Unchecked) return;
  if (components.length !== context.resultType(at).lanes)
    context.fail(at, 'there must be an index for each component of the result');
  const outside = components.find((index) => index >= available && index !== UNDEFINED_COMPONENT);
  if (outside !== undefined)
    context.fail(at, `index ${outside} is outside the ${available} components of the two vectors`);
}

/** The same arrays and structs around the same types, whatever their decorations. `known` keeps this linear. */
function matchesLogically(a: Type, b: Type, known: Set<string>): boolean {
  if (a === b || known.has(`${a.id} ${b.id}`)) return true;
  known.add(`${a.id} ${b.id}`);
  if (a.op !== b.op || a.length !== b.length) return false;
  if (a.op === Op.TypeArray) return matchesLogically(a.element, b.element, known);
  return (
    a.op === Op.TypeStruct && a.members.every((member, index) => matchesLogically(member, b.members[index], known))
  );
}

export const COMPOSITE_RULES: Rules = [
  [[Op.ConstantTrue, Op.ConstantFalse, Op.SpecConstantTrue, Op.SpecConstantFalse], signature(BOOL)],
  [[Op.Constant, Op.SpecConstant], checkLiteral],
  [
    [Op.Constant, Op.SpecConstant, Op.ConstantNull, Op.ConstantComposite, Op.CompositeConstruct, Op.Undef],
    checkComputable,
  ],
  [[Op.ConstantNull], signature(is('of a type that has a null value', (type) => !(type.holds & Holds.NoNull)))],
  [[Op.ConstantSampler], signature(ofKind(Op.TypeSampler, 'a sampler'))],
  [[Op.ConstantComposite, Op.SpecConstantComposite], checkConstantOperands],
  [[Op.ConstantComposite, Op.SpecConstantComposite, Op.CompositeConstruct], checkConstituents],
  [[Op.SpecConstantOp], checkSpecConstantOp],
  [[Op.Undef], signature(NOT_VOID)],
  [[Op.CompositeExtract], checkExtract],
  [[Op.CompositeInsert], signature(ANY, ANY, SAME)],
  [[Op.CompositeInsert], checkInsert],
  [[Op.VectorExtractDynamic], signature(componentOf(0), VECTOR, INT)],
  [[Op.VectorInsertDynamic], signature(VECTOR, SAME, componentOf(RESULT), INT)],
  [[Op.VectorShuffle], signature(VECTOR, LIKE_RESULT, LIKE_RESULT)],
  [[Op.VectorShuffle], checkShuffle],
  [[Op.CopyObject], signature(NOT_VOID, SAME)],
  [
    [Op.CopyLogical],
    signature(
      ANY,
      is(
        "of another type than the result's, but built the same way",
        (type, result) => type !== result && matchesLogically(type, result, new Set()),
      ),
    ),
  ],
  [[Op.Transpose], signature(MATRIX, all(MATRIX, TRANSPOSED))],
];
