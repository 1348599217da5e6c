// Resolves aliases everywhere, and turns the constant expressions in function bodies into instructions.

import { Builder } from '../../ir/builder.ts';
import { type Constant, type ConstantExpression, isConstant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalAlias, IrFunction, Module } from '../../ir/module.ts';
import { isBinary, isCast } from '../../ir/opcode.ts';
import { nestedConstants } from '../../ir/packed-array.ts';
import { forEachInstruction, someInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { listOf, mapped } from '../../support/arrays.ts';
import { LIMITS } from '../../support/limits.ts';

/** Only constants that are known before linking may be inside a composite. */
export function needsExpansion(value: Value): boolean {
  return value.kind === 'composite' ? nestedConstants(value).some(isUnknownUntilLinked) : value.kind === 'expression';
}

function isUnknownUntilLinked(element: Constant): boolean {
  return element.kind === 'variable' || element.kind === 'function' || needsExpansion(element);
}

function hasExpressions({ operands }: Instruction): boolean {
  for (let index = 0; index < operands.length; index++) if (needsExpansion(operands[index])) return true;
  return false;
}

/** Applies `change` to each part of a constant, innermost first. Parts that nothing changes in keep their identity. */
export function constantMapper(module: Module, change: (part: Constant) => Constant): (constant: Constant) => Constant {
  const known = new Map<Constant, Constant>();
  const withMappedParts = (constant: Constant): Constant => {
    if (constant.kind !== 'composite' && constant.kind !== 'expression') return constant;
    const parts = constant.kind === 'composite' ? nestedConstants(constant) : constant.operands;
    const changed = parts.map(map);
    if (changed.every((part, index) => part === parts[index])) return constant;
    if (constant.kind === 'expression')
      return module.constants.expression(constant.op, constant.type, changed, constant);
    return module.constants.composite(constant.type, changed);
  };
  const map = (constant: Constant): Constant => {
    if (constant.kind === 'int' || constant.kind === 'float') return constant;
    const result = known.get(constant) ?? change(withMappedParts(constant));
    known.set(constant, result);
    return result;
  };
  return map;
}

export function resolveAliases(module: Module): void {
  const open = new Set<GlobalAlias>();
  const resolve = constantMapper(module, (part) => {
    if (part.kind !== 'alias') return part;
    if (open.has(part) || open.size >= LIMITS.nesting) {
      module.problems.push({ message: 'the alias never leads to a definition', global: part });
      return module.constants.poison(part.type);
    }
    open.add(part);
    const target = resolve(part.aliasee);
    open.delete(part);
    return target;
  });
  for (const variable of module.variables) variable.initializer &&= resolve(variable.initializer);
  for (const fn of module.definitions) {
    forEachInstruction(fn, (instruction) => {
      instruction.operands = mapped(instruction.operands, (operand) =>
        isConstant(operand) ? resolve(operand) : operand,
      );
    });
  }
  module.aliases = [];
}

function buildExpression(builder: Builder, expression: ConstantExpression, operands: Value[]): Value {
  const { op, type, subop, flags, elementType, indices } = expression;
  if (isCast(op)) return builder.cast(op, operands[0], type);
  if (isBinary(op)) return builder.binary(op, operands[0], operands[1]);
  return Object.assign(builder.emit(op, type, operands, subop), { flags, elementType, indices });
}

/** Each expression is computed once, at the function's start, from where it reaches phis too. */
export function expandExpressionsIn(module: Module, fn: IrFunction): void {
  const builder = new Builder(module, fn);
  const entry = fn.blocks[0];
  const instructions = fn.blocks.flatMap((block) => block.instructions);
  const body = entry.instructions;
  entry.instructions = listOf();
  builder.block = entry;
  const expanded = new Map<Value, Value>();
  const build = (value: Value): Value => {
    if (value.kind === 'composite') {
      const members = value.elements.map(expand);
      const blank = module.constants.poison(value.type);
      return members.reduce((whole, member, index) => builder.insert(whole, member, index), blank);
    }
    return value.kind === 'expression' ? buildExpression(builder, value, value.operands.map(expand)) : value;
  };
  const expand = (value: Value): Value => {
    if (!needsExpansion(value)) return value;
    const result = expanded.get(value) ?? build(value);
    expanded.set(value, result);
    return result;
  };
  for (const instruction of instructions) {
    builder.origin = instruction;
    if (hasExpressions(instruction)) instruction.operands = mapped(instruction.operands, expand);
  }
  entry.instructions = entry.instructions.concat(body);
}

export function expandAnyExpressionsIn(module: Module, fn: IrFunction): void {
  if (someInstruction(fn, hasExpressions)) expandExpressionsIn(module, fn);
}
