// Keeps the values that are live where a kernel is cut.
import type { Builder } from '../../ir/builder.ts';
import { predecessorsOf } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Register, Registers } from './registers.ts';

/** A cut: `before` has one successor, `after`, which has no other predecessor. */
export interface Stop {
  readonly before: Block;
  readonly after: Block;
}

interface Use {
  readonly user: Instruction;
  readonly index: number;
  /** For a phi, the block that the value comes from. */
  readonly block: Block;
}

interface Definition {
  readonly home: Block;
  /** Those outside its own block. */
  readonly uses: Use[];
}

/** The entry block runs before the loop, so its values need no carrying. */
function definitionsOf(fn: IrFunction): Map<Value, Definition> {
  const definitions = new Map<Value, Definition>();
  forEachInstruction(fn, (instruction, home) => {
    if (home !== fn.blocks[0]) definitions.set(instruction, { home, uses: [] });
  });
  forEachInstruction(fn, (user, own) => {
    user.operands.forEach((operand, index) => {
      const block = user.op === Opcode.Phi ? user.targets[index] : own;
      const definition = definitions.get(operand);
      if (definition && definition.home !== block) definition.uses.push({ user, index, block });
    });
  });
  return definitions;
}

/** The blocks at whose start the value is live. */
function liveBlocks({ home, uses }: Definition, predecessors: readonly Block[][]): Set<Block> {
  const live = new Set(uses.map(({ block }) => block));
  for (const { id } of live) for (const from of predecessors[id]) if (from !== home) live.add(from);
  return live;
}

/** Numbers that are never live at the same stop share a register, so the loop carries no more than one stop needs. */
class Slots {
  private readonly registers: Registers;
  private readonly shared: { register: Register; taken: Set<Stop> }[] = [];

  constructor(registers: Registers) {
    this.registers = registers;
  }

  /** A pointer keeps a register to itself, so that it can still be traced to what it points into. */
  take({ type }: Value, stops: readonly Stop[]): Register {
    if (!['int', 'float'].includes(scalarOf(type).kind)) return this.registers.add(type);
    let slot = this.shared.find(
      ({ register, taken }) => register.type === type && !stops.some((stop) => taken.has(stop)),
    );
    if (!slot) {
      slot = { register: this.registers.add(type), taken: new Set() };
      this.shared.push(slot);
    }
    for (const stop of stops) slot.taken.add(stop);
    return slot.register;
  }
}

/** Builds code in front of the block's instruction number `index`. */
function insertAt<Result>(builder: Builder, block: Block, index: number, build: () => Result): Result {
  const rest = block.instructions.splice(index);
  builder.block = block;
  const result = build();
  block.instructions = block.instructions.concat(rest);
  return result;
}

/** Afterwards no value is used beyond a stop: each is saved before it, and read back after. */
export function carryValues(builder: Builder, stops: readonly Stop[], registers: Registers): void {
  const predecessors = predecessorsOf(builder.fn);
  const slots = new Slots(registers);
  const atEnd = <Result>(block: Block, build: () => Result): Result =>
    insertAt(builder, block, block.instructions.length - 1, build);
  for (const [value, definition] of definitionsOf(builder.fn)) {
    const live = liveBlocks(definition, predecessors);
    const crossed = stops.filter(({ after }) => live.has(after));
    if (crossed.length === 0) continue;
    const current = registers.add(value.type);
    atEnd(definition.home, () => current.write(builder, value));
    for (const { user, index, block } of definition.uses) {
      const place = user.op === Opcode.Phi ? block.instructions.length - 1 : block.instructions.indexOf(user);
      user.operands = user.operands.with(
        index,
        insertAt(builder, block, place, () => current.read(builder)),
      );
    }
    const slot = slots.take(value, crossed);
    for (const { before, after } of crossed) {
      atEnd(before, () => slot.write(builder, current.read(builder)));
      insertAt(builder, after, 0, () => current.write(builder, slot.read(builder)));
    }
  }
}
