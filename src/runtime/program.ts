// A loaded module, whose kernels can be launched.
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { EntryPoint } from '../target/reflection.ts';
import type { BoundArgument, BufferRange, Driver, DriverKernel, DriverProgram, Launch } from './driver.ts';
import { type ArgumentBinder, argumentBinder, type BindingScope } from './parameters.ts';
import { Resource } from './resource.ts';
import { bytesOf } from './scalars.ts';
import type { KernelSignatures, LaunchOptions, TypedArray } from './types.ts';
import { checkedLaunch, checkLocalMemory } from './work-size.ts';

const NAMES_SHOWN = 10;

interface Kernel {
  readonly entry: EntryPoint;
  readonly driverKernel: DriverKernel;
  readonly bind: ArgumentBinder;
}

/** Gives the typed arrays among one launch's arguments a place on the device. */
class HostArrays implements BindingScope {
  readonly owned: ReadonlySet<Resource>;
  readonly #driver: Driver;
  readonly #borrowed = new Map<TypedArray, BufferRange>();

  constructor(driver: Driver, owned: ReadonlySet<Resource>) {
    this.#driver = driver;
    this.owned = owned;
  }

  borrow(array: TypedArray): BufferRange {
    const known = this.#borrowed.get(array);
    if (known) return known;
    const range = { buffer: this.#driver.createBuffer(array.byteLength), offset: 0, size: array.byteLength };
    this.#borrowed.set(array, range);
    if (array.length > 0) range.buffer.write(bytesOf(array), 0);
    return range;
  }

  /** Settles when the queued work is done and the arrays hold its results. */
  copyBack(): Promise<void> {
    if (this.#borrowed.size === 0) return this.#driver.finish();
    const reads = [...this.#borrowed].map(([array, { buffer }]) => array.length > 0 && buffer.read(bytesOf(array), 0));
    return Promise.all([...reads, this.#driver.finish()]).then(() => undefined);
  }

  release(): void {
    if (this.#borrowed.size === 0) return;
    for (const { buffer } of this.#borrowed.values()) buffer.release();
    this.#borrowed.clear();
  }
}

export function findEntryPoint(entryPoints: readonly EntryPoint[], name: string): EntryPoint {
  const entry = entryPoints.find((candidate) => candidate.name === name);
  if (entry) return entry;
  const names = entryPoints.map((candidate) => candidate.name);
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  const hint = suggestion(name, names) || `; it has ${names.slice(0, NAMES_SHOWN).join(', ') || 'none'}${more}`;
  return refuse(`the module has no kernel '${name}'${hint}`);
}

export class Program<Kernels extends KernelSignatures = KernelSignatures> extends Resource {
  readonly entryPoints: readonly EntryPoint[];
  readonly #program: DriverProgram;
  readonly #hostArrays: HostArrays;
  readonly #kernels = new Map<string, Kernel>();

  /** @internal */
  constructor(owned: Set<Resource>, driver: Driver, program: DriverProgram) {
    super(owned, () => program.release());
    this.entryPoints = program.entryPoints;
    this.#program = program;
    this.#hostArrays = new HostArrays(driver, owned);
  }

  /**
   * Queues a launch, and throws at once if its arguments are wrong. Work runs in the order queued, so the promise
   * need not be awaited unless typed arrays are to receive results.
   */
  launch<Name extends keyof Kernels & string>(name: Name, options: LaunchOptions, args: Kernels[Name]): Promise<void> {
    return this.#withArguments(name, options, args, (kernel, launch, bound) => {
      kernel.launch(launch, bound);
      return this.#hostArrays.copyBack();
    });
  }

  /** Has the driver compile, on another thread, what the first such launch would have it compile on this one. */
  prepare<Name extends keyof Kernels & string>(name: Name, options: LaunchOptions, args: Kernels[Name]): Promise<void> {
    return this.#withArguments(name, options, args, (kernel, launch, bound) => kernel.prepare(launch, bound));
  }

  #withArguments(
    name: string,
    options: LaunchOptions,
    args: readonly unknown[],
    use: (kernel: DriverKernel, launch: Launch, bound: readonly BoundArgument[]) => Promise<void>,
  ): Promise<void> {
    this.requireLive('program');
    const { entry, driverKernel, bind } = this.#kernels.get(name) ?? this.#addKernel(name);
    const launch = checkedLaunch(entry, options, driverKernel.limits);
    try {
      const bound = bind(args, this.#hostArrays);
      checkLocalMemory(entry, bound, driverKernel.limits);
      return use(driverKernel, launch, bound);
    } finally {
      this.#hostArrays.release();
    }
  }

  #addKernel(name: string): Kernel {
    const entry = findEntryPoint(this.entryPoints, name);
    if (entry.executionModel !== 'Kernel' && entry.executionModel !== 'GLCompute') {
      refuse(`'${name}' is a ${entry.executionModel} shader; only kernels and compute shaders can be launched`);
    }
    const kernel = { entry, driverKernel: this.#program.kernel(entry), bind: argumentBinder(entry) };
    this.#kernels.set(name, kernel);
    return kernel;
  }
}
