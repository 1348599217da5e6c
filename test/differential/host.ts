// The oracle: the same IR through LLVM's back end for the host, without optimization.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTool, scratchFolder } from '../support/tools.ts';
import { moduleText, UNWRITTEN } from './program.ts';
import { HOST_DECLARATIONS } from './warp-dialects.ts';

export const HOST_TOOLS = ['llc-22', 'opt-22', 'cc'];

const folder = scratchFolder();
const [harness, object, executable] = ['host.o', 'kernels.o', 'kernels'].map((name) => join(folder, name));
let hasHarness = false;

export function blankOutput({ workItems, outputBytes }) {
  return new Uint8Array(workItems * outputBytes).fill(UNWRITTEN);
}

/** LLVM miscompiles a few programs with odd types; after these passes it takes other paths. */
export const OTHER_ROUTES = ['scalarizer<load-store>,instcombine<no-verify-fixpoint>', 'default<O2>'];

/** Gives each program's output. */
export function runOnHost(programs, passes) {
  if (!hasHarness) runTool('cc', ['-O1', '-c', fileURLToPath(new URL('host.c', import.meta.url)), '-o', harness]);
  hasHarness = true;
  const table = `@kernels = constant [${programs.length} x ptr] [${programs.map(({ kernel }) => `ptr @${kernel}`)}]`;
  const text = moduleText(programs, HOST_DECLARATIONS).replace(
    /spir_kernel |spir_func |syncscope\("\w+"\) |^target triple.*/gm,
    '',
  );
  const input = passes ? runTool('opt-22', [`-passes=${passes}`], text + table) : text + table;
  runTool('llc-22', ['-O0', '-relocation-model=pic', '-filetype=obj', '-o', object], input);
  runTool('cc', [harness, object, '-lm', '-o', executable]);
  const outputs = programs.map(blankOutput);
  const requests = programs.flatMap(({ workItems, input, warpSize }, index) => [
    new Uint8Array(Uint32Array.of(workItems, outputs[index].length, input.length, warpSize).buffer),
    outputs[index],
    input,
  ]);
  const results = runTool(executable, [], Buffer.concat(requests));
  let offset = 0;
  for (const output of outputs) offset += results.copy(output, 0, offset, offset + output.length);
  return outputs;
}
