// No CPU driver minds a wrong alignment, so what the analyses claim is compared with the numbers themselves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Addresses } from '../../src/analysis/addresses.ts';
import { LowBits } from '../../src/analysis/low-bits.ts';
import { checkModule } from '../../src/api/pipeline.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { Opcode } from '../../src/ir/opcode.ts';
import { Random } from '../support/random.ts';

const WIDTHS = [8, 32, 32, 64];
const EXACT = { add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b, shl: (a, b) => a << b };
const OTHERS = { or: (a, b) => a | b, and: (a, b) => a & b, lshr: (a, b) => a >> b };
const signed = ({ bits, number }) => BigInt.asIntN(bits, number);

/** Integer code with the value of each instruction. An instruction has only flags that hold for those values. */
class Indices {
  lines = [];

  constructor(random) {
    this.random = random;
    const edge = (bits) => random.pick([0n, 16n, 1n << BigInt(bits - 1)]) + BigInt(4 * random.below(4) - 8);
    this.parameters = WIDTHS.map((bits, index) => ({
      text: `%a${index}`,
      bits,
      number: BigInt.asUintN(bits, edge(bits)),
    }));
    this.values = [...this.parameters];
    for (let count = 0; count < 14; count++) (random.chance(0.3) ? this.cast : this.binary).call(this);
  }

  add(bits, number, text) {
    this.values.push({ text: `%v${this.lines.length}`, bits, number: BigInt.asUintN(bits, number) });
    this.lines.push(`%v${this.lines.length} = ${text}`);
  }

  cast() {
    const [from, bits] = [this.random.pick(this.values), this.random.pick(WIDTHS)];
    const extensions = ['sext', 'zext', ...(signed(from) >= 0n ? ['zext nneg'] : [])];
    const op = bits < from.bits ? 'trunc' : this.random.pick(extensions);
    if (bits !== from.bits)
      this.add(bits, op === 'sext' ? signed(from) : from.number, `${op} i${from.bits} ${from.text} to i${bits}`);
  }

  binary() {
    const { random } = this;
    const [left, op] = [
      random.pick(this.values),
      random.pick(['add', 'add', 'or', ...Object.keys({ ...EXACT, ...OTHERS })]),
    ];
    const { bits } = left;
    const isShift = op.includes('sh');
    const small = BigInt(isShift ? random.below(4) : random.below(12) - 3);
    const right =
      isShift || random.chance(0.75)
        ? { text: small, bits, number: BigInt.asUintN(bits, small) }
        : random.pick(this.values.filter((value) => value.bits === bits));
    const number = (EXACT[op] ?? OTHERS[op])(left.number, right.number);
    const holds = {
      nuw: op in EXACT && number === BigInt.asUintN(bits, number),
      nsw: op in EXACT && EXACT[op](signed(left), signed(right)) === BigInt.asIntN(bits, number),
      disjoint: op === 'or' && (left.number & right.number) === 0n,
    };
    const flags = Object.keys(holds).filter((flag) => holds[flag] && random.chance(0.8));
    this.add(bits, number, `${op} ${flags.join(' ')} i${bits} ${left.text}, ${right.text}`);
  }

  /** A function with a pointer for each value, in their order. */
  read() {
    const parameters = this.parameters.map(({ bits, text }) => `i${bits} ${text}`);
    const pointers = this.values.map(
      ({ bits, text }, index) => `%p${index} = getelementptr i16, ptr addrspace(1) %base, i${bits} ${text}`,
    );
    const body = [...this.lines, ...pointers, 'ret void'].join('\n');
    const module = checkModule(
      readModule(`define spir_kernel void @k(${parameters}, ptr addrspace(1) %base) {\n${body}\n}`, 'in'),
    );
    const [fn] = module.functions;
    return { module, fn, body, pointers: fn.blocks[0].instructions.filter(({ op }) => op === Opcode.GetElementPtr) };
  }
}

test('pointers on one line lie as far apart as their offsets say', () => {
  let pairs = 0;
  for (let seed = 0; seed < 600; seed++) {
    const indices = new Indices(new Random(seed));
    const { module, fn, body, pointers } = indices.read();
    const addresses = new Addresses(fn, module.layout);
    const starts = new Map();
    for (const [index, pointer] of pointers.entries()) {
      const { line, offset } = addresses.of(pointer);
      const start = BigInt.asUintN(64, 2n * signed(indices.values[index]) - BigInt(offset));
      if (starts.has(line)) pairs++;
      assert.equal(start, starts.get(line) ?? start, `seed ${seed}, %p${index}\n${body}`);
      starts.set(line, start);
    }
  }
  assert.ok(pairs > 2000, `only ${pairs} pairs`);
});

test('a value has the low zeros that are proved of it, where its arguments have those that are assumed', () => {
  let proofs = 0;
  for (let seed = 0; seed < 600; seed++) {
    const indices = new Indices(new Random(seed));
    const { body, pointers } = indices.read();
    const holds = ({ id }, zeros) => BigInt.asUintN(zeros, indices.parameters[id].number) === 0n;
    for (const [index, { operands }] of pointers.entries()) {
      for (const zeros of [1, 2, 3, 4]) {
        if (!new LowBits(holds).prove(operands[1], zeros)) continue;
        proofs++;
        assert.equal(BigInt.asUintN(zeros, indices.values[index].number), 0n, `seed ${seed}, %p${index}\n${body}`);
      }
    }
  }
  assert.ok(proofs > 10_000, `only ${proofs} proofs`);
});
