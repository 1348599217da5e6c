// Reads type declarations.

import { type AppliedDecoration, NO_MEMBER } from '../../spirv/annotations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import { structDecoration } from '../ir/attribute-text.ts';
import { numberOf } from '../ir/attributes.ts';
import { imageTraits } from '../ir/type-text.ts';
import {
  completeStruct,
  excessOf,
  FLOAT_ENCODINGS,
  floatType,
  functionType,
  HANDLE_OPCODES,
  I1,
  integerType,
  makeType,
  NONE,
  type Size,
  type StructDecoration,
  type StructMember,
  type StructType,
  type Type,
  vectorType,
} from '../ir/types.ts';
import { decorationValues } from './decorations.ts';
import { sizeOf } from './globals.ts';
import type { Source } from './source.ts';

/** One declaration, with the ways to read its operands. */
interface Declaration {
  readonly source: Source;
  readonly at: number;
  readonly id: Id;
  readonly words: Uint32Array;
  type(index: number): Type;
  number(index: number): number;
  size(index: number): Size;
  stride(): number | undefined;
}

function structName(source: Source, id: Id, fallback?: string): string | undefined {
  const name = source.annotations.nameOf(id) || fallback;
  return name && source.structNames.claim(name.replace(/[^\w$.]/g, '_').replace(/^[^A-Za-z_]/, '_$&'));
}

function readStruct({ source, id, words, type }: Declaration): Type {
  const byMember = new Map<number, AppliedDecoration[]>();
  for (const applied of source.annotations.of(id)) {
    if (!byMember.get(applied.member)?.push(applied)) byMember.set(applied.member, [applied]);
  }
  const decorationsOf = (member: number): StructDecoration[] =>
    decorationValues(source, byMember.get(member) ?? []).map(([decoration, value]) =>
      structDecoration(decoration, value.kind === 'unit' ? undefined : value),
    );
  const isOffset = ({ decoration }: StructDecoration): boolean => decoration === Decoration.Offset;
  const lists = Array.from(words, (_, index) => decorationsOf(index));
  const hasOffsets = lists.every((list) => list.some(isOffset));
  const members = lists.map((list, index): StructMember => {
    const offset = hasOffsets ? (numberOf(list.find(isOffset)?.value) ?? 0) >>> 0 : undefined;
    return { type: type(index), offset, decorations: hasOffsets ? list.filter((entry) => !isOffset(entry)) : list };
  });
  const body = { members, decorations: decorationsOf(NO_MEMBER) };
  const declared = source.types.get(id) as StructType | undefined;
  if (declared) return completeStruct(declared, body);
  const struct = makeType({ kind: 'struct', name: structName(source, id), ...body });
  // Equal structs are different types in a binary, but in the dialect only if a name tells them apart.
  if (source.unnamedStructs.has(struct.key))
    return makeType({ kind: 'struct', name: structName(source, id, `struct_${id}`), ...body });
  if (struct.name === undefined) source.unnamedStructs.add(struct.key);
  return struct;
}

function readFloat({ source, at, words: [width, encoding] }: Declaration): Type {
  const name =
    encoding === undefined
      ? `f${width}`
      : Object.keys(FLOAT_ENCODINGS).find((key) => FLOAT_ENCODINGS[key] === encoding);
  const isKnown =
    name !== undefined &&
    Number(/\d+/.exec(name)) === width &&
    (encoding !== undefined || [16, 32, 64].includes(width));
  return isKnown ? floatType(width, name) : source.binary.refuse(at, 'the dialect has no such floating-point type');
}

function readImage({ source, at, words, type }: Declaration): Type {
  const traits = [...words.subarray(1)];
  if (traits.some((trait, index) => !imageTraits()[index].nameOf(trait)))
    source.binary.refuse(at, 'an operand is out of range');
  return makeType({ kind: 'image', element: type(0), traits });
}

function readHandle({ source: { binary }, at, words }: Declaration): Type {
  const opcode = binary.opcode(at);
  return makeType({ kind: 'handle', opcode, parameter: opcode === Op.TypeOpaque ? binary.string(at + 2) : words[0] });
}

