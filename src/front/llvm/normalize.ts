// Choices that both readers make alike, so that the text and the bitcode of a module give the same IR.
import {
  type Constant,
  type ConstantTable,
  type ExpressionDetails,
  isUndefined,
  unsignedOf,
} from '../../ir/constant.ts';
import { DataLayout, defaultDataLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { byOpcode, Flag, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';
import type { SourceLocation } from '../../support/diagnostic.ts';

/** LLVM turns the empty layout of a SPIR module into `G1`. */
export function setLayout(module: Module, text: string): void {
  module.layout = new DataLayout(text === '' || text === 'G1' ? defaultDataLayout(module.triple) : text);
}

/** The address space that the data layout gives to functions (`P`), to globals (`G`) or to allocas (`A`). */
export function defaultAddressSpace(layout: DataLayout, letter: 'P' | 'G' | 'A'): number {
  return Number(new RegExp(`(?:^|-)${letter}(\\d{1,7})(?:-|$)`).exec(layout.text)?.[1] ?? 0);
}

export const DEBUG_UNITS = 'llvm.dbg.cu';

/** Calls of these functions, their declarations and named metadata are dropped. */
export function isDebugName(name: string): boolean {
  return name.startsWith('llvm.dbg.');
}

/** Frequent attachments that no back end has a use for. */
export const DROPPED_ATTACHMENTS: ReadonlySet<string> = new Set(['tbaa', 'tbaa.struct', 'DIAssignID', 'heapallocsite']);

export function sourcePath(directory: string, file: string): string {
  return directory === '' || /^([A-Za-z]:)?[\\/]/.test(file) ? file : `${directory.replace(/\/$/, '')}/${file}`;
}

/** Line 0 marks code that stands for no line. */
export function sourceLocation(file: string, line: number, column: number): SourceLocation | undefined {
  return line > 0 && file !== '' ? { file, line, column } : undefined;
}

const WRAP = Flag.NoUnsignedWrap | Flag.NoSignedWrap;
const FLAGS_BY_USE: readonly [number, Opcode[]][] = [
  [WRAP, [Opcode.Add, Opcode.Sub, Opcode.Mul, Opcode.Shl]],
  [Flag.Exact, [Opcode.UDiv, Opcode.SDiv, Opcode.LShr, Opcode.AShr]],
  [Flag.Disjoint, [Opcode.Or]],
  [Flag.NonNegative, [Opcode.ZExt, Opcode.UIToFP]],
  [Flag.InBounds, [Opcode.GetElementPtr]],
  [Flag.Volatile, [Opcode.Load, Opcode.Store, Opcode.AtomicRmw]],
  [Flag.Volatile | Flag.Weak, [Opcode.CmpXchg]],
  [Flag.Fast, [Opcode.FAdd, Opcode.FSub, Opcode.FMul, Opcode.FDiv, Opcode.FRem, Opcode.FNeg, Opcode.FCmp]],
  [Flag.Fast, [Opcode.FPTrunc, Opcode.FPExt, Opcode.Select, Opcode.Phi, Opcode.Call]],
  [-1, [Opcode.Spirv, Opcode.OpenClStd, Opcode.GlslStd]],
];

/** By opcode: the flags that the IR keeps. The others only promise more, so they may be dropped. */
export const KEPT_FLAGS = byOpcode((op) => FLAGS_BY_USE.find(([, ops]) => ops.includes(op))?.[0] ?? 0);

/** Byte types are read as integers, so a bit cast between a byte and a pointer becomes a conversion. */
export function castOfBytes(op: Opcode, from: Type, to: Type): Opcode {
  if (op !== Opcode.BitCast) return op;
  if (scalarOf(from).kind === 'pointer' && scalarOf(to).kind === 'int') return Opcode.PtrToInt;
  return scalarOf(from).kind === 'int' && scalarOf(to).kind === 'pointer' ? Opcode.IntToPtr : op;
}

/** A bit cast between typed pointers says nothing once they are opaque. */
export function isEmptyCast(op: Opcode, from: Type, to: Type): boolean {
  return op === Opcode.BitCast && from === to && to.kind === 'pointer';
}

export function constantExpression(
  constants: ConstantTable,
  op: Opcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails,
): Constant {
  return isEmptyCast(op, operands[0].type, type) ? operands[0] : constants.expression(op, type, operands, details);
}

/** A direct call has its callee's type. LLVM allows another, which makes it a call through a cast pointer. */
export function calleeAs(constants: ConstantTable, callee: Value, type: Type): Value {
  const isCast = callee.kind === 'function' && callee.functionType !== type && !callee.name.startsWith('llvm.');
  return isCast ? constants.expression(Opcode.BitCast, callee.type, [callee]) : callee;
}

export function shuffleMask(constants: ConstantTable, mask: Value): number[] {
  if (mask.type.kind !== 'vector' || mask.type.element.kind !== 'int') unsupported('the mask must be a vector of i32');
  const lanes = filled(mask.type.length, -1);
  for (let index = 0; index < lanes.length; index++) {
    const lane = constants.member(mask, index);
    if (lane?.kind === 'int') lanes[index] = unsignedOf(lane);
    else if (!lane || !isUndefined(lane)) unsupported('the mask must be a constant');
  }
  return lanes;
}

export const MAX_ALIGNMENT = 2 ** 30;

export function checkedAlignment(align: number): number {
  const isValid = align >= 1 && align <= MAX_ALIGNMENT && (align & (align - 1)) === 0;
  return isValid ? align : unsupported(`an alignment must be a power of two up to ${MAX_ALIGNMENT}`);
}

export const BLOCK_ADDRESS = 'the address of a block cannot be taken: SPIR-V has no indirect branches';
export const SCALABLE_VECTOR = 'SPIR-V has no scalable vectors';
export const INDIRECT_FUNCTION = 'SPIR-V has no ifunc: nothing could run its resolver';
export const EXCEPTION_PAD = 'SPIR-V has no exceptions; compile with -fno-exceptions';
