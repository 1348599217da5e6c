// A function's body: blocks of named instructions.

import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import { isTerminator } from '../../../ir/opcode.ts';
import { suggestion } from '../../../support/suggest.ts';
import { type CanonicalOperation, canonicalNamed } from '../canonical-names.ts';
import { OPCODE_NAMES, OPCODES } from '../keywords.ts';
import { EXCEPTION_PAD, isEmptyCast } from '../normalize.ts';
import { parseFlags } from './constants.ts';
import { parseOperation } from './instructions.ts';
import { type Lexer, type Name, Token } from './lexer.ts';
import { parseAttachment } from './metadata.ts';
import type { Parser } from './parser.ts';
import type { Scope } from './scope.ts';

function unknownInstruction(lexer: Lexer): never {
  const { word } = lexer;
  if (/^(catch|cleanup)(pad|ret|switch)$/.test(word)) lexer.fail(EXCEPTION_PAD);
  if (lexer.is(Token.Word)) lexer.fail(`unknown instruction '${word}'${suggestion(word, OPCODE_NAMES)}`);
  const endsBlock = lexer.is(Token.Label) || lexer.is(Token.RightBrace);
  return endsBlock
    ? lexer.fail("the block must end in a terminator such as 'ret' or 'br'")
    : lexer.expected('an instruction');
}

/** Only IR that Volute has printed between two passes may have canonical instructions. */
function parseCanonicalName({ lexer, hasPassState }: Parser): CanonicalOperation {
  return (hasPassState ? canonicalNamed(lexer.word) : undefined) ?? unknownInstruction(lexer);
}

function parseInstruction(parser: Parser, start: number): Instruction | undefined {
  const { lexer } = parser;
  if (lexer.word === 'tail' || lexer.word === 'musttail' || lexer.word === 'notail') lexer.next();
  const known = OPCODES.get(lexer.word);
  const { op, subop } = known === undefined ? parseCanonicalName(parser) : { op: known, subop: 0 };
  lexer.next();
  const isAtomic = lexer.acceptWord('atomic');
  const flags = parseFlags(lexer, op);
  const instruction = parseOperation(parser, { op, subop, start, isAtomic });
  while (lexer.accept(Token.Comma))
    parseAttachment(parser, instruction ?? { metadata: undefined, location: undefined });
  if (instruction) {
    instruction.flags = flags;
    instruction.position = start;
  }
  return instruction;
}

function skipDebugRecords(lexer: Lexer): void {
  while (lexer.accept(Token.Hash)) {
    if (!lexer.is(Token.LeftParen)) lexer.expected("'('");
    lexer.skipBracketed();
  }
}

/** Adds to `unresolved` the instructions that use a value before its definition. */
function parseBlock(parser: Parser, scope: Scope, unresolved: Instruction[]): Block {
  const { lexer } = parser;
  const block = scope.defineBlock(lexer.is(Token.Label) ? lexer.name : undefined, lexer.start);
  lexer.accept(Token.Label);
  for (;;) {
    parser.debug?.readRecords(block);
    skipDebugRecords(lexer);
    const { start } = lexer;
    const { forwardUses } = scope;
    const name: Name | undefined = lexer.is(Token.Local) ? lexer.name : undefined;
    if (lexer.accept(Token.Local)) lexer.expect(Token.Equals);
    const instruction = parseInstruction(parser, start);
    const hasResult = instruction !== undefined && instruction.type.kind !== 'void';
    if (name !== undefined && !hasResult) lexer.fail('an instruction without a result cannot have a name', start);
    if (!instruction) continue;
    const { op, type, operands } = instruction;
    if (scope.forwardUses !== forwardUses) unresolved.push(instruction);
    else if (operands.length === 1 && isEmptyCast(op, operands[0].type, type)) {
      scope.defineValue(name, operands[0], start);
      continue;
    }
    if (typeof name === 'string') instruction.name = name;
    if (hasResult) scope.defineValue(name, instruction, start);
    block.instructions.push(instruction);
    if (isTerminator(op)) return block;
  }
}

/** The scope holds the arguments. */
export function parseBody(parser: Parser, fn: IrFunction, scope: Scope): void {
  const { lexer } = parser;
  const unresolved: Instruction[] = [];
  parser.scope = scope;
  lexer.expect(Token.LeftBrace);
  do fn.blocks.push(parseBlock(parser, scope, unresolved));
  while (!lexer.is(Token.RightBrace) && lexer.word !== 'uselistorder');
  while (lexer.word === 'uselistorder') {
    while (!lexer.accept(Token.RightBrace) && !lexer.is(Token.End)) lexer.next();
  }
  lexer.expect(Token.RightBrace);
  scope.close();
  parser.scope = undefined;
  for (const instruction of unresolved) instruction.resolveOperands();
  parser.debug?.finishBody(fn);
}
