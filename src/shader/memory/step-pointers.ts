// Gives each address that moves by a constant in a loop a counter of its own. When a driver then unrolls the loop,
// the copies' addresses are a constant apart, where it would otherwise widen and scale each index.
import { addressOperand, isPlainAccess } from '../../analysis/accesses.ts';
import { Addresses, type Line, Widening } from '../../analysis/addresses.ts';
import { unrollingOf } from '../../analysis/loop-hints.ts';
import { type SimpleLoop, simpleLoopsOf } from '../../analysis/simple-loops.ts';
import { strideOf } from '../../analysis/strides.ts';
import { Builder } from '../../ir/builder.ts';
import { phisOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { LoopControl } from '../../spirv/enums.generated.ts';
import { isInBuffer } from './access-runs.ts';

/** Each takes two registers. */
const MAX_POINTERS = 6;

/** It is worked out in 64 bits, since an index may overflow in a round that makes no access. */
function firstAddress(builder: Builder, loop: SimpleLoop, { base, terms }: Line): Value {
  const { types } = builder;
  return terms.reduce((pointer, { value, widening, scale }) => {
    const first = loop.defines(value) ? loop.initial(value) : value;
    const bytes = builder.mul(builder.resize(first, types.i64, widening !== Widening.Unsigned), scale);
    return builder.offsetPointer(pointer, bytes);
  }, base);
}

function addCounter(builder: Builder, loop: SimpleLoop, line: Line, stride: number): Instruction {
  const { header, before, latch } = loop;
  const first = builder.insertAt(before, -1, () => firstAddress(builder, loop, line));
  const phi = builder.insertAt(header, phisOf(header).length, () => builder.phi(first.type, [first], [before, latch]));
  phi.operands.push(builder.insertAt(latch, -1, () => builder.offsetPointer(phi, stride)));
  return phi;
}

function stepIn(builder: Builder, loop: SimpleLoop, addresses: Addresses): void {
  const counters = new Map<Line, Instruction>();
  for (const block of loop.blocks) {
    for (const access of block.instructions.filter(isPlainAccess)) {
      const at = addressOperand(access);
      const { line, offset } = addresses.of(access.operands[at]);
      const stride = isInBuffer(line) ? strideOf(loop, line) : undefined;
      if (!stride || (!counters.has(line) && counters.size === MAX_POINTERS)) continue;
      builder.origin = access;
      const counter = counters.get(line) ?? addCounter(builder, loop, line, stride);
      counters.set(line, counter);
      access.operands[at] = builder.insertAt(block, block.instructions.indexOf(access), () =>
        builder.cast(Opcode.AddrSpaceCast, builder.offsetPointer(counter, offset), access.operands[at].type),
      );
    }
  }
}

/** A driver unrolls no loop that is longer. */
const LARGEST_LOOP = 400;

export function stepPointers(module: Module, fn: IrFunction): void {
  for (const loop of simpleLoopsOf(fn)) {
    if (loop.isInnermost && loop.size <= LARGEST_LOOP && unrollingOf(loop.latch) !== LoopControl.DontUnroll)
      stepIn(new Builder(module, fn), loop, new Addresses(fn, module.layout));
  }
}
