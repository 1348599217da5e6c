// Compares as, dis and validate with SPIRV-Tools on piglit and darktable as llc, llvm-spirv and Volute compile them, on
// glslang's shaders, and on the .spv and .spvasm files in any folders given. Then it mutates those modules.
// Usage: spirv-tools.ts [--every N] [--mutations N] [--fuzz N] [--no-text] [FOLDER…]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compile } from '../../src/index.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { readModule } from '../../src/spirv/reader.ts';
import { disassemble } from '../../src/spirv/text/disassemble.ts';
import { validate } from '../../src/validate/index.ts';
import { fuzzBinary, fuzzText } from '../spirv/fuzz.ts';
import { mutateModule, referenceErrors } from '../spirv/mutate.ts';
import { assertAssemblesAlike, assertTextAlike, shaderModules } from '../spirv/reference.ts';
import { bitcodeOf, darktableNames, darktableProgram, piglitNames, piglitProgram } from '../support/corpus.ts';
import { Random } from '../support/random.ts';
import { runTool } from '../support/tools.ts';

const number = (fallback) => ({ type: 'string', default: String(fallback) });
const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { every: number(1), mutations: number(5000), fuzz: number(200_000), 'no-text': { type: 'boolean' } },
});
const random = new Random(1);
const MUTATED_BYTES = 20_000;
const BATCH = 500;

const PRODUCERS = [
  ['llc', '22', 'spv1.6', (ir) => runTool('llc-22', ['-O0', '-mtriple=spirv64', '-filetype=obj', '-o', '-'], ir)],
  ['llvm-spirv', '19', 'spv1.6', (ir) => runTool('llvm-spirv-19', ['-', '-o', '-'], ir)],
  ['volute', '22', 'spv1.6', (ir) => compile(ir).binary],
  ['volute', '22', 'vulkan1.3', (ir) => compile(ir, { target: 'vulkan1.3' }).binary],
];

function fail(name, message) {
  console.log(`FAIL ${name}: ${message.slice(0, 600)}`);
  process.exitCode = 1;
}

function attempt(name, run) {
  try {
    return [run()];
  } catch (error) {
    fail(name, error.stack);
    return [];
  }
}

async function compiledModules() {
  const programs = [...piglitNames().map(piglitProgram), ...darktableNames().map(darktableProgram)];
  const modules = [];
  for (const program of programs.filter((_, index) => index % Number(flags.every) === 0)) {
    for (const [producer, clang, target, produce] of PRODUCERS) {
      // A program that clang or the producer refuses is no test of the tools.
      const binary = await bitcodeOf(program, { clang }).then(produce).catch(() => undefined);
      if (binary) modules.push({ name: `${program.name} (${producer}, ${target})`, binary, target });
    }
  }
  return modules;
}

function modulesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths
    .filter((name) => /\.spv(asm)?$/.test(name))
    .flatMap((name) => {
      const read = () => (name.endsWith('asm') ? assertAssemblesAlike(readFileSync(name)) : readFileSync(name));
      return attempt(name, () => ({ name, binary: read(), target: 'spv1.6' }));
    });
}

/** Each with spirv-val's error and ours. */
function judged(modules) {
  return ['spv1.6', 'vulkan1.3'].flatMap((target) => {
    const group = modules.filter((module) => module.target === target);
    const errors = referenceErrors(group.map(({ binary }) => binary), target);
    return group.map((module, index) => ({ ...module, theirs: errors[index], ours: validate(module.binary, { target })[0] }));
  });
}

function compareMutations(seeds) {
  const rejected = [];
  while (rejected.length < Number(flags.mutations)) {
    const batch = Array.from({ length: BATCH }, () => random.pick(seeds));
    const mutants = batch.map((seed) => ({ ...seed, binary: mutateModule(seed.module, random).binary }));
    for (const { theirs, ours } of judged(mutants)) if (theirs) rejected.push(ours !== undefined);
  }
  const caught = rejected.filter(Boolean).length;
  console.log(`validate rejects ${caught} of ${rejected.length} mutations that spirv-val rejects`);
  if (caught < 0.95 * rejected.length) fail('mutations', 'under 95%');
}

const modules = [...shaderModules(), ...shaderModules(['-gVS']), ...(await compiledModules()), ...folders.flatMap(modulesIn)];
if (!flags['no-text']) {
  const alike = modules.flatMap(({ name, binary }) => attempt(name, () => assertTextAlike(binary)));
  console.log(`as and dis agree with SPIRV-Tools on ${alike.length} of ${modules.length} modules`);
}

const valid = judged(modules).filter(({ theirs }) => !theirs);
for (const { name, ours } of valid) if (ours) fail(name, `${ours.message}: ${ours.instruction}`);
console.log(`validate accepts ${valid.filter(({ ours }) => !ours).length} of ${valid.length} modules that spirv-val accepts`);

const seeds = valid
  .filter(({ binary }) => binary.length < MUTATED_BYTES)
  .map((seed) => ({ ...seed, module: readModule(seed.binary, seed.name, anyExtendedSet), text: disassemble(seed.binary) }));
compareMutations(seeds);
for (let round = 0; round < Number(flags.fuzz); round++) {
  const { name, module, text } = random.pick(seeds);
  attempt(`${name}, round ${round}`, () => [fuzzBinary(module, random), fuzzText(text, random)]);
}
console.log(`fuzzed each reader ${flags.fuzz} times`);
