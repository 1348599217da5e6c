// What kernels compute on the emulator, where the tests that run on every driver leave something out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openDevice } from '../../src/runtime/index.ts';
import { lazy } from '../runtime/support.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { needs } from '../support/tools.ts';
import { emulate, irOf } from './support.ts';

const range = (length, make = Number) => Array.from({ length }, (_, index) => make(index));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Each is the code, and its result for a lane: `lanes` has the values of its sub-group, and `all` of its group. */
const COLLECTIVES = [
  ['sub_group_reduce_add(v)', ({ lanes }) => sum(lanes)],
  ['sub_group_scan_exclusive_min(v)', ({ lanes, lane }) => Math.min(2 ** 31 - 1, ...lanes.slice(0, lane))],
  ['sub_group_scan_inclusive_add((float)v)', ({ lanes, lane }) => sum(lanes.slice(0, lane + 1))],
  ['sub_group_reduce_max((ulong)v) >> 40', ({ lanes }) => (Math.min(...lanes) < 0 ? 2 ** 24 - 1 : 0)],
  ['sub_group_broadcast((char)v, 0)', ({ lanes }) => lanes[0]],
  ['sub_group_shuffle((double)v, get_sub_group_size() - 1 - lane)', ({ lanes, lane }) => lanes.at(-1 - lane)],
  ['sub_group_ballot_bit_count(sub_group_ballot(v & 1))', ({ lanes }) => lanes.filter((v) => v & 1).length],
  ['sub_group_ballot_find_msb(sub_group_ballot(1))', ({ lanes }) => lanes.length - 1],
  ['sub_group_ballot_bit_count(get_sub_group_le_mask())', ({ lane }) => lane + 1],
  [
    'get_num_sub_groups() * 1000 + get_sub_group_id()',
    ({ all, size, t }) => Math.ceil(all.length / size) * 1000 + Math.floor(t / size),
  ],
  ['sub_group_clustered_reduce_add(v, 1) + sub_group_elect()', ({ v, lane }) => v + Number(lane === 0)],
  [
    'v & 1 ? sub_group_non_uniform_reduce_add(v) : sub_group_broadcast_first(v)',
    ({ v, lanes }) => (v & 1 ? sum(lanes.filter((w) => w & 1)) : lanes.find((w) => !(w & 1))),
  ],
  [
    'rounds(v)',
    ({ v, lanes }) => {
      const counts = range(v & 3, (i) => ((v + i) & 4 ? 0 : lanes.filter((w) => i < (w & 3) && !((w + i) & 4)).length));
      return sum(counts) * 1000 + lanes.length;
    },
  ],
  ['work_group_scan_exclusive_add(v)', ({ all, t }) => sum(all.slice(0, t))],
  ['work_group_broadcast(v, 3) + work_group_any(v == 1000)', ({ all }) => all[3]],
];

const COLLECTIVES_SOURCE = `int rounds(int v) {
  int met = 0;
  for (int i = 0; i < (v & 3); i++) {
    if ((v + i) & 4) continue;
    met += sub_group_non_uniform_reduce_add(1);
  }
  return met * 1000 + sub_group_non_uniform_reduce_add(1);
}
kernel void k(global int *out, global const int *in) {
  int v = in[get_global_id(0)];
  uint lane = get_sub_group_local_id();
  out += get_global_id(0) * ${COLLECTIVES.length};
  ${COLLECTIVES.map(([code]) => `*out++ = ${code};`).join('\n')}
}`;
const collectives = [true, false].map((checks) => lazy(() => irOf('collectives.cl', COLLECTIVES_SOURCE, { checks })));

for (const [size, checks] of [
  [1, true],
  [7, true],
  [32, true],
  [32, false],
  [128, false],
]) {
  test(`sub-groups of ${size}, ${checks ? 'with' : 'without'} checks`, needs('clang-22'), async () => {
    const random = new Random(size);
    const all = range(150, () => random.below(200) - 100);
    const out = new Int32Array(all.length * COLLECTIVES.length);
    const program = await emulate(collectives[Number(!checks)](), { subGroupSize: size, checks });
    await program.launch('k', { global: all.length, local: all.length }, [out, Int32Array.from(all)]);
    COLLECTIVES.forEach(([code, reference], slot) => {
      const wanted = all.map((v, t) => {
        const lane = t % size;
        return reference({ v, t, lane, size, all, lanes: all.slice(t - lane, t - lane + size) });
      });
      assert.deepEqual([...out.filter((_, at) => at % COLLECTIVES.length === slot)], wanted, code);
    });
  });
}

const IMAGES = {
  image1d_t: [{ width: 5 }, 'x'],
  image2d_t: [{ width: 5, height: 3 }, 'xy'],
  image2d_array_t: [{ width: 5, height: 3, layers: 2 }, 'xyzw'],
  image3d_t: [{ width: 5, height: 3, depth: 2 }, 'xyzw'],
};
const SAMPLING = Object.entries(IMAGES)
  .map(
    ([
      type,
      [, axes],
    ]) => `kernel void sample_${type}(global float4 *out, global const float4 *at, ${type} image, sampler_t s) {
      out[get_global_id(0)] = read_imagef(image, s, at[get_global_id(0)].${axes});
    }`,
  )
  .join('\n');
