// The numbers that bitcode gives to blocks, records and enumerants.
import type { Linkage } from '../../../ir/module.ts';
import { Flag, Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarOf, type Type } from '../../../ir/type.ts';
import { KEPT_FLAGS } from '../normalize.ts';

export enum BlockId {
  Module = 8,
  AttributeLists = 9,
  AttributeGroups = 10,
  Constants = 11,
  Function = 12,
  Identification = 13,
  ValueNames = 14,
  Metadata = 15,
  Attachments = 16,
  Types = 17,
  MetadataKinds = 22,
  StringTable = 23,
  SyncScopes = 26,
}

export enum FunctionCode {
  DeclareBlocks = 1,
  Binary = 2,
  Cast = 3,
  ExtractElement = 6,
  InsertElement = 7,
  ShuffleVector = 8,
  Ret = 10,
  Br = 11,
  Switch = 12,
  Invoke = 13,
  Unreachable = 15,
  Phi = 16,
  Alloca = 19,
  Load = 20,
  VaArg = 23,
  ExtractValue = 26,
  InsertValue = 27,
  Compare = 28,
  Select = 29,
  IndirectBr = 31,
  SameLocation = 33,
  Call = 34,
  Location = 35,
  Fence = 36,
  Resume = 39,
  AtomicLoad = 41,
  GetElementPtr = 43,
  Store = 44,
  AtomicStore = 45,
  CmpXchg = 46,
  LandingPad = 47,
  FirstExceptionPad = 48,
  LastExceptionPad = 52,
  OperandBundle = 55,
  Unary = 56,
  CallBr = 57,
  Freeze = 58,
  AtomicRmw = 59,
  BlockAddressUsers = 60,
  LastDebugRecord = 66,
}

/** Older numbers stand for linkages that have been merged; any other is external. */
export const LINKAGES: Readonly<Record<number, Linkage>> = {
  1: 'weak',
  2: 'appending',
  3: 'internal',
  4: 'linkonce',
  7: 'extern_weak',
  8: 'common',
  9: 'private',
  10: 'weak_odr',
  11: 'linkonce_odr',
  12: 'available_externally',
  13: 'private',
  14: 'private',
  16: 'weak',
  17: 'weak_odr',
  18: 'linkonce',
  19: 'linkonce_odr',
};

const CASTS: readonly Opcode[] = [
  Opcode.Trunc,
  Opcode.ZExt,
  Opcode.SExt,
  Opcode.FPToUI,
  Opcode.FPToSI,
  Opcode.UIToFP,
  Opcode.SIToFP,
  Opcode.FPTrunc,
  Opcode.FPExt,
  Opcode.PtrToInt,
  Opcode.IntToPtr,
  Opcode.BitCast,
  Opcode.AddrSpaceCast,
  Opcode.PtrToInt,
];

export function castOpcode(code: number): Opcode {
  return CASTS[code] ?? unsupported(`unknown cast ${code}`);
}

export function castCode(op: Opcode): number {
  return CASTS.indexOf(op);
}

/** Float operations share the numbers of the signed integer ones. */
const FLOAT_OPERATIONS = [Opcode.FAdd, Opcode.FSub, Opcode.FMul, undefined, Opcode.FDiv, undefined, Opcode.FRem];

export function binaryOpcode(code: number, type: Type): Opcode {
  const integer = code >= 0 && code <= Opcode.Xor - Opcode.Add ? Opcode.Add + code : undefined;
  return (
    (scalarOf(type).kind === 'float' ? FLOAT_OPERATIONS[code] : integer) ?? unsupported(`unknown operation ${code}`)
  );
}

export function binaryCode(op: Opcode): number {
  return FLOAT_OPERATIONS.includes(op) ? FLOAT_OPERATIONS.indexOf(op) : op - Opcode.Add;
}

/** The meaning of an operation's optional bits depends on the operation. */
export function decodeFlags(op: Opcode, bits: number): number {
  const kept = KEPT_FLAGS[op];
  if (kept === Flag.Fast) return bits & 1 ? Flag.Fast : (bits * (Flag.NoNaNs >> 1)) & Flag.Fast;
  if (kept & Flag.NoSignedWrap) return bits & kept;
  return bits & 1 ? kept : 0;
}

export function encodeFlags(op: Opcode, flags: number): number {
  const kept = KEPT_FLAGS[op];
  if (kept === Flag.Fast) return (flags & kept) / (Flag.NoNaNs >> 1);
  return kept & Flag.NoSignedWrap ? flags & kept : Number((flags & kept) !== 0);
}

export function checkedPredicate(code: number): Predicate {
  const isKnown = (code >= 0 && code <= Predicate.FTrue) || (code >= Predicate.Eq && code <= Predicate.Sle);
  return isKnown ? code : unsupported(`unknown comparison ${code}`);
}
