// Which globals each function and initializer mentions.
import { collectGlobals, type GlobalCollector } from '../../analysis/uses.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { stronglyConnectedComponents } from '../../support/graph.ts';

class Mentions {
  /** Each is made for its first member, since most kernels name no global. */
  globals: Set<GlobalValue> | undefined = undefined;
  callees: Set<IrFunction> | undefined = undefined;
  /** Itself or through a callee. */
  readsBuiltIn = false;
}

const NONE: ReadonlySet<never> = new Set();

/** Knows the initializers. Functions are entered, and then their instructions scanned. */
export class References implements GlobalCollector {
  private readonly mentions = new Map<GlobalValue, Mentions>();
  private readonly used = new Set<GlobalValue>();
  private current = new Mentions();

  constructor(module: Module) {
    for (const variable of module.variables) {
      this.enter(variable);
      if (variable.initializer) collectGlobals(variable.initializer, this);
    }
  }

  isUsed(global: GlobalValue): boolean {
    return this.used.has(global);
  }

  calleesOf(fn: IrFunction): ReadonlySet<IrFunction> {
    return this.mentions.get(fn)?.callees ?? NONE;
  }

  readsBuiltIn(fn: IrFunction): boolean {
    return this.mentions.get(fn)?.readsBuiltIn === true;
  }

  /** The global, and all that it mentions directly or not. */
  reachedFrom(global: GlobalValue): GlobalValue[] {
    if (!this.mentions.get(global)?.globals) return [global];
    const reached = new Set([global]);
    for (const next of reached) for (const other of this.mentions.get(next)?.globals ?? NONE) reached.add(other);
    return [...reached];
  }

  enter(global: GlobalValue): void {
    this.current = new Mentions();
    this.mentions.set(global, this.current);
  }

  scan(instruction: Instruction): void {
    const { op, operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      if (operands[index].kind !== 'instruction') collectGlobals(operands[index], this);
    }
    if (op === Opcode.BuiltIn) this.current.readsBuiltIn = true;
    const callee = calledFunction(instruction);
    if (callee) this.current.callees = (this.current.callees ?? new Set<IrFunction>()).add(callee);
  }

  /** Once every function is scanned. */
  settle(): void {
    const callers = new Map<Mentions | undefined, Mentions[]>();
    for (const caller of this.mentions.values()) {
      for (const callee of caller.callees ?? NONE) {
        const theirs = this.mentions.get(callee);
        if (!callers.get(theirs)?.push(caller)) callers.set(theirs, [caller]);
      }
    }
    const readers = new Set([...this.mentions.values()].filter(({ readsBuiltIn }) => readsBuiltIn));
    for (const reader of readers) {
      reader.readsBuiltIn = true;
      for (const caller of callers.get(reader) ?? []) readers.add(caller);
    }
  }

  /** Of what is entered. */
  add(global: GlobalValue): void {
    this.current.globals = (this.current.globals ?? new Set<GlobalValue>()).add(global);
    this.used.add(global);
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
