// Names what a module holds, and writes types, values, attributes and metadata with those names.
import type { Attachments, Attributes, Metadata, MetadataNode } from '../../../ir/annotation.ts';
import type {
  Constant,
  ConstantComposite,
  ConstantExpression,
  ConstantFloat,
  ConstantInt,
} from '../../../ir/constant.ts';
import { decodeFloat } from '../../../ir/float-bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, GlobalValue, IrFunction, Module } from '../../../ir/module.ts';
import { Flag, isCast, Opcode } from '../../../ir/opcode.ts';
import type { StructType, Type } from '../../../ir/type.ts';
import type { Argument, InlineAsm, Value } from '../../../ir/value.ts';
import { HEX_LETTERS, swapHalves, widenToDouble } from '../float-literal.ts';
import { CALLING_CONVENTIONS, FLAGS, OPCODE_NAMES, predicateName } from '../keywords.ts';
import { escapeByte, Namespace, printMetadataName, printName, printString } from './names.ts';
import { printTypeWith } from './types.ts';

/** Each with a space before it. */
export function printFlags(flags: number): string {
  let text = '';
  for (const [word, flag] of FLAGS) {
    if (flag !== 0 && (flags & flag) === flag) text += ` ${word}`;
    if (flag === Flag.Fast && (flags & flag) === flag) break;
  }
  return text;
}

const CONVENTION_TEXTS = new Map(
  Array.from(CALLING_CONVENTIONS, ([word, number]) => [number, number ? ` ${word}` : '']),
);

/** With a space before it. */
export function printCallingConvention(convention: number): string {
  return CONVENTION_TEXTS.get(convention) ?? ` cc ${convention}`;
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
  readonly nodes: MetadataNode[] = [];
  private readonly typeTexts: (string | undefined)[] = [];
  private readonly structNames = new Namespace();
  private readonly globalNames = new Namespace();
  private readonly constantTexts = new Map<Value, string>();
  private readonly metadataTexts = new Map<Metadata, string>();
  private readonly kindTexts = new Map<string, string>();
  private readonly attributeTexts = new Map<Attributes, string>();
  /** The entered function's values, and their names without the sigil. */
  private locals: Value[] = [];
  private localNames: (string | number)[] = [];
  /** The place in `locals` of each value whose id is not that place. Printing never changes an id. */
  private readonly places = new Map<Value, number>();
  private readonly blockNames = new Map<Block, string | number>();
  /** The globals that have been named, those that the module does not list among them. */
  readonly globals: GlobalValue[] = [];

  constructor(module: Module) {
    this.module = module;
    for (const globals of [module.variables, module.aliases, module.functions]) {
      for (const global of globals) this.value(global);
    }
  }

  /** Names the function's values and blocks. */
  enter(fn: IrFunction): void {
    const names = new Namespace();
    this.locals = [];
    this.localNames = [];
    this.places.clear();
    this.blockNames.clear();
    this.nameLocals(fn.arguments, names);
    for (const block of fn.blocks) {
      this.blockNames.set(block, names.claim(block.name));
      this.nameLocals(block.instructions, names);
    }
  }

  /** Without the sigil. */
  blockName(block: Block): string | number {
    return this.blockNames.get(block) ?? UNKNOWN;
  }

  /** Without the sigil. Nothing for a value that the entered function does not define. */
  localName(value: Value): string | number | undefined {
    if (value.kind !== 'instruction' && value.kind !== 'argument') return undefined;
    return this.localNames[this.locals[value.id] === value ? value.id : (this.places.get(value) ?? -1)];
  }

  type(type: Type): string {
    return this.typeTexts[type.id] ?? this.newType(type);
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
    const known = this.constantTexts.get(value);
    if (known !== undefined) return known;
    switch (value.kind) {
      case 'instruction':
      case 'argument':
        return `%${this.localName(value) ?? (value.name ? printName(value.name) : UNKNOWN)}`;
      case 'metadata':
        if (value.value) return this.operand(value.value);
        return value.metadata === null ? '!{}' : this.metadata(value.metadata);
      default:
        return remember(this.constantTexts, value, this.constant(value));
    }
  }

  /** What follows the operands of a vector or aggregate operation. */
  indices(op: Opcode, indices: readonly number[]): string {
    if (op !== Opcode.ShuffleVector) return indices.length === 0 ? '' : `, ${indices.join(', ')}`;
    return `, <${indices.length} x i32> <i32 ${indices.map((lane) => (lane < 0 ? 'poison' : lane)).join(', i32 ')}>`;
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
    const known = this.metadataTexts.get(metadata);
    if (known !== undefined) return known;
    if (typeof metadata === 'string') return remember(this.metadataTexts, metadata, `!${printString(metadata)}`);
    if (metadata.kind === 'int') return remember(this.metadataTexts, metadata, this.operand(metadata));
    if (metadata.kind !== 'node') return this.operand(metadata);
    return remember(this.metadataTexts, metadata, `!${this.nodes.push(metadata) - 1}`);
  }

  /** In order of name, each with `separator` before it. */
  attachments(attachments: Attachments, separator: string): string {
    if (attachments.size === 0) return '';
    const texts = Array.from(attachments.keys())
      .sort()
      .map((kind) => {
        const name = this.kindTexts.get(kind) ?? remember(this.kindTexts, kind, printMetadataName(kind));
        return `${separator}${name} ${this.metadata(attachments.get(kind) ?? null)}`;
      });
    return texts.join('');
  }

  private nameLocals(values: readonly (Argument | Instruction)[], names: Namespace): void {
    const { locals, localNames } = this;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value.id !== locals.length) this.places.set(value, locals.length);
      locals.push(value);
      localNames.push(value.type === this.module.types.void ? '' : names.claim(value.name));
    }
  }

  private newType(type: Type): string {
    const name = type.kind === 'struct' ? type.name : undefined;
    if (name !== undefined) this.structs.push(type as StructType);
    const text =
      name === undefined ? printTypeWith(type, (part) => this.type(part)) : `%${this.structNames.claim(name)}`;
    while (this.typeTexts.length <= type.id) this.typeTexts.push(undefined);
    this.typeTexts[type.id] = text;
    return text;
  }

  private constant(value: Constant | InlineAsm): string {
    switch (value.kind) {
      case 'int':
        return printInteger(value);
      case 'float':
        return this.float(value);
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
      default:
        this.globals.push(value);
        return `@${this.globalNames.claim(value.name)}`;
    }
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
