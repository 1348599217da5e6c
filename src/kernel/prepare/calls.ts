// Calls that LLVM allows and SPIR-V does not: through the wrong signature, and to a kernel.
import { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { CallingConvention, Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteMatching } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

/** The function behind a call's casts and aliases. */
function ultimateCallee(call: Instruction): IrFunction | undefined {
  let callee = call.operands[call.operands.length - 1];
  const seen = new Set<Value>();
  while (callee.kind !== 'function' && !seen.has(callee)) {
    seen.add(callee);
    if (callee.kind === 'alias') callee = callee.aliasee;
    else if (callee.kind !== 'expression' && callee.kind !== 'instruction') break;
    else if (callee.op === Opcode.BitCast || callee.op === Opcode.AddrSpaceCast) callee = callee.operands[0];
  }
  return callee.kind === 'function' ? callee : undefined;
}

export function isMismatched(call: Instruction): boolean {
  if (call.op !== Opcode.Call) return false;
  const direct = calledFunction(call);
  if (!direct) return ultimateCallee(call) !== undefined;
  return call.elementType !== direct.functionType || (direct.functionType.variadic && !direct.isDeclaration);
}

/** The value as the other side of a call would see it in a register or on the stack. */
function reinterpret(builder: Builder, value: Value | undefined, type: Type): Value {
  if (!value || value.type.kind === 'void') return builder.constants.undef(type);
  const from = value.type;
  if (from === type) return value;
  if (from.kind === 'int' && type.kind === 'int') return builder.resize(value, type);
  if (from.kind === 'pointer' && type.kind === 'pointer') return builder.cast(Opcode.AddrSpaceCast, value, type);
  if (from.kind === 'pointer' && type.kind === 'int') return builder.cast(Opcode.PtrToInt, value, type);
  if (from.kind === 'int' && type.kind === 'pointer') return builder.cast(Opcode.IntToPtr, value, type);
  const { layout } = builder.module;
  const larger = layout.sizeOf(from) > layout.sizeOf(type) ? from : type;
  const slot = builder.alloca(larger, Math.max(layout.alignOf(from), layout.alignOf(type)));
  builder.store(value, slot);
  return builder.load(type, slot);
}

/** Afterwards every call of a known function names it, and has its signature. */
export function matchCallSignatures(module: Module): void {
  rewriteMatching(module, isMismatched, (call, builder) => {
    const callee = ultimateCallee(call) as IrFunction;
    const { parameters, variadic } = callee.functionType;
    const args = callArguments(call);
    // A definition that reads its variable arguments is refused there.
    const extra = variadic && callee.isDeclaration ? args.slice(parameters.length) : [];
    const fixed = parameters.map((type, index) => reinterpret(builder, args[index], type));
    const result = builder.call(callee, fixed.concat(extra));
    result.name = call.name;
    return call.type.kind === 'void' ? null : reinterpret(builder, result, call.type);
  });
}

/** An entry point may not be called, so a called kernel's body moves to a function that the kernel calls too. */
export function wrapCalledKernels(module: Module): void {
  const bodies = new Map<IrFunction, IrFunction>();
  for (const fn of module.definitions) {
    forEachInstruction(fn, (call) => {
      const kernel = calledFunction(call);
      if (!kernel?.isKernel || kernel.isDeclaration) return;
      if (!bodies.has(kernel)) bodies.set(kernel, module.addFunction(`${kernel.name}.body`, kernel.functionType));
      call.operands[call.operands.length - 1] = bodies.get(kernel) as IrFunction;
      call.subop = CallingConvention.SpirFunction;
    });
  }
  for (const [kernel, body] of bodies) moveBody(module, kernel, body);
}

function moveBody(module: Module, kernel: IrFunction, body: IrFunction): void {
  [kernel.arguments, body.arguments] = [body.arguments, kernel.arguments];
  [kernel.blocks, body.blocks] = [body.blocks, kernel.blocks];
  body.linkage = 'internal';
  body.attributes = kernel.attributes;
  for (const argument of kernel.arguments) Object.assign(argument, body.arguments[argument.id]);
  const builder = new Builder(module, kernel);
  const result = builder.call(body, kernel.arguments);
  builder.ret(result.type.kind === 'void' ? undefined : result);
}
