// Random programs that use a few allocas through every kind of access, in arbitrary control flow. They run on the host.
import type { Random } from '../support/random.ts';

const BYTES = 32;
const LAYOUTS = [
  '[32 x i8]',
  '[8 x i32]',
  '{ i8, i64, <2 x float>, ptr }',
  '[2 x <3 x i32>]',
  '<{ i8, i16, [29 x i8] }>',
];
const SCALARS = { i8: 1, i16: 2, i32: 4, i64: 8, i24: 3, float: 4, double: 8, ptr: 8, '<2 x i16>': 4, '<3 x i32>': 12 };
const BUFFERS = ['%a', '%b', '%c'];

class Writer {
  lines = [];
  count = 0;

  constructor(readonly random: Random) {}

  value(text) {
    this.lines.push(`%v${this.count} = ${text}`);
    return `%v${this.count++}`;
  }

  /** Some pointers come through another alloca, as they do in unoptimized code. */
  address(size, buffers = BUFFERS) {
    const { random } = this;
    let base = random.pick(buffers);
    if (random.chance(0.2)) {
      this.lines.push(`store ptr ${base}, ptr %holder`);
      base = this.value('load ptr, ptr %holder');
    }
    const step = random.pick([1, 4, 4, 8]);
    return this.value(`getelementptr i8, ptr ${base}, i64 ${random.below((BYTES - size + 1) / step) * step}`);
  }

  state() {
    return this.value('load i64, ptr %state');
  }

  resize(value, from, to) {
    return from === to ? value : this.value(`${from < to ? 'zext' : 'trunc'} i${from} ${value} to i${to}`);
  }

  mix(value) {
    const scaled = this.value(`mul i64 ${this.state()}, 6364136223846793005`);
    const sum = this.value(`add i64 ${scaled}, ${value}`);
    this.lines.push(`store i64 ${this.value(`xor i64 ${sum}, ${this.value(`lshr i64 ${sum}, 29`)}`)}, ptr %state`);
  }

  load(type, address) {
    const bits = SCALARS[type] * 8;
    const loaded = this.value(`load ${type}, ptr ${address}, align 1`);
    this.mix(
      this.resize(this.value(`${type === 'ptr' ? 'ptrtoint' : 'bitcast'} ${type} ${loaded} to i${bits}`), bits, 64),
    );
  }

  store(type, address) {
    const bits = SCALARS[type] * 8;
    const integer = this.random.chance(0.2) ? this.random.below(100) : this.resize(this.state(), 64, bits);
    const value = this.value(`${type === 'ptr' ? 'inttoptr' : 'bitcast'} i${bits} ${integer} to ${type}`);
    this.lines.push(`store ${type} ${value}, ptr ${address}, align 1`);
  }

  step(callee) {
    const { random, lines } = this;
    const type = random.pick(Object.keys(SCALARS));
    const size = random.pick([0, 3, 8, 12, 16, BYTES]);
    const choice = random.below(callee ? 10 : 9);
    if (choice < 3) this.load(type, this.address(SCALARS[type], [...BUFFERS, '@table']));
    else if (choice < 6) this.store(type, this.address(SCALARS[type]));
    else if (choice === 6) {
      const [to, from] = [this.address(size), this.address(size, [...BUFFERS, '@table'])];
      lines.push(`call void @llvm.memmove.p0.p0.i64(ptr ${to}, ptr ${from}, i64 ${size}, i1 false)`);
    } else if (choice === 7) {
      const byte = random.chance(0.5) ? random.below(2) * 90 : this.resize(this.state(), 64, 8);
      lines.push(`call void @llvm.memset.p0.i64(ptr ${this.address(size)}, i8 ${byte}, i64 ${size}, i1 false)`);
    } else if (choice === 8) {
      const aggregate = '{ i32, [2 x i16], <2 x i32> }';
      const value = this.value(`load ${aggregate}, ptr ${this.address(16)}, align 1`);
      lines.push(`store ${aggregate} ${value}, ptr ${this.address(16)}, align 1`);
    } else
      this.mix(this.value(`call i64 ${callee}(ptr byval([32 x i8]) ${random.pick(BUFFERS)}, i64 ${this.state()})`));
  }

  /** Fuel bounds the backward branches. */
  branch(block, blocks) {
    const { random, lines } = this;
    const forward = () => `label %b${block + 1 + random.below(Math.min(2, blocks - block))}`;
    const bit = random.chance(0.2) ? random.pick(['true', 'false']) : this.resize(this.state(), 64, 1);
    if (random.chance(0.6)) return lines.push(`br i1 ${bit}, ${forward()}, ${forward()}`);
    const fuel = this.value(`sub i32 ${this.value('load i32, ptr %fuel')}, 1`);
    lines.push(`store i32 ${fuel}, ptr %fuel`);
    const again = this.value(`and i1 ${this.value(`icmp sgt i32 ${fuel}, 0`)}, ${bit}`);
    return lines.push(`br i1 ${again}, label %b${random.below(block + 1)}, ${forward()}`);
  }
}

function randomFunction(random, name, callee) {
  const writer = new Writer(random);
  const { lines } = writer;
  lines.push(`define internal i64 ${name}(ptr byval([32 x i8]) %a, i64 %seed) {`);
  lines.push('%state = alloca i64', '%fuel = alloca i32', '%holder = alloca ptr');
  lines.push(`%b = alloca ${random.pick(LAYOUTS)}`, `%c = alloca ${random.pick(LAYOUTS)}`);
  lines.push('store i64 %seed, ptr %state', 'store i32 6, ptr %fuel', 'store [4 x i64] zeroinitializer, ptr %b');
  lines.push(`call void @llvm.memmove.p0.p0.i64(ptr %c, ptr @table, i64 ${BYTES}, i1 false)`, 'br label %b0');
  const blocks = 1 + random.below(6);
  for (let block = 0; block < blocks; block++) {
    lines.push(`b${block}:`);
    for (let steps = random.below(5); steps > 0; steps--) writer.step(callee);
    if (random.chance(0.1)) lines.push(`ret i64 ${writer.state()}`);
    else writer.branch(block, blocks);
  }
  lines.push(`b${blocks}:`);
  writer.load('i64', writer.address(8));
  lines.push(`ret i64 ${writer.state()}`, '}');
  return lines.join('\n');
}

/** A module whose `main` prints a number for each program. */
export function memoryPrograms(random: Random, count: number) {
  const programs = Array.from({ length: count }, (_, index) => index);
  const run = (index) => `
    %r${index} = call i64 @outer${index}(ptr byval([32 x i8]) @table, i64 %seed)
    call i32 (ptr, ...) @printf(ptr @format, i64 %r${index})`;
  return `
    @table = constant <{ i8, [3 x i8], float, <2 x i32>, [2 x i64] }> <{ i8 1, [3 x i8] c"abc", float 1.5, <2 x i32> <i32 -7, i32 9>, [2 x i64] [i64 -2, i64 0] }>
    @format = constant [6 x i8] c"%llx\\0A\\00"
    declare i32 @printf(ptr, ...)
    ${programs.map((index) => randomFunction(random, `@inner${index}`)).join('\n')}
    ${programs.map((index) => randomFunction(random, `@outer${index}`, `@inner${index}`)).join('\n')}
    define i32 @main(i32 %count) {
      %seed = zext i32 %count to i64
      ${programs.map(run).join('')}
      ret i32 0
    }`;
}
