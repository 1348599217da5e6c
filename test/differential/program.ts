// A seeded random kernel, `k<seed>(out, in)`, whose every result is defined.

import { Random } from '../support/random.ts';
import { ARRAY_STATEMENTS } from './arrays.ts';
import { writeRegion } from './control.ts';
import { CONVERSION_EXPRESSIONS } from './conversions.ts';
import {
  AGGREGATE_EXPRESSIONS,
  FLOAT_EXPRESSIONS,
  GENERAL_EXPRESSIONS,
  INTEGER_EXPRESSIONS,
  NUMERIC_EXPRESSIONS,
  VECTOR_EXPRESSIONS,
} from './expressions.ts';
import { ARENA_BYTES, addWindows, MEMORY_STATEMENTS, transfer } from './memory.ts';
import { array, i1, i8, i32, i64, int, isFloat, pointer, randomAggregate, randomNumeric, struct } from './types.ts';
import { DIALECTS } from './warp-dialects.ts';
import { WarpWriter } from './warps.ts';
import { constant, globalPointer, INPUT_BYTES, typed, Writer } from './writer.ts';

/** What the output holds before a run. */
export const UNWRITTEN = 0xa5;

/** lavapipe's sub-group, which can stand for a short warp of a wider device. */
export const MOST_NATIVE_LANES = 8;

function expressionsFor(type) {
  if (type.kind === 'aggregate') return [...AGGREGATE_EXPRESSIONS, ...GENERAL_EXPRESSIONS];
  const lanes = type.kind === 'vector' ? VECTOR_EXPRESSIONS : [];
  return [
    ...(isFloat(type) ? FLOAT_EXPRESSIONS : INTEGER_EXPRESSIONS),
    ...lanes,
    ...NUMERIC_EXPRESSIONS,
    ...CONVERSION_EXPRESSIONS,
    ...GENERAL_EXPRESSIONS,
  ];
}

export class Program {
  declarations = new Set();
  globals = [];
  functions = [];
  /** The places in one work-item's output, and what each holds. */
  slots = [];
  outputBytes = 0;

  /** `kind` is `plain`, `arrays` for code that the optimizer works on, or a dialect of warp operations. */
  constructor(seed, kind = 'plain') {
    const random = new Random(seed);
    this.seed = seed;
    this.kind = kind;
    this.random = random;
    this.kernel = `k${seed}`;
    this.dialect = DIALECTS[kind];
    this.shape = random.pick(this.dialect?.shapes ?? [[1], [1], [5], [8], [13]]);
    this.workItems = this.shape.reduce((product, size) => product * size);
    if (this.dialect) this.chooseWarps();
    this.hasBarriers = this.workItems > 1 && random.chance(0.5);
    this.memoryShare = kind === 'cuda' ? 0 : random.pick([0, 0, 0.3, 0.7]);
    this.types = [randomNumeric(random), randomNumeric(random), random.pick([randomNumeric, randomAggregate])(random)];
    const byte = () => (random.chance(0.7) ? random.below(256) : random.pick([0, 0, 0xff, 0x80, 0x7f, 1]));
    this.input = Uint8Array.from({ length: INPUT_BYTES }, byte);
    this.writeKernel();
  }

  /** Where lanes wait for others that are elsewhere, nothing says which of them are active together. */
  private chooseWarps() {
    const { random, dialect } = this;
    this.warpSize = random.pick(dialect.sizes);
    this.pairsApart = dialect.hasMasks && random.chance(0.3);
    this.pairsAnywhere = this.pairsApart && this.workItems > MOST_NATIVE_LANES && random.chance(0.5);
  }

  globalName() {
    return `@g${this.seed}_${this.globals.length}`;
  }

  /** Each place is followed by a byte that no store may touch. */
  reserve(size, align, what) {
    const offset = Math.ceil(this.outputBytes / align) * align;
    this.slots.push({ offset, size, what });
    this.outputBytes = offset + size + (what.startsWith('atomicrmw') ? 0 : 1);
    return offset;
  }

  private statement(w, depth) {
    const { random } = this;
    const type = random.chance(0.9) ? random.pick(this.types) : randomNumeric(random);
    if (this.kind === 'arrays' && random.chance(0.4)) random.pick(ARRAY_STATEMENTS)(w);
    else if (depth > 0 && random.chance(0.06)) this.call(w, depth - 1);
    else if (random.chance(this.memoryShare)) random.pick(MEMORY_STATEMENTS)(w, type);
    else w.observe(random.pick(expressionsFor(type))(w, type));
  }

  private statements(w, count, depth) {
    for (let done = 0; done < count; done++) this.statement(w, depth);
  }

  private call(caller, depth) {
    const { random } = this;
    const pointers = caller.pool.filter(({ type }) => type.kind === 'pointer');
    const args = [...this.types.map((type) => caller.value(type)), ...(pointers.length ? [random.pick(pointers)] : [])];
    const result = random.pick([...this.types, struct(this.types.slice(0, 2))]);
    const w = new Writer(this);
    const parameters = args.map(({ type }) => ({ type, text: w.name('%a') }));
    w.pool = [...parameters];
    if (random.chance(0.5)) writeRegion(w, 3, () => this.statement(w, depth));
    else this.statement(w, depth);
    w.effect(`ret ${typed(w.value(result))}`);
    const name = `f${this.seed}_${this.functions.length}`;
    const shared = ['%all', '%out', '%in'].map(globalPointer);
    const signature = `${result.text} @${name}(${[...shared, ...parameters].map(typed).join(', ')})`;
    this.functions.push(w.finish(`internal spir_func ${signature}${random.pick(['', ' noinline'])}`));
    caller.observe(caller.call(result, name, [...shared, ...args], 'spir_func '));
  }

