import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs, scratchFolder, volute } from '../support/tools.ts';
import { bitcodeFrom } from '../vulkan/support.ts';

const kernel = (name, body) => `kernel void ${name}(global volatile int *lock, global volatile int *out) {
  int t = get_global_id(0);
  ${body}
}`;
const ADD = 'mem_fence(CLK_GLOBAL_MEM_FENCE); out[t % 2] += t; mem_fence(CLK_GLOBAL_MEM_FENCE);';

const LOCKS = {
  try_lock: `for (bool done = false; !done;) if (!atomic_cmpxchg(lock, 0, 1)) { ${ADD} atomic_xchg(lock, 0); done = true; }`,
  plain_spin: `while (atomic_xchg(lock + t % 2, 1)); ${ADD} lock[t % 2] = 0;`,
  ticket: `int ticket = atomic_inc(lock); while (atomic_or(lock + 1, 0) != ticket); ${ADD} atomic_inc(lock + 1);`,
  two_ways_out: `while (atomic_cmpxchg(lock, 0, 1));
    if (t & 2) { ${ADD} atomic_xchg(lock, 0); return; }
    ${ADD} atomic_and(lock, 0);`,
  nested_in_a_loop: `for (int i = t; i < 48; i += 24) {
    while (atomic_cmpxchg(lock, 0, 1));
    while (atomic_cmpxchg(lock + 1, 0, 1));
    if (i == t) { ${ADD} }
    atomic_xchg(lock + 1, 0); atomic_xchg(lock, 0);
  }`,
};

for (const [driver, target] of Object.entries({ vulkan: 'vulkan1.3', intel: 'opencl', webgpu: 'webgpu' })) {
  test(`every work-item gets through a spin lock on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const ir = bitcodeFrom(
      Object.entries(LOCKS)
        .map(([name, body]) => kernel(name, body))
        .join('\n'),
    );
    const module = compile(ir, { target });
    assert.equal(module.warnings, undefined);
    for (const name of Object.keys(LOCKS)) {
      const [, out] = await launch(driver, module, [new Int32Array(2), new Int32Array(2)], {
        kernel: name,
        global: 48,
        local: 24,
      });
      assert.deepEqual([name, ...out], [name, 552, 576]);
    }
  });
}

test('loops that wait for no lock of their own get no warning', needs('clang-22'), () => {
  const bodies = [
    'int old = *lock, seen; while ((seen = atomic_cmpxchg(lock, old, old * 3)) != old) old = seen;',
    'while (atomic_cmpxchg(lock + t, 0, 1)) t++;',
    'while ((t = atomic_inc(lock)) < 100) out[t] = 1;',
    'if (t == 0) while (atomic_xchg(lock, 1)); barrier(CLK_GLOBAL_MEM_FENCE); if (t == 0) atomic_xchg(lock, 0);',
  ];
  assert.equal(
    compile(bitcodeFrom(bodies.map((body, index) => kernel(`k${index}`, body)).join('\n'))).warnings,
    undefined,
  );
});

test('a lock whose release cannot be found gets a warning at its loop', needs('clang-22'), () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'k.cl'), kernel('k', 'while (atomic_cmpxchg(lock, 0, 1));\n  atomic_xchg(out, 0);'));
  const { status, stderr } = volute(['compile', 'k.cl', '-o', 'k.spv'], { cwd: folder });
  assert.equal(status, 0);
  assert.deepEqual(stderr.match(/^.*warning: this loop waits for a lock/gm), [
    'k.cl:3:10: warning: this loop waits for a lock',
  ]);
});
