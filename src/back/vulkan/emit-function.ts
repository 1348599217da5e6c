// Writes one function from its statements, as SPIR-V's selections and loops.

import { executionScopeOf } from '../../analysis/convergence.ts';
import { isAboutUnrolling, loopControlOf } from '../../analysis/loop-hints.ts';
import type { ConstantInt } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { isTerminator } from '../../ir/opcode.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { ARRAY_ELEMENT } from '../../shader/builtins/shader-bindings.ts';
import { type Body, bodiesOf, type If, type Repeat, type Switch } from '../../shader/structure/statements.ts';
import { BuiltIn, type LoopControl, Op, OperandKind } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { FunctionEmitter } from '../spirv/function-emitter.ts';
import { closingTestOf } from './closing-test.ts';
import { EMITTERS } from './emit-instructions.ts';
import type { VulkanModuleEmitter } from './emit-module.ts';

/** A block that branches lead to. */
interface Target {
  readonly label: Id;
  isReached: boolean;
}

function needsLanesTogether(body: Body): boolean {
  return body.some((statement) =>
    statement.kind === 'code'
      ? statement.block.instructions.some((instruction) => executionScopeOf(instruction) !== undefined)
      : bodiesOf(statement).some(needsLanesTogether),
  );
}

/** Lanes that come to one arm with different values need not be together there, even under maximal reconvergence. */
function mayPartLanesOfAnArm({ arms }: Switch): boolean {
  return arms.some(({ cases, body }, index) => (index === 0 || cases.length > 1) && needsLanesTogether(body));
}

export class VulkanFunctionEmitter extends FunctionEmitter<VulkanModuleEmitter> {
  /** The globals and functions that it names, for an entry point's interface. */
  readonly variables = new Set<Id>();
  readonly callees = new Set<IrFunction>();
  readonly orderedStorage: number;
  /** The merge block of each loop that is being written. */
  private readonly loops: Target[] = [];

  constructor(owner: VulkanModuleEmitter, fn: IrFunction, orderedStorage: number) {
    const { functionType } = fn;
    const body = owner.builder.beginFunction(
      owner.functionId(fn),
      owner.typeId(functionType.result),
      owner.typeId(functionType),
    );
    super(owner, fn, body);
    this.orderedStorage = orderedStorage;
  }

  emitBody(statements: Body): void {
    const { fn, body, owner } = this;
    if (fn.name) owner.builder.name(owner.functionId(fn), fn.name);
    for (const argument of fn.arguments) body.parameter(this.typeOf(argument), this.id(argument));
    this.label(owner.builder.newId());
    this.emitStatements(statements);
    owner.builder.endFunction(body);
  }

  protected override select(instruction: Instruction): void {
    EMITTERS[instruction.op](this, instruction);
  }

  protected override outerId(value: Exclude<Value, Instruction | Argument>): Id {
    if (value.kind !== 'variable') return super.outerId(value);
    const id = this.owner.variableId(value);
    this.variables.add(id);
    const element = ARRAY_ELEMENT.get(value);
    if (!element) return id;
    return this.body.value(
      Op.AccessChain,
      this.owner.descriptorPointerType(value),
      id,
      this.owner.registry.u32(element.index),
    );
  }

  /** Says whether the last block is left open. */
  private emitStatements(statements: Body): boolean {
    let isOpen = true;
    for (const statement of statements) {
      if (statement.kind === 'code') isOpen = this.emitCode(statement.block);
      else if (statement.kind === 'loop') isOpen = this.emitLoop(statement);
      else if (statement.kind === 'switch') isOpen = this.emitSwitch(statement);
      else if (statement.kind === 'if') isOpen = this.emitIf(statement);
      else {
        this.branchTo(this.loops.at(-1) as Target);
        isOpen = false;
      }
    }
    return isOpen;
  }

  private emitCode({ instructions }: Block): boolean {
    for (let index = 0; index < instructions.length; index++) this.emit(instructions[index]);
    return instructions.length === 0 || !isTerminator(instructions[instructions.length - 1].op);
  }

