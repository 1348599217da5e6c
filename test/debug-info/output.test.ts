import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { liftToBitcode } from '../../src/api/lift.ts';
import { compile, disassemble, lift, VoluteError, validate } from '../../src/index.ts';
import { compileSource } from '../../src/source/node/index.ts';
import {
  assertBitcodeEqualsText,
  assertSameCode,
  describedIn,
  missingFrom,
  translatedBack,
  verifiedText,
} from '../support/debug-info.ts';
import { needs, runTool, scratchFolder, volute } from '../support/tools.ts';
import { inputPath, irOf } from './support.ts';

const textOf = (binary) => disassemble(binary).replace(/ +/g, ' ');
const described = (ir, options = {}) => compile(ir, { debugInfo: true, ...options }).binary;
const TOOLS = needs('clang-22', 'spirv-val', 'llvm-spirv-19', 'llvm-dis-19', 'llvm-dis-22');

function assertAllDescribed(after, ir) {
  const [wanted, found] = [String(ir), after].map(describedIn);
  assert.ok(wanted.variables.size > 5 && wanted.lines.size > 5);
  for (const kind of ['variables', 'placed', 'lines']) assert.deepEqual(missingFrom(found[kind], wanted[kind]), []);
}

for (const [name, level] of [
  ['types.clcpp', '-O0'],
  ['types.clcpp', '-O2'],
  ['values.cl', '-O2'],
]) {
  test(`${name} at ${level} is valid with debug information, and has the same code`, TOOLS, () => {
    const ir = irOf(name, 22, level);
    for (const [target, debugInfo, environment] of [
      ['opencl', true, 'spv1.6'],
      ['opencl', 'nonsemantic-shader-100', 'spv1.6'],
      ['vulkan1.3', true, 'vulkan1.3'],
      ['vulkan-portable', true, 'vulkan1.1'],
    ]) {
      const binary = described(ir, { target, debugInfo });
      runTool('spirv-val', ['--target-env', environment, '-'], binary);
      assert.deepEqual(validate(binary), []);
      assertSameCode(binary, compile(ir, { target }).binary);
      const set = target === 'opencl' && debugInfo === true ? 'OpenCL' : 'NonSemantic.Shader';
      assert.ok(textOf(binary).includes(`OpExtInstImport "${set}.DebugInfo.100"`));
    }
  });

  test(`the translator and lift bring back every variable and line of ${name} at ${level}`, TOOLS, () => {
    const ir = irOf(name, 22, level, '-S');
    for (const debugInfo of ['ocl-100', 'nonsemantic-shader-100']) {
      const binary = described(ir, { debugInfo });
      assertAllDescribed(translatedBack(binary), ir);
      assertAllDescribed(verifiedText('19', liftToBitcode(binary)), ir);
    }
  });
}

for (const clang of [14, 19, 22]) {
  test(`text and bitcode of clang ${clang} give the same debug information`, needs(`clang-${clang}`), () => {
    const [text, bitcode] = [['-S'], []].map((flags) => described(irOf('types.clcpp', clang, '-O2', ...flags)));
    assert.equal(textOf(bitcode), textOf(text));
    assert.match(textOf(text), /DebugValue/);
  });
}

test('types keep their names, layouts and values', TOOLS, () => {
  const text = assertBitcodeEqualsText(described(irOf('types.clcpp', 22, '-O0')));
  const nodes = new Map([...text.matchAll(/^(!\d+) = (.*)/gm)].map(([, id, body]) => [id, body]));
  const named = (name) => [...nodes.values()].find((body) => body.includes(`name: "${name}"`));
  const follow = (body, field) => nodes.get(new RegExp(`${field}: (!\\d+)`).exec(body)[1]);
  assert.match(named('red'), /value: -1\)/);
  assert.match(named('spare'), /DIFlagStaticMember, extraData: i32 -3\)/);
  assert.match(named('high'), /size: 5, offset: 35, flags: DIFlagBitField, extraData: i64 32/);
  assert.match(named('N'), /DITemplateValueParameter.*value: i32 4/);
  assert.match(follow(named('Row<int, 4>'), 'scope'), /DINamespace.*"shapes"/);
  assert.match(follow(named('four'), 'baseType'), /size: 128, flags: DIFlagVector/);
  assert.match(follow(named('eight'), 'baseType'), /DW_TAG_array_type.*size: 256/);
  assert.match(follow(follow(named('grid'), 'baseType'), 'baseType'), /DW_TAG_array_type.*size: 96/);
  assert.match(follow(named('anything'), 'baseType'), /baseType: null, size: 64, dwarfAddressSpace: 1/);
  assert.equal(follow(follow(named('next'), 'baseType'), 'baseType'), named('Node'));
  assert.match(named('Nameless'), /DW_TAG_structure_type/);
  assert.match(follow(named('gr\\C3\\B6\\C3\\9Fe'), 'baseType'), /DW_TAG_typedef, name: "size_t"/);
  assert.match(text, /DW_TAG_inheritance.*\n/);
  assert.match(text, /^@table = .*, !dbg !/m);
});

