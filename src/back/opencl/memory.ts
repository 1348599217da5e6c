// Variables, loads, stores and address arithmetic.

import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { addressSpaceOf, memberType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability, Decoration, MemoryAccess, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { COMPARISONS } from '../spirv/arithmetic.ts';
import type { OpenClFunctionEmitter } from './emit-function.ts';
import { indexedType, isByteOffset } from './pointees.ts';

export function emitAlloca(emitter: OpenClFunctionEmitter, alloca: Instruction): void {
  const { owner, body } = emitter;
  const [count] = alloca.operands;
  const element = emitter.pointeeOf(alloca);
  const isArray = count.kind === 'int' && count.value > 1n;
  const content = isArray ? owner.registry.arrayType(element, Number(count.value)) : element;
  const type = owner.registry.pointerType(StorageClass.Function, content);
  const isOwnType = type === emitter.typeOf(alloca);
  const id = isOwnType ? emitter.id(alloca) : owner.builder.newId();
  if (count.kind === 'int') body.variable(type, undefined, id);
  else {
    owner.needs.requireCapability(Capability.VariableLengthArrayINTEL, 'an alloca whose size is not constant');
    body.valueAs(id, Op.VariableLengthArrayINTEL, type, emitter.id(count));
  }
  const isAligned = alloca.decorations?.some(({ decoration }) => decoration === Decoration.Alignment) && isOwnType;
  if (alloca.align > 0 && !isAligned) owner.builder.decorate(id, Decoration.Alignment, alloca.align);
  if (!isOwnType) emitter.bind(alloca, emitter.cast(id, type, emitter.typeOf(alloca)));
}

/** Closes a load or store with its memory operands. */
function endAccess({ body }: OpenClFunctionEmitter, { flags, align, metadata }: Instruction): void {
  body.word(
    (flags & Flag.Volatile ? MemoryAccess.Volatile : 0) |
      (align > 0 ? MemoryAccess.Aligned : 0) |
      (metadata?.has('nontemporal') ? MemoryAccess.Nontemporal : 0),
  );
  if (align > 0) body.word(Math.min(align, 2 ** 31));
  body.end();
}

export function emitLoad(emitter: OpenClFunctionEmitter, load: Instruction): void {
  const type = emitter.typeOf(load);
  const pointer = emitter.pointerTo(load.operands[0], type);
  emitter.begin(load, Op.Load).word(pointer);
  endAccess(emitter, load);
}

/** A stored pointer takes the type of its slot if it can, which leaves the slot's own address uncast. */
function storedType(emitter: OpenClFunctionEmitter, value: Value, slot: Value): Id {
  if (value.type.kind !== 'pointer') return emitter.typeOf(value);
  const { op, operands } = emitter.owner.registry.definition(emitter.pointeeOf(slot)) ?? {};
  return emitter.owner.pointerLike(
    value.type,
    op === Op.TypePointer && operands ? operands[1] : emitter.pointeeOf(value),
  );
}

export function demandWritable({ owner }: OpenClFunctionEmitter, { type }: Value): void {
  const storage = owner.spaces.storageOf(addressSpaceOf(type));
  if (storage === StorageClass.UniformConstant || storage === StorageClass.Input) {
    unsupported(`address space ${addressSpaceOf(type)} is read-only, so it has no stores or atomics`);
  }
}

export function emitStore(emitter: OpenClFunctionEmitter, store: Instruction): void {
  const { body } = emitter;
  const value = store.operands[0];
  const slot = store.operands[1];
  demandWritable(emitter, slot);
  const type = storedType(emitter, value, slot);
  const object = emitter.idAs(value, type);
  const pointer = emitter.pointerTo(slot, type);
  body.begin(Op.Store);
  body.word(pointer);
  body.word(object);
  endAccess(emitter, store);
}

/** A constant byte offset as a count of the elements that both the base and the result point to, if it is one. */
function elementOffset(emitter: OpenClFunctionEmitter, address: Instruction): Id | undefined {
  const { module, pointees } = emitter.owner;
  const base = address.operands[0];
  const index = address.operands[1];
  if (index?.kind !== 'int' || !isByteOffset(address) || !Number.isSafeInteger(index.signed)) return undefined;
  const element = pointees.of(emitter.fn, address);
  if (element.kind === 'target' || emitter.pointeeOf(base) !== emitter.pointeeOf(address)) return undefined;
  const count = (index.signed * module.layout.sizeOf(address.elementType as Type)) / module.layout.sizeOf(element);
  const fits = Number.isSafeInteger(count) && Math.abs(count) <= Math.abs(index.signed);
  return fits ? emitter.id(module.constants.int(index.type, count)) : undefined;
}

export function emitAddress(emitter: OpenClFunctionEmitter, address: Instruction): void {
  const { owner } = emitter;
  const { operands } = address;
  const op = address.flags & Flag.InBounds ? Op.InBoundsPtrAccessChain : Op.PtrAccessChain;
  const own = emitter.typeOf(address);
  if (operands.length === 1) {
    emitter.bind(address, emitter.idAs(operands[0], own));
    return;
  }
  const offset = elementOffset(emitter, address);
  if (offset !== undefined) {
    emitter.define(address, op, emitter.idAs(operands[0], own), offset);
    return;
  }
  let type = address.elementType as Type;
  const ids = [emitter.pointerTo(operands[0], owner.typeId(type)), emitter.id(operands[1])];
  for (let position = 2; position < operands.length; position++) {
    const index = operands[position];
    const member = index.kind === 'int' ? index.signed : 0;
    ids.push(type.kind === 'struct' ? owner.registry.u32(member) : emitter.id(index));
    type = memberType(type, member);
  }
  emitter.defineAs(address, op, owner.pointerLike(address.type, owner.typeId(indexedType(address))), ids);
}

/** As integers, which every version can do. */
export function emitPointerCompare(emitter: OpenClFunctionEmitter, compare: Instruction): void {
  const { addressType } = emitter.owner.spaces;
  const [left, right] = compare.operands.map((pointer) =>
    emitter.body.value(Op.ConvertPtrToU, addressType, emitter.pointerTo(pointer, emitter.pointeeOf(pointer))),
  );
  emitter.define(compare, COMPARISONS[compare.subop], left, right);
}
