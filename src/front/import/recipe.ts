// What one call of a builtin became, kept so that the many calls like it need not be worked out and checked again.
import type { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Value } from '../../ir/value.ts';

/** An index into the call's operands and then the results of earlier steps, or a constant of the lowering's own. */
type Source = number | Value;

interface Step {
  readonly model: Instruction;
  readonly sources: readonly Source[];
}

export class Recipe {
  private readonly call: Instruction;
  private readonly steps: readonly Step[];

  /** `made` is straight-line code that ends with the result, and depends on no more than `fits` compares. */
  constructor(call: Instruction, made: readonly Instruction[]) {
    const known = [...call.operands, ...made];
    this.call = call.copy(call.type, call.operands.slice());
    this.steps = made.map((instruction) => ({
      model: instruction.copy(instruction.type, []),
      sources: instruction.operands.map((operand) => (isConstant(operand) ? operand : known.indexOf(operand))),
    }));
  }

  /** Whether a call can be a model: nothing is attached to it, and each of its values has one meaning. */
  static isPlain({ metadata, decorations, operands }: Instruction): boolean {
    return (
      !metadata && !decorations && operands.every((value, at) => isConstant(value) || operands.indexOf(value) === at)
    );
  }

  fits({ type, flags, attributes, metadata, decorations, operands }: Instruction): boolean {
    const { call } = this;
    if (type !== call.type || flags !== call.flags || attributes !== call.attributes || metadata || decorations)
      return false;
    if (operands.length !== call.operands.length) return false;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      const model = call.operands[index];
      if (operand !== model && (operand.type !== model.type || isConstant(operand) || isConstant(model))) return false;
    }
    return true;
  }

  /** The call itself becomes the last step, so that its users need not change. */
  follow(call: Instruction, builder: Builder): void {
    const { steps } = this;
    const known = call.operands;
    for (let step = 0; step < steps.length; step++) {
      const { model, sources } = steps[step];
      const operands = sources.slice() as Value[];
      for (let index = 0; index < sources.length; index++) {
        const source = sources[index];
        if (typeof source === 'number') operands[index] = known[source];
      }
      const made = step < steps.length - 1 ? builder.emit(model.op, model.type, operands) : call;
      made.become(model, operands);
      if (made !== call) known.push(made);
    }
  }
}
