import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assemble, compile, disassemble, link, reflect, validate } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs, runTool } from '../support/tools.ts';
import { PRODUCER_TOOLS, produce } from './producers.ts';

const SHARED = 'typedef struct { int base; float4 scale; } Line;\n';
const KERNEL = `${SHARED}extern constant int primes[4];
  void store(global float *out, Line line, private int *calls);
  Line lineOf(int base);
  int callback(int x) { return x * 100; }
  kernel void k(global float *out) {
    int calls = 0;
    store(out, lineOf(primes[get_global_id(0)]), &calls);
    out[get_global_id(0) + 4] = fmax(calls, 0.5f);
  }`;
const LIBRARY = `${SHARED}constant int primes[4] = { 2, 3, 5, 7 };
  int callback(int x);
  Line lineOf(int base) { return (Line){ base, (float4)(1, 2, 4, 9) }; }
  void store(global float *out, Line line, private int *calls) {
    out[get_global_id(0)] = callback(line.base) + sqrt(line.scale.w);
    *calls += primes[1];
  }`;

for (const [kernel, library] of [
  ['llc', 'Volute'],
  ['Volute', 'llc'],
  ['Volute', 'llvm-spirv'],
  ['Volute', 'Volute'],
]) {
  for (const driver of ['intel', 'pocl', 'vulkan']) {
    test(
      `a kernel from ${kernel} and a library from ${library} run on ${driver}`,
      needsDriver(driver, 'spirv-val', ...PRODUCER_TOOLS),
      async () => {
        const linked = link([produce(kernel, KERNEL), produce(library, LIBRARY)]);
        runTool('spirv-val', ['-'], linked);
        const binary = driver === 'vulkan' ? compile(linked, { target: 'vulkan1.3' }).binary : linked;
        const [out] = await launch(driver, binary, [new Float32Array(8)], { global: 4 });
        assert.deepEqual([...out], [203, 303, 503, 703, 3, 3, 3, 3]);
      },
    );
  }
}

const TABLES = `typedef struct { char tag; int value; } Entry;
  constant int open[] = { 1, 2, 3 };
  constant int sparse[100] = { 10, 20 };
  constant Entry entry = { 1, 300 };
  uint swap(uint x) { return __builtin_bswap32(x) + open[x] + sparse[x] + (&entry)[x].tag; }`;
const READER = `typedef struct { char tag; int value; } Entry;
  extern constant int open[], sparse[100];
  extern constant Entry entry;
  uint swap(uint x);
  kernel void k(global uint *out, uint n) { *out = __builtin_bswap32(n) + open[n + 1] + sparse[n] + entry.value + swap(n - 1); }`;

for (const [kernel, library] of [
  ['llc', 'Volute'],
  ['Volute', 'llc'],
  ['llc', 'llvm-spirv'],
]) {
  test(
    `variables that ${kernel} and ${library} type differently are joined`,
    needsDriver('intel', 'spirv-val', ...PRODUCER_TOOLS),
    async () => {
      const linked = link([produce(kernel, READER), produce(library, TABLES)]);
      runTool('spirv-val', ['-'], linked);
      for (const binary of [linked, compile(linked).binary]) {
        const [out] = await launch('intel', binary, [new Uint32Array(1), 1]);
        assert.equal(out[0], 0x1000000 + 3 + 20 + 300 + 12);
      }
    },
  );
}

test('variables of other types are refused', needs('clang-22'), () => {
  const reader = produce('Volute', READER.replace('sparse[100]', 'sparse[99]'));
  assert.throws(() => link([reader, produce('Volute', TABLES)]), /'sparse' has type UniformConstant i32\[99\]\* here/);
});

/** A module with a function `f`, which returns `value` or is imported, and perhaps a kernel that calls it. */
function unit(linkage, { value = 1, width = 32, kernel = '', addressing = 'Physical64' } = {}) {
  const caller =
    '%k = OpFunction %void None %nothing\n%l = OpLabel\n%r = OpFunctionCall %int %f\nOpReturn\nOpFunctionEnd';
  return assemble(`OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpCapability Int64
    OpExtension "SPV_KHR_linkonce_odr"
    OpMemoryModel ${addressing} OpenCL
    ${kernel && `OpEntryPoint Kernel %k "${kernel}"`}
    OpDecorate %f LinkageAttributes "f" ${linkage}
    %void = OpTypeVoid
    %int = OpTypeInt ${width} 0
    %value = OpConstant %int ${value}
    %nothing = OpTypeFunction %void
    %type = OpTypeFunction %int
    %f = OpFunction %int None %type
    ${linkage === 'Import' ? '' : '%body = OpLabel\nOpReturnValue %value'}
    OpFunctionEnd
    ${kernel && caller}`);
}

const files = ['a.spv', 'b.spv'];
const user = unit('Import', { kernel: 'k' });

test('missing, duplicate and mismatched symbols are named with their files', () => {
  const refused = (binaries, error) => assert.throws(() => link(binaries, { files }), error);
  refused([user], /a\.spv: error: 'f' is imported, but no module exports it/);
  refused([unit('Export'), unit('Export')], /b\.spv: error: 'f' is defined here and also in a\.spv/);
  refused([user, unit('Export', { width: 64 })], /a\.spv: error: 'f' has type i32 \(\) here, but i64 \(\) in b\.spv/);
  refused([user, unit('Export', { kernel: 'k' })], /the entry point 'k' is defined here and also in a\.spv/);
  refused(
    [user, unit('Export', { addressing: 'Physical32' })],
    /Physical32 OpenCL here, but Physical64 OpenCL in a\.spv/,
  );
});

test('an export outranks LinkOnceODR, of which the first is kept', () => {
  const returned = (...binaries) => disassemble(link([user, ...binaries])).match(/(?<=OpReturnValue %uint_)\d+/g);
  assert.deepEqual(returned(unit('LinkOnceODR', { value: 5 }), unit('LinkOnceODR', { value: 6 })), ['5']);
  assert.deepEqual(returned(unit('LinkOnceODR', { value: 5 }), unit('Export', { value: 7 })), ['7']);
});

test('a library keeps its imports for a later link, in either byte order', needs('spirv-val'), () => {
  const library = link([user, unit('Import', { kernel: 'other' })], { library: true });
  const linked = link([Buffer.from(unit('Export')).swap32(), library]);
  for (const binary of [library, linked]) runTool('spirv-val', ['-'], binary);
  assert.deepEqual(validate(linked), []);
  assert.deepEqual(
    reflect(linked).entryPoints.map(({ name }) => name),
    ['k', 'other'],
  );
  assert.doesNotMatch(disassemble(linked), /Import/);
});
