// Each input format: where its seeds come from, how it is mutated, and everything that reads it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble, compile, disassemble, reflect, VoluteError } from '../../src/index.ts';
import { liftModule } from '../../src/lift/index.ts';
import { printModule } from '../../src/llvm/print/module.ts';
import { root, runTool } from '../support/tools.ts';
import { mutateBytes, mutateText, mutateWords } from './mutate.ts';

const SEED_FOLDERS = ['examples', 'test'].map((folder) => join(root, folder));
const LONGEST_SEED = 40_000;

function filesIn(folders, extension) {
  return (folders ?? SEED_FOLDERS)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(extension))
    .sort()
    .map((path) => readFileSync(path))
    .filter((bytes) => bytes.length <= LONGEST_SEED);
}

/** Undefined if the input is refused, by us or by a reference tool. */
function unlessRefused(make) {
  try {
    return make();
  } catch (error) {
    if (error instanceof VoluteError || error.status) return undefined;
    throw error;
  }
}

const converted = (inputs, convert) => inputs.flatMap((input) => unlessRefused(() => [convert(input)]) ?? []);

const toOpenCl = (input) => compile(input, { extensions: ['+all'] }).binary;
const toVulkan = (input) => compile(input, { target: 'vulkan1.3' }).binary;

function binaries(folders) {
  const modules = filesIn(folders, '.ll');
  return [
    ...converted(modules, toOpenCl),
    ...converted(modules, toVulkan),
    ...converted(filesIn(folders, '.spvasm'), assemble),
  ];
}

/** A reader with an `environment` gives SPIR-V that must be valid there. */
const IR_READERS = {
  opencl: { read: toOpenCl, environment: 'spv1.6' },
  vulkan: { read: toVulkan, environment: 'vulkan1.3' },
};

export const FORMATS = {
  ll: { seeds: (folders) => filesIn(folders, '.ll'), mutate: mutateText, readers: IR_READERS },
  bc: {
    seeds: (folders) => converted(filesIn(folders, '.ll'), (text) => runTool('llvm-as-22', ['-o', '-'], text)),
    mutate: mutateBytes,
    readers: IR_READERS,
  },
  spv: {
    seeds: binaries,
    mutate: mutateWords,
    readers: {
      dis: { read: disassemble },
      reflect: { read: reflect },
      lift: { read: (input) => printModule(liftModule(input, 'input')) },
    },
  },
  spvasm: {
    seeds: (folders) => binaries(folders).map((binary) => Buffer.from(disassemble(binary))),
    mutate: mutateText,
    readers: { as: { read: assemble } },
  },
};
