// What Vulkan's specification asks for and lavapipe does not: these look at the module.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { floatFeaturesOf } from '../../src/runtime/vulkan/float-controls.ts';
import { checkRunnable } from '../../src/runtime/vulkan/module-check.ts';
import { lazy } from '../runtime/support.ts';
import { needs } from '../support/tools.ts';
import { irOf, validAssembly } from './support.ts';

const TOOLS = needs('clang-22', 'spirv-val');
const LAVAPIPE = JSON.parse(readFileSync(new URL('../stored/lavapipe.json', import.meta.url), 'utf8'));

/** `changes` are names of capabilities and extensions, with `-` before those that it lacks. */
function assemblyFor(ir, changes, fields = {}) {
  const changed = (names, areExtensions) => [
    ...names.filter((name) => !changes.includes(`-${name}`)),
    ...changes.filter((name) => name[0] !== '-' && name.startsWith('SPV_') === areExtensions),
  ];
  const lists = { capabilities: changed(LAVAPIPE.capabilities, false), extensions: changed(LAVAPIPE.extensions, true) };
  return validAssembly(ir, { ...LAVAPIPE, ...lists, ...fields }, 'vulkan1.3');
}

const modesIn = (assembly) => [...assembly.matchAll(/OpExecutionMode(?:Id)? %k (.*)/g)].map(([, mode]) => mode).sort();
const count = (assembly, pattern) => assembly.match(new RegExp(pattern, 'g'))?.length ?? 0;

const floats = lazy(() =>
  irOf(
    `kernel void k(global float *x, global double *y) { x[0] = fma(x[1], x[2], sin(x[3])); y[0] = fma(y[1], y[2], y[3]); }`,
  ),
);

test("AMD's multiply-add counts as fused only at the widths that the device promises", TOOLS, () => {
  const portable = assemblyFor(floats(), []);
  assert.equal(assemblyFor(floats(), [], { vendor: 'AMD' }), portable);
  const promised = ['FMAKHR', 'SPV_KHR_fma'];
  const single = assemblyFor(floats(), promised, { vendor: 'AMD', features: ['shaderFmaFloat32'] });
  assert.deepEqual([count(single, 'OpFmaKHR %float'), count(single, 'OpFmaKHR %double')], [1, 0]);
  const both = assemblyFor(floats(), promised, { vendor: 'AMD', features: ['shaderFmaFloat32', 'shaderFmaFloat64'] });
  assert.ok(count(both, 'OpFmaKHR %float') > 1 && count(both, 'OpFmaKHR %double') === 1);
  assert.doesNotMatch(both, / Fma /);
});

test('a float mode is requested for each width that has it', TOOLS, () => {
  const features = [
    'shaderSignedZeroInfNanPreserveFloat32',
    'shaderRoundingModeRTEFloat32',
    'shaderDenormPreserveFloat64',
  ];
  assert.deepEqual(modesIn(assemblyFor(floats(), ['-FloatControls2', 'DenormPreserve'], { features })), [
    'DenormPreserve 64',
    'RoundingModeRTE 32',
    'SignedZeroInfNanPreserve 32',
  ]);
  assert.deepEqual(modesIn(validAssembly(floats(), 'vulkan1.2', 'vulkan1.2')), [
    'RoundingModeRTE 32',
    'RoundingModeRTE 64',
    'SignedZeroInfNanPreserve 32',
    'SignedZeroInfNanPreserve 64',
  ]);
});

test('widths that share a setting get a mode only if all of them have it', () => {
  const denormals = (independence, ...flags) =>
    floatFeaturesOf(Uint32Array.of(independence, 1, 0, 0, 0, ...flags), [16, 32, 64]);
  assert.deepEqual(denormals(1, 1, 1, 0), ['shaderDenormPreserveFloat16', 'shaderDenormPreserveFloat32']);
  assert.deepEqual(denormals(0, 1, 1, 0), ['shaderDenormPreserveFloat32']);
  assert.deepEqual(denormals(2, 1, 1, 0), []);
  assert.equal(floatFeaturesOf(Uint32Array.of(2, 1, 0, 0, 0, 1, 1, 0), [16, 32]).length, 2, 'without doubles');
});

test('with float controls 2 every instruction is strict, but for what its flags allow', TOOLS, () => {
  const ir = `define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
    %least = call float @llvm.minnum.f32(float %x, float %y)
    %product = fmul nnan contract float %least, %y
    store float %product, ptr addrspace(1) %out
    ret void
  }
  declare float @llvm.minnum.f32(float, float)`;
  for (const assembly of [assemblyFor(ir, []), validAssembly(ir, 'vulkan1.4', 'vulkan1.4')]) {
    assert.deepEqual(modesIn(assembly), ['FPFastMathDefault %float %uint_0', 'RoundingModeRTE 32']);
    assert.deepEqual(assembly.match(/FPFastMathMode .*|NoContraction/g), ['FPFastMathMode NotNaN|AllowContract']);
  }
});

