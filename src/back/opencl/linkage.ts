// LLVM's linkages as SPIR-V's three.
import type { GlobalVariable, IrFunction } from '../../ir/module.ts';
import { Decoration, LinkageType, OperandKind } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { isMergeable, MERGEABLE_PREFIX } from '../../target/mergeable.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

function linkageOf(emitter: OpenClModuleEmitter, global: GlobalVariable | IrFunction): LinkageType | undefined {
  if (global.kind === 'function' ? global.isDeclaration : !global.initializer) return LinkageType.Import;
  // A copy of a definition that lives elsewhere is ours alone, and a kernel is found as an entry point.
  if (global.isModuleLocal || global.linkage === 'available_externally' || !global.name) return undefined;
  const isKernel = global.kind === 'function' && global.isKernel;
  const isSameEverywhere = global.linkage === 'linkonce_odr' || global.linkage === 'weak_odr';
  if (isSameEverywhere && !isKernel && emitter.isFree(OperandKind.LinkageType, LinkageType.LinkOnceODR))
    return LinkageType.LinkOnceODR;
  if (isMergeable(global)) emitter.builder.string(MERGEABLE_PREFIX + global.name);
  return isKernel ? undefined : LinkageType.Export;
}

export function decorateLinkage(emitter: OpenClModuleEmitter, global: GlobalVariable | IrFunction, id: Id): void {
  if (global.decorations?.some(({ decoration }) => decoration === Decoration.LinkageAttributes)) return;
  const linkage = linkageOf(emitter, global);
  if (linkage !== undefined) emitter.builder.decorate(id, Decoration.LinkageAttributes, global.name, linkage);
}
