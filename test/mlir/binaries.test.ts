import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { compileMlir, disassembleToMlir } from '../../src/mlir/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { needs, runTool, scratchFolder } from '../support/tools.ts';
import { mlirOpt, spirvVal } from './support.ts';

const folder = scratchFolder();

function glslang(source, stage = 'comp') {
  const [input, output] = [join(folder, `shader.${stage}`), join(folder, 'shader.spv')];
  writeFileSync(input, `#version 450\n${source}`);
  runTool('glslang', ['-V', '--target-env', 'vulkan1.2', input, '-o', output]);
  return readFileSync(output);
}

function roundTrip(binary) {
  const text = disassembleToMlir(binary, 'in.spv');
  return { text, binary: compileMlir(text, { file: 'in.mlir' }) };
}

/** Statements that leave their constructs in every way that GLSL has. */
function randomStatements(random, depth, inLoop) {
  const condition = () => `(x * ${random.below(9) + 1}u >> ${random.below(4)}) % 3u == 0u`;
  const block = (isLoop = inLoop) => `{ ${randomStatements(random, depth + 1, isLoop)} }`;
  const i = `i${depth}`;
  const simple = [
    () => `x = x * 5u + ${random.below(99)}u;`,
    () => `x += (${condition()} && step(x)) ? 3u : 7u;`,
    () => `if (${condition()}) { x++; ${random.pick(inLoop ? ['break', 'continue', 'return x'] : ['return x'])}; }`,
  ];
  const nested = [
    () => `if (${condition()}) ${block()} else ${block()}`,
    () => `${random.pick(['', '[[dependency_length(1)]]'])} for (uint ${i} = 0u; ${i} < 3u; ${i}++) ${block(true)}`,
    () => `{ uint ${i} = 0u; do ${block(true)} while (++${i} < 3u && step(x)); }`,
    () => `switch (x % 4u) { case 0u: ${block()} case 1u: ${block()} break; case 2u: break; default: ${block()} }`,
  ];
  return Array.from({ length: 2 }, () => random.pick(depth < 3 && random.chance(0.7) ? nested : simple)()).join('\n');
}

test(
  'shaders with early exits compute the same after a trip through text',
  needsDriver('vulkan', 'glslang', 'spirv-opt', 'spirv-val', 'mlir-opt-22'),
  async () => {
    const texts = [];
    for (let seed = 0; seed < Number(process.env.SEEDS ?? 4); seed++) {
      const plain = glslang(`#extension GL_EXT_control_flow_attributes : require
      layout(local_size_x = 32) in; layout(binding = 0) buffer Data { uint data[]; };
      bool step(inout uint x) { x ^= x >> 3; return x % 2u == 0u; }
      uint walk(uint x) { ${randomStatements(new Random(seed), 0, false)} return x; }
      void main() { data[gl_GlobalInvocationID.x] = walk(gl_GlobalInvocationID.x); }`);
      const inSsaForm = runTool('spirv-opt', ['--ssa-rewrite', '--merge-blocks', '-', '-o', '-'], plain);
      const results = async (binary) => (await launch('vulkan', binary, [new Uint32Array(32)], { global: 32 }))[0];
      const expected = await results(plain);
      for (const { text, binary } of [plain, inSsaForm].map(roundTrip)) {
        spirvVal(binary, 'vulkan1.2');
        assert.deepEqual(await results(binary), expected, `seed ${seed}`);
        texts.push(text);
      }
    }
    for (const form of [/spirv.mlir.loop/, /spirv.mlir.selection ->/, /"spirv.SelectionMerge"/, /"spirv.LoopMerge"/])
      assert.match(texts.join(), form);
    assert.equal(mlirOpt(texts).length, texts.length);
  },
);

test(
  'specialization constants, push constants and buffer addresses survive',
  needsDriver('vulkan', 'glslang', 'spirv-val'),
  async () => {
    const { binary } = roundTrip(
      glslang(`layout(local_size_x_id = 1) in;
      layout(constant_id = 0) const int count = 3;
      layout(binding = 0) buffer Data { int data[]; };
      struct Pair { int a; float b; };
      const Pair pairs[2] = { Pair(1, 2.0), Pair(3, 4.0) };
      shared int tile[count];
      void main() { uint i = gl_LocalInvocationID.x; tile[0] = 100; data[i] = tile[0] + pairs[i % 2u].a * (count + 1); }`),
    );
    spirvVal(binary, 'vulkan1.2');
    const [data] = await launch('vulkan', binary, [new Int32Array(2)], { global: 2, specConstants: { 0: 9, 1: 2 } });
    assert.deepEqual([...data], [110, 130]);
    const list = glslang(`#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; mat3 weights; };
    layout(push_constant) uniform Head { Node head; };
    void main() { head.next.weights = transpose(head.weights); }`);
    spirvVal(roundTrip(list).binary, 'vulkan1.2');
  },
);

