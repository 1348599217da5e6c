// OpenCL's geometric functions, on one to four lanes.
import { Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OpenClStd } from '../../spirv/enums.generated.ts';
import type { Expander, Expansions } from './expander.ts';
import { inverseRoot, squareRoot } from './float.ts';

export function dot(e: Expander, x: Value, y: Value): Value {
  const [left, right] = [x, y].map((value) => e.builder.members(value));
  return left.slice(1).reduce((sum, lane, index) => e.mad(lane, right[index + 1], sum), e.fmul(left[0], right[0]));
}

function cross(e: Expander, x: Value, y: Value): Value {
  const [left, right] = [x, y].map((value) => e.builder.members(value));
  const lanes = left.map((lane, index) => {
    const [next, last] = [(index + 1) % 3, (index + 2) % 3];
    return index > 2 ? e.constant(lane, 0) : e.fsub(e.fmul(left[next], right[last]), e.fmul(left[last], right[next]));
  });
  return e.builder.compose(x.type, lanes);
}

/** The library takes four lanes. */
function padded(e: Expander, x: Value): Value {
  const b = e.builder;
  if (laneCount(x.type) > 4) unsupported('a geometric function takes at most four lanes');
  if (laneCount(x.type) === 4) return x;
  const lanes = b.members(x);
  while (lanes.length < 4) lanes.push(e.constant(lanes[0], 0));
  return b.compose(b.types.vector(scalarOf(x.type), 4), lanes);
}

function length(e: Expander, x: Value): Value {
  return laneCount(x.type) === 1 ? e.fabs(x) : e.narrow(e.call('length', padded(e, x)), e.type);
}

function normalize(e: Expander, x: Value): Value {
  const direction = e.call('normalize', padded(e, x));
  return e.builder.mapLanes(x.type, [], (_, lane) => e.narrow(e.builder.extract(direction, lane), scalarOf(x.type)));
}

function fastLength(e: Expander, x: Value): Value {
  const wide = e.widen(x);
  return e.narrow(squareRoot(e, dot(e, wide, wide)), e.type);
}

function fastNormalize(e: Expander, x: Value): Value {
  const wide = e.widen(x);
  const square = dot(e, wide, wide);
  const factor = e.choose(Predicate.FUne, square, 0, inverseRoot(e, square), 1);
  return e.narrow(e.fmul(wide, e.builder.splat(factor, x.type)), x.type);
}

export const FAST_GEOMETRIC: Expansions = {
  [OpenClStd.length]: fastLength,
  [OpenClStd.distance]: (e, x, y) => fastLength(e, e.fsub(x, y)),
  [OpenClStd.normalize]: fastNormalize,
};

export const GEOMETRIC_EXPANSIONS: Expansions = {
  [OpenClStd.cross]: cross,
  [OpenClStd.length]: length,
  [OpenClStd.distance]: (e, x, y) => length(e, e.fsub(x, y)),
  [OpenClStd.normalize]: normalize,
  [OpenClStd.fast_length]: fastLength,
  [OpenClStd.fast_distance]: FAST_GEOMETRIC[OpenClStd.distance],
  [OpenClStd.fast_normalize]: fastNormalize,
};
