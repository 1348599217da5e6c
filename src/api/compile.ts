import { compileOpenCl } from '../back/opencl/index.ts';
import { compileVulkan } from '../back/vulkan/index.ts';
import { readModule } from '../front/llvm/read.ts';
import type { Module } from '../ir/module.ts';
import { lowerAbi } from '../passes/abi/lower-abi.ts';
import { isSpirvBinary } from '../spirv/reader.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { liftModule } from '../tools/lift/index.ts';
import { settleDoubts } from './doubts.ts';
import { checkModule, compileIr, type IrSource, RECOMPILING } from './pipeline.ts';
import { type CompileResult, resultOf } from './result.ts';

export interface CompileOptions extends TargetChoice {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** Applies clang's calling convention first, for IR that passes aggregates by value. */
  readonly lowerAbi?: boolean;
}

/** The checked IR of any input that `compile` takes. */
export function readIr(input: string | Uint8Array, file: string, defers = false): Module {
  const isSpirv = typeof input !== 'string' && isSpirvBinary(input);
  return checkModule(isSpirv ? liftModule(input, file, RECOMPILING) : readModule(input, file, { defers }));
}

/** Compiles LLVM IR, as text or bitcode, or retargets an OpenCL SPIR-V module. Throws `VoluteError` if the input is refused. */
export function compile(input: string | Uint8Array, options: CompileOptions = {}): CompileResult {
  const environment = resolveTarget(options);
  const file = options.file ?? '<input>';
  const read: IrSource = (defers) => (options.lowerAbi ? lowerAbi(readIr(input, file)) : readIr(input, file, defers));
  const { module, binary } = compileIr(read, environment, environment.api === 'vulkan' ? compileVulkan : compileOpenCl);
  if (module.doubts.length > 0) settleDoubts(module, environment, binary);
  return resultOf(binary);
}
