// Checks a launch's arguments against reflection, and puts them in the form that drivers take.
import { refuse } from '../support/diagnostic.ts';
import type { Binding, EntryPoint, KernelArgument } from '../target/reflection.ts';
import type { BoundArgument, BufferRange } from './driver.ts';
import { imageTypeName } from './image-shape.ts';
import { DeviceBuffer, DeviceImage } from './memory.ts';
import type { Resource } from './resource.ts';
import { samplerFlags } from './sampler.ts';
import {
  arrayHolds,
  bytesOf,
  isTypedArray,
  parseValueType,
  storedLanes,
  storeScalar,
  type ValueType,
} from './scalars.ts';
import type { ArrayType, LocalArgument, TypedArray } from './types.ts';

/** What binding needs of the launch's surroundings. */
export interface BindingScope {
  readonly owned: ReadonlySet<Resource>;
  /** Gives a host array device memory for this launch. */
  borrow(array: TypedArray): BufferRange;
}

interface Binder {
  /** Completes "takes …". */
  readonly expected: string;
  /** Gives nothing for a wrong value. */
  bind(value: unknown, scope: BindingScope): BoundArgument | undefined;
}

const BINDING_KINDS: Readonly<Partial<Record<Binding['kind'], KernelArgument['kind']>>> = {
  'storage-buffer': 'buffer',
  'uniform-buffer': 'buffer',
  'sampled-image': 'image',
  'storage-image': 'image',
  'uniform-texel-buffer': 'image',
  'storage-texel-buffer': 'image',
};

export function isShader(entry: EntryPoint): boolean {
  return entry.executionModel !== 'Kernel' && entry.abi === undefined;
}

/** A shader's bindings in the order of its arguments. Variables that alias one binding count once. */
export function orderedBindings(entry: EntryPoint): Binding[] {
  const distinct = new Map(entry.bindings.map((binding) => [`${binding.set} ${binding.binding}`, binding]));
  return [...distinct.values()].sort((a, b) => a.set - b.set || a.binding - b.binding);
}

/** A kernel's parameters, or a shader's bindings seen as parameters. */
export function parametersOf(entry: EntryPoint): readonly KernelArgument[] {
  if (!isShader(entry)) return entry.arguments;
  return orderedBindings(entry).map(({ name, set, binding, kind }) => ({
    name: name || `set ${set}, binding ${binding}`,
    kind: BINDING_KINDS[kind] ?? 'opaque',
    ...(kind.endsWith('texel-buffer') && { image: { dimension: 'buffer', arrayed: false, access: 'read-write' } }),
  }));
}

/** Such as `argument 2 ('scale') of kernel 'blur'`. */
export function describeParameter(kernel: string, { name }: KernelArgument, index: number): string {
  return `argument ${index + 1}${name ? ` ('${name}')` : ''} of kernel '${kernel}'`;
}

/** Whether a buffer of such an array suits the parameter. A pointer to bytes takes any. */
export function bufferSuits(parameter: KernelArgument): (array: ArrayType) => boolean {
  const scalar = parseValueType(parameter.type)?.scalar;
  return (array: ArrayType): boolean => !scalar || scalar.bytes === 1 || arrayHolds(array, scalar);
}

function bufferBinder(parameter: KernelArgument, nullable: boolean): Binder {
  const suits = bufferSuits(parameter);
  return {
    expected: `a buffer or typed array${parameter.type ? ` of ${parameter.type}` : ''}`,
    bind(value: unknown, scope: BindingScope): BoundArgument | undefined {
      if (value instanceof DeviceBuffer) return scope.owned.has(value) && suits(value.type) ? value.range : undefined;
      if (isTypedArray(value)) return suits(value.constructor as ArrayType) ? scope.borrow(value) : undefined;
      return value === null && nullable ? null : undefined;
    },
  };
}

function numericBinder(name: string | undefined, type: ValueType): Binder {
  const { scalar, lanes } = type;
  const array = new scalar.array(storedLanes(type));
  const bytes = bytesOf(array);
  return {
    expected: lanes === 1 ? `a value of type ${name}` : `${lanes} values of type ${scalar.name}`,
    bind(value: unknown): BoundArgument | undefined {
      if (isTypedArray(value)) {
        const sized = value.byteLength === bytes.length || value.byteLength === lanes * scalar.bytes;
        if (!sized || !arrayHolds(value.constructor as ArrayType, scalar)) return undefined;
        bytes.set(bytesOf(value));
        return bytes;
      }
      if (lanes === 1) return storeScalar(array, 0, scalar, value) ? bytes : undefined;
      if (!Array.isArray(value) || value.length !== lanes) return undefined;
      return value.every((lane, index) => storeScalar(array, index, scalar, lane)) ? bytes : undefined;
    },
  };
}

