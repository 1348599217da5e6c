// Variables of any type for code that is being built, which become SSA values once its control flow is complete.
import type { Builder, Operand } from '../../ir/builder.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { applyReplacements, forEachInstruction } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import { resolve, type Value } from '../../ir/value.ts';
import { removeDeadCode } from '../../passes/optimize/dead-code.ts';
import { SsaBuilder, Variable } from '../../passes/optimize/variables.ts';

export class Register {
  readonly type: Type;
  /** It is in no block. */
  private readonly address: Value;

  constructor(type: Type, address: Value) {
    this.type = type;
    this.address = address;
  }

  read(builder: Builder): Value {
    return builder.load(this.type, this.address, 1);
  }

  write(builder: Builder, value: Operand): void {
    builder.store(builder.operand(value, this.type), this.address, 1);
  }
}

export class Registers {
  private readonly module: Module;
  private readonly variables = new Map<Value, Variable>();

  constructor(module: Module) {
    this.module = module;
  }

  /** An integer starts as zero. */
  add(type: Type): Register {
    const { types, constants } = this.module;
    const address = new Instruction(Opcode.Alloca, types.pointer(0), []);
    const variable = new Variable(type, constants);
    if (type.kind === 'int') variable.value = constants.zero(type);
    this.variables.set(address, variable);
    return new Register(type, address);
  }

  /** Requires `orderBlocks` form. */
  promote(fn: IrFunction): void {
    const ssa = new SsaBuilder(fn);
    const variableOf = ({ op, operands }: Instruction): Variable | undefined =>
      op === Opcode.Load || op === Opcode.Store ? this.variables.get(operands[operands.length - 1]) : undefined;
    forEachInstruction(fn, (access, block) => {
      const variable = variableOf(access);
      if (variable) ssa.note(variable, block, access.op === Opcode.Store);
    });
    ssa.walk((block) => {
      for (const access of block.instructions) {
        const variable = variableOf(access);
        if (variable && access.op === Opcode.Load) access.replacement = variable.value;
        else if (variable) ssa.write(variable, resolve(access.operands[0]));
      }
      block.instructions = block.instructions.filter((each) => !variableOf(each));
    });
    applyReplacements(fn);
    removeDeadCode(fn);
  }
}
