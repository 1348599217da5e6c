// Kernels in the gpu, scf, arith, math, memref and vector dialects, and their lowering to the spirv dialect by mlir-opt.
import { mlirOpt } from './support.ts';

export const SIZE = 16;

/** `out[i] = body(x = a[i], y = b[i])`; the body defines `%r`. `expected` gives that value. */
function elementwise(type, body, expected) {
  return { type, body, expected };
}

const unary = (name, expected) => elementwise('f32', `%r = ${name} %x : f32`, expected);

export const KERNELS = {
  add: elementwise('f32', '%r = arith.addf %x, %y : f32', (x, y) => x + y),
  multiplyAdd: elementwise('f32', '%r = math.fma %x, %y, %x : f32', (x, y) => x * y + x),
  squareRoot: unary('math.sqrt', Math.sqrt),
  sine: unary('math.sin', Math.sin),
  floor: unary('math.floor', Math.floor),
  logarithm: unary('math.log1p', Math.log1p),
  finite: elementwise('f32', '%c = math.isfinite %x : f32\n%r = arith.select %c, %x, %y : f32', (x) => x),
  maximum: elementwise('f32', '%r = arith.maximumf %x, %y : f32', (x, y) => Math.max(x, y)),
  copySign: elementwise('f32', '%n = arith.negf %y : f32\n%r = math.copysign %x, %n : f32', (x) => -x),
  remainder: elementwise('i32', '%r = arith.remsi %x, %y : i32', (x, y) => x % y),
  bits: elementwise('i32', '%s = arith.shli %x, %y : i32\n%r = arith.xori %s, %y : i32', (x, y) => (x << y) ^ y),
  absolute: elementwise('i32', '%d = arith.subi %x, %y : i32\n%r = math.absi %d : i32', (x, y) => Math.abs(x - y)),
  wide: elementwise('i32', '%low, %r = arith.mulsi_extended %x, %y : i32'),
  viaLong: elementwise(
    'i32',
    '%l = arith.extsi %x : i32 to i64\n%m = arith.muli %l, %l : i64\n%r = arith.trunci %m : i64 to i32',
    (x) => x * x,
  ),
  viaDouble: elementwise(
    'f32',
    '%d = arith.extf %x : f32 to f64\n%m = arith.mulf %d, %d : f64\n%r = arith.truncf %m : f64 to f32',
    (x) => x * x,
  ),
  viaByte: elementwise('i32', '%n = arith.trunci %x : i32 to i8\n%r = arith.extui %n : i8 to i32', (x) => x & 255),
  select: elementwise('i32', '%c = arith.cmpi ult, %x, %y : i32\n%r = arith.select %c, %x, %y : i32', (x, y) =>
    Math.min(x, y),
  ),
  convert: elementwise('f32', '%n = arith.fptosi %x : f32 to i32\n%r = arith.sitofp %n : i32 to f32', Math.trunc),
  branch: elementwise(
    'f32',
    `%c = arith.cmpf ogt, %x, %y : f32
    %r = scf.if %c -> f32 { %d = arith.subf %x, %y : f32
      scf.yield %d : f32 } else { scf.yield %y : f32 }`,
    (x, y) => (x > y ? x - y : y),
  ),
  loop: elementwise(
    'f32',
    `%r = scf.for %k = %c0 to %trips step %c1 iter_args(%s = %y) -> f32 { %t = arith.addf %s, %x : f32
      scf.yield %t : f32 }`,
    (x, y, i) => y + (i + 1) * x,
  ),
  nestedLoops: elementwise(
    'i32',
    `%r = scf.for %k = %c0 to %trips step %c1 iter_args(%s = %y) -> i32 {
      %u = scf.for %m = %k to %trips step %c1 iter_args(%t = %s) -> i32 {
        %c = arith.cmpi sgt, %x, %y : i32
        %v = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
        %w = arith.addi %t, %v : i32
        scf.yield %w : i32 }
      scf.yield %u : i32 }`,
    (x, y, i) => y + (((i + 1) * (i + 2)) / 2) * Math.max(x, y),
  ),
  whileLoop: elementwise(
    'i32',
    `%r = scf.while (%v = %x) : (i32) -> i32 { %c = arith.cmpi sge, %v, %y : i32
      scf.condition(%c) %v : i32 } do { ^bb0(%w: i32): %n = arith.subi %w, %y : i32
      scf.yield %n : i32 }`,
    (x, y) => x % y,
  ),
  vector: elementwise(
    'f32',
    `%v = vector.broadcast %x : f32 to vector<4xf32>
    %w = vector.insert %y, %v [2] : f32 into vector<4xf32>
    %p = arith.mulf %w, %v : vector<4xf32>
    %r = vector.reduction <add>, %p : vector<4xf32> into f32`,
    (x, y) => 3 * x * x + x * y,
  ),
  shuffle: elementwise(
    'i32',
    `%v = vector.from_elements %x, %y : vector<2xi32>
    %k = arith.constant dense<[10, 20]> : vector<2xi32>
    %s = vector.shuffle %v, %k [3, 1, 0] : vector<2xi32>, vector<2xi32>
    %r = vector.extract %s[1] : i32 from vector<3xi32>`,
    (_, y) => y,
  ),
  shared: elementwise(
    'f32',
    `%tile = memref.alloc() : memref<${SIZE}xf32, #spirv.storage_class<Workgroup>>
    memref.store %x, %tile[%i] : memref<${SIZE}xf32, #spirv.storage_class<Workgroup>>
    gpu.barrier
    %first = memref.load %tile[%c0] : memref<${SIZE}xf32, #spirv.storage_class<Workgroup>>
    %r = arith.addf %first, %y : f32`,
    (_, y) => 1.5 + y,
  ),
  dimensions: elementwise(
    'i32',
    '%g = gpu.block_id x\n%n = gpu.grid_dim y\n%s = arith.addi %g, %n : index\n%r = arith.index_cast %s : index to i32',
    () => 1,
  ),
  exponential: elementwise('f32', '%n = arith.negf %x : f32\n%r = math.expm1 %n : f32', (x) => Math.expm1(-x)),
  power: elementwise('f32', '%h = arith.constant 0.5 : f32\n%r = math.powf %x, %h : f32', Math.sqrt),
  rounding: unary('math.round', Math.round),
  ceiling: elementwise('f32', '%q = arith.divf %x, %y : f32\n%r = math.ceil %q : f32', (x, y) => Math.ceil(x / y)),
  floatRemainder: elementwise('f32', '%r = arith.remf %x, %y : f32', (x, y) => x % y),
  unordered: elementwise('f32', '%c = arith.cmpf uno, %x, %y : f32\n%r = arith.uitofp %c : i1 to f32', () => 0),
  noWrap: elementwise('i32', '%r = arith.muli %x, %y overflow<nsw> : i32', (x, y) => x * y),
  carry: elementwise('i32', '%r, %c = arith.addui_extended %x, %y : i32, i1', (x, y) => x + y),
  globalId: elementwise('i32', '%g = gpu.global_id x\n%r = arith.index_cast %g : index to i32', (_, __, i) => i),
  table: elementwise(
    'i32',
    `%k = arith.constant dense<[5, 6, 7, 8]> : vector<4xi32>
  %c4 = arith.constant 4 : index
  %m = arith.remui %i, %c4 : index
  %r = vector.extract %k[%m] : i32 from vector<4xi32>`,
    (_, __, i) => 5 + (i % 4),
  ),
  privateArray: elementwise(
    'f32',
    `%own = memref.alloca() : memref<${SIZE}xf32, #spirv.storage_class<Function>>
  memref.store %y, %own[%i] : memref<${SIZE}xf32, #spirv.storage_class<Function>>
  %r = memref.load %own[%i] : memref<${SIZE}xf32, #spirv.storage_class<Function>>`,
    (_, y) => y,
  ),
  vectorLoad: elementwise(
    'f32',
    `%v = vector.load %a[%c1] : !buffer, vector<4xf32>
  %r = vector.extract %v[2] : f32 from vector<4xf32>`,
    () => 5.25,
  ),
  vectorStore: elementwise(
    'f32',
    `%tile = memref.alloc() : memref<${2 * SIZE}xf32, #spirv.storage_class<Workgroup>>
  %v = vector.from_elements %x, %y : vector<2xf32>
  %even = arith.addi %i, %i : index
  %odd = arith.addi %even, %c1 : index
  vector.store %v, %tile[%even] : memref<${2 * SIZE}xf32, #spirv.storage_class<Workgroup>>, vector<2xf32>
  %r = memref.load %tile[%odd] : memref<${2 * SIZE}xf32, #spirv.storage_class<Workgroup>>`,
    (_, y) => y,
  ),
  atomic: {
    ...elementwise(
      'i32',
      `%old = memref.atomic_rmw addi %y, %a[%i] : (i32, !buffer) -> i32
  %r = memref.load %a[%i] : !buffer`,
      (x, y) => x + y,
    ),
    only: 'vulkan',
  },
  subgroup: elementwise('i32', '%r = gpu.subgroup_reduce add %x : (i32) -> i32'),
};

