import { Builder } from '../../ir/builder.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import type { Value } from '../../ir/value.ts';

/** Values that are the same all through a kernel's run, computed once at its start. */
export class Prologue {
  private readonly builder: Builder;
  private readonly known = new Map<string, Value[]>();

  constructor(module: Module, fn: IrFunction) {
    this.builder = new Builder(module, fn);
    this.builder.block = new Block();
  }

  /** `build` must make straight-line code. */
  once(key: string, build: (builder: Builder) => Value[]): Value[] {
    const values = this.known.get(key) ?? build(this.builder);
    this.known.set(key, values);
    return values;
  }

  /** Puts the code into the function, once nothing more is asked for. */
  finish(): void {
    const [entry] = this.builder.fn.blocks;
    entry.instructions = this.builder.block.instructions.concat(entry.instructions);
  }
}
