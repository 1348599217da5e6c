// Gives a function's values their locals. Engines allow only so many, so values that never live together share one.
import type { FlowGraph } from '../../../ir/cfg.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, IrFunction } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { forEachInstruction, numberValues } from '../../../ir/rewrite.ts';
import type { WasmType } from './encoding.ts';
import { leavesOf } from './values.ts';

/** `start` and `end` are ids of instructions, and enclose every place where the value lives. */
interface Life {
  readonly value: Instruction;
  readonly home: Block;
  /** The blocks that need it from their start on. */
  readonly neededIn: number[];
  start: number;
  end: number;
}

export class Locals {
  /** Of the locals that follow the parameters. */
  readonly types: WasmType[] = [];
  /** By block id, for the blocks that were asked for: the values that live at its start, with their own blocks. */
  readonly liveAt = new Map<number, Pick<Life, 'value' | 'home'>[]>();
  readonly #first: number;
  readonly #numbers = new Map<Instruction, number[]>();

  constructor(
    fn: IrFunction,
    graph: FlowGraph,
    first: number,
    isHeld: (value: Instruction) => boolean,
    asked: Block[],
  ) {
    this.#first = first;
    for (const { id } of asked) this.liveAt.set(id, []);
    const lives = livesIn(fn, isHeld);
    const visited: (Life | undefined)[] = fn.blocks.map(() => undefined);
    for (const life of lives) {
      // The loop also meets what it adds.
      for (const id of life.neededIn) {
        if (id === life.home.id || visited[id] === life) continue;
        visited[id] = life;
        this.liveAt.get(id)?.push(life);
        extend(life, fn.blocks[id].instructions[0]);
        for (const from of graph.predecessors[id]) {
          extend(life, fn.blocks[from].terminator);
          life.neededIn.push(from);
        }
      }
      life.neededIn.length = 0;
    }
    this.#assign(lives);
  }

  /** One for each of its leaves; undefined for a value that is not held. */
  of(value: Instruction): readonly number[] | undefined {
    return this.#numbers.get(value);
  }

  add(type: WasmType): number {
    return this.#first + this.types.push(type) - 1;
  }

  #assign(lives: readonly Life[]): void {
    const free: Record<WasmType, number[]> = { i32: [], i64: [], f32: [], f64: [] };
    const byEnd = lives.toSorted((a, b) => a.end - b.end);
    let ended = 0;
    for (const { value, start } of lives.toSorted((a, b) => a.start - b.start)) {
      for (; byEnd[ended].end < start; ended++) {
        for (const local of this.of(byEnd[ended].value) ?? []) free[this.types[local - this.#first]].push(local);
      }
      this.#numbers.set(
        value,
        leavesOf(value.type).map((type) => free[type].pop() ?? this.add(type)),
      );
    }
  }
}

function extend(life: Life, { id }: Instruction): void {
  life.start = Math.min(life.start, id);
  life.end = Math.max(life.end, id);
}

/** With their direct uses. A phi is set, and its operand is used, at the end of each block that leads to it. */
function livesIn(fn: IrFunction, isHeld: (value: Instruction) => boolean): Life[] {
  numberValues(fn);
  const lives = new Map<Instruction, Life>();
  forEachInstruction(fn, (value, home) => {
    if (isHeld(value)) lives.set(value, { value, home, neededIn: [], start: value.id, end: value.id });
  });
  forEachInstruction(fn, (user, block) => {
    const isPhi = user.op === Opcode.Phi;
    if (isPhi) extend(lives.get(user) as Life, block.instructions[0]);
    user.operands.forEach((operand, index) => {
      const place = isPhi ? user.targets[index] : block;
      if (isPhi) extend(lives.get(user) as Life, place.terminator);
      const life = operand.kind === 'instruction' && lives.get(operand);
      if (!life) return;
      extend(life, isPhi ? place.terminator : user);
      life.neededIn.push(place.id);
    });
  });
  return [...lives.values()];
}
