// A shader's types as a kernel's.
import { IMAGE, SAMPLER } from '../../../front/builtins/opaque-types.ts';
import { unsupported } from '../../../ir/problem.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import { AccessQualifier, Dim, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvModule } from '../../../spirv/module.ts';
import type { Id } from '../../../spirv/words.ts';
import type { Lifter } from '../lifter.ts';
import { TypeLifter } from '../types.ts';

const KERNEL_DIMENSIONS: readonly Dim[] = [Dim.Dim1D, Dim.Dim2D, Dim.Dim3D, Dim.Buffer];

function imageTypesOf(spirv: SpirvModule, op: Op): Set<Id> {
  return new Set(spirv.all(op).map((at) => spirv.typeOf(spirv.operands(at)[0])));
}

export class ShaderTypeLifter extends TypeLifter {
  private readonly addressedSpace: AddressSpace;
  private readonly uniformSpace: AddressSpace;
  private readonly readImages: ReadonlySet<Id>;
  private readonly writtenImages: ReadonlySet<Id>;

  /** Takes the address spaces of device addresses and of uniform buffers. */
  constructor(lifter: Lifter, addressedSpace: AddressSpace, uniformSpace: AddressSpace) {
    super(lifter);
    this.addressedSpace = addressedSpace;
    this.uniformSpace = uniformSpace;
    this.readImages = imageTypesOf(lifter.spirv, Op.ImageRead);
    this.writtenImages = imageTypesOf(lifter.spirv, Op.ImageWrite);
  }

  protected override typeAt(at: number, id: Id): Type {
    const { spirv, module } = this.lifter;
    const [first, second] = spirv.operands(at);
    switch (spirv.opcode(at)) {
      case Op.TypeImage:
        return this.image(at, id);
      case Op.TypeSampledImage:
        return module.types.struct([this.lifter.type(first), module.types.target(SAMPLER)]);
      case Op.TypePointer:
        return this.pointer(first, second) ?? super.typeAt(at, id);
      default:
        return super.typeAt(at, id);
    }
  }

  private pointer(storage: StorageClass, pointee: Id): Type | undefined {
    const { types } = this.lifter.module;
    switch (storage) {
      // Images and samplers are only ever loaded, so a pointer to one can be the thing itself.
      case StorageClass.UniformConstant:
        return this.lifter.type(pointee);
      case StorageClass.StorageBuffer:
        return types.pointer(AddressSpace.Global);
      case StorageClass.Uniform:
        return types.pointer(this.uniformSpace);
      case StorageClass.PhysicalStorageBuffer:
        return types.pointer(this.addressedSpace);
      case StorageClass.PushConstant:
        return types.pointer(AddressSpace.Private);
      default:
        return undefined;
    }
  }

  /** A kernel's image has its access in its type, and the type of its texels at each access. */
  private image(at: number, id: Id): Type {
    const { spirv } = this.lifter;
    const [, dim, , arrayed, multisampled] = spirv.operands(at);
    if (!KERNEL_DIMENSIONS.includes(dim) || multisampled) unsupported('a kernel has no cube or multisampled images');
    const writing = this.readImages.has(id) ? AccessQualifier.ReadWrite : AccessQualifier.WriteOnly;
    return imageType(this.lifter, dim, arrayed, this.writtenImages.has(id) ? writing : AccessQualifier.ReadOnly);
  }
}

export function imageType({ module: { types } }: Lifter, dim: Dim, arrayed: number, access: AccessQualifier): Type {
  return types.target(IMAGE, [types.void], [dim, 0, arrayed, 0, 0, 0, access]);
}