test("Vulkan's variables are found in arguments, arrays, unrolled loops and inlined calls", needs('clang-19'), () => {
  const text = textOf(described(irOf('values.cl', 19, '-O0'), { target: 'vulkan1.3' }));
  const idOf = (name, kind) => {
    const [, string] = new RegExp(`(%\\w+) = OpString "${name}"`).exec(text);
    return new RegExp(`(%\\w+) = .* Debug${kind} ${string} (.*)`).exec(text);
  };
  const definitionOf = (id) => new RegExp(`${id} = (Op.*)`).exec(text)[1];
  const locationOf = (name, kind) =>
    definitionOf(new RegExp(`Debug${kind} ${idOf(name, 'LocalVariable')[1]} (%\\w+)`).exec(text)[1]);
  assert.match(locationOf('out', 'Value'), /^Op\w+ %ulong /);
  assert.match(locationOf('n', 'Value'), /^OpLoad %uint /);
  assert.match(locationOf('table', 'Declare'), /^OpVariable %_ptr_Function__arr_/);
  assert.match(definitionOf(idOf('shared', 'GlobalVariable')[2].split(' ')[6]), /^OpVariable .* Workgroup/);
  const products = text.matchAll(new RegExp(`DebugValue ${idOf('product', 'LocalVariable')[1]} (%\\w+)`, 'g'));
  const rounds = [...new Set(Array.from(products, ([, value]) => value))].map((id) => definitionOf(id).split(' ')[0]);
  assert.deepEqual(
    rounds.filter((op) => op !== 'OpUndef'),
    ['OpConstant', 'OpIAdd', 'OpIMul', 'OpIMul'],
  );
  const [, call] = new RegExp(`DebugScope ${idOf('add_to', 'Function')[1]} (%\\w+)`).exec(text);
  assert.match(definitionOf(call), /DebugInlinedAt %uint_23 /);
});

test("lift reads the translator's debug information", needs('clang-19', 'llvm-spirv-19', 'llvm-dis-22'), () => {
  for (const version of ['ocl-100', 'nonsemantic-shader-100']) {
    const flags = [`--spirv-debug-info-version=${version}`, '-o', '-'];
    const binary = runTool('llvm-spirv-19', flags, irOf('types.clcpp', 19, '-O0'));
    const text = verifiedText('22', liftToBitcode(binary));
    assertAllDescribed(text, irOf('types.clcpp', 19, '-O0', '-S'));
    assert.match(text, /DW_TAG_array_type, baseType: !\d+, size: 192/);
  }
});

test('retargeting keeps debug information only if asked to', TOOLS, () => {
  const openCl = described(irOf('values.cl', 22, '-O2'));
  const binary = described(openCl, { target: 'vulkan1.3' });
  runTool('spirv-val', ['--target-env', 'vulkan1.3', '-'], binary);
  assert.match(textOf(binary), /OpString "chosen".*DebugValue/s);
  assert.doesNotMatch(textOf(compile(openCl, { target: 'vulkan1.3' }).binary), /Debug/);
});

const SMALL = `target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) !dbg !3 {
    #dbg_value(i32 %n, !5, !DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value), !7)
  store i32 %n, ptr addrspace(1) %out, !dbg !7
  ret void, !dbg !DILocation(line: 90, column: 70, scope: !3)
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "", source: "kernel void k(…) {\\0A  int thrice = 3 * n;\\0A}")
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "thrice", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 7, scope: !3)
`;

