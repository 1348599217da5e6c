// The value of a load from a fixed place in a constant global.

import { addressSumOf, isAddressStep } from '../../ir/address.ts';
import { type Constant, isUndefined, isZero } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable, Module } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { nestedConstants } from '../../ir/packed-array.ts';
import { isAggregate, memberCount, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { hasWholeBytes } from './reinterpret.ts';

/** How far a pointer is followed back. */
const MAX_STEPS = 16;

/** A linker may put another definition in the place of a weak one, and a host may set a decorated one. */
function isFixed({ isConstant, linkage, decorations }: GlobalVariable): boolean {
  return isConstant && linkage !== 'weak' && linkage !== 'linkonce' && !decorations?.length;
}

/** The innermost part that holds all of a range, and the range's offset in it. */
function narrow({ layout, constants }: Module, whole: Constant, start: number, type: Type): [Constant, number] {
  let part = whole;
  let offset = start;
  while (part.kind === 'composite' && part.type !== type) {
    const container = part.type;
    if (container.kind === 'vector' && layout.bitsOf(container.element) !== 8 * layout.sizeOf(container.element)) break;
    const index =
      container.kind === 'struct'
        ? layout.structLayout(container).offsets.findLastIndex((member) => member <= offset)
        : Math.floor(offset / layout.offsetOf(container, 1));
    const member: Constant | undefined = constants.member(part, index);
    const inner = offset - layout.offsetOf(container, index);
    if (!member || inner + layout.storeSizeOf(type) > layout.storeSizeOf(member.type)) break;
    part = member;
    offset = inner;
  }
  return [part, offset];
}

function byteAt(module: Module, whole: Constant, start: number): bigint | undefined {
  const [part, offset] = narrow(module, whole, start, module.types.i8);
  if (part.kind !== 'int' && part.kind !== 'float') return isZero(part) || isUndefined(part) ? 0n : undefined;
  return ((part.kind === 'int' ? part.value : part.bits) >> BigInt(8 * offset)) & 0xffn;
}

function read(module: Module, whole: Constant, start: number, type: Type): Constant | undefined {
  const { constants, layout } = module;
  const [part, offset] = narrow(module, whole, start, type);
  if (part.type === type) return part;
  if (isZero(part)) return constants.zero(type);
  if (isAggregate(type) || !hasWholeBytes(type)) return undefined;
  if (type.kind === 'vector') {
    const laneSize = layout.storeSizeOf(type.element);
    const lanes = Array.from({ length: memberCount(type) }, (_, lane) =>
      read(module, part, offset + lane * laneSize, type.element),
    );
    return lanes.every((lane) => lane !== undefined) ? constants.composite(type, lanes) : undefined;
  }
  if (type.kind !== 'int' && type.kind !== 'float') return undefined;
  let bits = 0n;
  for (let index = type.bits / 8 - 1; index >= 0; index--) {
    const byte = byteAt(module, part, offset + index);
    if (byte === undefined) return undefined;
    bits = (bits << 8n) | byte;
  }
  return type.kind === 'int' ? constants.int(type, bits) : constants.floatFromBits(type, bits);
}

function hasExpression(constant: Constant): boolean {
  return (
    constant.kind === 'expression' || (constant.kind === 'composite' && nestedConstants(constant).some(hasExpression))
  );
}

function loadFrom(module: Module, whole: Constant, pointer: Value, type: Type): Value | undefined {
  const { layout } = module;
  let total = 0n;
  for (let step = pointer; isAddressStep(step); step = step.operands[0]) {
    if (step.op !== Opcode.GetElementPtr) continue;
    const { offset, terms } = addressSumOf(step, layout);
    if (terms.length > 0) return undefined;
    total += offset;
  }
  const start = Number(total);
  const isInside = start >= 0 && start + layout.storeSizeOf(type) <= layout.storeSizeOf(whole.type);
  const value = isInside ? read(module, whole, start, type) : undefined;
  return value && !hasExpression(value) ? value : undefined;
}

/** Never gives a constant expression, as those may already have been expanded. */
export function foldLoad(module: Module, { type, operands, flags, atomic }: Instruction): Value | undefined {
  let base = operands[0];
  for (let step = 0; step < MAX_STEPS && isAddressStep(base); step++) base = base.operands[0];
  if (base.kind !== 'variable' || !base.initializer || !isFixed(base) || flags & Flag.Volatile || atomic)
    return undefined;
  return loadFrom(module, base.initializer, operands[0], type);
}
