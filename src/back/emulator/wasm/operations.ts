// The instructions that compute one scalar. Each leaves its result on the stack.
import { addressSumOf } from '../../../ir/address.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { DataLayout } from '../../../ir/layout.ts';
import { isBinary, isCast, Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { GlslStd, Op } from '../../../spirv/enums.generated.ts';
import { GLSL_STD, instructionOf, OPENCL_STD } from '../../../spirv/grammar.ts';
import type { Bytes } from './encoding.ts';
import { wasmTypeOf } from './values.ts';

export interface Stack {
  readonly code: Bytes;
  readonly layout: DataLayout;
  push(value: Value): void;
}

const BINARY: Readonly<Partial<Record<Opcode, string>>> = {
  [Opcode.Add]: 'add',
  [Opcode.Sub]: 'sub',
  [Opcode.Mul]: 'mul',
  [Opcode.UDiv]: 'div_u',
  [Opcode.SDiv]: 'div_s',
  [Opcode.URem]: 'rem_u',
  [Opcode.SRem]: 'rem_s',
  [Opcode.Shl]: 'shl',
  [Opcode.LShr]: 'shr_u',
  [Opcode.AShr]: 'shr_s',
  [Opcode.And]: 'and',
  [Opcode.Or]: 'or',
  [Opcode.Xor]: 'xor',
  [Opcode.FAdd]: 'add',
  [Opcode.FSub]: 'sub',
  [Opcode.FMul]: 'mul',
  [Opcode.FDiv]: 'div',
};

/** By Predicate, from `Eq`. */
const INTEGER_TESTS = ['eq', 'ne', 'gt_u', 'ge_u', 'lt_u', 'le_u', 'gt_s', 'ge_s', 'lt_s', 'le_s'];
/** By ordered Predicate: the tests of which one must hold. An unordered predicate is the negation of one. */
const FLOAT_TESTS = [[], ['eq'], ['gt'], ['ge'], ['lt'], ['le'], ['lt', 'gt'], ['lt', 'ge']];

/** The instructions of GLSL.std.450 that WebAssembly has. */
export const ROUNDINGS_AND_ROOT: Readonly<Partial<Record<GlslStd, string>>> = {
  [GlslStd.FAbs]: 'abs',
  [GlslStd.Ceil]: 'ceil',
  [GlslStd.Floor]: 'floor',
  [GlslStd.Trunc]: 'trunc',
  [GlslStd.RoundEven]: 'nearest',
  [GlslStd.Sqrt]: 'sqrt',
};

function spareBits(type: Type): number {
  return type.kind === 'int' && type.bits < 32 ? 32 - type.bits : 0;
}

function clearSpareBits(code: Bytes, type: Type): void {
  if (spareBits(type) > 0) code.constant('i32', -1 >>> spareBits(type)).op('i32.and');
}

function pushExtended(stack: Stack, value: Value, isSigned: boolean): void {
  const spare = spareBits(value.type);
  stack.push(value);
  if (isSigned && spare > 0) stack.code.constant('i32', spare).op('i32.shl').constant('i32', spare).op('i32.shr_s');
}

function binary(stack: Stack, { op, type, operands }: Instruction): void {
  const name = BINARY[op] as string;
  for (const operand of operands) pushExtended(stack, operand, name.endsWith('_s'));
  stack.code.op(`${wasmTypeOf(type)}.${name}`);
  if (op < Opcode.And) clearSpareBits(stack.code, type);
}

/** Pointers and opaque objects count as integers. */
function cast(stack: Stack, { op, type, operands: [value] }: Instruction): void {
  const { code } = stack;
  const [from, to] = [wasmTypeOf(value.type), wasmTypeOf(type)];
  const sign = op === Opcode.SExt || op === Opcode.SIToFP || op === Opcode.FPToSI ? 's' : 'u';
  pushExtended(stack, value, sign === 's');
  if (op === Opcode.SIToFP || op === Opcode.UIToFP) code.op(`${to}.convert_${from}_${sign}`);
  else if (op === Opcode.FPToSI || op === Opcode.FPToUI) code.op(`${to}.trunc_sat_${from}_${sign}`);
  else if (from[0] !== to[0]) code.op(`${to}.reinterpret_${from}`);
  else if (from !== to) {
    const changes = { i32: 'wrap_i64', i64: `extend_i32_${sign}`, f32: 'demote_f64', f64: 'promote_f32' };
    code.op(`${to}.${changes[to]}`);
  }
  if (op !== Opcode.ZExt) clearSpareBits(code, type);
}

function compareIntegers(stack: Stack, { subop, operands }: Instruction): void {
  for (const operand of operands) pushExtended(stack, operand, subop >= Predicate.Sgt);
  stack.code.op(`${wasmTypeOf(operands[0].type)}.${INTEGER_TESTS[subop - Predicate.Eq]}`);
}

function compareFloats(stack: Stack, { subop, operands }: Instruction): void {
  const { code } = stack;
  const isNegated = subop >= Predicate.FUno;
  const tests = FLOAT_TESTS[isNegated ? Predicate.FTrue - subop : subop];
  if (tests.length === 0) code.constant('i32', 0);
  tests.forEach((test, index) => {
    for (const operand of operands) stack.push(operand);
    code.op(`${wasmTypeOf(operands[0].type)}.${test}`);
    if (index > 0) code.op('i32.or');
  });
  if (isNegated) code.op('i32.eqz');
}

function elementPointer(stack: Stack, instruction: Instruction): void {
  const { code } = stack;
  const { offset, terms } = addressSumOf(instruction, stack.layout);
  stack.push(instruction.operands[0]);
  if (offset !== 0n) code.constant('i64', offset).op('i64.add');
  for (const { index, stride } of terms) {
    pushExtended(stack, index, true);
    if (scalarBits(index.type) < 64) code.op('i64.extend_i32_s');
    code.constant('i64', stride).op('i64.mul').op('i64.add');
  }
}

/** The name of the load or store for a value of that type. */
export function accessName(access: 'load' | 'store', type: Type, layout: DataLayout): string {
  const held = wasmTypeOf(type);
  const bits = layout.storeSizeOf(type) * 8;
  return `${held}.${access}${held.endsWith(String(bits)) ? '' : `${bits}${access === 'load' ? '_u' : ''}`}`;
}

export function pushAddress(stack: Stack, pointer: Value): void {
  stack.push(pointer);
  stack.code.op('i32.wrap_i64');
}

function nameOf({ op, subop }: Instruction): string {
  if (op === Opcode.Spirv) return instructionOf(subop).name;
  if (op === Opcode.OpenClStd) return OPENCL_STD.nameOf(subop);
  return op === Opcode.GlslStd ? GLSL_STD.nameOf(subop) : 'this instruction';
}

function builtin(stack: Stack, instruction: Instruction): void {
  const { op, subop, type, operands } = instruction;
  const { code } = stack;
  const name = op === Opcode.GlslStd && ROUNDINGS_AND_ROOT[subop as GlslStd];
  const findsTop = op === Opcode.GlslStd && subop === GlslStd.FindUMsb;
  if (!name && !findsTop && !(op === Opcode.Spirv && subop === Op.BitCount)) {
    unsupported(`the emulator cannot run ${nameOf(instruction)}`);
  }
  if (findsTop) code.constant('i32', 31);
  stack.push(operands[0]);
  if (findsTop) code.op('i32.clz').op('i32.sub');
  else code.op(`${wasmTypeOf(type)}.${name || 'popcnt'}`);
}

export function compute(stack: Stack, instruction: Instruction): void {
  const { op, type, operands } = instruction;
  if (isBinary(op)) binary(stack, instruction);
  else if (isCast(op)) cast(stack, instruction);
  else if (op === Opcode.ICmp) compareIntegers(stack, instruction);
  else if (op === Opcode.FCmp) compareFloats(stack, instruction);
  else if (op === Opcode.GetElementPtr) elementPointer(stack, instruction);
  else if (op === Opcode.Load) {
    pushAddress(stack, operands[0]);
    stack.code.access(accessName('load', type, stack.layout), 0);
  } else if (op === Opcode.FNeg) {
    stack.push(operands[0]);
    stack.code.op(`${wasmTypeOf(type)}.neg`);
  } else builtin(stack, instruction);
}
