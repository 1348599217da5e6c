// Which globals each function and initializer mentions.
import type { Constant } from '../ir/constant.ts';
import { calledFunction } from '../ir/instruction.ts';
import type { GlobalValue, GlobalVariable, IrFunction, Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import { stronglyConnectedComponents } from '../support/graph.ts';

const NONE: ReadonlySet<never> = new Set();

/** Adds the globals that occur in a value. */
export function collectGlobals(value: Value, found: Set<GlobalValue>): void {
  if (value.kind === 'variable' || value.kind === 'function') found.add(value);
  else if (value.kind === 'composite') collectAll(value.elements, found);
  else if (value.kind === 'expression') collectAll(value.operands, found);
}

function collectAll(constants: readonly Constant[], found: Set<GlobalValue>): void {
  for (const constant of constants) collectGlobals(constant, found);
}

export class References {
  mentionsKernel = false;
  private readonly mentioned = new Map<GlobalValue, Set<GlobalValue>>();
  private readonly callees = new Map<IrFunction, Set<IrFunction>>();
  private readonly builtInReaders = new Set<IrFunction>();
  private readonly used = new Set<GlobalValue>();

  /** Knows the initializers. Functions are added by `scan`. */
  constructor(module: Module) {
    for (const variable of module.variables) {
      const found = new Set<GlobalValue>();
      if (variable.initializer) collectGlobals(variable.initializer, found);
      this.record(variable, found);
    }
  }

  isUsed(global: GlobalValue): boolean {
    return this.used.has(global);
  }

  mentionedBy(global: GlobalValue): ReadonlySet<GlobalValue> {
    return this.mentioned.get(global) ?? NONE;
  }

  calleesOf(fn: IrFunction): ReadonlySet<IrFunction> {
    return this.callees.get(fn) ?? NONE;
  }

  /** Itself or through a callee. */
  readsBuiltIn(fn: IrFunction): boolean {
    return this.builtInReaders.has(fn);
  }

  /** The global, and all that it mentions directly or not. */
  reachedFrom(global: GlobalValue): Set<GlobalValue> {
    const reached = new Set([global]);
    for (const next of reached) for (const other of this.mentionedBy(next)) reached.add(other);
    return reached;
  }

  scan(fn: IrFunction): void {
    const found = new Set<GlobalValue>();
    const callees = new Set<IrFunction>();
    for (const block of fn.blocks) {
      for (const instruction of block.instructions) {
        for (const operand of instruction.operands) if (operand.kind !== 'instruction') collectGlobals(operand, found);
        const callee = calledFunction(instruction);
        if (callee) callees.add(callee);
        else if (instruction.op === Opcode.BuiltIn) this.builtInReaders.add(fn);
      }
    }
    this.record(fn, found);
    this.callees.set(fn, callees);
  }

  /** Once every function is scanned. */
  settle(): void {
    const callers = new Map([...this.callees.keys()].map((fn): [IrFunction, IrFunction[]] => [fn, []]));
    for (const [fn, callees] of this.callees) for (const callee of callees) callers.get(callee)?.push(fn);
    for (const fn of this.builtInReaders) for (const caller of callers.get(fn) ?? []) this.builtInReaders.add(caller);
  }

  private record(global: GlobalValue, found: Set<GlobalValue>): void {
    this.mentioned.set(global, found);
    for (const other of found) {
      this.used.add(other);
      this.mentionsKernel ||= other.kind === 'function' && other.isKernel;
    }
  }
}

/** Variables whose initializers lead to one another, or one variable alone. */
export interface InitializerGroup {
  readonly variables: readonly GlobalVariable[];
  readonly isCycle: boolean;
}

/** Each group comes after those whose addresses it holds. */
export function initializerGroups(variables: readonly GlobalVariable[]): InitializerGroup[] {
  const numbers = new Map<GlobalValue, number>(variables.map((variable, index) => [variable, index]));
  const graph = variables.map(({ initializer }) => {
    const found = new Set<GlobalValue>();
    if (initializer) collectGlobals(initializer, found);
    return [...found].flatMap((other) => numbers.get(other) ?? []);
  });
  return stronglyConnectedComponents(graph).map((component) => ({
    variables: component.map((index) => variables[index]),
    isCycle: component.length > 1 || graph[component[0]].includes(component[0]),
  }));
}
