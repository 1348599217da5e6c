// Compares as, dis and validate with SPIRV-Tools on piglit and darktable as llc, llvm-spirv and Volute compile them, on
// glslang's shaders, and on the .spv and .spvasm files in any folders given. Then it mutates those modules.
// Usage: npm run test:spirv-tools -- [--every N] [--mutations N] [--seed N] [FOLDER…]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compile, validate } from '../../src/index.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { readModule } from '../../src/spirv/reader.ts';
import { mutateModule, referenceErrors } from '../spirv/mutate.ts';
import { PRODUCERS } from '../spirv/producers.ts';
import { assertAssemblesAlike, assertTextAlike, referenceAssembly, shaderModules } from '../spirv/reference.ts';
import { bitcodeOf, darktableNames, darktableProgram, piglitNames, piglitProgram } from '../support/corpus.ts';
import { Random } from '../support/random.ts';
import { runTool } from '../support/tools.ts';

const number = (fallback) => ({ type: 'string', default: String(fallback) });
const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { every: number(1), mutations: number(5000), seed: number(1) },
});
const random = new Random(Number(flags.seed));
const MUTATED_BYTES = 30_000;
const BATCH = 500;
const TARGETS = ['spv1.6', 'vulkan1.3'];

const COMPILERS = {
  ...PRODUCERS,
  'Volute for Vulkan': {
    clang: '22',
    target: 'vulkan1.3',
    translate: (ir) => compile(ir, { target: 'vulkan1.3' }).binary,
  },
};

function fail(name, message) {
  console.log(`FAIL ${name}: ${message.slice(0, 600)}`);
  process.exitCode = 1;
}

/** Whether `check` passes. Input that the reference tool refuses is no test, and gives undefined. */
function passes(name, check, reference) {
  try {
    check();
    return true;
  } catch (error) {
    try {
      reference();
    } catch {
      return undefined;
    }
    fail(name, error.stack);
    return false;
  }
}

function report(what, outcomes) {
  const count = (wanted) => outcomes.filter((outcome) => outcome === wanted).length;
  console.log(`${what}: ${count(true)} of ${count(true) + count(false)}`);
}

async function compiledModules() {
  const programs = [...piglitNames().map(piglitProgram), ...darktableNames().map(darktableProgram)];
  const modules = [];
  for (const program of programs.filter((_, index) => index % Number(flags.every) === 0)) {
    for (const [origin, { clang, target = 'spv1.6', translate }] of Object.entries(COMPILERS)) {
      // A program that clang or the producer refuses is no test of the tools.
      const binary = await bitcodeOf(program, { clang })
        .then(translate)
        .catch(() => undefined);
      if (binary) modules.push({ name: `${program.name} (${origin})`, origin, binary, target });
    }
  }
  return modules;
}

function modulesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const texts = paths.filter((path) => path.endsWith('.spvasm'));
  const outcomes = texts.map((path) =>
    passes(
      path,
      () => assertAssemblesAlike(readFileSync(path)),
      () => referenceAssembly(readFileSync(path)),
    ),
  );
  report(`texts in ${folder} that as and spirv-as assemble alike`, outcomes);
  const binaries = [
    ...texts.filter((_, index) => outcomes[index]).map((path) => [path, referenceAssembly(readFileSync(path))]),
    ...paths.filter((path) => path.endsWith('.spv')).map((path) => [path, readFileSync(path)]),
  ];
  return binaries.map(([name, binary]) => ({ name, origin: folder, binary, target: 'spv1.6' }));
}

/** Each with spirv-val's error and ours. */
function judged(modules) {
  return TARGETS.flatMap((target) => {
    const group = modules.filter((module) => module.target === target);
    const errors = referenceErrors(
      group.map(({ binary }) => binary),
      target,
    );
    return group.map((module, index) => ({
      ...module,
      theirs: errors[index],
      ours: validate(module.binary, { target })[0],
    }));
  });
}

/** Each origin is as likely as another, however few modules it has. */
function compareMutations(seeds) {
  const origins = [...new Set(seeds.map(({ origin }) => origin))];
  const groups = origins.map((origin) => seeds.filter((seed) => seed.origin === origin));
  const mutant = ({ name, binary, ...rest }) => ({
    ...rest,
    binary: mutateModule(readModule(binary, name, anyExtendedSet), random).binary,
  });
  const invalid = [];
  while (invalid.length < Number(flags.mutations)) {
    const batch = Array.from({ length: BATCH }, () => mutant(random.pick(random.pick(groups))));
    invalid.push(...judged(batch).filter(({ theirs }) => theirs));
  }
  invalid.length = Number(flags.mutations);
  const caught = (mutants) => mutants.map(({ ours }) => ours !== undefined);
  report('mutations that spirv-val rejects, and validate too', caught(invalid));
  for (const origin of origins) report(`  from ${origin}`, caught(invalid.filter((one) => one.origin === origin)));
  if (caught(invalid).filter(Boolean).length < 0.95 * invalid.length) fail('mutations', 'under 95%');
}

const shaders = [[], ['-g'], ['-gVS'], ['-Os']]
  .flatMap((options) => shaderModules(options))
  .map((shader) => ({ ...shader, origin: 'glslang' }));
const modules = [...shaders, ...(await compiledModules()), ...folders.flatMap(modulesIn)];
report(
  'modules on which as and dis agree with SPIRV-Tools, and lose nothing',
  modules.map(({ name, binary }) =>
    passes(
      name,
      () => assertTextAlike(binary),
      () => runTool('spirv-dis', ['-'], binary),
    ),
  ),
);

const valid = judged(modules).filter(({ theirs }) => !theirs);
for (const { name, ours } of valid) if (ours) fail(name, `${ours.message}: ${ours.instruction}`);
report(
  'modules that spirv-val accepts, and validate too',
  valid.map(({ ours }) => !ours),
);
compareMutations(valid.filter(({ binary }) => binary.length < MUTATED_BYTES));
