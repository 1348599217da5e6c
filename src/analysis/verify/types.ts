// Which types may be laid out in memory, and which may be held in a value. Readers have bounded their depth.

import type { DataLayout } from '../../ir/layout.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarBits, type Type } from '../../ir/type.ts';
import { LIMITS } from '../../support/limits.ts';

/** Offsets are numbers, and bit counts must stay exact too. */
const MAX_BYTES = 2 ** 48;
const UNSIZED = -1;

export class TypeChecker {
  private readonly layout: DataLayout;
  /** By type id: the scalars and aggregates in a value of the type; 0 until it is known. */
  private readonly partCounts: number[];
  private readonly isValueType: boolean[];
  private readonly isSized: boolean[];

  constructor(layout: DataLayout, typeCount: number) {
    this.layout = layout;
    this.partCounts = new Array<number>(typeCount).fill(0);
    this.isSized = new Array<boolean>(typeCount).fill(false);
    this.isValueType = new Array<boolean>(typeCount).fill(false);
  }

  /** For `count` of them in a row. */
  demandRoom(type: Type, count: bigint): void {
    if (this.layout.sizeOf(type) * Number(count) > MAX_BYTES) unsupported(`this is larger than ${MAX_BYTES} bytes`);
  }

  demandSize(type: Type): void {
    if (this.isSized[type.id]) return;
    if (this.partsOf(type) === UNSIZED) unsupported('this needs a type with a size; an opaque struct has none');
    if (!(this.layout.sizeOf(type) <= MAX_BYTES)) unsupported(`the type is larger than ${MAX_BYTES} bytes`);
    this.isSized[type.id] = true;
  }

  /** Passes take aggregate values apart. */
  demandValue(type: Type): void {
    if (!this.isValueType[type.id]) this.checkValue(type);
  }

  private checkValue(type: Type): void {
    const parts = this.partsOf(type);
    if (parts > LIMITS.valueParts)
      unsupported(`a value may have at most ${LIMITS.valueParts} parts; keep it in memory`);
    if (parts === UNSIZED && type.kind !== 'void' && type.kind !== 'token') {
      unsupported('a value needs a type with a size; an opaque struct has none');
    }
    this.isValueType[type.id] = true;
  }

  private partsOf(type: Type): number {
    this.partCounts[type.id] ||= this.countParts(type);
    return this.partCounts[type.id];
  }

  private countParts(type: Type): number {
    if (type.kind === 'array' || type.kind === 'struct') {
      const counts = (type.kind === 'array' ? [type.element] : type.members).map((member) => this.partsOf(member));
      if ((type.kind === 'struct' && type.opaque) || counts.includes(UNSIZED)) return UNSIZED;
      const total = counts.reduce((sum, count) => sum + count, 0) * (type.kind === 'array' ? type.length : 1);
      return Math.min(1 + total, Number.MAX_SAFE_INTEGER);
    }
    const limbs = Math.ceil(scalarBits(type) / 64) || 1;
    return /^(int|float|pointer|vector|target)$/.test(type.kind) ? laneCount(type) * limbs : UNSIZED;
  }
}