const COMMON = 'Int8, Int64, Float64, GroupNonUniformArithmetic';

const APIS = {
  vulkan: {
    triple: `v1.3, [Shader, ${COMMON}], [SPV_KHR_no_integer_wrap_decoration]`,
    storage: 'StorageBuffer',
    convert: 'convert-gpu-to-spirv',
    finish: 'spirv.module(spirv-lower-abi-attrs,spirv-update-vce)',
  },
  opencl: {
    triple: `v1.3, [Kernel, Addresses, ${COMMON}], []`,
    storage: 'CrossWorkgroup',
    convert: 'convert-gpu-to-spirv{use-64bit-index=true}',
    finish: 'gpu.module(spirv.module(spirv-lower-abi-attrs,spirv-update-vce))',
  },
};

function programOf({ type, body }, { triple, storage }) {
  return `!buffer = memref<${SIZE}x${type}, #spirv.storage_class<${storage}>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<${triple}>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%a: !buffer, %b: !buffer, %out: !buffer) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [${SIZE}, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %i = gpu.thread_id x
      // MLIR leaves the result of a loop that never runs undefined.
      %trips = arith.addi %i, %c1 : index
      %x = memref.load %a[%i] : !buffer
      %y = memref.load %b[%i] : !buffer
      ${body}
      memref.store %r, %out[%i] : !buffer
      gpu.return
    }
  }
}`;
}

/** Each kernel as mlir-opt converts it, still beside its source, and as mlir-opt's two passes then leave it. */
export function lowerKernels(api) {
  const { convert, finish } = APIS[api];
  const names = Object.keys(KERNELS).filter((name) => (KERNELS[name].only ?? api) === api);
  const sources = names.map((name) => programOf(KERNELS[name], APIS[api]));
  const converted = mlirOpt(sources, `--pass-pipeline=builtin.module(convert-math-to-spirv,${convert})`);
  const finished = mlirOpt(converted, `--pass-pipeline=builtin.module(${finish})`);
  return names.map((name, index) => ({ name, converted: converted[index], finished: finished[index] }));
}
