// Reads a module's types and constants. The module may be invalid, so nesting is bounded and ids may be undefined.
import type { Annotations } from '../spirv/annotations.ts';
import { AccessQualifier, AddressingModel, Decoration, Dim, Op } from '../spirv/enums.generated.ts';
import type { SpirvModule } from '../spirv/module.ts';
import { floatValue } from '../spirv/text/floats.ts';
import { numberAt, numberTypeOf } from '../spirv/text/numbers.ts';
import type { Id } from '../spirv/words.ts';
import { LIMITS } from '../support/limits.ts';
import type { ImageDescription } from './reflection.ts';

interface Layout {
  readonly size: number;
  readonly alignment: number;
}

const DIMENSIONS: Readonly<Partial<Record<Dim, ImageDescription['dimension']>>> = {
  [Dim.Dim1D]: '1d',
  [Dim.Dim3D]: '3d',
  [Dim.Buffer]: 'buffer',
};

const ACCESSES: Readonly<Record<AccessQualifier, ImageDescription['access']>> = {
  [AccessQualifier.ReadOnly]: 'read',
  [AccessQualifier.WriteOnly]: 'write',
  [AccessQualifier.ReadWrite]: 'read-write',
};

function roundUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

export class ModuleTypes {
  readonly module: SpirvModule;
  readonly annotations: Annotations;
  readonly isKernel: boolean;
  private readonly pointerBytes: number;
  private readonly layouts = new Map<Id, Layout>();

  constructor(module: SpirvModule, annotations: Annotations) {
    const addressing = module.all(Op.MemoryModel).map((at) => module.words[at + 1])[0];
    this.module = module;
    this.annotations = annotations;
    this.isKernel = addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64;
    this.pointerBytes = addressing === AddressingModel.Physical32 ? 4 : 8;
  }

  /** The words after the result id of the id's definition. */
  operandsOf(id: Id): Uint32Array {
    const at = this.module.definition(id);
    return at === 0 ? new Uint32Array(0) : this.module.operands(at);
  }

  /** As `KernelArgument.type` has it. A Kernel module's integers have no signedness, so they are all `i`. */
  nameOf(type: Id): string {
    const isVector = this.module.opcodeOf(type) === Op.TypeVector;
    const [scalar, lanes] = isVector ? this.operandsOf(type) : [type];
    const [width, signed] = this.operandsOf(scalar);
    const suffix = isVector ? `x${lanes}` : '';
    const op = this.module.opcodeOf(scalar);
    if (op === Op.TypeInt) return `${signed || this.isKernel ? 'i' : 'u'}${width}${suffix}`;
    if (op === Op.TypeFloat) return `f${width}${suffix}`;
    return op === Op.TypeBool ? `bool${suffix}` : 'struct';
  }

  /** A scalar constant's value, or a specialization constant's default. */
  valueOf(id: Id): bigint | number | boolean | undefined {
    const { module } = this;
    const op = module.opcodeOf(id);
    if (op === Op.SpecConstantTrue || op === Op.SpecConstantFalse) return op === Op.SpecConstantTrue;
    if (op === Op.ConstantNull) return 0;
    if (op !== Op.Constant && op !== Op.SpecConstant) return undefined;
    const type = numberTypeOf(module, module.typeOf(id));
    const bits = numberAt(module.words, module.definition(id) + 3, type);
    return type.float ? floatValue(bits, type.float) : bits;
  }

  imageOf(type: Id): ImageDescription {
    const [, dim, , arrayed, , , , access = AccessQualifier.ReadOnly] = this.operandsOf(type);
    const dimension = DIMENSIONS[dim as Dim] ?? '2d';
    return { dimension, arrayed: arrayed === 1, access: ACCESSES[access as AccessQualifier] };
  }

  /** By OpenCL C's rules: three lanes take the room of four. */
  layoutOf(type: Id, depth = 0): Layout {
    if (depth > LIMITS.nesting) {
      this.module.refuse(this.module.definition(type), `types are nested more than ${LIMITS.nesting} deep`);
    }
    const layout = this.layouts.get(type) ?? this.computeLayout(type, depth + 1);
    this.layouts.set(type, layout);
    return layout;
  }

  private computeLayout(type: Id, depth: number): Layout {
    const [first, second] = this.operandsOf(type);
    const natural = (size: number): Layout => ({ size, alignment: Math.max(size, 1) });
    switch (this.module.opcodeOf(type)) {
      case Op.TypeBool:
        return natural(1);
      case Op.TypeInt:
      case Op.TypeFloat:
        return natural(Math.ceil(first / 8));
      case Op.TypeVector:
        return natural(this.layoutOf(first, depth).size * (second === 3 ? 4 : second));
      case Op.TypeArray: {
        const { size, alignment } = this.layoutOf(first, depth);
        return { size: size * Number(this.valueOf(second) ?? 0), alignment };
      }
      case Op.TypeStruct:
        return this.structLayout(type, depth);
      default:
        return natural(this.pointerBytes);
    }
  }

  private structLayout(type: Id, depth: number): Layout {
    const isPacked = this.annotations.has(type, Decoration.CPacked);
    let size = 0;
    let alignment = 1;
    for (const member of this.operandsOf(type)) {
      const layout = this.layoutOf(member, depth);
      size = (isPacked ? size : roundUp(size, layout.alignment)) + layout.size;
      if (!isPacked) alignment = Math.max(alignment, layout.alignment);
    }
    return { size: roundUp(size, alignment), alignment };
  }
}
