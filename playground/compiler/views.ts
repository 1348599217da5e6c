// What each view shows.
import { disassembleToMlir } from '../../src/api/mlir.ts';
import { compileJob } from '../../src/api/pipeline.ts';
import { lift, reflect } from '../../src/index.ts';
import { isWgsl } from '../../src/tools/reflect/wgsl.ts';
import type { Content } from '../messages.ts';
import { diagnosticsOf } from '../problems.ts';
import type { Request, View } from '../work.ts';
import { ANY_KERNEL, type Build, build, codeOfKernels, tracingJob } from './build.ts';
import { choose } from './choice.ts';
import { flowView } from './flows.ts';
import type { Input } from './input.ts';
import { launchView } from './launchable.ts';
import { irListing, spirvListing, wgslListing } from './listings.ts';

/** `built` is absent if the target has refused the input. */
type Viewer = (input: Input, request: Request, built: Build | undefined) => Content | undefined;

function orWhyNot(what: string, show: () => Content | undefined): Content | undefined {
  try {
    return show();
  } catch (error) {
    return { whyNot: `${what}: ${diagnosticsOf(error)[0].message}.` };
  }
}

function ofSpirv(what: string, show: (built: Build, input: Input, request: Request) => Content): Viewer {
  return (input, request, built) =>
    built && isWgsl(built.binary)
      ? { whyNot: 'This view shows SPIR-V, and the target webgpu makes WGSL. Choose another target below.' }
      : built && orWhyNot(what, () => show(built, input, request));
}

function passView(input: Input, request: Request): Content | undefined {
  const job = tracingJob(input, request);
  const { passes } = job.backEnd;
  const { choice, index } = choose('pass', passes, ({ name }) => name, request.pass);
  const shown = orWhyNot('The compilation does not get this far', () => ({
    listing: irListing(job, passes.slice(0, index + 1)),
    caption: passes[index].guarantees,
  }));
  return shown && { ...shown, choice };
}

const VIEWERS: Readonly<Record<View, Viewer>> = {
  // The emulator and WebGPU may take what the chosen target does not.
  run: (input, request, built) =>
    orWhyNot('Nothing can be launched', () => {
      const code = codeOfKernels(input);
      const binary = input.module ? (code as Uint8Array) : (built ?? build(input, ANY_KERNEL)).binary;
      return launchView({ ...input, code }, request, reflect(binary));
    }),
  spirv: ofSpirv('The module cannot be shown', ({ binary, traced }, input, request) => ({
    listing: spirvListing(binary, input.language === 'llvm' ? compileJob(tracingJob(input, request)).output : traced),
  })),
  wgsl: (input, request) =>
    orWhyNot('This cannot be compiled for WebGPU', () => ({
      listing: wgslListing(tracingJob(input, { ...request, target: 'webgpu' })),
      caption: request.target === 'webgpu' ? undefined : 'This is for the target webgpu. Choose that to download it.',
    })),
  passes: passView,
  flow: (input, request) => orWhyNot('The control flow cannot be drawn', () => flowView(input, request)),
  kernels: (_input, _request, built) => built && { reflection: reflect(built.binary) },
  mlir: ofSpirv("MLIR's dialect cannot hold this module", ({ binary }) => ({
    listing: { text: disassembleToMlir(binary) },
  })),
  llvm: ofSpirv('This module cannot be lifted', ({ binary }) => ({
    listing: { text: lift(binary) },
  })),
};

export function contentOf(input: Input, request: Request, built: Build | undefined): Content | undefined {
  return VIEWERS[request.view](input, request, built);
}
