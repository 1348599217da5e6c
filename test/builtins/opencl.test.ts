import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble, lift } from '../../src/index.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { needs, runTool } from '../support/tools.ts';
import { callingAll, headerDeclarations } from './header.ts';
import { DRIVERS, openCl } from './kernels.ts';

/** Each is an expression over `int one = 1`, which the optimizer cannot see, and its value. */
const EXPRESSIONS = [
  ['get_global_size(one + 2) * 10 + get_global_id(one + 7)', 10],
  ['get_local_size(5) + get_num_groups(one - 1)', 2],
  ['convert_uchar_sat(one * 300)', 255],
  ['convert_char_sat((uint)one * 200)', 127],
  ['convert_uint_sat((char)-one)', 0],
  ['convert_int_sat((uchar)(one * 200))', 200],
  ['convert_short_sat(one * -70000)', -32768],
  ['convert_int((char)(one * 200))', -56],
  ['convert_int_rtn(one * -2.5f)', -3],
  ['convert_int_rte(one * 2.5f)', 2],
  ['convert_int_sat(one * 1e20f)', 2 ** 31 - 1],
  ['(int)convert_float_rtp(one * 16777217)', 16777218],
  ['isless(one * 1.0f, 2.0f)', 1],
  ['isless((float2)(one, 3), (float2)2).x', -1],
  ['(int)isnan((double2)(one * 0.0 / 0.0)).y', -1],
  ['any((int2)(one, -one)) * 10 + all((int2)(one, -one))', 10],
  ['any(one) * 10 + all(-one)', 1],
  ['max((uint2)(one), 0xffffffffu).y', -1],
  ['clamp((int2)(one * 9, -9), -2, 3).y', -2],
  ['(int)mix((float2)(one * 10), (float2)20, 0.5f).y', 15],
  ['(int)ldexp((float2)(one), 4).y', 16],
  ['(int)dot(one * 3.0f, 4.0f)', 12],
  ['upsample((char)-one, (uchar)2)', -254],
  ['get_fence(out + one) == CLK_GLOBAL_MEM_FENCE', 1],
];

const ATOMICS = `kernel void k(global int *out, global atomic_int *cell, global atomic_float *real, int order) {
  int expected = 5;
  out[0] = atomic_compare_exchange_strong(cell, &expected, 9);
  out[1] = expected;
  out[2] = atomic_compare_exchange_strong_explicit(cell, &expected, 9, memory_order_acq_rel, memory_order_relaxed, memory_scope_device);
  out[3] = atomic_fetch_min_explicit(cell, -4, memory_order_relaxed);
  out[4] = atomic_max((global uint *)cell, 7);
  out[5] = atomic_cmpxchg((global int *)cell, -4, 11);
  out[6] = atomic_inc((global int *)cell);
  out[7] = atomic_load(cell);
  out[8] = atomic_fetch_sub(real, 0.5f) * 10;
  float guess = 1.5f;
  out[9] = atomic_compare_exchange_strong(real, &guess, 7.0f);
}`;

const IMAGES = `constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  __attribute__((noinline)) uint4 fetch(read_only image2d_t image, sampler_t sampler, int x) { return read_imageui(image, sampler, (int2)(x, 0)); }
  kernel void k(read_only image2d_t source, write_only image2d_t target, sampler_t given) {
    int x = get_global_id(0);
    write_imageui(target, (int2)(x, 0), fetch(source, given, x + 1) + fetch(source, nearest, x) * get_image_width(source));
  }`;

test(
  'OpenCL C 2.0 that is generic only in its builtins compiles for OpenCL 1.2',
  needsDriver('intel', 'clang-22', 'spirv-val'),
  async () => {
    const source = `kernel void k(global float *out, global atomic_int *count) {
    float whole;
    out[0] = fract(out[1], &whole) + 10 * whole + vload2(1, out).y + atomic_fetch_add(count + 1, 2);
  }`;
    const { binary } = compile(openCl(source), { target: 'opencl1.2' });
    runTool('spirv-val', ['--target-env', 'opencl1.2', '-'], binary);
    const [out, count] = await launch('intel', binary, [Float32Array.of(0, 2.5, 0, 100), Int32Array.of(0, 3)]);
    assert.deepEqual([out[0], count[1]], [123.5, 5]);
  },
);

