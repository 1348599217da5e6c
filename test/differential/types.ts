// The types of random programs, and constants of them, as LLVM IR text.

export const int = (bits) => ({ kind: 'int', bits, text: `i${bits}`, suffix: `i${bits}` });
export const [i1, i8, i32, i64] = [1, 8, 32, 64].map(int);

const float = (text, suffix, bits, fraction) => ({ kind: 'float', text, suffix, bits, fraction });
export const FLOATS = [
  float('half', 'f16', 16, 10),
  float('bfloat', 'bf16', 16, 7),
  float('float', 'f32', 32, 23),
  float('double', 'f64', 64, 52),
];

export const pointer = (space) => ({ kind: 'pointer', space, text: `ptr addrspace(${space})`, suffix: `p${space}` });

export function vector(element, lanes) {
  const [text, suffix] = [`<${lanes} x ${element.text}>`, `v${lanes}${element.suffix}`];
  return { kind: 'vector', element, lanes, bits: element.bits * lanes, text, suffix };
}

export function array(element, length) {
  return { kind: 'aggregate', members: new Array(length).fill(element), text: `[${length} x ${element.text}]` };
}

export function struct(members, packed = false) {
  const text = `{ ${members.map((member) => member.text).join(', ')} }`;
  return { kind: 'aggregate', members, text: packed ? `<${text}>` : text };
}

export const scalarOf = (type) => type.element ?? type;
export const like = (shape, scalar) => (shape.kind === 'vector' ? vector(scalar, shape.lanes) : scalar);
export const bitsLike = (type) => like(type, int(scalarOf(type).bits));
export const isFloat = (type) => scalarOf(type).kind === 'float';
export const isInt = (type) => scalarOf(type).kind === 'int';

export function randomInt(random) {
  const widths = random.pick([
    [8, 16, 32, 32, 64],
    [1, 8, 16, 32, 64],
    [2, 3, 4, 7, 9, 12, 17, 24, 31, 33, 40, 48, 56, 63],
    [1, 5, 24, 65, 72, 96, 127, 128, 128, 129, 192],
  ]);
  return int(random.pick(widths));
}

export function randomScalar(random) {
  return random.chance(0.25) ? random.pick([...FLOATS, FLOATS[2]]) : randomInt(random);
}

/** A scalar or a vector. Odd lanes are costly for every compiler involved, so they come in short vectors. */
export function randomNumeric(random) {
  const scalar = randomScalar(random);
  if (random.chance(0.6) || scalar.bits > 128) return scalar;
  const isCheap = [1, 8, 16, 32].includes(scalar.bits) && scalar.text !== 'bfloat' && scalar.text !== 'half';
  return vector(scalar, random.pick(isCheap ? [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 17] : [1, 2, 2, 2, 3, 5]));
}

export function randomAggregate(random, depth = 2) {
  const member = () => {
    if (depth > 1 && random.chance(0.3)) return randomAggregate(random, depth - 1);
    return random.chance(0.8) ? randomScalar(random) : vector(randomInt(random), random.pick([1, 2, 3]));
  };
  const count = random.pick([0, 1, 2, 2, 2, 3, 3]);
  return random.chance(0.35)
    ? array(member(), count)
    : struct(Array.from({ length: count }, member), random.chance(0.25));
}

/** Each scalar or vector in the type, with the indices that lead to it. */
export function leavesOf(type, path = []) {
  if (type.kind !== 'aggregate') return [{ type, path }];
  return type.members.flatMap((member, index) => leavesOf(member, [...path, index]));
}

export function splat(type, text) {
  return type.kind === 'vector' ? `splat (${type.element.text} ${text})` : `${text}`;
}

function randomBits(random, bits) {
  const top = 1n << BigInt(bits - 1);
  let noise = 0n;
  for (let done = 0; done < bits; done += 32) noise = (noise << 32n) | BigInt(random.word());
  const edges = [0n, 1n, -1n, top, top - 1n, BigInt(random.below(40)), 1n << BigInt(random.below(bits))];
  return BigInt.asIntN(bits, random.chance(0.5) ? noise >> BigInt(random.below(bits)) : random.pick(edges));
}

/** Every format holds these exactly. */
const FLOAT_VALUES = ['0.0', '-0.0', '1.0', '-1.0', '0.5', '-2.5', '3.5', '100.0', '-128.0', '255.0', '32768.0'];
const FLOAT_EDGES = ['0x7FF0000000000000', '0xFFF0000000000000', '0x7FF8000000000000'];

export function randomConstant(random, type) {
  if (type.kind === 'int') return `${randomBits(random, type.bits)}`;
  if (type.kind === 'float') return random.pick(random.chance(0.15) ? FLOAT_EDGES : FLOAT_VALUES);
  const members = type.members ?? new Array(type.lanes).fill(type.element);
  if (members.length === 0 || random.chance(0.1)) return 'zeroinitializer';
  const [open, close] = [type.text.match(/^(<\{|[<[{])/)[0], type.text.match(/(\}>|[>\]}])$/)[0]];
  return `${open} ${members.map((member) => `${member.text} ${randomConstant(random, member)}`).join(', ')} ${close}`;
}
