// A large module of IR whose kernels are compiled one by one, each when it is first used.
import { compile } from '../api/compile.ts';
import type { CompileResult } from '../api/result.ts';
import { separableKernels } from '../api/separable-kernels.ts';
import { findNamed, withSourceName } from '../front/builtins/source-names.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import type { EntryPoint, ProgramVariable } from '../target/reflection.ts';
import type { DriverKernel, DriverProgram, LazyRequest } from './driver.ts';

/** Each kernel reads the input again. A module with no more than these is compiled whole, as is one that uses more. */
const MOST_APART = 12;

class LazyProgram implements DriverProgram {
  readonly #request: LazyRequest;
  readonly #target: DeviceDescription;
  readonly #kernels: readonly { readonly name: string; readonly sourceName?: string }[];
  /** By the name of their one kernel. */
  readonly #parts = new Map<string, DriverProgram>();
  #whole: DriverProgram | undefined;
  #isReleased = false;

  constructor(request: LazyRequest, target: DeviceDescription, kernels: readonly string[]) {
    this.#request = request;
    this.#target = target;
    this.#kernels = kernels.map((name) => withSourceName({ name }));
  }

  get entryPoints(): readonly EntryPoint[] {
    // Once it is released, the driver may be gone.
    return (this.#isReleased ? this.#compile(undefined).reflection : this.#loadWhole()).entryPoints;
  }

  /** A module with a variable that can be written is not separable. */
  get variables(): readonly ProgramVariable[] {
    return [];
  }

  entryPoint(wanted: string): EntryPoint {
    const { name } = findNamed(this.#kernels, wanted, 'kernel');
    return findNamed(this.#programWith(name).entryPoints, name, 'kernel');
  }

  kernel(entry: EntryPoint): DriverKernel {
    return this.#programWith(entry.name).kernel(entry);
  }

  async takeStrayFlag(): Promise<boolean> {
    return (await Promise.all(this.#loaded().map((program) => program.takeStrayFlag?.()))).includes(true);
  }

  release(): void {
    this.#isReleased = true;
    for (const program of this.#loaded()) program.release();
  }

  #loaded(): DriverProgram[] {
    return [...this.#parts.values(), ...(this.#whole ? [this.#whole] : [])];
  }

  #programWith(kernel: string): DriverProgram {
    const known = this.#parts.get(kernel) ?? this.#whole;
    if (known || this.#parts.size >= MOST_APART) return known ?? this.#loadWhole();
    const part = this.#load([kernel]);
    this.#parts.set(kernel, part);
    return part;
  }

  #loadWhole(): DriverProgram {
    this.#whole ??= this.#load(undefined);
    return this.#whole;
  }

  #load(kernels: readonly string[] | undefined): DriverProgram {
    return this.#request.loadCompiled(this.#compile(kernels));
  }

  #compile(kernels: readonly string[] | undefined): CompileResult {
    const { ir, file } = this.#request;
    return compile(ir, { file, target: this.#target, kernels });
  }
}

/** Nothing where the module is better compiled whole. Throws `VoluteError` for what reading and importing refuse. */
export function lazyProgram(request: LazyRequest, target: DeviceDescription): DriverProgram | undefined {
  const { ir, file } = request;
  const kernels = separableKernels(ir, { file, target }, MOST_APART + 1);
  // The caller may reuse its bytes.
  return (
    kernels && new LazyProgram({ ...request, ir: typeof ir === 'string' ? ir : new Uint8Array(ir) }, target, kernels)
  );
}
