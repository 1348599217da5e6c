// A valid use of every operation of the dialect.

const image = (dim, sampler) => `!spirv.image<f32, ${dim}, NoDepth, NonArrayed, SingleSampled, ${sampler}, Unknown>`;

/** Each is the type of a value with the same name: `%f4` is a `!f4`. */
export const TYPES = {
  b: 'i1',
  h: 'i16',
  i: 'i32',
  l: 'i64',
  f: 'f32',
  d: 'f64',
  b4: 'vector<4xi1>',
  c4: 'vector<4xi8>',
  i2: 'vector<2xi32>',
  i4: 'vector<4xi32>',
  f2: 'vector<2xf32>',
  f3: 'vector<3xf32>',
  f4: 'vector<4xf32>',
  m23: '!spirv.matrix<2 x vector<3xf32>>',
  m32: '!spirv.matrix<3 x vector<2xf32>>',
  s: '!spirv.struct<(f32, !spirv.array<4 x i32>)>',
  pi: '!spirv.ptr<i32, Workgroup>',
  pf: '!spirv.ptr<f32, CrossWorkgroup>',
  pg: '!spirv.ptr<f32, Generic>',
  ps: '!spirv.ptr<!spirv.struct<(f32, !spirv.array<4 x i32>)>, Workgroup>',
  pc: '!spirv.ptr<i8, UniformConstant>',
  pt: '!spirv.ptr<i32, TaskPayloadWorkgroupEXT>',
  ca: '!spirv.coopmatrix<8x16xi32, Subgroup, MatrixA>',
  cb: '!spirv.coopmatrix<16x4xi32, Subgroup, MatrixB>',
  cc: '!spirv.coopmatrix<8x4xi32, Subgroup, MatrixAcc>',
  storage: image('Dim2D', 'NoSampler'),
  texture: image('Dim2D', 'NeedSampler'),
  sampled: `!spirv.sampled_image<${image('Dim2D', 'NeedSampler')}>`,
};

