// Generated from the Khronos SPIR-V grammar by scripts/generate-grammar.ts. Do not edit.

import type { KindSource } from './grammar-table.ts';

export const SET_SOURCES: readonly (readonly [name: string, rows: string, kinds: readonly KindSource[]])[] = [
['DebugInfo', `
0 DebugInfoNone |
1 DebugCompilationUnit |60,61,61
2 DebugTypeBasic |60,60,72
3 DebugTypePointer |60,16,71
4 DebugTypeQualifier |60,74
5 DebugTypeArray |60,60*
6 DebugTypeVector |60,61
7 DebugTypedef |60,60,60,61,61,60
8 DebugTypeFunction |60,60*
9 DebugTypeEnum |60,60,60,61,61,60,60,71,69*
10 DebugTypeComposite |60,73,60,61,61,60,60,71,60*
11 DebugTypeMember |60,60,60,61,61,60,60,60,71,60?
12 DebugTypeInheritance |60,60,60,60,71
13 DebugTypePtrToMember |60,60
14 DebugTypeTemplate |60,60*
15 DebugTypeTemplateParameter |60,60,60,60,61,61
16 DebugTypeTemplateTemplateParameter |60,60,60,61,61
17 DebugTypeTemplateParameterPack |60,60,61,61,60*
18 DebugGlobalVariable |60,60,60,61,61,60,60,60,71,60?
19 DebugFunctionDeclaration |60,60,60,61,61,60,60,71
20 DebugFunction |60,60,60,61,61,60,60,71,61,60,60?
21 DebugLexicalBlock |60,61,61,60,60?
22 DebugLexicalBlockDiscriminator |60,61,60
23 DebugScope |60,60?
24 DebugNoScope |
25 DebugInlinedAt |61,60,60?
26 DebugLocalVariable |60,60,60,61,61,60,61?
27 DebugInlinedVariable |60,60
28 DebugDeclare |60,60,60
29 DebugValue |60,60,60*
30 DebugOperation |75,61*
31 DebugExpression |60*
32 DebugMacroDef |60,61,60,60?
33 DebugMacroUndef |60,61,60
`, [
['DebugInfoFlags', true, `
0 None |
1 FlagIsProtected |
2 FlagIsPrivate |
3 FlagIsPublic |
4 FlagIsLocal |
8 FlagIsDefinition |
16 FlagFwdDecl |
32 FlagArtificial |
64 FlagExplicit |
128 FlagPrototyped |
256 FlagObjectPointer |
512 FlagStaticMember |
1024 FlagIndirectVariable |
2048 FlagLValueReference |
4096 FlagRValueReference |
8192 FlagIsOptimized |
`],
['DebugBaseTypeAttributeEncoding', false, `
0 Unspecified |
1 Address |
2 Boolean |
4 Float |
5 Signed |
6 SignedChar |
7 Unsigned |
8 UnsignedChar |
`],
['DebugCompositeType', false, `
0 Class |
1 Structure |
2 Union |
`],
['DebugTypeQualifier', false, `
0 ConstType |
1 VolatileType |
2 RestrictType |
`],
['DebugOperation', false, `
0 Deref |
1 Plus |
2 Minus |
3 PlusUconst |61
4 BitPiece |61,61
5 Swap |
6 Xderef |
7 StackValue |
8 Constu |61
`]
]],
['OpenCL.DebugInfo.100', `
0 DebugInfoNone |
1 DebugCompilationUnit |61,61,60,11
2 DebugTypeBasic |60,60,72
3 DebugTypePointer |60,16,71
4 DebugTypeQualifier |60,74
5 DebugTypeArray |60,60*
6 DebugTypeVector |60,61
7 DebugTypedef |60,60,60,61,61,60
8 DebugTypeFunction |71,60,60*
9 DebugTypeEnum |60,60,60,61,61,60,60,71,69*
10 DebugTypeComposite |60,73,60,61,61,60,60,60,71,60*
11 DebugTypeMember |60,60,60,61,61,60,60,60,71,60?
12 DebugTypeInheritance |60,60,60,60,71
13 DebugTypePtrToMember |60,60
14 DebugTypeTemplate |60,60*
15 DebugTypeTemplateParameter |60,60,60,60,61,61
16 DebugTypeTemplateTemplateParameter |60,60,60,61,61
17 DebugTypeTemplateParameterPack |60,60,61,61,60*
18 DebugGlobalVariable |60,60,60,61,61,60,60,60,71,60?
19 DebugFunctionDeclaration |60,60,60,61,61,60,60,71
20 DebugFunction |60,60,60,61,61,60,60,71,61,60,60?
21 DebugLexicalBlock |60,61,61,60,60?
22 DebugLexicalBlockDiscriminator |60,61,60
23 DebugScope |60,60?
24 DebugNoScope |
25 DebugInlinedAt |61,60,60?
26 DebugLocalVariable |60,60,60,61,61,60,71,61?
27 DebugInlinedVariable |60,60
28 DebugDeclare |60,60,60
29 DebugValue |60,60,60,60*
30 DebugOperation |75,61*
31 DebugExpression |60*
32 DebugMacroDef |60,61,60,60?
33 DebugMacroUndef |60,61,60
34 DebugImportedEntity |60,76,60,60,61,61,60
35 DebugSource |60,60?
36 DebugModuleINTEL |60,60,60,61,60,60,60,61
`, [
['DebugInfoFlags', true, `
0 None |
1 FlagIsProtected |
2 FlagIsPrivate |
3 FlagIsPublic |
4 FlagIsLocal |
8 FlagIsDefinition |
16 FlagFwdDecl |
32 FlagArtificial |
64 FlagExplicit |
128 FlagPrototyped |
256 FlagObjectPointer |
512 FlagStaticMember |
1024 FlagIndirectVariable |
2048 FlagLValueReference |
4096 FlagRValueReference |
8192 FlagIsOptimized |
16384 FlagIsEnumClass |
32768 FlagTypePassByValue |
65536 FlagTypePassByReference |
`],
['DebugBaseTypeAttributeEncoding', false, `
0 Unspecified |
1 Address |
2 Boolean |
3 Float |
4 Signed |
5 SignedChar |
6 Unsigned |
7 UnsignedChar |
`],
['DebugCompositeType', false, `
0 Class |
1 Structure |
2 Union |
`],
['DebugTypeQualifier', false, `
0 ConstType |
1 VolatileType |
2 RestrictType |
3 AtomicType |
`],
['DebugOperation', false, `
0 Deref |
1 Plus |
2 Minus |
3 PlusUconst |61
4 BitPiece |61,61
5 Swap |
6 Xderef |
7 StackValue |
8 Constu |61
9 Fragment |61,61
`],
['DebugImportedEntity', false, `
0 ImportedModule |
1 ImportedDeclaration |
`]
]],
['NonSemantic.Shader.DebugInfo.', `
0 DebugInfoNone |
1 DebugCompilationUnit |60,60,60,60
2 DebugTypeBasic |60,60,60,60,60?
3 DebugTypePointer |60,60,60
4 DebugTypeQualifier |60,60
5 DebugTypeArray |60,60*
6 DebugTypeVector |60,60
7 DebugTypedef |60,60,60,60,60,60
8 DebugTypeFunction |60,60,60*
9 DebugTypeEnum |60,60,60,60,60,60,60,60,69*
10 DebugTypeComposite |60,60,60,60,60,60,60,60,60,60*
11 DebugTypeMember |60,60,60,60,60,60,60,60,60?
12 DebugTypeInheritance |60,60,60,60
13 DebugTypePtrToMember |60,60
14 DebugTypeTemplate |60,60*
15 DebugTypeTemplateParameter |60,60,60,60,60,60
16 DebugTypeTemplateTemplateParameter |60,60,60,60,60
17 DebugTypeTemplateParameterPack |60,60,60,60,60*
18 DebugGlobalVariable |60,60,60,60,60,60,60,60,60,60?
19 DebugFunctionDeclaration |60,60,60,60,60,60,60,60
20 DebugFunction |60,60,60,60,60,60,60,60,60,60?
21 DebugLexicalBlock |60,60,60,60,60?
22 DebugLexicalBlockDiscriminator |60,60,60
23 DebugScope |60,60?
24 DebugNoScope |
25 DebugInlinedAt |60,60,60?
26 DebugLocalVariable |60,60,60,60,60,60,60,60?
27 DebugInlinedVariable |60,60
28 DebugDeclare |60,60,60,60*
29 DebugValue |60,60,60,60*
30 DebugOperation |60,60*
31 DebugExpression |60*
32 DebugMacroDef |60,60,60,60?
33 DebugMacroUndef |60,60,60
34 DebugImportedEntity |60,60,60,60,60,60,60
35 DebugSource |60,60?
101 DebugFunctionDefinition |60,60
102 DebugSourceContinued |60
103 DebugLine |60,60,60,60,60
104 DebugNoLine |
105 DebugBuildIdentifier |60,60
106 DebugStoragePath |60
107 DebugEntryPoint |60,60,60,60
108 DebugTypeMatrix |60,60,60
109 DebugTypeVectorIdEXT |60,60
110 DebugTypeCooperativeMatrixKHR |60,60,60,60,60
`, [
['DebugInfoFlags', true, `
0 None |
1 FlagIsProtected |
2 FlagIsPrivate |
3 FlagIsPublic |
4 FlagIsLocal |
8 FlagIsDefinition |
16 FlagFwdDecl |
32 FlagArtificial |
64 FlagExplicit |
128 FlagPrototyped |
256 FlagObjectPointer |
512 FlagStaticMember |
1024 FlagIndirectVariable |
2048 FlagLValueReference |
4096 FlagRValueReference |
8192 FlagIsOptimized |
16384 FlagIsEnumClass |
32768 FlagTypePassByValue |
65536 FlagTypePassByReference |
131072 FlagUnknownPhysicalLayout |
`],
['BuildIdentifierFlags', true, `
1 IdentifierPossibleDuplicates |
`],
['DebugBaseTypeAttributeEncoding', false, `
0 Unspecified |
1 Address |
2 Boolean |
3 Float |
4 Signed |
5 SignedChar |
6 Unsigned |
7 UnsignedChar |
`],
['DebugCompositeType', false, `
0 Class |
1 Structure |
2 Union |
`],
['DebugTypeQualifier', false, `
0 ConstType |
1 VolatileType |
2 RestrictType |
3 AtomicType |
`],
['DebugOperation', false, `
0 Deref |
1 Plus |
2 Minus |
3 PlusUconst |60
4 BitPiece |60,60
5 Swap |
6 Xderef |
7 StackValue |
8 Constu |60
9 Fragment |60,60
`],
['DebugImportedEntity', false, `
0 ImportedModule |
1 ImportedDeclaration |
`]
]],
['NonSemantic.ClspvReflection.', `
1 Kernel |60,60,60?,60?,60?
2 ArgumentInfo |60,60?,60?,60?,60?
3 ArgumentStorageBuffer |60,60,60,60,60?
4 ArgumentUniform |60,60,60,60,60?
5 ArgumentPodStorageBuffer |60,60,60,60,60,60,60?
6 ArgumentPodUniform |60,60,60,60,60,60,60?
7 ArgumentPodPushConstant |60,60,60,60,60?
8 ArgumentSampledImage |60,60,60,60,60?
9 ArgumentStorageImage |60,60,60,60,60?
10 ArgumentSampler |60,60,60,60,60?
11 ArgumentWorkgroup |60,60,60,60,60?
12 SpecConstantWorkgroupSize |60,60,60
13 SpecConstantGlobalOffset |60,60,60
14 SpecConstantWorkDim |60
15 PushConstantGlobalOffset |60,60
16 PushConstantEnqueuedLocalSize |60,60
17 PushConstantGlobalSize |60,60
18 PushConstantRegionOffset |60,60
19 PushConstantNumWorkgroups |60,60
20 PushConstantRegionGroupOffset |60,60
21 ConstantDataStorageBuffer |60,60,60
22 ConstantDataUniform |60,60,60
23 LiteralSampler |60,60,60
24 PropertyRequiredWorkgroupSize |60,60,60,60
25 SpecConstantSubgroupMaxSize |60
26 ArgumentPointerPushConstant |60,60,60,60,60?
27 ArgumentPointerUniform |60,60,60,60,60,60,60?
28 ProgramScopeVariablesStorageBuffer |60,60,60
29 ProgramScopeVariablePointerRelocation |60,60,60
30 ImageArgumentInfoChannelOrderPushConstant |60,60,60,60
31 ImageArgumentInfoChannelDataTypePushConstant |60,60,60,60
32 ImageArgumentInfoChannelOrderUniform |60,60,60,60,60,60
33 ImageArgumentInfoChannelDataTypeUniform |60,60,60,60,60,60
34 ArgumentStorageTexelBuffer |60,60,60,60,60?
35 ArgumentUniformTexelBuffer |60,60,60,60,60?
36 ConstantDataPointerPushConstant |60,60,60
37 ProgramScopeVariablePointerPushConstant |60,60,60
38 PrintfInfo |60,60,60*
39 PrintfBufferStorageBuffer |60,60,60
40 PrintfBufferPointerPushConstant |60,60,60
41 NormalizedSamplerMaskPushConstant |60,60,60,60
42 WorkgroupVariableSize |60,60
`, [
['KernelPropertyFlags', true, `
0 None |
1 MayUsePrintf |
`]
]],
['NonSemantic.VkspReflection.', `
1 Configuration |60,60,60,60,60,60,60,60,60
2 StartCounter |60
3 StopCounter |60
4 PushConstants |60,60,60,60
5 SpecializationMapEntry |60,60,60
6 DescriptorSetBuffer |60,60,60,60,60,60,60,60,60,60,60,60,60,60,60
7 DescriptorSetImage |60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60
8 DescriptorSetSampler |60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60,60
`, [

]],
['SPV_AMD_gcn_shader', `
1 CubeFaceIndexAMD |60||||AMD_gcn_shader
2 CubeFaceCoordAMD |60||||AMD_gcn_shader
3 TimeAMD |||||AMD_gcn_shader
`, [

]],
['SPV_AMD_shader_ballot', `
1 SwizzleInvocationsAMD |60,60||||AMD_shader_ballot
2 SwizzleInvocationsMaskedAMD |60,60||||AMD_shader_ballot
3 WriteInvocationAMD |60,60,60||||AMD_shader_ballot
4 MbcntAMD |60||||AMD_shader_ballot
`, [

]],
['SPV_AMD_shader_explicit_vertex_parameter', `
1 InterpolateAtVertexAMD |60,60||||AMD_shader_explicit_vertex_parameter
`, [

]],
['SPV_AMD_shader_trinary_minmax', `
1 FMin3AMD |60,60,60||||AMD_shader_trinary_minmax
2 UMin3AMD |60,60,60||||AMD_shader_trinary_minmax
3 SMin3AMD |60,60,60||||AMD_shader_trinary_minmax
4 FMax3AMD |60,60,60||||AMD_shader_trinary_minmax
5 UMax3AMD |60,60,60||||AMD_shader_trinary_minmax
6 SMax3AMD |60,60,60||||AMD_shader_trinary_minmax
7 FMid3AMD |60,60,60||||AMD_shader_trinary_minmax
8 UMid3AMD |60,60,60||||AMD_shader_trinary_minmax
9 SMid3AMD |60,60,60||||AMD_shader_trinary_minmax
`, [

]],
['TOSA.001000.1', `
0 ARGMAX |60,60,60
1 AVG_POOL2D |60,60,60,60,60,60,60
2 CONV2D |60,60,60,60,60,60,60,60,60,60
3 CONV3D |60,60,60,60,60,60,60,60,60,60
4 DEPTHWISE_CONV2D |60,60,60,60,60,60,60,60,60,60
5 FFT2D |60,60,60,60
6 MATMUL |60,60,60,60
7 MAX_POOL2D |60,60,60,60,60
8 RFFT2D |60,60
9 TRANSPOSE_CONV2D |60,60,60,60,60,60,60,60,60
10 CLAMP |60,60,60,60
11 ERF |60
12 SIGMOID |60
13 TANH |60
14 ADD |60,60
15 ARITHMETIC_RIGHT_SHIFT |60,60,60
16 BITWISE_AND |60,60
17 BITWISE_OR |60,60
18 BITWISE_XOR |60,60
19 INTDIV |60,60
20 LOGICAL_AND |60,60
21 LOGICAL_LEFT_SHIFT |60,60
22 LOGICAL_RIGHT_SHIFT |60,60
23 LOGICAL_OR |60,60
24 LOGICAL_XOR |60,60
25 MAXIMUM |60,60,60
26 MINIMUM |60,60,60
27 MUL |60,60,60
28 POW |60,60
29 SUB |60,60
30 TABLE |60,60
31 ABS |60
32 BITWISE_NOT |60
33 CEIL |60
34 CLZ |60
35 COS |60
36 EXP |60
37 FLOOR |60
38 LOG |60
39 LOGICAL_NOT |60
40 NEGATE |60,60,60
41 RECIPROCAL |60
42 RSQRT |60
43 SIN |60
44 SELECT |60,60,60
45 EQUAL |60,60
46 GREATER |60,60
47 GREATER_EQUAL |60,60
48 REDUCE_ALL |60,60
49 REDUCE_ANY |60,60
50 REDUCE_MAX |60,60,60
51 REDUCE_MIN |60,60,60
52 REDUCE_PRODUCT |60,60
53 REDUCE_SUM |60,60
54 CONCAT |60,60*
55 PAD |60,60,60
56 RESHAPE |60,60
57 REVERSE |60,60
58 SLICE |60,60,60
59 TILE |60,60
60 TRANSPOSE |60,60
61 GATHER |60,60
62 SCATTER |60,60,60
63 RESIZE |60,60,60,60,60
64 CAST |60
65 RESCALE |60,60,60,60,60,60,60,60,60,60
`, [

]],
['Arm.MotionEngine.100', `
0 MIN_SAD |60,60,60,60,60,60,60,60,60
1 MIN_SAD_COST |60,60,60,60,60,60,60,60,60
2 RAW_SAD |60,60,60,60,60,60,60,60
`, [

]]
];
