// The instructions that Vulkan writes its own way: memory accesses, built-in variables and some arithmetic.

import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, addressSpaceOf, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ShaderSpace } from '../../shader/shader-module.ts';
import {
  BuiltIn,
  Capability,
  Decoration,
  GlslStd,
  MemoryAccess,
  MemorySemantics,
  Op,
  Scope,
} from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { emitBinary } from '../spirv/arithmetic.ts';
import { emitCanonical } from '../spirv/canonical.ts';
import { emitCall, withCommonEmitters } from '../spirv/function-emitter.ts';
import type { VulkanFunctionEmitter as Emitter } from './emit-function.ts';

/** The memory semantics that order accesses to the address space. */
function orderingOf(space: number): MemorySemantics {
  if (space === AddressSpace.Local) return MemorySemantics.WorkgroupMemory;
  return space === AddressSpace.Global || space === ShaderSpace.StorageBuffer ? MemorySemantics.UniformMemory : 0;
}

function pointerType({ owner }: Emitter, { elementType, type }: Instruction): Id {
  return owner.pointerTo(elementType as Type, addressSpaceOf(type));
}

function emitAlloca(emitter: Emitter, alloca: Instruction): void {
  emitter.body.variable(pointerType(emitter, alloca), undefined, emitter.id(alloca));
}

function emitDeviceAddress(emitter: Emitter, cast: Instruction): void {
  emitter.body.valueAs(emitter.id(cast), Op.ConvertUToPtr, pointerType(emitter, cast), emitter.id(cast.operands[0]));
}

/** A uniform buffer holds its words in fours. */
function uniformPath(emitter: Emitter, index: Value): Id[] {
  const part = (op: Op, operand: number): Id =>
    emitter.body.value(op, emitter.typeOf(index), emitter.id(index), emitter.owner.registry.u32(operand));
  return [part(Op.ShiftRightLogical, 2), part(Op.BitwiseAnd, 3)];
}

function emitAccessChain(emitter: Emitter, address: Instruction): void {
  const { body, owner } = emitter;
  const variable = address.operands[0];
  const index = address.operands[1];
  const type = pointerType(emitter, address);
  const space = addressSpaceOf(variable.type);
  const inner = space === ShaderSpace.Uniform ? uniformPath(emitter, index) : [emitter.id(index)];
  const base = emitter.id(variable);
  const member = space >= ShaderSpace.StorageBuffer ? owner.registry.u32(0) : 0;
  body.beginValue(Op.AccessChain, type, emitter.id(address));
  body.word(base);
  if (member) body.word(member);
  body.list(inner);
  body.end();
}

/** Kernels poll volatile memory for what other work-items write. Gives the scope of such an access, or 0. */
function pollingScope({ owner }: Emitter, { flags }: Instruction, pointer: Value): Id {
  const space = addressSpaceOf(pointer.type);
  if (!(flags & Flag.Volatile) || !owner.program.hasMemoryModel || !orderingOf(space)) return 0;
  return owner.registry.scope(space === AddressSpace.Local ? Scope.Workgroup : Scope.QueueFamily);
}

/** Closes a load or store with its memory operands. */
function endAccess(
  { body, owner, orderedStorage }: Emitter,
  { op, flags, align }: Instruction,
  pointer: Value,
  scope: Id,
): void {
  const space = addressSpaceOf(pointer.type);
  const isDevice = space === AddressSpace.Global;
  const isVolatile = (flags & Flag.Volatile) !== 0 && orderingOf(space) !== 0;
  let mask = (isDevice ? MemoryAccess.Aligned : 0) | (isVolatile ? MemoryAccess.Volatile : 0);
  if (owner.program.hasMemoryModel && (isVolatile || orderedStorage & orderingOf(space)))
    mask |= MemoryAccess.NonPrivatePointer;
  if (scope) mask |= op === Opcode.Load ? MemoryAccess.MakePointerVisible : MemoryAccess.MakePointerAvailable;
  if (mask) body.word(mask);
  if (isDevice) body.word(align);
  if (scope) body.word(scope);
  body.end();
}

function emitLoad(emitter: Emitter, load: Instruction): void {
  const pointer = load.operands[0];
  const pointerId = emitter.id(pointer);
  const scope = pollingScope(emitter, load, pointer);
  emitter.begin(load, Op.Load).word(pointerId);
  endAccess(emitter, load, pointer, scope);
}

function emitStore(emitter: Emitter, store: Instruction): void {
  const { body } = emitter;
  const pointer = store.operands[1];
  const pointerId = emitter.id(pointer);
  const valueId = emitter.id(store.operands[0]);
  const scope = pollingScope(emitter, store, pointer);
  body.begin(Op.Store);
  body.word(pointerId);
  body.word(valueId);
  endAccess(emitter, store, pointer, scope);
}

function emitBuiltIn(emitter: Emitter, instruction: Instruction): void {
  const { owner } = emitter;
  if (instruction.subop === BuiltIn.WorkgroupSize) emitter.bind(instruction, owner.workGroupSizeId());
  else {
    const variable = owner.inputId(instruction.subop, instruction.type);
    emitter.variables.add(variable);
    emitter.define(instruction, Op.Load, variable);
  }
}

