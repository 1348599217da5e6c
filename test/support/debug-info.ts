// Checks on modules with debug information, for the quick tests and the long suite alike. Each throws if it fails.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { liftToBitcode } from '../../src/api/lift.ts';
import { lift } from '../../src/index.ts';
import { Op } from '../../src/spirv/enums.generated.ts';
import { isIdUse } from '../../src/spirv/module.ts';
import { readModule } from '../../src/spirv/reader.ts';
import { runTool, runToolQuietly, scratchFolder } from './tools.ts';

/** All that a driver executes, and what it must support for that, in a form that does not depend on ids. */
export function codeOf(binary) {
  const module = readModule(binary, 'module');
  const { words, kinds } = module;
  const firstFunction = module.all(Op.Function)[0];
  const names = new Map();
  let count = 0;
  const nameOf = (id) => {
    const at = module.definition(id);
    const isShared = at < firstFunction && module.opcode(at) !== Op.Variable;
    if (!names.has(id)) names.set(id, isShared ? createHash('sha1').update(textOf(at)).digest('hex') : `%${count++}`);
    return names.get(id);
  };
  const textOf = (at) =>
    Array.from(words.subarray(at, module.end(at)), (word, index) => {
      const isResult = word === module.resultId(at) && index === module.firstOperand(at) - at - 1;
      if (index > 0 && isResult) return at < firstFunction ? '' : nameOf(word);
      return index > 0 && isIdUse(kinds[at + index]) ? nameOf(word) : word;
    }).join(' ');
  const isDebug = (at) =>
    [Op.Line, Op.NoLine].includes(module.opcode(at)) ||
    (module.opcode(at) === Op.ExtInst && module.extendedSets.get(words[at + 3]).name.includes('DebugInfo'));
  const code = [...module.instructions].filter((at) => at >= firstFunction && !isDebug(at));
  const modes = [Op.Capability, Op.EntryPoint, Op.ExecutionMode, Op.ExecutionModeId].flatMap((op) => module.all(op));
  return [module.version, ...[...code, ...modes].map(textOf)];
}

export function assertSameCode(binary, other) {
  const [ours, theirs] = [binary, other].map(codeOf);
  const differing = ours.findIndex((text, index) => text !== theirs[index]);
  assert.ok(differing < 0 && ours.length === theirs.length, `debug information changes instruction ${differing}`);
}

/** LLVM only warns of debug information that its verifier refuses, and drops it, so a warning fails too. */
export function verifiedText(version, bitcode) {
  const text = runToolQuietly(`llvm-dis-${version}`, ['-o', '-'], bitcode);
  runToolQuietly(`llvm-as-${version}`, ['--disable-output'], text);
  return String(text);
}

let folder: string;

/** The translator cannot read a module from a pipe. */
export function translatedBack(binary) {
  folder ??= scratchFolder();
  writeFileSync(join(folder, 'module.spv'), binary);
  return verifiedText('19', runTool('llvm-spirv-19', ['-r', join(folder, 'module.spv'), '-o', '-']));
}

/** These have no instruction of their own in SPIR-V, or none that can have a line. A run of insertions becomes one. */
const LEAVES_NOTHING =
  /= (phi|alloca|bitcast|addrspacecast|freeze|insertelement) |@llvm\.(lifetime|assume|experimental\.noalias|dbg)|__translate_sampler/;

/** From the text that LLVM 19 or later prints: the source's variables, those that have a location, and its lines. */
export function describedIn(text) {
  const nodes = new Map([...text.matchAll(/^(!\d+) = (.*)/gm)].map(([, id, body]) => [id, body]));
  const field = (id, name) =>
    new RegExp(`[( ]${name}: ("[^"]*"|[^,)]*)`).exec(nodes.get(id) ?? '')?.[1].replaceAll('"', '');
  const functionOf = (id) =>
    nodes.get(id)?.includes('!DISubprogram') ? field(id, 'name') : id && functionOf(field(id, 'scope'));
  const variableOf = (id) => `${functionOf(id) ?? ''}:${field(id, 'line') ?? 0} ${field(id, 'name') ?? ''}`;
  const lineOf = (id) => `${functionOf(id)}:${field(id, 'line')}`;
  const stackOf = (id) => (id ? [lineOf(id), ...stackOf(field(id, 'inlinedAt'))] : []);
  const located = [...text.matchAll(/^ +(?![ #])(.*), !dbg (!\d+)/gm)].filter(
    ([, code, id]) => !LEAVES_NOTHING.test(code) && field(id, 'line') !== '0',
  );
  const records = [
    ...text.matchAll(/#dbg_(?:value|declare|assign)\((?!!DIArgList)(.*?), (!\d+), !DIExpression\((.*?)\)/g),
  ];
  return {
    variables: new Set(
      [...nodes.keys()].filter((id) => /!DI(Local|Global)Variable\(/.test(nodes.get(id))).map(variableOf),
    ),
    placed: new Set(
      records.filter(([, value]) => !/(undef|poison|!\{\}|^!\d+)$/.test(value)).map(([, , id]) => variableOf(id)),
    ),
    lines: new Set(located.map(([, , id]) => stackOf(id).join(' < '))),
  };
}

export function missingFrom(found, wanted) {
  return [...wanted].filter((each) => !found.has(each));
}

/** Both of `lift`'s forms must be what LLVM makes of the other. Gives the text. */
export function assertBitcodeEqualsText(binary, versions = ['19', '22']) {
  const [bitcode, text] = [liftToBitcode(binary), lift(binary)];
  const printed = (version, input) =>
    String(runToolQuietly(`llvm-dis-${version}`, ['-o', '-'], input)).replace(/; preds = .*/g, '');
  for (const version of versions) {
    const assembled = runToolQuietly(`llvm-as-${version}`, ['-o', '-'], text);
    const [ours, theirs] = [bitcode, assembled].map((input) => printed(version, input).split('\n'));
    const differing = ours.findIndex((line, index) => line !== theirs[index]);
    assert.ok(
      differing < 0 && ours.length === theirs.length,
      `LLVM ${version} reads '${ours[differing]}' in the bitcode, and '${theirs[differing]}' in the text`,
    );
  }
  return text;
}
