// Runs piglit's OpenCL programs through clang, Volute and a driver, and lists each miss with its cause.

import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { lift } from '../../src/api/lift.ts';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { bitcodeOf, piglitNames, piglitProgram } from '../support/corpus.ts';
import { environmentFor } from '../support/drivers.ts';
import { readPack, writePack } from '../support/pack.ts';
import { someStageOf } from '../support/stages.ts';
import { runTool, toolsFolder } from '../support/tools.ts';
import { serve, worker } from '../support/worker.ts';
import { runTests } from './conformance/execute.ts';
import { parseHeader } from './conformance/header.ts';

const HELP = `Usage: npm run conformance -- [flags]

  --api API                     vulkan (default), opencl, webgpu or emulator. The emulator also lists its findings
  --driver intel|pocl|system    The OpenCL test driver (default: intel), or the system's drivers on either API
  --driver swiftshader          Chromium's Vulkan driver in place of lavapipe
  --target NAME                 Default: the device
  --driver wgpu                 Deno's WebGPU in place of Dawn
  --device NAME                 A part of the device's name
  --opt 0|1|2|3                 clang's optimization level (default: 2)
  --clang N                     Default: 22, or 19 with --lift
  --lift                        Go through llvm-spirv-19 and 'lift' first
  --through TARGET              Compile for this Vulkan target first, and lift the shader
  --debug                       Compile with -g, from IR with full debug information
  --resume                      Print the IR after a pass, which the program's name picks, and compile that
  --source                      Have the OpenCL driver build the source, without Volute's compiler
  --strict                      Also check what piglit's runner lets pass: NaNs, infinities, absolute tolerances
  --list FILE                   The programs to run (default: those that pass from source on Intel's driver)
  --only TEXT, --every N        A part of them
  --skip-passed                 Do not run a module again that has passed on this device
  --need N                      Exit with 0 from this many passes on (default: all)
  --jobs N                      Processes (default: one for each core)
  --pack FILE                   Write the programs and their IR to a file, and run nothing
  --from FILE                   Run the programs of such a file; needs neither clang nor piglit
`;

const text = (value) => ({ type: 'string', ...(value !== undefined && { default: value }) });
const { values: flags } = parseArgs({
  options: {
    ...Object.fromEntries(
      ['device', 'target', 'through', 'clang', 'list', 'need', 'pack', 'from'].map((name) => [name, text()]),
    ),
    ...Object.fromEntries(
      ['lift', 'debug', 'resume', 'source', 'strict', 'skip-passed', 'help', 'worker'].map((name) => [
        name,
        { type: 'boolean' },
      ]),
    ),
    api: text('vulkan'),
    driver: text('intel'),
    opt: text('2'),
    only: text(''),
    every: text('1'),
    jobs: text(String(availableParallelism())),
  },
});

const isEmulated = flags.api === 'emulator';

const linesOf = (path) => readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);

/** In a worker: runs one program. */
function programRunner() {
  const passedPath = join(toolsFolder, 'conformance-passed.txt');
  const passed = new Set(flags['skip-passed'] && existsSync(passedPath) ? linesOf(passedPath) : []);
  const findings = [];
  const onFinding = ({ message, places }) => findings.push(`line ${places[0].line}: ${message}`);
  const opening = openDevice({ api: flags.source ? 'opencl' : flags.api, name: flags.device, onFinding });
  opening.catch(() => {});
  return async ({ name, source, options, input }) => {
    const device = await opening;
    if (!name) return device.info;
    const { config, tests } = parseHeader(source);
    if (tests.length === 0 || config.device_regex) return { stage: 'skipped', cause: 'it has no test for this device' };
    let stage = 'compile';
    try {
      const module = flags.through ? compile(input, { file: name, target: flags.through }).binary : input;
      const ir = flags.lift || flags.through ? lift(module, { file: name }) : input;
      const settings = { file: name, target: flags.target ?? device.info.description, debugInfo: flags.debug };
      const binary =
        flags.source || isEmulated
          ? undefined
          : compile(flags.resume ? someStageOf(ir, settings) : ir, settings).binary;
      const key = createHash('sha1')
        .update(`${name} ${device.info.driver} ${flags.strict}`)
        .update(binary ?? ir ?? '')
        .digest('hex');
      if (passed.has(key)) return undefined;
      stage = 'build';
      using program = await (flags.source
        ? device.loadSource(source, { buildOptions: options.join(' ') })
        : device.load(binary ? { binary } : ir, { file: name }));
      const miss = await runTests(device, program, tests, flags.strict);
      if (!miss && flags['skip-passed']) appendFileSync(passedPath, `${key}\n`);
      const found = findings.splice(0);
      return miss ?? (found.length > 0 ? { stage: 'finding', cause: found.join('\n') } : undefined);
    } catch (error) {
      return error.name === 'VoluteError' ? { stage, cause: error.message } : { stage: 'fault', cause: error.stack };
    }
  };
}

