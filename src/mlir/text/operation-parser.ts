// Reads operations, blocks and regions, and the generic form that every operation has.
import { createOperation, definitionOf } from '../dialect/index.ts';
import { isLegacyName } from '../dialect/legacy.ts';
import { entriesOf, numbersOf } from '../ir/attributes.ts';
import type { Block, Operation, Region } from '../ir/operation.ts';
import type { Type } from '../ir/types.ts';
import { parseDictionary } from './attribute-parser.ts';
import type { Parser, Use } from './parser.ts';

export interface Argument {
  readonly use: Use;
  readonly type: Type;
}

const BARE_NAMES: Readonly<Record<string, string>> = {
  module: 'builtin.module',
  return: 'func.return',
  call: 'func.call',
  unrealized_conversion_cast: 'builtin.unrealized_conversion_cast',
};

export function parseArgument(parser: Parser): Argument {
  const use = parser.use();
  parser.expect(':', ' and type for SSA operand');
  return { use, type: parser.type() };
}

function addArguments(parser: Parser, block: Block, list: readonly Argument[]): void {
  for (const { use, type } of list) {
    block.addArgument(type);
    parser.define(use, block.arguments, block.arguments.length - 1);
  }
}

function parseLabel(parser: Parser, region: Region): Block {
  const start = parser.at;
  const block = parser.blockReference();
  if (block.region) parser.fail(`redefinition of block '${parser.text.slice(start, parser.previousEnd)}'`, start);
  const parseLocatedArgument = (): Argument => {
    const argument = parseArgument(parser);
    parser.skipLocation();
    return argument;
  };
  if (parser.accept('(')) addArguments(parser, block, parser.listUntil(')', parseLocatedArgument));
  parser.expect(':', ' after block name');
  return region.append(block);
}

/** `named` are the entry block's arguments, where the operation's own syntax has named them. */
export function parseRegion(parser: Parser, op: Operation, named: readonly Argument[] = []): void {
  parser.expect('{', ' to begin a region');
  parser.inRegion(op.addRegion(), (region) => {
    if (named.length > 0 && parser.next === '^') parser.fail('invalid block name in region with named arguments');
    let block = named.length > 0 ? region.append() : undefined;
    if (block) addArguments(parser, block, named);
    while (!parser.accept('}')) {
      if (parser.next === '^') block = parseLabel(parser, region);
      else {
        block ??= region.append();
        block.append(parseOperation(parser));
      }
    }
  });
}

/** The generic form lists what successors receive among the operands, and gives the counts in attributes. */
function moveOperandsToSuccessors(op: Operation): void {
  const take = (name: string): number[] => {
    const sizes = numbersOf(op.attributes.get(name));
    op.attributes.delete(name);
    return sizes;
  };
  const [segments, cases] = [take('operandSegmentSizes'), take('case_operand_segments')];
  const { successors, operands } = op;
  const expected = op.definition?.family.successors;
  if (successors.length === 0 || (expected !== 'several' && expected !== successors.length)) return;
  const sizes = expected === 1 ? [0, operands.length] : expected === 2 ? segments : [...segments.slice(0, 2), ...cases];
  const total = sizes.reduce((sum, size) => sum + (size < 0 ? NaN : size), 0);
  if (sizes.length !== successors.length + 1 || total !== operands.length) {
    op.fail(`operand count (${operands.length}) does not match with the sizes in attribute 'operandSegmentSizes'`);
  }
  op.operands = operands.slice(0, sizes[0]);
  let start = sizes[0];
  successors.forEach((successor, index) => {
    successor.operands = operands.slice(start, start + sizes[index + 1]);
    start += sizes[index + 1];
  });
}

export function parseGenericForm(parser: Parser): Operation {
  const start = parser.at;
  const op = createOperation(parser.string(), start);
  if (op.name === '') parser.fail('empty operation name is invalid', start);
  parser.isLegacy ||= isLegacyName(op.name);
  parser.checkDialect(op.name, start, 'operation');
  parser.expect('(', ' to start operand list');
  const uses = parser.listUntil(')', () => parser.use(), ' to end operand list');
  if (parser.accept('[')) {
    for (const block of parser.listUntil(']', () => parser.blockReference()))
      op.successors.push({ block, operands: [] });
  }
  if (parser.accept('<')) {
    const properties = parser.attribute();
    if (op.definition) for (const [name, value] of entriesOf(properties)) op.attributes.set(name, value);
    else op.properties = properties;
    parser.expect('>', ' to close properties');
  }
  if (parser.accept('(')) parser.listUntil(')', () => parseRegion(parser, op), ' to end region list');
  if (parser.next === '{') parseDictionary(parser, op.attributes);
  parser.expect(':', ' followed by operation type');
  const typeStart = parser.at;
  const type = parser.type();
  if (type.kind !== 'function') return parser.fail('expected function type', typeStart);
  if (type.inputs.length !== uses.length) {
    parser.fail(
      `expected ${uses.length} operand type${uses.length === 1 ? '' : 's'} but had ${type.inputs.length}`,
      typeStart,
    );
  }
  op.operands = parser.resolveAll(uses, type.inputs, typeStart);
  for (const result of type.results) op.addResult(result);
  if (op.definition?.family.successors) moveOperandsToSuccessors(op);
  return op;
}

function parseNamedOperation(parser: Parser): Operation {
  if (parser.next === '"') return parseGenericForm(parser);
  const start = parser.at;
  const word = parser.peekWord() ? parser.word() : parser.expected('operation name in quotes');
  const name = Object.hasOwn(BARE_NAMES, word) ? BARE_NAMES[word] : word;
  if (!definitionOf(name)) {
    const advice = /^spi?r?v\./.test(name) ? '' : "; other dialects' operations are read only in generic form";
    parser.fail(`custom op '${name}' is unknown${advice}`, start);
  }
  parser.isLegacy ||= isLegacyName(name);
  return parser.customForm(parser, createOperation(name, start));
}

function parseResultGroup(parser: Parser): { use: Use; count: number } {
  const use = parser.use();
  const count = parser.accept(':') ? parser.integer('expected integer number of results') : 1;
  return count < 1 ? parser.fail('expected named operation to have at least 1 result', use.offset) : { use, count };
}

export function parseOperation(parser: Parser): Operation {
  const start = parser.at;
  const groups = parser.next === '%' ? parser.list(() => parseResultGroup(parser)) : [];
  if (groups.length > 0) parser.expect('=', ' after SSA name');
  const op = parseNamedOperation(parser);
  parser.skipLocation();
  const named = groups.reduce((sum, { count }) => sum + count, 0);
  if (named > 0 && op.results.length === 0) parser.fail('cannot name an operation with no results', start);
  if (named > 0 && named !== op.results.length) {
    parser.fail(`operation defines ${op.results.length} results but was provided ${named} to bind`, start);
  }
  let result = 0;
  for (const { use, count } of groups) {
    for (let index = 0; index < count; index++) {
      parser.define(index === 0 ? use : { ...use, name: `${use.name}#${index}` }, op.results, result++);
    }
  }
  return op;
}
