// Removes `freeze`. SPIR-V has none, and drivers built on LLVM bring undef and poison back, so everything that a
// frozen value is computed from is given a definite result instead. That is a valid choice for its other users too.

import type { Builder } from '../../ir/builder.ts';
import { type Constant, isConstant, isUndefined } from '../../ir/constant.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Flag, isShift, Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { laneCount, scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionStep } from '../../pipeline/pass.ts';
import { constantMapper } from './constant-expressions.ts';

const POISON_FLAGS =
  Flag.NoUnsignedWrap | Flag.NoSignedWrap | Flag.Exact | Flag.Disjoint | Flag.NonNegative | Flag.NoNaNs | Flag.NoInfs;

const STARTS = opcodeSet(Opcode.Freeze, Opcode.Call, Opcode.Ret);

/**
 * Walks back from frozen values to memory and constants. It sees one function at a time, so a value that passes to
 * another counts as frozen, unless `noundef` promises that it is definite already.
 */
class FreezeRemover {
  private readonly module: Module;
  private readonly definite: (constant: Constant) => Constant;
  /** Without kernels, no function of the module is sure to be called by another. */
  private readonly hasKernels: boolean;
  private readonly seen = new Set<Instruction>();
  /** The instructions whose result is poison when an operand is out of range. */
  private readonly unbounded = new Set<Instruction>();
  private hasFreeze = false;

  constructor(module: Module) {
    this.module = module;
    this.definite = constantMapper(module, (part) => (isUndefined(part) ? module.constants.zero(part.type) : part));
    this.hasKernels = module.functions.some((fn) => fn.isKernel);
  }

  removeFrom(fn: IrFunction): void {
    const { seen, unbounded } = this;
    this.hasFreeze = false;
    forEachInstruction(fn, (instruction) => this.startAt(instruction, fn), STARTS);
    // The loop also meets what it adds.
    for (const instruction of seen) this.visit(instruction);
    if (this.hasFreeze || unbounded.size > 0) {
      rewriteFunction(this.module, fn, (instruction, builder) => {
        if (unbounded.has(instruction)) keepInBounds(instruction, builder);
        return instruction.op === Opcode.Freeze ? instruction.operands[0] : undefined;
      });
    }
    if (seen.size > 0) seen.clear();
    if (unbounded.size > 0) unbounded.clear();
  }

  private startAt(instruction: Instruction, fn: IrFunction): void {
    const callee = calledFunction(instruction);
    if (instruction.op === Opcode.Freeze) {
      this.hasFreeze = true;
      this.follow(instruction, 0);
    } else if (instruction.op === Opcode.Ret) {
      if (this.hasKernels && !fn.resultAttributes.has('noundef')) this.follow(instruction, 0);
    } else if (callee?.isDeclaration === false) {
      for (const { id, attributes } of callee.arguments) if (!attributes.has('noundef')) this.follow(instruction, id);
    }
  }

  private follow(user: Instruction, index: number): void {
    const operand = user.operands[index];
    if (operand === undefined || operand.type.kind === 'target') return;
    if (operand.kind === 'instruction') this.seen.add(operand);
    else if (isConstant(operand)) user.operands[index] = this.definite(operand);
  }

  private visit(instruction: Instruction): void {
    const { op, operands } = instruction;
    if (op === Opcode.Call || op === Opcode.Load || op === Opcode.Alloca) return;
    instruction.flags &= ~(POISON_FLAGS | Flag.InBounds);
    if (op === Opcode.ShuffleVector) instruction.indices = instruction.indices.map((lane) => Math.max(lane, 0));
    for (let index = 0; index < operands.length; index++) this.follow(instruction, index);
    const last = operands[operands.length - 1];
    const bound = boundOf(instruction);
    if (bound !== undefined && !(last.kind === 'int' && last.value < bound)) this.unbounded.add(instruction);
  }
}

export function freezeRemoval(module: Module): FunctionStep {
  const remover = new FreezeRemover(module);
  return (fn) => remover.removeFrom(fn);
}

/** What the last operand must stay below, for a shift or a lane access. */
function boundOf({ op, type, operands }: Instruction): number | undefined {
  if (op === Opcode.ExtractElement || op === Opcode.InsertElement) return laneCount(operands[0].type);
  // An odd width is later held in a wider integer, whose shifts are defined up to a power of two.
  return isShift(op) ? 2 ** Math.ceil(Math.log2(scalarBits(type))) : undefined;
}

function keepInBounds(instruction: Instruction, builder: Builder): void {
  const bound = boundOf(instruction) as number;
  const last = instruction.operands.pop() as Value;
  const isPowerOfTwo = (bound & (bound - 1)) === 0;
  instruction.operands.push(
    isPowerOfTwo
      ? builder.and(last, bound - 1)
      : builder.binary(Opcode.URem, builder.resize(last, builder.types.i32), bound),
  );
}
