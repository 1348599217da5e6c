// Finds the point that each record of a variable has in a body that passes have changed, and whether its value is
// still there. Where that cannot be told, the variable is said to be nowhere.
import { FlowGraph } from '../ir/cfg.ts';
import { bitsOf, outermostSubprogram } from '../ir/debug-entries.ts';
import { DwarfOp, fragmentOf, type Operation, withoutAddressSpace, withoutFragment } from '../ir/debug-expression.ts';
import {
  type DebugBlock,
  type DebugBody,
  type DebugEntry,
  type DebugLocation,
  debugLocationOf,
  type StoreRecord,
  type VariableRecord,
} from '../ir/debug-info.ts';
import { debugBodiesOf, storageOf } from '../ir/debug-tracking.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { isTerminator, Opcode } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { resolve, type Value } from '../ir/value.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { DominatorTree } from '../support/graph.ts';

/** By the instruction that they stand before. Each value is defined there. */
export type PlacedRecords = ReadonlyMap<Instruction, readonly VariableRecord[]>;

/** An instruction at `position` in the function, which came from the one at `index` in a block that was read. */
interface Anchor {
  readonly position: number;
  readonly index: number;
}

/** The most anchors that still stand in their order. A pass has moved the others. */
function unmoved(anchors: readonly Anchor[]): Anchor[] {
  const ends: number[] = [];
  const before = anchors.map(({ index }, at) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (anchors[ends[middle]].index <= index) low = middle + 1;
      else high = middle;
    }
    ends[low] = at;
    return low > 0 ? ends[low - 1] : -1;
  });
  const kept: Anchor[] = [];
  for (let at = ends[ends.length - 1]; at >= 0; at = before[at]) kept.push(anchors[at]);
  return kept.reverse();
}

/** A `Nop` stands for the branch after it. */
function endsBlock({ op, subop }: Instruction): boolean {
  return isTerminator(op) || (op === Opcode.Spirv && subop === Op.Nop);
}

export function nowhere(record: VariableRecord): VariableRecord {
  return { ...record, value: undefined, isAddress: false, operations: fragmentOf(record.operations) };
}

export function variableRecordsOf(fn: IrFunction): VariableRecord[] {
  const records = [...debugBodiesOf(fn)].flatMap(({ blocks }) => blocks.flatMap((block) => block.records));
  return records.filter((record) => 'variable' in record);
}

class Placer {
  private readonly module: Module;
  private readonly fn: IrFunction;
  private readonly dominators: DominatorTree;
  private readonly code: Instruction[] = [];
  /** By position. */
  private readonly blockIds: number[] = [];
  private readonly positions = new Map<Value, number>();
  /** In the order of their first anchors, and a caller before its callee. */
  private readonly survivors = new Map<DebugBlock, { readonly body: DebugBody; readonly anchors: Anchor[] }>();
  /** Of a block that is lost: the position that its records went to. */
  private readonly heirs = new Map<DebugBlock, number>();
  /** The blocks that have an anchor in some round. */
  private readonly surviving = new Set<DebugBlock>();
  private readonly declarations = new Map<Value, VariableRecord[]>();
  private readonly placed = new Map<Instruction, VariableRecord[]>();
  /** Those that follow the last of their block's instructions, and so come before any that lead to the next. */
  private readonly trailing = new Map<Instruction, VariableRecord[]>();

  constructor(module: Module, fn: IrFunction) {
    this.module = module;
    this.fn = fn;
    this.dominators = new FlowGraph(fn).dominators;
    forEachInstruction(fn, (instruction, { id }) => this.add(instruction, id));
    for (const record of variableRecordsOf(fn)) {
      const storage = record.isAddress && record.value && storageOf(record.value);
      const known = (storage && this.declarations.get(storage)) || [];
      const isNew = !known.some(({ variable, place }) => variable === record.variable && place === record.place);
      if (storage && isNew) this.declarations.set(storage, [...known, record]);
    }
  }

  place(): PlacedRecords {
    for (const [block, { body, anchors }] of this.survivors) this.placeBlock(body, block, unmoved(anchors));
    for (const [next, records] of this.trailing) this.placed.set(next, [...records, ...(this.placed.get(next) ?? [])]);
    return this.placed;
  }

  /** Inlined code also stands for its call. */
  private add(instruction: Instruction, blockId: number): void {
    const position = this.code.push(instruction) - 1;
    this.blockIds.push(blockId);
    this.positions.set(instruction, position);
    // Passes gather allocas at the start of a function.
    if (instruction.op === Opcode.Alloca) return;
    const stack: DebugLocation[] = [];
    for (let at = debugLocationOf(instruction); at; at = at.body.call) stack.push(at);
    for (const at of stack.reverse()) {
      const block = at.body.blocks[at.block];
      this.surviving.add(block.repeated ?? block);
      const anchor = { position, index: at.index };
      if (!this.survivors.get(block)?.anchors.push(anchor))
        this.survivors.set(block, { body: at.body, anchors: [anchor] });
    }
  }

