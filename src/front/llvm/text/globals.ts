// Variables, aliases and functions. Each is read in two steps: its head makes it known, and the rest, which may name
// any other global, is read once all heads are.
import type { Attributes } from '../../../ir/annotation.ts';
import { GlobalAlias, type GlobalValue, GlobalVariable, IrFunction, type Linkage } from '../../../ir/module.ts';
import { addressSpaceOf, type Type } from '../../../ir/type.ts';
import { isLinkage } from '../keywords.ts';
import { defaultAddressSpace, INDIRECT_FUNCTION, isDebugName } from '../normalize.ts';
import { printName } from '../print/names.ts';
import { checkedType } from '../type-checks.ts';
import { parseAlignment, parseAttributes } from './attributes.ts';
import { parseBody } from './body.ts';
import { parseCallingConvention } from './calls.ts';
import { parseConstant, parseTypedConstant, parseValueType } from './constants.ts';
import { type Lexer, type Name, Token } from './lexer.ts';
import { parseAttachment } from './metadata.ts';
import type { Entity } from './outline.ts';
import type { Parser } from './parser.ts';
import { Scope } from './scope.ts';
import { atTypeWord, parseAddressSpace, parseParameterList, parseType } from './types.ts';

/** Reads what follows a global's head. */
export type ReadRest = () => void;

const IGNORED_PROPERTIES: ReadonlySet<string> = new Set(
  'dso_local dso_preemptable default hidden protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr'.split(
    ' ',
  ),
);

function skipProperties(lexer: Lexer): void {
  while (IGNORED_PROPERTIES.has(lexer.word)) {
    lexer.next();
    if (lexer.is(Token.LeftParen)) lexer.skipBracketed();
  }
}

function parseLinkage(lexer: Lexer): Linkage | undefined {
  const { word } = lexer;
  const linkage = isLinkage(word) ? word : undefined;
  if (linkage) lexer.next();
  skipProperties(lexer);
  return linkage;
}

function register(parser: Parser, name: Name, global: GlobalValue, linkage: Linkage | undefined, start: number): void {
  if (parser.globals.has(name)) parser.lexer.fail(`'@${printName(name)}' is defined twice`, start);
  parser.globals.set(name, global);
  global.name = typeof name === 'string' ? name : '';
  global.linkage = linkage ?? 'external';
  global.position = start;
}

/** A property such as `section "x"`, `comdat($c)` or `align 4`. */
function parseProperty(parser: Parser, global: GlobalValue): void {
  const { lexer } = parser;
  if (lexer.is(Token.Metadata)) parseAttachment(parser, global);
  else if (lexer.acceptWord('section')) global.section = lexer.takeString();
  else if (lexer.acceptWord('align')) {
    const align = parseAlignment(parser);
    if (global.kind === 'variable') global.align = align;
  } else if (lexer.acceptWord('prefix') || lexer.acceptWord('prologue') || lexer.acceptWord('personality')) {
    parseTypedConstant(parser);
  } else if (!lexer.accept(Token.Word)) lexer.expected("a property such as 'align'");
  else if (lexer.is(Token.LeftParen)) lexer.skipBracketed();
  else lexer.accept(Token.String);
}

function parseAliasHead(parser: Parser, { name, start }: Entity, linkage: Linkage | undefined): ReadRest {
  const { lexer, types } = parser;
  const valueType = parseType(parser);
  lexer.expect(Token.Comma);
  const isTyped = !lexer.is(Token.Word) || atTypeWord(parser);
  const type = isTyped ? parseType(parser) : types.pointer(untypedAliaseeSpace(parser));
  if (type.kind !== 'pointer') return lexer.fail('an alias must stand for a pointer', start);
  const alias = new GlobalAlias('', type, valueType, parser.constants.poison(type));
  register(parser, name, alias, linkage, start);
  parser.module.aliases.push(alias);
  return () => {
    alias.aliasee = parseConstant(parser, type);
    while (lexer.accept(Token.Comma)) parseProperty(parser, alias);
  };
}

/** An aliasee that is an expression has no type before it: that is a cast's last type, or else the base's. */
function untypedAliaseeSpace(parser: Parser): number {
  const { lexer } = parser;
  return lexer.detour(lexer.start, () => {
    const isAddress = lexer.word === 'getelementptr';
    while (lexer.accept(Token.Word) && !lexer.is(Token.LeftParen));
    lexer.expect(Token.LeftParen);
    if (isAddress) parseType(parser);
    while (!(isAddress ? lexer.accept(Token.Comma) : lexer.acceptWord('to'))) {
      if (lexer.is(Token.End)) lexer.expected("'to'");
      if (lexer.is(Token.LeftParen)) lexer.skipBracketed();
      else lexer.next();
    }
    return Math.max(addressSpaceOf(parseType(parser)), 0);
  });
}

