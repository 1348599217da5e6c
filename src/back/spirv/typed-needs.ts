// Capabilities that depend on the types of an instruction's operands, which the grammar does not show.
import type { Instruction } from '../../ir/instruction.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import { Capability, Op, OpClass } from '../../spirv/enums.generated.ts';
import type { GrammarEntry } from '../../spirv/grammar.ts';
import type { Needs } from '../../spirv/needs.ts';

type ByWidth = Readonly<Record<number, Capability>>;

const FLOAT_ADD: ByWidth = {
  16: Capability.AtomicFloat16AddEXT,
  32: Capability.AtomicFloat32AddEXT,
  64: Capability.AtomicFloat64AddEXT,
};

const FLOAT_MIN_MAX: ByWidth = {
  16: Capability.AtomicFloat16MinMaxEXT,
  32: Capability.AtomicFloat32MinMaxEXT,
  64: Capability.AtomicFloat64MinMaxEXT,
};

function atomicCapability(op: Op, type: Type): Capability | undefined {
  if (op === Op.AtomicFAddEXT) return FLOAT_ADD[scalarBits(type)];
  if (op === Op.AtomicFMinEXT || op === Op.AtomicFMaxEXT) return FLOAT_MIN_MAX[scalarBits(type)];
  return type.kind === 'int' && type.bits === 64 ? Capability.Int64Atomics : undefined;
}

function dotProductCapability(input: Type): Capability {
  if (input.kind !== 'vector') return Capability.DotProductInput4x8BitPacked;
  const isFourBytes = laneCount(input) === 4 && scalarBits(input) === 8;
  return isFourBytes ? Capability.DotProductInput4x8Bit : Capability.DotProductInputAll;
}

function capabilityFor({ subop, type, operands }: Instruction, entry: GrammarEntry): Capability | undefined {
  if (entry.class === OpClass.Atomic)
    return atomicCapability(subop, subop === Op.AtomicStore ? operands[3].type : type);
  if (subop >= Op.SDot && subop <= Op.SUDotAccSat) return dotProductCapability(operands[0].type);
  const scalar = scalarOf(type);
  const isBfloat = scalar.kind === 'float' && scalar.format === 'bfloat';
  return subop === Op.Dot && isBfloat ? Capability.BFloat16DotProductKHR : undefined;
}

/** Call it before the instruction is written, so that the right one of the grammar's alternatives is there. */
export function requireForOperandTypes(needs: Needs, instruction: Instruction, entry: GrammarEntry): void {
  const capability = capabilityFor(instruction, entry);
  if (capability !== undefined) needs.requireCapability(capability, `${entry.name} on this type`);
}
