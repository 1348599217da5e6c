// Calls: direct, through a pointer, and of inline assembly. Requires direct calls to match their callee's signature.
import { ultimateCallee } from '../../analysis/calls.ts';
import { callArguments, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import type { InlineAsm, Value } from '../../ir/value.ts';
import { passesParameters } from '../../passes/calls/mismatched-calls.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { OpenClFunctionEmitter } from './emit-function.ts';

export function emitCall(emitter: OpenClFunctionEmitter, call: Instruction): void {
  const callee = call.operands[call.operands.length - 1];
  if (callee.kind === 'function' && passesParameters(call, callee)) emitDirectCall(emitter, call, callee);
  else if (callee.kind === 'asm') emitAssemblyCall(emitter, call, callee);
  else emitIndirectCall(emitter, call, callee);
}

function emitDirectCall(emitter: OpenClFunctionEmitter, call: Instruction, callee: IrFunction): void {
  const { owner } = emitter;
  if (call.operands.length - 1 > callee.arguments.length) {
    unsupported(`SPIR-V does not support variadic functions, such as '${callee.name}'`);
  }
  const ids = [owner.functionId(callee)];
  for (const parameter of callee.arguments) {
    ids.push(emitter.idAs(call.operands[parameter.id], owner.parameterType(callee, parameter)));
  }
  emitter.defineAs(call, Op.FunctionCall, owner.resultType(callee), ids);
}

/** The arguments as they are, and the signature that they make. */
function passedAsTheyAre(emitter: OpenClFunctionEmitter, call: Instruction): { args: Id[]; functionType: Id } {
  const { owner } = emitter;
  const values = callArguments(call);
  const types = values.map((value) =>
    value.type.kind === 'pointer' ? owner.pointerLike(value.type, emitter.pointeeOf(value)) : emitter.typeOf(value),
  );
  const args = values.map((value, index) => emitter.idAs(value, types[index]));
  return { args, functionType: owner.registry.functionType(emitter.typeOf(call), types) };
}

function emitIndirectCall(emitter: OpenClFunctionEmitter, call: Instruction, callee: Value): void {
  const known = ultimateCallee(call);
  const what = known
    ? `a call that does not have the type that '${known.name}' is declared with`
    : 'a call through a function pointer';
  emitter.owner.needs.requireCapability(Capability.FunctionPointersINTEL, what);
  const { args, functionType } = passedAsTheyAre(emitter, call);
  emitter.defineList(call, Op.FunctionPointerCallINTEL, [emitter.pointerTo(callee, functionType), ...args]);
}

function emitAssemblyCall(emitter: OpenClFunctionEmitter, call: Instruction, assembly: InlineAsm): void {
  const { builder, module } = emitter.owner;
  const { text, constraints, hasSideEffects } = assembly;
  if (`${text}${constraints}`.includes('\0')) unsupported('a SPIR-V string cannot hold the zero byte in this assembly');
  const { args, functionType } = passedAsTheyAre(emitter, call);
  const resultType = emitter.typeOf(call);
  const target = module.triple;
  const id = builder.inlineAssembly({ target, resultType, functionType, text, constraints, hasSideEffects });
  emitter.defineList(call, Op.AsmCallINTEL, [id, ...args]);
}
