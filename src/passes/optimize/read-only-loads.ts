// Marks the loads from a `restrict` buffer that the kernel only reads. As with constant memory, no store or barrier
// stands in the way of reusing, hoisting or merging such a load.
import { INVARIANT_LOAD, isPlainAccess } from '../../analysis/accesses.ts';
import { derivesPointer } from '../../analysis/address-spaces.ts';
import { memoryOf, objectOf } from '../../analysis/objects.ts';
import { metadataNode } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

function mayBeReadOnly(argument: Value): boolean {
  if (argument.kind !== 'argument' || argument.type.kind !== 'pointer') return false;
  return argument.attributes.has('noalias') && memoryOf(argument, true) === AddressSpace.Global;
}

export function markReadOnlyLoads(fn: IrFunction): void {
  const loads = new Map<Value, Instruction[]>(fn.arguments.filter(mayBeReadOnly).map((argument) => [argument, []]));
  if (!fn.isKernel || loads.size === 0) return;
  forEachInstruction(fn, (user) => {
    for (const operand of user.operands) {
      if (operand.type.kind !== 'pointer' || user.op === Opcode.ICmp) continue;
      const object = objectOf(operand);
      if (user.op === Opcode.Load && isPlainAccess(user)) loads.get(object)?.push(user);
      else if (!derivesPointer(user) || objectOf(user) !== object) loads.delete(object);
    }
  });
  const mark = metadataNode([]);
  for (const load of [...loads.values()].flat()) load.metadata = new Map(load.metadata).set(INVARIANT_LOAD, mark);
}
