// Sound kernels, and the edits that each plant one bug: [text, replacement, kind of finding].
// Each is `k(out, in)` on 64 work-items in groups of 16. Both buffers have 64 words, and `in` holds 1 to 64.
const LOCAL = 'barrier(CLK_LOCAL_MEM_FENCE);';
const GLOBAL = 'barrier(CLK_GLOBAL_MEM_FENCE);';

export const ORIGINALS = {
  stencil: {
    body: `uint left = g > 0 ? in[g - 1] : 0;
      uint right = g < 63 ? in[g + 1] : 0;
      out[g] = left + in[g] + right;`,
    bugs: [
      ['g > 0 ?', 'g >= 0 ?', 'out-of-bounds'],
      ['g < 63', 'g < 64', 'out-of-bounds'],
      ['out[g]', 'out[g + 1]', 'out-of-bounds'],
      ['out[g]', 'out[t]', 'race'],
      ['+ right', '+ out[(g + 1) % 64] + right', 'race'],
    ],
  },
  reduction: {
    body: `local uint s[16];
      s[t] = in[g]; ${LOCAL}
      for (uint step = 8; step > 0; step >>= 1) {
        if (t < step) s[t] += s[t + step];
        ${LOCAL} }
      if (t == 0) out[group] = s[0];`,
    bugs: [
      [`in[g]; ${LOCAL}`, 'in[g];', 'race'],
      [`${LOCAL} }`, '}', 'race'],
      [`s[t + step];\n        ${LOCAL}`, `s[t + step];\n        if (t < step) ${LOCAL}`, 'divergence'],
      ['step = 8', 'step = 16', 'out-of-bounds'],
      ['t < step', 't <= step', 'race'],
      ['out[group]', 'out[0]', 'race'],
      ['s[t] = in[g];', 'if (t < 15) s[t] = in[g];', 'uninitialized'],
      [`${LOCAL} }`, `${GLOBAL} }`, 'race'],
      ['step >>= 1', 'step |= 1', 'step-limit'],
    ],
  },
  scan: {
    body: `local uint s[16];
      s[t] = in[g];
      for (uint d = 1; d < 16; d *= 2) { ${LOCAL}
        uint before = t >= d ? s[t - d] : 0; ${LOCAL}
        s[t] += before;
      }
      out[g] = s[t];`,
    bugs: [
      [`{ ${LOCAL}`, '{', 'race'],
      [`: 0; ${LOCAL}`, ': 0;', 'race'],
      ['t >= d ?', 't + 1 >= d ?', 'out-of-bounds'],
      ['d < 16', 'd <= t', 'divergence'],
      ['out[g] = s[t]', 'out[g] = s[15]', 'race'],
      ['s[t] = in[g];', '', 'uninitialized'],
    ],
  },
  transpose: {
    body: `local uint tile[4][5];
      uint x = t % 4, y = t / 4;
      tile[y][x] = in[g];
      ${LOCAL}
      out[g] = tile[x][y];`,
    bugs: [
      [LOCAL, '', 'race'],
      ['tile[x][y]', 'tile[x][y + 1]', 'uninitialized'],
      ['tile[x][y]', 'tile[x + 1][y]', 'out-of-bounds'],
      ['tile[x][y]', 'tile[x / 2][y + 5]', 'out-of-bounds'],
      ['tile[4][5]', 'tile[3][5]', 'out-of-bounds'],
      ['tile[y][x]', 'tile[y][x & 2]', 'race'],
      [LOCAL, `if (x < 3) ${LOCAL}`, 'divergence'],
    ],
  },
  histogram: {
    body: `local uint bins[8];
      if (t < 8) bins[t] = 0; ${LOCAL}
      atomic_inc(&bins[in[g] % 8]); ${LOCAL}
      if (t < 8) atomic_add(&out[t], bins[t]);`,
    bugs: [
      [`= 0; ${LOCAL}`, '= 0;', 'race'],
      [`8]); ${LOCAL}`, '8]);', 'race'],
      ['atomic_inc(&bins[in[g] % 8])', 'bins[in[g] % 8]++', 'race'],
      ['atomic_add(&out[t], bins[t])', 'out[t] += bins[t]', 'race'],
      ['in[g] % 8', 'in[g] % 9', 'out-of-bounds'],
      ['if (t < 8) bins[t] = 0;', 'if (t < 7) bins[t] = 0;', 'uninitialized'],
      ['if (t < 8) bins[t] = 0;', 'bins[t] = 0;', 'out-of-bounds'],
      ['if (t < 8) atomic_add', 'if (g == 63) out[0] = 7; else if (t < 8) atomic_add', 'race'],
    ],
  },
  product: {
    body: `local uint a[4][4], b[4][4];
      uint x = t % 4, y = t / 4, row = group / 2 * 4 + y, column = group % 2 * 4 + x;
      uint sum = 0;
      for (uint base = 0; base < 8; base += 4) {
        a[y][x] = in[row * 8 + base + x];
        b[y][x] = in[(base + y) * 8 + column]; ${LOCAL}
        for (uint i = 0; i < 4; i++) sum += a[y][i] * b[i][x];
        ${LOCAL} }
      out[row * 8 + column] = sum;`,
    bugs: [
      [`column]; ${LOCAL}`, 'column];', 'race'],
      [`${LOCAL} }`, '}', 'race'],
      ['uint sum = 0', 'uint sum', 'uninitialized'],
      ['base < 8', 'base <= 8', 'out-of-bounds'],
      ['i < 4', 'i <= 4', 'out-of-bounds'],
      ['out[row * 8', 'out[row * 4', 'race'],
      ['base += 4', 'base *= 4', 'step-limit'],
    ],
  },
  sort: {
    body: `uint v[6];
      for (uint i = 0; i < 6; i++) v[i] = in[(g * 7 + i * 13) % 64];
      for (uint i = 1; i < 6; i++)
        for (uint j = i; j > 0 && v[j - 1] > v[j]; j--) { uint w = v[j]; v[j] = v[j - 1]; v[j - 1] = w; }
      out[g] = v[3];`,
    bugs: [
      ['i = 0; i < 6', 'i = 0; i < 7', 'out-of-bounds'],
      ['i = 0; i < 6', 'i = 0; i < 5', 'uninitialized'],
      ['j > 0 && ', '', 'out-of-bounds'],
      ['v[3]', 'v[in[g] % 7]', 'out-of-bounds'],
      ['% 64', '% 65', 'out-of-bounds'],
    ],
  },
  gather: {
    body: `uint index = 0;
      if (in[g] % 3) index = in[g] / 2;
      uint divisor = in[g] % 4 + 1;
      out[g] = in[index] / divisor + 100 % divisor;`,
    bugs: [
      ['index = 0', 'index', 'uninitialized'],
      ['in[g] / 2', 'in[g] * 2', 'out-of-bounds'],
      ['% 4 + 1', '% 4', 'division-by-zero'],
      ['100 % divisor', '100 % (divisor - 1)', 'division-by-zero'],
      ['in[index]', 'in[(int)index - 1]', 'out-of-bounds'],
    ],
  },
  vectors: {
    body: `if (g >= 16) return;
      uint4 v = ((global const uint4 *)in)[g];
      uint4 w = (uint4)(0);
      w.xy = v.zw + vload2(g, in + 1);
      vstore4(w, g, out);`,
    bugs: [
      ['g >= 16', 'g > 16', 'out-of-bounds'],
      ['(global const uint4 *)in)[g]', '(global const uint4 *)(in + 1))[g / 2]', 'misaligned'],
      ['w = (uint4)(0)', 'w', 'uninitialized'],
      ['vload2(g, in + 1)', 'vload2(g * 2, in + 3)', 'out-of-bounds'],
      ['vstore4(w, g, out)', 'vstore4(w + g, 0, out + 3 * g)', 'race'],
      ['vstore4(w, g, out)', 'vstore4(w, g, out + 1)', 'out-of-bounds'],
    ],
  },
  bytes: {
    body: `local uchar s[16];
      s[t] = in[g];
      ${LOCAL}
      global uchar *bytes = (global uchar *)out;
      bytes[g] = s[15 - t];
      *(global ushort *)(bytes + 128 + 2 * g) = s[t];`,
    bugs: [
      ['s[15 - t]', 's[16 - t]', 'out-of-bounds'],
      ['bytes[g]', 'bytes[g / 2]', 'race'],
      ['128 + 2 * g', '127 + 2 * g', 'misaligned'],
      ['128 + 2 * g', '130 + 2 * g', 'out-of-bounds'],
      ['128 + 2 * g', '62 + 2 * g', 'race'],
    ],
  },
  structs: {
    before: 'typedef struct { uchar tag; uint value; } Entry;',
    body: `if (g >= 32) return;
      Entry entry;
      entry.tag = g;
      entry.value = in[g];
      global Entry *entries = (global Entry *)out;
      entries[g] = entry;`,
    bugs: [
      ['entry.tag = g;', '', 'uninitialized'],
      ['entry.value = in[g]', 'entry.value += in[g]', 'uninitialized'],
      ['g >= 32', 'g >= 33', 'out-of-bounds'],
      ['entries[g]', 'entries[t]', 'race'],
      ['(global Entry *)out', 'in[0] ? 0 : (global Entry *)out', 'null-pointer'],
    ],
  },
  table: {
    before: 'constant uint weights[4] = {1, 3, 3, 1};',
    body: `uint sum = 0;
      for (uint i = 0; i < 4; i++) sum += weights[i] * in[min(g + i, 63u)];
      out[g] = sum;`,
    bugs: [
      ['i < 4', 'i < 5', 'out-of-bounds'],
      ['63u', '64u', 'out-of-bounds'],
      ['out[g] = sum', '*(global uint *)(size_t)(weights + g % 4) = sum', 'constant-write'],
      ['uint i = 0; i < 4', 'uint i; i < 4', 'uninitialized'],
    ],
  },
  calls: {
    before: `void split(uint x, uint *low, uint *high) { *low = x & 15; if (x > 0) *high = x >> 4; }
      uint pick(global const uint *p, uint i) { return p ? p[i] : 0; }`,
    body: `uint low, high;
      split(in[g], &low, &high);
      out[g] = pick(g % 2 ? in : 0, low) + (high > 1 ? 5 : 6);`,
    bugs: [
      ['x > 0', 'x > 3', 'uninitialized'],
      ['p ? p[i] : 0', 'p[i]', 'null-pointer'],
      ['&low, &high', '&low, &high + 1', 'out-of-bounds'],
      ['x & 15', 'x * 15', 'out-of-bounds'],
      ['return p ? p[i] : 0;', 'if (!p) __builtin_trap(); return p[i];', 'trap'],
    ],
  },
  phases: {
    body: `out[g] = in[g];
      ${GLOBAL}
      uint other = out[group * 16 + 15 - t]; ${GLOBAL}
      out[g] += other;`,
    bugs: [
      [`\n      ${GLOBAL}`, '', 'race'],
      [`t]; ${GLOBAL}`, 't];', 'race'],
      [`\n      ${GLOBAL}`, LOCAL, 'race'],
      ['group * 16 + 15 - t', '63 - g', 'race'],
      ['out[g] = in[g];', 'out[g] = in[g]; if (in[g] == 40) return;', 'divergence'],
      [`\n      ${GLOBAL}`, `if (t & 1) ${GLOBAL} else { out[g]++; ${GLOBAL} }`, 'divergence'],
    ],
  },
  copies: {
    body: `local uint s[16];
      event_t arrival = async_work_group_copy(s, in + group * 16, 16, 0);
      wait_group_events(1, &arrival);
      out[g] = s[15 - t];`,
    bugs: [
      ['wait_group_events(1, &arrival);', '', 'race'],
      ['16, 16, 0', '16, 17, 0', 'out-of-bounds'],
      ['16, 16, 0', '16, 15, 0', 'uninitialized'],
      ['group * 16', 'group * 17', 'out-of-bounds'],
      ['wait_group_events', 'if (t) wait_group_events', 'divergence'],
    ],
  },
  compaction: {
    body: `local uint count, kept[16];
      if (t == 0) count = 0; ${LOCAL}
      if (in[g] % 3) kept[atomic_inc(&count)] = in[g]; ${LOCAL}
      if (t < count) out[g] = kept[t];`,
    bugs: [
      ['if (t == 0) count = 0;', '', 'uninitialized'],
      ['atomic_inc(&count)', 'count++', 'race'],
      ['t < count', 't <= count', 'uninitialized'],
      [`= in[g]; ${LOCAL}`, '= in[g];', 'race'],
      ['count = 0', 'count = 8', 'out-of-bounds'],
      [`= in[g]; ${LOCAL}`, `= in[g]; else return; ${LOCAL}`, 'divergence'],
    ],
  },
  search: {
    body: `int low = 0, high = 63, wanted = g * 3 % 70;
      while (low <= high) {
        int middle = (low + high) / 2;
        if (in[middle] < wanted) low = middle + 1; else high = middle - 1;
      }
      out[g] = low;`,
    bugs: [
      ['high = 63', 'high = 64', 'out-of-bounds'],
      ['low = middle + 1', 'low = middle', 'step-limit'],
      ['low = 0', 'low', 'uninitialized'],
      ['out[g] = low', 'out[low] = 1', 'out-of-bounds'],
    ],
  },
  floats: {
    body: `float best = -1;
      float weights[2] = {0.5f, 2};
      for (uint i = 0; i < 2; i++) best = fmax(best, sqrt((float)in[g]) * weights[i]);
      out[g] = convert_uint(best);`,
    bugs: [
      ['best = -1', 'best', 'uninitialized'],
      ['float best = -1', 'float2 v; v.x = 1; float best = normalize(v).x', 'uninitialized'],
      ['weights[2] = {0.5f, 2}', 'weights[2]; weights[0] = 1', 'uninitialized'],
      ['weights[i]', 'weights[i + in[0]]', 'out-of-bounds'],
    ],
  },
};

export const LAUNCH = { global: 64, local: 16 };

export function freshArguments() {
  return [new Uint32Array(64), Uint32Array.from({ length: 64 }, (_, index) => index + 1)];
}

/** Every name ends in the kernel's own, so that many fit in one file. */
function sourceOf(name, { before = '', body }, [text, replacement] = ['', '']) {
  const source = `${before}
    kernel void ${name}(global uint *out, global const uint *in) {
      uint g = get_global_id(0), t = get_local_id(0), group = get_group_id(0);
      ${body}
    }\n`;
  if (!source.includes(text)) throw new Error(`${name} has no '${text}'`);
  return source.replace(text, replacement).replace(/\b(Entry|weights|split|pick)\b/g, `$1_${name}`);
}

/** Each has `name` and `source`, and `kind` unless it is sound. */
export const KERNELS = Object.entries(ORIGINALS).flatMap(([name, original]) => [
  { name: `${name}_sound`, source: sourceOf(`${name}_sound`, original) },
  ...original.bugs.map((bug, index) => ({
    name: `${name}_${index}`,
    source: sourceOf(`${name}_${index}`, original, bug),
    kind: bug[2],
  })),
]);