const SOURCE = `${SAMPLING}
kernel void fill(write_only image2d_t image, global const float4 *values) {
  write_imagef(image, (int2)(get_global_id(0), 0), values[get_global_id(0)]);
}`;

const sides = lazy(async () => {
  const [emulator, intel] = [await testDevice('emulator'), await testDevice('intel')];
  return [
    [emulator, await emulator.load(await irOf('images.cl', SOURCE))],
    [intel, await intel.loadSource(SOURCE)],
  ];
});

async function assertAlike(tolerance, what, resultOn) {
  const [ours, theirs] = await Promise.all((await sides()).map((side) => resultOn(...side)));
  const worst = Math.max(...Array.from(ours, (value, index) => Math.abs(value - theirs[index])));
  assert.ok(worst <= tolerance, `${JSON.stringify(what)} differs by ${worst}`);
}

test("images are sampled as Intel's OpenCL driver samples them", needsDriver('intel', 'clang-22'), async () => {
  const random = new Random(3);
  const points = Float32Array.from(range(256, () => random.fraction() * 8 - 2));
  for (const [name, [extent]] of Object.entries(IMAGES)) {
    for (const [index, addressing] of ['clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat', 'clamp'].entries()) {
      const channels = index === 4 ? 'r' : 'rgba';
      const length = Object.values(extent).reduce((product, size) => product * size, channels.length);
      const texels = Uint8Array.from(range(length, () => random.below(256)));
      for (const filter of ['nearest', 'linear']) {
        const sampler = { filter, addressing, normalized: addressing.includes('repeat') };
        await assertAlike(1e-4, [name, channels, sampler], async (device, program) => {
          const [out, image] = [new Float32Array(256), device.image({ ...extent, channels, type: 'unorm8' }, texels)];
          await program.launch(`sample_${name}`, { global: 64 }, [out, points, image, sampler]);
          return out;
        });
      }
    }
  }
});

test("texels are converted as Intel's OpenCL driver converts them", needsDriver('intel', 'clang-22'), async () => {
  const random = new Random(4);
  const values = Float32Array.from(range(256, () => random.fraction() * 3 - 1.5));
  for (const [channels, type] of [
    ['bgra', 'unorm8'],
    ['rgba', 'snorm16'],
    ['rgba', 'f16'],
    ['r', 'f32'],
  ]) {
    await assertAlike(0, type, async (device, program) => {
      const image = device.image({ width: 64, height: 1, channels, type });
      await program.launch('fill', { global: 64 }, [image, values]);
      return image.read();
    });
  }
});

const CALLS = `struct Shape { __device__ virtual int area() = 0; };
struct Square : Shape { int side; __device__ Square(int s) : side(s) {} __device__ int area() { return side * side; } };
struct Line : Shape { __device__ int area() { __syncthreads(); return -1; } };
struct Pair { int first, second; };
__device__ int fibonacci(Pair p, int n) { int next = p.first + p.second; p.first = p.second; p.second = next; return n ? fibonacci(p, n - 1) : p.first; }
extern "C" __global__ void calls(int *out) {
  Square square(threadIdx.x);
  Line line;
  Shape *shape = blockIdx.x ? (Shape *)&line : &square;
  const char *words[] = {"even", "odd"};
  out[blockIdx.x * 3 + threadIdx.x] = shape->area() * 100 + fibonacci({0, 1}, threadIdx.x + 5);
  if (threadIdx.x == 2) printf("%s %5.2f %lld\\n", words[blockIdx.x], 0.5, -1ll << 40);
}
extern "C" __global__ void remember(int **place, int *what) { *place = what + 1; }
extern "C" __global__ void recall(int **place, int index) { (*place)[index] = 7; }`;

for (const checks of [true, false]) {
  test(
    `virtual calls, recursion and stored pointers, ${checks ? 'with' : 'without'} checks`,
    needs('clang-22'),
    async () => {
      let printed = '';
      const device = await (checks ? testDevice('emulator') : openDevice({ api: 'emulator', checks }));
      const program = await device.load(await irOf('calls.cu', CALLS, { checks }), {
        print: (text) => (printed += text),
      });
      const out = device.buffer(Int32Array, 6);
      await program.launch('calls', { global: 6, local: 3 }, [out]);
      assert.equal(printed, 'even  0.50 -1099511627776\nodd  0.50 -1099511627776\n');
      const place = device.buffer(Uint8Array, 8);
      await program.launch('remember', { global: 1 }, [place, out]);
      await program.launch('recall', { global: 1 }, [place, 4]);
      assert.deepEqual([...(await out.read())], [8, 113, 421, -92, -87, 7]);
      if (!checks) return;
      await assert.rejects(program.launch('recall', { global: 1 }, [place, 5]), /writes 'what\[6\]', past the end/);
      out.dispose();
      await assert.rejects(program.launch('recall', { global: 1 }, [place, 0]), /a pointer to no live memory/);
    },
  );
}
