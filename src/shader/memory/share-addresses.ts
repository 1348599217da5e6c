// Gives an access to a buffer the address of an earlier one plus a constant, which a GPU adds for nothing. A driver
// cannot find this itself: SPIR-V for Vulkan does not tell it that an `int` index never wraps.
import { addressOperand } from '../../analysis/accesses.ts';
import { Addresses, type Line } from '../../analysis/addresses.ts';
import { Builder } from '../../ir/builder.ts';
import { FlowGraph } from '../../ir/cfg.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { isInBuffer } from './access-runs.ts';

interface Anchor {
  readonly pointer: Value;
  readonly offset: number;
  readonly block: number;
}

export function shareAddresses(module: Module, fn: IrFunction): void {
  const addresses = new Addresses(fn, module.layout);
  const builder = new Builder(module, fn);
  const { dominators } = new FlowGraph(fn);
  const anchors = new Map<Line, Anchor>();
  for (const id of dominators.preorder) {
    builder.block = fn.blocks[id];
    const { instructions } = builder.block;
    builder.block.instructions = [];
    for (const access of instructions) {
      if (access.op === Opcode.Load || access.op === Opcode.Store) {
        const at = addressOperand(access);
        const pointer = access.operands[at];
        const { line, offset } = addresses.of(pointer);
        const anchor = anchors.get(line);
        builder.origin = access;
        if (anchor?.pointer.type === pointer.type && dominators.dominates(anchor.block, id))
          access.operands[at] = builder.offsetPointer(anchor.pointer, offset - anchor.offset);
        else if (isInBuffer(line) && line.terms.length > 0) anchors.set(line, { pointer, offset, block: id });
      }
      builder.block.instructions.push(access);
    }
  }
}
