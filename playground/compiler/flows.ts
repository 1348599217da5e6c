// A function's control-flow graph before and after structuring.
import { readIr } from '../../src/api/compile.ts';
import { sourceNameOf } from '../../src/front/builtins/source-names.ts';
import { entryPointsOf } from '../../src/front/dialect.ts';
import { Printer } from '../../src/front/llvm/print/printer.ts';
import { FlowGraph } from '../../src/ir/cfg.ts';
import type { Block, IrFunction, Module } from '../../src/ir/module.ts';
import { isTerminator } from '../../src/ir/opcode.ts';
import { type Body, bodiesOf } from '../../src/shader/structure/statements.ts';
import { structurize } from '../../src/shader/structure/structurize.ts';
import type { Content, Flow, FlowNode } from '../messages.ts';
import { EDITED } from '../problems.ts';
import type { Request } from '../work.ts';
import { choose } from './choice.ts';
import type { Input } from './input.ts';

/** More could not be read. */
const MOST_BLOCKS = 300;

/** The reader keeps no numbers, so that of a block is looked up in the text. */
function numberInText({ source }: Module, { terminator }: Block, lines: readonly string[]): string | undefined {
  const end = terminator.position < 0 ? 0 : (source?.placeOf(terminator.position).line ?? 0);
  for (let line = end - 1; line >= 0 && !/^\s*define\s/.test(lines[line]); line--) {
    const [, number] = /^\s*(\d+):/.exec(lines[line]) ?? [];
    if (number) return number;
  }
  return undefined;
}

/** A block's label in the IR. One from source also says on which line it starts. */
function labeller(module: Module, fn: IrFunction, { code, language }: Input): (block: Block) => string {
  const lines = typeof code === 'string' ? code.split('\n') : undefined;
  const printer = new Printer(module);
  printer.enter(fn);
  return (block) => {
    const label = block.name || `%${(lines && numberInText(module, block, lines)) ?? printer.blockName(block)}`;
    const first = block.instructions.find(({ location }) => location?.line && location.file.endsWith(EDITED));
    return first && language !== 'llvm' ? `${label} :${first.location?.line}` : label;
  };
}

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

function flowOf(module: Module, fn: IrFunction, nameOf: (block: Block) => string): Flow {
  const before = blockNodes(fn, nameOf);
  // Structuring makes new blocks, but keeps the instructions.
  const origins = new Map(
    fn.blocks.flatMap((block) => block.instructions.map((each) => [each, before[block.id].label] as const)),
  );
  const originsOf = ({ instructions }: Block): string =>
    [...new Set(instructions.flatMap((instruction) => origins.get(instruction) ?? []))].join(' + ');
  return { before, after: statementNodes(structurize(module, fn), originsOf) };
}

export function flowView(input: Input, request: Request): Content {
  const module = readIr(input.code, input.file);
  const functions = [...new Set([...entryPointsOf(module), ...module.definitions])].filter((fn) => !fn.isDeclaration);
  if (functions.length === 0) return { whyNot: 'The module defines no function.' };
  const { choice, index } = choose('function', functions, ({ name }) => sourceNameOf(name), request.function);
  const fn = functions[index];
  const { length } = fn.blocks;
  if (length > MOST_BLOCKS) return { whyNot: `It has ${length} blocks, and at most ${MOST_BLOCKS} are drawn.`, choice };
  const caption = functions.length > 1 ? `One of ${functions.length} functions.` : undefined;
  return { flow: flowOf(module, fn, labeller(module, fn, input)), choice, caption };
}
