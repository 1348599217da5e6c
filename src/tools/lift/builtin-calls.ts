// Instructions that LLVM has nothing for become calls: of OpenCL C's builtins where that is asked for and OpenCL C has
// one, and otherwise of `__spirv_X`, which takes any instruction's operands as they are.
import { extendedName } from '../../front/builtins/table.ts';
import { isPerDimension } from '../../front/builtins/variables.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { type BuiltIn, Op, OpClass, OpenClStd, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, instructionOf, OPENCL_STD } from '../../spirv/grammar.ts';
import { isIdUse, NO_OPERAND } from '../../spirv/module.ts';
import type { FunctionLifter } from './body.ts';
import { conversionPostfix, liftAsOpenCl, ROUNDING_POSTFIXES } from './opencl-calls.ts';
import { isUnsignedTexel } from './opencl-images.ts';
import { argumentAt, type CallArgument, callMangled, openClTypeName, plain } from './signatures.ts';

export function isOpenCl({ lifter }: FunctionLifter): boolean {
  return lifter.options.builtins !== 'spirv';
}

/** A literal is an `i32`, a string an array of bytes, and a type a poison value of that type. */
function operandsFrom(step: FunctionLifter, from: number, isUnsigned: (index: number) => boolean): CallArgument[] {
  const { spirv, lifter } = step;
  const { constants, types } = step.builder;
  const args: CallArgument[] = [];
  for (let index = from; index < step.count; index++) {
    const kind = spirv.kinds[step.first + index];
    const word = step.word(index);
    if (kind === OperandKind.LiteralString) {
      const bytes = [...new TextEncoder().encode(`${spirv.string(step.first + index)}\0`)];
      args.push(
        plain(
          constants.composite(
            types.array(types.i8, bytes.length),
            bytes.map((byte) => constants.int(types.i8, byte)),
          ),
        ),
      );
    } else if (!isIdUse(kind)) args.push(...(kind === NO_OPERAND ? [] : [plain(constants.i32(word))]));
    else if (lifter.types[word]) args.push(plain(constants.poison(lifter.type(word))));
    else args.push(argumentAt(step, index, kind === OperandKind.IdRef && isUnsigned(index - from)));
  }
  return args;
}

/** Where the arguments leave the result type open, the name tells it. */
function resultPostfix({ type }: FunctionLifter, isUnsigned: boolean): string {
  const name = openClTypeName(type, isUnsigned);
  return name ? `_R${name}` : '';
}

const UNSIGNED_OPERANDS =
  /^(\w*U(Min|Max|MulExtended|Dot\w*)|UConvert|ConvertUToF|SatConvertUToS|IAddCarry|ISubBorrow)$/;
const UNSIGNED_RESULT = /^(UConvert|ConvertFToU|SatConvertSToU|UDot\w*)$/;
const OPEN_RESULT = /^(Image(Read|Sample\w+|QuerySize\w*)|S?U?Dot\w+|[SU]+Dot|ReadClockKHR|Subgroup\w*BlockRead\w*)$/;
const CAST_POSTFIXES: Readonly<Record<number, string>> = { 0: '_ToPrivate', 1: '_ToGlobal', 3: '_ToLocal' };

function postfixOf(step: FunctionLifter, name: string): string {
  const { op, type } = step;
  if (op === Op.GenericCastToPtrExplicit) return (type.kind === 'pointer' && CAST_POSTFIXES[type.addressSpace]) || '';
  const isConversion = op >= Op.ConvertFToU && op <= Op.SatConvertUToS;
  if (!isConversion && !OPEN_RESULT.test(name)) return '';
  return resultPostfix(step, UNSIGNED_RESULT.test(name) || isUnsignedTexel(step)) + conversionPostfix(step);
}

const OUTSIDE_FUNCTIONS: readonly (OpClass | undefined)[] = [
  OpClass.Debug,
  OpClass.Extension,
  OpClass.ModeSetting,
  OpClass.TypeDeclaration,
  OpClass.Function,
  OpClass.Annotation,
  OpClass.ControlFlow,
];

export function liftAsCall(step: FunctionLifter): Value | undefined {
  const entry = instructionOf(step.op === Op.AtomicCompareExchangeWeak ? Op.AtomicCompareExchange : step.op);
  if (OUTSIDE_FUNCTIONS.includes(entry.class) && step.op !== Op.AbortKHR) unsupported('this cannot stand in a kernel');
  const known = isOpenCl(step) ? liftAsOpenCl(step, entry.value) : undefined;
  if (known) return known;
  const name = entry.name.slice('Op'.length);
  const isUnsigned = UNSIGNED_OPERANDS.test(name);
  const isUnsignedAt = (index: number): boolean =>
    isUnsigned || (index === 2 && step.op === Op.ImageWrite && isUnsignedTexel(step));
  return callMangled(step, `__spirv_${name}${postfixOf(step, name)}`, step.type, operandsFrom(step, 0, isUnsignedAt));
}