test(
  'an array whose length is computed from a specialization constant follows it',
  needsDriver('vulkan', 'glslang', 'spirv-val'),
  async () => {
    const { text, binary } = roundTrip(
      glslang(`layout(constant_id = 0) const int count = 1; layout(binding = 0) buffer Data { int data[]; };
      void main() { int own[2 * count + 1]; for (int i = 0; i < own.length(); i++) own[i] = i; data[0] = own[data[0]]; }`),
    );
    assert.match(text, /!spirv.array<@\w+ x si32>/);
    spirvVal(binary, 'vulkan1.2');
    const [data] = await launch('vulkan', binary, [Int32Array.of(8)], { specConstants: { 0: 4 } });
    assert.equal(data[0], 8);
  },
);

test('what MLIR has no spelling for survives', needs('glslang', 'spirv-val'), () => {
  const { text, binary } = roundTrip(
    glslang(`#extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_null_initializer : require
    #extension GL_EXT_debug_printf : require
    #pragma use_vulkan_memory_model
    layout(binding = 0) uniform samplerBuffer texels; layout(constant_id = 0) const int rows = 16; shared int zero = {};
    void main() { 
      coopmat<float, gl_ScopeSubgroup, rows, 8, gl_MatrixUseA> tile = coopmat<float, gl_ScopeSubgroup, rows, 8, gl_MatrixUseA>(1);
      debugPrintfEXT("got %f", tile[0] + texelFetch(texels, zero).x); }`),
  );
  spirvVal(binary, 'vulkan1.2');
  assert.match(text, /coopmatrix<@rows x 8 x f32/);
  assert.match(disassembleToMlir(binary, 'again.spv'), /"got %f"/);
});

test('inline assembly and pointers to functions survive', needs('spirv-val'), () => {
  const ir = `target triple = "spir64"
    define spir_func void @callback() { ret void }
    define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
      %r = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %x)
      store volatile i32 %r, ptr addrspace(1) %out
      store volatile ptr @callback, ptr addrspace(1) %out
      ret void
    }`;
  const { binary } = roundTrip(compile(ir, { extensions: ['+all'] }).binary);
  spirvVal(binary);
  const text = disassembleToMlir(binary, 'again.spv');
  for (const part of [
    /"mov \$0, \$1", "=r,r"\], side_effects_intel/,
    /"spirv.INTEL.AsmCall"/,
    /ConstantFunctionPointerINTEL/,
  ])
    assert.match(text, part);
});

test(
  'equal structs stay different types, and a constant comes before what it decorates',
  needs('spirv-as', 'spirv-val'),
  () => {
    const source = `OpCapability Addresses OpCapability Kernel OpCapability Linkage OpMemoryModel Physical64 OpenCL
    OpDecorateId %x AlignmentId %sixteen
    %int = OpTypeInt 32 0 %sixteen = OpConstant %int 16 %a = OpTypeStruct %int %b = OpTypeStruct %int
    %pointer = OpTypePointer CrossWorkgroup %a %x = OpVariable %pointer CrossWorkgroup %type = OpTypeFunction %b %a
    %f = OpFunction %b None %type %p = OpFunctionParameter %a %l = OpLabel %r = OpCopyLogical %b %p OpReturnValue %r OpFunctionEnd`;
    spirvVal(roundTrip(runTool('spirv-as', ['-', '-o', '-'], source)).binary);
  },
);

test('a fragment shader with samplers stays valid', needs('glslang', 'spirv-val'), () => {
  const source = `layout(binding = 0) uniform texture2D picture; layout(binding = 1) uniform sampler filtering;
    layout(location = 0) in vec2 uv; layout(location = 1) flat in int level; layout(location = 0) out vec4 color;
    void main() { if (dFdx(uv.x) < 0.0) discard; color = textureLodOffset(sampler2D(picture, filtering), uv, level, ivec2(1)); }`;
  spirvVal(roundTrip(glslang(source, 'frag')).binary, 'vulkan1.2');
});

test(
  'a clang kernel computes the same after a trip through text',
  needsDriver('intel', 'clang-22', 'spirv-val', 'mlir-opt-22'),
  async () => {
    const source = `typedef struct { int key; float value; } Entry;
    constant Entry table[3] = {{1, 0.5f}, {2, 1.5f}, {0, 0}};
    kernel void look(global float *restrict out, int n) {
      size_t i = get_global_id(0);
      for (int k = 0; k < n; k++) if (table[k].key == i) { out[i] = mad(table[k].value, 2.0f, vload2(0, out + 4).y); return; }
      out[i] = -1;
    }`;
    const ir = runTool(
      'clang-22',
      ['-x', 'cl', '-cl-std=CL1.2', '--target=spir64', '-O2', '-emit-llvm', '-c', '-', '-o', '-'],
      source,
    );
    const { text, binary } = roundTrip(compile(ir).binary);
    spirvVal(binary);
    assert.match(mlirOpt([text])[0], /"spirv.CL.mad"/);
    const [out] = await launch('intel', binary, [Float32Array.of(0, 0, 0, 0, 0, 10), 2], { global: 4 });
    assert.deepEqual([...out], [-1, 11, 13, -1, 0, 10]);
  },
);
