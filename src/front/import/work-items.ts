// Work-item functions, and the `__spirv_BuiltIn…` calls and globals: all become reads of a built-in variable.

import { addressedGlobals } from '../../analysis/uses.ts';
import { addressSumOf, isAddressStep } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { isZero } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable, Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteMatching } from '../../ir/rewrite.ts';
import { isAggregate, laneCount, memberCount, memberType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { type BuiltIn, Decoration, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { tabulated } from '../../support/arrays.ts';
import type { Builtin } from '../builtins/table.ts';
import { builtInType } from '../builtins/variables.ts';
import type { BuiltinCall } from './call.ts';

/** `declared` is the type of a variable that OpenCL does not describe. */
export function readBuiltIn(builder: Builder, builtIn: BuiltIn, declared: Type = builder.types.i32): Value {
  const known = builtInType(builtIn, builder.module);
  if (!known) builder.module.doubts.push({ becomes: 'OpVariable', global: builder.fn, instruction: builder.origin });
  return builder.emit(Opcode.BuiltIn, known ?? declared, [], builtIn);
}

/** SPIR-V leaves a lane past the last undefined, so a run-time index becomes selects. */
function laneOr(builder: Builder, vector: Value, index: Value, otherwise: number): Value {
  let result: Value = builder.constants.of(scalarOf(vector.type), otherwise);
  if (index.kind === 'int') {
    if (index.value >= laneCount(vector.type)) return result;
    return vector.type.kind === 'vector' ? builder.extract(vector, index.signed) : vector;
  }
  for (const [lane, value] of builder.members(vector).entries()) {
    result = builder.select(builder.compare(Predicate.Eq, index, lane), value, result);
  }
  return result;
}

/** Front ends disagree on the widths of some variables. */
function inType(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  const areIntegers = scalarOf(type).kind === 'int' && scalarOf(value.type).kind === 'int';
  if (!areIntegers || laneCount(type) !== laneCount(value.type)) unsupported('a built-in variable has another type');
  return builder.resize(value, type);
}

/** Reads the lane that `dimension` gives, or else the whole variable. */
export function lowerBuiltInCall(call: BuiltinCall, builtIn: BuiltIn, dimension: Value | undefined, past = 0): Value {
  const { builder, type } = call;
  const declared = dimension ? builder.types.vector(call.resultType('integer'), 3) : type;
  const whole = readBuiltIn(builder, builtIn, declared);
  if (dimension && whole.type.kind !== 'vector') call.refuse('it takes no argument');
  return inType(builder, dimension ? laneOr(builder, whole, dimension, past) : whole, type);
}

export function lowerWorkItem(call: BuiltinCall, { signed: builtIn, constants }: Builtin): Value {
  return lowerBuiltInCall(call, builtIn, call.args[0] && call.arg(0, 'integer'), constants[0]);
}

const BUILT_IN_NAME = /^(?:_ZL?\d+)?__spirv_BuiltIn(\w+)$/;

function builtInOf({ name, decorations, initializer }: GlobalVariable): BuiltIn | undefined {
  const decorated = decorations?.find(({ decoration }) => decoration === Decoration.BuiltIn)?.operands[0];
  if (typeof decorated === 'number') return decorated;
  const match = initializer ? null : BUILT_IN_NAME.exec(name);
  return match ? enumerants(OperandKind.BuiltIn).named(match[1])?.value : undefined;
}

/** What a load of the type would find at that byte of an integer or a vector of them. Past the end are zeros. */
function readAt(builder: Builder, whole: Value, offset: Value, type: Type): Value {
  const { layout, types } = builder.module;
  if (isAggregate(type) || (type.kind === 'vector' && layout.bitsOf(type.element) % 8 === 0)) {
    const memberAt = (index: number): Value =>
      readAt(builder, whole, builder.add(offset, layout.offsetOf(type, index)), memberType(type, index));
    return builder.compose(type, tabulated(memberCount(type), memberAt));
  }
  if (type.kind === 'target' || scalarOf(whole.type).kind !== 'int')
    unsupported('a built-in variable has another type');
  const laneBytes = layout.sizeOf(scalarOf(whole.type));
  const integer = types.int(layout.bitsOf(type));
  let bits: Value = builder.constants.zero(integer);
  for (let done = 0; done * 8 < integer.bits; done += laneBytes) {
    const lane = laneOr(builder, whole, builder.binary(Opcode.UDiv, builder.add(offset, done), laneBytes), 0);
    const skipped = integer.bits < laneBytes * 8 ? builder.mul(builder.and(offset, laneBytes - 1), 8) : undefined;
    const piece = skipped ? builder.lshr(lane, builder.resize(skipped, lane.type)) : lane;
    bits = builder.or(builder.shl(builder.resize(piece, integer), done * 8), bits);
  }
  return builder.cast(type.kind === 'pointer' ? Opcode.IntToPtr : Opcode.BitCast, bits, type);
}

/** Takes the bytes that a load reads out of the variable's value. */
function loadFrom(builder: Builder, load: Instruction, variable: GlobalVariable, builtIn: BuiltIn): Value {
  const { layout, types } = builder.module;
  let offset: Value = builder.constants.i32(0);
  for (let step = load.operands[0]; isAddressStep(step); step = step.operands[0]) {
    if (step.op !== Opcode.GetElementPtr) continue;
    const sum = addressSumOf(step, layout);
    offset = builder.add(offset, sum.offset);
    for (const { index, stride } of sum.terms) {
      offset = builder.add(offset, builder.mul(builder.resize(index, types.i32, true), stride));
    }
  }
  const { valueType } = variable;
  const declared = valueType.kind === 'array' ? types.vector(valueType.element, valueType.length) : valueType;
  const whole = inType(builder, readBuiltIn(builder, builtIn, declared), declared);
  return load.type === declared && isZero(offset) ? whole : readAt(builder, whole, offset, load.type);
}

export function hasBuiltInVariables({ variables }: Module): boolean {
  return variables.some((variable) => builtInOf(variable) !== undefined || BUILT_IN_NAME.test(variable.name));
}

/** Replaces loads from built-in globals, and removes the globals. */
export function lowerBuiltInVariables(module: Module): void {
  const builtIns = new Map<Value, BuiltIn>();
  for (const variable of module.variables) {
    const builtIn = builtInOf(variable);
    if (builtIn !== undefined) builtIns.set(variable, builtIn);
    else if (!variable.initializer && BUILT_IN_NAME.test(variable.name) && addressedGlobals(module).has(variable)) {
      module.problems.push({ message: `SPIR-V has no built-in variable '${variable.name}'`, global: variable });
    }
  }
  if (builtIns.size === 0) return;
  // Instructions come after their operands, so remembering them keeps each search short.
  const roots = new Map<Value, GlobalVariable | undefined>();
  const rootOf = (value: Value): GlobalVariable | undefined => {
    if (value.kind === 'variable') return builtIns.has(value) ? value : undefined;
    return value.kind === 'expression' && isAddressStep(value) ? rootOf(value.operands[0]) : roots.get(value);
  };
  const usesVariable = (instruction: Instruction): boolean => instruction.operands.some(rootOf);
  rewriteMatching(module, usesVariable, (instruction, builder) => {
    const variable = rootOf(instruction.operands[0]);
    if (variable && instruction.op === Opcode.Load) {
      return loadFrom(builder, instruction, variable, builtIns.get(variable) as BuiltIn);
    }
    if (!isAddressStep(instruction)) unsupported('a built-in variable can only be loaded from');
    roots.set(instruction, variable);
    return null;
  });
  module.variables = module.variables.filter((variable) => !builtIns.has(variable));
}
