// The pieces of custom syntax that the notation cannot express, each read and written in one place.

import { MemoryAccess } from '../../spirv/enums.generated.ts';
import { createOperation } from '../dialect/index.ts';
import { attributeText } from '../ir/attribute-text.ts';
import { denseAttribute, integerAttribute, numberOf, typeOfValue, widthOf } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { quote } from '../ir/name-text.ts';
import type { Operation, Successor } from '../ir/operation.ts';
import { typeText } from '../ir/type-text.ts';
import { I32, type PointerType, pointerType, scalarOf, type Type, vectorType } from '../ir/types.ts';
import { parseNumber } from './attribute-parser.ts';
import type { Draft } from './custom-parser.ts';
import { parseQuotedEnumerant } from './enumerants.ts';
import { FUNCTION_DIRECTIVES } from './function-syntax.ts';
import { keepAsText } from './host-code.ts';
import { parseGenericForm, parseRegion } from './operation-parser.ts';
import type { Parser } from './parser.ts';
import type { Printer } from './printer.ts';

export interface Directive {
  parse(parser: Parser, draft: Draft): void;
  print(printer: Printer, op: Operation): string;
  /** The attributes that `print` writes. */
  shows?(op: Operation): readonly string[];
}

/** `"Function" %pointer`. MLIR prints a block write without the storage class, so that is read too. */
function pointerOperand(index: number): Directive {
  return {
    parse(parser: Parser, { op, definition, uses, storages }: Draft): void {
      const isOmitted = parser.next === '%' && op.name.endsWith('BlockWrite');
      const written = isOmitted ? undefined : parseQuotedEnumerant(parser, 'storage_class', ENUMS.StorageClass);
      const use = parser.use();
      uses.set(definition.operands[index].name, [use]);
      storages.push(numberOf(written) ?? (parser.typeOfUse(use) as PointerType).storage ?? 0);
    },
    print(printer: Printer, op: Operation): string {
      const pointer = op.operands[index];
      return `"${ENUMS.StorageClass.nameOf((pointer.type as PointerType).storage)}" ${printer.names([pointer])}`;
    },
  };
}

/** The type of `value`, from which that of the pointer operands follows. */
function accessedType(pointeeOf: (type: Type) => Type): Directive {
  return {
    parse(parser: Parser, { definition, types, storages }: Draft): void {
      const type = parser.type();
      types.set('value', [type]);
      for (const [index, storage] of storages.entries()) {
        types.set(definition.operands[index].name, [pointerType(pointeeOf(type), storage)]);
      }
    },
    print: (_: Printer, op: Operation): string =>
      typeText(op.values('value')[0]?.type ?? op.typeOf<'pointer'>('target').element),
  };
}

/** `["Aligned", 4]`. The source's comes after a comma. */
function memoryAccess(prefix: '' | 'source_'): Directive {
  const [access, alignment] = [`${prefix}memory_access`, `${prefix}alignment`];
  const isAligned = (op: Operation): boolean => ((op.number(access) ?? 0) & MemoryAccess.Aligned) !== 0;
  return {
    parse(parser: Parser, { op }: Draft): void {
      if ((prefix && !parser.accept(',')) || !parser.accept('[')) return;
      op.attributes.set(access, parseQuotedEnumerant(parser, access, ENUMS.MemoryAccess));
      if (isAligned(op)) {
        parser.expect(',');
        op.attributes.set(alignment, parseNumber(parser, I32));
      }
      parser.expect(']');
    },
    print(_: Printer, op: Operation): string {
      const mask = op.number(access);
      if (mask === undefined) return '';
      const bytes = isAligned(op) ? `, ${op.number(alignment)}` : '';
      return `${prefix && ', '}["${ENUMS.MemoryAccess.nameOf(mask)}"${bytes}]`;
    },
    shows: (op: Operation): string[] => (isAligned(op) ? [access, alignment] : [access]),
  };
}

/** `bind(0, 1)` or `built_in("WorkgroupId")`. */
const binding: Directive = {
  parse(parser: Parser, { op }: Draft): void {
    const isBound = parser.accept('bind');
    if (!isBound && !parser.accept('built_in')) return;
    parser.expect('(');
    if (isBound) {
      op.attributes.set('descriptor_set', parseNumber(parser, I32));
      parser.expect(',');
      op.attributes.set('binding', parseNumber(parser, I32));
    } else op.attributes.set('built_in', parser.attributeOf('string'));
    parser.expect(')');
  },
  print(_: Printer, op: Operation): string {
    const [first, second] = binding.shows?.(op) ?? [];
    if (second) return `bind(${op.number(first)}, ${op.number(second)})`;
    return first ? `built_in(${quote(op.text(first) ?? '')})` : '';
  },
  shows(op: Operation): string[] {
    const pair = ['descriptor_set', 'binding'];
    if (pair.every((name) => op.number(name) !== undefined)) return pair;
    return op.attribute('built_in', 'string') ? ['built_in'] : [];
  },
};

