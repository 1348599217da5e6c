// Seeded single changes to a module, and SPIRV-Tools' verdict on many modules at once.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { INSTRUCTIONS, instructionOf } from '../../src/spirv/grammar.ts';
import { isIdUse } from '../../src/spirv/module.ts';
import { findTool } from '../support/tools.ts';

function splice(words, start, end, inserted = []) {
  const result = new Uint32Array(words.length - (end - start) + inserted.length);
  result.set(words.subarray(0, start));
  result.set(inserted, start);
  result.set(words.subarray(end), start + inserted.length);
  return result;
}

function replace(module, position, word) {
  return splice(module.words, position, position + 1, [word]);
}

function operandOf(module, at, random, wanted) {
  const positions = Array.from({ length: module.end(at) - at - 1 }, (_, index) => at + 1 + index);
  return random.pick(positions.filter((position) => wanted(module.kinds[position]))) ?? at;
}

/** Each changes the instruction at `at`. Most keep it well-formed, so that the rules beyond the reader are reached. */
const MUTATIONS = {
  'any id': (module, at, random) =>
    replace(module, operandOf(module, at, random, isIdUse), 1 + random.below(module.bound)),
  'like id': (module, at, random) => {
    const position = operandOf(module, at, random, isIdUse);
    const alike = module.all(module.opcodeOf(module.words[position]));
    return replace(module, position, alike.length > 0 ? module.resultId(random.pick(alike)) : 0);
  },
  'near word': (module, at, random) => {
    const position = operandOf(module, at, random, () => true);
    return replace(module, position, module.words[position] + random.pick([-2, -1, 1, 2]));
  },
  'flipped bit': (module, at, random) => {
    const position = at + random.below(module.end(at) - at);
    return replace(module, position, module.words[position] ^ (1 << random.below(random.pick([5, 32]))));
  },
  opcode: (module, at, random) => {
    const shape = (entry) => entry.operands.map(({ kind }) => kind).join();
    const wanted = shape(instructionOf(module.opcode(at)));
    const alike = INSTRUCTIONS.all().filter((entry) => entry.value < 4096 && shape(entry) === wanted);
    return replace(module, at, (module.words[at] & 0xffff0000) | (random.pick(alike)?.value ?? 0));
  },
  removed: (module, at) => splice(module.words, at, module.end(at)),
  doubled: (module, at) => splice(module.words, at, at, module.words.subarray(at, module.end(at))),
  swapped: (module, at) => {
    const next = module.end(at);
    const end = next < module.words.length ? module.end(next) : next;
    return splice(module.words, at, end, [...module.words.subarray(next, end), ...module.words.subarray(at, next)]);
  },
};

/** Half of the time each opcode of the module is equally likely, so that rare instructions get their share. */
export function mutateModule(module, random) {
  const kind = random.pick(Object.keys(MUTATIONS));
  const opcodes = () => [...new Set(Array.from(module.instructions, (at) => module.opcode(at)))];
  const at = random.pick(random.chance(0.5) ? module.instructions : module.all(random.pick(opcodes())));
  return { kind, at, binary: new Uint8Array(MUTATIONS[kind](module, at, random).buffer) };
}

/** For each binary, spirv-val's error, or undefined if it is valid. */
export function referenceErrors(binaries, target) {
  const folder = mkdtempSync(join(tmpdir(), 'volute-'));
  for (const [index, binary] of binaries.entries()) writeFileSync(join(folder, `${index}.spv`), binary);
  const options = { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { signal, stderr } = spawnSync(findTool('spirv-val'), ['--target-env', target, '.'], options);
  rmSync(folder, { recursive: true });
  if (signal && binaries.length === 1) return [`spirv-val died of ${signal}`];
  const half = binaries.length >> 1;
  if (signal) return [binaries.slice(0, half), binaries.slice(half)].flatMap((part) => referenceErrors(part, target));
  const errors = binaries.map(() => undefined);
  for (const [, index, message] of stderr.matchAll(/error: \.\/(\d+)\.spv:\d+: (.*)/g)) errors[index] ??= message;
  return errors;
}
