// The Khronos translator's flags. Each is honoured, or its help says why it cannot change the result.
import { type FlagValues, UsageError } from '../command.ts';
import { TARGET_FLAGS } from '../target-flags.ts';

export const FLAGS = {
  output: { short: 'o', value: 'FILE', help: "Where to write (default: the input's name with .spv, .spt or .ll)" },
  reverse: { short: 'r', help: 'Translate SPIR-V to LLVM IR: bitcode for a name with .bc, or through a link' },
  'spirv-ext': TARGET_FLAGS['spirv-ext'],
  'spirv-max-version': { value: '1.N', help: 'The highest SPIR-V version to write, or with -r to take' },
  'spirv-allow-unknown-intrinsics': { value: 'PREFIXES', help: 'Import unknown intrinsics: all, or those after a =' },
  'spirv-fp-contract': { value: 'on|off|fast', help: 'Let drivers fuse floats: as the IR says, never, or always' },
  'spirv-debug-info-version': {
    value: 'FORMAT',
    help: 'ocl-100 (the default; also for legacy) or nonsemantic-shader-100 (also for nonsemantic-shader-200)',
  },
  'spirv-allow-extra-diexpressions': {
    help: "Allow the translator's own operations in non-semantic debug expressions",
  },
  'spirv-mem2reg': { help: 'Turn private variables into values first' },
  'spirv-preserve-auxdata': { help: 'Carry attributes and metadata in NonSemantic.AuxData' },
  'spirv-lower-const-expr': { help: 'No effect: constant expressions in functions always become instructions' },
  'spirv-replace-fmuladd-with-ocl-mad': { help: 'No effect: llvm.fmuladd always becomes mad' },
  'spirv-tools-dis': { help: "Write SPIRV-Tools' text" },
  'spirv-text': { help: "Write the translator's own text" },
  'to-text': { help: "Turn a SPIR-V module into the translator's own text" },
  'spirv-target-env': { value: 'CL1.2|CL2.0|SPV-IR', help: 'With -r: the builtins to write' },
  'spirv-builtin-format': { value: 'function|global', help: 'With -r and SPV-IR: the form of built-in variables' },
  'spirv-gen-kernel-arg-name-md': { help: 'With -r: write kernel_arg_name even where no argument has a name' },
  'spec-const': {
    value: "'ID:TYPE:VALUE …'",
    help: 'With -r: values of spec constants; TYPE is i1 to i64 or f16 to f64',
  },
  'spec-const-info': { help: 'List the spec constants of a SPIR-V module' },
  version: { help: 'Print the version' },
} as const;

export type TranslatorFlags = FlagValues<typeof FLAGS>;

const SWITCHES = Object.entries(FLAGS).flatMap(([name, flag]) => ('value' in flag ? [] : `--${name}`));

/** LLVM's tools take a long flag with one dash too, a switch with `=true`, and the intrinsics flag without a value. */
export function respell(argument: string): string {
  return argument
    .replace(/^-(?=[a-z][\w-])/, '--')
    .replace(/^(.+)=(true|1)$/i, (whole, name) => (SWITCHES.includes(name) ? name : whole))
    .replace(/^(--spirv-allow-unknown-intrinsics)$/, '$1=')
    .replace(/^-o=/, '-o');
}

/** The value of a flag that takes one of a few. The first is the default. */
export function choiceOf<const Choice extends string>(
  flags: TranslatorFlags,
  name: keyof TranslatorFlags,
  choices: readonly Choice[],
): Choice {
  const given = flags[name] ?? choices[0];
  const choice = choices.find((known) => known === given);
  if (choice === undefined) throw new UsageError(`--${name} takes ${choices.join(', ')}, not '${given}'`);
  return choice;
}

export function highestVersion({ 'spirv-max-version': version }: TranslatorFlags): string | undefined {
  if (version === undefined || /^1\.[0-6]$/.test(version)) return version;
  throw new UsageError(`--spirv-max-version takes 1.0 to 1.6, not '${version}'`);
}
