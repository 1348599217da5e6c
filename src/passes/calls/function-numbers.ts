// Puts a number in the place of each function's address, and notes where the addresses stood.
import { functionBehind } from '../../analysis/calls.ts';
import type { Constant } from '../../ir/constant.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Type } from '../../ir/type.ts';

/** C++ keeps a flag in the low bit of a pointer to a member function. */
const STEP = 16;
/** Below what any address model takes for the number of a buffer. */
const NUMBERS = 2 ** 26;

/** From the name, so that modules that are linked later agree on it, and a stranger's pointer calls nothing. */
function preferredNumber(name: string): number {
  const hash = [...name].reduce((sum, character) => Math.imul(sum ^ character.charCodeAt(0), 0x01000193), 1);
  return ((hash >>> 0) % NUMBERS) & -STEP;
}

export class FunctionNumbers {
  readonly numbers = new Map<IrFunction, number>();
  /** For a function that only virtual tables hold: its distances in bytes from where objects point into them. */
  readonly virtualSlots = new Map<IrFunction, Set<number>>();
  readonly free = new Set<IrFunction>();
  private readonly module: Module;
  private readonly taken = new Set([0]);
  private readonly replaced = new Map<Constant, Constant>();

  constructor(module: Module) {
    this.module = module;
  }

  replaceIn(constant: Constant): Constant {
    const { constants } = this.module;
    const fn = functionBehind(constant);
    if (fn) this.free.add(fn);
    if (fn) return this.pointerTo(fn, constant.type);
    if (constant.kind !== 'composite' && constant.kind !== 'expression') return constant;
    const known = this.replaced.get(constant);
    if (known) return known;
    const target =
      constant.kind === 'expression' && constant.op === Opcode.PtrToInt && functionBehind(constant.operands[0]);
    const changed = constants.mapParts(constant, (part) => this.replaceIn(part));
    const result = target ? constants.of(constant.type, this.numbers.get(target) as number) : changed;
    this.replaced.set(constant, result);
    return result;
  }

  replaceInitializer(variable: GlobalVariable): void {
    const { name, initializer } = variable;
    const isVirtualTable = /^_ZT[VC]/.test(name) && initializer?.kind === 'composite';
    if (!isVirtualTable) variable.initializer &&= this.replaceIn(variable.initializer);
    else {
      const tables = initializer.elements.map((table) => this.replaceTable(table));
      variable.initializer = this.module.constants.composite(initializer.type, tables);
    }
  }

  /** Objects point to the first function of a table, which offsets and type information come before. */
  private replaceTable(table: Constant): Constant {
    const { constants, layout } = this.module;
    if (table.kind !== 'composite') return this.replaceIn(table);
    const first = table.elements.findIndex(functionBehind);
    const entries = table.elements.map((entry, index) => {
      const fn = functionBehind(entry);
      if (!fn) return this.replaceIn(entry);
      const slots = this.virtualSlots.get(fn) ?? new Set();
      this.virtualSlots.set(fn, slots.add((index - first) * layout.sizeOf(entry.type)));
      return this.pointerTo(fn, entry.type);
    });
    return constants.composite(table.type, entries);
  }

  private pointerTo(fn: IrFunction, type: Type): Constant {
    const { constants, types, layout } = this.module;
    let number = this.numbers.get(fn);
    if (number === undefined) {
      for (number = preferredNumber(fn.name); this.taken.has(number); ) number += STEP;
      this.taken.add(number);
      this.numbers.set(fn, number);
    }
    return constants.expression(Opcode.IntToPtr, type, [constants.int(types.int(layout.pointerBits()), number)]);
  }
}
