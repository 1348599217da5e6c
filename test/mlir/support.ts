// Runs Volute and MLIR's own tools on many small inputs at once.
import { spawnSync } from 'node:child_process';
import { transformMlir } from '../../src/mlir/index.ts';
import { findTool, runTool } from '../support/tools.ts';

export const SPLIT = '\n// -----\n';

/** Volute's print; throws its first diagnostic. */
export function print(text, options = {}) {
  const result = transformMlir(text, options);
  const [first] = result.diagnostics;
  if (first) throw new Error(`${first.line}: ${first.message}\n${first.sourceLine}`);
  return result.text;
}

/** mlir-opt's print of each input, from one process. */
export function mlirOpt(inputs, ...flags) {
  return String(runTool('mlir-opt-22', ['--split-input-file', ...flags], inputs.join(SPLIT))).split('// -----\n');
}

/** For each input, the line and message of mlir-opt's first error or remark, or nothing. */
export function mlirRefusals(inputs, ...flags) {
  const { stderr, signal } = spawnSync(findTool('mlir-opt-22'), ['--split-input-file', '-o', '/dev/null', ...flags], {
    input: inputs.join(SPLIT),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (signal) throw new Error(`mlir-opt ended with ${signal} after:\n${stderr.split('PLEASE')[0].slice(-500)}`);
  const found = [...stderr.matchAll(/<stdin>:(\d+):\d+: (?:error|remark): (.*)/g)];
  let start = 1;
  return inputs.map((input) => {
    const [first, end] = [start, start + input.split('\n').length];
    start = end + 1;
    const own = found.find(([, line]) => line >= first && line < end);
    return own && { line: own[1] - first + 1, message: own[2] };
  });
}

export function refusal(text, options = {}) {
  const [first] = transformMlir(text, options).diagnostics;
  return first && { line: first.line, message: first.message };
}

/** Runs of spaces count as one, as they do for FileCheck. */
export function squeeze(text) {
  return text.replace(/ +/g, ' ').trim();
}

export function spirvVal(binary, environment = 'spv1.6') {
  runTool('spirv-val', ['--target-env', environment, '-'], binary);
}
