// GLSL.std.450's instructions, and SPIR-V's own pure ones, as WGSL's built-in functions.
import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcode.ts';
import type { Type } from '../../ir/type.ts';
import { GlslStd, Op } from '../../spirv/enums.generated.ts';
import { asSigned, fromSigned } from './arithmetic.ts';
import { call, type Expression } from './expression.ts';
import type { FunctionWriter, Write } from './function-writer.ts';
import { extremeNumber, isInfinite, isNan } from './helpers.ts';
import type { ModuleWriter } from './module-writer.ts';

function plain(name: string): Write {
  return (writer, instruction) => call(name, ...writer.operands(instruction));
}

function signed(write: (...operands: Expression[]) => Expression): Write {
  return (writer, instruction) => {
    const { type } = instruction;
    return fromSigned(write(...writer.operands(instruction).map((value) => asSigned(value, type))), type);
  };
}

function through(helper: (owner: ModuleWriter, type: Type) => string): Write {
  return (writer, instruction) =>
    call(helper(writer.owner, instruction.operands[0].type), ...writer.operands(instruction));
}

/** WGSL's `clamp` refuses constant bounds that are out of order. */
function clamp(value: Expression, low: Expression, high: Expression): Expression {
  return call('min', call('max', value, low), high);
}

function extreme(
  writer: FunctionWriter,
  { flags, type }: Instruction,
  name: 'min' | 'max',
  pair: Expression[],
): Expression {
  // The helper tests its second operand for a NaN, and a driver drops that test for a constant.
  const ordered = pair[0].isConstant ? pair.toReversed() : pair;
  return call(flags & Flag.NoNaNs ? name : extremeNumber(writer.owner, name, type), ...ordered);
}

/** WGSL refuses a constant field that ends past the word. */
function bitField(name: string, isSigned = false): Write {
  return (writer, { type, operands }) => {
    const values = operands.map((operand) => writer.value(operand));
    const count = writer.bind(values.pop() as Expression);
    return isSigned
      ? fromSigned(call(name, asSigned(values[0], type), values[1], count), type)
      : call(name, ...values, count);
  };
}

const SAME_OPERANDS: Readonly<Partial<Record<GlslStd, string>>> = {
  [GlslStd.Ceil]: 'ceil',
  [GlslStd.Cos]: 'cos',
  [GlslStd.Exp2]: 'exp2',
  [GlslStd.FAbs]: 'abs',
  [GlslStd.FMax]: 'max',
  [GlslStd.FMin]: 'min',
  [GlslStd.FindILsb]: 'firstTrailingBit',
  [GlslStd.FindUMsb]: 'firstLeadingBit',
  [GlslStd.Floor]: 'floor',
  [GlslStd.Fma]: 'fma',
  [GlslStd.Fract]: 'fract',
  [GlslStd.InverseSqrt]: 'inverseSqrt',
  [GlslStd.Log2]: 'log2',
  [GlslStd.PackHalf2x16]: 'pack2x16float',
  [GlslStd.RoundEven]: 'round',
  [GlslStd.Sin]: 'sin',
  [GlslStd.Sqrt]: 'sqrt',
  [GlslStd.Tan]: 'tan',
  [GlslStd.Trunc]: 'trunc',
  [GlslStd.UMax]: 'max',
  [GlslStd.UMin]: 'min',
  [GlslStd.UnpackHalf2x16]: 'unpack2x16float',
};

export const GLSL_WRITERS: Readonly<Partial<Record<GlslStd, Write>>> = {
  ...Object.fromEntries(Object.entries(SAME_OPERANDS).map(([op, name]) => [op, plain(name)])),
  [GlslStd.SAbs]: signed((value) => call('abs', value)),
  [GlslStd.SMin]: signed((a, b) => call('min', a, b)),
  [GlslStd.SMax]: signed((a, b) => call('max', a, b)),
  [GlslStd.FindSMsb]: signed((value) => call('firstLeadingBit', value)),
  [GlslStd.SClamp]: signed(clamp),
  [GlslStd.UClamp]: (writer, instruction) => {
    const [value, low, high] = writer.operands(instruction);
    return clamp(value, low, high);
  },
  [GlslStd.NMin]: (writer, instruction) => extreme(writer, instruction, 'min', writer.operands(instruction)),
  [GlslStd.NMax]: (writer, instruction) => extreme(writer, instruction, 'max', writer.operands(instruction)),
  [GlslStd.NClamp]: (writer, instruction) => {
    const [value, low, high] = writer.operands(instruction);
    return extreme(writer, instruction, 'min', [extreme(writer, instruction, 'max', [value, low]), high]);
  },
};

export const MATH_WRITERS: Readonly<Partial<Record<Op, Write>>> = {
  [Op.IsNan]: through(isNan),
  [Op.IsInf]: through(isInfinite),
  [Op.BitFieldInsert]: bitField('insertBits'),
  [Op.BitFieldUExtract]: bitField('extractBits'),
  [Op.BitFieldSExtract]: bitField('extractBits', true),
  [Op.BitCount]: plain('countOneBits'),
  [Op.BitReverse]: plain('reverseBits'),
};
