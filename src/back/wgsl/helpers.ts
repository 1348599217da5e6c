// Small WGSL functions that stand for one instruction. Each gives the name to call, and is declared once.
import { laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { ModuleWriter } from './module-writer.ts';
import { LANE_NAMES, scalarName, shapedName } from './types.ts';

/** A call is no constant expression, so it may give an infinity or a NaN. */
export function floatFromBits(owner: ModuleWriter): string {
  return owner.helper('float_from_bits', '(bits: u32) -> f32', ['return bitcast<f32>(bits);']);
}

/** Gives `x`, if `zero` is that. */
export function asRounded(owner: ModuleWriter, type: Type): string {
  const [own, word] = [owner.typeName(type), shapedName(type, 'u32')];
  let result = `bitcast<${own}>(bitcast<${word}>(x) ^ ${word}(zero))`;
  if (own === 'f16') result = 'f16(unpack2x16float(pack2x16float(vec2f(f32(x))) ^ zero).x)';
  else if (scalarName(type) === 'f16') {
    const lanes = [...LANE_NAMES.slice(0, laneCount(type))];
    result = `${own}(${lanes.map((lane) => `${asRounded(owner, scalarOf(type))}(x.${lane}, zero)`).join(', ')})`;
  }
  return owner.helper(`rounded_${own}`, `(x: ${own}, zero: u32) -> ${own}`, [`return ${result};`]);
}

function magnitudeTest(owner: ModuleWriter, name: string, operator: string, type: Type): string {
  const [float, word] = [shapedName(type, 'f32'), shapedName(type, 'u32')];
  const own = owner.typeName(type);
  const bits = `bitcast<${word}>(${own === float ? 'x' : `${float}(x)`})`;
  return owner.helper(`${name}_${own}`, `(x: ${own}) -> ${shapedName(type, 'bool')}`, [
    `return (${bits} & ${word}(0x7fffffffu)) ${operator} ${word}(0x7f800000u);`,
  ]);
}

/** By its bits, since WGSL lets a driver assume that no float is a NaN. */
export function isNan(owner: ModuleWriter, type: Type): string {
  return magnitudeTest(owner, 'is_nan', '>', type);
}

export function isInfinite(owner: ModuleWriter, type: Type): string {
  return magnitudeTest(owner, 'is_infinite', '==', type);
}

/** Unlike WGSL's own `min` and `max`, these give the other operand for a NaN. */
export function extremeNumber(owner: ModuleWriter, extreme: 'min' | 'max', type: Type): string {
  const name = owner.typeName(type);
  return owner.helper(`${extreme}_number_${name}`, `(a: ${name}, b: ${name}) -> ${name}`, [
    `return select(b, a, (a ${extreme === 'min' ? '<' : '>'} b) | ${isNan(owner, type)}(b));`,
  ]);
}
