// The block that holds a function's body. A value is named by its distance back from the next value number.
import type { Metadata } from '../../../ir/annotation.ts';
import { isConstant } from '../../../ir/constant.ts';
import type { Atomicity, Instruction } from '../../../ir/instruction.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import { Flag, isBinary, isCast, Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { FunctionType, Type } from '../../../ir/type.ts';
import type { MetadataValue, Value } from '../../../ir/value.ts';
import { BLOCK_NAME, VALUE_NAME } from '../bitcode/body.ts';
import { BlockId, binaryCode, FunctionCode as Code, castCode, encodeFlags } from '../bitcode/codes.ts';
import { CALL_HAS_FLAGS } from '../bitcode/instructions.ts';
import { MetadataCode } from '../bitcode/metadata.ts';
import { OPCODE_NAMES } from '../keywords.ts';
import { incomingEdges } from '../print/module.ts';
import { Namespace } from '../print/names.ts';
import { type BitBlock, type BitRecord, bytesOf, type Field, record } from './bitstream.ts';
import { encodeSigned } from './constants.ts';
import { encodeAlignment, Numbering } from './numbering.ts';
import type { Tables } from './tables.ts';

const ATTACHMENT = 11;
const CALL_HAS_TYPE = 1 << 15;
const ALLOCA_HAS_TYPE = 1 << 6;

/** Null for a function's own value, which only that function's block can number. */
function metadataOf({ metadata, value }: MetadataValue): Metadata {
  return value && isConstant(value) ? value : metadata;
}

/** Numbers the constants and the metadata of a body, which must come before any body's own values. */
export function gatherBody({ constants, metadata }: Tables, fn: IrFunction): void {
  for (const instruction of fn.blocks.flatMap((block) => block.instructions)) {
    if (instruction.op === Opcode.ShuffleVector) constants.number(constants.mask(instruction.indices));
    // A location is written with its instruction, and only what it refers to is numbered.
    for (const [kind, node] of instruction.metadata ?? []) metadata.gather(kind === 'dbg' ? node.operands : [node]);
    for (const operand of instruction.operands) {
      if (operand.kind === 'metadata') metadata.gather([metadataOf(operand)]);
      else if (operand.kind !== 'instruction' && operand.kind !== 'argument') constants.number(operand);
    }
  }
}

/** The optional last field. */
function flagsOf({ op, flags }: Instruction): number[] {
  const bits = encodeFlags(op, flags);
  return bits === 0 ? [] : [bits];
}

export class BodyWriter {
  private readonly tables: Tables;
  private readonly fn: IrFunction;
  private readonly instructions: Instruction[];
  private readonly locals: Numbering<Value>;
  private readonly blocks: Numbering<Block>;
  /** The function's own values that are used as metadata. */
  private readonly wrapped = new Numbering<Value>();
  private nextValue: number;

  constructor(tables: Tables, fn: IrFunction) {
    this.tables = tables;
    this.fn = fn;
    this.instructions = fn.blocks.flatMap((block) => block.instructions);
    this.locals = new Numbering([...fn.arguments, ...this.instructions.filter(({ type }) => type.kind !== 'void')]);
    this.blocks = new Numbering(fn.blocks);
    this.nextValue = tables.constants.count + fn.arguments.length;
  }

  write(): BitBlock {
    const entries: (BitRecord | BitBlock)[] = [];
    for (const [block, predecessors] of incomingEdges(this.fn)) {
      for (const instruction of block.instructions) {
        entries.push(instruction.op === Opcode.Phi ? this.phi(instruction, predecessors) : this.operation(instruction));
        entries.push(...this.location(instruction));
        if (instruction.type.kind !== 'void') this.nextValue++;
      }
    }
    const wrapped = this.wrapped.all.map((value) =>
      record(MetadataCode.Value, [this.type(value.type), this.absolute(value)]),
    );
    const head = [
      record(Code.DeclareBlocks, [this.fn.blocks.length]),
      ...(wrapped.length > 0 ? [{ id: BlockId.Metadata, entries: wrapped }] : []),
    ];
    return { id: BlockId.Function, entries: [...head, ...entries, this.names(), this.attachments()] };
  }

