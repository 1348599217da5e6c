// Decides, in each round of a kernel that is cut, which lanes' warp operations are complete. Every lane writes what it
// waits for into local memory, and after a barrier reads what the others of its warp wait for.
import type { Builder } from '../../ir/builder.ts';
import { buildIf } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Predicate } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { WarpOperation } from '../../ir/warp.ts';
import { LaneArray, lanesFound, type Scratch, scanLanes } from './exchange.ts';
import { isEmpty, type Lanes } from './lanes.ts';
import { type Point, Wait } from './points.ts';
import type { Register, Registers } from './registers.ts';

/** Beside the bits of `Wait`: the lane has just come to its point. */
const MOVED = Wait.End << 1;

export function waitsFor(builder: Builder, state: Value, waits: number): Value {
  return builder.compare(Predicate.Ne, builder.and(state, waits), 0);
}

export class WarpMeeting {
  private readonly lanes: Lanes;
  /** A key is the mask that a lane waits for, or else its position. Lanes that wait alike with one key are peers. */
  private readonly shared: Readonly<Record<'states' | 'keys' | 'values', LaneArray>>;
  private readonly request: Readonly<Record<'key' | 'value' | 'source', Register>>;
  private readonly answer: Readonly<Record<'isComplete' | 'peers' | 'same' | 'taken', Register>>;

  constructor({ types }: Module, lanes: Lanes, scratch: Scratch, registers: Registers) {
    const { i1, i32 } = types;
    const { maskType } = lanes;
    this.lanes = lanes;
    this.shared = {
      states: new LaneArray(lanes, i32, scratch),
      keys: new LaneArray(lanes, maskType, scratch),
      values: new LaneArray(lanes, i32, scratch),
    };
    this.request = { key: registers.add(maskType), value: registers.add(i32), source: registers.add(i32) };
    this.answer = {
      isComplete: registers.add(i1),
      peers: registers.add(maskType),
      same: registers.add(maskType),
      taken: registers.add(i32),
    };
  }

  arrive(builder: Builder, { operands: [mask, value, source] }: Instruction, { position }: Point): void {
    const { request } = this;
    request.key.write(builder, mask ?? position);
    if (value) request.value.write(builder, builder.resize(value, builder.types.i32));
    if (source) request.source.write(builder, source);
  }

  /** Before the round's first barrier. */
  announce(builder: Builder, wait: Value, ran: Value): void {
    const { shared, request } = this;
    const hasMoved = builder.and(ran, builder.not(waitsFor(builder, wait, Wait.Round)));
    shared.states.offer(builder, builder.select(hasMoved, builder.or(wait, MOVED), wait));
    shared.keys.offer(builder, request.key.read(builder));
    shared.values.offer(builder, request.value.read(builder));
  }

  /** Between the round's barriers. Says whether this lane has waited for its warp, and may go on. */
  decide(builder: Builder, wait: Value): Value {
    this.answer.isComplete.write(builder, 0);
    buildIf(builder, waitsFor(builder, wait, Wait.Mask | Wait.Stragglers), () => this.lookAround(builder, wait));
    return this.answer.isComplete.read(builder);
  }

  result(builder: Builder, instruction: Instruction): Value | null {
    const { peers, same, taken } = this.answer;
    const { subop, type } = instruction;
    if (subop === WarpOperation.Sync) return null;
    if (subop === WarpOperation.Shuffle) return taken.read(builder);
    if (subop === WarpOperation.ActiveMask) return builder.resize(peers.read(builder), type);
    return lanesFound(builder, instruction, peers.read(builder), same.read(builder));
  }

  private lookAround(builder: Builder, wait: Value): void {
    const { lanes, shared, request, answer } = this;
    const [key, value] = [request.key.read(builder), request.value.read(builder)];
    const [peers, same, gone, behind, masked, moved, unblocked] = scanLanes(builder, lanes, 7, (lane) => {
      const [state, theirKey] = [shared.states.read(builder, lane), shared.keys.read(builder, lane)];
      const waitsAlike = builder.compare(Predicate.Ne, builder.and(state, wait), 0);
      return [
        builder.and(waitsAlike, builder.compare(Predicate.Eq, theirKey, key)),
        builder.compare(Predicate.Eq, shared.values.read(builder, lane), value),
        waitsFor(builder, state, Wait.End),
        builder.and(waitsAlike, builder.compare(Predicate.Ult, theirKey, key)),
        waitsFor(builder, state, Wait.Mask),
        waitsFor(builder, state, MOVED),
        waitsFor(builder, state, MOVED | Wait.Stragglers | Wait.Round),
      ];
    });
    const missing = builder.and(builder.and(key, lanes.present), builder.not(builder.or(peers, gone)));
    // A mask that names lanes which can never come is the program's fault, and still must not hang the device.
    const hasMask = builder.or(isEmpty(builder, missing), isEmpty(builder, unblocked));
    // Lanes that wait for a mask may be behind too, unless nothing moves any more.
    const isLast = builder.and(isEmpty(builder, behind), builder.or(isEmpty(builder, masked), isEmpty(builder, moved)));
    answer.isComplete.write(builder, builder.select(waitsFor(builder, wait, Wait.Mask), hasMask, isLast));
    answer.peers.write(builder, peers);
    answer.same.write(builder, same);
    answer.taken.write(builder, shared.values.readAny(builder, request.source.read(builder)));
  }
}
