// Removes the instructions that no effect depends on, cycles of phis included.

import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { byOpcode, Flag, isTerminator, Opcode } from '../../ir/opcode.ts';
import { instructionCount } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { OpClass } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';
import { listOf } from '../../support/arrays.ts';

const PURE_CLASSES: ReadonlySet<OpClass | undefined> = new Set([
  OpClass.Composite,
  OpClass.Image,
  OpClass.Conversion,
  OpClass.Arithmetic,
  OpClass.RelationalAndLogical,
  OpClass.Bit,
]);

function hasAttribute(call: Instruction, callee: IrFunction, name: string): boolean {
  return callee.attributes.has(name) || call.attributes?.function.has(name) === true;
}

function isPureCall(call: Instruction): boolean {
  const callee = calledFunction(call);
  if (!callee || !hasAttribute(call, callee, 'willreturn') || hasAttribute(call, callee, 'convergent')) return false;
  return hasAttribute(call, callee, 'readnone') || hasAttribute(call, callee, 'readonly');
}

function isPointer({ type }: Value): boolean {
  return type.kind === 'pointer';
}

/** A builtin may write through any pointer that it gets. */
function isPureBuiltin({ op, subop, type, operands }: Instruction): boolean {
  if (type.kind === 'void' || op === Opcode.Warp) return false;
  if (operands.some(isPointer)) return op === Opcode.OpenClStd && OPENCL_STD.nameOf(subop).startsWith('vload');
  return op !== Opcode.Spirv || PURE_CLASSES.has(INSTRUCTIONS.get(subop)?.class);
}

const MAY_HAVE_EFFECT = byOpcode((op) => isTerminator(op) || (op >= Opcode.Load && op !== Opcode.GetElementPtr));

function hasEffect(instruction: Instruction): boolean {
  const { op } = instruction;
  if (op === Opcode.Load) return instruction.atomic !== undefined || (instruction.flags & Flag.Volatile) !== 0;
  if (op === Opcode.Call) return !isPureCall(instruction);
  return op >= Opcode.Spirv ? !isPureBuiltin(instruction) : MAY_HAVE_EFFECT[op];
}

/** Stands for an id while an instruction is not known to be needed. */
const UNNEEDED = -1;

/** Gives those that have an effect, and marks the others. */
function effectsIn({ blocks }: IrFunction): Instruction[] {
  const effects = listOf<Instruction>();
  for (let id = 0; id < blocks.length; id++) {
    const { instructions } = blocks[id];
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const isEffect = MAY_HAVE_EFFECT[instruction.op] && hasEffect(instruction);
      instruction.id = isEffect ? 0 : UNNEEDED;
      if (isEffect) effects.push(instruction);
    }
  }
  return effects;
}

/** Gives how many are needed. */
function markNeeded(pending: Instruction[]): number {
  let count = 0;
  for (; pending.length > 0; count++) {
    const { operands } = pending.pop() as Instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'instruction' || operand.id !== UNNEEDED) continue;
      operand.id = 0;
      pending.push(operand);
    }
  }
  return count;
}

function isNeeded({ id }: Instruction): boolean {
  return id !== UNNEEDED;
}

/** The ids of instructions mean nothing afterwards. */
export function removeDeadCode(fn: IrFunction): void {
  if (markNeeded(effectsIn(fn)) === instructionCount(fn)) return;
  for (const block of fn.blocks)
    if (!block.instructions.every(isNeeded)) block.instructions = block.instructions.filter(isNeeded);
}
