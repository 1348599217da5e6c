// On NVIDIA a barrier that names buffers also costs a fence, and CUDA's names all memory. The bare barrier, which is all
// that nvcc emits, already keeps an earlier read from a later write. So the fence goes where no write can come before it.
import { addressOperand } from '../../analysis/accesses.ts';
import { Effect, effectsOf } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import { optimizerPass } from '../../passes/optimize/optimizer.ts';
import { MemorySemantics, Op } from '../../spirv/enums.generated.ts';
import { ShaderSpace } from '../shader-module.ts';

const OTHER_STORAGE = MemorySemantics.WorkgroupMemory | MemorySemantics.ImageMemory;

/** An atomic or volatile load counts too, since a barrier may pass on what it has acquired. */
function writesBuffer(instruction: Instruction): boolean {
  const at = addressOperand(instruction);
  if (at < 0 || instruction.subop === Op.CooperativeMatrixLoadKHR) return false;
  const space = addressSpaceOf(instruction.operands[at].type);
  const isBuffer = space === AddressSpace.Global || space === ShaderSpace.StorageBuffer;
  return isBuffer && (effectsOf(instruction) & Effect.Writes) !== 0;
}

function blocksAfterWrites({ blocks }: IrFunction): Set<Block> {
  const writing = blocks.filter(({ instructions }) => instructions.some(writesBuffer));
  const after = new Set(writing.flatMap(({ successors }) => successors));
  // The loop also meets what it adds.
  for (const { successors } of after) for (const successor of successors) after.add(successor);
  return after;
}

function lighten({ constants }: Module, fn: IrFunction): void {
  const after = blocksAfterWrites(fn);
  for (const { instructions } of fn.blocks.filter((block) => !after.has(block))) {
    for (const instruction of instructions) {
      if (writesBuffer(instruction)) break;
      const { op, subop, operands } = instruction;
      if (op !== Opcode.Spirv || subop !== Op.ControlBarrier || operands[2].kind !== 'int') continue;
      const semantics = operands[2].signed;
      operands[2] = constants.i32(semantics & OTHER_STORAGE ? semantics & ~MemorySemantics.UniformMemory : 0);
    }
  }
}

export const lightenBarriers = optimizerPass(
  'lighten-barriers',
  'on NVIDIA, a barrier that follows no write to a buffer does not name buffers.',
  ({ module, environment }, fn) => {
    if (environment.isNvidia && fn.isKernel) lighten(module, fn);
  },
  ['adapt-synchronization'],
);
