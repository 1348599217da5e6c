// What the optimizer looks for: counted loops over arrays, runs of neighbouring accesses, and divisions of indices.
import { array, FLOATS, i1, i8, i32, i64, int, vector } from './types.ts';
import { constant, globalPointer, typed } from './writer.ts';

const BYTES = 128;
const [i16, f32] = [int(16), FLOATS[2]];

function element(w, type, base, index) {
  return w.emit(base.type, `getelementptr inbounds ${type.text}, ${typed(base)}, ${typed(index)}`);
}

/** Runs `use` on an array that is aligned to 16 and whose every word is defined. Its contents are a result. */
function withArray(w, use) {
  const { random, program } = w;
  const result = w.offset(globalPointer('%out'), program.reserve(BYTES, 16, 'an array'));
  const place = random.pick(['global', 'global', 'private', w.id ? 'local' : 'private']);
  if (place === 'global') return use(result);
  const type = array(i32, BYTES / 4);
  const base = place === 'private' ? w.variable(type, 16) : program.localArray(type)(w, w.id);
  const copy = (target, source) =>
    countedLoop(w, 0, BYTES / 4, (index) =>
      w.store(w.load(i32, element(w, i32, source, index), 4), element(w, i32, target, index), 4),
    );
  copy(base, globalPointer('%in'));
  use(base);
  copy(result, base);
}

/**
 * Gives `body` an i32 from `first` up to `end`, or the other way, with the test before or after it. `end` may be a
 * value. A body that gives a condition leaves the loop on it.
 */
function countedLoop(w, first, end, body, step = 1) {
  const { random } = w;
  const [before, header, latch, exit] = ['before', 'header', 'latch', 'exit'].map((name) => w.name(name));
  const type = random.pick([i32, i32, i64]);
  const [low, high] = [first, end].map((bound) => w.resize(bound.text ? bound : constant(i32, bound), type));
  const [isDown, testsFirst] = [random.chance(0.3), random.chance(0.5)];
  const [start, stop] = isDown ? [high, low] : [low, high];
  const relation = random.pick([isDown ? 'sgt' : 'slt', ...(step === 1 ? ['ne', isDown ? 'ugt' : 'ult'] : [])]);
  const test = (count, inside) => {
    const opposite = { sgt: 'sle', slt: 'sge', ugt: 'ule', ult: 'uge', ne: 'eq' }[relation];
    const [name, targets] = random.chance(0.5) ? [relation, [inside, exit]] : [opposite, [exit, inside]];
    w.effect(`br ${typed(w.compare(`icmp ${name}`, count, stop))}, label %${targets[0]}, label %${targets[1]}`);
    return w.label;
  };
  const [count, sum, next, nextSum] = [type, i32, type, i32].map((each) => ({ type: each, text: w.name() }));
  const pool = [...w.pool];
  const results = [];
  if (testsFirst) w.effect(`br label %${before}`);
  else results.push(['0', test(start, before)]);
  w.enter(before);
  w.effect(`br label %${header}`);
  w.enter(header);
  w.effect(`${count.text} = phi ${type.text} [ ${start.text}, %${before} ], [ ${next.text}, %${latch} ]`);
  w.effect(`${sum.text} = phi i32 [ 1, %${before} ], [ ${nextSum.text}, %${latch} ]`);
  if (testsFirst) {
    const inside = w.name('inside');
    results.push([sum.text, test(count, inside)]);
    w.enter(inside);
  }
  w.pool.push(sum);
  const leaves = body(w.resize(isDown ? w.binary('sub nsw', count, 1) : count, i32));
  const added = w.value(i32);
  if (leaves) {
    const early = w.name('early');
    w.effect(`br ${typed(leaves)}, label %${early}, label %${latch}`);
    w.enter(early);
    results.push([w.binary('xor', sum, added).text, early]);
  }
  w.effect(`br label %${leaves ? exit : latch}`);
  w.enter(latch);
  w.effect(`${nextSum.text} = add i32 ${w.binary('mul', sum, 31).text}, ${added.text}`);
  w.effect(`${next.text} = add nsw ${typed(count)}, ${isDown ? -step : step}`);
  if (testsFirst) w.effect(`br label %${header}`);
  else results.push([nextSum.text, test(next, header)]);
  w.enter(exit);
  w.pool = pool;
  w.observe(w.emit(i32, `phi i32 ${results.map(([value, from]) => `[ ${value}, %${from} ]`).join(', ')}`));
}

