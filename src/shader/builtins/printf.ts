// printf appends a record to a buffer, and the host formats it afterwards. See PrintfCall for the layout.
// Requires a literal as each format.
import { conversionsOf, literalsAt, type StringPlace, stringAt } from '../../analysis/strings.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildFor, buildIf, buildIfElse, buildLoop } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignUp } from '../../ir/layout.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op, Scope } from '../../spirv/enums.generated.ts';
import { typeName } from '../abi/type-names.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';

const HEADER_BYTES = 8;
const NULL_LENGTH = -1;

interface Field {
  readonly type: string;
  readonly value: Value;
  /** For a string that is copied into the record, after its length. */
  readonly characters?: Value;
}

/** `first` plus the position of the literal that the pointer points to. */
function indexAmong(builder: Builder, pointer: Value, literals: readonly StringPlace[], first: number): Value {
  let index: Value = builder.constants.i32(first);
  literals.slice(1).forEach(({ variable, offset }, position) => {
    const literal = builder.cast(Opcode.AddrSpaceCast, builder.offsetPointer(variable, offset), pointer.type);
    index = builder.select(
      builder.compare(Predicate.Eq, pointer, literal),
      builder.constants.i32(first + position + 1),
      index,
    );
  });
  return index;
}

function characterAt(builder: Builder, characters: Value, index: Value): Value {
  return builder.resize(builder.load(builder.types.i8, builder.offsetPointer(characters, index)), builder.types.i32);
}

/** With a precision, a string need not end in a zero. */
function lengthOf(builder: Builder, characters: Value, precision: Value): Value {
  const { constants } = builder;
  const measure = (): Value[] =>
    buildLoop(builder, [constants.i32(0)], ([index]) => {
      const isCharacter = (): Value[] => [builder.compare(Predicate.Ne, characterAt(builder, characters, index), 0)];
      const isWithin = builder.compare(Predicate.Ult, index, precision);
      const [again] = buildIfElse(builder, isWithin, isCharacter, () => [constants.bool(false)]);
      return { next: [builder.add(index, builder.resize(again, index.type))], again };
    });
  const isNull = builder.compare(Predicate.Eq, characters, constants.zero(characters.type));
  return buildIfElse(builder, isNull, () => [constants.i32(NULL_LENGTH)], measure)[0];
}

function byteCount(builder: Builder, { value: length }: Field): Value {
  return builder.select(builder.compare(Predicate.Ne, length, NULL_LENGTH), length, 0);
}

function sizeOf(builder: Builder, field: Field): Value {
  if (field.characters) return builder.and(builder.add(byteCount(builder, field), 7), -4);
  return builder.constants.i32(alignUp(builder.module.layout.storeSizeOf(field.value.type), 4));
}

/** In whole words, which every device can store. */
function copyCharacters(builder: Builder, characters: Value, count: Value, target: Value): void {
  const { constants } = builder;
  const last = builder.sub(count, 1);
  buildFor(builder, constants.i32(0), count, constants.i32(4), (first) => {
    const bytes = [0, 1, 2, 3].map((byte) => {
      const index = builder.add(first, byte);
      const inside = builder.select(builder.compare(Predicate.Ult, index, last), index, last);
      return builder.shl(characterAt(builder, characters, inside), 8 * byte);
    });
    builder.store(
      bytes.reduce((word, byte) => builder.or(word, byte)),
      builder.offsetPointer(target, first),
    );
  });
}

function appendRecord(builder: Builder, buffer: Value, fields: readonly Field[]): Value {
  const { types, constants } = builder;
  const sizes = fields.map((field) => sizeOf(builder, field));
  const size = sizes.reduce((sum, fieldSize) => builder.add(sum, fieldSize));
  const start = builder.resize(builder.spirv(Op.AtomicIAdd, types.i32, [buffer, Scope.Device, 0, size]), types.i64);
  const capacity = builder.resize(builder.load(types.i32, builder.offsetPointer(buffer, 4)), types.i64);
  const record = builder.offsetPointer(buffer, builder.add(start, HEADER_BYTES));
  const fits = (bytes: Value): Value =>
    builder.compare(Predicate.Ule, builder.add(start, builder.resize(bytes, types.i64)), capacity);
  const write = (): Value[] => {
    let offset: Value = constants.i32(0);
    fields.forEach((field, index) => {
      const place = builder.offsetPointer(record, offset);
      builder.store(field.value, place, 4);
      if (field.characters)
        copyCharacters(builder, field.characters, byteCount(builder, field), builder.offsetPointer(place, 4));
      offset = builder.add(offset, sizes[index]);
    });
    return [constants.i32(0)];
  };
  const markEnd = (): Value[] => {
    buildIf(builder, fits(constants.i32(4)), () => builder.store(constants.i32(-1), record));
    return [constants.i32(-1)];
  };
  return buildIfElse(builder, fits(size), write, markEnd)[0];
}

export function lowerPrintf({ operands }: Instruction, builder: Builder, kernel: Kernel, program: ShaderModule): Value {
  const { types, constants, module } = builder;
  if (kernel.isShader) unsupported('a shader has no printf buffer');
  const [pointer, ...values] = operands;
  const [literal] = literalsAt(pointer, module.layout) ?? unsupported('the format of printf must be a constant string');
  const format = stringAt(literal, module.layout);
  const conversions = conversionsOf(format);
  const decode = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  const strings: string[] = [];
  const fields = values.map((value, position): Field => {
    if (value.type.kind !== 'pointer') return { type: typeName(value.type), value };
    if (!conversions[position]?.endsWith('s'))
      return { type: 'u64', value: builder.cast(Opcode.PtrToInt, value, types.i64) };
    const literals = literalsAt(value, module.layout);
    if (!literals) {
      const digits = /\.(\*|\d*)/.exec(conversions[position])?.[1] ?? -1;
      const precision =
        digits === '*' ? builder.resize(values[position - 1], types.i32) : constants.i32(Number(digits));
      return { type: 'text', value: lengthOf(builder, value, precision), characters: value };
    }
    const index = indexAmong(builder, value, literals, strings.length);
    for (const place of literals) strings.push(decode(stringAt(place, module.layout)));
    return { type: 'string', value: index };
  });
  const call =
    program.printf.push({ format: decode(format), argumentTypes: fields.map(({ type }) => type), strings }) - 1;
  const buffer = kernel.implicitValue('printf-buffer', types.pointer(AddressSpace.Global));
  return appendRecord(builder, buffer, [{ type: 'u32', value: constants.i32(call) }, ...fields]);
}
