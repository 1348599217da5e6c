// CUDA kernels whose results follow from warps of 32. `expect` gives `out[t]`.
import { maskOf, range, sum } from './support.ts';

/** The threads of the warp that holds `t`, in a block of `count`. */
const warpOf = (t, count) => range(count).filter((other) => other >> 5 === t >> 5);

export const CASES = [
  {
    name: 'a warp is 32 threads in a row, whatever the shape of the block',
    local: [8, 8],
    body: 'unsigned v = t + 1; for (int step = 16; step; step /= 2) v += __shfl_xor_sync(~0u, v, step); out[t] = v;',
    expect: (t) => (t < 32 ? 528 : 1552),
  },
  {
    name: 'a short last warp has only the lanes that exist',
    local: [5, 9],
    body: 'out[t] = __ballot_sync(~0u, t % 3) ^ __reduce_add_sync(~0u, t) ^ __all_sync(~0u, t < 45) << 20;',
    expect: (t) => maskOf(warpOf(t, 45).filter((other) => other % 3)) ^ sum(warpOf(t, 45)) ^ (1 << 20),
  },
  {
    name: 'lanes that have returned take no part',
    local: [64],
    body: 'if (t % 5 == 0 || t > 50) return; out[t] = __ballot_sync(~0u, 1) + __reduce_max_sync(~0u, t);',
    expect: (t) => {
      const staying = warpOf(t, 51).filter((other) => other % 5);
      return staying.includes(t) ? maskOf(staying) + staying.at(-1) : 0;
    },
  },
  {
    name: 'the lanes of a mask exchange through shared memory while the others are elsewhere',
    local: [64],
    body: `__shared__ unsigned s[64];
      if (t % 32 < 16) { s[t] = 3 * t; __syncwarp(0xffff); out[t] = s[t ^ 15]; }
      else out[t] = __shfl_down_sync(0xffff0000, t, 1, 16);`,
    expect: (t) => (t % 32 < 16 ? 3 * (t ^ 15) : t + Number(t % 16 < 15)),
  },
  {
    name: 'warps loop differently, and meet at a barrier afterwards',
    local: [96],
    body: `__shared__ unsigned s[96];
      unsigned v = t;
      for (unsigned round = 0; round < 1 + t / 32 * 3; round++) v = __shfl_sync(~0u, v, t + 1);
      s[t] = v; __syncthreads(); out[t] = s[95 - t];`,
    expect: (t) => ((95 - t) & ~31) + ((95 - t + 1 + ((95 - t) >> 5) * 3) % 32),
  },
  {
    name: 'lanes meet at two different shuffles',
    local: [32],
    body: 'if (t & 1) out[t] = 100 + __shfl_sync(~0u, t * t, 4); else atomicAdd(out + t, __shfl_sync(~0u, t + 7, 5));',
    expect: (t) => (t & 1 ? 111 : 25),
  },
  {
    name: 'match finds equal values of 32 and 64 bits',
    local: [40],
    body: `int same; unsigned all = __match_all_sync(~0u, t / 36, &same);
      out[t] = __match_any_sync(~0u, (unsigned long long)(t % 3) << 40 | t % 2) - all - same;`,
    expect: (t) => maskOf(warpOf(t, 40).filter((other) => other % 6 === t % 6)) - (t < 32 ? 2 ** 32 : 0),
  },
  {
    name: 'each tile reduces under a mask of its own',
    local: [32],
    body: 'out[t] = __reduce_min_sync(0xffu << (t & 24), 20 - (int)t) + __reduce_or_sync(0x11111111u << t % 4, 1u << t);',
    expect: (t) => 20 - (t | 7) + 0x11111111 * 2 ** (t % 4),
  },
  {
    name: 'the active lanes are those that took the same way in the same round',
    local: [32],
    body: `unsigned v = 0;
      for (unsigned round = 0; round < t % 4; round++) if (t / 4 % 3 != round) v = v * 3 + __activemask();
      out[t] = v + __activemask();`,
    expect: (t) => {
      const isIn = (lane, round) => round < lane % 4 && (lane >> 2) % 3 !== round;
      const masks = range(3)
        .filter((round) => isIn(t, round))
        .map((round) => maskOf(range(32).filter((lane) => isIn(lane, round))));
      return masks.reduce((v, mask) => v * 3 + mask, 0) - 1;
    },
  },
  {
    name: 'a lane may pass a shuffle a variable that it never set',
    local: [32],
    body: `__shared__ unsigned count, second;
      if (t == 0) count = second = 5;
      __syncthreads();
      unsigned base;
      if (t == 3) base = atomicAdd(&count, 10);
      unsigned other;
      if (t == 4) other = atomicAdd(&second, 10);
      other = cooperative_groups::coalesced_threads().shfl(other, 4);
      base = __shfl_sync(~0u, base, 3);
      __syncthreads(); out[t] = base + other + count + second;`,
    expect: () => 40,
  },
  {
    name: 'a double is shuffled whole',
    local: [64],
    body: 'if (t < 32) { double v = t + 1e9; for (int step = 16; step; step /= 2) v += __shfl_xor_sync(~0u, v, step); out[t] = v - 32e9; }',
    expect: (t) => (t < 32 ? 496 : 0),
  },
  {
    name: 'barriers and their counts skip the threads that have returned',
    local: [64],
    body: `__shared__ unsigned s[64];
      if (t >= 10) return;
      s[t] = t; __syncthreads(); out[t] = s[9 - t] + 100 * __syncthreads_count(t & 1);`,
    expect: (t) => (t < 10 ? 509 - t : 0),
  },
  {
    name: 'a mask that names lanes which never come does not hang',
    local: [32],
    body: 'unsigned v = t; if (t < 16) v = __shfl_xor_sync(~0u, v, 1); __syncthreads(); out[t] = v;',
    expect: (t) => (t < 16 ? t ^ 1 : t),
  },
  {
    name: 'a warp waits for a flag that another sets after a shuffle',
    local: [64],
    body: `__shared__ volatile unsigned flag;
      if (t == 0) flag = 0;
      __syncthreads();
      if (t >= 32) { unsigned v = __shfl_sync(~0u, t, 9); if (t == 32) flag = v; } else while (flag == 0);
      out[t] = t < 32 ? flag : 0;`,
    expect: (t) => (t < 32 ? 41 : 0),
  },
  {
    name: 'every thread gets through a spin lock',
    local: [48],
    body: `__shared__ unsigned lock, count;
      if (t == 0) lock = count = 0;
      __syncthreads();
      for (bool done = false; !done;) if (atomicCAS(&lock, 0, 1) == 0) {
        __threadfence_block(); *(volatile unsigned *)&count += t; __threadfence_block();
        atomicExch(&lock, 0); done = true;
      }
      __syncthreads(); out[t] = count;`,
    expect: () => sum(range(48)),
  },
];

export const countOf = ({ local }) => local.reduce((product, size) => product * size);
export const expectedOf = (each) => range(countOf(each), (t) => each.expect(t) >>> 0);
