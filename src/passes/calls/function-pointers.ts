// A call through a pointer becomes a choice among the functions of its type whose address the module takes, and
// traps for any other. A call that has no such function is left to be refused.
import { functionBehind } from '../../analysis/calls.ts';
import { addressSumOf } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constant.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { CALLS, Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { memberCount, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { buildTrap } from '../intrinsics/trap.ts';
import { removeUnusedGlobals } from '../optimize/unused-globals.ts';
import { FunctionNumbers } from './function-numbers.ts';
import { matchCallSignatures } from './mismatched-calls.ts';

/** OpenCL C calls its blocks directly, and enqueues them by name. */
function isPointedTo(value: Value): boolean {
  if (value.kind === 'int' || value.kind === 'float') return false;
  const fn = isConstant(value) ? functionBehind(value) : undefined;
  if (fn) return !fn.name.includes('_block_invoke');
  if (value.kind === 'composite') return value.elements.some(isPointedTo);
  return value.kind === 'expression' && value.operands.some(isPointedTo);
}

/** How many of the first operands stay within the module. A builtin or an import needs the function itself. */
function valueCount(instruction: Instruction): number {
  const { op, operands } = instruction;
  if (op !== Opcode.Call) return operands.length;
  return calledFunction(instruction)?.isDeclaration ? 0 : operands.length - 1;
}

function takesAddress(instruction: Instruction): boolean {
  const { operands } = instruction;
  for (let index = valueCount(instruction) - 1; index >= 0; index--) {
    if (operands[index].kind !== 'instruction' && isPointedTo(operands[index])) return true;
  }
  return false;
}

/** LLVM's own lists are no part of the program. */
function programVariables({ variables }: Module): Module['variables'] {
  return variables.filter(
    ({ name, initializer }) => !name.startsWith('llvm.') && initializer && isPointedTo(initializer),
  );
}

/** A library's pointers are for other modules to call, which a number is of no use to. */
export function takesFunctionAddresses(module: Module): boolean {
  const { functions } = module;
  if (!functions.some((fn) => fn.isKernel) || functions.every((fn) => fn.isKernel || fn.isDeclaration)) return false;
  return programVariables(module).length > 0 || functions.some((fn) => someInstruction(fn, takesAddress));
}

/** For a pointer that is loaded as a virtual call loads it: the offset from a pointer that was loaded too. */
function slotOf(pointer: Value, { layout }: Module): number | undefined {
  const isA = (value: Value, op: Opcode): value is Instruction => value.kind === 'instruction' && value.op === op;
  if (!isA(pointer, Opcode.Load)) return undefined;
  const [address] = pointer.operands;
  if (!isA(address, Opcode.GetElementPtr)) return isA(address, Opcode.Load) ? 0 : undefined;
  const { offset, terms } = addressSumOf(address, layout);
  return terms.length === 0 && isA(address.operands[0], Opcode.Load) ? Number(offset) : undefined;
}

/** Inputs that are compiled together each have their own type for a struct that they share. */
function areAlike(first: Type, second: Type): boolean {
  if (first === second || first.kind !== second.kind) return first === second;
  const partsOf = (type: Type): readonly Type[] => {
    if (type.kind === 'function') return [type.result, ...type.parameters];
    return type.kind === 'struct' ? type.members : type.kind === 'array' ? [type.element] : [];
  };
  const [ours, theirs] = [first, second].map(partsOf);
  const hasSameCount = ours.length === theirs.length && memberCount(first) === memberCount(second);
  return ours.length > 0 && hasSameCount && ours.every((part, index) => areAlike(part, theirs[index]));
}

function targetsOf(call: Instruction, module: Module, { numbers, free, virtualSlots }: FunctionNumbers): IrFunction[] {
  const slot = slotOf(call.operands[call.operands.length - 1], module);
  const mayBeThere = (fn: IrFunction): boolean =>
    slot === undefined || free.has(fn) || virtualSlots.get(fn)?.has(slot) === true;
  return [...numbers.keys()].filter(
    (fn) =>
      areAlike(fn.functionType, call.elementType as Type) && !/^__cxa_\w+_virtual$/.test(fn.name) && mayBeThere(fn),
  );
}

function dispatch(call: Instruction, builder: Builder, numbers: FunctionNumbers): Value | null | undefined {
  const { types, constants, module } = builder;
  const pointer = call.operands[call.operands.length - 1];
  const targets = pointer.kind === 'function' || pointer.kind === 'asm' ? [] : targetsOf(call, module, numbers);
  if (targets.length === 0) return undefined;
  // A cast between address spaces may change the high bits.
  const number = builder.cast(Opcode.PtrToInt, pointer, types.i32);
  const [unknown, merge] = [new Block(), new Block()];
  const arms = targets.map(() => new Block());
  const cases = targets.map((fn) => constants.i32(numbers.numbers.get(fn) as number));
  builder.emit(Opcode.Switch, types.void, [number, ...cases]).targets = [unknown, ...arms];
  builder.enter(unknown);
  buildTrap(builder);
  const results = targets.map((fn, index) => {
    builder.enter(arms[index]);
    const result = builder.append(call.copy(call.type, [...callArguments(call), fn]));
    result.subop = fn.callingConvention;
    builder.branch(merge);
    return result;
  });
  builder.enter(merge);
  return call.type.kind === 'void' ? null : builder.phi(call.type, results, arms);
}

export function lowerFunctionPointers(module: Module): void {
  const numbers = new FunctionNumbers(module);
  const { definitions } = module;
  const nameCallee = ({ operands }: Instruction): void => {
    const last = operands.length - 1;
    operands[last] = functionBehind(operands[last]) ?? operands[last];
  };
  for (const variable of programVariables(module)) numbers.replaceInitializer(variable);
  for (const fn of definitions) {
    forEachInstruction(fn, nameCallee, CALLS);
    forEachInstruction(fn, (instruction) => {
      const { operands } = instruction;
      for (let index = 0; index < valueCount(instruction); index++) {
        const operand = operands[index];
        if (isConstant(operand) && isPointedTo(operand)) operands[index] = numbers.replaceIn(operand);
      }
    });
  }
  for (const fn of definitions) {
    rewriteFunction(module, fn, (call, builder) => dispatch(call, builder, numbers), CALLS);
    matchCallSignatures(module, fn);
  }
  // A destructor that only its table named may call a `delete` that no device has.
  removeUnusedGlobals(module);
}
