// Compares random programs on the host and on drivers. Prints the seed and the program of each difference.
// usage: differential.ts [--on intel,pocl,vulkan,intel-lesser,vulkan-lesser] [--seed 0] [--count 5000] [--brief]
import { parseArgs } from 'node:util';
import { compareWithHost } from '../differential/compare.ts';

const { values } = parseArgs({
  options: {
    on: { type: 'string', default: 'intel,vulkan' },
    seed: { type: 'string', default: '0' },
    count: { type: 'string', default: '5000' },
    brief: { type: 'boolean' },
  },
});

let differences = 0;
const skipped = await compareWithHost(values.on.split(','), Number(values.seed), Number(values.count), (difference) => {
  differences++;
  console.log(`; ${difference.target}, seed ${difference.seed}: ${difference.reason}`);
  if (!values.brief) console.log(difference.text);
});
console.log(`${values.count} programs on ${values.on}: ${differences} differences; LLVM failed on ${skipped} others`);
process.exitCode = differences > 0 ? 1 : 0;
