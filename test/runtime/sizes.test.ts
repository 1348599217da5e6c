import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needsDriver, testDevice } from '../support/launch.ts';
import { bitcode, DRIVERS, lazy, refusal } from './support.ts';

const QUERIES = 'global_id local_id group_id local_size enqueued_local_size num_groups global_size global_offset'.split(
  ' ',
);

const kernels = lazy(() =>
  bitcode(
    `kernel void ask(global uint *out) {
      global uint *own = out + ${2 * QUERIES.length} * get_global_linear_id();
      for (int axis = 0; axis < 2; axis++) { ${QUERIES.map((query) => `*own++ = get_${query}(axis);`).join(' ')} }
    }
    kernel void count(global uint *out) { out[get_global_id(0)] += get_global_id(0); }
    kernel void sum(global uint *out) {
      uint total = work_group_reduce_add(1u);
      if (get_local_id(0) == 0) out[get_group_id(0)] = total + get_num_groups(0);
    }`,
    'CL2.0',
  ),
);

const BLOCKS = `target triple = "nvptx64-nvidia-cuda"
  ${['tid', 'ntid', 'ctaid'].map((name) => `declare i32 @llvm.nvvm.read.ptx.sreg.${name}.x()`).join('\n')}
  define ptx_kernel void @k(ptr %out) {
    ${['tid', 'ntid', 'ctaid'].map((name) => `%${name} = call i32 @llvm.nvvm.read.ptx.sreg.${name}.x()`).join('\n')}
    %first = mul i32 %ctaid, %ntid
    %i = add i32 %first, %tid
    %at = getelementptr i32, ptr %out, i32 %i
    store i32 %i, ptr %at
    ret void
  }`;

function answers(index, global, local, offset) {
  const [group, groups] = [Math.floor(index / local), Math.ceil(global / local)];
  return [index + offset, index % local, group, Math.min(local, global - group * local), local, groups, global, offset];
}

/** The report of two long arrays that differ would take minutes. */
function assertEach(array, expectedAt) {
  const index = array.findIndex((value, at) => value !== expectedAt(at));
  assert.equal(index, -1, `element ${index} is ${array[index]}`);
}

for (const driver of DRIVERS) {
  describe(`on ${driver}`, needsDriver(driver, 'clang-22'), () => {
    const loaded = lazy(async () => (await testDevice(driver)).load(kernels()));

    test('the last group on each axis may be short', async () => {
      const out = new Uint32Array(10 * 3 * 2 * QUERIES.length);
      await (await loaded()).launch('ask', { global: [10, 3], local: [4, 2], offset: [7, 5] }, [out]);
      const expected = Array.from({ length: 30 }, (_, at) => [
        answers(at % 10, 10, 4, 7),
        answers(Math.floor(at / 10), 3, 2, 5),
      ]);
      assert.deepEqual([...out], expected.flat(2));
    });

    test('a short group meets at its barriers', async () => {
      const out = new Uint32Array(2);
      await (await loaded()).launch('sum', { global: 100, local: 64 }, [out]);
      assert.deepEqual([...out], [66, 38]);
    });

    test("CUDA's usual index holds in a short last block", async () => {
      using program = await (await testDevice(driver)).load(BLOCKS);
      const out = new Uint32Array(7);
      await program.launch('k', { global: 6, local: 4 }, [out]);
      assert.deepEqual([...out], [0, 1, 2, 3, 4, 5, 0]);
    });

    test('a prime size runs each work-item once, and so do more groups than a device takes', async () => {
      const program = await loaded();
      const out = new Uint32Array(100_004);
      await program.launch('count', { global: 100_003 }, [out]);
      assertEach(out, (index) => index % 100_003);
      await program.launch('sum', { groups: 70_000, local: 1 }, [out.fill(0)]);
      assertEach(out, (index) => (index < 70_000 ? 70_001 : 0));
    });

    test('a size of zero runs nothing, and still checks the arguments', async () => {
      const program = await loaded();
      const out = Uint32Array.of(9);
      await program.launch('sum', { global: [4, 0] }, [out]);
      await program.launch('sum', { groups: 0, local: 4 }, [out]);
      assert.equal(out[0], 9);
      assert.throws(() => program.launch('sum', { global: 0 }, [1]), refusal(/takes a buffer/));
      assert.throws(() => program.launch('sum', { groups: 1 }, [out]), refusal(/needs a local size/));
      assert.throws(() => program.launch('sum', { groups: 1, global: 1 }, [out]), refusal(/not both/));
    });
  });
}
