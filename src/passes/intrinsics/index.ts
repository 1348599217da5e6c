// Lowers LLVM's target-independent intrinsics and its atomic instructions to plain IR and canonical instructions.
// Requires ordered blocks, and keeps them so. The code that it makes may have any type: legalization comes after.
import { orderBlocks } from '../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import type { FunctionStep, Pass } from '../../pipeline/pass.ts';
import type { OpenClStd } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { isMissingAtomic, lowerAtomic, lowerMissingAtomic } from './atomics.ts';
import { findIntrinsic } from './catalogue.ts';
import { isBFloat } from './float.ts';
import { applyIntrinsic, fitsSignature, hasStandardWidth, type Intrinsic } from './intrinsic.ts';
import { endsAfterCall, leaveFunction, TRAP_INTRINSICS } from './trap.ts';

const LOWERED = opcodeSet(
  Opcode.Unreachable,
  Opcode.Load,
  Opcode.Store,
  Opcode.Fence,
  Opcode.CmpXchg,
  Opcode.AtomicRmw,
  Opcode.Call,
  Opcode.Spirv,
);

interface Declared {
  readonly intrinsic: Intrinsic;
  /** Set if its calls are this OpenCL.std instruction as they stand, which most calls in real code are. */
  readonly equivalent: OpenClStd | undefined;
}

class IntrinsicLowering {
  private readonly module: Module;
  private readonly environment: TargetEnvironment;
  private readonly keptPrefixes: readonly string[];
  /** Null for a function that stays a call. */
  private readonly declared = new Map<IrFunction, Declared | null>();

  constructor(module: Module, environment: TargetEnvironment, keptPrefixes: readonly string[]) {
    this.module = module;
    this.environment = environment;
    this.keptPrefixes = keptPrefixes;
    module.functions = module.functions.filter((fn) => !fn.isDeclaration || !this.lookUp(fn));
  }

  lower(fn: IrFunction): void {
    const deadEnds: Instruction[] = [];
    let needsRewrite = false;
    for (const block of fn.blocks) {
      const { instructions } = block;
      if (endsAfterCall(block)) deadEnds.push(block.terminator);
      for (let index = 0; index < instructions.length; index++) {
        const instruction = instructions[index];
        if (LOWERED[instruction.op] && !this.convertInPlace(instruction))
          needsRewrite ||= this.needsLowering(instruction);
      }
    }
    if (needsRewrite || deadEnds.length > 0) this.rewrite(fn, new Set(deadEnds));
  }

  private lookUp(fn: IrFunction | undefined): Declared | null {
    if (!fn) return null;
    let declared = this.declared.get(fn);
    if (declared === undefined) {
      declared = this.classify(fn);
      this.declared.set(fn, declared);
    }
    return declared;
  }

  private classify({ name, functionType: { result }, arguments: parameters }: IrFunction): Declared | null {
    if (!name.startsWith('llvm.')) return null;
    const known = findIntrinsic(name);
    if (!known && this.keptPrefixes.some((prefix) => name.startsWith(prefix))) return null;
    const refusal: Intrinsic = ['?:*', () => unsupported(`the intrinsic ${name} has no equivalent in SPIR-V`)];
    const fits =
      known &&
      hasStandardWidth(result) &&
      !isBFloat(result) &&
      known[2] !== undefined &&
      fitsSignature(known[0], result, parameters);
    return { intrinsic: known ?? refusal, equivalent: fits ? (known[2] as OpenClStd) : undefined };
  }

  private needsLowering(instruction: Instruction): boolean {
    const { op } = instruction;
    if (op === Opcode.Call) return this.lookUp(calledFunction(instruction)) !== null;
    if (op === Opcode.Spirv) return isMissingAtomic(instruction, this.environment);
    return instruction.atomic !== undefined;
  }

  private convertInPlace(call: Instruction): boolean {
    const callee = calledFunction(call);
    const equivalent = this.lookUp(callee)?.equivalent;
    if (equivalent === undefined || call.elementType !== callee?.functionType) return false;
    call.op = Opcode.OpenClStd;
    call.subop = equivalent;
    call.operands.pop();
    call.elementType = undefined;
    return true;
  }

  private rewrite(fn: IrFunction, deadEnds: ReadonlySet<Instruction>): void {
    const { environment } = this;
    let hasTrap = false;
    const lower: Rewrite = (instruction, builder) => {
      if (instruction.op === Opcode.Unreachable && deadEnds.has(instruction)) return leaveFunction(builder);
      if (!this.needsLowering(instruction)) return undefined;
      if (instruction.op === Opcode.Spirv) return lowerMissingAtomic(instruction, builder, environment);
      const intrinsic = this.lookUp(calledFunction(instruction))?.intrinsic;
      if (!intrinsic) return lowerAtomic(instruction, builder, environment);
      hasTrap ||= intrinsic === TRAP_INTRINSICS.trap;
      const args = callArguments(instruction);
      return applyIntrinsic(intrinsic, { builder, environment, instruction, type: instruction.type, args });
    };
    rewriteFunction(this.module, fn, lower, LOWERED);
    if (hasTrap) orderBlocks(fn);
  }
}

/**
 * Removes the declarations at once, and gives the step that each function must then take. An unknown intrinsic with
 * one of the prefixes stays a call.
 */
export function intrinsicLowering(
  module: Module,
  environment: TargetEnvironment,
  keptPrefixes: readonly string[] = [],
): FunctionStep {
  const lowering = new IntrinsicLowering(module, environment, keptPrefixes);
  return (fn) => lowering.lower(fn);
}

/** `keptPrefixes` are those of the intrinsics that the back end deals with by itself. */
export function lowerIntrinsics(keptPrefixes: readonly string[] = []): Pass {
  return {
    name: 'lower-intrinsics',
    requires: ['import-builtins', 'import-annotations', 'write-addresses-late', 'lower-shader-intrinsics', 'inline'],
    guarantees: "LLVM's intrinsics and atomic instructions are plain IR and canonical instructions, of any type.",
    start: ({ module, environment, options }) =>
      intrinsicLowering(module, environment, [...keptPrefixes, ...(options.allowUnknownIntrinsics ?? [])]),
  };
}
