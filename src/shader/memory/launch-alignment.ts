// The mark on an access that is better aligned than it states, in a launch whose arguments meet some conditions.
import { accessedType } from '../../analysis/accesses.ts';
import { metadataInt, metadataNode } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';

const KIND = 'volute.aligned';

export interface LaunchAlignment {
  readonly align: number;
  /** The bits that must be set in the kernel's constant for `multiples`. */
  readonly condition: number;
}

export function setLaunchAlignment(
  { constants }: Module,
  access: Instruction,
  { align, condition }: LaunchAlignment,
): void {
  access.metadata = new Map(access.metadata).set(KIND, metadataNode([constants.i32(align), constants.i32(condition)]));
}

/** An access that is split hands the mark to its parts, and it holds only for those that are still as wide. */
export function launchAlignmentOf({ layout }: Module, access: Instruction): LaunchAlignment | undefined {
  const mark = access.metadata?.get(KIND);
  if (!mark) return undefined;
  const [align = 0, condition = 0] = mark.operands.map(metadataInt);
  return layout.storeSizeOf(accessedType(access)) % align === 0 ? { align, condition } : undefined;
}