/** Names, and what follows each of them. `%one` is a constant. */
const ROWS = [
  ['FAdd FSub FMul FDiv FMod FRem Ordered Unordered', '%f4, %f4 : !f4'],
  ['FOrdEqual FOrdNotEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual', '%f, %f : !f'],
  [
    'FUnordEqual FUnordNotEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual',
    '%d, %d : !d',
  ],
  ['IAdd ISub IMul', '%i, %i {no_signed_wrap} : !i'],
  ['SDiv UDiv SMod SRem UMod BitwiseAnd BitwiseOr BitwiseXor IEqual INotEqual', '%i2, %i2 : !i2'],
  ['SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual', '%l, %l : !l'],
  ['UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual', '%h, %h : !h'],
  ['LogicalAnd LogicalOr LogicalEqual LogicalNotEqual', '%b4, %b4 : !b4'],
  ['LogicalNot', '%b : !b'],
  ['FNegate IsFinite IsInf IsNan', '%f2 : !f2'],
  ['SNegate Not BitCount BitReverse GL.SAbs GL.SSign GL.FindILsb GL.FindSMsb GL.FindUMsb CL.s_abs', '%i : !i'],
  ['IAddCarry ISubBorrow SMulExtended UMulExtended', '%i, %i : !spirv.struct<(i32, i32)>'],
  ['ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical', '%l, %i : !l, !i'],
  ['BitFieldInsert', '%i2, %i2, %i, %h : !i2, !i, !h'],
  ['BitFieldSExtract BitFieldUExtract', '%i2, %i, %h : !i2, !i, !h'],
  ['Select', '%b4, %f4, %f4 : !b4, !f4'],
  ['ConvertFToS ConvertFToU', '%f2 : !f2 to !i2'],
  ['ConvertSToF ConvertUToF Bitcast', '%i : !i to !f'],
  ['FConvert', '%d {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : !d to !f'],
  ['SConvert UConvert', '%c4 : !c4 to !i4'],
  ['INTEL.ConvertBF16ToF', '%h : !h to !f'],
  ['INTEL.ConvertFToBF16', '%f : !f to !h'],
  ['INTEL.RoundFToTF32', '%f : !f to !f'],
  ['ConvertPtrToU', '%pf : !pf to !l'],
  ['ConvertUToPtr', '%l : !l to !pf'],
  ['PtrCastToGeneric', '%pf : !pf to !pg'],
  ['GenericCastToPtr GenericCastToPtrExplicit', '%pg : !pg to !pf'],
  ['Dot', '%f3, %f3 : !f3 -> !f'],
  ['SDot SUDot UDot', '%i, %i, <PackedVectorFormat4x8Bit> : !i -> !i'],
  ['SDotAccSat SUDotAccSat UDotAccSat', '%c4, %c4, %i : !c4 -> !i'],
  ['GL.Acos GL.Acosh GL.Asin GL.Asinh GL.Atan GL.Atanh GL.Cos GL.Cosh GL.Sin GL.Sinh GL.Tan GL.Tanh', '%f : !f'],
  ['GL.Exp GL.Exp2 GL.Log GL.Log2 GL.Ceil GL.FAbs GL.FSign GL.Floor GL.Fract GL.InverseSqrt', '%f2 : !f2'],
  ['GL.Normalize GL.Round GL.RoundEven GL.Sqrt', '%f3 : !f3'],
  ['GL.Cross GL.FMax GL.FMin GL.Reflect GL.Pow CL.atan2 CL.fmax CL.fmin CL.pow', '%f3, %f3 : !f3'],
  ['GL.SMax GL.SMin GL.UMax GL.UMin CL.s_max CL.s_min CL.u_max CL.u_min', '%i, %i : !i'],
  ['GL.FClamp GL.Fma CL.fma CL.mix', '%f, %f, %f : !f'],
  ['GL.SClamp GL.UClamp', '%i, %i, %i : !i'],
  ['GL.PackHalf2x16', '%f2 : !f2 -> !i'],
  ['GL.PackSnorm4x8', '%f4 : !f4 -> !i'],
  ['GL.UnpackHalf2x16', '%i : !i -> !f2'],
  ['GL.UnpackSnorm4x8', '%i : !i -> !f4'],
  ['GL.FrexpStruct', '%f2 : !f2 -> !spirv.struct<(!f2, !i2)>'],
  ['GL.Length', '%f3 : !f3 -> !f'],
  ['GL.Distance', '%f3, %f3 : !f3, !f3 -> !f'],
  ['GL.FMix', '%f : !f, %f : !f, %f : !f -> !f'],
  ['GL.Ldexp', '%f2 : !f2, %i2 : !i2 -> !f2'],
  ['CL.acos CL.acosh CL.asin CL.asinh CL.atan CL.atanh CL.cos CL.cosh CL.sin CL.sinh CL.tan CL.tanh', '%d : !d'],
  ['CL.ceil CL.erf CL.exp CL.fabs CL.floor CL.log CL.rint CL.round CL.rsqrt CL.sqrt', '%f4 : !f4'],
  ['CL.printf', '%pc %i, %f : !pc, !i, !f -> !i'],
  ['CompositeConstruct', '%f2, %f, %f : (!f2, !f, !f) -> !f4'],
  ['CompositeExtract', '%s[1 : i32, 3 : i32] : !s'],
  ['CompositeInsert', '%f, %s[0 : i32] : !f into !s'],
  ['VectorExtractDynamic', '%f4[%i] : !f4, !i'],
  ['VectorInsertDynamic', '%f, %f4[%i] : !f4, !i'],
  ['VectorShuffle', '[0 : i32, -1 : i32, 5 : i32] %f4, %f2 : !f4, !f2 -> !f3'],
  ['VectorTimesScalar', '%f4, %f : (!f4, !f) -> !f4'],
  ['Transpose', '%m23 : !m23 -> !m32'],
  ['MatrixTimesScalar', '%m23, %f : !m23, !f'],
  ['MatrixTimesVector', '%m23, %f2 : !m23, !f2 -> !f3'],
  ['VectorTimesMatrix', '%f3, %m23 : !f3, !m23 -> !f2'],
  ['MatrixTimesMatrix', '%m23, %m32 : !m23, !m32 -> !spirv.matrix<3 x vector<3xf32>>'],
  ['KHR.CooperativeMatrixLength', ': !ca'],
  ['KHR.CooperativeMatrixLoad', '%pi, %i, <RowMajor>, <Aligned>, 16 : !pi, !i -> !ca'],
  ['KHR.CooperativeMatrixStore', '%pi, %cc, %i, <ColumnMajor> : !pi, !cc, !i'],
  ['KHR.CooperativeMatrixMulAdd', '%ca, %cb, %cc, <ASigned|AccSat> : !ca, !cb -> !cc'],
  ['Variable', 'init(%one) : !spirv.ptr<i32, Function>'],
  ['AccessChain', '%ps[%one, %l] : !ps, !i, !l -> !pi'],
  ['PtrAccessChain', '%pf[%l] : !pf, !l -> !pf'],
  ['InBoundsPtrAccessChain', '%ps[%l %one, %i] : !ps, !l, !i, !i -> !pi'],
  ['Load', '"Workgroup" %pi ["Volatile|Aligned", 4] : !i'],
  ['Store', '"CrossWorkgroup" %pf, %f ["Nontemporal"] : !f'],
  ['CopyMemory', '"CrossWorkgroup" %pf, "Generic" %pg ["Aligned", 4], ["Aligned", 8] : !f'],
  ['INTEL.SubgroupBlockRead', '%pi : !pi -> !i2'],
  ['INTEL.SubgroupBlockWrite', '"Workgroup" %pi, %i2 : !i2'],
  ['AtomicAnd AtomicOr AtomicXor AtomicIAdd AtomicISub AtomicExchange', '<Device> <None> %pi, %i : !pi'],
  ['AtomicSMax AtomicSMin AtomicUMax AtomicUMin', '<Workgroup> <Acquire|WorkgroupMemory> %pi, %i : !pi'],
  ['AtomicIIncrement AtomicIDecrement', '<Device> <Release> %pi : !pi'],
  ['AtomicCompareExchange AtomicCompareExchangeWeak', '<Device> <Release> <Acquire> %pi, %i, %i : !pi'],
  ['EXT.AtomicFAdd', '<Device> <None> %pf, %f : !pf'],
  ['ControlBarrier', '<Workgroup>, <Device>, <AcquireRelease|UniformMemory>'],
  ['MemoryBarrier', '<Device>, <Release|ImageMemory>'],
  ['INTEL.ControlBarrierArrive INTEL.ControlBarrierWait', '<Workgroup> <Device> <Acquire>'],
  ['GroupFAdd GroupFMax GroupFMin KHR.GroupFMul', '<Workgroup> <Reduce> %f : !f'],
  ['GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul', '<Subgroup> <InclusiveScan> %i : !i'],
  ['GroupBroadcast', '<Workgroup> %f, %i2 : !f, !i2'],
  ['~FAdd ~FMax ~FMin ~FMul', '<Subgroup> <ExclusiveScan> %f : !f -> !f'],
  ['~IAdd ~IMul ~SMax ~SMin ~UMax ~UMin', '<Subgroup> <ClusteredReduce> %i2 cluster_size(%one) : !i2, !i -> !i2'],
  ['~BitwiseAnd ~BitwiseOr ~BitwiseXor', '<Subgroup> <Reduce> %i : !i -> !i'],
  ['~LogicalAnd ~LogicalOr ~LogicalXor', '<Subgroup> <Reduce> %b : !b -> !b'],
  ['~Elect', '<Subgroup> : !b'],
  ['~All ~Any', '<Subgroup> %b : !b'],
  ['~AllEqual', '<Subgroup> %f2 : !f2, !b'],
  ['~Ballot', '<Subgroup> %b : !i4'],
  ['~BallotFindLSB ~BallotFindMSB', '<Subgroup> %i4 : !i4, !i'],
  ['~BallotBitCount', '<Subgroup> <Reduce> %i4 : !i4 -> !i'],
  ['~Broadcast ~Shuffle ~ShuffleUp ~ShuffleDown ~ShuffleXor', '<Subgroup> %f, %one : !f, !i'],
  ['~QuadSwap', '<Subgroup> %f %one : !f, !i'],
  ['~RotateKHR', '<Subgroup> %f, %i, cluster_size(%one) : !f, !i, !i -> !f'],
  ['KHR.SubgroupBallot', '%b : !i4'],
  ['KHR.AssumeTrue', '%b'],
  ['Image', '%sampled : !sampled'],
  ['ImageQuerySize', '%storage : !storage -> !i2'],
  ['ImageRead', '%storage, %i2 : !storage, !i2 -> !f4'],
  ['ImageWrite', '%storage, %i2, %f4 : !storage, !i2, !f4'],
  ['ImageFetch', '%texture, %i2 : !texture, !i2 -> !f4'],
  ['ImageDrefGather', '%sampled, %f2, %f : !sampled, !f2, !f -> !f4'],
  ['ImageSampleImplicitLod', '%sampled, %f2 ["Bias"], %f : !sampled, !f2, !f -> !f4'],
  ['ImageSampleExplicitLod', '%sampled, %f2 ["Grad"], %f2, %f2 : !sampled, !f2, !f2, !f2 -> !f4'],
  ['ImageSampleProjDrefImplicitLod', '%sampled, %f3, %f : !sampled, !f3, !f -> !f'],
  ['EmitVertex EndPrimitive', ''],
  ['EXT.SetMeshOutputs', '%i, %i : !i, !i'],
  [
    'Constant',
    'dense<[[1.5, 0.1], [1.0e-20, 0x7FC00000]]> : tensor<2x2xf32> : !spirv.array<2 x !spirv.array<2 x f32>>',
  ],
  ['EXT.ConstantCompositeReplicate', '[2.5 : f32] : !spirv.array<3 x vector<2xf32>>'],
  ['Undef', ': !s'],
  ['SpecConstantOperation', 'wraps "spirv.IAdd"(%one, %one) : (i32, i32) -> i32'],
];

