// Never run: a user's program that names every public type and option, and must pass tsc against every release.
import * as volute from 'volute';
import * as mlir from 'volute/mlir';
import plugin, { type PluginOptions } from 'volute/plugin';
import * as runtime from 'volute/runtime';
import * as source from 'volute/source';
import { compile as compileForWebGpu } from 'volute/webgpu';

const file = 'name';
const description: volute.DeviceDescription = {
  formatVersion: 1,
  api: 'vulkan',
  spirvVersion: '1.5',
  capabilities: ['Shader'],
  extensions: [],
  name: 'device',
  vendor: 'vendor',
  deviceType: 'cpu',
  deviceId: 1,
  limits: { maxComputeSharedMemorySize: 1, maxComputeWorkgroupInvocations: 1, maxComputeWorkgroupSize: [1, 1, 1] },
};
const choice: volute.TargetChoice = { target: description, extensions: ['+all'] };
const environment: volute.TargetEnvironment = volute.targetEnvironment(choice);
export const accepted: [
  'opencl' | 'vulkan' | 'webgpu' | undefined,
  string,
  readonly string[],
  readonly string[],
  number | undefined,
  boolean,
] = [
  environment.api,
  environment.spirvVersion,
  environment.capabilities,
  environment.extensions,
  environment.limits.maxComputeSharedMemorySize,
  environment.allows('Int64'),
];

const result: volute.CompileResult = volute.compile('', {
  ...choice,
  file,
  lowerAbi: true,
  recursionDepth: 16,
  optimizer: false,
  debugInfo: 'nonsemantic-shader-100',
  files: ['a.ll'],
  specConstants: { 7: 6 },
  kernels: ['saxpy'],
} satisfies volute.CompileOptions);
const binary: Uint8Array = result.binary;
export const warnings: readonly volute.Diagnostic[] | undefined = result.warnings;
export const needs: (number | undefined)[] = result.reflection.entryPoints.flatMap((entry) => [
  entry.subGroupSize,
  entry.maxWorkGroupItems,
  entry.abi?.localBytesPerItem,
]);
export const binaries: Uint8Array[] = [
  volute.compile(binary, { target: 'vulkan1.3', extensions: '+all' }).binary,
  volute.assemble('', { file, version: '1.4', preserveNumericIds: true } satisfies volute.AssembleOptions),
  volute.link([binary], { files: [file], library: true } satisfies volute.LinkOptions),
  mlir.compileMlir('', { ...choice, file } satisfies mlir.CompileMlirOptions).binary,
];
export const texts: string[] = [
  volute.disassemble(binary, { file, rawId: true, header: false, color: true } satisfies volute.DisassembleOptions),
  volute.lift(binary, { file, builtins: 'spirv', specConstants: new Map([[0, 1]]) } satisfies volute.LiftOptions),
  mlir.disassembleToMlir(binary, { file }),
];
export const transformed: mlir.MlirResult = mlir.transformMlir('', {
  file,
  lowerAbiAttrs: true,
  updateVce: true,
  splitInputFile: true,
  verifyDiagnostics: true,
  allowUnregisteredDialect: true,
  printGeneric: true,
} satisfies mlir.MlirOptions);

const faults: readonly volute.Diagnostic[] = volute.validate(binary, {
  ...choice,
  file,
  scalarBlockLayout: true,
} satisfies volute.ValidateOptions);
const [fault] = new volute.VoluteError(faults).diagnostics;
export const words = [fault.severity, fault.message, fault.file, fault.sourceLine, fault.function, fault.instruction];
export const numbers: (number | undefined)[] = [fault.line, fault.column, fault.byteOffset];
export const origin: volute.SourceLocation | undefined = fault.origin;

const reflection: volute.Reflection = volute.reflect(binary, { file } satisfies volute.ReflectOptions);
const entry: volute.EntryPoint = reflection.entryPoints[0];
export const parameters: readonly (volute.KernelArgument | volute.Binding)[] = [...entry.arguments, ...entry.bindings];

const int: volute.CType = { kind: 'int', bits: 32, signed: true };
const record: volute.CRecord = {
  kind: 'union',
  fields: [int],
  packed: true,
  align: 8,
  nonTrivial: true,
  transparent: true,
};
const classified: volute.Classification = volute.classifySignature(
  { result: int, parameters: [record], kernel: true } satisfies volute.Signature,
  {
    rules: 'clangir',
    language: 'other',
    deviceOffload: true,
    triple: '',
    defaultAddressSpace: 4,
  } satisfies volute.Convention,
);
export const passings: volute.Passing[] = [classified.result, ...classified.parameters];

plugin({ ...choice, clang: 'clang', clangArguments: ['-O1'], declarations: false } satisfies PluginOptions);

