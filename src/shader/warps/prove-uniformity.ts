// WGSL takes a barrier only where its own analysis finds control flow uniform, and that analysis trusts no value that
// has been through memory. Here its rules are applied to a kernel's statements, a little more strictly, and each
// condition that a barrier depends on and that they doubt goes through `workgroupUniformLoad`.
import { concernsWorkGroup } from '../../analysis/convergence.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block, type GlobalVariable, type IrFunction, type Module } from '../../ir/module.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn, Op } from '../../spirv/enums.generated.ts';
import { type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { type Body, bodiesOf, type Code, type If, type Statement, type Switch } from '../structure/statements.ts';
import { structurize } from '../structure/structurize.ts';

type Choice = If | Switch;

const UNIFORM_VARIABLES: readonly BuiltIn[] = [BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.WorkgroupSize];

function isChoice(statement: Statement): statement is Choice {
  return statement.kind === 'if' || statement.kind === 'switch';
}

function conditionOf(choice: Choice): Value {
  return choice.kind === 'if' ? choice.condition : choice.selector;
}

function holds(statement: Statement, test: (instruction: Instruction) => boolean): boolean {
  if (statement.kind === 'code') return statement.block.instructions.some(test);
  return bodiesOf(statement).some((body) => body.some((inner) => holds(inner, test)));
}

/** Whether it may leave the loop around it. */
function breaks(statement: Statement): boolean {
  return statement.kind === 'break' || (isChoice(statement) && bodiesOf(statement).flat().some(breaks));
}

/** Adds the choices that a barrier's uniformity depends on. */
function findDecisive(body: Body, isBarrierAhead: boolean, isLoopDecisive: boolean, found: Set<Statement>): void {
  let isAhead = isBarrierAhead;
  for (const statement of body.toReversed()) {
    const hasBarrier = holds(statement, concernsWorkGroup);
    const decides = hasBarrier || (isAhead && holds(statement, ({ op }) => op === Opcode.Ret));
    if (decides || (isLoopDecisive && breaks(statement))) found.add(statement);
    const isLoop = statement.kind === 'loop';
    for (const inner of found.has(statement) ? bodiesOf(statement) : []) {
      findDecisive(inner, isAhead || (isLoop && hasBarrier), isLoop ? decides : isLoopDecisive, found);
    }
    isAhead ||= hasBarrier;
  }
}

function isDoubtedSource({ op, subop, operands: [pointer] }: Instruction): boolean {
  if (op === Opcode.BuiltIn) return !UNIFORM_VARIABLES.includes(subop);
  if (op === Opcode.Spirv) return subop !== Op.SpecConstant;
  if (op !== Opcode.Load) return op === Opcode.Call;
  const isVariable = pointer.kind === 'instruction' && pointer.op === Opcode.Alloca;
  return !isVariable && addressSpaceOf(pointer.type) !== ShaderSpace.Uniform;
}

/** The values and variables that WGSL may not find uniform, once the decisive choices are. */
class Doubts {
  private readonly decisive: ReadonlySet<Statement>;
  private readonly doubted = new Set<Value | Statement>();

  constructor(body: Body, decisive: ReadonlySet<Statement>) {
    this.decisive = decisive;
    for (let known = -1; known < this.doubted.size; ) {
      known = this.doubted.size;
      this.visit(body, false, undefined);
    }
  }

  has(value: Value): boolean {
    return this.doubted.has(value);
  }

  private visit(body: Body, isFlowDoubted: boolean, loop: Statement | undefined): void {
    for (const statement of body) {
      if (statement.kind === 'code') this.visitCode(statement, isFlowDoubted);
      else if (statement.kind === 'loop')
        this.visit(statement.body, isFlowDoubted || this.doubted.has(statement), statement);
      else if (statement.kind === 'break' && loop && isFlowDoubted) this.doubted.add(loop);
      else if (isChoice(statement)) {
        const parts = !this.decisive.has(statement) && this.has(conditionOf(statement));
        for (const arm of bodiesOf(statement)) this.visit(arm, isFlowDoubted || parts, loop);
      }
    }
  }

  private visitCode({ block }: Code, isFlowDoubted: boolean): void {
    for (const instruction of block.instructions) {
      const { op, operands } = instruction;
      const isDoubted = isFlowDoubted || isDoubtedSource(instruction) || operands.some((operand) => this.has(operand));
      if (isDoubted)
        this.doubted.add(op === Opcode.Store && operands[1].kind === 'instruction' ? operands[1] : instruction);
      // An array may be written through any of its elements.
      if (op === Opcode.GetElementPtr && operands[0].kind === 'instruction') this.doubted.add(operands[0]);
    }
  }
}

/** WGSL counts all that follows a `return` as depending on its condition, even in code that it cannot reach. */
function mergeReturns(module: Module, fn: IrFunction): void {
  const returning = fn.blocks.filter(({ terminator }) => terminator.op === Opcode.Ret);
  if (returning.length < 2) return;
  const builder = new Builder(module, fn);
  const exit = new Block();
  for (const block of returning) {
    builder.origin = block.instructions.pop();
    builder.block = block;
    builder.branch(exit);
  }
  builder.enter(exit);
  builder.ret();
  orderBlocks(fn);
}

/** Gives the statements to put in front of the choice, which follows `before`. One work-item speaks for all. */
function agreeOn(builder: Builder, slot: GlobalVariable, before: Code, choice: Choice): Statement[] {
  const { i32 } = builder.types;
  const condition = conditionOf(choice);
  const [speak, listen] = [new Block(), new Block()];
  builder.block = before.block;
  const isFirst = builder.compare(Predicate.Eq, builder.emit(Opcode.BuiltIn, i32, [], BuiltIn.LocalInvocationIndex), 0);
  builder.enter(speak);
  builder.store(builder.resize(condition, i32), slot);
  builder.enter(listen);
  const agreed = builder.load(i32, slot);
  agreed.flags = Flag.Uniform;
  if (choice.kind === 'if') choice.condition = builder.compare(Predicate.Ne, agreed, 0);
  else choice.selector = builder.resize(agreed, condition.type);
  return [
    { kind: 'if', condition: isFirst, whenTrue: [{ kind: 'code', block: speak }], whenFalse: [] },
    { kind: 'code', block: listen },
  ];
}

/** `structurize` for a kernel that has been through `convergeBarriers`, so that those conditions are uniform in fact. */
export function structurizeUniformly(program: ShaderModule, kernel: Kernel): Body {
  const { module, environment } = program;
  const { fn } = kernel;
  if (!someInstruction(fn, concernsWorkGroup)) return structurize(module, fn, environment);
  mergeReturns(module, fn);
  const body = structurize(module, fn, environment);
  const decisive = new Set<Statement>();
  findDecisive(body, false, false, decisive);
  const doubts = new Doubts(body, decisive);
  const needsProof = (statement: Statement): statement is Choice =>
    isChoice(statement) && decisive.has(statement) && doubts.has(conditionOf(statement));
  if (![...decisive].some(needsProof)) return body;
  const builder = new Builder(module, fn);
  const slot = program.addVariable('agreed', AddressSpace.Local, module.types.i32);
  kernel.localBytes += module.layout.sizeOf(slot.valueType);
  const prove = (statements: Body): void => {
    for (const inner of statements.flatMap(bodiesOf)) prove(inner);
    const proven = statements.flatMap((statement, index) =>
      needsProof(statement)
        ? [...agreeOn(builder, slot, statements[index - 1] as Code, statement), statement]
        : statement,
    );
    statements.splice(0, statements.length, ...proven);
  };
  prove(body);
  return body;
}
