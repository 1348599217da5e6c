// Memory that the host also sees is laid out explicitly, and on Vulkan by its rules of alignment.
import { NO_MEMBER } from '../../spirv/annotations.ts';
import { Capability, Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Context } from './context.ts';
import { type Type, UNKNOWN_LENGTH } from './type.ts';

/** The least alignment of arrays, structs and matrices under each of Vulkan's layouts. */
enum Packing {
  Scalar = 0,
  Storage = 1,
  Uniform = 16,
}

interface Extent {
  readonly size: number;
  readonly alignment: number;
}

/** A member's decorations, which also apply to matrices inside arrays. */
type MemberDecorations = ReadonlyMap<Decoration, number>;

const POINTER_BYTES = 8;

class LayoutChecker {
  private readonly context: Context;
  private readonly packing: Packing;
  private readonly structs = new Map<Type, Extent>();

  constructor(context: Context, packing: Packing) {
    this.context = context;
    this.packing = packing;
  }

  structExtent(struct: Type): Extent {
    const extent = this.structs.get(struct) ?? this.checkStruct(struct);
    this.structs.set(struct, extent);
    return extent;
  }

  private fail(type: Type, message: string): never {
    return this.context.fail(this.context.module.definition(type.id), message);
  }

  /** Only Vulkan says where things may lie. */
  private demand(holds: boolean, type: Type, message: string): void {
    if (!holds && this.context.isVulkan) this.fail(type, message);
  }

  private checkStruct(struct: Type): Extent {
    const decorations = struct.members.map(() => new Map<Decoration, number>());
    for (const { member, decoration, parameters } of this.context.annotations.of(struct.id)) {
      if (member !== NO_MEMBER) decorations[member].set(decoration, this.context.words[parameters]);
    }
    const members = struct.members.map((type, index) => {
      const offset = decorations[index].get(Decoration.Offset) ?? this.fail(struct, `member ${index} needs an Offset`);
      return { type, index, offset, ...this.extentOf(type, struct, decorations[index]) };
    });
    let end = 0;
    let free = 0;
    let widest = Math.max(this.packing, 1);
    for (const { type, index, offset, size, alignment } of members.sort((a, b) => a.offset - b.offset)) {
      // A vector need only be aligned as its components are, if it does not straddle 16 bytes.
      const isRelaxed = type.op === Op.TypeVector && this.packing !== Packing.Scalar;
      const needed = isRelaxed ? type.width / 8 : alignment;
      this.demand(offset % needed === 0, struct, `member ${index} at offset ${offset} is not aligned to ${needed}`);
      this.demand(
        !isRelaxed || (offset % 16) + Math.min(size, 16) <= 16,
        struct,
        `member ${index} straddles a 16-byte boundary`,
      );
      this.demand(
        offset >= free,
        struct,
        `member ${index} at offset ${offset} overlaps the one before, which ends at ${free}`,
      );
      end = offset + size;
      const isPadded = this.packing !== Packing.Scalar && (type.isArray || type.op === Op.TypeStruct);
      free = isPadded ? Math.ceil(end / alignment) * alignment : end;
      widest = Math.max(widest, alignment);
    }
    return { size: end, alignment: widest };
  }

  private vectorExtent(bytes: number, lanes: number): Extent {
    return {
      size: bytes * lanes,
      alignment: this.packing === Packing.Scalar ? bytes : bytes * (lanes === 3 ? 4 : lanes),
    };
  }

  private repeated(owner: Type, element: Extent, count: number, stride: number): Extent {
    const alignment = Math.max(element.alignment, this.packing);
    this.demand(
      stride % alignment === 0,
      owner,
      `the stride ${stride} is not a multiple of the alignment ${alignment}`,
    );
    this.demand(stride >= element.size, owner, `the stride ${stride} is less than the element's ${element.size} bytes`);
    return { size: count === UNKNOWN_LENGTH ? 0 : (count - 1) * stride + element.size, alignment };
  }

  private extentOf(type: Type, struct: Type, decorations: MemberDecorations): Extent {
    if (type.op === Op.TypeStruct) return this.structExtent(type);
    if (type.isArray) {
      const stride =
        this.context.annotations.value(type.id, Decoration.ArrayStride) ??
        this.fail(type, 'the array needs an ArrayStride');
      return this.repeated(type, this.extentOf(type.element, struct, decorations), type.length, stride);
    }
    if (type.op !== Op.TypeMatrix) return this.vectorExtent(type.width / 8 || POINTER_BYTES, type.lanes);
    const stride =
      decorations.get(Decoration.MatrixStride) ?? this.fail(struct, 'a matrix member needs a MatrixStride');
    const isRowMajor = decorations.has(Decoration.RowMajor);
    if (!isRowMajor && !decorations.has(Decoration.ColMajor))
      this.fail(struct, 'a matrix member needs RowMajor or ColMajor');
    const [count, lanes] = isRowMajor ? [type.element.length, type.length] : [type.length, type.element.length];
    return this.repeated(struct, this.vectorExtent(type.element.width / 8, lanes), count, stride);
  }
}

const LAID_OUT: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PushConstant,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Workgroup,
];

export function checkBlockLayouts(context: Context, scalarLayout: boolean): void {
  const { module, annotations } = context;
  if (!context.has(Capability.Shader)) return;
  const storage = new LayoutChecker(context, scalarLayout ? Packing.Scalar : Packing.Storage);
  const uniform = scalarLayout ? storage : new LayoutChecker(context, Packing.Uniform);
  for (const at of module.all(Op.TypePointer)) {
    const pointer = context.declaredTypes[module.resultId(at)];
    const block = pointer.element.innermost;
    if (!LAID_OUT.includes(pointer.storage)) continue;
    if (annotations.has(block.id, Decoration.BufferBlock)) storage.structExtent(block);
    else if (annotations.has(block.id, Decoration.Block))
      (pointer.storage === StorageClass.Uniform ? uniform : storage).structExtent(block);
  }
}