  private location({ metadata }: Instruction): BitRecord[] {
    const node = metadata?.get('dbg')?.syntax?.record((each) => this.tables.metadata.reference(each));
    if (!node) return [];
    const [, line, column, scope, inlinedAt] = node.fields;
    return [record(Code.Location, [line, column, Number(scope) + 1, inlinedAt, 0])];
  }

  private names(): BitBlock {
    const names = new Namespace();
    const entries: BitRecord[] = [];
    const add = (code: number, number: number, name: string): void => {
      if (name) entries.push(record(code, [number, ...bytesOf(names.unique(name))]));
    };
    for (const argument of this.fn.arguments) add(VALUE_NAME, this.absolute(argument), argument.name);
    for (const block of this.fn.blocks) {
      add(BLOCK_NAME, this.blocks.of(block), block.name);
      for (const each of block.instructions) if (this.locals.has(each)) add(VALUE_NAME, this.absolute(each), each.name);
    }
    return { id: BlockId.ValueNames, entries };
  }

  private attachments(): BitBlock {
    const { metadata } = this.tables;
    const entries = this.fn.metadata.size > 0 ? [record(ATTACHMENT, metadata.attachments(this.fn.metadata))] : [];
    this.instructions.forEach((instruction, number) => {
      const attached = [...(instruction.metadata ?? [])].filter(([kind]) => kind !== 'dbg');
      if (attached.length > 0) entries.push(record(ATTACHMENT, [number, ...metadata.attachments(new Map(attached))]));
    });
    return { id: BlockId.Attachments, entries };
  }

  private absolute(value: Value): number {
    const { constants, metadata } = this.tables;
    if (value.kind === 'metadata') {
      const outer = metadataOf(value);
      if (outer !== null) return metadata.number(outer);
      return metadata.count + this.wrapped.of(value.value ?? unsupported('metadata is missing'));
    }
    const isLocal = value.kind === 'instruction' || value.kind === 'argument';
    return isLocal ? constants.count + this.locals.of(value) : constants.number(value);
  }

  private relative(value: Value): number {
    return (this.nextValue - this.absolute(value)) >>> 0;
  }

  /** Each has its type after it if it is not yet defined. */
  private typed(...values: Value[]): number[] {
    return values.flatMap((value) =>
      this.absolute(value) < this.nextValue ? this.relative(value) : [this.relative(value), this.type(value.type)],
    );
  }

  private type(type: Type | undefined): number {
    return this.tables.types.number(type as Type);
  }

  private atomicity({ ordering, scope }: Atomicity): number[] {
    return [ordering, this.tables.syncScopes.of(scope)];
  }

  /** The IR may hold one entry for a predecessor with several edges, where LLVM wants one for each edge. */
  private phi(phi: Instruction, predecessors: readonly Block[]): BitRecord {
    const values = new Map(phi.targets.map((from, index) => [from, phi.operands[index]]));
    const sources = predecessors.length > phi.targets.length ? predecessors : phi.targets;
    const entries = sources.flatMap((from): Field[] => [
      encodeSigned(BigInt(this.nextValue - this.absolute(values.get(from) as Value))),
      this.blocks.of(from),
    ]);
    return record(Code.Phi, [this.type(phi.type), ...entries, ...flagsOf(phi)]);
  }

  private call(call: Instruction): BitRecord {
    const { operands, subop, attributes } = call;
    const type = call.elementType as FunctionType;
    const flags = flagsOf(call);
    return record(Code.Call, [
      this.tables.attributes.number(attributes),
      (subop << 1) | CALL_HAS_TYPE | (flags.length > 0 ? CALL_HAS_FLAGS : 0),
      ...flags,
      this.type(type),
      ...this.typed(operands[operands.length - 1]),
      ...operands.slice(0, type.parameters.length).map((argument) => this.relative(argument)),
      ...this.typed(...operands.slice(type.parameters.length, -1)),
    ]);
  }

