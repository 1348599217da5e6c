// WebAssembly's binary format, as far as the emulator writes it.

export type WasmType = 'i32' | 'i64' | 'f32' | 'f64';

export const TYPE_CODES: Readonly<Record<WasmType, number>> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c };
const NO_RESULT = 0x40;

const INTEGER_TESTS = 'eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_TESTS = 'eq ne lt gt le ge';
const INTEGER_OPERATIONS = 'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr';
const FLOAT_OPERATIONS = 'abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign';
const FROM_INTEGERS = 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u';
const SATURATING = 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u';

/** Runs of opcodes: the first one, what their names start with, and the rest of their names. */
const RUNS: readonly (readonly [number, string, string])[] = [
  [0x00, '', 'unreachable nop block loop if else'],
  [0x0b, '', 'end br br_if br_table return call'],
  [0x1a, '', 'drop select'],
  [0x20, 'local.', 'get set tee'],
  [0x28, '', 'i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s i32.load16_u'],
  [0x35, '', 'i64.load32_u i32.store i64.store f32.store f64.store i32.store8 i32.store16'],
  [0x3e, '', 'i64.store32 memory.size memory.grow i32.const i64.const f32.const f64.const'],
  [0x45, 'i32.', INTEGER_TESTS],
  [0x50, 'i64.', INTEGER_TESTS],
  [0x5b, 'f32.', FLOAT_TESTS],
  [0x61, 'f64.', FLOAT_TESTS],
  [0x67, 'i32.', INTEGER_OPERATIONS],
  [0x79, 'i64.', INTEGER_OPERATIONS],
  [0x8b, 'f32.', FLOAT_OPERATIONS],
  [0x99, 'f64.', FLOAT_OPERATIONS],
  [0xa7, 'i32.', 'wrap_i64'],
  [0xac, 'i64.', 'extend_i32_s extend_i32_u'],
  [0xb2, 'f32.', `${FROM_INTEGERS} demote_f64`],
  [0xb7, 'f64.', `${FROM_INTEGERS} promote_f32`],
  [0xbc, '', 'i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64'],
  [0xfc00, 'i32.', SATURATING],
  [0xfc04, 'i64.', SATURATING],
];

const OPCODES: ReadonlyMap<string, number> = new Map(
  RUNS.flatMap(([first, prefix, names]) => names.split(' ').map((name, index) => [prefix + name, first + index])),
);

/** Bytes that are being written: code, or a section. */
export class Bytes {
  readonly list: number[] = [];

  /** An instruction by its name in the text format, with its unsigned immediates. */
  op(name: string, ...immediates: number[]): this {
    const opcode = OPCODES.get(name);
    if (opcode === undefined) throw new Error(`WebAssembly has no instruction ${name}`);
    if (opcode > 0xff) this.list.push(opcode >> 8);
    this.list.push(opcode & 0xff);
    return this.unsigned(...immediates);
  }

  open(name: 'block' | 'loop' | 'if'): this {
    return this.op(name, NO_RESULT);
  }

  /** A load or a store, which promises no alignment. */
  access(name: string, offset: number): this {
    return this.op(name, 0, offset);
  }

  /** A float is given as its bits. */
  constant(type: WasmType, value: number | bigint): this {
    const bits = type.endsWith('32') ? 32 : 64;
    let rest = BigInt.asIntN(bits, BigInt(value));
    this.op(`${type}.const`);
    if (type.startsWith('f')) {
      for (let byte = 0; byte < bits / 8; byte++, rest >>= 8n) this.list.push(Number(rest & 0xffn));
      return this;
    }
    for (; rest < -64n || rest >= 64n; rest >>= 7n) this.list.push(Number(rest & 0x7fn) | 0x80);
    this.list.push(Number(rest & 0x7fn));
    return this;
  }

  unsigned(...values: number[]): this {
    for (let rest of values) {
      for (; rest >= 0x80; rest >>>= 7) this.list.push((rest & 0x7f) | 0x80);
      this.list.push(rest);
    }
    return this;
  }

  append(bytes: Iterable<number>): this {
    for (const byte of bytes) this.list.push(byte);
    return this;
  }

  /** The bytes after their count. */
  sized(bytes: readonly number[] | Uint8Array): this {
    return this.unsigned(bytes.length).append(bytes);
  }

  text(text: string): this {
    return this.sized(new TextEncoder().encode(text));
  }
}

export interface Signature {
  readonly parameters: readonly WasmType[];
  readonly results: readonly WasmType[];
}

export interface Definition extends Signature {
  readonly locals: readonly WasmType[];
  readonly code: Bytes;
  readonly exportName?: string;
}

export interface Import extends Signature {
  readonly name: string;
}

enum Section {
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Code = 10,
}

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FUNCTION_TYPE = 0x60;
const KIND = { function: 0, memory: 2 };

/** Functions are numbered from the first import on, and each has the type of its own number. */
export function encodeModule(imports: readonly Import[], definitions: readonly Definition[]): Uint8Array<ArrayBuffer> {
  const module = new Bytes().append(MAGIC_AND_VERSION);
  const section = (id: Section, entries: readonly Bytes[]): void => {
    const content = entries.reduce((all, { list }) => all.append(list), new Bytes().unsigned(entries.length));
    module.unsigned(id).sized(content.list);
  };
  const codesOf = (types: readonly WasmType[]): number[] => types.map((type) => TYPE_CODES[type]);
  const numbered = definitions.map((definition, index) => ({ ...definition, number: imports.length + index }));
  section(
    Section.Type,
    [...imports, ...definitions].map(({ parameters, results }) =>
      new Bytes().unsigned(FUNCTION_TYPE).sized(codesOf(parameters)).sized(codesOf(results)),
    ),
  );
  section(Section.Import, [
    ...imports.map(({ name }, number) => new Bytes().text('host').text(name).unsigned(KIND.function, number)),
    new Bytes().text('machine').text('memory').unsigned(KIND.memory, 0, 0),
  ]);
  section(
    Section.Function,
    numbered.map(({ number }) => new Bytes().unsigned(number)),
  );
  section(
    Section.Export,
    numbered.flatMap(({ exportName, number }) =>
      exportName === undefined ? [] : new Bytes().text(exportName).unsigned(KIND.function, number),
    ),
  );
  section(
    Section.Code,
    definitions.map(({ locals, code }) => {
      const body = new Bytes().unsigned(locals.length);
      for (const type of codesOf(locals)) body.unsigned(1, type);
      return new Bytes().sized(body.append(code.list).op('end').list);
    }),
  );
  return Uint8Array.from(module.list);
}
