// Stands in for the Khronos translator, so that clang's driver, PoCL and build scripts can call Volute as it.
import { extname } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { defineCommand, singleInput, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { releaseInput } from '../kept-inputs.ts';
import { FLAGS, respell, type TranslatorFlags } from '../translator/flags.ts';
import { isCalledAsTranslator } from '../translator/link-name.ts';

/** Each chooses what the command writes. */
const MODES = ['reverse', 'spec-const-info', 'to-text', 'spirv-text', 'spirv-tools-dis'] as const;

function checkModes(flags: TranslatorFlags): void {
  const [first, second] = MODES.filter((mode) => flags[mode]);
  if (second) throw new UsageError(`'--${first}' and '--${second}' cannot be used together`);
  if (flags['spec-const'] !== undefined && !flags.reverse) throw new UsageError("'--spec-const' needs '-r'");
}

function outputFor(input: string, flags: TranslatorFlags): string {
  if (flags.output !== undefined) return flags.output;
  if (input === '-' || flags['spec-const-info']) return '-';
  const lifted = isCalledAsTranslator() ? '.bc' : '.ll';
  const extension = flags.reverse ? lifted : flags['spirv-text'] || flags['to-text'] ? '.spt' : '.spv';
  return input.slice(0, input.length - extname(input).length) + extension;
}

/** Scripts that name Volute count on text, and builds that call the translator on bitcode. */
function liftsToText(output: string): boolean {
  if (!isCalledAsTranslator()) return !/\.bc$/i.test(output);
  return output === '-' ? process.stdout.isTTY : /\.ll$/i.test(output);
}

async function resultFor(input: string, output: string, flags: TranslatorFlags): Promise<string | Uint8Array> {
  const [file, bytes] = [displayName(input), await readInput(input)];
  if (flags['spec-const-info'])
    return (await import('../translator/spec-constants.ts')).describeSpecConstants(bytes, file);
  if (flags.reverse)
    return (await import('../translator/reverse.ts')).translateBack(file, bytes, flags, liftsToText(output));
  const binary = flags['to-text']
    ? bytes
    : await (await import('../translator/forward.ts')).translate(input, bytes, flags);
  if (flags['spirv-tools-dis']) return (await import('../../spirv/text/disassemble.ts')).disassemble(binary);
  if (!flags['spirv-text'] && !flags['to-text']) return binary;
  return (await import('../../spirv/text/translator-text.ts')).translatorText(binary, file);
}

export const command = defineCommand({
  usage: 'IN [-o OUT] [-r]',
  example: 'volute llvm-spirv kernel.bc --spirv-ext=+all -o kernel.spv',
  flags: FLAGS,
  respell,
  async run(inputs, flags): Promise<void> {
    if (flags.version) return writeOutput('-', `volute ${manifest.version}, standing in for llvm-spirv\n`);
    checkModes(flags);
    const input = inputs.length === 0 ? '-' : singleInput(inputs);
    const output = outputFor(input, flags);
    const result = await resultFor(input, output, flags);
    // For AMD's flavour, clang 19 links bitcode into the final output's name, and has it translated in place.
    const isInPlace = flags.output === input && !MODES.some((mode) => flags[mode]);
    if (isInPlace && !(await import('../input-kind.ts')).isCompilable(input)) releaseInput(input);
    writeOutput(output, result);
  },
});
