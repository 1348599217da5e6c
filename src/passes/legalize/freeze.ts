// Removes `freeze`. SPIR-V has none, and drivers built on LLVM bring undef and poison back, so everything that a
// frozen value is computed from is given a definite result instead. That is a valid choice for its other users too.
import type { Builder } from '../../ir/builder.ts';
import { type Constant, isConstant, isUndefined } from '../../ir/constant.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Flag, Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { laneCount, scalarBits } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { constantMapper } from './constant-expressions.ts';

const POISON_FLAGS =
  Flag.NoUnsignedWrap | Flag.NoSignedWrap | Flag.Exact | Flag.Disjoint | Flag.NonNegative | Flag.NoNaNs | Flag.NoInfs;

const FREEZES = opcodeSet(Opcode.Freeze);

/** Walks back from frozen values to memory and constants, across calls. */
export class FreezeRemover {
  private readonly module: Module;
  private readonly definite: (constant: Constant) => Constant;
  private readonly seen = new WeakSet<Value>();
  private readonly pending: [Value, IrFunction][] = [];
  /** Arguments wait until every call is known. */
  private readonly waiting: [Argument, IrFunction][] = [];
  private readonly callSites = new Map<IrFunction, [call: Instruction, caller: IrFunction][]>();
  /** By function: the instructions whose result is poison when an operand is out of range. */
  private readonly unbounded = new Map<IrFunction, Set<Instruction>>();
  /** Unless it awaits calls, each function comes after its callees. */
  private awaitsCalls = false;

  constructor(module: Module) {
    this.module = module;
    this.definite = constantMapper(module, (part) => (isUndefined(part) ? module.constants.zero(part.type) : part));
  }

  /** Functions may come in any order until `finish`. */
  awaitCalls(): void {
    this.awaitsCalls = true;
  }

  noteCall(call: Instruction, caller: IrFunction): void {
    const callee = calledFunction(call);
    if (!callee || callee.isDeclaration) return;
    if (!this.awaitsCalls) {
      for (const argument of callee.arguments) if (this.seen.has(argument)) this.follow(call, argument.id, caller);
    } else if (!this.callSites.get(callee)?.push([call, caller])) this.callSites.set(callee, [[call, caller]]);
  }

  /** Whether a call that was noted passes a value that its callee freezes. */
  get hasWork(): boolean {
    return this.pending.length > 0;
  }

  /** Gives the callees that it had to rewrite too. */
  removeFrom(fn: IrFunction): IrFunction[] {
    forEachInstruction(fn, (freeze) => this.follow(freeze, 0, fn), FREEZES);
    this.drain();
    this.rewrite(fn);
    return this.awaitsCalls ? [] : this.rewriteUnbounded();
  }

  /** Requires every call in the module to have been noted, but for those of deferred kernels. */
  finish(): void {
    for (const [argument, fn] of this.waiting) {
      for (const [call, caller] of this.callSites.get(fn) ?? [])
        this.follow(call, fn.arguments.indexOf(argument), caller);
      this.drain();
    }
    this.rewriteUnbounded();
    this.awaitsCalls = false;
  }

  private rewriteUnbounded(): IrFunction[] {
    const functions = [...this.unbounded.keys()];
    for (const fn of functions) this.rewrite(fn);
    return functions;
  }

  private drain(): void {
    for (let next = this.pending.pop(); next; next = this.pending.pop()) this.visit(...next);
  }

  private rewrite(fn: IrFunction): void {
    const unbounded = this.unbounded.get(fn);
    this.unbounded.delete(fn);
    rewriteFunction(this.module, fn, (instruction, builder) => {
      if (unbounded?.has(instruction)) keepInBounds(instruction, builder);
      return instruction.op === Opcode.Freeze ? instruction.operands[0] : undefined;
    });
  }

  private follow(user: Instruction, index: number, fn: IrFunction): void {
    const operand = user.operands[index];
    if (operand === undefined || operand.type.kind === 'target' || this.seen.has(operand)) return;
    if (isConstant(operand)) user.operands[index] = this.definite(operand);
    else this.enqueue(operand, fn);
  }

  private enqueue(value: Value, fn: IrFunction): void {
    if (!this.seen.has(value)) this.pending.push([value, fn]);
    this.seen.add(value);
  }

  private visit(value: Value, fn: IrFunction): void {
    if (value.kind === 'instruction') this.visitInstruction(value, fn);
    else if (value.kind === 'function') {
      for (const { terminator } of value.blocks) if (terminator.op === Opcode.Ret) this.follow(terminator, 0, value);
    } else if (value.kind === 'argument' && this.awaitsCalls) this.waiting.push([value, fn]);
  }

  private visitInstruction(instruction: Instruction, fn: IrFunction): void {
    const { op, operands } = instruction;
    const callee = calledFunction(instruction);
    if (callee) this.enqueue(callee, callee);
    // Only `finish` can tell which arguments the result depends on.
    if (callee && !this.awaitsCalls) for (const { id } of callee.arguments) this.follow(instruction, id, fn);
    if (op === Opcode.Call || op === Opcode.Load || op === Opcode.Alloca) return;
    instruction.flags &= ~(POISON_FLAGS | Flag.InBounds);
    if (op === Opcode.ShuffleVector) instruction.indices = instruction.indices.map((lane) => Math.max(lane, 0));
    for (let index = 0; index < operands.length; index++) this.follow(instruction, index, fn);
    const last = operands[operands.length - 1];
    const bound = boundOf(instruction);
    if (bound === undefined || (last.kind === 'int' && last.value < bound)) return;
    this.unbounded.set(fn, (this.unbounded.get(fn) ?? new Set<Instruction>()).add(instruction));
  }
}

/** What the last operand must stay below, for a shift or a lane access. */
function boundOf({ op, type, operands }: Instruction): number | undefined {
  if (op === Opcode.ExtractElement || op === Opcode.InsertElement) return laneCount(operands[0].type);
  // An odd width is later held in a wider integer, whose shifts are defined up to a power of two.
  return op >= Opcode.Shl && op <= Opcode.AShr ? 2 ** Math.ceil(Math.log2(scalarBits(type))) : undefined;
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
