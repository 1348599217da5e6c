// From LLVM IR or SPIR-V to what the emulator runs.
import type { CompiledProgram } from '../back/emulator/compiled.ts';
import { emulatorEnvironment } from '../back/emulator/environment.ts';
import { emulatorBackEnd } from '../back/emulator/index.ts';
import type { SpecValues } from '../back/emulator/lower/spec-constants.ts';
import type { Module } from '../ir/module.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { compileJob, RECOMPILING } from './pipeline.ts';

export interface EmulationOptions {
  readonly file: string;
  readonly checks: boolean;
  readonly kernels?: readonly string[];
  readonly specConstants?: SpecValues;
}

export interface EmulatedModule extends CompiledProgram, Pick<Module, 'file' | 'source'> {}

export async function compileForEmulator(
  input: string | Uint8Array,
  options: EmulationOptions,
): Promise<EmulatedModule> {
  const lifter = typeof input !== 'string' && isSpirvBinary(input) ? await import('../tools/lift/index.ts') : undefined;
  const { module, output } = compileJob({
    input,
    file: options.file,
    kernels: options.kernels,
    // With checks, every access that the source makes must be seen.
    optimizer: !options.checks,
    environment: emulatorEnvironment(),
    backEnd: emulatorBackEnd(options.checks, options.specConstants),
    read: lifter && ((binary, file): Module => lifter.liftModule(binary, file, RECOMPILING)),
  });
  return { ...output, file: module.file, source: module.source };
}
