// What no driver here gets wrong shows in the calls that it gets, or when it is made to answer as another would.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { compile } from '../../src/index.ts';
import { listDevices, openDevice } from '../../src/runtime/index.ts';
import { koffi } from '../../src/runtime/native.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { example } from '../support/project.ts';
import { scratchFolder } from '../support/tools.ts';
import { bitcode, intercept, refusal, shader } from './support.ts';

const SAXPY = readFileSync(example('saxpy.ll'));

async function assertRuns(device, module = SAXPY) {
  using program = await device.load(module);
  const y = Float32Array.of(1);
  await program.launch('saxpy', { global: 1 }, [2, Float32Array.of(3), y]);
  assert.equal(y[0], 7);
}

function useEmptyCache(context) {
  const before = process.env.VOLUTE_CACHE ?? '';
  process.env.VOLUTE_CACHE = scratchFolder();
  context.after(() => Object.assign(process.env, { VOLUTE_CACHE: before }));
  return process.env.VOLUTE_CACHE;
}

describe('on Vulkan', needsDriver('vulkan', 'glslang'), () => {
  const api = () => import('../../src/runtime/vulkan/api.ts');

  test('many buffers, images and writes share a few allocations', async (context) => {
    await using device = await openDevice({ api: 'vulkan' });
    const allocations = intercept(context, (await api()).vkTry, 'vkAllocateMemory');
    const buffers = Array.from({ length: 5000 }, (_, index) => device.buffer(new Int32Array(200).fill(index)));
    const images = Array.from({ length: 200 }, (_, index) =>
      device.image({ width: 1 }, new Float32Array(4).fill(index)),
    );
    assert.equal((await buffers[4321].read())[199], 4321);
    assert.equal((await images[123].read())[3], 123);
    assert.ok(allocations.length < 30, `${allocations.length}`);
  });

  test('a buffer that is dropped is freed, unless a view of it is kept', async (context) => {
    setFlagsFromString('--expose-gc');
    await using device = await openDevice({ api: 'vulkan' });
    const freed = intercept(context, (await api()).vk, 'vkFreeMemory');
    const view = (() => {
      const [, kept] = [1, 2].map(() => device.buffer(Int32Array, 1 << 20));
      kept.fill(5);
      return kept.view(7, 1);
    })();
    for (let round = 0; round < 5; round++) {
      runInNewContext('gc')();
      await setImmediate();
      await device.finish();
    }
    assert.equal(freed.length, 1);
    assert.deepEqual([...(await view.read())], [5]);
  });

  test("a shader's buffers are held to the limits of descriptors", async () => {
    const device = await testDevice('vulkan');
    const module = shader(`layout(binding = 0) buffer B { int n; }; layout(binding = 1) uniform U { int m; };
      void main() { n = m; }`);
    using program = await device.load(module);
    using vast = device.buffer(Int32Array, 2 ** 25 + 1);
    assert.throws(
      () => program.launch('main', { global: 1 }, [vast, vast]),
      refusal(/limit of 134217728 for a storage/),
    );
    assert.throws(() => program.launch('main', { global: 1 }, [vast.view(1, 1), vast]), refusal(/needs a multiple of/));
    vast.write(Int32Array.of(6));
    program.launch('main', { global: 1 }, [vast.view(64, 1), vast]);
    assert.deepEqual([...(await vast.read(64, 1))], [6]);
  });

  test('what the driver compiled is given back to it', async (context) => {
    const folder = useEmptyCache(context);
    const { vkTry } = await api();
    // lavapipe gives only a header, so it is made to give more.
    intercept(context, vkTry, 'vkGetPipelineCacheData', (real, device, cache, size, data) => {
      real(device, cache, size, data?.fill(77));
      size[0] = 1000n;
      return 0;
    });
    const sizes = [];
    const { Struct } = await api();
    intercept(context, Struct, 'PipelineCacheCreateInfo', (real, info) => sizes.push(info.bytes) && real(info));
    for (const _ of [1, 2]) await assertRuns(await testDevice('vulkan'));
    assert.deepEqual(sizes, [0, 1000]);
    assert.equal(readdirSync(folder).length, 1);
  });
});

