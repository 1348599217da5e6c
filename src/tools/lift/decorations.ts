// Decorations as the IR's flags and attributes, and as `!spirv.Decorations` where the IR has nothing for them.
import { type Attributes, type Metadata, type MetadataNode, metadataNode, NO_ATTRIBUTES } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, isBinary, Opcode } from '../../ir/opcode.ts';
import { scalarOf, type Type } from '../../ir/type.ts';
import { type AppliedDecoration, NO_MEMBER } from '../../spirv/annotations.ts';
import { Decoration, FPFastMathMode, FunctionParameterAttribute, OperandKind } from '../../spirv/enums.generated.ts';
import { isIdUse, NO_OPERAND } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { Lifter } from './lifter.ts';
import { isSized } from './types.ts';

/** Those that the IR says in its own way, or that mean nothing without the ids of this module. */
const EXPRESSED: ReadonlySet<Decoration> = new Set([
  Decoration.Alignment,
  Decoration.AlignmentId,
  Decoration.BuiltIn,
  Decoration.Constant,
  Decoration.FPFastMathMode,
  Decoration.FPRoundingMode,
  Decoration.FuncParamAttr,
  Decoration.LinkageAttributes,
  Decoration.MaxByteOffset,
  Decoration.MaxByteOffsetId,
  Decoration.NoSignedWrap,
  Decoration.NoUnsignedWrap,
  Decoration.SaturatedConversion,
  Decoration.SpecId,
  Decoration.AliasScopeINTEL,
  Decoration.NoAliasINTEL,
]);

/** The operands of an instruction from a word on. */
export function operandsAsMetadata(lifter: Lifter, at: number, from: number): Metadata[] {
  const { spirv, module } = lifter;
  const operands: Metadata[] = [];
  for (let position = from; position < spirv.end(at); position++) {
    const kind = spirv.kinds[position];
    const word = spirv.words[position];
    if (kind === OperandKind.LiteralString) operands.push(spirv.string(position));
    else if (kind === OperandKind.LiteralFloat)
      operands.push(module.constants.floatFromBits(module.types.f32, BigInt(word)));
    else if (!isIdUse(kind)) operands.push(...(kind === NO_OPERAND ? [] : [module.constants.i32(word)]));
    else operands.push(lifter.types[word] ? module.constants.poison(lifter.type(word)) : lifter.fixedConstant(word));
  }
  return operands;
}

const NO_DECORATIONS = metadataNode([]);

function isUnexpressed({ decoration, member }: AppliedDecoration): boolean {
  return member === NO_MEMBER && !EXPRESSED.has(decoration);
}

/** A shader's say how memory is laid out, or allow what a kernel may do without. */
export function decorationList(lifter: Lifter, id: Id): MetadataNode {
  if (!lifter.isDecorated(id) || lifter.isShader) return NO_DECORATIONS;
  const kept = lifter.annotations.of(id).filter(isUnexpressed);
  if (kept.length === 0) return NO_DECORATIONS;
  return metadataNode(kept.map(({ at, parameters }) => metadataNode(operandsAsMetadata(lifter, at, parameters - 1))));
}

const FAST_MATH_FLAGS: readonly (readonly [FPFastMathMode, Flag])[] = [
  [FPFastMathMode.NotNaN, Flag.NoNaNs],
  [FPFastMathMode.NotInf, Flag.NoInfs],
  [FPFastMathMode.NSZ, Flag.NoSignedZeros],
  [FPFastMathMode.AllowRecip, Flag.AllowReciprocal],
  [FPFastMathMode.Fast, Flag.Fast],
  [FPFastMathMode.AllowContract, Flag.AllowContract],
  [FPFastMathMode.AllowReassoc, Flag.AllowReassociation],
];

const WRAPPING: readonly Opcode[] = [Opcode.Add, Opcode.Sub, Opcode.Mul, Opcode.Shl];

function flagsOf({ annotations }: Lifter, id: Id, { op, type }: Instruction): number {
  if (WRAPPING.includes(op)) {
    const signed = annotations.has(id, Decoration.NoSignedWrap) ? Flag.NoSignedWrap : 0;
    return signed | (annotations.has(id, Decoration.NoUnsignedWrap) ? Flag.NoUnsignedWrap : 0);
  }
  const isFloat = scalarOf(type).kind === 'float' && (isBinary(op) || op === Opcode.FNeg || op === Opcode.Call);
  const mode = isFloat || op === Opcode.FCmp ? (annotations.value(id, Decoration.FPFastMathMode) ?? 0) : 0;
  return FAST_MATH_FLAGS.reduce((flags, [bit, flag]) => (mode & bit ? flags | flag : flags), 0);
}

export function attach(instruction: Instruction, kind: string, node: MetadataNode): void {
  instruction.metadata = new Map(instruction.metadata).set(kind, node);
}

export function decorateInstruction(lifter: Lifter, id: Id, instruction: Instruction): void {
  instruction.flags |= flagsOf(lifter, id, instruction);
  const list = decorationList(lifter, id);
  if (list.operands.length > 0) attach(instruction, 'spirv.Decorations', list);
}

const POINTER_ATTRIBUTES: ReadonlyMap<FunctionParameterAttribute, string> = new Map([
  [FunctionParameterAttribute.NoAlias, 'noalias'],
  [FunctionParameterAttribute.NoCapture, 'nocapture'],
  [FunctionParameterAttribute.NoWrite, 'readonly'],
  [FunctionParameterAttribute.NoReadWrite, 'readnone'],
]);

/** For a parameter, or with a function's id for its result. LLVM refuses an attribute on a type that it does not fit. */
export function attributesOf(lifter: Lifter, id: Id, type: Type, pointee: Type | undefined): Attributes {
  if (!lifter.isDecorated(id)) return NO_ATTRIBUTES;
  const { annotations, spirv } = lifter;
  const attributes = new Map<string, true | number | Type>();
  for (const { decoration, parameters } of annotations.of(id)) {
    const word = spirv.words[parameters];
    if (decoration === Decoration.FuncParamAttr && type.kind === 'int' && word <= FunctionParameterAttribute.Sext) {
      attributes.clear();
      attributes.set(word === FunctionParameterAttribute.Zext ? 'zeroext' : 'signext', true);
    }
    if (type.kind !== 'pointer' || lifter.values[id]?.kind === 'function') continue;
    const bytes =
      decoration === Decoration.MaxByteOffsetId
        ? lifter.integer(word)
        : decoration === Decoration.MaxByteOffset && word;
    if (bytes) attributes.set('dereferenceable', bytes);
    if (decoration !== Decoration.FuncParamAttr) continue;
    const name = POINTER_ATTRIBUTES.get(word);
    if (name) attributes.set(name, true);
    else if (word === FunctionParameterAttribute.ByVal && pointee && isSized(pointee)) attributes.set('byval', pointee);
    else if (word === FunctionParameterAttribute.Sret && pointee && isSized(pointee)) attributes.set('sret', pointee);
  }
  if (attributes.has('readnone')) attributes.delete('readonly');
  const align = type.kind === 'pointer' && lifter.alignmentOf(id);
  return align ? attributes.set('align', align) : attributes;
}
