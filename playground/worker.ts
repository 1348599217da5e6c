// Compiles off the page's thread.
import { readIr } from '../src/api/compile.ts';
import { compileMlir, disassembleToMlir } from '../src/api/mlir.ts';
import { printModule } from '../src/front/llvm/print/module.ts';
import { assemble, compile, type Diagnostic, disassemble, lift, reflect, VoluteError, validate } from '../src/index.ts';
import { refuse } from '../src/support/diagnostic.ts';
import { flowsOf, MOST_BLOCKS } from './flows.ts';
import type { Content, Request, Response } from './messages.ts';

const isMlir = (file: string): boolean => /\.mlir$/i.test(file);
const isSpirv = (file: string): boolean => /\.spv(asm)?$/i.test(file);
const isSource = (file: string): boolean => /\.(cl|clcpp|hip|cu)$/i.test(file);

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
  const flows = flowsOf(readIr(isMlir(file) || isSpirv(file) ? binary : input, file));
  return flows.length > 0 ? { flows } : { notice: `Only functions of up to ${MOST_BLOCKS} blocks are drawn.` };
}

function binaryOf({ input, file, target, allExtensions }: Request): Uint8Array {
  if (isSource(file)) refuse('source needs clang, which a page cannot run: drop the .ll or .bc that clang makes of it');
  if (isMlir(file)) return compileMlir(input, { file }).binary;
  const options = { file, target, extensions: allExtensions ? '+all' : [] };
  if (!isSpirv(file)) return compile(input, options).binary;
  const binary = typeof input === 'string' ? assemble(input, { file }) : input;
  const faults = validate(binary, { file });
  if (faults.length > 0) throw new VoluteError(faults);
  // A module is shown as it is, unless it is for OpenCL and another target than the default is chosen.
  return target === 'opencl' || reflect(binary).api === 'vulkan' ? binary : compile(binary, options).binary;
}

function respond(request: Request): Response {
  const { input, file } = request;
  const start = performance.now();
  let inputText: string | undefined;
  let binary: Uint8Array;
  try {
    if (typeof input !== 'string')
      inputText = isSpirv(file) ? disassemble(input, { file }) : printModule(readIr(input, file));
    binary = binaryOf(request);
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
