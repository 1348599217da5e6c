// Answers the page's requests, of which only the latest matters.
import { isWgsl } from '../../src/tools/reflect/wgsl.ts';
import { isSource } from '../languages.ts';
import type { Code, Compiled, Refusal } from '../messages.ts';
import { problemOf, problemsOf } from '../problems.ts';
import type { DeviceName, Request } from '../work.ts';
import { ANY_KERNEL, type Build, build, codeOfKernels } from './build.ts';
import { thriftyToolchain } from './clang.ts';
import { type Input, inputOf } from './input.ts';
import { contentOf } from './views.ts';

interface Outcome extends Omit<Compiled, 'content'> {
  readonly request: Request;
  readonly input: Input;
  readonly built?: Build;
}

const BUILT_FROM = ['text', 'file', 'language', 'target', 'allExtensions'] as const;

let latest = new AbortController();
/** So that another view of the same module needs no compilation. */
let last: Outcome | undefined;

function outcomeOf(input: Input, request: Request): Outcome {
  const start = performance.now();
  try {
    const built = build(input, request);
    const { binary, warnings } = built;
    const module = { binary, isWgsl: isWgsl(binary), milliseconds: performance.now() - start };
    return { request, input, built, module, problems: [...input.warnings, ...warnings].map(problemOf) };
  } catch (error) {
    return { request, input, problems: [...problemsOf(error), ...input.warnings.map(problemOf)] };
  }
}

export async function compileLatest(request: Request, tell: (share: number) => void): Promise<Compiled | undefined> {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  // Lets in the requests that have queued up behind a long compilation.
  await new Promise((resume) => setTimeout(resume));
  if (signal.aborted) return undefined;
  if (!request.text.trim()) return { problems: [], content: { whyNot: 'Paste a kernel, or choose an example.' } };
  try {
    if (!last || BUILT_FROM.some((key) => last?.request[key] !== request[key])) {
      last = outcomeOf(await inputOf(request, thriftyToolchain(tell, signal)), request);
    }
  } catch (error) {
    return signal.aborted ? undefined : { problems: problemsOf(error) };
  }
  const { input, built, module, problems } = last;
  const content = contentOf(input, request, built);
  // A view that fails as the compilation has would only repeat its error.
  return {
    problems,
    module,
    content: !built && content && 'whyNot' in content && !content.choice ? undefined : content,
  };
}

export async function codeToRun(
  request: Request & { readonly device: DeviceName },
  tell: (share: number) => void,
): Promise<Code | Refusal> {
  try {
    const anyDevice = { ...request, ...ANY_KERNEL };
    const input = await inputOf(anyDevice, thriftyToolchain(tell), request.device === 'emulator');
    return { code: codeOfKernels(input), isFromSource: isSource(input.language) };
  } catch (error) {
    return { problems: problemsOf(error) };
  }
}