describe('on OpenCL', needsDriver('intel', 'clang-22'), () => {
  const api = () => import('../../src/runtime/opencl/api.ts');

  /** `answers` are by the number of the query: text, or a 64-bit number. */
  async function pretend(context, answers) {
    intercept(context, (await api()).cl, 'clGetDeviceInfo', (real, device, query, room, into, size) => {
      const answer = answers[query];
      if (answer === undefined) return real(device, query, room, into, size);
      const bytes =
        typeof answer === 'string' ? Buffer.from(`${answer}\0`) : Buffer.from(BigUint64Array.of(answer).buffer);
      into?.set(bytes);
      size?.fill(BigInt(bytes.length));
      return 0;
    });
    return (await listDevices('opencl'))[0].description;
  }
  const [PROFILE, VERSION, EXTENSIONS, DEVICE_QUEUES, SHARED_MEMORY, SUB_GROUPS] = [
    0x102e, 0x102f, 0x1030, 0x1051, 0x1053, 0x105c,
  ];

  test('the embedded profile has 64-bit integers only by extension', async (context) => {
    const answers = { [PROFILE]: 'EMBEDDED_PROFILE', [EXTENSIONS]: '' };
    assert.ok(!(await pretend(context, answers)).capabilities.includes('Int64'));
    answers[EXTENSIONS] = 'cles_khr_int64';
    assert.ok((await listDevices('opencl'))[0].description.capabilities.includes('Int64'));
  });

  test('SubgroupDispatch comes with sub-groups, not with device queues', async (context) => {
    const answers = { [DEVICE_QUEUES]: 0n };
    assert.ok((await pretend(context, answers)).capabilities.includes('SubgroupDispatch'));
    Object.assign(answers, { [DEVICE_QUEUES]: 1n, [SUB_GROUPS]: 0n });
    assert.ok(!(await listDevices('opencl'))[0].description.capabilities.includes('SubgroupDispatch'));
  });

  test('float atomics are those that the device reports for both kinds of memory', async (context) => {
    const answers = { [EXTENSIONS]: 'cl_ext_float_atomics', 16945: 0x2_0006n, 16946: 0n };
    const { capabilities } = await pretend(context, answers);
    assert.deepEqual(
      capabilities.filter((name) => name.includes('Atomic')),
      ['AtomicFloat32AddEXT'],
    );
  });

  test("orders and scopes are the device's own, and a kernel that needs more is refused", async (context) => {
    const { features } = await pretend(context, { 4195: 0b001_0001n, 4196: 0b001_0011n });
    assert.deepEqual(features, ['atomic_scope_device', 'fence_order_acq_rel', 'fence_order_seq_cst']);
    await using device = await openDevice({ api: 'opencl' });
    const source = `kernel void k(global atomic_int *p) {
      atomic_fetch_add_explicit(p, 1, memory_order_seq_cst, memory_scope_all_svm_devices); }`;
    await assert.rejects(
      device.load(bitcode(source, 'CL2.0')).then((program) => program.entryPoints),
      { name: 'VoluteError' },
    );
  });

  test('a device before OpenCL 2.1 loads SPIR-V through cl_khr_il_program', async (context) => {
    useEmptyCache(context);
    await pretend(context, { [VERSION]: 'OpenCL 1.2' });
    const { clCreate, clAddress } = await api();
    const core = intercept(context, clCreate, 'clCreateProgramWithIL');
    const asked = intercept(context, clAddress, 'clGetExtensionFunctionAddressForPlatform');
    await using device = await openDevice({ api: 'opencl' });
    await assertRuns(device);
    assert.deepEqual([core.length, asked[0][1]], [0, 'clCreateProgramWithILKHR']);
  });

  test('without shared virtual memory a view must be aligned', async (context) => {
    await pretend(context, { [SHARED_MEMORY]: 0n });
    await using device = await openDevice({ api: 'opencl' });
    const program = await device.load(SAXPY);
    const all = device.buffer(new Float32Array(257).fill(3));
    assert.throws(
      () => program.launch('saxpy', { global: 1 }, [2, all, all.view(1)]),
      refusal(/'y'.* needs a multiple of/),
    );
    program.launch('saxpy', { global: 1 }, [2, all, all.view(256)]);
    assert.deepEqual([...(await all.read(255))], [3, 9]);
  });

  test('a module is built once, and again if the cache is damaged or off', async (context) => {
    const folder = useEmptyCache(context);
    const device = await testDevice('intel');
    const module = compile(SAXPY);
    const builds = intercept(context, (await api()).clCreate, 'clCreateProgramWithIL');
    const buildsAfterRun = () => assertRuns(device, module).then(() => builds.length);
    assert.deepEqual([await buildsAfterRun(), await buildsAfterRun()], [1, 1]);
    const entry = join(folder, readdirSync(folder)[0]);
    writeFileSync(entry, readFileSync(entry).fill(1, 200, 300));
    assert.deepEqual([await buildsAfterRun(), await buildsAfterRun()], [2, 2]);
    process.env.VOLUTE_CACHE = 'off';
    assert.equal(await buildsAfterRun(), 3);
  });
});

for (const [platform, wanted] of [
  ['darwin', '/opt/homebrew/lib/libvulkan.1.dylib'],
  ['darwin', '/usr/local/lib/libvulkan.1.dylib'],
  ['android', 'libvulkan.so'],
]) {
  test(`on ${platform} the loader is found as ${wanted}`, async (context) => {
    const real = process.platform;
    Object.defineProperty(process, 'platform', { value: platform });
    context.after(() => Object.defineProperty(process, 'platform', { value: real }));
    const load = context.mock.method(koffi, 'load', (name) => (name === wanted ? {} : assert.fail('no such file')));
    await import(`../../src/runtime/vulkan/api.ts?${encodeURIComponent(wanted)}`);
    assert.equal(load.mock.calls.at(-1).arguments[0], wanted);
  });
}
