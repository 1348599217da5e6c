// Types as MLIR writes them.
import { Dim } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { ENUMS, type Enumeration, snakeCase } from './enums.ts';
import { quote, symbolText } from './name-text.ts';
import type { Size, StructDecoration, StructType, Type, TypeShape } from './types.ts';

type Speller = (child: Type) => string;

/** The enumeration of each of an image's traits. MLIR 22 lacks the last, which may be absent. */
export function imageTraits(): readonly Enumeration[] {
  const { Dim, ImageDepthInfo, ImageArrayedInfo, ImageSamplingInfo, ImageSamplerUseInfo, ImageFormat } = ENUMS;
  const { AccessQualifier } = ENUMS;
  return [Dim, ImageDepthInfo, ImageArrayedInfo, ImageSamplingInfo, ImageSamplerUseInfo, ImageFormat, AccessQualifier];
}

function shapeText(shape: readonly number[] | undefined): string {
  return shape?.map((size) => `${size < 0 ? '?' : size}x`).join('') ?? '*x';
}

function sizeText(size: Size): string {
  return typeof size === 'number' ? String(size) : symbolText(size);
}

function strideText(stride: number | undefined): string {
  return stride ? `, stride=${stride}` : '';
}

function decorationText({ decoration, valueText }: StructDecoration): string {
  return `${ENUMS.Decoration.nameOf(decoration)}${valueText ? `=${valueText}` : ''}`;
}

function structText({ name, members, decorations }: Omit<StructType, keyof Type>, spell: Speller): string {
  const memberTexts = members.map((member) => {
    const facts = [...(member.offset === undefined ? [] : [member.offset]), ...member.decorations.map(decorationText)];
    return facts.length > 0 ? `${spell(member.type)} [${facts.join(', ')}]` : spell(member.type);
  });
  const parts = [...(name === undefined ? [] : [name]), `(${memberTexts.join(', ')})`];
  return `!spirv.struct<${[...parts, ...decorations.map(decorationText)].join(', ')}>`;
}

/** The right side of an arrow. */
export function resultsText(results: readonly Type[], spell: Speller = typeText): string {
  const isBare = results.length === 1 && results[0].kind !== 'function';
  return isBare ? spell(results[0]) : `(${results.map((type) => spell(type)).join(', ')})`;
}

function handleText(opcode: number, parameter: string | number | undefined): string {
  const name = `!spirv.${snakeCase(instructionOf(opcode).name.slice('OpType'.length))}`;
  if (parameter === undefined) return name;
  return `${name}<${typeof parameter === 'string' ? quote(parameter) : ENUMS.AccessQualifier.nameOf(parameter)}>`;
}

/** One level of a type; `spell` writes those inside it. */
export function spellType(type: TypeShape, spell: Speller): string {
  switch (type.kind) {
    case 'integer':
      return `${type.sign}i${type.width}`;
    case 'float':
      return type.name;
    case 'other':
      return type.text;
    case 'vector':
      return `vector<${type.isScalable ? `[${type.shape}]x` : shapeText(type.shape)}${spell(type.element)}>`;
    case 'tensor':
      return `tensor<${shapeText(type.shape)}${spell(type.element)}>`;
    case 'armTensor':
      return `!spirv.arm.tensor<${shapeText(type.shape)}${spell(type.element)}>`;
    case 'function':
      return `(${type.inputs.map((input) => spell(input)).join(', ')}) -> ${resultsText(type.results, spell)}`;
    case 'pointer':
      return `!spirv.ptr<${spell(type.element)}, ${ENUMS.StorageClass.nameOf(type.storage)}${strideText(type.stride)}>`;
    case 'array':
      return `!spirv.array<${sizeText(type.length)} x ${spell(type.element)}${strideText(type.stride)}>`;
    case 'runtimeArray':
      return `!spirv.rtarray<${spell(type.element)}${strideText(type.stride)}>`;
    case 'struct':
      return structText(type, spell);
    case 'matrix':
      return `!spirv.matrix<${type.columns} x ${spell(type.element)}>`;
    case 'cooperativeMatrix': {
      const facts = `${ENUMS.Scope.nameOf(type.scope)}, ${ENUMS.CooperativeMatrixUseKHR.nameOf(type.use)}`;
      const isFixed = typeof type.rows === 'number' && typeof type.columns === 'number';
      const parts = [sizeText(type.rows), sizeText(type.columns), spell(type.element)];
      return `!spirv.coopmatrix<${parts.join(isFixed ? 'x' : ' x ')}, ${facts}>`;
    }
    case 'image': {
      const traits = type.traits.map((trait, index) => imageTraits()[index].nameOf(trait));
      return `!spirv.image<${spell(type.element)}, ${traits.join(', ')}>`;
    }
    case 'sampledImage': {
      // SPIR-V before 1.6 has sampled buffers, and MLIR's type does not.
      const isBuffer = type.element.kind === 'image' && type.element.traits[0] === Dim.Buffer;
      return `!spirv.${isBuffer ? 'raw.' : ''}sampled_image<${spell(type.element)}>`;
    }
    case 'handle':
      return handleText(type.opcode, type.parameter);
  }
}

/**
 * A named struct is written in full, except inside itself. Structs that point at one another can unfold without
 * bound when entered from the middle, so past a budget only names are written.
 */
export function typeText(root: Type): string {
  if (root.textLength === root.key.length && root.depth === 0) return root.key;
  const open = new Set<string>();
  let budget = 2 ** 20;
  let depth = 0;
  const spell = (type: Type): string => {
    if (open.has(type.key) || budget-- < 0 || depth > 1024) return type.key;
    const isNamed = type.kind === 'struct' && type.name !== undefined;
    if (isNamed) open.add(type.key);
    depth++;
    const text = spellType(type, spell);
    depth--;
    if (isNamed) open.delete(type.key);
    return text;
  };
  return spell(root);
}

/** As diagnostics cite a type. */
export function cite(type: Type): string {
  return `'${typeText(type)}'`;
}
