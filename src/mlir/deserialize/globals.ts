// Reads constants, specialization constants and global variables.

import { Decoration, ExecutionMode, Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import { build } from '../dialect/build.ts';
import { ANY_CONSTANT, INITIAL_VALUE, LAYOUT } from '../dialect/instructions.ts';
import {
  type Attribute,
  type AttributeOf,
  arrayAttribute,
  denseAttribute,
  dictionaryAttribute,
  stringAttribute,
  symbolAttribute,
  typeAttribute,
  UNIT,
  widthOf,
} from '../ir/attributes.ts';
import type { Operation } from '../ir/operation.ts';
import { DYNAMIC, isNumber, partCount, type Size, scalarOf, shapeOf, type Type } from '../ir/types.ts';
import { decorationAttributes, literalAt, operandPositions } from './decorations.ts';
import type { Global, Source } from './source.ts';

/** Shared parts let a few instructions make a constant whose text would fill memory. */
const MAX_CONSTANT_SIZE = 2 ** 22;

export function leaf(type: Type, value: Attribute): Global {
  return { type, value, size: 1, depth: 0 };
}

function combine(source: Source, at: number, type: Type, value: Attribute, parts: readonly Global[]): Global {
  const size = parts.reduce((sum, part) => sum + part.size, 1);
  const depth = parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0) + 1;
  if (size > MAX_CONSTANT_SIZE) source.binary.refuse(at, `the constant has more than ${MAX_CONSTANT_SIZE} parts`);
  // A level of an instruction's constant takes three levels of attributes.
  if (depth > LIMITS.nesting / 4) source.binary.refuse(at, `constants are nested more than ${LIMITS.nesting / 4} deep`);
  return { type, value, size, depth };
}

/** Low word first. */
export function numberFromWords(type: Type, words: Uint32Array): bigint {
  return BigInt.asUintN(
    widthOf(type),
    words.reduceRight((bits, word) => (bits << 32n) | BigInt(word), 0n),
  );
}

function scalarValue({ binary }: Source, at: number, type: Type): Attribute {
  const opcode = binary.opcode(at);
  if (!isNumber(type)) binary.refuse(at, 'the result type is not a scalar');
  const isTrue = opcode === Op.ConstantTrue || opcode === Op.SpecConstantTrue;
  return { kind: 'number', type, bits: isTrue ? 1n : numberFromWords(type, binary.operands(at)) };
}

/** Adds a symbol's operation to the module, under the id's name where it has one. */
export function addSymbol(
  source: Source,
  at: number,
  stem: string,
  op: Operation,
  isTheIds = true,
): AttributeOf<'symbol'> {
  const id = source.binary.resultId(at);
  const name = source.symbolNames.claim((isTheIds && source.annotations.nameOf(id)) || `spirv_${stem}_${id}`);
  if (isTheIds) for (const [key, value] of decorationAttributes(source, id)) op.attributes.set(key, value);
  source.add(op).attributes.set('sym_name', stringAttribute(name));
  return symbolAttribute(name);
}

function addSpecConstant(source: Source, at: number, value: Attribute, isTheIds: boolean): Attribute {
  return addSymbol(
    source,
    at,
    'spec_const',
    build('SpecConstant', at, { attributes: { default_value: value } }),
    isTheIds,
  );
}

/** A type names its size by a symbol, so a computed size gets one. */
export function sizeOf(source: Source, id: Id, user: number): Size {
  const { type, value } = source.global(id, user);
  if (value.kind === 'number') return Number(value.bits);
  if (value.kind === 'symbol') return value.name;
  const at = source.binary.definition(id);
  const op = build(ANY_CONSTANT, at, { attributes: { type: typeAttribute(type), value } });
  const name = source.sizeNames.get(id) ?? addSymbol(source, at, 'size', op).name;
  source.sizeNames.set(id, name);
  return name;
}

/** A constant work-group size overrides each entry point's own, so it can be dropped only if it equals them all. */
function overridesLocalSize({ binary, annotations }: Source, at: number, parts: readonly Global[]): boolean {
  if (!annotations.has(binary.resultId(at), Decoration.BuiltIn)) return false;
  const size = parts.map(({ value }) => (value.kind === 'number' ? value.bits : '')).join();
  const isEqual = (mode: number): boolean =>
    binary.words[mode + 2] === ExecutionMode.LocalSize && binary.operands(mode).subarray(2).join() === size;
  return binary.all(Op.ExecutionMode).filter(isEqual).length < binary.all(Op.EntryPoint).length;
}

function isSpecSymbol({ binary, globals }: Source, id: number): boolean {
  return (
    globals.get(id)?.value.kind === 'symbol' &&
    binary.opcodeOf(id) !== Op.Variable &&
    binary.opcodeOf(id) !== Op.Function
  );
}

