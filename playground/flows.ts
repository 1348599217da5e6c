// Each function's control-flow graph before and after structuring.
import { FlowGraph } from '../src/ir/cfg.ts';
import type { Block, IrFunction, Module } from '../src/ir/module.ts';
import { isTerminator } from '../src/ir/opcode.ts';
import { type Body, bodiesOf } from '../src/shader/structure/statements.ts';
import { structurize } from '../src/shader/structure/structurize.ts';
import type { Flow, FlowNode } from './messages.ts';

/** More would take long to lay out, and could not be read. */
export const MOST_BLOCKS = 80;
const MOST_FUNCTIONS = 12;

function blockNodes(fn: IrFunction, nameOf: (block: Block) => string): FlowNode[] {
  return new FlowGraph(fn).successors.map((successors, id) => ({
    label: nameOf(fn.blocks[id]),
    role: 'plain',
    isAdded: false,
    successors: [...new Set(successors)],
  }));
}

interface OpenNode extends FlowNode {
  role: FlowNode['role'];
  readonly successors: number[];
}

/** `nameOf` gives nothing for code that structuring added, which is then named for its purpose. */
function statementNodes(statements: Body, nameOf: (block: Block) => string): FlowNode[] {
  const nodes: OpenNode[] = [];
  const add = (name: string, purpose: string, sources: readonly OpenNode[]): OpenNode => {
    for (const { successors } of new Set(sources)) successors.push(nodes.length);
    const node: OpenNode = { label: name || purpose, role: 'plain', isAdded: !name, successors: [] };
    nodes.push(node);
    return node;
  };
  /** Gives the nodes that run on past the body's end. */
  const follow = (body: Body, sources: OpenNode[], breaks: OpenNode[]): OpenNode[] =>
    body.reduce((ends, statement) => {
      if (statement.kind === 'code') {
        const node = add(nameOf(statement.block), ends.length > 1 ? 'merge' : 'edge', ends);
        const last = statement.block.instructions.at(-1);
        return last && isTerminator(last.op) ? [] : [node];
      }
      if (statement.kind === 'break') {
        for (const end of ends) breaks.push(end);
        return [];
      }
      if (statement.kind !== 'loop') {
        ends[0].role = 'selection';
        return bodiesOf(statement).flatMap((arm) => follow(arm, ends, breaks));
      }
      const header = add('', 'loop', ends);
      const exits: OpenNode[] = [];
      header.role = 'loop';
      add('', 'continue', follow(statement.body, [header], exits)).successors.push(nodes.indexOf(header));
      return exits;
    }, sources);
  follow(statements, [], []);
  return nodes;
}

function flowOf(module: Module, fn: IrFunction): Flow {
  const nameOf = (block: Block): string => block.name || `block ${block.id}`;
  const before = blockNodes(fn, nameOf);
  // Structuring makes new blocks, but keeps the instructions.
  const origins = new Map(
    fn.blocks.flatMap((block) => block.instructions.map((each) => [each, nameOf(block)] as const)),
  );
  const originsOf = ({ instructions }: Block): string =>
    [...new Set(instructions.flatMap((instruction) => origins.get(instruction) ?? []))].join(' + ');
  return { name: fn.name, before, after: statementNodes(structurize(module, fn), originsOf) };
}

/** Requires a checked module, and uses it up. */
export function flowsOf(module: Module): Flow[] {
  const drawn = module.definitions.filter(({ blocks }) => blocks.length <= MOST_BLOCKS).slice(0, MOST_FUNCTIONS);
  return drawn.map((fn) => flowOf(module, fn));
}
