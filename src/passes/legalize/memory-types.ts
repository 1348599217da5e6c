// Makes every type that describes memory plain: variables, allocas and `byval` get storage types, and a
// `getelementptr` over any other type becomes an offset in bytes. Only for back ends with typed memory.
import { addressSumOf } from '../../ir/address.ts';
import type { Attributes } from '../../ir/annotation.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import type { IntType, Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { constantMapper } from './constant-expressions.ts';
import type { Legality } from './legality.ts';
import { Storage } from './storage.ts';

const POINTEE_ATTRIBUTES = ['byval', 'sret', 'byref', 'elementtype'];

export class MemoryTypes {
  private readonly legality: Legality;
  private readonly module: Module;
  private readonly storage: Storage;
  private readonly offsetType: IntType;
  private readonly withPlainExpressions: (constant: Constant) => Constant;

  constructor(legality: Legality) {
    this.legality = legality;
    this.module = legality.module;
    this.storage = new Storage(legality);
    this.offsetType = this.module.types.int(this.module.layout.pointerBits());
    this.withPlainExpressions = constantMapper(this.module, (part) => this.plainExpression(part));
  }

  appliesTo({ op, elementType, attributes }: Instruction): boolean {
    if (op === Opcode.Alloca || op === Opcode.GetElementPtr) return !this.legality.isPlain(elementType as Type);
    return attributes !== undefined && this.changesAny(attributes.parameters);
  }

  lower(instruction: Instruction, builder: Builder): Value | undefined {
    const { op, elementType, attributes } = instruction;
    if (op === Opcode.GetElementPtr) return this.byteAddress(instruction, builder);
    if (op === Opcode.Alloca) instruction.elementType = this.storage.typeOf(elementType as Type);
    else if (attributes) {
      instruction.attributes = {
        ...attributes,
        parameters: attributes.parameters.map((set) => this.plainAttributes(set)),
      };
    }
    return undefined;
  }

  changesArguments(fn: IrFunction): boolean {
    return fn.arguments.some(({ attributes }) => this.changes(attributes));
  }

  lowerArguments(fn: IrFunction): void {
    for (const argument of fn.arguments) {
      argument.attributes = this.plainAttributes(argument.attributes);
      argument.pointeeHint &&= this.storage.typeOf(argument.pointeeHint);
    }
  }

  lowerVariable(variable: GlobalVariable): void {
    const { valueType, initializer } = variable;
    variable.valueType = this.storage.typeOf(valueType);
    if (variable.valueType !== valueType) variable.align ||= this.module.layout.alignOf(valueType);
    try {
      variable.initializer = initializer && this.storage.constantOf(this.withPlainExpressions(initializer));
    } catch (error) {
      recordProblem(this.module.problems, error, variable);
      variable.initializer = this.module.constants.zero(variable.valueType);
    }
  }

  private changes(attributes: Attributes): boolean {
    return this.plainAttributes(attributes) !== attributes;
  }

  private changesAny(parameters: readonly Attributes[]): boolean {
    return parameters.some((attributes) => this.changes(attributes));
  }

  private plainAttributes(attributes: Attributes): Attributes {
    if (attributes.size === 0) return attributes;
    for (const name of POINTEE_ATTRIBUTES) {
      const type = attributes.get(name);
      if (typeof type !== 'object' || this.legality.isPlain(type)) continue;
      return new Map([['align', this.module.layout.alignOf(type)], ...attributes, [name, this.storage.typeOf(type)]]);
    }
    return attributes;
  }

  private byteAddress(instruction: Instruction, builder: Builder): Value {
    const { offset, terms } = addressSumOf(instruction, this.module.layout);
    const bytes = terms.reduce(
      (sum: Value, { index, stride }) =>
        builder.add(builder.mul(builder.resize(index, this.offsetType, true), stride), sum),
      builder.constants.int(this.offsetType, offset),
    );
    const address = builder.offsetPointer(instruction.operands[0], bytes) as Instruction;
    address.flags = instruction.flags & Flag.InBounds;
    return address;
  }

  private plainExpression(constant: Constant): Constant {
    if (constant.kind !== 'expression') return constant;
    const { constants, types, layout } = this.module;
    const { op, type, operands, elementType, flags } = constant;
    const isPlain = (value: Value): boolean => this.legality.isPlain(value.type);
    if (operands.every(isPlain) && isPlain(constant) && this.legality.isPlain(elementType ?? types.i8)) return constant;
    const sum = op === Opcode.GetElementPtr && type.kind === 'pointer' ? addressSumOf(constant, layout) : undefined;
    if (sum?.terms.length !== 0) unsupported('the initializer computes with a type that the target lacks');
    const offset = constants.int(this.offsetType, sum.offset);
    return constants.expression(op, type, [operands[0], offset], { elementType: types.i8, flags });
  }
}
