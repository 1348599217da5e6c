// The ways to run a program, and which of them are compared. `load` gets what programs.ts has built.
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { WANTED_FEATURES, WANTED_LIMITS } from '../../src/runtime/webgpu/describe.ts';
import { KERNEL_HEADING, WGSL_REFLECTION_PREFIX } from '../../src/target/wgsl-module.ts';
import { openCuda } from './cuda-driver.ts';

/** Dawn ends when its GPU object is collected. */
let checkingDawn: GPU;

/** As in a browser, with Dawn's checks on indices and loops. */
async function openCheckedWebGpu() {
  checkingDawn = (await import('webgpu')).create(['disable-dawn-features=timestamp_quantization']);
  const adapter = await checkingDawn.requestAdapter({ powerPreference: 'high-performance' });
  const requiredLimits = {};
  for (const name in adapter.limits) if (WANTED_LIMITS.test(name)) requiredLimits[name] = adapter.limits[name];
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return openDevice({ api: 'webgpu', gpuDevice: await adapter.requestDevice({ requiredFeatures, requiredLimits }) });
}

/** `names` has a part of the device's name for each API. */
export function openApi(api, names) {
  if (api === 'cuda') return openCuda();
  return api === 'checked-webgpu' ? openCheckedWebGpu() : openDevice({ api, name: names[api] });
}

const loadOurs = (device, { bitcode }, file) => device.load(bitcode, { file });

/** The plain kernel has the same bindings as ours, and takes its place in the module. */
function loadWgsl(device, { bitcode, wgsl }, file) {
  const ours = new TextDecoder().decode(compile(bitcode, { file, target: 'webgpu' }).binary);
  return device.load(ours.split(KERNEL_HEADING)[0] + wgsl + ours.slice(ours.indexOf(WGSL_REFLECTION_PREFIX)));
}

const VULKAN = { api: 'vulkan', load: loadOurs };
const UNOPTIMIZED = { api: 'vulkan', load: (device, { unoptimized }, file) => device.load(unoptimized, { file }) };
const WEBGPU = { api: 'webgpu', load: loadOurs };
const CHECKED_WEBGPU = { api: 'checked-webgpu', load: loadOurs };
const PLAIN_WGSL = { api: 'webgpu', load: loadWgsl };
const NVCC = { api: 'cuda', load: (device, { cubin }) => device.load(cubin) };
const OPENCL_DRIVER = {
  api: 'opencl',
  load: (device, { source, options }, file) => device.loadSource(source, { file, buildOptions: options.join(' ') }),
};

const isOpenCl = ({ isCuda }) => !isCuda;
const suitsWebGpu = (program, { doubleFlops }) => isOpenCl(program) && !doubleFlops;

/** `takes(program, work)` says which kernels each has a row for. */
export const COMPARISONS = {
  opencl: {
    title: "Vulkan against the OpenCL driver's compiler",
    ours: VULKAN,
    baseline: OPENCL_DRIVER,
    takes: isOpenCl,
  },
  cuda: { title: 'CUDA on Vulkan against nvcc', ours: VULKAN, baseline: NVCC, takes: ({ isCuda }) => isCuda },
  unoptimized: { title: 'IR from -O0 against IR from -O2', ours: UNOPTIMIZED, baseline: VULKAN, takes: () => true },
  vulkan: { title: 'WebGPU against Vulkan', ours: WEBGPU, baseline: VULKAN, takes: suitsWebGpu },
  browser: {
    title: "WebGPU with a browser's checks against Vulkan",
    ours: CHECKED_WEBGPU,
    baseline: VULKAN,
    takes: suitsWebGpu,
  },
  wgsl: { title: 'WebGPU against plain WGSL', ours: WEBGPU, baseline: PLAIN_WGSL, takes: ({ wgsl }) => wgsl },
};
