// Says what the module does with each storage image. A device that cannot read, or write, an image of unknown format
// needs to be told that it never is, and any driver takes two images for different ones unless they are `Aliased`.
import type { Type } from '../../ir/type.ts';
import type { ModuleBuilder } from '../../spirv/builder.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';

const NEVER_SAMPLED = 2;

export function isStorageImage(type: Type): boolean {
  return type.kind === 'target' && type.name.endsWith('Image') && type.literals[4] === NEVER_SAMPLED;
}

export class StorageImages {
  /** By variable: the instructions that it is given to. */
  private readonly accesses = new Map<Id, Set<Op>>();
  private readonly aliased = new Set<Id>();

  add(variable: Id): void {
    this.accesses.set(variable, new Set());
  }

  noteAccess(variable: Id, op: Op): void {
    this.accesses.get(variable)?.add(op);
  }

  /** A host may pass one image for several of a kernel's arguments. */
  noteKernel(variables: Iterable<Id>): void {
    const images = [...variables].filter((variable) => this.accesses.has(variable));
    if (images.length > 1) for (const image of images) this.aliased.add(image);
  }

  /** Requires every function to be written. */
  decorate(builder: ModuleBuilder): void {
    for (const [variable, accesses] of this.accesses) {
      if (!accesses.has(Op.ImageRead)) builder.decorate(variable, Decoration.NonReadable);
      if (!accesses.has(Op.ImageWrite)) builder.decorate(variable, Decoration.NonWritable);
      if (this.aliased.has(variable)) builder.decorate(variable, Decoration.Aliased);
    }
  }
}
