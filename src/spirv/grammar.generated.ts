// Generated from the Khronos SPIR-V grammar by scripts/generate-grammar.ts. Do not edit.

import type { KindSource } from './grammar-table.ts';

export const INSTRUCTION_ROWS: string = `
0 OpNop ||0
1 OpUndef |56,57|0
2 OpSourceContinued |62|1
3 OpSource |11,61,60?,62?|1
4 OpSourceExtension |62|1
5 OpName |60,62|1
6 OpMemberName |60,61,62|1
7 OpString |57,62|1
8 OpLine |60,61,61|1
10 OpExtension |62|2
11 OpExtInstImport |57,62|2
12 OpExtInst |56,57,60,65,60*|2
14 OpMemoryModel |13,14|3
15 OpEntryPoint |12,60,62,60*|3
16 OpExecutionMode |60,15|3
17 OpCapability |37|3
19 OpTypeVoid |57|4
20 OpTypeBool |57|4
21 OpTypeInt |57,61,61|4
22 OpTypeFloat |57,61,53?|4
23 OpTypeVector |57,60,61|4
24 OpTypeMatrix |57,60,61|4|0
25 OpTypeImage |57,60,17,61,61,61,61,20,29?|4
26 OpTypeSampler |57|4
27 OpTypeSampledImage |57,60|4
28 OpTypeArray |57,60,60|4
29 OpTypeRuntimeArray |57,60|4|1
30 OpTypeStruct |57,60*|4
31 OpTypeOpaque |57,62|4|6
32 OpTypePointer |57,16,60|4
33 OpTypeFunction |57,60,60*|4
34 OpTypeEvent |57|4|6
35 OpTypeDeviceEvent |57|4|19
36 OpTypeReserveId |57|4|17
37 OpTypeQueue |57|4|19
38 OpTypePipe |57,29|4|17
39 OpTypeForwardPointer |60,16|4|4,5347
41 OpConstantTrue |56,57|5
42 OpConstantFalse |56,57|5
43 OpConstant |56,57,64|5
44 OpConstantComposite |56,57,60*|5
45 OpConstantSampler |56,57,18,61,19|5|20
46 OpConstantNull |56,57|5
48 OpSpecConstantTrue |56,57|5
49 OpSpecConstantFalse |56,57|5
50 OpSpecConstant |56,57,64|5
51 OpSpecConstantComposite |56,57,60*|5
52 OpSpecConstantOp |56,57,66|5
54 OpFunction |56,57,4,60|6
55 OpFunctionParameter |56,57|6
56 OpFunctionEnd ||6
57 OpFunctionCall |56,57,60,60*|6
59 OpVariable |56,57,16,60?|7
60 OpImageTexelPointer |56,57,60,60,60|7
61 OpLoad |56,57,60,6?|7
62 OpStore |60,60,6?|7
63 OpCopyMemory |60,60,6?,6?|7
64 OpCopyMemorySized |60,60,60,6?,6?|7|4,4473
65 OpAccessChain |56,57,60,60*|7
66 OpInBoundsAccessChain |56,57,60,60*|7
67 OpPtrAccessChain |56,57,60,60,60*|7|4,4442,4441,5347
68 OpArrayLength |56,57,60,61|7|1
69 OpGenericPtrMemSemantics |56,57,60|7|6
70 OpInBoundsPtrAccessChain |56,57,60,60,60*|7|4
71 OpDecorate |60,32|8
72 OpMemberDecorate |60,61,32|8
73 OpDecorationGroup |57|8
74 OpGroupDecorate |60,60*|8
75 OpGroupMemberDecorate |60,68*|8
77 OpVectorExtractDynamic |56,57,60,60|9
78 OpVectorInsertDynamic |56,57,60,60,60|9
79 OpVectorShuffle |56,57,60,60,61*|9
80 OpCompositeConstruct |56,57,60*|9
81 OpCompositeExtract |56,57,60,61*|9
82 OpCompositeInsert |56,57,60,60,61*|9
83 OpCopyObject |56,57,60|9
84 OpTranspose |56,57,60|9|0
86 OpSampledImage |56,57,60,60|10
87 OpImageSampleImplicitLod |56,57,60,60,0?|10|1
88 OpImageSampleExplicitLod |56,57,60,60,0|10
89 OpImageSampleDrefImplicitLod |56,57,60,60,60,0?|10|1
90 OpImageSampleDrefExplicitLod |56,57,60,60,60,0|10|1
91 OpImageSampleProjImplicitLod |56,57,60,60,0?|10|1
92 OpImageSampleProjExplicitLod |56,57,60,60,0|10|1
93 OpImageSampleProjDrefImplicitLod |56,57,60,60,60,0?|10|1
94 OpImageSampleProjDrefExplicitLod |56,57,60,60,60,0|10|1
95 OpImageFetch |56,57,60,60,0?|10
96 OpImageGather |56,57,60,60,60,0?|10|1
97 OpImageDrefGather |56,57,60,60,60,0?|10|1
98 OpImageRead |56,57,60,60,0?|10
99 OpImageWrite |60,60,60,0?|10
100 OpImage |56,57,60|10
101 OpImageQueryFormat |56,57,60|10|6
102 OpImageQueryOrder |56,57,60|10|6
103 OpImageQuerySizeLod |56,57,60,60|10|6,50
104 OpImageQuerySize |56,57,60|10|6,50
105 OpImageQueryLod |56,57,60,60|10|50
106 OpImageQueryLevels |56,57,60|10|6,50
107 OpImageQuerySamples |56,57,60|10|6,50
109 OpConvertFToU |56,57,60|11
110 OpConvertFToS |56,57,60|11
111 OpConvertSToF |56,57,60|11
112 OpConvertUToF |56,57,60|11
113 OpUConvert |56,57,60|11
114 OpSConvert |56,57,60|11
115 OpFConvert |56,57,60|11
116 OpQuantizeToF16 |56,57,60|11|1
117 OpConvertPtrToU |56,57,60|11|4,5347
118 OpSatConvertSToU |56,57,60|11|6
119 OpSatConvertUToS |56,57,60|11|6
120 OpConvertUToPtr |56,57,60|11|4,5347
121 OpPtrCastToGeneric |56,57,60|11|6
122 OpGenericCastToPtr |56,57,60|11|6
123 OpGenericCastToPtrExplicit |56,57,60,16|11|6
124 OpBitcast |56,57,60|11
126 OpSNegate |56,57,60|12
127 OpFNegate |56,57,60|12
128 OpIAdd |56,57,60,60|12
129 OpFAdd |56,57,60,60|12
130 OpISub |56,57,60,60|12
131 OpFSub |56,57,60,60|12
132 OpIMul |56,57,60,60|12
133 OpFMul |56,57,60,60|12
134 OpUDiv |56,57,60,60|12
135 OpSDiv |56,57,60,60|12
136 OpFDiv |56,57,60,60|12
137 OpUMod |56,57,60,60|12
138 OpSRem |56,57,60,60|12
139 OpSMod |56,57,60,60|12
140 OpFRem |56,57,60,60|12
141 OpFMod |56,57,60,60|12
142 OpVectorTimesScalar |56,57,60,60|12
143 OpMatrixTimesScalar |56,57,60,60|12|0
144 OpVectorTimesMatrix |56,57,60,60|12|0
145 OpMatrixTimesVector |56,57,60,60|12|0
146 OpMatrixTimesMatrix |56,57,60,60|12|0
147 OpOuterProduct |56,57,60,60|12|0
148 OpDot |56,57,60,60|12
149 OpIAddCarry |56,57,60,60|12
150 OpISubBorrow |56,57,60,60|12
151 OpUMulExtended |56,57,60,60|12
152 OpSMulExtended |56,57,60,60|12
154 OpAny |56,57,60|13
155 OpAll |56,57,60|13
156 OpIsNan |56,57,60|13
157 OpIsInf |56,57,60|13
158 OpIsFinite |56,57,60|13|6
159 OpIsNormal |56,57,60|13|6
160 OpSignBitSet |56,57,60|13|6
161 OpLessOrGreater |56,57,60,60|13|6|||5
162 OpOrdered |56,57,60,60|13|6
163 OpUnordered |56,57,60,60|13|6
164 OpLogicalEqual |56,57,60,60|13
165 OpLogicalNotEqual |56,57,60,60|13
166 OpLogicalOr |56,57,60,60|13
167 OpLogicalAnd |56,57,60,60|13
168 OpLogicalNot |56,57,60|13
169 OpSelect |56,57,60,60,60|13
170 OpIEqual |56,57,60,60|13
171 OpINotEqual |56,57,60,60|13
172 OpUGreaterThan |56,57,60,60|13
173 OpSGreaterThan |56,57,60,60|13
174 OpUGreaterThanEqual |56,57,60,60|13
175 OpSGreaterThanEqual |56,57,60,60|13
176 OpULessThan |56,57,60,60|13
177 OpSLessThan |56,57,60,60|13
178 OpULessThanEqual |56,57,60,60|13
179 OpSLessThanEqual |56,57,60,60|13
180 OpFOrdEqual |56,57,60,60|13
181 OpFUnordEqual |56,57,60,60|13
182 OpFOrdNotEqual |56,57,60,60|13
183 OpFUnordNotEqual |56,57,60,60|13
184 OpFOrdLessThan |56,57,60,60|13
185 OpFUnordLessThan |56,57,60,60|13
186 OpFOrdGreaterThan |56,57,60,60|13
187 OpFUnordGreaterThan |56,57,60,60|13
188 OpFOrdLessThanEqual |56,57,60,60|13
189 OpFUnordLessThanEqual |56,57,60,60|13
190 OpFOrdGreaterThanEqual |56,57,60,60|13
191 OpFUnordGreaterThanEqual |56,57,60,60|13
194 OpShiftRightLogical |56,57,60,60|14
195 OpShiftRightArithmetic |56,57,60,60|14
196 OpShiftLeftLogical |56,57,60,60|14
197 OpBitwiseOr |56,57,60,60|14
198 OpBitwiseXor |56,57,60,60|14
199 OpBitwiseAnd |56,57,60,60|14
200 OpNot |56,57,60|14
201 OpBitFieldInsert |56,57,60,60,60,60|14|1,6025
202 OpBitFieldSExtract |56,57,60,60,60|14|1,6025
203 OpBitFieldUExtract |56,57,60,60,60|14|1,6025
204 OpBitReverse |56,57,60|14|1,6025
205 OpBitCount |56,57,60|14
207 OpDPdx |56,57,60|15|1
208 OpDPdy |56,57,60|15|1
209 OpFwidth |56,57,60|15|1
210 OpDPdxFine |56,57,60|15|51
211 OpDPdyFine |56,57,60|15|51
212 OpFwidthFine |56,57,60|15|51
213 OpDPdxCoarse |56,57,60|15|51
214 OpDPdyCoarse |56,57,60|15|51
215 OpFwidthCoarse |56,57,60|15|51
218 OpEmitVertex ||16|2
219 OpEndPrimitive ||16|2
220 OpEmitStreamVertex |60|16|54
221 OpEndStreamPrimitive |60|16|54
224 OpControlBarrier |59,59,58|17
225 OpMemoryBarrier |59,58|17
227 OpAtomicLoad |56,57,60,59,58|18
228 OpAtomicStore |60,59,58,60|18
229 OpAtomicExchange |56,57,60,59,58,60|18
230 OpAtomicCompareExchange |56,57,60,59,58,58,60,60|18
231 OpAtomicCompareExchangeWeak |56,57,60,59,58,58,60,60|18|6|||3
232 OpAtomicIIncrement |56,57,60,59,58|18
233 OpAtomicIDecrement |56,57,60,59,58|18
234 OpAtomicIAdd |56,57,60,59,58,60|18
235 OpAtomicISub |56,57,60,59,58,60|18
236 OpAtomicSMin |56,57,60,59,58,60|18
237 OpAtomicUMin |56,57,60,59,58,60|18
238 OpAtomicSMax |56,57,60,59,58,60|18
239 OpAtomicUMax |56,57,60,59,58,60|18
240 OpAtomicAnd |56,57,60,59,58,60|18
241 OpAtomicOr |56,57,60,59,58,60|18
242 OpAtomicXor |56,57,60,59,58,60|18
245 OpPhi |56,57,69*|19
246 OpLoopMerge |60,60,3|19
247 OpSelectionMerge |60,2|19
248 OpLabel |57|19
249 OpBranch |60|19
250 OpBranchConditional |60,60,60,61*|19
251 OpSwitch |60,60,67*|19
252 OpKill ||19|1
253 OpReturn ||19
254 OpReturnValue |60|19
255 OpUnreachable ||19
256 OpLifetimeStart |60,61|19|6
257 OpLifetimeStop |60,61|19|6
259 OpGroupAsyncCopy |56,57,59,60,60,60,60,60|20|6
260 OpGroupWaitEvents |59,60,60|20|6
261 OpGroupAll |56,57,59,60|20|18
262 OpGroupAny |56,57,59,60|20|18
263 OpGroupBroadcast |56,57,59,60,60|20|18
264 OpGroupIAdd |56,57,59,35,60|20|18
265 OpGroupFAdd |56,57,59,35,60|20|18
266 OpGroupFMin |56,57,59,35,60|20|18
267 OpGroupUMin |56,57,59,35,60|20|18
268 OpGroupSMin |56,57,59,35,60|20|18
269 OpGroupFMax |56,57,59,35,60|20|18
270 OpGroupUMax |56,57,59,35,60|20|18
271 OpGroupSMax |56,57,59,35,60|20|18
274 OpReadPipe |56,57,60,60,60,60|21|17
275 OpWritePipe |56,57,60,60,60,60|21|17
276 OpReservedReadPipe |56,57,60,60,60,60,60,60|21|17
277 OpReservedWritePipe |56,57,60,60,60,60,60,60|21|17
278 OpReserveReadPipePackets |56,57,60,60,60,60|21|17
279 OpReserveWritePipePackets |56,57,60,60,60,60|21|17
280 OpCommitReadPipe |60,60,60,60|21|17
281 OpCommitWritePipe |60,60,60,60|21|17
282 OpIsValidReserveId |56,57,60|21|17
283 OpGetNumPipePackets |56,57,60,60,60|21|17
284 OpGetMaxPipePackets |56,57,60,60,60|21|17
285 OpGroupReserveReadPipePackets |56,57,59,60,60,60,60|21|17
286 OpGroupReserveWritePipePackets |56,57,59,60,60,60,60|21|17
287 OpGroupCommitReadPipe |59,60,60,60,60|21|17
288 OpGroupCommitWritePipe |59,60,60,60,60|21|17
291 OpEnqueueMarker |56,57,60,60,60,60|22|19
292 OpEnqueueKernel |56,57,60,60,60,60,60,60,60,60,60,60,60*|22|19
293 OpGetKernelNDrangeSubGroupCount |56,57,60,60,60,60,60|22|19
294 OpGetKernelNDrangeMaxSubGroupSize |56,57,60,60,60,60,60|22|19
295 OpGetKernelWorkGroupSize |56,57,60,60,60,60|22|19
296 OpGetKernelPreferredWorkGroupSizeMultiple |56,57,60,60,60,60|22|19
297 OpRetainEvent |60|22|19
298 OpReleaseEvent |60|22|19
299 OpCreateUserEvent |56,57|22|19
300 OpIsValidEvent |56,57,60|22|19
301 OpSetUserEventStatus |60,60|22|19
302 OpCaptureEventProfilingInfo |60,60,60|22|19
303 OpGetDefaultQueue |56,57|22|19
304 OpBuildNDRange |56,57,60,60,60|22|19
305 OpImageSparseSampleImplicitLod |56,57,60,60,0?|10|41
306 OpImageSparseSampleExplicitLod |56,57,60,60,0|10|41
307 OpImageSparseSampleDrefImplicitLod |56,57,60,60,60,0?|10|41
308 OpImageSparseSampleDrefExplicitLod |56,57,60,60,60,0|10|41
309 OpImageSparseSampleProjImplicitLod |56,57,60,60,0?|10|41|-
310 OpImageSparseSampleProjExplicitLod |56,57,60,60,0|10|41|-
311 OpImageSparseSampleProjDrefImplicitLod |56,57,60,60,60,0?|10|41|-
312 OpImageSparseSampleProjDrefExplicitLod |56,57,60,60,60,0|10|41|-
313 OpImageSparseFetch |56,57,60,60,0?|10|41
314 OpImageSparseGather |56,57,60,60,60,0?|10|41
315 OpImageSparseDrefGather |56,57,60,60,60,0?|10|41
316 OpImageSparseTexelsResident |56,57,60|10|41
317 OpNoLine ||1
318 OpAtomicFlagTestAndSet |56,57,60,59,58|18|6
319 OpAtomicFlagClear |60,59,58|18|6
320 OpImageSparseRead |56,57,60,60,0?|10|41
321 OpSizeOf |56,57,60|0|4|1
322 OpTypePipeStorage |57|4|60|1
323 OpConstantPipeStorage |56,57,61,61,61|21|60|1
324 OpCreatePipeFromPipeStorage |56,57,60|21|60|1
325 OpGetKernelLocalSizeForSubgroupCount |56,57,60,60,60,60,60|22|58|1
326 OpGetKernelMaxNumSubgroups |56,57,60,60,60,60|22|58|1
327 OpTypeNamedBarrier |57|4|59|1
328 OpNamedBarrierInitialize |56,57,60|17|59|1
329 OpMemoryNamedBarrier |60,59,58|17|59|1
330 OpModuleProcessed |62|1||1
331 OpExecutionModeId |60,15|3||2
332 OpDecorateId |60,32|8||2|GOOGLE_hlsl_functionality1
333 OpGroupNonUniformElect |56,57,59|23|61|3
334 OpGroupNonUniformAll |56,57,59,60|23|62|3
335 OpGroupNonUniformAny |56,57,59,60|23|62|3
336 OpGroupNonUniformAllEqual |56,57,59,60|23|62|3
337 OpGroupNonUniformBroadcast |56,57,59,60,60|23|64|3
338 OpGroupNonUniformBroadcastFirst |56,57,59,60|23|64|3
339 OpGroupNonUniformBallot |56,57,59,60|23|64|3
340 OpGroupNonUniformInverseBallot |56,57,59,60|23|64|3
341 OpGroupNonUniformBallotBitExtract |56,57,59,60,60|23|64|3
342 OpGroupNonUniformBallotBitCount |56,57,59,35,60|23|64|3
343 OpGroupNonUniformBallotFindLSB |56,57,59,60|23|64|3
344 OpGroupNonUniformBallotFindMSB |56,57,59,60|23|64|3
345 OpGroupNonUniformShuffle |56,57,59,60,60|23|65|3
346 OpGroupNonUniformShuffleXor |56,57,59,60,60|23|65|3
347 OpGroupNonUniformShuffleUp |56,57,59,60,60|23|66|3
348 OpGroupNonUniformShuffleDown |56,57,59,60,60|23|66|3
349 OpGroupNonUniformIAdd |56,57,59,35,60,60?|23|63,67,5297|3
350 OpGroupNonUniformFAdd |56,57,59,35,60,60?|23|63,67,5297|3
351 OpGroupNonUniformIMul |56,57,59,35,60,60?|23|63,67,5297|3
352 OpGroupNonUniformFMul |56,57,59,35,60,60?|23|63,67,5297|3
353 OpGroupNonUniformSMin |56,57,59,35,60,60?|23|63,67,5297|3
354 OpGroupNonUniformUMin |56,57,59,35,60,60?|23|63,67,5297|3
355 OpGroupNonUniformFMin |56,57,59,35,60,60?|23|63,67,5297|3
356 OpGroupNonUniformSMax |56,57,59,35,60,60?|23|63,67,5297|3
357 OpGroupNonUniformUMax |56,57,59,35,60,60?|23|63,67,5297|3
358 OpGroupNonUniformFMax |56,57,59,35,60,60?|23|63,67,5297|3
359 OpGroupNonUniformBitwiseAnd |56,57,59,35,60,60?|23|63,67,5297|3
360 OpGroupNonUniformBitwiseOr |56,57,59,35,60,60?|23|63,67,5297|3
361 OpGroupNonUniformBitwiseXor |56,57,59,35,60,60?|23|63,67,5297|3
362 OpGroupNonUniformLogicalAnd |56,57,59,35,60,60?|23|63,67,5297|3
363 OpGroupNonUniformLogicalOr |56,57,59,35,60,60?|23|63,67,5297|3
364 OpGroupNonUniformLogicalXor |56,57,59,35,60,60?|23|63,67,5297|3
365 OpGroupNonUniformQuadBroadcast |56,57,59,60,60|23|68|3
366 OpGroupNonUniformQuadSwap |56,57,59,60,60|23|68|3
400 OpCopyLogical |56,57,60|9||4
401 OpPtrEqual |56,57,60,60|7||4
402 OpPtrNotEqual |56,57,60,60|7||4
403 OpPtrDiff |56,57,60,60|7|4,4442,4441|4
4160 OpColorAttachmentReadEXT |56,57,60,60?|10|4166|-
4161 OpDepthAttachmentReadEXT |56,57,60?|10|4167|-
4162 OpStencilAttachmentReadEXT |56,57,60?|10|4168|-
4163 OpTypeTensorARM |57,60,60?,60?|4|4174|-
4164 OpTensorReadARM |56,57,60,60,70?|24|4174|-
4165 OpTensorWriteARM |60,60,60,70?|24|4174|-
4166 OpTensorQuerySizeARM |56,57,60,60|24|4174|-
4181 OpGraphConstantARM |56,57,61|25|4191|-
4182 OpGraphEntryPointARM |60,62,60*|25|4191|-
4183 OpGraphARM |56,57|25|4191|-
4184 OpGraphInputARM |56,57,60,60*|25|4191|-
4185 OpGraphSetOutputARM |60,60,60*|25|4191|-
4186 OpGraphEndARM ||25|4191|-
4190 OpTypeGraphARM |57,61,60*|4|4191|-
4416 OpTerminateInvocation ||19|1|6|KHR_terminate_invocation
4417 OpTypeUntypedPointerKHR |57,16|4|4473|-
4418 OpUntypedVariableKHR |56,57,16,60?,60?|7|4473|-
4419 OpUntypedAccessChainKHR |56,57,60,60,60*|7|4473|-
4420 OpUntypedInBoundsAccessChainKHR |56,57,60,60,60*|7|4473|-
4421 OpSubgroupBallotKHR |56,57,60|20|4423|-|KHR_shader_ballot
4422 OpSubgroupFirstInvocationKHR |56,57,60|20|4423|-|KHR_shader_ballot
4423 OpUntypedPtrAccessChainKHR |56,57,60,60,60,60*|7|4473|-
4424 OpUntypedInBoundsPtrAccessChainKHR |56,57,60,60,60,60*|7|4473|-
4425 OpUntypedArrayLengthKHR |56,57,60,60,61|7|4473|-
4426 OpUntypedPrefetchKHR |60,60,60?,60?,60?|7|4473|-
4427 OpFmaKHR |56,57,60,60,60|12|6030|-
4428 OpSubgroupAllKHR |56,57,60|20|4431|-|KHR_subgroup_vote
4429 OpSubgroupAnyKHR |56,57,60|20|4431|-|KHR_subgroup_vote
4430 OpSubgroupAllEqualKHR |56,57,60|20|4431|-|KHR_subgroup_vote
4431 OpGroupNonUniformRotateKHR |56,57,59,60,60,60?|20|6026|-
4432 OpSubgroupReadInvocationKHR |56,57,60,60|20|4423|-|KHR_shader_ballot
4433 OpExtInstWithForwardRefsKHR |56,57,60,65,60*|2||-|KHR_relaxed_extended_instruction
4434 OpUntypedGroupAsyncCopyKHR |56,57,60,60,60,60,60,60,60,6?,6?|20|4473|-
4445 OpTraceRayKHR |60,60,60,60,60,60,60,60,60,60,60|26|4479|-|KHR_ray_tracing
4446 OpExecuteCallableKHR |60,60|26|4479|-|KHR_ray_tracing
4447 OpConvertUToAccelerationStructureKHR |56,57,60|26|4479,4472|-|KHR_ray_tracing,KHR_ray_query
4448 OpIgnoreIntersectionKHR ||26|4479|-|KHR_ray_tracing
4449 OpTerminateRayKHR ||26|4479|-|KHR_ray_tracing
4450 OpSDot OpSDotKHR |56,57,60,60,41?|12|6019|6|KHR_integer_dot_product
4451 OpUDot OpUDotKHR |56,57,60,60,41?|12|6019|6|KHR_integer_dot_product
4452 OpSUDot OpSUDotKHR |56,57,60,60,41?|12|6019|6|KHR_integer_dot_product
4453 OpSDotAccSat OpSDotAccSatKHR |56,57,60,60,60,41?|12|6019|6|KHR_integer_dot_product
4454 OpUDotAccSat OpUDotAccSatKHR |56,57,60,60,60,41?|12|6019|6|KHR_integer_dot_product
4455 OpSUDotAccSat OpSUDotAccSatKHR |56,57,60,60,60,41?|12|6019|6|KHR_integer_dot_product
4456 OpTypeCooperativeMatrixKHR |57,60,59,60,60,60|4|6022|-
4457 OpCooperativeMatrixLoadKHR |56,57,60,60,60?,6?|7|6022|-
4458 OpCooperativeMatrixStoreKHR |60,60,60,60?,6?|7|6022|-
4459 OpCooperativeMatrixMulAddKHR |56,57,60,60,60,42?|12|6022|-
4460 OpCooperativeMatrixLengthKHR |56,57,60|0|6022|-
4461 OpConstantCompositeReplicateEXT |56,57,60|5|6024|-
4462 OpSpecConstantCompositeReplicateEXT |56,57,60|5|6024|-
4463 OpCompositeConstructReplicateEXT |56,57,60|9|6024|-
4472 OpTypeRayQueryKHR |57|4|4472|-|KHR_ray_query
4473 OpRayQueryInitializeKHR |60,60,60,60,60,60,60,60|26|4472|-|KHR_ray_query
4474 OpRayQueryTerminateKHR |60|26|4472|-|KHR_ray_query
4475 OpRayQueryGenerateIntersectionKHR |60,60|26|4472|-|KHR_ray_query
4476 OpRayQueryConfirmIntersectionKHR |60|26|4472|-|KHR_ray_query
4477 OpRayQueryProceedKHR |56,57,60|26|4472|-|KHR_ray_query
4479 OpRayQueryGetIntersectionTypeKHR |56,57,60,60|26|4472|-|KHR_ray_query
4480 OpImageSampleWeightedQCOM |56,57,60,60,60|10|4484|-
4481 OpImageBoxFilterQCOM |56,57,60,60,60|10|4485|-
4482 OpImageBlockMatchSSDQCOM |56,57,60,60,60,60,60|10|4486|-
4483 OpImageBlockMatchSADQCOM |56,57,60,60,60,60,60|10|4486|-
4497 OpBitCastArrayQCOM |56,57,60|11|4496|-
4500 OpImageBlockMatchWindowSSDQCOM |56,57,60,60,60,60,60|10|4498|-
4501 OpImageBlockMatchWindowSADQCOM |56,57,60,60,60,60,60|10|4498|-
4502 OpImageBlockMatchGatherSSDQCOM |56,57,60,60,60,60,60|10|4498|-
4503 OpImageBlockMatchGatherSADQCOM |56,57,60,60,60,60,60|10|4498|-
4540 OpCompositeConstructCoopMatQCOM |56,57,60|9|4496|-
4541 OpCompositeExtractCoopMatQCOM |56,57,60|9|4496|-
4542 OpExtractSubArrayQCOM |56,57,60,60|9|4496|-
5000 OpGroupIAddNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5001 OpGroupFAddNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5002 OpGroupFMinNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5003 OpGroupUMinNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5004 OpGroupSMinNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5005 OpGroupFMaxNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5006 OpGroupUMaxNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5007 OpGroupSMaxNonUniformAMD |56,57,59,35,60|20|18|-|AMD_shader_ballot
5011 OpFragmentMaskFetchAMD |56,57,60,60|26|5010|-|AMD_shader_fragment_mask
5012 OpFragmentFetchAMD |56,57,60,60,60|26|5010|-|AMD_shader_fragment_mask
5056 OpReadClockKHR |56,57,59|26|5055|-
5074 OpAllocateNodePayloadsAMDX |56,57,59,60,60|26|5067|-
5075 OpEnqueueNodePayloadsAMDX |60|26|5067|-
5076 OpTypeNodePayloadArrayAMDX |57,60|26|5067|-
5078 OpFinishWritingNodePayloadAMDX |56,57,60|26|5067|-
5090 OpNodePayloadArrayLengthAMDX |56,57,60|26|5067|-
5101 OpIsNodePayloadValidAMDX |56,57,60,60|26|5067|-
5103 OpConstantStringAMDX |57,62|26|5067|-
5104 OpSpecConstantStringAMDX |57,62|26|5067|-
5110 OpGroupNonUniformQuadAllKHR |56,57,60|23|5087|-
5111 OpGroupNonUniformQuadAnyKHR |56,57,60|23|5087|-
5115 OpTypeBufferEXT |57,16|4|5128|-
5119 OpBufferPointerEXT |56,57,60|7|5128|-
5121 OpAbortKHR |60,60|19|5120|-
5126 OpUntypedImageTexelPointerEXT |56,57,60,60,60,60|7|5128|-
5127 OpMemberDecorateIdEXT |60,61,32|8|5128|-
5129 OpConstantSizeOfEXT |56,57,60|5|5128|-
5147 OpConstantDataKHR |56,57,61*|5|5146|-
5148 OpSpecConstantDataKHR |56,57,61*|5|5146|-
5158 OpPoisonKHR |56,57|0|5156|-
5159 OpFreezeKHR |56,57,60|0|5156|-
5249 OpHitObjectRecordHitMotionNV |60,60,60,60,60,60,60,60,60,60,60,60,60,60|26|5383,5341|-
5250 OpHitObjectRecordHitWithIndexMotionNV |60,60,60,60,60,60,60,60,60,60,60,60,60|26|5383,5341|-
5251 OpHitObjectRecordMissMotionNV |60,60,60,60,60,60,60|26|5383,5341|-
5252 OpHitObjectGetWorldToObjectNV |56,57,60|26|5383|-
5253 OpHitObjectGetObjectToWorldNV |56,57,60|26|5383|-
5254 OpHitObjectGetObjectRayDirectionNV |56,57,60|26|5383|-
5255 OpHitObjectGetObjectRayOriginNV |56,57,60|26|5383|-
5256 OpHitObjectTraceRayMotionNV |60,60,60,60,60,60,60,60,60,60,60,60,60|26|5383,5341|-
5257 OpHitObjectGetShaderRecordBufferHandleNV |56,57,60|26|5383|-
5258 OpHitObjectGetShaderBindingTableRecordIndexNV |56,57,60|26|5383|-
5259 OpHitObjectRecordEmptyNV |60|26|5383|-
5260 OpHitObjectTraceRayNV |60,60,60,60,60,60,60,60,60,60,60,60|26|5383|-
5261 OpHitObjectRecordHitNV |60,60,60,60,60,60,60,60,60,60,60,60,60|26|5383|-
5262 OpHitObjectRecordHitWithIndexNV |60,60,60,60,60,60,60,60,60,60,60,60|26|5383|-
5263 OpHitObjectRecordMissNV |60,60,60,60,60,60|26|5383|-
5264 OpHitObjectExecuteShaderNV |60,60|26|5383|-
5265 OpHitObjectGetCurrentTimeNV |56,57,60|26|5383|-
5266 OpHitObjectGetAttributesNV |60,60|26|5383|-
5267 OpHitObjectGetHitKindNV |56,57,60|26|5383|-
5268 OpHitObjectGetPrimitiveIndexNV |56,57,60|26|5383|-
5269 OpHitObjectGetGeometryIndexNV |56,57,60|26|5383|-
5270 OpHitObjectGetInstanceIdNV |56,57,60|26|5383|-
5271 OpHitObjectGetInstanceCustomIndexNV |56,57,60|26|5383|-
5272 OpHitObjectGetWorldRayDirectionNV |56,57,60|26|5383|-
5273 OpHitObjectGetWorldRayOriginNV |56,57,60|26|5383|-
5274 OpHitObjectGetRayTMaxNV |56,57,60|26|5383|-
5275 OpHitObjectGetRayTMinNV |56,57,60|26|5383|-
5276 OpHitObjectIsEmptyNV |56,57,60|26|5383|-
5277 OpHitObjectIsHitNV |56,57,60|26|5383|-
5278 OpHitObjectIsMissNV |56,57,60|26|5383|-
5279 OpReorderThreadWithHitObjectNV |60,60?,60?|26|5383|-
5280 OpReorderThreadWithHintNV |60,60|26|5383|-
5281 OpTypeHitObjectNV |57|4|5383|-
5283 OpImageSampleFootprintNV |56,57,60,60,60,60,0?|10|5282|-|NV_shader_image_footprint
5288 OpTypeVectorIdEXT OpTypeCooperativeVectorNV |57,60,60|4|5394,5425|-
5289 OpCooperativeVectorMatrixMulNV |56,57,60,60,60,60,60,60,60,60,60,60?,42?|26|5394|-
5290 OpCooperativeVectorOuterProductAccumulateNV |60,60,60,60,60,60,60?|26|5435|-
5291 OpCooperativeVectorReduceSumAccumulateNV |60,60,60|26|5435|-
5292 OpCooperativeVectorMatrixMulAddNV |56,57,60,60,60,60,60,60,60,60,60,60,60,60,60?,42?|26|5394|-
5293 OpCooperativeMatrixConvertNV |56,57,60|11|5431|-
5294 OpEmitMeshTasksEXT |60,60,60,60?|26|5283|-
5295 OpSetMeshOutputsEXT |60,60|26|5283|-
5296 OpGroupNonUniformPartitionEXT OpGroupNonUniformPartitionNV |56,57,60|23|5297|-
5299 OpWritePackedPrimitiveIndices4x8NV |60,60|26|5266|-|NV_mesh_shader
5300 OpFetchMicroTriangleVertexPositionNV |56,57,60,60,60,60,60|26|5380|-
5301 OpFetchMicroTriangleVertexBarycentricNV |56,57,60,60,60,60,60|26|5380|-
5302 OpCooperativeVectorLoadNV |56,57,60,60,6?|7|5394|-
5303 OpCooperativeVectorStoreNV |60,60,60,6?|7|5394|-
5304 OpHitObjectRecordFromQueryEXT |60,60,60,60|26|5388|-
5305 OpHitObjectRecordMissEXT |60,60,60,60,60,60,60|26|5388|-
5306 OpHitObjectRecordMissMotionEXT |60,60,60,60,60,60,60,60|26|5388,5341|-
5307 OpHitObjectGetIntersectionTriangleVertexPositionsEXT |56,57,60|26|5388|-
5308 OpHitObjectGetRayFlagsEXT |56,57,60|26|5388|-
5309 OpHitObjectSetShaderBindingTableRecordIndexEXT |60,60|26|5388|-
5310 OpHitObjectReorderExecuteShaderEXT |60,60,60?,60?|26|5388|-
5311 OpHitObjectTraceReorderExecuteEXT |60,60,60,60,60,60,60,60,60,60,60,60,60?,60?|26|5388|-
5312 OpHitObjectTraceMotionReorderExecuteEXT |60,60,60,60,60,60,60,60,60,60,60,60,60,60?,60?|26|5388,5341|-
5313 OpTypeHitObjectEXT |57|4|5388|-
5314 OpReorderThreadWithHintEXT |60,60|26|5388|-
5315 OpReorderThreadWithHitObjectEXT |60,60?,60?|26|5388|-
5316 OpHitObjectTraceRayEXT |60,60,60,60,60,60,60,60,60,60,60,60|26|5388|-
5317 OpHitObjectTraceRayMotionEXT |60,60,60,60,60,60,60,60,60,60,60,60,60|26|5388,5341|-
5318 OpHitObjectRecordEmptyEXT |60|26|5388|-
5319 OpHitObjectExecuteShaderEXT |60,60|26|5388|-
5320 OpHitObjectGetCurrentTimeEXT |56,57,60|26|5388,5341|-
5321 OpHitObjectGetAttributesEXT |60,60|26|5388|-
5322 OpHitObjectGetHitKindEXT |56,57,60|26|5388|-
5323 OpHitObjectGetPrimitiveIndexEXT |56,57,60|26|5388|-
5324 OpHitObjectGetGeometryIndexEXT |56,57,60|26|5388|-
5325 OpHitObjectGetInstanceIdEXT |56,57,60|26|5388|-
5326 OpHitObjectGetInstanceCustomIndexEXT |56,57,60|26|5388|-
5327 OpHitObjectGetObjectRayOriginEXT |56,57,60|26|5388|-
5328 OpHitObjectGetObjectRayDirectionEXT |56,57,60|26|5388|-
5329 OpHitObjectGetWorldRayDirectionEXT |56,57,60|26|5388|-
5330 OpHitObjectGetWorldRayOriginEXT |56,57,60|26|5388|-
5331 OpHitObjectGetObjectToWorldEXT |56,57,60|26|5388|-
5332 OpHitObjectGetWorldToObjectEXT |56,57,60|26|5388|-
5333 OpHitObjectGetRayTMaxEXT |56,57,60|26|5388|-
5334 OpReportIntersectionKHR OpReportIntersectionNV |56,57,60,60|26|5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5335 OpIgnoreIntersectionNV ||26|5340|-|NV_ray_tracing
5336 OpTerminateRayNV ||26|5340|-|NV_ray_tracing
5337 OpTraceNV |60,60,60,60,60,60,60,60,60,60,60|26|5340|-|NV_ray_tracing
5338 OpTraceMotionNV |60,60,60,60,60,60,60,60,60,60,60,60|26|5341|-|NV_ray_tracing_motion_blur
5339 OpTraceRayMotionNV |60,60,60,60,60,60,60,60,60,60,60,60|26|5341|-|NV_ray_tracing_motion_blur
5340 OpRayQueryGetIntersectionTriangleVertexPositionsKHR |56,57,60,60|26|5391|-
5341 OpTypeAccelerationStructureKHR OpTypeAccelerationStructureNV |57|4|5340,4479,4472,5380|-|NV_ray_tracing,KHR_ray_tracing,KHR_ray_query,NV_displacement_micromap
5344 OpExecuteCallableNV |60,60|26|5340|-|NV_ray_tracing
5345 OpRayQueryGetIntersectionClusterIdNV OpRayQueryGetClusterIdNV |56,57,60,60|26|5437|-
5346 OpHitObjectGetClusterIdNV |56,57,60|26|5437|-
5347 OpHitObjectGetRayTMinEXT |56,57,60|26|5388|-
5348 OpHitObjectGetShaderBindingTableRecordIndexEXT |56,57,60|26|5388|-
5349 OpHitObjectGetShaderRecordBufferHandleEXT |56,57,60|26|5388|-
5350 OpHitObjectIsEmptyEXT |56,57,60|26|5388|-
5351 OpHitObjectIsHitEXT |56,57,60|26|5388|-
5352 OpHitObjectIsMissEXT |56,57,60|26|5388|-
5358 OpTypeCooperativeMatrixNV |57,60,59,60,60|4|5357|-|NV_cooperative_matrix
5359 OpCooperativeMatrixLoadNV |56,57,60,60,60,6?|26|5357|-|NV_cooperative_matrix
5360 OpCooperativeMatrixStoreNV |60,60,60,60,6?|26|5357|-|NV_cooperative_matrix
5361 OpCooperativeMatrixMulAddNV |56,57,60,60,60|26|5357|-|NV_cooperative_matrix
5362 OpCooperativeMatrixLengthNV |56,57,60|26|5357|-|NV_cooperative_matrix
5364 OpBeginInvocationInterlockEXT ||26|5363,5378,5372|-|EXT_fragment_shader_interlock
5365 OpEndInvocationInterlockEXT ||26|5363,5378,5372|-|EXT_fragment_shader_interlock
5366 OpCooperativeMatrixReduceNV |56,57,60,45,60|12|5430|-
5367 OpCooperativeMatrixLoadTensorNV |56,57,60,60,60,6,47|7|5433|-
5368 OpCooperativeMatrixStoreTensorNV |60,60,60,6,47|7|5433|-
5369 OpCooperativeMatrixPerElementOpNV |56,57,60,60,60*|6|5432|-
5370 OpTypeTensorLayoutNV |57,60,60|4|5439|-
5371 OpTypeTensorViewNV |57,60,60,60*|4|5439|-
5372 OpCreateTensorLayoutNV |56,57|26|5439|-
5373 OpTensorLayoutSetDimensionNV |56,57,60,60*|26|5439|-
5374 OpTensorLayoutSetStrideNV |56,57,60,60*|26|5439|-
5375 OpTensorLayoutSliceNV |56,57,60,60*|26|5439|-
5376 OpTensorLayoutSetClampValueNV |56,57,60,60|26|5439|-
5377 OpCreateTensorViewNV |56,57|26|5439|-
5378 OpTensorViewSetDimensionNV |56,57,60,60*|26|5439|-
5379 OpTensorViewSetStrideNV |56,57,60,60*|26|5439|-
5380 OpDemoteToHelperInvocation OpDemoteToHelperInvocationEXT ||19|5379|6
5381 OpIsHelperInvocationEXT |56,57|26|5379|-|EXT_demote_to_helper_invocation
5382 OpTensorViewSetClipNV |56,57,60,60,60,60,60|26|5439|-
5384 OpTensorLayoutSetBlockSizeNV |56,57,60,60*|26|5439|-
5390 OpCooperativeMatrixTransposeNV |56,57,60|11|5431|-
5391 OpConvertUToImageNV |56,57,60|26|5390|-
5392 OpConvertUToSamplerNV |56,57,60|26|5390|-
5393 OpConvertImageToUNV |56,57,60|26|5390|-
5394 OpConvertSamplerToUNV |56,57,60|26|5390|-
5395 OpConvertUToSampledImageNV |56,57,60|26|5390|-
5396 OpConvertSampledImageToUNV |56,57,60|26|5390|-
5397 OpSamplerImageAddressingModeNV |61|26|5390|-
5398 OpRawAccessChainNV |56,57,60,60,60,60,10?|7|5414|-
5427 OpRayQueryGetIntersectionSpherePositionNV |56,57,60,60|26|5418|-
5428 OpRayQueryGetIntersectionSphereRadiusNV |56,57,60,60|26|5418|-
5429 OpRayQueryGetIntersectionLSSPositionsNV |56,57,60,60|26|5419|-
5430 OpRayQueryGetIntersectionLSSRadiiNV |56,57,60,60|26|5419|-
5431 OpRayQueryGetIntersectionLSSHitValueNV |56,57,60,60|26|5419|-
5432 OpHitObjectGetSpherePositionNV |56,57,60|26|5418|-
5433 OpHitObjectGetSphereRadiusNV |56,57,60|26|5418|-
5434 OpHitObjectGetLSSPositionsNV |56,57,60|26|5419|-
5435 OpHitObjectGetLSSRadiiNV |56,57,60|26|5419|-
5436 OpHitObjectIsSphereHitNV |56,57,60|26|5418|-
5437 OpHitObjectIsLSSHitNV |56,57,60|26|5419|-
5438 OpRayQueryIsSphereHitNV |56,57,60,60|26|5418|-
5439 OpRayQueryIsLSSHitNV |56,57,60,60|26|5419|-
5571 OpSubgroupShuffleINTEL |56,57,60,60|20|5568|-
5572 OpSubgroupShuffleDownINTEL |56,57,60,60,60|20|5568|-
5573 OpSubgroupShuffleUpINTEL |56,57,60,60,60|20|5568|-
5574 OpSubgroupShuffleXorINTEL |56,57,60,60|20|5568|-
5575 OpSubgroupBlockReadINTEL |56,57,60|20|5569|-
5576 OpSubgroupBlockWriteINTEL |60,60|20|5569|-
5577 OpSubgroupImageBlockReadINTEL |56,57,60,60|20|5570|-
5578 OpSubgroupImageBlockWriteINTEL |60,60,60|20|5570|-
5580 OpSubgroupImageMediaBlockReadINTEL |56,57,60,60,60,60|20|5579|-
5581 OpSubgroupImageMediaBlockWriteINTEL |60,60,60,60,60|20|5579|-
5585 OpUCountLeadingZerosINTEL |56,57,60|26|5584|-
5586 OpUCountTrailingZerosINTEL |56,57,60|26|5584|-
5587 OpAbsISubINTEL |56,57,60,60|26|5584|-
5588 OpAbsUSubINTEL |56,57,60,60|26|5584|-
5589 OpIAddSatINTEL |56,57,60,60|26|5584|-
5590 OpUAddSatINTEL |56,57,60,60|26|5584|-
5591 OpIAverageINTEL |56,57,60,60|26|5584|-
5592 OpUAverageINTEL |56,57,60,60|26|5584|-
5593 OpIAverageRoundedINTEL |56,57,60,60|26|5584|-
5594 OpUAverageRoundedINTEL |56,57,60,60|26|5584|-
5595 OpISubSatINTEL |56,57,60,60|26|5584|-
5596 OpUSubSatINTEL |56,57,60,60|26|5584|-
5597 OpIMul32x16INTEL |56,57,60,60|26|5584|-
5598 OpUMul32x16INTEL |56,57,60,60|26|5584|-
5600 OpConstantFunctionPointerINTEL |56,57,60|27|5603|-|INTEL_function_pointers
5601 OpFunctionPointerCallINTEL |56,57,60*|27|5603|-|INTEL_function_pointers
5609 OpAsmTargetINTEL |57,62|27|5606|-
5610 OpAsmINTEL |56,57,60,60,62,62|27|5606|-
5611 OpAsmCallINTEL |56,57,60,60*|27|5606|-
5614 OpAtomicFMinEXT |56,57,60,59,58,60|18|5616,5612,5613,5404|-
5615 OpAtomicFMaxEXT |56,57,60,59,58,60|18|5616,5612,5613,5404|-
5630 OpAssumeTrueKHR |60|0|5629|-|KHR_expect_assume
5631 OpExpectKHR |56,57,60,60|0|5629|-|KHR_expect_assume
5632 OpDecorateString OpDecorateStringGOOGLE |60,32|8||4|GOOGLE_decorate_string,GOOGLE_hlsl_functionality1
5633 OpMemberDecorateString OpMemberDecorateStringGOOGLE |60,61,32|8||4|GOOGLE_decorate_string,GOOGLE_hlsl_functionality1
5699 OpVmeImageINTEL |56,57,60,60|27|5696|-
5700 OpTypeVmeImageINTEL |57,60|27|5696|-
5701 OpTypeAvcImePayloadINTEL |57|27|5696|-
5702 OpTypeAvcRefPayloadINTEL |57|27|5696|-
5703 OpTypeAvcSicPayloadINTEL |57|27|5696|-
5704 OpTypeAvcMcePayloadINTEL |57|27|5696|-
5705 OpTypeAvcMceResultINTEL |57|27|5696|-
5706 OpTypeAvcImeResultINTEL |57|27|5696|-
5707 OpTypeAvcImeResultSingleReferenceStreamoutINTEL |57|27|5696|-
5708 OpTypeAvcImeResultDualReferenceStreamoutINTEL |57|27|5696|-
5709 OpTypeAvcImeSingleReferenceStreaminINTEL |57|27|5696|-
5710 OpTypeAvcImeDualReferenceStreaminINTEL |57|27|5696|-
5711 OpTypeAvcRefResultINTEL |57|27|5696|-
5712 OpTypeAvcSicResultINTEL |57|27|5696|-
5713 OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL |56,57,60,60|27|5696|-
5714 OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL |56,57,60,60|27|5696|-
5715 OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL |56,57,60,60|27|5696|-
5716 OpSubgroupAvcMceSetInterShapePenaltyINTEL |56,57,60,60|27|5696|-
5717 OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL |56,57,60,60|27|5696|-
5718 OpSubgroupAvcMceSetInterDirectionPenaltyINTEL |56,57,60,60|27|5696|-
5719 OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL |56,57,60,60|27|5696,5697|-
5720 OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL |56,57,60,60|27|5696|-
5721 OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL |56,57|27|5696|-
5722 OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL |56,57|27|5696|-
5723 OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL |56,57|27|5696|-
5724 OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL |56,57,60,60,60,60|27|5696|-
5725 OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL |56,57,60,60|27|5696,5697|-
5726 OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL |56,57|27|5696,5697|-
5727 OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL |56,57|27|5696,5698|-
5728 OpSubgroupAvcMceSetAcOnlyHaarINTEL |56,57,60|27|5696|-
5729 OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL |56,57,60,60|27|5696|-
5730 OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL |56,57,60,60|27|5696|-
5731 OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL |56,57,60,60,60|27|5696|-
5732 OpSubgroupAvcMceConvertToImePayloadINTEL |56,57,60|27|5696|-
5733 OpSubgroupAvcMceConvertToImeResultINTEL |56,57,60|27|5696|-
5734 OpSubgroupAvcMceConvertToRefPayloadINTEL |56,57,60|27|5696|-
5735 OpSubgroupAvcMceConvertToRefResultINTEL |56,57,60|27|5696|-
5736 OpSubgroupAvcMceConvertToSicPayloadINTEL |56,57,60|27|5696|-
5737 OpSubgroupAvcMceConvertToSicResultINTEL |56,57,60|27|5696|-
5738 OpSubgroupAvcMceGetMotionVectorsINTEL |56,57,60|27|5696|-
5739 OpSubgroupAvcMceGetInterDistortionsINTEL |56,57,60|27|5696|-
5740 OpSubgroupAvcMceGetBestInterDistortionsINTEL |56,57,60|27|5696|-
5741 OpSubgroupAvcMceGetInterMajorShapeINTEL |56,57,60|27|5696|-
5742 OpSubgroupAvcMceGetInterMinorShapeINTEL |56,57,60|27|5696|-
5743 OpSubgroupAvcMceGetInterDirectionsINTEL |56,57,60|27|5696|-
5744 OpSubgroupAvcMceGetInterMotionVectorCountINTEL |56,57,60|27|5696|-
5745 OpSubgroupAvcMceGetInterReferenceIdsINTEL |56,57,60|27|5696|-
5746 OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL |56,57,60,60,60|27|5696|-
5747 OpSubgroupAvcImeInitializeINTEL |56,57,60,60,60|27|5696|-
5748 OpSubgroupAvcImeSetSingleReferenceINTEL |56,57,60,60,60|27|5696|-
5749 OpSubgroupAvcImeSetDualReferenceINTEL |56,57,60,60,60,60|27|5696|-
5750 OpSubgroupAvcImeRefWindowSizeINTEL |56,57,60,60|27|5696|-
5751 OpSubgroupAvcImeAdjustRefOffsetINTEL |56,57,60,60,60,60|27|5696|-
5752 OpSubgroupAvcImeConvertToMcePayloadINTEL |56,57,60|27|5696|-
5753 OpSubgroupAvcImeSetMaxMotionVectorCountINTEL |56,57,60,60|27|5696|-
5754 OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL |56,57,60|27|5696|-
5755 OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL |56,57,60,60|27|5696|-
5756 OpSubgroupAvcImeSetWeightedSadINTEL |56,57,60,60|27|5696|-
5757 OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL |56,57,60,60,60|27|5696|-
5758 OpSubgroupAvcImeEvaluateWithDualReferenceINTEL |56,57,60,60,60,60|27|5696|-
5759 OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL |56,57,60,60,60,60|27|5696|-
5760 OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL |56,57,60,60,60,60,60|27|5696|-
5761 OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL |56,57,60,60,60|27|5696|-
5762 OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL |56,57,60,60,60,60|27|5696|-
5763 OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL |56,57,60,60,60,60|27|5696|-
5764 OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL |56,57,60,60,60,60,60|27|5696|-
5765 OpSubgroupAvcImeConvertToMceResultINTEL |56,57,60|27|5696|-
5766 OpSubgroupAvcImeGetSingleReferenceStreaminINTEL |56,57,60|27|5696|-
5767 OpSubgroupAvcImeGetDualReferenceStreaminINTEL |56,57,60|27|5696|-
5768 OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL |56,57,60|27|5696|-
5769 OpSubgroupAvcImeStripDualReferenceStreamoutINTEL |56,57,60|27|5696|-
5770 OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL |56,57,60,60|27|5696|-
5771 OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL |56,57,60,60|27|5696|-
5772 OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL |56,57,60,60|27|5696|-
5773 OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL |56,57,60,60,60|27|5696|-
5774 OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL |56,57,60,60,60|27|5696|-
5775 OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL |56,57,60,60,60|27|5696|-
5776 OpSubgroupAvcImeGetBorderReachedINTEL |56,57,60,60|27|5696|-
5777 OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL |56,57,60|27|5696|-
5778 OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL |56,57,60|27|5696|-
5779 OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL |56,57,60|27|5696|-
5780 OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL |56,57,60|27|5696|-
5781 OpSubgroupAvcFmeInitializeINTEL |56,57,60,60,60,60,60,60,60|27|5696|-
5782 OpSubgroupAvcBmeInitializeINTEL |56,57,60,60,60,60,60,60,60,60|27|5696|-
5783 OpSubgroupAvcRefConvertToMcePayloadINTEL |56,57,60|27|5696|-
5784 OpSubgroupAvcRefSetBidirectionalMixDisableINTEL |56,57,60|27|5696|-
5785 OpSubgroupAvcRefSetBilinearFilterEnableINTEL |56,57,60|27|5696|-
5786 OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL |56,57,60,60,60|27|5696|-
5787 OpSubgroupAvcRefEvaluateWithDualReferenceINTEL |56,57,60,60,60,60|27|5696|-
5788 OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL |56,57,60,60,60|27|5696|-
5789 OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL |56,57,60,60,60,60|27|5696|-
5790 OpSubgroupAvcRefConvertToMceResultINTEL |56,57,60|27|5696|-
5791 OpSubgroupAvcSicInitializeINTEL |56,57,60|27|5696|-
5792 OpSubgroupAvcSicConfigureSkcINTEL |56,57,60,60,60,60,60,60|27|5696|-
5793 OpSubgroupAvcSicConfigureIpeLumaINTEL |56,57,60,60,60,60,60,60,60,60|27|5696,5697|-
5794 OpSubgroupAvcSicConfigureIpeLumaChromaINTEL |56,57,60,60,60,60,60,60,60,60,60,60,60|27|5696,5698|-
5795 OpSubgroupAvcSicGetMotionVectorMaskINTEL |56,57,60,60|27|5696|-
5796 OpSubgroupAvcSicConvertToMcePayloadINTEL |56,57,60|27|5696|-
5797 OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL |56,57,60,60|27|5696|-
5798 OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL |56,57,60,60,60,60|27|5696,5697|-
5799 OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL |56,57,60,60|27|5696,5698|-
5800 OpSubgroupAvcSicSetBilinearFilterEnableINTEL |56,57,60|27|5696|-
5801 OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL |56,57,60,60|27|5696|-
5802 OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL |56,57,60,60|27|5696|-
5803 OpSubgroupAvcSicEvaluateIpeINTEL |56,57,60,60|27|5696,5697|-
5804 OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL |56,57,60,60,60|27|5696|-
5805 OpSubgroupAvcSicEvaluateWithDualReferenceINTEL |56,57,60,60,60,60|27|5696|-
5806 OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL |56,57,60,60,60|27|5696|-
5807 OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL |56,57,60,60,60,60|27|5696|-
5808 OpSubgroupAvcSicConvertToMceResultINTEL |56,57,60|27|5696|-
5809 OpSubgroupAvcSicGetIpeLumaShapeINTEL |56,57,60|27|5696,5697|-
5810 OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL |56,57,60|27|5696,5697|-
5811 OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL |56,57,60|27|5696|-
5812 OpSubgroupAvcSicGetPackedIpeLumaModesINTEL |56,57,60|27|5696,5697|-
5813 OpSubgroupAvcSicGetIpeChromaModeINTEL |56,57,60|27|5696,5698|-
5814 OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL |56,57,60|27|5696,5697|-
5815 OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL |56,57,60|27|5696,5697|-
5816 OpSubgroupAvcSicGetInterRawSadsINTEL |56,57,60|27|5696|-
5818 OpVariableLengthArrayINTEL |56,57,60|7|5817|-
5819 OpSaveMemoryINTEL |56,57|7|5817|-
5820 OpRestoreMemoryINTEL |60|7|5817|-
5840 OpArbitraryFloatSinCosPiALTERA OpArbitraryFloatSinCosPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5841 OpArbitraryFloatCastALTERA OpArbitraryFloatCastINTEL |56,57,60,61,61,61,61,61|27|5845|-
5842 OpArbitraryFloatCastFromIntALTERA OpArbitraryFloatCastFromIntINTEL |56,57,60,61,61,61,61,61|27|5845|-
5843 OpArbitraryFloatCastToIntALTERA OpArbitraryFloatCastToIntINTEL |56,57,60,61,61,61,61,61|27|5845|-
5846 OpArbitraryFloatAddALTERA OpArbitraryFloatAddINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5847 OpArbitraryFloatSubALTERA OpArbitraryFloatSubINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5848 OpArbitraryFloatMulALTERA OpArbitraryFloatMulINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5849 OpArbitraryFloatDivALTERA OpArbitraryFloatDivINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5850 OpArbitraryFloatGTALTERA OpArbitraryFloatGTINTEL |56,57,60,61,60,61|27|5845|-
5851 OpArbitraryFloatGEALTERA OpArbitraryFloatGEINTEL |56,57,60,61,60,61|27|5845|-
5852 OpArbitraryFloatLTALTERA OpArbitraryFloatLTINTEL |56,57,60,61,60,61|27|5845|-
5853 OpArbitraryFloatLEALTERA OpArbitraryFloatLEINTEL |56,57,60,61,60,61|27|5845|-
5854 OpArbitraryFloatEQALTERA OpArbitraryFloatEQINTEL |56,57,60,61,60,61|27|5845|-
5855 OpArbitraryFloatRecipALTERA OpArbitraryFloatRecipINTEL |56,57,60,61,61,61,61,61|27|5845|-
5856 OpArbitraryFloatRSqrtALTERA OpArbitraryFloatRSqrtINTEL |56,57,60,61,61,61,61,61|27|5845|-
5857 OpArbitraryFloatCbrtALTERA OpArbitraryFloatCbrtINTEL |56,57,60,61,61,61,61,61|27|5845|-
5858 OpArbitraryFloatHypotALTERA OpArbitraryFloatHypotINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5859 OpArbitraryFloatSqrtALTERA OpArbitraryFloatSqrtINTEL |56,57,60,61,61,61,61,61|27|5845|-
5860 OpArbitraryFloatLogINTEL |56,57,60,61,61,61,61,61|27|5845|-
5861 OpArbitraryFloatLog2INTEL |56,57,60,61,61,61,61,61|27|5845|-
5862 OpArbitraryFloatLog10INTEL |56,57,60,61,61,61,61,61|27|5845|-
5863 OpArbitraryFloatLog1pINTEL |56,57,60,61,61,61,61,61|27|5845|-
5864 OpArbitraryFloatExpINTEL |56,57,60,61,61,61,61,61|27|5845|-
5865 OpArbitraryFloatExp2INTEL |56,57,60,61,61,61,61,61|27|5845|-
5866 OpArbitraryFloatExp10INTEL |56,57,60,61,61,61,61,61|27|5845|-
5867 OpArbitraryFloatExpm1INTEL |56,57,60,61,61,61,61,61|27|5845|-
5868 OpArbitraryFloatSinINTEL |56,57,60,61,61,61,61,61|27|5845|-
5869 OpArbitraryFloatCosINTEL |56,57,60,61,61,61,61,61|27|5845|-
5870 OpArbitraryFloatSinCosINTEL |56,57,60,61,61,61,61,61|27|5845|-
5871 OpArbitraryFloatSinPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5872 OpArbitraryFloatCosPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5873 OpArbitraryFloatASinINTEL |56,57,60,61,61,61,61,61|27|5845|-
5874 OpArbitraryFloatASinPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5875 OpArbitraryFloatACosINTEL |56,57,60,61,61,61,61,61|27|5845|-
5876 OpArbitraryFloatACosPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5877 OpArbitraryFloatATanINTEL |56,57,60,61,61,61,61,61|27|5845|-
5878 OpArbitraryFloatATanPiINTEL |56,57,60,61,61,61,61,61|27|5845|-
5879 OpArbitraryFloatATan2INTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5880 OpArbitraryFloatPowINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5881 OpArbitraryFloatPowRINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5882 OpArbitraryFloatPowNINTEL |56,57,60,61,60,61,61,61,61,61|27|5845|-
5887 OpLoopControlINTEL |61*|26|5886|-|INTEL_unstructured_loop_controls
5911 OpAliasDomainDeclINTEL |57,60?|27|5910|-|INTEL_memory_access_aliasing
5912 OpAliasScopeDeclINTEL |57,60,60?|27|5910|-|INTEL_memory_access_aliasing
5913 OpAliasScopeListDeclINTEL |57,60*|27|5910|-|INTEL_memory_access_aliasing
5923 OpFixedSqrtALTERA OpFixedSqrtINTEL |56,57,60,61,61,61,61,61|27|5922|-
5924 OpFixedRecipALTERA OpFixedRecipINTEL |56,57,60,61,61,61,61,61|27|5922|-
5925 OpFixedRsqrtALTERA OpFixedRsqrtINTEL |56,57,60,61,61,61,61,61|27|5922|-
5926 OpFixedSinALTERA OpFixedSinINTEL |56,57,60,61,61,61,61,61|27|5922|-
5927 OpFixedCosALTERA OpFixedCosINTEL |56,57,60,61,61,61,61,61|27|5922|-
5928 OpFixedSinCosALTERA OpFixedSinCosINTEL |56,57,60,61,61,61,61,61|27|5922|-
5929 OpFixedSinPiALTERA OpFixedSinPiINTEL |56,57,60,61,61,61,61,61|27|5922|-
5930 OpFixedCosPiALTERA OpFixedCosPiINTEL |56,57,60,61,61,61,61,61|27|5922|-
5931 OpFixedSinCosPiALTERA OpFixedSinCosPiINTEL |56,57,60,61,61,61,61,61|27|5922|-
5932 OpFixedLogALTERA OpFixedLogINTEL |56,57,60,61,61,61,61,61|27|5922|-
5933 OpFixedExpALTERA OpFixedExpINTEL |56,57,60,61,61,61,61,61|27|5922|-
5934 OpPtrCastToCrossWorkgroupALTERA OpPtrCastToCrossWorkgroupINTEL |56,57,60|27|5935|-
5938 OpCrossWorkgroupCastToPtrALTERA OpCrossWorkgroupCastToPtrINTEL |56,57,60|27|5935|-
5946 OpReadPipeBlockingALTERA OpReadPipeBlockingINTEL |56,57,60,60|27|5945|-
5947 OpWritePipeBlockingALTERA OpWritePipeBlockingINTEL |56,57,60,60|27|5945|-
5949 OpFPGARegALTERA OpFPGARegINTEL |56,57,60|27|5948|-
6016 OpRayQueryGetRayTMinKHR |56,57,60|26|4472|-|KHR_ray_query
6017 OpRayQueryGetRayFlagsKHR |56,57,60|26|4472|-|KHR_ray_query
6018 OpRayQueryGetIntersectionTKHR |56,57,60,60|26|4472|-|KHR_ray_query
6019 OpRayQueryGetIntersectionInstanceCustomIndexKHR |56,57,60,60|26|4472|-|KHR_ray_query
6020 OpRayQueryGetIntersectionInstanceIdKHR |56,57,60,60|26|4472|-|KHR_ray_query
6021 OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR |56,57,60,60|26|4472|-|KHR_ray_query
6022 OpRayQueryGetIntersectionGeometryIndexKHR |56,57,60,60|26|4472|-|KHR_ray_query
6023 OpRayQueryGetIntersectionPrimitiveIndexKHR |56,57,60,60|26|4472|-|KHR_ray_query
6024 OpRayQueryGetIntersectionBarycentricsKHR |56,57,60,60|26|4472|-|KHR_ray_query
6025 OpRayQueryGetIntersectionFrontFaceKHR |56,57,60,60|26|4472|-|KHR_ray_query
6026 OpRayQueryGetIntersectionCandidateAABBOpaqueKHR |56,57,60|26|4472|-|KHR_ray_query
6027 OpRayQueryGetIntersectionObjectRayDirectionKHR |56,57,60,60|26|4472|-|KHR_ray_query
6028 OpRayQueryGetIntersectionObjectRayOriginKHR |56,57,60,60|26|4472|-|KHR_ray_query
6029 OpRayQueryGetWorldRayDirectionKHR |56,57,60|26|4472|-|KHR_ray_query
6030 OpRayQueryGetWorldRayOriginKHR |56,57,60|26|4472|-|KHR_ray_query
6031 OpRayQueryGetIntersectionObjectToWorldKHR |56,57,60,60|26|4472|-|KHR_ray_query
6032 OpRayQueryGetIntersectionWorldToObjectKHR |56,57,60,60|26|4472|-|KHR_ray_query
6035 OpAtomicFAddEXT |56,57,60,59,58,60|18|6095,6033,6034,5404|-|EXT_shader_atomic_float_add
6086 OpTypeBufferSurfaceINTEL |57,29|4|5617|-
6090 OpTypeStructContinuedINTEL |60*|4|6089|-
6091 OpConstantCompositeContinuedINTEL |60*|5|6089|-
6092 OpSpecConstantCompositeContinuedINTEL |60*|5|6089|-
6096 OpCompositeConstructContinuedINTEL |56,57,60*|9|6089|-
6116 OpConvertFToBF16INTEL |56,57,60|11|6115|-
6117 OpConvertBF16ToFINTEL |56,57,60|11|6115|-
6142 OpControlBarrierArriveINTEL |59,59,58|17|6141|-
6143 OpControlBarrierWaitINTEL |59,59,58|17|6141|-
6145 OpArithmeticFenceEXT |56,57,60|0|6144|-
6163 OpTaskSequenceCreateALTERA OpTaskSequenceCreateINTEL |56,57,60,61,61,61,61|27|6162|-
6164 OpTaskSequenceAsyncALTERA OpTaskSequenceAsyncINTEL |60,60*|27|6162|-
6165 OpTaskSequenceGetALTERA OpTaskSequenceGetINTEL |56,57,60|27|6162|-
6166 OpTaskSequenceReleaseALTERA OpTaskSequenceReleaseINTEL |60|27|6162|-
6199 OpTypeTaskSequenceALTERA OpTypeTaskSequenceINTEL |57|27|6162|-
6221 OpSubgroupBlockPrefetchINTEL |60,60,6?|20|6220|-
6231 OpSubgroup2DBlockLoadINTEL |60,60,60,60,60,60,60,60,60,60|20|6228|-
6232 OpSubgroup2DBlockLoadTransformINTEL |60,60,60,60,60,60,60,60,60,60|20|6229|-
6233 OpSubgroup2DBlockLoadTransposeINTEL |60,60,60,60,60,60,60,60,60,60|20|6230|-
6234 OpSubgroup2DBlockPrefetchINTEL |60,60,60,60,60,60,60,60,60|20|6228|-
6235 OpSubgroup2DBlockStoreINTEL |60,60,60,60,60,60,60,60,60,60|20|6228|-
6237 OpSubgroupMatrixMultiplyAccumulateINTEL |56,57,60,60,60,60,52?|20|6236|-
6242 OpBitwiseFunctionINTEL |56,57,60,60,60,60|14|6241|-
6244 OpUntypedVariableLengthArrayINTEL |56,57,60,60|7|6243|-
6248 OpConditionalExtensionINTEL |60,62|2|6245|-
6249 OpConditionalEntryPointINTEL |60,12,60,62,60*|3|6245|-
6250 OpConditionalCapabilityINTEL |60,37|3|6245|-
6251 OpSpecConstantTargetINTEL |56,57,61,61*|5|6246|-
6252 OpSpecConstantArchitectureINTEL |56,57,61,61,61,61|5|6246|-
6253 OpSpecConstantCapabilitiesINTEL |56,57,37*|5|6246|-
6254 OpConditionalCopyObjectINTEL |56,57,60*|9|6245|-
6401 OpGroupIMulKHR |56,57,59,35,60|20|6400|-
6402 OpGroupFMulKHR |56,57,59,35,60|20|6400|-
6403 OpGroupBitwiseAndKHR |56,57,59,35,60|20|6400|-
6404 OpGroupBitwiseOrKHR |56,57,59,35,60|20|6400|-
6405 OpGroupBitwiseXorKHR |56,57,59,35,60|20|6400|-
6406 OpGroupLogicalAndKHR |56,57,59,35,60|20|6400|-
6407 OpGroupLogicalOrKHR |56,57,59,35,60|20|6400|-
6408 OpGroupLogicalXorKHR |56,57,59,35,60|20|6400|-
6426 OpRoundFToTF32INTEL |56,57,60|11|6425|-
6428 OpMaskedGatherINTEL |56,57,60,61,60,60|7|6427|-
6429 OpMaskedScatterINTEL |60,60,61,60|7|6427|-
6529 OpConvertHandleToImageINTEL |56,57,60|10|6528|-
6530 OpConvertHandleToSamplerINTEL |56,57,60|10|6528|-
6531 OpConvertHandleToSampledImageINTEL |56,57,60|10|6528|-
6916 OpFDot2MixAcc32VALVE |56,57,60,60,60|26|6912,6914|-
6917 OpFDot2MixAcc16VALVE |56,57,60,60,60|26|6913,6914|-
6918 OpFDot4MixAcc32VALVE |56,57,60,60,60|26|6915|-
`;

