import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { assemble, disassemble } from '../../src/index.ts';
import { OperandKind } from '../../src/spirv/enums.generated.ts';
import { SET_SOURCES } from '../../src/spirv/extended-sets.generated.ts';
import { anyExtendedSet } from '../../src/spirv/extended-sets.ts';
import { enumerantsIfAny, INSTRUCTIONS } from '../../src/spirv/grammar.ts';
import { PAIRS } from '../../src/spirv/grammar-table.ts';
import { Random } from '../support/random.ts';
import { needs, runTool } from '../support/tools.ts';
import { kernelModules, PRODUCER_TOOLS } from './producers.ts';
import { assertAssemblesAlike, assertTextAlike, shaderModules } from './reference.ts';

const withTools = (...others) => needs('spirv-as', 'spirv-dis', ...others);
const SMALL =
  'OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpName %int "größe"\n%int = OpTypeInt 32 1\n%c = OpConstant %int -7\n';

test("glslang's shaders read and print as in SPIRV-Tools", withTools('glslang'), () => {
  for (const { binary } of [...shaderModules(), ...shaderModules(['-gVS'])]) {
    assertTextAlike(binary);
    assert.equal(disassemble(binary), runTool('spirv-dis', ['-'], binary).toString());
  }
});

test('kernels read and print as in SPIRV-Tools', withTools(...PRODUCER_TOOLS), () => {
  for (const { binary } of kernelModules()) assertTextAlike(binary);
});

/** Text for each operand, the optional ones included. */
function sampleOperands(operands) {
  return operands.flatMap(({ kind, enumerants }) => {
    if (PAIRS[kind]) return sampleOperands(PAIRS[kind].map((half) => ({ kind: half })));
    if (enumerants) return sampleEnumerant(enumerants.all().at(-1));
    if (kind === OperandKind.IdResult) return [];
    if (kind === OperandKind.LiteralString) return '"GLSL.std.450"';
    if (kind === OperandKind.LiteralSpecConstantOpInteger) return 'IAdd %one %one';
    return kind === OperandKind.IdResultType ? '%int' : OperandKind[kind].startsWith('Id') ? '%one' : '1';
  });
}

const sampleEnumerant = ({ name, operands }) => [name, ...sampleOperands(operands)];
const PRELUDE = '%int = OpTypeInt 32 0\n%one = OpConstant %int 1\n';

function assertLinesAlike(lines) {
  assertTextAlike(assertAssemblesAlike(PRELUDE + lines.join('\n')));
}

test('every instruction of the grammar', withTools(), () => {
  const entries = INSTRUCTIONS.all().filter(({ name }) => !/^OpExtInst(With|$)|^OpTypeFloat$/.test(name));
  assert.ok(entries.length > 800);
  assertLinesAlike(
    entries.map(
      ({ name, hasResult, operands }, index) =>
        `${hasResult ? `%r${index} = ` : ''}${name} ${sampleOperands(operands).join(' ')}`,
    ),
  );
});

test('every capability, decoration and execution mode', withTools(), () => {
  const prefixes = {
    Capability: 'OpCapability',
    Decoration: 'OpDecorate %one',
    ExecutionMode: 'OpExecutionMode %one',
    BuiltIn: 'OpDecorate %one BuiltIn',
  };
  assertLinesAlike(
    Object.entries(prefixes).flatMap(([kind, prefix]) =>
      // spirv-dis cannot print these.
      enumerantsIfAny(OperandKind[kind])
        .all()
        .filter(({ name }) => !/^(InitMode|HostAccess|FPMaxError)/.test(name))
        .map((entry) => `${prefix} ${sampleEnumerant(entry).join(' ')}`),
    ),
  );
});

for (const name of ['OpenCL.std', 'GLSL.std.450', ...SET_SOURCES.map(([set]) => set.replace(/\.$/, '.6'))]) {
  test(`every instruction of ${name}`, withTools(), () => {
    const calls = anyExtendedSet(name)
      .all()
      .map((entry, index) => `%r${index} = OpExtInst %int %set ${sampleEnumerant(entry).join(' ')}`);
    assertLinesAlike([`%set = OpExtInstImport "${name}"`, ...calls]);
  });
}

test('numbers of every width keep their bits', withTools(), () => {
  const random = new Random(3);
  const edges = [
    0, 1, 0x80000000, 0x7f800000, 0xff800001, 0x7fc00000, 0x7ff00000, 0xffffffff, 0x3dcccccd, 9999, 10000, 99999999,
    1e8,
  ];
  const words = [...edges, ...Array.from({ length: 300 }, () => random.word() >>> random.pick([0, 0, 9, 20]))];
  const types = {
    u32: 'Int 32 0',
    i32: 'Int 32 1',
    i64: 'Int 64 1',
    f16: 'Float 16',
    f32: 'Float 32',
    f64: 'Float 64',
  };
  const lines = Object.entries(types).flatMap(([name, type]) => [
    `%${name} = OpType${type}`,
    ...words.map((word, index) => {
      const literal = name === 'f16' ? word & 0xffff : name.endsWith('64') ? `${random.pick(words)} !${word}` : word;
      return `%${name}_${index} = OpConstant %${name} !${literal}`;
    }),
  ]);
  assertLinesAlike([...lines, ...words.map((word) => `OpDecorate %one Location ${word}`)]);
});

