// PTX's `atom` and `red`, as LLVM's atomic instructions.
import { AtomicOperation, Opcode } from '../../../ir/opcode.ts';
import type { Value } from '../../../ir/value.ts';
import { atomicityOf, dropCacheHints, spaceOf, vectorLengthOf } from './memory.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { sizeInBits } from './types.ts';

const FOR_UNSIGNED = {
  exch: AtomicOperation.Xchg,
  add: AtomicOperation.Add,
  and: AtomicOperation.And,
  or: AtomicOperation.Or,
  xor: AtomicOperation.Xor,
  inc: AtomicOperation.UIncWrap,
  dec: AtomicOperation.UDecWrap,
  min: AtomicOperation.UMin,
  max: AtomicOperation.UMax,
};
const FOR_SIGNED = { ...FOR_UNSIGNED, min: AtomicOperation.Min, max: AtomicOperation.Max };
const FOR_FLOATS = { add: AtomicOperation.FAdd, min: AtomicOperation.FMin, max: AtomicOperation.FMax };

function compareAndSwap(op: Operation, pointer: Value): Value {
  const { builder } = op;
  const { ir } = op.type(/^[bsu](16|32|64)$/);
  const type = builder.types.struct([ir, builder.types.i1]);
  const swap = builder.emit(Opcode.CmpXchg, type, [pointer, op.value(1, ir), op.value(2, ir)]);
  swap.align = sizeInBits(builder, ir) / 8;
  swap.atomic = atomicityOf(op);
  return builder.extract(swap, 0);
}

/** A vector is updated element by element, which is all that PTX promises. */
function update(op: Operation): Value | Value[] {
  const { builder } = op;
  const pointer = op.pointer(0, spaceOf(op));
  dropCacheHints(op);
  if (op.has('cas')) return compareAndSwap(op, pointer);
  const { ir, isFloat, isSigned } = op.type(/^([bsu](16|32|64)|b?f16(x2)?|f32|f64)$/);
  const operation = op.lookUp(isFloat ? FOR_FLOATS : isSigned ? FOR_SIGNED : FOR_UNSIGNED);
  const bytes = sizeInBits(builder, ir) / 8;
  const atomic = atomicityOf(op);
  op.has('noftz');
  return op.items(1, vectorLengthOf(op), ir).map((value, index) => {
    const element = builder.offsetPointer(pointer, index * bytes);
    const instruction = builder.emit(Opcode.AtomicRmw, ir, [element, value], operation);
    instruction.align = bytes;
    instruction.atomic = { ...atomic, failureOrdering: atomic.ordering };
    return instruction;
  });
}

export const ATOMIC_READS: InstructionTable = { atom: update };
export const ATOMIC_COMMANDS: InstructionTable = { red: update };
