// The workloads by name, and the source and IR of each.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { clangArguments, darktableProgram } from '../../test/support/corpus.ts';
import { root, runTool, scratchFolder } from '../../test/support/tools.ts';
import { COMPUTE_BOUND, PEAKS } from './compute-bound.ts';
import { CUDA } from './cuda.ts';
import { DARKTABLE_PICTURES } from './darktable.ts';
import { EVERYDAY } from './everyday.ts';
import { MEMORY_BOUND } from './memory-bound.ts';
import { UFO, ufoSource } from './ufo.ts';

export const WORKLOADS = {
  ...PEAKS,
  ...MEMORY_BOUND,
  ...COMPUTE_BOUND,
  ...EVERYDAY,
  ...DARKTABLE_PICTURES,
  ...UFO,
  ...CUDA,
};

/** No tuning looks at these, so that they tell how it does on kernels that it has not seen. */
export const PUT_ASIDE = [
  ...['crc32', 'kmeans', 'bitonic', 'grayscale', 'modular_power'],
  ...['extended/velvia', 'sharpen/sharpen_hblur', 'gaussian/gaussian_column_4c'],
  ...['gaussian/v_gaussian', 'complex/c_div', 'median/filter_inner', 'metaballs/draw_metaballs'],
  ...['streams/heat', 'streams/rotary', 'streams/collatz', 'warps/layer_norm'],
];

const KERNELS = join(root, 'bench/gpu/kernels');

/** A getter that builds its value when it is first asked for. */
function once(build) {
  let built: Buffer | undefined;
  return { enumerable: true, get: () => (built ??= build()) };
}

function withBitcode(program, flagsAt, input) {
  const at = (level) => once(() => runTool('clang-22', [...flagsAt(level), '-o', '-'], input));
  return Object.defineProperties(program, { bitcode: at(2), unoptimized: at(0) });
}

function openClProgram(source, flags, wgsl = undefined) {
  const options = ['-cl-std=CL1.2', ...flags];
  return withBitcode(
    { source, options, wgsl },
    // Where it is not inlined, a plain `inline` function has a body only by GNU's rule.
    (level) => [...clangArguments(level, level === 0 ? [...options, '-fgnu89-inline'] : options), '-x', 'cl', '-'],
    source,
  );
}

function cubinOf(path) {
  const cubin = join(scratchFolder(), 'kernels.cubin');
  runTool('nvcc', ['-arch=sm_90', '-cubin', '-o', cubin, path]);
  return readFileSync(cubin);
}

function cudaProgram(path) {
  const flags = [...cudaArguments({ headers: join(root, 'include') }), '-c', '-emit-llvm', path];
  const program = Object.defineProperty(
    { isCuda: true },
    'cubin',
    once(() => cubinOf(path)),
  );
  return withBitcode(program, (level) => [...flags, `-O${level}`]);
}

function newProgram(name, file, flags) {
  if (name in CUDA) return cudaProgram(join(KERNELS, `${file}.cu`));
  if (name in UFO) return openClProgram(ufoSource(file), flags);
  if (name in DARKTABLE_PICTURES) return openClProgram(darktableProgram(`${file}.cl`).source, flags);
  const [source, wgsl] = ['cl', 'wgsl'].map((extension) => join(KERNELS, `${file}.${extension}`));
  return openClProgram(readFileSync(source, 'utf8'), flags, existsSync(wgsl) ? readFileSync(wgsl, 'utf8') : undefined);
}

/** By file. */
const programs = new Map();

/** `flags` are for OpenCL C. */
export function buildProgram(name, flags) {
  const file = name in PEAKS ? 'peak' : name.split('/')[0];
  const key = name in UFO ? `ufo/${file}` : file;
  if (!programs.has(key)) programs.set(key, newProgram(name, file, flags));
  return programs.get(key);
}
