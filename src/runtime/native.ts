// Calls into C through koffi. Only the drivers import this, and they are loaded on first use.
import type { LibraryHandle, TypeObject } from 'koffi';
import { refuse } from '../support/diagnostic.ts';
import { loadKoffi } from './load-koffi.ts';

const koffi = loadKoffi();

/** A pointer or an opaque handle. */
export type Handle = bigint;

export interface NativeFunction<Result = number> {
  (...args: unknown[]): Result;
  async(...args: unknown[]): void;
}

const C_TYPES: Readonly<Record<string, string>> = {
  void: 'void',
  i32: 'int32_t',
  u32: 'uint32_t',
  u64: 'uint64_t',
  size: 'size_t',
  ptr: 'void *',
  str: 'const char *',
  strs: 'const char **',
};

const COMPILER_STACK_BYTES = 8 << 20;

try {
  // Drivers run whole compilers inside a call, on koffi's stacks.
  koffi.config({ sync_stack_size: COMPILER_STACK_BYTES, async_stack_size: COMPILER_STACK_BYTES });
} catch {
  // The application has used koffi already, and its settings stand.
}

/** `names` gives the files to try on each platform, and `default` on the rest. */
export function loadLibrary(names: Readonly<Record<string, readonly string[]>>, advice: string): LibraryHandle {
  const candidates = names[process.platform] ?? names.default;
  let reason: string | undefined;
  for (const name of candidates) {
    try {
      return koffi.load(name);
    } catch (error) {
      reason ??= (error as Error).message;
    }
  }
  return refuse(`cannot load ${candidates[0]}; ${advice} (${reason})`);
}

/** Calls a function by its address. The signature lists the parameter types. */
export function callAddress(address: bigint, result: string, signature: string, ...args: unknown[]): unknown {
  const parameters = signature.split(' ').map((type) => C_TYPES[type]);
  return koffi.call(address, koffi.proto(C_TYPES[result], parameters), ...args);
}

/** Binds each function when it is first used, since an old loader lacks some. A signature lists the parameter types. */
export function bindFunctions<Name extends string, Result = number>(
  library: LibraryHandle,
  result: string,
  signatures: Readonly<Record<Name, string>>,
): Readonly<Record<Name, NativeFunction<Result>>> {
  const functions = {};
  for (const [name, signature] of Object.entries<string>(signatures)) {
    const get = (): unknown => {
      const parameters = signature.split(' ').map((type) => C_TYPES[type]);
      const value = library.func(name, C_TYPES[result], parameters);
      Object.defineProperty(functions, name, { value });
      return value;
    };
    Object.defineProperty(functions, name, { configurable: true, get });
  }
  return functions as Record<Name, NativeFunction<Result>>;
}

/** Calls on a worker thread, so that the event loop goes on. */
export function callAsync<Result>(callee: NativeFunction<Result>, ...args: unknown[]): Promise<Result> {
  return new Promise((resolve, reject) => {
    callee.async(...args, (error: unknown, result: Result) => (error ? reject(error) : resolve(result)));
  });
}

/** Makes a pointer argument of one struct or several. Members that are left out are zero. */
export type StructPointer = (value: object | readonly object[]) => unknown;

/** `members` reads as in C: `u32 count, ptr items`. */
export function defineStruct(members: string, defaults: object = {}): StructPointer {
  const fields = members.split(', ').map((member) => member.split(' '));
  const type: TypeObject = koffi.struct(Object.fromEntries(fields.map(([kind, name]) => [name, C_TYPES[kind]])));
  const pointer = koffi.pointer(type);
  return (value: object | readonly object[]): unknown => {
    const items = [value].flat().map((item) => ({ ...defaults, ...item }));
    return items.length === 0 ? null : koffi.as(items, pointer);
  };
}

/** The text of a NUL-terminated string. */
export function cString(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
}

export { koffi };