export const KIND_SOURCES: readonly KindSource[] = [
['ImageOperands', true, `
0 None |
1 Bias |60||1
2 Lod |60
4 Grad |60,60
8 ConstOffset |60
16 Offset |60||25
32 ConstOffsets |60||25
64 Sample |60
128 MinLod |60||42
256 MakeTexelAvailable MakeTexelAvailableKHR |59||5345|5|KHR_vulkan_memory_model
512 MakeTexelVisible MakeTexelVisibleKHR |59||5345|5|KHR_vulkan_memory_model
1024 NonPrivateTexel NonPrivateTexelKHR |||5345|5|KHR_vulkan_memory_model
2048 VolatileTexel VolatileTexelKHR |||5345|5|KHR_vulkan_memory_model
4096 SignExtend ||||4
8192 ZeroExtend ||||4
16384 Nontemporal ||||6
65536 Offsets |60
`],
['FPFastMathMode', true, `
0 None |
1 NotNaN |
2 NotInf |
4 NSZ |
8 AllowRecip |
16 Fast |
65536 AllowContract AllowContractFastINTEL |||6029,5837|-
131072 AllowReassoc AllowReassocINTEL |||6029,5837|-
262144 AllowTransform |||6029|-
`],
['SelectionControl', true, `
0 None |
1 Flatten |
2 DontFlatten |
`],
['LoopControl', true, `
0 None |
1 Unroll |
2 DontUnroll |
4 DependencyInfinite ||||1
8 DependencyLength |61|||1
16 MinIterations |61|||4
32 MaxIterations |61|||4
64 IterationMultiple |61|||4
128 PeelCount |61|||4
256 PartialCount |61|||4
65536 InitiationIntervalALTERA InitiationIntervalINTEL |61||5888|-
131072 MaxConcurrencyALTERA MaxConcurrencyINTEL |61||5888|-
262144 DependencyArrayALTERA DependencyArrayINTEL |61||5888|-
524288 PipelineEnableALTERA PipelineEnableINTEL |61||5888|-
1048576 LoopCoalesceALTERA LoopCoalesceINTEL |61||5888|-
2097152 MaxInterleavingALTERA MaxInterleavingINTEL |61||5888|-
4194304 SpeculatedIterationsALTERA SpeculatedIterationsINTEL |61||5888|-
8388608 NoFusionALTERA NoFusionINTEL |||5888|-
16777216 LoopCountALTERA LoopCountINTEL |61||5888|-
33554432 MaxReinvocationDelayALTERA MaxReinvocationDelayINTEL |61||5888|-
`],
['FunctionControl', true, `
0 None |
1 Inline |
2 DontInline |
4 Pure |
8 Const |
65536 OptNoneEXT OptNoneINTEL |||6094|-
`],
['MemorySemantics', true, `
0 Relaxed None |
2 Acquire |
4 Release |
8 AcquireRelease |
16 SequentiallyConsistent |
64 UniformMemory |||1
128 SubgroupMemory |
256 WorkgroupMemory |
512 CrossWorkgroupMemory |
1024 AtomicCounterMemory |||21
2048 ImageMemory |
4096 OutputMemory OutputMemoryKHR |||5345|5|KHR_vulkan_memory_model
8192 MakeAvailable MakeAvailableKHR |||5345|5|KHR_vulkan_memory_model
16384 MakeVisible MakeVisibleKHR |||5345|5|KHR_vulkan_memory_model
32768 Volatile |||5345|5|KHR_vulkan_memory_model
`],
['MemoryAccess', true, `
0 None |
1 Volatile |
2 Aligned |61
4 Nontemporal |
8 MakePointerAvailable MakePointerAvailableKHR |59||5345|5|KHR_vulkan_memory_model
16 MakePointerVisible MakePointerVisibleKHR |59||5345|5|KHR_vulkan_memory_model
32 NonPrivatePointer NonPrivatePointerKHR |||5345|5|KHR_vulkan_memory_model
65536 AliasScopeINTELMask |60||5910|-|INTEL_memory_access_aliasing
131072 NoAliasINTELMask |60||5910|-|INTEL_memory_access_aliasing
`],
['KernelProfilingInfo', true, `
0 None |
1 CmdExecTime |||6
`],
['RayFlags', true, `
0 NoneKHR |||4472,4479|-
1 OpaqueKHR |||4472,4479|-
2 NoOpaqueKHR |||4472,4479|-
4 TerminateOnFirstHitKHR |||4472,4479|-
8 SkipClosestHitShaderKHR |||4472,4479|-
16 CullBackFacingTrianglesKHR |||4472,4479|-
32 CullFrontFacingTrianglesKHR |||4472,4479|-
64 CullOpaqueKHR |||4472,4479|-
128 CullNoOpaqueKHR |||4472,4479|-
256 SkipTrianglesKHR SkipBuiltinPrimitivesNV |||4478|-
512 SkipAABBsKHR |||4478|-
1024 ForceOpacityMicromap2StateEXT |||5381|-
`],
['FragmentShadingRate', true, `
1 Vertical2Pixels |||4422|-
2 Vertical4Pixels |||4422|-
4 Horizontal2Pixels |||4422|-
8 Horizontal4Pixels |||4422|-
`],
['RawAccessChainOperands', true, `
0 None |
1 RobustnessPerComponentNV |||5414|-
2 RobustnessPerElementNV |||5414|-
`],
['SourceLanguage', false, `
0 Unknown |
1 ESSL |
2 GLSL |
3 OpenCL_C |
4 OpenCL_CPP |
5 HLSL |
6 CPP_for_OpenCL |
7 SYCL |
8 HERO_C |
9 NZSL |
10 WGSL |
11 Slang |
12 Zig |
13 Rust |
`],
['ExecutionModel', false, `
0 Vertex |||1
1 TessellationControl |||3
2 TessellationEvaluation |||3
3 Geometry |||2
4 Fragment |||1
5 GLCompute |||1
6 Kernel |||6
5267 TaskNV |||5266|-
5268 MeshNV |||5266|-
5313 RayGenerationKHR RayGenerationNV |||5340,4479|-
5314 IntersectionKHR IntersectionNV |||5340,4479|-
5315 AnyHitKHR AnyHitNV |||5340,4479|-
5316 ClosestHitKHR ClosestHitNV |||5340,4479|-
5317 MissKHR MissNV |||5340,4479|-
5318 CallableKHR CallableNV |||5340,4479|-
5364 TaskEXT |||5283|-
5365 MeshEXT |||5283|-
`],
['AddressingModel', false, `
0 Logical |
1 Physical32 |||4
2 Physical64 |||4
5348 PhysicalStorageBuffer64 PhysicalStorageBuffer64EXT |||5347|5|EXT_physical_storage_buffer,KHR_physical_storage_buffer
`],
['MemoryModel', false, `
0 Simple |||1
1 GLSL450 |||1
2 OpenCL |||6
3 Vulkan VulkanKHR |||5345|5|KHR_vulkan_memory_model
`],
['ExecutionMode', false, `
0 Invocations |61||2
1 SpacingEqual |||3
2 SpacingFractionalEven |||3
3 SpacingFractionalOdd |||3
4 VertexOrderCw |||3
5 VertexOrderCcw |||3
6 PixelCenterInteger |||1
7 OriginUpperLeft |||1
8 OriginLowerLeft |||1
9 EarlyFragmentTests |||1
10 PointMode |||3
11 Xfb |||53
12 DepthReplacing |||1
14 DepthGreater |||1
15 DepthLess |||1
16 DepthUnchanged |||1
17 LocalSize |61,61,61
18 LocalSizeHint |61,61,61||6
19 InputPoints |||2
20 InputLines |||2
21 InputLinesAdjacency |||2
22 Triangles |||2,3
23 InputTrianglesAdjacency |||2
24 Quads |||3
25 Isolines |||3
26 OutputVertices |61||2,3,5266,5283
27 OutputPoints |||2,5266,5283
28 OutputLineStrip |||2
29 OutputTriangleStrip |||2
30 VecTypeHint |61||6
31 ContractionOff |||6
33 Initializer |||6|1
34 Finalizer |||6|1
35 SubgroupSize |61||58|1
36 SubgroupsPerWorkgroup |61||58|1
37 SubgroupsPerWorkgroupId |60||58|2
38 LocalSizeId |60,60,60|||2
39 LocalSizeHintId |60,60,60||6|2
4169 NonCoherentColorAttachmentReadEXT |||4166|-
4170 NonCoherentDepthAttachmentReadEXT |||4167|-
4171 NonCoherentStencilAttachmentReadEXT |||4168|-
4421 SubgroupUniformControlFlowKHR |||1|-|KHR_subgroup_uniform_control_flow
4446 PostDepthCoverage |||4447|-|KHR_post_depth_coverage
4459 DenormPreserve |61||4464|4|KHR_float_controls
4460 DenormFlushToZero |61||4465|4|KHR_float_controls
4461 SignedZeroInfNanPreserve |61||4466|4|KHR_float_controls
4462 RoundingModeRTE |61||4467|4|KHR_float_controls
4463 RoundingModeRTZ |61||4468|4|KHR_float_controls
4489 NonCoherentTileAttachmentReadQCOM |||4495|-
4490 TileShadingRateQCOM |61,61,61||4495|-
5017 EarlyAndLateFragmentTestsAMD |||1|-|AMD_shader_early_and_late_fragment_tests
5027 StencilRefReplacingEXT |||5013|-|EXT_shader_stencil_export
5069 CoalescingAMDX |||5067|-
5070 IsApiEntryAMDX |60||5067|-
5071 MaxNodeRecursionAMDX |60||5067|-
5072 StaticNumWorkgroupsAMDX |60,60,60||5067|-
5073 ShaderIndexAMDX |60||5067|-
5077 MaxNumWorkgroupsAMDX |60,60,60||5067|-
5079 StencilRefUnchangedFrontAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5080 StencilRefGreaterFrontAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5081 StencilRefLessFrontAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5082 StencilRefUnchangedBackAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5083 StencilRefGreaterBackAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5084 StencilRefLessBackAMD |||5013|-|AMD_shader_early_and_late_fragment_tests,EXT_shader_stencil_export
5088 QuadDerivativesKHR |||5087|-
5089 RequireFullQuadsKHR |||5087|-
5102 SharesInputWithAMDX |60,60||5067|-
5157 ArithmeticPoisonKHR |||5156|-
5269 OutputLinesEXT OutputLinesNV |||5266,5283|-|NV_mesh_shader,EXT_mesh_shader
5270 OutputPrimitivesEXT OutputPrimitivesNV |61||5266,5283|-|NV_mesh_shader,EXT_mesh_shader
5289 DerivativeGroupQuadsKHR DerivativeGroupQuadsNV |||5288|-|NV_compute_shader_derivatives,KHR_compute_shader_derivatives
5290 DerivativeGroupLinearKHR DerivativeGroupLinearNV |||5350|-|NV_compute_shader_derivatives,KHR_compute_shader_derivatives
5298 OutputTrianglesEXT OutputTrianglesNV |||5266,5283|-|NV_mesh_shader,EXT_mesh_shader
5366 PixelInterlockOrderedEXT |||5378|-|EXT_fragment_shader_interlock
5367 PixelInterlockUnorderedEXT |||5378|-|EXT_fragment_shader_interlock
5368 SampleInterlockOrderedEXT |||5363|-|EXT_fragment_shader_interlock
5369 SampleInterlockUnorderedEXT |||5363|-|EXT_fragment_shader_interlock
5370 ShadingRateInterlockOrderedEXT |||5372|-|EXT_fragment_shader_interlock
5371 ShadingRateInterlockUnorderedEXT |||5372|-|EXT_fragment_shader_interlock
5427 Shader64BitIndexingEXT |||5426|-
5618 SharedLocalMemorySizeINTEL |61||5617|-
5620 RoundingModeRTPINTEL |61||5582|-
5621 RoundingModeRTNINTEL |61||5582|-
5622 FloatingPointModeALTINTEL |61||5582|-
5623 FloatingPointModeIEEEINTEL |61||5582|-
5893 MaxWorkgroupSizeINTEL |61,61,61||5892|-|INTEL_kernel_attributes
5894 MaxWorkDimINTEL |61||5892|-|INTEL_kernel_attributes
5895 NoGlobalOffsetINTEL |||5892|-|INTEL_kernel_attributes
5896 NumSIMDWorkitemsINTEL |61||5897|-|INTEL_kernel_attributes
5903 SchedulerTargetFmaxMhzINTEL |61||5897|-
6023 MaximallyReconvergesKHR |||1|-|KHR_maximal_reconvergence
6028 FPFastMathDefault |60,60||6029|-
6154 StreamingInterfaceINTEL |61||5897|-
6160 RegisterMapInterfaceINTEL |61||6161|-
6417 NamedBarrierCountINTEL |61||5617|-
6461 MaximumRegistersINTEL |61||6460|-
6462 MaximumRegistersIdINTEL |60||6460|-
6463 NamedMaximumRegistersINTEL |51||6460|-
`],
['StorageClass', false, `
0 UniformConstant |
1 Input |
2 Uniform |||1
3 Output |||1
4 Workgroup |
5 CrossWorkgroup |
6 Private |||1,5617
7 Function |
8 Generic |||38
9 PushConstant |||1
10 AtomicCounter |||21
11 Image |
12 StorageBuffer |||1|3|KHR_storage_buffer_storage_class,KHR_variable_pointers
4172 TileImageEXT |||4166|-
4491 TileAttachmentQCOM |||4495|-
5068 NodePayloadAMDX |||5067|-
5328 CallableDataKHR CallableDataNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5329 IncomingCallableDataKHR IncomingCallableDataNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5338 RayPayloadKHR RayPayloadNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5339 HitAttributeKHR HitAttributeNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5342 IncomingRayPayloadKHR IncomingRayPayloadNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5343 ShaderRecordBufferKHR ShaderRecordBufferNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5349 PhysicalStorageBuffer PhysicalStorageBufferEXT |||5347|5|EXT_physical_storage_buffer,KHR_physical_storage_buffer
5385 HitObjectAttributeNV |||5383|-
5402 TaskPayloadWorkgroupEXT |||5283|4|EXT_mesh_shader
5411 HitObjectAttributeEXT |||5388|-
5605 CodeSectionINTEL |||5603|-|INTEL_function_pointers
5936 DeviceOnlyALTERA DeviceOnlyINTEL |||5935|-
5937 HostOnlyALTERA HostOnlyINTEL |||5935|-
`],
['Dim', false, `
0 1D |||43
1 2D |
2 3D |
3 Cube |||1
4 Rect |||37
5 Buffer |||46
6 SubpassData |||40
4173 TileImageDataEXT |||4166|-
`],
['SamplerAddressingMode', false, `
0 None |
1 ClampToEdge |
2 Clamp |
3 Repeat |
4 RepeatMirrored |
`],
['SamplerFilterMode', false, `
0 Nearest |
1 Linear |
`],
['ImageFormat', false, `
0 Unknown |
1 Rgba32f |||1
2 Rgba16f |||1
3 R32f |||1
4 Rgba8 |||1
5 Rgba8Snorm |||1
6 Rg32f |||49
7 Rg16f |||49
8 R11fG11fB10f |||49
9 R16f |||49
10 Rgba16 |||49
11 Rgb10A2 |||49
12 Rg16 |||49
13 Rg8 |||49
14 R16 |||49
15 R8 |||49
16 Rgba16Snorm |||49
17 Rg16Snorm |||49
18 Rg8Snorm |||49
19 R16Snorm |||49
20 R8Snorm |||49
21 Rgba32i |||1
22 Rgba16i |||1
23 Rgba8i |||1
24 R32i |||1
25 Rg32i |||49
26 Rg16i |||49
27 Rg8i |||49
28 R16i |||49
29 R8i |||49
30 Rgba32ui |||1
31 Rgba16ui |||1
32 Rgba8ui |||1
33 R32ui |||1
34 Rgb10a2ui |||49
35 Rg32ui |||49
36 Rg16ui |||49
37 Rg8ui |||49
38 R16ui |||49
39 R8ui |||49
40 R64ui |||5016
41 R64i |||5016
`],
['ImageChannelOrder', false, `
0 R |
1 A |
2 RG |
3 RA |
4 RGB |
5 RGBA |
6 BGRA |
7 ARGB |
8 Intensity |
9 Luminance |
10 Rx |
11 RGx |
12 RGBx |
13 Depth |
14 DepthStencil |
15 sRGB |
16 sRGBx |
17 sRGBA |
18 sBGRA |
19 ABGR |
`],
['ImageChannelDataType', false, `
0 SnormInt8 |
1 SnormInt16 |
2 UnormInt8 |
3 UnormInt16 |
4 UnormShort565 |
5 UnormShort555 |
6 UnormInt101010 |
7 SignedInt8 |
8 SignedInt16 |
9 SignedInt32 |
10 UnsignedInt8 |
11 UnsignedInt16 |
12 UnsignedInt32 |
13 HalfFloat |
14 Float |
15 UnormInt24 |
16 UnormInt101010_2 |
17 UnormInt10X6EXT |
19 UnsignedIntRaw10EXT |
20 UnsignedIntRaw12EXT |
21 UnormInt2_101010EXT |
22 UnsignedInt10X6EXT |
23 UnsignedInt12X4EXT |
24 UnsignedInt14X2EXT |
25 UnormInt12X4EXT |
26 UnormInt14X2EXT |
`],
['FPRoundingMode', false, `
0 RTE |
1 RTZ |
2 RTP |
3 RTN |
`],
['FPDenormMode', false, `
0 Preserve |||5821|-
1 FlushToZero |||5821|-
`],
['QuantizationModes', false, `
0 TRN |||5922|-
1 TRN_ZERO |||5922|-
2 RND |||5922|-
3 RND_ZERO |||5922|-
4 RND_INF |||5922|-
5 RND_MIN_INF |||5922|-
6 RND_CONV |||5922|-
7 RND_CONV_ODD |||5922|-
`],
['FPOperationMode', false, `
0 IEEE |||5821|-
1 ALT |||5821|-
`],
['OverflowModes', false, `
0 WRAP |||5922|-
1 SAT |||5922|-
2 SAT_ZERO |||5922|-
3 SAT_SYM |||5922|-
`],
['LinkageType', false, `
0 Export |||5
1 Import |||5
2 LinkOnceODR |||5|-|KHR_linkonce_odr
`],
['AccessQualifier', false, `
0 ReadOnly |||6
1 WriteOnly |||6
2 ReadWrite |||6
`],
['HostAccessQualifier', false, `
0 NoneINTEL |||6187|-
1 ReadINTEL |||6187|-
2 WriteINTEL |||6187|-
3 ReadWriteINTEL |||6187|-
`],
['FunctionParameterAttribute', false, `
0 Zext |||6
1 Sext |||6
2 ByVal |||6
3 Sret |||6
4 NoAlias |||6
5 NoCapture |||6
6 NoWrite |||6
7 NoReadWrite |||6
5940 RuntimeAlignedALTERA RuntimeAlignedINTEL |||5939
`],
['Decoration', false, `
0 RelaxedPrecision |||1
1 SpecId |61||1,6
2 Block |||1
3 BufferBlock |||1|||3
4 RowMajor |||0
5 ColMajor |||0
6 ArrayStride |61||1
7 MatrixStride |61||0
8 GLSLShared |||1
9 GLSLPacked |||1
10 CPacked |||6
11 BuiltIn |33
13 NoPerspective |||1
14 Flat |||1
15 Patch |||3
16 Centroid |||1
17 Sample |||35
18 Invariant |||1
19 Restrict |
20 Aliased |
21 Volatile |
22 Constant |||6
23 Coherent |
24 NonWritable |
25 NonReadable |
26 Uniform |||1,71
27 UniformId |59||1,71|4
28 SaturatedConversion |||6
29 Stream |61||54
30 Location |61||1
31 Component |61||1
32 Index |61||1
33 Binding |61||1
34 DescriptorSet |61||1
35 Offset |61||1
36 XfbBuffer |61||53
37 XfbStride |61||53
38 FuncParamAttr |31||6
39 FPRoundingMode |23
40 FPFastMathMode |1||6,6029
41 LinkageAttributes |62,28||5
42 NoContraction |||1
43 InputAttachmentIndex |61||40
44 Alignment |61||6
45 MaxByteOffset |61||4|1
46 AlignmentId |60||6|2
47 MaxByteOffsetId |60||4|2
4216 SaturatedToLargestFloat8NormalConversionEXT |||4212|-
4469 NoSignedWrap ||||4|KHR_no_integer_wrap_decoration
4470 NoUnsignedWrap ||||4|KHR_no_integer_wrap_decoration
4487 WeightTextureQCOM ||||-|QCOM_image_processing
4488 BlockMatchTextureQCOM ||||-|QCOM_image_processing
4499 BlockMatchSamplerQCOM ||||-|QCOM_image_processing2
4999 ExplicitInterpAMD ||||-|AMD_shader_explicit_vertex_parameter
5019 NodeSharesPayloadLimitsWithAMDX |60||5067|-
5020 NodeMaxPayloadsAMDX |60||5067|-
5078 TrackFinishWritingAMDX |||5067|-
5091 PayloadNodeNameAMDX |60||5067|-
5098 PayloadNodeBaseIndexAMDX |60||5067|-
5099 PayloadNodeSparseArrayAMDX |||5067|-
5100 PayloadNodeArraySizeAMDX |60||5067|-
5105 PayloadDispatchIndirectAMDX |||5067|-
5124 ArrayStrideIdEXT |60||5128|-
5125 OffsetIdEXT |60||5128|-
5145 UTFEncodedKHR |||5146|-
5248 OverrideCoverageNV |||5249|-|NV_sample_mask_override_coverage
5250 PassthroughNV |||5251|-|NV_geometry_shader_passthrough
5252 ViewportRelativeNV |||5255|-
5256 SecondaryViewportRelativeNV |61||5259|-|NV_stereo_view_rendering
5271 PerPrimitiveEXT PerPrimitiveNV |||5266,5283|-|NV_mesh_shader,EXT_mesh_shader
5272 PerViewNV |||5266|-|NV_mesh_shader
5273 PerTaskNV |||5266|-|NV_mesh_shader
5285 PerVertexKHR PerVertexNV |||5284|-|NV_fragment_shader_barycentric,KHR_fragment_shader_barycentric
5300 NonUniform NonUniformEXT |||5301|5|EXT_descriptor_indexing
5355 RestrictPointer RestrictPointerEXT |||5347|5|EXT_physical_storage_buffer,KHR_physical_storage_buffer
5356 AliasedPointer AliasedPointerEXT |||5347|5|EXT_physical_storage_buffer,KHR_physical_storage_buffer
5358 MemberOffsetNV |61||5423|-
5386 HitObjectShaderRecordBufferNV |||5383|-
5389 HitObjectShaderRecordBufferEXT |||5388|-
5397 BankNV |61||5423|-
5398 BindlessSamplerNV |||5390|-
5399 BindlessImageNV |||5390|-
5400 BoundSamplerNV |||5390|-
5401 BoundImageNV |||5390|-
5599 SIMTCallINTEL |61||5617|-
5602 ReferencedIndirectlyINTEL |||5604|-|INTEL_function_pointers
5607 ClobberINTEL |62||5606|-
5608 SideEffectsINTEL |||5606|-
5624 VectorComputeVariableINTEL |||5617|-
5625 FuncParamIOKindINTEL |61||5617|-
5626 VectorComputeFunctionINTEL |||5617|-
5627 StackCallINTEL |||5617|-
5628 GlobalVariableOffsetINTEL |61||5617|-
5634 CounterBuffer HlslCounterBufferGOOGLE |60|||4|GOOGLE_hlsl_functionality1
5635 UserSemantic HlslSemanticGOOGLE |62|||4|GOOGLE_hlsl_functionality1
5636 UserTypeGOOGLE |62|||-|GOOGLE_user_type
5822 FunctionRoundingModeINTEL |61,23||5821|-
5823 FunctionDenormModeINTEL |61,24||5821|-
5825 RegisterALTERA RegisterINTEL |||5824|-
5826 MemoryALTERA MemoryINTEL |62||5824|-
5827 NumbanksALTERA NumbanksINTEL |61||5824|-
5828 BankwidthALTERA BankwidthINTEL |61||5824|-
5829 MaxPrivateCopiesALTERA MaxPrivateCopiesINTEL |61||5824|-
5830 SinglepumpALTERA SinglepumpINTEL |||5824|-
5831 DoublepumpALTERA DoublepumpINTEL |||5824|-
5832 MaxReplicatesALTERA MaxReplicatesINTEL |61||5824|-
5833 SimpleDualPortALTERA SimpleDualPortINTEL |||5824|-
5834 MergeALTERA MergeINTEL |62,62||5824|-
5835 BankBitsALTERA BankBitsINTEL |61*||5824|-
5836 ForcePow2DepthALTERA ForcePow2DepthINTEL |61||5824|-
5883 StridesizeALTERA StridesizeINTEL |61||5824|-
5884 WordsizeALTERA WordsizeINTEL |61||5824|-
5885 TrueDualPortALTERA TrueDualPortINTEL |||5824|-
5899 BurstCoalesceALTERA BurstCoalesceINTEL |||5898|-
5900 CacheSizeALTERA CacheSizeINTEL |61||5898|-
5901 DontStaticallyCoalesceALTERA DontStaticallyCoalesceINTEL |||5898|-
5902 PrefetchALTERA PrefetchINTEL |61||5898|-
5905 StallEnableALTERA StallEnableINTEL |||5904|-
5907 FuseLoopsInFunctionALTERA FuseLoopsInFunctionINTEL |||5906|-
5909 MathOpDSPModeALTERA MathOpDSPModeINTEL |61,61||5908|-
5914 AliasScopeINTEL |60||5910|-
5915 NoAliasINTEL |60||5910|-
5917 InitiationIntervalALTERA InitiationIntervalINTEL |61||5916|-
5918 MaxConcurrencyALTERA MaxConcurrencyINTEL |61||5916|-
5919 PipelineEnableALTERA PipelineEnableINTEL |61||5916|-
5921 BufferLocationALTERA BufferLocationINTEL |61||5920|-
5944 IOPipeStorageALTERA IOPipeStorageINTEL |61||5943|-
6080 FunctionFloatingPointModeINTEL |61,26||5821|-
6085 SingleElementVectorINTEL |||5617|-
6087 VectorComputeCallableFunctionINTEL |||5617|-
6140 MediaBlockIOINTEL |||5617|-
6151 StallFreeALTERA StallFreeINTEL |||6150|-
6170 FPMaxErrorDecorationINTEL |63||6169|-
6172 LatencyControlLabelALTERA LatencyControlLabelINTEL |61||6171|-
6173 LatencyControlConstraintALTERA LatencyControlConstraintINTEL |61,61,61||6171|-
6175 ConduitKernelArgumentALTERA ConduitKernelArgumentINTEL |||6174|-
6176 RegisterMapKernelArgumentALTERA RegisterMapKernelArgumentINTEL |||6174|-
6177 MMHostInterfaceAddressWidthALTERA MMHostInterfaceAddressWidthINTEL |61||6174|-
6178 MMHostInterfaceDataWidthALTERA MMHostInterfaceDataWidthINTEL |61||6174|-
6179 MMHostInterfaceLatencyALTERA MMHostInterfaceLatencyINTEL |61||6174|-
6180 MMHostInterfaceReadWriteModeALTERA MMHostInterfaceReadWriteModeINTEL |29||6174|-
6181 MMHostInterfaceMaxBurstALTERA MMHostInterfaceMaxBurstINTEL |61||6174|-
6182 MMHostInterfaceWaitRequestALTERA MMHostInterfaceWaitRequestINTEL |61||6174|-
6183 StableKernelArgumentALTERA StableKernelArgumentINTEL |||6174|-
6188 HostAccessINTEL |30,62||6187|-
6190 InitModeALTERA InitModeINTEL |48||6189|-
6191 ImplementInRegisterMapALTERA ImplementInRegisterMapINTEL |61||6189|-
6247 ConditionalINTEL |60||6245|-
6442 CacheControlLoadINTEL |61,49||6441|-
6443 CacheControlStoreINTEL |61,50||6441|-
`],
['BuiltIn', false, `
0 Position |||1
1 PointSize |||1
3 ClipDistance |||32
4 CullDistance |||33
5 VertexId |||1
6 InstanceId |||1
7 PrimitiveId |||2,3,5340,4479,5266,5283
8 InvocationId |||2,3
9 Layer |||2,69,5254,5266,5283
10 ViewportIndex |||57,70,5254,5266,5283
11 TessLevelOuter |||3
12 TessLevelInner |||3
13 TessCoord |||3
14 PatchVertices |||3
15 FragCoord |||1
16 PointCoord |||1
17 FrontFacing |||1
18 SampleId |||35
19 SamplePosition |||35
20 SampleMask |||1
22 FragDepth |||1
23 HelperInvocation |||1
24 NumWorkgroups |
25 WorkgroupSize |
26 WorkgroupId |
27 LocalInvocationId |
28 GlobalInvocationId |
29 LocalInvocationIndex |
30 WorkDim |||6
31 GlobalSize |||6
32 EnqueuedWorkgroupSize |||6
33 GlobalOffset |||6
34 GlobalLinearId |||6
36 SubgroupSize |||6,61,4423
37 SubgroupMaxSize |||6
38 NumSubgroups |||6,61
39 NumEnqueuedSubgroups |||6
40 SubgroupId |||6,61
41 SubgroupLocalInvocationId |||6,61,4423
42 VertexIndex |||1
43 InstanceIndex |||1
4160 CoreIDARM |||4165
4161 CoreCountARM |||4165
4162 CoreMaxIDARM |||4165
4163 WarpIDARM |||4165
4164 WarpMaxIDARM |||4165
4416 SubgroupEqMask SubgroupEqMaskKHR |||4423,64|3|KHR_shader_ballot
4417 SubgroupGeMask SubgroupGeMaskKHR |||4423,64|3|KHR_shader_ballot
4418 SubgroupGtMask SubgroupGtMaskKHR |||4423,64|3|KHR_shader_ballot
4419 SubgroupLeMask SubgroupLeMaskKHR |||4423,64|3|KHR_shader_ballot
4420 SubgroupLtMask SubgroupLtMaskKHR |||4423,64|3|KHR_shader_ballot
4424 BaseVertex |||4427|3|KHR_shader_draw_parameters
4425 BaseInstance |||4427|3|KHR_shader_draw_parameters
4426 DrawIndex |||4427,5266,5283|3|KHR_shader_draw_parameters,NV_mesh_shader,EXT_mesh_shader
4432 PrimitiveShadingRateKHR |||4422|-|KHR_fragment_shading_rate
4438 DeviceIndex |||4437|3|KHR_device_group
4440 ViewIndex |||4439|3|KHR_multiview
4444 ShadingRateKHR |||4422|-|KHR_fragment_shading_rate
4492 TileOffsetQCOM |||4495|-
4493 TileDimensionQCOM |||4495|-
4494 TileApronSizeQCOM |||4495|-
4992 BaryCoordNoPerspAMD ||||-|AMD_shader_explicit_vertex_parameter
4993 BaryCoordNoPerspCentroidAMD ||||-|AMD_shader_explicit_vertex_parameter
4994 BaryCoordNoPerspSampleAMD ||||-|AMD_shader_explicit_vertex_parameter
4995 BaryCoordSmoothAMD ||||-|AMD_shader_explicit_vertex_parameter
4996 BaryCoordSmoothCentroidAMD ||||-|AMD_shader_explicit_vertex_parameter
4997 BaryCoordSmoothSampleAMD ||||-|AMD_shader_explicit_vertex_parameter
4998 BaryCoordPullModelAMD ||||-|AMD_shader_explicit_vertex_parameter
5014 FragStencilRefEXT |||5013|-|EXT_shader_stencil_export
5021 RemainingRecursionLevelsAMDX |||5067|-
5073 ShaderIndexAMDX |||5067|-
5122 SamplerHeapEXT |||5128|-
5123 ResourceHeapEXT |||5128|-
5253 ViewportMaskNV |||5255,5266|-|NV_viewport_array2,NV_mesh_shader
5257 SecondaryPositionNV |||5259|-|NV_stereo_view_rendering
5258 SecondaryViewportMaskNV |||5259|-|NV_stereo_view_rendering
5261 PositionPerViewNV |||5260,5266|-|NVX_multiview_per_view_attributes,NV_mesh_shader
5262 ViewportMaskPerViewNV |||5260,5266|-|NVX_multiview_per_view_attributes,NV_mesh_shader
5264 FullyCoveredEXT |||5265|-|EXT_fragment_fully_covered
5274 TaskCountNV |||5266|-|NV_mesh_shader
5275 PrimitiveCountNV |||5266|-|NV_mesh_shader
5276 PrimitiveIndicesNV |||5266|-|NV_mesh_shader
5277 ClipDistancePerViewNV |||5266|-|NV_mesh_shader
5278 CullDistancePerViewNV |||5266|-|NV_mesh_shader
5279 LayerPerViewNV |||5266|-|NV_mesh_shader
5280 MeshViewCountNV |||5266|-|NV_mesh_shader
5281 MeshViewIndicesNV |||5266|-|NV_mesh_shader
5286 BaryCoordKHR BaryCoordNV |||5284|-|NV_fragment_shader_barycentric,KHR_fragment_shader_barycentric
5287 BaryCoordNoPerspKHR BaryCoordNoPerspNV |||5284|-|NV_fragment_shader_barycentric,KHR_fragment_shader_barycentric
5292 FragSizeEXT FragmentSizeNV |||5291|-|EXT_fragment_invocation_density,NV_shading_rate
5293 FragInvocationCountEXT InvocationsPerPixelNV |||5291|-|EXT_fragment_invocation_density,NV_shading_rate
5294 PrimitivePointIndicesEXT |||5283|-|EXT_mesh_shader
5295 PrimitiveLineIndicesEXT |||5283|-|EXT_mesh_shader
5296 PrimitiveTriangleIndicesEXT |||5283|-|EXT_mesh_shader
5299 CullPrimitiveEXT |||5283|-|EXT_mesh_shader
5319 LaunchIdKHR LaunchIdNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5320 LaunchSizeKHR LaunchSizeNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5321 WorldRayOriginKHR WorldRayOriginNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5322 WorldRayDirectionKHR WorldRayDirectionNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5323 ObjectRayOriginKHR ObjectRayOriginNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5324 ObjectRayDirectionKHR ObjectRayDirectionNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5325 RayTminKHR RayTminNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5326 RayTmaxKHR RayTmaxNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5327 InstanceCustomIndexKHR InstanceCustomIndexNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5330 ObjectToWorldKHR ObjectToWorldNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5331 WorldToObjectKHR WorldToObjectNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5332 HitTNV |||5340|-|NV_ray_tracing
5333 HitKindKHR HitKindNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5334 CurrentRayTimeNV |||5341|-|NV_ray_tracing_motion_blur
5335 HitTriangleVertexPositionsKHR |||5336|-
5337 HitMicroTriangleVertexPositionsNV |||5409|-
5344 HitMicroTriangleVertexBarycentricsNV |||5409|-
5351 IncomingRayFlagsKHR IncomingRayFlagsNV |||5340,4479|-|NV_ray_tracing,KHR_ray_tracing
5352 RayGeometryIndexKHR |||4479|-|KHR_ray_tracing
5359 HitIsSphereNV |||5418|-|NV_linear_swept_spheres
5360 HitIsLSSNV |||5419|-|NV_linear_swept_spheres
5361 HitSpherePositionNV |||5418|-|NV_linear_swept_spheres
5374 WarpsPerSMNV |||5373|-|NV_shader_sm_builtins
5375 SMCountNV |||5373|-|NV_shader_sm_builtins
5376 WarpIDNV |||5373|-|NV_shader_sm_builtins
5377 SMIDNV |||5373|-|NV_shader_sm_builtins
5396 HitLSSPositionsNV |||5419|-|NV_linear_swept_spheres
5405 HitKindFrontFacingMicroTriangleNV |||5409|-
5406 HitKindBackFacingMicroTriangleNV |||5409|-
5420 HitSphereRadiusNV |||5418|-|NV_linear_swept_spheres
5421 HitLSSRadiiNV |||5419|-|NV_linear_swept_spheres
5436 ClusterIDNV |||5437|-|NV_cluster_acceleration_structure
6021 CullMaskKHR |||6020|-|KHR_ray_cull_mask
`],
['Scope', false, `
0 CrossDevice |
1 Device |
2 Workgroup |
3 Subgroup |
4 Invocation |
5 QueueFamily QueueFamilyKHR |||5345|5
6 ShaderCallKHR |||4479|-
`],
['GroupOperation', false, `
0 Reduce |||6,63,64
1 InclusiveScan |||6,63,64
2 ExclusiveScan |||6,63,64
3 ClusteredReduce |||67|3
6 PartitionedReduceEXT PartitionedReduceNV |||5297|-
7 PartitionedInclusiveScanEXT PartitionedInclusiveScanNV |||5297|-
8 PartitionedExclusiveScanEXT PartitionedExclusiveScanNV |||5297|-
`],
['KernelEnqueueFlags', false, `
0 NoWait |||6
1 WaitKernel |||6
2 WaitWorkGroup |||6
`],
['Capability', false, `
0 Matrix |
1 Shader |||0
2 Geometry |||1
3 Tessellation |||1
4 Addresses |
5 Linkage |
6 Kernel |
7 Vector16 |||6
8 Float16Buffer |||6
9 Float16 |
10 Float64 |
11 Int64 |
12 Int64Atomics |||11
13 ImageBasic |||6
14 ImageReadWrite |||13
15 ImageMipmap |||13
17 Pipes |||6
18 Groups |||||AMD_shader_ballot
19 DeviceEnqueue |||6
20 LiteralSampler |||6
21 AtomicStorage |||1
22 Int16 |
23 TessellationPointSize |||3
24 GeometryPointSize |||2
25 ImageGatherExtended |||1
27 StorageImageMultisample |||1
28 UniformBufferArrayDynamicIndexing |||1
29 SampledImageArrayDynamicIndexing |||1
30 StorageBufferArrayDynamicIndexing |||1
31 StorageImageArrayDynamicIndexing |||1
32 ClipDistance |||1
33 CullDistance |||1
34 ImageCubeArray |||45
35 SampleRateShading |||1
36 ImageRect |||37
37 SampledRect |||1
38 GenericPointer |||4
39 Int8 |
40 InputAttachment |||1
41 SparseResidency |||1
42 MinLod |||1
43 Sampled1D |
44 Image1D |||43
45 SampledCubeArray |||1
46 SampledBuffer |
47 ImageBuffer |||46
48 ImageMSArray |||1
49 StorageImageExtendedFormats |||1
50 ImageQuery |||1
51 DerivativeControl |||1
52 InterpolationFunction |||1
53 TransformFeedback |||1
54 GeometryStreams |||2
55 StorageImageReadWithoutFormat |||1
56 StorageImageWriteWithoutFormat |||1
57 MultiViewport |||2
58 SubgroupDispatch |||19|1
59 NamedBarrier |||6|1
60 PipeStorage |||17|1
61 GroupNonUniform ||||3
62 GroupNonUniformVote |||61|3
63 GroupNonUniformArithmetic |||61|3
64 GroupNonUniformBallot |||61|3
65 GroupNonUniformShuffle |||61|3
66 GroupNonUniformShuffleRelative |||61|3
67 GroupNonUniformClustered |||61|3
68 GroupNonUniformQuad |||61|3
69 ShaderLayer ||||5
70 ShaderViewportIndex ||||5
71 UniformDecoration ||||6
4165 CoreBuiltinsARM ||||-|ARM_core_builtins
4166 TileImageColorReadAccessEXT ||||-|EXT_shader_tile_image
4167 TileImageDepthReadAccessEXT ||||-|EXT_shader_tile_image
4168 TileImageStencilReadAccessEXT ||||-|EXT_shader_tile_image
4174 TensorsARM ||||-|ARM_tensors
4175 StorageTensorArrayDynamicIndexingARM ||||-|ARM_tensors
4176 StorageTensorArrayNonUniformIndexingARM ||||-|ARM_tensors
4191 GraphARM ||||-|ARM_graph
4201 CooperativeMatrixLayoutsARM ||||-|ARM_cooperative_matrix_layouts
4212 Float8EXT ||||-|EXT_float8
4213 Float8CooperativeMatrixEXT |||4212,6022|-|EXT_float8
4422 FragmentShadingRateKHR |||1|-|KHR_fragment_shading_rate
4423 SubgroupBallotKHR ||||-|KHR_shader_ballot
4427 DrawParameters |||1|3|KHR_shader_draw_parameters
4428 WorkgroupMemoryExplicitLayoutKHR |||1|-|KHR_workgroup_memory_explicit_layout
4429 WorkgroupMemoryExplicitLayout8BitAccessKHR |||4428|-|KHR_workgroup_memory_explicit_layout
4430 WorkgroupMemoryExplicitLayout16BitAccessKHR |||4428|-|KHR_workgroup_memory_explicit_layout
4431 SubgroupVoteKHR ||||-|KHR_subgroup_vote
4433 StorageBuffer16BitAccess StorageUniformBufferBlock16 ||||3|KHR_16bit_storage
4434 UniformAndStorageBuffer16BitAccess StorageUniform16 |||4433|3|KHR_16bit_storage
4435 StoragePushConstant16 ||||3|KHR_16bit_storage
4436 StorageInputOutput16 ||||3|KHR_16bit_storage
4437 DeviceGroup ||||3|KHR_device_group
4439 MultiView |||1|3|KHR_multiview
4441 VariablePointersStorageBuffer |||1|3|KHR_variable_pointers
4442 VariablePointers |||4441|3|KHR_variable_pointers
4445 AtomicStorageOps |||21|-|KHR_shader_atomic_counter_ops
4447 SampleMaskPostDepthCoverage ||||-|KHR_post_depth_coverage
4448 StorageBuffer8BitAccess ||||5|KHR_8bit_storage
4449 UniformAndStorageBuffer8BitAccess |||4448|5|KHR_8bit_storage
4450 StoragePushConstant8 ||||5|KHR_8bit_storage
4464 DenormPreserve ||||4|KHR_float_controls
4465 DenormFlushToZero ||||4|KHR_float_controls
4466 SignedZeroInfNanPreserve ||||4|KHR_float_controls
4467 RoundingModeRTE ||||4|KHR_float_controls
4468 RoundingModeRTZ ||||4|KHR_float_controls
4471 RayQueryProvisionalKHR |||1|-|KHR_ray_query
4472 RayQueryKHR |||1|-|KHR_ray_query
4473 UntypedPointersKHR ||||-|KHR_untyped_pointers
4478 RayTraversalPrimitiveCullingKHR |||4472,4479|-|KHR_ray_query,KHR_ray_tracing
4479 RayTracingKHR |||1|-|KHR_ray_tracing
4484 TextureSampleWeightedQCOM ||||-|QCOM_image_processing
4485 TextureBoxFilterQCOM ||||-|QCOM_image_processing
4486 TextureBlockMatchQCOM ||||-|QCOM_image_processing
4495 TileShadingQCOM |||1|-|QCOM_tile_shading
4496 CooperativeMatrixConversionQCOM |||6022|-|QCOM_cooperative_matrix_conversion
4498 TextureBlockMatch2QCOM ||||-|QCOM_image_processing2
5008 Float16ImageAMD |||1|-|AMD_gpu_shader_half_float_fetch
5009 ImageGatherBiasLodAMD |||1|-|AMD_texture_gather_bias_lod
5010 FragmentMaskAMD |||1|-|AMD_shader_fragment_mask
5013 StencilExportEXT |||1|-|EXT_shader_stencil_export
5015 ImageReadWriteLodAMD |||1|-|AMD_shader_image_load_store_lod
5016 Int64ImageEXT |||1|-|EXT_shader_image_int64
5055 ShaderClockKHR ||||-|KHR_shader_clock
5067 ShaderEnqueueAMDX |||1|-|AMDX_shader_enqueue
5087 QuadControlKHR ||||-|KHR_quad_control
5112 Int4TypeINTEL ||||-|INTEL_int4
5114 Int4CooperativeMatrixINTEL |||5112,6022|-|INTEL_int4
5116 BFloat16TypeKHR ||||-|KHR_bfloat16
5117 BFloat16DotProductKHR |||5116|-|KHR_bfloat16
5118 BFloat16CooperativeMatrixKHR |||5116,6022|-|KHR_bfloat16
5120 AbortKHR ||||-|KHR_abort
5128 DescriptorHeapEXT |||4473|-|EXT_descriptor_heap
5146 ConstantDataKHR ||||-|KHR_constant_data
5156 PoisonFreezeKHR ||||-|KHR_poison_freeze
5249 SampleMaskOverrideCoverageNV |||35|-|NV_sample_mask_override_coverage
5251 GeometryShaderPassthroughNV |||2|-|NV_geometry_shader_passthrough
5254 ShaderViewportIndexLayerEXT ShaderViewportIndexLayerNV |||57|-|EXT_shader_viewport_index_layer,NV_viewport_array2
5255 ShaderViewportMaskNV |||5254|-|NV_viewport_array2
5259 ShaderStereoViewNV |||5255|-|NV_stereo_view_rendering
5260 PerViewAttributesNV |||4439|-|NVX_multiview_per_view_attributes
5265 FragmentFullyCoveredEXT |||1|-|EXT_fragment_fully_covered
5266 MeshShadingNV |||1|-|NV_mesh_shader
5282 ImageFootprintNV ||||-|NV_shader_image_footprint
5283 MeshShadingEXT |||1|-|EXT_mesh_shader
5284 FragmentBarycentricKHR FragmentBarycentricNV ||||-|NV_fragment_shader_barycentric,KHR_fragment_shader_barycentric
5288 ComputeDerivativeGroupQuadsKHR ComputeDerivativeGroupQuadsNV |||1|-|NV_compute_shader_derivatives,KHR_compute_shader_derivatives
5291 FragmentDensityEXT ShadingRateNV |||1|-|EXT_fragment_invocation_density,NV_shading_rate
5297 GroupNonUniformPartitionedEXT GroupNonUniformPartitionedNV ||||-|NV_shader_subgroup_partitioned,EXT_shader_subgroup_partitioned
5301 ShaderNonUniform ShaderNonUniformEXT |||1|5|EXT_descriptor_indexing
5302 RuntimeDescriptorArray RuntimeDescriptorArrayEXT |||1|5|EXT_descriptor_indexing
5303 InputAttachmentArrayDynamicIndexing InputAttachmentArrayDynamicIndexingEXT |||40|5|EXT_descriptor_indexing
5304 UniformTexelBufferArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexingEXT |||46|5|EXT_descriptor_indexing
5305 StorageTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexingEXT |||47|5|EXT_descriptor_indexing
5306 UniformBufferArrayNonUniformIndexing UniformBufferArrayNonUniformIndexingEXT |||5301|5|EXT_descriptor_indexing
5307 SampledImageArrayNonUniformIndexing SampledImageArrayNonUniformIndexingEXT |||5301|5|EXT_descriptor_indexing
5308 StorageBufferArrayNonUniformIndexing StorageBufferArrayNonUniformIndexingEXT |||5301|5|EXT_descriptor_indexing
5309 StorageImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexingEXT |||5301|5|EXT_descriptor_indexing
5310 InputAttachmentArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexingEXT |||40,5301|5|EXT_descriptor_indexing
5311 UniformTexelBufferArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexingEXT |||46,5301|5|EXT_descriptor_indexing
5312 StorageTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexingEXT |||47,5301|5|EXT_descriptor_indexing
5336 RayTracingPositionFetchKHR |||1|-|KHR_ray_tracing_position_fetch
5340 RayTracingNV |||1|-|NV_ray_tracing
5341 RayTracingMotionBlurNV |||1|-|NV_ray_tracing_motion_blur
5345 VulkanMemoryModel VulkanMemoryModelKHR ||||5|KHR_vulkan_memory_model
5346 VulkanMemoryModelDeviceScope VulkanMemoryModelDeviceScopeKHR ||||5|KHR_vulkan_memory_model
5347 PhysicalStorageBufferAddresses PhysicalStorageBufferAddressesEXT |||1|5|EXT_physical_storage_buffer,KHR_physical_storage_buffer
5350 ComputeDerivativeGroupLinearKHR ComputeDerivativeGroupLinearNV |||1|-|NV_compute_shader_derivatives,KHR_compute_shader_derivatives
5353 RayTracingProvisionalKHR |||1|-|KHR_ray_tracing
5357 CooperativeMatrixNV |||1|-|NV_cooperative_matrix
5363 FragmentShaderSampleInterlockEXT |||1|-|EXT_fragment_shader_interlock
5372 FragmentShaderShadingRateInterlockEXT |||1|-|EXT_fragment_shader_interlock
5373 ShaderSMBuiltinsNV |||1|-|NV_shader_sm_builtins
5378 FragmentShaderPixelInterlockEXT |||1|-|EXT_fragment_shader_interlock
5379 DemoteToHelperInvocation DemoteToHelperInvocationEXT |||1|6|EXT_demote_to_helper_invocation
5380 DisplacementMicromapNV |||1|-|NV_displacement_micromap
5381 RayTracingOpacityMicromapEXT |||1|-|EXT_opacity_micromap
5383 ShaderInvocationReorderNV |||4479|-|NV_shader_invocation_reorder
5388 ShaderInvocationReorderEXT |||4479|-|EXT_shader_invocation_reorder
5390 BindlessTextureNV ||||-|NV_bindless_texture
5391 RayQueryPositionFetchKHR |||1|-|KHR_ray_tracing_position_fetch
5394 CooperativeVectorNV ||||-|NV_cooperative_vector
5404 AtomicFloat16VectorNV ||||-|NV_shader_atomic_fp16_vector
5409 RayTracingDisplacementMicromapNV |||4479|-|NV_displacement_micromap
5414 RawAccessChainsNV ||||-|NV_raw_access_chains
5418 RayTracingSpheresGeometryNV ||||-|NV_linear_swept_spheres
5419 RayTracingLinearSweptSpheresGeometryNV ||||-|NV_linear_swept_spheres
5423 PushConstantBanksNV |||1|-|NV_push_constant_bank
5425 LongVectorEXT ||||-|EXT_long_vector
5426 Shader64BitIndexingEXT ||||-|EXT_shader_64bit_indexing
5430 CooperativeMatrixReductionsNV ||||-|NV_cooperative_matrix2
5431 CooperativeMatrixConversionsNV ||||-|NV_cooperative_matrix2
5432 CooperativeMatrixPerElementOperationsNV ||||-|NV_cooperative_matrix2
5433 CooperativeMatrixTensorAddressingNV ||||-|NV_cooperative_matrix2
5434 CooperativeMatrixBlockLoadsNV ||||-|NV_cooperative_matrix2
5435 CooperativeVectorTrainingNV ||||-|NV_cooperative_vector
5437 RayTracingClusterAccelerationStructureNV |||4479|-|NV_cluster_acceleration_structure
5439 TensorAddressingNV ||||-|NV_tensor_addressing
5568 SubgroupShuffleINTEL ||||-|INTEL_subgroups
5569 SubgroupBufferBlockIOINTEL ||||-|INTEL_subgroups
5570 SubgroupImageBlockIOINTEL ||||-|INTEL_subgroups
5579 SubgroupImageMediaBlockIOINTEL ||||-|INTEL_media_block_io
5582 RoundToInfinityINTEL ||||-|INTEL_float_controls2
5583 FloatingPointModeINTEL ||||-|INTEL_float_controls2
5584 IntegerFunctions2INTEL ||||-|INTEL_shader_integer_functions2
5603 FunctionPointersINTEL ||||-|INTEL_function_pointers
5604 IndirectReferencesINTEL ||||-|INTEL_function_pointers
5606 AsmINTEL ||||-|INTEL_inline_assembly
5612 AtomicFloat32MinMaxEXT ||||-|EXT_shader_atomic_float_min_max
5613 AtomicFloat64MinMaxEXT ||||-|EXT_shader_atomic_float_min_max
5616 AtomicFloat16MinMaxEXT ||||-|EXT_shader_atomic_float_min_max
5617 VectorComputeINTEL |||5619|-|INTEL_vector_compute
5619 VectorAnyINTEL ||||-|INTEL_vector_compute
5629 ExpectAssumeKHR ||||-|KHR_expect_assume
5696 SubgroupAvcMotionEstimationINTEL ||||-|INTEL_device_side_avc_motion_estimation
5697 SubgroupAvcMotionEstimationIntraINTEL ||||-|INTEL_device_side_avc_motion_estimation
5698 SubgroupAvcMotionEstimationChromaINTEL ||||-|INTEL_device_side_avc_motion_estimation
5817 VariableLengthArrayINTEL ||||-|INTEL_variable_length_array
5821 FunctionFloatControlINTEL ||||-|INTEL_float_controls2
5824 FPGAMemoryAttributesALTERA FPGAMemoryAttributesINTEL ||||-|ALTERA_fpga_memory_attributes,INTEL_fpga_memory_attributes
5837 FPFastMathModeINTEL |||6|-|INTEL_fp_fast_math_mode
5844 ArbitraryPrecisionIntegersALTERA ArbitraryPrecisionIntegersINTEL ||||-|ALTERA_arbitrary_precision_integers,INTEL_arbitrary_precision_integers
5845 ArbitraryPrecisionFloatingPointALTERA ArbitraryPrecisionFloatingPointINTEL ||||-|ALTERA_arbitrary_precision_floating_point,INTEL_arbitrary_precision_floating_point
5886 UnstructuredLoopControlsINTEL ||||-|INTEL_unstructured_loop_controls
5888 FPGALoopControlsALTERA FPGALoopControlsINTEL ||||-|ALTERA_fpga_loop_controls,INTEL_fpga_loop_controls
5892 KernelAttributesINTEL ||||-|INTEL_kernel_attributes
5897 FPGAKernelAttributesINTEL ||||-|INTEL_kernel_attributes
5898 FPGAMemoryAccessesALTERA FPGAMemoryAccessesINTEL ||||-|ALTERA_fpga_memory_accesses,INTEL_fpga_memory_accesses
5904 FPGAClusterAttributesALTERA FPGAClusterAttributesINTEL ||||-|ALTERA_fpga_cluster_attributes,INTEL_fpga_cluster_attributes
5906 LoopFuseALTERA LoopFuseINTEL ||||-|ALTERA_loop_fuse,INTEL_loop_fuse
5908 FPGADSPControlALTERA FPGADSPControlINTEL ||||-|ALTERA_fpga_dsp_control,INTEL_fpga_dsp_control
5910 MemoryAccessAliasingINTEL ||||-|INTEL_memory_access_aliasing
5916 FPGAInvocationPipeliningAttributesALTERA FPGAInvocationPipeliningAttributesINTEL ||||-|ALTERA_fpga_invocation_pipelining_attributes,INTEL_fpga_invocation_pipelining_attributes
5920 FPGABufferLocationALTERA FPGABufferLocationINTEL ||||-|ALTERA_fpga_buffer_location,INTEL_fpga_buffer_location
5922 ArbitraryPrecisionFixedPointALTERA ArbitraryPrecisionFixedPointINTEL ||||-|ALTERA_arbitrary_precision_fixed_point,INTEL_arbitrary_precision_fixed_point
5935 USMStorageClassesALTERA USMStorageClassesINTEL ||||-|ALTERA_usm_storage_classes,INTEL_usm_storage_classes
5939 RuntimeAlignedAttributeALTERA RuntimeAlignedAttributeINTEL ||||-|ALTERA_runtime_aligned,INTEL_runtime_aligned
5943 IOPipesALTERA IOPipesINTEL ||||-|ALTERA_io_pipes,INTEL_io_pipes
5945 BlockingPipesALTERA BlockingPipesINTEL ||||-|ALTERA_blocking_pipes,INTEL_blocking_pipes
5948 FPGARegALTERA FPGARegINTEL ||||-|ALTERA_fpga_reg,INTEL_fpga_reg
6016 DotProductInputAll DotProductInputAllKHR ||||6|KHR_integer_dot_product
6017 DotProductInput4x8Bit DotProductInput4x8BitKHR |||39|6|KHR_integer_dot_product
6018 DotProductInput4x8BitPacked DotProductInput4x8BitPackedKHR ||||6|KHR_integer_dot_product
6019 DotProduct DotProductKHR ||||6|KHR_integer_dot_product
6020 RayCullMaskKHR ||||-|KHR_ray_cull_mask
6022 CooperativeMatrixKHR ||||-|KHR_cooperative_matrix
6024 ReplicatedCompositesEXT ||||-|EXT_replicated_composites
6025 BitInstructions ||||-|KHR_bit_instructions
6026 GroupNonUniformRotateKHR |||61|-|KHR_subgroup_rotate
6029 FloatControls2 ||||-|KHR_float_controls2
6030 FMAKHR ||||-|KHR_fma
6033 AtomicFloat32AddEXT ||||-|EXT_shader_atomic_float_add
6034 AtomicFloat64AddEXT ||||-|EXT_shader_atomic_float_add
6089 LongCompositesINTEL ||||-|INTEL_long_composites
6094 OptNoneEXT OptNoneINTEL ||||-|EXT_optnone,INTEL_optnone
6095 AtomicFloat16AddEXT ||||-|EXT_shader_atomic_float16_add
6114 DebugInfoModuleINTEL ||||-|INTEL_debug_module
6115 BFloat16ConversionINTEL ||||-|INTEL_bfloat16_conversion
6141 SplitBarrierINTEL ||||-|INTEL_split_barrier
6144 ArithmeticFenceEXT ||||-|EXT_arithmetic_fence
6150 FPGAClusterAttributesV2ALTERA FPGAClusterAttributesV2INTEL |||5904|-|ALTERA_fpga_cluster_attributes,INTEL_fpga_cluster_attributes
6161 FPGAKernelAttributesv2INTEL |||5897|-|INTEL_kernel_attributes
6162 TaskSequenceALTERA TaskSequenceINTEL ||||-|ALTERA_task_sequence,INTEL_task_sequence
6169 FPMaxErrorINTEL ||||-|INTEL_fp_max_error
6171 FPGALatencyControlALTERA FPGALatencyControlINTEL ||||-|ALTERA_fpga_latency_control,INTEL_fpga_latency_control
6174 FPGAArgumentInterfacesALTERA FPGAArgumentInterfacesINTEL ||||-|ALTERA_fpga_argument_interfaces,INTEL_fpga_argument_interfaces
6187 GlobalVariableHostAccessINTEL ||||-|INTEL_global_variable_host_access
6189 GlobalVariableFPGADecorationsALTERA GlobalVariableFPGADecorationsINTEL ||||-|ALTERA_global_variable_fpga_decorations,INTEL_global_variable_fpga_decorations
6220 SubgroupBufferPrefetchINTEL ||||-|INTEL_subgroup_buffer_prefetch
6228 Subgroup2DBlockIOINTEL ||||-|INTEL_2d_block_io
6229 Subgroup2DBlockTransformINTEL |||6228|-|INTEL_2d_block_io
6230 Subgroup2DBlockTransposeINTEL |||6228|-|INTEL_2d_block_io
6236 SubgroupMatrixMultiplyAccumulateINTEL ||||-|INTEL_subgroup_matrix_multiply_accumulate
6241 TernaryBitwiseFunctionINTEL ||||-|INTEL_ternary_bitwise_function
6243 UntypedVariableLengthArrayINTEL |||5817,4473|-|INTEL_variable_length_array
6245 SpecConditionalINTEL ||||-|INTEL_function_variants
6246 FunctionVariantsINTEL |||6245|-|INTEL_function_variants
6400 GroupUniformArithmeticKHR ||||-|KHR_uniform_group_instructions
6425 TensorFloat32RoundingINTEL ||||-|INTEL_tensor_float32_conversion
6427 MaskedGatherScatterINTEL ||||-|INTEL_masked_gather_scatter
6441 CacheControlsINTEL ||||-|INTEL_cache_controls
6460 RegisterLimitsINTEL ||||-|INTEL_maximum_registers
6528 BindlessImagesINTEL ||||-|INTEL_bindless_images
6912 DotProductFloat16AccFloat32VALVE |||9|-|VALVE_mixed_float_dot_product
6913 DotProductFloat16AccFloat16VALVE |||9|-|VALVE_mixed_float_dot_product
6914 DotProductBFloat16AccVALVE |||5116|-|VALVE_mixed_float_dot_product
6915 DotProductFloat8AccFloat32VALVE |||4212|-|VALVE_mixed_float_dot_product
`],
['RayQueryIntersection', false, `
0 RayQueryCandidateIntersectionKHR |||4472|-
1 RayQueryCommittedIntersectionKHR |||4472|-
`],
['RayQueryCommittedIntersectionType', false, `
0 RayQueryCommittedIntersectionNoneKHR |||4472|-
1 RayQueryCommittedIntersectionTriangleKHR |||4472|-
2 RayQueryCommittedIntersectionGeneratedKHR |||4472|-
`],
['RayQueryCandidateIntersectionType', false, `
0 RayQueryCandidateIntersectionTriangleKHR |||4472|-
1 RayQueryCandidateIntersectionAABBKHR |||4472|-
`],
['PackedVectorFormat', false, `
0 PackedVectorFormat4x8Bit PackedVectorFormat4x8BitKHR ||||6|KHR_integer_dot_product
`],
['CooperativeMatrixOperands', true, `
0 NoneKHR ||||-
1 MatrixASignedComponentsKHR ||||-
2 MatrixBSignedComponentsKHR ||||-
4 MatrixCSignedComponentsKHR ||||-
8 MatrixResultSignedComponentsKHR ||||-
16 SaturatingAccumulationKHR ||||-
`],
['CooperativeMatrixLayout', false, `
0 RowMajorKHR ||||-
1 ColumnMajorKHR ||||-
4202 RowBlockedInterleavedARM |||4201|-
4203 ColumnBlockedInterleavedARM |||4201|-
`],
['CooperativeMatrixUse', false, `
0 MatrixAKHR ||||-
1 MatrixBKHR ||||-
2 MatrixAccumulatorKHR ||||-
`],
['CooperativeMatrixReduce', true, `
1 Row ||||-
2 Column ||||-
4 2x2 ||||-
`],
['TensorClampMode', false, `
0 Undefined ||||-
1 Constant ||||-
2 ClampToEdge ||||-
3 Repeat ||||-
4 RepeatMirrored ||||-
`],
['TensorAddressingOperands', true, `
0 None ||||-
1 TensorView |60||5433|-
2 DecodeFunc |60||5434|-
`],
['InitializationModeQualifier', false, `
0 InitOnDeviceReprogramALTERA InitOnDeviceReprogramINTEL |||6189|-
1 InitOnDeviceResetALTERA InitOnDeviceResetINTEL |||6189|-
`],
['LoadCacheControl', false, `
0 UncachedINTEL |||6441|-
1 CachedINTEL |||6441|-
2 StreamingINTEL |||6441|-
3 InvalidateAfterReadINTEL |||6441|-
4 ConstCachedINTEL |||6441|-
`],
['StoreCacheControl', false, `
0 UncachedINTEL |||6441|-
1 WriteThroughINTEL |||6441|-
2 WriteBackINTEL |||6441|-
3 StreamingINTEL |||6441|-
`],
['NamedMaximumNumberOfRegisters', false, `
0 AutoINTEL |||6460|-
`],
['MatrixMultiplyAccumulateOperands', true, `
0 None ||||-
1 MatrixASignedComponentsINTEL ||||-
2 MatrixBSignedComponentsINTEL ||||-
4 MatrixCBFloat16INTEL ||||-
8 MatrixResultBFloat16INTEL ||||-
16 MatrixAPackedInt8INTEL ||||-
32 MatrixBPackedInt8INTEL ||||-
64 MatrixAPackedInt4INTEL ||||-
128 MatrixBPackedInt4INTEL ||||-
256 MatrixATF32INTEL ||||-
512 MatrixBTF32INTEL ||||-
1024 MatrixAPackedFloat16INTEL ||||-
2048 MatrixBPackedFloat16INTEL ||||-
4096 MatrixAPackedBFloat16INTEL ||||-
8192 MatrixBPackedBFloat16INTEL ||||-
`],
['FPEncoding', false, `
0 BFloat16KHR |||5116|-
4214 Float8E4M3EXT |||4212|-
4215 Float8E5M2EXT |||4212|-
`],
['CooperativeVectorMatrixLayout', false, `
0 RowMajorNV ||||-
1 ColumnMajorNV ||||-
2 InferencingOptimalNV ||||-
3 TrainingOptimalNV ||||-
`],
['ComponentType', false, `
0 Float16NV ||||-
1 Float32NV ||||-
2 Float64NV ||||-
3 SignedInt8NV ||||-
4 SignedInt16NV ||||-
5 SignedInt32NV ||||-
6 SignedInt64NV ||||-
7 UnsignedInt8NV ||||-
8 UnsignedInt16NV ||||-
9 UnsignedInt32NV ||||-
10 UnsignedInt64NV ||||-
1000491000 SignedInt8PackedNV ||||-
1000491001 UnsignedInt8PackedNV ||||-
1000491002 FloatE4M3NV ||||-
1000491003 FloatE5M2NV ||||-
`],
['IdResultType', false, ''],
['IdResult', false, ''],
['IdMemorySemantics', false, ''],
['IdScope', false, ''],
['IdRef', false, ''],
['LiteralInteger', false, ''],
['LiteralString', false, ''],
['LiteralFloat', false, ''],
['LiteralContextDependentNumber', false, ''],
['LiteralExtInstInteger', false, ''],
['LiteralSpecConstantOpInteger', false, ''],
['PairLiteralIntegerIdRef', false, ''],
['PairIdRefLiteralInteger', false, ''],
['PairIdRefIdRef', false, ''],
['TensorOperands', true, `
0 NoneARM |||4174|-
1 NontemporalARM |||4174|-
2 OutOfBoundsValueARM |60||4174|-
4 MakeElementAvailableARM |60||4174|-
8 MakeElementVisibleARM |60||4174|-
16 NonPrivateElementARM |||4174|-
`]
];

