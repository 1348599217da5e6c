// Inputs that are deep, long or state huge sizes. Each row has what must come of it: a message, or TAKEN.
import { assemble } from '../../src/index.ts';

export const TAKEN = /^$/;
const LONG = 3000;
const HUGE = 2 ** 32 - 1;

const chain = (link, length = LONG) => Array.from({ length }, (_, index) => link(index, index + 1)).join('\n');
const nest = (open, middle, close, depth = LONG) => open.repeat(depth) + middle + close.repeat(depth);

const OUT = 'ptr addrspace(1) %out';

function kernel(body, globals = '') {
  return `target triple = "spir64"\n${globals}\ndefine spir_kernel void @k(${OUT}, i32 %v0) {\n${body}\nret void\n}`;
}

const values = (link) => kernel(`${chain(link)}\nstore i32 %v${LONG}, ${OUT}`);

const pointers = (link) =>
  kernel(
    `%p0 = alloca [4 x i32]\n${chain(link)}\nstore i32 1, ptr %p${LONG}\n%r = load i32, ptr %p0\nstore i32 %r, ${OUT}`,
  );

const calls = (count, body) =>
  kernel(
    `call void @f0(${OUT})`,
    `${chain((a, b) => `define internal void @f${a}(${OUT}) {\n${body(`call void @f${b}(${OUT})\n`)}ret void }`, count)}
     define internal void @f${count}(${OUT}) {\nstore volatile i32 1, ${OUT}\nret void }`,
  );

const blocks = (link, length = LONG, last = '') =>
  kernel(
    `%c = icmp eq i32 %v0, 0\nbr label %b0\n${chain(link, length)}\nb${length}:\nbr label %e${length}\ne${length}:\n${last}`,
  );

const touch = `store volatile i32 1, ${OUT}\n`;

const loops = (depth) =>
  blocks(
    (a, b) => `b${a}:\nbr label %b${b}`,
    depth,
    `${chain((a) => `${touch}br i1 %c, label %b${depth - 1 - a}, label %x${a}\nx${a}:`, depth)}`,
  );

/** Each type holds the next twice, so that a few lines describe a great deal. */
const doubling = (depth) => `${chain((a, b) => `%t${a} = type { %t${b}, %t${b} }`, depth)}\n%t${depth} = type { i1 }`;

const copy = (length) =>
  kernel(`%a = alloca [${length} x i8]\ncall void @llvm.memcpy.p1.p0.i64(${OUT}, ptr %a, i64 ${length}, i1 false)`);

const useGlobal = (globals) =>
  kernel(
    `%p = getelementptr i32, ptr addrspace(1) @g0, i32 %v0\n%r = load i32, ptr addrspace(1) %p\nstore i32 %r, ${OUT}`,
    globals,
  );

