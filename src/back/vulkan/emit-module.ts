// Writes the SPIR-V of a module whose pointers are lowered and whose control flow is structured.

import { isUndefined } from '../../ir/constant.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type ArrayType, scalarBits, type Type } from '../../ir/type.ts';
import { SIGNED_IMAGE } from '../../shader/builtins/image-binding.ts';
import { ARRAY_ELEMENT } from '../../shader/builtins/shader-bindings.ts';
import { NARROW_BUFFER_ACCESS } from '../../shader/memory/address-model.ts';
import { type LaunchLength, type ShaderModule, ShaderSpace } from '../../shader/shader-module.ts';
import { ModuleBuilder } from '../../spirv/builder.ts';
import { AddressingModel, BuiltIn, Decoration, MemoryModel, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { applyDecorations } from '../spirv/decorations.ts';
import { ModuleEmitter } from '../spirv/module-emitter.ts';
import { canBeStrictByDefault } from './execution-modes.ts';
import { signedImageType } from './signed-images.ts';
import { isStorageImage, StorageImages } from './storage-images.ts';

const STORAGE_CLASSES: Readonly<Record<number, StorageClass>> = {
  [AddressSpace.Private]: StorageClass.Function,
  [AddressSpace.Global]: StorageClass.PhysicalStorageBuffer,
  [AddressSpace.Constant]: StorageClass.UniformConstant,
  [AddressSpace.Local]: StorageClass.Workgroup,
  [ShaderSpace.Private]: StorageClass.Private,
  [ShaderSpace.StorageBuffer]: StorageClass.StorageBuffer,
  [ShaderSpace.Uniform]: StorageClass.Uniform,
  [ShaderSpace.PushConstant]: StorageClass.PushConstant,
};

export class VulkanModuleEmitter extends ModuleEmitter {
  readonly program: ShaderModule;
  /** By width, the floats that the module computes with. */
  readonly floatTypes = new Map<number, Id>();
  /** Whether its floats are strict by default, so that an instruction names its freedoms and not their absence. */
  readonly hasFastMathDefault: boolean;
  readonly storageImages = new StorageImages();
  private readonly made = new Map<unknown, Id>();

  constructor(program: ShaderModule) {
    const usesAddresses = program.addressModel === 'device' && program.kernels.some(({ isShader }) => !isShader);
    const addressing = usesAddresses ? AddressingModel.PhysicalStorageBuffer64 : AddressingModel.Logical;
    const memory = program.hasMemoryModel ? MemoryModel.Vulkan : MemoryModel.GLSL450;
    super(program.module, new ModuleBuilder(program.environment, addressing, memory));
    this.program = program;
    this.hasFastMathDefault = !program.kernels[0].isShader && canBeStrictByDefault(this.needs, program.environment);
  }

  pointerTo(pointee: Type, addressSpace: number): Id {
    const isBuffer = addressSpace === AddressSpace.Global || addressSpace === ShaderSpace.StorageBuffer;
    const narrow = isBuffer ? NARROW_BUFFER_ACCESS[scalarBits(pointee)] : undefined;
    if (narrow) this.needs.requireCapability(narrow, `a ${scalarBits(pointee)}-bit access to a buffer`);
    return this.registry.pointerType(STORAGE_CLASSES[addressSpace], this.typeId(pointee));
  }

  variableId(variable: GlobalVariable): Id {
    return this.made.get(variable) ?? this.declare(variable);
  }

  declaredId(variable: GlobalVariable): Id | undefined {
    return this.made.get(variable);
  }

  /** The type of a pointer to the one descriptor that the variable stands for. */
  descriptorPointerType(variable: GlobalVariable): Id {
    return this.registry.pointerType(STORAGE_CLASSES[variable.type.addressSpace], this.storedType(variable));
  }

  markCoherent(variable: GlobalVariable): void {
    const id = this.variableId(variable);
    this.once(`coherent ${id}`, () => {
      this.builder.decorate(id, Decoration.Coherent);
      return id;
    });
  }

  /** The address of a struct that holds one coherent value of the type. */
  coherentPointerTo(type: Type): Id {
    return this.once(`coherent address ${type.id}`, () => {
      const { registry, builder } = this;
      const block = registry.distinct(Op.TypeStruct, 0, [this.typeId(type)]);
      builder.decorate(block, Decoration.Block);
      builder.decorateMember(block, 0, Decoration.Offset, 0);
      builder.decorateMember(block, 0, Decoration.Coherent);
      return registry.pointerType(StorageClass.PhysicalStorageBuffer, block);
    });
  }

  inputId(builtIn: BuiltIn, type: Type): Id {
    return this.once(`input ${builtIn}`, () => {
      const id = this.builder.globalVariable(
        this.registry.pointerType(StorageClass.Input, this.typeId(type)),
        StorageClass.Input,
      );
      this.builder.decorate(id, Decoration.BuiltIn, builtIn);
      return id;
    });
  }

  /** One of the kernel ABI's. */
  specConstantId(specId: number): Id {
    return this.once(`spec ${specId}`, () => {
      const id = this.registry.distinct(Op.SpecConstant, this.registry.intType(32), [
        this.program.partConstantName(specId) || specId === this.program.multiplesSpecId ? 0 : 1,
      ]);
      this.builder.decorate(id, Decoration.SpecId, specId);
      return id;
    });
  }

  workGroupSizeId(): Id {
    return this.once('work-group size', () => {
      const { registry } = this;
      const sizes = this.program.workGroupSizeSpecIds.map((specId) => this.specConstantId(specId));
      const id = registry.distinct(Op.SpecConstantComposite, registry.vectorType(registry.intType(32), 3), sizes);
      this.builder.decorate(id, Decoration.BuiltIn, BuiltIn.WorkgroupSize);
      return id;
    });
  }

  protected override makeType(type: Type): Id {
    if (type.kind === 'target' && !/(Image|CooperativeMatrixKHR)$/.test(type.name))
      unsupported(`Vulkan has no ${type.name} type`);
    if (type.kind === 'target' && type.name === SIGNED_IMAGE) return signedImageType(this.registry, type);
    const id = super.makeType(type);
    if (type.kind === 'float' && type.format !== 'bfloat') this.floatTypes.set(type.bits, id);
    return id;
  }

  /** The variables for the elements of one array of descriptors are all that array. */
  private declare(variable: GlobalVariable): Id {
    const stored = this.storedType(variable);
    const count = ARRAY_ELEMENT.get(variable)?.count;
    const place = variable.decorations?.map(({ operands }) => operands);
    const id = count
      ? this.once(`descriptors ${place} ${stored}`, () =>
          this.declareAs(variable, this.registry.arrayType(stored, count)),
        )
      : this.declareAs(variable, stored);
    this.made.set(variable, id);
    return id;
  }

  private declareAs({ name, type, valueType, initializer, decorations }: GlobalVariable, stored: Id): Id {
    const storage = STORAGE_CLASSES[type.addressSpace];
    const pointer = this.registry.pointerType(storage, stored);
    const id = this.builder.globalVariable(
      pointer,
      storage,
      initializer && !isUndefined(initializer) ? this.constantId(initializer) : undefined,
    );
    if (name) this.builder.name(id, name);
    if (decorations) applyDecorations(this, id, decorations);
    if (isStorageImage(valueType)) this.storageImages.add(id);
    return id;
  }

  private storedType(variable: GlobalVariable): Id {
    const { valueType, type } = variable;
    if (type.addressSpace >= ShaderSpace.StorageBuffer)
      return this.blockType(valueType as ArrayType, type.addressSpace);
    const launchLength = this.program.launchLengths.get(variable);
    if (!launchLength) return this.typeId(valueType);
    const { element } = valueType as ArrayType;
    return this.registry.type(Op.TypeArray, [this.typeId(element), this.lengthId(launchLength, element)]);
  }

  /** A struct around the array. A uniform buffer's array must step by 16 bytes, so it holds its words in fours. */
  private blockType({ element, length }: ArrayType, addressSpace: number): Id {
    const { registry, builder, module } = this;
    const isUniform = addressSpace === ShaderSpace.Uniform;
    const count = addressSpace === ShaderSpace.StorageBuffer ? 0 : Math.ceil(length / (isUniform ? 4 : 1));
    const stored = isUniform ? module.types.vector(element, 4) : element;
    return this.once(`block ${stored.id} ${count}`, () => {
      const lengthOperand = count > 0 ? [registry.u32(count)] : [];
      const array = registry.distinct(count > 0 ? Op.TypeArray : Op.TypeRuntimeArray, 0, [
        this.typeId(stored),
        ...lengthOperand,
      ]);
      const block = registry.distinct(Op.TypeStruct, 0, [array]);
      builder.decorate(array, Decoration.ArrayStride, module.layout.sizeOf(stored));
      builder.decorate(block, Decoration.Block);
      builder.decorateMember(block, 0, Decoration.Offset, 0);
      return block;
    });
  }

  private lengthId({ fixedBytes, sizes, align }: LaunchLength, element: Type): Id {
    const { registry } = this;
    const apply = (op: Op, left: Id, right: Id): Id => registry.specConstantOp(op, registry.intType(32), [left, right]);
    const elementBytes = this.module.layout.sizeOf(element);
    return sizes.reduce(
      (length, { scale, specIds }) => {
        const bytes = specIds.reduce(
          (product, id) => apply(Op.IMul, product, this.specConstantId(id)),
          registry.u32(scale),
        );
        const units = apply(Op.UDiv, apply(Op.IAdd, bytes, registry.u32(align - 1)), registry.u32(align));
        return apply(Op.IAdd, length, apply(Op.IMul, units, registry.u32(align / elementBytes)));
      },
      registry.u32(fixedBytes / elementBytes),
    );
  }

  private once(key: unknown, make: () => Id): Id {
    const id = this.made.get(key) ?? make();
    this.made.set(key, id);
    return id;
  }
}