test('literals are parsed as spirv-as parses them', withTools(), () => {
  const literals = {
    'Int 16 1': ['-32768', '0xffff', '32767'],
    'Int 64 0': ['18446744073709551615', '0x8000000000000000', '017'],
    'Float 16': ['1', '-0.0', '65504', '0x1.8p-20', '0.1'],
    'Float 32': ['3.4028235e38', '1e-45', '0x1p128', '-0x1.8p128', '16777217', '.5', '1.00000005960464477539062501'],
    'Float 64': ['0.1', '4.9e-324', '0x1.fffffffffffffp1023'],
  };
  assertLinesAlike(
    Object.entries(literals).flatMap(([type, texts], t) => [
      `%t${t} = OpType${type}`,
      ...texts.map((text, c) => `%c${t}_${c} = OpConstant %t${t} ${text}`),
    ]),
  );
  assertLinesAlike([
    '%s = OpString "a \\"quote\\", a \\\\, a ; and\na line"',
    '%007 = OpString ""',
    '%7 = OpString "abcd" ; comment',
  ]);
});

test('a big-endian module prints the same', () => {
  const binary = assemble(SMALL);
  assert.equal(disassemble(Buffer.from(binary).swap32()), disassemble(binary));
});

test('a text assembles the same however it is saved', () => {
  for (const saved of [
    SMALL.replaceAll('\n', '\r\n'),
    `\ufeff${SMALL}`,
    SMALL.replaceAll(' ', '\t'),
    SMALL.trimEnd(),
    `${SMALL}; end`,
  ]) {
    assert.deepEqual(assemble(saved), assemble(SMALL));
  }
});

test('names that clash or look like numbers survive a round trip', () => {
  const names = ['x', 'x', 'x_0', '3', '', 'a b'].map((name, index) => `OpName %v${index} "${name}"`);
  const binary = assemble(
    [...names, '%bool = OpTypeBool', ...names.map((_, index) => `%v${index} = OpUndef %bool`)].join('\n'),
  );
  assert.deepEqual(assemble(disassemble(binary)), binary);
});

test('the options choose the version, the ids, the header and colour', () => {
  assert.match(disassemble(assemble(`; Version: 1.2\n${SMALL}`)), /; Version: 1\.2/);
  assert.match(disassemble(assemble(SMALL, { version: '1.4' })), /; Version: 1\.4/);
  const numbered = assemble('%40 = OpTypeBool\n%a = OpUndef %40', { preserveNumericIds: true });
  assert.equal(
    disassemble(numbered, { rawId: true, header: false }),
    '         %40 = OpTypeBool\n          %1 = OpUndef %40\n',
  );
  const coloured = disassemble(assemble(SMALL), { color: true });
  assert.ok(coloured.includes('\x1b[31m-7\x1b[0m'));
  assert.equal(stripVTControlCharacters(coloured), disassemble(assemble(SMALL)));
});

test('faults in a text are placed and explained', () => {
  for (const [line, error] of [
    ['OpCapabilty Shader', /6:1: error: unknown opcode 'OpCapabilty'.*OpCapability/],
    ['OpCapability Shadr', /6:14: error: unknown Capability 'Shadr'.*Shader/],
    ['%x = OpConstant %int 2147483648', /6:22: error: expected a 32-bit signed integer/],
    ['%x = OpConstant %y 1', /6:20: error: the type must be/],
    ['%x = OpIAdd %int %c', /6:20: error: OpIAdd needs another operand/],
    ['%x = OpTypeBool 1', /6:17: error: too many operands for OpTypeBool/],
    ['OpTypeBool', /6:1: error: OpTypeBool needs a result/],
    ['OpName %c "open', /6:11: error: the string has no closing quote/],
    ['OpName %a,b ""', /6:8: error: an id is/],
  ]) {
    assert.throws(() => assemble(SMALL + line), error);
  }
});

test('faults in a binary are placed and explained', () => {
  const binary = assemble(SMALL);
  const changed = (position, word) =>
    new Uint8Array(new Uint32Array(binary.slice().buffer).fill(word, position, position + 1).buffer);
  assert.throws(() => disassemble(binary.subarray(0, -4)), /cut short inside an instruction/);
  assert.throws(() => disassemble(changed(6, 99)), /unknown Capability 99.*at byte 20/s);
  assert.throws(() => disassemble(changed(5, 0x2fff0)), /unknown opcode 65520/);
  assert.throws(() => disassemble(changed(5, 17)), /the word count is 0/);
  assert.throws(() => disassemble(Buffer.from(SMALL)), /it is SPIR-V text/);
  assert.throws(() => assemble(binary), /already a SPIR-V binary/);
});
