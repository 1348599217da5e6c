// Memory whose layout is spelled out by decorations. Values keep the IR's own layout, so they are moved part by part.
import type { Builder } from '../../../ir/builder.ts';
import { Flag } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { isAggregate, laneCount, memberCount, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { tabulated } from '../../../support/arrays.ts';
import type { Lifter } from '../lifter.ts';

/** What a pointer points to. A matrix's strides are not in its type, but on the member that holds it. */
export interface Layout {
  readonly type: Id;
  readonly columnStride?: number;
  readonly laneStride?: number;
  readonly isVolatile?: boolean;
}

/** Other work-items' stores must show through a coherent buffer, and in a kernel only volatile accesses see to that. */
export function isVolatile({ annotations }: Lifter, id: Id, member?: number): boolean {
  return annotations.has(id, Decoration.Volatile, member) || annotations.has(id, Decoration.Coherent, member);
}

function stated({ annotations }: Lifter, id: Id, decoration: Decoration, member?: number): number {
  return annotations.value(id, decoration, member) ?? unsupported(`%${id} does not say how it is laid out`);
}

export function strideOf(lifter: Lifter, { type, columnStride, laneStride }: Layout): number {
  const op = lifter.spirv.opcodeOf(type);
  if (op === Op.TypeVector) return laneStride ?? lifter.module.layout.sizeOf(scalarOf(lifter.type(type)));
  if (op === Op.TypeMatrix) return columnStride ?? unsupported('the layout of this matrix is not known');
  return stated(lifter, type, Decoration.ArrayStride);
}

/** Of an array, a matrix or a vector. */
export function elementOf({ spirv }: Lifter, layout: Layout): Layout {
  return { ...layout, type: spirv.operands(spirv.definition(layout.type))[0] };
}

function innermostScalar(type: Type): Type {
  return type.kind === 'array' ? innermostScalar(type.element) : scalarOf(type);
}

export function memberOf(lifter: Lifter, layout: Layout, index: number): [offset: number, layout: Layout] {
  const { spirv, annotations } = lifter;
  if (spirv.opcodeOf(layout.type) !== Op.TypeStruct)
    return [index * strideOf(lifter, layout), elementOf(lifter, layout)];
  const type = spirv.operands(spirv.definition(layout.type))[index] ?? unsupported(`there is no member ${index}`);
  const stride = annotations.value(layout.type, Decoration.MatrixStride, index);
  const strides = annotations.has(layout.type, Decoration.RowMajor, index)
    ? { columnStride: lifter.module.layout.sizeOf(innermostScalar(lifter.type(type))), laneStride: stride }
    : { columnStride: stride };
  const member = { type, ...strides, isVolatile: layout.isVolatile || isVolatile(lifter, layout.type, index) };
  return [stated(lifter, layout.type, Decoration.Offset, index), member];
}

/** A vector of three may be followed at once by something else, which a driver's store of it would overwrite. */
export function isMovedWhole(lifter: Lifter, { type, laneStride }: Layout): boolean {
  const lifted = lifter.type(type);
  return lifted.kind === 'vector' ? laneCount(lifted) !== 3 && laneStride === undefined : !isAggregate(lifted);
}

/** The offset after its last byte. */
export function extentOf(lifter: Lifter, layout: Layout): number {
  const type = lifter.type(layout.type);
  if (isMovedWhole(lifter, layout)) return lifter.module.layout.storeSizeOf(type);
  const count = memberCount(type);
  const indices = type.kind === 'struct' ? tabulated(count, (index) => index) : [Math.max(count - 1, 0)];
  return indices
    .map((index) => memberOf(lifter, layout, index))
    .reduce((end, [offset, member]) => Math.max(end, offset + extentOf(lifter, member)), 0);
}

/** Moves values to and from such memory. Only the alignment of scalars is certain, unless the access states more. */
export class LaidOutMemory {
  private readonly lifter: Lifter;
  private readonly builder: Builder;

  constructor(lifter: Lifter, builder: Builder) {
    this.lifter = lifter;
    this.builder = builder;
  }

  load(pointer: Value, layout: Layout, align = 0): Value {
    const { lifter, builder } = this;
    const type = lifter.type(layout.type);
    if (isMovedWhole(lifter, layout)) {
      const load = builder.load(type, pointer, align || this.scalarAlign(type));
      if (layout.isVolatile) load.flags |= Flag.Volatile;
      return load;
    }
    let whole: Value = builder.constants.poison(type);
    for (let index = 0; index < memberCount(type); index++) {
      const [offset, member] = memberOf(lifter, layout, index);
      whole = builder.insert(whole, this.load(builder.offsetPointer(pointer, offset), member), index);
    }
    return whole;
  }

  store(value: Value, pointer: Value, layout: Layout, align = 0): void {
    const { lifter, builder } = this;
    if (value.type !== lifter.type(layout.type)) unsupported('the value is not of the type that is pointed to');
    if (isMovedWhole(lifter, layout)) {
      const store = builder.store(value, pointer, align || this.scalarAlign(value.type));
      if (layout.isVolatile) store.flags |= Flag.Volatile;
      return;
    }
    for (let index = 0; index < memberCount(value.type); index++) {
      const [offset, member] = memberOf(lifter, layout, index);
      this.store(builder.extract(value, index), builder.offsetPointer(pointer, offset), member);
    }
  }

  private scalarAlign(type: Type): number {
    return this.builder.module.layout.alignOf(scalarOf(type));
  }
}
