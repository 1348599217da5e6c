// The warp functions that random programs call, as CUDA and as OpenCL give them. host.c has its own.
// Each takes the member mask, which OpenCL has no use for: there it is the set of lanes that come to the call.

/** A function of a mask and two words. Its lines leave the result in `%r`. */
const operation = (name, ...lines) =>
  `define internal i32 @warp_${name}(i32 %mask, i32 %x, i32 %y) convergent {\n${lines.join('\n')}\nret i32 %r\n}`;
const TEST = '%test = icmp ne i32 %x, 0';

const CUDA_REDUCTIONS = ['add', 'min', 'umax', 'xor'];
/** PTX's clamp for whole warps. */
const CUDA_SHUFFLES = { idx: 31, bfly: 31, down: 31, up: 0 };

const CUDA = {
  triple: 'nvptx64-nvidia-cuda',
  sizes: [32],
  shapes: [[5], [8], [4, 2], [32], [40], [8, 5], [64], [70]],
  hasMasks: true,
  shuffles: Object.keys(CUDA_SHUFFLES),
  others: [...CUDA_REDUCTIONS, 'ballot', 'any', 'all', 'match'],
  text: [
    ...Object.entries(CUDA_SHUFFLES).map(([mode, clamp]) =>
      operation(mode, `%r = call i32 @llvm.nvvm.shfl.sync.${mode}.i32(i32 %mask, i32 %x, i32 %y, i32 ${clamp})`),
    ),
    ...CUDA_REDUCTIONS.map((name) => operation(name, `%r = call i32 @llvm.nvvm.redux.sync.${name}(i32 %x, i32 %mask)`)),
    ...['any', 'all'].map((name) =>
      operation(name, TEST, `%b = call i1 @llvm.nvvm.vote.${name}.sync(i32 %mask, i1 %test)`, '%r = zext i1 %b to i32'),
    ),
    operation('ballot', TEST, '%r = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %test)'),
    operation('match', '%r = call i32 @llvm.nvvm.match.any.sync.i32(i32 %mask, i32 %x)'),
    operation('active', '%r = call i32 @llvm.nvvm.activemask()'),
    operation('sync', 'call void @llvm.nvvm.bar.warp.sync(i32 %mask)', '%r = add i32 0, 0'),
  ],
};

const OPENCL_FUNCTIONS = {
  add: 'sub_group_non_uniform_reduce_add(j',
  min: 'sub_group_non_uniform_reduce_min(i',
  umax: 'sub_group_non_uniform_reduce_max(j',
  xor: 'sub_group_non_uniform_reduce_xor(j',
  scan: 'sub_group_non_uniform_scan_exclusive_add(j',
  first: 'sub_group_broadcast_first(j',
};

const mangled = (signature) => `@_Z${signature.indexOf('(')}${signature.replace('(', '')}`;
const ballot = (test) => [
  `%words = call spir_func <4 x i32> ${mangled('sub_group_ballot(i')}(i32 ${test})`,
  '%r = extractelement <4 x i32> %words, i32 0',
];

const OPENCL = {
  triple: 'spir64-unknown-unknown',
  sizes: [4, 8, 16, 32],
  shapes: [[5], [8], [13], [32], [40]],
  hasMasks: false,
  shuffles: ['idx'],
  others: [...Object.keys(OPENCL_FUNCTIONS), 'ballot'],
  text: [
    ...Object.values(OPENCL_FUNCTIONS).map((signature) => `declare spir_func i32 ${mangled(signature)}(i32)`),
    `declare spir_func i32 ${mangled('sub_group_shuffle(jj')}(i32, i32)`,
    `declare spir_func <4 x i32> ${mangled('sub_group_ballot(i')}(i32)`,
    ...Object.entries(OPENCL_FUNCTIONS).map(([name, signature]) =>
      operation(name, `%r = call spir_func i32 ${mangled(signature)}(i32 %x)`),
    ),
    operation('idx', `%r = call spir_func i32 ${mangled('sub_group_shuffle(jj')}(i32 %x, i32 %y)`),
    operation('ballot', ...ballot('%x')),
    operation('active', ...ballot('1')),
  ],
};

export const DIALECTS = { cuda: CUDA, opencl: OPENCL };

export const HOST_DECLARATIONS = [
  ...new Set([CUDA, OPENCL].flatMap(({ shuffles, others }) => [...shuffles, ...others])),
  'active',
  'sync',
].map((name) => `declare i32 @warp_${name}(i32, i32, i32)`);
