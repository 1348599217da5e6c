// An index may leave a row or a member's array, and still stay within the variable. In C that is a bug, but an optimizer
// writes such addresses on purpose, so only clang's unoptimized code is checked.
import type { Builder } from '../../../ir/builder.ts';
import { isZero } from '../../../ir/constant.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../../ir/rewrite.ts';
import type { Value } from '../../../ir/value.ts';
import { callHost } from '../host-calls.ts';

const ACCESSES = opcodeSet(Opcode.Load, Opcode.Store);

/** Such code keeps a parameter in a variable that it only loads and stores, which no optimizer would leave. */
function isUnoptimized(fn: IrFunction): boolean {
  const copies = new Set<Value>(fn.blocks[0].instructions.filter(({ name }) => name.endsWith('.addr')));
  forEachInstruction(fn, ({ op, operands }) => {
    for (const operand of ACCESSES[op] || op === Opcode.AddrSpaceCast ? [] : operands) copies.delete(operand);
  });
  return copies.size > 0;
}

function isElementPointer(value: Value): value is Instruction {
  return value.kind === 'instruction' && value.op === Opcode.GetElementPtr;
}

function checkSubscript({ name, elementType, operands: [array, , index] }: Instruction, builder: Builder): void {
  // An array of one element may stand for one of any length.
  if (!name.startsWith('arrayidx') || !index || elementType?.kind !== 'array' || elementType.length < 2) return;
  const { f64, i64 } = builder.types;
  const wide = builder.resize(index, i64, true);
  const isOutside = builder.compare(Predicate.Uge, wide, elementType.length);
  if (isZero(isOutside) || !isElementPointer(array)) return;
  const details = [array, builder.cast(Opcode.SIToFP, wide, f64), elementType.length];
  callHost(builder, 'subscript', builder.types.void, [isOutside, ...details]);
}

export function checkSubscripts(module: Module, fn: IrFunction): void {
  if (!isUnoptimized(fn)) return;
  rewriteFunction(
    module,
    fn,
    ({ operands }, builder) => {
      for (let step = operands[operands.length - 1]; isElementPointer(step); step = step.operands[0]) {
        checkSubscript(step, builder);
        // Before arithmetic on it, a pointer may be one past the end.
        if (!isZero(step.operands[1])) break;
      }
      return undefined;
    },
    ACCESSES,
  );
}
