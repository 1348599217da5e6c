// Choices that one SPIR-V instruction cannot make become branches: a select of opaque objects, and a very long switch.
import type { Builder } from '../../../ir/builder.ts';
import { orderBlocks, phisOf } from '../../../ir/cfg.ts';
import { buildIfElse } from '../../../ir/control.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { rewriteFunction, someInstruction } from '../../../ir/rewrite.ts';
import type { Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';

/** The specification's limit. */
const MAX_CASES = 16_383;

function holdsOpaque(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some(holdsOpaque);
  return type.kind === 'array' ? holdsOpaque(type.element) : type.kind === 'target';
}

function isOpaqueSelect({ op, type }: Instruction): boolean {
  return op === Opcode.Select && holdsOpaque(type);
}

function isLongSwitch({ op, targets }: Instruction): boolean {
  return op === Opcode.Switch && targets.length > 1 + MAX_CASES;
}

function isOversizedChoice(instruction: Instruction): boolean {
  return isOpaqueSelect(instruction) || isLongSwitch(instruction);
}

function selectByBranch({ operands: [condition, whenTrue, whenFalse] }: Instruction, builder: Builder): Value {
  return buildIfElse(
    builder,
    condition,
    () => [whenTrue],
    () => [whenFalse],
  )[0];
}

/** Each piece's default is the next piece. */
function splitSwitch(fn: IrFunction, block: Block): void {
  const whole = block.terminator;
  const { operands, targets } = whole;
  const pieces = [block];
  for (let first = 1 + MAX_CASES; first < targets.length; first += MAX_CASES) pieces.push(new Block());
  block.instructions.pop();
  pieces.forEach((piece, index) => {
    const first = 1 + index * MAX_CASES;
    const part = whole.copy(whole.type, [operands[0]].concat(operands.slice(first, first + MAX_CASES)));
    part.targets = [pieces[index + 1] ?? targets[0]].concat(targets.slice(first, first + MAX_CASES));
    piece.instructions.push(part);
    if (index > 0) fn.blocks.push(piece);
  });
  // Every piece is offered to every phi; ordering the blocks drops the entries that have no edge.
  for (const phi of [...new Set(targets)].flatMap(phisOf)) {
    const value = phi.operands[phi.targets.indexOf(block)];
    phi.operands = phi.operands.concat(pieces.map(() => value));
    phi.targets = phi.targets.concat(pieces);
  }
}

export function lowerOversizedChoices(module: Module, fn: IrFunction): void {
  if (!someInstruction(fn, isOversizedChoice)) return;
  rewriteFunction(module, fn, (select, builder) =>
    isOpaqueSelect(select) ? selectByBranch(select, builder) : undefined,
  );
  for (const block of fn.blocks.filter(({ terminator }) => isLongSwitch(terminator))) splitSwitch(fn, block);
  orderBlocks(fn);
}
