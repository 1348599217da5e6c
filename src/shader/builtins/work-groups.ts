// Work-group functions and asynchronous copies. Vulkan has neither, so they go through local memory and barriers.
import type { Builder } from '../../ir/builder.ts';
import { buildFor, buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, addressSpaceOf, isBool, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GroupOperation, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { type Reduction, reductionOf } from './reductions.ts';
import { WorkItem } from './work-items.ts';

export function isWorkGroupFunction({ subop, operands: [scope] }: Instruction): boolean {
  return (
    (subop === Op.GroupBroadcast || reductionOf(subop) !== undefined) &&
    scope.kind === 'int' &&
    scope.signed === Scope.Workgroup
  );
}

export function buildBarrier(builder: Builder, storage: MemorySemantics): void {
  const semantics = MemorySemantics.AcquireRelease | storage;
  builder.spirv(Op.ControlBarrier, builder.types.void, [Scope.Workgroup, Scope.Workgroup, semantics]);
}

/** An array of integers, or of vectors of them. Without a length, it has an element for each work-item. */
export function addLocalArray(program: ShaderModule, kernel: Kernel, element: Type, length?: number): GlobalVariable {
  const count = length ?? kernel.workGroupSize?.reduce((product, size) => product * size);
  if (count) return program.addVariable('scratch', AddressSpace.Local, program.module.types.array(element, count));
  const scale = program.module.layout.sizeOf(element);
  kernel.localBytesPerItem = (kernel.localBytesPerItem ?? 0) + scale;
  return program.addLaunchSizedLocal('scratch', { scale, specIds: program.workGroupSizeSpecIds });
}

export class WorkGroupFunctions {
  private readonly program: ShaderModule;
  private readonly kernel: Kernel;
  /** By type: a slot for each work-item. */
  private readonly scratch = new Map<Type, GlobalVariable>();

  constructor(program: ShaderModule, kernel: Kernel) {
    this.program = program;
    this.kernel = kernel;
  }

  lower({ subop, operands, type }: Instruction, builder: Builder): Value {
    const item = new WorkItem(builder, this.kernel);
    if (subop === Op.GroupBroadcast) {
      const ids = builder.members(operands[2]).map((id) => builder.resize(id, builder.types.i32));
      const source = item.linear(ids, item.groupSize());
      return builder.mapLanes(type, [operands[1]], ([value]) => this.exchange(builder, value, source));
    }
    const operation = operands.length > 2 && operands[1].kind === 'int' ? operands[1].signed : GroupOperation.Reduce;
    if (operation > GroupOperation.ExclusiveScan) unsupported('a work-group function can only reduce or scan');
    return builder.mapLanes(type, operands.slice(-1), ([value]) =>
      this.combine(builder, reductionOf(subop) as Reduction, operation, value),
    );
  }

  /** Hillis and Steele's inclusive scan, from which the other two operations are one more exchange. */
  private combine(builder: Builder, reduction: Reduction, operation: GroupOperation, value: Value): Value {
    const item = new WorkItem(builder, this.kernel);
    const [index, volume] = [item.localIndex(), item.groupVolume()];
    const [scanned] = buildLoop(builder, [value, builder.constants.i32(1)], ([partial, distance]) => {
      const hasSource = builder.compare(Predicate.Uge, index, distance);
      const earlier = this.exchange(builder, partial, builder.select(hasSource, builder.sub(index, distance), index));
      const combined = reduction.combine(builder, earlier, partial);
      const next = builder.shl(distance, 1);
      return {
        next: [builder.select(hasSource, combined, partial), next],
        again: builder.compare(Predicate.Ult, next, volume),
      };
    });
    if (operation === GroupOperation.InclusiveScan) return scanned;
    if (operation === GroupOperation.Reduce) return this.exchange(builder, scanned, builder.sub(volume, 1));
    const hasSource = builder.compare(Predicate.Ne, index, 0);
    const earlier = this.exchange(builder, scanned, builder.select(hasSource, builder.sub(index, 1), index));
    return builder.select(hasSource, earlier, reduction.identity(builder, value.type));
  }

  /** Every work-item offers a value, and takes that of the one whose index is `source`. */
  private exchange(builder: Builder, value: Value, source: Value): Value {
    const { types } = builder;
    const bits = scalarBits(value.type) || unsupported('a work-group function takes only numbers');
    const slot = bits > 32 ? types.i64 : types.i32;
    const scratch = this.scratchOf(slot);
    const offered = builder.resize(builder.bitcast(value, types.int(bits)), slot);
    builder.store(offered, builder.gep(slot, scratch, [new WorkItem(builder, this.kernel).localIndex()]));
    buildBarrier(builder, MemorySemantics.WorkgroupMemory);
    const taken = builder.load(slot, builder.gep(slot, scratch, [source]));
    buildBarrier(builder, MemorySemantics.WorkgroupMemory);
    if (isBool(value.type)) return builder.compare(Predicate.Ne, taken, 0);
    return builder.bitcast(builder.resize(taken, types.int(bits)), value.type);
  }

  private scratchOf(slot: Type): GlobalVariable {
    const variable = this.scratch.get(slot) ?? addLocalArray(this.program, this.kernel, slot);
    this.scratch.set(slot, variable);
    return variable;
  }
}

/** The work-items share the elements out. The copy is complete at the barrier that waiting for it is. */
export function lowerAsyncCopy({ operands, elementType }: Instruction, builder: Builder, kernel: Kernel): Value {
  const [, target, source, count, stride] = operands;
  const element = elementType ?? unsupported('the element type of this asynchronous copy is not known');
  const item = new WorkItem(builder, kernel);
  const [first, step] = [item.localIndex(), item.groupVolume()].map((value) => builder.resize(value, count.type));
  buildFor(builder, first, count, step, (index) => {
    const elementOf = (pointer: Value): Value =>
      builder.gep(element, pointer, [
        addressSpaceOf(pointer.type) === AddressSpace.Local ? index : builder.mul(index, stride),
      ]);
    builder.store(builder.load(element, elementOf(source)), elementOf(target));
  });
  return builder.constants.i32(0);
}
