// Real programs through the compiler, judged by spirv-val: from every clang, for every target, and pass by pass.

import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { compile, VoluteError } from '../../src/index.ts';
import { PRESETS } from '../../src/target/presets.ts';
import { bitcodeOf, darktableNames, darktableProgram, piglitNames, piglitProgram } from '../support/corpus.ts';
import { compileVerifying, someStageOf } from '../support/stages.ts';
import { runTool } from '../support/tools.ts';

const HELP = `Usage: npm run test:validity -- clangs|targets|passes [--only TEXT]

  clangs     darktable from clang 14, 15, 19 and 22, at -O0 and -O2, with and without -g, as bitcode and text
  targets    piglit and darktable for every --target: each is valid there, or refused with the feature named
  passes     piglit and darktable for OpenCL and Vulkan, verified after each pass; and compiled on from printed IR
  --only     The settings whose name has this text
`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' } },
});

const validated = new Set();

/** Many targets give the same bytes, and spirv-val is the slow part. */
function validate(binary, environment) {
  const key = createHash('sha1').update(environment).update(binary).digest('hex');
  if (!validated.has(key)) runTool('spirv-val', ['--target-env', environment, '-'], binary);
  validated.add(key);
}

/** `check` gives a word for the outcome, or throws. */
async function sweep(setting, programs, check) {
  if (!setting.includes(flags.only)) return;
  const counts = new Map();
  for (const program of programs) {
    const outcome = await check(program).catch((error) => {
      console.log(`${setting}\t${program.name}\t${String(error.stderr || error.message).split('\n')[0]}`);
      process.exitCode = 1;
      return 'failed';
    });
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  }
  console.log(`${setting}: ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(', ')}`);
}

async function checkBothForms(program, setting) {
  const bitcode = await bitcodeOf(program, setting);
  const printOnly = ['--target=spir64', '-S', '-emit-llvm', '-Xclang', '-disable-llvm-passes', '-w'];
  const text = runTool(`clang-${setting.clang}`, [...printOnly, '-x', 'ir', '-', '-o', '-'], bitcode);
  const { binary } = compile(bitcode);
  validate(binary, 'spv1.6');
  if (Buffer.compare(binary, compile(text).binary) !== 0) throw new Error('text and bitcode give different bytes');
  return 'valid, with the same bytes from text';
}

async function everyClang() {
  const programs = darktableNames().map(darktableProgram);
  for (const debug of [false, true]) {
    for (const clang of ['22', '14', '15', '19']) {
      for (const optimization of ['2', '0']) {
        await sweep(`clang-${clang} -O${optimization}${debug ? ' -g' : ''}`, programs, (program) =>
          checkBothForms(program, { clang, optimization, debug }),
        );
      }
    }
  }
}

/** spirv-val knows no OpenCL 3.0, whose features are all optional. */
function environmentOf({ name }) {
  return { opencl: 'spv1.6', 'opencl3.0': 'spv1.2', 'vulkan-portable': 'vulkan1.1' }[name] ?? name;
}

async function checkTarget({ bitcode }, preset) {
  try {
    validate(compile(bitcode, { target: preset.name }).binary, environmentOf(preset));
    return 'valid';
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    const features = error.diagnostics.map(({ message }) => / needs (.+?), which /.exec(message)?.[1]);
    if (features.includes(undefined)) throw error;
    return `refused for ${features[0]}`;
  }
}

/** Some of piglit's programs are for one vendor's compiler, and clang refuses them. */
const MOST_REFUSED_BY_CLANG = 60;

async function corpus() {
  const programs = [];
  const refused = [];
  for (const program of [...piglitNames().map(piglitProgram), ...darktableNames().map(darktableProgram)]) {
    const bitcode = await bitcodeOf(program).catch(() => undefined);
    if (bitcode) programs.push({ ...program, bitcode });
    else refused.push(program);
  }
  console.log(
    `clang refuses ${refused.length} of ${programs.length + refused.length}: ${refused.map(({ name }) => name).join(' ')}`,
  );
  if (refused.length > MOST_REFUSED_BY_CLANG || refused.some(({ suite }) => suite !== 'piglit')) process.exitCode = 1;
  return programs;
}

async function everyTarget() {
  const programs = await corpus();
  for (const preset of PRESETS) await sweep(preset.name, programs, (program) => checkTarget(program, preset));
}

async function checkPasses({ name, bitcode }, target) {
  const options = { file: name, target };
  let binary: Uint8Array;
  try {
    binary = compile(bitcode, options).binary;
  } catch (error) {
    if (error instanceof VoluteError) return 'refused';
    throw error;
  }
  if (Buffer.compare(binary, compileVerifying(bitcode, options)) !== 0) throw new Error('verifying changes the bytes');
  validate(compile(someStageOf(bitcode, options), options).binary, environmentOf({ name: target }));
  return 'well formed after each pass';
}

async function everyPass() {
  const programs = await corpus();
  for (const target of ['opencl', 'vulkan1.3'])
    await sweep(target, programs, (program) => checkPasses(program, target));
}

const run = new Map([
  ['clangs', everyClang],
  ['targets', everyTarget],
  ['passes', everyPass],
]).get(positionals[0]);
if (run) await run();
else {
  console.error(HELP);
  process.exitCode = 2;
}