  localArray(type) {
    const text = this.globalName();
    this.globals.push(`${text} = internal addrspace(3) global [${this.workItems} x ${type.text}] undef, align 16`);
    return (w, index) => w.emit(pointer(3), `getelementptr ${type.text}, ptr addrspace(3) ${text}, ${typed(index)}`);
  }

  /** Each work-item hands a value to another through local memory. */
  private exchange(w, id) {
    const type = this.random.pick([i8, i32, ...this.types]);
    const element = this.localArray(type);
    const barrier = () => w.call(undefined, '_Z7barrierj', [constant(i32, 1)], 'spir_func ');
    w.store(w.value(type), element(w, id));
    barrier();
    const other = w.binary('urem', w.binary('add', id, 1 + this.random.below(4)), this.workItems);
    w.observe(w.load(type, element(w, other)));
    barrier();
  }

  /** Gives a function that copies them to the output. */
  private writeArenas(w, id) {
    const { random } = this;
    const word = int(random.pick([8, 16, 32, 32, 32, 64, 64, 64]));
    const type = array(word, (ARENA_BYTES * 8) / word.bits);
    const inOutput = () => w.offset(globalPointer('%out'), this.reserve(ARENA_BYTES, 8, 'an arena'));
    const makers = [() => w.variable(type, 8), inOutput, () => this.localArray(type)(w, id)];
    const arenas = Array.from({ length: 1 + random.below(2) }, () => random.pick(makers)());
    const copy = (target, source) => transfer(w, 'memcpy', [target, 8], [source, 8], constant(i64, ARENA_BYTES));
    for (const arena of arenas) {
      copy(arena, w.offset(globalPointer('%in'), 8 * random.below(16)));
      addWindows(w, arena);
    }
    return () => {
      for (const arena of arenas) if (arena.type.space !== 1) copy(inOutput(), arena);
    };
  }

  private writeBody(w, id) {
    const { random } = this;
    if (this.dialect) return new WarpWriter(this, w, id, () => this.statement(w, 0)).writeBody();
    const divergent = (size, mayReturn) =>
      writeRegion(w, size, () => {
        this.statements(w, random.pick([0, 0, 1, 1, 2]), 1);
        if (!mayReturn || !random.chance(0.1)) return;
        const [leave, stay] = [w.name('leave'), w.name('stay')];
        w.effect(`br ${typed(w.value(i1))}, label %${leave}, label %${stay}`);
        w.lines.push(`${leave}:`, '  ret void');
        w.enter(stay);
      });
    this.statements(w, 1 + random.below(3), 2);
    if (!this.hasBarriers) return divergent(2 + random.below(8), true);
    const fill = () => {
      if (random.chance(0.5)) divergent(3 + random.below(2), false);
      if (random.chance(0.6)) this.exchange(w, id);
    };
    writeRegion(w, 2 + random.below(4), fill, w.load(i32, globalPointer('%input')));
  }

  private writeKernel() {
    const w = new Writer(this);
    const [x, y] = this.shape.map((_, axis) =>
      w.resize(w.call(i64, '_Z12get_local_idj', [constant(i32, axis)], 'spir_func '), i32),
    );
    const id = y ? w.binary('add', x, w.binary('mul', y, this.shape[0])) : x;
    w.effect(`%in = getelementptr i64, ptr addrspace(1) %input, ${typed(w.binary('and', id, 15))}`);
    const outputLine = w.lines.push('') - 1;
    w.id = id;
    w.pool.push(id);
    const saveArenas = this.memoryShare > 0 ? this.writeArenas(w, id) : undefined;
    this.writeBody(w, id);
    saveArenas?.();
    w.effect('ret void');
    this.outputBytes = Math.ceil(this.outputBytes / 16) * 16;
    w.lines[outputLine] = `  %out = getelementptr [${this.outputBytes} x i8], ptr addrspace(1) %all, ${typed(id)}`;
    const size = this.dialect?.hasMasks === false ? ` !intel_reqd_sub_group_size !{i32 ${this.warpSize}}` : '';
    const input = this.kind === 'arrays' && this.seed % 2 ? 'noalias %input' : '%input';
    // The optimizer takes other ways through what LLVM has marked as optimized.
    const mark = this.kind === 'arrays' && this.seed % 4 === 3 ? ' local_unnamed_addr' : '';
    this.functions.push(
      w.finish(`spir_kernel void @${this.kernel}(ptr addrspace(1) %all, ptr addrspace(1) ${input})${mark}${size}`),
    );
  }
}

/** One module for programs of one kind. Its layout is that of the host, an x86-64 or AArch64. */
export function moduleText(programs, warpFunctions = programs[0].dialect?.text ?? []) {
  return [
    'target datalayout = "e-i64:64-i128:128-n8:16:32:64"',
    `target triple = "${programs[0].dialect?.triple ?? 'spir64-unknown-unknown'}"`,
    ...warpFunctions,
    'declare spir_func i64 @_Z12get_local_idj(i32)',
    'declare spir_func void @_Z7barrierj(i32) convergent',
    ...new Set(programs.flatMap((program) => [...program.declarations])),
    ...programs.flatMap((program) => [...program.globals, ...program.functions]),
    '',
  ].join('\n');
}
