// A `getelementptr` as plain arithmetic: base + offset + Σ index × stride.
import type { ConstantExpression } from './constant.ts';
import type { Instruction } from './instruction.ts';
import type { DataLayout } from './layout.ts';
import { Opcode } from './opcode.ts';
import { memberType, type Type } from './type.ts';
import type { Value } from './value.ts';

export interface AddressTerm {
  /** Signed, and of any width. */
  readonly index: Value;
  readonly stride: number;
}

export interface AddressSum {
  /** In bytes. It wraps at the pointer's width. */
  readonly offset: bigint;
  readonly terms: AddressTerm[];
}

interface GetElementPtr {
  readonly elementType: Type | undefined;
  readonly operands: readonly Value[];
}

/** Whether the value is one pointer into the object that its first operand points into. */
export function isAddressStep(value: Value): value is Instruction | ConstantExpression {
  if (value.kind !== 'instruction' && value.kind !== 'expression') return false;
  const { op, type } = value;
  return (
    (op === Opcode.GetElementPtr || op === Opcode.AddrSpaceCast || op === Opcode.BitCast) && type.kind === 'pointer'
  );
}

/** Looks through casts and offsets. */
export function baseOf(pointer: Value): Value {
  let base = pointer;
  while (isAddressStep(base)) base = base.operands[0];
  return base;
}

/** A struct index of a vector `getelementptr` is the same constant in every lane. */
function constantIndex(index: Value): bigint | undefined {
  if (index.kind === 'int') return BigInt.asIntN(index.type.bits, index.value);
  if (index.kind === 'null') return 0n;
  const isSplat = index.kind === 'composite' && index.elements.every((lane) => lane === index.elements[0]);
  return isSplat ? constantIndex(index.elements[0]) : undefined;
}

/** Takes an instruction or a constant expression. */
export function addressSumOf({ elementType, operands }: GetElementPtr, layout: DataLayout): AddressSum {
  let offset = 0n;
  const terms: AddressTerm[] = [];
  let type = elementType as Type;
  for (let position = 1; position < operands.length; position++) {
    const index = operands[position];
    const constant = constantIndex(index);
    if (position > 1 && type.kind === 'struct') {
      offset += BigInt(layout.offsetOf(type, Number(constant)));
      type = memberType(type, Number(constant));
      continue;
    }
    if (position > 1) type = memberType(type, 0);
    const stride = layout.sizeOf(type);
    if (constant !== undefined) offset += constant * BigInt(stride);
    else if (stride !== 0) terms.push({ index, stride });
  }
  return { offset, terms };
}
