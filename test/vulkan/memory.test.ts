import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch } from '../support/launch.ts';
import { bitcodeFrom, ON_VULKAN, run } from './support.ts';

const range = (length, at) => Array.from({ length }, (_, index) => at(index));

/** Runs the kernel as clang leaves it at -O0 and at -O2; `out` is its first argument. */
function check(name, source, expected, { args = [], ...options } = {}) {
  test(name, ON_VULKAN, async () => {
    for (const level of [0, 2]) {
      const [out] = await run(bitcodeFrom(source, level), [new Uint32Array(expected.length), ...args], options);
      assert.deepEqual(out, expected, `at -O${level}`);
    }
  });
}

check(
  'a private array is read as bytes, halves, words and floats',
  `kernel void k(global uint *out, int one) {
    union { uchar b[16]; ushort h[8]; uint w[4]; float f[4]; ulong l[2]; } u;
    for (int i = 0; i < 16 * one; i++) u.b[i] = i;
    u.h[one + 2] = 0xbeef;
    u.f[one + 2] = 1.0f;
    out[0] = u.w[one]; out[1] = u.b[one + 14]; out[2] = u.l[one] >> 16; out[3] = u.h[one];
  }`,
  [0xbeef0504, 0x3f, 0x0b0a, 0x0302],
  { args: [1] },
);

check(
  'neighbours write the bytes of a local word that is also updated atomically',
  `kernel void k(global uint *out) {
    local uint words[5];
    uint i = get_local_id(0);
    if (i == 0) words[4] = 0;
    ((local uchar *)words)[i] = i + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(words + 4, words[i / 4] & 0xff);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 5) out[i] = words[i];
  }`,
  [0x04030201, 0x08070605, 0x0c0b0a09, 0x100f0e0d, 4 * (1 + 5 + 9 + 13)],
  { global: 16, local: 16 },
);

check(
  'pointers to two local arguments and a local array swap in a loop',
  `kernel void k(global uint *out, local uint *a, local uint *b, int rounds) {
    local uint c[8];
    local uint *from = a, *to = b, *spare = c;
    uint i = get_local_id(0);
    from[i] = i;
    for (int round = 0; round < rounds; round++) {
      barrier(CLK_LOCAL_MEM_FENCE);
      to[i] = from[(i + 1) % 8] * 2;
      local uint *used = from; from = to; to = spare; spare = used;
    }
    out[i] = from[i] + 1000 * spare[i];
  }`,
  range(8, (i) => ((i + 5) % 8) * 32 + 1000 * ((i + 4) % 8) * 16),
  { args: [{ localBytes: 32 }, { localBytes: 36 }, 5], global: 8, local: 8 },
);

check(
  'generic pointers in a table reach global, local and private memory',
  `kernel void k(global uint *out, int one) {
    local uint shared[2];
    uint own[2] = {10, 11};
    shared[one] = 21; out[1] = 31;
    uint *table[4] = {own, shared, out, 0};
    for (int i = 0; i < 3 * one; i++) {
      table[i][one] += 100;
      out[2 + i] = table[i][one];
      out[5 + i] = (to_private(table[i]) != 0) + 2 * (to_local(table[i]) != 0) + 4 * (to_global(table[i]) != 0);
    }
    out[0] = table[2 + one] == 0;
  }`,
  [1, 131, 111, 121, 131, 1, 2, 4],
  { args: [1] },
);

check(
  'a private pointer survives a trip through an integer, with its alignment',
  `kernel void k(global uint *out, int step) {
    __attribute__((aligned(64))) uint first[4] = {1, 2, 3, 4};
    uint second[4] = {5, 6, 7, 8};
    volatile ulong address = (ulong)(step > 4 ? first : second) + step;
    out[0] = *(private uint *)address;
    out[1] = (ulong)first % 64;
    out[2] = (first + step / 4) - first;
  }`,
  [3, 0, 2],
  { args: [8] },
);

check(
  'a packed struct in global memory is touched at odd addresses',
  `typedef struct __attribute__((packed)) { uchar tag; uint value; ushort tail; } Packed;
  kernel void k(global uint *out) {
    global Packed *p = (global Packed *)out;
    p[0] = (Packed){0x11, 0x55443322, 0x7766};
    p[1].value = p[0].value + 1;
  }`,
  [0x44332211, 0x00776655, 0x55443323],
);

check(
  'program-scope variables keep their addresses of one another',
  `global uint primes[4] = {2, 3, 5, 7};
  global uint *global marks[2] = {primes + 3, primes + 1};
  constant ushort squares[5] = {0, 1, 4, 9, 16};
  kernel void k(global uint *out, int one) {
    *marks[one] += 10;
    out[0] = *marks[one - 1]; out[1] = primes[one]; out[2] = squares[one + 3];
  }`,
  [7, 13, 16],
  { args: [1] },
);

for (const words of [4, 80]) {
  check(
    `a struct of ${words} words is passed by value, indexed and changed`,
    `typedef struct { uint w[${words}]; } Block;
    kernel void k(global uint *out, char small, Block read, Block changed) {
      uint i = get_global_id(0);
      changed.w[i] += small;
      out[i] = read.w[${words} - 1 - i] * 1000 + changed.w[i] + changed.w[(i + 1) % 4];
    }`,
    range(4, (i) => (words - 1 - i) * 1000 + (i + 5) + ((i + 1) % 4)),
    { args: [5, ...[0, 0].map(() => new Uint8Array(Uint32Array.from(range(words, (i) => i)).buffer))], global: 4 },
  );
}

check(
  'a remainder has the sign of its dividend',
  'kernel void k(global int *out, int a, int b) { out[0] = -(a % b); out[1] = -a % -b; }',
  [1, 1],
  { args: [-7, 3] },
);

const refusal = (body, header = '') => {
  const ir = `target triple = "spir64"\n${header}\ndefine spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n${body}\nret void\n}`;
  return () => compile(ir, { target: 'vulkan1.3', file: 'k.ll' });
};

test('what Vulkan cannot express is refused at its line', () => {
  const dynamic = '%a = alloca i32, i32 %n\n%p = getelementptr i32, ptr %a, i32 %n\nstore volatile i32 1, ptr %p';
  assert.throws(refusal(dynamic), /k\.ll:\d+:\d+: error: a shader has no private arrays of run-time length/);
  assert.throws(
    refusal('call spir_func void @f()', 'declare spir_func void @f()'),
    /k\.ll:4:1: error: 'f' is declared but not defined/,
  );
  const load = '%v = load i32, ptr addrspace(1) @g\nstore i32 %v, ptr addrspace(1) %out';
  assert.throws(
    refusal(load, '@g = external addrspace(1) global i32'),
    /k\.ll:2:1: error: 'g' is declared but not defined/,
  );
});

test('a load that a null check guards is not made', ON_VULKAN, async () => {
  const source = `kernel void k(global long *out, global long *addresses) {
    global int *pointer = (global int *)addresses[0];
    out[get_global_id(0)] = pointer ? *pointer : -1;
  }`;
  const args = [new BigInt64Array(2), new BigInt64Array(1)];
  // The device's own target says that it is a CPU, whose driver would hoist the load.
  await launch('vulkan', bitcodeFrom(source), args, { global: 2 });
  assert.deepEqual([...args[0]], [-1n, -1n]);
});
