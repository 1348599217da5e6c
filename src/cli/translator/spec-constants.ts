// `--spec-const` and `--spec-const-info`, by which PoCL implements `clSetProgramSpecializationConstant`.
import { encodeFloat } from '../../ir/float-bits.ts';
import { TypeTable } from '../../ir/type.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { SpecConstant } from '../../target/reflection.ts';
import type { SpecBits } from '../../tools/lift/lifter.ts';
import { reflect } from '../../tools/reflect/index.ts';
import { UsageError } from '../command.ts';

function typeOf({ type }: SpecConstant): string {
  return type === 'bool' ? 'i1' : type.replace('u', 'i');
}

function bytesOf(type: string): number {
  return Math.ceil(Number(type.replace(/\D/g, '')) / 8);
}

export function describeSpecConstants(binary: Uint8Array, file: string): string {
  const lines = reflect(binary, { file }).specConstants.map((constant) => {
    const type = typeOf(constant);
    return `Spec const id = ${constant.id}, size in bytes = ${bytesOf(type)}, type = ${type}\n`;
  });
  return `Number of scalar specialization constants in the module = ${lines.length}\n${lines.join('')}`;
}

/** A float in hexadecimal is its bits. */
function bitsOf(type: string, text: string): bigint | undefined {
  const width = Number(type.slice(1));
  if (type[0] === 'f' && !/^0x/i.test(text)) {
    const { f16, f32, f64 } = new TypeTable();
    const number = Number(text.replace(/inf(inity)?$/i, 'Infinity'));
    if (Number.isNaN(number) && !/^nan$/i.test(text)) return undefined;
    return encodeFloat(width === 16 ? f16 : width === 32 ? f32 : f64, number);
  }
  if (!/^(-?\d+|0x[\da-f]+)$/i.test(text)) return undefined;
  const value = BigInt(text);
  const bits = BigInt.asUintN(width, value);
  return value === bits || value === BigInt.asIntN(width, value) ? bits : undefined;
}

/** Only a type's size must fit: PoCL gives each value as an integer. */
export function readSpecConstants(list: string, binary: Uint8Array, file: string): Map<number, SpecBits> {
  const declared = reflect(binary, { file }).specConstants;
  const values = new Map<number, SpecBits>();
  for (const setting of list.match(/\S+/g) ?? []) {
    const [, id, type, text] = /^(\d+):(i1|i8|[if](?:16|32|64)):(.+)$/.exec(setting) ?? [];
    const bits = id === undefined ? undefined : bitsOf(type, text);
    if (bits === undefined) throw new UsageError(`--spec-const takes ID:TYPE:VALUE, as 1:i32:5, not '${setting}'`);
    const constant = declared.find((known) => known.id === Number(id));
    if (constant && bytesOf(typeOf(constant)) !== bytesOf(type))
      refuse(`spec constant ${id} has the type ${typeOf(constant)}, which is not of the size of ${type}`, { file });
    values.set(Number(id), { bits });
  }
  return values;
}
