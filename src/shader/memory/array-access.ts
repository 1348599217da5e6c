// Loads, stores and atomics of any type on a group's array. Each takes the pointer as an offset in granules.

import { accessedType, isMatrixAccess } from '../../analysis/accesses.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, Scope } from '../../spirv/enums.generated.ts';
import { tabulated } from '../../support/arrays.ts';
import { updatedValue } from './atomic-update.ts';
import { alignmentOf } from './element-type.ts';
import type { MemoryGroup } from './groups.ts';
import { asInteger, joinPieces, pieceCount, splitIntoPieces } from './pieces.ts';
import { Space } from './spaces.ts';

/** Memory that is accessed in elements of one type. */
export interface ElementArray {
  readonly group: Pick<MemoryGroup, 'space' | 'granule'>;
  readonly element: Type;
  readonly elementBytes: number;
  /** The bytes that an offset counts in. */
  readonly granule: number;
  elementPointer(builder: Builder, index: Value, lane?: Value): Value;
}

/** An element, and for a piece narrower than that, its lane or else the bit at which it starts. */
interface Slot {
  readonly index: Value;
  readonly shift?: Value;
  readonly lane?: Value;
}

/** Whole elements of a constant distance stay out of the shift, so that a driver sees the constant. */
function laneSlot(builder: Builder, word: Value, distance: number, lanes: number): Slot {
  const [left, right] = word.kind === 'instruction' && word.op === Opcode.Add ? word.operands : [];
  if (right?.kind === 'int' && Math.abs(right.signed) < 2 ** 28)
    return laneSlot(builder, left, distance + right.signed, lanes);
  const within = builder.add(word, distance & (lanes - 1));
  const index = builder.add(builder.ashr(within, Math.log2(lanes)), Math.floor(distance / lanes));
  return { index, lane: builder.and(within, lanes - 1) };
}

class ArrayAccess {
  private readonly builder: Builder;
  private readonly array: ElementArray;
  private readonly access: Instruction;
  private readonly type: Type;
  private readonly piece: Type;
  private readonly slots: Slot[];

  constructor(builder: Builder, array: ElementArray, access: Instruction, offset: Value) {
    const { element, elementBytes, granule, group } = array;
    this.builder = builder;
    this.array = array;
    this.access = access;
    this.type = accessedType(access);
    const size = builder.module.layout.storeSizeOf(this.type);
    const bytes = alignmentAt(Math.min(alignmentOf(access, group), elementBytes), size);
    const isWhole = this.type === element && alignmentOf(access, group) >= elementBytes;
    if (element.kind === 'vector' && !isWhole && bytes < elementBytes) {
      const word = granule < 4 ? builder.lshr(offset, Math.log2(4 / granule)) : builder.mul(offset, granule / 4);
      this.piece = element.element;
      this.slots = tabulated(size / 4, (place) => laneSlot(builder, word, place, element.length));
      return;
    }
    this.piece = isWhole || bytes === elementBytes ? element : builder.types.int(bytes * 8);
    const start =
      this.piece === element ? builder.lshr(offset, Math.log2(elementBytes / granule)) : builder.mul(offset, granule);
    this.slots = tabulated(pieceCount(this.type, this.piece), (place) => {
      if (this.piece === element) return { index: builder.add(start, place) };
      const byte = builder.add(start, place * bytes);
      const shift = builder.shl(builder.and(byte, elementBytes - 1), 3);
      return {
        index: builder.lshr(byte, Math.log2(elementBytes)),
        shift: builder.resize(shift, builder.types.int(elementBytes * 8)),
      };
    });
  }

  load(): Value {
    const pieces = this.slots.map((slot) => this.pieceOf(this.loadElement(slot), slot));
    return joinPieces(this.builder, pieces, this.type);
  }

  store(value: Value): void {
    splitIntoPieces(this.builder, value, this.piece).forEach((piece, place) => {
      const slot = this.slots[place];
      if (!slot.shift) this.storeElement(piece, slot);
      else if (this.array.group.space === Space.Private) {
        this.storeElement(this.withPiece(this.loadElement(slot), piece, slot), slot);
      } else this.updateShared(slot, () => piece);
    });
  }

