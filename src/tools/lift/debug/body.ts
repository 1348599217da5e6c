// Follows the scopes, the lines and the variables' locations through one function's instructions.
import { DebugOp } from '../../../back/spirv/debug/codes.ts';
import { BodyNotes, type NotedRecord } from '../../../front/llvm/debug/notes.ts';
import type { DebugEntry } from '../../../ir/debug-info.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import { checkedColumn, type EntryLifter } from './entries.ts';
import { DebugOperands } from './operands.ts';

export class DebugBodyLifter {
  private readonly entries: EntryLifter;
  private readonly notes = new BodyNotes();
  /** A value may be defined after its record. */
  private readonly valueIds = new Map<NotedRecord, Id>();
  private readonly places = new Map<string, DebugEntry>();
  private scopes: [scope: Id, inlinedAt: Id] = [0, 0];
  private position: [line: number, column: number] = [0, 0];

  constructor(entries: EntryLifter) {
    this.entries = entries;
  }

  startBlock(): void {
    this.scopes = [0, 0];
    this.position = [0, 0];
  }

  /** For each instruction in a block, which has added to it from `first` on. */
  note(at: number, block: Block, first: number): void {
    const { spirv } = this.entries.lifter;
    const op = spirv.opcode(at);
    const operands = DebugOperands.at(spirv, at);
    if (operands) this.noteDebug(operands, block);
    else if (op === Op.Line) this.position = [spirv.words[at + 2], checkedColumn(spirv.words[at + 3])];
    else if (op === Op.NoLine) this.position = [0, 0];
    else for (const instruction of block.instructions.slice(first)) this.notes.places.set(instruction, this.place());
  }

  /** Must come before instructions move, and while the ids have their values. */
  finish(fn: IrFunction): void {
    for (const [record, id] of this.valueIds) record.value = this.entries.lifter.values[id];
    this.notes.finish(fn);
  }

  private place(): DebugEntry | undefined {
    const { entries, scopes, position } = this;
    const key = `${scopes} ${position}`;
    const scope = entries.entry(scopes[0], /./);
    if (scope && !this.places.has(key)) {
      const inlinedAt = entries.entry(scopes[1], /^Location$/);
      this.places.set(key, {
        kind: 'Location',
        line: position[0],
        column: position[1],
        scope,
        ...(inlinedAt && { inlinedAt }),
      });
    }
    return this.places.get(key);
  }

  private noteDebug(operands: DebugOperands, block: Block): void {
    const { op } = operands;
    if (op === DebugOp.Scope || op === DebugOp.NoScope) this.scopes = [operands.word(), operands.word()];
    else if (op === DebugOp.NoLine) this.position = [0, 0];
    else if (op === DebugOp.Line) {
      operands.word();
      const [line, , column] = [0, 1, 2].map(() => operands.number());
      this.position = [line, checkedColumn(column)];
    } else if (op === DebugOp.FunctionDefinition) {
      const subprogram = this.entries.entry(operands.word(), /^Subprogram$/);
      if (subprogram) this.entries.attach(operands.word(), 'function', subprogram);
    } else if (op === DebugOp.Declare || op === DebugOp.Value) this.noteRecord(operands, block);
  }

  private noteRecord(operands: DebugOperands, block: Block): void {
    const variable = this.entries.entry(operands.word(), /^LocalVariable$/);
    const id = operands.word();
    const operations = this.entries.operations(operands.nested());
    const record: NotedRecord = {
      block,
      index: block.instructions.length,
      isAddress: operands.op === DebugOp.Declare,
      variable,
      expression: { kind: 'Expression', operations },
      value: undefined,
      place: this.place() ?? { kind: 'Location', line: variable?.line, scope: variable?.scope },
    };
    this.notes.records.push(record);
    // Further operands pick a part of the variable by its indexes.
    if (operations && operands.remaining === 0) this.valueIds.set(record, id);
  }
}
