// How IR text spells opcodes and enumerants, for the text reader and the printer.
import type { Linkage } from '../../ir/module.ts';
import { CallingConvention, Flag, Opcode, Predicate } from '../../ir/opcode.ts';

function words(text: string): string[] {
  return text.split(' ');
}

/** By Opcode, up to the canonical builtins. */
export const OPCODE_NAMES: readonly string[] = words(
  'ret br br switch unreachable indirectbr invoke callbr resume ' +
    'add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem ' +
    'trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast ' +
    'fneg freeze icmp fcmp select phi extractelement insertelement shufflevector extractvalue insertvalue ' +
    'alloca load store getelementptr fence cmpxchg atomicrmw call va_arg landingpad',
);

export const OPCODES: ReadonlyMap<string, Opcode> = new Map(OPCODE_NAMES.map((name, op) => [name, op]))
  .set('br', Opcode.Br)
  .set('ptrtoaddr', Opcode.PtrToInt);

export const FLOAT_PREDICATES: readonly string[] = words(
  'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true',
);

/** From `Predicate.Eq` on. */
export const INTEGER_PREDICATES: readonly string[] = words('eq ne ugt uge ult ule sgt sge slt sle');

export function predicateName(predicate: Predicate): string {
  return FLOAT_PREDICATES[predicate] ?? INTEGER_PREDICATES[predicate - Predicate.Eq];
}

export const ATOMIC_OPERATIONS: readonly string[] = words(
  'xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat ' +
    'fmaximum fminimum fmaximumnum fminimumnum',
);

export const ORDERINGS: readonly string[] = words('notatomic unordered monotonic acquire release acq_rel seq_cst');

/** In the order in which they are printed. Those that are 0 are read and dropped. */
export const FLAGS: ReadonlyMap<string, number> = new Map([
  ['nuw', Flag.NoUnsignedWrap],
  ['nsw', Flag.NoSignedWrap],
  ['exact', Flag.Exact],
  ['disjoint', Flag.Disjoint],
  ['nneg', Flag.NonNegative],
  ['inbounds', Flag.InBounds],
  ['weak', Flag.Weak],
  ['volatile', Flag.Volatile],
  ['fast', Flag.Fast],
  ['reassoc', Flag.AllowReassociation],
  ['nnan', Flag.NoNaNs],
  ['ninf', Flag.NoInfs],
  ['nsz', Flag.NoSignedZeros],
  ['arcp', Flag.AllowReciprocal],
  ['contract', Flag.AllowContract],
  ['afn', Flag.ApproximateFunctions],
  ['nusw', 0],
  ['samesign', 0],
  ['inalloca', 0],
  ['swifterror', 0],
]);

export const CALLING_CONVENTIONS: ReadonlyMap<string, number> = new Map([
  ['ccc', CallingConvention.C],
  ['fastcc', 8],
  ['coldcc', 9],
  ['ptx_kernel', CallingConvention.PtxKernel],
  ['ptx_device', CallingConvention.PtxDevice],
  ['spir_func', CallingConvention.SpirFunction],
  ['spir_kernel', CallingConvention.SpirKernel],
  ['amdgpu_kernel', CallingConvention.AmdGpuKernel],
]);

const LINKAGES: ReadonlySet<string> = new Set(
  words(
    'external private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak',
  ),
);

export function isLinkage(word: string): word is Linkage {
  return LINKAGES.has(word);
}
