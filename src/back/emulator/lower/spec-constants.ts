// Specialization constants become plain ones.
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { rewriteMatching } from '../../../ir/rewrite.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import { refuse } from '../../../support/diagnostic.ts';

/** By id. */
export type SpecValues = Readonly<Record<string, number | bigint | boolean>>;

function isSpecConstant({ op, subop }: Instruction): boolean {
  return op === Opcode.Spirv && subop >= Op.SpecConstantTrue && subop <= Op.SpecConstant;
}

export function specializeConstants(module: Module, values: SpecValues): void {
  const unused = new Set(Object.keys(values));
  rewriteMatching(module, isSpecConstant, ({ subop, type, operands, decorations }, { constants }) => {
    const id = String(decorations?.find(({ decoration }) => decoration === Decoration.SpecId)?.operands[0]);
    if (!Object.hasOwn(values, id)) return operands[0] ?? constants.bool(subop === Op.SpecConstantTrue);
    const value = typeof values[id] === 'bigint' ? values[id] : Number(values[id]);
    if (type.kind === 'int' && typeof value === 'number' && !Number.isInteger(value)) {
      refuse(`specialization constant '${id}' takes an integer, but got ${value}`);
    }
    unused.delete(id);
    return constants.of(type, value);
  });
  for (const key of unused) refuse(`the module has no specialization constant '${key}'`);
}
