// Writes a picture with a kernel:
//   volute compile julia.cl --target vulkan1.2 -o julia.spv
//   node render.mjs julia.spv julia.bmp
import { readFileSync, writeFileSync } from 'node:fs';
import { openDevice } from 'volute/runtime';

const [modulePath, picturePath] = process.argv.slice(2);
const [width, height] = [960, 640];

/** A BMP file is these 54 bytes, then rows of blue, green, red and a spare byte. A negative height starts at the top. */
function bmpHeader(pixelBytes) {
  const fields = Int32Array.of(54 + pixelBytes, 0, 54, 40, width, -height, (32 << 16) | 1, 0, pixelBytes, 0, 0, 0, 0);
  return Buffer.concat([Buffer.from('BM'), Buffer.from(fields.buffer)]);
}

const device = await openDevice({ api: 'vulkan' });
const program = await device.load(readFileSync(modulePath));
const picture = device.image({ width, height, channels: 'bgra', type: 'unorm8' });
const ms = await device.time(() => program.launch('julia', { global: [width, height] }, [picture, [-0.8, 0.156]]));
const pixels = await picture.read();
await device.dispose();

writeFileSync(picturePath, Buffer.concat([bmpHeader(pixels.length), pixels]));
console.log(`${picturePath}: ${ms.toFixed(2)} ms on ${device.info.name}`);