function structBinder({ size }: KernelArgument): Binder {
  return {
    expected: `the ${size === undefined ? '' : `${size} `}bytes of a struct`,
    bind: (value: unknown): BoundArgument | undefined =>
      ArrayBuffer.isView(value) && value.byteLength === (size ?? value.byteLength) ? bytesOf(value) : undefined,
  };
}

function imageBinder({ image }: KernelArgument): Binder {
  return {
    expected: image ? `an ${imageTypeName(image)}` : 'an image',
    bind(value: unknown, scope: BindingScope): BoundArgument | undefined {
      if (!(value instanceof DeviceImage) || !scope.owned.has(value)) return undefined;
      const { dimension, arrayed } = value.shape;
      const suits = image ? dimension === image.dimension && arrayed === image.arrayed : dimension !== 'buffer';
      return suits ? value.memory : undefined;
    },
  };
}

function localBytesOf(value: unknown): number | undefined {
  const bytes = (value as LocalArgument | null | undefined)?.localBytes;
  return bytes !== undefined && Number.isInteger(bytes) && bytes > 0 ? bytes : undefined;
}

function binderOf(parameter: KernelArgument, entry: EntryPoint): Binder {
  const type = parseValueType(parameter.type);
  switch (parameter.kind) {
    case 'buffer':
      return bufferBinder(parameter, !isShader(entry));
    case 'value':
      return type ? numericBinder(parameter.type, type) : structBinder(parameter);
    case 'image':
      return imageBinder(parameter);
    case 'local':
      return { expected: 'a size of local memory, as { localBytes: 256 }', bind: localBytesOf };
    case 'sampler':
      return { expected: "a sampler, as { filter: 'nearest', addressing: 'clamp' }", bind: samplerFlags };
    case 'opaque':
      return { expected: 'an object that this runtime cannot make', bind: (): undefined => undefined };
  }
}

function describeValue(value: unknown, scope: BindingScope): string {
  if (value instanceof DeviceBuffer || value instanceof DeviceImage) {
    const noun = value instanceof DeviceImage ? `an ${imageTypeName(value.shape)}` : `a ${value.type.name} buffer`;
    if (value.disposed) return `${noun} that has been disposed`;
    return scope.owned.has(value) ? noun : `${noun} of another device`;
  }
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes of ${value.constructor.name}`;
  if (Array.isArray(value)) return value.length <= 16 ? `[${value.join(', ')}]` : `an array of ${value.length}`;
  if (typeof value === 'string') return 'a string';
  return typeof value === 'object' && value !== null ? `{ ${Object.keys(value).join(', ')} }` : String(value);
}

export function checkArgumentCount(kernel: string, parameters: readonly KernelArgument[], given: number): void {
  if (given === parameters.length) return;
  const names = parameters.map(({ name }, index) => name || `#${index + 1}`);
  const list = names.length === 0 ? 'no arguments' : `${names.length} (${names.join(', ')})`;
  const missing = given < names.length ? `: '${names[given]}' is missing` : '';
  refuse(`wrong number of arguments: kernel '${kernel}' takes ${list}, but got ${given}${missing}`);
}

export type ArgumentBinder = (args: readonly unknown[], scope: BindingScope) => readonly BoundArgument[];

/** The result of each call is overwritten by the next, so that a launch allocates little. */
export function argumentBinder(entry: EntryPoint): ArgumentBinder {
  const parameters = parametersOf(entry);
  const binders = parameters.map((parameter) => binderOf(parameter, entry));
  const bound: BoundArgument[] = parameters.map(() => null);
  return (args: readonly unknown[], scope: BindingScope): readonly BoundArgument[] => {
    checkArgumentCount(entry.name, parameters, args.length);
    for (let index = 0; index < binders.length; index++) {
      const argument = binders[index].bind(args[index], scope);
      if (argument === undefined) {
        const parameter = describeParameter(entry.name, parameters[index], index);
        refuse(`${parameter} takes ${binders[index].expected}, but got ${describeValue(args[index], scope)}`);
      }
      bound[index] = argument;
    }
    return bound;
  };
}
