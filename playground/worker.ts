// The page starts this twice: to compile, and to run kernels, so that it can end one and keep clang.
import { codeToRun, compileLatest } from './compiler/compile.ts';
import { textOfFile } from './compiler/file-text.ts';
import type { Call, Reply, Services } from './messages.ts';
import { run } from './runner/run.ts';

const SERVICES: Services = { compile: compileLatest, codeToRun, textOfFile, run };

type Service = (argument: unknown, tell: (told: unknown) => void) => Promise<unknown>;

self.onmessage = ({ data: { id, service, argument } }: MessageEvent<Call>): void => {
  const reply = (message: Reply): void => self.postMessage(message);
  (SERVICES[service] as Service)(argument, (told) => reply({ id, told }))
    .then((result) => reply({ id, result }))
    .catch((error: unknown) => reply({ id, failure: String(error) }));
};
