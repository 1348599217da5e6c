// The registers of a function's inline PTX. Each is a local variable until the function is done, so that branches, and
// registers that outlast one `asm` statement, need nothing more.
import type { Builder } from '../../../ir/builder.ts';
import { unsupported } from '../../../ir/problem.ts';
import { isAggregate, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { reinterpret, sizeInBits } from './types.ts';

export interface Register {
  readonly type: Type;
  readonly slot: Value;
}

export class RegisterFile {
  private readonly builder: Builder;
  /** From the function's own to the innermost braces. */
  private readonly scopes = [new Map<string, Type | Register>()];
  /** What was last written on the way here, as it was given: a constant can be folded, and a pointer traced. */
  private readonly known = new Map<Register, Value>();

  constructor(builder: Builder) {
    this.builder = builder;
  }

  open(): void {
    this.scopes.push(new Map());
  }

  close(): void {
    if (this.scopes.length === 1) unsupported("inline PTX has a '}' without a '{'");
    this.scopes.pop();
  }

  declare(name: string, type: Type): void {
    this.scopes[this.scopes.length - 1].set(name, type);
  }

  find(name: string): Register | undefined {
    const scope = this.scopes.findLast((candidate) => candidate.has(name));
    const entry = scope?.get(name);
    if (!scope || !entry || 'slot' in entry) return entry as Register | undefined;
    const register = this.create(entry);
    scope.set(name, register);
    return register;
  }

  create(type: Type): Register {
    if (isAggregate(type)) unsupported('a PTX register holds only numbers and pointers');
    return { type, slot: this.builder.alloca(type) };
  }

  read(register: Register): Value {
    return this.known.get(register) ?? this.builder.load(register.type, register.slot);
  }

  /** Where `guard` is false, the register keeps its value. */
  write(register: Register, value: Value, isSigned = false, guard?: Value): void {
    const { builder } = this;
    const { type, slot } = register;
    const fitted = reinterpret(builder, value, type, isSigned);
    const stored = guard ? builder.select(guard, fitted, reinterpret(builder, this.read(register), type)) : fitted;
    builder.store(stored, slot);
    const isWhole = !guard && sizeInBits(builder, value.type) === sizeInBits(builder, type);
    this.known.set(register, isWhole ? value : stored);
  }

  /** For where paths join. */
  forgetValues(): void {
    this.known.clear();
  }

  /** Runs code that builds a conditional path, and forgets what it writes. */
  onSidePath(build: () => void): void {
    const before = new Map(this.known);
    build();
    for (const [register, value] of this.known) if (before.get(register) !== value) this.known.delete(register);
  }
}
