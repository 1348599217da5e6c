// Each instruction, from after its opcode and flags to before its metadata.
import { type Atomicity, Instruction } from '../../../ir/instruction.ts';
import type { Block } from '../../../ir/module.ts';
import { isBinary, isCanonical, isCast, Opcode, type Ordering } from '../../../ir/opcode.ts';
import type { Type } from '../../../ir/type.ts';
import { resultType } from '../../../ir/typing.ts';
import type { Value } from '../../../ir/value.ts';
import { listOf } from '../../../support/arrays.ts';
import { ATOMIC_OPERATIONS, ORDERINGS } from '../keywords.ts';
import { castOfBytes, shuffleMask } from '../normalize.ts';
import { parseAlignment } from './attributes.ts';
import { parseCall } from './calls.ts';
import { operandCount, parsePredicate, parseTypedConstant, parseValueType } from './constants.ts';
import { type Lexer, Token } from './lexer.ts';
import {
  acceptOperandComma,
  parseBlockName,
  parseLabel,
  parseLabelList,
  parseNextOperand,
  parseOperand,
  parseValue,
} from './operands.ts';
import type { Parser } from './parser.ts';
import { parseAddressSpace, parseBaseType, parseType } from './types.ts';

/** What the words between the opcode and the operands say. */
export interface Heading {
  readonly op: Opcode;
  /** Of a canonical instruction. */
  readonly subop: number;
  readonly start: number;
  readonly isAtomic: boolean;
}

function branch({ types }: Parser, op: Opcode, operands: Value[], targets: Block[]): Instruction {
  const instruction = new Instruction(op, types.void, operands);
  instruction.targets = targets;
  return instruction;
}

function parseReturn(parser: Parser): Instruction {
  const type = parseType(parser);
  return new Instruction(Opcode.Ret, parser.types.void, type.kind === 'void' ? listOf() : [parseValue(parser, type)]);
}

function parseBranch(parser: Parser): Instruction {
  const { lexer } = parser;
  if (lexer.word === 'label') return branch(parser, Opcode.Br, listOf(), [parseLabel(parser)]);
  const condition = parseOperand(parser);
  lexer.expect(Token.Comma);
  const whenTrue = parseLabel(parser);
  lexer.expect(Token.Comma);
  return branch(parser, Opcode.CondBr, [condition], [whenTrue, parseLabel(parser)]);
}

function parseSwitch(parser: Parser): Instruction {
  const { lexer } = parser;
  const operands = [parseOperand(parser)];
  lexer.expect(Token.Comma);
  const targets = [parseLabel(parser)];
  lexer.expect(Token.LeftBracket);
  while (!lexer.accept(Token.RightBracket)) {
    operands.push(parseTypedConstant(parser));
    lexer.expect(Token.Comma);
    targets.push(parseLabel(parser));
  }
  return branch(parser, Opcode.Switch, operands, targets);
}

function parseIndirectBranch(parser: Parser): Instruction {
  const address = parseOperand(parser);
  parser.lexer.expect(Token.Comma);
  return branch(parser, Opcode.IndirectBr, [address], parseLabelList(parser));
}

function parsePhi(parser: Parser): Instruction {
  const { lexer } = parser;
  const phi = new Instruction(Opcode.Phi, parseValueType(parser), listOf());
  phi.targets = listOf();
  if (!lexer.is(Token.LeftBracket)) return phi;
  do {
    lexer.expect(Token.LeftBracket);
    phi.operands.push(parseValue(parser, phi.type));
    lexer.expect(Token.Comma);
    phi.targets.push(parseBlockName(parser));
    lexer.expect(Token.RightBracket);
  } while (acceptOperandComma(parser));
  return phi;
}

/** Two operands after one type. */
function parsePair(parser: Parser, op: Opcode): Instruction {
  const subop = parsePredicate(parser.lexer, op);
  const left = parseOperand(parser);
  parser.lexer.expect(Token.Comma);
  const type = isBinary(op) ? left.type : parser.types.shapedLike(left.type, parser.types.i1);
  const instruction = new Instruction(op, type, [left, parseValue(parser, left.type)]);
  instruction.subop = subop;
  return instruction;
}

function parseCast(parser: Parser, op: Opcode): Instruction {
  const operand = parseOperand(parser);
  parser.lexer.expectWord('to');
  const type = parseValueType(parser);
  return new Instruction(parser.hasByteTypes ? castOfBytes(op, operand.type, type) : op, type, [operand]);
}

/** An operation whose operands all have their types written, and perhaps indices after them. */
function parseTypedOperands(parser: Parser, { op, start }: Heading): Instruction {
  const operands = [parseOperand(parser)];
  for (const count = operandCount(op) ?? 1; operands.length < count; ) operands.push(parseNextOperand(parser));
  let indices: number[] = [];
  const hasPath = op === Opcode.ExtractValue || op === Opcode.InsertValue;
  while (hasPath && acceptOperandComma(parser)) indices.push(parser.lexer.takeUnsigned());
  parser.subject = start;
  if (op === Opcode.ShuffleVector) indices = shuffleMask(parser.constants, operands.pop() as Value);
  const instruction = new Instruction(op, resultType(parser.types, op, operands, indices), operands.slice());
  if (indices.length > 0) instruction.indices = indices;
  return instruction;
}

function parseAddress(parser: Parser, { op, start }: Heading): Instruction {
  const elementType = parseType(parser);
  const operands = [parseNextOperand(parser)];
  while (acceptOperandComma(parser)) operands.push(parseOperand(parser));
  parser.subject = start;
  const instruction = new Instruction(op, resultType(parser.types, op, operands, []), operands.slice());
  instruction.elementType = elementType;
  return instruction;
}

