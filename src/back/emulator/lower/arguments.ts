// A kernel's arguments become loads from `Address.Arguments`, and whatever is passed by value becomes a copy.

import { byValueType } from '../../../front/argument-structs.ts';
import { withSourceName } from '../../../front/builtins/source-names.ts';
import { metadataInt, metadataOperands } from '../../../ir/annotation.ts';
import { Builder } from '../../../ir/builder.ts';
import { Fact } from '../../../ir/facts.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { alignUp } from '../../../ir/layout.ts';
import { Block, type IrFunction, type Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { forEachInstruction } from '../../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../../ir/type.ts';
import type { Argument, Value } from '../../../ir/value.ts';
import { argumentsOf } from '../../../shader/abi/describe-arguments.ts';
import { OPENCL_STD } from '../../../spirv/grammar.ts';
import type { EntryPoint } from '../../../target/reflection.ts';
import type { CompiledArgument, KernelInterface } from '../compiled.ts';
import { at, hostCallOf, Space, withLabel } from '../host-calls.ts';
import { Address } from '../machine.ts';
import { elementOf } from '../variables.ts';

export const INTERFACE = new Fact<KernelInterface>('emulator-interface');

const SLOT_BYTES = 8;
const DERIVATIONS = opcodeSet(Opcode.GetElementPtr, Opcode.AddrSpaceCast, Opcode.Phi, Opcode.Select);
const ADDRESS_STEPS = opcodeSet(Opcode.GetElementPtr);

function withoutCasts(value: Value): Value {
  return value.kind === 'instruction' && value.op === Opcode.AddrSpaceCast ? withoutCasts(value.operands[0]) : value;
}

/** The largest type that the function indexes each pointer as. */
function indexedTypes({ layout }: Module, fn: IrFunction): Map<Value, Type> {
  const found = new Map<Value, Type>();
  forEachInstruction(
    fn,
    ({ operands, elementType }) => {
      const base = withoutCasts(operands[0]);
      const known = found.get(base);
      if (base.kind !== 'argument' || !elementType) return;
      if (!known || layout.sizeOf(known) < layout.sizeOf(elementType)) found.set(base, elementType);
    },
    ADDRESS_STEPS,
  );
  return found;
}

function usersOfPointers(fn: IrFunction): Map<Value, Instruction[]> {
  const users = new Map<Value, Instruction[]>();
  forEachInstruction(fn, (user) => {
    for (const operand of user.operands) {
      if (operand.type.kind === 'pointer' && !users.get(operand)?.push(user)) users.set(operand, [user]);
    }
  });
  return users;
}

function isOnlyRead(argument: Argument, users: ReadonlyMap<Value, readonly Instruction[]>): boolean {
  const derived = new Set<Value>([argument]);
  for (const pointer of derived) {
    for (const user of users.get(pointer) ?? []) {
      const { op, subop, type } = user;
      const isVectorLoad = op === Opcode.OpenClStd && OPENCL_STD.nameOf(subop).startsWith('vload');
      if (DERIVATIONS[op] && type.kind === 'pointer') derived.add(user);
      else if (op !== Opcode.Load && op !== Opcode.ICmp && !isVectorLoad && !hostCallOf(user)) return false;
    }
  }
  return true;
}

/** `replacementOf` builds at the start of the function. */
function replaceArguments(
  module: Module,
  fn: IrFunction,
  replacementOf: (argument: Argument, builder: Builder) => Value,
): void {
  const builder = new Builder(module, fn);
  const prologue = new Block();
  builder.block = prologue;
  const replacements = fn.arguments.map((argument) => replacementOf(argument, builder));
  forEachInstruction(fn, ({ operands }) => {
    for (const [index, operand] of operands.entries()) {
      if (operand.kind === 'argument') operands[index] = replacements[operand.id];
    }
  });
  const [entry] = fn.blocks;
  const firstOther = entry.instructions.findIndex(({ op }) => op !== Opcode.Alloca);
  entry.instructions = entry.instructions.toSpliced(firstOther, 0, ...prologue.instructions);
}

function copyOf(argument: Argument, type: Type, source: Value, builder: Builder): Value {
  const align = Math.max(builder.module.layout.alignOf(type), Number(argument.attributes.get('align') ?? 1));
  const copy = withLabel(builder.alloca(type, align), argument.name);
  builder.store(builder.load(type, source, 1), copy);
  return builder.cast(Opcode.AddrSpaceCast, copy, argument.type);
}

function entryPointOf(module: Module, kernel: IrFunction): EntryPoint {
  const [x, y = 1, z = 1] = metadataOperands(kernel.metadata.get('reqd_work_group_size')).map(metadataInt);
  const { subGroupSize } = kernel.requires;
  return withSourceName({
    name: kernel.name,
    executionModel: 'Kernel',
    ...(x && { workGroupSize: [x, y, z] as const }),
    ...(subGroupSize && { subGroupSize }),
    arguments: argumentsOf(module, kernel),
    bindings: [],
  });
}

function lowerKernelArguments(module: Module, kernel: IrFunction): void {
  const { layout, types } = module;
  const indexed = indexedTypes(module, kernel);
  const users = usersOfPointers(kernel);
  const placed: CompiledArgument[] = [];
  let end = 0;
  replaceArguments(module, kernel, (argument, builder) => {
    const passed = byValueType(argument);
    const element = indexed.get(argument);
    const pointer = at(builder, Address.Arguments + end, Space.Fixed);
    placed.push({
      offset: end,
      isConstant: addressSpaceOf(argument.type) === AddressSpace.Constant,
      isOnlyRead: isOnlyRead(argument, users),
      element: element && elementOf(element, layout),
    });
    end += alignUp(layout.sizeOf(passed ?? argument.type), SLOT_BYTES);
    return passed ? copyOf(argument, passed, pointer, builder) : builder.load(argument.type, pointer);
  });
  const most = Address.Variables - Address.Arguments;
  if (end > most) unsupported(`the arguments take more than the emulator's limit of ${most} bytes`);
  INTERFACE.set(kernel, { entry: entryPointOf(module, kernel), arguments: placed });
  kernel.arguments = [];
  kernel.functionType = types.function(kernel.functionType.result, []);
}

/** Requires that no kernel is called. */
export function lowerArguments(module: Module, fn: IrFunction): void {
  if (fn.isKernel) lowerKernelArguments(module, fn);
  else if (fn.arguments.some(byValueType)) {
    replaceArguments(module, fn, (argument, builder) => {
      const passed = byValueType(argument);
      return passed ? copyOf(argument, passed, argument, builder) : argument;
    });
  }
}
