import { basename, extname } from 'node:path';
import { defineCommand, UsageError } from '../command.ts';
import { FRONT_END_FLAGS, readFrontEndFlags } from '../compile-flags.ts';
import { extensionOf } from '../input-kind.ts';
import { readSpecConstFlags } from '../spec-const-flag.ts';
import { givesWgsl, readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

/** Text goes to standard output, and a binary to the current folder under the input's name. */
function defaultOutput(input: string, asText: boolean, extension: string): string {
  return asText || input === '-' ? '-' : `${basename(input, extname(input))}${extension}`;
}

export const command = defineCommand({
  usage: 'IN [-o OUT], or IN... -o OUT, or IN... --out-dir FOLDER',
  example: 'volute compile blur.ll --target vulkan1.3 -o blur.spv',
  flags: {
    output: { short: 'o', value: 'FILE', help: "Where to write (default: the input's name with .spv or .wgsl)" },
    text: { short: 'S', help: 'Write SPIR-V text, by default to standard output' },
    ...TARGET_FLAGS,
    debug: { short: 'g', help: 'Keep all debug information: types, scopes and variables, and not only lines' },
    kernel: { short: 'k', value: 'NAME', multiple: true, help: 'Compile only this kernel and what it reaches' },
    'spec-const': { value: 'ID=VALUE', multiple: true, help: 'Fix a specialization constant of a SPIR-V input' },
    'out-dir': { value: 'FOLDER', help: 'Compile many files or folders into this one' },
    jobs: { short: 'j', value: 'N', help: 'Threads for --out-dir (default: one for each core)' },
    depfile: { value: 'FILE', help: 'Also write the headers that were read, for Make and Ninja' },
    watch: { help: 'Stay, and compile again whenever the input or a header changes' },
    ...FRONT_END_FLAGS,
    'print-after': { value: 'PASS', multiple: true, help: "Show the IR after this pass, or after 'all'" },
    'verify-each': { help: 'Check the IR after each pass' },
    'time-passes': { help: 'Show how long each pass took' },
  },
  async run(inputs, flags): Promise<number | undefined> {
    const { output, text: asText = false, 'out-dir': folder, jobs, depfile, watch } = flags;
    if (inputs.length === 0) throw new UsageError('no input file given');
    if (jobs !== undefined && !/^[1-9]\d*$/.test(jobs))
      throw new UsageError(`--jobs takes a positive number, not '${jobs}'`);
    const impliedTarget = extensionOf(output ?? '') === '.wgsl' ? 'webgpu' : undefined;
    const target = await readTargetFlags({ ...flags, target: flags.target ?? impliedTarget });
    const { 'print-after': printed, 'verify-each': verifyEach, 'time-passes': timePasses } = flags;
    const printAfter = printed && (await (await import('../pass-flags.ts')).readPassNames(printed, target, ['all']));
    const options = {
      ...target,
      ...readFrontEndFlags(flags),
      kernels: flags.kernel,
      debugInfo: flags.debug,
      specConstants: Object.fromEntries(readSpecConstFlags(flags['spec-const'])),
      asText,
      printAfter,
      verifyEach,
      timePasses,
    };
    if (folder !== undefined) {
      if (output !== undefined) throw new UsageError('give either -o or --out-dir');
      if (depfile !== undefined || watch)
        throw new UsageError('--depfile and --watch go with one input, not with --out-dir');
      return (await import('../compile-many.ts')).compileMany(inputs, folder, options, jobs ? Number(jobs) : undefined);
    }
    if (inputs.length > 1 && output === undefined && !asText)
      throw new UsageError('several inputs need --out-dir, or -o to link them into one module');
    const isWgsl = givesWgsl(target);
    const job = {
      input: inputs[0],
      output: output ?? defaultOutput(inputs[0], asText, isWgsl ? '.wgsl' : '.spv'),
      depfile,
    };
    if ((depfile !== undefined || watch) && (job.input === '-' || job.output === '-'))
      throw new UsageError('--depfile and --watch need a named input and output');
    if (job.output === '-' && !asText && !isWgsl && process.stdout.isTTY)
      throw new UsageError('a binary would garble the terminal: give -o FILE, or -S for text');
    const linking = { ...options, linked: inputs.slice(1) };
    if (watch) return (await import('../watch.ts')).watch(job, linking);
    await (await import('../compile-job.ts')).runJob(job, linking);
    return undefined;
  },
});
