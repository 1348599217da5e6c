// Modules from other producers, and comparisons of our text tools with SPIRV-Tools'.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from '../../src/spirv/text/assemble.ts';
import { disassemble, disassembleToBytes } from '../../src/spirv/text/disassemble.ts';
import { root, runTool, scratchFolder } from '../support/tools.ts';

const SHADERS = join(root, 'test/spirv/shaders');
const output = join(scratchFolder(), 'shader.spv');

export function shaderModule(name, flags = []) {
  runTool('glslang', ['--quiet', '--target-env', 'vulkan1.3', ...flags, join(SHADERS, name), '-o', output]);
  return readFileSync(output);
}

export function shaderModules(flags = []) {
  return readdirSync(SHADERS).map((name) => ({ name, binary: shaderModule(name, flags), target: 'vulkan1.3' }));
}

export function referenceAssembly(text) {
  return runTool('spirv-as', ['-', '-o', '-'], text);
}

function withoutGenerator(binary) {
  return Buffer.from(binary).fill(0, 8, 12);
}

/** Shows only the first line that differs. */
function assertSameLines(...texts) {
  const [ours, theirs] = texts.map((text) => text.split('\n'));
  for (let line = 0; line < Math.max(ours.length, theirs.length); line++) assert.equal(ours[line], theirs[line]);
}

/** Returns the binary. */
export function assertAssemblesAlike(text) {
  const [ours, theirs] = [assemble(text), referenceAssembly(text)].map(withoutGenerator);
  if (!ours.equals(theirs)) assertSameLines(disassemble(ours, { rawId: true }), disassemble(theirs, { rawId: true }));
  assert.ok(ours.equals(theirs), 'the words differ from those of spirv-as');
  return ours;
}

/** The same text as spirv-dis, the same words as spirv-as from that text, and nothing lost on the way. */
export function assertTextAlike(binary) {
  const text = disassembleToBytes(binary, { rawId: true });
  assertSameLines(
    Buffer.from(text).toString('latin1'),
    runTool('spirv-dis', ['--raw-id', '-'], binary).toString('latin1'),
  );
  assertAssemblesAlike(disassembleToBytes(binary));
  const [before, after] = [binary, assemble(text, { preserveNumericIds: true })].map((bytes) =>
    Buffer.from(bytes).fill(0, 8, 16),
  );
  assert.ok(before.equals(after), 'the round trip changed the module');
}
