// Writes one function of a random program. No value is ever poison, and no NaN payload or subnormal is ever seen.
import {
  bitsLike,
  i1,
  i32,
  i64,
  int,
  isFloat,
  leavesOf,
  like,
  pointer,
  randomConstant,
  scalarOf,
  splat,
} from './types.ts';

export const INPUT_BYTES = 512;
export const typed = ({ type, text }) => `${type.text} ${text}`;
export const constant = (type, value) => ({ type, text: splat(type, value) });
export const globalPointer = (text) => ({ type: pointer(1), text });

export class Writer {
  lines = [];
  /** The values that dominate the current point. */
  pool = [];
  label = 'entry';
  allocas = [];
  /** The work-item's, in a kernel. */
  id;
  private names = 0;

  constructor(program) {
    this.program = program;
    this.random = program.random;
  }

  name(prefix = '%v') {
    return `${prefix}${this.names++}`;
  }

  effect(text) {
    this.lines.push(`  ${text}`);
  }

  emit(type, text) {
    const value = { type, text: this.name() };
    this.effect(`${value.text} = ${text}`);
    return value;
  }

  enter(label) {
    this.label = label;
    this.lines.push(`${label}:`);
  }

  variable(type, align) {
    const text = this.name();
    this.allocas.push(`  ${text} = alloca ${type.text}${align ? `, align ${align}` : ''}`);
    return { type: pointer(0), text };
  }

  /** The whole definition. */
  finish(header) {
    return [`define ${header} {`, 'entry:', ...this.allocas, ...this.lines, '}'].join('\n');
  }

  /** A plain number or string stands for a constant. */
  binary(op, left, right, type = left.type) {
    return this.emit(type, `${op} ${typed(left)}, ${right.text ?? splat(left.type, right)}`);
  }

  compare(op, left, right) {
    return this.binary(op, left, right, like(left.type, i1));
  }

  select(condition, whenTrue, whenFalse) {
    return this.emit(whenTrue.type, `select ${[condition, whenTrue, whenFalse].map(typed).join(', ')}`);
  }

  cast(op, value, type) {
    return value.type.text === type.text ? value : this.emit(type, `${op} ${typed(value)} to ${type.text}`);
  }

  resize(value, type, extension = 'zext') {
    return this.cast(scalarOf(type).bits < scalarOf(value.type).bits ? 'trunc' : extension, value, type);
  }

  extract(aggregate, { type, path }) {
    return path.length === 0 ? aggregate : this.emit(type, `extractvalue ${typed(aggregate)}, ${path.join(', ')}`);
  }

  /** `type` is undefined for no result. */
  call(type, name, args, convention = '') {
    const text = `call ${convention}${type?.text ?? 'void'} @${name}(${args.map(typed).join(', ')})`;
    return type ? this.emit(type, text) : this.effect(text);
  }

  intrinsic(type, name, overloads, args) {
    const fullName = ['llvm', name, ...overloads.map((overload) => overload.suffix)].join('.');
    const parameters = args.map((argument) => argument.type.text).join(', ');
    this.program.declarations.add(`declare ${type?.text ?? 'void'} @${fullName}(${parameters})`);
    return this.call(type, fullName, args);
  }

  offset(base, bytes) {
    return this.emit(
      base.type,
      `getelementptr i8, ${typed(base)}, ${typed(bytes.text ? bytes : constant(i64, bytes))}`,
    );
  }

  load(type, address, align) {
    return this.emit(type, `load ${type.text}, ${typed(address)}${align ? `, align ${align}` : ''}`);
  }

  store(value, address, align) {
    this.effect(`store ${typed(value)}, ${typed(address)}${align ? `, align ${align}` : ''}`);
  }

  /** Makes NaNs alike and flushes subnormals, in which devices may differ. An integer stays as it is. */
  tidy(value) {
    if (!isFloat(value.type)) return value;
    const { bits, fraction } = scalarOf(value.type);
    const [sign, leastNormal] = [1n << BigInt(bits - 1), 1n << BigInt(fraction)];
    const pattern = this.cast('bitcast', value, bitsLike(value.type));
    const magnitude = this.binary('and', pattern, sign - 1n);
    const isTiny = this.compare('icmp ult', magnitude, leastNormal);
    const flushed = this.select(isTiny, this.binary('xor', pattern, magnitude), pattern);
    const isNan = this.compare('icmp ugt', magnitude, sign - leastNormal);
    return this.cast(
      'bitcast',
      this.select(isNan, constant(pattern.type, sign - leastNormal / 2n), flushed),
      value.type,
    );
  }

  /** An earlier value, a constant, or one from the input. */
  value(type) {
    const { random } = this;
    const known = this.pool.filter((value) => value.type.text === type.text);
    if (known.length > 0 && (type.kind === 'pointer' || random.chance(0.7))) return random.pick(known);
    if (random.chance(0.25)) return { type, text: randomConstant(random, type) };
    const value = type.kind === 'aggregate' ? this.buildAggregate(type) : this.readInput(type);
    this.pool.push(value);
    return value;
  }

  /** An i32 below `bound`. */
  below(bound) {
    return this.random.chance(0.3)
      ? constant(i32, this.random.below(bound))
      : this.binary('urem', this.value(i32), bound);
  }

  /** Stores the value in a place of its own in the output, and lets later statements use it. */
  observe(value) {
    this.pool.push(value);
    for (const leaf of leavesOf(value.type)) {
      let bytes = this.extract(value, leaf);
      if (bytes.type.bits % 8 !== 0) {
        bytes = this.resize(this.cast('bitcast', bytes, int(bytes.type.bits)), int(Math.ceil(bytes.type.bits / 8) * 8));
      }
      const align = this.random.pick([1, 4, 4, 8, 8, 8, 16, 16]);
      const at = this.program.reserve(bytes.type.bits / 8, align, value.text);
      this.store(bytes, this.offset(globalPointer('%out'), at), align);
    }
  }

  private buildAggregate(type) {
    const leaves = leavesOf(type);
    return leaves.reduce(
      (whole, leaf) =>
        this.emit(type, `insertvalue ${typed(whole)}, ${typed(this.value(leaf.type))}, ${leaf.path.join(', ')}`),
      { type, text: leaves.length > 0 ? 'poison' : 'zeroinitializer' },
    );
  }

  private readInput(type) {
    const { random } = this;
    // Random bits are seldom a float of a size that rounding and conversion care about.
    if (isFloat(type) && random.chance(0.5)) {
      const whole = this.cast('sitofp', this.readInput(like(type, int(8))), type);
      return this.binary('fmul', whole, random.pick(['0.25', '0.5', '3.0']));
    }
    const align = random.pick([1, 4, 4, 8, 8, 8, 8, 8]);
    const address = this.offset(globalPointer('%in'), align * random.below(INPUT_BYTES / 2 / align));
    if (type.bits % 8 === 0) return this.tidy(this.load(type, address, align));
    const bytes = this.load(int(Math.ceil(type.bits / 8) * 8), address, align);
    return this.cast('bitcast', this.resize(bytes, int(type.bits)), type);
  }
}
