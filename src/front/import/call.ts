// One call of a builtin while it is lowered, and the steps that lowerings share.

import type { Builder, Operand } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isAggregate, isBool, laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { type Op, OperandKind } from '../../spirv/enums.generated.ts';
import { type GrammarEntry, instructionOf, OPENCL_STD } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { hasBoolResult, isBoolOperand } from '../builtins/booleans.ts';
import type { Signature } from '../builtins/demangle.ts';
import { irTypeOf, isUnsigned, mangledPointee } from '../builtins/mangled-type.ts';
import { type Builtin, NO_OPCODE } from '../builtins/table.ts';
import type { BuiltinTypes } from './builtin-types.ts';

/** Gives the call's value, in the call's type unless that is void. */
export type Lowering = (call: BuiltinCall) => Value;

/** The lowering of one form of the table. */
export type FormLowering = (call: BuiltinCall, builtin: Builtin) => Value;

/** An `integer` is a scalar; the others may be vectors. */
type Expected = 'integer' | 'int' | 'float' | 'number' | 'pointer' | 'target';

function fits(type: Type, expected: Expected): boolean {
  if (expected === 'integer') return type.kind === 'int';
  const { kind } = expected === 'pointer' ? type : scalarOf(type);
  return expected === 'number' ? kind === 'int' || kind === 'float' : kind === expected;
}

export class BuiltinCall {
  readonly builder: Builder;
  readonly environment: TargetEnvironment;
  readonly instruction: Instruction;
  readonly signature: Signature;
  /** Without an `sret` pointer. */
  readonly args: Value[];
  /** Of the result, also when that goes through `resultPointer`. */
  readonly type: Type;
  readonly resultPointer: Value | undefined;
  private readonly known: BuiltinTypes;

  constructor(builder: Builder, known: BuiltinTypes, instruction: Instruction, signature: Signature) {
    this.builder = builder;
    this.known = known;
    this.environment = known.environment;
    this.instruction = instruction;
    this.signature = signature;
    const stored =
      instruction.attributes?.parameters[0]?.get('sret') ??
      calledFunction(instruction)?.arguments[0]?.attributes.get('sret');
    const hasPointer = typeof stored === 'object' && instruction.operands.length > 1;
    this.type = hasPointer ? stored : instruction.type;
    this.resultPointer = hasPointer ? instruction.operands[0] : undefined;
    this.args = instruction.operands.slice(hasPointer ? 1 : 0, -1);
  }

  refuse(reason: string): never {
    return unsupported(`cannot translate this call of '${this.signature.name}': ${reason}`);
  }

  arg(index: number, expected?: Expected): Value {
    const value = this.args[index] ?? this.refuse(`it needs at least ${index + 1} argument${index ? 's' : ''}`);
    if (expected && !fits(value.type, expected)) this.refuse(`argument ${index + 1} has the wrong type`);
    return value;
  }

  resultType(expected: Expected): Type {
    return fits(this.type, expected) ? this.type : this.refuse('its result has the wrong type');
  }

  isUnsigned(index: number): boolean {
    return isUnsigned(this.signature.parameters[index]);
  }

  /** What the first pointer points to, where the mangled name tells. */
  get pointee(): Type | undefined {
    const index = this.args.findIndex(({ type }) => type.kind === 'pointer');
    return index < 0 ? undefined : irTypeOf(mangledPointee(this.signature.parameters[index]), this.builder.types);
  }

  /** The row's opcode for values of this type, with the sign of the first argument. */
  opcodeFor({ signed, unsigned, float }: Builtin, type: Type = this.args[0]?.type ?? this.type): number {
    const opcode = scalarOf(type).kind === 'float' ? float : this.isUnsigned(0) ? unsigned : signed;
    return opcode === NO_OPCODE ? this.refuse('it is not defined for floats') : opcode;
  }

