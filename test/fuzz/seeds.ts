// The inputs that mutation starts from: those of the other tests, in each format.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { disassembleToMlir } from '../../src/api/mlir.ts';
import { assemble, compile, disassemble, VoluteError } from '../../src/index.ts';
import { moduleText, Program } from '../differential/program.ts';
import { CASES } from '../legalize/support.ts';
import { ASSEMBLY, kernel, SPECIALIZED, VARIED } from '../lift/modules.ts';
import { lowerKernels } from '../mlir/programs.ts';
import { SAMPLES } from '../mlir/samples.ts';
import { manyKernels, SURPRISES } from '../opencl/many-kernels.ts';
import { withTriple } from '../opencl/support.ts';
import { shaderModules } from '../spirv/reference.ts';
import { root, runTool } from '../support/tools.ts';
import { frontEndIr } from './sources.ts';

export const SEED_TOOLS = ['clang-22', 'llvm-as-22', 'mlir-opt-22', 'glslang'];

const LONGEST_SEED = 8000;
const IR_FOLDERS = ['examples', 'test/llvm/inputs', 'test/opencl/cases'];

function filesIn(folders, extension) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(extension))
    .sort()
    .map((path) => readFileSync(path));
}

/** Leaves out the inputs that are refused, by us or by a reference tool. */
function converted(inputs, convert) {
  return inputs.flatMap((input) => {
    try {
      return [convert(input)];
    } catch (error) {
      if (error instanceof VoluteError || error.status) return [];
      throw error;
    }
  });
}

function ownIr() {
  const folders = IR_FOLDERS.map((folder) => join(root, folder));
  return [
    ...filesIn(folders, '.ll').map((bytes) => withTriple(`${bytes}`)),
    ...Array.from(CASES.values(), ({ text }) => text),
    ...Object.values(SURPRISES).map(([body, rest]) => manyKernels(8, body, rest)),
    ...frontEndIr(),
    ...Array.from({ length: 300 }, (_, seed) => moduleText([new Program(seed)])).filter((text) => text.length < 3000),
  ];
}

function ownBinaries() {
  return [...[VARIED, SPECIALIZED, ASSEMBLY].map(kernel), ...shaderModules().map(({ binary }) => binary)];
}

function ownMlir() {
  const lowered = ['vulkan', 'opencl'].flatMap(lowerKernels).filter((_, index) => index % 4 === 0);
  return [...SAMPLES, ...lowered.map((kernel) => kernel.converted)];
}

const toBitcode = (text) => runTool('llvm-as-22', ['-o', '-'], text);
const toOpenCl = (text) => compile(text, { extensions: '+all' }).binary;
const toVulkan = (text) => compile(text, { target: 'vulkan1.3' }).binary;

/** Gives a function from a format to its seeds. With `folders`, the files there stand in for the project's own. */
export function seedSource(folders = undefined) {
  const makers = {
    ll: () => (folders ? filesIn(folders, '.ll') : ownIr()),
    bc: () => [...converted(seedsOf('ll'), toBitcode), ...filesIn(folders ?? [], '.bc')],
    spv: () => [
      ...converted(seedsOf('ll'), toOpenCl),
      ...converted(seedsOf('ll'), toVulkan),
      ...(folders ? [...converted(filesIn(folders, '.spvasm'), assemble), ...filesIn(folders, '.spv')] : ownBinaries()),
    ],
    spvasm: () => seedsOf('spv').map((binary) => disassemble(binary).replace(/^ +/gm, '')),
    mlir: () => [
      ...(folders ? filesIn(folders, '.mlir').flatMap((bytes) => `${bytes}`.split('// -----')) : ownMlir()),
      ...converted(seedsOf('spv'), disassembleToMlir),
    ],
  };
  const known = {};
  function seedsOf(format) {
    known[format] ??= makers[format]()
      .map((seed) => Buffer.from(seed))
      .filter((seed) => seed.length <= LONGEST_SEED);
    return known[format];
  }
  return seedsOf;
}
