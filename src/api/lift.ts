import { verifyModule } from '../ir/verify.ts';
import { liftModule } from '../lift/index.ts';
import { printModule } from '../llvm/print/module.ts';
import { throwProblems } from './problems.ts';

export interface LiftOptions {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** How builtins are named: as in OpenCL C where it has them (the default), or all as `__spirv_…`. */
  readonly builtins?: 'opencl' | 'spirv';
  /** Values by SpecId. The other spec constants take their defaults. */
  readonly specConstants?: ReadonlyMap<number, string | number | bigint | boolean>;
}

/** Translates a Kernel module to LLVM IR text. Throws `VoluteError` if the input is refused. */
export function lift(binary: Uint8Array, { file = '<input>', builtins, specConstants }: LiftOptions = {}): string {
  const module = liftModule(binary, file, { builtins, specConstants });
  verifyModule(module);
  throwProblems(module);
  return printModule(module);
}
