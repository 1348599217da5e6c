// OpenCL's sub-group functions under a required size. Intel's driver has every size, and so gives the right values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { bitcodeFrom, compileValid } from '../vulkan/support.ts';
import { range } from './support.ts';

/** lavapipe splits its sub-groups of 8 for the first, has the second, and emulates the third. */
const SIZES = [4, 8, 64];
const ITEMS = 70;

const RESULTS = [
  'get_sub_group_size() + 100 * get_max_sub_group_size() + 10000 * get_num_sub_groups()',
  'get_sub_group_local_id() + 100 * get_sub_group_id()',
  'sub_group_reduce_add(v)',
  'sub_group_reduce_max(0.5f * v)',
  'sub_group_scan_exclusive_min(v)',
  'sub_group_scan_inclusive_add((long)v << 30) >> 28',
  'sub_group_broadcast(v, 1)',
  '!sub_group_any(t == 9) + 2 * !sub_group_all(t != 20)',
  'sub_group_shuffle_xor(v, 1)',
  'intel_sub_group_shuffle((int2)(v, t), 1).y',
  'sub_group_clustered_reduce_xor(v, 2)',
  'sub_group_ballot_exclusive_scan(sub_group_ballot(v & 1))',
  'sub_group_ballot_find_msb(sub_group_ballot(v > 3 || get_sub_group_local_id() == 0))',
  // Intel's masks of 64 lanes are wrong.
  'get_max_sub_group_size() < 64 ? get_sub_group_lt_mask().x + 3 * get_sub_group_eq_mask().x : 0',
  't % 3 ? sub_group_non_uniform_reduce_add(v) : -1',
  't % 3 ? 2 * sub_group_broadcast_first(v) + !sub_group_elect() : -1',
];

const kernel = (size) => `
  __attribute__((overloadable)) int2 intel_sub_group_shuffle(int2, uint);
  __attribute__((intel_reqd_sub_group_size(${size}))) kernel void k${size}(global int *out) {
    int t = get_local_id(0), v = t * 7 % 23 - 5;
    ${RESULTS.map((result, index) => `out[${index * ITEMS} + t] = ${result};`).join('\n')}
  }`;

async function resultsOf(device, module, size) {
  const program = await device.load(module);
  const out = new Int32Array(RESULTS.length * ITEMS);
  await program.launch(`k${size}`, { global: ITEMS, local: ITEMS }, [out]);
  program.dispose();
  return Object.fromEntries(
    RESULTS.map((result, index) => [result, [...out.subarray(index * ITEMS, (index + 1) * ITEMS)]]),
  );
}

for (const size of SIZES) {
  test(`sub-groups of ${size} are right on lavapipe`, {
    ...needsDriver('vulkan', 'clang-22'),
    ...needsDriver('intel'),
  }, async () => {
    const ir = bitcodeFrom(kernel(size));
    const [vulkan, intel] = await Promise.all(['vulkan', 'intel'].map(testDevice));
    const own = compile(ir, { target: intel.info.description });
    assert.equal(own.reflection.entryPoints[0].subGroupSize, size);
    const module = compile(ir, { target: vulkan.info.description });
    assert.equal(module.reflection.entryPoints[0].subGroupSize, size <= 8 ? 8 : undefined);
    assert.deepEqual(await resultsOf(vulkan, module, size), await resultsOf(intel, own, size));
  });
}

test('a target without sub-groups gets emulated ones of 32', needsDriver('vulkan', 'clang-22'), async () => {
  const source = `kernel void k(global int *out) {
    int t = get_local_id(0);
    out[t] = 1000 * get_sub_group_size() + sub_group_scan_inclusive_add(1);
  }`;
  const module = compile(bitcodeFrom(source), { target: 'vulkan-portable' });
  assert.deepEqual(module.reflection.capabilities, ['Shader']);
  const out = new Int32Array(40);
  await (await (await testDevice('vulkan')).load(module)).launch('k', { global: 40, local: 40 }, [out]);
  assert.deepEqual(
    [...out],
    range(40, (t) => (t < 32 ? 32001 + t : 8001 + t - 32)),
  );
});

test('a size that cannot be emulated is refused', needsDriver('vulkan', 'clang-22'), () => {
  assert.throws(() => compileValid(bitcodeFrom(kernel(12))), /sub-groups of 12 cannot be emulated/);
});
