// Each file in cases/ is IR for `volute opt`. Its first line gives the flags, and its `;>` lines what must come out,
// in that order; no line may be a `;!` one. In both, `…` stands for any text.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { command } from '../../src/cli/commands/opt.ts';
import { root, scratchFolder } from '../support/tools.ts';

const folder = join(root, 'test/passes/cases');
const output = join(scratchFolder(), 'output.ll');

function patternOf(line) {
  const parts = line.slice(2).trim().split('…');
  return new RegExp(parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('.*'));
}

async function opt(path, passes, target) {
  await command.run([path], { passes: [passes], target, output });
  return readFileSync(output, 'utf8');
}

for (const file of readdirSync(folder)) {
  test(file, async () => {
    const lines = readFileSync(join(folder, file), 'utf8').split('\n');
    const [, passes, target] = lines[0].match(/^; opt --passes (\S+)(?: --target (\S+))?$/);
    const printed = await opt(join(folder, file), passes, target);
    const wanted = lines.filter((line) => line.startsWith(';>'));
    assert.ok(wanted.length > 0, 'the file expects nothing');
    let rest = printed.split('\n');
    for (const line of wanted) {
      const at = rest.findIndex((each) => patternOf(line).test(each));
      assert.ok(at >= 0, `missing: ${line}\n${printed}`);
      rest = rest.slice(at + 1);
    }
    for (const line of lines.filter((each) => each.startsWith(';!'))) assert.doesNotMatch(printed, patternOf(line));
  });
}
