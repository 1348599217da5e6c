// `!alias.scope` and `!noalias` lists as the declarations of SPV_INTEL_memory_access_aliasing.
import { type Metadata, type MetadataNode, metadataOperands } from '../ir/annotation.ts';
import { type ModuleBuilder, Section } from '../spirv/builder.ts';
import { Capability, Op } from '../spirv/enums.generated.ts';
import type { Id } from '../spirv/words.ts';

export class AliasScopes {
  private readonly builder: ModuleBuilder;
  private readonly isAllowed: boolean;
  private readonly ids = new Map<Metadata, Id>();

  constructor(builder: ModuleBuilder) {
    this.builder = builder;
    this.isAllowed = builder.needs.canUseCapability(Capability.MemoryAccessAliasingINTEL);
  }

  /** Undefined if the list says nothing, or the target cannot hear it. */
  listId(list: MetadataNode | undefined): Id | undefined {
    if (!this.isAllowed || !list?.operands.length) return undefined;
    if (list.operands.some((scope) => metadataOperands(scope).length < 2)) return undefined;
    return this.declare(list, Op.AliasScopeListDeclINTEL, () => list.operands.map((scope) => this.scopeId(scope)));
  }

  private scopeId(scope: Metadata): Id {
    const domain = metadataOperands(scope)[1];
    return this.declare(scope, Op.AliasScopeDeclINTEL, () => [this.declare(domain, Op.AliasDomainDeclINTEL, () => [])]);
  }

  private declare(node: Metadata, op: Op, parts: () => Id[]): Id {
    let id = this.ids.get(node);
    if (id === undefined) {
      const operands = parts();
      id = this.builder.newId();
      this.builder.section(Section.Globals).effectList(op, [id, ...operands]);
      this.ids.set(node, id);
    }
    return id;
  }
}
