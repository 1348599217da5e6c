// Writes one structured function: its blocks, its memory accesses, and what Vulkan does differently.
import { FunctionEmitter } from '../emit/function-emitter.ts';
import { calledFunction, type Instruction } from '../ir/instruction.ts';
import type { Block, IrFunction } from '../ir/module.ts';
import { Flag, Opcode } from '../ir/opcode.ts';
import { unsupported } from '../ir/problem.ts';
import { AddressSpace, addressSpaceOf, scalarBits, type Type } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import {
  BuiltIn,
  Capability,
  Decoration,
  GlslStd,
  MemoryAccess,
  MemorySemantics,
  Op,
  Scope,
} from '../spirv/enums.generated.ts';
import type { Id } from '../spirv/words.ts';
import type { Construct } from '../structurize/structurize.ts';
import type { VulkanModuleEmitter } from './emit-module.ts';
import { loopControlOf } from './loop-control.ts';
import { ShaderSpace } from './program.ts';

/** The memory semantics that order accesses to each address space. */
const ORDERED_BY: Readonly<Record<number, MemorySemantics>> = {
  [AddressSpace.Global]: MemorySemantics.UniformMemory,
  [ShaderSpace.StorageBuffer]: MemorySemantics.UniformMemory,
  [AddressSpace.Local]: MemorySemantics.WorkgroupMemory,
};

/** Whether a shift to the right gives the upper byte of an unsigned 16-bit value, which C may have made an `int`. */
function takesHighByte({ op, type, operands: [value, distance] }: Instruction): boolean {
  const lanes = distance.kind === 'composite' ? distance.elements : [distance];
  if (!lanes.every((lane) => lane.kind === 'int' && lane.signed === 8)) return false;
  if (scalarBits(type) === 16) return op === Opcode.LShr;
  const source = value.kind === 'instruction' && value.op === Opcode.And ? value.operands[0] : value;
  const isWidened = source.kind === 'instruction' && source.op === Opcode.ZExt;
  return scalarBits(type) === 32 && isWidened && scalarBits(source.operands[0].type) === 16;
}

export class VulkanFunctionEmitter extends FunctionEmitter<VulkanModuleEmitter> {
  /** The globals and functions that it names, for an entry point's interface. */
  readonly variables = new Set<Id>();
  readonly callees = new Set<IrFunction>();
  private readonly orderedStorage: number;
  /** By block id. */
  private readonly labels: Id[];

  constructor(owner: VulkanModuleEmitter, fn: IrFunction, orderedStorage: number) {
    const { functionType } = fn;
    super(
      owner,
      fn,
      owner.builder.beginFunction(owner.functionId(fn), owner.typeId(functionType.result), owner.typeId(functionType)),
    );
    this.orderedStorage = orderedStorage;
    this.labels = fn.blocks.map((block, index) => {
      block.id = index;
      return owner.builder.newId();
    });
  }

  emitBody(constructs: ReadonlyMap<Block, Construct>): void {
    const { fn, body, owner } = this;
    if (fn.name) owner.builder.name(owner.functionId(fn), fn.name);
    for (const argument of fn.arguments) body.parameter(this.typeOf(argument), this.id(argument));
    for (const block of fn.blocks) {
      const { instructions, terminator } = block;
      this.label(this.labelOf(block));
      for (const instruction of instructions) if (instruction !== terminator) this.emit(instruction);
      owner.attempt(fn, () => this.emitTerminator(terminator, constructs.get(block)), terminator);
    }
    owner.builder.endFunction(body);
  }

  override id(value: Value): Id {
    if (value.kind !== 'variable') return super.id(value);
    const id = this.owner.variableId(value);
    this.variables.add(id);
    return id;
  }