function readComposite(source: Source, at: number, type: Type): Global {
  const ids = [...source.binary.operands(at)];
  const parts = ids.map((id) => source.global(id, at));
  const values = parts.map(({ value }) => value);
  const isSpecializable =
    source.binary.opcode(at) === Op.SpecConstantComposite || overridesLocalSize(source, at, parts);
  if (isSpecializable && ids.every((id, index) => values[index].kind === 'number' || isSpecSymbol(source, id))) {
    // The dialect's constituents are all symbols; a specialization constant without an id cannot change.
    const constituents = arrayAttribute(
      values.map((value) => (value.kind === 'number' ? addSpecConstant(source, at, value, false) : value)),
    );
    const op = build('SpecConstantComposite', at, { attributes: { type: typeAttribute(type), constituents } });
    return leaf(type, addSymbol(source, at, 'spec_const', op));
  }
  const numbers = values.flatMap((value) => (value.kind === 'number' ? value.bits : []));
  const isDense =
    (type.kind === 'vector' || type.kind === 'cooperativeMatrix') &&
    !shapeOf(type)?.includes(DYNAMIC) &&
    numbers.length === (partCount(type) ?? 1);
  return combine(source, at, type, isDense ? denseAttribute(type, numbers) : arrayAttribute(values), parts);
}

function readSpecReplicated(source: Source, at: number, type: Type): Global {
  const [id] = source.binary.operands(at);
  if (source.binary.opcodeOf(id) === Op.SpecConstantComposite || !isSpecSymbol(source, id))
    return readInstruction(source, at, type);
  const attributes = { type: typeAttribute(type), constituent: source.global(id, at).value };
  return leaf(
    type,
    addSymbol(source, at, 'spec_const', build('EXT.SpecConstantCompositeReplicate', at, { attributes })),
  );
}

export function asLayoutEntry({ type, value }: Global): Attribute {
  return value.kind === 'symbol' ? value : arrayAttribute([typeAttribute(type), value]);
}

/** Any other constant, as its instruction. */
function readInstruction(source: Source, at: number, type: Type): Global {
  const { binary } = source;
  const isWrapped = binary.opcode(at) === Op.SpecConstantOp;
  const { name } = instructionOf(isWrapped ? binary.words[at + 3] : binary.opcode(at));
  const parts: Global[] = [];
  const layout = operandPositions(source, at + (isWrapped ? 4 : 3), binary.end(at)).map((position) => {
    if (!isIdUse(binary.kinds[position])) return literalAt(source, position);
    const part = source.global(binary.words[position], at);
    parts.push(part);
    return asLayoutEntry(part);
  });
  const value = dictionaryAttribute([
    ['op', stringAttribute(name.slice('Op'.length))],
    [LAYOUT, arrayAttribute(layout)],
  ]);
  return combine(source, at, type, value, parts);
}

function readNull(_: Source, __: number, type: Type): Global {
  if (isNumber(type)) return leaf(type, { kind: 'number', type, bits: 0n });
  return leaf(type, type.kind === 'vector' && isNumber(scalarOf(type)) ? denseAttribute(type, [0n]) : UNIT);
}

function readVariable(source: Source, at: number, type: Type): Global {
  const [, initializer] = source.binary.operands(at);
  // Workgroup memory takes no other zero than a null.
  const isNull = source.binary.opcodeOf(initializer) === Op.ConstantNull;
  const value = initializer === undefined ? undefined : isNull ? UNIT : source.global(initializer, at).value;
  const attributes = {
    type: typeAttribute(type),
    [isSpecSymbol(source, initializer) ? 'initializer' : INITIAL_VALUE]: value,
  };
  return leaf(type, addSymbol(source, at, 'var', build('GlobalVariable', at, { attributes })));
}

type Reader = (source: Source, at: number, type: Type) => Global;

const readScalar: Reader = (source, at, type) => leaf(type, scalarValue(source, at, type));
const readSpecScalar: Reader = (source, at, type) =>
  leaf(type, addSpecConstant(source, at, scalarValue(source, at, type), true));

const READERS: Readonly<Partial<Record<Op, Reader>>> = {
  [Op.Constant]: readScalar,
  [Op.ConstantTrue]: readScalar,
  [Op.ConstantFalse]: readScalar,
  [Op.SpecConstant]: readSpecScalar,
  [Op.SpecConstantTrue]: readSpecScalar,
  [Op.SpecConstantFalse]: readSpecScalar,
  [Op.ConstantComposite]: readComposite,
  [Op.SpecConstantComposite]: readComposite,
  [Op.SpecConstantCompositeReplicateEXT]: readSpecReplicated,
  [Op.ConstantNull]: readNull,
  [Op.Undef]: (_, __, type) => leaf(type, stringAttribute('undef')),
  [Op.Variable]: readVariable,
};

export function readGlobal(source: Source, at: number): void {
  const { binary } = source;
  const read = READERS[binary.opcode(at)] ?? readInstruction;
  source.globals.set(binary.resultId(at), read(source, at, source.type(binary.resultType(at), at)));
}