/** Name, text, and the outcomes for OpenCL and, if that differs, for Vulkan. */
export const IR = [
  ['a chain of values', () => values((a, b) => `%v${b} = mul i32 %v${a}, %v0`), TAKEN],
  [
    'a chain of freezes',
    () => values((a, b) => `%v${b} = ${a % 999 === 998 ? `freeze i32 %v${a}` : `add nsw i32 %v${a}, 1`}`),
    TAKEN,
  ],
  ['a chain of addresses', () => pointers((a, b) => `%p${b} = getelementptr i8, ptr %p${a}, i32 0`), TAKEN],
  ['a chain of indexed addresses', () => pointers((a, b) => `%p${b} = getelementptr i32, ptr %p${a}, i32 %v0`), TAKEN],
  ['a chain of pointer choices', () => pointers((a, b) => `%p${b} = select i1 undef, ptr %p${a}, ptr %p0`), TAKEN],
  ['a chain of pointers in memory', () => pointers((a, b) => `%p${b} = load ptr, ptr %p${a}`), TAKEN],
  ['a chain of variables', () => pointers((a, b) => `%p${b} = alloca ptr\nstore ptr %p${a}, ptr %p${b}`), TAKEN],
  [
    'a chain of insertions',
    () =>
      kernel(
        `%s0 = load { i32, i1 }, ${OUT}\n${chain((a, b) => `%s${b} = insertvalue { i32, i1 } %s${a}, i32 %v0, 0`)}\nstore { i32, i1 } %s${LONG}, ${OUT}`,
      ),
    TAKEN,
  ],
  ['a chain of blocks', () => blocks((a, b) => `b${a}:\nbr label %b${b}`), TAKEN],
  ['a chain of early exits', () => blocks((a, b) => `b${a}:\n${touch}br i1 %c, label %b${b}, label %b${LONG}`), TAKEN],
  [
    'nested branches',
    () =>
      blocks(
        (a, b) => `b${a}:\nbr i1 %c, label %b${b}, label %x${a}\nx${b}:\n${touch}br label %x${a}`,
        LONG,
        'br label %x0\nx0:',
      ),
    TAKEN,
  ],
  ['nested loops', () => loops(LONG), TAKEN, /loops are nested deeper/],
  ['loops at the limit', () => loops(250), TAKEN],
  ['a chain of calls', () => calls(LONG, (call) => call), TAKEN],
  ['calls that double', () => calls(60, (call) => call + call), TAKEN, /inlining .* more than/],
  [
    'a chain of globals',
    () => useGlobal(chain((a, b) => `@g${a} = addrspace(1) global ptr addrspace(1) @g${b % LONG}`)),
    TAKEN,
  ],
  [
    'a chain of aliases',
    () =>
      useGlobal(
        `${chain((a, b) => `@g${a} = alias i32, ptr addrspace(1) @g${b}`)}\n@g${LONG} = addrspace(1) global i32 0`,
      ),
    /nested more than/,
  ],
  [
    'a chain of scopes',
    () =>
      kernel(
        `store i32 0, ${OUT}, !dbg !${LONG + 1}`,
        `${chain((a, b) => `!${a} = distinct !DILexicalBlock(scope: !${b})`)}\n!${LONG} = !{}\n!${LONG + 1} = !DILocation(line: 1, scope: !0)`,
      ),
    TAKEN,
  ],
  [
    'types at the limit',
    () => kernel(`%x = load %t, ${OUT}\nstore volatile %t %x, ${OUT}`, `%t = type ${nest('{', 'i1', '}', 250)}`),
    TAKEN,
  ],
  [
    'constants at the limit',
    () =>
      kernel(
        `store i64 ${nest('add (i64 1, i64 ', 'ptrtoint (ptr addrspace(1) @g to i64)', ')', 120)}, ${OUT}`,
        '@g = addrspace(1) global i32 0',
      ),
    TAKEN,
  ],
  [
    'a deep mangled name',
    () => kernel(`call void @_Z3foo${'P'.repeat(LONG)}i()`, `declare void @_Z3foo${'P'.repeat(LONG)}i()`),
    TAKEN,
    /no body|not defined|definition/,
  ],
  ['a value of a doubling type', () => kernel(`%x = load %t0, ${OUT}`, doubling(18)), /at most \d+ parts/],
  ['a variable of a doubling type', () => kernel(`%a = alloca %t0\nstore volatile i8 0, ptr %a`, doubling(18)), TAKEN],
  [
    'a global of a doubling type',
    () => useGlobal(`${doubling(40)}\n@g0 = addrspace(1) global %t0 zeroinitializer`),
    /made of more than/,
  ],
  [
    'a doubling type without size',
    () => useGlobal(`${doubling(18).replace('i1', '')}\n@g0 = addrspace(1) global %t0 zeroinitializer`),
    TAKEN,
  ],
  ['a huge global', () => useGlobal(`@g0 = addrspace(1) global [${HUGE} x i24] zeroinitializer`), TAKEN, /limit/],
  [
    'a huge constant',
    () =>
      kernel(
        `%r = load i32, ptr addrspace(2) @g\nstore i32 %r, ${OUT}`,
        `@g = addrspace(2) constant { i32, [${HUGE} x i8] } { i32 1, [${HUGE} x i8] undef }`,
      ),
    TAKEN,
  ],
  [
    'a huge local',
    () => kernel('store volatile i8 0, ptr addrspace(3) @g', `@g = addrspace(3) global [${HUGE} x i32] undef`),
    TAKEN,
    /limit/,
  ],
  ['a huge copy', () => copy(HUGE), TAKEN, /limit/],
  ['a huge count', () => kernel(`%a = alloca i32, i64 ${2n ** 62n}\nstore volatile i8 0, ptr %a`), /larger than|limit/],
  ['a huge value', () => kernel(`store [${HUGE} x i8] zeroinitializer, ${OUT}`), /at most \d+ parts/],
  [
    'a huge argument',
    () =>
      `target triple = "spir64"\ndefine spir_kernel void @k(ptr byval([${HUGE} x i8]) %a) {\nstore volatile i8 0, ptr %a\nret void }`,
    TAKEN,
  ],
  ['the widest product', () => kernel(`%x = load i4096, ${OUT}\n%y = mul i4096 %x, %x\nstore i4096 %y, ${OUT}`), TAKEN],
  [
    'the longest vector of the widest integers',
    () => kernel(`%x = load <4096 x i4096>, ${OUT}\n%y = mul <4096 x i4096> %x, %x\nstore <4096 x i4096> %y, ${OUT}`),
    /at most|limit/,
  ],
  [
    'many wide products',
    () =>
      kernel(
        `%x = load <16 x i4096>, ${OUT}\n${chain((a) => `%y${a} = mul <16 x i4096> %x, %x\nstore volatile <16 x i4096> %y${a}, ${OUT}`, 100)}`,
      ),
    /at most|limit/,
  ],
  [
    'a long vector of bools',
    () =>
      kernel(`%x = load <1024 x i1>, ${OUT}\n%y = xor <1024 x i1> %x, splat (i1 true)\nstore <1024 x i1> %y, ${OUT}`),
    TAKEN,
  ],
  ['a long name', () => kernel(`%${'n'.repeat(300_000)} = load volatile i32, ${OUT}`), TAKEN],
  ['a long kernel name', () => kernel('').replace('@k', `@${'k'.repeat(300_000)}`), /too long|limit/],
  [
    'many parameters',
    () => kernel('', `define void @f(${Array(70_000).fill('i32')}) { ret void }`),
    /at most|limit/,
    TAKEN,
  ],
  [
    'many members',
    () => useGlobal(`@g0 = addrspace(1) global { ${Array(70_000).fill('i32')} } zeroinitializer`),
    /at most|limit|LongComposites/,
    TAKEN,
  ],
];

