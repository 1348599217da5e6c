// The rounds of a kernel that is cut. A barrier or a work-group function completes once every work-item waits at one
// or has left, and the kernel ends once all have left.
import type { Builder } from '../../ir/builder.ts';
import { buildIf } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import { reductionOf } from '../builtins/reductions.ts';
import { buildBarrier } from '../builtins/work-groups.ts';
import type { Protocol } from './cut.ts';
import { WARP_STORAGE } from './exchange.ts';
import { type Point, Wait } from './points.ts';
import type { Register, Registers } from './registers.ts';
import { type WarpMeeting, waitsFor } from './warp-meeting.ts';

/** The words that a work-group shares. The first two hold the last round in which that was true of some work-item. */
enum Notice {
  IsInKernel,
  IsBusy,
  /** Of the point at which work-items wait for the group. */
  Position,
}

export const NOTICE_COUNT = 3;

/** A work-group function, which all work-items carry out for those that wait at it. */
interface Collective {
  readonly operands: readonly (Register | undefined)[];
  readonly result: Register | undefined;
}

function storageOf(instruction: Instruction): number {
  const semantics = instruction.operands[2];
  const isKnown =
    instruction.op === Opcode.Spirv && instruction.subop === Op.ControlBarrier && semantics.kind === 'int';
  return isKnown ? semantics.signed & (WARP_STORAGE | MemorySemantics.ImageMemory) : WARP_STORAGE;
}

export class GroupMeeting implements Protocol {
  private readonly points: ReadonlyMap<Instruction, Point>;
  private readonly notices: Value;
  private readonly index: Value;
  private readonly warps: WarpMeeting | undefined;
  private readonly registers: Registers;
  private readonly own: Readonly<Record<'wait' | 'position' | 'round', Register>>;
  private readonly collectives = new Map<Instruction, Collective>();

  /** `notices` is local memory for `NOTICE_COUNT` words, and `index` is the work-item's number. */
  constructor(parts: {
    module: Module;
    points: ReadonlyMap<Instruction, Point>;
    notices: Value;
    index: Value;
    warps: WarpMeeting | undefined;
    registers: Registers;
  }) {
    const { registers } = parts;
    const { i32 } = parts.module.types;
    this.points = parts.points;
    this.notices = parts.notices;
    this.index = parts.index;
    this.warps = parts.warps;
    this.registers = registers;
    this.own = { wait: registers.add(i32), position: registers.add(i32), round: registers.add(i32) };
  }

  start(builder: Builder): void {
    buildIf(builder, builder.compare(Predicate.Eq, this.index, 0), () => {
      for (const notice of [Notice.IsInKernel, Notice.IsBusy]) this.post(builder, notice, builder.constants.i32(0));
    });
    buildBarrier(builder, MemorySemantics.WorkgroupMemory);
  }

  arrive(builder: Builder, instruction: Instruction): void {
    const point = this.points.get(instruction) as Point;
    this.own.wait.write(builder, point.wait);
    if (point.wait !== Wait.Group) {
      this.warps?.arrive(builder, instruction, point);
      return;
    }
    this.own.position.write(builder, point.position);
    if (instruction.subop === Op.ControlBarrier) return;
    const { operands, type } = instruction;
    const kept = operands.map((operand) =>
      operand.kind === 'instruction' ? this.registers.add(operand.type) : undefined,
    );
    for (const [index, register] of kept.entries()) register?.write(builder, operands[index]);
    this.collectives.set(instruction, {
      operands: kept,
      result: type.kind === 'void' ? undefined : this.registers.add(type),
    });
  }

  leave(builder: Builder): void {
    this.own.wait.write(builder, Wait.End);
  }

  resume(builder: Builder, instruction: Instruction): Value | null {
    if (instruction.op === Opcode.Warp) return this.warps?.result(builder, instruction) ?? null;
    return this.collectives.get(instruction)?.result?.read(builder) ?? null;
  }

  meet(builder: Builder, ran: Value): { goesOn: Value; again: Value } {
    const { own, warps, collectives } = this;
    const wait = own.wait.read(builder);
    const round = builder.add(own.round.read(builder), 1);
    const waitsForGroup = waitsFor(builder, wait, Wait.Group);
    own.round.write(builder, round);
    warps?.announce(builder, wait, ran);
    buildIf(builder, builder.not(waitsFor(builder, wait, Wait.End)), () =>
      this.post(builder, Notice.IsInKernel, round),
    );
    const isBusy = warps ? builder.not(waitsFor(builder, wait, Wait.End | Wait.Group)) : builder.constants.bool(false);
    buildIf(builder, isBusy, () => this.post(builder, Notice.IsBusy, round));
    if (collectives.size > 0)
      buildIf(builder, waitsForGroup, () => this.post(builder, Notice.Position, own.position.read(builder)));
    const storage = [...this.points.keys()].reduce(
      (all, point) => all | storageOf(point),
      MemorySemantics.WorkgroupMemory,
    );
    buildBarrier(builder, storage);

    const isWarpDone = warps?.decide(builder, wait) ?? builder.constants.bool(false);
    const again = builder.compare(Predicate.Eq, this.read(builder, Notice.IsInKernel), round);
    const isGroupDone = builder.and(again, builder.compare(Predicate.Ne, this.read(builder, Notice.IsBusy), round));
    const position = this.read(builder, Notice.Position);
    buildBarrier(builder, MemorySemantics.WorkgroupMemory);

    for (const [instruction, collective] of collectives) {
      const isDue = builder.compare(Predicate.Eq, position, (this.points.get(instruction) as Point).position);
      buildIf(builder, builder.and(isGroupDone, isDue), () =>
        this.carryOut(builder, instruction, collective, waitsForGroup),
      );
    }
    const isWaitOver = builder.or(waitsFor(builder, wait, Wait.Round), builder.and(waitsForGroup, isGroupDone));
    return { goesOn: builder.or(isWarpDone, isWaitOver), again };
  }

  /** A work-item that has left adds nothing to a reduction. */
  private carryOut(builder: Builder, instruction: Instruction, collective: Collective, takesPart: Value): void {
    const operands = instruction.operands.map((operand, index) => collective.operands[index]?.read(builder) ?? operand);
    const last = operands[operands.length - 1];
    const identity = reductionOf(instruction.subop)?.identity(builder, last.type);
    if (identity) operands[operands.length - 1] = builder.select(takesPart, last, identity);
    const result = builder.append(instruction.copy(instruction.type, operands));
    collective.result?.write(builder, result);
  }

  /** Atomic, since many work-items write the same word at once. */
  private post(builder: Builder, notice: Notice, value: Value): void {
    const word = builder.gep(value.type, this.notices, [notice]);
    builder.spirv(Op.AtomicExchange, value.type, [word, Scope.Workgroup, MemorySemantics.Relaxed, value]);
  }

  private read(builder: Builder, notice: Notice): Value {
    const { i32 } = builder.types;
    return builder.load(i32, builder.gep(i32, this.notices, [notice]));
  }
}
