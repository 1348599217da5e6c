import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assemble, disassemble, validate } from '../../src/index.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { readModule } from '../../src/spirv/reader.ts';
import { ASSEMBLY, kernel, SPECIALIZED } from '../lift/modules.ts';
import { Random } from '../support/random.ts';
import { needs } from '../support/tools.ts';
import { mutateModule, referenceErrors } from './mutate.ts';
import { kernelModules, PRODUCER_TOOLS } from './producers.ts';
import { shaderModule, shaderModules } from './reference.ts';

function assertAgrees(modules, target) {
  const random = new Random(5);
  assert.deepEqual(
    modules.flatMap(({ binary }) => validate(binary, { target })),
    [],
  );
  const seeds = modules.map(({ name, binary }) => readModule(binary, name, anyExtendedSet));
  const mutants = Array.from({ length: 400 }, () => mutateModule(random.pick(seeds), random).binary);
  const errors = referenceErrors(mutants, target);
  const invalid = mutants.filter((_, index) => errors[index]);
  const missed = invalid.filter((binary) => validate(binary, { target }).length === 0);
  assert.ok(
    invalid.length > 200 && missed.length < 0.05 * invalid.length,
    `missed ${missed.length} of ${invalid.length}`,
  );
}

test('shaders are accepted, and their mutations refused as by spirv-val', needs('glslang', 'spirv-val'), () =>
  assertAgrees(shaderModules(), 'vulkan1.3'),
);

test('kernels are accepted, and their mutations refused as by spirv-val', needs('spirv-val', ...PRODUCER_TOOLS), () =>
  assertAgrees(kernelModules(), 'spv1.6'),
);

test('cooperative matrices and debug information are checked as by spirv-val', needs('glslang', 'spirv-val'), () => {
  assertAgrees([{ name: 'tiles', binary: shaderModule('tiles.comp') }], 'vulkan1.3');
  assertAgrees([{ name: 'histogram', binary: shaderModule('histogram.comp', ['-gV']) }], 'vulkan1.3');
});

function assertRefused(binary, message, instruction, options = {}) {
  const [error, ...others] = validate(binary, options);
  assert.match(error?.message ?? 'accepted', message);
  assert.match(error.instruction ?? '', instruction);
  assert.deepEqual(others, []);
}

const DIAMOND =
  '%is = OpIEqual %bool %n %c0\nOpBranchConditional %is %then %join\n%then = OpLabel\n%x = OpIAdd %uint %n %c1\nOpBranch %join\n%join = OpLabel';
const withAssembly = (from, to) => ({
  ...ASSEMBLY,
  declarations: ASSEMBLY.declarations.replace(from, to),
  body: ASSEMBLY.body.replace(from, to),
});

const FAULTS = {
  layout: [{ body: '%t = OpTypeFloat 64' }, /belongs among the types/, /OpTypeFloat 64/],
  'an undefined id': [{ body: 'OpStore %out %nowhere' }, /is not defined/, /OpStore %out/],
  dominance: [{ body: `${DIAMOND}\nOpStore %out %x` }, /does not dominate this use/, /OpStore %out/],
  'a phi': [{ body: `${DIAMOND}\n%y = OpPhi %uint %x %then` }, /no value for the predecessor/, /OpPhi/],
  'an operand type': [
    { body: '%x = OpIAdd %uint %n %out' },
    /operand 2, %out, must be an integer/,
    /OpIAdd %uint %n %out/,
  ],
  'a decoration': [
    { annotations: 'OpDecorate %n SpecId 1' },
    /SpecId belongs on a scalar specialization constant/,
    /OpDecorate %n/,
  ],
  'Constant on a parameter': [{ annotations: 'OpDecorate %out Constant' }, /belongs on a variable/, /OpDecorate %out/],
  'rounding between integers': [
    { annotations: 'OpDecorate %x FPRoundingMode RTZ', body: '%x = OpUConvert %ulong %n' },
    /to or from a float/,
    /RTZ/,
  ],
  'a dot product': [
    { header: 'OpCapability DotProduct', body: '%x = OpUDot %uint %n %n PackedVectorFormat4x8Bit' },
    /DotProductInput4x8BitPacked/,
    /OpUDot/,
  ],
  'a capability': [{ declarations: '%double = OpTypeFloat 64' }, /capability Float64/, /%double = /],
  'an extension': [
    { ...ASSEMBLY, header: 'OpCapability AsmINTEL' },
    /SPV_INTEL_inline_assembly/,
    /OpCapability AsmINTEL/,
  ],
  "assembly's arguments": [withAssembly('%asm %out %n', '%asm %n %n'), /argument 1 must be of type/, /OpAsmCallINTEL/],
  "assembly's target": [withAssembly('%asmType %target', '%asmType %c0'), /is not an OpAsmTargetINTEL/, /OpAsmINTEL/],
};

for (const [name, [parts, message, instruction]] of Object.entries(FAULTS)) {
  test(`a fault in ${name} is shown with its instruction`, () => assertRefused(kernel(parts), message, instruction));
}

