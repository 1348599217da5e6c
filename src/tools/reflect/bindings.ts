// The descriptors that an entry point uses.
import { Decoration, Dim, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { isIdUse, type SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { ModuleTypes } from '../../target/module-types.ts';
import type { Binding } from '../../target/reflection.ts';

/** Before SPIR-V 1.4 an entry point does not list its descriptors, so its functions are searched. */
function variablesUsedFrom(module: SpirvModule, entry: Id): Set<Id> {
  const { words, kinds } = module;
  const variables = new Set<Id>();
  const functions = new Set([entry]);
  for (const id of functions) {
    for (
      let at = module.definition(id);
      at < words.length && module.opcode(at) !== Op.FunctionEnd;
      at = module.end(at)
    ) {
      for (let position = at + 1, end = module.end(at); position < end; position++) {
        const op = isIdUse(kinds[position]) ? module.opcodeOf(words[position]) : Op.Nop;
        if (op === Op.Function) functions.add(words[position]);
        else if (op === Op.Variable || op === Op.UntypedVariableKHR) variables.add(words[position]);
      }
    }
  }
  return variables;
}

function imageKind([, dim, , , , sampled]: Uint32Array): Binding['kind'] {
  if (dim === Dim.SubpassData) return 'input-attachment';
  if (dim === Dim.Buffer) return sampled === 2 ? 'storage-texel-buffer' : 'uniform-texel-buffer';
  return sampled === 2 ? 'storage-image' : 'sampled-image';
}

function kindOf(types: ModuleTypes, storage: StorageClass, type: Id): Binding['kind'] {
  switch (types.module.opcodeOf(type)) {
    case Op.TypeImage:
      return imageKind(types.operandsOf(type));
    case Op.TypeSampledImage:
      return types.operandsOf(types.operandsOf(type)[0])[1] === Dim.Buffer
        ? 'uniform-texel-buffer'
        : 'combined-image-sampler';
    case Op.TypeSampler:
      return 'sampler';
    case Op.TypeAccelerationStructureKHR:
      return 'acceleration-structure';
    default:
      return storage === StorageClass.StorageBuffer || types.annotations.has(type, Decoration.BufferBlock)
        ? 'storage-buffer'
        : 'uniform-buffer';
  }
}

function bindingOf(types: ModuleTypes, variable: Id): Binding[] {
  const { module, annotations } = types;
  const binding = annotations.value(variable, Decoration.Binding);
  if (binding === undefined) return [];
  const [storage, pointee = types.operandsOf(variable)[1]] = types.operandsOf(module.typeOf(variable));
  const isArray = module.opcodeOf(pointee) === Op.TypeArray || module.opcodeOf(pointee) === Op.TypeRuntimeArray;
  const type = isArray ? types.operandsOf(pointee)[0] : pointee;
  const set = annotations.value(variable, Decoration.DescriptorSet) ?? 0;
  // A GLSL block without an instance name is known by the name of its type.
  const name = annotations.nameOf(variable) || annotations.nameOf(type) || `binding${set}_${binding}`;
  const length = module.opcodeOf(pointee) === Op.TypeArray ? types.valueOf(types.operandsOf(pointee)[1]) : 0;
  return [{ name, set, binding, kind: kindOf(types, storage, type), ...(isArray && { count: Number(length ?? 0) }) }];
}

/** In order of set and binding. */
export function bindingsOf(types: ModuleTypes, entry: Id): Binding[] {
  const bindings = [...variablesUsedFrom(types.module, entry)].flatMap((variable) => bindingOf(types, variable));
  return bindings.sort((a, b) => a.set - b.set || a.binding - b.binding);
}
