// The types that the common builtins take. Nothing makes a declaration in the IR agree with its name.

import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ImageOperands, MemorySemantics, Op, OperandKind, Scope } from '../../spirv/enums.generated.ts';
import type { GrammarEntry } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { imageShapeOf } from '../builtins/opaque-types.ts';

interface Call {
  readonly result: Type;
  /** Without scopes, memory semantics and literals. */
  readonly operands: readonly Value[];
  readonly literals: readonly number[];
  readonly pointerBits: number;
}

type Test = (type: Type, call: Call) => boolean;
/** For the result, and then for each operand. */
type Row = readonly Test[];

const LANE_COUNTS = [1, 2, 3, 4, 8, 16];
const WIDTHS = [8, 16, 32, 64];

function isPlain(type: Type, kind: 'int' | 'float'): boolean {
  const scalar = scalarOf(type);
  if (scalar.kind !== kind || (scalar.kind === 'float' && scalar.format === 'bfloat')) return false;
  return WIDTHS.includes(scalar.bits) && (scalar === type || LANE_COUNTS.includes(laneCount(type), 1));
}

const both =
  (first: Test, second: Test): Test =>
  (type, call) =>
    first(type, call) && second(type, call);

const ANY: Test = () => true;
const VOID: Test = ({ kind }) => kind === 'void';
const INTS: Test = (type) => isPlain(type, 'int');
const FLOATS: Test = (type) => isPlain(type, 'float');
const NUMBERS: Test = (type) => isPlain(type, 'int') || isPlain(type, 'float');
const SCALAR: Test = ({ kind }) => kind !== 'vector';
const VECTOR: Test = ({ kind }) => kind === 'vector';
const [INT, FLOAT, NUMBER] = [INTS, FLOATS, NUMBERS].map((test) => both(test, SCALAR));
const INT32S: Test = (type) => isPlain(type, 'int') && scalarBits(type) === 32;
const INT32 = both(INT32S, SCALAR);
const SIZE: Test = (type, { pointerBits }) => type.kind === 'int' && type.bits === pointerBits;
const SAME: Test = (type, { result }) => type === result;
const AS_FIRST: Test = (type, { operands }) => type === operands[0].type;
const AS_MANY: Test = (type, { result }) => laneCount(type) === laneCount(result);
const MASK = both(both(INTS, AS_MANY), (type, { result }) => scalarBits(type) === scalarBits(result));
const OF_RESULT: Test = (type, { result }) => scalarOf(type) === scalarOf(result);
const UP_TO_FOUR: Test = (type) => laneCount(type) <= 4;
const SHUFFLED = both(both(NUMBERS, VECTOR), (type) => laneCount(type) !== 3);
const AS_STATED = both(VECTOR, (type, { literals }) => laneCount(type) === literals[0]);
const WIDER_THAN_HALF = both(FLOATS, (type) => scalarBits(type) > 16);
const READABLE: Test = (type) => type.kind === 'pointer' && type.addressSpace <= AddressSpace.Generic;
const WRITABLE = both(READABLE, (type) => addressSpaceOf(type) !== AddressSpace.Constant);
const TEXEL = both(NUMBERS, (type) => laneCount(type) === 4);

/** A 3D coordinate and one for an array of 2D images have a fourth lane in OpenCL C. */
const COORDINATE: Test = (type, { operands }) => {
  const shape = imageShapeOf(operands[0].type);
  if (!shape || scalarBits(type) !== 32) return false;
  return laneCount(type) >= shape.dimensions + Number(shape.isArrayed) && laneCount(type) <= 4;
};
const IMAGE: Test = (type) => imageShapeOf(type) !== undefined && type.kind === 'target' && !/Sampled/.test(type.name);
const SAMPLED_IMAGE: Test = (type) => type.kind === 'target' && type.name === 'spirv.SampledImage';

