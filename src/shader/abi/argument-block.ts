// Lays a kernel's arguments out in its argument block, and loads them from there: see docs/vulkan-abi.md.
// Requires that everything which asks for implicit values has run. Guarantees a kernel without parameters.

import { byValueType } from '../../front/argument-structs.ts';
import type { Builder } from '../../ir/builder.ts';
import { alignmentAt, alignUp } from '../../ir/layout.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { tabulated } from '../../support/arrays.ts';
import type { KernelAbi, KernelArgument } from '../../target/reflection.ts';
import { bindAt, type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { substituteAtEntry } from '../substitute.ts';
import { nextBinding } from './bindings.ts';

/** What every Vulkan device offers. */
const PUSH_CONSTANT_BYTES = 128;
const UNIFORM_BUFFER_BYTES = 16384;
const BLOCK_ALIGN = 16;
const LONGEST_IMPLICIT_LIST = 3;

function passingOf(blockSize: number, { addressModel, environment }: ShaderModule): KernelAbi['blockPassing'] {
  if (blockSize <= PUSH_CONSTANT_BYTES && environment.hasPushConstants) return 'push';
  if (addressModel === 'device') return 'address';
  if (blockSize <= UNIFORM_BUFFER_BYTES) return 'uniform';
  return unsupported(`the arguments take ${blockSize} bytes, over the limit of ${UNIFORM_BUFFER_BYTES}; use a buffer`);
}

/** Whether the memory that an argument points to is only ever loaded from. */
function isOnlyRead({ fn }: Kernel, argument: Argument): boolean {
  const derived = new Set<Value>([argument]);
  let isRead = true;
  forEachInstruction(fn, (instruction) => {
    const { op, operands } = instruction;
    if (op === Opcode.GetElementPtr || op === Opcode.AddrSpaceCast) {
      if (derived.has(operands[0])) derived.add(instruction);
    }
  });
  forEachInstruction(fn, (instruction) => {
    if (instruction.op === Opcode.Load || derived.has(instruction)) return;
    isRead &&= !instruction.operands.some((operand) => derived.has(operand));
  });
  return isRead;
}

class ArgumentBlock {
  private readonly program: ShaderModule;
  private readonly kernel: Kernel;
  private readonly offsets = new Map<Value, number>();
  private readonly locals = new Map<Value, GlobalVariable>();
  private size = 0;
  private start: Value | undefined = undefined;
  /** CUDA's `extern __shared__` arrays, which are all one, and become a last argument. */
  private externalLocal: GlobalVariable | undefined = undefined;

  constructor(program: ShaderModule, kernel: Kernel) {
    this.program = program;
    this.kernel = kernel;
    kernel.arguments = kernel.arguments.map((description, index) =>
      this.place(description, kernel.fn.arguments[index]),
    );
    const implicit = kernel.implicit.map((entry) => {
      const { kind, argument, binding } = entry;
      const value = kernel.parameterOf(entry);
      const offset = this.reserve(value, value.type);
      return { kind, offset, ...(argument !== undefined && { argument }), ...(binding !== undefined && { binding }) };
    });
    const blockSize = alignUp(this.size, 4);
    const blockPassing = passingOf(blockSize, program);
    const blockBinding = blockPassing === 'uniform' && { blockBinding: nextBinding(kernel) };
    kernel.block = { blockSize, blockPassing, ...blockBinding, implicit };
  }

  /** What stands for an argument or an external local variable. */
  valueFor(value: Value, builder: Builder): Value | undefined {
    if (value.kind === 'variable') {
      if (value.initializer || value.isModuleLocal || value.type.addressSpace !== AddressSpace.Local) return undefined;
      if (!this.externalLocal) {
        this.kernel.arguments.push(this.place({ name: value.name, kind: 'local' }, value));
        this.externalLocal = this.locals.get(value);
      }
      return this.externalLocal;
    }
    const offset = this.offsets.get(value);
    if (offset === undefined || value.kind !== 'argument') return this.locals.get(value);
    const byValue = byValueType(value);
    if (byValue)
      return builder.cast(Opcode.AddrSpaceCast, this.pointerToValue(builder, value, byValue, offset), value.type);
    if (value.type.kind !== 'pointer') return this.load(builder, value.type, offset);
    // A host can only give device memory, whichever space the parameter names.
    return builder.cast(
      Opcode.AddrSpaceCast,
      this.load(builder, builder.types.pointer(AddressSpace.Global), offset),
      value.type,
    );
  }

  private place(description: KernelArgument, value: Argument | GlobalVariable): KernelArgument {
    if (description.kind === 'image') return description;
    if (description.kind !== 'local') {
      return Object.assign(description, { offset: this.reserve(value, byValueType(value as Argument) ?? value.type) });
    }
    const sizeSpecId = this.program.localSizeSpecId(this.locals.size);
    this.locals.set(value, this.program.addLaunchSizedLocal(description.name, { scale: 1, specIds: [sizeSpecId] }));
    return { ...description, sizeSpecId };
  }

  private reserve(value: Value, type: Type): number {
    const { layout } = this.program.module;
    const offset = alignUp(this.size, Math.min(layout.alignOf(type), BLOCK_ALIGN));
    this.offsets.set(value, offset);
    this.size = offset + layout.sizeOf(type);
    return offset;
  }

  private get isByAddress(): boolean {
    return this.kernel.block?.blockPassing === 'address';
  }

  private pointerAt(builder: Builder, offset: number): Value {
    if (!this.start) {
      const { types } = builder;
      const bytes = this.isByAddress ? 8 : alignUp(this.size, 4);
      const binding = this.kernel.block?.blockBinding;
      const space = binding === undefined ? ShaderSpace.PushConstant : ShaderSpace.Uniform;
      const passed = this.program.addVariable('arguments', space, types.array(types.i8, bytes));
      if (binding !== undefined) bindAt(passed, 0, binding);
      this.start = this.isByAddress ? builder.load(types.pointer(AddressSpace.Global), passed) : passed;
    }
    return builder.offsetPointer(this.start, offset);
  }

  private load(builder: Builder, type: Type, offset: number): Value {
    // The host's short lists come member by member, so that the usual kernel has nothing to legalize.
    if (
      type.kind === 'array' &&
      type.length > 0 &&
      type.length <= LONGEST_IMPLICIT_LIST &&
      type.element === builder.types.i32
    ) {
      return builder.compose(
        type,
        tabulated(type.length, (index) => this.load(builder, type.element, offset + 4 * index)),
      );
    }
    return builder.load(type, this.pointerAt(builder, offset), alignmentAt(BLOCK_ALIGN, offset));
  }

  /** Push constants cannot be written, nor indexed by each work-item differently, so there it is always a copy. */
  private pointerToValue(builder: Builder, argument: Argument, type: Type, offset: number): Value {
    const { types, module } = builder;
    const align = Math.max(module.layout.alignOf(type), Number(argument.attributes.get('align') ?? 1));
    const isAligned = align <= alignmentAt(BLOCK_ALIGN, offset);
    if (this.isByAddress && isAligned && isOnlyRead(this.kernel, argument)) return this.pointerAt(builder, offset);
    const copy = builder.alloca(type, align);
    // Whole words, since padding in one member of a union is data in another.
    const step = Math.min(module.layout.alignOf(type), 4);
    for (let at = 0; at < module.layout.sizeOf(type); at += step) {
      builder.store(this.load(builder, types.int(step * 8), offset + at), builder.offsetPointer(copy, at));
    }
    return copy;
  }
}

export function lowerArguments(program: ShaderModule, kernel: Kernel): void {
  if (kernel.isShader) return;
  const { module } = program;
  const block = new ArgumentBlock(program, kernel);
  substituteAtEntry(module, kernel.fn, (value, builder) => block.valueFor(value, builder));
  kernel.fn.arguments = [];
  kernel.fn.functionType = module.types.function(module.types.void, []);
}
