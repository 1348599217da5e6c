// Turns the copies, fills and aggregate accesses of promotable allocas into loads and stores of scalars and vectors.
import type { Builder } from '../../ir/builder.ts';
import { isZero } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt, type DataLayout } from '../../ir/layout.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { isAggregate, laneCount, memberCount, memberType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { type Access, type AllocaUses, byteCountOf, type Local, memoryCallKind, type Place } from './alloca-uses.ts';
import { hasWholeBytes, reinterpret } from './reinterpret.ts';

const WORD_BYTES = 4;

/** The scalar or vector that starts at an offset in a type, if one does. */
function leafAt(layout: DataLayout, type: Type, offset: number): Type | undefined {
  if (!isAggregate(type)) return offset === 0 ? type : undefined;
  if (offset >= layout.sizeOf(type)) return undefined;
  const index =
    type.kind === 'array'
      ? Math.floor(offset / layout.sizeOf(type.element))
      : layout.structLayout(type).offsets.findLastIndex((start) => start <= offset);
  return leafAt(layout, memberType(type, index), offset - layout.offsetOf(type, index));
}

class Splitter {
  private readonly module: Module;
  private readonly uses: AllocaUses;
  /** By local: the type with which each offset is accessed. */
  private readonly seenTypes = new Map<Local, Map<number, Type>>();

  constructor(module: Module, uses: AllocaUses) {
    this.module = module;
    this.uses = uses;
  }

  rewrite(instruction: Instruction, builder: Builder): Value | null | undefined {
    const { op, type, operands, align } = instruction;
    if (op === Opcode.Load && isAggregate(type) && this.uses.placeOf(operands[0])) {
      return this.load(builder, type, operands[0], 0, align);
    }
    if (op === Opcode.Store && isAggregate(operands[0].type) && this.uses.placeOf(operands[1])) {
      this.store(builder, operands[0], operands[1], 0, align);
      return null;
    }
    const kind = memoryCallKind(instruction);
    const places =
      kind === 'copy' || kind === 'set' ? operands.flatMap((operand) => this.uses.placeOf(operand) ?? []) : [];
    if (places.length === 0) return undefined;
    this.transfer(builder, instruction, this.piecesOf(places, byteCountOf(instruction)));
    return null;
  }

  private load(builder: Builder, type: Type, base: Value, offset: number, align: number): Value {
    const { layout, constants } = this.module;
    if (!isAggregate(type)) return builder.load(type, builder.offsetPointer(base, offset), alignmentAt(align, offset));
    if (layout.sizeOf(type) === 0) return constants.zero(type);
    const members = Array.from({ length: memberCount(type) }, (_, index) =>
      this.load(builder, memberType(type, index), base, offset + layout.offsetOf(type, index), align),
    );
    return builder.compose(type, members);
  }

  private store(builder: Builder, value: Value, base: Value, offset: number, align: number): void {
    const { layout } = this.module;
    if (!isAggregate(value.type)) builder.store(value, builder.offsetPointer(base, offset), alignmentAt(align, offset));
    else if (layout.sizeOf(value.type) > 0) {
      builder.members(value).forEach((member, index) => {
        this.store(builder, member, base, offset + layout.offsetOf(value.type, index), align);
      });
    }
  }

  /** All loads come before the stores, as the two ranges may overlap. */
  private transfer(builder: Builder, { operands, attributes }: Instruction, pieces: readonly Access[]): void {
    const [target, source] = operands;
    const alignOf = (index: number): number => Number(attributes?.parameters[index]?.get('align') ?? 1);
    const values = pieces.map(({ offset, type }) =>
      source.type.kind === 'pointer'
        ? this.load(builder, type, source, offset, alignOf(1))
        : this.fill(builder, source, type),
    );
    pieces.forEach(({ offset }, index) => {
      this.store(builder, values[index], target, offset, alignOf(0));
    });
  }

  /** A value that has the byte in each of its bytes. */
  private fill(builder: Builder, byte: Value, type: Type): Value {
    const { layout, types, constants } = this.module;
    if (isZero(byte)) return constants.zero(type);
    if (type.kind === 'target') return constants.poison(type);
    const bits = layout.bitsOf(type) / laneCount(type);
    const lane = builder.mul(builder.resize(byte, types.int(bits)), BigInt(`0x${'01'.repeat(bits / 8)}`));
    return builder.splat(reinterpret(builder, lane, scalarOf(type)), type);
  }

  private typesSeenIn(local: Local): Map<number, Type> {
    const seen = this.seenTypes.get(local) ?? new Map(local.accesses.map(({ offset, type }) => [offset, type]));
    this.seenTypes.set(local, seen);
    return seen;
  }

  /** The type that an access uses there, or else the declared one. Byte arrays often only stand for a size. */
  private typeAt(places: readonly Place[], offset: number, room: number): Type | undefined {
    const { layout, types } = this.module;
    const declared = ({ local, offset: start }: Place): Type | undefined => {
      const leaf = leafAt(layout, local.alloca.elementType as Type, start + offset);
      return leaf === types.i8 ? undefined : leaf;
    };
    const seen = places.map((place) => this.typesSeenIn(place.local).get(place.offset + offset));
    return [...seen, ...places.map(declared)].find(
      (type) => type && (hasWholeBytes(type) || type.kind === 'target') && layout.storeSizeOf(type) <= room,
    );
  }

  /** Cuts a range into typed pieces, so that pointers and floats keep their types on the way through a copy. */
  private piecesOf(places: readonly Place[], size: number): Access[] {
    const { layout, types } = this.module;
    const pieces: Access[] = [];
    for (let offset = 0; offset < size; ) {
      let type = this.typeAt(places, offset, size - offset);
      if (!type) {
        const longest = Math.min(alignmentAt(WORD_BYTES, places[0].offset + offset), size - offset);
        let gap = 1;
        while (gap < longest && !this.typeAt(places, offset + gap, size - offset - gap)) gap++;
        type = types.int(8 * (gap === 3 ? 2 : gap));
      }
      pieces.push({ offset, type });
      for (const { local, offset: start } of places) this.typesSeenIn(local).set(start + offset, type);
      offset += layout.storeSizeOf(type);
    }
    return pieces;
  }
}

export function splitBulkAccesses(module: Module, fn: IrFunction, uses: AllocaUses): void {
  const splitter = new Splitter(module, uses);
  rewriteFunction(module, fn, (instruction, builder) => splitter.rewrite(instruction, builder));
}
