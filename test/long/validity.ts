// Real programs through the OpenCL back end, judged by spirv-val: from every clang, and for every target.
import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { compile, VoluteError } from '../../src/index.ts';
import { PRESETS } from '../../src/target/presets.ts';
import { bitcodeOf, darktableNames, darktableProgram, piglitNames, piglitProgram } from '../support/corpus.ts';
import { runTool } from '../support/tools.ts';

const HELP = `Usage: npm run test:validity -- clangs|targets [--only TEXT]

  clangs     darktable from clang 14, 15, 19 and 22, at -O0 and -O2, with and without -g, as bitcode and text
  targets    piglit and darktable for every --target: each is valid there, or refused with the feature named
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

async function everyTarget() {
  const programs = [];
  for (const program of [...piglitNames().map(piglitProgram), ...darktableNames().map(darktableProgram)]) {
    // Some of piglit's programs are for one vendor's compiler, and clang refuses them.
    const bitcode = await bitcodeOf(program).catch(() => undefined);
    if (bitcode) programs.push({ ...program, bitcode });
  }
  for (const preset of PRESETS) await sweep(preset.name, programs, (program) => checkTarget(program, preset));
}

const run = new Map([
  ['clangs', everyClang],
  ['targets', everyTarget],
]).get(positionals[0]);
if (run) await run();
else {
  console.error(HELP);
  process.exitCode = 2;
}
