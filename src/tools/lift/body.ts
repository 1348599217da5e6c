// Lifts one function's body. It holds the instruction in hand, whose operands the handlers ask it for.
import type { MetadataNode } from '../../ir/annotation.ts';
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction } from '../../ir/module.ts';
import { isTerminator } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, OpClass } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import { liftAsCall } from './builtin-calls.ts';
import { completePhis, type PendingPhi } from './control.ts';
import { DebugBodyLifter } from './debug/body.ts';
import { decorateInstruction } from './decorations.ts';
import { HANDLERS } from './handlers.ts';
import type { Lifter } from './lifter.ts';
import { materialize } from './materialize.ts';
import { dropUnused } from './spare.ts';

/** Gives the instruction's value, if it has one. */
export type Handler = (step: FunctionLifter) => Value | undefined;
export type Handlers = readonly (readonly [Op | readonly Op[], Handler])[];

const PURE_CLASSES: readonly (OpClass | undefined)[] = [
  OpClass.Arithmetic,
  OpClass.Bit,
  OpClass.Composite,
  OpClass.Conversion,
  OpClass.RelationalAndLogical,
];

export class FunctionLifter {
  readonly lifter: Lifter;
  readonly spirv: SpirvModule;
  readonly builder: Builder;
  readonly phis: PendingPhi[] = [];
  /** Instructions without effect that were made in case of need. */
  readonly spare: Instruction[] = [];
  /** The lanes of each built-in vector that has been loaded. */
  readonly lanes = new Map<Value, Value[]>();
  /** The `llvm.loop` node of each header that has hints. */
  readonly loops = new Map<Block, MetadataNode>();
  /** The instruction in hand: its opcode, its offset, and the offsets of its operands. */
  op: Op = Op.Nop;
  at = 0;
  first = 0;
  end = 0;
  count = 0;
  id: Id = 0;
  /** Void for an instruction without a result. */
  type: Type;
  private readonly blocks = new Map<Id, Block>();
  private readonly materialized = new Map<Id, Value>();
  /** Constants that take instructions to make; they go at the start of the function. */
  private readonly prologue = new Block();
  private readonly defined: Id[] = [];
  private readonly debug: DebugBodyLifter | undefined;
  private depth = 0;
  /** Ids are defined outside any function before `globalsEnd`, and in this function from `start`. */
  private readonly globalsEnd: number;
  private readonly start: number;
  private limit = 0;

  constructor(lifter: Lifter, fn: IrFunction, globalsEnd: number, start: number) {
    this.lifter = lifter;
    this.spirv = lifter.spirv;
    this.builder = new Builder(lifter.module, fn);
    this.globalsEnd = globalsEnd;
    this.start = start;
    this.debug = lifter.debug && new DebugBodyLifter(lifter.debug);
    this.type = lifter.module.types.void;
  }

  word(index: number): number {
    return index < this.count ? this.spirv.words[this.first + index] : unsupported('an operand is missing');
  }

  words(from: number): number[] {
    const words: number[] = [];
    for (let index = from; index < this.count; index++) words.push(this.word(index));
    return words;
  }

  value(index: number): Value {
    return this.valueOf(this.word(index));
  }

  values(from: number): Value[] {
    const values: Value[] = [];
    for (let index = from; index < this.count; index++) values.push(this.value(index));
    return values;
  }

  /** What the operand's type points to. */
  pointee(index: number): Type {
    return this.lifter.pointee(this.spirv.typeOf(this.word(index)));
  }

  valueOf(id: Id): Value {
    const { lifter } = this;
    const { definitions } = this.spirv;
    const at = id < definitions.length ? definitions[id] : 0;
    const value = at === 0 ? undefined : lifter.values[id];
    if (value && at >= this.start && at < this.limit) return value;
    const kind = value?.kind;
    if (value && kind === 'function') return value;
    if (at === 0 || at >= this.globalsEnd) return unsupported(`%${id} is not a value that this instruction can use`);
    if (kind === 'variable' && lifter.builtIns.has(id)) lifter.usedBuiltIns.add(id);
    return value && !this.staysOpen(id) ? value : (this.materialized.get(id) ?? this.inPrologue(id, at));
  }

  block(id: Id): Block {
    const known = this.blocks.get(id);
    if (known) return known;
    const at = this.spirv.definition(id);
    if (this.spirv.opcode(at) !== Op.Label || at < this.start || at >= this.limit)
      unsupported(`%${id} is not a block of this function`);
    const block = new Block(this.lifter.nameOf(id));
    this.blocks.set(id, block);
    return block;
  }

