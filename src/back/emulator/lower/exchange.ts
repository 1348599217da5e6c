// How work-items meet: each leaves an offer in its record and waits, and the host leaves each its result.
import type { Builder, Operand } from '../../../ir/builder.ts';
import { Block } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarBits } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { GroupOperation } from '../../../spirv/enums.generated.ts';
import { callHost, inRecord, Space } from '../host-calls.ts';
import { Action, Gathering, Item } from '../machine.ts';

export interface Meeting {
  readonly gathering: Gathering;
  /** For a masked one. */
  readonly mask?: Value;
}

export interface Details {
  readonly operation?: GroupOperation;
  /** See `Item.Choice`. */
  readonly choice?: Operand;
}

/** Goes on in a new block. */
export function wait(builder: Builder, meeting: Meeting, action: Action, details: Details = {}, bits = 0): null {
  const { operation = GroupOperation.Reduce, choice } = details;
  const { i32 } = builder.types;
  if (meeting.mask) builder.store(meeting.mask, inRecord(builder, Item.Mask));
  if (choice !== undefined)
    builder.store(builder.resize(builder.operand(choice, i32), i32), inRecord(builder, Item.Choice));
  callHost(builder, 'wait', builder.types.void, [meeting.gathering, action, operation, bits]);
  const next = new Block();
  builder.branch(next);
  builder.enter(next);
  return null;
}

/** Floats are combined as doubles, and integers in 64 bits. */
function exchangeScalar(builder: Builder, meeting: Meeting, action: Action, value: Value, details: Details): Value {
  const { types } = builder;
  const bits = scalarBits(value.type);
  if (bits === 0 || bits > 64) unsupported('work-items can only exchange numbers of up to 64 bits');
  const isFloat = action >= Action.FAdd;
  const offer = isFloat
    ? builder.cast(Opcode.FPExt, value, types.f64)
    : builder.resize(
        builder.bitcast(value, types.int(bits)),
        types.i64,
        action === Action.SMin || action === Action.SMax,
      );
  builder.store(offer, inRecord(builder, Item.Offer, Space.Shadowed));
  wait(builder, meeting, action, details, bits);
  const result = builder.load(offer.type, inRecord(builder, Item.Result, Space.Shadowed));
  if (isFloat) return builder.cast(Opcode.FPTrunc, result, value.type);
  return builder.bitcast(builder.resize(result, types.int(bits)), value.type);
}

export function exchange(
  builder: Builder,
  meeting: Meeting,
  action: Action,
  value: Value,
  details: Details = {},
): Value {
  return builder.mapLanes(value.type, [value], ([lane]) => exchangeScalar(builder, meeting, action, lane, details));
}

export const WORK_GROUP: Meeting = { gathering: Gathering.WorkGroup };
export const SUB_GROUP: Meeting = { gathering: Gathering.SubGroup };
export const ACTIVE_LANES: Meeting = { gathering: Gathering.Active };
