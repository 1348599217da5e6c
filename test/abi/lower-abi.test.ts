import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readIr } from '../../src/api/compile.ts';
import { printType } from '../../src/front/llvm/print/types.ts';
import { compile, link } from '../../src/index.ts';
import { lowerAbi } from '../../src/passes/abi/lower-abi.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs, runTool, volute } from '../support/tools.ts';

const LIBRARY = `typedef struct { int count; float scale; } Step;
Step twice(Step step, short extra) { return (Step){step.count * 2 + extra, step.scale * 2}; }`;

const SOURCE = `${LIBRARY}
float total(Step step, bool negate) { return (negate ? -step.count : step.count) * step.scale; }
kernel void k(global float *out, Step step) { *out = total(twice(step, -1), true); }`;

/** The same program from a front end that passes aggregates by value. */
const BY_VALUE = `target triple = "spir64"
%struct.Step = type { i32, float }
declare spir_func %struct.Step @twice(%struct.Step, i16 signext)

define spir_func float @total(%struct.Step %step, i1 %negate) {
  %count = extractvalue %struct.Step %step, 0
  %scale = extractvalue %struct.Step %step, 1
  %negated = sub i32 0, %count
  %chosen = select i1 %negate, i32 %negated, i32 %count
  %float = sitofp i32 %chosen to float
  %product = fmul float %float, %scale
  ret float %product
}

define spir_kernel void @k(ptr addrspace(1) %out, %struct.Step %step) {
  %next = call spir_func %struct.Step @twice(%struct.Step %step, i16 signext -1)
  %total = call spir_func float @total(%struct.Step %next, i1 true)
  store float %total, ptr addrspace(1) %out
  ret void
}`;

const clang = (source) =>
  runTool('clang-22', ['--target=spir64', '-O0', '-c', '-emit-llvm', '-x', 'cl', '-', '-o', '-'], source);

function signatureOf({ functions }, name) {
  const fn = functions.find((each) => each.name === name);
  const marks = (attributes) =>
    ['byval', 'sret', 'signext', 'zeroext'].flatMap((mark) => {
      const value = attributes.get(mark);
      return value === true ? mark : value ? `${mark}(${printType(value)}) align ${attributes.get('align')}` : [];
    });
  return [printType(fn.functionType), ...fn.arguments.map(({ attributes }) => marks(attributes))];
}

test("lowered signatures are clang's, and lowering them again changes nothing", needs('clang-22'), () => {
  const [ours, theirs] = [readIr(BY_VALUE, 'ours.ll'), readIr(clang(SOURCE), 'theirs.bc')];
  for (let round = 0; round < 2; round++) {
    lowerAbi(ours);
    for (const name of ['twice', 'total', 'k']) assert.deepEqual(signatureOf(ours, name), signatureOf(theirs, name));
  }
});

for (const driver of ['intel', 'vulkan']) {
  test(
    `a lowered kernel links with clang's library and runs on ${driver}`,
    needsDriver(driver, 'clang-22'),
    async () => {
      const linked = link([compile(BY_VALUE, { lowerAbi: true }).binary, compile(clang(LIBRARY)).binary]);
      const binary = driver === 'vulkan' ? compile(linked, { target: 'vulkan1.3' }).binary : linked;
      const step = Uint32Array.of(3, new Uint32Array(Float32Array.of(1.5).buffer)[0]);
      const [out] = await launch(driver, binary, [new Float32Array(1), new Uint8Array(step.buffer)]);
      assert.equal(out[0], -15);
    },
  );
}

test('va_arg is refused at its line', () => {
  const ir =
    'target triple = "spir64"\ndefine spir_func i32 @f(ptr %list) {\n  %next = va_arg ptr %list, i32\n  ret i32 %next\n}';
  for (const lowerAbi of [true, false])
    assert.throws(() => compile(ir, { lowerAbi, file: 'f.ll' }), /f\.ll:3:3: error: .*va_arg/);
});

test('volute abi prints how each value is passed', () => {
  const { stdout } = volute(['abi', '-'], { input: BY_VALUE });
  assert.match(
    stdout,
    /function twice\n {2}result: %struct.Step +indirect sret align 4\n {2}arg0: %struct.Step +indirect byval align 4\n {2}arg1: i16 +extend signext\n/,
  );
  const { functions } = JSON.parse(
    volute(['abi', '-', '--json', '--rules', 'clangir', '--default-address-space', '1'], { input: BY_VALUE }).stdout,
  );
  assert.equal(functions[2].parameters[0].passing.kind, 'coerced');
});