  protected override select(instruction: Instruction): void {
    const { op, operands } = instruction;
    const { owner, body } = this;
    switch (op) {
      case Opcode.Alloca:
        body.variable(this.pointerType(instruction), undefined, this.id(instruction));
        return;
      case Opcode.IntToPtr:
        body.valueAs(this.id(instruction), Op.ConvertUToPtr, this.pointerType(instruction), this.id(operands[0]));
        return;
      case Opcode.GetElementPtr:
        body.valueList(
          Op.AccessChain,
          this.pointerType(instruction),
          this.accessChain(instruction),
          this.id(instruction),
        );
        return;
      case Opcode.Load:
        this.defineList(instruction, Op.Load, [this.id(operands[0]), ...this.memoryOperands(instruction, operands[0])]);
        return;
      case Opcode.Store:
        body.effectList(Op.Store, [
          this.id(operands[1]),
          this.id(operands[0]),
          ...this.memoryOperands(instruction, operands[1]),
        ]);
        return;
      case Opcode.BuiltIn:
        this.emitBuiltIn(instruction);
        return;
      case Opcode.SRem:
        this.emitRemainder(instruction);
        return;
      case Opcode.LShr:
      case Opcode.AShr:
        if (!takesHighByte(instruction)) break;
        this.emitHighByte(instruction);
        return;
      case Opcode.OpenClStd:
        unsupported('this OpenCL builtin is not supported on Vulkan');
    }
    if (op === Opcode.Call) this.noteCallee(instruction);
    if (op === Opcode.Spirv && this.selectSpirv(instruction)) return;
    super.select(instruction);
    const isArithmetic =
      (op >= Opcode.FAdd && op <= Opcode.FDiv) || (op === Opcode.GlslStd && instruction.subop === GlslStd.Fma);
    // Without this a driver may fuse and reassociate as it likes.
    if (isArithmetic && !(instruction.flags & (Flag.AllowContract | Flag.AllowReassociation))) {
      owner.builder.decorate(this.id(instruction), Decoration.NoContraction);
    }
  }

  /** Says whether that has emitted the instruction. */
  private selectSpirv(instruction: Instruction): boolean {
    const { subop, operands, decorations } = instruction;
    const { owner } = this;
    const specId = subop === Op.SpecConstant ? decorations?.[0].operands[0] : undefined;
    if (typeof specId === 'number' && owner.program.isAbiSpecId(specId)) {
      this.bind(instruction, owner.specConstantId(specId));
      return true;
    }
    const image = operands[0]?.type;
    if ((subop === Op.ImageRead || subop === Op.ImageWrite) && image.kind === 'target' && !image.literals[5]) {
      const capability =
        subop === Op.ImageRead ? Capability.StorageImageReadWithoutFormat : Capability.StorageImageWriteWithoutFormat;
      owner.needs.requireCapability(capability, 'an image whose format is known only at run time');
    }
    return false;
  }

  private noteCallee(call: Instruction): void {
    const callee = calledFunction(call);
    if (call.operands.at(-1)?.kind === 'asm') unsupported('Vulkan has no inline assembly');
    if (callee?.isDeclaration)
      unsupported(`'${callee.name}' is declared but not defined, and Vulkan does not link modules`);
    if (callee) this.callees.add(callee);
  }

  private pointerType({ elementType, type }: Instruction): Id {
    return this.owner.pointerTo(elementType as Type, addressSpaceOf(type));
  }

  private accessChain({ operands: [variable, index] }: Instruction): Id[] {
    const { registry } = this.owner;
    const space = addressSpaceOf(variable.type);
    if (space < ShaderSpace.StorageBuffer) return [this.id(variable), this.id(index)];
    const part = (op: Op, operand: number): Id =>
      this.body.value(op, this.typeOf(index), this.id(index), registry.u32(operand));
    const path =
      space === ShaderSpace.Uniform ? [part(Op.ShiftRightLogical, 2), part(Op.BitwiseAnd, 3)] : [this.id(index)];
    return [this.id(variable), registry.u32(0), ...path];
  }