/** By instruction: the one operand that is unsigned whatever the instruction's own sign. */
const UNSIGNED_AT: ReadonlyMap<OpenClStd, number> = new Map([
  [OpenClStd.nan, 0],
  [OpenClStd.s_upsample, 1],
  [OpenClStd.shuffle, 1],
  [OpenClStd.shuffle2, 2],
  [OpenClStd.prefetch, 1],
]);

/** OpenCL C has the width and the rounding mode in the name. */
function vectorMemoryCall(step: FunctionLifter, opcode: OpenClStd, args: CallArgument[]): Instruction {
  const own = OPENCL_STD.nameOf(opcode);
  const isLoad = own.startsWith('vload');
  const lanes = laneCount(isLoad ? step.type : args[0].value.type);
  const mode = own.endsWith('_r') ? ROUNDING_POSTFIXES[step.word(step.count - 1)] : '';
  return callMangled(
    step,
    extendedName(opcode) + (lanes > 1 ? lanes : '') + mode,
    step.type,
    args.slice(0, isLoad ? 2 : 3),
  );
}

function printf(step: FunctionLifter, [format, ...rest]: CallArgument[]): Instruction {
  const { builder, lifter } = step;
  const fn = lifter.declare('printf', builder.types.function(step.type, [format.value.type], true));
  return builder.call(
    fn,
    [format, ...rest].map(({ value }) => value),
  );
}

export function liftExtended(step: FunctionLifter): Value | undefined {
  const set = step.spirv.extendedSets.get(step.word(0))?.name ?? '';
  if (set !== OPENCL_STD.name) {
    return /^NonSemantic\.|DebugInfo|^SPIRV\.debug/.test(set)
      ? undefined
      : unsupported(`the extended instruction set '${set}' cannot be lifted`);
  }
  // Most calls are like an earlier one: the instruction and the SPIR-V types decide the function.
  let overload = step.lifter.overloads.child(step.word(1)).child(step.type.id);
  for (let index = 2; index < step.count; index++) overload = overload.child(step.spirv.typeOf(step.word(index)));
  if (overload.fn) return step.builder.call(overload.fn, step.values(2));
  const call = callExtended(step, step.word(1));
  if (step.word(1) < OpenClStd.vloadn || step.word(1) > OpenClStd.vstorea_halfn_r) overload.fn = calledFunction(call);
  return call;
}

function callExtended(step: FunctionLifter, opcode: OpenClStd): Instruction {
  const own = OPENCL_STD.nameOf(opcode);
  const [isLoad, isStore] = [own.startsWith('vload'), own.startsWith('vstore')];
  const unsignedAt = isLoad ? 0 : isStore ? 1 : UNSIGNED_AT.get(opcode);
  const args = operandsFrom(step, 2, (index) => index === unsignedAt || own.startsWith('u_'));
  const constAt = isLoad ? 1 : opcode === OpenClStd.prefetch ? 0 : -1;
  if (constAt >= 0) args[constAt] = { ...args[constAt], qualifiers: 'K' };
  if (!isOpenCl(step))
    return callMangled(step, `__spirv_ocl_${own}${isLoad ? resultPostfix(step, false) : ''}`, step.type, args);
  if (isLoad || isStore) return vectorMemoryCall(step, opcode, args);
  return opcode === OpenClStd.printf ? printf(step, args) : callMangled(step, extendedName(opcode), step.type, args);
}

export function builtInName(step: FunctionLifter, builtIn: BuiltIn): string {
  const [row] = isOpenCl(step) ? step.lifter.builtinsFor(builtIn, true) : [];
  return row?.name ?? `__spirv_BuiltIn${enumerants(OperandKind.BuiltIn).nameOf(builtIn)}`;
}

/** A vector of three is read a lane at a time; the lanes that nothing uses are dropped in the end. */
export function loadBuiltIn(step: FunctionLifter, builtIn: BuiltIn): Value {
  const { builder, type } = step;
  const name = builtInName(step, builtIn);
  if (!isPerDimension(builtIn) || type.kind !== 'vector') return callMangled(step, name, type, []);
  const { instructions } = builder.block;
  const before = instructions.length;
  const lanes: Value[] = [];
  for (let lane = 0; lane < type.length; lane++) {
    lanes.push(callMangled(step, name, scalarOf(type), [plain(builder.constants.i32(lane), !name.startsWith('__'))]));
  }
  const vector = builder.compose(type, lanes);
  step.lanes.set(vector, lanes);
  for (const instruction of instructions.slice(before)) step.spare.push(instruction);
  return vector;
}
