// The instructions that Vulkan writes its own way: memory accesses, built-in variables and some arithmetic.

import { accessedType, isAtomic, isMatrixAccess } from '../../analysis/accesses.ts';
import { notDefined } from '../../front/builtins/source-names.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, addressSpaceOf, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { launchAlignmentOf } from '../../shader/memory/launch-alignment.ts';
import { ShaderSpace } from '../../shader/shader-module.ts';
import { BuiltIn, Capability, MemoryAccess, Op, Scope } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { emitBinary, emitCast } from '../spirv/arithmetic.ts';
import { emitCanonical } from '../spirv/canonical.ts';
import { emitCall, withCommonEmitters } from '../spirv/function-emitter.ts';
import { emitEitherWay } from './aligned-accesses.ts';
import { accessedPointer, isShared, orderingOf, shareTexel } from './coherence.ts';
import type { VulkanFunctionEmitter as Emitter } from './emit-function.ts';
import { limitFloatFreedoms } from './float-freedoms.ts';
import { emitSignedExtreme, isSignedExtreme } from './signed-extremes.ts';
import { emitSignedTexelAccess, isSignedTexelAccess } from './signed-images.ts';

function pointerType({ owner }: Emitter, { elementType, type, operands }: Instruction): Id {
  const hasLane = operands.length > 2;
  return owner.pointerTo(hasLane ? scalarOf(elementType as Type) : (elementType as Type), addressSpaceOf(type));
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
  const lane = address.operands.length > 2 ? emitter.id(address.operands[2]) : 0;
  const member = space >= ShaderSpace.StorageBuffer ? owner.registry.u32(0) : 0;
  body.beginValue(Op.AccessChain, type, emitter.id(address));
  body.word(base);
  if (member) body.word(member);
  body.list(inner);
  if (lane) body.word(lane);
  body.end();
}

/** Kernels poll volatile memory for what other work-items write. Gives the scope of such an access, or 0. */
function pollingScope({ owner }: Emitter, { flags }: Instruction, pointer: Value): Id {
  const space = addressSpaceOf(pointer.type);
  if (!(flags & Flag.Volatile) || !owner.program.hasMemoryModel || !orderingOf(space)) return 0;
  return owner.registry.scope(space === AddressSpace.Local ? Scope.Workgroup : Scope.QueueFamily);
}

/** Closes a load or store with its memory operands. */
function endAccess(emitter: Emitter, access: Instruction, pointer: Value, scope: Id, align = access.align): void {
  const { body, owner } = emitter;
  const { op, flags } = access;
  const space = addressSpaceOf(pointer.type);
  const isDevice = space === AddressSpace.Global;
  const isVolatile = (flags & Flag.Volatile) !== 0 && orderingOf(space) !== 0;
  let mask = (isDevice ? MemoryAccess.Aligned : 0) | (isVolatile ? MemoryAccess.Volatile : 0);
  if (owner.program.hasMemoryModel && isShared(emitter, access, pointer)) mask |= MemoryAccess.NonPrivatePointer;
  if (scope) mask |= op === Opcode.Load ? MemoryAccess.MakePointerVisible : MemoryAccess.MakePointerAvailable;
  if (mask) body.word(mask);
  if (isDevice) body.word(align);
  if (scope) body.word(scope);
  body.end();
}

/** `result` is 0 for a store. */
function writeAccess(emitter: Emitter, access: Instruction, result: Id, align: number): Id {
  const { body } = emitter;
  const pointer = access.operands[result ? 0 : 1];
  const pointerId = accessedPointer(emitter, access, pointer);
  const valueId = result ? 0 : emitter.id(access.operands[0]);
  const scope = pollingScope(emitter, access, pointer);
  if (result) body.beginValue(Op.Load, emitter.typeOf(access), result);
  else body.begin(Op.Store);
  body.word(pointerId);
  if (valueId) body.word(valueId);
  endAccess(emitter, access, pointer, scope, align);
  return result;
}

function emitAccess(emitter: Emitter, access: Instruction): void {
  const { module, builder } = emitter.owner;
  const isLoad = access.op === Opcode.Load;
  const better = launchAlignmentOf(module, access);
  if (!better) writeAccess(emitter, access, isLoad ? emitter.id(access) : 0, access.align);
  else
    emitEitherWay(emitter, access, better, (align) =>
      writeAccess(emitter, access, isLoad ? builder.newId() : 0, align),
    );
}

