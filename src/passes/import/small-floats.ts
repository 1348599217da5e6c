// `__builtin_spirv_ConvertE4M3ToFP16EXT` and its kin. LLVM has no 8-bit floats, so integers carry their bits.
import { laneCount, scalarBits, type Type, type TypeTable } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPEncoding, Op } from '../../spirv/enums.generated.ts';
import type { BuiltinCall, Lowering } from './call.ts';

const CONVERSION = /^__builtin_spirv_(Clamp)?Convert(E4M3|E5M2|FP16|BF16)To(E4M3|E5M2|FP16|BF16)(?:EXT|INTEL)$/;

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

function convert(call: BuiltinCall, clamps: boolean, from: FPEncoding | undefined, to: FPEncoding | undefined): Value {
  const { builder } = call;
  const value = call.arg(0, from ? 'int' : 'float');
  const type = call.resultType(to ? 'int' : 'float');
  const source = from ? builder.spirv(Op.Bitcast, smallFloatType(value.type, from, builder.types), [value]) : value;
  const converted = builder.spirv(Op.FConvert, to ? smallFloatType(type, to, builder.types) : type, [source]);
  if (clamps)
    converted.decorations = [{ decoration: Decoration.SaturatedToLargestFloat8NormalConversionEXT, operands: [] }];
  return to ? builder.spirv(Op.Bitcast, type, [converted]) : converted;
}

export function smallFloatLowering(name: string): Lowering | undefined {
  const match = CONVERSION.exec(name);
  return match ? (call) => convert(call, match[1] !== undefined, ENCODINGS[match[2]], ENCODINGS[match[3]]) : undefined;
}
