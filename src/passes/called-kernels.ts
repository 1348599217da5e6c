// LLVM lets one kernel call another, and SPIR-V does not.

import { ultimateCallee } from '../analysis/calls.ts';
import { Builder } from '../ir/builder.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { moveBody } from '../ir/move-body.ts';
import { CALLS, CallingConvention, Opcode } from '../ir/opcode.ts';
import { forEachInstruction, someInstruction } from '../ir/rewrite.ts';
import type { Pass } from '../pipeline/pass.ts';

function calledKernel(call: Instruction): IrFunction | undefined {
  const callee = call.op === Opcode.Call ? ultimateCallee(call) : undefined;
  return callee?.isKernel && !callee.isDeclaration ? callee : undefined;
}

function wrapKernel(module: Module, kernel: IrFunction): IrFunction {
  const body = moveBody(module, kernel, `${kernel.name}.body`);
  const builder = new Builder(module, kernel);
  const result = builder.call(body, kernel.arguments);
  builder.ret(result.type.kind === 'void' ? undefined : result);
  return body;
}

function wrapKernels(module: Module): void {
  const bodies = new Map<IrFunction, IrFunction>();
  const redirect = (call: Instruction): void => {
    const kernel = calledKernel(call);
    if (!kernel) return;
    const body = bodies.get(kernel) ?? wrapKernel(module, kernel);
    bodies.set(kernel, body);
    const isCast = call.elementType !== body.functionType;
    call.operands[call.operands.length - 1] = isCast
      ? module.constants.expression(Opcode.BitCast, body.type, [body])
      : body;
    call.subop = CallingConvention.SpirFunction;
  };
  const calls: Instruction[] = [];
  for (const fn of module.definitions) forEachInstruction(fn, (call) => calls.push(call), CALLS);
  calls.forEach(redirect);
}

function callsKernel(fn: IrFunction): boolean {
  return someInstruction(fn, (call) => calledKernel(call) !== undefined, CALLS);
}

/** The reader leaves a kernel for later only if no call in it has a kernel's convention. */
function refuseLateCall(module: Module, fn: IrFunction, call: Instruction): void {
  const kernel = calledKernel(call);
  if (!kernel) return;
  const message = `'${kernel.name}' is a kernel, so a call of it needs the spir_kernel convention`;
  module.problems.push({ message, global: fn, instruction: call });
}

export const wrapCalledKernels: Pass = {
  name: 'wrap-called-kernels',
  requires: ['import-builtins'],
  guarantees: "No kernel is called: a called one's body is a function, which the kernel calls too.",
  isGate: true,
  needsWholeModule: ({ module }) => module.functions.some(callsKernel),
  start({ module }) {
    if (module.functions.some(callsKernel)) return void wrapKernels(module);
    return (fn) => forEachInstruction(fn, (call) => refuseLateCall(module, fn, call), CALLS);
  },
};
