import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { assemble, disassemble } from '../../src/index.ts';
import { loadableTarget } from '../../src/runtime/device.ts';
import { listDevices, openDevice } from '../../src/runtime/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { bitcode, intercept, lazy, refusal, shader } from './support.ts';

const kernels = lazy(() => bitcode(readFileSync(new URL('kernels.cl', import.meta.url))));

for (const driver of ['vulkan', 'intel']) {
  describe(`on ${driver}`, needsDriver(driver, 'clang-22'), () => {
    test('a wrong argument is named', async () => {
      const device = await testDevice(driver);
      using program = await device.load(kernels());
      const x = device.buffer(Float32Array, 4);
      const gone = device.buffer(Float32Array, 4);
      gone.dispose();
      await using other = await openDevice({ api: device.info.api });
      const values = (index, value) =>
        [new Float64Array(10), 0, 0, 0, 0, 0, [0, 0, 0], [0, 0, 0, 0], new Uint8Array(32)].with(index, value);
      const cases = [
        ['saxpy', [1, x], /takes 3 \(a, x, y\), but got 2: 'y' is missing/],
        [
          'saxpy',
          [x, x, x],
          /argument 1 \('a'\) of kernel 'saxpy' takes a value of type f32, but got a Float32Array buffer/,
        ],
        ['saxpy', [1n, x, x], /'a'.* f32/],
        ['saxpy', [1, 2, x], /'x'.* takes a buffer/],
        ['saxpy', [1, x, new Int32Array(4)], /'y'.* of f32, but got 16 bytes of Int32Array/],
        ['saxpy', [1, x, gone], /'y'.* has been disposed/],
        ['saxpy', [1, x, other.buffer(Float32Array, 4)], /'y'.* of another device/],
        ['values', values(1, 300), /'a'.* i8, but got 300/],
        ['values', values(2, -1), /'b'.* u16, but got -1/],
        ['values', values(3, 1.5), /'c'.* i32, but got 1.5/],
        ['values', values(4, 2 ** 60), /'d'.* i64/],
        ['values', values(6, [1, 2]), /'f'.* takes 3 values of type f32, but got \[1, 2\]/],
        ['values', values(8, new Uint8Array(24)), /'r'.* the 32 bytes of a struct, but got 24 bytes/],
        ['reverse', [new Int32Array(4), 16], /'scratch'.* localBytes/],
        ['reverse', [new Int32Array(4), { localBytes: 2 ** 30 }], /needs 1073741824 bytes of local memory/],
        ['invert', [device.image({ width: 1 }), x], /'in'.* takes an image2d_t, but got an image1d_t/],
        [
          'sample',
          [device.image({ width: 1, height: 1 }), { filter: 'cubic' }, [0, 0], x],
          /'sampler'.* takes a sampler/,
        ],
        ['saxby', [], /no kernel 'saxby'; did you mean 'saxpy'/],
      ];
      for (const [kernel, args, message] of cases)
        assert.throws(() => program.launch(kernel, { global: 1 }, args), refusal(message));

      const ranges = [
        ['ids', { global: -1 }, /global size must be one to three integers/],
        ['ids', { global: [1, 1, 1, 1] }, /global size/],
        ['fixed', { global: 6 }, /does not divide the global size 6/],
        ['ids', { global: 2 ** 20, local: 2 ** 20 }, /over the device's limit/],
        ['ids', { global: 1, offset: [0, 1] }, /offset has more dimensions/],
        ['fixed', { global: 8, local: 2 }, /is not the 4,1,1 that it requires/],
      ];
      for (const [kernel, options, message] of ranges)
        assert.throws(() => program.launch(kernel, options, [null]), refusal(message));

      await program.launch('saxpy', { global: 4 }, [2, Float32Array.of(1, 2, 3, 4), x]);
      assert.deepEqual([...(await x.read())], [2, 4, 6, 8]);
    });

    test('memory is checked', async () => {
      const device = await testDevice(driver);
      const buffer = device.buffer(Int32Array, 4);
      assert.throws(() => buffer.write(new Int32Array(2), 3), refusal(/2 elements from 3 do not lie in a buffer of 4/));
      assert.throws(() => buffer.write(new Float32Array(1)), refusal(/Int32Array/));
      await assert.rejects(buffer.read(5), refusal(/do not lie in/));
      assert.throws(() => device.buffer(Float64Array, 2 ** 45), refusal(/allocate/));
      assert.throws(() => device.buffer([1, 2]), refusal(/typed array/));
      assert.throws(
        () => device.image({ width: 2 }, new Float32Array(2)),
        refusal(/holds 32 bytes, but the data has 8/),
      );
      assert.throws(() => device.image({ width: 2 ** 24, height: 1 }), refusal(/limit/));
      assert.deepEqual(await device.buffer(Int32Array, 0).read(), new Int32Array(0));
      assert.deepEqual(await device.buffer(Buffer.from('ab')).read(), Uint8Array.of(97, 98));
    });
  });
}

test("a failed build gives the driver's log", needsDriver('intel'), async () => {
  const device = await testDevice('intel');
  const building = device.loadSource('kernel void k() { no_such_name = 1; }', { file: 'k.cl' });
  await assert.rejects(building, refusal(/^k\.cl: error: .*the driver's log:.*no_such_name/s));
});

test('a module that the device cannot run is refused', needsDriver('vulkan', 'intel-opencl', 'glslang'), async () => {
  const [vulkan, opencl] = await Promise.all([testDevice('vulkan'), testDevice('intel')]);
  const plain = shader(
    'layout(constant_id = 0) const int count = 1; layout(binding = 0) buffer B { int n; }; void main() { n = count; }',
  );
  const vendors = shader(
    '#extension GL_NV_shader_sm_builtins : require\nlayout(binding = 0) buffer B { uint n; }; void main() { n = gl_SMIDNV; }',
  );
  await assert.rejects(opencl.load(plain), refusal(/the module is for Vulkan, and the device was opened on OpenCL/));
  const several = shader(
    '#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) buffer B { int n; } all[]; void main() { all[all[0].n].n = 1; }',
  );
  const invalid = assemble(disassemble(plain).replace(/OpStore (\S+) \S+/, 'OpStore $1 $1'));
  await assert.rejects(
    vulkan.load(several),
    refusal(/'all' is an array of descriptors without a length|RuntimeDescriptorArray/),
  );
  await assert.rejects(vulkan.load(invalid), refusal(/OpStore/));
  await assert.rejects(vulkan.load(vendors), refusal(/needs ShaderSMBuiltinsNV/));
  await assert.rejects(vulkan.load(plain, { specConstants: { cuont: 1 } }), refusal(/did you mean 'count'/));
  await assert.rejects(vulkan.load(plain, { specConstants: { count: 0.5 } }), refusal(/type i32, but got 0.5/));
  await assert.rejects(vulkan.load(plain.subarray(0, 90)), { name: 'VoluteError' });
  await assert.rejects(vulkan.loadSource('kernel void k() {}'), refusal(/only an OpenCL driver builds source/));
  assert.throws(
    () => loadableTarget({ ...opencl.info, description: undefined }),
    refusal(/loads no SPIR-V; open the device on Vulkan/),
  );
});

test('devices are listed and chosen', needsDriver('vulkan', 'intel-opencl'), async () => {
  const devices = await listDevices();
  assert.deepEqual(
    devices.map(({ api, kind }) => `${api} ${kind}`),
    ['vulkan cpu', 'opencl cpu'],
  );
  assert.ok(devices[0].description.capabilities.includes('PhysicalStorageBufferAddresses'));
  await using preferred = await openDevice();
  await using named = await openDevice({ name: 'intel(r) opencl' });
  assert.deepEqual([preferred.info, named.info], devices);
  await assert.rejects(openDevice({ name: 'abacus' }), refusal(/no device matches 'abacus'.*llvmpipe/s));
});

for (const [driver, api, name, result] of [
  ['vulkan', 'vulkan', 'vkQueueSubmit', -4],
  ['intel', 'opencl', 'clFlush', -36],
]) {
  test(`a lost device on ${api} fails every later wait`, needsDriver(driver, 'clang-22'), async (context) => {
    await using device = await openDevice({ api });
    const program = await device.load(kernels());
    const buffer = device.buffer(Float32Array.of(1));
    await device.finish();
    const { vkTry, cl } = await import(`../../src/runtime/${api}/api.ts`);
    intercept(context, vkTry ?? cl, name, () => result);
    for (let count = 0; count < 600; count++) program.launch('saxpy', { global: 1 }, [1, buffer, buffer]);
    await assert.rejects(device.finish(), refusal(/the device was lost/));
    await assert.rejects(program.launch('saxpy', { global: 1 }, [1, buffer, buffer]), refusal(/the device was lost/));
  });
}
