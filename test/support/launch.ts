// Runs kernels on 'vulkan' (lavapipe), 'webgpu' (Dawn on lavapipe), 'intel', 'pocl' or 'emulator'.
// Import it first: it restarts the process once.
import { fileURLToPath } from 'node:url';
import { openDevice } from '../../src/runtime/index.ts';
import { DRIVER_TOOLS, environmentFor, useTestDrivers } from './drivers.ts';
import { needs } from './tools.ts';
import { serve, worker } from './worker.ts';

const script = fileURLToPath(import.meta.url);
const servesPocl = process.argv[1] === script;

useTestDrivers(servesPocl ? 'pocl' : 'intel');

const devices = new Map();
const launchOnPocl = worker(script, { env: environmentFor('pocl') });

/** Options for `test`: skips where a driver, or one of the other tools, is missing. */
export function needsDriver(driver, ...tools) {
  return needs(...(driver === 'emulator' ? [] : [DRIVER_TOOLS[driver]]), ...tools);
}

/** The device of 'vulkan', 'webgpu', 'intel' or 'emulator', which stays open for the life of the process. */
export function testDevice(driver) {
  if (driver === 'pocl' && !servesPocl) throw new Error("PoCL runs in a process of its own: use 'launch'");
  if (!devices.has(driver))
    devices.set(driver, openDevice({ api: ['vulkan', 'webgpu', 'emulator'].includes(driver) ? driver : 'opencl' }));
  return devices.get(driver);
}

/**
 * Launches one kernel of LLVM IR (text or bitcode) or SPIR-V, and returns `args`, whose typed arrays now hold the results.
 * `options` are `kernel` (default: the first), `global` (default: 1), and the rest of the runtime's load and launch options.
 */
export async function launch(driver, module, args, options = {}) {
  if (driver === 'pocl' && !servesPocl) {
    const results = await launchOnPocl([module, args, options]);
    for (const [index, argument] of args.entries()) if (ArrayBuffer.isView(argument)) argument.set?.(results[index]);
    return args;
  }
  const program = await (await testDevice(driver)).load(module, options);
  try {
    await program.launch(options.kernel ?? program.entryPoints[0].name, { global: 1, ...options }, args);
    return args;
  } finally {
    program.dispose();
  }
}

if (servesPocl) serve((message) => launch('pocl', ...message));
