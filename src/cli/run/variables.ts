// `--set NAME=ARG`: fills program-scope variables before a launch, and shows them afterwards.
import { findNamed } from '../../front/builtins/source-names.ts';
import type { Program } from '../../runtime/program.ts';
import { bytesOf } from '../../runtime/scalars.ts';
import { UsageError } from '../command.ts';
import { parseArgument } from './argument-text.ts';
import type { ShapedArray } from './npy.ts';
import { warnOfOtherType } from './place-arguments.ts';

export type Setting = readonly [name: string, array: ShapedArray];

export interface SetVariables {
  readonly variables: ReadonlyMap<string, ShapedArray>;
  /** Puts what the variables hold into the arrays that they were filled from. */
  readBack(): Promise<void>;
}

export async function parseSetting([name, text]: readonly [string, string]): Promise<Setting> {
  const given = await parseArgument(text);
  if (given.kind === 'other') throw new UsageError(`'--set ${name}' takes a value or an array, not '${text}'`);
  return [name, given.array];
}

export function setVariables(program: Program, settings: readonly Setting[]): SetVariables {
  for (const [name, array] of settings) {
    const { type } = findNamed(program.variables, name, 'variable');
    warnOfOtherType(array, { name, kind: 'buffer', type }, `variable '${name}' holds`);
    program.write(name, bytesOf(array.data));
  }
  return {
    variables: new Map(settings),
    async readBack(): Promise<void> {
      for (const [name, { data }] of settings) {
        bytesOf(data).set((await program.read(name, Uint8Array)).subarray(0, data.byteLength));
      }
    },
  };
}
