import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AddressingModel, Capability, ExecutionModel, MemoryModel } from '../../src/spirv/enums.generated.ts';
import { Version } from '../../src/spirv/version.ts';
import { TargetEnvironment } from '../../src/target/environment.ts';
import { resolveTarget } from '../../src/target/resolve.ts';

const having = (...capabilities) => new TargetEnvironment({ version: Version.V1_0, capabilities });

test('the default environment is SPIR-V 1.0 with Shader, and the default limits', () => {
  const { version, capabilities, extensions, vendor, limits } = new TargetEnvironment();
  assert.deepEqual([version, capabilities, extensions, vendor], [Version.V1_0, [Capability.Shader], [], 'unknown']);
  assert.deepEqual(limits, {
    maxComputeSharedMemorySize: 16384,
    maxComputeWorkgroupInvocations: 128,
    maxComputeWorkgroupSize: [128, 128, 64],
    subgroupSize: 32,
  });
});

test('capabilities close transitively, and the first allowed of several is in the order asked', () => {
  const environment = having(Capability.Geometry);
  assert.equal(environment.allowsCapability(Capability.Matrix), true);
  assert.equal(environment.allowsCapability(Capability.Kernel), false);
  assert.equal(
    environment.firstAllowedCapability([Capability.Kernel, Capability.Matrix, Capability.Geometry]),
    Capability.Matrix,
  );
  assert.equal(environment.firstAllowedCapability([Capability.Kernel]), undefined);
});

test('a version implies the extensions that it and earlier ones took in', () => {
  const environment = new TargetEnvironment({
    version: Version.V1_4,
    capabilities: [],
    extensions: ['SPV_KHR_shader_clock'],
  });
  const names = ['SPV_KHR_8bit_storage', 'SPV_KHR_float_controls', 'SPV_KHR_16bit_storage', 'SPV_KHR_shader_clock'];
  assert.deepEqual(
    names.map((name) => environment.allowsExtension(name)),
    [false, true, true, true],
  );
  assert.equal(environment.firstAllowedExtension(names), 'SPV_KHR_float_controls');
});

test('the first written capability that matches selects each model', () => {
  const models = (environment) => [
    environment.addressingModel(),
    environment.executionModel(),
    environment.memoryModel(),
    environment.needsInterfaceVariableAbi(),
  ];
  const { Kernel, Shader, Geometry, PhysicalStorageBufferAddresses } = Capability;
  assert.deepEqual(models(having(Kernel, Shader)), [
    AddressingModel.Physical64,
    ExecutionModel.Kernel,
    MemoryModel.OpenCL,
    false,
  ]);
  assert.deepEqual(models(having(Shader, PhysicalStorageBufferAddresses, Kernel)), [
    AddressingModel.PhysicalStorageBuffer64,
    ExecutionModel.GLCompute,
    MemoryModel.GLSL450,
    true,
  ]);
  assert.deepEqual(models(having(Geometry)), [AddressingModel.Logical, undefined, undefined, false]);
  assert.equal(having(Kernel).addressingModel(false), AddressingModel.Physical32);
});

test('each preset has its version and its API’s capabilities, and imposes no limit', () => {
  for (const [target, version, allowed, barred] of [
    ['opencl1.2', Version.V1_0, Capability.Float64, Capability.GenericPointer],
    ['opencl2.0', Version.V1_0, Capability.Pipes, Capability.PipeStorage],
    ['opencl2.2', Version.V1_2, Capability.PipeStorage, Capability.Int64Atomics],
    ['opencl3.0', Version.V1_2, Capability.Int64Atomics, Capability.GroupNonUniform],
    ['opencl', Version.V1_6, Capability.GroupNonUniform, Capability.Shader],
    ['spv1.2', Version.V1_2, Capability.Shader, Capability.GroupNonUniform],
    ['vulkan1.2', Version.V1_5, Capability.PhysicalStorageBufferAddresses, Capability.DotProduct],
    ['vulkan1.3', Version.V1_6, Capability.DotProduct, Capability.Kernel],
  ]) {
    const environment = resolveTarget({ target });
    assert.deepEqual(
      [environment.version, environment.allowsCapability(allowed), environment.allowsCapability(barred)],
      [version, true, false],
      target,
    );
    assert.equal(environment.exceededLimit({ workGroupSize: [1024, 1, 1], localBytes: 2 ** 20 }), undefined);
  }
  assert.throws(() => resolveTarget({ target: 'opencl4.0' }), /unknown target 'opencl4.0'/);
});

test('extension lists apply from left to right, and bring their capabilities', () => {
  const allowsAssembly = (extensions) => resolveTarget({ extensions }).allowsCapability(Capability.AsmINTEL);
  const name = 'SPV_INTEL_inline_assembly';
  const lists = ['', 'khr', `+all,-${name}`, `+${name}`, ['-all', `+${name}`], 'all'];
  assert.deepEqual(lists.map(allowsAssembly), [false, false, false, true, true, true]);
  assert.equal(resolveTarget({ target: 'vulkan1.3', extensions: '+all' }).allowsCapability(Capability.Kernel), false);
  assert.throws(() => allowsAssembly(name), /needs a sign/);
  assert.throws(() => allowsAssembly('+SPV_INTEL_inline_asembly'), new RegExp(`unknown SPIR-V extension.*${name}`));
});
