// A loaded module, whose kernels can be launched.

import { findNamed } from '../front/builtins/source-names.ts';
import { refuse } from '../support/diagnostic.ts';
import { type EntryPoint, isInitializer, type ProgramVariable } from '../target/reflection.ts';
import type { StructBuffer } from './buffer.ts';
import type { BoundArgument, Driver, DriverKernel, DriverProgram, Launch } from './driver.ts';
import { HostArrays } from './host-arrays.ts';
import {
  type ArgumentBinder,
  argumentBinder,
  type BindingScope,
  describeParameter,
  parametersOf,
} from './parameters.ts';
import { type Holdings, Resource } from './resource.ts';
import { StructType } from './struct-type.ts';
import type { AnyLaunchOptions, ArrayType, KernelSignatures, TypedArray } from './types.ts';
import { ProgramVariables } from './variables.ts';
import { optional, untilAborted, type Waits } from './waiting.ts';
import { checkedLaunch, checkLocalMemory } from './work-size.ts';

type ElementOf<Given> = Given extends StructBuffer<infer Struct> ? Struct : never;

/** A tuple's labels are no types, so only an index finds the struct's own. */
type StructAt<Tuple extends readonly unknown[], Parameter> = [ElementOf<Tuple[Parameter & number]>] extends [never]
  ? Record<string, unknown>
  : ElementOf<Tuple[Parameter & number]>;

interface Kernel {
  readonly entry: EntryPoint;
  readonly driverKernel: DriverKernel;
  readonly bind: ArgumentBinder;
  /** Whether it follows pointers that may lead out of its bound buffers. */
  readonly mayStray: boolean;
}

export class Program<Kernels extends KernelSignatures = KernelSignatures> extends Resource {
  readonly #program: DriverProgram;
  readonly #variables: ProgramVariables;
  readonly #waits: Waits;
  readonly #scope: BindingScope;
  readonly #kernels = new Map<string, Kernel>();

  /** @internal */
  constructor(holdings: Holdings, driver: Driver, waits: Waits, program: DriverProgram) {
    super(holdings, () => program.release());
    this.#program = program;
    this.#variables = new ProgramVariables(program);
    this.#waits = waits;
    this.#scope = { holdings, hostArrays: new HostArrays(driver) };
  }

  /** Compiles any kernel that has not been compiled yet. */
  get entryPoints(): readonly EntryPoint[] {
    return this.#program.entryPoints;
  }

  /** The program-scope variables that `write` and `read` reach. */
  get variables(): readonly ProgramVariable[] {
    return this.#program.variables ?? [];
  }

  /**
   * Queues a launch, and throws at once if its arguments are wrong. Work runs in the order queued, so the promise
   * need not be awaited unless arrays are to receive results.
   */
  launch<Name extends keyof Kernels & string>(
    name: Name,
    options: AnyLaunchOptions,
    args: Kernels[Name],
  ): Promise<void> {
    return this.#withArguments(name, options, args, (kernel, launch, bound) => {
      kernel.launch(launch, bound);
      if (this.#kernels.get(name)?.mayStray) this.#waits.include(this.#checkPointers(name));
      const results = this.#scope.hostArrays.copyBack(options.signal);
      const done = this.#waits.finish();
      return results ? optional(results.then(() => done)) : done;
    });
  }

  /** Compiles what the first such launch would compile, as far as possible on another thread. */
  prepare<Name extends keyof Kernels & string>(
    name: Name,
    options: AnyLaunchOptions,
    args: Kernels[Name],
  ): Promise<void> {
    return this.#withArguments(name, options, args, (kernel, launch, bound) => kernel.prepare(launch, bound));
  }

  /** The struct that a kernel's parameter is or points to, by the parameter's name or its index from 0. */
  structType<Name extends keyof Kernels & string, Parameter extends number | string>(
    kernel: Name,
    parameter: Parameter,
  ): StructType<StructAt<Kernels[Name], Parameter>> {
    this.requireLive('program');
    const parameters = parametersOf(this.#entryPoint(kernel));
    const index = typeof parameter === 'number' ? parameter : parameters.findIndex(({ name }) => name === parameter);
    const found = parameters[index] ?? refuse(`kernel '${kernel}' has no parameter '${parameter}'`);
    return new StructType(
      found.struct ?? refuse(`the module shows no struct for ${describeParameter(kernel, found, index)}`),
    );
  }

  /** Queues a copy of `data` into a variable, from element `start` of that kind of array on. */
  write(variable: string, data: TypedArray, start: number = 0): void {
    this.requireLive('program');
    this.#variables.write(variable, data, start);
  }

  /** The whole variable as it is after all the work queued so far. */
  async read<T extends TypedArray>(variable: string, type: ArrayType<T>): Promise<T> {
    this.requireLive('program');
    return this.#variables.read(variable, type);
  }

  #withArguments(
    name: string,
    options: AnyLaunchOptions,
    args: readonly unknown[],
    use: (kernel: DriverKernel, launch: Launch, bound: readonly BoundArgument[]) => Promise<void>,
  ): Promise<void> {
    this.requireLive('program');
    const { entry, driverKernel, bind } = this.#kernels.get(name) ?? this.#addKernel(name);
    const launch = checkedLaunch(entry, options, driverKernel.limits);
    try {
      const bound = bind(args, this.#scope);
      checkLocalMemory(entry, launch, bound, driverKernel.limits);
      const runs = !launch.global.includes(0) && !options.signal?.aborted;
      const done = runs ? use(driverKernel, launch, bound) : this.#waits.finish();
      const wait = options.signal ? optional(untilAborted(done, options)) : done;
      return driverKernel.outcome?.(wait) ?? wait;
    } finally {
      this.#scope.hostArrays.release();
    }
  }

  async #checkPointers(name: string): Promise<void> {
    if (!(await this.#program.takeStrayFlag?.())) return;
    refuse(
      `kernel '${name}' followed a pointer into no buffer among its arguments; on this target, pass that buffer too`,
    );
  }

  #entryPoint(name: string): EntryPoint {
    return this.#program.entryPoint?.(name) ?? findNamed(this.entryPoints, name, 'kernel');
  }

  #addKernel(name: string): Kernel {
    const entry = this.#entryPoint(name);
    if (entry.executionModel !== 'Kernel' && entry.executionModel !== 'GLCompute') {
      refuse(`'${name}' is a ${entry.executionModel} shader; only kernels and compute shaders can be launched`);
    }
    const kernel = this.#kernels.get(entry.name) ?? {
      entry,
      driverKernel: this.#program.kernel(entry),
      bind: argumentBinder(entry),
      mayStray: entry.abi?.implicit.some(({ kind }) => kind === 'stray-flag') ?? false,
    };
    this.#kernels.set(name, kernel).set(entry.name, kernel);
    return kernel;
  }
}

/** Runs the constructors of the program's objects. */
export async function initialized<Kernels extends KernelSignatures>(
  program: Program<Kernels>,
): Promise<Program<Kernels>> {
  for (const { name, arguments: parameters } of program.entryPoints) {
    if (isInitializer(name) && parameters.length === 0) await (program as Program).launch(name, { global: 1 }, []);
  }
  return program;
}
