// Makes every call direct, and inlines nearly all. Only a kernel can wait, and only its variables are checked one by one.

import { CallWalk, calleeOf } from '../../../analysis/calls.ts';
import type { Builder } from '../../../ir/builder.ts';
import { isConstant } from '../../../ir/constant.ts';
import { buildIfElse } from '../../../ir/control.ts';
import { callArguments, calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { forEachInstruction, instructionCount, rewriteMatching, someInstruction } from '../../../ir/rewrite.ts';
import type { Value } from '../../../ir/value.ts';
import { constantMapper } from '../../../passes/legalize/constant-expressions.ts';
import { expandCalls } from '../../../passes/optimize/expand-calls.ts';
import { callHost } from '../host-calls.ts';
import { Fault } from '../machine.ts';
import { isCollective } from './collectives.ts';

/** Of all the copies of one function together. */
const MOST_INLINED = 50_000;
/** Even, since C++ marks a pointer to a virtual member with its lowest bit. */
const FUNCTION_SPACING = 16;

function isIndirectCall(instruction: Instruction): boolean {
  return instruction.op === Opcode.Call && !calledFunction(instruction) && instruction.operands.at(-1)?.kind !== 'asm';
}

/** A function's address becomes a number, and a call through one chooses among the functions that fit it. */
export function resolveIndirectCalls(module: Module): void {
  const { constants, types } = module;
  const addresses = new Map<IrFunction, number>();
  const numbered = constantMapper(module, (part) => {
    if (part.kind !== 'function') return part;
    addresses.set(part, FUNCTION_SPACING * (addresses.size + 1));
    return constants.expression(Opcode.IntToPtr, part.type, [constants.i32(addresses.get(part) as number)]);
  });
  for (const variable of module.variables) variable.initializer &&= numbered(variable.initializer);
  for (const fn of module.definitions) {
    forEachInstruction(fn, (instruction) => {
      const { operands } = instruction;
      const count = operands.length - (calledFunction(instruction) ? 1 : 0);
      for (const [index, operand] of operands.entries()) {
        if (index < count && isConstant(operand)) operands[index] = numbered(operand);
      }
    });
  }
  rewriteMatching(module, isIndirectCall, (call, builder) => {
    const address = builder.cast(Opcode.PtrToInt, call.operands.at(-1) as Value, types.i32);
    const fitting = [...addresses].filter(([fn]) => !fn.isDeclaration && fn.functionType === call.elementType);
    return callOneOf(fitting, address, call, builder)[0] ?? null;
  });
}

function callOneOf(callees: [IrFunction, number][], address: Value, call: Instruction, builder: Builder): Value[] {
  const resultOf = (value: () => Value): Value[] => [value()].filter(() => call.type.kind !== 'void');
  if (callees.length === 0) {
    callHost(builder, 'fault', builder.types.void, [Fault.BadCall]);
    return resultOf(() => builder.constants.zero(call.type));
  }
  const [[callee, own], ...others] = callees;
  return buildIfElse(
    builder,
    builder.compare(Predicate.Eq, address, own),
    () => resultOf(() => builder.call(callee, callArguments(call))),
    () => callOneOf(others, address, call, builder),
  );
}

/** A function stays if it is recursive, or if its copies would be too many and it never waits. No kernel is called. */
export function inlineCalls(module: Module): void {
  const groups = new CallWalk().from(module.definitions.filter(({ isKernel }) => isKernel));
  const callCounts = new Map<IrFunction, number>();
  for (const callee of groups.flat().flatMap(({ calls }) => calls.map(calleeOf))) {
    callCounts.set(callee, (callCounts.get(callee) ?? 0) + 1);
  }
  const inlined = new Map<IrFunction, number>();
  const waiting = new Set<IrFunction>();
  for (const group of groups) {
    for (const { fn, calls } of group) {
      const callees = calls.map(calleeOf);
      const size = callees.reduce((sum, callee) => sum + (inlined.get(callee) ?? 0), instructionCount(fn));
      const copies = callCounts.get(fn) ?? 0;
      if (someInstruction(fn, isCollective) || callees.some((callee) => waiting.has(callee))) waiting.add(fn);
      const isRecursive = group.length > 1 || callees.includes(fn);
      if (!isRecursive && (waiting.has(fn) || copies === 1 || size * copies <= MOST_INLINED)) inlined.set(fn, size);
    }
  }
  for (const { fn, calls } of groups.flat()) {
    const stays = fn.isKernel || !inlined.has(fn);
    if (stays && calls.some((call) => inlined.has(calleeOf(call)))) expandCalls(module, fn, inlined);
  }
}
