// Compiles a kernel for the device, launches it, and prints 12, 24, 36.
import { readFileSync } from 'node:fs';
import { type BufferArgument, openDevice } from 'volute/runtime';

type Floats = BufferArgument<Float32Array>;
type Kernels = { saxpy: [a: number, x: Floats, y: Floats] };

await using device = await openDevice({ api: 'vulkan' });
const program = await device.load<Kernels>(readFileSync(new URL('saxpy.ll', import.meta.url)));

const x = Float32Array.of(1, 2, 3);
const y = Float32Array.of(10, 20, 30);
await program.launch('saxpy', { global: 3 }, [2, x, y]);
console.log(y.join(', '));
