// An input compiled for a target.
import { jobOf } from '../../src/api/compile.ts';
import { compileJob, type Job } from '../../src/api/pipeline.ts';
import { type Diagnostic, reflect, validate } from '../../src/index.ts';
import type { Module } from '../../src/ir/module.ts';
import { forEachInstruction } from '../../src/ir/rewrite.ts';
import { compiled } from '../compile-job.ts';
import { isSource } from '../languages.ts';
import { diagnosticsOf, EDITED } from '../problems.ts';
import type { Request } from '../work.ts';
import type { Input } from './input.ts';

export type TargetOptions = Pick<Request, 'target' | 'allExtensions'>;

export interface Build {
  readonly binary: Uint8Array;
  readonly warnings: readonly Diagnostic[];
  /** The same code with the editor's line numbers, where that was made on the way. */
  readonly traced?: Uint8Array;
}

export const ANY_KERNEL: TargetOptions = { target: 'opencl', allExtensions: true };

function plainJob({ code, file }: Input, { target, allExtensions }: TargetOptions): Job {
  return jobOf(code, { file, target, extensions: allExtensions && target !== 'webgpu' ? '+all' : [] });
}

function withoutLines(module: Module): Module {
  for (const fn of module.functions) {
    fn.location = undefined;
    forEachInstruction(fn, (instruction) => {
      instruction.location = undefined;
    });
  }
  return module;
}

function withLinesOfText(module: Module): Module {
  for (const fn of module.functions) {
    forEachInstruction(fn, (instruction) => {
      const line = instruction.position < 0 ? undefined : module.source?.placeOf(instruction.position).line;
      instruction.location = line ? { file: EDITED, line, column: 0 } : undefined;
    });
  }
  return module;
}

/** A job whose instructions know the editor's lines, as far as the input has any. */
export function tracingJob(input: Input, options: TargetOptions): Job {
  const prepare = input.language === 'llvm' ? withLinesOfText : undefined;
  return { ...plainJob(input, options), prepare, notesLines: true };
}

/** A module that the target takes is left as it is. So is a shader that cannot be compiled anew, with the reason. */
function retargeted(input: Input, binary: Uint8Array, options: TargetOptions): Build {
  const { target } = options;
  const isShader = reflect(binary).api === 'vulkan';
  const suits = isShader
    ? target.startsWith('vulkan') && validate(binary, { target }).length === 0
    : target === 'opencl';
  if (suits) return { binary, warnings: [] };
  try {
    return compiled(plainJob(input, options));
  } catch (error) {
    if (!isShader || target === 'webgpu') throw error;
    const message = `this Vulkan module is shown as it is, since it cannot be compiled for ${target}: ${diagnosticsOf(error)[0].message}`;
    return { binary, warnings: [{ severity: 'warning', message }] };
  }
}

/** WebGPU and the emulator run kernels, so a compute shader is made into one. */
export function codeOfKernels(input: Input): string | Uint8Array {
  return input.module && reflect(input.module).api === 'vulkan'
    ? compiled(plainJob(input, ANY_KERNEL)).binary
    : input.code;
}

export function build(input: Input, options: TargetOptions): Build {
  if (input.module) return retargeted(input, input.module, options);
  const { binary, warnings } = compiled(plainJob(input, options));
  if (!isSource(input.language)) return { binary, warnings };
  // Line numbers give errors their place, but nobody asked for them in the module.
  const { output } = compileJob({ ...plainJob(input, options), prepare: withoutLines });
  return { binary: output, warnings, traced: binary };
}
