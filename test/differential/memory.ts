// Random uses of memory. Each work-item has an arena in each address space; a pointer in the pool is aligned to 8
// and has WINDOW bytes of an arena after it, so pointers can be mixed freely by phis, selects and calls.
import { FLOATS, i1, i8, i32, i64, int, leavesOf, like, pointer, randomConstant, struct, vector } from './types.ts';
import { constant, globalPointer, typed } from './writer.ts';

export const ARENA_BYTES = 32;
const WINDOW = 16;
const GENERIC = 4;

function somePointer(w) {
  return w.random.pick(w.pool.filter(({ type }) => type.kind === 'pointer'));
}

/** An address with `size` bytes after it, and its alignment. */
function place(w, size, align = w.random.pick([1, 2, 4, 4, 8, 8]), base = somePointer(w)) {
  const index = w.resize(w.below(Math.floor((WINDOW - size) / align) + 1), int(w.random.pick([7, 16, 32, 64])));
  return [w.emit(base.type, `getelementptr inbounds i${align * 8}, ${typed(base)}, ${typed(index)}`), align];
}

/** `arena` is aligned to 8. */
export function addWindows(w, arena) {
  w.pool.push(arena, w.offset(arena, w.binary('shl', w.below((ARENA_BYTES - WINDOW) / 8 + 1), 3)));
}

export function transfer(w, name, [target, targetAlign], [source, sourceAlign], length) {
  const overloads = [target.type, ...(sourceAlign ? [source.type] : []), length.type];
  const aligned = ({ type, text }, align) => ({ type, text: align ? `align ${align} ${text}` : text });
  const args = [aligned(target, targetAlign), aligned(source, sourceAlign), length, constant(i1, 'false')];
  w.intrinsic(undefined, name, overloads, args);
}

const fitsWindow = (type) => type.kind !== 'aggregate' && type.bits % 8 === 0 && type.bits <= WINDOW * 8;

function loadOrStore(w, wanted) {
  const type = fitsWindow(wanted) ? wanted : i32;
  const [address, align] = place(w, type.bits / 8);
  if (w.random.chance(0.5)) w.store(w.value(type), address, align);
  else w.observe(w.tidy(w.load(type, address, align)));
}

function mixPointers(w) {
  const first = somePointer(w);
  const second = w.random.chance(0.5) ? somePointer(w) : w.value(first.type);
  const type = first.type.space === second.type.space ? first.type : pointer(GENERIC);
  const [left, right] = [first, second].map((value) => w.cast('addrspacecast', value, type));
  w.pool.push(w.select(w.value(i1), left, right));
  if (first.type.space === second.type.space) w.observe(w.compare('icmp eq', left, right));
}

function carryPointer(w) {
  const original = somePointer(w);
  const { type } = original;
  const ways = [
    () => w.cast('inttoptr', w.cast('ptrtoint', original, i64), type),
    () => w.intrinsic(type, 'ptrmask', [type, i64], [w.offset(original, w.below(8)), constant(i64, -8)]),
    () => {
      const slot = w.variable(type);
      w.store(original, slot);
      return w.load(type, slot);
    },
    () => {
      const pair = struct([i8, type]);
      return w.extract(w.emit(pair, `insertvalue ${pair.text} poison, ${typed(original)}, 1`), { type, path: [1] });
    },
  ];
  w.pool.push(w.random.pick(ways)());
}

function memoryIntrinsic(w) {
  const most = w.random.pick([0, 3, 8, 13, WINDOW]);
  const length = w.resize(w.random.chance(0.5) ? constant(i32, most) : w.below(most + 1), w.random.pick([i32, i64]));
  const name = w.random.pick(['memmove', 'memmove', 'memcpy', 'memset']);
  const sources = {
    memmove: () => place(w, most),
    memcpy: () => [globalPointer('%in'), 8],
    memset: () => [w.value(i8)],
  };
  transfer(w, name, place(w, most), sources[name](), length);
}

function masked(w) {
  const type = vector(int(w.random.pick([8, 16, 32])), w.random.pick([1, 2, 3, 4]));
  const isScattered = w.random.chance(0.5);
  let [address] = place(w, isScattered ? WINDOW : type.bits / 8, type.element.bits / 8);
  if (isScattered) {
    const indices = w.binary('and', w.value(like(type, i8)), 3);
    address = w.emit(
      like(type, address.type),
      `getelementptr ${type.element.text}, ${typed(address)}, ${typed(indices)}`,
    );
  }
  const located = [address, constant(i32, type.element.bits / 8), w.value(like(type, i1))];
  const overloads = [type, address.type];
  if (w.random.chance(0.5)) {
    w.observe(w.intrinsic(type, isScattered ? 'masked.gather' : 'masked.load', overloads, [...located, w.value(type)]));
  } else
    w.intrinsic(undefined, isScattered ? 'masked.scatter' : 'masked.store', overloads, [w.value(type), ...located]);
}

