// Times of kernels on a device, and of launches on the host.
import { instantiate, sampleOf } from './workload.ts';

const QUEUED_LAUNCHES = 2000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The runs are queued together, so that the device never idles and lowers its clock. */
export async function measure(device, loading, work, runs) {
  using program = await loading;
  using instance = instantiate(device, program, work);
  instance.run();
  const sample = sampleOf(await instance.read());
  const round = () => Promise.all(Array.from({ length: runs }, () => device.time(instance.run)));
  await round();
  return { sample, ms: median(await round()) };
}

/** From the first call until the last launch of saxpy has been handed to the driver. */
export async function launchMicroseconds(device, loading) {
  using program = await loading;
  using x = device.buffer(Float32Array, 64);
  using y = device.buffer(Float32Array, 64);
  const rounds = [];
  while (rounds.length < 7) {
    await device.finish();
    const start = performance.now();
    for (let count = 0; count < QUEUED_LAUNCHES; count++) program.launch('saxpy', { global: 64 }, [0.5, x, y, 64]);
    await Promise.resolve();
    rounds.push((1000 * (performance.now() - start)) / QUEUED_LAUNCHES);
  }
  return median(rounds);
}
