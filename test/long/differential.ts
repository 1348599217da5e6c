// Compares random programs on the host and on drivers. Prints the seed and the program of each difference.
// usage: differential.ts [--on intel,pocl,vulkan,swiftshader,webgpu,wgpu,intel-lesser,vulkan-lesser,vulkan-wide,
//   intel-optimized,swiftshader-webgpu,emulator,emulator-unchecked]
//   [--kinds plain,arrays,cuda,opencl] [--seed 0] [--count 5000] [--brief]
import { parseArgs } from 'node:util';
import { comparerFor, KINDS } from '../differential/compare.ts';

const { values } = parseArgs({
  options: {
    on: { type: 'string', default: 'intel,vulkan' },
    kinds: { type: 'string', default: KINDS.join() },
    seed: { type: 'string', default: '0' },
    count: { type: 'string', default: '5000' },
    brief: { type: 'boolean' },
  },
});

const STEP = 250;
const count = Number(values.count);
const compare = comparerFor(values.on.split(','), Number(values.seed), values.kinds.split(','));
let differences = 0;

function report({ target, seed, kind, reason, text }) {
  differences++;
  console.log(`; ${target}, ${kind} seed ${seed}: ${reason}`);
  if (!values.brief) console.log(text);
}

for (let done = 0; done < count; done += STEP) {
  const { programs, parallel, withBarriers, withWarps, skipped, confirmed } = await compare(
    Math.min(STEP, count - done),
    report,
  );
  console.log(
    `${programs} programs on ${values.on} (${parallel} with several work-items, ${withBarriers} with barriers, ${withWarps} with warp operations): ` +
      `${differences} differences; ${confirmed} results needed another route through LLVM, which failed on ${skipped} more`,
  );
}
process.exitCode = differences > 0 ? 1 : 0;
