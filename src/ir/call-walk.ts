// Follows calls from one batch of functions after another, and meets each function once.
import { listOf } from '../support/arrays.ts';
import { stronglyConnectedComponents } from '../support/graph.ts';
import { calledFunction, type Instruction } from './instruction.ts';
import type { IrFunction } from './module.ts';
import { CALLS } from './opcode.ts';
import { forEachInstruction } from './rewrite.ts';

export interface Caller {
  readonly fn: IrFunction;
  /** Of functions that have a body. */
  readonly calls: readonly Instruction[];
}

export function calleeOf(call: Instruction): IrFunction {
  return calledFunction(call) as IrFunction;
}

function definedCallsIn(fn: IrFunction): Instruction[] {
  const calls = listOf<Instruction>();
  forEachInstruction(
    fn,
    (call) => {
      if (calledFunction(call)?.isDeclaration === false) calls.push(call);
    },
    CALLS,
  );
  return calls;
}

export class CallWalk {
  private readonly met = new Set<IrFunction>();

  /**
   * The roots and what they reach that is new, in groups that call one another, each group after those that it calls.
   */
  from(roots: readonly IrFunction[]): Caller[][] {
    const numbers = new Map<IrFunction, number>();
    const meet = (fn: IrFunction): void => {
      if (!this.met.has(fn)) numbers.set(fn, numbers.size);
      this.met.add(fn);
    };
    for (const fn of roots) meet(fn);
    const callers: Caller[] = [];
    // The loop also meets what it adds.
    for (const fn of numbers.keys()) {
      const calls = definedCallsIn(fn);
      callers.push({ fn, calls });
      for (const call of calls) meet(calleeOf(call));
    }
    const graph = callers.map(({ calls }) => calls.flatMap((call) => numbers.get(calleeOf(call)) ?? []));
    return stronglyConnectedComponents(graph).map((component) => component.map((number) => callers[number]));
  }
}
