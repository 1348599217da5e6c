// Runs a kernel on a device of its own, and gathers what came of it.
import { jobOf } from '../../src/api/compile.ts';
import { FindingsError, openDevice } from '../../src/runtime/browser.ts';
import type { Device } from '../../src/runtime/device.ts';
import type { Finding } from '../../src/runtime/findings.ts';
import type { Program } from '../../src/runtime/program.ts';
import { compiled } from '../compile-job.ts';
import type { Refusal, RunRequest, RunResult } from '../messages.ts';
import { problemsOf } from '../problems.ts';
import { compileOptionsOf, launch } from './launch.ts';
import { checkThatLoopsEnd } from './trial.ts';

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

function load(device: Device, request: RunRequest, print: Print): Promise<Program> {
  const { file, kernels } = compileOptionsOf(request);
  const { api, description: target } = device.info;
  return api === 'webgpu'
    ? device.load(compiled(jobOf(request.code, { file, kernels, target })), { print })
    : device.load(request.code, { file, kernels, print });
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
    const program = await load(device, request, limited(print));
    if (request.device === 'webgpu') await checkThatLoopsEnd(request);
    const { milliseconds, given } = await launch(device, program, request);
    const problems = problemsOf(new FindingsError(findings));
    return { device: device.info.name, milliseconds, arrays: await given.results(), problems };
  } catch (error) {
    return { problems: problemsOf(error) };
  } finally {
    await device?.dispose().catch(() => undefined);
  }
}
