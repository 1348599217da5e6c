// Compiles off the page's thread.
import { readIr } from '../src/api/compile.ts';
import { compileMlir, disassembleToMlir } from '../src/api/mlir.ts';
import { compile, type Diagnostic, disassemble, lift, reflect, VoluteError } from '../src/index.ts';
import { printModule } from '../src/llvm/print/module.ts';
import { flowsOf, MOST_BLOCKS } from './flows.ts';
import type { Content, Request, Response } from './messages.ts';

function isMlir({ file }: Request): boolean {
  return file.toLowerCase().endsWith('.mlir');
}

function diagnosticsOf(error: unknown): readonly Diagnostic[] {
  return error instanceof VoluteError
    ? error.diagnostics
    : [{ severity: 'error', message: `internal error: ${error}` }];
}

function contentOf(request: Request, binary: Uint8Array): Content {
  const { input, file, view } = request;
  if (view === 'spirv') return { text: disassemble(binary) };
  if (view === 'mlir') return { text: disassembleToMlir(binary, { file }) };
  if (view === 'llvm') return { text: lift(binary, { file }) };
  if (view === 'kernels') return { reflection: reflect(binary) };
  const flows = flowsOf(readIr(isMlir(request) ? binary : input, file));
  return flows.length > 0 ? { flows } : { notice: `Only functions of up to ${MOST_BLOCKS} blocks are drawn.` };
}

function respond(request: Request): Response {
  const { input, file, target, allExtensions } = request;
  const start = performance.now();
  let inputText: string | undefined;
  let binary: Uint8Array;
  try {
    if (typeof input !== 'string') inputText = printModule(readIr(input, file));
    binary = isMlir(request)
      ? compileMlir(input, { file }).binary
      : compile(input, { file, target, extensions: allExtensions ? '+all' : [] }).binary;
  } catch (error) {
    return { diagnostics: diagnosticsOf(error), milliseconds: 0, inputText };
  }
  const done = { diagnostics: [], milliseconds: performance.now() - start, binary, inputText };
  try {
    return { ...done, content: contentOf(request, binary) };
  } catch (error) {
    return { ...done, content: { notice: diagnosticsOf(error)[0].message } };
  }
}

self.onmessage = ({ data }: MessageEvent<Request>): void => self.postMessage(respond(data));
