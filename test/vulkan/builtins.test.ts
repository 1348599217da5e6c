import assert from 'node:assert/strict';
import { test } from 'node:test';
import { disassemble } from '../../src/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { bitcodeFrom, compileValid, ON_VULKAN, run } from './support.ts';

const range = (length, at) => Array.from({ length }, (_, index) => at(index));
const sumTo = (end) => (end * (end + 1)) / 2;

test('work-item functions see the offset, and give 0 or 1 past the last dimension', ON_VULKAN, async () => {
  const source = `kernel void k(global uint *out, uint past) {
    if (get_global_linear_id() != 23) return;
    uint values[] = {get_global_id(0), get_global_id(1), get_local_id(0), get_group_id(1), get_global_size(0),
      get_num_groups(0), get_local_size(1), get_work_dim(), get_global_offset(1), get_global_id(past), get_local_size(past)};
    for (int i = 0; i < 11; i++) out[i] = values[i];
  }`;
  const [out] = await run(bitcodeFrom(source), [new Uint32Array(11), 5], {
    global: [6, 4],
    local: [3, 2],
    offset: [10, 20],
  });
  assert.deepEqual(out, [15, 23, 2, 1, 6, 2, 2, 2, 20, 0, 1]);
});

test('work-group functions combine a group whose size is no power of two', ON_VULKAN, async () => {
  const source = `kernel void k(global int *out) {
    int i = get_local_id(0);
    global int *row = out + 6 * i;
    row[0] = work_group_reduce_add(i + 1);
    row[1] = work_group_scan_inclusive_add((float)i);
    row[2] = work_group_scan_exclusive_min(50 - i);
    row[3] = work_group_broadcast((long)i << 33, 7) >> 33;
    row[4] = work_group_any(i == 20) != 0;
    row[5] = work_group_all(i != 20) != 0;
  }`;
  const [out] = await run(bitcodeFrom(source), [new Int32Array(6 * 21)], { global: 21, local: 21 });
  assert.deepEqual(out, range(21, (i) => [sumTo(21), sumTo(i), i ? 51 - i : 2 ** 31 - 1, 7, 1, 0]).flat());
});

test('a sub-group meets again after a loop that its lanes leave at different times', ON_VULKAN, async () => {
  const source = `kernel void k(global uint *out, volatile global uint *limit) {
    uint lane = get_sub_group_local_id(), rounds = 0;
    while (rounds < lane && rounds < *limit) rounds++;
    uint size = get_sub_group_size();
    out[2 * get_global_id(0)] = sub_group_reduce_add(rounds) == size * (size - 1) / 2;
    out[2 * get_global_id(0) + 1] = sub_group_scan_inclusive_add(1) - sub_group_broadcast(lane + 1, 0) == lane;
  }`;
  const [out] = await run(bitcodeFrom(source), [new Uint32Array(40), Uint32Array.of(999)], { global: 20, local: 20 });
  assert.deepEqual(
    out,
    range(40, () => 1),
  );
});

test('asynchronous copies gather with a stride and copy back', ON_VULKAN, async () => {
  const source = `kernel void k(global uint2 *out, global const uint2 *in) {
    local uint2 tile[10];
    event_t done = async_work_group_strided_copy(tile, in, 10, 2, 0);
    wait_group_events(1, &done);
    done = async_work_group_copy(out, tile, 10, 0);
    wait_group_events(1, &done);
  }`;
  for (const level of [0, 2]) {
    const [out] = await run(bitcodeFrom(source, level), [new Uint32Array(20), Uint32Array.from(range(40, (i) => i))], {
      global: 4,
      local: 4,
    });
    assert.deepEqual(out, range(10, (i) => [4 * i, 4 * i + 1]).flat());
  }
});

test('atomics with orders and scopes count every work-item', ON_VULKAN, async () => {
  const source = `kernel void k(global atomic_uint *out) {
    atomic_fetch_add(out, 1);
    uint seen = atomic_load_explicit(out + 1, memory_order_acquire, memory_scope_device);
    while (!atomic_compare_exchange_weak(out + 1, &seen, seen + 2));
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    if (!atomic_flag_test_and_set((global atomic_flag *)out + 2)) atomic_fetch_add_explicit(out + 3, 7, memory_order_relaxed);
  }`;
  const [out] = await run(bitcodeFrom(source), [new Uint32Array(4)], { global: 256, local: 32 });
  assert.deepEqual(out, [256, 512, 1, 7]);
});

test('printf formats numbers, vectors and strings, also where calls were merged', ON_VULKAN, async () => {
  const source = `kernel void k(int n) {
    printf("%d%% %s %.2f %v2hld\\n", n, n > 3 ? "many" : "few", 1.5f, (int2)(n, -n));
    if (n & 1) printf("odd %d\\n", n); else printf("even %d\\n", n);
  }`;
  let text = '';
  await run(bitcodeFrom(source), [4], { print: (part) => (text += part) });
  assert.equal(text, '4% many 1.50 4,-4\neven 4\n');
});

const SAMPLING = `kernel void k(global float4 *out, global const float2 *at, read_only image2d_t a, read_only image2d_t b, sampler_t s) {
  size_t i = get_global_id(0);
  out[i] = i % 2 ? read_imagef(a, s, at[i]) : read_imagef(b, s, at[i]);
}`;

test(
  "every sampler gives what Intel's OpenCL driver gives",
  needsDriver('vulkan', 'intel-opencl', 'clang-22', 'spirv-val'),
  async () => {
    const random = new Random(3);
    const texels = [0, 1].map(() => Float32Array.from(range(4 * 5 * 3, () => random.fraction())));
    const points = Float32Array.from(range(128, () => random.fraction() * 8 - 2));
    const [vulkan, intel] = [await testDevice('vulkan'), await testDevice('intel')];
    const sides = [
      [vulkan, await vulkan.load(compileValid(bitcodeFrom(SAMPLING)).binary)],
      [intel, await intel.loadSource(SAMPLING)],
    ];
    for (const addressing of ['clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat']) {
      for (const filter of ['nearest', 'linear']) {
        const sampler = { filter, addressing, normalized: addressing.includes('repeat') };
        const results = [];
        for (const [device, program] of sides) {
          const images = texels.map((data) => device.image({ width: 5, height: 3, format: 'rgba32f' }, data));
          results.push(new Float32Array(256));
          await program.launch('k', { global: 64 }, [results.at(-1), points, ...images, sampler]);
        }
        const worst = Math.max(...results[0].map((value, index) => Math.abs(value - results[1][index])));
        assert.ok(worst < 1e-4, `${JSON.stringify(sampler)} differs by ${worst}`);
      }
    }
  },
);

test("a 16-bit byte swap is written as a bit field, which NVIDIA's driver gets right", ON_VULKAN, async () => {
  const source = `kernel void k(global ushort *p) {
    p[0] = (p[0] << 8) | (p[0] >> 8);
    p[1] = ((p[1] & 0xff) << 8) | ((p[1] & 0xff00) >> 8);
  }`;
  for (const level of [0, 2]) {
    const ir = bitcodeFrom(source, level);
    assert.equal(disassemble(compileValid(ir).binary).match(/OpBitFieldUExtract/g).length, 2);
    assert.deepEqual(await run(ir, [Uint16Array.of(0xaabb, 0xf00f)]), [[0xbbaa, 0x0ff0]]);
  }
});
