// OpenCL's work-item variables from Vulkan's, which are 32 bits wide and know no global offset.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, GlslStd, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import type { PartConstant } from '../../target/reflection.ts';
import { readSpecConstant } from '../memory/array-layout.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';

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
      builder.emit(Opcode.BuiltIn, lanes > 1 ? builder.types.vector(i32, lanes) : i32, [], builtIn),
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

/** What a dispatch sees of the whole launch, of which it may be a part: see `LaunchParts`. */
class WholeLaunch {
  private readonly builder: Builder;
  private readonly kernel: Kernel;
  private readonly program: ShaderModule;

  constructor(builder: Builder, kernel: Kernel, program: ShaderModule) {
    this.builder = builder;
    this.kernel = kernel;
    this.program = program;
  }

  read(constant: PartConstant): Value[] {
    const { builder, kernel } = this;
    if (kernel.isShader) return [0, 0, 0].map((zero) => builder.constants.i32(zero));
    const ids = this.program.partSpecIds(constant);
    kernel.parts = { ...kernel.parts, [constant]: ids };
    return ids.map((id) => readSpecConstant(builder, id));
  }

  /** The launch's size is never below a part's, and its constant is zero where there are no parts. */
  size(constant: PartConstant, own: Value[]): Value[] {
    if (this.kernel.isShader || (constant === 'groupSize' && this.kernel.workGroupSize)) return own;
    const whole = this.read(constant);
    return own.map((size, axis) => this.builder.emit(Opcode.GlslStd, size.type, [size, whole[axis]], GlslStd.UMax));
  }

  /** The work-items that come before this part's. */
  skipped(): Value[] {
    const size = this.read('groupSize');
    return this.read('firstGroup').map((group, axis) => this.builder.mul(group, size[axis]));
  }
}

const OF_GROUP_SIZE: readonly BuiltIn[] = [BuiltIn.WorkgroupSize, BuiltIn.EnqueuedWorkgroupSize, BuiltIn.NumWorkgroups];

function lanesOf(builtIn: BuiltIn, builder: Builder, kernel: Kernel, program: ShaderModule): Value[] {
  const item = new WorkItem(builder, kernel);
  const launch = new WholeLaunch(builder, kernel, program);
  const combined = (op: 'add' | 'sub', left: Value[], right: Value[]): Value[] =>
    left.map((lane, axis) => builder[op](lane, right[axis]));
  if (OF_GROUP_SIZE.includes(builtIn)) kernel.parts = { ...kernel.parts, readsGroupSize: true };
  if (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) return item.read(builtIn, 4);
  switch (builtIn) {
    case BuiltIn.NumWorkgroups:
      return launch.size('groups', item.read(builtIn));
    case BuiltIn.WorkgroupId:
      return combined('add', item.read(builtIn), launch.read('firstGroup'));
    case BuiltIn.LocalInvocationId:
      return item.read(builtIn);
    case BuiltIn.LocalInvocationIndex:
    case BuiltIn.NumSubgroups:
    case BuiltIn.SubgroupId:
    case BuiltIn.SubgroupLocalInvocationId:
      return item.read(builtIn, 1);
    case BuiltIn.WorkgroupSize:
      return item.groupSize();
    case BuiltIn.EnqueuedWorkgroupSize:
      return launch.size('groupSize', item.groupSize());
    case BuiltIn.GlobalInvocationId:
      return item.globalId();
    case BuiltIn.GlobalOffset:
      return combined('sub', item.globalOffset(), launch.skipped());
    case BuiltIn.GlobalSize:
      return launch.size('globalSize', item.globalSize());
    case BuiltIn.GlobalLinearId: {
      const ids = combined('add', item.read(BuiltIn.GlobalInvocationId), launch.skipped());
      return [
        item.linear(
          ids.map((id) => builder.resize(id, builder.types.i64)),
          launch.size('globalSize', item.globalSize()),
        ),
      ];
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
      return unsupported(`a compute shader has no ${enumerants(OperandKind.BuiltIn).nameOf(builtIn)} variable`);
  }
}

export function lowerWorkItem(
  { subop, type }: Instruction,
  builder: Builder,
  kernel: Kernel,
  program: ShaderModule,
): Value {
  const lanes = lanesOf(subop, builder, kernel, program);
  if (lanes.length !== laneCount(type)) unsupported('a built-in variable has another type');
  return builder.compose(
    type,
    lanes.map((lane) => builder.resize(lane, scalarOf(type))),
  );
}
