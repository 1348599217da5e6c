// One PTX instruction while it is translated. It notes which modifiers and operands its semantics ask for, so that an
// instruction with any other is refused, and never translated as if that were absent.
import type { Builder, Operand } from '../../../ir/builder.ts';
import { declareIntrinsic } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, isAggregate, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';
import type { LiteralSyntax } from './syntax.ts';
import { intrinsicSuffix, type PtxType, pack, ptxType, reinterpret, sizeInBits } from './types.ts';

export type Source =
  | LiteralSyntax
  | { readonly kind: 'register'; readonly value: Value; readonly selector: string }
  | { readonly kind: 'vector'; readonly items: readonly Source[] }
  | { readonly kind: 'address'; readonly base: Source; readonly offset: bigint };

export interface Machine {
  readonly builder: Builder;
  readonly environment: TargetEnvironment;
  /** The flag that `.cc` sets. Only inline assembly has one. */
  readonly carry?: { read(): Value; write(value: Value): void };
}

/** Gives a value for each destination; those that an instruction may leave out come last. */
export type Semantics = (op: Operation) => Value | readonly Value[];
export type InstructionTable = Readonly<Record<string, Semantics>>;

export class Operation {
  readonly machine: Machine;
  readonly builder: Builder;
  readonly mnemonic: string;
  readonly name: string;
  /** The modifiers that are types, in order. */
  readonly types: readonly PtxType[];
  sources: readonly Source[] = [];
  /** The part of the destination that is written, as in `d.b0`. */
  destinationSelector = '';
  private readonly modifiers: readonly string[];
  private readonly unusedModifiers: Set<string>;
  private typesUsed = 0;
  private sourcesUsed = 0;

  constructor(machine: Machine, mnemonic: string) {
    const [name, ...modifiers] = mnemonic.split('.');
    this.machine = machine;
    this.builder = machine.builder;
    this.mnemonic = mnemonic;
    this.name = name;
    this.types = modifiers.flatMap((modifier) => ptxType(modifier, this.builder.types) ?? []);
    this.modifiers = modifiers.filter((modifier) => !this.types.some((type) => type.name === modifier));
    this.unusedModifiers = new Set(this.modifiers);
  }

  refuse(reason: string): never {
    return unsupported(`cannot translate the PTX instruction '${this.mnemonic}': ${reason}`);
  }

  has(modifier: string): boolean {
    this.unusedModifiers.delete(modifier);
    return this.modifiers.includes(modifier);
  }

  /** The modifiers that match, in order. */
  matching(pattern: RegExp): string[] {
    return this.modifiers.filter((modifier) => pattern.test(modifier) && this.has(modifier));
  }

  /** The one of these that is there, if any. */
  choice<Modifier extends string>(...choices: Modifier[]): Modifier | undefined {
    return choices.find((choice) => this.has(choice));
  }

  required<Modifier extends string>(...choices: Modifier[]): Modifier {
    return this.choice(...choices) ?? this.refuse(`it needs ${choices.map((choice) => `.${choice}`).join(' or ')}`);
  }

  /** The table's entry for the modifier that is there. Without a default, one must be. */
  lookUp<Entry>(table: Readonly<Record<string, Entry>>, otherwise?: Entry): Entry {
    const modifiers = Object.keys(table);
    const found = otherwise === undefined ? this.required(...modifiers) : this.choice(...modifiers);
    return found === undefined ? (otherwise as Entry) : table[found];
  }

  /** The nth type, whose name must match. */
  type(allowed: RegExp, index = 0): PtxType {
    const type = this.types[index] ?? this.refuse('it lacks a type');
    this.typesUsed = Math.max(this.typesUsed, index + 1);
    return allowed.test(type.name) ? type : this.refuse(`the type .${type.name} is not supported here`);
  }

  source(index: number): Source {
    this.sourcesUsed = Math.max(this.sourcesUsed, index + 1);
    return this.sources[index] ?? this.refuse('it has too few operands');
  }

  /** For a hint, whose modifiers and operands change no result. */
  ignoreRest(): readonly Value[] {
    this.unusedModifiers.clear();
    this.typesUsed = this.types.length;
    this.sourcesUsed = this.sources.length;
    return [];
  }

  value(index: number, type: Type): Value {
    return this.valueOf(this.source(index), type);
  }

  /** The first operands, all of one type. */
  values(count: number, type: Type): Value[] {
    return Array.from({ length: count }, (_, index) => this.value(index, type));
  }

  word(index: number): Value {
    return this.value(index, this.builder.types.i32);
  }

  /** The registers of `{a, b, …}`. One may stand without braces. */
  items(index: number, count: number, type: Type): Value[] {
    const source = this.source(index);
    const items = source.kind === 'vector' ? source.items : [source];
    if (items.length !== count) this.refuse(`one of its operands must be a vector of ${count}`);
    return items.map((item) => this.valueOf(item, type));
  }

