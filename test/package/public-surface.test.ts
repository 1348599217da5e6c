// What must keep working for ever. Add to these lists with care, and never take from them.
// public-types.ts does the same for types and options.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { compile } from '../../dist/index.js';
import { clangArguments } from '../support/corpus.ts';
import { needs, root, runTool } from '../support/tools.ts';

const EXPORTS = {
  '.': 'VoluteError assemble classifySignature compile disassemble lift link reflect targetEnvironment validate',
  './mlir': 'compileMlir disassembleToMlir transformMlir',
  './webgpu': 'compile',
  './runtime': 'FindingsError fromHalf listDevices openDevice toHalf',
  './plugin': 'default',
  './source': 'compileSource',
  './package.json': '',
};

/** `=` marks a flag that takes a value, and `…` one that can be repeated. */
const FLAGS = {
  abi: '--rules= --offload --default-address-space= --json',
  as: '-o|--output= --target= --preserve-numeric-ids',
  compile: `-o|--output= -S|--text -g|--debug --target= --spirv-ext=… -k|--kernel=… --spec-const=… --out-dir= -j|--jobs= --lower-abi --recursion-depth= --optimizer= --clang=
    -O|--optimize= -D|--define=… -I|--include=… --cuda-path= --use_fast_math --clang-arg=…
    --print-after=… --verify-each --time-passes --depfile= --watch`,
  devices: '--api= --json',
  dis: '-o|--output= --format= --raw-id --no-header --color --no-color',
  lift: '-o|--output= --builtins= --spec-const=…',
  link: '-o|--output= --library',
  'llvm-spirv': `-o|--output= -r|--reverse --spirv-ext=… --spirv-max-version= --spirv-allow-unknown-intrinsics=
    --spirv-target-env= --spirv-tools-dis --version --spirv-fp-contract= --spirv-mem2reg --spirv-preserve-auxdata
    --spirv-debug-info-version= --spirv-allow-extra-diexpressions
    --spirv-lower-const-expr --spirv-replace-fmuladd-with-ocl-mad --spirv-text --to-text --spirv-builtin-format=
    --spirv-gen-kernel-arg-name-md --spec-const= --spec-const-info`,
  mlir: `-o|--output= --lower-abi-attrs --update-vce --split-input-file --verify-diagnostics
    --allow-unregistered-dialect --print-generic`,
  opt: `--passes=… --list-passes -o|--output= --target= --spirv-ext=… --lower-abi --recursion-depth= --optimizer= --clang= -O|--optimize=
    -D|--define=… -I|--include=… --cuda-path= --use_fast_math --clang-arg=…`,
  reflect: `-o|--output= --json --typescript --target= --spirv-ext=… --lower-abi --recursion-depth= --optimizer= --clang= -O|--optimize=
    -D|--define=… -I|--include=… --cuda-path= --use_fast_math --clang-arg=…`,
  run: `-k|--kernel= --global= --groups= --local= --offset= --arg=… --set=… --spec=… --save=… --json --api= --device=
    --no-checks --step-limit= --sub-group-size=
    --spirv-ext=… --lower-abi --recursion-depth= --optimizer= --clang= -O|--optimize= -D|--define=… -I|--include=… --cuda-path= --use_fast_math --clang-arg=…`,
  validate: '--target= --spirv-ext=… --scalar-block-layout',
};

const KERNEL = `
global int counter = 7;
global int *global where = &counter;
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void k(global float *out, local int *tile, uint2 at, read_only image2d_t picture, sampler_t sampler) {
  tile[get_local_id(0)] = *where;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = read_imagef(picture, sampler, convert_float2(at)).x;
  printf("%d %s", tile[0], "done");
}`;
const ARGUMENTS = [
  { name: 'out', kind: 'buffer', type: 'f32' },
  { name: 'tile', kind: 'local', type: 'i32' },
  { name: 'at', kind: 'value', type: 'u32x2', size: 8 },
  { name: 'picture', kind: 'image', image: { dimension: '2d', arrayed: false, access: 'read' } },
  { name: 'sampler', kind: 'sampler' },
];

/** As JSON has it, without the capabilities, which a better back end may change. */
function reflectionFor(target, capability) {
  const options = ['-cl-std=CL2.0', '-cl-kernel-arg-info', '-x', 'cl', '-', '-o', '-'];
  const { reflection } = compile(runTool('clang-22', clangArguments(2, options), KERNEL), { target });
  const { capabilities, ...rest } = JSON.parse(JSON.stringify(reflection));
  assert.ok(capabilities.includes(capability));
  return rest;
}