const EXTENDED: readonly (readonly [names: RegExp, row: Row])[] = [
  [/^ilogb$/, [INT32S, both(FLOATS, AS_MANY)]],
  [/^(ldexp|pown|rootn)$/, [FLOATS, SAME, both(INT32S, AS_MANY)]],
  [/^(fract|modf|sincos|frexp|lgamma_r)$/, [FLOATS, SAME, WRITABLE]],
  [/^remquo$/, [FLOATS, SAME, SAME, WRITABLE]],
  [/^nan$/, [FLOATS, MASK]],
  [/^cross$/, [both(FLOATS, (type) => laneCount(type) === 3 || laneCount(type) === 4), SAME, SAME]],
  [/(distance|length)$/, [FLOAT, both(both(FLOATS, OF_RESULT), UP_TO_FOUR), AS_FIRST]],
  [/normalize$/, [both(FLOATS, UP_TO_FOUR), SAME]],
  [/24$/, [INT32S, SAME, SAME, SAME]],
  [
    /upsample$/,
    [INTS, both(both(INTS, AS_MANY), (type, { result }) => scalarBits(type) * 2 === scalarBits(result)), AS_FIRST],
  ],
  [/^bitselect$/, [NUMBERS, SAME, SAME, SAME]],
  [/^select$/, [NUMBERS, SAME, SAME, MASK]],
  [/^vloadn$/, [both(NUMBERS, AS_STATED), SIZE, READABLE]],
  [/^vstoren$/, [VOID, both(NUMBERS, VECTOR), SIZE, WRITABLE]],
  [/^vload_half$/, [FLOAT, SIZE, READABLE]],
  [/^vloada?_halfn$/, [both(FLOATS, AS_STATED), SIZE, READABLE]],
  [/^vstore_half(_r)?$/, [VOID, both(WIDER_THAN_HALF, SCALAR), SIZE, WRITABLE]],
  [/^vstorea?_halfn/, [VOID, both(WIDER_THAN_HALF, VECTOR), SIZE, WRITABLE]],
  [/^shuffle$/, [SHUFFLED, both(SHUFFLED, OF_RESULT), MASK]],
  [/^shuffle2$/, [SHUFFLED, both(SHUFFLED, OF_RESULT), AS_FIRST, MASK]],
  [/^printf$/, [INT32, READABLE]],
  [/^prefetch$/, [VOID, (type) => type.kind === 'pointer' && type.addressSpace === AddressSpace.Global, SIZE]],
  [/^([su]_|clz$|ctz$|rotate$|popcount$)/, [INTS, SAME, SAME, SAME]],
  [/^/, [FLOATS, SAME, SAME, SAME]],
];

const CORE: readonly (readonly [names: RegExp, row: Row])[] = [
  [
    /^Op(F(Ord|Unord).*|Is(Nan|Inf|Finite|Normal)|SignBitSet|Ordered|Unordered)$/,
    [ANY, both(FLOATS, AS_MANY), AS_FIRST],
  ],
  [/^Op(Any|All)$/, [isBool, both(VECTOR, (type) => LANE_COUNTS.includes(laneCount(type)))]],
  [/^OpDot$/, [FLOAT, both(both(FLOATS, VECTOR), OF_RESULT), AS_FIRST]],
  [/^OpConvertFTo[SU]$/, [INTS, both(FLOATS, AS_MANY)]],
  [/^OpConvert[SU]ToF$/, [FLOATS, both(INTS, AS_MANY)]],
  [/^OpFConvert$/, [FLOATS, both(both(FLOATS, AS_MANY), (type, { result }) => type !== result)]],
  [/^Op[SU]Convert$/, [INTS, both(both(INTS, AS_MANY), (type, { result }) => type !== result)]],
  [/^OpSatConvert/, [INTS, both(INTS, AS_MANY)]],
  [/^Op(Control|Memory)Barrier$/, [ANY]],
  [/^OpAtomic(Load|Exchange)$/, [NUMBER, WRITABLE, SAME]],
  [/^OpAtomicStore$/, [ANY, WRITABLE, NUMBER]],
  [/^OpAtomic(I[A-Z].*|[SU]M..|And|Or|Xor|CompareExchange.*)$/, [INT, WRITABLE, SAME, SAME]],
  [/^OpAtomicF(Add|Min|Max)EXT$/, [FLOATS, WRITABLE, SAME]],
  [/^OpGroup(NonUniform)?(I(Add|Mul)|[SU]M(in|ax)|Bitwise.*)(KHR)?$/, [INTS, SAME, INT]],
  [/^OpGroup(NonUniform)?F(Add|Mul|Min|Max)(KHR)?$/, [FLOATS, SAME, INT]],
  [/^OpGroup(NonUniform)?(All|Any)$/, [isBool, isBool]],
  [/^OpGroupBroadcast$/, [ANY, SAME, both(INTS, (type) => laneCount(type) <= 3)]],
  [/^OpConstantSampler$/, [(type) => type.kind === 'target' && type.name === 'spirv.Sampler']],
  [/^OpImageSampleExplicitLod$/, [TEXEL, SAMPLED_IMAGE, both(NUMBERS, COORDINATE)]],
  [/^OpImageRead$/, [both(NUMBERS, UP_TO_FOUR), IMAGE, both(INTS, COORDINATE)]],
  [/^OpImageWrite$/, [ANY, IMAGE, both(INTS, COORDINATE), both(NUMBERS, UP_TO_FOUR)]],
  [/^OpImageQuery(Format|Order|Levels|Samples)$/, [INT, IMAGE]],
];

