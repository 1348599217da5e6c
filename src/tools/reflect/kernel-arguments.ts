// The arguments of an OpenCL kernel, from its parameters and the C types that the compiler left in a string.
import { Decoration, FunctionParameterAttribute, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { type DeclaredLists, declaredArgumentTypes, ELEMENT_TYPE_LIST } from '../../target/declared-arguments.ts';
import type { ModuleTypes } from '../../target/module-types.ts';
import type { KernelArgument, StructLayout } from '../../target/reflection.ts';

const C_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    char: 'i8',
    uchar: 'u8',
    short: 'i16',
    ushort: 'u16',
    int: 'i32',
    uint: 'u32',
    long: 'i64',
    ulong: 'u64',
    half: 'f16',
    float: 'f32',
    double: 'f64',
  }),
);

/** `uint4*` is `u32x4`. Nothing for a typedef or `void`, whose meaning the text does not give. */
export function declaredType(cType: string): string | undefined {
  if (/^(struct|union) [^*]*\*?$/.test(cType)) return 'struct';
  const spelled = cType.replace('unsigned ', 'u').replace(/ __attribute__\(\(ext_vector_type\((\d+)\)\)\)/, '$1');
  const [, scalar, lanes] = /^([a-z]+)(\d*) ?\*?$/.exec(spelled) ?? [];
  const name = C_TYPES.get(scalar);
  return name && lanes ? `${name}x${lanes}` : name;
}

export function withHint(argument: KernelArgument, type: unknown): KernelArgument {
  const applies = typeof type === 'string' && type !== '' && argument.kind === 'buffer' && !argument.type;
  return applies ? { ...argument, type, typeIsHint: true } : argument;
}

/** A pointer to CUDA's `float4` is one to vectors, though the source has a struct. */
export function withStruct(argument: KernelArgument, struct: StructLayout | undefined): KernelArgument {
  return struct && (argument.type ?? 'struct') === 'struct' ? { ...argument, type: 'struct', struct } : argument;
}

function valueArgument(types: ModuleTypes, type: Id, declared: string | undefined): Omit<KernelArgument, 'name'> {
  const actual = types.nameOf(type);
  // The declaration only adds signedness: the module decides how a value is passed.
  const isSame = declared?.replace('u', 'i') === actual;
  return { kind: 'value', type: isSame ? declared : actual, size: types.layoutOf(type).size };
}

function describeParameter(types: ModuleTypes, id: Id, declared: string | undefined): Omit<KernelArgument, 'name'> {
  const { module, annotations } = types;
  const type = module.typeOf(id);
  switch (module.opcodeOf(type)) {
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR: {
      const [storage, pointee] = types.operandsOf(type);
      const isByValue = annotations
        .of(id)
        .some(
          ({ decoration, parameters }) =>
            decoration === Decoration.FuncParamAttr && module.words[parameters] === FunctionParameterAttribute.ByVal,
        );
      if (isByValue && pointee) return valueArgument(types, pointee, declared);
      if (storage === StorageClass.Function) return { kind: 'opaque' };
      return { kind: storage === StorageClass.Workgroup ? 'local' : 'buffer', ...(declared && { type: declared }) };
    }
    case Op.TypeImage:
      return { kind: 'image', image: types.imageOf(type) };
    case Op.TypeSampler:
      return { kind: 'sampler' };
    case Op.TypeBool:
    case Op.TypeInt:
    case Op.TypeFloat:
    case Op.TypeVector:
    case Op.TypeArray:
    case Op.TypeStruct:
      return valueArgument(types, type, declared);
    default:
      return { kind: 'opaque' };
  }
}

export function kernelArguments(types: ModuleTypes, entry: Id, name: string, lists: DeclaredLists): KernelArgument[] {
  const { module, annotations } = types;
  const cTypes = declaredArgumentTypes(lists, name);
  const hints = declaredArgumentTypes(lists, name, ELEMENT_TYPE_LIST);
  const found: KernelArgument[] = [];
  for (let at = module.definition(entry); at < module.words.length; at = module.end(at)) {
    const op = module.opcode(at);
    if (op === Op.Label || op === Op.FunctionEnd) break;
    if (op !== Op.FunctionParameter) continue;
    const id = module.resultId(at);
    const description = describeParameter(types, id, declaredType(cTypes[found.length] ?? ''));
    found.push(withHint({ name: annotations.nameOf(id) || `arg${found.length}`, ...description }, hints[found.length]));
  }
  return found;
}
