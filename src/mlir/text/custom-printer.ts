// Writes an operation's custom form as its syntax lays it out.
import { attributeText, dictionaryText } from '../ir/attribute-text.ts';
import { type Attribute, elementsOf } from '../ir/attributes.ts';
import type { OpDefinition } from '../ir/definition.ts';
import { symbolText } from '../ir/name-text.ts';
import type { Operation, Value } from '../ir/operation.ts';
import { DIRECTIVES } from './directives.ts';
import type { Printer } from './printer.ts';
import { type Part, syntaxOf } from './syntax.ts';

function valuesOf(op: Operation, name: string): readonly Value[] {
  return name === '*' ? op.operands : op.values(name);
}

function isPresent(op: Operation, { sigil, name }: Part): boolean {
  if (sigil === '%' || sigil === '!') return valuesOf(op, name).length > 0;
  if (sigil === '*') return elementsOf(op.attributes.get(name)).length > 0;
  return sigil === '=' ? op.number(name) !== 0 : op.attributes.has(name);
}

function attributePartText(op: Operation, { sigil, name }: Part, attribute: Attribute): string {
  if (sigil === '@') return symbolText(op.text(name) ?? '');
  if (sigil === '*')
    return elementsOf(attribute)
      .map((element) => attributeText(element, 'bare'))
      .join(', ');
  const sort = op.definition?.attributeField(name)?.sort;
  if (attribute.kind !== 'enum')
    return attributeText(attribute, sort === undefined || sort === 'I32' ? 'bare' : 'typed');
  const enumerant = attribute.enumeration.nameOf(attribute.value);
  return sigil === '#' ? `<${enumerant}>` : sigil === '"' ? `"${enumerant}"` : `${enumerant}`;
}

/** Takes the attributes that the parts show out of `rest`. */
function removeShown(op: Operation, parts: readonly Part[], rest: Map<string, Attribute>): void {
  for (const { sigil, name, parts: inner } of parts) {
    if (sigil === 'group') removeShown(op, inner, rest);
    else if (sigil === '&') for (const shown of DIRECTIVES[name].shows?.(op) ?? []) rest.delete(shown);
    else if ('#@*"='.includes(sigil)) rest.delete(name);
  }
}

/** What follows the name; nothing if the form has no place for one of the operation's attributes. */
export function customFormText(printer: Printer, op: Operation, { family }: OpDefinition): string | undefined {
  const syntax = syntaxOf(family);
  const rest = new Map(op.attributes);
  removeShown(op, syntax, rest);
  if (rest.size > 0 && !syntax.some((part) => part.sigil === '{')) return undefined;
  const textOf = (part: Part): string => {
    const { sigil, name, parts } = part;
    if (sigil === 'literal') return name;
    if (sigil === '%') return printer.names(valuesOf(op, name));
    if (sigil === '!') return printer.types(valuesOf(op, name));
    if (sigil === '&') return DIRECTIVES[name].print(printer, op);
    if (sigil === '{') return rest.size === 0 ? '' : `${name && `${name} `}${dictionaryText(rest)}`;
    if (sigil === 'group')
      return isPresent(op, parts.find((inner) => inner.sigil !== 'literal') ?? part) ? textOfAll(parts) : '';
    const attribute = op.attributes.get(name);
    return attribute ? attributePartText(op, part, attribute) : '';
  };
  const textOfAll = (parts: readonly Part[]): string =>
    parts.reduce((text, part) => {
      const next = textOf(part);
      return next ? text + part.space + next : text;
    }, '');
  return textOfAll(syntax);
}
