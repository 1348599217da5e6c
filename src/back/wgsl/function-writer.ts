// The text of one function. A value that is used once is written where it is used, and any other gets a `let`.
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Kernel } from '../../shader/shader-module.ts';
import type { Body } from '../../shader/structure/statements.ts';
import { constantExpression } from './constants.ts';
import { call, type Expression, named } from './expression.ts';
import { FlowFacts } from './flow-facts.ts';
import { asRounded } from './helpers.ts';
import type { ModuleWriter } from './module-writer.ts';
import { identifierFor, Names } from './names.ts';
import { Resources } from './resources.ts';
import { findKeptRoundings } from './rounding.ts';

/** Gives the instruction's value, if it has one that is still to be named. */
export type Write = (writer: FunctionWriter, instruction: Instruction) => Expression | undefined;

const LONGEST_NESTED_TEXT = 60;

/** Tells the variables whose contents an effect may change. */
export type Changes = (variable: Value) => boolean;

export class FunctionWriter {
  readonly owner: ModuleWriter;
  readonly fn: IrFunction;
  readonly kernel: Kernel | undefined;
  readonly facts: FlowFacts;
  readonly resources: Resources;
  readonly names = new Names();
  readonly parameters: string[] = [];
  readonly lines: string[] = [];
  depth = 1;
  private readonly expressions: Expression[] = [];
  /** The variables that each value's expression reads, where it has not been given a `let`. */
  private readonly reads = new Map<Value, readonly Value[]>();
  /** Values that read variables and are not written yet. An effect on such a variable must not overtake them. */
  private readonly waiting = new Set<Instruction>();
  private readonly keptRoundings: ReadonlySet<Value>;
  private knownZero: Expression | undefined = undefined;
  private currentReads: Value[] = [];
  private note = '';
  private readonly inputs = new Map<string, Expression>();

  constructor(owner: ModuleWriter, fn: IrFunction, body: Body) {
    this.owner = owner;
    this.fn = fn;
    this.kernel = owner.program.kernelOf(fn);
    this.facts = new FlowFacts(fn, body);
    this.keptRoundings = findKeptRoundings(fn, this.facts);
    this.resources = new Resources(this);
    owner.localNames = this.names;
    for (const argument of fn.arguments) {
      const name = this.addName(argument.name);
      this.parameters.push(`${name}: ${owner.typeName(argument.type)}`);
      this.expressions[argument.id] = named(name);
    }
  }

  line(text: string): void {
    this.lines.push('  '.repeat(this.depth) + text + this.note);
  }

  addName(wish: string): string {
    return this.names.add(identifierFor(wish, 'v'), this.owner.names);
  }

  /** A built-in value, as a parameter of the entry point. */
  input(builtIn: string, type: string): Expression {
    const known = this.inputs.get(builtIn);
    if (known) return known;
    const input = named(this.addName(builtIn));
    this.parameters.push(`@builtin(${builtIn}) ${input.text}: ${type}`);
    this.inputs.set(builtIn, input);
    return input;
  }

  /** A zero that no driver can see to be one. A kernel leaves it in a variable for the functions that it calls. */
  hiddenZero(): Expression {
    if (!this.kernel) return named(this.owner.hiddenZero());
    if (!this.knownZero) {
      this.knownZero = named(this.addName('zero'));
      this.lines.unshift(`  let ${this.knownZero.text} = u32(${this.input('num_workgroups', 'vec3u').text}.x == 0u);`);
    }
    return this.knownZero;
  }

  /** The same value, about which a driver knows nothing. */
  hidden(value: Expression, type: Type): Expression {
    return call(asRounded(this.owner, type), value, this.hiddenZero());
  }

  /** To be written once. */
  value(value: Value): Expression {
    if (value.kind === 'asm' || value.kind === 'metadata') return unsupported('WGSL has no inline assembly');
    if (value.kind !== 'instruction' && value.kind !== 'argument') return constantExpression(this.owner, value);
    this.currentReads.push(...(this.reads.get(value) ?? []));
    this.waiting.delete(value as Instruction);
    // Only a value that has been refused has none.
    return this.expressions[value.id] ?? named('_');
  }

  /** The operands, of which at least one is no constant: WGSL refuses a constant operation that overflows. */
  operands({ operands }: Pick<Instruction, 'operands'>): Expression[] {
    const values = operands.map((operand) => this.value(operand));
    if (values.length > 0 && values.every(({ isConstant }) => isConstant)) values[0] = this.bind(values[0]);
    return values;
  }

  /** Evaluates it here, as a value that is no constant. wgpu folds through a `let`, and then may refuse the result. */
  bind({ text, isConstant }: Expression, wish = '', keyword: 'let' | 'var' = isConstant ? 'var' : 'let'): Expression {
    const name = this.addName(wish);
    this.line(`${keyword} ${name} = ${text};`);
    return named(name);
  }

  /** In a form that may be written many times. */
  repeatable(expression: Expression): Expression {
    return expression.form === 'name' || expression.isConstant ? expression : this.bind(expression);
  }

  /** Notes that the expression being made reads the variable. */
  read(variable: Value): void {
    this.currentReads.push(variable);
  }

  /** To be called before an effect is written, and after its operands are taken. */
  settleReads(changes: Changes = () => true): void {
    for (const instruction of this.waiting) {
      if (this.reads.get(instruction)?.some(changes)) this.bindValue(instruction, this.expressions[instruction.id]);
    }
  }

  /** For an instruction that has an effect, or that must stay where it is. */
  perform(instruction: Instruction, expression: Expression): undefined {
    this.settleReads();
    if (instruction.type.kind === 'void') this.line(`${expression.text};`);
    else if (this.facts.isUnused(instruction)) this.line(`_ = ${expression.text};`);
    else this.bindValue(instruction, expression);
    return undefined;
  }

  write(instruction: Instruction, write: Write): void {
    const { location } = instruction;
    this.currentReads = [];
    this.note = location && this.owner.notesLines ? ` // from ${location.file}:${location.line}` : '';
    this.owner.attempt(this.fn, instruction, () => {
      const expression = write(this, instruction);
      if (!expression || this.facts.isUnused(instruction)) return;
      this.define(
        instruction,
        this.keptRoundings.has(instruction) ? this.hidden(expression, instruction.type) : expression,
      );
    });
    this.note = '';
  }

  private define(instruction: Instruction, expression: Expression): void {
    const { facts, currentReads } = this;
    const { op, operands } = instruction;
    const isShort = expression.text.length <= LONGEST_NESTED_TEXT || expression.members !== undefined;
    const isDirectLoad = op === Opcode.Load && operands[0].kind === 'instruction' && operands[0].op === Opcode.Alloca;
    const isStable = currentReads.length === 0 || (isDirectLoad && facts.staysInVariable(instruction));
    const isOwnName = expression.form === 'name' && isStable;
    if (!isOwnName && !(isShort && facts.isUsedOnceNearby(instruction))) {
      this.bindValue(instruction, expression);
      return;
    }
    this.expressions[instruction.id] = expression;
    if (currentReads.length === 0) return;
    this.reads.set(instruction, currentReads);
    if (!isOwnName) this.waiting.add(instruction);
  }

  private bindValue(instruction: Instruction, expression: Expression): void {
    this.expressions[instruction.id] = this.bind(expression, instruction.name);
    this.reads.delete(instruction);
    this.waiting.delete(instruction);
  }
}
