// Ordinary instructions as the `constrained` and `vp` families name them.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { fastMathFlags, type Intrinsic, type IntrinsicTable, requireArguments } from './intrinsic.ts';

function operation(op: Opcode, signature: string): Intrinsic {
  return [
    signature,
    ({ builder, type, args }) => {
      const instruction = builder.emit(op, type, [...args]);
      instruction.flags = fastMathFlags(builder);
      return instruction;
    },
  ];
}

/** `names` are in the order of their predicates, from `first`. */
function comparison(signature: string, first: Predicate, names: string): Intrinsic {
  return [
    signature,
    ({ builder, args: [left, right, name] }) => {
      const index = names.split(' ').findIndex((known) => name.kind === 'metadata' && name.metadata === known);
      requireArguments(index >= 0);
      return builder.compare(first + index, left, right);
    },
  ];
}

const floatComparison = comparison('b:f0?', Predicate.FOeq, 'oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une');

export const FLOAT_OPERATIONS: IntrinsicTable = {
  fadd: operation(Opcode.FAdd, 'f:=='),
  fsub: operation(Opcode.FSub, 'f:=='),
  fmul: operation(Opcode.FMul, 'f:=='),
  fdiv: operation(Opcode.FDiv, 'f:=='),
  frem: operation(Opcode.FRem, 'f:=='),
  fneg: operation(Opcode.FNeg, 'f:='),
  fptrunc: operation(Opcode.FPTrunc, 'f:f'),
  fpext: operation(Opcode.FPExt, 'f:f'),
  fptoui: operation(Opcode.FPToUI, 'i:f'),
  fptosi: operation(Opcode.FPToSI, 'i:f'),
  uitofp: operation(Opcode.UIToFP, 'f:i'),
  sitofp: operation(Opcode.SIToFP, 'f:i'),
  fcmp: floatComparison,
  fcmps: floatComparison,
};

export const INTEGER_OPERATIONS: IntrinsicTable = {
  add: operation(Opcode.Add, 'i:=='),
  sub: operation(Opcode.Sub, 'i:=='),
  mul: operation(Opcode.Mul, 'i:=='),
  udiv: operation(Opcode.UDiv, 'i:=='),
  sdiv: operation(Opcode.SDiv, 'i:=='),
  urem: operation(Opcode.URem, 'i:=='),
  srem: operation(Opcode.SRem, 'i:=='),
  shl: operation(Opcode.Shl, 'i:=='),
  lshr: operation(Opcode.LShr, 'i:=='),
  ashr: operation(Opcode.AShr, 'i:=='),
  and: operation(Opcode.And, 'i:=='),
  or: operation(Opcode.Or, 'i:=='),
  xor: operation(Opcode.Xor, 'i:=='),
  trunc: operation(Opcode.Trunc, 'i:i'),
  zext: operation(Opcode.ZExt, 'i:i'),
  sext: operation(Opcode.SExt, 'i:i'),
  ptrtoint: operation(Opcode.PtrToInt, 'i:p'),
  inttoptr: operation(Opcode.IntToPtr, 'p:i'),
  icmp: comparison('b:x0?', Predicate.Eq, 'eq ne ugt uge ult ule sgt sge slt sle'),
};
