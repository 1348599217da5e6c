// `__builtin_spirv_ConvertE4M3ToFP16EXT` and its kin. LLVM has no 8-bit or 4-bit floats, so integers carry their bits.
import type { Builder } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarBits, type Type, type TypeTable } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPEncoding, Op } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from './call.ts';

const CONVERSION =
  /^__builtin_spirv_(Clamp)?Convert(E2M1|E4M3|E5M2|FP16|BF16)To(E2M1|E4M3|E5M2|FP16|BF16)(?:EXT|INTEL)$/;

const ENCODINGS: Readonly<Record<string, FPEncoding | undefined>> = {
  E4M3: FPEncoding.Float8E4M3EXT,
  E5M2: FPEncoding.Float8E5M2EXT,
};

/** The 8-bit floats that fill an integer or a vector of them, spelled out as `spirv.Type`. */
function smallFloatType(carrier: Type, encoding: FPEncoding, types: TypeTable): Type {
  const literal = (value: number): Type => types.target('spirv.Literal', [], [value]);
  const lanes = (laneCount(carrier) * scalarBits(carrier)) / 8;
  const scalar = types.target('spirv.Type', [literal(8), literal(encoding)], [Op.TypeFloat, 1, 1]);
  return lanes === 1 ? scalar : types.target('spirv.Type', [scalar, literal(lanes)], [Op.TypeVector, lanes, lanes]);
}

/** E2M1's magnitudes, by their three bits. Khronos' grammar has no such type, so it is converted in plain code. */
const E2M1_MAGNITUDES = [0, 0.5, 1, 1.5, 2, 3, 4, 6];

function decodeE2M1(builder: Builder, carrier: Value): Value {
  const { types, constants } = builder;
  const count = (laneCount(carrier.type) * scalarBits(carrier.type)) / 4;
  const nibbles = builder.bitcast(carrier, count > 1 ? types.vector(types.int(4), count) : types.int(4));
  const codes = builder.resize(nibbles, types.shapedLike(nibbles.type, types.i32));
  const type = types.shapedLike(codes.type, types.f32);
  const bits = builder.and(codes, 7);
  const magnitude = E2M1_MAGNITUDES.reduce(
    (others: Value, value, code) =>
      builder.select(builder.compare(Predicate.Eq, bits, code), constants.of(type, value), others),
    constants.zero(type),
  );
  return builder.bitcast(
    builder.or(builder.bitcast(magnitude, codes.type), builder.shl(builder.and(codes, 8), 28)),
    type,
  );
}

/** To nearest, ties to even. It has no infinity, so what is too large becomes 6. */
function encodeE2M1(builder: Builder, value: Value): Value {
  const { types } = builder;
  const float = builder.cast(Opcode.FPExt, value, types.shapedLike(value.type, types.f32));
  const bits = builder.bitcast(float, types.shapedLike(value.type, types.i32));
  const magnitude = builder.bitcast(builder.and(bits, 0x7fffffff), float.type);
  const codes = E2M1_MAGNITUDES.slice(1).reduce(
    (sum: Value, above, below) => {
      const middle = (E2M1_MAGNITUDES[below] + above) / 2;
      const passes = builder.compare(below % 2 === 0 ? Predicate.FOgt : Predicate.FOge, magnitude, middle);
      return builder.add(sum, builder.resize(passes, bits.type));
    },
    builder.and(builder.lshr(bits, 28), 8),
  );
  return builder.resize(codes, types.shapedLike(value.type, types.int(4)));
}

function convert(call: BuiltinCall, clamps: boolean, from: string, to: string): Value {
  const { builder } = call;
  const { types } = builder;
  const [decoding, encoding] = [ENCODINGS[from], ENCODINGS[to]];
  const type = call.resultType(to.startsWith('E') ? 'int' : 'float');
  let value = call.arg(0, from.startsWith('E') ? 'int' : 'float');
  if (to === 'E2M1') {
    const fits = !from.startsWith('E') && laneCount(value.type) * 4 === laneCount(type) * scalarBits(type);
    return fits ? builder.bitcast(encodeE2M1(builder, value), type) : call.refuse('its result has the wrong type');
  }
  if (from === 'E2M1') {
    if (scalarBits(value.type) % 4 !== 0) call.refuse('argument 1 has the wrong type');
    value = decodeE2M1(builder, value);
    if (!encoding && laneCount(value.type) === laneCount(type)) return builder.cast(Opcode.FPTrunc, value, type);
  }
  if (decoding) value = builder.spirv(Op.Bitcast, smallFloatType(value.type, decoding, types), [value]);
  const converted = builder.spirv(Op.FConvert, encoding ? smallFloatType(type, encoding, types) : type, [value]);
  if (clamps)
    converted.decorations = [{ decoration: Decoration.SaturatedToLargestFloat8NormalConversionEXT, operands: [] }];
  return encoding ? builder.spirv(Op.Bitcast, type, [converted]) : converted;
}

export function smallFloatLowering(name: string): Lowering | undefined {
  const match = CONVERSION.exec(name);
  return match ? (call) => convert(call, match[1] !== undefined, match[2], match[3]) : undefined;
}
