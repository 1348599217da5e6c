// A module that has been compiled to WebAssembly, with its variables.
import { compileForEmulator, type EmulatedModule } from '../../api/emulate.ts';
import { Address, type Host, LARGEST_SUB_GROUP, type Sweep } from '../../back/emulator/machine.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, type ProgramVariable, shownName } from '../../target/reflection.ts';
import type { BoundArgument, DriverKernel, DriverProgram, GroupLimits, Launch, LoadRequest } from '../driver.ts';
import { type Finding, FindingsError } from '../findings.ts';
import { chooseLocalSize } from '../work-size.ts';
import { inputOf } from './input.ts';
import { EmulatedBuffer, type Machine } from './memory.ts';
import { placedInSource, placeOf } from './places.ts';
import { printedBytes } from './printf.ts';
import { Region } from './regions.ts';
import { type LoadedKernel, Run } from './run.ts';
import { type Exports, WebAssembly } from './webassembly.ts';

const DEFAULT_SUB_GROUP_SIZE = 32;
const LIMITS: GroupLimits = { invocations: 1024, size: [1024, 1024, 1024], localBytes: 1 << 20 };
const HELD_TEXT = 1 << 16;
/** A call takes about as long as that many instructions. */
const STEPS_OF_PRINTF = 1000n;

export class EmulatedProgram implements DriverProgram {
  readonly entryPoints: readonly EntryPoint[];
  readonly variables: readonly ProgramVariable[];
  readonly #machine: Machine;
  readonly #request: LoadRequest;
  readonly #module: EmulatedModule;
  readonly #buffers: EmulatedBuffer[] = [];
  readonly #variables = new Map<number, Region>();
  readonly #utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
  /** What `onFinding` has been told. */
  readonly #told = new Set<string>();
  #exports: Exports = {};
  #printed = '';
  /** Only set while it runs, which is the only time that the host is called. */
  #run!: Run;

  private constructor(machine: Machine, request: LoadRequest, module: EmulatedModule) {
    this.entryPoints = module.kernels.map(({ entry }) => entry);
    this.variables = module.variables.flatMap(({ reflection }) => reflection ?? []);
    this.#machine = machine;
    this.#request = request;
    this.#module = module;
  }