export const OPENCL_STD_ROWS: string = `
0 acos |60
1 acosh |60
2 acospi |60
3 asin |60
4 asinh |60
5 asinpi |60
6 atan |60
7 atan2 |60,60
8 atanh |60
9 atanpi |60
10 atan2pi |60,60
11 cbrt |60
12 ceil |60
13 copysign |60,60
14 cos |60
15 cosh |60
16 cospi |60
17 erfc |60
18 erf |60
19 exp |60
20 exp2 |60
21 exp10 |60
22 expm1 |60
23 fabs |60
24 fdim |60,60
25 floor |60
26 fma |60,60,60
27 fmax |60,60
28 fmin |60,60
29 fmod |60,60
30 fract |60,60
31 frexp |60,60
32 hypot |60,60
33 ilogb |60
34 ldexp |60,60
35 lgamma |60
36 lgamma_r |60,60
37 log |60
38 log2 |60
39 log10 |60
40 log1p |60
41 logb |60
42 mad |60,60,60
43 maxmag |60,60
44 minmag |60,60
45 modf |60,60
46 nan |60
47 nextafter |60,60
48 pow |60,60
49 pown |60,60
50 powr |60,60
51 remainder |60,60
52 remquo |60,60,60
53 rint |60
54 rootn |60,60
55 round |60
56 rsqrt |60
57 sin |60
58 sincos |60,60
59 sinh |60
60 sinpi |60
61 sqrt |60
62 tan |60
63 tanh |60
64 tanpi |60
65 tgamma |60
66 trunc |60
67 half_cos |60
68 half_divide |60,60
69 half_exp |60
70 half_exp2 |60
71 half_exp10 |60
72 half_log |60
73 half_log2 |60
74 half_log10 |60
75 half_powr |60,60
76 half_recip |60
77 half_rsqrt |60
78 half_sin |60
79 half_sqrt |60
80 half_tan |60
81 native_cos |60
82 native_divide |60,60
83 native_exp |60
84 native_exp2 |60
85 native_exp10 |60
86 native_log |60
87 native_log2 |60
88 native_log10 |60
89 native_powr |60,60
90 native_recip |60
91 native_rsqrt |60
92 native_sin |60
93 native_sqrt |60
94 native_tan |60
95 fclamp |60,60,60
96 degrees |60
97 fmax_common |60,60
98 fmin_common |60,60
99 mix |60,60,60
100 radians |60
101 step |60,60
102 smoothstep |60,60,60
103 sign |60
104 cross |60,60
105 distance |60,60
106 length |60
107 normalize |60
108 fast_distance |60,60
109 fast_length |60
110 fast_normalize |60
141 s_abs |60
142 s_abs_diff |60,60
143 s_add_sat |60,60
144 u_add_sat |60,60
145 s_hadd |60,60
146 u_hadd |60,60
147 s_rhadd |60,60
148 u_rhadd |60,60
149 s_clamp |60,60,60
150 u_clamp |60,60,60
151 clz |60
152 ctz |60
153 s_mad_hi |60,60,60
154 u_mad_sat |60,60,60
155 s_mad_sat |60,60,60
156 s_max |60,60
157 u_max |60,60
158 s_min |60,60
159 u_min |60,60
160 s_mul_hi |60,60
161 rotate |60,60
162 s_sub_sat |60,60
163 u_sub_sat |60,60
164 u_upsample |60,60
165 s_upsample |60,60
166 popcount |60
167 s_mad24 |60,60,60
168 u_mad24 |60,60,60
169 s_mul24 |60,60
170 u_mul24 |60,60
171 vloadn |60,60,61
172 vstoren |60,60,60
173 vload_half |60,60
174 vload_halfn |60,60,61
175 vstore_half |60,60,60
176 vstore_half_r |60,60,60,23
177 vstore_halfn |60,60,60
178 vstore_halfn_r |60,60,60,23
179 vloada_halfn |60,60,61
180 vstorea_halfn |60,60,60
181 vstorea_halfn_r |60,60,60,23
182 shuffle |60,60
183 shuffle2 |60,60,60
184 printf |60,60*
185 prefetch |60,60
186 bitselect |60,60,60
187 select |60,60,60
201 u_abs |60
202 u_abs_diff |60,60
203 u_mul_hi |60,60
204 u_mad_hi |60,60,60
`;

