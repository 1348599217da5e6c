import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { commandHelp, parseArguments } from '../../src/cli/arguments.ts';
import { folderWith } from '../support/project.ts';
import { needs, root, volute } from '../support/tools.ts';
import { assertEnds, BROKEN, onTerminal, SAXPY, SAXPY_BINARY } from './support.ts';

const cwd = folderWith({ 'a.ll': SAXPY, 'a.spv': SAXPY_BINARY, 'bad.ll': BROKEN, 'a.lc': 'kernel void f() {}' });
const commands = readdirSync(join(root, 'src/cli/commands')).map((name) => basename(name, '.ts'));
const ESCAPE = '\x1b[';

test('--version gives the version of the package', () => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  assert.equal(volute(['--version']).stdout, `volute ${version}\n`);
});

test('--help lists every command, and a command shows its flags', () => {
  const { status, stdout } = volute(['--help']);
  assert.equal(status, 0);
  assert.deepEqual([...stdout.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name).sort(), commands.toSorted());
  const help = volute(['compile', '--help']);
  assert.equal(help.status, 0);
  assert.match(help.stdout, /Usage: volute compile .*-o, --output FILE.*Example:\n {2}volute compile /s);
  assert.equal(volute(['help', 'compile']).stdout, help.stdout);
});

test("each command's help ends in an example that its own flags accept", async () => {
  for (const name of commands) {
    const { command } = await import(`../../src/cli/commands/${name}.ts`);
    const [program, named, ...args] = commandHelp(name, '', command).split('Example:')[1].trim().split(' ');
    assert.deepEqual([program, named], ['volute', name]);
    assert.notDeepEqual(parseArguments(command, args).flags, {});
  }
});

const WRONG_USAGE = {
  '': /no command given\n\nUsage/,
  complie: /unknown command 'complie'; did you mean 'compile'\?/,
  'a.ll': /unknown command 'a.ll'; 'volute --help' lists/,
  compile: /no input file/,
  'compile a.ll --traget vulkan1.3': /unknown flag '--traget'; did you mean '--target'\?/,
  'compile a.ll --target vulcan1.3': /unknown target 'vulcan1.3'; did you mean 'vulkan1.3'\?/,
  'compile a.ll --target metal': /the targets are .*opencl3.0.*vulkan1.4/,
  'compile a.ll --spirv-ext=+SPV_KHR_bit_instruction': /did you mean 'SPV_KHR_bit_instructions'\?/,
  'compile a.ll -o': /'-o' needs a value/,
  'compile a.ll --text=yes': /'--text' takes no value/,
  'compile a.ll bad.ll': /several inputs need --out-dir/,
  'compile a.ll -o ./a.ll': /the output would replace a.ll/,
  'compile a.spv': /the output would replace a.spv/,
  'compile a.ll --out-dir out -j 0': /--jobs takes a positive number/,
};

for (const [words, message] of Object.entries(WRONG_USAGE)) {
  test(`'volute ${words}' is wrong usage`, () => {
    const result = volute(words.split(' ').filter(Boolean), { cwd });
    assertEnds(result, 2, message);
    assert.equal(result.stdout, '');
  });
}

const REFUSED = {
  'compile bad.ll': /^bad.ll:2:\d+: error: .*\n {2}ret i32 %missing\n +\^\n/,
  'compile none.ll': /^none.ll: error: cannot read the file: no such file/,
  'compile . -S': /cannot read the file: it is a folder/,
  'compile a.lc': /a.lc: note: this was read as LLVM IR; .* ends in .cl,/,
  'compile a.ll -o none/a.spv': /^none\/a.spv: error: cannot write the file: no such file/,
  'dis a.ll': /^a.ll: error: not a SPIR-V binary/,
};

for (const [words, message] of Object.entries(REFUSED)) {
  test(`'volute ${words}' is refused`, () => assertEnds(volute(words.split(' '), { cwd }), 1, message));
}

test('a fault of ours exits with 70 and asks for a report', () => {
  const sabotage = 'data:text/javascript,JSON.stringify=()=>{throw(Error(`sabotage`))}';
  const { status, stderr } = volute(['reflect', 'a.spv', '--json'], {
    cwd,
    env: { NODE_OPTIONS: `--import ${sabotage}` },
  });
  assert.equal(status, 70);
  assert.match(stderr, /internal error; please report it.*\nError: sabotage\n\s+at /);
});

test('colour is for terminals, and NO_COLOR turns it off', needs('script'), () => {
  for (const words of ['compile bad.ll', 'dis a.spv']) {
    assert.ok(onTerminal(words, cwd).stdout.includes(ESCAPE));
    const plain = onTerminal(words, cwd, { NO_COLOR: '1' }).stdout.replaceAll('\r\n', '\n');
    const piped = volute(words.split(' '), { cwd });
    assert.equal(plain, piped.stdout + piped.stderr);
    assert.ok(!plain.includes(ESCAPE));
  }
});

test('a binary is not written to a terminal', needs('script'), () => {
  const { status, stdout } = onTerminal('compile a.ll -o -', cwd);
  assert.equal(status, 2);
  assert.match(stdout, /give -o FILE, or -S for text/);
});