test('embedded source is kept, and a line beyond it stays valid', needs('spirv-val'), () => {
  const long = SMALL.replace('\\0A}', `\\0A${'// 😀 filler\\0A'.repeat(9000)}}`);
  for (const [ir, target] of [
    [SMALL, 'opencl'],
    [SMALL, 'vulkan1.3'],
    [long, 'vulkan1.3'],
  ]) {
    const binary = described(ir, { target });
    runTool('spirv-val', ['-'], binary);
    assert.match(textOf(binary), /int thrice = 3/);
  }
  const lifted = lift(described(long, { debugInfo: 'nonsemantic-shader-100' }));
  assert.equal(lifted.split('\\F0\\9F\\98\\80 filler').length, 9001);
});

test('debug nodes that lead in a circle, or are of the wrong kind, still give a valid module', () => {
  const references = [...SMALL.matchAll(/(?<=(scope|type|unit): )!\d/g)];
  const block = '!8 = distinct !DILexicalBlock(scope: !8)\n!9 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !9)';
  for (const { index } of references) {
    for (const node of [0, 1, 3, 4, 5, 7, 8, 9]) {
      const ir = `${SMALL.slice(0, index)}!${node}${SMALL.slice(index + 2)}${block}`;
      for (const target of ['opencl', 'vulkan1.3']) assert.deepEqual(validate(described(ir, { target })), [], ir);
    }
  }
});

test('an error has the same plain origin with debug information', () => {
  const ir = SMALL.replace('  ret void', '  call void @missing(), !dbg !7\n  ret void').concat(
    'declare void @missing()',
  );
  assert.throws(
    () => described(ir, { target: 'vulkan1.3' }),
    (error) => {
      assert.deepEqual(error.diagnostics[0].origin, { file: 'k.cl', line: 2, column: 7 });
      return true;
    },
  );
  assert.throws(() => described(SMALL, { target: 'vulkan1.3', debugInfo: 'ocl-100' }), VoluteError);
  assert.throws(() => described(SMALL, { debugInfo: 'dwarf' }), /debugInfo takes true, ocl-100/);
});

test('several inputs keep a unit each, and one without debug information changes nothing', needs('spirv-val'), () => {
  const other = SMALL.replace('@k', '@other').replace('"k.cl"', '"other.cl"');
  const plain = 'target triple = "spir64"\ndefine spir_kernel void @plain() { ret void }';
  const binary = described([plain, SMALL, other]);
  runTool('spirv-val', ['-'], binary);
  assert.equal(textOf(binary).match(/DebugCompilationUnit/g).length, 2);
  assert.deepEqual(described(plain), compile(plain).binary);
  assert.deepEqual(described(SMALL, { target: 'webgpu' }), compile(SMALL, { target: 'webgpu' }).binary);
});

test('-g and debugInfo ask clang for debug information', needs('clang-22'), async () => {
  assert.match(volute(['compile', '-g', '-S', inputPath('values.cl')]).stdout, /OpString "chosen"/);
  const source = readFileSync(inputPath('values.cl'), 'utf8');
  const { binary } = await compileSource(source, { target: 'vulkan1.3', debugInfo: true });
  assert.match(textOf(binary), /OpString "chosen"/);
});

test("llvm-spirv keeps debug information, in the format that the translator's flags choose", () => {
  const input = join(scratchFolder(), 'k.ll');
  writeFileSync(input, SMALL);
  const translate = (...flags) => volute(['llvm-spirv', input, '--spirv-tools-dis', '-o', '-', ...flags]).stdout;
  const nonSemantic = '--spirv-debug-info-version=nonsemantic-shader-100';
  assert.match(translate(), /OpenCL\.DebugInfo\.100.*OpUndef/s);
  assert.match(translate(nonSemantic), /NonSemantic\.Shader\.DebugInfo\.100.*OpUndef/s);
  assert.match(
    translate(nonSemantic, '-spirv-allow-extra-diexpressions'),
    /DebugOperation %uint_30\n.*DebugValue %\w+ %n /s,
  );
  assert.match(
    translate('-spirv-debug-info-version=nonsemantic-shader-200'),
    /DebugInfo\.100.*DebugOperation %uint_30\n/s,
  );
});
