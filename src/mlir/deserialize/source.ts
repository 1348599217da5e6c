// The binary being read, with what has been made of its types, constants and symbols so far.
import { Annotations } from '../../spirv/annotations.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { Attribute } from '../ir/attributes.ts';
import { type Operation, SymbolTables } from '../ir/operation.ts';
import type { Type } from '../ir/types.ts';

/** Anything that a function may use without defining it: a constant, or a symbol's address or value. */
export interface Global {
  readonly type: Type;
  /** In the notation of ../serialize/constants.ts. */
  readonly value: Attribute;
  /** How many attributes the value holds, and how deep. Shared parts count each time, as the text repeats them. */
  readonly size: number;
  readonly depth: number;
}

/** Makes names unique. */
export class Names {
  private readonly taken = new Set<string>();
  private clashes = 0;

  claim(wanted: string): string {
    let name = wanted;
    while (this.taken.has(name)) name = `${wanted}_${this.clashes++}`;
    this.taken.add(name);
    return name;
  }
}

/** An operation's offset is that of its instruction, in words. */
export class Source {
  readonly binary: SpirvModule;
  readonly annotations: Annotations;
  readonly module: Operation;
  readonly symbols = new SymbolTables();
  readonly symbolNames = new Names();
  readonly structNames = new Names();
  readonly types = new Map<Id, Type>();
  readonly globals = new Map<Id, Global>();
  /** The ids outside functions that are neither types, constants, variables nor functions. */
  readonly otherSymbols = new Set<Id>();
  /** The keys of the structs without a name. */
  readonly unnamedStructs = new Set<string>();
  /** The symbols made for computed sizes. */
  readonly sizeNames = new Map<Id, string>();

  constructor(binary: SpirvModule, module: Operation) {
    this.binary = binary;
    this.annotations = new Annotations(binary);
    this.module = module;
  }

  type(id: Id, user: number): Type {
    return this.types.get(id) ?? this.binary.refuse(user, `%${id} is not a type that is defined before this use`);
  }

  global(id: Id, user: number): Global {
    return this.globals.get(id) ?? this.binary.refuse(user, `%${id} is not a constant that is defined before this use`);
  }

  add(op: Operation): Operation {
    return this.module.blocks[0].append(op);
  }
}
