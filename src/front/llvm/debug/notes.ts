// Gathers what a reader learns about one body, and hangs it on the instructions once they are all there.
import { FlowGraph } from '../../../ir/cfg.ts';
import { chainOf, subprogramOf } from '../../../ir/debug-entries.ts';
import { DwarfOp } from '../../../ir/debug-expression.ts';
import type { DebugBody, DebugEntry, DebugLocation, VariableRecord } from '../../../ir/debug-info.ts';
import { storageOf } from '../../../ir/debug-tracking.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import type { Value } from '../../../ir/value.ts';
import { sourcePath } from '../normalize.ts';

/** A record as the input has it. */
export interface NotedRecord {
  readonly block: Block;
  readonly index: number;
  readonly isAddress: boolean;
  readonly variable: DebugEntry | undefined;
  readonly expression: DebugEntry | undefined;
  value: Value | undefined;
  place: DebugEntry | undefined;
}

export function pathOf(file: DebugEntry | undefined): string {
  return sourcePath(file?.directory ?? '', file?.filename ?? '');
}

export class BodyNotes {
  readonly places = new Map<Instruction, DebugEntry | undefined>();
  readonly records: NotedRecord[] = [];
  private readonly subprograms = new Map<DebugEntry | undefined, DebugEntry | undefined>();
  private readonly paths = new Map<DebugEntry | undefined, string>();

  /** Leaves out what is not sound, which LLVM would not keep either. */
  finish(fn: IrFunction): void {
    const { predecessors } = new FlowGraph(fn);
    const body: DebugBody = {
      blocks: fn.blocks.map(({ id }) => ({ predecessors: predecessors[id], records: [] })),
      call: undefined,
    };
    for (const noted of this.records) body.blocks[noted.block.id].records.push(...this.recordOf(noted));
    for (const { id: block, instructions } of fn.blocks) {
      instructions.forEach((instruction, index) => {
        const place = this.ifSound(this.places.get(instruction));
        const { line = 0, column = 0, scope } = place ?? {};
        const location: DebugLocation = { file: this.fileOf(scope), line, column, place, body, block, index };
        instruction.location = location;
      });
    }
  }

  private recordOf({ variable, expression, value, isAddress, index, ...noted }: NotedRecord): VariableRecord[] {
    const place = this.ifSound(noted.place);
    if (!place || variable?.kind !== 'LocalVariable') return [];
    if (this.subprogramOf(variable.scope) !== this.subprogramOf(place.scope)) return [];
    const all = expression?.operations ?? [];
    // Of a list of values, only one that has a single member is read.
    const operations = all[0]?.[0] === DwarfOp.Argument ? all.slice(1) : all;
    return [{ variable, operations, value: value && isAddress ? storageOf(value) : value, isAddress, place, index }];
  }

  private ifSound(place: DebugEntry | undefined): DebugEntry | undefined {
    const chain = chainOf(place, 'inlinedAt');
    const isSound = chain.every(({ kind, scope }) => kind === 'Location' && this.subprogramOf(scope));
    return isSound && !chain.at(-1)?.inlinedAt ? place : undefined;
  }

  private subprogramOf(scope: DebugEntry | undefined): DebugEntry | undefined {
    if (!this.subprograms.has(scope)) this.subprograms.set(scope, subprogramOf(scope));
    return this.subprograms.get(scope);
  }

  private fileOf(scope: DebugEntry | undefined): string {
    const path = this.paths.get(scope) ?? pathOf(scope?.file);
    this.paths.set(scope, path);
    return path;
  }
}
