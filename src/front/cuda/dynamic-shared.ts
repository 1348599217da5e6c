// `extern __shared__` memory of CUDA and HIP gets its size at launch. OpenCL does that with a `local` argument, so a
// kernel that uses such memory gains one as its last, and hands it on to the functions that need it.

import { withCallers } from '../../analysis/calls.ts';
import { globalsIn } from '../../analysis/uses.ts';
import { calledFunction, Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { AddressSpace } from '../../ir/type.ts';
import { type Argument, newArgument, type Value } from '../../ir/value.ts';

/** All such arrays start at the same address. */
function isDynamic(value: Value): boolean {
  return value.kind === 'variable' && !value.initializer && value.type.addressSpace === AddressSpace.Local;
}

function mentionsDynamic(value: Value): boolean {
  return globalsIn(value).some(isDynamic);
}

/** The constant as instructions on the argument. They go in `into`, which starts the function. */
function rebuild(value: Value, memory: Argument, into: Instruction[]): Value {
  if (isDynamic(value)) return memory;
  if (!mentionsDynamic(value)) return value;
  if (value.kind !== 'expression') return unsupported('dynamic shared memory cannot be part of a constant aggregate');
  const operands = value.operands.map((operand) => rebuild(operand, memory, into));
  const instruction = new Instruction(value.op, value.type, operands);
  instruction.subop = value.subop;
  instruction.elementType = value.elementType;
  instruction.indices = value.indices;
  into.push(instruction);
  return instruction;
}

function addParameter({ types }: Module, fn: IrFunction): void {
  const memory = newArgument(types.pointer(AddressSpace.Local), fn.arguments.length);
  memory.name = 'dynamic_shared';
  fn.arguments.push(memory);
  const { result, parameters, variadic } = fn.functionType;
  fn.functionType = types.function(result, [...parameters, memory.type], variadic);
}

export function passDynamicSharedMemory(module: Module): void {
  if (!module.variables.some(isDynamic)) return;
  const direct = module.functions.filter((fn) => someInstruction(fn, ({ operands }) => operands.some(mentionsDynamic)));
  const users = withCallers(module, direct);
  for (const fn of users) addParameter(module, fn);
  for (const fn of users) {
    const memory = fn.arguments[fn.arguments.length - 1];
    const prologue: Instruction[] = [];
    rewriteFunction(module, fn, (instruction) => {
      instruction.operands = instruction.operands.map((operand) => rebuild(operand, memory, prologue));
      const callee = calledFunction(instruction);
      if (!callee || !users.has(callee)) return undefined;
      instruction.operands.splice(callee.arguments.length - 1, 0, memory);
      instruction.elementType = callee.functionType;
      return undefined;
    });
    fn.blocks[0].instructions = [...prologue, ...fn.blocks[0].instructions];
  }
  module.variables = module.variables.filter((variable) => !isDynamic(variable));
}
