// A scalar or vector as a row of equal pieces that hold the same bytes, lowest first.
import type { Builder } from '../../ir/builder.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { tabulated } from '../../support/arrays.ts';

export function asInteger(builder: Builder, scalar: Value): Value {
  return builder.bitcast(scalar, builder.types.int(scalarBits(scalar.type)));
}

function regroup(builder: Builder, scalars: readonly Value[], type: Type): Value[] {
  const [from, to] = [scalarBits(scalars[0].type), scalarBits(type)];
  const integer = builder.types.int(to);
  return tabulated((scalars.length * from) / to, (index) => {
    if (from === to) return builder.bitcast(scalars[index], type);
    if (from > to) {
      const source = asInteger(builder, scalars[Math.floor((index * to) / from)]);
      return builder.bitcast(builder.resize(builder.lshr(source, (index * to) % from), integer), type);
    }
    const parts = scalars.slice((index * to) / from, ((index + 1) * to) / from);
    // Drivers see a pair of words as the register pair that it is.
    if (from === 32) return builder.bitcast(builder.compose(builder.types.vector(parts[0].type, 2), parts), type);
    const shifted = parts.map((part, place) =>
      builder.shl(builder.resize(asInteger(builder, part), integer), place * from),
    );
    return builder.bitcast(
      shifted.reduce((low, high) => builder.or(low, high)),
      type,
    );
  });
}

export function splitIntoPieces(builder: Builder, value: Value, piece: Type): Value[] {
  if (value.type === piece) return [value];
  const scalars = regroup(builder, builder.members(value), scalarOf(piece));
  const lanes = laneCount(piece);
  return tabulated(scalars.length / lanes, (index) =>
    builder.compose(piece, scalars.slice(index * lanes, (index + 1) * lanes)),
  );
}

export function joinPieces(builder: Builder, pieces: readonly Value[], type: Type): Value {
  if (pieces[0].type === type) return pieces[0];
  const scalars = pieces.flatMap((piece) => builder.members(piece));
  return builder.compose(type, regroup(builder, scalars, scalarOf(type)));
}

export function pieceCount(type: Type, piece: Type): number {
  return type === piece ? 1 : (laneCount(type) * scalarBits(type)) / (laneCount(piece) * scalarBits(piece));
}
