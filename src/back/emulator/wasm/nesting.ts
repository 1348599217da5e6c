// Writes any flow graph as WebAssembly's nested blocks and loops. A loop with several entries starts by choosing one.
import { findLoops, type Loop } from '../../../analysis/loops.ts';
import type { Graph } from '../../../support/graph.ts';
import type { Bytes } from './encoding.ts';

export class Nesting {
  readonly #code: Bytes;
  /** The local that says which entry a branch is for. */
  readonly #entryLocal: number;
  /** For each construct that is open, the nodes that a branch to its label leads to. */
  readonly #open: (readonly number[])[] = [];
  /** By node: the depths of the open constructs that lead to it. */
  readonly #depths: number[][];
  readonly #sharedEntries = new Set<number>();
  readonly #graph: Graph;

  constructor(code: Bytes, graph: Graph, entryLocal: number) {
    this.#code = code;
    this.#graph = graph;
    this.#entryLocal = entryLocal;
    this.#depths = graph.map(() => []);
  }

  /** The code of each node must end in `branch` or a return. */
  write(writeNode: (node: number) => void): void {
    this.#writeMembers(findLoops(this.#graph), writeNode);
    this.#code.op('unreachable');
  }

  branch(node: number): void {
    if (this.#sharedEntries.has(node)) this.#code.constant('i32', node).op('local.set', this.#entryLocal);
    this.#code.op('br', this.#open.length - 1 - (this.#depths[node].at(-1) as number));
  }

  /** Takes the condition from the stack. */
  when(body: () => void): void {
    this.#enter('if', []);
    body();
    this.#leave();
  }

  /** Goes to `nodes[local]`. */
  dispatch(local: number, nodes: readonly number[]): void {
    for (const _ of nodes) this.#enter('block', []);
    this.#code.op('local.get', local).op('br_table', nodes.length - 1, ...nodes.keys());
    for (const node of nodes) {
      this.#leave();
      this.branch(node);
    }
  }

  #writeMembers({ entries, members }: Loop, writeNode: (node: number) => void): void {
    for (const member of members.toReversed()) {
      const isNode = typeof member === 'number';
      if (!isNode && member.entries.length > 1) for (const entry of member.entries) this.#sharedEntries.add(entry);
      this.#enter('block', isNode ? [member] : member.entries);
    }
    for (const entry of entries.length > 1 ? entries : []) {
      this.#code.op('local.get', this.#entryLocal).constant('i32', entry).op('i32.eq');
      this.when(() => this.branch(entry));
    }
    for (const member of members) {
      this.#leave();
      if (typeof member === 'number') {
        writeNode(member);
        continue;
      }
      this.#enter('loop', member.entries);
      this.#writeMembers(member, writeNode);
      this.#leave();
    }
  }

  #enter(construct: 'block' | 'loop' | 'if', nodes: readonly number[]): void {
    for (const node of nodes) this.#depths[node].push(this.#open.length);
    this.#open.push(nodes);
    this.#code.open(construct);
  }

  #leave(): void {
    for (const node of this.#open.pop() ?? []) this.#depths[node].pop();
    this.#code.op('end');
  }
}
