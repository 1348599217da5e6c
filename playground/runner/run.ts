// One launch, on a device of its own.
import { compile } from '../../src/index.ts';
import { FindingsError, openDevice } from '../../src/runtime/browser.ts';
import type { Device } from '../../src/runtime/device.ts';
import type { Finding } from '../../src/runtime/findings.ts';
import type { Program } from '../../src/runtime/program.ts';
import type { AnyLaunchOptions } from '../../src/runtime/types.ts';
import { refuse } from '../../src/support/diagnostic.ts';
import { GLOBAL, GROUPS, LOCAL, parseSizes } from '../launch/keys.ts';
import type { Refusal, RunRequest, RunResult } from '../messages.ts';
import { DERIVED, EDITED, problemsOf } from '../problems.ts';
import { Arguments } from './arguments.ts';

/** More would slow the page, and an endless loop could print without end. */
const MOST_PRINTED = 100_000;

type Print = (text: string) => void;

function limited(print: Print): Print {
  let left = MOST_PRINTED;
  return (text) => {
    if (left <= 0) return;
    print(text.length < left ? text : `${text.slice(0, left)}\n… the rest is left out`);
    left -= text.length;
  };
}

function sizesOf({ values, launchable: { isCuda } }: RunRequest): AnyLaunchOptions {
  const read = (key: string): number[] =>
    parseSizes(values[key]) ??
    refuse(`a size is one to three whole numbers, such as 256 or 16, 16; not '${values[key]}'`);
  const [grid, local] = [read(isCuda ? GROUPS : GLOBAL), read(LOCAL)];
  // CUDA lets a block have more dimensions than the grid.
  while (grid.length < local.length) grid.push(1);
  return isCuda ? { groups: grid, local } : { global: grid, local };
}

function load(device: Device, { code, isFromSource, launchable }: RunRequest, print: Print): Promise<Program> {
  const options = {
    file: isFromSource || typeof code !== 'string' ? DERIVED : EDITED,
    kernels: [launchable.entry.name],
  };
  const { api, description: target } = device.info;
  return api === 'webgpu'
    ? device.load(compile(code, { ...options, target }), { print })
    : device.load(code, { ...options, print });
}

/** Gives the milliseconds. A launch that a finding has ended still has results to look at. */
async function launch(device: Device, request: RunRequest, given: Arguments, print: Print): Promise<number> {
  const { entry, variables } = request.launchable;
  const sizes = sizesOf(request);
  const list = entry.arguments.map((parameter, index) => given.place(parameter, index));
  const program = await load(device, request, print);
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
  return (await Promise.all([time, done]))[0];
}

export async function run(request: RunRequest, print: Print): Promise<RunResult | Refusal> {
  const findings: Finding[] = [];
  let device: Device | undefined;
  try {
    device = await openDevice({
      api: request.device === 'webgpu' ? 'webgpu' : 'emulator',
      checks: request.device === 'emulator',
      onFinding: (finding) => findings.push(finding),
    });
    const given = new Arguments(device, request);
    const milliseconds = await launch(device, request, given, limited(print));
    const problems = problemsOf(new FindingsError(findings));
    return { device: device.info.name, milliseconds, arrays: await given.results(), problems };
  } catch (error) {
    return { problems: problemsOf(error) };
  } finally {
    await device?.dispose().catch(() => undefined);
  }
}
