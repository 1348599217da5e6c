// SPIR-V cannot stop a work-item. A trap leaves its function instead, and so does each caller that expected no return:
// with `unreachable` there, drivers would delete the path to the trap, its stores and its guard included.
import type { Builder } from '../../ir/builder.ts';
import { Block, type IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Intrinsic, IntrinsicTable } from './intrinsic.ts';

export function leaveFunction(builder: Builder): null {
  const { result } = builder.fn.functionType;
  builder.ret(result.kind === 'void' ? undefined : builder.constants.zero(result));
  return null;
}

export function endsAfterCall({ instructions, terminator }: Block): boolean {
  return terminator.op === Opcode.Unreachable && instructions.at(-2)?.op === Opcode.Call;
}

/** What follows the trap goes to a block that nothing reaches. */
const trap: Intrinsic = [
  '-:*',
  ({ builder }) => {
    leaveFunction(builder);
    builder.enter(new Block());
    return null;
  },
];

export function isTrap(fn: IrFunction | undefined): boolean {
  return fn?.name === 'llvm.trap' || fn?.name === 'llvm.ubsantrap';
}

export const TRAP_INTRINSICS: IntrinsicTable = { trap, ubsantrap: trap };

/** Ends the block. */
export function buildTrap(builder: Builder): void {
  const { module, types } = builder;
  const declared = module.functions.find(({ name }) => name === 'llvm.trap');
  builder.call(declared ?? module.addFunction('llvm.trap', types.function(types.void, [])), []);
  builder.emit(Opcode.Unreachable, types.void, []);
}
