// Core SPIR-V instructions that only the Kernel capability has, or that Vulkan allows on fewer types.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Expander, Expansion } from './expander.ts';
import { exponentField, magnitudeBits } from './float.ts';
import { dot } from './geometric.ts';
import { countOnes, reverseBits } from './integer.ts';

function comparison(predicate: Predicate): Expansion {
  return (e, x, y) => e.builder.compare(predicate, x, y);
}

function reduction(op: Opcode): Expansion {
  return ({ builder: b }, lanes) => b.members(lanes).reduce((result, lane) => b.binary(op, result, lane));
}

function isNormal(e: Expander, x: Value): Value {
  const { mask, unit } = exponentField(e, x);
  return e.builder.compare(Predicate.Ult, e.builder.sub(magnitudeBits(e, x), unit), mask - unit);
}

export const CORE_EXPANSIONS: Readonly<Partial<Record<Op, Expansion>>> = {
  [Op.IsFinite]: (e, x) => e.builder.compare(Predicate.Ult, magnitudeBits(e, x), exponentField(e, x).mask),
  [Op.IsNormal]: isNormal,
  [Op.SignBitSet]: (e, x) => e.isNegative(x),
  [Op.Ordered]: comparison(Predicate.FOrd),
  [Op.Unordered]: comparison(Predicate.FUno),
  [Op.LessOrGreater]: comparison(Predicate.FOne),
  [Op.FOrdEqual]: comparison(Predicate.FOeq),
  [Op.FOrdNotEqual]: comparison(Predicate.FOne),
  [Op.FUnordNotEqual]: comparison(Predicate.FUne),
  [Op.FOrdGreaterThan]: comparison(Predicate.FOgt),
  [Op.FOrdGreaterThanEqual]: comparison(Predicate.FOge),
  [Op.FOrdLessThan]: comparison(Predicate.FOlt),
  [Op.FOrdLessThanEqual]: comparison(Predicate.FOle),
  [Op.Any]: reduction(Opcode.Or),
  [Op.All]: reduction(Opcode.And),
  [Op.Dot]: dot,
  [Op.BitCount]: countOnes,
  [Op.BitReverse]: reverseBits,
  [Op.FRem]: (e, x, y) => e.callLanes('fmod', x, y),
};
