import { liftModule } from '../tools/lift/index.ts';
import { type JobInput, RECOMPILING } from './pipeline.ts';

/** By SpecId. */
export type SpecValues = Readonly<Record<number, string | number | bigint | boolean>>;

/** Reads SPIR-V as the input of a compilation. */
export function spirvReader(values: SpecValues = {}): JobInput['read'] {
  const specConstants = new Map(Object.entries(values).map(([id, value]) => [Number(id), value]));
  return (input, file, { sibling, debugReaders }) =>
    liftModule(input, file, { ...RECOMPILING, specConstants, sibling, keepsDebugInfo: !!debugReaders });
}
