// Replaces each value of an illegal type by one or more parts. A Representation says what the parts are and how to
// compute with them; this does the rest: phis, selects, aggregates, constants, signatures, calls and returns.
import type { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { type FunctionType, isAggregate, memberCount, type Type } from '../../ir/type.ts';
import { newArgument, resolve, type Value } from '../../ir/value.ts';
import type { Legality, Work } from './legality.ts';

/** A value that keeps its type is its own only part. */
export type PartsOf = (value: Value) => readonly Value[];

export interface Representation {
  /** Marks the types that it replaces. */
  readonly work: Work;
  partTypes(type: Type): readonly Type[];
  /** For a constant that is not all zeros or undefined. */
  constantParts(constant: Constant): readonly Constant[];
  /** For an instruction with a result or an operand of such a type; gives the result's parts. */
  lower(instruction: Instruction, builder: Builder, partsOf: PartsOf): readonly Value[];
}

/** A copy of the instruction with another type and other operands. */
export function rebuild(builder: Builder, instruction: Instruction, type: Type, operands: Value[]): Instruction {
  return builder.append(instruction.copy(type, operands));
}

export class Retyper {
  private readonly legality: Legality;
  private readonly module: Module;
  private readonly representation: Representation;
  private readonly partTypeCache = new Map<Type, readonly Type[]>();
  private parts = new Map<Value, readonly Value[]>();

  constructor(legality: Legality, representation: Representation) {
    this.legality = legality;
    this.module = legality.module;
    this.representation = representation;
  }

  run(fn: IrFunction): void {
    const original = fn.arguments;
    fn.functionType = this.signature(fn.functionType);
    fn.arguments = original.map((argument) =>
      this.changes(argument.type)
        ? Object.assign(newArgument(argument.type, argument.id), argument, { type: this.carrier(argument.type) })
        : argument,
    );
    const phis: Instruction[] = [];
    let unpacked = false;
    rewriteFunction(this.module, fn, (instruction, builder) => {
      if (!unpacked) {
        for (const [index, old] of original.entries())
          this.parts.set(old, this.unpack(builder, fn.arguments[index], old.type));
        unpacked = true;
      }
      const { op, type, operands } = instruction;
      if (!this.changes(type) && !operands.some((operand) => this.changes(operand.type))) return undefined;
      if (op === Opcode.Phi) phis.push(instruction);
      const parts = this.lower(instruction, builder);
      if (!this.changes(type)) return parts[0] ?? null;
      this.parts.set(instruction, parts);
      return null;
    });
    for (const phi of phis) {
      const incoming = phi.operands.map((value) => this.partsOf(resolve(value)));
      for (const [index, part] of this.partsOf(phi).entries()) {
        (part as Instruction).operands = incoming.map((parts) => parts[index]);
      }
    }
    this.parts = new Map();
  }

  private changes(type: Type): boolean {
    return (this.legality.workOf(type) & this.representation.work) !== 0;
  }

  private partTypes(type: Type): readonly Type[] {
    if (!this.changes(type)) return [type];
    const partTypes = this.partTypeCache.get(type) ?? this.newPartTypes(type);
    this.partTypeCache.set(type, partTypes);
    return partTypes;
  }

  private newPartTypes(type: Type): readonly Type[] {
    const { types } = this.module;
    if (!isAggregate(type) || memberCount(type) === 0) return this.representation.partTypes(type);
    if (type.kind === 'array') return [types.array(this.carrier(type.element), type.length)];
    return [types.struct(type.members.map((member) => this.carrier(member)))];
  }

  /** The one type that holds all the parts, where only one value fits: in an aggregate, an argument or a result. */
  private carrier(type: Type): Type {
    const partTypes = this.partTypes(type);
    return partTypes.length === 1 ? partTypes[0] : this.module.types.struct(partTypes);
  }

  private signature(type: FunctionType): FunctionType {
    if (!this.changes(type)) return type;
    const parameters = type.parameters.map((parameter) => this.carrier(parameter));
    return this.module.types.function(this.carrier(type.result), parameters, type.variadic);
  }

  private partsOf(value: Value): readonly Value[] {
    return this.changes(value.type) ? (this.parts.get(value) ?? this.constantParts(value as Constant)) : [value];
  }

  private constantParts(constant: Constant): readonly Constant[] {
    const { constants } = this.module;
    const { kind, type } = constant;
    if (!this.changes(type)) return [constant];
    if (kind === 'poison') return this.partTypes(type).map((part) => constants.poison(part));
    // Not every bit of an undefined value's parts is free: those above an odd width must be zero.
    if (kind === 'null' || kind === 'undef') return this.partTypes(type).map((part) => constants.zero(part));
    if (kind !== 'composite' || !isAggregate(type)) return this.representation.constantParts(constant);
    const members = constant.elements.map((element) => {
      const parts = this.constantParts(element);
      return parts.length === 1 ? parts[0] : constants.composite(this.carrier(element.type), parts);
    });
    return [constants.composite(this.carrier(type), members)];
  }

  private pack(builder: Builder, value: Value): Value {
    const parts = this.partsOf(value);
    return parts.length === 1 ? parts[0] : builder.compose(this.carrier(value.type), parts);
  }

  private unpack(builder: Builder, carried: Value, type: Type): Value[] {
    return this.partTypes(type).length === 1 ? [carried] : builder.members(carried);
  }

  private lower(instruction: Instruction, builder: Builder): readonly Value[] {
    const { op, type, operands } = instruction;
    if (op === Opcode.Phi) return this.partTypes(type).map((part) => rebuild(builder, instruction, part, []));
    if (op === Opcode.Select && operands[0].type.kind !== 'vector') {
      const whenFalse = this.partsOf(operands[2]);
      return this.partsOf(operands[1]).map((part, index) => builder.select(operands[0], part, whenFalse[index]));
    }
    if (op !== Opcode.Call && op !== Opcode.Ret && op !== Opcode.ExtractValue && op !== Opcode.InsertValue) {
      return this.representation.lower(instruction, builder, (value) => this.partsOf(value));
    }
    const callee = op === Opcode.Call ? operands[operands.length - 1] : undefined;
    if (callee?.kind === 'asm' || (callee?.kind === 'function' && callee.name.startsWith('llvm.'))) {
      unsupported('the call has an argument or a result of a type that the target lacks');
    }
    const packed = operands.map((operand) => this.pack(builder, operand));
    const result = rebuild(builder, instruction, this.carrier(type), packed);
    if (callee) result.elementType = this.signature(instruction.elementType as FunctionType);
    return this.unpack(builder, result, type);
  }
}
