// Functions that move lanes: between vectors, and to and from memory.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { FPRoundingMode, GlslStd, OpenClStd } from '../../spirv/enums.generated.ts';
import { toHalfBits } from './conversion.ts';
import type { Expander, Expansion, Expansions } from './expander.ts';

function select(e: Expander, whenFalse: Value, whenTrue: Value, selector: Value): Value {
  const b = e.builder;
  const condition = selector.type.kind === 'vector' ? e.isNegative(selector) : b.compare(Predicate.Ne, selector, 0);
  return b.select(condition, whenTrue, whenFalse);
}

function selectBits(e: Expander, ...operands: Value[]): Value {
  const b = e.builder;
  const [whenClear, whenSet, mask] = operands.map((operand) => e.bitsOf(operand));
  return b.bitcast(b.xor(whenClear, b.and(b.xor(whenClear, whenSet), mask)), e.type);
}

/** Takes lanes from one vector or two; the mask comes last. */
function shuffle(e: Expander, ...operands: Value[]): Value {
  const b = e.builder;
  const [first, second] = operands.slice(0, -1);
  const count = laneCount(first.type);
  return b.mapLanes(e.type, operands.slice(-1), ([selector]) => {
    const index = b.resize(selector, b.types.i32);
    const laneOf = (vector: Value): Value =>
      b.emit(Opcode.ExtractElement, scalarOf(e.type), [vector, b.and(index, count - 1)]);
    return second ? e.choose(Predicate.Eq, b.and(index, count), 0, laneOf(first), laneOf(second)) : laneOf(first);
  });
}

/** The address and alignment of the vector at an offset. An aligned vector of three lanes takes the room of four. */
function locate(e: Expander, type: Type, offset: Value, pointer: Value, aligned: boolean): [Value, number] {
  const b = e.builder;
  const lanes = aligned && laneCount(type) === 3 ? 4 : laneCount(type);
  const laneAlignment = b.module.layout.alignOf(scalarOf(type));
  return [b.gep(b.types.array(scalarOf(type), lanes), pointer, [offset]), laneAlignment * (aligned ? lanes : 1)];
}

function load(e: Expander, type: Type, offset: Value, pointer: Value, aligned = false): Value {
  return e.builder.load(type, ...locate(e, type, offset, pointer, aligned));
}

function store(e: Expander, data: Value, offset: Value, pointer: Value, aligned = false): Value {
  e.builder.store(data, ...locate(e, data.type, offset, pointer, aligned));
  return e.builder.constants.poison(e.type);
}

// Halves travel as 16-bit integers, so that a device needs no half arithmetic for them.

function loadHalves(aligned: boolean): Expansion {
  return (e, offset, pointer) => {
    const b = e.builder;
    return b.mapLanes(e.type, [load(e, e.integers(e.type, 16), offset, pointer, aligned)], ([bits]) => {
      const word = b.resize(bits, b.types.i32);
      const pair = b.emit(Opcode.GlslStd, b.types.vector(b.types.f32, 2), [word], GlslStd.UnpackHalf2x16);
      return b.cast(Opcode.FPExt, b.extract(pair, 0), scalarOf(e.type));
    });
  };
}

function storeHalves(aligned: boolean): Expansion {
  return (e, data, offset, pointer, mode = e.builder.constants.i32(FPRoundingMode.RTE)) =>
    store(e, toHalfBits(e, data, mode), offset, pointer, aligned);
}

export const VECTOR_EXPANSIONS: Expansions = {
  [OpenClStd.select]: select,
  [OpenClStd.bitselect]: selectBits,
  [OpenClStd.shuffle]: shuffle,
  [OpenClStd.shuffle2]: shuffle,
  [OpenClStd.vloadn]: (e, offset, pointer) => load(e, e.type, offset, pointer),
  [OpenClStd.vstoren]: (e, data, offset, pointer) => store(e, data, offset, pointer),
  [OpenClStd.vload_half]: loadHalves(false),
  [OpenClStd.vload_halfn]: loadHalves(false),
  [OpenClStd.vloada_halfn]: loadHalves(true),
  [OpenClStd.vstore_half]: storeHalves(false),
  [OpenClStd.vstore_half_r]: storeHalves(false),
  [OpenClStd.vstore_halfn]: storeHalves(false),
  [OpenClStd.vstore_halfn_r]: storeHalves(false),
  [OpenClStd.vstorea_halfn]: storeHalves(true),
  [OpenClStd.vstorea_halfn_r]: storeHalves(true),
};
