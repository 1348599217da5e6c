// The steps from an IR module to SPIR-V. The caller brings the back end, so that the command line loads only one.

import { importModule } from '../front/import/index.ts';
import { orderBlocks } from '../ir/cfg.ts';
import { DeferralFailed } from '../ir/deferral.ts';
import type { Module } from '../ir/module.ts';
import { Verifier } from '../ir/verify.ts';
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
  module.eachFunction((fn) => {
    const graph = verifier.verifyFunction(fn);
    if (graph) orderBlocks(fn, graph);
  });
  throwProblems(module);
  return module;
}

/** Gives a checked module, which has deferred kernels only if `defers`. */
export type IrSource = (defers: boolean) => Module;

export interface Compiled {
  /** What is left of it, for its doubts. */
  readonly module: Module;
  readonly binary: Uint8Array;
}

export function compileIr(
  read: IrSource,
  environment: TargetEnvironment,
  backEnd: BackEnd,
  options: BackEndOptions = {},
): Compiled {
  const compileModule = (module: Module): Compiled => {
    importModule(module, environment);
    const binary = backEnd(module, environment, options);
    throwProblems(module);
    return { module, binary: binary as Uint8Array };
  };
  try {
    return compileModule(read(true));
  } catch (error) {
    if (!(error instanceof DeferralFailed)) throw error;
    return compileModule(read(false));
  }
}
