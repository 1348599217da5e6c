// darktable's compiled programs go to dialect text and back. spirv-val must pass the binary.
import { parseArgs } from 'node:util';
import { compile } from '../../src/index.ts';
import { compileMlir, disassembleToMlir } from '../../src/mlir/index.ts';
import { bitcodeOf, darktableNames, darktableProgram } from '../support/corpus.ts';
import { runTool } from '../support/tools.ts';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    opt: { type: 'string', default: '2' },
    target: { type: 'string' },
  },
});

const names = darktableNames().filter((name) => name.includes(flags.only));
let valid = 0;
for (const name of names) {
  try {
    const bitcode = await bitcodeOf(darktableProgram(name), { optimization: flags.opt });
    const text = disassembleToMlir(compile(bitcode, { file: name, target: flags.target }).binary, name);
    runTool('spirv-val', ['--target-env', flags.target ?? 'spv1.6', '-'], compileMlir(text, { file: name }));
    valid++;
  } catch (error) {
    console.log(`${name}\t${String(error.stderr ?? error.message).split('\n')[0]}`);
  }
}
console.log(`${valid}/${names.length} are valid after the trip`);
process.exitCode = valid === names.length ? 0 : 1;
