// The instructions of OpenCL.std and GLSL.std.450. Signatures list instructions by name, as their specifications do.
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import { GLSL_STD, type GrammarTable, OPENCL_STD } from '../../spirv/grammar.ts';
import {
  ANY,
  all,
  bits,
  type Constraint,
  checkSignature,
  componentOf,
  FLOAT,
  FLOATS,
  INT32,
  INTS,
  is,
  lanes,
  lanesOf,
  MATRIX,
  NUMBERS,
  POINTER,
  pointerTo,
  RESULT,
  SAME,
  SIZE,
  type Signature,
  shapeOf,
  storedIn,
  typeOf,
  VECTOR,
  VOID,
} from './constraints.ts';
import type { Context } from './context.ts';
import { checkDebugInfo } from './debug-info.ts';

type Signatures = readonly (readonly [names: string, signature: Signature])[];

const { Generic, CrossWorkgroup, Workgroup, Function: Private, UniformConstant } = StorageClass;
const WRITABLE = storedIn('generic, global, local or private', Generic, CrossWorkgroup, Workgroup, Private);
const READABLE = storedIn(
  'generic, global, local, private or constant',
  Generic,
  CrossWorkgroup,
  Workgroup,
  Private,
  UniformConstant,
);
const INT32_PER_LANE = all(INTS, bits(32), lanesOf(RESULT));
const HALF = all(FLOAT, bits(16));
const GEOMETRIC = all(FLOATS, lanes(1, 2, 3, 4));
const SHUFFLED = is(
  "a vector of the result's component type",
  (type, result) => type.op === Op.TypeVector && type.scalar === result.scalar,
);
const MASK = all(INTS, shapeOf(RESULT));
const HALF_OF_RESULT = is(
  "an integer of half the result's width, with as many components",
  (type, result) => type.scalar.op === Op.TypeInt && type.width * 2 === result.width && type.lanes === result.lanes,
);
const LANES_GIVEN = is(
  'with as many components as the last operand says',
  (type, _, { words }, first) => type.lanes === words[first + 2],
);
const FORMAT = is(
  'a string in constant memory',
  (type, _, context) =>
    type.isPointer &&
    (type.storage === UniformConstant || context.extensions.has('SPV_EXT_relaxed_printf_string_address_space')),
);
const BYTES = is('bytes', (type) => type.innermost.op === Op.TypeInt && type.innermost.width === 8);

const writes = (pointee: Constraint): Constraint => all(pointerTo(pointee), WRITABLE);
const reads = (pointee: Constraint): Constraint => all(pointerTo(pointee), READABLE);

const OPENCL_SIGNATURES: Signatures = [
  ['ilogb', [all(INTS, bits(32)), all(FLOATS, lanesOf(RESULT))]],
  ['ldexp pown rootn', [FLOATS, SAME, INT32_PER_LANE]],
  ['fract modf sincos', [FLOATS, SAME, writes(SAME)]],
  ['frexp lgamma_r', [FLOATS, SAME, writes(INT32_PER_LANE)]],
  ['remquo', [FLOATS, SAME, SAME, writes(INT32_PER_LANE)]],
  ['nan', [FLOATS, MASK]],
  ['cross', [all(FLOATS, lanes(3, 4)), SAME, SAME]],
  ['distance fast_distance length fast_length', [all(FLOAT, componentOf(0)), GEOMETRIC, typeOf(0)]],
  ['normalize fast_normalize', [GEOMETRIC, SAME]],
  ['s_mad24 u_mad24 s_mul24 u_mul24', [all(INTS, bits(32)), SAME, SAME, SAME]],
  ['s_upsample u_upsample', [INTS, HALF_OF_RESULT, typeOf(0)]],
  ['bitselect', [NUMBERS, SAME, SAME, SAME]],
  ['select', [NUMBERS, SAME, SAME, MASK]],
  ['vloadn', [all(NUMBERS, VECTOR, LANES_GIVEN), SIZE, reads(componentOf(RESULT))]],
  ['vstoren', [VOID, all(NUMBERS, VECTOR), SIZE, writes(componentOf(0))]],
  ['vload_half', [FLOAT, SIZE, reads(HALF)]],
  ['vload_halfn vloada_halfn', [all(FLOATS, LANES_GIVEN), SIZE, reads(HALF)]],
  ['vstore_half vstore_half_r', [VOID, all(FLOAT, bits(32, 64)), SIZE, writes(HALF)]],
  [
    'vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r',
    [VOID, all(FLOATS, VECTOR, bits(32, 64)), SIZE, writes(HALF)],
  ],
  ['shuffle', [all(NUMBERS, lanes(2, 4, 8, 16)), SHUFFLED, MASK]],
  ['shuffle2', [all(NUMBERS, lanes(2, 4, 8, 16)), SHUFFLED, typeOf(0), MASK]],
  ['printf', [INT32, all(FORMAT, pointerTo(BYTES))]],
  ['prefetch', [VOID, all(pointerTo(NUMBERS), storedIn('global', CrossWorkgroup)), SIZE]],
];

