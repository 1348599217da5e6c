// Names what a module holds, and writes types, values, attributes and metadata with those names.
import type { Attachments, Attributes, Metadata, MetadataNode } from '../../ir/annotation.ts';
import type { ConstantComposite, ConstantExpression, ConstantFloat, ConstantInt } from '../../ir/constant.ts';
import { decodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { Flag, isCast, Opcode } from '../../ir/opcode.ts';
import type { StructType, Type } from '../../ir/type.ts';
import type { Argument, InlineAsm, Value } from '../../ir/value.ts';
import { HEX_LETTERS, swapHalves, widenToDouble } from '../float-literal.ts';
import { CALLING_CONVENTIONS, FLAGS, OPCODE_NAMES, predicateName } from '../keywords.ts';
import { escapeByte, Namespace, printMetadataName, printString } from './names.ts';
import { printTypeWith } from './types.ts';

/** Each with a space before it. */
export function printFlags(flags: number): string {
  if (flags === 0) return '';
  let text = '';
  for (const [word, flag] of FLAGS) {
    if (flag !== 0 && (flags & flag) === flag) text += ` ${word}`;
    if (flag === Flag.Fast && (flags & flag) === flag) break;
  }
  return text;
}

/** With a space before it. */
export function printCallingConvention(convention: number): string {
  if (convention === 0) return '';
  for (const [word, number] of CALLING_CONVENTIONS) if (number === convention) return ` ${word}`;
  return ` cc ${convention}`;
}

function printInteger({ type, value, signed }: ConstantInt): string {
  if (type.bits === 1) return value ? 'true' : 'false';
  return `${Number.isSafeInteger(signed) ? signed : BigInt.asIntN(type.bits, value)}`;
}

function hexadecimal(bits: bigint, width: number): string {
  return bits
    .toString(16)
    .toUpperCase()
    .padStart(width / 4, '0');
}

function printInlineAsm({ hasSideEffects, text, constraints }: InlineAsm): string {
  return `asm${hasSideEffects ? ' sideeffect' : ''} ${printString(text)}, ${printString(constraints)}`;
}

function remember<K>(texts: Map<K, string>, key: K, text: string): string {
  texts.set(key, text);
  return text;
}

export const UNKNOWN = '<unknown>';

export class Printer {
  readonly module: Module;
  /** The named structs and the nodes that have been written so far, and so need definitions. */
  readonly structs: StructType[] = [];
  readonly nodes = new Map<MetadataNode, number>();
  private readonly typeTexts = new Map<Type, string>();
  private readonly structNames = new Namespace();
  private readonly globalNames = new Namespace();
  private readonly globalTexts = new Map<GlobalValue, string>();
  private readonly attributeTexts = new Map<Attributes, string>();
  private readonly floatTexts = new Map<ConstantFloat, string>();
  /** The entered function's values and blocks, and their names with the sigil, by id. */
  private locals: Value[] = [];
  private localNames: string[] = [];
  private blockNames: string[] = [];

  constructor(module: Module) {
    this.module = module;
    for (const globals of [module.variables, module.aliases, module.functions]) {
      for (const global of globals) this.global(global);
    }
  }

  /** Numbers and names the function's values and blocks. */
  enter(fn: IrFunction): void {
    const names = new Namespace();
    const add = (value: Argument | Instruction): void => {
      value.id = this.locals.push(value) - 1;
      this.localNames.push(value.type === this.module.types.void ? '' : `%${names.claim(value.name)}`);
    };
    this.locals = [];
    this.localNames = [];
    fn.arguments.forEach(add);
    this.blockNames = fn.blocks.map((block, id) => {
      const name = names.claim(block.name);
      block.id = id;
      block.instructions.forEach(add);
      return name;
    });
  }

  /** Without the sigil. */
  blockName({ id }: Block): string {
    return this.blockNames[id] ?? UNKNOWN;
  }

  type(type: Type): string {
    let text = this.typeTexts.get(type);
    if (text !== undefined) return text;
    if (type.kind === 'struct' && type.name !== undefined) {
      this.structs.push(type);
      text = `%${this.structNames.claim(type.name)}`;
    } else text = printTypeWith(type, (part) => this.type(part));
    return remember(this.typeTexts, type, text);
  }

  /** A value with its type. */
  operand(value: Value): string {
    return `${this.type(value.type)} ${this.value(value)}`;
  }

  operands(values: readonly Value[]): string {
    let text = '';
    for (const value of values) text += text ? `, ${this.operand(value)}` : this.operand(value);
    return text;
  }

  value(value: Value): string {
    switch (value.kind) {
      case 'instruction':
      case 'argument':
        return this.locals[value.id] === value ? this.localNames[value.id] : `%${value.name || UNKNOWN}`;
      case 'int':
        return printInteger(value);
      case 'float':
        return this.floatTexts.get(value) ?? remember(this.floatTexts, value, this.float(value));
      case 'null':
        return value.type.kind === 'pointer' ? 'null' : value.type.kind === 'token' ? 'none' : 'zeroinitializer';
      case 'undef':
      case 'poison':
        return value.kind;
      case 'composite':
        return this.composite(value);
      case 'expression':
        return this.expression(value);
      case 'asm':
        return printInlineAsm(value);
      case 'metadata':
        return value.metadata === null ? '!{}' : this.metadata(value.metadata);
      default:
        return this.global(value);
    }
  }

  /** What follows the operands of a vector or aggregate operation. */
  indices(op: Opcode, indices: readonly number[]): string {
    if (op !== Opcode.ShuffleVector) return indices.length === 0 ? '' : `, ${indices.join(', ')}`;
    return `, <${indices.length} x i32> <${indices.map((lane) => `i32 ${lane < 0 ? 'poison' : lane}`).join(', ')}>`;
  }

  /** Each with a space before it. */
  attributes(attributes: Attributes | undefined): string {
    if (!attributes?.size) return '';
    const known = this.attributeTexts.get(attributes);
    if (known) return known;
    let text = '';
    for (const [name, value] of attributes) {
      if (value === true) text += ` ${name}`;
      else if (typeof value === 'string') text += ` ${printString(name)}${value && `=${printString(value)}`}`;
      else if (typeof value === 'object') text += ` ${name}(${this.type(value)})`;
      else text += name === 'align' ? ` align ${value}` : ` ${name}(${value})`;
    }
    return remember(this.attributeTexts, attributes, text);
  }

  metadata(metadata: Metadata): string {
    if (metadata === null) return 'null';
    if (typeof metadata === 'string') return `!${printString(metadata)}`;
    if (metadata.kind !== 'node') return this.operand(metadata);
    if (!this.nodes.has(metadata)) this.nodes.set(metadata, this.nodes.size);
    return `!${this.nodes.get(metadata)}`;
  }

  /** In order of name, each with `separator` before it. */
  attachments(attachments: Attachments | undefined, separator: string): string {
    if (!attachments?.size) return '';
    return [...attachments]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([kind, node]) => `${separator}${printMetadataName(kind)} ${this.metadata(node)}`)
      .join('');
  }

  private global(global: GlobalValue): string {
    return (
      this.globalTexts.get(global) ?? remember(this.globalTexts, global, `@${this.globalNames.claim(global.name)}`)
    );
  }

  /** LLVM takes a decimal only if it is the exact value as a double, which JavaScript's shortest form is. */
  private float({ type, bits }: ConstantFloat): string {
    const letter = HEX_LETTERS[type.format];
    if (letter) return `0x${letter}${hexadecimal(type.bits === 128 ? swapHalves(bits) : bits, type.bits)}`;
    const value = decodeFloat(type, bits);
    if (!Number.isFinite(value)) return `0x${hexadecimal(widenToDouble(this.module.types, type, bits), 64)}`;
    return Object.is(value, -0) ? '-0.0' : `${value}`.replace(/^-?\d+(?=e|$)/, '$&.0');
  }

  private composite({ type, elements }: ConstantComposite): string {
    const isBytes = type.kind === 'array' && type.element === this.module.types.i8;
    if (isBytes && elements.every((element) => element.kind === 'int')) {
      return `c"${elements.map(({ signed }) => escapeByte(signed & 0xff)).join('')}"`;
    }
    const text = this.operands(elements);
    if (type.kind === 'struct') return type.packed ? `<{ ${text} }>` : `{ ${text} }`;
    return type.kind === 'array' ? `[${text}]` : `<${text}>`;
  }

  private expression({ op, type, operands, subop, flags, elementType, indices }: ConstantExpression): string {
    const predicate = op === Opcode.ICmp || op === Opcode.FCmp ? ` ${predicateName(subop)}` : '';
    const before = elementType ? `${this.type(elementType)}, ` : '';
    const after = isCast(op) ? ` to ${this.type(type)}` : this.indices(op, indices);
    return `${OPCODE_NAMES[op]}${printFlags(flags)}${predicate} (${before}${this.operands(operands)}${after})`;
  }
}
