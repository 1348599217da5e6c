// From the text of the launch form to arguments on a device, and back to results.
import type { KernelArgument } from '../../src/index.ts';
import type { Device } from '../../src/runtime/device.ts';
import type { Program } from '../../src/runtime/program.ts';
import { bytesOf } from '../../src/runtime/scalars.ts';
import type { Argument, Channels, ChannelType, Sampler, TypedArray } from '../../src/runtime/types.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import type { ProgramVariable } from '../../src/target/reflection.ts';
import { type Element, elementOf, membersOf, repeated } from '../launch/elements.ts';
import { AS_DECLARED, argumentKey, contentsKey, parseSizes, variableKey } from '../launch/keys.ts';
import type { ResultArray, RunRequest } from '../messages.ts';
import { fillingOf, listFilling } from './fillings.ts';
import { HostArray } from './host-array.ts';

const CHANNELS: Readonly<Record<number, Channels>> = { 1: 'r', 2: 'rg', 4: 'rgba' };
const AXES = { buffer: ['width'], '1d': ['width'], '2d': ['height', 'width'], '3d': ['depth', 'height', 'width'] };

export class Arguments {
  private readonly device: Device;
  private readonly request: RunRequest;
  private readonly readers: (() => Promise<ResultArray>)[] = [];

  constructor(device: Device, request: RunRequest) {
    this.device = device;
    this.request = request;
  }

  place(parameter: KernelArgument, index: number): Argument {
    const key = argumentKey(parameter, index);
    const text = this.request.values[key];
    switch (parameter.kind) {
      case 'value':
        return this.value(parameter, key);
      case 'buffer':
        return text === 'null' ? null : this.buffer(parameter, key);
      case 'image':
        return this.image(parameter, key);
      case 'local':
        return { localBytes: Number(text) };
      case 'sampler':
        return samplerOf(text.split(/[\s,]+/));
      case 'opaque':
        return refuse(`'${key}' is an object that the playground cannot make`);
    }
  }

  async set(program: Program, variable: ProgramVariable): Promise<void> {
    const key = variableKey(variable);
    const type = elementOf(variable.type) ? variable.type : 'u8';
    const element = elementOf(type) as Element;
    const array = new HostArray(key.slice(2), element, [variable.size / element.bytes]);
    const read = (): Promise<Uint8Array> => program.read(variable.name, Uint8Array);
    const contents = this.request.values[contentsKey(key)];
    if (contents === AS_DECLARED) array.bytes.set(await read());
    else {
      array.fill(fillingOf(array, contents, this.request.photo));
      program.write(variable.name, array.bytes);
    }
    this.readLater(array, `${type}[${array.shape}]`, read);
  }

  results(): Promise<ResultArray[]> {
    return Promise.all(this.readers.map((read) => read()));
  }

  private readLater(array: HostArray, type: string, read: () => Promise<TypedArray>): void {
    this.readers.push(async () => array.result(type, bytesOf(await read())));
  }

  private value({ type, struct, size = 0 }: KernelArgument, key: string): Uint8Array {
    const element = elementOf(type, struct) ?? { bytes: size, parts: [] };
    const value = new HostArray(key, element, []);
    const groups = struct
      ? [...membersOf(element)].map(([name, parts]) => [`${key}.${name}`, parts] as const)
      : [[key, element.parts] as const];
    for (const [name, parts] of groups) {
      if (parts.length > 0) value.fill(listFilling(name, this.request.values[name], parts.length), parts);
    }
    return value.bytes;
  }

  private filledArray({ struct, image }: KernelArgument, key: string): { array: HostArray; type: string } {
    const { values, photo } = this.request;
    const [, type = '', sizes = ''] = /^(\w+)\s*\[(.*)\]$/.exec(values[key]) ?? [];
    const element = elementOf(type.replace('unorm', 'u').replace('snorm', 'i'), struct);
    const shape = parseSizes(sizes);
    if (!element || !shape) {
      refuse(`'${key}' takes a type and a size, such as f32[1024] or u8x4[480, 640], not '${values[key]}'`);
    }
    // Pixels as C has them: `u8[480, 640, 3]`. A vector of three would take the room of four.
    const channels = !image && element.parts.length === 1 && shape.length === 3 && shape[2] <= 4 ? shape.pop() : 0;
    const array = new HostArray(key, channels ? repeated(element, channels) : element, shape);
    array.fill(fillingOf(array, values[contentsKey(key)], photo));
    return { array, type };
  }

  private buffer(parameter: KernelArgument, key: string): Argument {
    const { array } = this.filledArray(parameter, key);
    const buffer = this.device.buffer(array.bytes);
    this.readLater(array, this.request.values[key], () => buffer.read());
    return buffer;
  }

  private image(parameter: KernelArgument, key: string): Argument {
    const { dimension = '2d', arrayed } = parameter.image ?? {};
    const { array, type } = this.filledArray(parameter, key);
    const axes = [...(arrayed ? ['layers'] : []), ...AXES[dimension]];
    const channels = CHANNELS[array.element.parts.length];
    if (!channels || array.shape.length !== axes.length) {
      refuse(
        `'${key}' takes 1, 2 or 4 channels and [${axes.join(', ')}], such as unorm8x4[${axes.map(() => 64).join(', ')}]`,
      );
    }
    const extents = Object.fromEntries(axes.map((axis, index) => [axis, array.shape[index]]));
    const format = { channels, type: type.replace(/x\d+$/, '') as ChannelType, buffer: dimension === 'buffer' };
    const image = this.device.image({ width: 1, ...extents, ...format }, array.bytes);
    this.readLater(array, this.request.values[key], () => image.read());
    return image;
  }
}

/** The runtime refuses a word that is no way of addressing. */
function samplerOf(words: readonly string[]): Sampler {
  const addressing = words.find((word) => !['nearest', 'linear', 'normalized'].includes(word)) as Sampler['addressing'];
  return {
    filter: words.includes('linear') ? 'linear' : 'nearest',
    addressing,
    normalized: words.includes('normalized'),
  };
}
