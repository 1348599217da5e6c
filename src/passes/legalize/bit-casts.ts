// Bit casts that change the number of lanes, between types that SPIR-V cannot cast, become shifts of the lanes.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Legality } from './legality.ts';

export function needsRepacking(from: Type, to: Type, legality: Legality): boolean {
  const [fewer, more] = [Math.min(laneCount(from), laneCount(to)), Math.max(laneCount(from), laneCount(to))];
  if (fewer === more) return (from.kind === 'vector') !== (to.kind === 'vector');
  return more % fewer !== 0 || [from, to].some((type) => isBool(scalarOf(type)) || !legality.isLegal(type));
}

/** Lane 0 holds the lowest bits. */
export function repack({ type, operands: [source] }: Instruction, builder: Builder): Value {
  const lanes = builder.members(source);
  if (laneCount(type) === lanes.length) return builder.compose(type, [builder.bitcast(lanes[0], scalarOf(type))]);
  const [fromBits, toBits] = [scalarBits(source.type), scalarBits(type)];
  const integers = lanes.map((lane) => builder.bitcast(lane, builder.types.int(fromBits)));
  const target = builder.types.int(toBits);
  return builder.mapLanes(type, [], (_, lane) => {
    const start = lane * toBits;
    let bits: Value = builder.constants.zero(target);
    for (let index = Math.floor(start / fromBits); index * fromBits < start + toBits; index++) {
      const position = index * fromBits - start;
      const piece = builder.resize(builder.lshr(integers[index], Math.max(-position, 0)), target);
      bits = builder.or(bits, builder.shl(piece, Math.max(position, 0)));
    }
    return builder.bitcast(bits, scalarOf(type));
  });
}
