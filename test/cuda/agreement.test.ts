// A sample of the device functions and PTX instructions gives what nvcc's code gave on an H100.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { memoized } from '../builtins/kernels.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { root, runTool } from '../support/tools.ts';
import { compare } from './agreement/compare.ts';
import { BLOCK, inputOf, kernelSource, PRELUDE } from './agreement/program.ts';
import { readRecording } from './agreement/recording.ts';

const recorded = readRecording();
// A kernel whose warps are emulated is slower to build, so those cases have their own.
const worksTogether = ([{ body }]) => /sync|bar\b|lane[im]/.test(body);
const kernels = { alone: recorded.filter((entry) => !worksTogether(entry)), together: recorded.filter(worksTogether) };
const casesOf = (entries) => entries.map(([each]) => each);

const bitcode = memoized(() => {
  const sources = Object.entries(kernels).map(([name, entries]) => kernelSource(name, casesOf(entries)));
  const flags = [...cudaArguments({ headers: join(root, 'include') }), '-O2', '-w', '-c', '-emit-llvm', '-o', '-', '-'];
  return runTool('clang-22', flags, `#include <mma.h>\n${PRELUDE}${sources.join('')}`);
});

for (const driver of ['vulkan', 'intel', 'emulator']) {
  for (const [kernel, entries] of Object.entries(kernels)) {
    test(`threads that work ${kernel} agree with nvcc on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
      const args = [new BigUint64Array(entries.length * BLOCK), inputOf(casesOf(entries), BLOCK), BLOCK];
      const [results] = await launch(driver, bitcode(), args, {
        kernel,
        kernels: [kernel],
        global: BLOCK,
        local: BLOCK,
      });
      const differences = entries.flatMap(([each, expected], index) => {
        const [first] = compare(each, results.subarray(index * BLOCK, (index + 1) * BLOCK), expected).differences;
        return first ? `${each.name}: ${first}` : [];
      });
      assert.deepEqual(differences, []);
    });
  }
}
