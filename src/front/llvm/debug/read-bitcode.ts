// Full debug information in bitcode. A reference to metadata is its number plus one, or 0 for null.
import { parseOperations } from '../../../ir/debug-expression.ts';
import { type DebugEntry, DebugInfo } from '../../../ir/debug-info.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, GlobalValue, IrFunction } from '../../../ir/module.ts';
import { MetadataCode } from '../bitcode/metadata.ts';
import type { Reader } from '../bitcode/reader.ts';
import { BodyNotes, type NotedRecord } from './notes.ts';
import { type Field, RECORD_LAYOUTS, type RecordLayout } from './records.ts';

enum RecordCode {
  Value = 61,
  Declare = 62,
  Assign = 63,
  SimpleValue = 64,
}

const ARGUMENT_LIST = 46;
const LAYOUTS: ReadonlyMap<number, RecordLayout> = new Map(RECORD_LAYOUTS.map((layout) => [layout.code, layout]));
const INTRINSIC = /^llvm\.dbg\.(?:(declare|addr)|value|assign)$/;

/** What the module's table of metadata has already. */
export interface MetadataSource {
  text(reference: number): string;
  recordAt(reference: number): { readonly code: number; readonly operands: readonly number[] } | undefined;
}

interface KeptRecord {
  readonly code: number;
  readonly operands: readonly number[];
  /** An enumerator's, which a number cannot hold. */
  readonly value: bigint | undefined;
  entry?: DebugEntry;
}

/** The sign is in the lowest bit. */
function decodeSigned(encoded: bigint): bigint {
  return encoded === 1n ? -(2n ** 63n) : encoded & 1n ? -(encoded >> 1n) : encoded >> 1n;
}

export class BitcodeDebugReader {
  private readonly reader: Reader;
  private readonly source: MetadataSource;
  private readonly info = new DebugInfo();
  /** By reference. Those of a function give way to those of the next. */
  private readonly kept = new Map<number, KeptRecord>();
  private readonly unread: KeptRecord[] = [];
  private notes = new BodyNotes();
  /** The number of each record's value, which may be yet to come. */
  private readonly valueNumbers = new Map<NotedRecord, number>();
  /** A call of a debug intrinsic, until its place in the body is known, and then until the next instruction. */
  private call: Omit<NotedRecord, 'block' | 'index'> | undefined = undefined;
  private callValue = -1;
  private lastCall: NotedRecord | undefined = undefined;
  private place: DebugEntry | undefined = undefined;

  constructor(reader: Reader, source: MetadataSource) {
    this.reader = reader;
    this.source = source;
  }

  /** At a record of the metadata block, whose operands it leaves to be read. */
  keep(reference: number, code: number): void {
    const { stream } = this.reader;
    if (!LAYOUTS.has(code) && code !== ARGUMENT_LIST) {
      this.kept.delete(reference);
      return;
    }
    const operands = Array.from({ length: stream.length }, (_, index) => stream.unsigned(index));
    const isEnumerator = LAYOUTS.get(code)?.kind === 'Enumerator' && stream.length > 3;
    const value = isEnumerator ? decodeSigned(stream.wide(3)) : undefined;
    // An enumerator that is narrower than a word has no sign in the bits above it.
    const isSigned = !(operands[0] & 2) && operands[1] > 0 && operands[1] < 64;
    this.kept.set(reference, { code, operands, value: value && isSigned ? BigInt.asIntN(operands[1], value) : value });
  }

  readUnits(numbers: readonly number[]): void {
    this.reader.module.debugInfo = this.info;
    for (const number of numbers) this.info.units.push(this.entry(number + 1) ?? { kind: 'Unknown' });
  }

  attach(global: GlobalValue, number: number): void {
    const entry = this.entry(number + 1);
    if (entry && !this.info.globals.has(global)) this.info.globals.set(global, entry);
  }

  /** At the arguments of a call of a debug intrinsic. */
  readCall(name: string): void {
    const { reader } = this;
    const match = INTRINSIC.exec(name);
    if (!match) return;
    const [value, variable, expression] = [0, 1, 2].map(() => ((reader.valueCount - reader.next()) | 0) + 1);
    this.callValue = this.valueNumber(value);
    this.call = this.operandsOf(match[1] !== undefined, variable, expression, 0);
  }

  /** For an instruction that is dropped, after `index` others in its block. */
  noteDropped(block: Block | undefined, index: number): void {
    this.lastCall = this.call && block && this.add({ ...this.call, block, index }, this.callValue);
    this.call = undefined;
  }

  readRecord(code: number, block: Block | undefined, index: number): void {
    const { reader } = this;
    if (code < RecordCode.Value || code > RecordCode.SimpleValue || !block) return;
    const [place, variable, expression, value] = [0, 1, 2, 3].map(() => reader.next());
    this.add(
      { ...this.operandsOf(code === RecordCode.Declare, variable + 1, expression + 1, place + 1), block, index },
      code === RecordCode.SimpleValue ? (reader.valueCount - value) | 0 : this.valueNumber(value + 1),
    );
  }