const KERNEL_HEAD = `OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %k "k"\n%void = OpTypeVoid\n%t0 = OpTypeInt 32 0\n%c0 = OpConstant %t0 1\n%bool = OpTypeBool
  %true = OpConstantTrue %bool\n`;

/** The kernel takes a pointer to `type`. */
const spirv = (declarations, type, body = '') =>
  assemble(`${KERNEL_HEAD}${declarations}
    %pointer = OpTypePointer CrossWorkgroup ${type}\n%signature = OpTypeFunction %void %pointer
    %k = OpFunction %void None %signature\n%out = OpFunctionParameter %pointer\n%entry = OpLabel
    ${body}\nOpReturn\nOpFunctionEnd`);

function withWord(binary, index, word) {
  new DataView(binary.buffer, binary.byteOffset).setUint32(4 * index, word, true);
  return binary;
}

const doubled = (a, b) => `%t${b} = OpTypeStruct %t${a} %t${a}\n%c${b} = OpConstantComposite %t${b} %c${a} %c${a}`;

/** Each tool must give a result or a refusal. */
export const SPIRV = [
  [
    'nested structs',
    () =>
      spirv(
        chain((a, b) => `%t${b} = OpTypeStruct %t${a}`),
        `%t${LONG}`,
      ),
  ],
  [
    'nested pointers',
    () =>
      spirv(
        chain((a, b) => `%t${b} = OpTypePointer CrossWorkgroup %t${a}`),
        `%t${LONG}`,
      ),
  ],
  ['a type that holds itself', () => spirv('%t1 = OpTypeStruct %t2\n%t2 = OpTypeArray %t1 %c0', '%t1')],
  ['a doubling constant', () => spirv(chain(doubled, 40), '%t40', 'OpStore %out %c40')],
  [
    'a doubling operation',
    () =>
      spirv(
        chain((a, b) => `%c${b} = OpSpecConstantOp %t0 IAdd %c${a} %c${a}`),
        '%t0',
        `OpStore %out %c${LONG}`,
      ),
  ],
  [
    'a huge array',
    () =>
      spirv(`%n = OpConstant %t0 ${HUGE}\n%t1 = OpTypeArray %t0 %n\n%z = OpConstantNull %t1`, '%t1', 'OpStore %out %z'),
  ],
  ['a huge vector', () => spirv(`%t1 = OpTypeVector %t0 ${HUGE}\n%z = OpConstantNull %t1`, '%t1', 'OpStore %out %z')],
  [
    'a huge replicated constant',
    () =>
      spirv(
        `%n = OpConstant %t0 ${HUGE}\n%t1 = OpTypeArray %t0 %n\n%z = OpConstantCompositeReplicateEXT %t1 %c0`,
        '%t1',
        'OpStore %out %z',
      ),
  ],
  ['a huge bound', () => withWord(spirv('', '%t0'), 3, HUGE)],
  [
    'a chain of blocks',
    () =>
      spirv(
        '',
        '%t0',
        chain((a) => `OpBranch %b${a}\n%b${a} = OpLabel`),
      ),
  ],
  [
    'a chain of copies',
    () => spirv('', '%t0', `${chain((a, b) => `%c${b} = OpCopyObject %t0 %c${a}`)}\nOpStore %out %c${LONG}`),
  ],
  [
    'nested selections',
    () =>
      spirv(
        '',
        '%t0',
        `${chain((a) => `OpSelectionMerge %m${a} None\nOpBranchConditional %true %b${a} %m${a}\n%b${a} = OpLabel`)}
      ${chain((_, b) => `OpBranch %m${LONG - b}\n%m${LONG - b} = OpLabel`)}`,
      ),
  ],
];

