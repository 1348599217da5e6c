// Runs the `.ll` tests of the Khronos translator, from a checkout of it: `npm run test:translator -- FOLDER [EVERY]`.
// Each must compile to a valid module. In every nth, the instructions that its CHECK lines name must be there, when it is
// compiled with the flags of its RUN lines.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArguments } from '../../src/cli/arguments.ts';
import { command } from '../../src/cli/commands/llvm-spirv.ts';
import { translate } from '../../src/cli/translator/forward.ts';
import { compile } from '../../src/index.ts';
import { INSTRUCTIONS, instructionOf, OPENCL_STD } from '../../src/spirv/grammar.ts';
import { translatorText } from '../../src/spirv/text/translator-text.ts';
import { runTool } from '../support/tools.ts';

const [folder, every = '1'] = process.argv.slice(2);
const names = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith('.ll'))
  .sort();

/** Volute's pointers are typed, which a module with that extension allows too. */
const typedName = (name) => name.replace(/^(Type)?Untyped(\w+)KHR$/, '$1$2');

/** Under the grammar's first name for each. A check of LLVM IR names none, as its words start with small letters. */
function askedFor(text) {
  const asked = new Set();
  const checks = text.matchAll(
    /^\s*;+\s*(?!RUN|TODO|XFAIL|REQUIRES|UNSUPPORTED|COM|NOTE|FIXME)([A-Z][A-Z\d_.-]+):(.*)/gm,
  );
  for (const [, prefix, pattern] of checks) {
    if (/NOT$|LLVM|IR\b|ERROR/.test(prefix)) continue;
    const words = pattern.replace(/\[\[.*?\]\]+|\{\{.*?\}\}+|%\S*|"[^"]*"/g, ' ').match(/[A-Za-z]\w*/g) ?? [];
    const entry = words.length > 0 && (INSTRUCTIONS.named(words[0]) ?? INSTRUCTIONS.named(`Op${words[0]}`));
    if (entry) asked.add(typedName(instructionOf(entry.value).name.slice('Op'.length)));
    if (entry?.name === 'OpExtInst' && words[1] && OPENCL_STD.named(words[1])) asked.add(words[1]);
  }
  return asked;
}

/** The flags of each translation to SPIR-V, without those that choose the form of the output. */
function flagSets(text) {
  const runs = [...text.replace(/\\\r?\n;\s*RUN:/g, ' ').matchAll(/RUN:.*?(?<!not )llvm-spirv ([^|\n]*)/g)];
  const forward = runs.map(([, line]) => line).filter((line) => !/(^| )(-r|--?to-(text|binary)|-s)\b/.test(line));
  const isKnown = (flag) => Object.hasOwn(command.flags, flag.slice(2).split('=')[0]);
  return forward.map((line) => {
    const flags = line.replaceAll('"', '').split(/\s+/).map(command.respell);
    return parseArguments(
      command,
      flags.filter((flag) => flag.startsWith('--') && isKnown(flag) && !/=false$/.test(flag)),
    ).flags;
  });
}

async function missingFrom(name, bytes) {
  const missing = askedFor(bytes.toString());
  for (const flags of flagSets(bytes.toString())) {
    const binary = await translate(name, bytes, flags).catch(() => undefined);
    const written = binary ? translatorText(binary, name).replace(/"(\\"|[^"])*"/g, '') : '';
    for (const [, op, rest] of written.matchAll(/^\d+ (\w+)(.*)/gm)) {
      missing.delete(op);
      if (op === 'ExtInst') missing.delete(/[a-z]\w*/.exec(rest)?.[0]);
    }
  }
  return [...missing];
}

const counts = { valid: 0, sampled: 0, complete: 0 };
for (const [index, name] of names.entries()) {
  const bytes = readFileSync(join(folder, name));
  try {
    runTool('spirv-val', ['-'], compile(bytes, { file: name, extensions: '+all' }).binary);
    counts.valid++;
  } catch (error) {
    console.log(
      String(error.stderr ?? error.message)
        .split('\n')[0]
        .slice(0, 240),
    );
  }
  if (index % Number(every) !== 0 || askedFor(bytes.toString()).size === 0) continue;
  const missing = await missingFrom(name, bytes);
  counts.sampled++;
  if (missing.length > 0) console.log(`${name}: lacks ${missing.join(' ')}`);
  else counts.complete++;
}
console.log(
  `${counts.valid}/${names.length} valid; ${counts.complete}/${counts.sampled} have what their CHECK lines name`,
);
