// Removes the instructions that no effect depends on, cycles of phis included.

import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Flag, isTerminator, Opcode } from '../../ir/opcode.ts';
import { numberValues } from '../../ir/rewrite.ts';
import { OpClass } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';
import { filled } from '../../support/arrays.ts';

const PURE_CLASSES: ReadonlySet<OpClass | undefined> = new Set([
  OpClass.Composite,
  OpClass.Image,
  OpClass.Conversion,
  OpClass.Arithmetic,
  OpClass.RelationalAndLogical,
  OpClass.Bit,
]);

function isPureCall(call: Instruction): boolean {
  const attributes = calledFunction(call)?.attributes;
  const has = (name: string): boolean => Boolean(attributes?.has(name) || call.attributes?.function.has(name));
  return (has('readnone') || has('readonly')) && has('willreturn') && !has('convergent') && attributes !== undefined;
}

/** A builtin may write through any pointer that it gets. */
function isPureBuiltin({ op, subop, type, operands }: Instruction): boolean {
  if (type.kind === 'void') return false;
  if (operands.some((operand) => operand.type.kind === 'pointer')) {
    return op === Opcode.OpenClStd && OPENCL_STD.nameOf(subop).startsWith('vload');
  }
  return op !== Opcode.Spirv || PURE_CLASSES.has(INSTRUCTIONS.get(subop)?.class);
}

function hasEffect(instruction: Instruction): boolean {
  const { op } = instruction;
  if (op === Opcode.Load) return instruction.atomic !== undefined || (instruction.flags & Flag.Volatile) !== 0;
  if (op === Opcode.Call) return !isPureCall(instruction);
  if (op >= Opcode.Spirv) return !isPureBuiltin(instruction);
  return isTerminator(op) || (op >= Opcode.Store && op !== Opcode.GetElementPtr);
}

export function removeDeadCode(fn: IrFunction): void {
  const count = numberValues(fn);
  const isLive = filled(count, 0);
  const pending: Instruction[] = [];
  let liveCount = fn.arguments.length;
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (!hasEffect(instruction)) continue;
      isLive[instruction.id] = 1;
      pending.push(instruction);
    }
  }
  for (let instruction = pending.pop(); instruction; instruction = pending.pop()) {
    liveCount++;
    for (const operand of instruction.operands) {
      if (operand.kind !== 'instruction' || isLive[operand.id]) continue;
      isLive[operand.id] = 1;
      pending.push(operand);
    }
  }
  if (liveCount === count) return;
  for (const block of fn.blocks) block.instructions = block.instructions.filter(({ id }) => isLive[id]);
}