  private memoryOperation({ op, type, operands, flags, subop, elementType, ...details }: Instruction): BitRecord {
    const [first, second, third] = operands;
    const align = encodeAlignment(details.align);
    const isVolatile = Number((flags & Flag.Volatile) !== 0);
    const atomicity = details.atomic ? this.atomicity(details.atomic) : [];
    switch (op) {
      case Opcode.Alloca: {
        const count = [this.type(first.type), this.absolute(first)];
        const space = type.kind === 'pointer' && type.addressSpace !== 0 ? [type.addressSpace] : [];
        return record(Code.Alloca, [this.type(elementType), ...count, align | ALLOCA_HAS_TYPE, ...space]);
      }
      case Opcode.Load:
        return record(details.atomic ? Code.AtomicLoad : Code.Load, [
          ...this.typed(first),
          this.type(type),
          align,
          isVolatile,
          ...atomicity,
        ]);
      case Opcode.Store:
        return record(details.atomic ? Code.AtomicStore : Code.Store, [
          ...this.typed(second, first),
          align,
          isVolatile,
          ...atomicity,
        ]);
      case Opcode.GetElementPtr:
        return record(Code.GetElementPtr, [encodeFlags(op, flags), this.type(elementType), ...this.typed(...operands)]);
      case Opcode.Fence:
        return record(Code.Fence, atomicity);
      case Opcode.AtomicRmw:
        return record(Code.AtomicRmw, [...this.typed(first, second), subop, isVolatile, ...atomicity, align]);
      case Opcode.CmpXchg: {
        const onFailure = [(details.atomic as Atomicity).failureOrdering, Number((flags & Flag.Weak) !== 0)];
        return record(Code.CmpXchg, [
          ...this.typed(first, second),
          this.relative(third),
          isVolatile,
          ...atomicity,
          ...onFailure,
          align,
        ]);
      }
      default:
        return unsupported(`'${OPCODE_NAMES[op] ?? 'a builtin'}' cannot be written as bitcode`);
    }
  }

  private operation(instruction: Instruction): BitRecord {
    const { op, type, operands, indices } = instruction;
    const [first, second, third] = operands;
    const pair = (): number[] => [...this.typed(first), this.relative(second)];
    const targets = instruction.targets.map((target) => this.blocks.of(target));
    if (isBinary(op)) return record(Code.Binary, [...pair(), binaryCode(op), ...flagsOf(instruction)]);
    // LLVM 17 refuses flags on a cast. They only promise more, so they may be dropped.
    if (isCast(op)) return record(Code.Cast, [...this.typed(first), this.type(type), castCode(op)]);
    switch (op) {
      case Opcode.Ret:
        return record(Code.Ret, this.typed(...operands));
      case Opcode.Br:
      case Opcode.CondBr:
        return record(Code.Br, [...targets, ...operands.map((condition) => this.relative(condition))]);
      case Opcode.Switch: {
        const cases = operands.slice(1).flatMap((value, index) => [this.absolute(value), targets[index + 1]]);
        return record(Code.Switch, [this.type(first.type), this.relative(first), targets[0], ...cases]);
      }
      case Opcode.Unreachable:
        return record(Code.Unreachable, []);
      case Opcode.FNeg:
        return record(Code.Unary, [...this.typed(first), 0, ...flagsOf(instruction)]);
      case Opcode.Freeze:
        return record(Code.Freeze, this.typed(first));
      case Opcode.ICmp:
      case Opcode.FCmp:
        return record(Code.Compare, [...pair(), instruction.subop, ...flagsOf(instruction)]);
      case Opcode.Select:
        return record(Code.Select, [
          ...this.typed(second),
          this.relative(third),
          ...this.typed(first),
          ...flagsOf(instruction),
        ]);
      case Opcode.ExtractElement:
        return record(Code.ExtractElement, this.typed(first, second));
      case Opcode.InsertElement:
        return record(Code.InsertElement, [...pair(), ...this.typed(third)]);
      case Opcode.ShuffleVector:
        return record(Code.ShuffleVector, [...pair(), this.relative(this.tables.constants.mask(indices))]);
      case Opcode.ExtractValue:
      case Opcode.InsertValue:
        return record(op === Opcode.InsertValue ? Code.InsertValue : Code.ExtractValue, [
          ...this.typed(...operands),
          ...indices,
        ]);
      case Opcode.Call:
        return this.call(instruction);
      default:
        return this.memoryOperation(instruction);
    }
  }
}
