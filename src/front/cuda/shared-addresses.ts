// On NVIDIA's GPUs a shared address fits 32 bits, and may be zero. Elsewhere it has more, and zero is null. So an
// integer that becomes such an address takes its high bits from a shared variable that has no other purpose.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { GlobalVariable, type Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { expandAnyExpressionsIn } from '../../passes/legalize/constant-expressions.ts';
import type { FunctionStep, Pass } from '../../pipeline/pass.ts';
import { dialectOf } from '../dialect.ts';

const INTEGERS_TO_POINTERS = opcodeSet(Opcode.IntToPtr);

function makesSharedAddress(value: Value): boolean {
  if (value.kind !== 'instruction' && value.kind !== 'expression') return false;
  if (value.op === Opcode.IntToPtr && value.type.kind === 'pointer' && value.type.addressSpace === AddressSpace.Local)
    return true;
  return value.operands.some((operand) => operand.kind === 'expression' && makesSharedAddress(operand));
}

function addAnchor(module: Module): GlobalVariable {
  const { types, constants } = module;
  const anchor = new GlobalVariable('volute.shared', types.pointer(AddressSpace.Local), types.array(types.i32, 0));
  anchor.initializer = constants.undef(anchor.valueType);
  anchor.linkage = 'internal';
  module.variables.push(anchor);
  return anchor;
}

function restoring(module: Module): FunctionStep {
  const { i32, i64 } = module.types;
  let anchor: GlobalVariable | undefined;
  const restore = (cast: Instruction, builder: Builder): undefined => {
    if (!makesSharedAddress(cast)) return;
    anchor ??= addAnchor(module);
    const near = builder.cast(Opcode.PtrToInt, anchor, i64);
    const distance = builder.sub(builder.resize(cast.operands[0], i32), builder.resize(near, i32));
    cast.operands[0] = builder.add(near, builder.resize(distance, i64, true));
  };
  return (fn) => {
    if (!someInstruction(fn, makesSharedAddress)) return;
    expandAnyExpressionsIn(module, fn);
    rewriteFunction(module, fn, restore, INTEGERS_TO_POINTERS);
  };
}

export const restoreSharedAddresses: Pass = {
  name: 'restore-shared-addresses',
  requires: ['import-builtins'],
  guarantees: "In NVIDIA's IR, an integer that becomes a shared pointer need have only the address's low 32 bits.",
  start: ({ module }) => (dialectOf(module) === 'nvptx' ? restoring(module) : undefined),
};
