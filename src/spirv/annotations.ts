// A module's names and decorations by id, with decoration groups applied.
import { Decoration, type LinkageType, Op } from './enums.generated.ts';
import type { SpirvModule } from './module.ts';
import type { Id } from './words.ts';

export const NO_MEMBER = -1;

export interface AppliedDecoration {
  readonly decoration: Decoration;
  /** A struct member's index, or `NO_MEMBER`. */
  readonly member: number;
  /** The decorating instruction, and the offset of its first parameter. */
  readonly at: number;
  readonly parameters: number;
}

const NONE: readonly AppliedDecoration[] = [];

/** Groups multiply: this bounds what a small module can make of them. */
const MAX_GROUP_APPLICATIONS = 4_000_000;

export class Annotations {
  readonly decorations = new Map<Id, AppliedDecoration[]>();
  private readonly module: SpirvModule;
  private readonly names = new Map<Id, number>();
  private groupApplications = 0;

  constructor(module: SpirvModule) {
    this.module = module;
    const { words, instructions } = module;
    for (let index = 0; index < instructions.length; index++) {
      const at = instructions[index];
      const op = module.opcode(at);
      if (op === Op.Function) break;
      if (op === Op.Name) this.names.set(words[at + 1], at + 2);
      else if (op === Op.Decorate || op === Op.DecorateId || op === Op.DecorateString) {
        this.add(words[at + 1], { decoration: words[at + 2], member: NO_MEMBER, at, parameters: at + 3 });
      } else if (op === Op.MemberDecorate || op === Op.MemberDecorateString || op === Op.MemberDecorateIdEXT) {
        this.add(words[at + 1], { decoration: words[at + 3], member: words[at + 2], at, parameters: at + 4 });
      } else if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) this.applyGroup(at, op);
    }
  }

  nameOf(id: Id): string | undefined {
    const position = this.names.get(id);
    return position === undefined ? undefined : this.module.string(position);
  }

  /** Those of its members too. */
  of(id: Id): readonly AppliedDecoration[] {
    return this.decorations.get(id) ?? NONE;
  }

  find(id: Id, decoration: Decoration, member: number = NO_MEMBER): AppliedDecoration | undefined {
    return this.of(id).find((applied) => applied.decoration === decoration && applied.member === member);
  }

  has(id: Id, decoration: Decoration, member: number = NO_MEMBER): boolean {
    return this.find(id, decoration, member) !== undefined;
  }

  /** The first parameter of a decoration, if the id has it. */
  value(id: Id, decoration: Decoration, member: number = NO_MEMBER): number | undefined {
    const applied = this.find(id, decoration, member);
    return applied && this.module.words[applied.parameters];
  }

  linkageOf(id: Id): LinkageType | undefined {
    const applied = this.find(id, Decoration.LinkageAttributes);
    return applied && this.module.words[this.module.stringEnd(applied.parameters)];
  }

  private add(id: Id, applied: AppliedDecoration): void {
    const list = this.decorations.get(id);
    if (list) list.push(applied);
    else this.decorations.set(id, [applied]);
  }

  private applyGroup(at: number, op: Op): void {
    const { module } = this;
    const { words } = module;
    const group = [...this.of(words[at + 1])];
    const step = op === Op.GroupMemberDecorate ? 2 : 1;
    for (let position = at + 2; position < module.end(at); position += step) {
      this.groupApplications += group.length;
      if (this.groupApplications > MAX_GROUP_APPLICATIONS) {
        module.refuse(at, `decoration groups apply more than ${MAX_GROUP_APPLICATIONS} decorations`);
      }
      for (const applied of group) {
        this.add(words[position], step === 2 ? { ...applied, member: words[position + 1] } : applied);
      }
    }
  }
}
