// What a constant is made of: the members of a composite, and the value given for a specialization constant.
import type { Constant } from '../../ir/constant.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool, memberCount, type Type } from '../../ir/type.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import type { Lifter } from './lifter.ts';
import { continuedOperands } from './types.ts';

/** A replicated constant is written out, so a small module must not make a huge one. */
const MAX_REPLICAS = 1 << 20;

function parseSpecValue({ module: { constants } }: Lifter, type: Type, text: string): Constant | undefined {
  if (isBool(type)) return /^(true|false|[01])$/.test(text) ? constants.bool(/true|1/.test(text)) : undefined;
  if (type.kind === 'float') {
    return text.trim() && (text === 'NaN' || !Number.isNaN(Number(text)))
      ? constants.of(type, Number(text))
      : undefined;
  }
  if (type.kind !== 'int' || !/^-?(\d+|0x[\da-f]+)$/i.test(text)) return undefined;
  const value = text[0] === '-' ? -BigInt(text.slice(1)) : BigInt(text);
  const fits = value === BigInt.asIntN(type.bits, value) || value === BigInt.asUintN(type.bits, value);
  return fits ? constants.int(type, value) : undefined;
}

export function constantOfBits({ module: { constants } }: Lifter, type: Type, bits: bigint): Constant {
  if (isBool(type)) return constants.bool(bits !== 0n);
  if (type.kind === 'float') return constants.floatFromBits(type, BigInt.asUintN(type.bits, bits));
  return type.kind === 'int' ? constants.int(type, bits) : unsupported('this constant must be a number');
}

/** The value that the options give this spec constant, if any. */
export function specValueOf(lifter: Lifter, id: Id, type: Type): Constant | undefined {
  const specId = lifter.annotations.value(id, Decoration.SpecId);
  const given = specId === undefined ? undefined : lifter.specValues.get(specId);
  if (given === undefined) return undefined;
  if (typeof given === 'object') return constantOfBits(lifter, type, given.bits);
  const text = Object.is(given, -0) ? '-0' : String(given);
  return parseSpecValue(lifter, type, text) ?? unsupported(`spec constant ${specId} cannot have the value '${text}'`);
}

/** The ids of a composite constant's members. */
export function constituentsOf(lifter: Lifter, at: number, type: Type): Id[] {
  const op = lifter.spirv.opcode(at);
  const count = memberCount(type);
  if (instructionOf(op).name.endsWith('ReplicateEXT')) {
    if (count > MAX_REPLICAS) unsupported(`a replicated constant may have at most ${MAX_REPLICAS} members`);
    return new Array<Id>(Math.max(count, 1)).fill(lifter.spirv.operands(at)[0]);
  }
  const isSpec = op === Op.SpecConstantComposite;
  return continuedOperands(
    lifter,
    at,
    isSpec ? Op.SpecConstantCompositeContinuedINTEL : Op.ConstantCompositeContinuedINTEL,
  );
}
