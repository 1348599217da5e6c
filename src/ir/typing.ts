// The types that operations give, for those whose text and bitcode do not state it.
import { Opcode } from './opcode.ts';
import { unsupported } from './problem.ts';
import { memberCount, memberType, scalarOf, type Type, type TypeTable, type VectorType } from './type.ts';
import type { Value } from './value.ts';

/** Whether an argument, an instruction or a constant may have the type. */
export function isFirstClass(type: Type): boolean {
  return type.kind !== 'void' && type.kind !== 'function' && type.kind !== 'label';
}

/** What an `extractvalue` or `insertvalue` path leads to. */
export function memberAtPath(aggregate: Type, path: readonly number[]): Type {
  if (path.length === 0) unsupported('an index into the aggregate is missing');
  let type = aggregate;
  for (const index of path) {
    if (type.kind !== 'array' && type.kind !== 'struct') unsupported('only an array or a struct can be indexed');
    if (!(index >= 0 && index < memberCount(type))) unsupported(`index ${index} is outside the ${type.kind}`);
    type = memberType(type, index);
  }
  return type;
}

function vectorOf({ type }: Value): VectorType {
  return type.kind === 'vector' ? type : unsupported('the first operand must be a vector');
}

/** A vector of pointers if any operand is a vector. */
function addressType(types: TypeTable, operands: readonly Value[]): Type {
  const base = operands[0].type;
  if (scalarOf(base).kind !== 'pointer') unsupported('the base of getelementptr must be a pointer');
  for (let index = 0; index < operands.length; index++) {
    const { type } = operands[index];
    if (type.kind === 'vector') return types.vector(scalarOf(base), type.length);
  }
  return base;
}

/** Checks only as much as it needs; throws Unsupported. Not for casts, loads, calls, phis or operations without a result. */
export function resultType(types: TypeTable, op: Opcode, operands: readonly Value[], indices: readonly number[]): Type {
  switch (op) {
    case Opcode.ICmp:
    case Opcode.FCmp:
      return types.shapedLike(operands[0].type, types.i1);
    case Opcode.Select:
    case Opcode.AtomicRmw:
      return operands[1].type;
    case Opcode.ExtractElement:
      return vectorOf(operands[0]).element;
    case Opcode.ShuffleVector:
      return types.vector(vectorOf(operands[0]).element, indices.length);
    case Opcode.ExtractValue:
      return memberAtPath(operands[0].type, indices);
    case Opcode.GetElementPtr:
      return addressType(types, operands);
    case Opcode.CmpXchg:
      return types.struct([operands[1].type, types.i1]);
    default:
      return operands[0].type;
  }
}
