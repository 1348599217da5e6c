// Each function's control-flow graph before and after structuring.
import { numberBlocks } from '../src/ir/cfg.ts';
import type { Block, IrFunction, Module } from '../src/ir/module.ts';
import { type Construct, structurize } from '../src/structurize/structurize.ts';
import type { Flow, FlowNode } from './messages.ts';

/** More would take long to lay out, and could not be read. */
export const MOST_BLOCKS = 80;
const MOST_FUNCTIONS = 12;

function nodesOf(
  fn: IrFunction,
  labelOf: (block: Block) => string,
  constructs?: ReadonlyMap<Block, Construct>,
): FlowNode[] {
  return numberBlocks(fn).map((successors, id) => {
    const construct = constructs?.get(fn.blocks[id]);
    const role = construct?.continueTarget ? 'loop' : construct ? 'selection' : 'plain';
    return { label: labelOf(fn.blocks[id]), role, successors: [...new Set(successors)] };
  });
}

function flowOf(module: Module, fn: IrFunction): Flow {
  const nameOf = (block: Block): string => block.name || `block ${block.id}`;
  const before = nodesOf(fn, nameOf);
  // Structuring makes new blocks, but keeps the instructions.
  const origins = new Map(
    fn.blocks.flatMap((block) => block.instructions.map((each) => [each, nameOf(block)] as const)),
  );
  const constructs = structurize(module, fn);
  const roles = new Map<Block | undefined, string>();
  for (const [header, { merge, continueTarget }] of constructs) {
    roles
      .set(merge, 'merge')
      .set(continueTarget, 'continue')
      .set(header, continueTarget ? 'loop' : 'choose');
  }
  const labelOf = (block: Block): string => {
    const names = new Set(block.instructions.flatMap((instruction) => origins.get(instruction) ?? []));
    return names.size > 0 ? [...names].join(' + ') : `(${roles.get(block) ?? 'edge'})`;
  };
  return { name: fn.name, before, after: nodesOf(fn, labelOf, constructs) };
}

/** Requires a checked module, and uses it up. */
export function flowsOf(module: Module): Flow[] {
  const drawn = module.definitions.filter(({ blocks }) => blocks.length <= MOST_BLOCKS).slice(0, MOST_FUNCTIONS);
  return drawn.map((fn) => flowOf(module, fn));
}