export const SPIRV_TEXT = [
  ['a huge width', () => `%t = OpTypeInt ${HUGE} 0\n%c = OpConstant %t 1`, /at most \d+ bits/],
  ['a long number', () => `%t = OpTypeInt 64 0\n%c = OpConstant %t ${'9'.repeat(300_000)}`, /expected a 64-bit/],
  [
    'a huge exponent',
    () => `%t = OpTypeFloat 32\n%c = OpConstant %t 1e-${HUGE}\n%d = OpConstant %t 0x1p${HUGE}`,
    /expected a 32-bit float/,
  ],
  ['a long string', () => `%s = OpString "${'s'.repeat(300_000)}"`, /65,?535/],
  ['nested operations', () => `%c = OpSpecConstantOp %t ${'SpecConstantOp '.repeat(LONG)}`, /./],
];

const mlir = (body, aliases = '') =>
  `${aliases}\nspirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses, Linkage], []> {
    spirv.func @f(%v0: i32) "None" {\n${body}\nspirv.Return\n}\n}`;

/** The outcome is that of compiling. */
export const MLIR = [
  ['nested modules', () => nest('module {', '', '}'), /nested more than/],
  ['nested types', () => mlir(`spirv.Undef : ${nest('!spirv.array<1 x ', 'i32', '>')}`), /nested more than/],
  ['nested attributes', () => `module attributes {a.b = ${nest('[', '', ']')}} {}`, /nested more than/],
  ['nested elements', () => mlir(`spirv.Constant dense<${nest('[', '1', ']')}> : vector<2xi32>`), /nested more than/],
  ['nested locations', () => `${mlir('')} loc(${nest('fused[', 'unknown', ']')})`, TAKEN],
  [
    'a chain of type aliases',
    () => mlir(`spirv.Undef : !t${LONG}`, `!t0 = i32\n${chain((a, b) => `!t${b} = !spirv.array<1 x !t${a}>`)}`),
    /nested more than/,
  ],
  [
    'doubling types',
    () => mlir('spirv.Undef : !t40', `!t0 = i32\n${chain((a, b) => `!t${b} = !spirv.struct<(!t${a}, !t${a})>`, 40)}`),
    /./,
  ],
  [
    'a chain of attribute aliases',
    () => `#a0 = 1\n${chain((a, b) => `#a${b} = [#a${a}]`)}\nmodule attributes {a.b = #a${LONG}} {}`,
    /./,
  ],
  [
    'doubling attributes',
    () => `#a0 = 1\n${chain((a, b) => `#a${b} = [#a${a}, #a${a}]`, 40)}\nmodule attributes {a.b = #a40} {}`,
    /./,
  ],
  [
    'a huge splat',
    () => mlir(`spirv.Constant dense<1> : tensor<${2 ** 31 - 1}xi32> : !spirv.array<${2 ** 31 - 1} x i32>`),
    /./,
  ],
  ['huge results', () => `%x:${HUGE} = "a.b"() : () -> i32`, /./],
  ['a chain of values', () => mlir(chain((a, b) => `%v${b} = spirv.IAdd %v${a}, %v0 : i32`)), TAKEN],
  ['a chain of blocks', () => mlir(chain((a) => `spirv.Branch ^b${a}\n^b${a}:`)), TAKEN],
];
