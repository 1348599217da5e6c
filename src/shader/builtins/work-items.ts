// OpenCL's work-item variables from Vulkan's, which are 32 bits wide and know no global offset.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, GlslStd, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { listOf } from '../../support/arrays.ts';
import type { Kernel } from '../shader-module.ts';

/** Every lane is an `i32`. */
export class WorkItem {
  private readonly builder: Builder;
  private readonly kernel: Kernel;

  constructor(builder: Builder, kernel: Kernel) {
    this.builder = builder;
    this.kernel = kernel;
  }

  read(builtIn: BuiltIn, lanes = 3): Value[] {
    const { builder } = this;
    const { i32 } = builder.types;
    return builder.members(
      builder.emit(Opcode.BuiltIn, lanes > 1 ? builder.types.vector(i32, lanes) : i32, listOf(), builtIn),
    );
  }

  groupSize(): Value[] {
    return (
      this.kernel.workGroupSize?.map((size) => this.builder.constants.i32(size)) ?? this.read(BuiltIn.WorkgroupSize)
    );
  }

  groupVolume(): Value {
    return this.groupSize().reduce((product, size) => this.builder.mul(product, size));
  }

  localIndex(): Value {
    return this.read(BuiltIn.LocalInvocationIndex, 1)[0];
  }

  globalOffset(): Value[] {
    const { builder, kernel } = this;
    const type = builder.types.array(builder.types.i32, 3);
    return builder.members(
      kernel.isShader ? builder.constants.zero(type) : kernel.implicitValue('global-offset', type),
    );
  }

  globalId(): Value[] {
    const offset = this.globalOffset();
    return this.read(BuiltIn.GlobalInvocationId).map((id, axis) => this.builder.add(id, offset[axis]));
  }

  globalSize(): Value[] {
    const size = this.groupSize();
    return this.read(BuiltIn.NumWorkgroups).map((count, axis) => this.builder.mul(count, size[axis]));
  }

  /** The last sub-group of a work-group may be short. */
  subgroupSize(): Value {
    const { builder } = this;
    const [full] = this.read(BuiltIn.SubgroupSize, 1);
    const left = builder.sub(this.groupVolume(), builder.mul(this.read(BuiltIn.SubgroupId, 1)[0], full));
    return builder.emit(Opcode.GlslStd, full.type, [full, left], GlslStd.UMin);
  }

  /** x + size.x × (y + size.y × z), in the type of the ids. */
  linear(ids: readonly Value[], sizes: readonly Value[]): Value {
    const { builder } = this;
    return ids.reduceRight((outer, id, axis) =>
      builder.add(id, builder.mul(outer, builder.resize(sizes[axis], id.type))),
    );
  }
}

function lanesOf(builtIn: BuiltIn, builder: Builder, kernel: Kernel): Value[] {
  const item = new WorkItem(builder, kernel);
  if (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) return item.read(builtIn, 4);
  switch (builtIn) {
    case BuiltIn.NumWorkgroups:
    case BuiltIn.WorkgroupId:
    case BuiltIn.LocalInvocationId:
      return item.read(builtIn);
    case BuiltIn.LocalInvocationIndex:
    case BuiltIn.NumSubgroups:
    case BuiltIn.SubgroupId:
    case BuiltIn.SubgroupLocalInvocationId:
      return item.read(builtIn, 1);
    case BuiltIn.WorkgroupSize:
    case BuiltIn.EnqueuedWorkgroupSize:
      return item.groupSize();
    case BuiltIn.GlobalInvocationId:
      return item.globalId();
    case BuiltIn.GlobalOffset:
      return item.globalOffset();
    case BuiltIn.GlobalSize:
      return item.globalSize();
    case BuiltIn.GlobalLinearId: {
      const ids = item.read(BuiltIn.GlobalInvocationId).map((id) => builder.resize(id, builder.types.i64));
      return [item.linear(ids, item.globalSize())];
    }
    case BuiltIn.WorkDim:
      return [kernel.isShader ? builder.constants.i32(3) : kernel.implicitValue('work-dim', builder.types.i32)];
    case BuiltIn.SubgroupSize:
      return kernel.isShader ? item.read(builtIn, 1) : [item.subgroupSize()];
    case BuiltIn.SubgroupMaxSize:
      return item.read(BuiltIn.SubgroupSize, 1);
    case BuiltIn.NumEnqueuedSubgroups:
      return item.read(BuiltIn.NumSubgroups, 1);
    default:
      return unsupported(`a Vulkan compute shader has no ${enumerants(OperandKind.BuiltIn).nameOf(builtIn)} variable`);
  }
}

export function lowerWorkItem({ subop, type }: Instruction, builder: Builder, kernel: Kernel): Value {
  const lanes = lanesOf(subop, builder, kernel);
  if (lanes.length !== laneCount(type)) unsupported('a built-in variable has another type');
  return builder.compose(
    type,
    lanes.map((lane) => builder.resize(lane, scalarOf(type))),
  );
}
