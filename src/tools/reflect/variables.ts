// The variables of an OpenCL module that a host may write: those in global memory that it exports.
import { Decoration, LinkageType, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { ModuleTypes } from '../../target/module-types.ts';
import { isCompilersOwn, type ProgramVariable } from '../../target/reflection.ts';

function scalarName(types: ModuleTypes, type: Id): string {
  const parts = new Set([type]);
  const names = new Set<string>();
  // The loop also meets what it adds.
  for (const part of parts) {
    const op = types.module.opcodeOf(part);
    const operands = types.operandsOf(part);
    if (op === Op.TypeStruct) for (const member of operands) parts.add(member);
    else if (op === Op.TypeArray || op === Op.TypeVector) parts.add(operands[0]);
    else names.add(types.nameOf(part));
  }
  return names.size === 1 ? [...names][0] : 'struct';
}

export function exportedVariables(types: ModuleTypes): Map<Id, ProgramVariable> {
  const { module, annotations } = types;
  const found = new Map<Id, ProgramVariable>();
  for (const id of annotations.decorations.keys()) {
    const linkage = annotations.find(id, Decoration.LinkageAttributes);
    if (!linkage || module.opcodeOf(id) !== Op.Variable || annotations.has(id, Decoration.Constant)) continue;
    const [storage, pointee] = types.operandsOf(module.typeOf(id));
    const name = module.string(linkage.parameters);
    const isDefined = annotations.linkageOf(id) !== LinkageType.Import;
    if (storage !== StorageClass.CrossWorkgroup || !isDefined || isCompilersOwn(name)) continue;
    found.set(id, { name, type: scalarName(types, pointee), size: types.layoutOf(pointee).size });
  }
  return found;
}
