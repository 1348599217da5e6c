// Who refers to a module's globals.
import { callersOf } from '../../analysis/callers.ts';
import type { Constant } from '../../ir/constant.ts';
import { calledFunction } from '../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { FunctionType } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

/** Visits each global in a value, which may be a constant built of others. */
export function forEachGlobalIn(value: Value, visit: (global: GlobalValue) => void, seen = new Set<Constant>()): void {
  if (value.kind === 'variable' || value.kind === 'function' || value.kind === 'alias') visit(value);
  if ((value.kind !== 'composite' && value.kind !== 'expression') || seen.has(value)) return;
  seen.add(value);
  for (const part of value.kind === 'composite' ? value.elements : value.operands) forEachGlobalIn(part, visit, seen);
}

/** The globals whose address the code can come by, other than to call them. */
export function addressedGlobals(module: Module): Set<GlobalValue> {
  const addressed = new Set<GlobalValue>(
    module.variables.filter((variable) => variable.initializer && !variable.isModuleLocal),
  );
  const seen = new Set<Constant>();
  const add = (global: GlobalValue): void => void addressed.add(global);
  for (const fn of module.functions) {
    forEachInstruction(fn, (instruction) => {
      const { operands } = instruction;
      const count = operands.length - (calledFunction(instruction) ? 1 : 0);
      for (let index = 0; index < count; index++) {
        if (operands[index].kind !== 'instruction') forEachGlobalIn(operands[index], add, seen);
      }
    });
  }
  for (const alias of module.aliases) forEachGlobalIn(alias.aliasee, add, seen);
  for (const global of addressed) {
    if (global.kind === 'variable' && global.initializer) forEachGlobalIn(global.initializer, add, seen);
  }
  return addressed;
}

/** The functions, with all that call them at any depth, through the callees that `follows` takes. */
export function withCallers(
  module: Module,
  functions: Iterable<IrFunction>,
  follows: (callee: IrFunction) => boolean = () => true,
): Set<IrFunction> {
  const found = new Set(functions);
  if (found.size === 0) return found;
  const callers = callersOf(module);
  for (const fn of found) if (follows(fn)) for (const caller of callers.get(fn) ?? []) found.add(caller);
  return found;
}

export function declareIntrinsic(module: Module, name: string, type: FunctionType): IrFunction {
  return module.functions.find((fn) => fn.name === name) ?? module.addFunction(name, type);
}

/** Looks through casts and offsets. */
export function baseOf(pointer: Value): Value {
  let base = pointer;
  while (base.kind === 'instruction' || base.kind === 'expression') {
    if (base.op !== Opcode.AddrSpaceCast && base.op !== Opcode.BitCast && base.op !== Opcode.GetElementPtr) break;
    base = base.operands[0];
  }
  return base;
}
