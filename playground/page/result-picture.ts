// An array as pixels: colours if its elements have three or four parts, and else shades from least to greatest.
import type { ResultArray } from '../messages.ts';
import { html } from './dom.ts';
import { numberText, rangeOf, roughly } from './numbers.ts';

/** From night blue through teal to a pale yellow. */
const SHADES = [
  [18, 20, 70],
  [40, 100, 170],
  [60, 190, 170],
  [250, 240, 160],
];
/** For a value that is not finite. */
const ALARM = [255, 0, 200];
/** Browsers draw no canvas that is much longer. */
const LONGEST_SIDE = 8192;
const SMALLEST_SHOWN = 256;
const TALLEST_SHOWN = 'max(256px, 100dvh - 470px)';

function shade(level: number): number[] {
  if (!Number.isFinite(level)) return ALARM;
  const place = level * (SHADES.length - 1);
  const index = Math.min(Math.floor(place), SHADES.length - 2);
  return SHADES[index].map((from, channel) => from + (SHADES[index + 1][channel] - from) * (place - index));
}

/** Gives each element's red, green and blue, and says how. Alpha is left out, since many kernels leave it zero. */
function colouring({ data, parts }: ResultArray): [colourAt: (at: number) => number[], legend: string] {
  const { low, high } = rangeOf(data);
  const isBytes = data.BYTES_PER_ELEMENT === 1;
  const full = isBytes ? 255 : data instanceof Float32Array && high < 16 ? 1 : high || 1;
  const level = (at: number): number => (255 * (isBytes ? Number(data[at]) & 255 : Number(data[at]))) / full;
  if (parts.length === 3 || parts.length === 4) return [(at) => [level(at), level(at + 1), level(at + 2)], ''];
  if (isBytes && high > 64) return [(at) => [level(at), level(at), level(at)], ''];
  const legend = low > high ? '' : `Dark is ${roughly(low)}, and light is ${roughly(high)}. `;
  return [(at) => shade((Number(data[at]) - low) / (high - low || 1)), legend];
}

export function resultPicture(array: ResultArray): HTMLElement[] {
  const { data, shape, parts } = array;
  const length = data.length / parts.length;
  const given = shape[shape.length - 1];
  const fits = shape.length > 1 && Math.max(given, length / given) <= LONGEST_SIDE;
  const width = fits ? given : Math.ceil(Math.sqrt(length));
  const height = Math.ceil(length / width);
  const [colourAt, legend] = colouring(array);
  const pixels = new ImageData(width, height);
  for (let index = 0; index < length; index++) {
    pixels.data.set(colourAt(index * parts.length), 4 * index);
    pixels.data[4 * index + 3] = 255;
  }
  const canvas = html('canvas', { width, height, role: 'img' });
  const zoom = Math.ceil(SMALLEST_SHOWN / Math.max(width, height));
  Object.assign(canvas.style, {
    width: `min(100%, ${width * zoom}px, ${width / height} * ${TALLEST_SHOWN})`,
    imageRendering: zoom > 1 ? 'pixelated' : 'auto',
  });
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
  const readout = html('p', { class: 'readout' }, `${legend}Point at a pixel for its value.`);
  canvas.onpointermove = ({ offsetX, offsetY }): void => {
    const [x, y] = [offsetX, offsetY].map((offset) => Math.floor((offset * width) / canvas.clientWidth));
    const at = (y * width + x) * parts.length;
    if (x < 0 || x >= width || at < 0 || at >= data.length) return;
    readout.textContent = `x ${x}, y ${y}: ${parts.map((_, part) => numberText(data, at + part)).join(', ')}`;
  };
  return [canvas, readout];
}
