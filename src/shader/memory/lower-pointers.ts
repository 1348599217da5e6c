// Turns every pointer into an integer: an address (see address-format.ts), or an offset in a group's array.
// Requires legal types but for integer widths, no pointer in a signature, and only tables, local variables and resources as globals.
// Guarantees that a pointer exists only just before its access: an `inttoptr`, or a `getelementptr` of a variable
// and one index, with the pointee in `elementType`. A second index is a lane of that.

import { addressOperand } from '../../analysis/accesses.ts';
import { derivesPointer } from '../../analysis/address-spaces.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse } from '../../ir/control.ts';
import type { DebugInfo } from '../../ir/debug-info.ts';
import { redirectVariables } from '../../ir/debug-tracking.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { isAggregate, type Type, type TypeTable } from '../../ir/type.ts';
import { resolve, type Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { mapped } from '../../support/arrays.ts';
import type { ShaderModule } from '../shader-module.ts';
import { AddressFormat } from './address-format.ts';
import { accessArray } from './array-access.ts';
import { ArrayLayout } from './array-layout.ts';
import { accessDevice, asDivergent } from './device-access.ts';
import { type MemoryGroup, MemoryGroups } from './groups.ts';
import { addSteps, stepsOf } from './offsets.ts';
import { MAY_TOUCH_POINTERS } from './pointer-users.ts';
import { isArraySpace, PointerSpaces, Space } from './spaces.ts';

/** Null as an offset, where zero is the first variable. */
const NULL_OFFSET = -(2 ** 31);

function withoutPointers(type: Type, address: Type, types: TypeTable): Type {
  if (type.kind === 'pointer') return address;
  if (type.kind === 'array') return types.array(withoutPointers(type.element, address, types), type.length);
  if (type.kind !== 'struct') return type;
  const members = type.members.map((member) => withoutPointers(member, address, types));
  return members.every((member, index) => member === type.members[index]) ? type : types.struct(members);
}

class PointerLowering {
  private readonly program: ShaderModule;
  private readonly format: AddressFormat;
  private readonly spaces: PointerSpaces;
  private readonly groups: MemoryGroups;
  private readonly arrays = new Map<MemoryGroup, ArrayLayout>();
  private readonly bases = new Map<MemoryGroup, bigint>();
  /** By the id of the pointer instruction that it stands for. */
  private readonly integers: Value[] = [];
  /** Their operands may come from later blocks, and are converted at the end of those. */
  private readonly phis: { readonly original: Instruction; readonly lowered: Instruction }[] = [];
  /** For debug information: what stands for each pointer that is a device address, or the start of an array. */
  private readonly standIns = new Map<Value, Value>();
  private builder!: Builder;

  constructor(program: ShaderModule, fn: IrFunction) {
    this.program = program;
    this.format = new AddressFormat(program.module);
    this.spaces = new PointerSpaces(fn);
    this.groups = new MemoryGroups(fn, this.spaces, program.module.layout);
  }

  get localBytes(): number {
    const local = [...this.arrays.values()].filter(({ group }) => group.space === Space.Local);
    return local.reduce((sum, { fixedBytes }) => sum + fixedBytes, 0);
  }

  rewrite(instruction: Instruction, builder: Builder): Value | null | undefined {
    this.builder = builder;
    const givesPointer = instruction.type.kind === 'pointer';
    const result = this.lower(instruction);
    if (!givesPointer) return result;
    // Its users still name it, and look the integer up.
    if (result) this.integers[instruction.id] = result;
    const { module, addressModel } = this.program;
    if (result && module.debugInfo && addressModel === 'device' && this.spaces.of(instruction) === Space.Device)
      this.standIns.set(instruction, result);
    return null;
  }

  completePhis(): void {
    const { builder } = this;
    for (const { original, lowered } of this.phis) {
      lowered.operands = mapped(original.operands, (operand, index) => {
        builder.block = lowered.targets[index];
        const terminator = builder.block.instructions.pop() as Instruction;
        const value = this.operandFor(original, resolve(operand));
        builder.append(terminator);
        return value;
      });
    }
  }

  keepDebugInfo(fn: IrFunction, { globals }: DebugInfo): void {
    for (const { group, variable } of this.arrays.values()) {
      const [first] = group.roots;
      const entry = first.kind === 'variable' && globals.get(first);
      if (entry && variable.kind === 'variable') globals.set(variable, entry);
      this.standIns.set(first, variable);
    }
    redirectVariables(fn, (value) => this.standIns.get(value));
  }

  private lower(instruction: Instruction): Value | null | undefined {
    const { builder } = this;
    const { op, type, operands } = instruction;
    if (addressOperand(instruction) >= 0) return this.lowerAccess(instruction);
    if (op === Opcode.Alloca) return null;
    if (op === Opcode.Spirv && instruction.subop === Op.ArrayLength) return undefined;
    if (op === Opcode.Phi) return type.kind === 'pointer' || isAggregate(type) ? this.lowerPhi(instruction) : undefined;
    if (derivesPointer(instruction)) return this.lowerDerived(instruction);
    if (op === Opcode.IntToPtr) return this.fromAddress(builder.resize(operands[0], this.format.type), instruction);
    if (op === Opcode.PtrToInt) return builder.resize(this.addressOf(operands[0]), type);
    if (op === Opcode.ICmp && operands[0].type.kind === 'pointer') return this.lowerComparison(instruction);
    const count = op === Opcode.Call ? operands.length - 1 : operands.length;
    for (let index = 0; index < count; index++) {
      operands[index] = this.plain(operands[index]);
    }
    if (type.kind === 'pointer') {
      return this.fromAddress(builder.append(instruction.copy(this.format.type, operands)), instruction);
    }
    if (isAggregate(type)) instruction.type = this.plainType(type);
    return undefined;
  }

  private lowerPhi(original: Instruction): Value {
    const { types } = this.builder;
    const type = this.groupOf(original) ? types.i32 : this.plainType(original.type);
    const lowered = this.builder.append(original.copy(type, []));
    this.phis.push({ original, lowered });
    return lowered;
  }

  private lowerDerived(pointer: Instruction): Value {
    const { builder } = this;
    const { op, operands } = pointer;
    if (op === Opcode.Select) {
      return builder.select(operands[0], this.operandFor(pointer, operands[1]), this.operandFor(pointer, operands[2]));
    }
    const base = this.operandFor(pointer, operands[0]);
    if (op !== Opcode.GetElementPtr) return base;
    return addSteps(builder, base, stepsOf(pointer, builder.module.layout), this.granuleOf(this.groupOf(pointer)));
  }

  private lowerComparison({ operands, subop }: Instruction): Value {
    const [group, otherGroup] = operands.map((operand) => this.groupOf(operand));
    if (!group || group !== otherGroup) {
      return this.builder.compare(subop, this.addressOf(operands[0]), this.addressOf(operands[1]));
    }
    const isUnsignedOrder = subop >= Predicate.Ugt && subop <= Predicate.Ule;
    const predicate = isUnsignedOrder ? subop - Predicate.Ugt + Predicate.Sgt : subop;
    return this.builder.compare(predicate, this.offsetOf(operands[0], group), this.offsetOf(operands[1], group));
  }

  private lowerAccess(original: Instruction): Value | null | undefined {
    const at = addressOperand(original);
    const pointer = original.operands[at];
    // An image comes straight from its descriptor.
    if (original.type.kind === 'target' && original.op === Opcode.Load) return undefined;
    const access = this.plainAccess(original, at);
    const group = this.groupOf(pointer);
    const reachable = this.spaces.of(pointer) === Space.Mixed ? this.groups.tagged() : [];
    const result = group
      ? this.accessGroup(access, group, this.offsetOf(pointer, group))
      : this.accessByTag(access, this.addressFor(access, pointer, reachable), reachable);
    if (access.type.kind === 'void' || !result) return null;
    return original.type.kind === 'pointer' ? this.fromAddress(result, original) : result;
  }

  /** The access with no pointer in it but its address, which is the operand `at`. */
  private plainAccess(access: Instruction, at: number): Instruction {
    const type = this.plainType(access.type);
    if (access.op === Opcode.Load && type === access.type) return access;
    const operands = mapped(access.operands, (operand, index) => (index === at ? operand : this.plain(operand)));
    return access.copy(type, operands);
  }

  private addressFor({ op }: Instruction, pointer: Value, reachable: readonly MemoryGroup[]): Value {
    const { builder } = this;
    const isGuardedOnCpu = this.program.environment.deviceType === 'cpu' && builder.block !== builder.fn.blocks[0];
    const address = this.addressOf(pointer);
    if (this.program.addressModel === 'binding') return address;
    return op === Opcode.Load && (isGuardedOnCpu || reachable.length > 0) ? asDivergent(builder, address) : address;
  }

  private accessGroup(access: Instruction, group: MemoryGroup, offset: Value): Value | undefined {
    // No variable's address ever reaches this pointer, so the access cannot happen.
    if (group.roots.length === 0) return this.builder.constants.poison(access.type);
    return accessArray(this.builder, this.arrayOf(group), access, offset);
  }

  private accessByTag(
    access: Instruction,
    address: Value,
    [group, ...others]: readonly MemoryGroup[],
  ): Value | undefined {
    const { builder } = this;
    if (!group) return this.accessBuffer(access, address);
    const results = (value: Value | undefined): Value[] => (value && access.type.kind !== 'void' ? [value] : []);
    return buildIfElse(
      builder,
      this.format.hasTag(builder, address, group.space),
      () => results(this.accessGroup(access, group, this.format.arrayOffset(builder, address))),
      () => results(this.accessByTag(access, address, others)),
    )[0];
  }

  /** With bindings, only a pointer into no buffer of the kernel's is left. It reads zero, and writes nothing. */
  private accessBuffer(access: Instruction, address: Value): Value | undefined {
    const { builder, program } = this;
    if (program.addressModel === 'device') return accessDevice(builder, access, address, program.environment);
    return access.type.kind === 'void' ? undefined : builder.constants.zero(access.type);
  }

  private groupOf(value: Value): MemoryGroup | undefined {
    return value.type.kind === 'pointer' && isArraySpace(this.spaces.of(value)) ? this.groups.of(value) : undefined;
  }

  private arrayOf(group: MemoryGroup): ArrayLayout {
    let array = this.arrays.get(group);
    if (!array) {
      array = new ArrayLayout(group, this.program, this.builder);
      this.arrays.set(group, array);
    }
    return array;
  }

  private granuleOf(group: MemoryGroup | undefined): number {
    return group && group.roots.length > 0 ? this.arrayOf(group).granule : 1;
  }

  /** An operand in the form that its user's result has. */
  private operandFor(user: Instruction, operand: Value): Value {
    const group = this.groupOf(user);
    return group ? this.offsetOf(operand, group) : this.plain(operand);
  }

  private plainType(type: Type): Type {
    return withoutPointers(type, this.format.type, this.builder.types);
  }

  /** The value with every pointer in it as an address. */
  private plain(value: Value): Value {
    const { builder } = this;
    if (value.type.kind === 'pointer') return this.addressOf(value);
    if (value.kind === 'instruction' || !isAggregate(value.type)) return value;
    const type = this.plainType(value.type);
    if (type === value.type) return value;
    if (value.kind !== 'composite') return builder.constants.zero(type);
    return builder.compose(
      type,
      value.elements.map((element) => this.plain(element)),
    );
  }

  private offsetOf(pointer: Value, group: MemoryGroup): Value {
    if (!this.groupOf(pointer)) return this.addressToOffset(this.addressOf(pointer));
    if (pointer.kind === 'instruction' && pointer.op !== Opcode.Alloca) {
      return this.integers[pointer.id] ?? this.builder.constants.i32(0);
    }
    return this.arrayOf(group).startOf(pointer as Instruction, this.builder);
  }

  private addressOf(pointer: Value): Value {
    const { builder } = this;
    const { format } = this;
    if (pointer.kind === 'function') unsupported('a shader has no function pointers');
    const group = this.groupOf(pointer);
    if (!group)
      return (pointer.kind === 'instruction' && this.integers[pointer.id]) || builder.constants.zero(format.type);
    if (group.space === Space.Resource) unsupported('a pointer into a bound buffer has no address on Vulkan');
    if (!this.bases.has(group)) this.bases.set(group, format.taggedBase(group.space, this.bases.size));
    if (group.roots.length > 0 && this.arrayOf(group).fixedBytes > format.largestTaggedArray) {
      unsupported(`a 32-bit address cannot point into an array of more than ${format.largestTaggedArray} bytes`);
    }
    const offset = this.offsetOf(pointer, group);
    const bytes = builder.mul(builder.resize(offset, format.type, true), this.granuleOf(group));
    const address = builder.add(bytes, this.bases.get(group) as bigint);
    return builder.select(builder.compare(Predicate.Ne, offset, NULL_OFFSET), address, 0);
  }

  /** Only a group of untraced pointers, which counts in bytes, gets more than null this way. */
  private addressToOffset(address: Value): Value {
    const { builder } = this;
    return builder.select(
      builder.compare(Predicate.Ne, address, 0),
      this.format.arrayOffset(builder, address),
      NULL_OFFSET,
    );
  }

  private fromAddress(address: Value, pointer: Instruction): Value {
    return this.groupOf(pointer) ? this.addressToOffset(address) : address;
  }
}

export function lowerPointers(program: ShaderModule, fn: IrFunction): void {
  const { problems } = program.module;
  const known = problems.length;
  const lowering = new PointerLowering(program, fn);
  rewriteFunction(
    program.module,
    fn,
    (instruction, builder) => lowering.rewrite(instruction, builder),
    MAY_TOUCH_POINTERS,
  );
  if (problems.length === known) lowering.completePhis();
  if (program.module.debugInfo) lowering.keepDebugInfo(fn, program.module.debugInfo);
  const kernel = program.kernelOf(fn);
  if (kernel) kernel.localBytes = lowering.localBytes;
}
