// The ids of one function's values, and the operands of the instruction that an operation stands for.
import { Op } from '../../spirv/enums.generated.ts';
import type { OperandValue } from '../../spirv/instruction-buffer.ts';
import type { Id } from '../../spirv/words.ts';
import { replicatedType } from '../dialect/constants.ts';
import { ANY_CONSTANT, instructionNamed, LABEL, LAYOUT } from '../dialect/instructions.ts';
import { type Attribute, elementsOf, type Field, numberOf, numbersOf, textOf } from '../ir/attributes.ts';
import { isAttributeField, type OpDefinition } from '../ir/definition.ts';
import { type Block, findAll, type Operation, type Value } from '../ir/operation.ts';
import { layoutEntry, writeConstant, writeReplicated } from './constants.ts';
import type { Context } from './context.ts';

type Resolver = (values: Values, op: Operation, result: Value) => Id;

const constant: Resolver = ({ context }, op, { type }) => writeConstant(context, op.attributes.get('value'), type);

const yielded: Resolver = (values, op, result) => {
  const given = op.blocks.at(-1)?.operations[0].operands[op.results.indexOf(result)];
  return values.idOf(
    given?.type.key === result.type.key ? given : op.fail('has a result that its spirv.mlir.merge does not give'),
  );
};

/** The operations whose results are not made by an instruction in the function. */
const RESOLVERS: Readonly<Record<string, Resolver>> = {
  'spirv.Constant': constant,
  [ANY_CONSTANT]: constant,
  'spirv.Undef': ({ context }, _, { type }) => context.builder.registry.undef(context.types.idOf(type)),
  'spirv.mlir.addressof': ({ context }, op) => context.idOfName(op.text('variable')),
  'spirv.mlir.referenceof': ({ context }, op) => context.idOfName(op.text('spec_const')),
  'spirv.mlir.selection': yielded,
  'spirv.mlir.loop': yielded,
  'spirv.EXT.ConstantCompositeReplicate': ({ context }, { attributes }, { type }) =>
    writeReplicated(context, attributes.get('value'), replicatedType(attributes.get('value')), type),
  'spirv.SpecConstantOperation': (values, { body: [inner] }, { type }) => {
    const { builder, types } = values.context;
    const opcode = instructionNamed(inner.name)?.entry.value ?? Op.Nop;
    return builder.registry.specConstantOp(opcode, types.idOf(type), values.operandsOf(inner).map(Number));
  },
};

export function needsNoInstruction({ name }: Operation): boolean {
  return name in RESOLVERS || name === LABEL;
}

export class Values {
  readonly context: Context;
  private readonly ids = new Map<Value | Block, Id>();
  private readonly labelled: Map<number | undefined, Block | undefined>;

  constructor(context: Context, func: Operation) {
    this.context = context;
    this.labelled = new Map(findAll(func, ({ name }) => name === LABEL).map((op) => [op.number('label'), op.block]));
  }

  idOf(value: Value): Id {
    const known = this.ids.get(value);
    if (known !== undefined) return known;
    const { definer } = value;
    const resolve = definer && RESOLVERS[definer.name];
    const id = resolve ? this.context.nested(() => resolve(this, definer, value)) : this.context.builder.newId();
    this.ids.set(value, id);
    return id;
  }

  labelOf(block: Block): Id {
    const id = this.ids.get(block) ?? this.context.builder.newId();
    this.ids.set(block, id);
    return id;
  }

  /** Those after the result type and id. */
  operandsOf(op: Operation): OperandValue[] {
    return op.definition ? this.signatureOperands(op, op.definition) : this.layoutOperands(op);
  }

  private signatureOperands(op: Operation, { inputs }: OpDefinition): OperandValue[] {
    const words = inputs.flatMap((field) =>
      isAttributeField(field) ? this.attributeWords(op, field) : op.values(field.name).map((value) => this.idOf(value)),
    );
    return op.name === 'spirv.GenericCastToPtrExplicit' ? [...words, op.typeOf<'pointer'>('result').storage] : words;
  }

  private attributeWords(op: Operation, { name, sort }: Field): number[] {
    const { context } = this;
    const attribute = op.attributes.get(name);
    // The second of two masks needs the first before it.
    if (!attribute) return name === 'memory_access' && op.attributes.has('source_memory_access') ? [0] : [];
    if (attribute.kind === 'enum' && attribute.enumeration.isPassedById) {
      context.builder.needs.requireEnumerant(attribute.enumeration.kind ?? 0, attribute.value);
      return [context.builder.registry.u32(attribute.value)];
    }
    if (attribute.kind === 'array') return sort === 'I32s' ? numbersOf(attribute) : [];
    return [Number(layoutEntry(context, attribute))];
  }

  private layoutOperands(op: Operation): OperandValue[] {
    const rest = op.operands.map((value) => this.idOf(value)).reverse();
    const laidOut = elementsOf(op.attributes.get(LAYOUT)).map((entry) =>
      entry.kind === 'unit' ? (rest.pop() ?? op.fail('has fewer operands than its layout')) : this.layoutOperand(entry),
    );
    return laidOut.concat(rest.reverse());
  }

  private layoutOperand(entry: Attribute): OperandValue {
    const { context } = this;
    if (entry.kind !== 'dictionary') return layoutEntry(context, entry);
    const [set, text] = ['import', 'string'].map((key) => textOf(entry.entries.get(key)));
    if (text !== undefined) return context.builder.string(text);
    if (set !== undefined) return context.builder.importSet(set);
    return this.labelOf(
      this.labelled.get(numberOf(entry.entries.get('label'))) ?? context.fail('refers to an unknown label'),
    );
  }
}
