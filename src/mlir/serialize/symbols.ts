// Writes global variables, specialization constants and the other symbols of a module.
import { Section } from '../../spirv/builder.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { ANY_CONSTANT, INITIAL_VALUE, instructionNamed, LAYOUT } from '../dialect/instructions.ts';
import { type AttributeOf, elementsOf, textOf } from '../ir/attributes.ts';
import { decorationNamed } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { layoutEntry, scalarWords, writeConstant } from './constants.ts';
import type { Context } from './context.ts';
import { decorate, otherAttributes } from './decorations.ts';

/** The attributes of variables and constants that are not decorations. */
const STRUCTURAL: readonly string[] = [
  'sym_name',
  'sym_visibility',
  'type',
  'initializer',
  INITIAL_VALUE,
  'default_value',
  'value',
  LAYOUT,
  'constituents',
  'constituent',
];

function writeVariable(context: Context, op: Operation): Id {
  const type = op.typeOf<'pointer'>('type');
  const typeId = context.types.idOf(type);
  const value = op.attributes.get('initializer') ?? op.attributes.get(INITIAL_VALUE);
  const initializer = value && writeConstant(context, value, type.element);
  context.enter(op);
  return context.builder.globalVariable(typeId, type.storage, initializer);
}

function writeSpecConstant(context: Context, op: Operation): Id {
  const { type, bits } = op.attributes.get('default_value') as AttributeOf<'number'>;
  const [opcode, words] = scalarWords(context, type, bits, true);
  return context.builder.registry.distinct(opcode, context.types.idOf(type), words);
}

function writeComposite(context: Context, op: Operation): Id {
  const replicated = op.attributes.get('constituent');
  const parts = (replicated ? [replicated] : elementsOf(op.attributes.get('constituents'))).map((part) =>
    context.idOfName(textOf(part)),
  );
  const opcode = replicated ? Op.SpecConstantCompositeReplicateEXT : Op.SpecConstantComposite;
  return context.builder.registry.distinct(opcode, context.types.idOf(op.typeOf('type')), parts);
}

const SECTIONS: Readonly<Partial<Record<Op, Section>>> = {
  [Op.AsmTargetINTEL]: Section.AssemblyTargets,
  [Op.AsmINTEL]: Section.Assembly,
};

/** Any other instruction with a result, such as inline assembly. */
function writeDeclaration(context: Context, op: Operation): Id {
  const { builder, types } = context;
  const { entry, set } = instructionNamed(op.name) ?? {};
  if (!entry?.hasResult || set || op.definition || !op.attributes.has('sym_name')) op.fail('cannot be serialized');
  const type = entry.hasResultType ? [types.idOf(op.typeOf('type'))] : [];
  const operands = elementsOf(op.attributes.get(LAYOUT)).map((operand) => layoutEntry(context, operand));
  const id = builder.newId();
  builder.section(SECTIONS[entry.value as Op] ?? Section.Globals).effectList(entry.value, [...type, id, ...operands]);
  return id;
}

const WRITERS: Readonly<Record<string, (context: Context, op: Operation) => Id>> = {
  'spirv.GlobalVariable': writeVariable,
  'spirv.SpecConstant': writeSpecConstant,
  'spirv.SpecConstantComposite': writeComposite,
  'spirv.EXT.SpecConstantCompositeReplicate': writeComposite,
  [ANY_CONSTANT]: (context, op) => writeConstant(context, op.attributes.get('value'), op.typeOf('type')),
  // Its body follows when the module's walk comes to it.
  'spirv.func': ({ builder }) => builder.newId(),
};

export function writeSymbol(context: Context, op: Operation): Id {
  context.enter(op);

  // Conversions leave attributes of their own on a function.
  const foreign = op.is('function')
    ? [...op.attributes.keys()].filter((name) => decorationNamed(name) === undefined)
    : STRUCTURAL;
  const id = decorate(context, otherAttributes(op, foreign), () => (WRITERS[op.name] ?? writeDeclaration)(context, op));
  context.builder.name(id, op.symbolName);
  return id;
}
