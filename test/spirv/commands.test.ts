import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assemble, disassemble, lift, reflect } from '../../src/index.ts';
import { kernel, SPECIALIZED } from '../lift/modules.ts';
import { scratchFolder, volute } from '../support/tools.ts';

const folder = scratchFolder();
const run = (...args) => volute(args, { cwd: folder });
const read = (name) => new Uint8Array(readFileSync(join(folder, name)));
const binary = kernel(SPECIALIZED);
writeFileSync(join(folder, 'größe.spv'), Buffer.from(binary).swap32());

test('dis and as make a round trip', () => {
  assert.equal(run('dis', 'größe.spv', '-o', 'copy.spvasm').status, 0);
  assert.equal(run('as', 'copy.spvasm').status, 0);
  assert.deepEqual(read('copy.spv'), binary);
  assert.equal(
    run('dis', 'copy.spv', '--raw-id', '--no-header', '--color').stdout,
    disassemble(binary, { rawId: true, header: false, color: true }),
  );
});

test('validate is silent on a valid module, and shows the instruction at fault in another', () => {
  writeFileSync(join(folder, 'bad.spv'), kernel({ body: '%sum = OpFAdd %uint %n %n' }));
  const [good, bad] = [run('validate', 'größe.spv'), run('validate', 'bad.spv', 'größe.spv', '--target', 'spv1.6')];
  assert.deepEqual([good.status, good.stdout, good.stderr, bad.status], [0, '', '', 1]);
  assert.match(
    bad.stderr,
    /^bad\.spv: error: the result must be a float.*\n {2}in function k\n {2}%\d+ = OpFAdd %uint %n %n\n/,
  );
});

test('reflect prints a table or JSON', () => {
  assert.match(
    run('reflect', 'größe.spv').stdout,
    /Kernel k\n.*\n {2}0 {2}out +buffer\n {2}1 {2}n +value +i32 +4\n.*10 +spec10 +i32 +21\n$/s,
  );
  assert.deepEqual(JSON.parse(run('reflect', 'größe.spv', '--json').stdout), reflect(binary));
});

test('link writes a module, and leaves it alone when it refuses', () => {
  writeFileSync(
    join(folder, 'empty.spv'),
    assemble('OpCapability Kernel\nOpCapability Addresses\nOpMemoryModel Physical64 OpenCL'),
  );
  assert.equal(run('link', 'empty.spv', 'größe.spv', '-o', 'all.spv').status, 0);
  assert.equal(run('link', 'größe.spv', 'größe.spv', '-o', 'all.spv').status, 1);
  assert.deepEqual(reflect(read('all.spv')).entryPoints, reflect(binary).entryPoints);
});

test('llvm-spirv -r writes IR text, and compile retargets a module to Vulkan', () => {
  assert.equal(run('llvm-spirv', '-r', 'größe.spv', '-o', '-').stdout, lift(binary));
  assert.equal(run('compile', 'größe.spv', '--target', 'vulkan1.3', '-o', 'vulkan.spv').status, 0);
  const { api, specConstants } = reflect(read('vulkan.spv'));
  assert.deepEqual([api, specConstants.map(({ id }) => id)], ['vulkan', [10]]);
});
