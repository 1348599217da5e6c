// Makes the one array variable that holds a group, and places the group's roots in it.
import type { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constant.ts';
import { alignUp } from '../../ir/layout.ts';
import type { GlobalVariable, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { bytesOfConstant } from '../constant-bytes.ts';
import { type LaunchSize, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { chooseElementType } from './element-type.ts';
import type { MemoryGroup, Root } from './groups.ts';
import { Space } from './spaces.ts';

/** Offsets are signed 32-bit values. */
const LARGEST_ARRAY_BYTES = 2 ** 30;

function sizeOfRoot(root: Root, { layout }: Module): number {
  if (root.kind === 'variable') return layout.sizeOf(root.valueType);
  const [count] = root.operands;
  if (count.kind !== 'int') return unsupported('a shader has no private arrays of run-time length');
  return layout.sizeOf(root.elementType as Type) * Number(count.value);
}

function tableElements(table: GlobalVariable, element: Type, length: number, module: Module): Constant[] {
  const { constants, layout, types } = module;
  const scalar = scalarOf(element);
  const [size, laneSize] = [layout.sizeOf(element), layout.sizeOf(scalar)];
  const bytes = bytesOfConstant(table.initializer as Constant, layout, length * size);
  const scalarAt = (offset: number): Constant => {
    const bits = bytes.subarray(offset, offset + laneSize).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    return scalar.kind === 'float'
      ? constants.floatFromBits(scalar, bits)
      : constants.int(types.int(laneSize * 8), bits);
  };
  return Array.from({ length }, (_, index) => {
    const lanes = Array.from({ length: laneCount(element) }, (_, lane) => scalarAt(index * size + lane * laneSize));
    return element === scalar ? lanes[0] : constants.composite(element, lanes);
  });
}

/** One of the ABI's specialization constants. The emitter declares each id once. */
export function readSpecConstant(builder: Builder, id: number): Value {
  const constant = builder.spirv(Op.SpecConstant, builder.types.i32, [1]);
  constant.decorations = [{ decoration: Decoration.SpecId, operands: [id] }];
  return constant;
}

export class ArrayLayout {
  readonly group: MemoryGroup;
  readonly element: Type;
  readonly elementBytes: number;
  /** The bytes that a pointer into the array counts in. */
  readonly granule: number;
  readonly variable: Value;
  /** Without what is sized at launch. */
  readonly fixedBytes: number;
  private readonly offsets = new Map<Root, number>();
  /** The roots that are sized at launch follow the others, in this order. */
  private readonly launchSizes = new Map<Root, LaunchSize>();
  private readonly launchAlign: number;

  constructor(group: MemoryGroup, program: ShaderModule, builder: Builder) {
    const { module } = program;
    this.group = group;
    this.element = chooseElementType(group, program);
    this.elementBytes = module.layout.sizeOf(this.element);
    this.granule = Math.min(group.granule, this.elementBytes);
    // A local argument may point to any OpenCL type, and the widest is 128 bytes.
    this.launchAlign = group.roots.length > 1 ? 128 : this.elementBytes;
    let end = 0;
    for (const root of group.roots) {
      const launchSize = root.kind === 'variable' ? program.launchSizes.get(root) : undefined;
      if (launchSize) this.launchSizes.set(root, launchSize);
      else {
        const type = root.kind === 'variable' ? root.valueType : (root.elementType as Type);
        const offset = alignUp(end, Math.max(root.align || module.layout.alignOf(type), this.elementBytes));
        this.offsets.set(root, offset);
        end = offset + sizeOfRoot(root, module);
      }
    }
    if (end > LARGEST_ARRAY_BYTES) unsupported(`an array of ${end} bytes is over the limit of ${LARGEST_ARRAY_BYTES}`);
    this.fixedBytes = alignUp(end, this.launchSizes.size > 0 ? this.launchAlign : this.elementBytes);
    this.variable = this.declare(program, builder);
  }

  /** The pointer to a root's first byte. */
  startOf(root: Root, builder: Builder): Value {
    const fixed = this.offsets.get(root);
    if (fixed !== undefined) return builder.constants.i32(fixed / this.granule);
    let offset: Value = builder.constants.i32(this.fixedBytes);
    for (const [other, { scale, specIds }] of this.launchSizes) {
      if (other === root) break;
      const size = specIds.reduce<Value>(
        (product, id) => builder.mul(product, readSpecConstant(builder, id)),
        builder.constants.i32(scale),
      );
      offset = builder.add(offset, builder.and(builder.add(size, this.launchAlign - 1), -this.launchAlign));
    }
    return builder.lshr(offset, Math.log2(this.granule));
  }

  elementPointer(builder: Builder, index: Value, lane?: Value): Value {
    const pointer = builder.emit(Opcode.GetElementPtr, this.variable.type, [this.variable, index]);
    if (lane) pointer.operands.push(lane);
    pointer.elementType = this.element;
    return pointer;
  }

  private declare(program: ShaderModule, builder: Builder): Value {
    const { module } = program;
    const { space, roots } = this.group;
    const [root] = roots;
    const length = Math.max(1, this.fixedBytes / this.elementBytes);
    const type = module.types.array(this.element, length);
    if (root.kind !== 'variable') return builder.alloca(type);
    if (space === Space.Local) {
      const variable = program.addVariable(root.name, AddressSpace.Local, type);
      const sizes = [...this.launchSizes.values()];
      if (sizes.length > 0)
        program.launchLengths.set(variable, { fixedBytes: this.fixedBytes, sizes, align: this.launchAlign });
      return variable;
    }
    if (roots.length > 1) unsupported('a pointer into a bound buffer cannot be kept in memory');
    const variable = program.addVariable(
      root.name,
      space === Space.Private ? ShaderSpace.Private : root.type.addressSpace,
      type,
    );
    variable.decorations = root.decorations;
    variable.facts = root.facts;
    variable.isConstant = root.isConstant;
    if (space === Space.Private) {
      variable.initializer = module.constants.composite(type, tableElements(root, this.element, length, module));
    }
    return variable;
  }
}
