// What a loop's `!llvm.loop` properties ask for, in SPIR-V's terms.
import { type MetadataNode, metadataInt, metadataNode, metadataOperands } from '../ir/annotation.ts';
import type { Block } from '../ir/module.ts';
import { LoopControl } from '../spirv/enums.generated.ts';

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

const UNROLLING = [LoopControl.Unroll, LoopControl.PartialCount];

export function isAboutUnrolling(control: LoopControl): boolean {
  return control === LoopControl.DontUnroll || UNROLLING.includes(control);
}

/** The operands of an OpLoopMerge: the mask, then its parameters. */
export function loopControlOf(
  loop: MetadataNode | undefined,
  isAvailable: (control: LoopControl) => boolean,
): number[] {
  const chosen = new Map<LoopControl, number[]>();
  for (const property of loop?.operands ?? []) {
    const [name, value] = metadataOperands(property);
    const [control, fallback] = (typeof name === 'string' && CONTROLS.get(name.replace('llvm.loop.', ''))) || [];
    if (control === undefined) continue;
    const parameters = fallback === undefined ? [] : [metadataInt(value) ?? fallback];
    if (control === LoopControl.PartialCount && parameters[0] <= 1) chosen.set(LoopControl.DontUnroll, []);
    else if (isAvailable(control)) chosen.set(control, parameters);
    else if (control === LoopControl.PartialCount) chosen.set(LoopControl.Unroll, []);
  }
  if (chosen.has(LoopControl.DontUnroll)) for (const other of UNROLLING) chosen.delete(other);
  const sorted = [...chosen].sort(([a], [b]) => a - b);
  return [sorted.reduce((mask, [control]) => mask | control, 0), ...sorted.flatMap(([, parameters]) => parameters)];
}

/** What the loop with this latch asks for, of all that is about unrolling. */
export function unrollingOf({ terminator }: Block): LoopControl {
  return loopControlOf(terminator.metadata?.get('llvm.loop'), isAboutUnrolling)[0];
}

export function askForUnrolling({ terminator }: Block): void {
  const property = metadataNode(['llvm.loop.unroll.full']);
  terminator.metadata = new Map([['llvm.loop', metadataNode([property])]]);
}
