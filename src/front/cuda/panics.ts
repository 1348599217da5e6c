// Panics, in code that has no run-time library to report them: each becomes a trap.
// Rust and C only declare theirs. Zig defines its own, and formats the message through function pointers.

import { withCallers } from '../../analysis/calls.ts';
import { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { declareIntrinsic } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { isExported, removeUnusedGlobals } from '../../passes/optimize/unused-globals.ts';
import { dialectOf, entryPointsOf } from '../dialect.ts';
import { ASSERTION } from './printf.ts';

function neverReturns({ attributes }: IrFunction): boolean {
  return attributes.has('noreturn');
}

function isIndirectCall(instruction: Instruction): boolean {
  const callee = instruction.operands.at(-1);
  return instruction.op === Opcode.Call && !calledFunction(instruction) && callee?.kind !== 'asm';
}

function findPanics(module: Module): IrFunction[] {
  // CUDA's assertion prints its message first, where it is called.
  const prints = ({ name, isDeclaration }: IrFunction): boolean =>
    name === ASSERTION && isDeclaration && dialectOf(module) === 'nvptx';
  const candidates = module.functions.filter(
    (fn) => neverReturns(fn) && !prints(fn) && !/^llvm\.|__spirv_/.test(fn.name),
  );
  if (candidates.length === 0) return [];
  // A handler that can be compiled is kept, and so is one that only calls a handler which cannot.
  const indirect = module.functions.filter((fn) => someInstruction(fn, isIndirectCall));
  const inexpressible = withCallers(module, indirect, (callee) => !neverReturns(callee));
  return candidates.filter((fn) => fn.isDeclaration || (fn.attributes.has('cold') && inexpressible.has(fn)));
}

export function trapAtPanics(module: Module): void {
  const panics = findPanics(module);
  if (panics.length === 0) return;
  const trap = declareIntrinsic(module, 'llvm.trap', module.types.function(module.types.void, []));
  for (const fn of panics) {
    fn.blocks = [];
    fn.linkage = 'internal';
    const builder = new Builder(module, fn);
    builder.call(trap, []);
    builder.emit(Opcode.Unreachable, module.types.void, []);
  }
  // NVPTX may still name its kernels in metadata alone.
  const kernels = new Set<GlobalValue>(entryPointsOf(module));
  removeUnusedGlobals(module, (global) => isExported(global) || kernels.has(global));
}
