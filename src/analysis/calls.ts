// Who calls whom.
import { calledFunction, type Instruction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { CALLS, Opcode } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';
import { stronglyConnectedComponents } from '../support/graph.ts';

/** The function behind a call's casts and aliases. */
export function ultimateCallee({ operands }: Instruction): IrFunction | undefined {
  return functionBehind(operands[operands.length - 1]);
}

export function functionBehind(pointer: Value): IrFunction | undefined {
  let callee = pointer;
  if (callee.kind === 'function') return callee;
  const seen = new Set<Value>();
  while (callee.kind !== 'function' && !seen.has(callee)) {
    seen.add(callee);
    if (callee.kind === 'alias') callee = callee.aliasee;
    else if (callee.kind !== 'expression' && callee.kind !== 'instruction') break;
    else if (callee.op === Opcode.BitCast || callee.op === Opcode.AddrSpaceCast) callee = callee.operands[0];
  }
  return callee.kind === 'function' ? callee : undefined;
}

/** For each function that is called directly, those that call it. */
export function callersOf(module: Module): Map<IrFunction, Set<IrFunction>> {
  const callers = new Map<IrFunction, Set<IrFunction>>();
  for (const fn of module.functions) {
    forEachInstruction(
      fn,
      (call) => {
        const callee = calledFunction(call);
        if (callee) callers.set(callee, (callers.get(callee) ?? new Set<IrFunction>()).add(fn));
      },
      CALLS,
    );
  }
  return callers;
}

/** The functions, with all that call them at any depth, through the callees that `follows` takes. */
export function withCallers(
  module: Module,
  functions: Iterable<IrFunction>,
  follows: (callee: IrFunction) => boolean = () => true,
): Set<IrFunction> {
  const found = new Set(functions);
  if (found.size === 0) return found;
  const callers = callersOf(module);
  for (const fn of found) if (follows(fn)) for (const caller of callers.get(fn) ?? []) found.add(caller);
  return found;
}

export interface Caller {
  readonly fn: IrFunction;
  /** Of functions that have a body. */
  readonly calls: readonly Instruction[];
}

export function calleeOf(call: Instruction): IrFunction {
  return calledFunction(call) as IrFunction;
}

function definedCallsIn(fn: IrFunction): Instruction[] {
  const calls: Instruction[] = [];
  forEachInstruction(
    fn,
    (call) => {
      if (calledFunction(call)?.isDeclaration === false) calls.push(call);
    },
    CALLS,
  );
  return calls;
}

/** Follows calls from one set of functions after another, and meets each function once. */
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

/** Refuses each call that closes a cycle, and says whether there was any. `why` ends the message. */
export function refuseRecursion(module: Module, groups: readonly (readonly Caller[])[], why: string): boolean {
  const known = module.problems.length;
  for (const group of groups) {
    const members = new Set(group.map(({ fn }) => fn));
    for (const { fn, calls } of group) {
      for (const instruction of calls.filter((call) => members.has(calleeOf(call)))) {
        const message = `the call of '${calleeOf(instruction).name}' is recursive, and ${why}`;
        module.problems.push({ message, global: fn, instruction });
      }
    }
  }
  return module.problems.length > known;
}
