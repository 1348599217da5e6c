import { Builder } from '../../ir/builder.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';

/** Values that are the same all through a kernel's run, computed once at its start. */
export class Prologue {
  /** For straight-line code. */
  readonly builder: Builder;

  constructor(module: Module, fn: IrFunction) {
    this.builder = new Builder(module, fn);
    this.builder.block = new Block();
  }

  /** Puts the code into the function, once nothing more is asked for. */
  finish(): void {
    const [entry] = this.builder.fn.blocks;
    entry.instructions = this.builder.block.instructions.concat(entry.instructions);
  }
}
