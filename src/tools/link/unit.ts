// One input of a link, and how its ids map to the output's.
import { Annotations } from '../../spirv/annotations.ts';
import type { ModuleBuilder } from '../../spirv/builder.ts';
import { type Decoration, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { isIdUse, type SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { mergeableNames } from '../../target/mergeable.ts';
import { ModuleTypes } from '../../target/module-types.ts';

export class Unit {
  readonly module: SpirvModule;
  readonly annotations: Annotations;
  readonly types: ModuleTypes;
  readonly mergeable: ReadonlySet<string>;
  /** The offsets of the instructions before the first function, and of the rest. */
  readonly head: Uint32Array;
  readonly code: Uint32Array;
  /** Each id's number in the output; 0 until it has one. */
  readonly ids: Uint32Array;
  /** The ids whose own definitions are in the output. The others stand for something defined elsewhere. */
  readonly kept = new Set<Id>();
  private readonly output: ModuleBuilder;

  constructor(module: SpirvModule, output: ModuleBuilder) {
    const first = module.instructions.findIndex((at) => module.opcode(at) === Op.Function);
    this.module = module;
    this.output = output;
    this.annotations = new Annotations(module);
    this.types = new ModuleTypes(module, this.annotations);
    this.mergeable = mergeableNames(module);
    this.head = module.instructions.subarray(0, first < 0 ? undefined : first);
    this.code = module.instructions.subarray(this.head.length);
    this.ids = new Uint32Array(module.definitions.length);
    for (const at of module.instructions) {
      const unknown = this.usesOf(at).find((id) => module.definition(id) === 0);
      if (unknown !== undefined) module.refuse(at, `%${unknown} is not defined`);
    }
  }

  outputId(id: Id): Id {
    this.ids[id] ||= this.output.newId();
    return this.ids[id];
  }

  usesOf(at: number): Id[] {
    const { words, kinds } = this.module;
    const uses: Id[] = [];
    for (let position = at + 1, end = this.module.end(at); position < end; position++) {
      if (isIdUse(kinds[position])) uses.push(words[position]);
    }
    return uses;
  }

  /** The instruction's words from `start`, with the output's ids. */
  translate(at: number, start: number = at + 1): number[] {
    const { words, kinds } = this.module;
    const operands: number[] = [];
    for (let position = start, end = this.module.end(at); position < end; position++) {
      const isId = isIdUse(kinds[position]) || kinds[position] === OperandKind.IdResult;
      operands.push(isId ? this.outputId(words[position]) : words[position]);
    }
    return operands;
  }

  /** An id's decorations in a form that can be compared between modules. */
  decorationKey(id: Id, ignored: readonly Decoration[] = []): string {
    const { module } = this;
    const keys = this.annotations
      .of(id)
      .filter(({ decoration }) => !ignored.includes(decoration))
      .map(({ at, member, parameters }) => `${member}:${module.words.subarray(parameters - 1, module.end(at))}`);
    return keys.sort().join(';');
  }
}
