// Small random changes to an input. Most keep its form, so that many results get past the reader to the passes.
import type { Random } from '../support/random.ts';

const EXTREMES = [0, 1, 2, 3, 7, 16, 33, 64, 255, 256, 4096, 65535, 65536, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];

function mutateBytes(random: Random, input: Uint8Array, at = random.below(input.length)) {
  const bytes = Buffer.from(input);
  const end = at + 1 + random.below(16);
  const choice = random.below(20);
  if (choice === 0) return bytes.subarray(0, at);
  if (choice === 1) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(end)]);
  if (choice === 2) return Buffer.concat([bytes.subarray(0, end), bytes.subarray(at)]);
  if (choice === 3) return bytes.fill(random.pick([0, 255]), at, Math.min(end, bytes.length));
  bytes[at] ^= choice < 7 ? random.below(256) : 1 << random.below(8);
  return bytes;
}

/** Half of a small file is tables that every file has, so a place is seldom taken if `other` has the same bytes. */
export function mutateBitcode(random: Random, input: Uint8Array, other: Buffer) {
  const places = Array.from({ length: 4 }, () => random.below(input.length));
  return mutateBytes(random, input, places.find((at) => !other.includes(input.subarray(at, at + 8))) ?? places[0]);
}

/** For a SPIR-V binary. */
export function mutateWords(random: Random, input: Uint8Array) {
  const words = Array.from(new Uint32Array(Uint8Array.from(input).buffer, 0, input.length >> 2));
  const starts = [];
  for (let at = 5; words[at] >>> 16; at += words[at] >>> 16) starts.push(at);
  const choice = random.below(10);
  if (choice === 0 || starts.length === 0) return mutateBytes(random, input);
  const start = random.pick(starts);
  const length = words[start] >>> 16;
  const operand = start + 1 + random.below(length - 1);
  if (choice === 1) words.splice(start, length);
  else if (choice === 2) words.splice(random.pick(starts), 0, ...words.slice(start, start + length));
  else if (choice === 3) words[start] = (length << 16) | (words[random.pick(starts)] & 0xffff);
  else if (choice === 4)
    words.splice(start, length, words[start] - 0x10000, ...words.slice(start + 1, start + length - 1));
  else if (choice === 5) words[random.below(words.length)] = random.pick(EXTREMES);
  else words[operand] = choice === 6 ? words[operand] + random.pick([-1, 1]) : random.below(words[3]);
  return Buffer.from(Uint32Array.from(words).buffer);
}

const TOKEN = /"[^"\n]*"|[%@!#^]?[-\w.$]+|\S/g;
const SCALAR_TYPE = /^(i\d+|b?f\d+|half|bfloat|float|double|ptr)$/;
const SCALAR_TYPES = 'i1 i7 i8 i16 i24 i32 i64 i128 half bfloat float double fp128 ptr f16 f32 f64'.split(' ');
const COMPOSITES = ['<1 x T>', '<3 x T>', '<5 x T>', '[0 x T]', '[2 x T]', '{ T }', '{}', 'vector<3xT>'];
const FILLS = ['undef', 'poison', 'null', 'zeroinitializer', '0'];

/** Tokens of one class can often stand for one another. */
function classOf(token) {
  if (SCALAR_TYPE.test(token)) return 'type';
  return /^-?\d/.test(token) ? 'number' : /^\w/.test(token) ? 'word' : token[0];
}

function replacementFor(random, token, candidates) {
  const kind = classOf(token);
  if (kind === 'number' && random.chance(0.7)) return `${random.pick([...EXTREMES, -1, 2n ** 64n - 1n])}`;
  if (kind === 'type' && random.chance(0.7)) {
    return random.pick(random.chance(0.6) ? SCALAR_TYPES : COMPOSITES).replace('T', token);
  }
  if ((kind === '%' || kind === '@') && random.chance(0.3)) return random.pick(FILLS);
  return random.pick((random.chance(0.9) && candidates[kind]) || candidates.all)?.token ?? '';
}

function mutateLines(random, lines, otherLines) {
  const at = random.below(lines.length);
  const choice = random.below(4);
  if (choice === 0) lines.splice(at, 1);
  else if (choice === 1) lines.splice(at, 0, random.pick(random.pick([lines, otherLines])));
  else lines.splice(Math.max(0, at + random.below(9) - 4), 0, ...lines.splice(at, 1));
  return lines.join('\n');
}

const analyses = new WeakMap();

/** The text without comment lines, and its tokens, all together and by class. */
function analysisOf(bytes) {
  if (!analyses.has(bytes)) {
    const text = `${Buffer.from(bytes)}`.replace(/^\s*(;|\/\/).*\n/gm, '');
    const tokens = { all: [] };
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      for (const kind of ['all', classOf(token)]) {
        tokens[kind] ??= [];
        tokens[kind].push({ token, index });
      }
    }
    analyses.set(bytes, { text, tokens });
  }
  return analyses.get(bytes);
}

/** For any of the text formats. `other` is another input, from which lines and tokens may come. */
export function mutateText(random: Random, input: Uint8Array, other: Uint8Array) {
  const [own, foreign] = [input, other].map(analysisOf);
  const { text, tokens } = own;
  const choice = random.below(20);
  if (choice === 0 || tokens.all.length === 0) return mutateBytes(random, input);
  if (choice < 5) return Buffer.from(mutateLines(random, text.split('\n'), foreign.text.split('\n')));
  const wanted = random.pick(['type', 'type', 'number', 'number', '%', 'word', 'all']);
  const { token, index } = random.pick(tokens[wanted] ?? tokens.all);
  const replacement = replacementFor(random, token, (random.chance(0.7) ? own : foreign).tokens);
  // A type or an address space that changes everywhere at once leaves the module consistent.
  const everywhere = random.chance(wanted === 'type' ? 0.8 : 0.2);
  const places = everywhere ? tokens[classOf(token)].filter((one) => one.token === token) : [{ index }];
  const kept = [...places, {}].map((place, at) =>
    text.slice(at === 0 ? 0 : places[at - 1].index + token.length, place.index),
  );
  return Buffer.from(kept.join(replacement));
}
