// The kernel ABI is a promise: these layouts must hold in every release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';

const IR = `target triple = "spir64"
%pair = type { i8, double }
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @table]
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @mixed(i8 %flag, ptr addrspace(1) %out, ptr addrspace(3) %tile, <3 x float> %colour, ptr byval(%pair) %both,
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %picture, target("spirv.Sampler") %how) !reqd_work_group_size !0 {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) @table, i64 %id
  %own = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 1, i32 5)
  store i32 %own, ptr addrspace(1) %slot
  ret void
}

define spir_kernel void @large(<16 x double> %wide, ptr addrspace(1) %out) {
  ret void
}
!0 = !{i32 8, i32 4, i32 1}`;

test('arguments, implicit values and program data lie where the ABI says', () => {
  const { entryPoints, programData, specConstants, formatVersion } = compile(IR, { target: 'vulkan1.3' }).reflection;
  assert.equal(formatVersion, 1);
  assert.deepEqual(entryPoints[0], {
    name: 'mixed',
    executionModel: 'GLCompute',
    workGroupSize: [8, 4, 1],
    arguments: [
      { name: 'flag', kind: 'value', type: 'i8', size: 1, offset: 0 },
      { name: 'out', kind: 'buffer', offset: 8 },
      { name: 'tile', kind: 'local', sizeSpecId: 4 },
      { name: 'colour', kind: 'value', type: 'f32x3', size: 16, offset: 16 },
      {
        name: 'both',
        kind: 'value',
        type: 'struct',
        size: 16,
        offset: 32,
        struct: {
          name: 'pair',
          size: 16,
          alignment: 8,
          fields: [
            { name: 'field0', offset: 0, type: 'i8' },
            { name: 'field1', offset: 8, type: 'f64' },
          ],
        },
      },
      { name: 'picture', kind: 'image', image: { dimension: '2d', arrayed: false, access: 'write' }, binding: 0 },
      { name: 'how', kind: 'sampler', offset: 48 },
    ],
    bindings: [],
    abi: {
      version: 1,
      blockSize: 72,
      blockPassing: 'push',
      implicit: [
        { kind: 'global-offset', offset: 52 },
        { kind: 'program-data', offset: 64 },
      ],
      workGroupSizeSpecIds: [0, 2, 3],
      parts: { readsGroupSize: false },
      localBytes: 0,
    },
  });
  assert.deepEqual([entryPoints[1].abi.blockPassing, entryPoints[1].abi.blockSize], ['address', 136]);
  assert.deepEqual(programData, { size: 16, alignment: 16, bytes: '', relocations: [8] });
  assert.deepEqual(
    specConstants.map(({ id, default: value }) => [id, value]),
    [[1, '5']],
  );
});

test("a work-group size over a device's limit is an error at compile time", () => {
  const target = {
    formatVersion: 1,
    name: 'small',
    api: 'vulkan',
    spirvVersion: '1.5',
    capabilities: ['Shader', 'Int64', 'PhysicalStorageBufferAddresses'],
    extensions: [],
    limits: { maxComputeWorkgroupInvocations: 16 },
  };
  assert.throws(() => compile(IR, { target, file: 'k.ll' }), /k\.ll:7:1: error: .*16/);
});
