// Makes one wide access of neighbouring accesses to a buffer, and tells the driver how it is aligned. A GPU moves
// 16 bytes in one instruction, but only from a multiple of 16.
import { accessedType, addressOperand, isReadOnlyLoad } from '../../analysis/accesses.ts';
import type { Addresses } from '../../analysis/addresses.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { scalarBits, scalarOf, type Type, type TypeTable } from '../../ir/type.ts';
import { resolve, type Value } from '../../ir/value.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { type Member, runsIn } from './access-runs.ts';
import { Alignments } from './alignment.ts';
import { type LaunchAlignment, setLaunchAlignment } from './launch-alignment.ts';
import { joinPieces, splitIntoPieces } from './pieces.ts';

const WIDTHS = [16, 8, 4];
const ACCESSES = opcodeSet(Opcode.Load, Opcode.Store);

/** A condition of zero always holds. */
interface WideAccess extends LaunchAlignment {
  /** In the order of their addresses, without a gap. */
  readonly members: readonly Member[];
  /** The one whose place it takes. */
  readonly leader: Member;
}

function laneOf({ access }: Member): Type {
  return scalarOf(accessedType(access));
}

/** The members from `first` on that fill exactly so many bytes with lanes of one width. One that is wider stands alone. */
function filling(sorted: readonly Member[], first: number, bytes: number): Member[] | undefined {
  const { offset, size } = sorted[first];
  if (size >= bytes) return [sorted[first]];
  let end = offset;
  for (let index = first; sorted[index]?.offset === end; index++) {
    if (scalarBits(laneOf(sorted[index])) !== scalarBits(laneOf(sorted[first]))) break;
    end += sorted[index].size;
    if (end === offset + bytes) return sorted.slice(first, index + 1);
  }
  return undefined;
}

function widestAt(sorted: readonly Member[], first: number, alignments: Alignments): WideAccess | undefined {
  const { line, access } = sorted[first];
  const stated = access.align;
  // All work-items read a fixed address at once, which is cheap enough that a pair is not worth two versions.
  const isFixed = line.terms.length === 0 && line.base.kind === 'argument';
  for (const align of isFixed ? WIDTHS.slice(0, 1) : WIDTHS) {
    const members = filling(sorted, first, align);
    if (!members) continue;
    if (members.length === 1 && stated >= align) return undefined;
    const condition = stated >= align ? 0 : alignments.conditionFor(members[0], align);
    const leader = members.reduce((nearest, member) => (member.distance < nearest.distance ? member : nearest));
    if (condition !== undefined) return { members, leader, align, condition };
  }
  return undefined;
}

/** Narrow lanes travel in words, which every target has. */
function typeOf({ members }: WideAccess, types: TypeTable): Type {
  const bytes = members.reduce((sum, { size }) => sum + size, 0);
  const lane = scalarBits(laneOf(members[0])) < 32 ? types.i32 : laneOf(members[0]);
  const lanes = (8 * bytes) / scalarBits(lane);
  return lanes > 1 ? types.vector(lane, lanes) : lane;
}

class Merger {
  private readonly alignments: Alignments;
  private readonly wide = new Map<Instruction, WideAccess>();
  /** What each load that has been merged gives. */
  private readonly loaded = new Map<Instruction, Value>();

  constructor(alignments: Alignments) {
    this.alignments = alignments;
  }

  get hasWork(): boolean {
    return this.wide.size > 0;
  }

  plan(run: Member[]): void {
    run.sort((a, b) => a.offset - b.offset);
    for (let first = 0; first < run.length; ) {
      const wide = widestAt(run, first, this.alignments);
      if (wide) for (const { access } of wide.members) this.wide.set(access, wide);
      first += wide?.members.length ?? 1;
    }
  }

  rewrite(access: Instruction, builder: Builder): Value | null | undefined {
    const wide = this.wide.get(access);
    if (!wide) return undefined;
    if (access === wide.leader.access && access.op === Opcode.Load) this.load(wide, builder);
    else if (access === wide.leader.access) this.store(wide, builder);
    return this.loaded.get(access) ?? null;
  }

  private load(wide: WideAccess, builder: Builder): void {
    const { members } = wide;
    const type = typeOf(wide, builder.types);
    const model = (members.find(({ access }) => !isReadOnlyLoad(access)) ?? members[0]).access;
    const [whole] = this.access(wide, builder, (pointer) => model.copy(type, [pointer]));
    if (members.length === 1 && type === model.type) {
      this.loaded.set(model, whole);
      return;
    }
    const lanes = splitIntoPieces(builder, whole, laneOf(members[0]));
    const laneBytes = scalarBits(lanes[0].type) / 8;
    for (const { access, size } of members)
      this.loaded.set(access, joinPieces(builder, lanes.splice(0, size / laneBytes), access.type));
  }

  private store(wide: WideAccess, builder: Builder): void {
    const { members, leader } = wide;
    const values = members.map(({ access }) => resolve(access.operands[0]));
    const lanes =
      values.length > 1 ? values.flatMap((value) => splitIntoPieces(builder, value, laneOf(members[0]))) : values;
    const whole = joinPieces(builder, lanes, typeOf(wide, builder.types));
    this.access(wide, builder, (pointer) => leader.access.copy(builder.types.void, [whole, pointer]));
  }

  /** Where the condition does not hold, the access is as little aligned as its members are. */
  private access(wide: WideAccess, builder: Builder, make: (pointer: Value) => Instruction): Value[] {
    const { members, leader, align, condition } = wide;
    const distance = members[0].offset - leader.offset;
    const pointer = builder.offsetPointer(leader.access.operands[addressOperand(leader.access)], distance);
    const aligned = (bytes: number): Value[] => {
      const access = builder.append(make(pointer));
      access.align = bytes;
      if (condition && !isSplit) setLaunchAlignment(builder.module, access, wide);
      return access.op === Opcode.Load ? [access] : [];
    };
    const stated = Math.max(members[0].access.align, alignmentAt(leader.access.align, -distance));
    // One that is less aligned than its lanes will be taken apart, so the two ways differ in more than a number.
    const isSplit = condition !== 0 && 8 * stated < scalarBits(typeOf(wide, builder.types));
    if (!isSplit) return aligned(condition ? stated : align);
    return buildIfElse(
      builder,
      this.alignments.holds(builder, condition),
      () => aligned(align),
      () => aligned(stated),
    );
  }
}

export function mergeAccesses(program: ShaderModule, kernel: Kernel, addresses: Addresses): void {
  const { fn } = kernel;
  // Loads move up and stores down, so the second must see where the first have gone.
  for (const op of [Opcode.Load, Opcode.Store] as const) {
    const merger = new Merger(new Alignments(program, kernel, addresses));
    for (const block of fn.blocks) for (const run of runsIn(block, op, addresses)) merger.plan(run);
    if (merger.hasWork)
      rewriteFunction(program.module, fn, (access, builder) => merger.rewrite(access, builder), ACCESSES);
  }
}
