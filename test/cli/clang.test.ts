import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { reflect } from '../../dist/index.js';
import { example, folderWith } from '../support/project.ts';
import { needs, runTool, volute } from '../support/tools.ts';
import { assertEnds, SAXPY } from './support.ts';

const withClang = needs('clang-22');
const KERNELS = {
  'saxpy.cl': 'saxpy',
  'polynomial.clcpp': 'polynomial',
  'histogram.hip': 'histogram',
  'reverse.cu': 'reverse_roots',
};
const cwd = folderWith({
  'a.ll': SAXPY,
  'a.cl': 'kernel void a() {}',
  '-dash.cl': '#include "name.h"\nkernel void NAME(global TYPE *out) { *out = 1; }',
  'my headers/name.h': '#define NAME from_header',
  'bad.cl': 'kernel void f(global int *out) {\n  *out = missing;\n}\n',
  'undefined.cl': 'int f(int n);\nkernel void k(global int *p) {\n  *p = f(*p);\n}',
  'warns.cl': 'kernel void f(global int *out) {\n  *out = 1.5f;\n}\n',
});

for (const target of ['opencl2.2', 'vulkan1.3']) {
  test(`each source language compiles for ${target}`, needs('clang-22', 'spirv-val'), () => {
    const inputs = Object.keys(KERNELS).map(example);
    assertEnds(volute(['compile', ...inputs, '--target', target, '--out-dir', target], { cwd }), 0, /^4 compiled/);
    for (const [name, kernel] of Object.entries(KERNELS)) {
      const binary = readFileSync(join(cwd, target, name.replace(/\w+$/, 'spv')));
      runTool('spirv-val', ['--target-env', target, '-'], binary);
      assert.equal(reflect(binary).entryPoints[0].name, kernel);
    }
  });
}

test('-D and -I reach clang, and a name that starts with a dash stays a name', withClang, () => {
  const result = volute(['compile', '-S', '-DTYPE=short', '-I', 'my headers', '--', '-dash.cl'], { cwd });
  assertEnds(result, 0, /^$/);
  assert.match(result.stdout, /OpEntryPoint Kernel %\w+ "from_header".*OpTypeInt 16/s);
});

test("clang's errors and warnings come with their place", withClang, () => {
  assertEnds(
    volute(['compile', 'bad.cl'], { cwd }),
    1,
    /^bad.cl:2:10: error: .*'missing'\n {2}\*out = missing;\n {9}\^/,
  );
  assertEnds(volute(['compile', 'warns.cl'], { cwd }), 0, /^warns.cl:2:10: warning: implicit conversion/);
  assertEnds(
    volute(['compile', 'a.cl', '--clang-arg=--nonsense'], { cwd }),
    1,
    /^a.cl: error: clang failed: .*--nonsense/,
  );
});

test('what the back end refuses is placed in the source', withClang, () => {
  const result = volute(['compile', 'undefined.cl', '--target', 'vulkan1.3'], { cwd });
  assertEnds(result, 1, /^undefined.cl:3:\d+: error: .*not defined.*\n {2}\*p = f.*\n +\^\n/);
});

test('without clang on PATH, IR still compiles', () => {
  const env = { PATH: ['none', 'a.ll', cwd].join(delimiter) };
  assertEnds(volute(['compile', 'a.ll'], { cwd, env }), 0, /^$/);
});

test('--clang outranks VOLUTE_CLANG, which outranks PATH', withClang, () => {
  const env = { VOLUTE_CLANG: 'no-such-clang' };
  assertEnds(
    volute(['compile', 'a.cl'], { cwd, env }),
    1,
    /'no-such-clang' could not be run.*--clang.*npm install @yowasp\/clang/,
  );
  assertEnds(volute(['compile', 'a.cl', '--clang', 'clang-22'], { cwd, env }), 0, /^$/);
});

test('reflect --typescript takes source too', withClang, () => {
  const { stdout } = volute(['reflect', example('reduce.cl'), '--typescript']);
  const floats = 'BufferArgument<Float32Array>';
  assert.ok(stdout.includes(`reduce: [values: ${floats}, sums: ${floats}, partial: LocalArgument];`), stdout);
});
