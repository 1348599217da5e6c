import { Verifier } from '../analysis/verify/index.ts';
import { DebugSpeller } from '../front/llvm/debug/spell.ts';
import { ModuleWriter } from '../front/llvm/print/module.ts';
import { writeBitcode } from '../front/llvm/write/module.ts';
import type { IrFunction } from '../ir/module.ts';
import { numberValues } from '../ir/rewrite.ts';
import { type LiftOptions as LifterOptions, type Lifting, startLifting } from '../tools/lift/index.ts';
import { throwProblems } from './problems.ts';

export interface LiftOptions {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** How builtins are named: as in OpenCL C where it has them (the default), or all as `__spirv_…`. */
  readonly builtins?: 'opencl' | 'spirv';
  /** Values by SpecId. The other spec constants take their defaults. */
  readonly specConstants?: ReadonlyMap<number, string | number | bigint | boolean>;
}

type FileLiftOptions = LifterOptions & Pick<LiftOptions, 'file'>;

function* checkedBodies({ module, bodies }: Lifting): Generator<IrFunction> {
  const speller = module.debugInfo && new DebugSpeller(module, module.debugInfo);
  const verifier = new Verifier(module);
  for (const fn of bodies) {
    if (!verifier.verifyFunction(fn)) continue;
    speller?.spellBody(fn);
    yield fn;
  }
  verifier.verifyGlobals();
  throwProblems(module);
}

/** Each body is fit to be written when it comes, and the module when they have run out. */
function startLiftingToWrite(binary: Uint8Array, { file = '<input>', ...options }: FileLiftOptions): Lifting {
  const lifting = startLifting(binary, file, { ...options, keepsDebugInfo: true });
  return { module: lifting.module, bodies: checkedBodies(lifting) };
}

/** The IR as ASCII bytes. */
export function liftToBytes(binary: Uint8Array, options: FileLiftOptions = {}): Uint8Array {
  const { module, bodies } = startLiftingToWrite(binary, options);
  const writer = new ModuleWriter(module, { expectedBytes: binary.length * 3 });
  // One body at a time, since keeping them all would cost more in garbage collection than lifting does.
  for (const fn of bodies) {
    // The printer is quickest on values whose ids are in order.
    numberValues(fn);
    writer.function(fn);
    fn.blocks = [];
  }
  return writer.finish();
}

/** As `lift`, but gives bitcode that LLVM 17 to 22 read. */
export function liftToBitcode(binary: Uint8Array, options: FileLiftOptions = {}): Uint8Array {
  const { module, bodies } = startLiftingToWrite(binary, options);
  Array.from(bodies);
  return writeBitcode(module);
}

/** Translates kernels or compute shaders to LLVM IR text. Throws `VoluteError` if the input is refused. */
export function lift(binary: Uint8Array, { file, builtins, specConstants }: LiftOptions = {}): string {
  return new TextDecoder().decode(liftToBytes(binary, { file, builtins, specConstants }));
}
