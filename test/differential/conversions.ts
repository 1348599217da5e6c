// Chains of conversions with nothing between them, where a compiler is tempted to cancel one against the next.
import { FLOATS, int, isFloat, like, scalarOf } from './types.ts';
import { constant } from './writer.ts';

const [HALF, , FLOAT, DOUBLE] = FLOATS;
/** The host rounds twice on the way to bfloat. */
const FORMATS = [HALF, FLOAT, DOUBLE];

/** Every float of these chains is zero or between 2⁻¹³ and 2¹⁵, so that none is subnormal and all fit an integer. */
function moderateDouble(w, shape) {
  const bits = w.value(like(shape, int(64)));
  const exponent = w.binary('shl', w.binary('add', w.binary('urem', w.binary('lshr', bits, 52), 27), 1010), 52);
  let fraction = w.binary('and', bits, (1n << 52n) - 1n);
  if (w.random.chance(0.5)) {
    // Just beside a tie between two halves or two floats, which a first rounding would make a tie.
    const dropped = w.random.pick([42n, 29n]);
    const kept = w.binary('and', fraction, -(1n << dropped));
    fraction = w.binary('or', kept, (1n << (dropped - 1n)) + w.random.pick([1n, -1n, 0n]));
  }
  const sign = w.binary('and', bits, -(1n << 63n));
  return w.cast('bitcast', w.binary('or', w.binary('or', exponent, fraction), sign), like(shape, DOUBLE));
}

function toFormat(w, value, format) {
  return w.cast(format.bits < scalarOf(value.type).bits ? 'fptrunc' : 'fpext', value, like(value.type, format));
}

function step(w, value) {
  const format = w.random.pick(FORMATS);
  if (!isFloat(value.type)) return w.cast('sitofp', value, like(value.type, format));
  if (w.random.chance(0.8)) return toFormat(w, value, format);
  return w.cast('fptosi', value, like(value.type, int(w.random.pick([16, 32, 64]))));
}

function floatChain(w, shape) {
  let value = moderateDouble(w, shape);
  for (let left = 2 + w.random.below(3); left > 0; left--) value = step(w, value);
  return value;
}

/** What a narrower format loses. */
function roundingError(w, shape) {
  const wide = w.random.pick([FLOAT, DOUBLE]);
  const value = toFormat(w, moderateDouble(w, shape), wide);
  const narrow = w.random.pick(FORMATS.filter(({ bits }) => bits < wide.bits));
  return w.binary('fsub', value, toFormat(w, toFormat(w, value, narrow), wide));
}

/** An integer with more bits than the float that it goes through, and room to round up. */
function throughFloat(w, shape) {
  const [bits, format] = w.random.pick([
    [16, HALF],
    [32, FLOAT],
    [64, FLOAT],
    [64, DOUBLE],
  ]);
  const type = like(shape, int(bits));
  const [shift, there, back] = w.random.pick([
    ['ashr', 'sitofp', 'fptosi'],
    ['lshr', 'uitofp', 'fptoui'],
  ]);
  const value = w.binary(shift, w.value(type), constant(type, 1));
  return w.cast(back, w.cast(there, value, like(shape, format)), type);
}

/** Long vectors of 64-bit lanes take the drivers too long. */
const short = (chain) => (w, type) => chain(w, type.lanes <= 4 ? type : scalarOf(type));

export const CONVERSION_EXPRESSIONS = [floatChain, floatChain, roundingError, throughFloat].map(short);