function parseAlloca(parser: Parser): Instruction {
  const { lexer, types } = parser;
  const alloca = new Instruction(Opcode.Alloca, types.pointer(0), [parser.constants.i32(1)]);
  alloca.elementType = parseValueType(parser);
  alloca.align = parser.module.layout.alignOf(alloca.elementType);
  while (acceptOperandComma(parser)) {
    if (lexer.acceptWord('align')) alloca.align = parseAlignment(parser);
    else if (lexer.word === 'addrspace') alloca.type = types.pointer(parseAddressSpace(parser));
    else alloca.operands[0] = parseOperand(parser);
  }
  return alloca;
}

function parseAtomicity(lexer: Lexer, op: Opcode): Atomicity {
  const parseOrdering = (): Ordering => lexer.takeChoice(ORDERINGS, "an ordering such as 'seq_cst'");
  let scope = '';
  if (lexer.acceptWord('syncscope')) {
    lexer.expect(Token.LeftParen);
    scope = lexer.takeString();
    lexer.expect(Token.RightParen);
  }
  const ordering = parseOrdering();
  return { ordering, failureOrdering: op === Opcode.CmpXchg ? parseOrdering() : ordering, scope };
}

/** The ordering and alignment that end a memory access. */
function finishAccess(parser: Parser, access: Instruction, accessed: Type, isAtomic: boolean): Instruction {
  const { lexer } = parser;
  if (isAtomic) access.atomic = parseAtomicity(lexer, access.op);
  if (acceptOperandComma(parser)) {
    lexer.expectWord('align');
    access.align = parseAlignment(parser);
  } else access.align = parser.module.layout.alignOf(accessed);
  return access;
}

function parseLoad(parser: Parser, { op, isAtomic }: Heading): Instruction {
  const type = parseValueType(parser);
  return finishAccess(parser, new Instruction(op, type, [parseNextOperand(parser)]), type, isAtomic);
}

function parseStore(parser: Parser, { op, isAtomic }: Heading): Instruction {
  const operands = [parseOperand(parser), parseNextOperand(parser)];
  return finishAccess(parser, new Instruction(op, parser.types.void, operands), operands[0].type, isAtomic);
}

function parseAtomicUpdate(parser: Parser, { op }: Heading): Instruction {
  const subop = op === Opcode.AtomicRmw ? parser.lexer.takeChoice(ATOMIC_OPERATIONS, "an operation such as 'add'") : 0;
  const operands = [parseOperand(parser), parseNextOperand(parser)];
  if (op === Opcode.CmpXchg) operands.push(parseNextOperand(parser));
  const instruction = new Instruction(op, resultType(parser.types, op, operands, []), operands);
  instruction.subop = subop;
  return finishAccess(parser, instruction, operands[1].type, true);
}

function parseFence({ lexer, types }: Parser): Instruction {
  const fence = new Instruction(Opcode.Fence, types.void, listOf());
  fence.atomic = parseAtomicity(lexer, Opcode.Fence);
  return fence;
}

function parseVaArg(parser: Parser): Instruction {
  const list = parseOperand(parser);
  parser.lexer.expect(Token.Comma);
  return new Instruction(Opcode.VaArg, parseValueType(parser), [list]);
}

function parseLandingPad(parser: Parser): Instruction {
  const { lexer } = parser;
  const pad = new Instruction(Opcode.LandingPad, parseValueType(parser), listOf());
  lexer.acceptWord('cleanup');
  while (lexer.acceptWord('catch') || lexer.acceptWord('filter')) parseTypedConstant(parser);
  return pad;
}

function parseCanonical(parser: Parser, { op, subop }: Heading): Instruction {
  const { lexer } = parser;
  const type = parseBaseType(parser);
  lexer.expect(Token.LeftParen);
  const instruction = new Instruction(
    op,
    type,
    lexer.list(Token.RightParen, () => parseOperand(parser)),
  );
  instruction.subop = subop;
  return instruction;
}

type Syntax = (parser: Parser, heading: Heading) => Instruction | undefined;

const SYNTAX: Partial<Record<Opcode, Syntax>> = {
  [Opcode.Ret]: parseReturn,
  [Opcode.Br]: parseBranch,
  [Opcode.Switch]: parseSwitch,
  [Opcode.Unreachable]: (parser) => branch(parser, Opcode.Unreachable, listOf(), listOf()),
  [Opcode.IndirectBr]: parseIndirectBranch,
  [Opcode.Resume]: (parser) => branch(parser, Opcode.Resume, [parseOperand(parser)], listOf()),
  [Opcode.Phi]: parsePhi,
  [Opcode.Alloca]: parseAlloca,
  [Opcode.Load]: parseLoad,
  [Opcode.Store]: parseStore,
  [Opcode.GetElementPtr]: parseAddress,
  [Opcode.Fence]: parseFence,
  [Opcode.CmpXchg]: parseAtomicUpdate,
  [Opcode.AtomicRmw]: parseAtomicUpdate,
  [Opcode.VaArg]: parseVaArg,
  [Opcode.LandingPad]: parseLandingPad,
};

/** Undefined for a call of a debug intrinsic. */
export function parseOperation(parser: Parser, heading: Heading): Instruction | undefined {
  const { op } = heading;
  if (isBinary(op) || op === Opcode.ICmp || op === Opcode.FCmp) return parsePair(parser, op);
  if (isCast(op)) return parseCast(parser, op);
  if (isCanonical(op)) return parseCanonical(parser, heading);
  if (op === Opcode.Call || op === Opcode.Invoke || op === Opcode.CallBr) return parseCall(parser, op);
  return (SYNTAX[op] ?? parseTypedOperands)(parser, heading);
}
