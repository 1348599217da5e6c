// Checks a launch's arguments against reflection, and puts them in the form that drivers take.
import { refuse } from '../support/diagnostic.ts';
import { type Binding, descriptorsOf, type EntryPoint, type KernelArgument, shownName } from '../target/reflection.ts';
import { AnyBuffer } from './buffer.ts';
import { describeValue } from './describe-value.ts';
import type { BoundArgument } from './driver.ts';
import type { HostArrays } from './host-arrays.ts';
import { DeviceImage } from './image.ts';
import { imageTypeName } from './image-shape.ts';
import { type Holdings, Resource } from './resource.ts';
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
import { StructType } from './struct-type.ts';
import type { ArrayType, LocalArgument } from './types.ts';

/** What binding needs of the launch's surroundings. */
export interface BindingScope {
  readonly holdings: Holdings;
  readonly hostArrays: HostArrays;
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

/** A kernel's parameters, or a shader's bindings seen as parameters. */
export function parametersOf(entry: EntryPoint): readonly KernelArgument[] {
  if (!isShader(entry)) return entry.arguments;
  return descriptorsOf(entry).map(({ name, set, binding, kind }) => ({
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

/** What a view's offset must be a multiple of. */
function pointeeAlignment({ type, struct }: KernelArgument): number {
  const value = parseValueType(type);
  return struct?.alignment ?? (value ? value.scalar.bytes * storedLanes(value) : 1);
}

function isOf({ holdings }: BindingScope, resource: Resource): boolean {
  return resource.holdings === holdings && !resource.disposed;
}

function bufferBinder(declared: KernelArgument, nullable: boolean, subject: string): Binder {
  const parameter = declared.typeIsHint ? { ...declared, type: undefined } : declared;
  const suits = bufferSuits(parameter);
  const layout = parameter.struct;
  const struct = layout && new StructType<object>(layout);
  const alignment = pointeeAlignment(parameter);
  const holdsSuitable = ({ type }: AnyBuffer): boolean =>
    type instanceof StructType
      ? layout
        ? type.suits(layout)
        : !parseValueType(parameter.type) || suits(Int8Array)
      : suits(type);
  return {
    expected: `a buffer or ${struct ? `array of ${struct.name}` : `typed array${parameter.type ? ` of ${parameter.type}` : ''}`}`,
    bind(value: unknown, scope: BindingScope): BoundArgument | undefined {
      if (value instanceof AnyBuffer) {
        if (!isOf(scope, value) || !holdsSuitable(value)) return undefined;
        const { offset } = value.range;
        if (offset % alignment !== 0)
          refuse(`${subject} must be aligned to ${alignment} bytes, but got a view from byte ${offset}`);
        return value.range;
      }
      if (isTypedArray(value))
        return suits(value.constructor as ArrayType) ? scope.hostArrays.borrow(value, subject) : undefined;
      if (struct && Array.isArray(value)) return scope.hostArrays.borrow(value, subject, struct);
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
      if (ArrayBuffer.isView(value)) {
        const sized = value.byteLength === bytes.length || value.byteLength === lanes * scalar.bytes;
        if (!sized || (isTypedArray(value) && !arrayHolds(value.constructor as ArrayType, scalar))) return undefined;
        bytes.set(bytesOf(value));
        return bytes;
      }
      if (lanes === 1) return storeScalar(array, 0, scalar, value) ? bytes : undefined;
      if (!Array.isArray(value) || value.length !== lanes) return undefined;
      return value.every((lane, index) => storeScalar(array, index, scalar, lane)) ? bytes : undefined;
    },
  };
}

function structBinder({ size, struct: layout }: KernelArgument, subject: string): Binder {
  const struct = layout && new StructType<object>(layout);
  return {
    expected: `${struct ? 'an object, or ' : ''}the ${size === undefined ? '' : `${size} `}bytes of a struct`,
    bind(value: unknown): BoundArgument | undefined {
      if (ArrayBuffer.isView(value))
        return value.byteLength === (size ?? value.byteLength) ? bytesOf(value) : undefined;
      const isObject =
        typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Resource);
      return isObject ? struct?.bytesFor(value, subject) : undefined;
    },
  };
}

function imageBinder({ image }: KernelArgument): Binder {
  return {
    expected: image ? `an ${imageTypeName(image)}` : 'an image',
    bind(value: unknown, scope: BindingScope): BoundArgument | undefined {
      if (!(value instanceof DeviceImage) || !isOf(scope, value)) return undefined;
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

function binderOf(parameter: KernelArgument, entry: EntryPoint, subject: string): Binder {
  const type = parseValueType(parameter.type);
  switch (parameter.kind) {
    case 'buffer':
      return bufferBinder(parameter, !isShader(entry), subject);
    case 'value':
      return type ? numericBinder(parameter.type, type) : structBinder(parameter, subject);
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

function describeArgument(value: unknown, scope: BindingScope): string {
  if (!(value instanceof AnyBuffer || value instanceof DeviceImage)) return describeValue(value);
  const noun = value instanceof DeviceImage ? `an ${imageTypeName(value.shape)}` : `a ${value.type.name} buffer`;
  if (value.disposed) return `${noun} that has been disposed`;
  return isOf(scope, value) ? noun : `${noun} of another device`;
}

export function checkArgumentCount(kernel: string, parameters: readonly KernelArgument[], given: number): void {
  if (given === parameters.length) return;
  const names = parameters.map(({ name }, index) => name || `#${index + 1}`);
  const list = names.length === 0 ? 'no arguments' : `${names.length} (${names.join(', ')})`;
  const meaning = parameters[given]?.kind === 'local' ? ', a size of local memory,' : '';
  const missing = given < names.length ? `: '${names[given]}'${meaning} is missing` : '';
  refuse(`wrong number of arguments: kernel '${kernel}' takes ${list}, but got ${given}${missing}`);
}

export type ArgumentBinder = (args: readonly unknown[], scope: BindingScope) => readonly BoundArgument[];

/** The result of each call is overwritten by the next, so that a launch allocates little. */
export function argumentBinder(entry: EntryPoint): ArgumentBinder {
  const parameters = parametersOf(entry);
  const kernel = shownName(entry);
  const subjects = parameters.map((parameter, index) => describeParameter(kernel, parameter, index));
  const binders = parameters.map((parameter, index) => binderOf(parameter, entry, subjects[index]));
  const bound: BoundArgument[] = parameters.map(() => null);
  return (args: readonly unknown[], scope: BindingScope): readonly BoundArgument[] => {
    if (!Array.isArray(args))
      refuse(`the arguments of kernel '${kernel}' go in one array, in the order of its parameters`);
    checkArgumentCount(kernel, parameters, args.length);
    for (let index = 0; index < binders.length; index++) {
      const argument = binders[index].bind(args[index], scope);
      if (argument === undefined) {
        refuse(`${subjects[index]} takes ${binders[index].expected}, but got ${describeArgument(args[index], scope)}`);
      }
      bound[index] = argument;
    }
    return bound;
  };
}