test('the entry points and what they export', async () => {
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const found = {};
  for (const [name, { default: path }] of Object.entries(exports)) {
    found[name] = path
      ? Object.keys(await import(join(root, path)))
          .sort()
          .join(' ')
      : '';
  }
  assert.deepEqual(found, EXPORTS);
});

test('the commands and their flags', async () => {
  const names = readdirSync(join(root, 'src/cli/commands')).map((file) => basename(file, '.ts'));
  assert.deepEqual(names.sort(), Object.keys(FLAGS).sort());
  for (const name of names) {
    const { command } = await import(`../../src/cli/commands/${name}.ts`);
    const flags = Object.entries(command.flags).map(
      ([flag, { short, value, multiple }]) =>
        `${short ? `-${short}|` : ''}--${flag}${value ? '=' : ''}${multiple ? '…' : ''}`,
    );
    assert.deepEqual({ [name]: flags.sort() }, { [name]: FLAGS[name].split(/\s+/).sort() });
  }
});

test('the reflection of a module for OpenCL', needs('clang-22'), () => {
  assert.deepEqual(reflectionFor('opencl', 'Kernel'), {
    formatVersion: 1,
    api: 'opencl',
    spirvVersion: '1.0',
    extensions: [],
    entryPoints: [
      { name: 'k', executionModel: 'Kernel', workGroupSize: [4, 1, 1], arguments: ARGUMENTS, bindings: [] },
    ],
    variables: [
      { name: 'counter', type: 'i32', size: 4 },
      { name: 'where', type: 'struct', size: 8 },
    ],
    specConstants: [],
  });
});

test('the reflection of a module for Vulkan', needs('clang-22'), () => {
  const places = [{ offset: 0 }, { sizeSpecId: 3 }, { offset: 8 }, { binding: 0 }, { offset: 16 }];
  const implicit = [
    { kind: 'image-format', offset: 20, argument: 3 },
    { kind: 'global-offset', offset: 28 },
    { kind: 'printf-buffer', offset: 40 },
    { kind: 'program-data', offset: 48 },
  ];
  assert.deepEqual(reflectionFor('vulkan1.3', 'Shader'), {
    formatVersion: 1,
    api: 'vulkan',
    spirvVersion: '1.5',
    extensions: [],
    entryPoints: [
      {
        name: 'k',
        executionModel: 'GLCompute',
        workGroupSize: [4, 1, 1],
        arguments: ARGUMENTS.map((argument, index) => ({ ...argument, ...places[index] })),
        bindings: [{ name: 'picture', set: 0, binding: 0, kind: 'sampled-image' }],
        abi: {
          version: 1,
          blockSize: 56,
          blockPassing: 'push',
          implicit,
          workGroupSizeSpecIds: [0, 1, 2],
          parts: { readsGroupSize: false },
          localBytes: 0,
        },
      },
    ],
    variables: [
      { name: 'counter', type: 'i32', size: 4, offset: 8 },
      { name: 'where', type: 'struct', size: 8, offset: 0 },
    ],
    specConstants: [],
    programData: { size: 12, alignment: 16, bytes: 'CAAAAAAAAAAH', relocations: [0] },
    printf: [{ format: '%d %s', argumentTypes: ['i32', 'string'], strings: ['done'] }],
  });
});

test('the reflection of a module with bound buffers', needs('clang-22'), () => {
  const [{ arguments: list, abi }] = reflectionFor('vulkan-portable', 'Shader').entryPoints;
  assert.deepEqual(list[0], { ...ARGUMENTS[0], offset: 0, binding: 1 });
  assert.deepEqual(abi, {
    version: 2,
    pointerBits: 64,
    buffers: [1, 2, 3, 4].map((binding) => ({ binding, access: binding === 3 ? 'read' : 'read-write' })),
    blockSize: 64,
    blockPassing: 'push',
    implicit: [
      { kind: 'image-format', offset: 20, argument: 3 },
      { kind: 'global-offset', offset: 28 },
      { kind: 'printf-buffer', offset: 40, binding: 2 },
      { kind: 'program-data', offset: 48, binding: 3 },
      { kind: 'stray-flag', offset: 56, binding: 4 },
    ],
    workGroupSizeSpecIds: [0, 1, 2],
    parts: { readsGroupSize: false },
    localBytes: 0,
  });
});
