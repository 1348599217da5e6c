// The large input: ten copies of darktable's programs in one module, as LLVM 19 bitcode that every peer reads.
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bitcodeOf, darktableNames, darktableProgram } from '../../test/support/corpus.ts';
import { runTool, toolsFolder } from '../../test/support/tools.ts';
import { folder } from './measure.ts';

const COPIES = 10;
/** llc or llvm-spirv cannot compile these. */
const LEFT_OUT = /^(basic|demosaic_(markesteijn|ppg|rcd))\.cl$/;

function withSuffix(text, suffix) {
  const own = new Set(text.match(/(?<=^(define .*?)?)@[\w.]+/gm));
  return text.replace(/@[\w.]+/g, (name) => (own.has(name) ? name + suffix : name));
}

/** Gives its path. It is made once. */
export async function largeModule() {
  const path = join(toolsFolder, 'ir/large.bc');
  if (existsSync(path)) return path;
  const texts = [];
  for (const name of darktableNames().filter((each) => !LEFT_OUT.test(each))) {
    const bitcode = await bitcodeOf(darktableProgram(name), { clang: '19' });
    texts.push(runTool('llvm-dis-19', ['-', '-o', '-'], bitcode).toString());
  }
  const parts = Array.from({ length: COPIES * texts.length }, (_, number) => {
    const part = join(folder, `${number}.ll`);
    writeFileSync(part, withSuffix(texts[number % texts.length], `_${number}`));
    return part;
  });
  runTool('llvm-link-19', [...parts, '-o', `${path}.partial`]);
  renameSync(`${path}.partial`, path);
  return path;
}
