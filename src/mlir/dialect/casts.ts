// Conversions of numbers, and casts of bits and pointers.
import { AddressingModel, StorageClass } from '../../spirv/enums.generated.ts';
import type { Check, OpFamily } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { bitWidth, type PointerType, same, scalarOf } from '../ir/types.ts';
import { ONE_SHAPE } from './rules.ts';

function cast(names: string, from: string, to: string, verify?: Check): OpFamily {
  return { names, signature: `operand:${from} -> result:${to}`, syntax: '%operand {} : !operand to !result', verify };
}

function conversion(names: string, from: string, to: string): OpFamily {
  const isResize = from === to && !names.includes('.');
  const verify = (op: Operation): string | false => {
    const [source, target] = [op.operands[0].type, op.result.type];
    if ((source.kind === 'cooperativeMatrix') !== (target.kind === 'cooperativeMatrix'))
      return 'incompatible operand and result types';
    const [before, after] = [scalarOf(source), scalarOf(target)];
    const message = 'expected the different bit widths for operand type and result type, but provided';
    return isResize && bitWidth(before) === bitWidth(after) && `${message} ${cite(before)} and ${cite(after)}`;
  };
  return { ...cast(names, from, to, verify), rules: [ONE_SHAPE], traits: isResize ? ['specializable'] : undefined };
}

function verifyBitcast(op: Operation): string | false {
  const [source, target] = [op.operands[0].type, op.result.type];
  if (same(source, target)) return 'result type must be different from operand type';
  if ((source.kind === 'pointer') !== (target.kind === 'pointer')) {
    const [from, to] = [source, target].map((type) => (type.kind === 'pointer' ? 'pointer' : 'non-pointer'));
    return `unhandled bit cast conversion from ${from} type to ${to} type`;
  }
  const [before, after] = [bitWidth(source), bitWidth(target)];
  return before !== after && `mismatch in result type bitwidth ${after} and operand type bitwidth ${before}`;
}

function verifyAddressCast(op: Operation): string | false {
  const isToInteger = op.result.type.kind === 'integer';
  const [integer, pointer] = isToInteger ? [op.result, op.operands[0]] : [op.operands[0], op.result];
  if (!integer.type.key.startsWith('i')) return 'result must be a scalar type of unsigned integer';
  const addressing = op.enclosing(({ name }) => name === 'spirv.module')?.number('addressing_model');
  const isBuffer = (pointer.type as PointerType).storage === StorageClass.PhysicalStorageBuffer;
  const isLogical =
    addressing === AddressingModel.Logical || (addressing === AddressingModel.PhysicalStorageBuffer64 && !isBuffer);
  return isLogical && `${isToInteger ? 'operand' : 'result'} must be a physical pointer`;
}

function verifyGenericCast(op: Operation): string | false {
  const [source, target] = [op.typeOf<'pointer'>('operand'), op.typeOf<'pointer'>('result')];
  const { Workgroup, CrossWorkgroup, Function: Private, Generic } = StorageClass;
  const checkSide = (side: string, { storage }: PointerType, isGeneric: boolean): string | false => {
    if (isGeneric) return storage !== Generic && `${side} type must be of storage class Generic`;
    const isNamed = storage === Workgroup || storage === CrossWorkgroup || storage === Private;
    return !isNamed && `${side} must point to the Workgroup, CrossWorkgroup, or Function Storage Class`;
  };
  const isToGeneric = op.name.endsWith('ToGeneric');
  const message = "pointer operand's pointee type must have the same as the op result type, but found";
  return (
    checkSide('pointer', source, !isToGeneric) ||
    checkSide('result', target, isToGeneric) ||
    (!same(source.element, target.element) && `${message} ${cite(source.element)} vs ${cite(target.element)}`)
  );
}

export function castFamilies(): OpFamily[] {
  return [
    conversion('ConvertFToS ConvertFToU', 'anyFloatsOrCoop', 'intsOrCoop'),
    conversion('ConvertSToF ConvertUToF', 'intsOrCoop', 'anyFloatsOrCoop'),
    conversion('FConvert', 'anyFloatsOrCoop', 'anyFloatsOrCoop'),
    conversion('SConvert UConvert', 'intsOrCoop', 'intsOrCoop'),
    conversion('INTEL.ConvertBF16ToF', 'int16s', 'float32s'),
    conversion('INTEL.ConvertFToBF16', 'float32s', 'int16s'),
    conversion('INTEL.RoundFToTF32', 'float32s', 'float32s'),
    cast('Bitcast', 'plainOrPointer', 'plainOrPointer', verifyBitcast),
    cast('ConvertPtrToU', 'pointer', 'int', verifyAddressCast),
    cast('ConvertUToPtr', 'int', 'pointer', verifyAddressCast),
    cast('PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit', 'pointer', 'pointer', verifyGenericCast),
  ];
}
