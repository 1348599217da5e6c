// Programs that the driver builds, from SPIR-V or from source.
import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint, ProgramVariable, Reflection } from '../../target/reflection.ts';
import type { DriverBuffer, DriverKernel, DriverProgram, VariableMemory } from '../driver.ts';
import { callAddress, callAsync, type Handle } from '../native.ts';
import type { SpirvModule } from '../spirv-module.ts';
import { cl, clAddress, clCreate, create, failureText, infoText } from './api.ts';
import { OpenClBuffer } from './buffer.ts';
import { OpenClKernel } from './kernel.ts';
import { ProgramCache } from './program-cache.ts';
import type { Queue } from './queue.ts';
import { entryPointOf } from './source-reflection.ts';
import { probesFor, resolved, typedefOf } from './typedefs.ts';
import { variableMemory, withAccessors } from './variable-access.ts';

const BUILD_LOG = 0x1183;
const KERNEL_NAMES = 0x1168;

class OpenClProgram implements DriverProgram {
  entryPoints: readonly EntryPoint[];
  readonly variables: readonly ProgramVariable[] | undefined;
  readonly #copies: DriverBuffer[] = [];
  readonly #queue: Queue;
  readonly #handle: Handle;
  readonly #kernels = new Map<string, Handle>();

  /** Without `reflection`, the driver is asked for the kernels. */
  constructor(queue: Queue, handle: Handle, reflection?: Reflection) {
    this.variables = reflection?.variables;
    this.#queue = queue;
    this.#handle = handle;
    this.entryPoints =
      reflection?.entryPoints ??
      infoText(cl.clGetProgramInfo, handle, KERNEL_NAMES)
        .split(';')
        .filter((name) => name !== '')
        .map((name) => entryPointOf(queue.device.handle, this.#kernelNamed(name), name));
  }

  kernel(entry: EntryPoint): DriverKernel {
    return new OpenClKernel(this.#queue, this.#kernelNamed(entry.name), entry);
  }

  variable(variable: ProgramVariable): VariableMemory {
    const copy = new OpenClBuffer(this.#queue, variable.size);
    this.#copies.push(copy);
    return variableMemory(variable, copy, (entry) => this.kernel(entry));
  }

  release(): void {
    for (const copy of this.#copies) copy.release();
    for (const kernel of this.#kernels.values()) cl.clReleaseKernel(kernel);
    cl.clReleaseProgram(this.#handle);
  }

  #kernelNamed(name: string): Handle {
    const kernel =
      this.#kernels.get(name) ?? create(`make kernel '${name}'`, clCreate.clCreateKernel, this.#handle, name);
    this.#kernels.set(name, kernel);
    return kernel;
  }
}

/** Gives the arguments of each call of clBuildProgram, and takes its result, so that either thread can make the call. */
type Steps<Result> = Generator<readonly unknown[], Result, number>;

async function onAnotherThread<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  while (!step.done) step = steps.next(await callAsync(cl.clBuildProgram, ...step.value));
  return step.value;
}

function onThisThread<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next(cl.clBuildProgram(...step.value));
  return step.value;
}

/** Gives why it failed, and then releases the program. */
function* build(queue: Queue, program: Handle, options: string): Steps<string | undefined> {
  const code = yield [program, 0, null, options, null, null];
  if (code === 0) return undefined;
  const log = infoText(cl.clGetProgramBuildInfo, program, queue.device.handle, BUILD_LOG);
  cl.clReleaseProgram(program);
  return `${failureText(code, 'build the program')}${log && `; the driver's log:\n${log}`}`;
}

/** Before OpenCL 2.1 it is the extension cl_khr_il_program, whose function the loader does not have. */
function programOfIl({ context, device }: Queue, binary: Uint8Array): Handle {
  const action = 'load the module';
  if (device.info.version >= '2.1')
    return create(action, clCreate.clCreateProgramWithIL, context, binary, binary.length);
  const name = 'clCreateProgramWithILKHR';
  const address = clAddress.clGetExtensionFunctionAddressForPlatform(device.platform, name);
  if (!address) refuse(`the OpenCL driver of ${device.info.name} lacks ${name}`);
  return create(
    action,
    (...args) => callAddress(address, 'ptr', 'ptr ptr size ptr', ...args),
    context,
    binary,
    binary.length,
  );
}

function* binarySteps(queue: Queue, module: SpirvModule): Steps<DriverProgram> {
  const { reflection, file } = module;
  const binary = reflection.variables ? withAccessors(module.binary) : module.binary;
  const cache = new ProgramCache(queue, binary);
  const restored = cache.restore();
  // A driver may refuse what another version of it built.
  if (restored && !(yield* build(queue, restored, ''))) return new OpenClProgram(queue, restored, reflection);
  const program = programOfIl(queue, binary);
  const failure = yield* build(queue, program, '');
  if (failure) refuse(failure, { file });
  cache.store(program);
  return new OpenClProgram(queue, program, reflection);
}

export function buildBinary(queue: Queue, module: SpirvModule): Promise<DriverProgram> {
  return onAnotherThread(binarySteps(queue, module));
}

export function buildBinaryNow(queue: Queue, module: SpirvModule): DriverProgram {
  return onThisThread(binarySteps(queue, module));
}

export async function buildSource(
  queue: Queue,
  source: string,
  options: string,
  file: string | undefined,
): Promise<DriverProgram> {
  const attempt = async (text: string): Promise<OpenClProgram | string> => {
    const program = create('load the source', clCreate.clCreateProgramWithSource, queue.context, 1, [text], null);
    return (
      (await onAnotherThread(build(queue, program, `-cl-kernel-arg-info ${options}`))) ??
      new OpenClProgram(queue, program)
    );
  };
  const built = await attempt(source);
  if (typeof built === 'string') refuse(built, { file });
  const names = [...new Set(built.entryPoints.flatMap(({ arguments: list }) => list.flatMap(typedefOf)))];
  // Where the probes fail, as with a compiler that is not clang, such a value is taken as any bytes.
  const probed = names.length > 0 ? await attempt(source + probesFor(names)) : '';
  const answers = typeof probed === 'string' ? [] : probed.entryPoints;
  if (typeof probed !== 'string') probed.release();
  built.entryPoints = built.entryPoints.map((entry) => ({
    ...entry,
    arguments: entry.arguments.map((argument) => resolved(argument, names, answers)),
  }));
  return built;
}