export const GLSL_STD_ROWS: string = `
1 Round |60
2 RoundEven |60
3 Trunc |60
4 FAbs |60
5 SAbs |60
6 FSign |60
7 SSign |60
8 Floor |60
9 Ceil |60
10 Fract |60
11 Radians |60
12 Degrees |60
13 Sin |60
14 Cos |60
15 Tan |60
16 Asin |60
17 Acos |60
18 Atan |60
19 Sinh |60
20 Cosh |60
21 Tanh |60
22 Asinh |60
23 Acosh |60
24 Atanh |60
25 Atan2 |60,60
26 Pow |60,60
27 Exp |60
28 Log |60
29 Exp2 |60
30 Log2 |60
31 Sqrt |60
32 InverseSqrt |60
33 Determinant |60
34 MatrixInverse |60
35 Modf |60,60
36 ModfStruct |60
37 FMin |60,60
38 UMin |60,60
39 SMin |60,60
40 FMax |60,60
41 UMax |60,60
42 SMax |60,60
43 FClamp |60,60,60
44 UClamp |60,60,60
45 SClamp |60,60,60
46 FMix |60,60,60
47 IMix |60,60,60
48 Step |60,60
49 SmoothStep |60,60,60
50 Fma |60,60,60
51 Frexp |60,60
52 FrexpStruct |60
53 Ldexp |60,60
54 PackSnorm4x8 |60
55 PackUnorm4x8 |60
56 PackSnorm2x16 |60
57 PackUnorm2x16 |60
58 PackHalf2x16 |60
59 PackDouble2x32 |60||10
60 UnpackSnorm2x16 |60
61 UnpackUnorm2x16 |60
62 UnpackHalf2x16 |60
63 UnpackSnorm4x8 |60
64 UnpackUnorm4x8 |60
65 UnpackDouble2x32 |60||10
66 Length |60
67 Distance |60,60
68 Cross |60,60
69 Normalize |60
70 FaceForward |60,60,60
71 Reflect |60,60
72 Refract |60,60,60
73 FindILsb |60
74 FindSMsb |60
75 FindUMsb |60
76 InterpolateAtCentroid |60||52
77 InterpolateAtSample |60,60||52
78 InterpolateAtOffset |60,60||52
79 NMin |60,60
80 NMax |60,60
81 NClamp |60,60,60
`;