  /** A core instruction, whose bool operands and result may be integers here. */
  core(op: Op, type: Type, operands: readonly Operand[]): Value {
    const { builder } = this;
    const { types } = builder;
    const entry = instructionOf(op);
    const values = operands.map((operand, index) => {
      const value = builder.operand(operand, types.i32);
      return isBoolOperand(op, index) ? this.toBool(value) : value;
    });
    const isPredicate = hasBoolResult(op);
    const resultType = isPredicate ? types.shapedLike(type, types.i1) : entry.hasResultType ? type : types.void;
    const instruction = this.emit(Opcode.Spirv, entry, resultType, values);
    if (isPredicate) return this.fromBool(instruction, type);
    return entry.hasResultType || type.kind === 'void' ? instruction : builder.constants.zero(type);
  }

  extended(opcode: number, type: Type, operands: readonly Operand[]): Instruction {
    const values = operands.map((operand) => this.builder.operand(operand, this.builder.types.i32));
    return this.emit(Opcode.OpenClStd, OPENCL_STD.get(opcode) as GrammarEntry, type, values);
  }

  toBool(value: Value): Value {
    if (!fits(value.type, 'int')) this.refuse('a condition must be a bool or an integer');
    return isBool(scalarOf(value.type)) ? value : this.builder.compare(Predicate.Ne, value, 0);
  }

  /** True is 1 in a scalar and all ones in a vector. */
  fromBool(value: Value, type: Type): Value {
    if (type.kind === 'void') return value;
    if (!fits(type, 'int') || laneCount(type) !== laneCount(value.type)) this.refuse('its result has the wrong type');
    return this.builder.resize(value, type, type.kind === 'vector');
  }

  private emit(op: Opcode, entry: GrammarEntry, type: Type, operands: Value[]): Instruction {
    this.checkOperands(entry, operands);
    this.checkTypes(op, entry, type, operands);
    const instruction = this.builder.emit(op, type, operands, entry.value);
    instruction.flags = this.instruction.flags;
    instruction.metadata = this.instruction.metadata;
    instruction.decorations = this.instruction.decorations;
    instruction.attributes = this.instruction.attributes;
    instruction.elementType = this.pointee;
    return instruction;
  }

  /** An extension may allow more types than OpenCL C has, but not on Vulkan, where builtins become code of ours. */
  private checkTypes(op: Opcode, entry: GrammarEntry, type: Type, operands: readonly Value[]): void {
    const fit = this.known.fitOf(op, entry, type, operands);
    const mayBeExtension = this.environment.runsKernels && !operands.some((value) => isAggregate(value.type));
    if (fit === 'wrong' && (!mayBeExtension || isAggregate(type))) this.refuse('it does not take or give these types');
    const { module, fn } = this.builder;
    if (fit !== 'usual') module.doubts.push({ becomes: entry.name, global: fn, instruction: this.instruction });
  }

  /** Against the grammar: their number, and that a literal is a constant. */
  private checkOperands(entry: GrammarEntry, operands: readonly Value[]): void {
    let expected = entry.operands;
    let index = 0;
    for (let position = Number(entry.hasResultType) + Number(entry.hasResult); position < expected.length; position++) {
      const { kind, quantifier, enumerants } = expected[position];
      if (quantifier === '*') return;
      const value = operands[index];
      if (!value && quantifier === '?') break;
      if (!value) this.refuse(`${entry.name} needs more operands`);
      index++;
      if (!enumerants && kind !== OperandKind.LiteralInteger) continue;
      if (value.kind !== 'int') this.refuse(`operand ${index} of ${entry.name} must be an integer constant`);
      if (!enumerants) continue;
      const known = enumerants.entriesOf(Number(value.value)) ?? this.refuse(`${value.value} is no ${enumerants.name}`);
      expected = expected.toSpliced(position + 1, 0, ...known.flatMap((enumerant) => enumerant.operands));
    }
    if (index < operands.length) this.refuse(`${entry.name} takes no more than ${index} operands`);
  }
}
