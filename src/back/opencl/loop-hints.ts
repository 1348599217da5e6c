// `!llvm.loop` properties as the loop control of an OpLoopMerge. Requires numbered blocks in reverse postorder.
import { loopControlOf } from '../../analysis/loop-hints.ts';
import { predecessorsOf } from '../../ir/cfg.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { LoopControl, OperandKind } from '../../spirv/enums.generated.ts';
import { DEFAULT_PRESET } from '../../target/presets.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

export interface LoopHint {
  readonly latch: Block;
  /** Undefined if the loop has no exit that is free to be its merge block. */
  readonly exit: Block | undefined;
  /** The mask, then its parameters. */
  readonly control: readonly number[];
}

/** A pragma is worth a later version only where the user has named a target that has it. */
function isAvailable({ needs, environment }: OpenClModuleEmitter, control: LoopControl): boolean {
  const upTo = environment.name === DEFAULT_PRESET.name ? needs.version : environment.version;
  return needs.canUseEnumerant(OperandKind.LoopControl, control, upTo);
}

/** The latch's way out, or else the header's. */
function exitOf(header: Block, latch: Block, predecessors: () => Block[][]): Block | undefined {
  const fromLatch = latch.successors.find((successor) => successor.id > latch.id);
  if (fromLatch) return fromLatch;
  const body = new Set([latch]);
  for (const block of body) {
    if (block === header) continue;
    for (const predecessor of predecessors()[block.id]) if (predecessor.id >= header.id) body.add(predecessor);
  }
  return header.successors.find((successor) => successor.id > header.id && !body.has(successor));
}

/** By the loop's header. */
export function findLoopHints(emitter: OpenClModuleEmitter, fn: IrFunction): Map<Block, LoopHint> {
  const hints = new Map<Block, LoopHint>();
  const merges = new Set<Block | undefined>();
  let known: Block[][] | undefined;
  const predecessors = (): Block[][] => {
    known ??= predecessorsOf(fn);
    return known;
  };
  for (const latch of fn.blocks) {
    const loop = latch.terminator.metadata?.get('llvm.loop');
    const header = loop && latch.successors.find((successor) => successor.id <= latch.id);
    if (!loop || !header || hints.has(header)) continue;
    const control = loopControlOf(loop, (each) => isAvailable(emitter, each));
    if (control[0] === LoopControl.None) continue;
    const exit = exitOf(header, latch, predecessors);
    hints.set(header, { latch, exit: merges.has(exit) ? undefined : exit, control });
    merges.add(exit);
  }
  return hints;
}
