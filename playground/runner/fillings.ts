// What a field of the form asks an array to be filled with.
import { refuse } from '../../src/support/diagnostic.ts';
import { PATTERNS, product } from '../launch/keys.ts';
import type { Filling, HostArray } from './host-array.ts';
import { picturePixels } from './picture.ts';

const WAVES = 4;

/** From 0 up to 1, and the same in every run, so that two devices can be compared. */
function noise(seed: number): number {
  let bits = seed;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d) + 1;
  return (bits >>> 8) / 2 ** 24;
}

/** A level from 0 to 1 as it is for a float, and as a byte for an integer. */
function scaled(level: (index: number, place: number) => number): Filling {
  return (index, place, { float }) =>
    float ? level(index, place) : Math.min(255, Math.floor(256 * level(index, place)));
}

function pictureFilling({ shape, element }: HostArray, photo: ImageBitmap | undefined): Filling {
  const length = product(shape);
  const width = shape.length > 1 ? shape[shape.length - 1] : Math.ceil(Math.sqrt(length));
  const pixels = picturePixels(width, Math.ceil(length / width), photo);
  const grey = (at: number): number => 0.3 * pixels[at] + 0.59 * pixels[at + 1] + 0.11 * pixels[at + 2];
  return scaled(
    (index, place) => (element.parts.length === 1 ? grey(4 * index) : pixels[4 * index + (place % 4)]) / 255,
  );
}

/** The numbers repeat until the array is full. */
export function listFilling(name: string, text: string, perElement: number, alternatives = ''): Filling {
  const numbers = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => {
      const number = Number(word.replace(/(?<=^-?[\d.]+)f$/, ''));
      if (Number.isNaN(number) && word !== 'NaN') refuse(`'${name}' takes ${alternatives}numbers, not '${word}'`);
      return { number, integer: /^-?\d+$|^0x/i.test(word) ? BigInt(word) : number };
    });
  if (numbers.length === 0) refuse(`'${name}' takes ${alternatives}numbers, not '${text}'`);
  return (index, place, { float }) =>
    numbers[(index * perElement + place) % numbers.length][float ? 'number' : 'integer'];
}

export function fillingOf(array: HostArray, text: string, photo: ImageBitmap | undefined): Filling {
  const { name, shape, element } = array;
  const { length: parts } = element.parts;
  // Arrays get different numbers.
  const seed = [...name].reduce((hash, letter) => Math.imul(hash, 0x01000193) + letter.charCodeAt(0), 1);
  const step = (2 * Math.PI * WAVES) / product(shape);
  const patterns: Readonly<Record<(typeof PATTERNS)[number], () => Filling>> = {
    zeros: () => () => 0,
    index:
      () =>
      (index, place, { float, bytes }) =>
        (index * parts + place) % (float ? Infinity : 256 ** bytes),
    random: () => scaled((index, place) => noise(seed + index * parts + place)),
    wave: () => scaled((index, place) => 0.5 + 0.5 * Math.sin(index * step + place)),
    picture: () => pictureFilling(array, photo),
  };
  const pattern = PATTERNS.find((each) => each === text.toLowerCase());
  return pattern ? patterns[pattern]() : listFilling(name, text, parts, `${PATTERNS.join(', ')} or `);
}
