// The directives for functions and modules: signatures with their attributes, bodies, visibility.

import { createOperation } from '../dialect/index.ts';
import { LEGACY_END, legacyAttributesText } from '../dialect/legacy.ts';
import { dictionaryText } from '../ir/attribute-text.ts';
import {
  type Attribute,
  type Attributes,
  arrayAttribute,
  dictionaryAttribute,
  elementsOf,
  entriesOf,
  stringAttribute,
  typeAttribute,
  UNIT,
} from '../ir/attributes.ts';
import type { Operation } from '../ir/operation.ts';
import { resultsText, typeText } from '../ir/type-text.ts';
import { functionType, type Type } from '../ir/types.ts';
import { parseDictionary } from './attribute-parser.ts';
import type { Draft } from './custom-parser.ts';
import type { Directive } from './directives.ts';
import { skipHostBody } from './host-code.ts';
import { parseArgument, parseRegion } from './operation-parser.ts';
import type { Parser } from './parser.ts';
import type { Printer } from './printer.ts';

interface Parameter {
  readonly type: Type;
  readonly attributes: Attributes;
}

function parseParameter(parser: Parser, type: Type): Parameter {
  const attributes = parser.next === '{' ? parseDictionary(parser) : new Map();
  parser.skipLocation();
  return { type, attributes };
}

function setParameterAttributes(op: Operation, name: string, parameters: readonly Parameter[]): void {
  if (parameters.every(({ attributes }) => attributes.size === 0)) return;
  op.attributes.set(name, arrayAttribute(parameters.map(({ attributes }) => dictionaryAttribute(attributes))));
}

function parameterTexts(types: readonly Type[], attributes: Attribute | undefined): string[] {
  return types.map((type, index) => {
    const entries = entriesOf(elementsOf(attributes)[index]);
    return entries.size > 0 ? `${typeText(type)} ${dictionaryText(entries)}` : typeText(type);
  });
}

const signature: Directive = {
  parse(parser: Parser, draft: Draft): void {
    parser.expect('(');
    const areNamed = parser.next === '%';
    const inputs = parser.listUntil(')', () => {
      if (!areNamed) return parseParameter(parser, parser.type());
      const argument = parseArgument(parser);
      draft.arguments.push(argument);
      return parseParameter(parser, argument.type);
    });
    let results: Parameter[] = [];
    if (parser.accept('->')) {
      if (parser.accept('(')) results = parser.listUntil(')', () => parseParameter(parser, parser.type()));
      else results = [{ type: parser.type(), attributes: new Map() }];
    }
    const [inputTypes, resultTypes] = [inputs, results].map((list) => list.map(({ type }) => type));
    draft.op.attributes.set('function_type', typeAttribute(functionType(inputTypes, resultTypes)));
    setParameterAttributes(draft.op, 'arg_attrs', inputs);
    setParameterAttributes(draft.op, 'res_attrs', results);
  },
  print(printer: Printer, op: Operation): string {
    const { inputs, results } = op.typeOf<'function'>('function_type');
    const values = op.blocks[0]?.arguments;
    const parameters = parameterTexts(inputs, op.attributes.get('arg_attrs')).map((text, index) =>
      values ? `${printer.names([values[index]])}: ${text}` : text,
    );
    const resultAttributes = op.attributes.get('res_attrs');
    const returned = resultAttributes
      ? `(${parameterTexts(results, resultAttributes).join(', ')})`
      : resultsText(results);
    return `(${parameters.join(', ')})${results.length > 0 ? ` -> ${returned}` : ''}`;
  },
  shows: (): string[] => ['function_type', 'arg_attrs', 'res_attrs'],
};

const body: Directive = {
  parse(parser: Parser, draft: Draft): void {
    const { op, hasAttributions } = draft;
    if (parser.next === '{' && !skipHostBody(parser, op, hasAttributions)) parseRegion(parser, op, draft.arguments);
    else op.addRegion();
  },
  print: (printer: Printer, op: Operation): string =>
    op.blocks.length > 0 ? printer.region(op.regions[0], false) : '',
};

const visibility: Directive = {
  parse(parser: Parser, { op }: Draft): void {
    const word = parser.match(/(?:public|private|nested)\b/y);
    if (word) op.attributes.set('sym_visibility', stringAttribute(word));
  },
  print: (_: Printer, op: Operation): string => op.text('sym_visibility') ?? '',
  shows: (): string[] => ['sym_visibility'],
};

/** What follows a gpu.func's signature. Memory attributions make the function host code. */
const kernel: Directive = {
  parse(parser: Parser, draft: Draft): void {
    while (parser.match(/(?:workgroup|private)(?= *\()/y)) {
      parser.balanced();
      draft.hasAttributions = true;
    }
    if (parser.accept('kernel')) draft.op.attributes.set('gpu.kernel', UNIT);
  },
  print: (_: Printer, op: Operation): string => (op.attributes.has('gpu.kernel') ? 'kernel' : ''),
  shows: (): string[] => ['gpu.kernel', 'workgroup_attributions'],
};

/** All of a spv.module: its region, whose terminator may be left out, and then its attributes. */
const legacyModule: Directive = {
  parse(parser: Parser, { op }: Draft): void {
    parseRegion(parser, op);
    const last = op.blocks.at(-1) ?? op.regions[0].append();
    if (last.operations.at(-1)?.name !== LEGACY_END) last.append(createOperation(LEGACY_END, op.offset));
    if (parser.accept('attributes')) parseDictionary(parser, op.attributes);
  },
  print: (printer: Printer, op: Operation): string =>
    `${printer.region(op.regions[0], false, LEGACY_END)} attributes ${legacyAttributesText(op.attributes)}`,
  shows: (op: Operation): string[] => [...op.attributes.keys()],
};

export const FUNCTION_DIRECTIVES: Readonly<Record<string, Directive>> = {
  signature,
  body,
  visibility,
  kernel,
  legacyModule,
};
