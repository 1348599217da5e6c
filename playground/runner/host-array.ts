// The bytes of an argument, seen as elements of several numbers each.
import { fromHalf } from '../../src/runtime/half.ts';
import { bytesOf, loadScalar, type ScalarType, storeScalar } from '../../src/runtime/scalars.ts';
import type { TypedArray } from '../../src/runtime/types.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import type { Element, Part } from '../launch/elements.ts';
import { product } from '../launch/keys.ts';
import type { ResultArray } from '../messages.ts';

const MOST_BYTES = 1 << 28;

/** `index` counts elements, and `place` the parts of one. */
export type Filling = (index: number, place: number, scalar: ScalarType) => number | bigint;

export class HostArray {
  readonly name: string;
  readonly element: Element;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array<ArrayBuffer>;

  constructor(name: string, element: Element, shape: readonly number[]) {
    const size = element.bytes * product(shape);
    if (size > MOST_BYTES) refuse(`'${name}' would take ${size} bytes, and the playground allows ${MOST_BYTES}`);
    this.name = name;
    this.element = element;
    this.shape = shape;
    this.bytes = new Uint8Array(size);
  }

  fill(filling: Filling, parts: readonly Part[] = this.element.parts): void {
    const { bytes, element } = this;
    for (const [place, { offset, scalar }] of parts.entries()) {
      // By way of a number of its own, since a packed struct's fields are not aligned.
      const number = new scalar.array(1);
      const own = bytesOf(number);
      for (let index = 0, at = offset; at < bytes.length; index++, at += element.bytes) {
        const value = filling(index, place, scalar);
        if (!storeScalar(number, 0, scalar, value))
          refuse(`'${this.name}' takes ${scalar.name}, which ${value} is not`);
        for (let byte = 0; byte < own.length; byte++) bytes[at + byte] = own[byte];
      }
    }
  }

  /** `after` has the bytes that the launch left. */
  result(type: string, after: Uint8Array): ResultArray {
    const { name, shape, element, bytes } = this;
    return {
      name,
      type,
      shape,
      parts: element.parts.map((part) => part.name),
      data: this.numbersIn(after),
      isChanged: after.some((byte, at) => byte !== bytes[at]),
    };
  }

  private numbersIn(bytes: Uint8Array): TypedArray {
    const { parts, bytes: stride } = this.element;
    const count = product(this.shape) * parts.length;
    const isPlain = parts.every(({ scalar }) => scalar.name === parts[0].scalar.name);
    if (isPlain && parts.length * parts[0]?.scalar.bytes === stride) {
      const numbers = new parts[0].scalar.array(count);
      bytesOf(numbers).set(bytes);
      return parts[0].scalar.name === 'f16' ? fromHalf(numbers as Uint16Array) : numbers;
    }
    const cells = parts.map(({ scalar }) => new scalar.array(1));
    return Float64Array.from({ length: count }, (_, index) => {
      const place = index % parts.length;
      const { offset, scalar } = parts[place];
      const at = Math.floor(index / parts.length) * stride + offset;
      bytesOf(cells[place]).set(bytes.subarray(at, at + scalar.bytes));
      return Number(loadScalar(cells[place], 0, scalar));
    });
  }
}