test('without them only a product and its sum are left free to fuse', TOOLS, () => {
  const ir = `define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
    %product = fmul contract float %x, %y
    %sum = fadd contract float %product, %y
    %error = fsub contract float %sum, %x
    %narrow = fptrunc contract float %error to half
    store half %narrow, ptr addrspace(1) %out
    ret void
  }`;
  const assembly = validAssembly(ir, 'vulkan1.3', 'vulkan1.3');
  const strict = [...assembly.matchAll(/OpDecorate (%\w+) NoContraction/g)].map(([, id]) => id);
  assert.deepEqual(
    strict.map((id) => new RegExp(`${id} = (\\w+)`).exec(assembly)[1]),
    ['OpFSub', 'OpFConvert'],
  );
});

test('a lone sub-group barrier declares its capability, and asks for reconvergence', TOOLS, () => {
  const assembly = assemblyFor(
    irOf('kernel void k(global int *x) { x[0] = 1; sub_group_barrier(CLK_GLOBAL_MEM_FENCE); }'),
    [],
  );
  assert.match(assembly, /OpCapability GroupNonUniform\n/);
  assert.deepEqual(modesIn(assembly), ['MaximallyReconvergesKHR']);
});

test('atomics on local memory need features of their own', TOOLS, () => {
  const ir = (operation, type, value) => `@sum = internal addrspace(3) global ${type} undef
    define spir_kernel void @k(ptr addrspace(1) %out) {
      %old = atomicrmw ${operation} ptr addrspace(3) @sum, ${type} ${value} monotonic
      %older = atomicrmw ${operation} ptr addrspace(1) %out, ${type} %old monotonic
      ret void
    }`;
  const adds = (features) => count(assemblyFor(ir('fadd', 'float', '1.0'), [], { features }), 'OpAtomicFAddEXT');
  assert.deepEqual([adds([]), adds(['shaderSharedFloat32AtomicAdd'])], [1, 2]);
  const wide = (text) => count(assemblyFor(text, [], { features: [] }), 'OpAtomic\\w+ %ulong');
  assert.equal(wide(ir('add', 'i64', 1)), 0);
  assert.equal(wide(ir('add', 'i64', 1).replace('addrspace(3) @sum', 'addrspace(1) %out')), 2);
});

test('a stored module is refused for what its capabilities do not show', TOOLS, () => {
  const ir = irOf(`kernel void k(global double *x, global long *sum) {
    local atomic_long total;
    x[0] *= x[1];
    *sum = atomic_fetch_add_explicit(&total, *sum, memory_order_relaxed);
  }`);
  const load = (target, features) =>
    checkRunnable(
      { features: { allows: () => true }, info: { name: 'Pebble', description: { features } } },
      compile(ir, { target }),
    );
  const needed = ['shaderSignedZeroInfNanPreserveFloat64', 'shaderRoundingModeRTEFloat64', 'shaderSharedInt64Atomics'];
  for (const target of ['vulkan1.3', 'vulkan1.4']) {
    load(target, needed);
    const message = `the module needs ${needed.join(', ')}, which Pebble lacks; compile it for this device`;
    assert.throws(() => load(target, []), { message: new RegExp(message) });
  }
});

test('floats are strict by default only if the device keeps NaNs at every width', TOOLS, () => {
  const features = ['shaderSignedZeroInfNanPreserveFloat32'];
  assert.deepEqual(modesIn(assemblyFor(floats(), [], { features })), ['SignedZeroInfNanPreserve 32']);
});

test('lanes that share an arm with a sub-group operation switch on one value', TOOLS, () => {
  const ir = (operation) =>
    irOf(`kernel void k(global int *x) {
      size_t id = get_local_id(0);
      switch (x[id]) {
        case 1: case 50: case 900: x[id] = ${operation}; break;
        case 7: x[id + 64] = 3; break;
        case 8: x[id + 128] ^= 5;
      }
    }`);
  const cases = (operation) => /OpSwitch.*/.exec(assemblyFor(ir(operation), []))[0].match(/ \d+/g).length;
  assert.deepEqual([cases('x[id + 9]'), cases('sub_group_non_uniform_reduce_add(x[id])')], [5, 3]);
});

test("a work-group's clock is the device's, which needs a feature of its own", TOOLS, () => {
  const ir = `define spir_kernel void @k(ptr addrspace(1) %out) {
    %time = call spir_func i64 @_Z21clock_read_work_groupv()
    store i64 %time, ptr addrspace(1) %out
    ret void
  }
  declare spir_func i64 @_Z21clock_read_work_groupv()`;
  const clock = ['ShaderClockKHR', 'SPV_KHR_shader_clock'];
  assert.match(assemblyFor(ir, clock), /OpReadClockKHR %ulong %uint_1/);
  assert.throws(() => assemblyFor(ir, clock, { features: [] }), /:2:\d+: .*shaderDeviceClock/);
});

