// What each operation of `atomicrmw` computes, and the SPIR-V instruction that does it where there is one.
import type { Builder } from '../../ir/builder.ts';
import { AtomicOperation, Opcode, Predicate } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { FLOAT_EXTREMA } from './float.ts';
import type { BinaryBuilder } from './integer.ts';

interface Update {
  /** The new value, from the old one and the operand. */
  readonly compute: BinaryBuilder;
  readonly instruction?: Op;
}

function plain(op: Opcode, instruction?: Op): Update {
  return { compute: (builder, old, operand) => builder.binary(op, old, operand), instruction };
}

function extremum(keepsOld: Predicate, instruction: Op): Update {
  return {
    compute: (builder, old, operand) => builder.select(builder.compare(keepsOld, old, operand), old, operand),
    instruction,
  };
}

function subtractIfEnough(builder: Builder, old: Value, operand: Value, otherwise: Value | 0): Value {
  return builder.select(builder.compare(Predicate.Uge, old, operand), builder.sub(old, operand), otherwise);
}

export const UPDATES: Readonly<Record<AtomicOperation, Update>> = {
  [AtomicOperation.Xchg]: { compute: (_builder, _old, operand) => operand, instruction: Op.AtomicExchange },
  [AtomicOperation.Add]: plain(Opcode.Add, Op.AtomicIAdd),
  [AtomicOperation.Sub]: plain(Opcode.Sub, Op.AtomicISub),
  [AtomicOperation.And]: plain(Opcode.And, Op.AtomicAnd),
  [AtomicOperation.Or]: plain(Opcode.Or, Op.AtomicOr),
  [AtomicOperation.Xor]: plain(Opcode.Xor, Op.AtomicXor),
  [AtomicOperation.Nand]: { compute: (builder, old, operand) => builder.not(builder.and(old, operand)) },
  [AtomicOperation.Max]: extremum(Predicate.Sgt, Op.AtomicSMax),
  [AtomicOperation.Min]: extremum(Predicate.Slt, Op.AtomicSMin),
  [AtomicOperation.UMax]: extremum(Predicate.Ugt, Op.AtomicUMax),
  [AtomicOperation.UMin]: extremum(Predicate.Ult, Op.AtomicUMin),
  [AtomicOperation.UIncWrap]: {
    compute: (builder, old, limit) =>
      builder.select(builder.compare(Predicate.Ult, old, limit), builder.add(old, 1), 0),
  },
  [AtomicOperation.UDecWrap]: {
    compute: (builder, old, limit) => {
      const next = builder.sub(old, 1);
      return builder.select(builder.compare(Predicate.Ult, next, limit), next, limit);
    },
  },
  [AtomicOperation.USubCond]: { compute: (builder, old, operand) => subtractIfEnough(builder, old, operand, old) },
  [AtomicOperation.USubSat]: { compute: (builder, old, operand) => subtractIfEnough(builder, old, operand, 0) },
  [AtomicOperation.FAdd]: plain(Opcode.FAdd, Op.AtomicFAddEXT),
  [AtomicOperation.FSub]: plain(Opcode.FSub),
  [AtomicOperation.FMax]: { compute: FLOAT_EXTREMA.maxnum, instruction: Op.AtomicFMaxEXT },
  [AtomicOperation.FMin]: { compute: FLOAT_EXTREMA.minnum, instruction: Op.AtomicFMinEXT },
  [AtomicOperation.FMaximum]: { compute: FLOAT_EXTREMA.maximum },
  [AtomicOperation.FMinimum]: { compute: FLOAT_EXTREMA.minimum },
  [AtomicOperation.FMaximumNum]: { compute: FLOAT_EXTREMA.maximumnum },
  [AtomicOperation.FMinimumNum]: { compute: FLOAT_EXTREMA.minimumnum },
};

/** For adding, and for minimum and maximum. */
const FLOAT_CAPABILITIES: Readonly<Record<string, readonly Capability[]>> = {
  half: [Capability.AtomicFloat16AddEXT, Capability.AtomicFloat16MinMaxEXT],
  float: [Capability.AtomicFloat32AddEXT, Capability.AtomicFloat32MinMaxEXT],
  double: [Capability.AtomicFloat64AddEXT, Capability.AtomicFloat64MinMaxEXT],
};

/** Whether the target has the atomic instruction for values of the type, wherever the pointer may point. */
export function hasAtomic(environment: TargetEnvironment, op: Op, type: Type, pointer: Value): boolean {
  if (op === Op.AtomicFAddEXT || op === Op.AtomicFMinEXT || op === Op.AtomicFMaxEXT) {
    const adds = op === Op.AtomicFAddEXT;
    const capability = type.kind === 'float' ? FLOAT_CAPABILITIES[type.format]?.[adds ? 0 : 1] : undefined;
    if (capability === undefined || !environment.allowsCapability(capability)) return false;
    const space = addressSpaceOf(pointer.type);
    if (environment.api !== 'vulkan' || (space !== AddressSpace.Local && space !== AddressSpace.Generic)) return true;
    return environment.hasFeature(`shaderSharedFloat${scalarBits(type)}Atomic${adds ? 'Add' : 'MinMax'}`);
  }
  // SPIR-V lets atomics move floats, but Vulkan needs a feature for it and OpenCL drivers know only 32 bits.
  if (type.kind === 'float') return type.bits === 32 && environment.runsKernels;
  return type.kind === 'int' && (type.bits === 32 || type.bits === 64);
}
