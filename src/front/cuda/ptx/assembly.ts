// Replaces inline PTX with IR. Requires SPIR's address spaces.
import type { Builder } from '../../../ir/builder.ts';
import { orderBlocks } from '../../../ir/cfg.ts';
import { buildIf } from '../../../ir/control.ts';
import { callArguments, type Instruction } from '../../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../../ir/module.ts';
import { CALLS, Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { rewriteFunction, someInstruction } from '../../../ir/rewrite.ts';
import type { InlineAsm, Value } from '../../../ir/value.ts';
import { promoteAllocas } from '../../../passes/optimize/promote.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';
import { type Definition, definitionOf, translate } from './instructions.ts';
import { type Machine, Operation, type Source } from './operation.ts';
import { type Register, RegisterFile } from './registers.ts';
import { readSpecialRegister } from './special-registers.ts';
import { type InstructionSyntax, type NameSyntax, type OperandSyntax, parsePtx, type Statement } from './syntax.ts';
import { ptxType, reinterpret, unpack } from './types.ts';

/** LLVM's `$$`, `$1`, `${1:x}`, `${:uid}`, and the escapes of braces and bars. */
const PLACEHOLDER = /\$(?:([$(|)])|(\d+)|\{(\d*)(?::\w+)?\})/g;
const ESCAPES: Readonly<Record<string, string>> = { $: '$', '(': '{', '|': '|', ')': '}' };

/** An operand of an `asm` statement: a register, or a constant that goes into the text. */
type Binding = Register | string;

/** Gives each label its block, and each branch the block of the label that its braces see. */
function resolveLabels(statements: readonly Statement[]): Map<Statement, Block> {
  const blocks = new Map<Statement, Block>();
  const branches = new Map<InstructionSyntax, Map<string, Block>[]>();
  let scopes = [new Map<string, Block>()];
  for (const statement of statements) {
    if (statement.kind === 'open') scopes = [new Map(), ...scopes];
    if (statement.kind === 'close' && scopes.length > 1) scopes = scopes.slice(1);
    if (statement.kind === 'instruction' && /^bra(\.uni)?$/.test(statement.mnemonic)) branches.set(statement, scopes);
    if (statement.kind !== 'label') continue;
    const block = new Block();
    scopes[0].set(statement.name, block);
    blocks.set(statement, block);
  }
  for (const [branch, visible] of branches) {
    const [target] = branch.operands;
    const name = target?.kind === 'name' ? target.name : '';
    const block = visible.find((scope) => scope.has(name))?.get(name);
    blocks.set(branch, block ?? unsupported(`the PTX label '${name}' is not in the same asm statement as its branch`));
  }
  return blocks;
}

/** Translates the `asm` statements of one function, in order. */
class Assembler {
  private readonly builder: Builder;
  private readonly machine: Machine;
  private readonly registers: RegisterFile;
  private bindings: Binding[] = [];
  private carry: Register | undefined = undefined;

  constructor(builder: Builder, environment: TargetEnvironment) {
    const registers = new RegisterFile(builder);
    const flag = (): Register => (this.carry ??= registers.create(builder.types.i1));
    this.builder = builder;
    this.registers = registers;
    this.machine = {
      builder,
      environment,
      carry: { read: () => registers.read(flag()), write: (value) => registers.write(flag(), value) },
    };
  }

  assemble(call: Instruction, { text, constraints }: InlineAsm): Value | null {
    const { builder, registers } = this;
    const { type } = call;
    registers.forgetValues();
    const outputs = (type.kind === 'struct' ? type.members : type.kind === 'void' ? [] : [type]).map((member) =>
      registers.create(member),
    );
    const codes = constraints.split(',').filter((code) => code && !code.startsWith('~'));
    if (codes.some((code) => code.includes('*'))) unsupported('inline PTX cannot have an operand in memory');
    const inputs = callArguments(call).map((value, index) => this.bind(value, codes[outputs.length + index], outputs));
    this.bindings = [...outputs, ...inputs];
    this.run(parsePtx(text.replace(PLACEHOLDER, (_, escaped, plain, braced) => this.spell(escaped, plain ?? braced))));
    const results = outputs.map((output) => reinterpret(builder, registers.read(output), output.type));
    return type.kind === 'void' ? null : builder.compose(type, results);
  }

  /** A code that is a number ties the input to that output. */
  private bind(value: Value, code: string | undefined, outputs: readonly Register[]): Binding {
    if ((code === 'n' || code === 'i') && value.kind === 'int') {
      return String(BigInt.asIntN(Math.max(value.type.bits, 2), value.value));
    }
    const register = outputs[Number(code)] ?? this.registers.create(value.type);
    this.registers.write(register, value);
    return register;
  }

  private spell(escaped: string | undefined, number: string): string {
    // A unique number only keeps labels apart, and each statement has its own here.
    if (escaped || !number) return escaped ? ESCAPES[escaped] : '0';
    const binding = this.bindings[Number(number)] ?? unsupported(`inline PTX has no operand %${number}`);
    return typeof binding === 'string' ? binding : `%${number}`;
  }

  private run(statements: readonly Statement[]): void {
    const { builder, registers } = this;
    const blocks = resolveLabels(statements);
    try {
      for (const statement of statements) this.step(statement, blocks.get(statement));
    } finally {
      // After a refusal the function must still be whole, since the walk goes on.
      for (const block of new Set(blocks.values())) {
        if (builder.fn.blocks.includes(block)) continue;
        builder.branch(block);
        builder.enter(block);
        registers.forgetValues();
      }
    }
  }

  private step(statement: Statement, block: Block | undefined): void {
    const { builder, registers } = this;
    if (statement.kind === 'open') registers.open();
    else if (statement.kind === 'close') registers.close();
    else if (statement.kind === 'registers') this.declare(statement.type, statement.names);
    else if (statement.kind === 'instruction') this.execute(statement, block);
    else if (block) {
      builder.branch(block);
      builder.enter(block);
      registers.forgetValues();
    }
  }

  private declare(typeName: string, names: readonly string[]): void {
    const type = ptxType(typeName, this.builder.types) ?? unsupported(`a PTX register cannot be '.${typeName}' here`);
    for (const name of names) this.registers.declare(name, type.ir);
  }

  private execute(instruction: InstructionSyntax, target: Block | undefined): void {
    const { builder } = this;
    const guard = instruction.guard && reinterpret(builder, this.read(instruction.guard), builder.types.i1);
    if (target) {
      const next = new Block();
      if (guard) builder.branchIf(guard, target, next);
      else builder.branch(target);
      builder.enter(next);
      return;
    }
    const op = new Operation(this.machine, instruction.mnemonic);
    const definition = definitionOf(op);
    const { operands } = instruction;
    if (!guard || (definition.isPure && !/\.cc\b/.test(op.mnemonic))) this.apply(op, definition, operands, guard);
    else this.registers.onSidePath(() => this.guarded(guard, () => this.apply(op, definition, operands)));
  }

  /** A refusal waits until the branch is complete. */
  private guarded(guard: Value, build: () => void): void {
    let refusal: unknown;
    buildIf(this.builder, guard, () => {
      try {
        build();
      } catch (error) {
        refusal = error;
      }
    });
    if (refusal) throw refusal;
  }

  private apply(op: Operation, definition: Definition, operands: readonly OperandSyntax[], guard?: Value): void {
    const [destination] = operands;
    op.sources = operands.slice(Number(definition.hasDestination)).map((operand) => this.sourceOf(op, operand));
    if (!definition.hasDestination) return void translate(op, definition);
    if (!destination) op.refuse('it has too few operands');
    if (destination.kind === 'name') op.destinationSelector = destination.selector;
    const results = translate(op, definition);
    const targets = 'items' in destination ? destination.items : [destination];
    const isVector = destination.kind === 'vector';
    const values = isVector && op.name === 'mov' ? unpack(this.builder, results[0], targets.length) : results;
    if (isVector ? values.length !== targets.length : values.length < targets.length) {
      op.refuse('it has the wrong number of destinations');
    }
    for (const [index, target] of targets.entries()) {
      if (target.kind !== 'name') op.refuse('a destination must be a register');
      if (target.name === '_') continue;
      const register = this.registerNamed(target.name) ?? op.refuse(`'${target.name}' is not a declared register`);
      this.registers.write(register, values[index], op.types[0]?.isSigned, guard);
    }
  }

  private registerNamed(name: string): Register | undefined {
    const binding = /^%\d+$/.test(name) ? this.bindings[Number(name.slice(1))] : undefined;
    return typeof binding === 'object' ? binding : this.registers.find(name);
  }

  private read({ name, selector, isNegated }: NameSyntax): Value {
    const { builder } = this;
    const register = this.registerNamed(name);
    const special = name.slice(1) + (selector && `.${selector}`);
    if (!register && !name.startsWith('%')) unsupported(`'${name}' is not a declared PTX register`);
    const value = register ? this.registers.read(register) : readSpecialRegister(this.machine, special);
    return isNegated ? builder.not(reinterpret(builder, value, builder.types.i1)) : value;
  }

  private sourceOf(op: Operation, operand: OperandSyntax): Source {
    switch (operand.kind) {
      case 'name':
        return {
          kind: 'register',
          value: this.read(operand),
          selector: this.registerNamed(operand.name) ? operand.selector : '',
        };
      case 'vector':
        return { kind: 'vector', items: operand.items.map((item) => this.sourceOf(op, item)) };
      case 'address':
        return { kind: 'address', base: this.sourceOf(op, operand.base), offset: operand.offset };
      case 'pair':
        return op.refuse("only a destination may have a '|'");
      default:
        return operand;
    }
  }
}

function assemblyOf({ op, operands }: Instruction): InlineAsm | undefined {
  const callee = op === Opcode.Call ? operands.at(-1) : undefined;
  return callee?.kind === 'asm' ? callee : undefined;
}

function lowerInFunction(module: Module, fn: IrFunction, environment: TargetEnvironment): void {
  const known = module.problems.length;
  let assembler: Assembler | undefined;
  const lower = (call: Instruction, builder: Builder): Value | null | undefined => {
    const assembly = assemblyOf(call);
    assembler ??= new Assembler(builder, environment);
    return assembly && assembler.assemble(call, assembly);
  };
  rewriteFunction(module, fn, lower, CALLS);
  orderBlocks(fn);
  if (module.problems.length === known) promoteAllocas(module, fn);
}

export function lowerInlinePtx(module: Module, environment: TargetEnvironment): void {
  for (const fn of module.definitions) {
    if (someInstruction(fn, (call) => assemblyOf(call) !== undefined)) lowerInFunction(module, fn, environment);
  }
}
