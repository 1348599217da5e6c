// Inlines calls. Only the functions that stay are expanded, straight from their callees' own bodies, so the work is
// linear in the size of the result however deep the calls go.
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { stronglyConnectedComponents } from '../../support/graph.ts';
import { LIMITS } from '../../support/limits.ts';
import { expandCalls } from './expand-calls.ts';
import { isExported, removeUnusedGlobals } from './unused-globals.ts';

/** These lists only ask a linker or a tool to keep their members. */
const KEEP_LISTS = /^llvm\.(used|compiler\.used|global\.annotations)$/;

function isEntry(global: GlobalValue): boolean {
  if (global.kind === 'function') return global.isKernel && !global.isDeclaration;
  return global.kind === 'variable' && isExported(global) && !KEEP_LISTS.test(global.name);
}

interface Caller {
  readonly fn: IrFunction;
  /** Of functions that have a body. */
  readonly calls: Instruction[];
  /** In instructions, once calls are inlined. */
  size: number;
}

function describeCaller(fn: IrFunction): Caller {
  const caller: Caller = { fn, calls: [], size: 0 };
  forEachInstruction(fn, (instruction) => {
    caller.size++;
    if (calledFunction(instruction)?.isDeclaration === false) caller.calls.push(instruction);
  });
  return caller;
}

function calleeOf(call: Instruction): IrFunction {
  return calledFunction(call) as IrFunction;
}

/** Each function after its callees; nothing if there is recursion, which this reports. */
function calleesFirst(module: Module): Caller[] {
  const callers = module.definitions.map(describeCaller);
  const numbers = new Map(callers.map(({ fn }, number) => [fn, number]));
  const graph = callers.map(({ calls }) => calls.map((call) => numbers.get(calleeOf(call)) as number));
  const components = stronglyConnectedComponents(graph);
  const problemCount = module.problems.length;
  for (const component of components) {
    const members = new Set(component.map((number) => callers[number].fn));
    for (const { fn, calls } of component.map((number) => callers[number])) {
      for (const instruction of calls.filter((call) => members.has(calleeOf(call)))) {
        const message = `this call of '${calleeOf(instruction).name}' is recursive, and the target has no recursion`;
        module.problems.push({ message, global: fn, instruction });
      }
    }
  }
  return module.problems.length > problemCount ? [] : components.map(([number]) => callers[number]);
}

/** The functions that stay and have calls to inline. */
function survivors(order: readonly Caller[], inlined: ReadonlySet<IrFunction>): Caller[] {
  return order.filter(
    ({ fn, calls }) => (fn.isKernel || !inlined.has(fn)) && calls.some((call) => inlined.has(calleeOf(call))),
  );
}

/**
 * Also removes the functions that no kernel reaches, and reports recursion and excessive growth as problems.
 * A `byval` argument is copied with `llvm.memcpy`.
 */
export function inlineCalls(module: Module, shouldInline: (callee: IrFunction) => boolean): void {
  removeUnusedGlobals(module, isEntry);
  const order = calleesFirst(module);
  const inlined = new Set(order.map(({ fn }) => fn).filter((fn) => !fn.functionType.variadic && shouldInline(fn)));
  const inlinedSizes = new Map<IrFunction, number>();
  for (const caller of order) {
    for (const call of caller.calls) caller.size += inlinedSizes.get(calleeOf(call)) ?? 0;
    if (inlined.has(caller.fn)) inlinedSizes.set(caller.fn, caller.size);
  }
  const expanded = survivors(order, inlined);
  let total = 0;
  for (const { fn, size } of expanded) {
    total += size;
    if (total <= LIMITS.inlinedInstructions) continue;
    const message = `inlining the calls of '${fn.name}' would give more than ${LIMITS.inlinedInstructions} instructions`;
    module.problems.push({ message, global: fn });
    return;
  }
  for (const { fn } of expanded) expandCalls(module, fn, inlined);
  if (expanded.length > 0) removeUnusedGlobals(module, isEntry);
}