const api: runtime.Api = 'vulkan';
export const devices: runtime.DeviceInfo[] = await runtime.listDevices(api);
await using device: runtime.Device = await runtime.openDevice({
  api,
  name: '',
  index: 0,
} satisfies runtime.DeviceChoice);
const module: runtime.KernelModule<runtime.KernelSignatures> = result;
const loading: runtime.LoadOptions = { file, specConstants: { size: 1 }, print: (text: string) => text };
using program: runtime.Program = await device.load(module, loading);
await device.loadSource('', { file, buildOptions: '' });
const buffer: runtime.DeviceBuffer<Float32Array> = device.buffer(Float32Array, 1);
const shape: runtime.ImageOptions = {
  width: 1,
  height: 1,
  depth: 1,
  layers: 1,
  buffer: false,
  channels: 'r',
  type: 'f32',
};
const image: runtime.DeviceImage = device.image(shape, new Float32Array(1));
const args: runtime.Argument[] = [
  1,
  1n,
  image,
  buffer satisfies runtime.BufferArgument<Float32Array>,
  { localBytes: 1 } satisfies runtime.LocalArgument,
  [1, 2] satisfies runtime.VectorArgument<2>,
  binary satisfies runtime.StructArgument,
  { filter: 'linear', addressing: 'repeat', normalized: true } satisfies runtime.Sampler,
];
const launch: runtime.LaunchOptions = { global: [1, 1], local: 1, offset: 0, pushConstants: binary };
await program.prepare('kernel', launch, args);
export const milliseconds: number = await device.time(() => program.launch('kernel', launch, args));
buffer.write(new Float32Array(1), 0);
image.write(new Float32Array(1));
export const arrays: runtime.TypedArray[] = [await buffer.read(0, 1), await image.read()];
await device.finish();

type Body = { mass: number };
const bodyType: runtime.StructType<Body> = (
  await device.load<{ move: [all: runtime.StructsArgument<Body>, one: runtime.StructArgument<Body>] }>('')
).structType('move', 0);
const bodies: runtime.StructBuffer<Body> = device.buffer(bodyType, [{ mass: 1 }]);
const waiting: runtime.WaitOptions = { signal: undefined };
bodies.fill({ mass: 2 }, 0, 1);
bodies.copyFrom(device.buffer(bodyType, 1).view(0, 1), 0);
export const masses: Body[] = [...(await bodies.read(waiting)), ...bodyType.decode(bodyType.encode([]))];
export const halves: Float32Array = runtime.fromHalf(await bodies.as(Uint16Array).read(0, 1, waiting));
buffer.fill(runtime.toHalf([1])[0]);
await program.launch('kernel', { groups: [1, 1], local: 1, ...waiting } satisfies runtime.GroupLaunchOptions, []);
await device.finish(waiting);
export const offsets: number[] | undefined = entry.arguments[0].struct?.fields.map(({ offset }) => offset);
export const multiple: number | undefined = entry.abi?.multiples?.conditions[0].multiple;
export const firstGroup: readonly number[] | undefined = entry.abi?.parts?.firstGroup;

const emulation: runtime.EmulatorOptions = {
  checks: true,
  stepLimit: 1,
  subGroupSize: 1,
  readSource: (path: string) => path,
  onFinding: ({ kind, message, kernel, variable, index }: runtime.Finding) => [kind, message, kernel, variable, index],
};
await runtime.openDevice({ api: 'emulator', ...emulation });
plugin({ emulator: true });
export function workItemsOf({ findings }: runtime.FindingsError): runtime.WorkItem[] {
  return findings.flatMap(({ places }) => places.map(({ workItem }: runtime.FindingPlace) => workItem));
}

export async function onWebGpu(gpuDevice: object, gpuBuffer: object): Promise<unknown[]> {
  const device = await runtime.openDevice({ api: 'webgpu', gpuDevice: gpuDevice as runtime.Device['gpuDevice'] });
  const { entryPoints } = await device.load(compileForWebGpu('', { target: device.info.description }));
  const shared = device.adopt(gpuBuffer as runtime.DeviceBuffer['gpuBuffer'], Float32Array);
  return [entryPoints[0].wgslName, shared.gpuBuffer, shared.byteOffset, device.image({ width: 1 }).gpuTexture];
}

const sourceOptions: source.SourceOptions = {
  language: 'cuda' satisfies source.SourceLanguage,
  file,
  defines: { TILE: 16, NAME: 'text', FLAG: true },
  headers: { 'a.h': '' },
  kernels: ['kernel'],
  clangArguments: [],
  clang: 'clang',
  cudaPath: 'folder',
  onProgress: (share: number) => share,
};
const accepting: source.CompiledSource = await source.compileSource('', sourceOptions);
await device.load(accepting);
export const fromSource: [Uint8Array, readonly volute.Diagnostic[], volute.CompileResult, volute.CompileResult] = [
  accepting.ir,
  accepting.warnings,
  await accepting.compile({ target: 'vulkan1.3' }),
  await source.compileSource('', { target: 'webgpu' }),
];
