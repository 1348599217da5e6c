// The views, the kinds of input, and errors, all without clang.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble, reflect } from '../../dist/index.js';
import { disassembleToMlir } from '../../dist/mlir.js';
import { runTool } from '../support/tools.ts';
import { kernelWith, SAXPY } from './playground.ts';

const bitcodeOf = (text) => runTool('llvm-as-22', ['-disable-verify', '-o', '-'], text);
const COUNTING = (name) => `define spir_kernel void @${name}(ptr addrspace(1) %0) {
  br label %7
7:
  %8 = phi i32 [ 0, %1 ], [ %9, %7 ], [ 0, %20 ]
  %9 = add i32 %8, 1
  %10 = icmp ult i32 %9, 100
  br i1 %10, label %7, label %14
14:
  store volatile i32 %9, ptr addrspace(1) %0
  br label %20
20:
  %21 = load volatile i1, ptr addrspace(1) %0
  br i1 %21, label %7, label %30
30:
  ret void
}\n`;
const counters = (count) =>
  `target triple = "spir64"\n${Array.from({ length: count }, (_, index) => COUNTING(`count${index}`)).join('')}`;

const FRAGMENT_SHADER = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpReturn
OpFunctionEnd`;

/** Runs in the page. For each edge: whether it is clear of every box, and ends on one, inside the picture. */
function followsClearly(edge) {
  const boxes = [...edge.ownerSVGElement.querySelectorAll('rect')].map((rect) => rect.getBBox());
  const length = edge.getTotalLength();
  const points = Array.from({ length: 200 }, (_, step) => edge.getPointAtLength((length * step) / 199));
  const depths = [...boxes, edge.ownerSVGElement.viewBox.baseVal].map(({ x, y, width, height }) =>
    points.map((point) => Math.min(point.x - x, x + width - point.x, point.y - y, y + height - point.y)),
  );
  const frame = depths.pop();
  const touches = [0, 199].every((end) => depths.some((inBox) => inBox[end] > -1));
  return touches && depths.flat().every((depth) => depth < 1) && frame.every((depth) => depth >= 0);
}

export function viewTests(current) {
  test('the module that is downloaded is the one that Node compiles', async () => {
    const user = current();
    for (const [target, name] of [
      ['vulkan1.3', 'saxpy.spv'],
      ['webgpu', 'saxpy.wgsl'],
      ['opencl', 'saxpy.spv'],
    ]) {
      await user.choose('target', target);
      assert.deepEqual(await user.download(), { name, bytes: compile(SAXPY, { target }).binary });
    }
  });

  test('each view shows the module, or says why not', async () => {
    const user = current();
    assert.match(await user.view('spirv'), /OpEntryPoint Kernel %saxpy "saxpy"/);
    assert.match(await user.view('wgsl'), /@compute @workgroup_size/);
    assert.match(await user.view('mlir'), /spirv.module Physical64 OpenCL/);
    assert.match(await user.view('llvm'), /define spir_kernel void @saxpy\(float/);
    await user.choose('target', 'vulkan1.3');
    assert.match(await user.shown(), /define spir_kernel void @saxpy\(float/);
    assert.match(await user.view('kernels'), /API\s+Vulkan.*PhysicalStorageBufferAddresses/s);
    assert.deepEqual((await user.texts('#panel td')).slice(0, 6), ['a', 'value', 'f32', 'offset 0', 'x', 'buffer']);
    assert.match(await user.view('flow'), /As written/);
    assert.match(await user.view('passes'), /call .*get_global_id/);
    await user.choose('choice', 'import-builtins');
    assert.match(await user.shown(), /BuiltIn.GlobalInvocationId/);
    await user.choose('target', 'webgpu');
    assert.match(await user.view('spirv'), /the target webgpu makes WGSL/);
  });

  test('choosing a line of source or of IR marks its instructions', async () => {
    const user = current();
    await user.pick('warp reduction');
    for (const [view, marked] of Object.entries({
      spirv: /OpAtomicIAdd/,
      wgsl: /atomicAdd/,
      passes: /atomicrmw add/,
    })) {
      await user.view(view);
      await user.chooseLine('int first');
      const text = await user.chooseLine('atomicAdd');
      assert.match(text, marked);
      assert.doesNotMatch(text, /shuffle|shfl|OpLine|volute\.location|\/\/ from/i);
    }
    await user.paste(
      kernelWith(
        '  %a = load i32, ptr addrspace(1) %p\n  %b = xor i32 %a, 5\n  store i32 %b, ptr addrspace(1) %p\n  ret void',
      ),
    );
    await user.view('spirv');
    assert.match(await user.chooseLine('xor'), /^ *%b = OpBitwiseXor %uint %a %uint_5$/);
    await user.page.locator('#output .cm-line', { hasText: 'OpStore' }).click({ position: { x: 4, y: 4 } });
    await user.page.waitForSelector('#input .marked:has-text("store")');
  });

  test("control flow has the source's labels, loops that can be followed, and every function", async () => {
    const user = current();
    await user.paste(counters(15));
    await user.view('flow');
    assert.deepEqual(await user.texts('figure:first-child text'), ['%1', '%7', '%14', '%20', '%30']);
    assert.equal(await user.page.locator('figure:first-child .edge.back').count(), 2);
    assert.equal((await user.texts('#choice option')).at(-1), 'count14');
    for (const part of ['count0', 'two ways in', 'matrix product']) {
      await user.pick(part);
      const clear = await user.page.evaluate(`[...document.querySelectorAll('.edge')].map(${followsClearly})`);
      assert.ok(clear.length > 10 && clear.every(Boolean), part);
    }
    assert.ok((await user.texts('figure:first-child text')).includes('for.body :12'));
  });

  test('while a module is compiled, the old one cannot be downloaded', async () => {
    const user = current();
    const stateAfterChange = (id) => {
      document.getElementById(id).dispatchEvent(new Event('change'));
      const [download, status] = ['download', 'status'].map((name) => document.getElementById(name));
      return [download.disabled, status.textContent, document.body.ariaBusy];
    };
    await user.page.evaluate(`document.getElementById('target').value = 'vulkan1.2'`);
    assert.deepEqual(await user.page.evaluate(stateAfterChange, 'target'), [true, 'Compiling…', 'true']);
    assert.equal(reflect((await user.download()).bytes).api, 'vulkan');
    await user.page.evaluate(`{
      const { files, items } = new DataTransfer();
      items.add(new File([${JSON.stringify(counters(1))}], 'one.ll'));
      document.getElementById('file').files = files;
    }`);
    assert.deepEqual(await user.page.evaluate(stateAfterChange, 'file'), [true, 'Compiling…', 'true']);
    const { name, bytes } = await user.download();
    assert.deepEqual([name, reflect(bytes).entryPoints[0].name], ['one.spv', 'count0']);
  });

  test('of a long listing only what is in sight is drawn, and it keeps its place during edits', async () => {
    const user = current();
    await user.view('kernels');
    await user.open('many.bc', bitcodeOf(counters(200)));
    await user.view('spirv');
    assert.ok((await user.page.locator('.cm-line').count()) < 400);
    const scroller = user.page.locator('#output .cm-scroller');
    const frames = () =>
      user.page.evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');
    await scroller.evaluate((element) => element.scrollTo(0, 30_000));
    await frames();
    const before = await scroller.evaluate(({ scrollTop }) => scrollTop);
    await user.append('define spir_kernel void @last() { ret void }');
    await frames();
    assert.ok(before > 25_000);
    assert.ok(Math.abs((await scroller.evaluate(({ scrollTop }) => scrollTop)) - before) < 40);
  });

  test('the kind of a file or of pasted text is told from its content, or can be chosen', async () => {
    const user = current();
    const { binary } = compile(SAXPY);
    await user.view('spirv');
    const files = [
      ['kernel.o', bitcodeOf(SAXPY), 'kernel.ll'],
      ['bäck.bin', binary, 'bäck.spvasm'],
      ['notes.txt', disassembleToMlir(binary), 'notes.mlir'],
      ['saved.spvasm', `\uFEFF${SAXPY.replaceAll('\n', '\r\n')}; saved on Windows`, 'saved.ll'],
    ];
    for (const [name, content, shownName] of files) {
      await user.open(name, content);
      assert.equal(await user.text('#name'), shownName);
      assert.match(await user.shown(), /OpEntryPoint Kernel %\w+ "saxpy"/);
    }
    await user.open('text.ll', disassemble(binary));
    await user.paste(kernelWith('  ret void', 'pasted'));
    assert.match(await user.shown(), /OpEntryPoint Kernel %pasted/);
    await user.choose('language', 'mlir');
    assert.match(await user.text('#problems'), /^1:\d+: /);
    await user.open('program.bc', Buffer.from('7f454c4602010100000000', 'hex'));
    assert.match(await user.text('#notice'), /program.bc was not opened: the file is an ELF object file/);
    assert.match(await user.source(), /@pasted/);
  });

  test('a dropped module is retargeted, or says why not', async () => {
    const user = current();
    const [forOpenCl, forVulkan] = ['opencl', 'vulkan1.3'].map((target) => compile(SAXPY, { target }).binary);
    await user.page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'kernel.spv'));
        const event = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector('#input .cm-content').dispatchEvent(event);
      },
      [...forOpenCl],
    );
    await user.settled();
    assert.match(await user.run('emulator'), /no bug/);
    assert.deepEqual((await user.numbers('y')).slice(0, 3), [0, 3, 6]);
    await user.choose('target', 'vulkan1.3');
    assert.match(await user.view('spirv'), /OpEntryPoint GLCompute/);
    await user.open('shader.spv', forVulkan);
    assert.match(await user.view('flow'), /As written/);
    await user.view('run');
    assert.match(await user.run('emulator'), /no bug/);
    assert.deepEqual((await user.numbers('y')).slice(0, 3), [0, 3, 6]);
    await user.choose('target', 'opencl');
    assert.match(await user.view('spirv'), /OpEntryPoint Kernel/);
    await user.paste(FRAGMENT_SHADER);
    assert.match(await user.text('#problems'), /shown as it is, since it cannot be compiled for opencl: .*Fragment/);
    assert.match(await user.view('flow'), /^The control flow cannot be drawn: .*Fragment/);
    assert.match(await user.view('llvm'), /^This module cannot be lifted: .*Fragment/);
  });

  test('an error has its place, in text, in bitcode and in SPIR-V', async () => {
    const user = current();
    await user.paste('define i32 @f() {\n  ret i32 %missing\n}');
    assert.deepEqual(await user.texts('.underlined'), ['%missing']);
    assert.match(await user.text('#problems'), /^2:11: .*'%missing'/);
    assert.ok(await user.page.isDisabled('#download'));
    await user.page.click('#problems button');
    await user.typeAfter(['Shift+End'], '0');
    assert.deepEqual(await user.texts('.underlined, #problems li'), []);

    await user.open('bad.bc', bitcodeOf(kernelWith('  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  ret void')));
    assert.match((await user.texts('.cm-line:has(.underlined)')).join(), /^ +%a = add i32 %b, 1$/);
    await user.open('cut.bc', bitcodeOf(SAXPY).subarray(0, 600));
    assert.match(await user.text('#notice'), /cut.bc was not opened: at byte \d+/);
    await user.paste(
      'OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL\n\n%wide = OpTypeInt 64 0',
    );
    assert.match(await user.text('#problems'), /^6:1: .*Int64/);
  });

  test('during an error a view says that it is out of date, and another has a note', async () => {
    const user = current();
    await user.view('spirv');
    await user.append('nonsense');
    assert.match(await user.text('#caption'), /from the last text that compiled/);
    assert.match(await user.view('kernels'), /^There is nothing to show until the input compiles/);
  });

  test('names from the input stay text', async () => {
    const user = current();
    const name = '<img src=x onerror=alert(1)>';
    const text = `define spir_kernel void @"${name}"(i32 %"${name}") {\n"${name}b":\n  ret void\n}`;
    await user.open(`${name}.ll`, text);
    for (const view of ['spirv', 'mlir', 'llvm', 'kernels', 'flow', 'passes', 'run']) {
      assert.ok((await user.view(view)).includes(name), view);
      assert.equal(await user.page.locator('img[src=x]').count(), 0);
    }
    await user.paste(`define i32 @f() { ret i32 %"${name}" }`);
    assert.ok((await user.text('#problems')).includes(name));
    assert.equal(await user.page.locator('img[src=x]').count(), 0);
  });
}
