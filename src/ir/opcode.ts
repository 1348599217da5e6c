// What an instruction does. The comments say what its fields hold; operands are in LLVM's written order.

export enum Opcode {
  /** operands: none, or the value. */
  Ret,
  /** targets: the successor. */
  Br,
  /** operands: condition. targets: true, false. */
  CondBr,
  /** operands: selector, case values. targets: default, case blocks (so `operands[i]` goes with `targets[i]`). */
  Switch,
  Unreachable,
  /** A terminator that SPIR-V cannot express, kept so that it gets a located error. targets: successors. */
  IndirectBr,
  Invoke,
  CallBr,
  Resume,

  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,

  Trunc,
  ZExt,
  SExt,
  FPTrunc,
  FPExt,
  FPToUI,
  FPToSI,
  UIToFP,
  SIToFP,
  PtrToInt,
  IntToPtr,
  BitCast,
  AddrSpaceCast,

  FNeg,
  Freeze,
  /** subop: a Predicate. */
  ICmp,
  FCmp,
  Select,
  /** `operands[i]` comes from `targets[i]`. */
  Phi,

  /** operands: vector, index. */
  ExtractElement,
  /** operands: vector, element, index. */
  InsertElement,
  /** operands: two vectors. indices: the mask, -1 for a poison lane. */
  ShuffleVector,
  /** operands: aggregate. indices: the path. */
  ExtractValue,
  /** operands: aggregate, member. indices: the path. */
  InsertValue,

  /** elementType: what is allocated. operands: the count. */
  Alloca,
  /** operands: pointer. `atomic` may be set. */
  Load,
  /** operands: value, pointer. `atomic` may be set. */
  Store,
  /** elementType: the source element type. operands: pointer, indices. */
  GetElementPtr,
  Fence,
  /** operands: pointer, expected, new. */
  CmpXchg,
  /** subop: an AtomicOperation. operands: pointer, value. */
  AtomicRmw,

  /** operands: the arguments, then the callee. elementType: the function type. subop: the calling convention. */
  Call,
  VaArg,
  LandingPad,

  // Builtins in canonical form. Import passes make these from calls, so that back ends never see mangled names.

  /**
   * subop: a SPIR-V opcode. operands: those after the result id, in the grammar's order and with the types that
   * SPIR-V asks for; a literal or enumerant is a ConstantInt. The type is void if there is no result.
   */
  Spirv,
  /** subop: an instruction of OpenCL.std; operands as for `Spirv`. */
  OpenClStd,
  /** subop: an instruction of GLSL.std.450; operands as for `Spirv`. */
  GlslStd,
  /** subop: a WarpOperation, which warp.ts describes. */
  Warp,
  /** subop: a SPIR-V BuiltIn. The variable's whole value, such as `<3 x i64>` for GlobalInvocationId. */
  BuiltIn,
}

/** A table without holes, for lookups at every instruction. */
export function byOpcode<T>(entryFor: (op: Opcode) => T): readonly T[] {
  return Array.from({ length: Opcode.BuiltIn + 1 }, (_, op) => entryFor(op));
}

export type OpcodeSet = readonly boolean[];

export function opcodeSet(...members: Opcode[]): OpcodeSet {
  return byOpcode((op) => members.includes(op));
}

export const CALLS = opcodeSet(Opcode.Call);
export const CORE_INSTRUCTIONS = opcodeSet(Opcode.Spirv);

/** A test of membership that is one lookup, whatever the order of the opcodes. */
function opcodeClass(...members: Opcode[]): (op: Opcode) => boolean {
  const set = opcodeSet(...members);
  return (op) => set[op];
}

