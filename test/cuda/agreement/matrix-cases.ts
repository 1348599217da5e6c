// Matrix instructions and `wmma`, on small integers, whose sums are exact in any order.
import { type Case, expand, statements } from './case.ts';

/** How each type's register is made from the elements `E(0)`, `E(1)`, …, and its constraint. */
const REGISTERS = {
  f16: ['as<unsigned>(__floats2half2_rn(E(0), E(1)))', 'r'],
  bf16: ['as<unsigned>(__floats2bfloat162_rn(E(0), E(1)))', 'r'],
  tf32: ['as<unsigned>(float(E(0)))', 'r'],
  s8: ['a * (2 * N + 1)', 'r'],
  u8: ['a * (2 * N + 1)', 'r'],
  e4m3: ['(a * (2 * N + 1) & 0x88888888 | 0x30303030)', 'r'],
  e5m2: ['(a * (2 * N + 1) & 0x84848484 | 0x38383838)', 'r'],
  f32: ['float(E(0))', 'f'],
  f64: ['double(E(0))', 'd'],
  s32: ['E(0)', 'r'],
};

function multiplyAdd(shape: string, types: string, counts: number[]): Case {
  const names = types.replace('satfinite.', '').split('.');
  const [result, constraint] = { f32: ['float', 'f'], f64: ['double', 'd'] }[names[0]] ?? ['unsigned', 'r'];
  let next = 0;
  const vectors = counts.map((count) => Array.from({ length: count }, () => next++));
  const outputs = vectors[0].map((at) => `"=${constraint}"(r[${at}])`);
  const inputs = vectors.slice(1).flatMap((vector, operand) => {
    const [source, code] = REGISTERS[names[operand + 1]];
    return vector.map((at) => `"${code}"(${source.replace(/E\((\d)\)/g, 'small(a, 2 * N + $1)').replaceAll('N', at)})`);
  });
  const name = `mma.sync.aligned.${shape}.row.col.${types}`;
  const text = `${name} ${vectors.map((vector) => `{${vector.map((at) => `%${at}`)}}`)};`;
  const element =
    names[0] === 'f16' ? 'int(__low2float(as<__half2>(x)) + 99 * __high2float(as<__half2>(x)))' : 'int(4 * x)';
  const sum = `unsigned sum = 0; for (auto x : r) sum = sum * 1001 + ${element}; return sum;`;
  return statements(name, 'u:u', `${result} r[${counts[0]}]; asm volatile("${text}" : ${outputs} : ${inputs}); ${sum}`);
}

const TILE = `__shared__ __align__(16) unsigned s[2][128]; unsigned *tile = s[threadIdx.x / 32], r[4] = {a, a * 3, a * 5, a * 7};
  for (int i = 0; i < 4; i++) tile[lane + 32 * i] = a + 0x10001 * i; __syncwarp();
  unsigned row = __cvta_generic_to_shared(tile + 4 * (lane * 5 % 32));`;

function moveMatrices(name: string): Case {
  const count = Number(/x(\d)/.exec(name)[1]);
  const registers = [...Array(count).keys()];
  const vector = `{${registers.map((at) => `%${at}`)}}`;
  const operands = name.startsWith('ld') ? `${vector}, [%${count}]` : `[%${count}], ${vector}`;
  const statement = `asm volatile("${name} ${operands};" : ${registers.map((at) => `"+r"(r[${at}])`)} : "r"(row) : "memory");`;
  const sum =
    'unsigned sum = 0; for (int i = 0; i < 4; i++) sum = sum * 1001 + r[i] * 3 + tile[lane + 32 * i]; return sum;';
  return statements(name, 'u:u', `${TILE} ${statement} __syncwarp(); ${sum}`);
}

export const MATRIX_CASES = [
  ...['f16', 'bf16'].flatMap((type) => [
    multiplyAdd('m16n8k16', `f32.${type}.${type}.f32`, [4, 4, 2, 4]),
    multiplyAdd('m16n8k8', `f32.${type}.${type}.f32`, [4, 2, 1, 4]),
  ]),
  multiplyAdd('m16n8k16', 'f16.f16.f16.f16', [2, 4, 2, 2]),
  multiplyAdd('m16n8k8', 'f32.tf32.tf32.f32', [4, 4, 2, 4]),
  multiplyAdd('m16n8k4', 'f32.tf32.tf32.f32', [4, 2, 1, 4]),
  multiplyAdd('m8n8k4', 'f64.f64.f64.f64', [2, 1, 1, 2]),
  multiplyAdd('m16n8k8', 'f64.f64.f64.f64', [4, 4, 2, 4]),
  multiplyAdd('m8n8k16', 's32.s8.u8.s32', [2, 1, 1, 2]),
  multiplyAdd('m16n8k16', 's32.u8.u8.s32', [4, 2, 1, 4]),
  multiplyAdd('m16n8k32', 'satfinite.s32.s8.s8.s32', [4, 4, 2, 4]),
  multiplyAdd('m16n8k32', 'f32.e4m3.e5m2.f32', [4, 4, 2, 4]),
  ...expand('{ld,st}matrix.sync.aligned.m8n8.x{1,2,4}{,.trans}.shared.b16').map(moveMatrices),
  statements(
    'movmatrix',
    'u:u',
    'unsigned r; asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r) : "r"(a)); return r;',
  ),
];

