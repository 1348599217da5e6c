// Each function's control-flow graph before and after structuring.
import { FlowGraph } from '../src/ir/cfg.ts';
import type { Block, IrFunction, Module } from '../src/ir/module.ts';
import { type Construct, structurize } from '../src/shader/structure/structurize.ts';
import type { Flow, FlowNode } from './messages.ts';

/** More would take long to lay out, and could not be read. */
export const MOST_BLOCKS = 80;
const MOST_FUNCTIONS = 12;

/** `nameOf` gives nothing for a block that structuring added, which is then named for its purpose. */
function nodesOf(
  fn: IrFunction,
  nameOf: (block: Block) => string,
  constructs: ReadonlyMap<Block, Construct> = new Map(),
): FlowNode[] {
  const purposes = new Map<Block | undefined, string>();
  for (const [header, { merge, continueTarget }] of constructs) {
    purposes.set(merge, 'merge').set(continueTarget, 'continue');
    purposes.set(header, continueTarget ? 'loop' : 'dispatch');
  }
  return new FlowGraph(fn).successors.map((successors, id) => {
    const block = fn.blocks[id];
    const construct = constructs.get(block);
    const name = nameOf(block);
    return {
      label: name || (purposes.get(block) ?? 'edge'),
      role: construct?.continueTarget ? 'loop' : construct ? 'selection' : 'plain',
      isAdded: !name,
      successors: [...new Set(successors)],
    };
  });
}

function flowOf(module: Module, fn: IrFunction): Flow {
  const nameOf = (block: Block): string => block.name || `block ${block.id}`;
  const before = nodesOf(fn, nameOf);
  // Structuring makes new blocks, but keeps the instructions.
  const origins = new Map(
    fn.blocks.flatMap((block) => block.instructions.map((each) => [each, nameOf(block)] as const)),
  );
  const originsOf = ({ instructions }: Block): string =>
    [...new Set(instructions.flatMap((instruction) => origins.get(instruction) ?? []))].join(' + ');
  return { name: fn.name, before, after: nodesOf(fn, originsOf, structurize(module, fn)) };
}

/** Requires a checked module, and uses it up. */
export function flowsOf(module: Module): Flow[] {
  const drawn = module.definitions.filter(({ blocks }) => blocks.length <= MOST_BLOCKS).slice(0, MOST_FUNCTIONS);
  return drawn.map((fn) => flowOf(module, fn));
}
