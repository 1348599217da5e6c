// Small modules in SPIR-V assembly for the lifter's tests.
import { assemble } from '../../src/index.ts';

/** The kernel `k` takes `%out`, a pointer to global `%uint`s, and `%n`. */
export function kernel({ header = '', modes = '', annotations = '', declarations = '', body = '' }) {
  return assemble(`OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpCapability Linkage\n${header}
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    ${modes}
    OpName %out "out"
    OpName %n "n"
    ${annotations}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %global = OpTypePointer CrossWorkgroup %uint
    %signature = OpTypeFunction %void %global %uint
    ${[0, 1, 2, 3, 4, 5, 6, 7].map((value) => `%c${value} = OpConstant %uint ${value}`).join('\n')}
    ${declarations}
    %k = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %n = OpFunctionParameter %uint
    %entry = OpLabel
    ${body}
    OpReturn
    OpFunctionEnd`);
}

/** Stores each id in turn. */
export function stores(...ids) {
  return ids
    .map((id, index) => `%p${index} = OpInBoundsPtrAccessChain %global %out %c${index}\nOpStore %p${index} ${id}`)
    .join('\n');
}

/** With -7 for `%n`, it stores 2, -1, 30, 7, 3, 4 and 5. */
export const VARIED = {
  annotations: 'OpDecorate %id BuiltIn GlobalInvocationId\nOpDecorate %rounded FPRoundingMode RTP',
  declarations: `%v2 = OpTypeVector %uint 2
    %v3 = OpTypeVector %uint 3
    %ids = OpTypeVector %ulong 3
    %input = OpTypePointer Input %ids
    %id = OpVariable %input Input
    %array = OpTypeArray %uint %c2
    %record = OpTypeStruct %float %array
    %private = OpTypePointer Function %record
    %member = OpTypePointer Function %uint
    %nothing = OpConstantNull %record
    %c30 = OpConstant %uint 30
    %f3 = OpConstant %float 3.25`,
  body: `%from = OpVariable %private Function %nothing
    %to = OpVariable %private Function
    %mod = OpSMod %uint %n %c3
    %rem = OpSRem %uint %n %c3
    OpSwitch %mod %other 1 %join 2 %join
    %other = OpLabel
    OpBranch %join
    %join = OpLabel
    %phi = OpPhi %uint %c30 %entry %c0 %other
    %pair = OpCompositeConstruct %v2 %c6 %c7
    %triple = OpCompositeConstruct %v3 %pair %n
    %mixed = OpVectorShuffle %v2 %pair %triple 3 0xFFFFFFFF
    %lane = OpCompositeExtract %uint %mixed 0
    %filled = OpCompositeInsert %record %c3 %nothing 1 1
    OpStore %from %filled
    OpCopyMemory %to %from
    %inner = OpAccessChain %member %to %c1 %c1
    %copied = OpLoad %uint %inner
    %rounded = OpConvertFToU %uint %f3
    %all = OpLoad %ids %id
    %x = OpCompositeExtract %ulong %all 0
    %shifted = OpShiftLeftLogical %uint %c5 %x
    ${stores('%mod', '%rem', '%phi', '%lane', '%copied', '%rounded', '%shifted')}`,
};

/** It stores the spec constant 10, its double, and that as a float made larger by a half. */
export const SPECIALIZED = {
  annotations: 'OpDecorate %spec SpecId 10',
  declarations: `%spec = OpSpecConstant %uint 21
    %half = OpConstant %float 1.5
    %twice = OpSpecConstantOp %uint IMul %spec %c2
    %real = OpSpecConstantOp %float ConvertUToF %twice
    %larger = OpSpecConstantOp %float FMul %real %half
    %whole = OpSpecConstantOp %uint ConvertFToU %larger`,
  body: stores('%spec', '%twice', '%whole'),
};

export const ASSEMBLY = {
  header: 'OpCapability AsmINTEL\nOpExtension "SPV_INTEL_inline_assembly"',
  annotations: 'OpDecorate %asm SideEffectsINTEL',
  declarations: `%outputs = OpTypeStruct %uint %float
    %asmType = OpTypeFunction %outputs %global %uint
    %target = OpAsmTargetINTEL "spir64"
    %asm = OpAsmINTEL %outputs %asmType %target "op $0 $1 $2 $3" "=r,=r,=*m,r,~{memory}"`,
  body: `%both = OpAsmCallINTEL %outputs %asm %out %n\n%first = OpCompositeExtract %uint %both 0\n${stores('%first')}`,
};
