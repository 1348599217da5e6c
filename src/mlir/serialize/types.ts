// Writes each type once, with its layout and decorations.
import { Section } from '../../spirv/builder.ts';
import { Decoration, MemoryModel, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Registry } from '../../spirv/registry.ts';
import type { Id } from '../../spirv/words.ts';
import { UNIT } from '../ir/attributes.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { FLOAT_ENCODINGS, type PointerType, type StructType, type Type, type TypeOf } from '../ir/types.ts';
import type { Context } from './context.ts';
import { decorationParameters } from './decorations.ts';

const BUFFER_CLASSES: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PushConstant,
];

/** The keys of the structs that buffer variables hold, which must be blocks whether or not their type says so. */
function bufferStructs(module: Operation): Set<string> {
  const keys = new Set<string>();
  for (const variable of module.body.filter(({ name }) => name === 'spirv.GlobalVariable')) {
    const { element, storage } = variable.typeOf<'pointer'>('type');
    const isArray = element.kind === 'array' || element.kind === 'runtimeArray';
    if (BUFFER_CLASSES.includes(storage)) keys.add(isArray ? element.element.key : element.key);
  }
  return keys;
}

export class TypeWriter {
  private readonly context: Context;
  private readonly registry: Registry;
  private readonly isKernel: boolean;
  private readonly blocks: ReadonlySet<string>;
  private readonly ids = new Map<string, Id>();
  /** Inside a named struct, a pointer to a struct is declared forward, since that may be the struct itself. */
  private openStructs = 0;
  private readonly forwardPointers: PointerType[] = [];

  constructor(context: Context, module: Operation) {
    this.context = context;
    this.registry = context.builder.registry;
    this.isKernel = module.number('memory_model') === MemoryModel.OpenCL;
    this.blocks = bufferStructs(module);
  }

  idOf(type: Type): Id {
    const known = this.ids.get(type.key);
    if (known !== undefined) return known;
    const id = this.context.nested(() => this.write(type));
    this.ids.set(type.key, id);
    if (this.openStructs === 0) this.completePointers();
    return id;
  }

  /** Void for none. */
  idOfResult(types: readonly Type[]): Id {
    return types.length === 0 ? this.registry.voidType() : this.idOf(types[0]);
  }

  private completePointers(): void {
    this.openStructs++;
    for (let pointer = this.forwardPointers.pop(); pointer; pointer = this.forwardPointers.pop()) {
      this.registry.completePointer(this.idOf(pointer), pointer.storage, this.idOf(pointer.element));
    }
    this.openStructs--;
  }

  private write(type: Type): Id {
    const { registry } = this;
    switch (type.kind) {
      case 'integer':
        // A kernel's integers have no sign.
        return type.width === 1
          ? registry.boolType()
          : registry.intType(type.width, type.sign === 's' && !this.isKernel);
      case 'float':
        if (type.name in FLOAT_ENCODINGS) return registry.type(Op.TypeFloat, [type.width, FLOAT_ENCODINGS[type.name]]);
        return /^f(16|32|64)$/.test(type.name) ? registry.floatType(type.width) : this.refuse(type);
      case 'vector':
        if (type.shape.length !== 1 || type.isScalable) this.refuse(type);
        return registry.vectorType(this.idOf(type.element), type.shape[0]);
      case 'function':
        return registry.functionType(
          this.idOfResult(type.results),
          type.inputs.map((input) => this.idOf(input)),
        );
      case 'pointer':
        return this.writePointer(type);
      case 'array':
      case 'runtimeArray':
        return this.withStride(this.writeArray(type), type.stride);
      case 'struct':
        return this.writeStruct(type);
      case 'matrix':
        return registry.type(Op.TypeMatrix, [this.idOf(type.element), type.columns]);
      case 'cooperativeMatrix': {
        const facts = [type.scope, type.rows, type.columns, type.use].map((fact) =>
          typeof fact === 'number' ? registry.u32(fact) : this.context.idOfName(fact),
        );
        return registry.type(Op.TypeCooperativeMatrixKHR, [this.idOf(type.element), ...facts]);
      }
      case 'image':
        return registry.type(Op.TypeImage, [this.idOf(type.element), ...type.traits]);
      case 'sampledImage':
        return registry.type(Op.TypeSampledImage, [this.idOf(type.element)]);
      case 'handle':
        return this.writeHandle(type);
      default:
        return type.key === 'none' ? registry.voidType() : this.refuse(type);
    }
  }

  private refuse(type: Type): never {
    return this.context.fail(`has a type that cannot be serialized: ${cite(type)}`);
  }

  private withStride(id: Id, stride: number | undefined): Id {
    if (stride) this.context.builder.decorate(id, Decoration.ArrayStride, stride);
    return id;
  }

  private writePointer(type: PointerType): Id {
    const { element, storage, stride, key } = type;
    if (this.openStructs > 0 && element.kind === 'struct' && !this.ids.has(element.key)) {
      this.forwardPointers.push(type);
      return this.withStride(this.registry.forwardPointer(storage), stride);
    }
    const pointee = this.idOf(element);
    // Writing the pointee may have written this pointer.
    return this.ids.get(key) ?? this.withStride(this.registry.pointerType(storage, pointee, stride ? key : ''), stride);
  }

  private writeArray(type: TypeOf<'array' | 'runtimeArray'>): Id {
    const element = this.idOf(type.element);
    const tag = type.stride ? type.key : '';
    if (type.kind === 'runtimeArray') return this.registry.type(Op.TypeRuntimeArray, [element], tag);
    if (typeof type.length === 'number') return this.registry.arrayType(element, type.length, tag);
    return this.registry.type(Op.TypeArray, [element, this.context.idOfName(type.length)], tag);
  }

  private writeStruct({ name, members, decorations, key }: StructType): Id {
    const { context } = this;
    const { builder } = context;
    const opens = name === undefined ? 0 : 1;
    this.openStructs += opens;
    const id = this.registry.structType(
      members.map((member) => this.idOf(member.type)),
      key,
    );
    this.openStructs -= opens;
    if (name !== undefined) builder.name(id, name);
    members.forEach((member, index) => {
      if (member.offset !== undefined) builder.decorateMember(id, index, Decoration.Offset, member.offset);
      for (const { decoration, value = UNIT } of member.decorations) {
        for (const list of decorationParameters(context, decoration, value))
          builder.decorateMember(id, index, decoration, ...list);
      }
    });
    for (const { decoration, value = UNIT } of decorations) {
      for (const list of decorationParameters(context, decoration, value)) builder.decorate(id, decoration, ...list);
    }
    const isBlock = decorations.some(
      ({ decoration }) => decoration === Decoration.Block || decoration === Decoration.BufferBlock,
    );
    if (this.blocks.has(key) && !isBlock) builder.decorate(id, Decoration.Block);
    return id;
  }

  private writeHandle({ opcode, parameter }: TypeOf<'handle'>): Id {
    if (typeof parameter !== 'string') return this.registry.type(opcode, parameter === undefined ? [] : [parameter]);
    const { builder } = this.context;
    const id = builder.newId();
    builder.section(Section.Globals).effectList(opcode, [id, parameter]);
    return id;
  }
}
