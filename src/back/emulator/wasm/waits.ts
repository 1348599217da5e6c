// A kernel is a coroutine: at a wait it saves its values in the work-item's record and returns, and it is called again
// to go on from there. Requires that a wait is the last thing in its block, which alone leads to the next.

import { findLoops, type Loop } from '../../../analysis/loops.ts';
import type { FlowGraph } from '../../../ir/cfg.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import { hostCallOf } from '../host-calls.ts';
import { Address, Gathering, Item } from '../machine.ts';
import { Bytes, type Definition } from './encoding.ts';

export function waitIn({ instructions }: Block): Instruction | undefined {
  const call = instructions.at(-2);
  return call && hostCallOf(call) === 'wait' ? call : undefined;
}

export function literalsOf({ operands }: Instruction): number[] {
  return operands.flatMap((operand) => (operand.kind === 'int' ? operand.signed : []));
}

/** In flow order, with each loop's blocks together. The wait for a loop's next round comes after them. */
export function waitingBlocks({ blocks }: IrFunction, graph: FlowGraph): Block[] {
  if (!blocks.some(waitIn)) return [];
  const startsRound = (block: Block): boolean => literalsOf(waitIn(block) as Instruction)[0] === Gathering.NextRound;
  const within = ({ members }: Loop): Block[] => {
    const parts = members.map((member) =>
      typeof member === 'number' ? [blocks[member]].filter(waitIn) : within(member),
    );
    const isLast = (part: Block[], index: number): boolean =>
      typeof members[index] === 'number' && part.some(startsRound);
    return [...parts.filter((part, index) => !isLast(part, index)), ...parts.filter(isLast)].flat();
  };
  return within(findLoops(graph.successors));
}

/** The ids of the blocks that may have run since the wait before. Only their values can have changed. */
export function blocksSinceLastWait(waiting: Block, { blocks }: IrFunction, graph: FlowGraph): Set<number> {
  const found = new Set([waiting.id]);
  for (const id of found) for (const from of graph.predecessors[id]) if (!waitIn(blocks[from])) found.add(from);
  return found;
}

/** See `Sweep`. The loop is in WebAssembly because a call from JavaScript costs more than many a work-item's turn. */
export function sweepOf(kernel: number, exportName: string): Definition {
  const [record, end, stride, from, reached, anyBits, allBits] = [0, 1, 2, 3, 4, 5, 6];
  const code = new Bytes();
  const get = (...locals: number[]): Bytes => locals.reduce((bytes, local) => bytes.op('local.get', local), code);
  code.constant('i32', -1).op('local.set', allBits).open('loop').constant('i32', 0);
  get(record).access('i32.store', Address.Item);
  get(record, record, from).op('call', kernel).op('local.tee', reached).access('i32.store', Item.Wait);
  get(anyBits, reached).op('i32.or').op('local.set', anyBits);
  get(allBits, reached).op('i32.and').op('local.set', allBits);
  get(record, stride).op('i32.add').op('local.tee', record);
  get(end).op('i32.ne').op('br_if', 0).op('end');
  get(reached).constant('i32', -1);
  get(anyBits, allBits).op('i32.eq').op('select');
  return {
    parameters: ['i32', 'i32', 'i32', 'i32'],
    results: ['i32'],
    locals: ['i32', 'i32', 'i32'],
    code,
    exportName,
  };
}
