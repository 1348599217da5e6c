import type { BinaryModule, Driver, DriverMemory, DriverProgram } from '../driver.ts';
import type { ImageShape } from '../image-shape.ts';
import type { OpenClDevice } from './describe.ts';
import { createBuffer, createImage } from './memory.ts';
import { buildBinary, buildSource } from './program.ts';
import { Queue } from './queue.ts';

export function openDriver(device: OpenClDevice): Driver {
  const queue = new Queue(device);
  return {
    createBuffer: (bytes: number): DriverMemory => createBuffer(queue, bytes),
    createImage: (shape: ImageShape): DriverMemory => createImage(queue, shape),
    loadBinary: (module: BinaryModule): Promise<DriverProgram> => buildBinary(queue, module),
    loadSource: (source: string, options: string, file: string | undefined): Promise<DriverProgram> =>
      buildSource(queue, source, options, file),
    finish: (): Promise<void> => queue.done(),
    time: (work: () => void): Promise<number> => queue.time(work),
    close: (): Promise<void> => queue.close(),
  };
}
