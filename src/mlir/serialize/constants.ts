// Writes the constant that an attribute stands for. Beyond what spirv.Constant holds: `unit` is null, "undef" is
// undefined, a symbol is what it names, an array fills any composite, and `{op = "…", layout = […]}` is an instruction.
import { Op } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import type { OperandValue } from '../../spirv/instruction-buffer.ts';
import { type Id, MAX_INSTRUCTION_WORDS } from '../../spirv/words.ts';
import { LAYOUT } from '../dialect/instructions.ts';
import { attributeText } from '../ir/attribute-text.ts';
import { type Attribute, type Attributes, elementsOf, numberOf, textOf } from '../ir/attributes.ts';
import { cite } from '../ir/type-text.ts';
import { isComposite, isNumber, partCount, partType, scalarOf, type Type } from '../ir/types.ts';
import type { Context } from './context.ts';

/** The opcode and operands of a scalar constant. */
export function scalarWords(context: Context, type: Type, bits: bigint, isSpecializable: boolean): [Op, number[]] {
  if (!isNumber(type)) context.fail(`has a constant of type ${cite(type)}, which is not a number`);
  if (type.width > 1) {
    return [
      isSpecializable ? Op.SpecConstant : Op.Constant,
      context.builder.registry.literalWords(context.types.idOf(type), bits),
    ];
  }
  if (isSpecializable) return [bits ? Op.SpecConstantTrue : Op.SpecConstantFalse, []];
  return [bits ? Op.ConstantTrue : Op.ConstantFalse, []];
}

function scalar(context: Context, type: Type, bits: bigint): Id {
  const [op, words] = scalarWords(context, type, bits, false);
  return context.builder.registry.constant(op, context.types.idOf(type), words);
}

function composite(context: Context, type: Type, parts: readonly Id[]): Id {
  const { registry } = context.builder;
  const fixed: (Op | undefined)[] = [
    Op.Constant,
    Op.ConstantTrue,
    Op.ConstantFalse,
    Op.ConstantComposite,
    Op.ConstantNull,
    Op.Undef,
  ];
  const isFixed = parts.every((part) => fixed.includes(registry.definition(part)?.op));
  return registry.constant(isFixed ? Op.ConstantComposite : Op.SpecConstantComposite, context.types.idOf(type), parts);
}

function splat(context: Context, type: Type, bits: bigint): Id {
  if (!isComposite(type)) return scalar(context, type, bits);
  const count = type.kind === 'cooperativeMatrix' ? 1 : (partCount(type) ?? 0);
  if (count > 0 && count <= MAX_INSTRUCTION_WORDS - 3) {
    return composite(context, type, new Array(count).fill(splat(context, partType(type, 0), bits)));
  }
  if (bits !== 0n) context.fail(`has a constant with more elements than an instruction holds: ${cite(type)}`);
  return context.builder.registry.constant(Op.ConstantNull, context.types.idOf(type));
}

function dense(context: Context, type: Type, elements: readonly bigint[]): Id {
  if (elements.length === 1) return splat(context, type, elements[0]);
  const count = isComposite(type) ? (partCount(type) ?? 0) : 0;
  const size = elements.length / count;
  if (!Number.isInteger(size) || size === 0) context.fail(`has a constant that does not fit ${cite(type)}`);
  const part = (_: unknown, index: number): Id =>
    dense(context, partType(type, index), elements.slice(index * size, (index + 1) * size));
  return composite(context, type, Array.from({ length: count }, part));
}

/** What the entries of a layout that need no operand stand for. A pair of a type and a value is a constant. */
export function layoutEntry(context: Context, entry: Attribute): OperandValue {
  const [type, value] = elementsOf(entry);
  if (type?.kind === 'type' && value) return writeConstant(context, value, type.type);
  if (entry.kind === 'string') return entry.value;
  if (entry.kind === 'symbol') return context.idOfName(entry.name);
  if (entry.kind === 'type') return context.types.idOf(entry.type);
  return numberOf(entry) ?? context.fail(`has an invalid operand in its layout: ${attributeText(entry)}`);
}

function instruction(context: Context, type: Id, entries: Attributes): Id {
  const name = textOf(entries.get('op'));
  const entry =
    INSTRUCTIONS.named(`Op${name}`) ?? context.fail(`has a constant made by an unknown instruction '${name}'`);
  const words = elementsOf(entries.get(LAYOUT)).map((operand) => Number(layoutEntry(context, operand)));
  const { registry } = context.builder;
  return entry.name.includes('Constant')
    ? registry.constant(entry.value, type, words)
    : registry.specConstantOp(entry.value, type, words);
}

export function writeConstant(context: Context, value: Attribute | undefined, type: Type): Id {
  const { builder, types } = context;
  if (value?.kind === 'number') return scalar(context, type, value.bits);
  if (value?.kind === 'dense' && isNumber(scalarOf(value.type))) return dense(context, type, value.elements);
  if (value?.kind === 'unit') return builder.registry.constant(Op.ConstantNull, types.idOf(type));
  if (value?.kind === 'symbol') return context.idOfName(value.name);
  if (value?.kind === 'dictionary') return instruction(context, types.idOf(type), value.entries);
  if (textOf(value) === 'undef') return builder.registry.undef(types.idOf(type));
  if (value?.kind !== 'array' || !isComposite(type) || value.elements.length !== (partCount(type) ?? 1)) {
    return context.fail(`has a constant that does not fit ${cite(type)}`);
  }
  return composite(
    context,
    type,
    value.elements.map((element, index) => writeConstant(context, element, partType(type, index))),
  );
}

/** The value is that of a part at some depth; each level above it is replicated. */
export function writeReplicated(
  context: Context,
  value: Attribute | undefined,
  valueType: Type | undefined,
  type: Type,
): Id {
  const part = partType(type, 0);
  const isDeeper = part.key !== valueType?.key && isComposite(part);
  const id = isDeeper ? writeReplicated(context, value, valueType, part) : writeConstant(context, value, part);
  return context.builder.registry.constant(Op.ConstantCompositeReplicateEXT, context.types.idOf(type), [id]);
}
