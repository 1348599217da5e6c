// Reads `!spirv.…` types.

import { Dim, Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { structDecoration } from '../ir/attribute-text.ts';
import { ENUMS, type Enumeration, snakeCase } from '../ir/enums.ts';
import { cite, imageTraits, spellType } from '../ir/type-text.ts';
import {
  completeStruct,
  DYNAMIC,
  HANDLE_OPCODES,
  isScalar,
  lanesOf,
  makeType,
  type Size,
  type StructDecoration,
  type StructMember,
  type StructType,
  type Type,
  type TypeShape,
} from '../ir/types.ts';
import type { Parser } from './parser.ts';
import { parseRankedShape, parseShape } from './shapes.ts';

/** MLIR 22 stops at 4 lanes here. Kernels also keep vectors of 8 and 16 in memory, and point at void and at functions. */
function elementProblem(type: Type): string | undefined {
  if (type.key.startsWith('!spirv.') || type.kind === 'float' || type.kind === 'function' || type.key === 'none')
    return undefined;
  if (type.kind === 'integer') {
    return isScalar(type) ? undefined : `only 1/8/16/32/64-bit integer type allowed but found ${cite(type)}`;
  }
  if (type.kind !== 'vector') return `cannot use ${cite(type)} to compose SPIR-V types`;
  if (type.shape.length !== 1) return `only 1-D vector allowed but found ${cite(type)}`;
  const lanes = lanesOf(type);
  if (lanes <= 4 || lanes === 8 || lanes === 16) return undefined;
  return `vector length has to be less than or equal to 4 but found ${lanes}`;
}

function parseElement(parser: Parser, problemOf: (type: Type) => string | undefined = elementProblem): Type {
  const start = parser.at;
  const type = parser.type();
  const problem = problemOf(type);
  return problem ? parser.fail(problem, start) : type;
}

/** Reads a comma and a name. */
function parseNextEnumerant(parser: Parser, enumeration: Enumeration, complaint: (name: string) => string): number {
  parser.expect(',');
  const start = parser.at;
  const name = parser.word();
  return enumeration.parse(name) ?? parser.fail(complaint(name), start);
}

function parseStride(parser: Parser): number | undefined {
  if (!parser.accept(',')) return undefined;
  parser.expect('stride');
  parser.expect('=');
  const start = parser.at;
  const stride = parser.integer();
  return stride > 0 ? stride : parser.fail('ArrayStride must be greater than zero', start);
}

/** A shape in which symbols may stand for numbers. */
function parseSizes(parser: Parser): Size[] {
  const sizes: Size[] = parseShape(parser, false);
  while (parser.next === '@') {
    sizes.push(parser.symbolName());
    if (!parser.match(/x/y)) parser.expected("'x' in dimension list");
    sizes.push(...parseShape(parser, false));
  }
  return sizes;
}

function parseArray(parser: Parser): TypeShape {
  const start = parser.at;
  const shape = parseSizes(parser);
  if (shape.length !== 1) parser.fail('expected single integer for array element count', start);
  if (shape[0] === 0) parser.fail('expected array length greater than 0', start);
  return { kind: 'array', length: shape[0], element: parseElement(parser), stride: parseStride(parser) };
}

function parsePointer(parser: Parser): TypeShape {
  const element = parseElement(parser);
  const storage = parseNextEnumerant(parser, ENUMS.StorageClass, (name) => `unknown storage class: ${name}`);
  return { kind: 'pointer', element, storage, stride: parseStride(parser) };
}

function parseCooperativeMatrix(parser: Parser): TypeShape {
  const start = parser.at;
  const shape = parseSizes(parser);
  if (shape.length !== 2) parser.fail('expected row and column count', start);
  const element = parseElement(parser);
  const invalid =
    (what: string) =>
    (name: string): string =>
      `invalid ${what} <id> attribute specification: ${name}`;
  const scope = parseNextEnumerant(parser, ENUMS.Scope, invalid('scope'));
  const use = parseNextEnumerant(parser, ENUMS.CooperativeMatrixUseKHR, invalid('use'));
  return { kind: 'cooperativeMatrix', element, rows: shape[0], columns: shape[1], scope, use };
}

function parseImage(parser: Parser): TypeShape {
  const element = parseElement(parser);
  const traits: number[] = [];
  for (const enumeration of imageTraits()) {
    if (enumeration === ENUMS.AccessQualifier && parser.next !== ',') break;
    traits.push(parseNextEnumerant(parser, enumeration, (name) => `unknown attribute: '${name}'`));
  }
  return { kind: 'image', element, traits };
}

function imageProblem(type: Type): string | undefined {
  return type.kind === 'image' ? undefined : `sampled image must be composed using image type, got ${cite(type)}`;
}

function sampledImageProblem(type: Type): string | undefined {
  if (type.kind !== 'image') return imageProblem(type);
  const [dim] = type.traits;
  if (dim !== Dim.SubpassData && dim !== Dim.Buffer) return undefined;
  return `sampled image Dim must not be SubpassData or Buffer, got ${ENUMS.Dim.nameOf(dim)}`;
}

function columnProblem(type: Type): string | undefined {
  if (type.kind !== 'vector') return `matrix must be composed using vector type, got ${cite(type)}`;
  if (type.shape.length !== 1) return `only 1-D vector allowed but found ${cite(type)}`;
  const rows = lanesOf(type);
  if (rows < 2 || rows > 4) {
    return `matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found ${rows}`;
  }
  if (type.element.kind === 'float') return undefined;
  return `matrix columns' elements must be of Float type, got ${cite(type.element)}`;
}

function parseMatrix(parser: Parser): TypeShape {
  const start = parser.at;
  const shape = parseShape(parser, false);
  if (shape.length !== 1) parser.fail('expected single unsigned integer for number of columns', start);
  if (shape[0] < 2 || shape[0] > 4) parser.fail('matrix is expected to have 2, 3, or 4 columns', start);
  return { kind: 'matrix', columns: shape[0], element: parseElement(parser, columnProblem) };
}

function parseArmTensor(parser: Parser): TypeShape {
  const start = parser.at;
  const shape = parseRankedShape(parser);
  if (shape?.length === 0) parser.fail('arm.tensors do not support rank zero', start);
  if (shape?.includes(0)) parser.fail('arm.tensors do not support zero dimensions', start);
  if (shape?.includes(DYNAMIC) && shape.some((size) => size !== DYNAMIC)) {
    parser.fail('arm.tensor shape dimensions must be either fully dynamic or completed shaped', start);
  }
  return { kind: 'armTensor', shape, element: parseElement(parser) };
}

function parseDecoration(parser: Parser): StructDecoration {
  const start = parser.at;
  const name = parser.word();
  const decoration = ENUMS.Decoration.parse(name) ?? parser.fail(`unknown attribute: '${name}'`, start);
  return structDecoration(decoration, parser.accept('=') ? parser.attribute() : undefined);
}

function sorted(decorations: StructDecoration[]): StructDecoration[] {
  return decorations.sort((a, b) => a.decoration - b.decoration);
}

function parseMember(parser: Parser): StructMember {
  const type = parseElement(parser);
  if (!parser.accept('[')) return { type, decorations: [] };
  const offset = parser.peek(/[\d-]/y) ? parser.integer() >>> 0 : undefined;
  if (offset !== undefined && parser.next !== ']') parser.expect(',');
  return { type, offset, decorations: sorted(parser.listUntil(']', () => parseDecoration(parser))) };
}

function parseStructBody(parser: Parser): Pick<StructType, 'members' | 'decorations'> {
  parser.expect('(');
  const start = parser.at;
  const members = parser.listUntil(')', () => parseMember(parser));
  if (new Set(members.map((member) => member.offset === undefined)).size > 1) {
    parser.fail('offset specification must be given for all members', start);
  }
  return { members, decorations: parser.accept(',') ? sorted(parser.list(() => parseDecoration(parser))) : [] };
}

function parseStruct(parser: Parser): Type {
  const start = parser.at;
  if (!parser.peekWord()) return makeType({ kind: 'struct', ...parseStructBody(parser) });
  const name = parser.word();
  const { structs, openStructs } = parser;
  const earlier = structs.get(name);
  if (parser.next === '>') {
    const isInside = earlier && openStructs.has(name);
    return isInside ? earlier : parser.fail('recursive struct reference not nested in struct definition', start);
  }
  parser.expect(',');
  if (openStructs.has(name)) parser.fail('identifier already used for an enclosing struct', start);
  const type = earlier ?? makeType({ kind: 'struct', name, members: [], decorations: [] });
  structs.set(name, type);
  openStructs.add(name);
  const body = parseStructBody(parser);
  openStructs.delete(name);
  if (!earlier) return completeStruct(type, body);
  const [before, now] = [earlier, { ...earlier, ...body }].map((struct) => spellType(struct, (member) => member.key));
  return before === now ? earlier : parser.fail(`struct '${name}' was defined before with another body`, start);
}

const BODY_PARSERS: Readonly<Record<string, (parser: Parser) => TypeShape | Type>> = {
  array: parseArray,
  'arm.tensor': parseArmTensor,
  coopmatrix: parseCooperativeMatrix,
  image: parseImage,
  matrix: parseMatrix,
  opaque: (parser) => ({ kind: 'handle', opcode: Op.TypeOpaque, parameter: parser.string() }),
  pipe: (parser) => ({
    kind: 'handle',
    opcode: Op.TypePipe,
    parameter:
      ENUMS.AccessQualifier.parse(parser.word()) ?? parser.fail('unknown access qualifier', parser.previousEnd),
  }),
  ptr: parsePointer,
  'raw.sampled_image': (parser) => ({ kind: 'sampledImage', element: parseElement(parser, imageProblem) }),
  rtarray: (parser) => ({ kind: 'runtimeArray', element: parseElement(parser), stride: parseStride(parser) }),
  sampled_image: (parser) => ({ kind: 'sampledImage', element: parseElement(parser, sampledImageProblem) }),
  struct: parseStruct,
};

export function parseSpirvType(parser: Parser, name: string, start: number): Type {
  if (!Object.hasOwn(BODY_PARSERS, name)) {
    const opcode = HANDLE_OPCODES.find((handle) => snakeCase(instructionOf(handle).name) === `op_type_${name}`);
    return opcode ? makeType({ kind: 'handle', opcode }) : parser.fail(`unknown SPIR-V type: ${name}`, start);
  }
  parser.expect('<');
  const type = BODY_PARSERS[name](parser);
  parser.expect('>');
  return 'key' in type ? type : makeType(type);
}