  static async load(machine: Machine, request: LoadRequest): Promise<EmulatedProgram> {
    const { file = '<input>', kernels } = request;
    const { input, specConstants } = await inputOf(request);
    const { options } = machine;
    const module = await compileForEmulator(input, {
      file,
      kernels,
      checks: options.checks ?? true,
      specConstants,
    }).catch((error: unknown) => Promise.reject(placedInSource(error, request.readSource ?? options.readSource)));
    const program = new EmulatedProgram(machine, request, module);
    const imports = { host: { ...program.#host() }, machine: { memory: machine.heap.memory } };
    program.#exports = (await WebAssembly.instantiate(module.wasm, imports)).instance.exports;
    program.#placeVariables();
    return program;
  }

  kernel(entry: EntryPoint): DriverKernel {
    const { kernels, sites, followsCuda } = this.#module;
    const { queue, options } = this.#machine;
    const { readSource = options.readSource } = this.#request;
    const index = this.entryPoints.indexOf(entry);
    const kernel: LoadedKernel = {
      entry,
      compiled: kernels[index],
      sweep: this.#exports[index] as Sweep,
      sources: { sites, placeOf: (site) => placeOf(site, this.#module, readSource) },
      variables: this.#variables,
      checks: options.checks ?? true,
      followsCuda,
    };
    if ((entry.subGroupSize ?? 0) > LARGEST_SUB_GROUP) {
      refuse(
        `kernel '${shownName(entry)}' requires larger sub-groups than the emulator's limit of ${LARGEST_SUB_GROUP}`,
      );
    }
    return {
      limits: LIMITS,
      outcome: (done: Promise<void>): Promise<void> => queue.outcome(done),
      prepare: (): Promise<void> => Promise.resolve(),
      launch: (launch: Launch, args: readonly BoundArgument[]): void => {
        const kept = args.map((argument) => (argument instanceof Uint8Array ? new Uint8Array(argument) : argument));
        queue.addLaunch(this.#launch(kernel, launch, kept));
      },
    };
  }

  variable(variable: ProgramVariable): EmulatedBuffer {
    return this.#buffers[this.#module.variables.findIndex(({ reflection }) => reflection === variable)];
  }

  release(): void {
    for (const buffer of this.#buffers) buffer.release();
  }

  *#launch(kernel: LoadedKernel, launch: Launch, args: readonly BoundArgument[]): Iterable<void> {
    const { options } = this.#machine;
    const local = launch.local ?? chooseLocalSize(launch.global, LIMITS);
    const subGroupSize = kernel.entry.subGroupSize ?? options.subGroupSize ?? DEFAULT_SUB_GROUP_SIZE;
    const run = new Run(this.#machine, kernel, { ...launch, local, subGroupSize }, args);
    this.#run = run;
    try {
      yield* run.groups();
    } finally {
      this.#flush();
    }
    const { findings, isStopped } = run;
    if (options.onFinding) for (const finding of findings) this.#tell(finding, options.onFinding);
    if (findings.length > 0 && (isStopped || !options.onFinding)) throw new FindingsError(findings);
  }

  #flush(): void {
    if (this.#printed) this.#request.print(this.#printed);
    this.#printed = '';
  }

  #tell(finding: Finding, listener: (finding: Finding) => void): void {
    const { kernel, kind, variable, places } = finding;
    const key = JSON.stringify([kernel, kind, variable, places.map(({ file, line }) => `${file}:${line}`).sort()]);
    if (!this.#told.has(key)) listener(finding);
    this.#told.add(key);
  }

  #host(): Host {
    const { heap } = this.#machine;
    return {
      load: (site, high, low, size, align, isVolatile) =>
        this.#run.checker.load(site, high, low, size, align, isVolatile),
      store: (site, high, low, size, align, isVolatile) =>
        this.#run.checker.store(site, high, low, size, align, isVolatile),
      atomic: (site, high, low, size, effect, scope, order) =>
        this.#run.checker.atomic(site, high, low, size, effect, scope, order),
      subscript: (site, high, low, index, length) => this.#run.checker.subscript(site, high, low, index, length),
      fence: (_, scope, semantics) => this.#run.checker.fence(scope, semantics),
      fault: (site, fault) => this.#run.fault(site, fault),
      uninitialized: (site, use, origin) => this.#run.uninitialized(site, use, origin),
      printf: (site, _, format) => {
        const bytes = printedBytes(heap, format >>> 0, this.#module.sites[site].label);
        this.#printed += this.#utf8.decode(bytes, { stream: true });
        if (this.#printed.length > HELD_TEXT) this.#flush();
        heap.view.setBigInt64(
          Address.StepsLeft,
          heap.view.getBigInt64(Address.StepsLeft, true) - STEPS_OF_PRINTF,
          true,
        );
      },
      sample: (site, image, kind, sampler, x, y, z) => this.#run.images[image].sample(site, kind, sampler, x, y, z),
      fetch: (site, image, kind, sampler, x, y, z) => this.#run.images[image].fetch(site, kind, sampler, x, y, z),
      write: (site, image, kind, x, y, z) => this.#run.images[image].write(site, kind, x, y, z),
      query: (_, image, property) => this.#run.images[image].query(property),
      clock: () => performance.now() * 1e6,
      exp2: (_, x) => 2 ** x,
      log2: (_, x) => Math.log2(x),
      sin: (_, x) => Math.sin(x),
      cos: (_, x) => Math.cos(x),
      tan: (_, x) => Math.tan(x),
    };
  }

  #placeVariables(): void {
    const { variables } = this.#module;
    const addresses = new Map<GlobalVariable, number>();
    for (const { source, name, slot, size, align, element, isReadOnly } of variables) {
      const buffer = new EmulatedBuffer(this.#machine, size, align);
      const { block } = buffer;
      this.#buffers.push(buffer);
      this.#variables.set(slot, buffer.tagged(new Region('variable', name, block, block, element, isReadOnly)));
      addresses.set(source, block.base);
    }
    for (const [index, { initialBytes }] of variables.entries()) {
      this.#buffers[index].write(
        initialBytes((variable) => addresses.get(variable) ?? 0),
        0,
      );
    }
  }
}