  private emitLoop({ body: statements, hints, hasSecondExit }: Repeat): boolean {
    const { body } = this;
    const never = hasSecondExit ? this.hiddenFalse() : 0;
    const [header, start, continuing, merge] = [this.newTarget(), this.newTarget(), this.newTarget(), this.newTarget()];
    this.branchTo(header);
    this.label(header.label);
    const isAvailable = (control: LoopControl): boolean =>
      isAboutUnrolling(control) &&
      this.owner.needs.canUseEnumerant(OperandKind.LoopControl, control, this.owner.needs.version);
    body.effectList(Op.LoopMerge, [merge.label, continuing.label, ...loopControlOf(hints, isAvailable)]);
    if (hasSecondExit) body.effect(Op.BranchConditional, never, merge.label, start.label);
    else this.branchTo(start);
    this.loops.push(merge);
    const test = closingTestOf(statements);
    this.emitArm(start.label, test?.body ?? statements, continuing);
    this.loops.pop();
    this.label(continuing.label);
    if (test) {
      const [whenTrue, whenFalse] = test.leavesIf ? [merge, header] : [header, merge];
      body.effect(Op.BranchConditional, this.id(test.condition), whenTrue.label, whenFalse.label);
      merge.isReached = true;
    } else this.branchTo(header);
    return this.enter(merge);
  }

  private hiddenFalse(): Id {
    const { body, owner } = this;
    const { types } = owner.module;
    const variable = owner.inputId(BuiltIn.LocalInvocationIndex, types.i32);
    this.variables.add(variable);
    const index = body.value(Op.Load, owner.typeId(types.i32), variable);
    return body.value(Op.INotEqual, owner.typeId(types.i1), index, index);
  }

  private emitIf({ condition, whenTrue, whenFalse }: If): boolean {
    const id = this.id(condition);
    return this.emitSelection([whenTrue, whenFalse], (starts) =>
      this.body.effect(Op.BranchConditional, id, starts[0], starts[1]),
    );
  }

  private emitSwitch(statement: Switch): boolean {
    const { selector, arms } = statement;
    if (mayPartLanesOfAnArm(statement)) return this.emitSwitchOnArm(statement);
    const id = this.id(selector);
    const wordsOf = (value: Value): number[] =>
      this.owner.registry.literalWords(this.typeOf(value), (value as ConstantInt).value);
    return this.emitSelection(
      arms.map(({ body }) => body),
      (starts) => {
        const targets = arms.flatMap(({ cases }, arm) => cases.flatMap((value) => [...wordsOf(value), starts[arm]]));
        this.body.effectList(Op.Switch, [id, starts[0], ...targets]);
      },
    );
  }

  private emitSwitchOnArm({ selector, arms }: Switch): boolean {
    const { body, owner } = this;
    const [bool, word] = [owner.typeId(owner.module.types.i1), owner.registry.intType(32)];
    let number = owner.registry.u32(0);
    for (const [arm, { cases }] of arms.entries()) {
      for (const value of cases) {
        const isCase = body.value(Op.IEqual, bool, this.id(selector), this.id(value));
        number = body.value(Op.Select, word, isCase, owner.registry.u32(arm), number);
      }
    }
    return this.emitSelection(
      arms.map((arm) => arm.body),
      (starts) => body.effectList(Op.Switch, [number, ...starts.flatMap((start, arm) => [arm, start]).slice(1)]),
    );
  }

  /** An empty arm goes straight to the merge block. */
  private emitSelection(arms: readonly Body[], emitBranch: (starts: readonly Id[]) => void): boolean {
    const merge = this.newTarget();
    const starts = arms.map((arm) => (arm.length > 0 ? this.owner.builder.newId() : merge.label));
    merge.isReached = starts.includes(merge.label);
    this.body.effect(Op.SelectionMerge, merge.label, 0);
    emitBranch(starts);
    for (const [index, arm] of arms.entries()) if (arm.length > 0) this.emitArm(starts[index], arm, merge);
    return this.enter(merge);
  }

  private emitArm(start: Id, statements: Body, end: Target): void {
    this.label(start);
    const known = this.debug?.valueCount ?? 0;
    if (this.emitStatements(statements)) this.branchTo(end);
    this.debug?.hideValuesAfter(known);
  }

  private newTarget(): Target {
    return { label: this.owner.builder.newId(), isReached: false };
  }

  private branchTo(target: Target): void {
    this.body.effect(Op.Branch, target.label);
    target.isReached = true;
  }

  private enter({ label, isReached }: Target): boolean {
    this.label(label);
    if (!isReached) this.body.effect(Op.Unreachable);
    return isReached;
  }
}