function product(shape: string, input: string, accumulator: string, layouts: string): Case {
  const [m, n, k] = shape.split(',').map(Number);
  const stored = input.includes('tf32') ? 'float' : input;
  const [left, right, sum] = layouts.split(' ').map((layout) => `${layout}_major`);
  const body = `using namespace nvcuda::wmma;
    __shared__ __align__(32) ${stored} x[2][2][${Math.max(m, n) * 32}]; __shared__ __align__(32) ${accumulator} z[2][1024];
    unsigned warp = threadIdx.x / 32;
    for (int i = lane; i < ${Math.max(m, n) * 32}; i += 32) x[warp][0][i] = small(a, i), x[warp][1][i] = small(~a, i);
    for (int i = lane; i < 1024; i += 32) z[warp][i] = small(a * 3, i);
    __syncwarp();
    fragment<matrix_a, ${shape}, ${input}, ${left}> p; fragment<matrix_b, ${shape}, ${input}, ${right}> q;
    fragment<accumulator, ${shape}, ${accumulator}> r;
    load_matrix_sync(p, x[warp][0], ${left === 'row_major' ? 32 : Math.max(m, 16)}); load_matrix_sync(q, x[warp][1], ${right === 'col_major' ? 32 : Math.max(n, 16)});
    load_matrix_sync(r, z[warp], 32, mem_${sum});
    for (int i = 0; i < p.num_elements; i++) p.x[i] = p.x[i] + p.x[i];
    mma_sync(r, p, q, r);
    fill_fragment(q, (${stored})${k > 4 ? 1 : 3}); mma_sync(r, p, q, r);
    for (int i = 0; i < r.num_elements; i++) r.x[i] = -r.x[i];
    __syncwarp(); store_matrix_sync(z[warp], r, 32, mem_${left}); __syncwarp();
    unsigned sum = p.num_elements + 100 * q.num_elements + 10000 * r.num_elements;
    for (int i = lane; i < 1024; i += 32) sum = sum * 1001 + int(z[warp][i]);
    return sum;`;
  return statements(`wmma ${shape} ${input} ${accumulator} ${layouts}`, 'u:u', body);
}

/** With sums of both types, and tiles in the cells of the warp's threads, which are 256 bytes of global memory. */
const MIXED = `using namespace nvcuda::wmma;
    __shared__ __align__(32) __half x[2][256]; __half *tile = x[threadIdx.x / 32];
    *cell = as<unsigned>(__floats2half2_rn(small(a, 0), small(a, 1))) * 0x100000001; __threadfence(); __syncwarp();
    fragment<matrix_a, 16, 16, 16, __half, row_major> p; fragment<matrix_b, 16, 16, 16, __half, col_major> q;
    fragment<accumulator, 16, 16, 16, float> wide; fragment<accumulator, 16, 16, 16, __half> narrow;
    load_matrix_sync(p, (__half *)(cell - lane), 0); load_matrix_sync(q, (__half *)(cell - lane) + 16, 0);
    fill_fragment(narrow, __half(2)); mma_sync(wide, p, q, narrow); mma_sync(narrow, p, q, wide);
    store_matrix_sync(tile, narrow, 16, mem_col_major); __syncwarp();
    return int(tile[lane * 7]);`;

/** Apart from the others, so that a device may multiply them with cooperative matrices. */
export const HALF_WMMA_CASES = [
  ...['row col row', 'col row col', 'row row col', 'col col row'].map((layouts, index) =>
    product('16,16,16', '__half', index % 2 ? '__half' : 'float', layouts),
  ),
  statements('wmma with both sums', 'u:u', MIXED),
];

export const WMMA_CASES = [
  ...['32,8,16', '8,32,16'].flatMap((shape) => [
    product(shape, '__half', 'float', 'row row row'),
    product(shape, '__half', '__half', 'col col col'),
    product(shape, '__nv_bfloat16', 'float', 'row col col'),
    product(shape, 'signed char', 'int', 'col row row'),
  ]),
  product('16,16,16', '__half', 'float', 'row col row'),
  product('16,16,16', '__nv_bfloat16', 'float', 'col row row'),
  product('16,16,16', 'unsigned char', 'int', 'row col row'),
  product('16,16,8', 'precision::tf32', 'float', 'row row col'),
  product('8,8,4', 'double', 'double', 'col col row'),
];
