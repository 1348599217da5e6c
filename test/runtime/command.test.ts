import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseArgument } from '../../src/cli/run/argument-text.ts';
import { readNpy, writeNpy } from '../../src/cli/run/npy.ts';
import { resultsAsJson } from '../../src/cli/run/results.ts';
import { environmentFor } from '../support/drivers.ts';
import { needs, root, scratchFolder, volute } from '../support/tools.ts';

const kernels = join(root, 'test/runtime/kernels.cl');
const folder = scratchFolder();
const onVulkan = needs('lavapipe', 'clang-22');
const run = (words, args, options) =>
  volute(['run', kernels, ...words.split(' '), ...args.flatMap((arg) => ['--arg', arg])], options);

function npy(dictionary, body) {
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(dictionary.length)}\x00${dictionary}`, 'latin1'),
    Buffer.from(body),
  ]);
}

test('arguments are read and shown without loss', async () => {
  const texts = [
    'f32=2.5',
    'u32[2]',
    'i8[3]=-1,0x7f',
    'u64[]=18446744073709551615',
    'f16[]=0.5,-inf,nan,-0',
    'i32x2=1,2',
    'local[8]',
  ];
  const json = resultsAsJson(await Promise.all(texts.map(parseArgument)));
  assert.equal(
    json,
    '{"args":[2.5,[0,0],[-1,127,0],[18446744073709551615],[0.5,"-Infinity","NaN",-0.0],[1,2],null]}\n',
  );
});

test('a malformed argument is wrong usage', async () => {
  const cases = {
    'f33=1': /'f33' is not a type/,
    'u8[]=256': /'256' is not a value of type u8/,
    'i32=1.5': /not a value of type i32/,
    'f32[]=1,,2': /'' is not a value/,
    'f32[1]=1,2': /2 values do not fit/,
    'f32x4=1,2': /takes 4 values/,
    'f32[99999999999]': /too large/,
    'local[0]': /size in bytes/,
    'sampler=cubic': /nearest or linear/,
    '2.5': /is written as f32=2.5/,
    3: /is written as f32=2.5/,
  };
  for (const [text, message] of Object.entries(cases)) await assert.rejects(parseArgument(text), { message });
});

test('.npy files are read in any order and written as NumPy writes them', () => {
  const array = readNpy(
    npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", [0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0]),
    'a.npy',
  );
  assert.deepEqual([array.shape, array.data], [[2, 3], Int16Array.of(1, 2, 3, 4, 5, 256)]);
  const written = Buffer.from(writeNpy(array));
  assert.equal(
    written.toString('latin1', 0, 128),
    `${"\x93NUMPY\x01\x00v\x00{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }".padEnd(127)}\n`,
  );
  assert.deepEqual(readNpy(written, 'b.npy'), array);
  assert.throws(() => readNpy(written.subarray(0, -1), 'c.npy'), /c\.npy: error: .* cut short/);
  assert.throws(() => readNpy(npy("{'descr': '<c8', 'shape': (0,)}", []), 'd.npy'), /integers or floats/);
  assert.throws(() => readNpy(Buffer.from('1,2,3\n4,5,6\n7,8,9\n'), 'e.csv'), /not a \.npy file/);
});

for (const [api, tool] of [
  ['vulkan', 'lavapipe'],
  ['opencl', 'intel-opencl'],
]) {
  test(`run prints JSON on ${api}`, needs(tool, 'clang-22'), () => {
    const { stdout, stderr } = run(`--api ${api} --kernel saxpy --global 3 --json`, [
      'f32=2.5',
      'f32[]=1,2,3',
      'f32[3]',
    ]);
    assert.deepEqual(JSON.parse(stdout || stderr), { args: [2.5, [1, 2, 3], [2.5, 5, 7.5]] });
  });
}

test('run shows buffers by name', onVulkan, () => {
  assert.equal(
    run('--kernel reverse --global 4 --local 2', ['i32[]=1,2,3,4', 'local[8]']).stdout,
    'data: i32[4] = 2, 1, 4, 3\n',
  );
});

test('run binds the buffers and scalars of an MLIR shader', onVulkan, () => {
  const input = `
    module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
      spirv.module Logical GLSL450 {
        spirv.func @square(
          %x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>},
          %out: !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}
        ) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
          %zero = spirv.Constant 0 : i32
          %at = spirv.AccessChain %out[%zero] : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>, i32 -> !spirv.ptr<f32, StorageBuffer>
          %square = spirv.FMul %x, %x : f32
          spirv.Store "StorageBuffer" %at, %square : f32
          spirv.Return
        }
      }
    }`;
  const { stdout, stderr } = volute('run - --global 1 --arg f32=1.5 --arg f32[1] --json'.split(' '), { input });
  assert.equal(stdout, '{"args":[1.5,[2.25]]}\n', stderr);
});

test('images come from and go to .npy files', onVulkan, () => {
  const [input, output] = [join(folder, 'größe.npy'), join(folder, 'out.npy')];
  writeFileSync(input, npy("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3)}", [0, 10, 20, 30, 40, 255]));
  const { status, stderr } = run(`--kernel invert --global 3,2 --save out=${output}`, [
    `unorm8@${input}`,
    'unorm8[2,3]',
  ]);
  assert.equal(status, 0, stderr);
  const { shape, data } = readNpy(readFileSync(output), output);
  assert.deepEqual(
    [shape, [...data]],
    [
      [2, 3],
      [255, 245, 235, 225, 215, 0],
    ],
  );
});

test('run tells refusals from wrong usage', onVulkan, () => {
  const cases = [
    ['--kernel saxpy --global 1', ['i32=2', 'f32[1]', 'f32[1]'], 1, /argument 1 \('a'\) .* type f32, but got 'i32=2'/],
    ['--kernel saxpy --global 1', ['f32=2', 'f32=1', 'f32[1]'], 1, /\('x'\) .* takes a buffer, as u32\[16\]/],
    ['--kernel saxpy', [], 2, /'--global' is missing/],
    ['--kernel saxpy --global 1 --api metal', [], 2, /takes vulkan, opencl/],
  ];
  for (const [words, args, expected, message] of cases) {
    const { status, stderr } = run(words, args);
    assert.match(stderr, message);
    assert.equal(status, expected);
  }
});

test('devices lists each with its target', needs('lavapipe', 'intel-opencl'), () => {
  assert.match(
    volute(['devices']).stdout,
    /^vulkan 0: llvmpipe.*target: vulkan1\.4.*\nopencl 0: .*target: opencl3\.0/s,
  );
});

test('without a driver, the message says what to install', () => {
  const env = { VK_ICD_FILENAMES: join(folder, 'none.json'), OCL_ICD_VENDORS: scratchFolder() };
  const { status, stderr } = volute(['devices'], { env });
  assert.match(stderr, /Vulkan.*install.*\n.*OpenCL.*install/);
  assert.equal(status, 1);
});

test('the example writes a picture', onVulkan, () => {
  const [module, picture] = [join(folder, 'julia.spv'), join(folder, 'julia.bmp')];
  volute(['compile', join(root, 'examples/julia/julia.cl'), '--target', 'vulkan1.2', '-o', module]);
  const script = join(root, 'examples/julia/render.mjs');
  const { status, stderr } = spawnSync(process.execPath, [script, module, picture], { env: environmentFor('vulkan') });
  assert.equal(status, 0, String(stderr));
  const pixels = new Uint32Array(Uint8Array.from(readFileSync(picture).subarray(54)).buffer);
  assert.equal(pixels.length, 960 * 640);
  assert.ok(new Set(pixels).size > 200);
  // The set is symmetric about its centre.
  assert.equal(pixels[100 * 960 + 200], pixels[540 * 960 + 760]);
});