  immediate(index: number): number {
    const value = this.word(index);
    return value.kind === 'int' ? value.signed : this.refuse('one of its operands must be a constant');
  }

  /** A word that may have a selector, as in `r.b0`. */
  selected(index: number): [value: Value, selector: string] {
    const source = this.source(index);
    if (source.kind !== 'register') return [this.word(index), ''];
    return [this.valueOf({ ...source, selector: '' }, this.builder.types.i32), source.selector];
  }

  takeDestinationSelector(): string {
    const selector = this.destinationSelector;
    this.destinationSelector = '';
    return selector;
  }

  /** `[base + offset]`, or a plain register, as a pointer into that space. */
  pointer(index: number, space: AddressSpace): Value {
    const source = this.source(index);
    const { base, offset } = source.kind === 'address' ? source : { base: source, offset: 0n };
    const address = base.kind === 'register' ? base.value : this.valueOf(base, this.builder.types.i64);
    return this.builder.offsetPointer(toPointer(this.builder, address, space), Number(BigInt.asIntN(32, offset)));
  }

  /** Calls `llvm.NAME`, which later passes know for every type. The result has the first argument's type by default. */
  intrinsic(name: string, operands: readonly [Value, ...Operand[]], type = operands[0].type): Value {
    const { builder } = this;
    const args = operands.map((operand) => builder.operand(operand, operands[0].type));
    const suffixes = [...new Set([type, args[0].type])].map(intrinsicSuffix);
    const signature = builder.types.function(
      type,
      args.map((arg) => arg.type),
    );
    return builder.call(declareIntrinsic(builder.module, `llvm.${name}.${suffixes.join('.')}`, signature), args);
  }

  /** Refuses what the semantics have not asked for. */
  finish(): void {
    const [unused = this.types[this.typesUsed]?.name] = this.unusedModifiers;
    if (unused) this.refuse(`the modifier .${unused} is not supported here`);
    if (this.destinationSelector) this.refuse(`a register has no part .${this.destinationSelector} here`);
    if (this.sourcesUsed < this.sources.length) this.refuse('it has too many operands');
  }

  private valueOf(source: Source, type: Type): Value {
    const { builder } = this;
    const { constants, types } = builder;
    switch (source.kind) {
      case 'register':
        if (source.selector) this.refuse(`a register has no part .${source.selector} here`);
        return reinterpret(builder, source.value, type);
      case 'integer':
        if (type.kind === 'float') return constants.of(type, Number(source.value));
        return reinterpret(builder, constants.int(types.int(sizeInBits(builder, type)), source.value), type);
      case 'decimal':
        if (type.kind === 'float') return constants.of(type, source.value);
        return reinterpret(builder, constants.of(type === types.i64 ? types.f64 : types.f32, source.value), type);
      case 'encoded': {
        const float = constants.floatFromBits(source.bits === 32 ? types.f32 : types.f64, source.value);
        if (type.kind !== 'float') return reinterpret(builder, float, type);
        return builder.cast(type.bits < source.bits ? Opcode.FPTrunc : Opcode.FPExt, float, type);
      }
      case 'vector': {
        const bits = sizeInBits(builder, type) / source.items.length;
        if (!Number.isInteger(bits)) this.refuse('a vector has the wrong length');
        const parts = source.items.map((item) => this.valueOf(item, types.int(bits)));
        return pack(builder, parts, type);
      }
      default:
        return this.refuse('it takes no address there');
    }
  }
}

export function registerSource(value: Value): Source {
  if (isAggregate(value.type)) unsupported('a PTX register holds only numbers and pointers');
  return { kind: 'register', value, selector: '' };
}

function castOf(value: Value, op: Opcode): Value | undefined {
  return (value.kind === 'instruction' || value.kind === 'expression') && value.op === op
    ? value.operands[0]
    : undefined;
}

/** Goes back to the pointer that an integer was made from, so that the access is known to be to its variable. */
function toPointer(builder: Builder, address: Value, space: AddressSpace): Value {
  const { types } = builder;
  const whole = (space === AddressSpace.Local && castOf(address, Opcode.Trunc)) || address;
  const origin = castOf(whole, Opcode.PtrToInt) ?? address;
  if (origin.type.kind !== 'pointer') return reinterpret(builder, address, types.pointer(space));
  const isDirect = origin.type.addressSpace === space;
  const generic = isDirect ? origin : builder.cast(Opcode.AddrSpaceCast, origin, types.pointer(AddressSpace.Generic));
  return builder.cast(Opcode.AddrSpaceCast, generic, types.pointer(space));
}
