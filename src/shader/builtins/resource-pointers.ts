// Vulkan has no pointer that may reach either of two bound buffers. Such a pointer becomes one for each buffer and a
// number that says which counts, and each access branches on that.
import { isAddressStep } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildSwitch } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { removeDeadCode } from '../../passes/optimize/dead-code.ts';
import { ShaderSpace } from '../shader-module.ts';

interface Split {
  /** The buffer's place among all that the function names. */
  readonly which: Value;
  readonly pointers: ReadonlyMap<Value, Value>;
}

function isBuffer(value: Value): boolean {
  const space = value.kind === 'variable' ? value.type.addressSpace : undefined;
  return space === ShaderSpace.StorageBuffer || space === ShaderSpace.Uniform;
}

function derives(instruction: Instruction): boolean {
  const { op, type } = instruction;
  return type.kind === 'pointer' && (op === Opcode.Phi || op === Opcode.Select || isAddressStep(instruction));
}

/** For each pointer into bound buffers, those that it may reach. */
function buffersReached(fn: IrFunction): Map<Value, Set<Value>> {
  const reached = new Map<Value, Set<Value>>();
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    forEachInstruction(fn, (instruction) => {
      for (const buffer of instruction.operands.filter(isBuffer)) reached.set(buffer, new Set([buffer]));
      if (!derives(instruction)) return;
      const buffers = new Set(instruction.operands.flatMap((operand) => [...(reached.get(operand) ?? [])]));
      if (buffers.size === (reached.get(instruction)?.size ?? 0)) return;
      reached.set(instruction, buffers);
      hasGrown = true;
    });
  }
  return reached;
}

class Separation {
  private readonly module: Module;
  private readonly reached: ReadonlyMap<Value, ReadonlySet<Value>>;
  private readonly buffers: readonly Value[];
  private readonly splits = new Map<Value, Split>();
  private readonly phis: Instruction[] = [];

  constructor(module: Module, reached: ReadonlyMap<Value, ReadonlySet<Value>>) {
    this.module = module;
    this.reached = reached;
    this.buffers = [...reached.keys()].filter(isBuffer);
  }

  rewrite(instruction: Instruction, builder: Builder): Value | null | undefined {
    if (!instruction.operands.some((operand) => this.isMixed(operand)) && !this.isMixed(instruction)) return undefined;
    if (!derives(instruction)) return this.use(instruction, instruction.operands, builder)[0] ?? null;
    this.splits.set(instruction, this.split(instruction, builder));
    // It is dead, and stays until then so that its block's phis are kept up to date.
    return undefined;
  }

  /** Their operands may come from later blocks. */
  completePhis(): void {
    for (const phi of this.phis) {
      const { which, pointers } = this.splits.get(phi) as Split;
      (which as Instruction).operands = phi.operands.map((operand) => this.whichOf(operand));
      for (const [buffer, pointer] of pointers) {
        const other = this.module.constants.poison(phi.type);
        (pointer as Instruction).operands = phi.operands.map((operand) => this.pointerInto(buffer, operand) ?? other);
      }
    }
  }

  private isMixed(value: Value): boolean {
    return (this.reached.get(value)?.size ?? 0) > 1;
  }

  private whichOf(pointer: Value): Value {
    const [only] = this.reached.get(pointer) ?? [];
    return this.splits.get(pointer)?.which ?? this.module.constants.i32(this.buffers.indexOf(only));
  }

  private pointerInto(buffer: Value, pointer: Value): Value | undefined {
    return this.reached.get(pointer)?.has(buffer)
      ? (this.splits.get(pointer)?.pointers.get(buffer) ?? pointer)
      : undefined;
  }

  private split(pointer: Instruction, builder: Builder): Split {
    const { op, type, operands, targets } = pointer;
    const each = (make: (buffer: Value) => Value): Map<Value, Value> =>
      new Map([...(this.reached.get(pointer) ?? [])].map((buffer) => [buffer, make(buffer)]));
    if (op === Opcode.Phi) {
      this.phis.push(pointer);
      return {
        which: builder.phi(builder.types.i32, [], targets),
        pointers: each(() => builder.phi(type, [], targets)),
      };
    }
    if (op !== Opcode.Select) {
      const step = (buffer: Value): Value =>
        builder.append(pointer.copy(type, [this.pointerInto(buffer, operands[0]) as Value, ...operands.slice(1)]));
      return { which: this.whichOf(operands[0]), pointers: each(step) };
    }
    const [condition, ...sides] = operands;
    const choose = (buffer: Value): Value => {
      const [first, second = first] = sides.flatMap((side) => this.pointerInto(buffer, side) ?? []);
      return builder.select(condition, first, second);
    };
    return { which: builder.select(condition, this.whichOf(sides[0]), this.whichOf(sides[1])), pointers: each(choose) };
  }

  private use(user: Instruction, operands: readonly Value[], builder: Builder): Value[] {
    const open = operands.find((operand) => this.isMixed(operand));
    if (!open) {
      const result = builder.append(user.copy(user.type, [...operands]));
      return user.type.kind === 'void' ? [] : [result];
    }
    const { which, pointers } = this.splits.get(open) as Split;
    const cases = [...pointers].map(([buffer, pointer]) => ({
      key: this.buffers.indexOf(buffer),
      build: (): Value[] =>
        this.use(
          user,
          operands.map((operand) => (operand === open ? pointer : operand)),
          builder,
        ),
    }));
    return buildSwitch(builder, which, cases);
  }
}

export function separateBufferPointers(module: Module, fn: IrFunction): void {
  const reached = buffersReached(fn);
  if ([...reached.values()].every(({ size }) => size === 1)) return;
  const separation = new Separation(module, reached);
  rewriteFunction(module, fn, (instruction, builder) => separation.rewrite(instruction, builder));
  separation.completePhis();
  removeDeadCode(fn);
}
