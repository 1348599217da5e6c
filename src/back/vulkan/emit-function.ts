// Writes one structured function: its blocks and their merge instructions.

import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Argument, Value } from '../../ir/value.ts';
import type { Construct } from '../../shader/structure/structurize.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { FunctionEmitter } from '../spirv/function-emitter.ts';
import { EMITTERS } from './emit-instructions.ts';
import type { VulkanModuleEmitter } from './emit-module.ts';
import { loopControlOf } from './loop-control.ts';

export class VulkanFunctionEmitter extends FunctionEmitter<VulkanModuleEmitter> {
  /** The globals and functions that it names, for an entry point's interface. */
  readonly variables = new Set<Id>();
  readonly callees = new Set<IrFunction>();
  readonly orderedStorage: number;
  /** By block id. */
  private readonly labels: Id[];

  constructor(owner: VulkanModuleEmitter, fn: IrFunction, orderedStorage: number) {
    const { functionType } = fn;
    const body = owner.builder.beginFunction(
      owner.functionId(fn),
      owner.typeId(functionType.result),
      owner.typeId(functionType),
    );
    super(owner, fn, body);
    this.orderedStorage = orderedStorage;
    this.labels = this.labelBlocks();
  }

  emitBody(constructs: ReadonlyMap<Block, Construct>): void {
    const { fn, body, owner } = this;
    if (fn.name) owner.builder.name(owner.functionId(fn), fn.name);
    for (const argument of fn.arguments) body.parameter(this.typeOf(argument), this.id(argument));
    for (const block of fn.blocks) this.emitBlock(block, constructs.get(block));
    owner.builder.endFunction(body);
  }

  protected override select(instruction: Instruction): void {
    EMITTERS[instruction.op](this, instruction);
  }

  protected override outerId(value: Exclude<Value, Instruction | Argument>): Id {
    if (value.kind !== 'variable') return super.outerId(value);
    const id = this.owner.variableId(value);
    this.variables.add(id);
    return id;
  }

  private emitBlock(block: Block, construct: Construct | undefined): void {
    const { instructions } = block;
    this.label(this.labelOf(block));
    for (let index = 0; index < instructions.length - 1; index++) this.emit(instructions[index]);
    try {
      this.emitTerminator(block.terminator, construct);
    } catch (error) {
      this.owner.report(error, this.fn, block.terminator);
    }
  }

  private emitTerminator(terminator: Instruction, construct: Construct | undefined): void {
    const { body } = this;
    const { op, operands, targets } = terminator;
    const value = operands.length > 0 ? this.id(operands[0]) : undefined;
    if (construct?.continueTarget) {
      const blocks = [this.labelOf(construct.merge), this.labelOf(construct.continueTarget)];
      body.effectList(Op.LoopMerge, [...blocks, ...loopControlOf(construct.hints)]);
    } else if (construct) body.effect(Op.SelectionMerge, this.labelOf(construct.merge), 0);
    if (op === Opcode.Switch)
      body.effectList(Op.Switch, [value as Id, this.labelOf(targets[0]), ...this.casesOf(terminator)]);
    else if (op === Opcode.CondBr)
      body.effect(Op.BranchConditional, value, this.labelOf(targets[0]), this.labelOf(targets[1]));
    else if (op === Opcode.Br) body.effect(Op.Branch, this.labelOf(targets[0]));
    else if (op === Opcode.Ret) body.effect(value ? Op.ReturnValue : Op.Return, value);
    else body.effect(Op.Unreachable);
  }

  private casesOf({ operands, targets }: Instruction): number[] {
    return operands.flatMap((literal, index) =>
      index > 0 && literal.kind === 'int'
        ? [...this.owner.registry.literalWords(this.typeOf(literal), literal.value), this.labelOf(targets[index])]
        : [],
    );
  }

  private labelOf(block: Block): Id {
    return this.labels[block.id];
  }
}