/** A value, followed by the result's type unless the value has that type itself. */
const constant: Directive = {
  parse(parser: Parser, { op, definition, types }: Draft): void {
    const value = parser.attribute();
    const own = typeOfValue(value);
    const isOwn = own !== undefined && (own.kind !== 'tensor' || op.name === 'arith.constant');
    if (!isOwn) parser.expect(':');
    op.attributes.set('value', value);
    types.set(definition.results[0].name, [
      isOwn && !(own.kind === 'armTensor' && parser.accept(':')) ? own : parser.type(),
    ]);
  },
  print(_: Printer, op: Operation): string {
    const value = op.attributes.get('value');
    const text = value ? attributeText(value) : '';
    return typeOfValue(value)?.key === op.result.type.key ? text : `${text} : ${typeText(op.result.type)}`;
  },
  shows: (): string[] => ['value'],
};

function parseSuccessor(parser: Parser): Successor {
  const block = parser.blockReference();
  if (!parser.accept('(')) return { block, operands: [] };
  const start = parser.at;
  const uses = parser.uses();
  if (uses.length > 0) parser.expect(':', ' in operand list');
  const operands = parser.resolveAll(
    uses,
    parser.listUntil(')', () => parser.type()),
    start,
  );
  return { block, operands };
}

const successors: Directive = {
  parse(parser: Parser, { op, definition }: Draft): void {
    op.successors.push(parseSuccessor(parser));
    if (definition.family.successors === 1) return;
    parser.expect(',');
    op.successors.push(parseSuccessor(parser));
  },
  print: (printer: Printer, op: Operation): string => op.successors.map((edge) => printer.successor(edge)).join(', '),
};

/** `default: ^bb1, 4: ^bb2`. */
const cases: Directive = {
  parse(parser: Parser, { op, types }: Draft): void {
    const [selector = I32] = types.get('selector') ?? [];
    const literals: bigint[] = [];
    parser.expect('default');
    for (;;) {
      parser.expect(':');
      op.successors.push(parseSuccessor(parser));
      if (!parser.accept(',')) break;
      literals.push(integerAttribute(parser.bigInteger(), selector).bits);
    }
    if (literals.length > 0)
      op.attributes.set('literals', denseAttribute(vectorType(literals.length, selector), literals));
  },
  print(printer: Printer, op: Operation): string {
    const literals = op.attribute('literals', 'dense')?.elements ?? [];
    // MLIR reads a case as a signed 64-bit number.
    const literalText = (bits: bigint): bigint => (widthOf(op.operands[0].type) < 64 ? bits : BigInt.asIntN(64, bits));
    const lines = op.successors.map((edge, index) => {
      const label = index === 0 ? 'default' : literalText(literals[index - 1] ?? literals[0]);
      return `\n${printer.indent}  ${label}: ${printer.successor(edge)}`;
    });
    return `${lines.join(',')}\n${printer.indent}`;
  },
  shows: (): string[] => ['literals'],
};

const callType: Directive = {
  parse(parser: Parser, { definition, types }: Draft): void {
    const start = parser.at;
    const type = parser.type();
    if (type.kind !== 'function') parser.fail('invalid kind of type specified: expected builtin.function', start);
    types.set('*', [...type.inputs]).set(definition.results[0].name, [...type.results]);
  },
  print: (printer: Printer, op: Operation): string => printer.functionalType(op),
};

const region: Directive = {
  parse(parser: Parser, { op }: Draft): void {
    parseRegion(parser, op);
    if (op.is('symbolTable') && op.blocks.length === 0) op.regions[0].append();
  },
  print: (printer: Printer, op: Operation): string => printer.region(op.regions[0], false),
};

/** One operation in generic form, whose result is yielded. */
const wrapped: Directive = {
  parse(parser: Parser, { op, types }: Draft): void {
    const block = op.addRegion().append();
    const inner = block.append(parser.nested(() => parseGenericForm(parser)));
    if (inner.results.length === 0) parser.fail('invalid enclosed op', op.offset);
    block.append(createOperation('spirv.mlir.yield', inner.offset)).operands = [inner.result];
    types.set('result', [inner.result.type]);
  },
  print: (printer: Printer, op: Operation): string => printer.genericForm(op.body[0]),
};

const restOfLine: Directive = {
  parse(parser: Parser, { op }: Draft): void {
    parser.match(/.*/y);
    keepAsText(parser, op);
  },
  print: (): string => '',
};

export const DIRECTIVES: Readonly<Record<string, Directive>> = {
  pointer: pointerOperand(0),
  secondPointer: pointerOperand(1),
  pointee: accessedType((type) => type),
  blockData: accessedType(scalarOf),
  impliedStorage: { parse: () => {}, print: () => '', shows: () => ['storage_class'] },
  access: memoryAccess(''),
  sourceAccess: memoryAccess('source_'),
  binding,
  constant,
  successors,
  cases,
  callType,
  region,
  wrapped,
  restOfLine,
  ...FUNCTION_DIRECTIVES,
};