for (const driver of DRIVERS) {
  test(`builtins on values are right on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const body = EXPRESSIONS.map(([expression], index) => `out[${index}] = ${expression};`).join('\n');
    const [out] = await launch(driver, openCl(`kernel void k(global int *out, int one) { ${body} }`), [
      new Int32Array(EXPRESSIONS.length),
      1,
    ]);
    assert.deepEqual(
      EXPRESSIONS.map(([expression], index) => [expression, out[index]]),
      EXPRESSIONS,
    );
  });

  test(`atomics are right on ${driver}, also after lifting`, needsDriver(driver, 'clang-22'), async () => {
    const ir = openCl(ATOMICS);
    for (const input of [ir, lift(compile(ir).binary)]) {
      const [out, , real] = await launch(driver, input, [new Int32Array(10), Int32Array.of(3), Float32Array.of(2), 0]);
      assert.deepEqual([...out, ...real], [0, 3, 1, 9, -4, -4, 11, 12, 20, 1, 7]);
    }
  });

  test(`work-group functions and async copies are right on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const source = `kernel void k(global int *out, global const int *in) {
      local int tile[4];
      event_t copied = async_work_group_strided_copy(tile, in, 4, 2, 0);
      wait_group_events(1, &copied);
      int own = tile[get_local_id(0)];
      out[get_local_id(0)] = work_group_scan_inclusive_add(own) * 100 + work_group_broadcast(own, 2, 0) * 10 + work_group_any(own == 7);
    }`;
    const [out] = await launch(driver, openCl(source), [new Int32Array(4), Int32Array.of(1, 0, 3, 0, 5, 0, 7, 0)], {
      global: [4, 1],
      local: [4, 1],
    });
    assert.deepEqual([...out], [151, 451, 951, 1651]);
  });

  for (const [clang, level] of [
    [14, '-O0'],
    [15, '-O0'],
    [15, '-O2'],
    [22, '-O2'],
  ]) {
    test(
      `images from clang ${clang} at ${level} are right on ${driver}`,
      needsDriver(driver, `clang-${clang}`),
      async () => {
        const device = await testDevice(driver);
        const shape = { width: 2, height: 1, channels: 'rgba', type: 'u32' };
        const [source, target] = [device.image(shape, Uint32Array.of(1, 2, 3, 4, 10, 20, 30, 40)), device.image(shape)];
        await launch(driver, openCl(IMAGES, { clang, level }), [source, target, { filter: 'nearest' }], { global: 2 });
        assert.deepEqual([...(await target.read())], [12, 24, 36, 48, 30, 60, 90, 120]);
      },
    );
  }
}

test(
  'unsigned images are right without the image operands of SPIR-V 1.4',
  needsDriver('intel', 'clang-22'),
  async () => {
    const device = await testDevice('intel');
    const shape = { width: 2, height: 1, channels: 'rgba', type: 'u8' };
    const [source, target] = [device.image(shape, Uint8Array.of(1, 2, 3, 4, 10, 200, 30, 60)), device.image(shape)];
    const { binary } = compile(openCl(IMAGES), { target: 'opencl1.2' });
    await launch('intel', binary, [source, target, { filter: 'nearest' }], { global: 2 });
    assert.deepEqual([...(await target.read())], [12, 204, 36, 68, 30, 255, 90, 180]);
  },
);

const QUEUES = `kernel void k(read_only pipe int from, write_only pipe int to, global int *out) {
  reserve_id_t id = reserve_read_pipe(from, 2);
  if (is_valid_reserve_id(id)) { read_pipe(from, id, 0, out); commit_read_pipe(from, id); }
  out[1] = write_pipe(to, out) + get_pipe_num_packets(to);
  clk_event_t events[2] = {create_user_event()};
  size_t sizes[2] = {4, 4};
  void (^block)(local void *) = ^(local void *scratch) { out[2] = *(local int *)scratch; };
  enqueue_kernel(get_default_queue(), 0, ndrange_2D(sizes), 1, events, &events[1], block, 16u);
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^{ out[3] = 1; });
  release_event(events[1]);
  out[4] = get_kernel_work_group_size(block);
}`;

for (const clang of [14, 15, 22]) {
  for (const level of ['-O0', '-O2']) {
    test(
      `pipes and device enqueue from clang ${clang} at ${level} are valid`,
      needs(`clang-${clang}`, 'spirv-val'),
      () => {
        const { binary } = compile(openCl(QUEUES, { clang, level }));
        runTool('spirv-val', ['-'], binary);
        const text = disassemble(binary);
        for (const name of [
          'TypePipe WriteOnly',
          'TypeDeviceEvent',
          'ReservedReadPipe',
          'EnqueueKernel',
          'GetKernelWorkGroupSize',
        ])
          assert.match(text, new RegExp(`Op${name}`));
        assert.doesNotMatch(text, /Import$/m);
      },
    );
  }
}

test(
  "every builtin in clang's header becomes valid SPIR-V, and does again after lifting",
  needs('clang-22', 'spirv-val', 'llvm-as-22'),
  () => {
    const stem = ({ name }) => name.replace(/(?<=^convert_).*?(?=_|$)|\d+/g, '');
    const declarations = headerDeclarations();
    const sample = [...new Map(declarations.map((declaration) => [stem(declaration), declaration])).values()];
    assert.ok(sample.length > 350);
    const check = (ir) => {
      const { binary } = compile(ir, { extensions: '+all' });
      runTool('spirv-val', ['-'], binary);
      assert.deepEqual(disassemble(binary).match(/".*" Import$/gm), null);
      return binary;
    };
    const binary = check(callingAll(sample));
    for (const builtins of ['opencl', 'spirv']) {
      const text = lift(binary, { builtins });
      runTool('llvm-as-22', ['-o', '-'], text);
      check(text);
    }
  },
);
