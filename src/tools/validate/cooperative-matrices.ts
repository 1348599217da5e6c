// Cooperative matrices, Khronos' and NVIDIA's. The rules of arithmetic see one as a vector of its components.
import {
  Capability,
  CooperativeMatrixUse,
  ExecutionMode,
  FPEncoding,
  Op,
  OpClass,
  Scope,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import type { Context, Rules } from './context.ts';
import { type Type, UNKNOWN_LENGTH } from './type.ts';

/** The operands of the type. */
enum Part {
  Scope = 1,
  Rows,
  Columns,
  Use,
}

const CONVERSIONS = [
  Op.ConvertFToU,
  Op.ConvertFToS,
  Op.ConvertSToF,
  Op.ConvertUToF,
  Op.UConvert,
  Op.SConvert,
  Op.FConvert,
  Op.Bitcast,
];
const ELEMENT_WISE = [
  Op.SNegate,
  Op.FNegate,
  Op.IAdd,
  Op.FAdd,
  Op.ISub,
  Op.FSub,
  Op.IMul,
  Op.FMul,
  Op.UDiv,
  Op.SDiv,
  Op.FDiv,
];
const COMPUTING = [OpClass.Arithmetic, OpClass.Conversion, OpClass.Bit, OpClass.RelationalAndLogical];
const LOADABLE = [StorageClass.Workgroup, StorageClass.StorageBuffer, StorageClass.PhysicalStorageBuffer];

function isConstantWord(context: Context, id: Id): boolean {
  const { op, width } = context.valueTypes[id];
  return context.isConstant(id) && op === Op.TypeInt && width === 32;
}

function statesEverySize({ module, words }: Context): boolean {
  const sized = [...module.all(Op.ExecutionMode), ...module.all(Op.ExecutionModeId)]
    .filter((at) => words[at + 2] === ExecutionMode.LocalSize || words[at + 2] === ExecutionMode.LocalSizeId)
    .map((at) => words[at + 1]);
  return module.all(Op.EntryPoint).every((at) => sized.includes(words[at + 2]));
}

export function declareCooperativeMatrix(context: Context, at: number, type: Type): void {
  const [component, ...parts] = type.operands;
  const element = context.declaredTypes[component];
  if (!element.isNumber) context.fail(at, 'the component type must be a number');
  Object.assign(type, {
    element,
    scalar: element,
    width: element.width,
    widestScalar: element.width,
    length: UNKNOWN_LENGTH,
  });
  for (const id of parts) {
    if (!context.isConstant(id) || context.valueTypes[id].op !== Op.TypeInt)
      context.fail(at, `%${id} must be an integer constant`);
  }
  const scope = context.integerValue(parts[0]);
  if (scope !== undefined && scope > Scope.ShaderCallKHR) context.fail(at, `there is no scope ${scope}`);
  const isBfloat = element.op === Op.TypeFloat && element.operands[1] === FPEncoding.BFloat16KHR;
  if (isBfloat && !context.has(Capability.BFloat16CooperativeMatrixKHR))
    context.fail(at, 'a matrix of bfloat needs capability BFloat16CooperativeMatrixKHR');
  if (scope === Scope.Workgroup && type.op === Op.TypeCooperativeMatrixKHR && !statesEverySize(context))
    context.fail(at, 'a matrix of a work-group needs LocalSize or LocalSizeId on every entry point');
}

/** A specialization constant may turn out to be either. */
function differ(context: Context, first: Type, ours: Part, second: Type, theirs = ours): boolean {
  const values = [first.operands[ours], second.operands[theirs]].map((id) => context.integerValue(id ?? 0));
  return !values.includes(undefined) && values[0] !== values[1];
}

function checkSameShape(context: Context, at: number, result: Type, operand: Type, mayChangeUse: boolean): void {
  if (result.op !== operand.op)
    context.fail(at, 'the result and the operand must both be cooperative matrices, of one kind');
  const isFromAccumulator =
    context.integerValue(operand.operands[Part.Use] ?? 0) === CooperativeMatrixUse.MatrixAccumulatorKHR;
  const parts = [Part.Scope, Part.Rows, Part.Columns, ...(mayChangeUse && isFromAccumulator ? [] : [Part.Use])];
  const wrong = parts.find((part) => differ(context, result, part, operand));
  if (wrong) context.fail(at, `the result and the operand must have the same ${Part[wrong].toLowerCase()}`);
}

function checkComputation(context: Context, at: number): void {
  const op = context.module.opcode(at);
  const [result, operand] = [context.resultType(at), context.typeAt(at + 3)];
  if (!result.isCooperativeMatrix && !operand.isCooperativeMatrix) return;
  if (CONVERSIONS.includes(op)) {
    checkSameShape(
      context,
      at,
      result,
      operand,
      op !== Op.Bitcast && context.has(Capability.CooperativeMatrixConversionsNV),
    );
  } else if (ELEMENT_WISE.includes(op)) {
    for (const id of context.module.operands(at)) checkSameShape(context, at, result, context.valueTypes[id], false);
  } else if (op !== Op.MatrixTimesScalar && op !== Op.Select) context.fail(at, 'this takes no cooperative matrix');
}

function requireMatrix(context: Context, at: number, type: Type, what: string): void {
  const isKhronos = context.module.opcode(at) < Op.TypeCooperativeMatrixNV;
  if (type.op !== (isKhronos ? Op.TypeCooperativeMatrixKHR : Op.TypeCooperativeMatrixNV))
    context.fail(at, `${what} must be a cooperative matrix`);
}

/** A store has its matrix after the pointer. */
function checkAccess(context: Context, at: number): void {
  const { module } = context;
  const op = module.opcode(at);
  const isLoad = module.resultId(at) !== 0;
  const [pointerId, ...rest] = module.operands(at);
  requireMatrix(context, at, isLoad ? context.resultType(at) : context.valueTypes[rest.shift() as Id], 'the value');
  const pointer = context.valueTypes[pointerId];
  if (!pointer.isPointer) context.fail(at, `%${pointerId} must be a pointer`);
  const isKhronos = op < Op.TypeCooperativeMatrixNV;
  if ((context.isVulkan || !isKhronos) && !LOADABLE.includes(pointer.storage))
    context.fail(at, `a cooperative matrix cannot lie in ${context.storageName(pointer.storage)}`);
  const { element } = pointer;
  if (pointer.op === Op.TypePointer && (!element.scalar.isNumber || element.isCooperativeMatrix))
    context.fail(at, `%${pointerId} must point to a numeric scalar or vector`);
  const [layout, stride] = isKhronos ? rest : [rest[1], rest[0]];
  const isLayout = isKhronos
    ? isConstantWord(context, layout)
    : context.isConstant(layout) && context.valueTypes[layout].op === Op.TypeBool;
  if (!isLayout)
    context.fail(at, `the layout, %${layout}, must be a constant ${isKhronos ? '32-bit integer' : 'Boolean'}`);
  if (stride === undefined && (context.integerValue(layout) ?? 2) <= 1) context.fail(at, 'this layout needs a stride');
  if (stride !== undefined && context.valueTypes[stride].op !== Op.TypeInt)
    context.fail(at, `the stride, %${stride}, must be an integer`);
}

function checkMultiplyAdd(context: Context, at: number): void {
  const result = context.resultType(at);
  const [a, b, c] = [3, 4, 5].map((position) => context.typeAt(at + position));
  const { MatrixAKHR, MatrixBKHR, MatrixAccumulatorKHR } = CooperativeMatrixUse;
  const roles = [
    ['A', a, MatrixAKHR],
    ['B', b, MatrixBKHR],
    ['C', c, MatrixAccumulatorKHR],
    ['the result', result, MatrixAccumulatorKHR],
  ] as const;
  for (const [name, type, use] of roles) {
    requireMatrix(context, at, type, name);
    if ((context.integerValue(type.operands[Part.Use] ?? 0) ?? use) !== use)
      context.fail(at, `${name} must have the use ${CooperativeMatrixUse[use]}`);
    if (differ(context, type, Part.Scope, a)) context.fail(at, `${name} must have the scope of A`);
  }
  const isMisfit =
    differ(context, a, Part.Columns, b, Part.Rows) ||
    [c, result].some((sum) => differ(context, a, Part.Rows, sum) || differ(context, b, Part.Columns, sum)) ||
    [Part.Rows, Part.Columns].some((part) => differ(context, c, part, result));
  if (isMisfit) context.fail(at, 'A must be M by K, B K by N, and C and the result M by N');
}

function checkLength(context: Context, at: number): void {
  const { op, width, isSigned } = context.resultType(at);
  if (op !== Op.TypeInt || width !== 32 || isSigned) context.fail(at, 'the result must be an unsigned 32-bit integer');
  requireMatrix(context, at, context.declaredTypes[context.words[at + 3]], 'the type');
}

const computing = (): Op[] =>
  INSTRUCTIONS.all().flatMap((entry) =>
    entry.value <= Op.BitCount && COMPUTING.some((name) => name === entry.class) ? entry.value : [],
  );

/** Made on demand, since that reads the whole grammar. */
export function cooperativeMatrixRules(): Rules {
  return [
    [computing(), checkComputation],
    [
      [
        Op.CooperativeMatrixLoadKHR,
        Op.CooperativeMatrixStoreKHR,
        Op.CooperativeMatrixLoadNV,
        Op.CooperativeMatrixStoreNV,
      ],
      checkAccess,
    ],
    [[Op.CooperativeMatrixMulAddKHR, Op.CooperativeMatrixMulAddNV], checkMultiplyAdd],
    [[Op.CooperativeMatrixLengthKHR, Op.CooperativeMatrixLengthNV], checkLength],
  ];
}
