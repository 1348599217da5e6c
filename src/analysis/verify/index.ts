// Finds what would make a pass crash or miscompile. Passes rely on these rules, and do not check them again.

import type { FlowGraph } from '../../ir/cfg.ts';
import { isNumber } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, GlobalAlias, GlobalValue, GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { isTerminator, Opcode } from '../../ir/opcode.ts';
import { nestedConstants } from '../../ir/packed-array.ts';
import { recordProblem } from '../../ir/problem.ts';
import type { Value } from '../../ir/value.ts';
import { LIMITS } from '../../support/limits.ts';
import { FlowChecker } from './flow.ts';
import { checkParameterAttributes, INSTRUCTION_RULES } from './instructions.ts';
import { demand, operationRule } from './operations.ts';
import { TypeChecker } from './types.ts';

function isIntrinsic(value: Value): boolean {
  return value.kind === 'function' && value.name.startsWith('llvm.');
}

function partsOf(value: Value): readonly Value[] {
  return value.kind === 'composite' ? nestedConstants(value) : value.kind === 'expression' ? value.operands : [];
}

/** Adds to `module.problems`, and changes the ids of blocks and instructions. */
export class Verifier {
  private readonly module: Module;
  private readonly types: TypeChecker;
  private readonly checkedConstants = new Set<Value>();
  /** How deep each alias and each part of an aliasee is; 0 while it is being followed. */
  private readonly aliasDepths = new Map<Value, number>();

  constructor(module: Module) {
    this.module = module;
    this.types = new TypeChecker(module.layout, module.types.all.length);
  }

  /** The variables and aliases. */
  verifyGlobals(): void {
    const { module } = this;
    for (const variable of module.variables) this.attempt(variable, () => this.checkVariable(variable));
    for (const alias of module.aliases) this.attempt(alias, () => this.checkAlias(alias));
  }

  /** Gives the graph of a definition that is well formed. */
  verifyFunction(fn: IrFunction): FlowGraph | undefined {
    const known = this.module.problems.length;
    const graph = this.attempt(fn, () => this.checkFunction(fn));
    return this.module.problems.length === known ? graph : undefined;
  }

  private attempt<T>(global: GlobalValue, check: () => T): T | undefined {
    try {
      demand(!global.name.includes('\0'), 'a name cannot hold a zero byte');
      return check();
    } catch (error) {
      recordProblem(this.module.problems, error, global);
      return undefined;
    }
  }

  private checkConstant(value: Value): void {
    const { kind } = value;
    if (kind === 'function') demand(!isIntrinsic(value), 'an intrinsic can only be called');
    demand(kind !== 'asm', 'inline assembly can only be called');
    const isFlat = value.type.kind === 'vector' && kind === 'composite' && value.elements.every(isNumber);
    if ((kind !== 'composite' && kind !== 'expression') || isFlat || this.checkedConstants.has(value)) return;
    this.checkedConstants.add(value);
    for (const part of partsOf(value)) this.checkConstant(part);
    if (kind === 'expression') operationRule(value.op)?.(value, this.types);
  }

  private checkVariable({ valueType, initializer, isModuleLocal }: GlobalVariable): void {
    demand(valueType.kind !== 'metadata' && valueType.kind !== 'token', 'a variable cannot have this type');
    demand(initializer !== undefined || !isModuleLocal, 'an internal variable needs an initializer');
    if (!initializer) return;
    this.types.demandSize(valueType);
    demand(initializer.type === valueType, "the initializer must have the variable's type");
    this.checkConstant(initializer);
  }

  private checkAlias(alias: GlobalAlias): void {
    const { kind } = alias.aliasee;
    demand(/^(variable|function|alias|expression)$/.test(kind), 'an alias must stand for a global');
    this.checkConstant(alias.aliasee);
    this.aliasDepth(alias, 0);
  }

  private aliasDepth(value: Value, above: number): number {
    const known = this.aliasDepths.get(value);
    demand(known !== 0, 'the alias leads into a cycle');
    demand(above + (known ?? 0) <= LIMITS.nesting, `aliases are nested more than ${LIMITS.nesting} deep`);
    if (known) return known;
    this.aliasDepths.set(value, 0);
    const parts = value.kind === 'alias' ? [value.aliasee] : partsOf(value);
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, this.aliasDepth(part, above + 1)), 0);
    this.aliasDepths.set(value, depth);
    return depth;
  }

  private checkSignature(fn: IrFunction): void {
    const { result } = fn.functionType;
    const isBuiltIn = isIntrinsic(fn);
    demand(fn.isDeclaration || !isBuiltIn, 'an intrinsic cannot have a body');
    demand(!fn.isDeclaration || !fn.isModuleLocal, 'an internal function needs a body');
    demand(!fn.isKernel || result.kind === 'void', 'a kernel cannot return a value');
    demand(!fn.isKernel || !fn.functionType.variadic, 'a kernel cannot be variadic');
    demand(isBuiltIn || result.kind !== 'token', 'only an intrinsic can return a token');
    this.types.demandValue(result);
    for (const { type, attributes } of fn.arguments) {
      if (type.kind === 'metadata' || type.kind === 'token')
        demand(isBuiltIn, 'only an intrinsic can take metadata or a token');
      else this.types.demandValue(type);
      checkParameterAttributes(attributes, type, this.types);
    }
  }

  private checkFunction(fn: IrFunction): FlowGraph | undefined {
    this.checkSignature(fn);
    if (fn.isDeclaration) return undefined;
    const flow = new FlowChecker(fn);
    for (const block of fn.blocks) this.checkBlock(fn, block, flow);
    return flow.graph;
  }

  private checkBlock(fn: IrFunction, block: Block, flow: FlowChecker): void {
    const { instructions } = block;
    for (let place = 0; place < instructions.length; place++) {
      const instruction = instructions[place];
      try {
        const { op, operands } = instruction;
        if (op === Opcode.Phi) flow.checkPhi(instruction, block);
        else if (isTerminator(op)) flow.checkTerminator(instruction, block);
        for (let index = 0; index < operands.length; index++) {
          const operand = operands[index];
          if (operand.kind !== 'instruction') this.checkOperand(fn, instruction, index);
          else if (op !== Opcode.Phi) flow.checkUse(operand, block.id, instruction.id);
        }
        this.types.demandValue(instruction.type);
        INSTRUCTION_RULES[op]?.(instruction, this.types, fn);
      } catch (error) {
        recordProblem(this.module.problems, error, fn, instruction);
      }
    }
  }

  private checkOperand(fn: IrFunction, { op, operands }: Instruction, index: number): void {
    const operand = operands[index];
    const { kind } = operand;
    if (kind === 'int' || kind === 'float') return;
    const isCall = op === Opcode.Call || op === Opcode.Invoke || op === Opcode.CallBr;
    const last = operands.length - 1;
    if (kind === 'argument') demand(fn.arguments[operand.id] === operand, 'an operand is no value of this function');
    else if (kind === 'metadata') demand(isCall && isIntrinsic(operands[last]), 'only an intrinsic can take metadata');
    else if (!isCall || index < last || (kind !== 'function' && kind !== 'asm')) {
      this.types.demandValue(operand.type);
      this.checkConstant(operand);
    }
  }
}

export function verifyModule(module: Module): void {
  const verifier = new Verifier(module);
  verifier.verifyGlobals();
  for (const fn of module.functions) verifier.verifyFunction(fn);
}