test('lane masks and rotations of clusters are emulated on a device without them', TOOLS, () => {
  const masks = irOf('kernel void k(global uint4 *x) { *x = get_sub_group_lt_mask(); }');
  assert.doesNotMatch(validAssembly(masks, 'vulkan-portable', 'vulkan1.1'), /SubgroupLtMask/);
  const rotation = irOf('kernel void k(global int *x) { *x = sub_group_clustered_rotate(*x, 1, 4); }');
  const rotates = (features) =>
    count(
      assemblyFor(rotation, ['GroupNonUniformRotateKHR', 'SPV_KHR_subgroup_rotate'], { features }),
      'OpGroup\\w+Rotate',
    );
  assert.deepEqual([rotates([]), rotates(['shaderSubgroupRotateClustered'])], [0, 1]);
});

test('a storage image says what is never done to it, and that it may be passed twice', TOOLS, () => {
  const ir =
    irOf(`kernel void k(write_only image2d_t a, read_write image2d_t b, read_write image2d_t c, write_only image2d_t d) {
    write_imagef(a, (int2)(0), read_imagef(b, (int2)(0)));
    write_imagef(c, (int2)(get_image_width(d)), read_imagef(c, (int2)(0)));
  }`);
  const assembly = assemblyFor(ir, []);
  const said = (index) =>
    [...assembly.matchAll(new RegExp(`%arg${index} (Non\\w+|Aliased)`, 'g'))].map(([, word]) => word).join();
  assert.deepEqual([0, 1, 2, 3].map(said), [
    'NonReadable,Aliased',
    'NonWritable,Aliased',
    'Aliased',
    'NonReadable,NonWritable,Aliased',
  ]);
});

test('a linear filter fetches nothing outside the image, even where the sampler has no addressing', TOOLS, () => {
  const clamps = (filter) => {
    const ir = irOf(`kernel void k(read_only image2d_t image, global float4 *x) {
      const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | ${filter};
      *x = read_imagef(image, sampler, x->xy);
    }`);
    return count(assemblyFor(ir, []), ' SClamp ');
  };
  assert.deepEqual([clamps('CLK_FILTER_NEAREST'), clamps('CLK_FILTER_LINEAR')], [0, 4]);
});

const handOver = lazy(() =>
  irOf(`kernel void k(read_write image2d_t image, global float4 *x) {
    size_t id = get_local_id(0);
    write_imagef(image, (int2)(id, 0), x[id]);
    barrier(CLK_IMAGE_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    x[id ^ 1] = read_imagef(image, (int2)(id ^ 1, 0));
  }`),
);

test('a barrier orders the texels of a read-write image', TOOLS, () => {
  assert.equal(count(assemblyFor(handOver(), []), 'OpImage(Read|Write) .*NonPrivateTexel'), 2);
});

test('without the memory model, what a barrier orders is coherent', TOOLS, () => {
  const assembly = assemblyFor(handOver(), ['-VulkanMemoryModel', '-VulkanMemoryModelDeviceScope']);
  assert.match(assembly, /OpDecorate %arg0 Coherent/);
  const [, holder] = /OpMemberDecorate %(\w+) 0 Coherent/.exec(assembly);
  assert.equal(count(assembly, `OpConvertUToPtr %_ptr_PhysicalStorageBuffer_${holder} `), 2);
});

test('sequentially consistent accesses and fences are updates, which no load can pass', TOOLS, () => {
  const ir = (ordering, fence) => `define spir_kernel void @k(ptr addrspace(1) %mine, ptr addrspace(1) %theirs) {
    store atomic i32 1, ptr addrspace(1) %mine ${ordering}, align 4
    ${fence}
    %seen = load atomic i32, ptr addrspace(1) %theirs ${ordering}, align 4
    store i32 %seen, ptr addrspace(1) %theirs
    ret void
  }`;
  const steps = (text) =>
    assemblyFor(text, [])
      .match(/Op(Atomic\w+|MemoryBarrier)/g)
      .join(' ');
  assert.equal(steps(ir('seq_cst', '')), 'OpAtomicExchange OpAtomicOr');
  assert.equal(steps(ir('monotonic', 'fence acq_rel')), 'OpAtomicStore OpMemoryBarrier OpAtomicLoad');
  assert.equal(
    steps(ir('monotonic', 'fence seq_cst')),
    'OpAtomicStore OpMemoryBarrier OpAtomicIAdd OpMemoryBarrier OpAtomicLoad',
  );
});
