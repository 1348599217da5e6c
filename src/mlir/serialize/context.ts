// What the parts of the serializer share: the builder, and the ids of types and symbols.
import { type ModuleBuilder, Section } from '../../spirv/builder.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { InstructionBuffer } from '../../spirv/instruction-buffer.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import { type Operation, SymbolTables } from '../ir/operation.ts';
import { writeSymbol } from './symbols.ts';
import { TypeWriter } from './types.ts';

export class Context {
  readonly builder: ModuleBuilder;
  readonly types: TypeWriter;
  readonly symbols = new SymbolTables();
  /** The operation being written, on which errors are placed. */
  current: Operation;
  /** With one, an OpLine before each operation holds its offset. */
  private readonly lineFile: Id | undefined;
  private readonly symbolIds = new Map<Operation, Id>();
  private depth = 0;

  constructor(builder: ModuleBuilder, module: Operation, marksOffsets: boolean) {
    this.builder = builder;
    this.current = module;
    this.lineFile = marksOffsets ? builder.string('') : undefined;
    this.types = new TypeWriter(this, module);
  }

  fail(message: string): never {
    return this.current.fail(message);
  }

  enter(op: Operation, buffer: InstructionBuffer = this.builder.section(Section.Globals)): void {
    this.current = op;
    if (this.lineFile) buffer.effect(Op.Line, this.lineFile, op.offset, 0);
  }

  /** Bounds recursion through definitions, which also ends a cycle. */
  nested<Result>(write: () => Result): Result {
    if (++this.depth > 2 * LIMITS.nesting)
      this.fail('is defined through itself, or through too many other definitions');
    const result = write();
    this.depth--;
    return result;
  }

  /** A variable or specialization constant is written when first asked for, so that it comes before its users. */
  idOfSymbol(symbol: Operation): Id {
    let id = this.symbolIds.get(symbol);
    if (id === undefined) {
      const user = this.current;
      id = this.nested(() => writeSymbol(this, symbol));
      this.current = user;
      this.symbolIds.set(symbol, id);
    }
    return id;
  }

  idOfName(name: string | undefined): Id {
    return this.idOfSymbol(this.symbols.find(this.current, name) ?? this.fail(`refers to an unknown symbol @${name}`));
  }
}
