// The child process that compiles and launches programs on one device, so that a crash there costs one batch.
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { serve } from '../support/worker.ts';

/** A device that is described without some of its features, so that Volute must do without them. */
const WITHHELD = { lesser: { opencl: ['Float16', 'Vector16'], vulkan: ['Float16'] } };

const [driver, variant] = process.argv[2].split('-');
const api = ['vulkan', 'swiftshader'].includes(driver) ? 'vulkan' : 'opencl';
const opened = openDevice({ api });

serve(async ({ text, launches }) => {
  const device = await opened;
  const { description } = device.info;
  const capabilities = description.capabilities.filter((name) => !WITHHELD[variant]?.[api].includes(name));
  const program = await device.load(compile(text, { target: { ...description, capabilities } }).binary);
  try {
    for (const { kernel, items, args } of launches) await program.launch(kernel, { global: items, local: items }, args);
  } finally {
    program.dispose();
  }
  return launches.map(({ args }) => args[0]);
});