export const EXTENSION_NAMES: string = `SPV_ALTERA_arbitrary_precision_fixed_point
SPV_ALTERA_arbitrary_precision_floating_point
SPV_ALTERA_arbitrary_precision_integers
SPV_ALTERA_blocking_pipes
SPV_ALTERA_fpga_argument_interfaces
SPV_ALTERA_fpga_buffer_location
SPV_ALTERA_fpga_cluster_attributes
SPV_ALTERA_fpga_dsp_control
SPV_ALTERA_fpga_invocation_pipelining_attributes
SPV_ALTERA_fpga_latency_control
SPV_ALTERA_fpga_loop_controls
SPV_ALTERA_fpga_memory_accesses
SPV_ALTERA_fpga_memory_attributes
SPV_ALTERA_fpga_reg
SPV_ALTERA_global_variable_fpga_decorations
SPV_ALTERA_io_pipes
SPV_ALTERA_loop_fuse
SPV_ALTERA_runtime_aligned
SPV_ALTERA_task_sequence
SPV_ALTERA_usm_storage_classes
SPV_AMDX_shader_enqueue
SPV_AMD_gpu_shader_half_float_fetch
SPV_AMD_shader_ballot
SPV_AMD_shader_early_and_late_fragment_tests
SPV_AMD_shader_explicit_vertex_parameter
SPV_AMD_shader_fragment_mask
SPV_AMD_shader_image_load_store_lod
SPV_AMD_texture_gather_bias_lod
SPV_ARM_cooperative_matrix_layouts
SPV_ARM_core_builtins
SPV_ARM_graph
SPV_ARM_tensors
SPV_EXT_arithmetic_fence
SPV_EXT_demote_to_helper_invocation
SPV_EXT_descriptor_heap
SPV_EXT_descriptor_indexing
SPV_EXT_float8
SPV_EXT_fragment_fully_covered
SPV_EXT_fragment_invocation_density
SPV_EXT_fragment_shader_interlock
SPV_EXT_long_vector
SPV_EXT_mesh_shader
SPV_EXT_opacity_micromap
SPV_EXT_optnone
SPV_EXT_physical_storage_buffer
SPV_EXT_replicated_composites
SPV_EXT_shader_64bit_indexing
SPV_EXT_shader_atomic_float16_add
SPV_EXT_shader_atomic_float_add
SPV_EXT_shader_atomic_float_min_max
SPV_EXT_shader_image_int64
SPV_EXT_shader_invocation_reorder
SPV_EXT_shader_stencil_export
SPV_EXT_shader_subgroup_partitioned
SPV_EXT_shader_tile_image
SPV_EXT_shader_viewport_index_layer
SPV_GOOGLE_decorate_string
SPV_GOOGLE_hlsl_functionality1
SPV_GOOGLE_user_type
SPV_INTEL_2d_block_io
SPV_INTEL_arbitrary_precision_fixed_point
SPV_INTEL_arbitrary_precision_floating_point
SPV_INTEL_arbitrary_precision_integers
SPV_INTEL_bfloat16_conversion
SPV_INTEL_bindless_images
SPV_INTEL_blocking_pipes
SPV_INTEL_cache_controls
SPV_INTEL_debug_module
SPV_INTEL_device_side_avc_motion_estimation
SPV_INTEL_float_controls2
SPV_INTEL_fp_fast_math_mode
SPV_INTEL_fp_max_error
SPV_INTEL_fpga_argument_interfaces
SPV_INTEL_fpga_buffer_location
SPV_INTEL_fpga_cluster_attributes
SPV_INTEL_fpga_dsp_control
SPV_INTEL_fpga_invocation_pipelining_attributes
SPV_INTEL_fpga_latency_control
SPV_INTEL_fpga_loop_controls
SPV_INTEL_fpga_memory_accesses
SPV_INTEL_fpga_memory_attributes
SPV_INTEL_fpga_reg
SPV_INTEL_function_pointers
SPV_INTEL_function_variants
SPV_INTEL_global_variable_fpga_decorations
SPV_INTEL_global_variable_host_access
SPV_INTEL_inline_assembly
SPV_INTEL_int4
SPV_INTEL_io_pipes
SPV_INTEL_kernel_attributes
SPV_INTEL_long_composites
SPV_INTEL_loop_fuse
SPV_INTEL_masked_gather_scatter
SPV_INTEL_maximum_registers
SPV_INTEL_media_block_io
SPV_INTEL_memory_access_aliasing
SPV_INTEL_optnone
SPV_INTEL_runtime_aligned
SPV_INTEL_shader_integer_functions2
SPV_INTEL_split_barrier
SPV_INTEL_subgroup_buffer_prefetch
SPV_INTEL_subgroup_matrix_multiply_accumulate
SPV_INTEL_subgroups
SPV_INTEL_task_sequence
SPV_INTEL_tensor_float32_conversion
SPV_INTEL_ternary_bitwise_function
SPV_INTEL_unstructured_loop_controls
SPV_INTEL_usm_storage_classes
SPV_INTEL_variable_length_array
SPV_INTEL_vector_compute
SPV_KHR_16bit_storage
SPV_KHR_8bit_storage
SPV_KHR_abort
SPV_KHR_bfloat16
SPV_KHR_bit_instructions
SPV_KHR_compute_shader_derivatives
SPV_KHR_constant_data
SPV_KHR_cooperative_matrix
SPV_KHR_device_group
SPV_KHR_expect_assume
SPV_KHR_float_controls
SPV_KHR_float_controls2
SPV_KHR_fma
SPV_KHR_fragment_shader_barycentric
SPV_KHR_fragment_shading_rate
SPV_KHR_integer_dot_product
SPV_KHR_linkonce_odr
SPV_KHR_maximal_reconvergence
SPV_KHR_multiview
SPV_KHR_no_integer_wrap_decoration
SPV_KHR_physical_storage_buffer
SPV_KHR_poison_freeze
SPV_KHR_post_depth_coverage
SPV_KHR_quad_control
SPV_KHR_ray_cull_mask
SPV_KHR_ray_query
SPV_KHR_ray_tracing
SPV_KHR_ray_tracing_position_fetch
SPV_KHR_relaxed_extended_instruction
SPV_KHR_shader_atomic_counter_ops
SPV_KHR_shader_ballot
SPV_KHR_shader_clock
SPV_KHR_shader_draw_parameters
SPV_KHR_storage_buffer_storage_class
SPV_KHR_subgroup_rotate
SPV_KHR_subgroup_uniform_control_flow
SPV_KHR_subgroup_vote
SPV_KHR_terminate_invocation
SPV_KHR_uniform_group_instructions
SPV_KHR_untyped_pointers
SPV_KHR_variable_pointers
SPV_KHR_vulkan_memory_model
SPV_KHR_workgroup_memory_explicit_layout
SPV_NVX_multiview_per_view_attributes
SPV_NV_bindless_texture
SPV_NV_cluster_acceleration_structure
SPV_NV_compute_shader_derivatives
SPV_NV_cooperative_matrix
SPV_NV_cooperative_matrix2
SPV_NV_cooperative_vector
SPV_NV_displacement_micromap
SPV_NV_fragment_shader_barycentric
SPV_NV_geometry_shader_passthrough
SPV_NV_linear_swept_spheres
SPV_NV_mesh_shader
SPV_NV_push_constant_bank
SPV_NV_raw_access_chains
SPV_NV_ray_tracing
SPV_NV_ray_tracing_motion_blur
SPV_NV_sample_mask_override_coverage
SPV_NV_shader_atomic_fp16_vector
SPV_NV_shader_image_footprint
SPV_NV_shader_invocation_reorder
SPV_NV_shader_sm_builtins
SPV_NV_shader_subgroup_partitioned
SPV_NV_shading_rate
SPV_NV_stereo_view_rendering
SPV_NV_tensor_addressing
SPV_NV_viewport_array2
SPV_QCOM_cooperative_matrix_conversion
SPV_QCOM_image_processing
SPV_QCOM_image_processing2
SPV_QCOM_tile_shading
SPV_VALVE_mixed_float_dot_product`;
