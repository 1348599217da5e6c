// One launch as the form describes it.
import type { CompileOptions } from '../../src/index.ts';
import type { Device } from '../../src/runtime/device.ts';
import { FindingsError } from '../../src/runtime/findings.ts';
import type { Program } from '../../src/runtime/program.ts';
import type { AnyLaunchOptions } from '../../src/runtime/types.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import { GLOBAL, GROUPS, LOCAL, parseSizes, product } from '../launch/keys.ts';
import type { RunRequest } from '../messages.ts';
import { DERIVED, EDITED } from '../problems.ts';
import { Arguments } from './arguments.ts';

export interface Launched {
  readonly milliseconds: number;
  readonly given: Arguments;
}

function sizesOf({ values, launchable: { isCuda } }: RunRequest): AnyLaunchOptions & { local: number[] } {
  const read = (key: string): number[] =>
    parseSizes(values[key]) ??
    refuse(`a size is one to three whole numbers, such as 256 or 16, 16; not '${values[key]}'`);
  const [grid, local] = [read(isCuda ? GROUPS : GLOBAL), read(LOCAL)];
  // CUDA lets a block have more dimensions than the grid.
  while (grid.length < local.length) grid.push(1);
  return isCuda ? { groups: grid, local } : { global: grid, local };
}

export function workItemsOf(request: RunRequest): number {
  const sizes = sizesOf(request);
  return product(('groups' in sizes ? [sizes.groups, sizes.local] : [sizes.global]).flat());
}

export function compileOptionsOf({ code, isFromSource, launchable }: RunRequest): CompileOptions {
  return { file: isFromSource || typeof code !== 'string' ? DERIVED : EDITED, kernels: [launchable.entry.name] };
}

/** A launch that a finding has ended still has results to look at. */
export async function launch(device: Device, program: Program, request: RunRequest): Promise<Launched> {
  const { entry, variables } = request.launchable;
  const sizes = sizesOf(request);
  const given = new Arguments(device, request);
  const list = entry.arguments.map((parameter, index) => given.place(parameter, index));
  for (const variable of variables) {
    if (program.variables.some(({ name }) => name === variable.name)) await given.set(program, variable);
  }
  await program.prepare(entry.name, sizes, list);
  let done: Promise<void> | undefined;
  const time = device.time(() => {
    done = program.launch(entry.name, sizes, list).catch((error: unknown) => {
      if (!(error instanceof FindingsError)) throw error;
    });
  });
  const [milliseconds] = await Promise.all([time, done]);
  return { milliseconds, given };
}
