// `call`, and `invoke` and `callbr`, which are calls with successors.
import { type Attributes, NO_ATTRIBUTES } from '../../../ir/annotation.ts';
import { Instruction } from '../../../ir/instruction.ts';
import { IrFunction } from '../../../ir/module.ts';
import { CallingConvention, Opcode } from '../../../ir/opcode.ts';
import type { FunctionType, PointerType, Type } from '../../../ir/type.ts';
import type { InlineAsm, Value } from '../../../ir/value.ts';
import { KEPT_ATTRIBUTES, makeCallAttributes } from '../attributes.ts';
import { CALLING_CONVENTIONS, OPCODES } from '../keywords.ts';
import { calleeAs, defaultAddressSpace, isDebugName } from '../normalize.ts';
import { checkedType } from '../type-checks.ts';
import { parseAttributes } from './attributes.ts';
import { atValueWord, parseGlobalReference, parseValueType } from './constants.ts';
import { type Lexer, Token } from './lexer.ts';
import { parseLabel, parseLabelList, parseValue } from './operands.ts';
import type { Parser } from './parser.ts';
import { atTypeWord, parseAddressSpace, parseType } from './types.ts';

export function parseCallingConvention(lexer: Lexer): number {
  if (lexer.acceptWord('cc')) return lexer.takeUnsigned();
  const { word } = lexer;
  const convention = CALLING_CONVENTIONS.get(word) ?? (/^cc\d+$/.test(word) ? Number(word.slice(2)) : undefined);
  if (convention !== undefined) lexer.next();
  return convention ?? CallingConvention.C;
}

function endsResultAttributes(parser: Parser): boolean {
  return parser.lexer.word === 'addrspace' || atTypeWord(parser);
}

/** An unknown word on a new line is more likely a mistyped instruction than an attribute. */
function endsCallAttributes({ lexer: { word, startsLine } }: Parser): boolean {
  return OPCODES.has(word) || word === 'to' || word === 'tail' || (startsLine && !KEPT_ATTRIBUTES.has(word));
}

/** Gives the callee once the call's type is known. */
type Callee = (type: FunctionType) => Value;

function parseInlineAsm(lexer: Lexer, type: Type): Callee {
  const hasSideEffects = lexer.acceptWord('sideeffect');
  while (lexer.accept(Token.Word));
  const text = lexer.takeString();
  lexer.expect(Token.Comma);
  const constraints = lexer.takeString();
  return (functionType): InlineAsm => ({ kind: 'asm', type, functionType, text, constraints, hasSideEffects });
}

/** An intrinsic needs no declaration. */
function declareIntrinsic({ module, globals }: Parser, name: string, pointer: PointerType): Callee {
  return (type) => {
    const fn = new IrFunction(name, pointer, type);
    module.functions.push(fn);
    globals.set(name, fn);
    return fn;
  };
}

function parseCallee(parser: Parser, addressSpace: number): Value | Callee {
  const { lexer, module } = parser;
  const { name } = lexer;
  if (lexer.is(Token.Global) && parser.globals.has(name)) return parseGlobalReference(parser);
  const pointer = parser.types.pointer(addressSpace >= 0 ? addressSpace : defaultAddressSpace(module.layout, 'P'));
  if (lexer.acceptWord('asm')) return parseInlineAsm(lexer, parser.types.pointer(0));
  if (String(name).startsWith('llvm.') && lexer.accept(Token.Global))
    return declareIntrinsic(parser, `${name}`, pointer);
  return parseValue(parser, pointer);
}

function parseSuccessors(parser: Parser, call: Instruction): void {
  const { lexer } = parser;
  lexer.expectWord('to');
  const normal = parseLabel(parser);
  if (call.op === Opcode.Invoke) {
    lexer.expectWord('unwind');
    call.targets = [normal, parseLabel(parser)];
  } else call.targets = [normal, ...parseLabelList(parser)];
}

/** Undefined for a call of a debug intrinsic. */
export function parseCall(parser: Parser, op: Opcode): Instruction | undefined {
  const { lexer, types } = parser;
  const convention = parseCallingConvention(lexer);
  const resultAttributes = parseAttributes(parser, endsResultAttributes);
  const addressSpace = parseAddressSpace(parser, -1);
  const { start } = lexer;
  const written = parseType(parser);
  if (op === Opcode.Call && written === types.void && lexer.is(Token.Global) && isDebugName(String(lexer.name))) {
    lexer.next();
    if (!lexer.is(Token.LeftParen)) lexer.expected("'('");
    lexer.skipBracketed();
    parseAttributes(parser, endsCallAttributes);
    return undefined;
  }
  const callee = parseCallee(parser, addressSpace);
  const parameterAttributes: Attributes[] = [];
  lexer.expect(Token.LeftParen);
  const operands = lexer.list(Token.RightParen, () => {
    const type = parseValueType(parser);
    parameterAttributes.push(type.kind === 'metadata' ? NO_ATTRIBUTES : parseAttributes(parser, atValueWord));
    return parseValue(parser, type);
  });
  parser.subject = start;
  const argumentTypes = operands.map((operand) => operand.type);
  const type = written.kind === 'function' ? written : checkedType(types.function(written, argumentTypes));
  const target = typeof callee === 'function' ? callee(type) : calleeAs(parser.constants, callee, type);
  const call = new Instruction(op, type.result, [...operands, target]);
  call.elementType = type;
  call.subop = convention;
  const attributes = parseAttributes(parser, endsCallAttributes);
  call.attributes = makeCallAttributes(attributes, resultAttributes, parameterAttributes);
  // Operand bundles only carry hints.
  if (lexer.is(Token.LeftBracket)) lexer.skipBracketed();
  if (op !== Opcode.Call) parseSuccessors(parser, call);
  return call;
}