const TERMINATORS = ['spirv.Kill', 'spirv.EXT.EmitMeshTasks %i, %i, %i, %pt : !i, !i, !i, !pt'];

export const OPERATION_LINES = ROWS.flatMap(([names, rest]) =>
  names.split(' ').map((name) => `spirv.${name.replace('~', 'GroupNonUniform')} ${rest}`),
);

/** A module whose one function has these operations, and the values that they use as arguments. */
export function moduleOf(body, attributes = 'requires #spirv.vce<v1.6, [Linkage], []>') {
  const used = Object.keys(TYPES).filter((name) => new RegExp(`%${name}\\b`).test(body));
  const text = `spirv.module Physical64 OpenCL ${attributes} {
    spirv.func @sample(${used.map((name) => `%${name}: !${name}`).join(', ')}) "None" {
      %one = spirv.Constant 1 : i32
      ${body}
    }
  }`;
  return text.replace(/!(\w+)(?![\w.])/g, (_, name) => TYPES[name]);
}

const STRUCTURE = `
spirv.module @named Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], [SPV_KHR_16bit_storage]> {
  spirv.SpecConstant @width spec_id(3) = 8 : i32
  spirv.SpecConstantComposite @pair (@width, @width) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @four (@width) : vector<4xi32>
  spirv.GlobalVariable @count initializer(@width) : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @data bind(0, 1) {aliased}
    : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>
  spirv.func @outside(f32 {spirv.decoration = #spirv.decoration<RelaxedPrecision>}) -> f32 "Pure" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>}
  spirv.func @pick(%n: i32, %go: i1) -> i32 "DontInline" {
    %zero = spirv.Constant 0 : i32
    %sum = spirv.mlir.loop control(Unroll) -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more [9, 1], ^body, ^merge
    ^body:
      %step = spirv.mlir.selection control(Flatten) -> i32 {
        spirv.Switch %i : i32, [default: ^join(%n : i32), 1: ^first, 7: ^never]
      ^first:
        %width = spirv.mlir.referenceof @width : i32
        spirv.Branch ^join(%width : i32)
      ^never:
        spirv.Unreachable
      ^join(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %step : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %sum : i32
  }
  spirv.func @main() "None" {
    %address = spirv.mlir.addressof @count : !spirv.ptr<i32, Private>
    %n = spirv.Load "Private" %address : i32
    %true = spirv.Constant true
    %picked = spirv.FunctionCall @pick(%n, %true) : (i32, i1) -> i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}`;

const GRAPH = `
spirv.module Logical Vulkan {
  spirv.GlobalVariable @input bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x3xi8>, UniformConstant>
  spirv.ARM.GraphEntryPoint @graph, @input
  spirv.ARM.Graph @graph(%in: !spirv.arm.tensor<2x3xi8>) -> !spirv.arm.tensor<?xi8> attributes {entry_point = true} {
    %weights = spirv.ARM.GraphConstant {graph_constant_id = 4 : i32} : !spirv.arm.tensor<?xi8>
    spirv.ARM.GraphOutputs %weights : !spirv.arm.tensor<?xi8>
  }
}`;

export const SAMPLES = [
  ...OPERATION_LINES.map((line) => moduleOf(`${line}\nspirv.Return`)),
  ...TERMINATORS.map((line) => moduleOf(line)),
  STRUCTURE,
  GRAPH,
];
