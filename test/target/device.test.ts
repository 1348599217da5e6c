import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { parseDeviceDescription } from '../../src/target/device-description.ts';
import { resolveTarget } from '../../src/target/resolve.ts';

const DEVICE = {
  formatVersion: 1,
  api: 'opencl',
  spirvVersion: '1.2',
  name: 'Pebble',
  capabilities: ['Kernel', 'Addresses', 'Int8', 'Int64'],
};
const VULKAN = {
  ...DEVICE,
  api: 'vulkan',
  spirvVersion: '1.5',
  capabilities: ['Shader', 'Int64', 'PhysicalStorageBufferAddresses'],
};

const parse = (text) => parseDeviceDescription(new TextEncoder().encode(text), 'device.json');

const kernel = (body, { globals = '', metadata = '' } = {}) =>
  `target triple = "spir64"\n${globals}\ndefine spir_kernel void @k(ptr addrspace(1) %p) ${metadata} {\n${body}\nret void\n}`;

test('a description is read with a byte-order mark and CRLF, and keeps what it says of the device', () => {
  const device = { ...DEVICE, vendor: 'Acmé', deviceType: 'discrete-gpu', deviceId: 7, limits: { subgroupSize: 16 } };
  const target = parse(`\ufeff${JSON.stringify(device, undefined, '\t').replaceAll('\n', '\r\n')}`);
  const { api, vendor, deviceType, deviceId, limits } = resolveTarget({ target });
  assert.deepEqual([api, vendor, deviceType, deviceId], ['opencl', 'Acmé', 'discrete-gpu', 7]);
  assert.deepEqual([limits.subgroupSize, limits.maxComputeWorkgroupInvocations], [16, 128]);
});

test('a faulty description is refused with its file and the field', () => {
  assert.throws(() => parse('{'), /device\.json.*not JSON/);
  assert.throws(() => parse('[]'), /must be an object/);
  for (const [change, message] of [
    [{ formatVersion: 2 }, /device\.json.*'formatVersion'/],
    [{ api: undefined }, /'api' .* must be "opencl" or "vulkan"/],
    [{ spirvVersion: '2.0' }, /'spirvVersion'/],
    [{ capabilities: ['Flaot64'] }, /unknown capability 'Flaot64'.*Float64/],
    [{ limits: { subGroupSize: 8 } }, /no field 'subGroupSize'.*subgroupSize/],
    [{ limits: { maxComputeWorkgroupSize: [8, 8] } }, /three whole numbers/],
  ]) {
    assert.throws(() => parse(JSON.stringify({ ...DEVICE, ...change })), message);
  }
});

test('what the device lacks is refused at the instruction that needs it', () => {
  assert.throws(
    () => compile(kernel('store i32 1, ptr addrspace(1) %p\n%x = fadd double 1.0, 2.0'), { target: DEVICE }),
    /:5:1: .*Float64.*Pebble/,
  );
});

for (const device of [DEVICE, VULKAN]) {
  test(`stated limits hold on ${device.api}, and the default ones do not`, () => {
    const limits = {
      maxComputeWorkgroupSize: [256, 256, 4],
      maxComputeWorkgroupInvocations: 256,
      maxComputeSharedMemorySize: 1024,
    };
    const target = { ...device, limits };
    const sized = (...sizes) =>
      kernel('', { metadata: `!reqd_work_group_size !{${sizes.map((size) => `i32 ${size}`)}}` });
    const local = (words) =>
      kernel(
        '%i = load i32, ptr addrspace(1) %p\n%at = getelementptr i32, ptr addrspace(3) @tile, i32 %i\nstore volatile i32 1, ptr addrspace(3) %at',
        {
          globals: `@tile = internal addrspace(3) global [${words} x i32] undef`,
        },
      );
    for (const ir of [sized(256, 1, 1), local(256)]) compile(ir, { target });
    for (const ir of [sized(1024, 1, 1), local(8192)]) compile(ir, { target: device });
    assert.throws(() => compile(sized(1, 1, 8), { target }), /1x1x8 is over the device's limit of 256x256x4/);
    assert.throws(() => compile(sized(32, 16, 1), { target }), /512 work-items, over the device's limit of 256/);
    assert.throws(() => compile(local(257), { target }), /1028 bytes of local memory/);
  });
}
