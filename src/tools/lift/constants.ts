// SPIR-V's constants as the IR's. A spec constant takes the value that was asked for, or its default.

import type { Constant } from '../../ir/constant.ts';
import { unsupported } from '../../ir/problem.ts';
import { isAggregate, memberCount, memberType, type Type } from '../../ir/type.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { LIMITS } from '../../support/limits.ts';
import { constantOfBits, constituentsOf, specValueOf } from './constant-parts.ts';
import type { Lifter } from './lifter.ts';
import { evaluateSpecConstantOp } from './spec-operations.ts';
import { isSized } from './types.ts';

function fromWords(lifter: Lifter, type: Type, words: Uint32Array): Constant {
  const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
  return constantOfBits(lifter, type, bits);
}

function composite(lifter: Lifter, at: number, type: Type): Constant {
  const members = constituentsOf(lifter, at, type).map((id) => lifter.constant(id));
  const fits = members.length === memberCount(type) && (isAggregate(type) || type.kind === 'vector');
  if (!fits || members.some((member, index) => member.type !== memberType(type, index))) {
    unsupported('the members of this constant do not fit its type');
  }
  return lifter.module.constants.composite(type, members);
}

/** Undefined for a constant that LLVM cannot write as one: functions make it by a call. */
function constantAt(lifter: Lifter, at: number, type: Type): Constant | undefined {
  const { spirv, module } = lifter;
  const op = spirv.opcode(at);
  const given = lifter.isSpecConstant(spirv.resultId(at)) ? specValueOf(lifter, spirv.resultId(at), type) : undefined;
  switch (op) {
    case Op.ConstantTrue:
    case Op.SpecConstantTrue:
    case Op.ConstantFalse:
    case Op.SpecConstantFalse:
      return given ?? module.constants.bool(op === Op.ConstantTrue || op === Op.SpecConstantTrue);
    case Op.Constant:
    case Op.SpecConstant:
      return given ?? fromWords(lifter, type, spirv.operands(at));
    case Op.ConstantNull:
      return type.kind === 'target' && /Matrix/.test(type.name) ? undefined : module.constants.zero(type);
    case Op.Undef:
      return module.constants.undef(type);
    case Op.PoisonKHR:
      return module.constants.poison(type);
    case Op.ConstantComposite:
    case Op.SpecConstantComposite:
    case Op.ConstantCompositeReplicateEXT:
    case Op.SpecConstantCompositeReplicateEXT:
      return type.kind === 'target' ? undefined : composite(lifter, at, type);
    case Op.SpecConstantOp:
      return evaluateSpecConstantOp(lifter, at);
    case Op.ConstantFunctionPointerINTEL:
      return lifter.constant(spirv.operands(at)[0]);
    default:
      return undefined;
  }
}

/** `size` counts shared parts at each use. */
interface Extent {
  readonly depth: number;
  readonly size: number;
}

const SCALAR: Extent = { depth: 0, size: 1 };

export class ConstantLifter {
  private readonly lifter: Lifter;
  private readonly extents = new Map<Constant, Extent>();

  constructor(lifter: Lifter) {
    this.lifter = lifter;
  }

  lift(at: number): void {
    const { lifter } = this;
    const id = lifter.spirv.resultId(at);
    if (id === 0) return;
    const type = lifter.type(lifter.spirv.resultType(at));
    if (!isSized(type)) unsupported('a constant cannot have this type');
    const constant = constantAt(lifter, at, type);
    if (!constant) return;
    if (constant.type !== type) unsupported('this constant does not have its result type');
    const { depth, size } = this.extentOf(constant);
    if (depth > LIMITS.nesting) unsupported(`constants nest more than ${LIMITS.nesting} deep`);
    if (size > LIMITS.constantParts) unsupported(`a constant has more than ${LIMITS.constantParts} parts`);
    lifter.values[id] = constant;
  }

  /** One instruction adds only a few levels to constants whose extent is known. */
  private extentOf(constant: Constant): Extent {
    if (constant.kind !== 'composite' && constant.kind !== 'expression') return SCALAR;
    const known = this.extents.get(constant);
    if (known) return known;
    const extent = { depth: 1, size: 1 };
    for (const part of constant.kind === 'composite' ? constant.elements : constant.operands) {
      const { depth, size } = this.extentOf(part);
      extent.depth = Math.max(extent.depth, depth + 1);
      extent.size += size;
    }
    this.extents.set(constant, extent);
    return extent;
  }
}