/** `wrong` is certainly not valid, or of types that OpenCL C does not have. `unusual` is for the validator to judge. */
export type Fit = 'usual' | 'unusual' | 'wrong';

const ORDERINGS =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent;
const MEMORIES = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory | MemorySemantics.ImageMemory;
const RELEASING = MemorySemantics.Release | MemorySemantics.AcquireRelease;
const ACQUIRING = MemorySemantics.Acquire | MemorySemantics.AcquireRelease;
const EXTENSIONS = ImageOperands.SignExtend | ImageOperands.ZeroExtend;

function isUsualScopeOrSemantics(entry: GrammarEntry, position: number, value: Value): boolean {
  if (value.kind !== 'int') return true;
  const word = value.signed;
  if (entry.operands[position].kind === OperandKind.IdScope) {
    return word <= Scope.Subgroup && word >= (entry.name.startsWith('OpGroup') ? Scope.Workgroup : Scope.CrossDevice);
  }
  const ordering = word & ORDERINGS;
  const onlyReads =
    entry.value === Op.AtomicLoad || entry.operands[position - 1].kind === OperandKind.IdMemorySemantics;
  const barred = onlyReads ? RELEASING : entry.value === Op.AtomicStore ? ACQUIRING : 0;
  return (word & ~MEMORIES) === ordering && (ordering & (ordering - 1)) === 0 && (word & barred) === 0;
}

/** A plain read or write, or sampling at one level, with no operands left to check. */
function isUsualImageAccess({ value: op }: GrammarEntry, { operands, literals }: Call, last: Value): boolean {
  if (op !== Op.ImageRead && op !== Op.ImageWrite && op !== Op.ImageSampleExplicitLod) return true;
  const mask = (literals[0] ?? 0) & ~EXTENSIONS;
  if (imageShapeOf(operands[0].type)?.isMultisampled) return false;
  return op === Op.ImageSampleExplicitLod ? mask === ImageOperands.Lod && last.type.kind === 'float' : mask === 0;
}

/** Remembers which row each instruction has. */
export class BuiltinTypes {
  readonly environment: TargetEnvironment;
  private readonly rows = new Map<GrammarEntry, Row | undefined>();
  private readonly pointerBits: number;

  constructor(environment: TargetEnvironment, pointerBits: number) {
    this.environment = environment;
    this.pointerBits = pointerBits;
  }

  /** Requires as many operands as the grammar says. */
  fitOf(op: Opcode, entry: GrammarEntry, result: Type, values: readonly Value[]): Fit {
    const row = this.rowOf(op, entry);
    if (!row) return 'unusual';
    const operands: Value[] = [];
    const literals: number[] = [];
    const call = { result, operands, literals, pointerBits: this.pointerBits };
    const first = Number(entry.hasResultType) + Number(entry.hasResult);
    let isUsual = true;
    for (let index = 0; index < values.length && first + index < entry.operands.length; index++) {
      const value = values[index];
      const { kind } = entry.operands[first + index];
      if (kind === OperandKind.IdRef) operands.push(value);
      else if (kind === OperandKind.IdScope || kind === OperandKind.IdMemorySemantics) {
        if (!INT32(value.type, call)) return 'wrong';
        isUsual &&= isUsualScopeOrSemantics(entry, first + index, value);
      } else if (value.kind === 'int') literals.push(value.signed);
    }
    if (!row[0](result, call) || operands.some(({ type }, index) => row[index + 1]?.(type, call) === false))
      return 'wrong';
    if (op === Opcode.OpenClStd) return 'usual';
    return isUsual && isUsualImageAccess(entry, call, values[values.length - 1]) ? 'usual' : 'unusual';
  }

  private rowOf(op: Opcode, entry: GrammarEntry): Row | undefined {
    if (!this.rows.has(entry)) {
      this.rows.set(entry, (op === Opcode.OpenClStd ? EXTENDED : CORE).find(([names]) => names.test(entry.name))?.[1]);
    }
    return this.rows.get(entry);
  }
}
