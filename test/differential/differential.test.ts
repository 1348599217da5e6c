import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRIVER_TOOLS } from '../support/drivers.ts';
import { needs } from '../support/tools.ts';
import { comparerFor } from './compare.ts';
import { HOST_TOOLS } from './host.ts';

const RUNS = [
  { targets: ['swiftshader'], seed: 200, count: 8, kinds: ['plain'] },
  { targets: ['intel', 'vulkan', 'emulator'], seed: 0, count: 25, kinds: ['plain'] },
  { targets: ['intel-optimized', 'vulkan'], seed: 400, count: 10, kinds: ['arrays'] },
  { targets: ['intel-lesser', 'vulkan-lesser'], seed: 90, count: 10, kinds: ['plain'] },
  { targets: ['intel', 'vulkan-wide', 'emulator'], seed: 200, count: 12, kinds: ['cuda'] },
  { targets: ['vulkan', 'emulator'], seed: 300, count: 8, kinds: ['opencl'] },
];

for (const { targets, seed, count, kinds } of RUNS) {
  const drivers = targets.flatMap((target) => DRIVER_TOOLS[target.split('-')[0]] ?? []);
  test(
    `random ${kinds} programs agree with the host on ${targets.join(' and ')}`,
    needs(...HOST_TOOLS, ...drivers),
    async () => {
      const differences = [];
      await comparerFor(
        targets,
        seed,
        kinds,
      )(count, (found) => {
        differences.push(`; ${found.target}, seed ${found.seed}: ${found.reason}\n${found.text}`);
      });
      assert.ok(differences.length === 0, differences.join('\n'));
    },
  );
}
