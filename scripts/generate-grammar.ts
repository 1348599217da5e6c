// Writes src/spirv/*.generated.ts from the Khronos grammar. src/spirv/grammar-table.ts describes the row format.
// Usage: node --import tsx scripts/generate-grammar.ts [FOLDER_WITH_GRAMMAR_JSON]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface JsonOperand {
  kind: string;
  quantifier?: string;
}

interface JsonEntry {
  opname?: string;
  enumerant?: string;
  opcode?: number;
  value?: number | string;
  aliases?: string[];
  class?: string;
  version?: string;
  lastVersion?: string;
  capabilities?: string[];
  extensions?: string[];
  operands?: JsonOperand[];
  parameters?: JsonOperand[];
}

interface JsonKind {
  kind: string;
  category: string;
  enumerants?: JsonEntry[];
}

interface JsonGrammar {
  instructions: JsonEntry[];
  operand_kinds?: JsonKind[];
}

/**
 * The name that a module imports each set by, and its file. A name that ends in a dot is followed by a revision.
 * DebugPrintf and DebugBreak are left out, because SPIRV-Tools' text gives their instructions by number.
 */
const OTHER_SETS: Record<string, string> = {
  DebugInfo: 'debuginfo',
  'OpenCL.DebugInfo.100': 'opencl.debuginfo.100',
  'NonSemantic.Shader.DebugInfo.': 'nonsemantic.shader.debuginfo',
  'NonSemantic.ClspvReflection.': 'nonsemantic.clspvreflection',
  'NonSemantic.VkspReflection.': 'nonsemantic.vkspreflection',
  SPV_AMD_gcn_shader: 'spv-amd-gcn-shader',
  SPV_AMD_shader_ballot: 'spv-amd-shader-ballot',
  SPV_AMD_shader_explicit_vertex_parameter: 'spv-amd-shader-explicit-vertex-parameter',
  SPV_AMD_shader_trinary_minmax: 'spv-amd-shader-trinary-minmax',
  'TOSA.001000.1': 'tosa.001000.1',
  'Arm.MotionEngine.100': 'arm.motion-engine.100',
};

const folder = process.argv[2] ?? '.tools/khronos/include/spirv/unified1';
const read = (name: string): JsonGrammar => JSON.parse(readFileSync(join(folder, `${name}.grammar.json`), 'utf8'));
const namesOf = (entry: JsonEntry): string[] => [entry.opname ?? entry.enumerant ?? '', ...(entry.aliases ?? [])];
const numberOf = (entry: JsonEntry): number => Number(entry.opcode ?? entry.value);

const core = read('spirv.core');
const openCl = read('extinst.opencl.std.100');
const glsl = read('extinst.glsl.std.450');
const coreKinds = core.operand_kinds ?? [];
const classes = [...new Set(core.instructions.map((entry) => entry.class ?? ''))];
const capabilities = coreKinds.find(({ kind }) => kind === 'Capability')?.enumerants ?? [];
const capabilityValues = new Map(
  capabilities.flatMap((entry) => namesOf(entry).map((name) => [name, numberOf(entry)])),
);

function minorOf(version: string | undefined): string {
  return version === 'None' ? '-' : (version?.split('.')[1] ?? '');
}

function row(entry: JsonEntry, kinds: JsonKind[]): string {
  const operands = (entry.operands ?? entry.parameters ?? []).map(
    ({ kind, quantifier = '' }) => `${kinds.findLastIndex((known) => known.kind === kind)}${quantifier}`,
  );
  const fields = [
    operands,
    entry.class ? classes.indexOf(entry.class) : '',
    entry.capabilities?.map((name) => capabilityValues.get(name)) ?? '',
    minorOf(entry.version).replace('0', ''),
    entry.extensions?.map((name) => name.slice('SPV_'.length)) ?? '',
    minorOf(entry.lastVersion),
  ];
  return `\n${numberOf(entry)} ${namesOf(entry).join(' ')} |${fields.join('|').replace(/\|+$/, '')}`;
}

