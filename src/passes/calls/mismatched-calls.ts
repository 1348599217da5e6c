// Calls through the wrong signature, which LLVM allows and SPIR-V does not.
import { ultimateCallee } from '../../analysis/calls.ts';
import type { Builder } from '../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { DataLayout } from '../../ir/layout.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { isAggregate, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { removeDeadCode } from '../optimize/dead-code.ts';
import { hasVariadics } from './variadics.ts';

/** Whether the call has the function's result and starts with its parameters. */
export function passesParameters({ type, operands }: Instruction, { functionType }: IrFunction): boolean {
  const { result, parameters, variadic } = functionType;
  const extra = operands.length - 1 - parameters.length;
  if (type !== result || extra < 0 || (extra > 0 && !variadic)) return false;
  return parameters.every((parameter, index) => operands[index].type === parameter);
}

/** Whether one type is another way to write the other, as when two modules name one struct differently. */
function isInterchangeable(layout: DataLayout, first: Type, second: Type): boolean {
  if (first === second) return true;
  const isAddressOrAggregate = (type: Type): boolean => type.kind === 'pointer' || isAggregate(type);
  return (
    (isAddressOrAggregate(first) || isAddressOrAggregate(second)) && layout.sizeOf(first) === layout.sizeOf(second)
  );
}

/** Where no function of the module starts a `va_list`, a definition has no use for its variable arguments. */
function mayReadMore(module: Module, callee: IrFunction): boolean {
  return callee.functionType.variadic && (callee.isDeclaration || hasVariadics(module));
}

/** A call of a known function through another signature that passes the same data. Any other needs function pointers. */
function isMismatched(module: Module, call: Instruction): boolean {
  const { layout } = module;
  if (call.op !== Opcode.Call) return false;
  const direct = calledFunction(call);
  if (direct && passesParameters(call, direct)) {
    return call.operands.length > direct.arguments.length + 1 && !mayReadMore(module, direct);
  }
  const callee = ultimateCallee(call);
  if (!callee) return false;
  const { parameters, result } = callee.functionType;
  const args = callArguments(call);
  return (
    parameters.every((type, index) => index < args.length && isInterchangeable(layout, type, args[index].type)) &&
    (call.type.kind === 'void' || isInterchangeable(layout, result, call.type))
  );
}

function reinterpret(builder: Builder, value: Value, type: Type): Value {
  const from = value.type;
  if (from === type) return value;
  if (from.kind === 'pointer' && type.kind === 'pointer') return builder.cast(Opcode.AddrSpaceCast, value, type);
  if (from.kind === 'pointer' && type.kind === 'int') return builder.cast(Opcode.PtrToInt, value, type);
  if (from.kind === 'int' && type.kind === 'pointer') return builder.cast(Opcode.IntToPtr, value, type);
  const { layout } = builder.module;
  const slot = builder.alloca(type, Math.max(layout.alignOf(from), layout.alignOf(type)));
  builder.store(value, slot);
  return builder.load(type, slot);
}

function callDirectly(call: Instruction, builder: Builder): Value | null {
  const callee = ultimateCallee(call) as IrFunction;
  const { parameters } = callee.functionType;
  const args = callArguments(call);
  const extra = mayReadMore(builder.module, callee) ? args.slice(parameters.length) : [];
  const fixed = parameters.map((type, index) => reinterpret(builder, args[index], type));
  const result = builder.call(callee, fixed.concat(extra));
  result.name = call.name;
  result.attributes = call.attributes;
  return call.type.kind === 'void' ? null : reinterpret(builder, result, call.type);
}

export function matchCallSignatures(module: Module, fn: IrFunction): void {
  if (!someInstruction(fn, (call) => isMismatched(module, call))) return;
  rewriteFunction(module, fn, (call, builder) =>
    isMismatched(module, call) ? callDirectly(call, builder) : undefined,
  );
  // The casts of the callees would need function pointers.
  removeDeadCode(fn);
}
