// What keeps debug information right through the few changes that leave no `replacement` to follow.
import { type DebugBlock, type DebugBody, type DebugEntry, type DebugLocation, debugLocationOf } from './debug-info.ts';
import type { Instruction } from './instruction.ts';
import type { Block, IrFunction } from './module.ts';
import { Opcode } from './opcode.ts';
import { forEachInstruction } from './rewrite.ts';
import { resolve, type Value } from './value.ts';

type Caller = DebugBody['call'];

/** The function's own, and those that were inlined into it. */
export function debugBodiesOf(fn: IrFunction): Set<DebugBody> {
  const bodies = new Set<DebugBody>();
  forEachInstruction(fn, (instruction) => {
    for (let at = debugLocationOf(instruction); at && !bodies.has(at.body); at = at.body.call) bodies.add(at.body);
  });
  return bodies;
}

/** Looks through casts of an address. */
export function storageOf(address: Value): Value {
  const value = resolve(address);
  const isCast = value.kind === 'instruction' && (value.op === Opcode.AddrSpaceCast || value.op === Opcode.BitCast);
  const source = isCast ? resolve(value.operands[0]) : value;
  return source.kind === 'argument' || (source.kind === 'instruction' && source.op === Opcode.Alloca) ? source : value;
}

function mapValues({ records }: DebugBlock, map: (value: Value) => Value): DebugBlock['records'] {
  return records.map((record) =>
    'alloca' in record
      ? { ...record, alloca: map(record.alloca), value: map(resolve(record.value)) }
      : { ...record, value: record.value && map(resolve(record.value)) },
  );
}

/** For a pass that puts other values in the place of operands. */
export function redirectVariables(fn: IrFunction, substitute: (value: Value) => Value | undefined): void {
  for (const { blocks } of debugBodiesOf(fn)) {
    for (const block of blocks) block.records = mapValues(block, (value) => substitute(value) ?? value);
  }
}

/** For a store that is dropped because its alloca becomes values. */
export function notePromotedStore(store: Instruction, alloca: Instruction, offset: number): void {
  const at = debugLocationOf(store);
  at?.body.blocks[at.block].records.push({ alloca, offset, value: store.operands[0], index: at.index + 1 });
}

/** For a phi of such an alloca at the start of the block. It outlives the stores if their blocks become a `select`. */
export function notePromotedMerge({ instructions }: Block, alloca: Instruction, offset: number, phi: Value): void {
  const at = instructions.map(debugLocationOf).find((location) => location);
  at?.body.blocks[at.block].records.push({ alloca, offset, value: phi, index: at.index, isMerge: true });
}

function memoized<T>(make: (original: T) => T, known = new Map<T, T>()): (original: T) => T {
  return (original) => {
    const made = known.get(original) ?? make(original);
    known.set(original, made);
    return made;
  };
}

/** Gives the locations for a copy of some code. `callOf` says where the copy of a body is called from. */
function relocation(
  copyOf: (value: Value) => Value,
  placeOf: (place: DebugEntry) => DebugEntry,
  callOf: (body: DebugBody) => Caller,
  isRound = false,
): (location: DebugLocation) => DebugLocation {
  const bodyOf = memoized<DebugBody>((body) => ({
    blocks: body.blocks.map((block) => ({
      ...block,
      repeated: block.repeated ?? (isRound ? block : undefined),
      records: mapValues(block, copyOf).map((each) =>
        'place' in each ? { ...each, place: placeOf(each.place) } : each,
      ),
    })),
    call: callOf(body),
  }));
  return (location) => ({ ...location, place: location.place && placeOf(location.place), body: bodyOf(location.body) });
}

/** `copies` stand for the callee's arguments, and then for its instructions. */
export function noteInlining(callee: IrFunction, copies: readonly Value[], call: Instruction): void {
  const caller = debugLocationOf(call);
  const originals = [...callee.arguments, ...callee.blocks.flatMap(({ instructions }) => instructions)];
  // Even a dropped alloca must differ from that of another copy.
  const copyOf = memoized<Value>(
    (value) => (value.kind === 'instruction' ? value.copy(value.type, value.operands) : value),
    new Map(originals.map((original, index) => [original, copies[index]])),
  );
  const site = caller?.place && { ...caller.place };
  const placeOf: (place: DebugEntry) => DebugEntry = memoized((place) => ({
    ...place,
    inlinedAt: place.inlinedAt ? placeOf(place.inlinedAt) : site,
  }));
  const locationOf = relocation(copyOf, placeOf, (body): Caller => (body.call ? locationOf(body.call) : caller));
  originals.forEach((original, index) => {
    const location = original.kind === 'instruction' && debugLocationOf(original);
    if (location) (copies[index] as Instruction).location = locationOf(location);
  });
}

/** For the instructions of one more round of the loop that `backEdge` closes. */
export function noteRound(round: readonly Instruction[], copyOf: (value: Value) => Value, backEdge: Instruction): void {
  const loop = debugLocationOf(backEdge)?.body;
  if (!loop) return;
  const callOf = ({ call }: DebugBody): Caller => (call && call !== loop.call ? locationOf(call) : call);
  const locationOf = relocation(copyOf, (place) => place, callOf, true);
  for (const instruction of round) {
    const location = debugLocationOf(instruction);
    if (location) instruction.location = locationOf(location);
  }
}