/** `index + distance`, widened in one of the ways that front ends have. Neither is negative. */
function widened(w, index, distance) {
  const ways = [
    () => w.binary('add nsw', index, distance),
    () => w.cast('sext', w.binary('add nsw', index, distance), i64),
    () => w.cast('zext', w.binary('add nuw', index, distance), i64),
    () => w.cast('zext nneg', w.binary('add nuw nsw', index, distance), i64),
    () => w.binary('add', w.cast('sext', index, i64), distance),
    // These wrap, and so are not what they seem to be.
    () => w.cast('zext', w.binary('add', w.binary('add', index, 2 ** 31), 2 ** 31 + distance), i64),
    () => w.cast('zext', w.binary('add', w.resize(w.binary('add', index, 200), i8), 56 + distance), i64),
  ];
  return ways[w.program.seed % 3 ? w.program.seed % 5 : w.random.below(ways.length)]();
}

/** Floats are only moved, so any bits will do. */
function touch(w, type, address, align, stores) {
  const bits = int(type.bits);
  if (stores) w.store(w.cast('bitcast', w.value(bits), type), address, align);
  else w.observe(w.cast('bitcast', w.load(type, address, align), bits));
}

function arrayLoop(w) {
  const { random } = w;
  const type = random.pick([i8, i16, i32, i32]);
  const bound = () => (random.chance(0.5) ? 1 + random.below(7) : w.below(14));
  withArray(w, (base) => {
    const fixed = [base, globalPointer('%in')].map((start) => element(w, type, start, w.below(4)));
    const body = (index) => {
      for (let left = 1 + random.below(2); left > 0; left--) {
        const source = random.pick([base, base, globalPointer('%in')]);
        const value = w.load(type, element(w, type, source, widened(w, index, random.below(3))), type.bits / 8);
        w.pool.push(value, w.resize(value, i32));
      }
      // The same place in every round, which the loop may or may not write.
      if (random.chance(0.4)) w.observe(w.load(type, random.pick(fixed), type.bits / 8));
      if (random.chance(0.2)) w.observe(w.binary('udiv', w.value(i32), w.binary('or', w.value(i32), 1)));
      if (random.chance(0.6)) w.store(w.value(type), element(w, type, base, index), type.bits / 8);
      return random.chance(0.25) && w.compare('icmp eq', w.binary('and', w.value(i32), 7), 0);
    };
    const nest = (outer) =>
      countedLoop(w, 0, random.chance(0.5) ? outer : bound(), (inner) => body(w.binary('add nsw', outer, inner)));
    countedLoop(w, 0, bound(), random.chance(0.3) ? nest : body, random.pick([1, 1, 2, 3]));
  });
}

/** As C++ walks an array. */
function pointerLoop(w) {
  const [before, header, body, exit] = ['before', 'header', 'body', 'exit'].map((name) => w.name(name));
  const added = w.value(i32);
  withArray(w, (base) => {
    const end = element(w, i32, base, w.below(9));
    const [at, next] = [0, 1].map(() => ({ type: base.type, text: w.name() }));
    w.effect(`br label %${before}`);
    w.enter(before);
    w.effect(`br label %${header}`);
    w.enter(header);
    w.effect(`${at.text} = phi ${base.type.text} [ ${base.text}, %${before} ], [ ${next.text}, %${body} ]`);
    w.effect(`br ${typed(w.compare(w.random.pick(['icmp ne', 'icmp ult']), at, end))}, label %${body}, label %${exit}`);
    w.enter(body);
    w.store(w.binary('add', w.load(i32, at, 4), added), at, 4);
    w.effect(`${next.text} = getelementptr inbounds i32, ${typed(at)}, i32 1`);
    w.effect(`br label %${header}`);
    w.enter(exit);
  });
}

