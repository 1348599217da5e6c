// The child process that compiles and launches programs on one device, so that a crash there costs one batch.
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { serve } from '../support/worker.ts';
import { MOST_NATIVE_LANES } from './program.ts';

const LESSER_SHADERS = ['Float16', 'GroupNonUniformBallot'];
/** A device that is described without some of its features, so that Volute must do without them. */
const WITHHELD = { lesser: { opencl: ['Float16', 'Vector16'], vulkan: LESSER_SHADERS, webgpu: LESSER_SHADERS } };
/** An OpenCL driver's own sub-groups are not what is tested, and need not come together again after they part. */
const ALWAYS_WITHHELD = ['SubgroupDispatch', 'DeviceEnqueue'];

const [driver, variant] = process.argv[2].split('-');
const APIS = { vulkan: 'vulkan', swiftshader: 'vulkan', webgpu: 'webgpu', wgpu: 'webgpu', emulator: 'emulator' };
const api = APIS[variant] ?? APIS[driver] ?? 'opencl';
const optimizer = variant === 'optimized' || undefined;
const opened = openDevice({ api, checks: variant !== 'unchecked' });

// While the driver compiles, Dawn's binding polls without a pause, and would take as much processor time as the driver.
const NEVER_WOKEN = new Int32Array(new SharedArrayBuffer(4));
if (api === 'webgpu' && driver !== 'wgpu') setInterval(() => Atomics.wait(NEVER_WOKEN, 0, 0, 8), 1).unref();

/**
 * For `vulkan-wide`. A work-group that fits one of lavapipe's sub-groups is a short warp to a device with wider ones,
 * so it can run the code that such a device gets, once the module no longer says what it needs.
 */
function compileForWiderDevice(text, description) {
  const target = { ...description, limits: { subgroupSize: 32 } };
  const bytes = Buffer.from(compile(text, { target }).binary).toString('latin1');
  return Buffer.from(bytes.replaceAll('"subGroupSize":32', '"subGroupSize": 8'), 'latin1');
}

async function run(device, binary, launches) {
  if (launches.length === 0) return;
  const program = await device.load(binary());
  try {
    for (const { kernel, items, args, leavesMask } of launches) {
      await program.launch(kernel, { global: items, local: items }, args).catch((error) => {
        // The emulator is meant to report lanes that go on past an operation whose mask names them.
        if (!leavesMask || !error.findings?.every(({ kind }) => kind === 'divergence')) throw error;
      });
    }
  } finally {
    program.dispose();
  }
}

serve(async ({ text, launches }) => {
  const device = await opened;
  const { description } = device.info;
  const withheld = [...ALWAYS_WITHHELD, ...(WITHHELD[variant]?.[api] ?? [])];
  const target = { ...description, capabilities: description.capabilities.filter((name) => !withheld.includes(name)) };
  const isWide = ({ items }) =>
    variant === 'wide' && items.reduce((product, size) => product * size) <= MOST_NATIVE_LANES;
  await run(device, () => compileForWiderDevice(text, target), launches.filter(isWide));
  await run(
    device,
    () => (api === 'emulator' ? text : compile(text, { target, optimizer }).binary),
    launches.filter((launch) => !isWide(launch)),
  );
  return launches.map(({ args }) => args[0]);
});
