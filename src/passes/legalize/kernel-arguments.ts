// The host passes a kernel's arguments as bytes, laid out as in memory. One whose type is not plain becomes the
// integer of its size if there is one, and else a `byval` pointer to a struct, since drivers take no other kind.
import { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { forEachInstruction, rewriteMatching } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import { newArgument, type Value } from '../../ir/value.ts';
import type { Legality } from './legality.ts';

function passedType(type: Type, legality: Legality): Type {
  const { types, layout } = legality.module;
  // A float that the target lacks becomes the right integer anyway.
  if (legality.isPlain(type) || (type.kind === 'float' && type.bits <= 64)) return type;
  return type.kind === 'int' && type.bits <= 64 ? types.int(layout.sizeOf(type) * 8) : types.pointer(0);
}

function changeParameters(kernel: IrFunction, legality: Legality): void {
  const { module } = legality;
  const builder = new Builder(module, kernel);
  builder.block = kernel.blocks[0];
  const body = builder.block.instructions.splice(0);
  const values = new Map<Value, Value>();
  kernel.arguments = kernel.arguments.map((old) => {
    const type = passedType(old.type, legality);
    if (type === old.type) return old;
    const argument = Object.assign(newArgument(type, old.id), old, { type });
    if (type.kind === 'pointer') argument.attributes = new Map([['byval', module.types.struct([old.type])]]);
    values.set(old, type.kind === 'pointer' ? builder.load(old.type, argument) : builder.resize(argument, old.type));
    return argument;
  });
  builder.block.instructions = builder.block.instructions.concat(body);
  forEachInstruction(kernel, (instruction) => {
    instruction.operands = instruction.operands.map((operand) => values.get(operand) ?? operand);
  });
  kernel.functionType = module.types.function(
    kernel.functionType.result,
    kernel.arguments.map(({ type }) => type),
  );
}

function passArguments(call: Instruction, builder: Builder): undefined {
  const { functionType } = calledFunction(call) as IrFunction;
  call.elementType = functionType;
  call.operands = call.operands.map((value, index) => {
    const type = functionType.parameters[index] ?? value.type;
    if (type === value.type) return value;
    if (type.kind === 'int') return builder.resize(value, type);
    const copy = builder.alloca(value.type);
    builder.store(value, copy);
    return copy;
  });
}

export function hasIllegalArguments(fn: IrFunction, legality: Legality): boolean {
  return fn.isKernel && fn.arguments.some(({ type }) => passedType(type, legality) !== type);
}

export function legalizeKernelArguments(legality: Legality): void {
  const { module } = legality;
  const kernels = module.definitions.filter((fn) => hasIllegalArguments(fn, legality));
  if (kernels.length === 0) return;
  for (const kernel of kernels) changeParameters(kernel, legality);
  const changed = new Set<IrFunction | undefined>(kernels);
  rewriteMatching(module, (instruction) => changed.has(calledFunction(instruction)), passArguments);
}
