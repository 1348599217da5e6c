import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { environmentFor } from '../support/drivers.ts';
import { findTool, needs, root, toolsFolder } from '../support/tools.ts';

function runNode(args, variables = {}) {
  const env = { ...environmentFor('intel'), NODE_TEST_CONTEXT: undefined, ...variables };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', ...args], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout + stderr.replace(/^LAYER:.*\n/gm, ''));
  return { stdout, stderr };
}

// The layer also reports each handle that is left when a device is destroyed.
test('the validation layer reports nothing', needs('lavapipe', 'validation-layer', 'clang-22', 'glslang'), () => {
  const { stdout, stderr } = runNode(['--test-name-pattern=^(?!.*OpenCL)', 'test/runtime/launch.test.ts'], {
    VK_LAYER_PATH: findTool('validation-layer'),
    LD_LIBRARY_PATH: join(toolsFolder, 'layers/lib'),
    VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation',
    VK_KHRONOS_VALIDATION_VALIDATE_SYNC: 'true',
    VK_KHRONOS_VALIDATION_REPORT_FLAGS: 'error,warn',
    VK_LOADER_DEBUG: 'layer',
  });
  assert.match(stderr, /Insert instance layer "VK_LAYER_KHRONOS_validation"/);
  assert.doesNotMatch(stdout + stderr, /Validation (Error|Warning)/);
});

for (const [driver, tool] of [
  ['vulkan', 'lavapipe'],
  ['intel', 'intel-opencl'],
]) {
  test(`10,000 launches on ${driver} leak nothing`, needs(tool, 'clang-22'), () => {
    const { rss, heapUsed, files, total } = JSON.parse(
      runNode(['--expose-gc', 'test/runtime/leak-probe.ts', driver]).stdout,
    );
    assert.equal(total, 600 * 16);
    assert.equal(files, 0);
    assert.ok(heapUsed < 1e6, `the heap grew by ${heapUsed} bytes`);
    // The launches go through more than 150 MB of buffers and images.
    assert.ok(rss < 24e6, `the process grew by ${rss} bytes`);
  });
}