test("a shader's own rules are kept", needs('glslang'), () => {
  const text = disassemble(shaderModule('lit.frag'));
  const refused = (from, to, ...expected) =>
    assertRefused(assemble(text.replace(from, to)), ...expected, { target: 'vulkan1.3' });
  refused(/OpSelectionMerge.*/, '', /merge/i, /OpBranchConditional/);
  refused(/OpDecorate %sky Binding.*/, '', /needs a DescriptorSet and a Binding/, /%sky = /);
  refused(/OpDecorate %sky Binding/, 'OpDecorate %sky Flat\n$&', /Flat belongs on an Input or Output/, /%sky Flat/);
  refused(
    /(%\d+) = OpLoad %v4float %base/,
    '%cast = OpBitcast %_ptr_Function_v4float %base\n$1 = OpLoad %v4float %cast',
    /logical pointer/,
    /OpLoad|OpBitcast/,
  );
});

test('an access through a device address is aligned for its scalars', needs('glslang'), () => {
  const text = disassemble(shaderModule('list.comp')).replace(/(OpLoad %double %\d+ Aligned\S*) \d+/, '$1 4');
  assertRefused(assemble(text), /below the 8 bytes/, /OpLoad %double/, { target: 'vulkan1.3' });
});

test("the target's version, capabilities and extensions are enforced", () => {
  assert.deepEqual(
    [SPECIALIZED, ASSEMBLY].flatMap((parts) => validate(Buffer.from(kernel(parts)).swap32())),
    [],
  );
  assertRefused(kernel({}), /SPIR-V 1\.6/, /^$/, { target: 'spv1.3' });
  assertRefused(kernel({}), /capability Addresses/, /OpCapability Addresses/, { target: 'vulkan1.3' });
  assertRefused(kernel(ASSEMBLY), /AsmINTEL|SPV_INTEL_inline_assembly/, /OpCapability|OpExtension/, {
    extensions: '-all',
  });
});

test("llvm-spirv's very wide integers and early alias scopes are accepted", () => {
  const header = `OpCapability ArbitraryPrecisionIntegersALTERA\nOpCapability MemoryAccessAliasingINTEL
    OpExtension "SPV_ALTERA_arbitrary_precision_integers"\nOpExtension "SPV_INTEL_memory_access_aliasing"`;
  const annotations = '%domain = OpAliasDomainDeclINTEL\nOpDecorate %out Alignment 4';
  assert.deepEqual(
    validate(kernel({ header, annotations, declarations: '%wide = OpTypeInt 20970 0\n%one = OpConstant %wide 1' })),
    [],
  );
});

test('the integer widths that each capability and extension allows are those of spirv-val', needs('spirv-val'), () => {
  const headers = [
    '',
    'OpCapability ArbitraryPrecisionIntegersALTERA\nOpExtension "SPV_ALTERA_arbitrary_precision_integers"',
    'OpCapability Int4TypeINTEL\nOpExtension "SPV_INTEL_int4"',
    'OpExtension "SPV_AMD_gpu_shader_int16"',
  ];
  const texts = headers.flatMap((header) =>
    [4, 5, 8, 16, 32, 64, 128].map(
      (width) => `OpCapability Addresses\nOpCapability Linkage\nOpCapability Kernel\n${header}
        OpMemoryModel Physical64 OpenCL\n%int = OpTypeInt ${width} 0`,
    ),
  );
  const modules = texts.map((text) => assemble(text));
  for (const [index, error] of referenceErrors(modules, 'spv1.6').entries()) {
    assert.equal(validate(modules[index]).length > 0, Boolean(error), texts[index]);
  }
});

test('what is no module gives a diagnostic, not an exception', () => {
  assertRefused(new Uint8Array(0), /the file is empty/, /^$/);
  assertRefused(kernel({}).subarray(0, -4), /no OpFunctionEnd/, /OpFunction /);
});

test('Constant may reach a parameter through a group', () => {
  const annotations = 'OpDecorate %group Constant\n%group = OpDecorationGroup\nOpGroupDecorate %group %out';
  assert.deepEqual(validate(kernel({ annotations })), []);
});

test('a cooperative matrix needs a capability for bfloat, and a size for a work-group', () => {
  const matrix = (component, scope) =>
    assemble(`OpCapability Kernel\nOpCapability Addresses\nOpCapability CooperativeMatrixKHR\nOpCapability BFloat16TypeKHR
      OpExtension "SPV_KHR_cooperative_matrix"\nOpExtension "SPV_KHR_bfloat16"
      OpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %k "k"
      %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%component = OpTypeFloat ${component}
      %two = OpConstant %uint 2\n%scope = OpConstant %uint ${scope}
      %matrix = OpTypeCooperativeMatrixKHR %component %scope %two %two %two
      %k = OpFunction %void None %signature\n%entry = OpLabel\nOpReturn\nOpFunctionEnd`);
  assertRefused(matrix('16 BFloat16KHR', 3), /BFloat16CooperativeMatrixKHR/, /OpTypeCooperativeMatrixKHR/);
  assertRefused(matrix('32', 2), /needs LocalSize/, /OpTypeCooperativeMatrixKHR/);
});
