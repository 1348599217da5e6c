// A shader reaches its resources through globals, and a kernel through its arguments. This is what joins the two.
import type { Builder } from '../../../ir/builder.ts';
import { Opcode } from '../../../ir/opcode.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import type { Id } from '../../../spirv/words.ts';
import type { StructLayout } from '../../../target/reflection.ts';
import type { ShaderBody } from './body.ts';

export interface Parameter {
  readonly name: string;
  readonly type: Type;
  /** For `kernel_arg_type`, where the IR's type does not tell it. */
  readonly sourceType?: string;
  /** For a pointer: the type of the value that is passed through it. */
  readonly byValue?: Type;
  readonly struct?: StructLayout;
}

/** One array that stands for several pieces of memory, each from its own first index on. */
export interface JoinedArray {
  readonly element: Type;
  /** Which operand of an access chain is the index. */
  readonly indexAt: number;
  readonly pieces: readonly { readonly start: Value; readonly pointer: Value }[];
}

/** Its methods build at the start of the kernel, and are called once for each variable. */
export interface KernelInterface {
  readonly parameters: readonly Parameter[];
  /** What stands for a descriptor or for the push constants. */
  valueOf(step: ShaderBody, variable: Id): Value;
  /** The bytes of a buffer, or an array of them for an array of buffers. */
  sizeOf?(step: ShaderBody, variable: Id): Value;
  joinedArray?(step: ShaderBody, variable: Id): JoinedArray | undefined;
}

/** Every block is laid out for this. */
export const BLOCK_ALIGN = 16;

/** Where the builder stands, since what follows it at the start of the kernel may use it. */
export function allocateHere(builder: Builder, type: Type, align = builder.module.layout.alignOf(type)): Value {
  const slot = builder.emit(Opcode.Alloca, builder.types.pointer(0), [builder.constants.i32(1)]);
  slot.elementType = type;
  slot.align = align;
  return slot;
}

const INTEGERS: Readonly<Record<string, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };
const FLOATS: Readonly<Record<string, string>> = { 16: 'half', 32: 'float', 64: 'double' };

/** From the reflection's name for a scalar or a vector: `u32x4` is `uint4`. */
export function sourceTypeOf(reflected = ''): string | undefined {
  const [, letter, bits, lanes = ''] = /^([iuf])(\d+)(?:x(2|3|4|8|16))?$/.exec(reflected) ?? [];
  const scalar = (letter === 'f' ? FLOATS : INTEGERS)[bits];
  return scalar && (letter === 'u' ? 'u' : '') + scalar + lanes;
}
