// `!llvm.loop` properties as the loop control of an OpLoopMerge. Requires numbered blocks in reverse postorder.
import { type MetadataNode, metadataInt, metadataOperands } from '../../ir/annotation.ts';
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

/** By property, without `llvm.loop.`: its control, and that one's parameter where the property gives none. */
const CONTROLS = new Map<string, readonly [LoopControl, number?]>([
  ['unroll.enable', [LoopControl.Unroll]],
  ['unroll.full', [LoopControl.Unroll]],
  ['unroll.disable', [LoopControl.DontUnroll]],
  ['unroll.count', [LoopControl.PartialCount, 1]],
  ['ivdep.enable', [LoopControl.DependencyInfinite]],
  ['ivdep.safelen', [LoopControl.DependencyLength, 1]],
  ['ii.count', [LoopControl.InitiationIntervalALTERA, 1]],
  ['max_concurrency.count', [LoopControl.MaxConcurrencyALTERA, 0]],
  ['intel.pipelining.enable', [LoopControl.PipelineEnableALTERA, 1]],
  ['coalesce.enable', [LoopControl.LoopCoalesceALTERA, 0]],
  ['coalesce.count', [LoopControl.LoopCoalesceALTERA, 0]],
  ['max_interleaving.count', [LoopControl.MaxInterleavingALTERA, 0]],
  ['intel.speculated.iterations.count', [LoopControl.SpeculatedIterationsALTERA, 0]],
  ['fusion.disable', [LoopControl.NoFusionALTERA]],
  ['intel.max_reinvocation_delay.count', [LoopControl.MaxReinvocationDelayALTERA, 1]],
]);

/** A pragma is worth a later version only where the user has named a target that has it. */
function isAvailable({ needs, environment }: OpenClModuleEmitter, control: LoopControl): boolean {
  const upTo = environment.name === DEFAULT_PRESET.name ? needs.version : environment.version;
  return needs.canUseEnumerant(OperandKind.LoopControl, control, upTo);
}

function controlOf(emitter: OpenClModuleEmitter, loop: MetadataNode): number[] {
  const chosen = new Map<LoopControl, number[]>();
  for (const property of loop.operands) {
    const [name, value] = metadataOperands(property);
    const [control, fallback] = (typeof name === 'string' && CONTROLS.get(name.replace('llvm.loop.', ''))) || [];
    if (control === undefined) continue;
    const parameters = fallback === undefined ? [] : [metadataInt(value) ?? fallback];
    if (control === LoopControl.PartialCount && parameters[0] <= 1) chosen.set(LoopControl.DontUnroll, []);
    else if (isAvailable(emitter, control)) chosen.set(control, parameters);
    else if (control === LoopControl.PartialCount) chosen.set(LoopControl.Unroll, []);
  }
  if (chosen.has(LoopControl.DontUnroll)) for (const other of UNROLLING) chosen.delete(other);
  const sorted = [...chosen].sort(([a], [b]) => a - b);
  return [sorted.reduce((mask, [control]) => mask | control, 0), ...sorted.flatMap(([, parameters]) => parameters)];
}

const UNROLLING = [LoopControl.Unroll, LoopControl.PartialCount];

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
    const control = controlOf(emitter, loop);
    if (control[0] === LoopControl.None) continue;
    const exit = exitOf(header, latch, predecessors);
    hints.set(header, { latch, exit: merges.has(exit) ? undefined : exit, control });
    merges.add(exit);
  }
  return hints;
}
