// The fields of each kind of debug node, in the order of its record in bitcode. Text has the same under their names.
import { DEBUG_FIELDS, type DebugKind, type FieldOf } from '../../../ir/debug-info.ts';

type Form = keyof typeof DEBUG_FIELDS;

export type Field = { [Each in Form]: { readonly form: Each; readonly name: FieldOf<Each> } }[Form];

export interface RecordLayout {
  readonly kind: DebugKind;
  readonly code: number;
  /** The first operand, as LLVM 17 writes it for a node that is not distinct. */
  readonly marks: number;
  /** The operands after it. One that Volute has no use for is undefined. */
  readonly fields: readonly (Field | undefined)[];
  /** With this bit in the first operand, sizes and offsets are references to constants. */
  readonly indirectSizes: number;
}

const FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries(DEBUG_FIELDS).flatMap(([form, names]) => names.map((name) => [name, { form, name } as Field])),
);

function layout(kind: DebugKind, code: number, marks: number, names: string, indirectSizes = 0): RecordLayout {
  return { kind, code, marks, fields: names.split(' ').map((name) => FIELDS.get(name)), indirectSizes };
}

const OF_TYPES = 'tag name file line scope baseType size - offset flags';

export const RECORD_LAYOUTS: readonly RecordLayout[] = [
  layout('Location', 7, 0, 'line column scope inlinedAt -'),
  layout('Subrange', 13, 4, 'count lowerBound upperBound -'),
  layout('Enumerator', 14, 4, '- name value'),
  layout('BasicType', 15, 0, 'tag name size - encoding -', 2),
  layout('File', 16, 0, 'filename directory checksumkind checksum source'),
  layout('DerivedType', 17, 0, `${OF_TYPES} extraData dwarfAddressSpace -`, 2),
  layout('CompositeType', 18, 2, `${OF_TYPES} elements - - templateParams identifier`, 4),
  layout('SubroutineType', 19, 2, 'flags types -'),
  layout('CompileUnit', 20, 0, 'language file producer isOptimized - - - emissionKind enums retainedTypes - globals -'),
  layout(
    'Subprogram',
    21,
    6,
    'scope name linkageName file line type scopeLine - spFlags - flags unit templateParams declaration retainedNodes - -',
  ),
  layout('LexicalBlock', 22, 0, 'scope file line column'),
  layout('LexicalBlockFile', 23, 0, 'scope file -'),
  layout('Namespace', 24, 0, 'scope name'),
  layout('TemplateTypeParameter', 25, 0, 'name type -'),
  layout('TemplateValueParameter', 26, 0, 'tag name type - value'),
  layout('GlobalVariable', 27, 4, 'scope name linkageName file line type isLocal isDefinition declaration - - -'),
  layout('LocalVariable', 28, 2, 'scope name file line type arg flags - -'),
  layout('Expression', 29, 6, ''),
  layout('Module', 32, 0, 'file scope name'),
  layout('GlobalVariableExpression', 37, 0, 'var expr'),
];

export const LAYOUT_OF_KIND: ReadonlyMap<string, RecordLayout> = new Map(
  RECORD_LAYOUTS.map((each) => [each.kind, each]),
);
