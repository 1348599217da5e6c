// The numbers of globals and constants. All constants are the module's, so each is written once.
import { type Constant, type ConstantExpression, type ConstantTable, isGlobal } from '../../../ir/constant.ts';
import type { GlobalValue, Module } from '../../../ir/module.ts';
import { Flag, isBinary, isCast, Opcode } from '../../../ir/opcode.ts';
import { nestedConstants, PackedArray } from '../../../ir/packed-array.ts';
import { unsupported } from '../../../ir/problem.ts';
import type { Type } from '../../../ir/type.ts';
import type { InlineAsm } from '../../../ir/value.ts';
import { BlockId, binaryCode, castCode, encodeFlags } from '../bitcode/codes.ts';
import { ConstantCode as Code } from '../bitcode/constants.ts';
import { OPCODE_NAMES } from '../keywords.ts';
import { type BitBlock, type BitRecord, bytesOf, record } from './bitstream.ts';
import { Numbering } from './numbering.ts';
import type { TypeWriter } from './types.ts';

export type ModuleValue = Constant | InlineAsm;

/** The sign goes into the lowest bit. */
export function encodeSigned(value: bigint): bigint {
  return BigInt.asUintN(64, value < 0n ? (-value << 1n) | 1n : value << 1n);
}

function integer(bits: number, value: bigint): BitRecord {
  if (bits <= 64) return record(Code.Integer, [encodeSigned(BigInt.asIntN(bits, value))]);
  const word = (index: number): bigint => encodeSigned(BigInt.asIntN(64, value >> BigInt(64 * index)));
  return record(
    Code.WideInteger,
    Array.from({ length: Math.ceil(bits / 64) }, (_, index) => word(index)),
  );
}

function float(width: number, bits: bigint): BitRecord {
  if (width === 80) return record(Code.Float, [bits >> 16n, bits & 0xffffn]);
  return record(Code.Float, width === 128 ? [BigInt.asUintN(64, bits), bits >> 64n] : [bits]);
}

export class ConstantWriter {
  private readonly types: TypeWriter;
  private readonly constants: ConstantTable;
  private readonly module: Module;
  private readonly values: Numbering<ModuleValue>;
  private readonly masks = new Map<string, Constant>();

  /** `globals` are in the order of their records. */
  constructor(module: Module, globals: readonly GlobalValue[], types: TypeWriter) {
    this.module = module;
    this.types = types;
    this.constants = module.constants;
    this.values = new Numbering<ModuleValue>(globals);
  }

  get count(): number {
    return this.values.all.length;
  }

  number(value: ModuleValue): number {
    if (!this.values.has(value)) {
      if (isGlobal(value)) throw new Error(`'@${value.name}' is not in the module`);
      if (value.kind === 'composite') for (const element of nestedConstants(value)) this.number(element);
      if (value.kind === 'expression') for (const operand of this.operandsOf(value)) this.number(operand);
    }
    return this.values.of(value);
  }

  /** A shuffle's lanes as the constant that LLVM takes. */
  mask(lanes: readonly number[]): Constant {
    const { constants, masks } = this;
    const { types } = this.module;
    const key = lanes.join();
    const element = (lane: number): Constant => (lane < 0 ? constants.poison(types.i32) : constants.i32(lane));
    const mask = masks.get(key) ?? constants.composite(types.vector(types.i32, lanes.length), lanes.map(element));
    masks.set(key, mask);
    return mask;
  }

  block(): BitBlock {
    const entries: BitRecord[] = [];
    let type: Type | undefined;
    for (const value of this.values.all) {
      if (isGlobal(value)) continue;
      if (value.type !== type) entries.push(record(Code.SetType, [this.types.number(value.type)]));
      type = value.type;
      entries.push(this.definition(value));
    }
    return { id: BlockId.Constants, entries };
  }

  private operandsOf({ op, operands, indices }: ConstantExpression): readonly Constant[] {
    return op === Opcode.ShuffleVector ? [...operands, this.mask(indices)] : operands;
  }

  private definition(value: Exclude<ModuleValue, GlobalValue>): BitRecord {
    switch (value.kind) {
      case 'int':
        return integer(value.type.bits, value.value);
      case 'float':
        return float(value.type.bits, value.bits);
      case 'composite':
        if (value instanceof PackedArray) return record(Code.Data, [...value.packed]);
        return record(
          Code.Aggregate,
          value.elements.map((element) => this.number(element)),
        );
      case 'expression':
        return this.expression(value);
      case 'asm': {
        const texts = [value.text, value.constraints].map(bytesOf).flatMap((bytes) => [bytes.length, ...bytes]);
        return record(Code.InlineAsm, [this.types.number(value.functionType), Number(value.hasSideEffects), ...texts]);
      }
      default:
        return record({ null: Code.Null, undef: Code.Undef, poison: Code.Poison }[value.kind], []);
    }
  }

  private expression(expression: ConstantExpression): BitRecord {
    const { op, flags, subop, elementType } = expression;
    const operands = this.operandsOf(expression);
    const numbers = operands.map((operand) => this.number(operand));
    const typed = operands.map((operand, index) => [this.types.number(operand.type), numbers[index]]);
    if (isCast(op)) return record(Code.Cast, [castCode(op), ...typed[0]]);
    if (isBinary(op)) return record(Code.Binary, [binaryCode(op), ...numbers, encodeFlags(op, flags)]);
    switch (op) {
      case Opcode.GetElementPtr: {
        // The older records, since LLVM 17 knows no other.
        const code = flags & Flag.InBounds ? Code.InBoundsAddress : Code.PlainAddress;
        return record(code, [this.types.number(elementType as Type), ...typed.flat()]);
      }
      case Opcode.FNeg:
        return record(Code.Unary, [0, ...numbers]);
      case Opcode.ICmp:
      case Opcode.FCmp:
        return record(Code.Compare, [...typed[0], numbers[1], subop]);
      case Opcode.Select:
        return record(Code.Select, numbers);
      case Opcode.ExtractElement:
        return record(Code.ExtractElement, typed.flat());
      case Opcode.InsertElement:
        return record(Code.InsertElement, [numbers[0], numbers[1], ...typed[2]]);
      case Opcode.ShuffleVector:
        return record(Code.ResizingShuffle, [typed[0][0], ...numbers]);
      default:
        return unsupported(`bitcode has no constant '${OPCODE_NAMES[op]}'`);
    }
  }
}
