// Turns a function's instructions into operations: the dialect's own where it has one that fits, else a generic one.
import { Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { build } from '../dialect/build.ts';
import { createOperation, definitionOf } from '../dialect/index.ts';
import { ANY_CONSTANT, type Instruction, LAYOUT, RAW_PREFIX, shortNameOf } from '../dialect/instructions.ts';
import {
  type Attribute,
  arrayAttribute,
  dictionaryAttribute,
  enumAttribute,
  type Field,
  integerAttribute,
  numberOf,
  stringAttribute,
  textOf,
  typeAttribute,
  UNIT,
} from '../ir/attributes.ts';
import { isAttributeField } from '../ir/definition.ts';
import { enumerationTitled } from '../ir/enums.ts';
import { type Block, type Operation, Value } from '../ir/operation.ts';
import { NONE, type Type } from '../ir/types.ts';
import { checkSignature } from '../verify/operation.ts';
import { decorationAttributes, literalAt, operandPositions } from './decorations.ts';
import type { Global, Source } from './source.ts';

export class InstructionReader {
  private readonly source: Source;
  private readonly locals = new Map<Id, Value>();
  /** Where new operations go. */
  block: Block;

  constructor(source: Source, block: Block) {
    this.source = source;
    this.block = block;
  }

  /** A value of this function, which may be defined later. */
  local(id: Id, user: number): Value {
    const { source, locals } = this;
    const value = locals.get(id) ?? new Value(source.type(source.binary.typeOf(id), user));
    locals.set(id, value);
    return value;
  }

  /** A constant or a symbol's address is made anew for each use, as the dialect has them only inside functions. */
  value(id: Id, user: number): Value {
    const global = this.source.globals.get(id);
    return global ? this.materialize(id, global, user).result : this.local(id, user);
  }

  read(at: number): void {
    const { source } = this;
    const { binary } = source;
    const opcode = binary.opcode(at);
    const set = opcode === Op.ExtInst ? binary.extendedSets.get(binary.words[at + 3])?.instructions : undefined;
    const extended = set?.get(binary.words[at + 4]);
    const instruction = extended ? { entry: extended, set } : { entry: instructionOf(opcode) };
    const positions = operandPositions(source, binary.firstOperand(at) + (extended ? 2 : 0), binary.end(at));
    const id = binary.resultId(at);
    const type = binary.resultType(at) ? source.type(binary.resultType(at), at) : NONE;
    const decorations = decorationAttributes(source, id);
    const typed = this.attempt(() => this.ownOperation(at, instruction, positions, type), decorations);
    const op = typed ?? this.block.append(this.genericOperation(at, instruction, positions, type));
    for (const [name, value] of decorations) op.attributes.set(name, value);
    if (op.results.length > 0) op.takeResult(this.local(id, at));
  }

  /** Keeps what `make` adds only if the operation is valid. */
  private attempt(
    make: () => Operation | undefined,
    decorations: ReadonlyMap<string, Attribute> = new Map(),
  ): Operation | undefined {
    const { operations } = this.block;
    const before = operations.length;
    const op = make();
    if (op) {
      for (const name of decorations.keys()) if (op.definition?.attributeField(name)) op.definition = undefined;
      for (const [name, value] of decorations) op.attributes.set(name, value);
      if (this.isValid(this.block.append(op))) return op;
    }
    operations.length = before;
    return undefined;
  }

  private isValid(op: Operation): boolean {
    const { definition } = op;
    const { symbols } = this.source;
    if (!definition || checkSignature(op, definition, symbols)) return false;
    return !definition.family.verify?.(op, symbols) && !definition.family.verifyRegion?.(op, symbols);
  }

  /** Follows the operation's signature through the instruction's operands. */
  private ownOperation(
    at: number,
    instruction: Instruction,
    positions: readonly number[],
    type: Type,
  ): Operation | undefined {
    const { kinds, words } = this.source.binary;
    const op = build(shortNameOf(instruction), at, { result: type === NONE ? undefined : type });
    const rest = positions.toReversed();
    const nextIsId = (): boolean => rest.length > 0 && isIdUse(kinds[rest[rest.length - 1]]);
    for (const field of op.definition?.inputs ?? []) {
      if (isAttributeField(field)) {
        const attribute = this.takeAttribute(field, rest);
        if (attribute) op.attributes.set(field.name, attribute);
        continue;
      }
      for (let count = 0; nextIsId() && (count === 0 || field.quantifier === '*'); count++) {
        op.operands.push(this.value(words[rest.pop() ?? 0], at));
      }
    }
    // The result's type says the same as this instruction's last operand.
    const isImplied = instruction.entry.name === 'OpGenericCastToPtrExplicit';
    return rest.length === Number(isImplied) ? op : undefined;
  }

  /** Takes nothing from `rest` unless its next operand is of the field's sort. */
  private takeAttribute({ sort }: Field, rest: number[]): Attribute | undefined {
    const { source } = this;
    if (sort === 'I32s')
      return arrayAttribute(
        rest
          .splice(0)
          .reverse()
          .map((position) => literalAt(source, position)),
      );
    const attribute = rest.length > 0 ? this.attributeAt(sort, rest[rest.length - 1]) : undefined;
    if (attribute) rest.pop();
    return attribute;
  }

  private attributeAt(sort: string, position: number): Attribute | undefined {
    const { binary, globals, types } = this.source;
    const word = binary.words[position];
    const enumeration = enumerationTitled(sort);
    if (!isIdUse(binary.kinds[position])) {
      const literal = literalAt(this.source, position);
      return (literal.kind === 'enum' ? literal.enumeration === enumeration : sort === 'I32') ? literal : undefined;
    }
    const [type, value] = [types.get(word), globals.get(word)?.value];
    if (sort === 'CoopType') return type && typeAttribute(type);
    if (sort === 'Symbol') return value;
    const number = enumeration?.isPassedById ? numberOf(value) : undefined;
    return enumeration && number !== undefined && enumeration.nameOf(number)
      ? enumAttribute(enumeration, number)
      : undefined;
  }

  private genericOperation(at: number, instruction: Instruction, positions: readonly number[], type: Type): Operation {
    const name = shortNameOf(instruction);
    const op = createOperation(definitionOf(`spirv.${name}`) ? RAW_PREFIX + name : `spirv.${name}`, at);
    const layout = positions.map((position) => {
      const entry = layoutEntryAt(this.source, position);
      if (!entry) op.operands.push(this.value(this.source.binary.words[position], at));
      return entry ?? UNIT;
    });
    const shown = layout.slice(0, layout.findLastIndex((entry) => entry !== UNIT) + 1);
    if (shown.length > 0) op.attributes.set(LAYOUT, arrayAttribute(shown));
    if (type !== NONE) op.addResult(type);
    return op;
  }

  private materialize(id: Id, { type, value }: Global, user: number): Operation {
    const own = this.attempt(() => this.ownConstant(id, type, value, user));
    return own ?? this.block.append(build(ANY_CONSTANT, user, { attributes: { value }, result: type }));
  }

  private ownConstant(id: Id, result: Type, value: Attribute, user: number): Operation | undefined {
    const { binary } = this.source;
    const at = binary.definition(id);
    const opcode = binary.opcode(at);
    if (opcode === Op.Variable) return build('mlir.addressof', user, { attributes: { variable: value }, result });
    if (value.kind === 'symbol') return build('mlir.referenceof', user, { attributes: { spec_const: value }, result });
    if (textOf(value) === 'undef') return build('Undef', user, { result });
    if (opcode === Op.ConstantCompositeReplicateEXT) {
      return build('EXT.ConstantCompositeReplicate', user, { attributes: { value: this.replicatedValue(at) }, result });
    }
    if (opcode !== Op.SpecConstantOp) return build('Constant', user, { attributes: { value }, result });
    const positions = operandPositions(this.source, at + 4, binary.end(at));
    const inner = this.ownOperation(user, { entry: instructionOf(binary.words[at + 3]) }, positions, result);
    if (!inner || inner.results.length === 0 || !this.isValid(inner)) return undefined;
    const wrapper = build('SpecConstantOperation', user, { result });
    wrapper
      .addRegion()
      .append()
      .replaceOperations([inner, build('mlir.yield', user, { operands: [inner.result] })]);
    return wrapper;
  }

  /** The innermost value of a replicated constant. */
  private replicatedValue(at: number): Attribute {
    const { binary } = this.source;
    const part = binary.words[at + 3];
    const isReplicated = binary.opcodeOf(part) === Op.ConstantCompositeReplicateEXT;
    return isReplicated ? this.replicatedValue(binary.definition(part)) : this.source.global(part, at).value;
  }
}

function labelAttribute(id: Id): Attribute {
  return dictionaryAttribute([['label', integerAttribute(id)]]);
}

/** What a generic operation's layout holds for an operand; nothing for one that is a value. */
export function layoutEntryAt(source: Source, position: number): Attribute | undefined {
  const { binary, types, globals } = source;
  if (!isIdUse(binary.kinds[position])) return literalAt(source, position);
  const id = binary.words[position];
  const [type, set] = [types.get(id), binary.extendedSets.get(id)];
  if (type) return typeAttribute(type);
  if (set) return dictionaryAttribute([['import', stringAttribute(set.name)]]);
  if (binary.opcodeOf(id) === Op.String)
    return dictionaryAttribute([['string', literalAt(source, binary.definition(id) + 2)]]);
  if (binary.opcodeOf(id) === Op.Label) return labelAttribute(id);
  return binary.opcodeOf(id) === Op.Function || source.otherSymbols.has(id) ? globals.get(id)?.value : undefined;
}