function member(w, type, base, leaf) {
  const indices = [0, ...leaf.path].map((index) => `i32 ${index}`).join(', ');
  const operands = `${type.text}, ${typed(base)}, ${indices}`;
  if (base.text.startsWith('@') && w.random.chance(0.5))
    return { type: base.type, text: `getelementptr (${operands})` };
  return w.emit(base.type, `getelementptr ${operands}`);
}

/** Padding and the spare bits of a byte are open, so any type is read back only as itself or as its members. */
function typedVariable(w, type) {
  const variable = w.variable(type);
  w.store(w.value(type), variable);
  const leaves = leavesOf(type);
  if (leaves.length > 0) {
    const [written, read] = [w.random.pick(leaves), w.random.pick(leaves)];
    w.store(w.value(written.type), member(w, type, variable, written), 1);
    w.observe(w.load(read.type, member(w, type, variable, read), 1));
  }
  w.observe(w.load(type, variable));
}

function constantTable(w, type) {
  const table = { type: pointer(2), text: w.program.globalName() };
  const rows = [0, 1, 2].map(() => `${type.text} ${randomConstant(w.random, type)}`).join(', ');
  w.program.globals.push(`${table.text} = internal addrspace(2) constant [3 x ${type.text}] [${rows}]`);
  const row = w.emit(table.type, `getelementptr ${type.text}, ${typed(table)}, ${typed(w.below(3))}`);
  const leaves = leavesOf(type);
  if (leaves.length === 0 || w.random.chance(0.5)) return w.observe(w.load(type, row));
  const leaf = w.random.pick(leaves);
  w.observe(w.load(leaf.type, member(w, type, w.random.pick([row, table]), leaf), 1));
}

const ORDERINGS = ['monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const SCOPES = ['', 'syncscope("workgroup") ', 'syncscope("device") '];
const INTEGER_UPDATES = 'xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat';
const FLOAT_UPDATES = 'xchg fadd fsub fmaximum fminimum';

function atomic(w) {
  const { random } = w;
  const type = random.chance(0.25) ? random.pick([FLOATS[0], FLOATS[2], FLOATS[3]]) : int(random.pick([8, 16, 32, 64]));
  const [address, align] = place(w, type.bits / 8, type.bits / 8);
  const suffix = (ordering) => `${random.pick(SCOPES)}${ordering}, align ${align}`;
  const load = () =>
    w.emit(type, `load atomic ${type.text}, ${typed(address)} ${suffix(random.pick(['monotonic', 'acquire']))}`);
  const store = (value) =>
    w.effect(`store atomic ${typed(value)}, ${typed(address)} ${suffix(random.pick(['unordered', 'release']))}`);
  if (type.kind === 'float' || random.chance(0.2)) store(w.value(type));
  if (type.kind === 'int' && random.chance(0.3)) {
    const operands = [address, random.chance(0.5) ? load() : w.value(type), w.value(type)].map(typed).join(', ');
    const orderings = `${random.pick(ORDERINGS)} ${random.pick(['monotonic', 'acquire', 'seq_cst'])}`;
    return w.observe(w.emit(struct([type, i1]), `cmpxchg ${operands} ${suffix(orderings)}`));
  }
  const op = random.pick((type.kind === 'float' ? FLOAT_UPDATES : INTEGER_UPDATES).split(' '));
  w.observe(
    w.emit(type, `atomicrmw ${op} ${typed(address)}, ${typed(w.value(type))} ${suffix(random.pick(ORDERINGS))}`),
  );
  if (type.kind === 'float') w.store(w.tidy(load()), address, align);
  if (random.chance(0.2)) w.effect(`fence ${random.pick(SCOPES)}${random.pick(ORDERINGS.slice(1))}`);
}

/** All work-items update one place, by an operation whose order does not matter. */
function contendedAtomic(w) {
  const type = int(w.random.pick([8, 16, 32, 64]));
  const op = w.random.pick(['add', 'sub', 'xor', 'umax', 'min', 'usub_sat']);
  const address = w.offset(globalPointer('%all'), w.program.reserve(type.bits / 8, type.bits / 8, `atomicrmw ${op}`));
  w.emit(type, `atomicrmw ${op} ${typed(address)}, ${typed(w.value(type))} monotonic`);
}

/** Each takes the writer and a type to use if it can. */
export const MEMORY_STATEMENTS = [
  loadOrStore,
  loadOrStore,
  loadOrStore,
  mixPointers,
  carryPointer,
  memoryIntrinsic,
  masked,
  typedVariable,
  constantTable,
  atomic,
  contendedAtomic,
];