  private memoryOperands({ op, flags, align }: Instruction, pointer: Value): number[] {
    const { registry, program } = this.owner;
    const space = addressSpaceOf(pointer.type);
    const isDevice = space === AddressSpace.Global;
    const isVolatile = (flags & Flag.Volatile) !== 0 && space in ORDERED_BY;
    let mask = (isDevice ? MemoryAccess.Aligned : 0) | (isVolatile ? MemoryAccess.Volatile : 0);
    const parameters = isDevice ? [align] : [];
    if (program.hasMemoryModel && (isVolatile || this.orderedStorage & ORDERED_BY[space]))
      mask |= MemoryAccess.NonPrivatePointer;
    // Kernels poll volatile memory for what other work-items write.
    if (program.hasMemoryModel && isVolatile) {
      mask |= op === Opcode.Load ? MemoryAccess.MakePointerVisible : MemoryAccess.MakePointerAvailable;
      parameters.push(registry.scope(space === AddressSpace.Local ? Scope.Workgroup : Scope.QueueFamily));
    }
    return mask === 0 ? [] : [mask, ...parameters];
  }

  private emitBuiltIn(instruction: Instruction): void {
    const { owner } = this;
    if (instruction.subop === BuiltIn.WorkgroupSize) this.bind(instruction, owner.workGroupSizeId());
    else {
      const variable = owner.inputId(instruction.subop, instruction.type);
      this.variables.add(variable);
      this.define(instruction, Op.Load, variable);
    }
  }

  /** Vulkan leaves OpSRem undefined for negative operands. */
  private emitRemainder(instruction: Instruction): void {
    const type = this.typeOf(instruction);
    const [left, right] = instruction.operands.map((operand) => this.id(operand));
    this.define(
      instruction,
      Op.ISub,
      left,
      this.body.value(Op.IMul, type, this.body.value(Op.SDiv, type, left, right), right),
    );
  }

  /** NVIDIA's driver miscompiles a 16-bit byte swap, which it does not recognize in a bit field. */
  private emitHighByte(instruction: Instruction): void {
    const { owner, body } = this;
    const { types } = owner.module;
    const wide = owner.typeId(types.shapedLike(instruction.type, types.i32));
    const value = this.id(instruction.operands[0]);
    const eight = owner.registry.u32(8);
    const byteOf = (word: Id): Id => body.value(Op.BitFieldUExtract, wide, word, eight, eight);
    if (wide === this.typeOf(instruction)) this.bind(instruction, byteOf(value));
    else this.define(instruction, Op.UConvert, byteOf(body.value(Op.UConvert, wide, value)));
  }

  private emitTerminator({ op, operands, targets }: Instruction, construct: Construct | undefined): void {
    const { body, owner } = this;
    const value = operands.length > 0 ? this.id(operands[0]) : undefined;
    const labels = targets.map((target) => this.labelOf(target));
    if (construct?.continueTarget) {
      const blocks = [this.labelOf(construct.merge), this.labelOf(construct.continueTarget)];
      body.effectList(Op.LoopMerge, [...blocks, ...loopControlOf(construct.hints)]);
    } else if (construct) body.effect(Op.SelectionMerge, this.labelOf(construct.merge), 0);
    if (op === Opcode.Switch) {
      const cases = operands.flatMap((literal, index) =>
        index > 0 && literal.kind === 'int'
          ? [...owner.registry.literalWords(this.typeOf(literal), literal.value), labels[index]]
          : [],
      );
      body.effectList(Op.Switch, [value as Id, labels[0], ...cases]);
    } else if (op === Opcode.CondBr) body.effect(Op.BranchConditional, value, labels[0], labels[1]);
    else if (op === Opcode.Br) body.effect(Op.Branch, labels[0]);
    else if (op === Opcode.Ret) body.effect(value ? Op.ReturnValue : Op.Return, value);
    else body.effect(Op.Unreachable);
  }

  private labelOf(block: Block): Id {
    return this.labels[block.id];
  }
}
