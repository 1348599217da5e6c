import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRIVER_TOOLS } from '../support/drivers.ts';
import { needs } from '../support/tools.ts';
import { comparerFor } from './compare.ts';
import { HOST_TOOLS } from './host.ts';

const RUNS = [
  { targets: ['swiftshader'], seed: 200, count: 8 },
  { targets: ['intel', 'vulkan'], seed: 0, count: 25 },
  { targets: ['intel-lesser', 'vulkan-lesser'], seed: 90, count: 10 },
];

for (const { targets, seed, count } of RUNS) {
  const drivers = targets.map((target) => DRIVER_TOOLS[target.split('-')[0]]);
  test(
    `random programs agree with the host on ${targets.join(' and ')}`,
    needs(...HOST_TOOLS, ...drivers),
    async () => {
      const differences = [];
      await comparerFor(targets, seed)(count, (found) => {
        differences.push(`; ${found.target}, seed ${found.seed}: ${found.reason}\n${found.text}`);
      });
      assert.ok(differences.length === 0, differences.join('\n'));
    },
  );
}