function table(entries: JsonEntry[], kinds: JsonKind[]): string {
  return `\`${entries.map((entry) => row(entry, kinds)).join('')}\n\``;
}

function kindList(listed: JsonKind[], kinds: JsonKind[]): string {
  const items = listed.map(({ kind, category, enumerants }) =>
    enumerants ? `['${kind}', ${category === 'BitEnum'}, ${table(enumerants, kinds)}]` : `['${kind}', false, '']`,
  );
  return `[\n${items.join(',\n')}\n]`;
}

function enumText(name: string, members: [string, number][]): string {
  const lines = members.map(([member, value]) => `  ${/^\d/.test(member) ? name : ''}${member} = ${value},\n`);
  return `export enum ${name} {\n${lines.join('')}}\n`;
}

function membersOf(entries: JsonEntry[], prefix = ''): [string, number][] {
  return entries.flatMap((entry) =>
    namesOf(entry).map((name): [string, number] => [name.slice(prefix.length), numberOf(entry)]),
  );
}

function numbered(names: string[]): [string, number][] {
  return names.map((name, index) => [name, index]);
}

function write(name: string, parts: string[]): void {
  const banner = '// Generated from the Khronos SPIR-V grammar by scripts/generate-grammar.ts. Do not edit.\n';
  writeFileSync(`src/spirv/${name}.generated.ts`, [banner, ...parts].join('\n'));
}

const className = (tag: string): string => tag.replace(/(?:^|[^a-z])([a-z])/gi, (_, first) => first.toUpperCase());

write('enums', [
  enumText('Op', membersOf(core.instructions, 'Op')),
  enumText('OpClass', numbered(classes.map(className))),
  enumText('OperandKind', numbered(coreKinds.map(({ kind }) => kind))),
  ...coreKinds.flatMap(({ kind, enumerants }) => (enumerants ? [enumText(kind, membersOf(enumerants))] : [])),
  enumText('OpenClStd', membersOf(openCl.instructions)),
  enumText('GlslStd', membersOf(glsl.instructions)),
]);

const entries = [...core.instructions, ...coreKinds.flatMap(({ enumerants = [] }) => enumerants)];
const extensions = [...new Set(entries.flatMap((entry) => entry.extensions ?? []))].sort();
write('grammar', [
  "import type { KindSource } from './grammar-table.ts';\n",
  `export const INSTRUCTION_ROWS: string = ${table(core.instructions, coreKinds)};\n`,
  `export const KIND_SOURCES: readonly KindSource[] = ${kindList(coreKinds, coreKinds)};\n`,
  `export const OPENCL_STD_ROWS: string = ${table(openCl.instructions, coreKinds)};\n`,
  `export const GLSL_STD_ROWS: string = ${table(glsl.instructions, coreKinds)};\n`,
  `export const EXTENSION_NAMES: string = \`${extensions.join('\n')}\`;\n`,
]);

const sets = Object.entries(OTHER_SETS).map(([name, file]) => {
  const { instructions, operand_kinds: own = [] } = read(`extinst.${file}`);
  const kinds = [...coreKinds, ...own];
  return `['${name}', ${table(instructions, kinds)}, ${kindList(own, kinds)}]`;
});
const registry = readFileSync(join(folder, '../spir-v.xml'), 'utf8');
const generators = [...registry.matchAll(/<id value="(\d+)"\s+vendor="([^"]*)"(?:\s+tool="([^"]*)")?/g)].map(
  ([, value, vendor, tool]) => `  ${value}: ${JSON.stringify(tool ? `${vendor} ${tool}` : vendor)},\n`,
);
write('generators', [`export const GENERATORS: Readonly<Record<number, string>> = {\n${generators.join('')}};\n`]);
write('extended-sets', [
  "import type { KindSource } from './grammar-table.ts';\n",
  `export const SET_SOURCES: readonly (readonly [name: string, rows: string, kinds: readonly KindSource[]])[] = [\n${sets.join(',\n')}\n];\n`,
]);
