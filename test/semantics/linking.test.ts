import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assemble, compile, link } from '../../src/index.ts';
import { lazy } from '../runtime/support.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { needs, runTool, scratchFolder, volute } from '../support/tools.ts';
import { irOf } from './support.ts';

async function outputOf(driver, binary, length) {
  return [...(await launch(driver, binary, [new Uint32Array(length)], { kernel: 'k' }))[0]];
}

const TEMPLATES = `
template <class T> T ticket() { static global T count = 0; return ++count; }
struct Pair { uint low, high; };
inline uint sum(Pair pair) { return pair.low + pair.high; }
static uint part() { return PART; }
namespace { struct Start { uint value; Start() : value(PART + (ticket<uint>() > 2)) {} }; }
static global Start start;
Pair other(Pair);
#if PART == 1
kernel void k(global uint *out) {
  Pair pair = other(Pair{part(), start.value});
  out[0] = pair.low, out[1] = pair.high, out[2] = sum(Pair{100, ticket<uint>()});
}
#else
Pair other(Pair given) { return Pair{10 * sum(given) + part(), start.value}; }
#endif`;

const parts = lazy(() => [1, 2].map((part) => irOf(TEMPLATES, 'part.clcpp', ['-O0', `-DPART=${part}`])));

test(
  'templates, inline functions and constructors of two modules link',
  needsDriver('intel', 'clang-22', 'spirv-val'),
  async () => {
    const linked = link(parts().map((ir) => compile(ir).binary));
    runTool('spirv-val', ['-'], linked);
    assert.deepEqual(await outputOf('intel', linked, 3), [22, 2, 103]);
  },
);

for (const driver of ['vulkan', 'intel', 'webgpu']) {
  test(`IR and SPIR-V compile into one module on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const target = (await testDevice(driver)).info.description;
    const { binary } = compile([parts()[0], compile(parts()[1]).binary], { target });
    assert.deepEqual(await outputOf(driver, binary, 3), [22, 2, 103]);
  });
}

const CLASSES = `
struct Size { unsigned width, height; };
struct Shape { __device__ virtual Size size() const; };
__device__ unsigned area(const Shape &shape);
__device__ unsigned first(int count, ...);
template <int N> __global__ void fill(unsigned *out) { *out = N; }
template __global__ void fill<1>(unsigned *);
#if PART == 1
struct Door : Shape { __device__ Size size() const override { return {2, 5}; } };
extern "C" __global__ void k(unsigned *out) { out[0] = area(Door()), out[1] = first(1, area(Shape())); }
#else
__device__ Size Shape::size() const { return {3, 3}; }
__device__ unsigned area(const Shape &shape) { return shape.size().width * shape.size().height; }
__device__ unsigned first(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  return __builtin_va_arg(list, unsigned);
}
#endif`;

test('virtual and variadic calls cross inputs on the command line', needsDriver('vulkan', 'clang-22'), async () => {
  const cwd = scratchFolder();
  for (const part of [1, 2]) writeFileSync(join(cwd, `${part}.cu`), `#define PART ${part}${CLASSES}`);
  const { stdout, stderr } = volute(['compile', '1.cu', '2.cu', '--target', 'vulkan1.3', '-o', '-'], {
    cwd,
    encoding: 'buffer',
  });
  assert.equal(String(stderr), '');
  assert.deepEqual(await outputOf('vulkan', stdout, 2), [10, 9]);
});

test('one instance of a kernel template stays', needs('spirv-val'), () => {
  const { binary } = compile(
    `define weak_odr spir_kernel void @fill() !reqd_work_group_size !{i32 1, i32 1, i32 1} {\nret void\n}`,
  );
  runTool('spirv-val', ['-'], link([binary, binary]));
  assert.equal(compile([binary, binary], { target: 'vulkan1.3' }).reflection.entryPoints.length, 1);
});

test('an error names the input that it is in', () => {
  const files = ['a.ll', 'b.ll'];
  const caller = 'declare void @f()\ndefine spir_kernel void @k() {\ncall void @f()\nret void\n}';
  const callee = '\ndefine void @f() {\ncall void asm "nop", ""()\nret void\n}';
  assert.throws(() => compile([caller, callee], { files }), /b\.ll:3:1: error: .*inline_assembly/);
  assert.throws(() => compile([callee, callee], { files }), /b\.ll:2:1: error: 'f' is defined here and also in a\.ll/);
  assert.throws(
    () => compile([caller, '@f = global i32 0'], { files }),
    /a\.ll:1:1: .*a function here, but a variable/,
  );
  assert.throws(() => compile([caller, 'target triple = "nvptx64"'], { files }), /b\.ll: .*NVPTX.*a\.ll for SPIR/);
});

const SIZED_ARRAY = `OpCapability Addresses
  OpCapability Kernel
  OpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %k "k"
  OpName %length "length"
  OpDecorate %length SpecId 4
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  %length = OpSpecConstant %uint 1
  %last = OpSpecConstantOp %uint ISub %length %one
  %array = OpTypeArray %uint %length
  %global = OpTypePointer CrossWorkgroup %uint
  %whole = OpTypePointer Function %array
  %element = OpTypePointer Function %uint
  %type = OpTypeFunction %void %global
  %k = OpFunction %void None %type
  %out = OpFunctionParameter %global
  %entry = OpLabel
  %variable = OpVariable %whole Function
  %end = OpAccessChain %element %variable %last
  OpStore %end %length
  %index = OpLoad %uint %out
  %chosen = OpAccessChain %element %variable %index
  %value = OpLoad %uint %chosen
  OpStore %out %value
  OpReturn
  OpFunctionEnd`;

test(
  'a constant that sizes an array takes its value when the module is retargeted',
  needsDriver('vulkan'),
  async () => {
    const module = assemble(SIZED_ARRAY, { target: 'spv1.1' });
    const { binary } = compile(module, { target: 'vulkan1.3', specConstants: { 4: 9 } });
    assert.deepEqual([...(await launch('vulkan', binary, [Uint32Array.of(8)]))[0]], [9]);
    const file = join(scratchFolder(), 'sized.spv');
    writeFileSync(file, module);
    const args = ['--api', 'vulkan', '--spec', 'length=7', '--global', '1', '--arg', 'u32[]=6'];
    assert.match(volute(['run', file, ...args]).stdout, /= 7\n/);
  },
);