function emitMatrixAccess(emitter: Emitter, access: Instruction): void {
  const { subop, type, operands } = access;
  const ids = operands.map((operand) => emitter.id(operand));
  if (type.kind === 'void') emitter.body.begin(subop);
  else emitter.begin(access, subop);
  emitter.body.list(ids);
  endAccess(emitter, access, operands[0], 0);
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

function limited(emit: (emitter: Emitter, instruction: Instruction) => void): typeof emit {
  return (emitter, instruction) => {
    emit(emitter, instruction);
    limitFloatFreedoms(emitter, instruction);
  };
}

const emitFloatArithmetic = limited(emitBinary);
const emitFloatConversion = limited(emitCast);
const emitExtended = limited(emitCanonical);

function emitTexelAccess(emitter: Emitter, access: Instruction): void {
  const image = access.operands[0].type;
  if (access.subop !== Op.ImageFetch && image.kind === 'target' && !image.literals[5]) {
    const capability =
      access.subop === Op.ImageRead
        ? Capability.StorageImageReadWithoutFormat
        : Capability.StorageImageWriteWithoutFormat;
    emitter.owner.needs.requireCapability(capability, 'an image whose format is known only at run time');
  }
  if (access.subop !== Op.ImageFetch) shareTexel(emitter, access);
  (isSignedTexelAccess(access) ? emitSignedTexelAccess : emitCanonical)(emitter, access);
}

/** The scope of a barrier or an atomic is a constant, in which the grammar sees no need. */
function namesSubGroupScope(instruction: Instruction): boolean {
  const { subop, operands } = instruction;
  const scopes = isAtomic(instruction) ? [operands[1]] : operands.slice(0, -1);
  const takesScope = isAtomic(instruction) || subop === Op.ControlBarrier || subop === Op.MemoryBarrier;
  return takesScope && scopes.some((scope) => scope.kind === 'int' && scope.signed === Scope.Subgroup);
}

/** Vulkan has one feature for 64-bit atomics on buffers, which the capability stands for, and one for local memory. */
function checkLocalAtomic({ owner }: Emitter, atomic: Instruction): void {
  const type = accessedType(atomic);
  const isWideLocal = type === owner.module.types.i64 && addressSpaceOf(atomic.operands[0].type) === AddressSpace.Local;
  if (isWideLocal && !owner.program.environment.hasFeature('shaderSharedInt64Atomics'))
    unsupported('a 64-bit atomic on local memory needs shaderSharedInt64Atomics, which the target lacks');
}

/** Vulkan has no clock of the work-group's, for which the device's serves. */
function adaptClock({ owner }: Emitter, { operands }: Instruction): void {
  if (operands[0].kind === 'int' && operands[0].signed === Scope.Subgroup) return;
  if (!owner.program.environment.hasFeature('shaderDeviceClock'))
    unsupported('a clock beyond the sub-group needs shaderDeviceClock, which the target lacks');
  operands[0] = owner.module.constants.i32(Scope.Device);
}

function emitSpirv(emitter: Emitter, instruction: Instruction): void {
  const { subop, decorations } = instruction;
  const { owner } = emitter;
  if (subop === Op.Nop) return;
  const specId = subop === Op.SpecConstant ? decorations?.[0].operands[0] : undefined;
  if (typeof specId === 'number' && owner.program.isAbiSpecId(specId)) {
    emitter.bind(instruction, owner.specConstantId(specId));
    return;
  }
  if (namesSubGroupScope(instruction)) owner.needs.requireCapability(Capability.GroupNonUniform, 'sub-group scope');
  if (isAtomic(instruction)) checkLocalAtomic(emitter, instruction);
  if (subop === Op.ReadClockKHR) adaptClock(emitter, instruction);
  const isTexelAccess = subop === Op.ImageFetch || subop === Op.ImageRead || subop === Op.ImageWrite;
  (isTexelAccess ? emitTexelAccess : isMatrixAccess(instruction) ? emitMatrixAccess : emitCanonical)(
    emitter,
    instruction,
  );
}

function emitDefinedCall(emitter: Emitter, call: Instruction): void {
  const callee = calledFunction(call);
  if (call.operands.at(-1)?.kind === 'asm') unsupported('Vulkan has no inline assembly');
  if (callee?.isDeclaration) unsupported(notDefined(callee.name));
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
  [Opcode.Load]: emitAccess,
  [Opcode.Store]: emitAccess,
  [Opcode.BuiltIn]: emitBuiltIn,
  [Opcode.SRem]: emitRemainder,
  [Opcode.LShr]: emitRightShift,
  [Opcode.AShr]: emitRightShift,
  [Opcode.FAdd]: emitFloatArithmetic,
  [Opcode.FSub]: emitFloatArithmetic,
  [Opcode.FMul]: emitFloatArithmetic,
  [Opcode.FDiv]: emitFloatArithmetic,
  [Opcode.FPTrunc]: emitFloatConversion,
  [Opcode.FPExt]: emitFloatConversion,
  [Opcode.FPToUI]: emitFloatConversion,
  [Opcode.FPToSI]: emitFloatConversion,
  [Opcode.UIToFP]: emitFloatConversion,
  [Opcode.SIToFP]: emitFloatConversion,
  [Opcode.Call]: emitDefinedCall,
  [Opcode.Spirv]: emitSpirv,
  [Opcode.GlslStd]: (emitter, each) => (isSignedExtreme(each) ? emitSignedExtreme : emitExtended)(emitter, each),
  [Opcode.OpenClStd]: () => unsupported('this OpenCL builtin is not supported on Vulkan'),
});
