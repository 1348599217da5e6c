// Node's type declarations lack WebAssembly, and the DOM's would let any file name a browser's globals.

export interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

export type Exports = Readonly<Record<string, unknown>>;

interface Api {
  readonly Memory: new (descriptor: { initial: number }) => Memory;
  readonly RuntimeError: ErrorConstructor;
  instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: Exports } }>;
}

export const { WebAssembly } = globalThis as unknown as { WebAssembly: Api };