/** Vulkan leaves OpSRem undefined for negative operands. */
function emitRemainder(emitter: Emitter, instruction: Instruction): void {
  const { body } = emitter;
  const type = emitter.typeOf(instruction);
  const [left, right] = instruction.operands.map((operand) => emitter.id(operand));
  emitter.define(instruction, Op.ISub, left, body.value(Op.IMul, type, body.value(Op.SDiv, type, left, right), right));
}

/** Whether a shift to the right gives the upper byte of an unsigned 16-bit value, which C may have made an `int`. */
function takesHighByte({ op, type, operands: [value, distance] }: Instruction): boolean {
  const lanes = distance.kind === 'composite' ? distance.elements : [distance];
  if (!lanes.every((lane) => lane.kind === 'int' && lane.signed === 8)) return false;
  if (scalarBits(type) === 16) return op === Opcode.LShr;
  const source = value.kind === 'instruction' && value.op === Opcode.And ? value.operands[0] : value;
  const isWidened = source.kind === 'instruction' && source.op === Opcode.ZExt;
  return scalarBits(type) === 32 && isWidened && scalarBits(source.operands[0].type) === 16;
}

/** NVIDIA's driver miscompiles a 16-bit byte swap, which it does not recognize in a bit field. */
function emitHighByte(emitter: Emitter, instruction: Instruction): void {
  const { owner, body } = emitter;
  const { types } = owner.module;
  const wide = owner.typeId(types.shapedLike(instruction.type, types.i32));
  const value = emitter.id(instruction.operands[0]);
  const eight = owner.registry.u32(8);
  const byteOf = (word: Id): Id => body.value(Op.BitFieldUExtract, wide, word, eight, eight);
  if (wide === emitter.typeOf(instruction)) emitter.bind(instruction, byteOf(value));
  else emitter.define(instruction, Op.UConvert, byteOf(body.value(Op.UConvert, wide, value)));
}

function emitRightShift(emitter: Emitter, shift: Instruction): void {
  (takesHighByte(shift) ? emitHighByte : emitBinary)(emitter, shift);
}

/** Without this a driver may fuse and reassociate as it likes. */
function forbidContraction(emitter: Emitter, instruction: Instruction): void {
  if (instruction.flags & (Flag.AllowContract | Flag.AllowReassociation)) return;
  emitter.owner.builder.decorate(emitter.id(instruction), Decoration.NoContraction);
}

function emitFloatArithmetic(emitter: Emitter, instruction: Instruction): void {
  emitBinary(emitter, instruction);
  forbidContraction(emitter, instruction);
}

function emitGlslStd(emitter: Emitter, instruction: Instruction): void {
  emitCanonical(emitter, instruction);
  if (instruction.subop === GlslStd.Fma) forbidContraction(emitter, instruction);
}

function emitSpirv(emitter: Emitter, instruction: Instruction): void {
  const { subop, operands, decorations } = instruction;
  const { owner } = emitter;
  const specId = subop === Op.SpecConstant ? decorations?.[0].operands[0] : undefined;
  if (typeof specId === 'number' && owner.program.isAbiSpecId(specId)) {
    emitter.bind(instruction, owner.specConstantId(specId));
    return;
  }
  const image = operands[0]?.type;
  if ((subop === Op.ImageRead || subop === Op.ImageWrite) && image.kind === 'target' && !image.literals[5]) {
    const capability =
      subop === Op.ImageRead ? Capability.StorageImageReadWithoutFormat : Capability.StorageImageWriteWithoutFormat;
    owner.needs.requireCapability(capability, 'an image whose format is known only at run time');
  }
  emitCanonical(emitter, instruction);
}

function emitDefinedCall(emitter: Emitter, call: Instruction): void {
  const callee = calledFunction(call);
  if (call.operands.at(-1)?.kind === 'asm') unsupported('Vulkan has no inline assembly');
  if (callee?.isDeclaration)
    unsupported(`'${callee.name}' is declared but not defined, and Vulkan does not link modules`);
  if (callee) emitter.callees.add(callee);
  emitCall(emitter, call);
}

function emitReturn(emitter: Emitter, { operands }: Instruction): void {
  if (operands.length > 0) emitter.body.effect(Op.ReturnValue, emitter.id(operands[0]));
  else emitter.body.effect(Op.Return);
}

export const EMITTERS = withCommonEmitters<Emitter>({
  [Opcode.Ret]: emitReturn,
  [Opcode.Unreachable]: ({ body }) => body.effect(Op.Unreachable),
  [Opcode.Alloca]: emitAlloca,
  [Opcode.IntToPtr]: emitDeviceAddress,
  [Opcode.GetElementPtr]: emitAccessChain,
  [Opcode.Load]: emitLoad,
  [Opcode.Store]: emitStore,
  [Opcode.BuiltIn]: emitBuiltIn,
  [Opcode.SRem]: emitRemainder,
  [Opcode.LShr]: emitRightShift,
  [Opcode.AShr]: emitRightShift,
  [Opcode.FAdd]: emitFloatArithmetic,
  [Opcode.FSub]: emitFloatArithmetic,
  [Opcode.FMul]: emitFloatArithmetic,
  [Opcode.FDiv]: emitFloatArithmetic,
  [Opcode.Call]: emitDefinedCall,
  [Opcode.Spirv]: emitSpirv,
  [Opcode.GlslStd]: emitGlslStd,
  [Opcode.OpenClStd]: () => unsupported('this OpenCL builtin is not supported on Vulkan'),
});