  /** `limit` is where the next function starts. */
  liftBody(limit: number): void {
    const { spirv, builder, lifter } = this;
    const { fn } = builder;
    this.limit = limit;
    lifter.at = this.start;
    fn.blocks = [];
    let isOpen = false;
    const { words } = spirv;
    for (let at = spirv.end(this.start); at < limit; at += words[at] >>> 16) {
      const op = words[at] & 0xffff;
      lifter.at = at;
      if (op === Op.Label || op === Op.FunctionEnd) {
        if (isOpen) unsupported('the block before this has no terminator');
        if (op === Op.FunctionEnd) {
          this.finish();
          return;
        }
        builder.enter(this.block(spirv.resultId(at)));
        this.debug?.startBlock();
        isOpen = true;
      } else if (isOpen) isOpen = !this.liftInstruction(at);
      else if (op !== Op.FunctionParameter && op !== Op.Line && op !== Op.NoLine && op !== Op.ExtInst) {
        unsupported('this instruction is outside any block');
      }
    }
    unsupported('the function has no OpFunctionEnd');
  }

  /** An OpSpecConstantOp, as instructions. */
  liftConstant(at: number): Value {
    this.take(at);
    this.op = this.spirv.words[this.first++];
    this.count--;
    const isPure =
      PURE_CLASSES.includes(INSTRUCTIONS.get(this.op)?.class) || /AccessChain/.test(INSTRUCTIONS.nameOf(this.op));
    const value = isPure ? HANDLERS[this.op]?.(this) : undefined;
    return value ?? unsupported(`${INSTRUCTIONS.nameOf(this.op)} cannot make a constant`);
  }

  take(at: number): void {
    const { words } = this.spirv;
    const first = this.spirv.firstOperand(at);
    this.at = at;
    this.op = words[at] & 0xffff;
    this.first = first;
    this.end = at + (words[at] >>> 16);
    this.count = this.end - first;
    this.id = first > at + 1 ? words[first - 1] : 0;
    this.type = first === at + 3 ? this.lifter.type(words[at + 1]) : this.builder.types.void;
  }

  /** Builds at the start of the function. */
  atStart<T>(build: () => T): T {
    const { builder } = this;
    const { block } = builder;
    builder.block = this.prologue;
    const result = build();
    builder.block = block;
    return result;
  }

  protected handlerOf(op: Op): Handler {
    return HANDLERS[op] ?? liftAsCall;
  }

  /** Whether instructions make the constant, though it has a value. */
  protected staysOpen(id: Id): boolean {
    const { lifter } = this;
    return !!lifter.options.recompile && this.limit > 0 && !lifter.specConstantsAreFixed && lifter.isSpecConstant(id);
  }

  /** For the instruction in hand, which stands outside any function. */
  protected makeConstant(): Value {
    return materialize(this);
  }

  /** Gives whether it ends its block. */
  private liftInstruction(at: number): boolean {
    const { lifter, builder } = this;
    const { block } = builder;
    const { instructions } = block;
    const before = instructions.length;
    this.take(at);
    const value = this.handlerOf(this.op)(this);
    this.debug?.note(at, block, before);
    const last = instructions.length > before ? instructions[instructions.length - 1] : undefined;
    const { id } = this;
    if (value && id !== 0 && this.type !== builder.types.void) {
      if (value.type !== this.type) unsupported('the operands of this instruction do not fit its result type');
      lifter.values[id] = value;
      this.defined.push(id);
      if (lifter.isAnnotated(id) && (value === last || this.op === Op.Variable))
        this.describe(id, value as Instruction);
    }
    return last !== undefined && isTerminator(last.op);
  }

  private describe(id: Id, instruction: Instruction): void {
    instruction.name = this.lifter.nameOf(id);
    if (this.lifter.isDecorated(id)) decorateInstruction(this.lifter, id, instruction);
  }

  private inPrologue(id: Id, definition: number): Value {
    const { op, at, first } = this;
    if (this.limit === 0 || definition >= at) unsupported(`%${id} is not a constant that has been declared`);
    if (++this.depth > LIMITS.nesting) unsupported(`constants nest more than ${LIMITS.nesting} deep`);
    this.take(definition);
    const value = this.atStart(() => this.makeConstant());
    this.take(at);
    this.op = op;
    this.first = first;
    this.count = this.end - first;
    this.depth--;
    this.materialized.set(id, value);
    return value;
  }

  private finish(): void {
    const { fn } = this.builder;
    if (fn.blocks.length === 0) {
      fn.linkage = 'external';
      if (fn.isKernel) unsupported('an entry point must have a body');
      return;
    }
    if (fn.blocks.length < this.blocks.size) unsupported('a block that the function branches to lies after its end');
    completePhis(this);
    this.debug?.finish(fn);
    const [entry] = fn.blocks;
    if (this.prologue.instructions.length > 0)
      entry.instructions = [...this.prologue.instructions, ...entry.instructions];
    if (this.spare.length > 0) dropUnused(fn, this.spare);
    // So that a body which has been printed can be freed.
    for (let index = 0; index < this.defined.length; index++) this.lifter.values[this.defined[index]] = undefined;
  }
}
