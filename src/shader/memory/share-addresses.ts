// Gives an access to a buffer the address of an earlier one plus a constant, which a GPU adds for nothing. A driver
// cannot find this itself: SPIR-V for Vulkan does not tell it that an `int` index never wraps.
import { addressOperand } from '../../analysis/accesses.ts';
import type { Addresses, Line } from '../../analysis/addresses.ts';
import { FlowGraph } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { isInBuffer } from './access-runs.ts';

const ACCESSES = opcodeSet(Opcode.Load, Opcode.Store);
/** How many earlier accesses to a line are tried. */
const MAX_ANCHORS = 4;

interface Anchor {
  readonly pointer: Value;
  readonly offset: number;
  readonly block: Block;
}

export function shareAddresses(module: Module, fn: IrFunction, addresses: Addresses): void {
  let graph: FlowGraph | undefined;
  const dominates = (above: Block, below: Block): boolean => {
    if (above === below) return true;
    graph ??= new FlowGraph(fn);
    return graph.dominators.dominates(above.id, below.id);
  };
  const anchors = new Map<Line, Anchor[]>();
  const shared = new Map<Instruction, Anchor>();
  const note = (access: Instruction, block: Block): void => {
    const pointer = access.operands[addressOperand(access)];
    const { line, offset } = addresses.of(pointer);
    if (!isInBuffer(line) || line.terms.length === 0) return;
    const earlier = anchors.get(line) ?? [];
    const anchor = earlier.find((each) => each.pointer.type === pointer.type && dominates(each.block, block));
    if (anchor) shared.set(access, { ...anchor, offset: offset - anchor.offset });
    else anchors.set(line, [...earlier.slice(1 - MAX_ANCHORS), { pointer, offset, block }]);
  };
  forEachInstruction(fn, note, ACCESSES);
  if (shared.size === 0) return;
  rewriteFunction(
    module,
    fn,
    (access, builder): undefined => {
      const step = shared.get(access);
      if (step) access.operands[addressOperand(access)] = builder.offsetPointer(step.pointer, step.offset);
    },
    ACCESSES,
  );
}