const READERS: Readonly<Partial<Record<Op, (declaration: Declaration) => Type>>> = {
  [Op.TypeVoid]: () => NONE,
  [Op.TypeBool]: () => I1,
  [Op.TypeInt]: ({ source, at, words: [width, isSigned] }) =>
    width > 1 && width <= LIMITS.integerBits
      ? integerType(width, isSigned ? 's' : '')
      : source.binary.refuse(at, `an integer has 2 to ${LIMITS.integerBits} bits`),
  [Op.TypeFloat]: readFloat,
  [Op.TypeVector]: ({ words, type }) => vectorType(words[1], type(0)),
  [Op.TypeMatrix]: ({ words, type }) => makeType({ kind: 'matrix', element: type(0), columns: words[1] }),
  [Op.TypeImage]: readImage,
  [Op.TypeSampledImage]: ({ type }) => makeType({ kind: 'sampledImage', element: type(0) }),
  [Op.TypeArray]: ({ type, size, stride }) =>
    makeType({ kind: 'array', element: type(0), length: size(1), stride: stride() }),
  [Op.TypeRuntimeArray]: ({ type, stride }) => makeType({ kind: 'runtimeArray', element: type(0), stride: stride() }),
  [Op.TypeStruct]: readStruct,
  [Op.TypePointer]: ({ words, type, stride }) =>
    makeType({ kind: 'pointer', element: type(1), storage: words[0], stride: stride() }),
  [Op.TypeFunction]: ({ words, type }) => {
    const [result, ...inputs] = Array.from(words, (_, index) => type(index));
    return functionType(inputs, result === NONE ? [] : [result]);
  },
  [Op.TypeCooperativeMatrixKHR]: ({ type, number, size }) =>
    makeType({
      kind: 'cooperativeMatrix',
      element: type(0),
      scope: number(1),
      rows: size(2),
      columns: size(3),
      use: number(4),
    }),
};

/** The struct that the pointer will point at is made now, with a name, and gets its members when they are read. */
export function readForwardPointer(source: Source, at: number): void {
  const { binary, types } = source;
  const pointer = binary.definition(binary.words[at + 1]);
  const pointee = binary.opcode(pointer) === Op.TypePointer ? binary.words[pointer + 3] : 0;
  if (binary.opcodeOf(pointee) !== Op.TypeStruct) binary.refuse(at, 'a forward pointer must point at a struct');
  if (!types.has(pointee)) {
    types.set(
      pointee,
      makeType({
        kind: 'struct',
        name: structName(source, pointee, `struct_${pointee}`),
        members: [],
        decorations: [],
      }),
    );
  }
  readType(source, pointer);
}

export function readType(source: Source, at: number): void {
  const { binary } = source;
  const [opcode, id, words] = [binary.opcode(at), binary.resultId(at), binary.operands(at)];
  const read =
    READERS[opcode] ??
    (HANDLE_OPCODES.includes(opcode) ? readHandle : binary.refuse(at, 'the dialect has no such type'));
  const type = read({
    source,
    at,
    id,
    words,
    type(index: number): Type {
      const isIncomplete =
        opcode !== Op.TypePointer &&
        binary.opcodeOf(words[index]) === Op.TypeStruct &&
        binary.definition(words[index]) >= at;
      return isIncomplete
        ? binary.refuse(at, `%${words[index]} is used before it is defined`)
        : source.type(words[index], at);
    },
    number(index: number): number {
      const { value } = source.global(words[index], at);
      return value.kind === 'number'
        ? Number(value.bits)
        : binary.refuse(at, 'the dialect has no type whose scope or use is computed');
    },
    size: (index: number): Size => sizeOf(source, words[index], at),
    stride: (): number | undefined => source.annotations.value(id, Decoration.ArrayStride),
  });
  const excess = excessOf(type);
  if (excess) binary.refuse(at, excess);
  source.types.set(id, type);
}
