// Loads and stores of what memory holds in another form than registers do: aggregates go member by member, a bool
// is a byte, and lanes that are not whole bytes are packed into one integer.
import type { Builder } from '../../ir/builder.ts';
import { isUndefined } from '../../ir/constant.ts';
import { buildFor } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isAggregate, isBool, memberCount, memberType, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Legality } from './legality.ts';

/** A longer array of zeros is stored in a loop. */
const UNROLLED_ELEMENTS = 32;
/** SPIR-V's bound on the words of an instruction keeps larger values from being built. */
const LARGEST_SPLIT_BYTES = 2 ** 18;

/** Part of a load or store: a load if `what` is a type, else a store of that value. */
export function accessPart(builder: Builder, whole: Instruction, offset: number, what: Type | Value): Instruction {
  const pointer = builder.offsetPointer(whole.operands[whole.operands.length - 1], offset);
  const part = 'type' in what ? whole.copy(whole.type, [what, pointer]) : whole.copy(what, [pointer]);
  part.align = alignmentAt(whole.align || 1, offset);
  return builder.append(part);
}

export function isIndirectlyStored(type: Type, legality: Legality): boolean {
  if (isAggregate(type)) return !legality.rules.typedMemory || !legality.isPlain(type);
  return isBool(type) || (type.kind === 'vector' && scalarBits(type) % 8 !== 0);
}

/** Looks through the `insertvalue`s that built the aggregate. */
function membersOf(builder: Builder, aggregate: Value): Value[] {
  const inserted: Value[] = [];
  let rest = aggregate;
  while (rest.kind === 'instruction' && rest.op === Opcode.InsertValue && rest.indices.length === 1) {
    inserted[rest.indices[0]] ??= rest.operands[1];
    rest = rest.operands[0];
  }
  return Array.from({ length: memberCount(rest.type) }, (_, index) => inserted[index] ?? builder.extract(rest, index));
}

export function lowerAccess(access: Instruction, builder: Builder, legality: Legality): Value | null {
  const { layout } = builder.module;
  const packedType = (type: Type): Type => builder.types.int(layout.bitsOf(type));
  const storedType = (type: Type): Type => builder.types.int(layout.storeSizeOf(type) * 8);
  const requireSmall = (type: Type): void => {
    if (layout.sizeOf(type) > LARGEST_SPLIT_BYTES) unsupported('the aggregate is too large for one value: use memcpy');
  };

  const load = (type: Type, offset: number): Value => {
    if (layout.sizeOf(type) === 0) return builder.constants.zero(type);
    if (!isIndirectlyStored(type, legality)) return accessPart(builder, access, offset, type);
    if (!isAggregate(type)) {
      const bytes = accessPart(builder, access, offset, storedType(type));
      return builder.bitcast(builder.resize(bytes, packedType(type)), type);
    }
    requireSmall(type);
    const members = Array.from({ length: memberCount(type) }, (_, index) =>
      load(memberType(type, index), offset + layout.offsetOf(type, index)),
    );
    return builder.compose(type, members);
  };

  const store = (whole: Instruction, value: Value, offset: number): void => {
    const { type } = value;
    if (layout.sizeOf(type) === 0 || isUndefined(value)) return;
    if (!isIndirectlyStored(type, legality)) accessPart(builder, whole, offset, value);
    else if (!isAggregate(type)) {
      accessPart(builder, whole, offset, builder.resize(builder.bitcast(value, packedType(type)), storedType(type)));
    } else if (type.kind === 'array' && value.kind === 'null' && type.length > UNROLLED_ELEMENTS) {
      const [first, end, step] = [0, type.length, 1].map((index) => builder.constants.i32(index));
      buildFor(builder, first, end, step, (index) => {
        const element = whole.copy(whole.type, [value, builder.gep(type.element, whole.operands[1], [index])]);
        element.align = alignmentAt(whole.align || 1, layout.sizeOf(type.element));
        store(element, builder.constants.zero(type.element), offset);
      });
    } else {
      requireSmall(type);
      for (const [index, member] of membersOf(builder, value).entries()) {
        store(whole, member, offset + layout.offsetOf(type, index));
      }
    }
  };

  if (access.op === Opcode.Load) return load(access.type, 0);
  store(access, access.operands[0], 0);
  return null;
}
