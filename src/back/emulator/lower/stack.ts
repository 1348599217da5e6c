// Variables of functions that are not inlined, and arrays of a run-time length, go on the work-item's stack.
// Afterwards only kernels have allocas, each of a fixed size.
import { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Block, GlobalVariable, type IrFunction, type Module } from '../../../ir/module.ts';
import { Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { rewriteFunction, someInstruction } from '../../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { callHost, inRecord } from '../host-calls.ts';
import { Fault, Item } from '../machine.ts';
import { STACK } from '../variables.ts';

const STACK_BYTES = 1 << 16;
const STACK_ALIGNMENT = 128;
const FRAME_EDGES = opcodeSet(Opcode.Alloca, Opcode.Ret);

function stackOf(module: Module): GlobalVariable {
  const { types } = module;
  const known = module.variables.find(({ name }) => name === STACK);
  if (known) return known;
  const stack = new GlobalVariable(STACK, types.pointer(AddressSpace.Private), types.array(types.i8, STACK_BYTES));
  stack.align = STACK_ALIGNMENT;
  module.variables.push(stack);
  return stack;
}

/** Gives the offset of the bytes. */
function reserve(builder: Builder, bytes: Value, align: number): Value {
  const { i32, i64 } = builder.types;
  const counter = inRecord(builder, Item.StackUsed);
  const start = builder.and(builder.add(builder.resize(builder.load(i32, counter), i64), align - 1), -align);
  const end = builder.add(start, bytes);
  const overflows = builder.compare(Predicate.Ugt, end, STACK_BYTES);
  callHost(builder, 'fault', builder.types.void, [overflows, Fault.StackOverflow]);
  builder.store(builder.resize(end, i32), counter);
  return start;
}

/** Every call takes some room, so that endless recursion ends in a finding before it fills the engine's own stack. */
const CALL_BYTES = 32;

export function moveToStack(module: Module, fn: IrFunction): void {
  const { types, constants, layout } = module;
  const moves = ({ op, operands }: Instruction): boolean =>
    op === Opcode.Alloca && (!fn.isKernel || operands[0].kind !== 'int');
  if (fn.isKernel && !someInstruction(fn, moves)) return;
  const prologue = new Builder(module, fn);
  prologue.block = new Block();
  prologue.origin = fn.blocks[0].instructions.find(({ location }) => location) ?? fn.blocks[0].terminator;
  const usedBefore = prologue.load(types.i32, inRecord(prologue, Item.StackUsed));
  reserve(prologue, constants.int(types.i64, CALL_BYTES), 1);
  rewriteFunction(
    module,
    fn,
    (instruction, builder) => {
      if (instruction.op === Opcode.Ret) builder.store(usedBefore, inRecord(builder, Item.StackUsed));
      if (!moves(instruction)) return undefined;
      const count = builder.resize(instruction.operands[0], types.i64);
      const bytes = builder.mul(count, layout.sizeOf(instruction.elementType as Type));
      return builder.offsetPointer(stackOf(module), reserve(builder, bytes, instruction.align || 1));
    },
    FRAME_EDGES,
  );
  fn.blocks[0].instructions = [...prologue.block.instructions, ...fn.blocks[0].instructions];
}
