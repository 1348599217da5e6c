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
import { variableMemory, withAccessors } from './variable-access.ts';

const BUILD_LOG = 0x1183;
const KERNEL_NAMES = 0x1168;

class OpenClProgram implements DriverProgram {
  readonly entryPoints: readonly EntryPoint[];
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

async function build(queue: Queue, program: Handle, options: string, file: string | undefined): Promise<void> {
  const code = await callAsync(cl.clBuildProgram, program, 0, null, options, null, null);
  if (code === 0) return;
  const log = infoText(cl.clGetProgramBuildInfo, program, queue.device.handle, BUILD_LOG);
  cl.clReleaseProgram(program);
  refuse(`${failureText(code, 'build the program')}${log && `; the driver's log:\n${log}`}`, { file });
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

export async function buildBinary(queue: Queue, module: SpirvModule): Promise<DriverProgram> {
  const { reflection, file } = module;
  const binary = reflection.variables ? withAccessors(module.binary) : module.binary;
  const cache = new ProgramCache(queue, binary, '');
  let program = cache.restore();
  // A driver may refuse what another version of it built.
  if (program) await build(queue, program, '', file).catch(() => (program = undefined));
  if (!program) {
    program = programOfIl(queue, binary);
    await build(queue, program, '', file);
    cache.store(program);
  }
  return new OpenClProgram(queue, program, reflection);
}

export async function buildSource(
  queue: Queue,
  source: string,
  options: string,
  file: string | undefined,
): Promise<DriverProgram> {
  const program = create('load the source', clCreate.clCreateProgramWithSource, queue.context, 1, [source], null);
  await build(queue, program, `-cl-kernel-arg-info ${options}`, file);
  return new OpenClProgram(queue, program);
}
