// Lowers LLVM's target-independent intrinsics and its atomic instructions to plain IR and canonical instructions.
// Requires ordered blocks, and keeps them so. The code that it makes may have any type: legalization comes after.
import type { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { isMissingAtomic, lowerAtomic, lowerMissingAtomic } from './atomics.ts';
import { findIntrinsic } from './catalogue.ts';
import { applyIntrinsic, type Intrinsic } from './intrinsic.ts';
import { endsAfterCall, leaveFunction, TRAP_INTRINSICS } from './trap.ts';

export interface IntrinsicOptions {
  /** Unknown intrinsics stay as calls of imported functions: all of them, or those with one of these prefixes. */
  readonly allowUnknown?: boolean | readonly string[];
}

/** By declaration. An intrinsic that stays a call has no entry. */
function intrinsicsOf(module: Module, kept: readonly string[]): Map<IrFunction | undefined, Intrinsic> {
  const declarations = module.functions.filter((fn) => fn.isDeclaration && fn.name.startsWith('llvm.'));
  const intrinsics = new Map<IrFunction | undefined, Intrinsic>();
  for (const fn of declarations) {
    const known = findIntrinsic(fn.name);
    const refusal: Intrinsic = ['?:*', () => unsupported(`the intrinsic ${fn.name} has no equivalent in SPIR-V`)];
    if (known || !kept.some((prefix) => fn.name.startsWith(prefix))) intrinsics.set(fn, known ?? refusal);
  }
  return intrinsics;
}

export function lowerIntrinsics(module: Module, environment: TargetEnvironment, options: IntrinsicOptions = {}): void {
  const allowed = options.allowUnknown === true ? ['llvm.'] : options.allowUnknown || [];
  const intrinsics = intrinsicsOf(module, environment.api === 'vulkan' ? ['llvm.spv.', ...allowed] : allowed);
  const needsLowering = (instruction: Instruction): boolean => {
    if (instruction.op === Opcode.Call) return intrinsics.has(calledFunction(instruction));
    if (instruction.op === Opcode.Spirv) return isMissingAtomic(instruction, environment);
    return instruction.atomic !== undefined;
  };
  for (const fn of module.definitions) {
    const deadEnds = new Set(fn.blocks.filter(endsAfterCall).map((block) => block.terminator));
    if (deadEnds.size === 0 && !someInstruction(fn, needsLowering)) continue;
    let hasTrap = false;
    rewriteFunction(module, fn, (instruction: Instruction, builder: Builder): Value | null | undefined => {
      if (instruction.op === Opcode.Unreachable && deadEnds.has(instruction)) return leaveFunction(builder);
      if (!needsLowering(instruction)) return undefined;
      if (instruction.op === Opcode.Spirv) return lowerMissingAtomic(instruction, builder, environment);
      const intrinsic = intrinsics.get(calledFunction(instruction));
      if (!intrinsic) return lowerAtomic(instruction, builder, environment);
      hasTrap ||= intrinsic === TRAP_INTRINSICS.trap;
      const args = callArguments(instruction);
      return applyIntrinsic(intrinsic, { builder, environment, instruction, type: instruction.type, args });
    });
    if (hasTrap) orderBlocks(fn);
  }
  module.functions = module.functions.filter((fn) => !intrinsics.has(fn));
}
