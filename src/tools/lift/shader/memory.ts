// A shader's access chains, loads and stores, where they differ from a kernel's.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { isAggregate } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Decoration, MemoryAccess, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { alignmentAt } from '../memory.ts';
import type { ShaderBody, ShaderHandlers } from './body.ts';
import { pointeeOf } from './descriptors.ts';
import { inputAt, loadInput } from './inputs.ts';
import type { JoinedArray } from './interface.ts';
import { elementOf, isVolatile, type Layout, memberOf, strideOf } from './layout.ts';
import { measuredBuffer, storageOf } from './usage.ts';

const LAID_OUT: readonly (StorageClass | undefined)[] = [
  StorageClass.StorageBuffer,
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.PhysicalStorageBuffer,
];

const SEEN_BY_OTHERS = MemoryAccess.Volatile | MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible;

/** Undefined for memory that has the IR's own layout. */
function layoutOf({ spirv, lifter, layouts }: ShaderBody, pointer: Id): Layout | undefined {
  if (!LAID_OUT.includes(storageOf(spirv, pointer))) return undefined;
  return layouts.get(pointer) ?? { type: pointeeOf(lifter, pointer), isVolatile: isVolatile(lifter, pointer) };
}

function indexAt(step: ShaderBody, position: number): Value {
  const index = step.value(position);
  return index.type.kind === 'int' ? index : unsupported('an index must be an integer');
}

/** It steps by the element's own type where that has the right size, which reads better. */
function advance(
  { builder, lifter }: ShaderBody,
  pointer: Value,
  index: Value,
  stride: number,
  element: Layout,
): Value {
  const { types, module } = builder;
  const type = lifter.type(element.type);
  const fits = !isAggregate(type) && module.layout.sizeOf(type) === stride;
  return builder.gep(fits ? type : types.array(types.i8, stride), pointer, [index]);
}

/** Follows the indices from operand `from` on. */
function descend(step: ShaderBody, base: Value, outer: Layout, from: number): Value {
  const { builder, lifter, spirv } = step;
  let [pointer, layout] = [base, outer];
  for (let position = from; position < step.count; position++) {
    if (spirv.opcodeOf(layout.type) === Op.TypeStruct) {
      const [offset, member] = memberOf(lifter, layout, lifter.integer(step.word(position)));
      [pointer, layout] = [builder.offsetPointer(pointer, offset), member];
    } else {
      const [stride, element] = [strideOf(lifter, layout), elementOf(lifter, layout)];
      [pointer, layout] = [advance(step, pointer, indexAt(step, position), stride, element), element];
    }
  }
  step.layouts.set(step.id, layout);
  return pointer;
}

function intoPieces(step: ShaderBody, { element, indexAt: position, pieces }: JoinedArray): Value {
  const { builder } = step;
  const index = builder.resize(indexAt(step, position), builder.types.i32);
  const lanes = step.values(position + 1);
  return pieces
    .map(({ start, pointer }) => builder.gep(element, pointer, [builder.sub(index, start), ...lanes]))
    .reduce((earlier, pointer, piece) =>
      builder.select(builder.compare(Predicate.Sge, index, pieces[piece].start), pointer, earlier),
    );
}

function accessChain(step: ShaderBody): Value | null | undefined {
  const base = step.word(0);
  if (inputAt(step, base)) return null;
  const joined = step.joinedArray(base);
  if (joined) return intoPieces(step, joined);
  const layout = layoutOf(step, base);
  const value = step.value(0);
  if (value.type.kind === 'pointer') return layout && descend(step, value, layout, 1);
  if (step.count === 1) return value;
  const descriptor = step.pick(value, indexAt(step, 1));
  return layout ? descend(step, descriptor, elementOf(step.lifter, layout), 2) : descriptor;
}

function pointerAccessChain(step: ShaderBody): Value | undefined {
  const layout = layoutOf(step, step.word(0));
  if (!layout) return undefined;
  const stride = strideOf(step.lifter, { type: step.spirv.typeOf(step.word(0)) });
  return descend(step, advance(step, step.value(0), indexAt(step, 1), stride, layout), layout, 2);
}

/** With what the memory operands from `access` on say. */
function accessed(step: ShaderBody, layout: Layout, access: number): Layout {
  return access < step.count && step.word(access) & SEEN_BY_OTHERS ? { ...layout, isVolatile: true } : layout;
}

function load(step: ShaderBody): Value | undefined {
  const pointer = step.word(0);
  const input = inputAt(step, pointer);
  if (input) return loadInput(step, ...input);
  if (storageOf(step.spirv, pointer) === StorageClass.UniformConstant) return step.value(0);
  const layout = layoutOf(step, pointer);
  return layout && step.memory.load(step.value(0), accessed(step, layout, 1), alignmentAt(step, 1));
}

function store(step: ShaderBody): null | undefined {
  const layout = layoutOf(step, step.word(0));
  if (layout) step.memory.store(step.value(1), step.value(0), accessed(step, layout, 2), alignmentAt(step, 2));
  return layout && null;
}

/** To the operand at `position`, in memory of either kind. */
export function storeThrough(step: ShaderBody, position: number, value: Value): void {
  const layout = layoutOf(step, step.word(position));
  if (layout) step.memory.store(value, step.value(position), layout);
  else step.builder.store(value, step.value(position));
}

function copy(step: ShaderBody): null {
  const [source, layout] = [step.value(1), layoutOf(step, step.word(1))];
  storeThrough(step, 0, layout ? step.memory.load(source, layout) : step.builder.load(step.pointee(1), source));
  return null;
}

function copyPointer(step: ShaderBody): undefined {
  const layout = layoutOf(step, step.word(0));
  if (layout) step.layouts.set(step.id, layout);
}

function arrayLength(step: ShaderBody): Value {
  const { builder, lifter } = step;
  const [variable, index] = measuredBuffer(step.spirv, step.word(0));
  if (!lifter.annotations.has(variable, Decoration.Binding)) unsupported('the size of this buffer is not known');
  const bytes = index === undefined ? step.sizeOf(variable) : step.pick(step.sizeOf(variable), step.valueOf(index));
  const [offset, array] = memberOf(lifter, { type: pointeeOf(lifter, step.word(0)) }, step.word(1));
  const rest = builder.select(builder.compare(Predicate.Ugt, bytes, offset), builder.sub(bytes, offset), 0);
  return builder.resize(builder.binary(Opcode.UDiv, rest, strideOf(lifter, array)), step.type);
}

export const MEMORY: ShaderHandlers = [
  [[Op.AccessChain, Op.InBoundsAccessChain], accessChain],
  [[Op.PtrAccessChain, Op.InBoundsPtrAccessChain], pointerAccessChain],
  [Op.Load, load],
  [Op.Store, store],
  [Op.CopyMemory, copy],
  [Op.CopyObject, copyPointer],
  [Op.ArrayLength, arrayLength],
];
