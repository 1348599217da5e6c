import { type MetadataNode, metadataInt, metadataOperands } from '../../ir/annotation.ts';
import { LoopControl } from '../../spirv/enums.generated.ts';

/** The operands of OpLoopMerge that a loop's `llvm.loop` metadata asks for. */
export function loopControlOf(hints: MetadataNode | undefined): number[] {
  for (const [name, value] of (hints?.operands ?? []).map(metadataOperands)) {
    const count = name === 'llvm.loop.unroll.count' ? (metadataInt(value) ?? 0) : 0;
    if (name === 'llvm.loop.unroll.disable' || count === 1) return [LoopControl.DontUnroll];
    if (name === 'llvm.loop.unroll.enable' || name === 'llvm.loop.unroll.full') return [LoopControl.Unroll];
    if (count > 1) return [LoopControl.PartialCount, count];
  }
  return [LoopControl.None];
}
