// printf appends a record to a buffer, and the host formats it afterwards. See PrintfCall for the layout.
import { addressSumOf } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIf, buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignUp, type DataLayout } from '../../ir/layout.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace } from '../../ir/type.ts';
import { resolve, type Value } from '../../ir/value.ts';
import { Op, Scope } from '../../spirv/enums.generated.ts';
import { typeName } from '../abi/type-names.ts';
import { bytesOfConstant } from '../constant-bytes.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';

const HEADER_BYTES = 8;

/** A constant string that a pointer may point to. */
interface Literal {
  readonly text: string;
  readonly variable: Value;
  readonly offset: number;
}

/** Optimizers merge calls, so a format may be a phi or select of several. */
function literalsOf(pointer: Value, layout: DataLayout): Literal[] {
  const literals: Literal[] = [];
  const offsets = new Map([[pointer, 0]]);
  for (const [value, offset] of offsets) {
    if (value.kind === 'variable' && value.initializer) {
      const bytes = bytesOfConstant(value.initializer, layout).subarray(offset);
      const text = new TextDecoder().decode(bytes).split('\0')[0];
      literals.push({ text, variable: value, offset });
      continue;
    }
    const op = value.kind === 'instruction' ? value.op : undefined;
    const sum = op === Opcode.GetElementPtr ? addressSumOf(value as Instruction, layout) : undefined;
    const passesOn = op === Opcode.Phi || op === Opcode.Select || op === Opcode.AddrSpaceCast || op === Opcode.BitCast;
    if (!passesOn && sum?.terms.length !== 0) unsupported('on Vulkan the strings of printf must be literals');
    for (const operand of (value as Instruction).operands) {
      if (operand.type.kind === 'pointer') offsets.set(resolve(operand), offset + Number(sum?.offset ?? 0));
    }
  }
  return literals;
}

/** `first` plus the position of the literal that the pointer points to. */
function indexAmong(builder: Builder, pointer: Value, literals: readonly Literal[], first: number): Value {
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

/** The conversion letter that each argument goes with. */
function conversionsOf(format: string): string[] {
  return [...format.matchAll(/%[^%a-gA-GiopsuxX]*(.)/gs)]
    .map(([, letter]) => letter)
    .filter((letter) => letter !== '%');
}

function appendRecord(builder: Builder, buffer: Value, fields: readonly Value[]): Value {
  const { types, constants } = builder;
  const sizes = fields.map(({ type }) => alignUp(builder.module.layout.storeSizeOf(type), 4));
  const size = sizes.reduce((sum, fieldSize) => sum + fieldSize);
  const start = builder.resize(builder.spirv(Op.AtomicIAdd, types.i32, [buffer, Scope.Device, 0, size]), types.i64);
  const capacity = builder.resize(builder.load(types.i32, builder.offsetPointer(buffer, 4)), types.i64);
  const record = builder.offsetPointer(buffer, builder.add(start, HEADER_BYTES));
  const fits = (bytes: number): Value => builder.compare(Predicate.Ule, builder.add(start, bytes), capacity);
  const write = (): Value[] => {
    let offset = 0;
    fields.forEach((field, index) => {
      builder.store(field, builder.offsetPointer(record, offset), 4);
      offset += sizes[index];
    });
    return [constants.i32(0)];
  };
  const markEnd = (): Value[] => {
    buildIf(builder, fits(4), () => builder.store(constants.i32(-1), record));
    return [constants.i32(-1)];
  };
  return buildIfElse(builder, fits(size), write, markEnd)[0];
}

export function lowerPrintf({ operands }: Instruction, builder: Builder, kernel: Kernel, program: ShaderModule): Value {
  const { types, module } = builder;
  if (kernel.isShader) unsupported('a shader has no printf buffer');
  const [format, ...values] = operands;
  const formats = literalsOf(format, module.layout);
  const conversions = conversionsOf(formats[0]?.text ?? '');
  const strings: string[] = [];
  const fields = values.map((value, position): [string, Value] => {
    if (value.type.kind !== 'pointer') return [typeName(value.type), value];
    if (conversions[position] !== 's') return ['u64', builder.cast(Opcode.PtrToInt, value, types.i64)];
    const literals = literalsOf(value, module.layout);
    const index = indexAmong(builder, value, literals, strings.length);
    for (const { text } of literals) strings.push(text);
    return ['string', index];
  });
  const call = indexAmong(builder, format, formats, program.printf.length);
  const argumentTypes = fields.map(([name]) => name);
  for (const { text } of formats) program.printf.push({ format: text, argumentTypes, strings });
  const buffer = kernel.implicitValue('printf-buffer', types.pointer(AddressSpace.Global));
  return appendRecord(builder, buffer, [call, ...fields.map(([, value]) => value)]);
}