  /** At the record that follows an instruction, which is undefined if it was dropped. */
  locate(instruction: Instruction | undefined, isRepeated: boolean): void {
    const { stream } = this.reader;
    if (!isRepeated) {
      const [line, column, scope, inlinedAt] = [0, 1, 2, 3].map((at) => (at < stream.length ? stream.unsigned(at) : 0));
      this.place = { kind: 'Location', line, column, scope: this.entry(scope), inlinedAt: this.entry(inlinedAt) };
    }
    if (instruction) this.notes.places.set(instruction, this.place);
    else if (this.lastCall) this.lastCall.place = this.place;
  }

  /** Must come while the function's values are still numbered. */
  finishBody(fn: IrFunction): void {
    for (const [record, number] of this.valueNumbers) record.value = this.reader.valueAt(number);
    if (this.reader.module.debugInfo) this.notes.finish(fn);
    this.notes = new BodyNotes();
    this.valueNumbers.clear();
  }

  private operandsOf(
    isAddress: boolean,
    variable: number,
    expression: number,
    place: number,
  ): Omit<NotedRecord, 'block' | 'index'> {
    const entries = { variable: this.entry(variable), expression: this.entry(expression), place: this.entry(place) };
    return { isAddress, value: undefined, ...entries };
  }

  private add(record: NotedRecord, valueNumber: number): NotedRecord {
    this.notes.records.push(record);
    this.valueNumbers.set(record, valueNumber);
    return record;
  }

  /** Of metadata that is a value, or a list of one; else -1. */
  private valueNumber(reference: number): number {
    const list = this.keptAt(reference);
    const isSingle = list?.code === ARGUMENT_LIST && list.operands.length === 1;
    const record = this.source.recordAt(isSingle ? list.operands[0] + 1 : reference);
    return record?.code === MetadataCode.Value ? record.operands[1] : -1;
  }

  private keptAt(reference: number): KeptRecord | undefined {
    const record = this.source.recordAt(reference);
    return record && record.code !== MetadataCode.Strings ? this.kept.get(reference) : undefined;
  }

  /** With all that it reaches. */
  private entry(reference: number): DebugEntry | undefined {
    const entry = this.refer(reference);
    for (let next = this.unread.pop(); next; next = this.unread.pop()) this.fill(next);
    return entry;
  }

  private refer(reference: number): DebugEntry | undefined {
    const record = this.keptAt(reference);
    const layout = record && LAYOUTS.get(record.code);
    if (!record || !layout) return reference > 0 ? { kind: 'Unknown' } : undefined;
    if (!record.entry) this.unread.push(record);
    record.entry ??= { kind: layout.kind };
    return record.entry;
  }

  private fill({ code, operands, value, entry = { kind: 'Unknown' } }: KeptRecord): void {
    const layout = LAYOUTS.get(code) as RecordLayout;
    if (entry.kind === 'Expression') entry.operations = parseOperations(operands.slice(1));
    layout.fields.forEach((field, index) => {
      const operand = operands[index + 1] ?? 0;
      const isIndirect = operands[0] & layout.indirectSizes && (field?.name === 'size' || field?.name === 'offset');
      if (isIndirect) entry[field.name] = Number(this.integer(operand) ?? 0);
      else if (field?.name === 'value' && value !== undefined) entry.value = value;
      // A location must have a scope, so its number has no room for none.
      else if (field?.name === 'scope' && entry.kind === 'Location') entry.scope = this.refer(operand + 1);
      else if (field?.name === 'dwarfAddressSpace') entry.dwarfAddressSpace = operand > 0 ? operand - 1 : undefined;
      else if (field) this.readField(entry, field, operand);
    });
  }

  private readField(entry: DebugEntry, { form, name }: Field, operand: number): void {
    if (form === 'number') entry[name] = operand;
    else if (operand === 0) return;
    else if (form === 'text') entry[name] = this.source.text(operand);
    else if (form === 'integer') entry[name] = this.integer(operand);
    else if (form === 'entry') entry[name] = this.refer(operand);
    else {
      const { code, operands = [] } = this.source.recordAt(operand) ?? {};
      const isTuple = code === MetadataCode.Node || code === MetadataCode.DistinctNode;
      entry[name] = isTuple ? operands.map((each) => this.refer(each)) : [];
    }
  }

  private integer(reference: number): bigint | undefined {
    const constant = this.reader.valueAt(this.valueNumber(reference));
    if (constant?.kind !== 'int') return undefined;
    return constant.type.bits === 1 ? constant.value : BigInt.asIntN(Math.min(constant.type.bits, 64), constant.value);
  }
}
