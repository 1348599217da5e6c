// Reads IR text: first an outline, then each kind of entity after those that it may refer to.

import type { Module } from '../../../ir/module.ts';
import { Unsupported } from '../../../ir/problem.ts';
import type { SourceText } from '../../../support/source-text.ts';
import type { TextDebugReader } from '../debug/read-text.ts';
import { DEBUG_UNITS, isDebugName, setLayout } from '../normalize.ts';
import { StateKind } from '../pass-state.ts';
import { printName } from '../print/names.ts';
import { parseAttributeGroup } from './attributes.ts';
import { parseFunctionHead, parseVariableHead } from './globals.ts';
import { type Name, Token } from './lexer.ts';
import { parseNode, parseUnreadNodes } from './metadata.ts';
import { type Entity, outline, TOP_LEVEL } from './outline.ts';
import { Parser } from './parser.ts';
import { parseTypeDefinitions } from './types.ts';

function parseEach({ lexer }: Parser, entities: readonly Entity[], parse: (entity: Entity) => void): void {
  for (const entity of entities) {
    lexer.seek(entity.body);
    parse(entity);
    if (lexer.start !== entity.end) lexer.expected(TOP_LEVEL);
  }
}

function withKeyword(entities: readonly Entity[], ...keywords: Name[]): Entity[] {
  return entities.filter(({ token, name }) => token === Token.Word && keywords.includes(name));
}

function parseHeader(parser: Parser, entities: readonly Entity[]): void {
  const { lexer, module } = parser;
  let layout = '';
  parseEach(parser, withKeyword(entities, 'target', 'source_filename', 'module'), ({ name }) => {
    if (name === 'module') {
      lexer.expectWord('asm');
      module.assembly += `${lexer.takeString()}\n`;
      return;
    }
    const isTriple = name === 'target' && lexer.takeChoice(['triple', 'datalayout'], "'triple' or 'datalayout'") === 0;
    lexer.expect(Token.Equals);
    if (isTriple) module.triple = lexer.takeString();
    else if (name === 'target') layout = lexer.takeString();
    else module.sourceFileName = lexer.takeString();
  });
  setLayout(module, layout);
}

function indexDefinitions({ lexer, typeDefinitions, nodeDefinitions }: Parser, entities: readonly Entity[]): void {
  for (const entity of entities) {
    const { token, name, start } = entity;
    const isType = token === Token.Local;
    if (!isType && (token !== Token.Metadata || typeof name === 'string')) continue;
    const definitions = isType ? typeDefinitions : nodeDefinitions;
    if (definitions.has(name)) lexer.fail(`'${isType ? '%' : '!'}${printName(name)}' is defined twice`, start);
    definitions.set(name, entity);
  }
}

function parseGlobals(parser: Parser, entities: readonly Entity[]): void {
  const { lexer } = parser;
  const heads = entities
    .filter(({ token, name }) => token === Token.Global || (token === Token.Word && /^de(fine|clare)$/.test(`${name}`)))
    .map((entity) => {
      lexer.seek(entity.body);
      const readRest = (entity.token === Token.Global ? parseVariableHead : parseFunctionHead)(parser, entity);
      return { readRest, rest: lexer.start, end: entity.end };
    });
  for (const { readRest, rest, end } of heads) {
    lexer.seek(rest);
    readRest();
    if (lexer.start !== end) lexer.expected(TOP_LEVEL);
  }
}

function parseNamedMetadata(parser: Parser, entities: readonly Entity[]): void {
  const { lexer, module } = parser;
  const lists = entities.filter(
    ({ token, name }) => token === Token.Metadata && typeof name === 'string' && !isDebugName(name),
  );
  parseEach(parser, lists, ({ name }) => {
    lexer.expect(Token.Bang);
    lexer.expect(Token.LeftBrace);
    const nodes = lexer.list(Token.RightBrace, () => parseNode(parser));
    module.namedMetadata.set(`${name}`, (module.namedMetadata.get(`${name}`) ?? []).concat(nodes));
  });
}

export function readText(source: SourceText, module: Module, DebugReader?: typeof TextDebugReader): void {
  const parser = new Parser(source, module);
  module.source = source;
  try {
    const entities = outline(parser.lexer);
    indexDefinitions(parser, entities);
    parser.hasPassState = entities.some(({ token, name }) => token === Token.Metadata && name === StateKind.Facts);
    parseHeader(parser, entities);
    parseTypeDefinitions(parser);
    parseEach(parser, withKeyword(entities, 'attributes'), () => parseAttributeGroup(parser));
    const units = entities.filter(({ token, name }) => token === Token.Metadata && name === DEBUG_UNITS);
    if (DebugReader && units.length > 0) parser.debug = new DebugReader(parser);
    parseGlobals(parser, entities);
    if (parser.debug) parseEach(parser, units, () => parser.debug?.readUnits());
    parseNamedMetadata(parser, entities);
    parseUnreadNodes(parser);
  } catch (error) {
    if (error instanceof Unsupported) source.refuse(parser.subject, error.message);
    throw error;
  }
}
