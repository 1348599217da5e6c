// An attribute named as a decoration in snake case is that decoration: `no_signed_wrap`, `alignment = 4 : i32`.
import { type Decoration, OperandKind } from '../../spirv/enums.generated.ts';
import type { Operand } from '../../spirv/grammar.ts';
import type { OperandValue } from '../../spirv/instruction-buffer.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { attributeText } from '../ir/attribute-text.ts';
import { type Attribute, type Attributes, fieldsOf, numberOf, RECORDS, UNIT } from '../ir/attributes.ts';
import { decorationNamed, ENUMS } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { I32 } from '../ir/types.ts';
import { writeConstant } from './constants.ts';
import type { Context } from './context.ts';

function flatten(value: Attribute): readonly Attribute[] {
  if (value.kind === 'record')
    return fieldsOf(RECORDS[value.mnemonic][1]).map(({ name }) => value.fields.get(name) ?? UNIT);
  if (value.kind === 'array') return value.elements.flatMap(flatten);
  return value.kind === 'unit' || (value.kind === 'enum' && value.enumeration === ENUMS.Decoration) ? [] : [value];
}

/** A number, a string, an enumerant by its name, or for an id a constant. */
function parameterValue(context: Context, { kind, enumerants }: Operand, value: Attribute): OperandValue | undefined {
  if (value.kind === 'string')
    return kind === OperandKind.LiteralString ? value.value : enumerants?.named(value.value)?.value;
  if (isIdUse(kind)) return writeConstant(context, value, I32);
  return kind === OperandKind.LiteralString ? undefined : numberOf(value);
}

/** One list for each time that the decoration is applied: an array holds the parameters of several, one after another. */
export function decorationParameters(context: Context, decoration: Decoration, value: Attribute): OperandValue[][] {
  const operands = ENUMS.Decoration.entriesOf(decoration)?.[0].operands ?? [];
  const values = flatten(value);
  const invalid = (): never =>
    context.fail(`has an invalid ${ENUMS.Decoration.nameOf(decoration)} decoration attribute ${attributeText(value)}`);
  if (operands.length === 0) return values.length === 0 ? [[]] : invalid();
  if (values.length === 0 || values.length % operands.length !== 0) invalid();
  return Array.from({ length: values.length / operands.length }, (_, group) =>
    operands.map(
      (operand, index) => parameterValue(context, operand, values[group * operands.length + index]) ?? invalid(),
    ),
  );
}

/**
 * Names with a dot belong to a dialect, and are not decorations. `define` gives the id: it runs after the constants that
 * the decorations name have been written, since those must come first.
 */
export function decorate(context: Context, attributes: Attributes, define: () => Id): Id {
  const decorations = [...attributes]
    .filter(([name]) => !name.includes('.'))
    .flatMap(([name, value]) => {
      const decoration =
        decorationNamed(name) ??
        context.fail(`has an attribute '${name}' that is not a decoration's name in snake case`);
      return decorationParameters(context, decoration, value).map((parameters) => ({ decoration, parameters }));
    });
  const id = define();
  for (const { decoration, parameters } of decorations) context.builder.decorate(id, decoration, ...parameters);
  return id;
}

export function otherAttributes(op: Operation, used: readonly string[]): Attributes {
  return new Map([...op.attributes].filter(([name]) => !used.includes(name)));
}