  /** Gives the old value. */
  atomic(): Value {
    const { builder, access, slots } = this;
    if (this.array.group.space === Space.Private) {
      const old = this.load();
      this.store(updatedValue(builder, access, old));
      return old;
    }
    if (this.type === this.array.element) {
      return builder.append(access.copy(access.type, [this.pointerTo(slots[0]), ...access.operands.slice(1)]));
    }
    const asAccessed = (piece: Value): Value => builder.bitcast(piece, this.type);
    const update = (piece: Value): Value => asInteger(builder, updatedValue(builder, access, asAccessed(piece)));
    return asAccessed(this.updateShared(slots[0], update, access.operands[1], access.operands[2]));
  }

  /** Other invocations may own the rest of the element, so it is replaced by compare and exchange. */
  private updateShared(slot: Slot, update: (piece: Value) => Value, scope?: Value, semantics?: Value): Value {
    const { builder } = this;
    const { element, group } = this.array;
    const reach = scope ?? (group.space === Space.Local ? Scope.Workgroup : Scope.Device);
    const first = builder.spirv(Op.AtomicLoad, element, [this.pointerTo(slot), reach, 0]);
    const [old] = buildLoop(builder, [first], ([expected]) => {
      const wanted = this.withPiece(expected, update(this.pieceOf(expected, slot)), slot);
      const operands = [this.pointerTo(slot), reach, semantics ?? 0, 0, wanted, expected];
      const found = builder.spirv(Op.AtomicCompareExchange, element, operands);
      return { next: [found], again: builder.compare(Predicate.Ne, found, expected) };
    });
    return this.pieceOf(old, slot);
  }

  private pieceOf(element: Value, { shift }: Slot): Value {
    return shift
      ? this.builder.resize(this.builder.lshr(asInteger(this.builder, element), shift), this.piece)
      : element;
  }

  private withPiece(element: Value, piece: Value, { shift }: Slot): Value {
    if (!shift) return piece;
    const { builder } = this;
    const mask = builder.shl(builder.constants.of(shift.type, 2 ** scalarBits(this.piece) - 1), shift);
    const rest = builder.and(asInteger(builder, element), builder.not(mask));
    return builder.bitcast(builder.or(rest, builder.shl(builder.resize(piece, shift.type), shift)), element.type);
  }

  private pointerTo({ index, lane }: Slot): Value {
    return this.array.elementPointer(this.builder, index, lane);
  }

  private loadElement(slot: Slot): Value {
    const load = this.builder.load(slot.lane ? this.piece : this.array.element, this.pointerTo(slot));
    load.flags = this.access.flags;
    return load;
  }

  private storeElement(value: Value, slot: Slot): void {
    this.builder.store(value, this.pointerTo(slot)).flags = this.access.flags;
  }
}

/** A matrix may lie in elements of any type, which its stride then counts in. No work-item's own memory can hold one. */
function accessMatrix(builder: Builder, array: ElementArray, access: Instruction, offset: Value): Value | undefined {
  const { elementBytes, granule, group } = array;
  if (group.space === Space.Private) return builder.constants.undef(access.type);
  const inElements = (count: Value, bytes: number): Value =>
    builder.lshr(builder.mul(count, bytes), Math.log2(elementBytes));
  const stride = inElements(access.operands[access.operands.length - 1], scalarBits(accessedType(access)) / 8);
  const pointer = array.elementPointer(builder, inElements(offset, granule));
  return builder.append(access.copy(access.type, [pointer, ...access.operands.slice(1, -1), stride]));
}

/** Gives the value read, if any. */
export function accessArray(
  builder: Builder,
  array: ElementArray,
  access: Instruction,
  offset: Value,
): Value | undefined {
  if (isMatrixAccess(access)) return accessMatrix(builder, array, access, offset);
  const arrayAccess = new ArrayAccess(builder, array, access, offset);
  if (access.op === Opcode.Load) return arrayAccess.load();
  if (access.op === Opcode.Spirv) return arrayAccess.atomic();
  arrayAccess.store(access.operands[0]);
  return undefined;
}