async function withInput(program) {
  if (program.input) return program;
  const bitcode = await bitcodeOf(program, {
    clang: flags.clang ?? (flags.lift ? '19' : '22'),
    optimization: flags.opt,
    debug: isEmulated || flags.debug,
  });
  return { ...program, input: flags.lift ? runTool('llvm-spirv-19', ['-o', '-'], bitcode) : bitcode };
}

/** Gives the names of the programs that pass. */
async function runAll(programs, { args, driver, fromSource, report }) {
  const env = driver === 'system' ? process.env : environmentFor(driver);
  const queue = [...programs];
  const passes = [];
  const runners = Array.from({ length: Math.min(Number(flags.jobs), queue.length) }, async (_, index) => {
    const run = worker(fileURLToPath(import.meta.url), {
      args: [...args, '--worker'],
      env,
      timeout: 120_000,
      inDeno: driver === 'wgpu',
    });
    // Without a device this throws, and ends the whole run.
    const device = await run({});
    if (index === 0) console.error(`${programs.length} programs on ${device.name}, ${device.driver}`);
    for (let program = queue.shift(); program; program = queue.shift()) {
      const miss = await (fromSource ? Promise.resolve(program) : withInput(program)).then(
        (complete) => run(complete).catch((error) => ({ stage: 'crash', cause: error.message })),
        (error) => ({ stage: 'no-input', cause: String(error.stderr || error.message) }),
      );
      if (miss) report(program.name, miss);
      if (!miss || miss.stage === 'finding') passes.push(program.name);
    }
  });
  await Promise.all(runners);
  return passes.sort();
}

/** Some programs are wrong themselves, or are meant for one vendor. What a mature driver passes is a fair measure. */
async function referenceNames() {
  const path = join(toolsFolder, 'conformance-programs.txt');
  if (!existsSync(path)) {
    console.error("Finding, once, the programs that pass from source on Intel's driver");
    const options = { args: ['--source'], driver: 'intel', fromSource: true, report() {} };
    writeFileSync(path, `${(await runAll(piglitNames().map(piglitProgram), options)).join('\n')}\n`);
  }
  // This one writes past its buffers, and so crashes piglit's own runner.
  return linesOf(path).filter((name) => !name.endsWith('/clz-optimizations.cl'));
}

async function selectPrograms() {
  const chosen = (name, index) => name.includes(flags.only) && index % Number(flags.every) === 0;
  if (flags.from) return readPack(flags.from).filter(({ name }, index) => chosen(name, index));
  return (flags.list ? linesOf(flags.list) : await referenceNames()).filter(chosen).map(piglitProgram);
}

function reportMiss(name, { stage, cause }) {
  console.log(
    `${stage}\t${name}\t${cause
      .trim()
      .split(/\s*\n\s*/)
      .slice(0, 4)
      .join(' | ')
      .slice(0, 400)}`,
  );
}

async function main() {
  const programs = await selectPrograms();
  if (flags.pack) {
    for (const [index, program] of programs.entries()) programs[index] = await withInput(program);
    return writePack(flags.pack, programs);
  }
  const options = { args: process.argv.slice(2), driver: flags.driver, fromSource: flags.source, report: reportMiss };
  const { length } = await runAll(programs, options);
  console.log(`${length}/${programs.length} pass`);
  process.exitCode = length > 0 && length >= Number(flags.need ?? programs.length) ? 0 : 1;
}

if (flags.help) console.log(HELP);
else if (flags.worker) serve(programRunner());
else {
  await main().catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
}