const SHIFTS = [Opcode.Shl, Opcode.LShr, Opcode.AShr];
const DIVISIONS = [Opcode.UDiv, Opcode.SDiv, Opcode.URem, Opcode.SRem];
const BITWISE = [Opcode.And, Opcode.Or, Opcode.Xor];
const INTEGER_BINARY = [Opcode.Add, Opcode.Sub, Opcode.Mul, ...DIVISIONS, ...SHIFTS, ...BITWISE];
const FLOAT_BINARY = [Opcode.FAdd, Opcode.FSub, Opcode.FMul, Opcode.FDiv, Opcode.FRem];
const RESIZES = [Opcode.Trunc, Opcode.ZExt, Opcode.SExt, Opcode.FPTrunc, Opcode.FPExt];
const CONVERSIONS = [Opcode.FPToUI, Opcode.FPToSI, Opcode.UIToFP, Opcode.SIToFP];
const REINTERPRETATIONS = [Opcode.PtrToInt, Opcode.IntToPtr, Opcode.BitCast, Opcode.AddrSpaceCast];
const BRANCHES = [Opcode.Br, Opcode.CondBr, Opcode.Switch, Opcode.IndirectBr, Opcode.Invoke, Opcode.CallBr];

export const isTerminator = opcodeClass(...BRANCHES, Opcode.Ret, Opcode.Unreachable, Opcode.Resume);
export const isShift = opcodeClass(...SHIFTS);
/** Of integers, remainders included. */
export const isDivision = opcodeClass(...DIVISIONS);
export const isBitwise = opcodeClass(...BITWISE);
export const isIntegerBinary = opcodeClass(...INTEGER_BINARY);
export const isFloatBinary = opcodeClass(...FLOAT_BINARY);
export const isBinary = opcodeClass(...INTEGER_BINARY, ...FLOAT_BINARY);
export const isCommutative = opcodeClass(Opcode.Add, Opcode.Mul, ...BITWISE, Opcode.FAdd, Opcode.FMul);
/** Between an integer and a float. */
export const isConversion = opcodeClass(...CONVERSIONS);
/** A cast that looks at the bits, not at the number. */
export const isReinterpretation = opcodeClass(...REINTERPRETATIONS);
export const isCast = opcodeClass(...RESIZES, ...CONVERSIONS, ...REINTERPRETATIONS);
/** One of the builtins in canonical form. */
export const isCanonical = opcodeClass(Opcode.Spirv, Opcode.OpenClStd, Opcode.GlslStd, Opcode.Warp, Opcode.BuiltIn);

/** Numbered as in bitcode. `F…` are the ordered and unordered float comparisons. */
export enum Predicate {
  FFalse,
  FOeq,
  FOgt,
  FOge,
  FOlt,
  FOle,
  FOne,
  FOrd,
  FUno,
  FUeq,
  FUgt,
  FUge,
  FUlt,
  FUle,
  FUne,
  FTrue,
  Eq = 32,
  Ne,
  Ugt,
  Uge,
  Ult,
  Ule,
  Sgt,
  Sge,
  Slt,
  Sle,
}

/** Numbered as in bitcode. */
export enum AtomicOperation {
  Xchg,
  Add,
  Sub,
  And,
  Nand,
  Or,
  Xor,
  Max,
  Min,
  UMax,
  UMin,
  FAdd,
  FSub,
  FMax,
  FMin,
  UIncWrap,
  UDecWrap,
  USubCond,
  USubSat,
  FMaximum,
  FMinimum,
  FMaximumNum,
  FMinimumNum,
}

/** Numbered as in bitcode. */
export enum Ordering {
  NotAtomic,
  Unordered,
  Monotonic,
  Acquire,
  Release,
  AcqRel,
  SeqCst,
}

export enum Flag {
  NoUnsignedWrap = 1 << 0,
  NoSignedWrap = 1 << 1,
  Exact = 1 << 2,
  Disjoint = 1 << 3,
  NonNegative = 1 << 4,
  InBounds = 1 << 5,
  Volatile = 1 << 6,
  Weak = 1 << 7,
  NoNaNs = 1 << 8,
  NoInfs = 1 << 9,
  NoSignedZeros = 1 << 10,
  AllowReciprocal = 1 << 11,
  AllowContract = 1 << 12,
  ApproximateFunctions = 1 << 13,
  AllowReassociation = 1 << 14,
  /** On a load of local memory: WGSL's `workgroupUniformLoad`, which has a barrier on either side. */
  Uniform = 1 << 15,
  /** All seven fast-math flags. */
  Fast = 0x7f << 8,
}

/** LLVM's numbers. */
export enum CallingConvention {
  C = 0,
  PtxKernel = 71,
  PtxDevice = 72,
  SpirFunction = 75,
  SpirKernel = 76,
  AmdGpuKernel = 91,
}
