// Builds the same CUDA source with nvcc and with Volute, and compares the results of each device function and PTX
// instruction on edge and random operands. Exits 1 if any differ by more than CUDA's stated bound.
//   nvcc.ts [--api vulkan|opencl] [--only REGEXP] [--cuda-path DIR] [--folder DIR] [--build] [--record] [--subnormals]
// The folder keeps what nvcc and clang build and what nvcc's programs give, by the hash of the source. So `--build` can
// run on a machine with the compilers, the rest on one with an H100, and the comparison again on any device.
// `--record` writes the sample that `npm test` compares with, and `--subnormals` names the cases that flush them.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { cudaFolders } from '../../src/source/node/cuda-folders.ts';
import { compare } from '../cuda/agreement/compare.ts';
import { FAMILIES } from '../cuda/agreement/groups.ts';
import { BLOCK, hostSource, inputOf, kernelSource, PRELUDE } from '../cuda/agreement/program.ts';
import { writeRecording } from '../cuda/agreement/recording.ts';

const SAMPLES = 1024;

const { values: options } = parseArgs({
  options: {
    api: { type: 'string', default: 'vulkan' },
    only: { type: 'string', default: '' },
    'cuda-path': { type: 'string' },
    folder: { type: 'string', default: '.tools/nvcc' },
    build: { type: 'boolean' },
    record: { type: 'boolean' },
    subnormals: { type: 'boolean' },
  },
});

/** The path of a file that `make` writes unless it is there. */
function kept(name: string, source: string, extension: string, make: (path: string) => void): string {
  const hash = createHash('sha1').update(source).digest('hex').slice(0, 8);
  const path = join(options.folder, `${name}-${hash}${extension}`);
  if (!existsSync(path)) make(path);
  return path;
}

function sourceOf({ name, kernels }): string {
  const headers = name.endsWith('wmma') ? '#include <mma.h>\n' : '';
  return headers + PRELUDE + kernels.map((kernel) => kernelSource(kernel.name, kernel.cases)).join('');
}

function sourceFile(name: string, source: string): string {
  return kept(name, source, '.cu', (path) => writeFileSync(path, source));
}

function nvccProgram(family): string {
  const launches = family.kernels.map(({ name, cases }) => [name, cases.length]);
  const source = sourceOf(family) + hostSource(launches, SAMPLES);
  return kept(family.name, source, '.exe', (path) =>
    execFileSync('nvcc', ['-arch=sm_90', '-w', '-o', path, sourceFile(family.name, source)], { stdio: 'inherit' }),
  );
}

function nvccResults(family): BigUint64Array {
  const path = kept(family.name, sourceOf(family), '.results', (path) => {
    const input = Buffer.concat(family.kernels.map(({ cases }) => Buffer.from(inputOf(cases, SAMPLES).buffer)));
    writeFileSync(path, gzipSync(execFileSync(nvccProgram(family), { input, maxBuffer: 2 ** 30 })));
  });
  return new BigUint64Array(new Uint8Array(gunzipSync(readFileSync(path))).buffer);
}

/** Made again whenever the package's headers have changed. */
function bitcode(family): Uint8Array {
  const cudaPath = options['cuda-path'];
  const files = readdirSync('include', { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const headers = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).sort();
  const source = sourceOf(family);
  const flags = () => cudaArguments(cudaFolders(family.name, cudaPath));
  const path = kept(family.name, source + headers + Boolean(cudaPath), '.bc', (path) =>
    execFileSync('clang-22', [
      ...flags(),
      '-w',
      '-O2',
      '-c',
      '-emit-llvm',
      sourceFile(family.name, source),
      '-o',
      path,
    ]),
  );
  return readFileSync(path);
}

async function compareFamily(device, family): Promise<boolean> {
  let expected = nvccResults(family);
  using program = await device.load(bitcode(family));
  const verdicts = [];
  for (const { name, cases } of family.kernels) {
    const actual = new BigUint64Array(cases.length * SAMPLES);
    await program.launch(name, { global: SAMPLES, local: BLOCK }, [actual, inputOf(cases, SAMPLES), SAMPLES]);
    for (const [index, each] of cases.entries()) {
      const verdict = compare(each, actual.subarray(index * SAMPLES, (index + 1) * SAMPLES), expected);
      const { differences, worst } = verdict;
      if (differences.length > 0)
        console.log(`  ${each.name}: ${differences.length}, worst ${worst} ULP; ${differences[0]}`);
      else if (verdict.flushed > 0 && options.subnormals) console.log(`  ${each.name}: but for subnormals`);
      expected = expected.subarray(SAMPLES);
      verdicts.push(verdict);
    }
  }
  const agreeing = verdicts.filter(({ differences }) => differences.length === 0);
  const flushing = agreeing.filter(({ flushed }) => flushed > 0);
  console.log(
    `${family.name}: ${agreeing.length} of ${verdicts.length} agree, ${flushing.length} of them but for subnormals`,
  );
  return agreeing.length === verdicts.length;
}

function record(): void {
  const results = new Map();
  for (const family of FAMILIES) {
    const all = nvccResults(family);
    for (const [index, each] of family.kernels.flatMap(({ cases }) => cases).entries()) {
      results.set(each, all.subarray(index * SAMPLES));
    }
  }
  writeRecording(results);
}

mkdirSync(options.folder, { recursive: true });
if (options.record) record();
using device = options.build ? undefined : await openDevice({ api: options.api });
if (device) console.log(`${device.info.name}, ${device.info.driver}`);
for (const family of FAMILIES.filter(({ name }) => name.match(options.only))) {
  try {
    if (!device) for (const build of [nvccProgram, bitcode]) build(family);
    else if (!(await compareFamily(device, family))) process.exitCode = 1;
  } catch (error) {
    console.log(`${family.name}: ${error.message}`);
    process.exitCode = 1;
  }
}