  private placeBlock(body: DebugBody, block: DebugBlock, anchors: readonly Anchor[]): void {
    const last = anchors[anchors.length - 1].position;
    const start = anchors[0].position;
    for (const record of this.inherited(body, block, start)) this.put(record, start);
    let next = 0;
    for (const record of this.recordsOf(block)) {
      while (next < anchors.length && anchors[next].index < record.index) next++;
      if (next < anchors.length) this.put(record, anchors[next].position);
      else if (endsBlock(this.code[last])) this.put(record, last);
      else this.put(record, last + 1, this.trailing);
    }
  }

  /** The records of the blocks before this one of which nothing is left. They hold only if there was no other way here. */
  private inherited({ blocks }: DebugBody, block: DebugBlock, position: number): VariableRecord[] {
    const lost = new Set([block]);
    const records: VariableRecord[][] = [];
    let isOnlyWay = true;
    for (const { predecessors } of lost) {
      isOnlyWay &&= predecessors.length === 1;
      for (const predecessor of predecessors.map((id) => blocks[id])) {
        if (this.surviving.has(predecessor.repeated ?? predecessor) || lost.has(predecessor)) continue;
        if (!isOnlyWay && this.dominates(this.heirs.get(predecessor), position)) continue;
        lost.add(predecessor);
        this.heirs.set(predecessor, position).set(predecessor.repeated ?? predecessor, position);
        records.push(this.recordsOf(predecessor).map((each) => (isOnlyWay || each.isAddress ? each : nowhere(each))));
      }
    }
    return records.reverse().flat();
  }

  private recordsOf({ records }: DebugBlock): VariableRecord[] {
    return records
      .flatMap((record) => ('alloca' in record ? this.assignedBy(record) : record))
      .sort((a, b) => a.index - b.index);
  }

  private assignedBy({ alloca, offset, value, index, isMerge }: StoreRecord): VariableRecord[] {
    const now = resolve(value);
    if (isMerge && now.kind === 'instruction' && !this.positions.has(now)) return [];
    const [start, bits] = [offset * 8, this.module.layout.storeSizeOf(value.type) * 8];
    return (this.declarations.get(alloca) ?? []).flatMap((declared) => {
      const whole = bitsOf(declared.variable.type);
      const [[, base, room] = [0, 0, whole]] = fragmentOf(declared.operations);
      if (withoutFragment(withoutAddressSpace(declared.operations)).length > 0 || start >= room) return [];
      const size = Math.min(bits, room - start);
      const operations: Operation[] = size === whole ? [] : [[DwarfOp.Fragment, base + start, size]];
      return [{ ...declared, operations, value, isAddress: false, index }];
    });
  }

  private put(record: VariableRecord, wanted: number, into = this.placed): void {
    let position = wanted;
    while (this.code[position].op === Opcode.Phi) position++;
    const value = record.value && (record.isAddress ? storageOf : resolve)(record.value);
    const isThere = value && this.isDefinedAt(value, position);
    // The stores to a promoted alloca speak for it.
    if (!isThere && record.isAddress) return;
    const placed = isThere ? { ...record, value } : nowhere(record);
    if (!into.get(this.code[position])?.push(placed)) into.set(this.code[position], [placed]);
  }

  private isDefinedAt(value: Value, position: number): boolean {
    if (value.kind === 'argument') return this.fn.arguments.includes(value);
    if (value.kind !== 'instruction') return value.kind !== 'undef' && value.kind !== 'poison';
    return this.dominates(this.positions.get(value), position);
  }

  private dominates(earlier: number | undefined, position: number): boolean {
    if (earlier === undefined) return false;
    const [from, to] = [this.blockIds[earlier], this.blockIds[position]];
    return from === to ? earlier < position : this.dominators.dominates(from, to);
  }
}

export function placeVariables(module: Module, fn: IrFunction): PlacedRecords {
  return new Placer(module, fn).place();
}

/** The subprogram that the function's code lies in. A pass may have moved a body to another function. */
export function subprogramOfCode(module: Module, fn: IrFunction): DebugEntry | undefined {
  const place = fn.blocks
    .flatMap(({ instructions }) => instructions)
    .map((instruction) => debugLocationOf(instruction)?.place)
    .find((each) => each);
  if (place) return outermostSubprogram(place);
  return debugBodiesOf(fn).size > 0 ? module.debugInfo?.globals.get(fn) : undefined;
}
