// The rules for canonical instructions. They check the shape that passes rely on; the validator checks the types.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool, type Type } from '../../ir/type.ts';
import { WarpOperation } from '../../ir/warp.ts';
import { Op, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, GLSL_STD, INSTRUCTIONS, OPENCL_STD, type Operand } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import { demand } from './operations.ts';

function isWritten({ kind }: Operand): boolean {
  return kind !== OperandKind.IdResultType && kind !== OperandKind.IdResult;
}

export function checkGrammarInstruction({ op, subop, type, operands }: Instruction): void {
  const set = op === Opcode.Spirv ? INSTRUCTIONS : op === Opcode.OpenClStd ? OPENCL_STD : GLSL_STD;
  const entry = set.get(subop) ?? unsupported(`${set.name} has no instruction ${subop}`);
  if (op === Opcode.Spirv && entry.hasResultType === (type.kind === 'void')) {
    unsupported(`${entry.name} ${entry.hasResultType ? 'must give a' : 'gives no'} result`);
  }
  // Its first operand is a type, which no IR value stands for.
  if (op === Opcode.Spirv && subop === Op.AbortKHR) return;
  const slots = entry.operands.filter(isWritten);
  const required = slots.filter(({ quantifier }) => quantifier === '').length;
  if (operands.length < required) unsupported(`${entry.name} needs ${required} operands`);
  // Past an enumerant, which may bring operands of its own, or a list, the slots no longer line up.
  const loose = slots.findIndex(({ quantifier, enumerants }) => quantifier === '*' || enumerants !== undefined);
  if (loose < 0 && operands.length > slots.length) unsupported(`${entry.name} takes at most ${slots.length} operands`);
  operands.slice(0, loose < 0 ? undefined : loose + 1).forEach(({ kind }, index) => {
    const isLiteral = !isIdUse(slots[index].kind) && slots[index].quantifier !== '*';
    if (
      isLiteral &&
      (kind === 'instruction' || kind === 'argument') &&
      slots[index].kind !== OperandKind.LiteralString
    ) {
      unsupported(`operand ${index + 1} of ${entry.name} must be a constant`);
    }
  });
}

export function checkBuiltIn({ subop, type, operands }: Instruction): void {
  demand(enumerants(OperandKind.BuiltIn).get(subop) !== undefined, 'there is no such built-in variable');
  demand(operands.length === 0 && type.kind !== 'void', 'a built-in variable has a value, and takes no operands');
}

/** The result, then the operands: `w` is an i32, `b` an i1, and `-` nothing. The others are `www`. */
const WARP_SIGNATURES: Partial<Record<WarpOperation, string>> = {
  [WarpOperation.ActiveMask]: 'w',
  [WarpOperation.Sync]: '-w',
  [WarpOperation.Shuffle]: 'wwww',
  [WarpOperation.Ballot]: 'wwb',
  [WarpOperation.Any]: 'bwb',
  [WarpOperation.All]: 'bwb',
};

function letterOf(type: Type): string {
  if (type.kind === 'void') return '-';
  return isBool(type) ? 'b' : type.kind === 'int' && type.bits === 32 ? 'w' : '?';
}

export function checkWarpOperation({ subop, type, operands }: Instruction): void {
  const signature = [type, ...operands.map((operand) => operand.type)].map(letterOf).join('');
  demand(signature === (WARP_SIGNATURES[subop as WarpOperation] ?? 'www'), 'the warp operation has the wrong types');
}
