// The block that holds a function's body.

import type { Instruction } from '../../../ir/instruction.ts';
import { Block, type IrFunction } from '../../../ir/module.ts';
import { isTerminator, Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { listOf } from '../../../support/arrays.ts';
import type { SourceLocation } from '../../../support/diagnostic.ts';
import { isEmptyCast, sourceLocation } from '../normalize.ts';
import { BlockId, FunctionCode } from './codes.ts';
import { readConstants } from './constants.ts';
import { isCallOfKernel, readInstruction } from './instructions.ts';
import type { MetadataTable } from './metadata.ts';
import { Operands } from './operands.ts';
import type { Reader } from './reader.ts';

export const VALUE_NAME = 1;
export const BLOCK_NAME = 2;

function isSkipped(code: number): boolean {
  return code >= FunctionCode.BlockAddressUsers
    ? code <= FunctionCode.LastDebugRecord
    : code === FunctionCode.OperandBundle;
}

/** One serves all the functions of a module. */
export class BodyReader {
  private readonly reader: Reader;
  private readonly metadata: MetadataTable;
  private readonly operands: Operands;
  /** The function's instructions by number; undefined for one that is dropped. */
  private numbered = listOf<Instruction | undefined>();
  /** The first `pendingCount` belong to the block that is being read. */
  private pending = listOf<Instruction>();
  private pendingCount = 0;
  private finishedBlocks = 0;
  /** Those that use a value before its definition. */
  private unresolved = listOf<Instruction>();
  /** The value numbers of dropped casts, which stand for their operands but must not rename them. */
  private readonly aliases = new Set<number>();
  private location: SourceLocation | undefined = undefined;

  constructor(reader: Reader, metadata: MetadataTable) {
    this.reader = reader;
    this.metadata = metadata;
    this.operands = new Operands(reader, metadata);
  }

  read(fn: IrFunction): void {
    const { reader, operands } = this;
    reader.firstValue = reader.moduleValues.length;
    reader.values = fn.arguments.slice();
    // New arrays: one that has grown old would keep the body alive through every minor collection.
    fn.blocks = operands.blocks = listOf();
    this.numbered = listOf();
    this.pending = listOf();
    this.finishedBlocks = 0;
    this.readRecords((id) => this.readInnerBlock(id, fn));
    if (fn.blocks.length === 0 || this.finishedBlocks < fn.blocks.length) unsupported('a block has no terminator');
    operands.resolvePlaceholders();
    for (const instruction of this.unresolved) instruction.resolveOperands();
    this.unresolved = listOf();
    this.metadata.debug?.finishBody(fn);
    if (this.aliases.size > 0) this.aliases.clear();
    this.metadata.leaveFunction();
    fn.isBodyAway = false;
  }

  /** Reads the function's own metadata, and builds no instruction. Says whether no call has a kernel's convention. */
  skim(fn: IrFunction): boolean {
    const { reader, metadata } = this;
    const readBlock = (id: number): void => {
      if (id === BlockId.Metadata) metadata.readFunctionBlock();
      while (id === BlockId.Attachments && reader.nextRecord()) if (!(reader.remaining & 1)) this.attachTo(fn);
    };
    reader.firstValue = reader.moduleValues.length;
    reader.values = listOf();
    let callsKernel = false;
    while (reader.nextRecord(readBlock)) {
      if (reader.stream.code === FunctionCode.Call) callsKernel ||= isCallOfKernel(reader);
    }
    metadata.leaveFunction();
    return !callsKernel;
  }

  private readRecords(readBlock: (id: number) => void): void {
    const { reader, operands } = this;
    while (reader.nextRecord(readBlock)) {
      const { code } = reader.stream;
      if (code === FunctionCode.DeclareBlocks) this.declareBlocks();
      else if (code === FunctionCode.Location || code === FunctionCode.SameLocation) this.locateLast(code);
      else if (isSkipped(code)) this.readDebugRecord(code);
      else {
        operands.usedForward = false;
        this.add(readInstruction(code, operands));
      }
    }
  }

  /** It stands before the instruction whose record it follows. */
  private readDebugRecord(code: number): void {
    const isOpen = this.pendingCount > 0;
    const block: Block | undefined = this.operands.blocks[this.finishedBlocks - Number(!isOpen)];
    this.metadata.debug?.readRecord(code, block, (isOpen ? this.pendingCount : block?.instructions.length) - 1);
  }

  private declareBlocks(): void {
    const { reader, operands } = this;
    // Each block needs a record.
    const count = reader.stream.checkedCount(reader.next(), 8);
    for (let index = 0; index < count; index++) operands.blocks.push(new Block());
  }

  private add(instruction: Instruction | undefined): void {
    const { values } = this.reader;
    this.numbered.push(instruction);
    if (!instruction) {
      this.metadata.debug?.noteDropped(this.operands.blocks[this.finishedBlocks], this.pendingCount);
      return;
    }
    const { op, type } = instruction;
    if (this.finishedBlocks === this.operands.blocks.length) unsupported('an instruction lies outside the blocks');
    if (this.operands.usedForward) this.unresolved.push(instruction);
    else if (op === Opcode.BitCast && isEmptyCast(op, instruction.operands[0].type, type)) {
      this.aliases.add(this.reader.valueCount);
      values.push(instruction.operands[0]);
      return;
    }
    if (type !== this.reader.types.void) values.push(instruction);
    this.pending[this.pendingCount++] = instruction;
    if (!isTerminator(op)) return;
    this.operands.blocks[this.finishedBlocks++].instructions = this.pending.slice(0, this.pendingCount);
    this.pendingCount = 0;
  }

  private locateLast(code: FunctionCode): void {
    const { reader } = this;
    if (code === FunctionCode.Location) {
      const line = reader.unsigned();
      const column = reader.unsigned();
      this.location = sourceLocation(this.metadata.fileOf(reader.next()), line, column);
    }
    const last = this.numbered[this.numbered.length - 1];
    if (last) last.location = this.location;
    this.metadata.debug?.locate(last, code === FunctionCode.SameLocation);
  }

  private readInnerBlock(id: number, fn: IrFunction): void {
    if (id === BlockId.Constants) readConstants(this.reader);
    else if (id === BlockId.Metadata) this.metadata.readFunctionBlock();
    else if (id === BlockId.Attachments) this.readAttachments(fn);
    else if (id === BlockId.ValueNames) this.readNames(fn);
  }

  /** A record of odd length starts with an instruction's number; the others are for the function. */
  private readAttachments(fn: IrFunction): void {
    const { reader } = this;
    while (reader.nextRecord()) {
      if (reader.remaining & 1) this.attachTo(this.instructionAt(reader.next()));
      // A kernel that was skimmed has its own already, and a pass may have changed them.
      else if (!fn.isBodyAway) this.attachTo(fn);
    }
  }

  private attachTo(owner: Instruction | IrFunction | undefined): void {
    const { reader } = this;
    while (owner && reader.remaining > 0) this.metadata.attach(owner, reader.next(), reader.next());
  }

  private instructionAt(number: number): Instruction | undefined {
    return number < this.numbered.length
      ? this.numbered[number]
      : unsupported('metadata is attached to no instruction');
  }

  private readNames(fn: IrFunction): void {
    const { reader } = this;
    while (reader.nextRecord()) {
      const { code } = reader.stream;
      const number = reader.next();
      const value = code === VALUE_NAME && !this.aliases.has(number) ? reader.valueAt(number) : undefined;
      if (value?.kind === 'instruction' || value?.kind === 'argument') value.name = reader.text();
      else if (code === BLOCK_NAME && fn.blocks[number]) fn.blocks[number].name = reader.text();
    }
  }
}
