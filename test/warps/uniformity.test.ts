// Dawn refuses a module whose barriers fail WGSL's uniformity analysis, so each kernel that runs has passed it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { bitcodeFrom } from '../vulkan/support.ts';
import { range } from './support.ts';

const ITEMS = 16;
/** Takes the value of the work-item at the other end. */
const SWAP = '{ s[t] = v; barrier(CLK_LOCAL_MEM_FENCE); v = s[15 - t] + 1; barrier(CLK_LOCAL_MEM_FENCE); }';
const swapped = (times) => (t) => (times % 2 ? 15 - t : t) + times;

/** `in` holds 0, 1, 2 and so on. `proof` says what it takes for WGSL to accept the barriers. */
const CASES = [
  { proof: 'nothing', body: `for (uint i = 0; i < n + get_group_id(0); i++) ${SWAP}`, expect: swapped(3) },
  { proof: 'load', body: `for (uint i = 0; i < in[get_group_id(0) + 2]; i++) ${SWAP}`, expect: swapped(2) },
  {
    proof: 'load',
    body: `local uint more;
      do { ${SWAP} if (t == 0) more = v < 17; barrier(CLK_LOCAL_MEM_FENCE); } while (more);`,
    expect: swapped(3),
  },
  { proof: 'load', body: `while (work_group_any(v < 2)) ${SWAP}`, expect: swapped(2) },
  { proof: 'load', body: `if (in[0]) { if (t & 1) return; out[t] = 9; return; } ${SWAP}`, expect: swapped(1) },
  { proof: 'cut', body: `if (get_global_id(0) >= in[16]) return; ${SWAP}`, expect: swapped(1) },
  { proof: 'cut', body: `for (uint i = t; i < in[16] * 2; i += 16) ${SWAP}`, expect: swapped(2) },
  {
    proof: 'cut',
    body: `if (t < in[16]) { wait_group_events(1, (event_t[]){async_work_group_copy(s, in, 16, 0)}); v = work_group_reduce_add(s[t]); }`,
    expect: () => 120,
  },
];

for (const [index, { proof, body, expect }] of CASES.entries()) {
  test(`barriers pass WGSL's analysis, case ${index}: ${proof}`, needsDriver('webgpu', 'clang-22'), async () => {
    const source = `kernel void k(global uint *restrict out, global const uint *restrict in, uint n) {
      local uint s[16]; uint t = get_local_id(0), v = t; ${body} out[t] = v;
    }`;
    const module = compile(bitcodeFrom(source), { target: 'webgpu' });
    const text = new TextDecoder().decode(module.binary);
    assert.equal(/atomicExchange/.test(text) ? 'cut' : /workgroupUniformLoad/.test(text) ? 'load' : 'nothing', proof);
    const args = [new Uint32Array(ITEMS), Uint32Array.from(range(ITEMS + 1)), 3];
    const [out] = await launch('webgpu', module, args, { global: ITEMS, local: ITEMS });
    assert.deepEqual([...out], range(ITEMS, expect));
  });
}