const LIKE_RESULT = all(INTS, shapeOf(RESULT));
const FLOAT32S = all(FLOATS, bits(32));
const SQUARE = all(
  MATRIX,
  is('square', (type) => type.length === type.element.length),
);
const pairWith = (second: string, test: Constraint['test']): Constraint =>
  is(
    `a struct of the operand's type and ${second}`,
    (type, _, context, first) =>
      type.members.length === 2 &&
      type.members[0] === context.typeAt(first) &&
      test(type.members[1], type.members[0], context, first),
  );

const GLSL_SIGNATURES: Signatures = [
  ['SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb', [INTS, LIKE_RESULT, LIKE_RESULT, LIKE_RESULT]],
  ['FindSMsb FindUMsb', [all(INTS, bits(32)), LIKE_RESULT]],
  [
    'Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2',
    [all(FLOATS, bits(16, 32)), SAME, SAME],
  ],
  [
    'Determinant',
    [
      is("of the operand's component type", (type, _, context, first) => type === context.typeAt(first).element.scalar),
      SQUARE,
    ],
  ],
  ['MatrixInverse', [SQUARE, SAME]],
  ['Modf', [FLOATS, SAME, pointerTo(SAME)]],
  ['ModfStruct', [pairWith('the same again', SAME.test), FLOATS]],
  ['Frexp', [FLOATS, SAME, pointerTo(all(INTS, lanesOf(RESULT)))]],
  ['FrexpStruct', [pairWith('as many integers', all(INTS, lanesOf(RESULT)).test), FLOATS]],
  ['Ldexp', [FLOATS, SAME, all(INTS, lanesOf(RESULT))]],
  ['PackSnorm4x8 PackUnorm4x8', [INT32, all(FLOAT32S, lanes(4))]],
  ['PackSnorm2x16 PackUnorm2x16 PackHalf2x16', [INT32, all(FLOAT32S, lanes(2))]],
  ['PackDouble2x32', [all(FLOAT, bits(64)), all(INTS, bits(32), lanes(2))]],
  ['UnpackSnorm4x8 UnpackUnorm4x8', [all(FLOAT32S, lanes(4)), INT32]],
  ['UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16', [all(FLOAT32S, lanes(2)), INT32]],
  ['UnpackDouble2x32', [all(INTS, bits(32), lanes(2)), all(FLOAT, bits(64))]],
  ['Length Distance', [all(FLOAT, componentOf(0)), FLOATS, typeOf(0)]],
  ['Cross', [all(FLOATS, lanes(3)), SAME, SAME]],
  ['Refract', [FLOATS, SAME, SAME, FLOAT]],
  ['InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset', [FLOATS, all(POINTER, pointerTo(SAME)), ANY]],
];

/** What an instruction that is not listed takes: operands of the result's type. */
const ON_FLOATS: Signature = [FLOATS, SAME, SAME, SAME];
const ON_INTEGERS: Signature = [INTS, SAME, SAME, SAME];
const OPENCL_INTEGER_NAMES = /^([su]_|clz$|ctz$|rotate$|popcount$)/;

function byName(signatures: Signatures): Map<string, Signature> {
  return new Map(signatures.flatMap(([names, signature]) => names.split(' ').map((name) => [name, signature])));
}

const SETS: ReadonlyMap<GrammarTable, ReadonlyMap<string, Signature>> = new Map([
  [OPENCL_STD, byName(OPENCL_SIGNATURES)],
  [GLSL_STD, byName(GLSL_SIGNATURES)],
]);

export function checkExtendedInstruction(context: Context, at: number): void {
  const { name = '', instructions: set } = context.module.extendedSets.get(context.words[at + 3]) ?? {};
  const entry = set?.get(context.words[at + 4]);
  if (!set || !entry) return;
  const signatures = SETS.get(set);
  if (signatures) {
    const plain = OPENCL_INTEGER_NAMES.test(entry.name) ? ON_INTEGERS : ON_FLOATS;
    checkSignature(context, at, signatures.get(entry.name) ?? plain, at + 5);
  } else if (/\.DebugInfo\.\d+$/.test(name)) checkDebugInfo(context, at, set, entry.name);
}
