// piglit and darktable with full debug information, and as bitcode, judged by spirv-val, the Khronos translator and LLVM.
import { parseArgs } from 'node:util';
import { liftToBitcode } from '../../src/api/lift.ts';
import { compile, validate } from '../../src/index.ts';
import { bitcodeOf, darktableNames, darktableProgram, piglitNames, piglitProgram } from '../support/corpus.ts';
import {
  assertBitcodeEqualsText,
  assertSameCode,
  describedIn,
  missingFrom,
  translatedBack,
  verifiedText,
} from '../support/debug-info.ts';
import { runTool } from '../support/tools.ts';

const HELP = `Usage: npm run test:debug-info -- MODE… [--opt N] [--clang N] [--only TEXT] [--every N]

  valid        With -g, each program is valid for OpenCL and Vulkan, and has the code that it has without
  translator   llvm-spirv-19 -r reads the OpenCL module, and LLVM's verifier passes it with every variable and line
  lift         The same for 'lift'
  bitcode      LLVM 19 and 22 read the same in lift's bitcode as in its text, with and without debug information
`;

const text = (value) => ({ type: 'string', default: value });
const { values: flags, positionals: modes } = parseArgs({
  allowPositionals: true,
  options: { opt: text('2'), clang: text('22'), only: text(''), every: text('1') },
});

/** Throws, or gives counts to be summed. */
const CHECKS = {
  valid({ bitcode }) {
    for (const [target, environment] of [
      ['opencl', 'spv1.6'],
      ['vulkan1.3', 'vulkan1.3'],
    ]) {
      const { binary } = compile(bitcode, { target, debugInfo: true });
      runTool('spirv-val', ['--target-env', environment, '-'], binary);
      const [fault] = validate(binary, { target: environment });
      if (fault) throw new Error(fault.message);
      assertSameCode(binary, compile(bitcode, { target }).binary);
    }
  },
  translator(program) {
    try {
      return compareWithInput(program, translatedBack(program.described()));
    } catch (error) {
      if (error.missing) throw error;
      // Not a matter of debug information, if it fails on the module without any too.
      try {
        translatedBack(compile(program.bitcode).binary);
      } catch {
        return { passed: 0, 'that it cannot read without -g either': 1 };
      }
      throw error;
    }
  },
  lift: (program) => compareWithInput(program, verifiedText('22', liftToBitcode(program.described()))),
  bitcode({ bitcode, described }) {
    for (const binary of [compile(bitcode).binary, described()]) assertBitcodeEqualsText(binary);
  },
};

function compareWithInput({ bitcode }, after) {
  const [wanted, found] = [String(runTool('llvm-dis-22', ['-o', '-'], bitcode)), after].map(describedIn);
  const missing = ['variables', 'lines'].flatMap((kind) => missingFrom(found[kind], wanted[kind]));
  if (missing.length > 0)
    throw Object.assign(new Error(`${missing.length} are missing, such as ${missing[0]}`), { missing });
  return {
    variables: wanted.variables.size,
    lines: wanted.lines.size,
    'variables with a location before': wanted.placed.size,
    'of those after': wanted.placed.size - missingFrom(found.placed, wanted.placed).length,
  };
}

if (modes.length === 0 || !modes.every((mode) => Object.hasOwn(CHECKS, mode))) {
  console.error(HELP);
  process.exit(2);
}

const programs = [...piglitNames().map(piglitProgram), ...darktableNames().map(darktableProgram)]
  .filter(({ suite, name }) => `${suite}/${name}`.includes(flags.only))
  .filter((_, index) => index % Number(flags.every) === 0);
const totals = new Map(modes.map((mode) => [mode, { passed: 0, failed: 0 }]));
let refused = 0;
for (const program of programs) {
  // Some of piglit's programs are for one vendor's compiler.
  const bitcode = await bitcodeOf(program, { clang: flags.clang, optimization: flags.opt, debug: true }).catch(
    () => {},
  );
  if (!bitcode) refused++;
  let binary: Uint8Array;
  const described = () => {
    binary ??= compile(bitcode, { debugInfo: true }).binary;
    return binary;
  };
  for (const [mode, total] of bitcode ? totals : []) {
    try {
      const counts = { passed: 1, ...CHECKS[mode]({ bitcode, described }) };
      for (const [name, count] of Object.entries(counts)) total[name] = (total[name] ?? 0) + count;
    } catch (error) {
      console.log(`${mode}\t${program.name}\t${(String(error.stderr ?? '') || error.message).split('\n')[0]}`);
      total.failed++;
      process.exitCode = 1;
    }
  }
}
console.log(`clang refuses ${refused} of ${programs.length}`);
for (const [mode, total] of totals) {
  const counts = Object.entries(total).map(([name, count]) => `${count} ${name}`);
  console.log(`${mode}: ${counts.join(', ')}`);
}
if (refused === programs.length) process.exitCode = 1;