export function parseVariableHead(parser: Parser, entity: Entity): ReadRest {
  const { lexer } = parser;
  const linkage = parseLinkage(lexer);
  if (lexer.acceptWord('alias')) return parseAliasHead(parser, entity, linkage);
  if (lexer.word === 'ifunc') lexer.fail(INDIRECT_FUNCTION);
  const type = parser.types.pointer(parseAddressSpace(parser));
  const isSetOutside = lexer.acceptWord('externally_initialized');
  const isConstant = lexer.takeChoice(['global', 'constant'], "'global' or 'constant'") === 1;
  const variable = new GlobalVariable('', type, parseValueType(parser));
  variable.isConstant = isConstant && !isSetOutside;
  register(parser, entity.name, variable, linkage, entity.start);
  parser.module.variables.push(variable);
  return () => {
    if (linkage !== 'external' && linkage !== 'extern_weak') {
      variable.initializer = parseConstant(parser, variable.valueType);
    }
    while (lexer.accept(Token.Comma)) parseProperty(parser, variable);
    variable.attributes = parseAttributes(parser, () => true);
  };
}

interface Parameter {
  readonly type: Type;
  readonly pointee: Type | undefined;
  readonly attributes: Attributes;
  readonly name: Name | undefined;
  readonly start: number;
}

function parseParameter(parser: Parser): Parameter {
  const { lexer } = parser;
  const type = parseValueType(parser);
  const { pointee } = parser;
  const attributes = parseAttributes(parser, atTypeWord);
  const { start, name } = lexer;
  return { type, pointee, attributes, name: lexer.accept(Token.Local) ? name : undefined, start };
}

const FUNCTION_PROPERTIES: ReadonlySet<string> = new Set(
  'section partition comdat align gc prefix prologue personality'.split(' '),
);

function parseFunctionRest(parser: Parser, fn: IrFunction, { end }: Entity): void {
  const { lexer } = parser;
  fn.attributes = parseAttributes(parser, () => lexer.start >= end || FUNCTION_PROPERTIES.has(lexer.word));
  while (lexer.start < end && (FUNCTION_PROPERTIES.has(lexer.word) || lexer.is(Token.Metadata))) {
    parseProperty(parser, fn);
  }
}

/** A declaration has its attachments in front. Gives their places. */
function skipLeadingAttachments(lexer: Lexer): number[] {
  const places: number[] = [];
  while (lexer.is(Token.Metadata)) {
    places.push(lexer.start);
    lexer.next();
    const isTuple = lexer.is(Token.Bang);
    lexer.next();
    if (lexer.is(isTuple ? Token.LeftBrace : Token.LeftParen)) lexer.skipBracketed();
  }
  return places;
}

export function parseFunctionHead(parser: Parser, entity: Entity): ReadRest {
  const { lexer, types, module } = parser;
  const isDefinition = entity.name === 'define';
  const leading = skipLeadingAttachments(lexer);
  const linkage = parseLinkage(lexer);
  const convention = parseCallingConvention(lexer);
  const resultAttributes = parseAttributes(parser, atTypeWord);
  const result = parseType(parser);
  const name = lexer.takeName(Token.Global, "the function's name");
  const parameters: Parameter[] = [];
  lexer.expect(Token.LeftParen);
  const variadic = parseParameterList(parser, () => parameters.push(parseParameter(parser)));
  const isOptimized = isDefinition && lexer.word === 'local_unnamed_addr';
  skipProperties(lexer);
  const pointer = types.pointer(parseAddressSpace(parser, defaultAddressSpace(module.layout, 'P')));
  const parameterTypes = parameters.map(({ type }) => type);
  parser.subject = entity.start;
  const fn = new IrFunction('', pointer, checkedType(types.function(result, parameterTypes, variadic)));
  fn.callingConvention = convention;
  fn.resultAttributes = resultAttributes;
  fn.isOptimized = isOptimized;
  register(parser, name, fn, linkage, entity.start);
  if (isDefinition || !isDebugName(fn.name)) module.functions.push(fn);
  return () => {
    const scope = new Scope(lexer);
    parameters.forEach(({ pointee, attributes, name: written, start }, index) => {
      const argument = fn.arguments[index];
      argument.pointeeHint = pointee;
      argument.attributes = attributes;
      if (!isDefinition) return;
      if (typeof written === 'string') argument.name = written;
      scope.defineValue(written, argument, start);
    });
    for (const start of leading) lexer.detour(start, () => parseAttachment(parser, fn));
    parseFunctionRest(parser, fn, entity);
    if (isDefinition) parseBody(parser, fn, scope);
  };
}
