import type {
  CompiledRequest,
  Driver,
  DriverBuffer,
  DriverMemory,
  DriverProgram,
  LoadRequest,
  Timer,
} from '../driver.ts';
import type { ImageShape } from '../image-shape.ts';
import { compiledModuleFor, spirvModuleFor } from '../spirv-module.ts';
import { OpenClBuffer } from './buffer.ts';
import type { OpenClDevice } from './describe.ts';
import { createImage } from './image.ts';
import { buildBinary, buildBinaryNow, buildSource } from './program.ts';
import { Queue } from './queue.ts';
import { startTimer } from './timer.ts';

export function openDriver(device: OpenClDevice): Driver {
  const queue = new Queue(device);
  return {
    createBuffer: (bytes: number): DriverBuffer => new OpenClBuffer(queue, bytes),
    createImage: (shape: ImageShape): DriverMemory => createImage(queue, shape),
    load: async (request: LoadRequest): Promise<DriverProgram> =>
      buildBinary(queue, await spirvModuleFor(device.info, request)),
    loadCompiled: (request: CompiledRequest): DriverProgram =>
      buildBinaryNow(queue, compiledModuleFor(device.info, request)),
    loadSource: (source: string, options: string, file: string | undefined): Promise<DriverProgram> =>
      buildSource(queue, source, options, file),
    finish: (): Promise<void> => queue.done(),
    startTimer: (): Timer => startTimer(queue),
    close: (): Promise<void> => queue.close(),
  };
}
