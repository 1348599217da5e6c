// The steps from an IR module to SPIR-V. The caller brings the back end, so that the command line loads only one.
import { orderBlocks } from '../ir/cfg.ts';
import type { Module } from '../ir/module.ts';
import { Verifier } from '../ir/verify.ts';
import { importModule } from '../passes/import/index.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { throwProblems } from './problems.ts';

export interface BackEndOptions {
  /** For OpenCL: unknown intrinsics that start with one of these become imports. */
  readonly allowUnknownIntrinsics?: string[];
}

/** How SPIR-V is lifted when it is the input of a compilation. */
export const RECOMPILING = { builtins: 'spirv', recompile: true } as const;

/** Records problems in the module, and then need not give a binary. */
export type BackEnd = (
  module: Module,
  environment: TargetEnvironment,
  options: BackEndOptions,
) => Uint8Array | undefined;

/** Refuses a module that is not well formed, and brings it into the form that passes require. */
export function checkModule(module: Module): Module {
  const verifier = new Verifier(module);
  verifier.verifyGlobals();
  for (const fn of module.functions) if (verifier.verifyFunction(fn)) orderBlocks(fn);
  throwProblems(module);
  return module;
}

/** Requires a checked module, and uses it up. */
export function compileModule(
  module: Module,
  environment: TargetEnvironment,
  backEnd: BackEnd,
  options: BackEndOptions = {},
): Uint8Array {
  importModule(module, environment);
  const binary = backEnd(module, environment, options);
  throwProblems(module);
  return binary as Uint8Array;
}