function neighbours(w) {
  const { random } = w;
  const lanes = random.pick([[i8], [i16], [i32], [i32, f32], [i32, f32], [i64]]);
  const bytes = lanes[0].bits / 8;
  withArray(w, (base) => {
    const start = w.binary('mul nuw nsw', w.below(3), random.pick([16, 16, 8]) / bytes);
    // The same memory by another name, which no access may be moved across.
    const alias = element(w, lanes[0], base, w.below(32 / bytes));
    const source = random.pick([base, globalPointer('%input')]);
    const kinds = random.pick([[false], [true], [false, true]]);
    for (let at = 0, end = Math.min(64 / bytes, 3 + random.below(16)); at < end; ) {
      const count = random.pick([1, 1, 1, 1, 2, 4]);
      const type = count > 1 ? vector(random.pick(lanes), count) : random.pick(lanes);
      const align = random.chance(0.3) && at % count === 0 ? Math.min(8, bytes * count) : bytes;
      for (const stores of kinds)
        touch(w, type, element(w, lanes[0], stores ? base : source, widened(w, start, at)), align, stores);
      if (random.chance(0.1)) touch(w, lanes[0], alias, bytes, random.chance(0.5));
      at += random.chance(0.9) ? count : random.below(3);
    }
  });
}

/** As unoptimized code has them for `?:` and `&&`. An arm may shift too far where it is not taken. */
function shortBranch(w, depth = 2) {
  const [distance, given] = [w.below(64), w.value(i32)];
  const [first, second, join] = ['first', 'second', 'join'].map((name) => w.name(name));
  const hasSecond = w.random.chance(0.5);
  const results = hasSecond ? [] : [[given, w.label]];
  const pool = [...w.pool];
  w.effect(`br ${typed(w.compare('icmp ult', distance, 32))}, label %${first}, label %${hasSecond ? second : join}`);
  for (const arm of hasSecond ? [first, second] : [first]) {
    w.enter(arm);
    const value = depth > 0 && w.random.chance(0.3) ? shortBranch(w, depth - 1) : given;
    results.push([w.binary(arm === first ? 'shl' : 'add', value, distance), w.label]);
    w.effect(`br label %${join}`);
    w.pool = [...pool];
  }
  w.enter(join);
  return w.emit(i32, `phi i32 ${results.map(([value, from]) => `[ ${value.text}, %${from} ]`).join(', ')}`);
}

function indexDivision(w) {
  const { random } = w;
  const operand = () => {
    const small = w.resize(w.value(random.pick([i8, i32, i32])), i64, random.pick(['zext', 'sext']));
    return random.chance(0.8) ? small : w.select(w.value(i1), small, w.value(i64));
  };
  let dividend = operand();
  for (let left = 1 + random.below(3); left > 0; left--) {
    const given = operand();
    const divisor = w.select(w.compare('icmp ult', w.binary('add', given, 1), 2), constant(i64, 3), given);
    const sign = random.pick(['u', 'u', 's']);
    const quotient = w.binary(`${sign}div`, dividend, divisor);
    const remainder = random.chance(0.5)
      ? w.binary(`${sign}rem`, dividend, divisor)
      : w.binary('sub', dividend, w.binary('mul', quotient, divisor));
    w.observe(quotient);
    w.observe(remainder);
    w.observe(w.cast(`${sign}itofp`, remainder, f32));
    dividend = random.pick([quotient, remainder]);
  }
}

export const ARRAY_STATEMENTS = [
  arrayLoop,
  arrayLoop,
  arrayLoop,
  pointerLoop,
  neighbours,
  neighbours,
  indexDivision,
  (w) => w.observe(shortBranch(w)),
];
