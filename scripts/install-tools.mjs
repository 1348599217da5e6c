// Installs the reference tools, drivers and third-party kernels that tests use: see docs/testing.md.
// What cannot be installed is listed with how to get it. Tests then skip, unless CI=true makes it a failure.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const tools = resolve(process.env.VOLUTE_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url)));

/** By Debian package: a program or a library that it provides. */
const SYSTEM_PACKAGES = {
  'clang-14': 'clang-14',
  'clang-15': 'clang-15',
  'clang-19': 'clang-19',
  'clang-22': 'clang-22',
  'llvm-19': 'llvm-as-19',
  'llvm-22': 'llc-22',
  'mlir-22-tools': 'mlir-opt-22',
  gcc: 'cc',
  chromium: 'chromium',
  'firefox-esr': 'firefox-esr',
  time: 'time',
  oclgrind: 'oclgrind',
  libvulkan1: 'libvulkan.so.1',
  'ocl-icd-libopencl1': 'libOpenCL.so.1',
};

/** Each has a folder of its own, since PoCL and the translator need an older SPIRV-Tools than we validate with. */
const CONDA_FOLDERS = {
  khronos: { proof: 'bin/spirv-val', packages: ['spirv-tools', 'spirv-headers', 'glslang', 'mesa-lavapipe'] },
  pocl: { proof: 'bin/llvm-spirv-19', packages: ['pocl-cpu=7.1', 'llvm-spirv-19'] },
  intel: { proof: 'etc/OpenCL/vendors', packages: ['intel-opencl-rt'] },
  layers: { proof: 'share/vulkan/explicit_layer.d', packages: ['vulkan-validation-layers'] },
  node: { proof: 'bin/node', packages: ['nodejs'] },
  zig: { proof: 'bin/zig', packages: ['zig=0.15'] },
};

/** Debian packages of which only the OpenCL sources are unpacked: all of piglit would be 2 GB. */
const SOURCE_PACKAGES = {
  piglit: { pattern: '*/cl/*', folder: 'usr/lib/*/piglit' },
  darktable: { pattern: '*/kernels/*', folder: 'usr/share/darktable/kernels' },
  'ufo-filters-data': { pattern: '*.cl', folder: 'usr/share/ufo' },
};

const LIBRARY_FOLDERS = ['/usr/lib/x86_64-linux-gnu', '/usr/lib/aarch64-linux-gnu', '/usr/lib64', '/usr/lib'];
const missing = [];

function isInstalled(name) {
  const folders = name.includes('.so') ? LIBRARY_FOLDERS : process.env.PATH.split(delimiter);
  return folders.some((folder) => existsSync(join(folder, name)));
}

function run(program, args, cwd = undefined) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync(program, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: 2 ** 28 });
}

/** `advice` says how to do it by hand. */
function attempt(what, possible, advice, install) {
  if (!possible) return missing.push(`${what}: ${advice}`);
  console.error(`Installing ${what}`);
  try {
    install();
  } catch (error) {
    missing.push(
      `${what}: ${advice} (${String(error.stderr || error.message)
        .trim()
        .split('\n')
        .at(-1)})`,
    );
  }
}

const hasApt = isInstalled('apt-get');
const isRoot = process.getuid?.() === 0;
const packages = Object.keys(SYSTEM_PACKAGES).filter((name) => !isInstalled(SYSTEM_PACKAGES[name]));
const sources = Object.keys(SOURCE_PACKAGES).filter((name) => !existsSync(join(tools, name)));

function installSystemPackages(names) {
  const options = ['install', '-y', '-qq', '--no-install-recommends'];
  try {
    run('apt-get', [...options, ...names]);
  } catch (error) {
    // One package that this release lacks must not keep the others out.
    if (names.length === 1) throw error;
    for (const name of names) attempt(name, true, `apt-get install ${name}`, () => run('apt-get', [...options, name]));
  }
}

function installCondaFolder(folder, names) {
  // A folder without its proof is what an interrupted run left.
  rmSync(folder, { recursive: true, force: true });
  run('micromamba', ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', ...names]);
}

function unpackSources(name, { pattern, folder }) {
  const download = mkdtempSync(join(tools, 'download-'));
  try {
    mkdirSync(join(tools, 'unpacked'), { recursive: true });
    run('apt-get', ['download', '-qq', name], download);
    const extract = 'set -o pipefail; dpkg --fsys-tarfile ./*.deb | tar -x -C ../unpacked --wildcards "$0"';
    run('bash', ['-c', extract, pattern], download);
    run('bash', ['-c', `ln -sfn unpacked/${folder} ${name}`], tools);
  } finally {
    rmSync(download, { recursive: true });
  }
}

mkdirSync(tools, { recursive: true });
if (hasApt && isRoot && packages.length + sources.length > 0) {
  attempt("Debian's package lists", true, 'apt-get update', () => run('apt-get', ['update', '-qq']));
}
if (packages.length > 0) {
  const advice = `as root on Debian, apt-get install ${packages.join(' ')}`;
  attempt(packages.join(', '), hasApt && isRoot, advice, () => installSystemPackages(packages));
}
for (const [name, { proof, packages: names }] of Object.entries(CONDA_FOLDERS)) {
  const folder = join(tools, name);
  if (existsSync(join(folder, proof))) continue;
  const advice = `put micromamba on PATH, or: conda create -p ${folder} -c conda-forge ${names.join(' ')}`;
  attempt(names.join(', '), isInstalled('micromamba'), advice, () => installCondaFolder(folder, names));
}
for (const name of sources) {
  const advice = `unpack the OpenCL files of Debian's ${name} package into ${join(tools, name)}`;
  attempt(`${name}'s kernels`, hasApt, advice, () => unpackSources(name, SOURCE_PACKAGES[name]));
}

if (missing.length > 0) {
  console.error(
    `These are missing, and tests that need them will be skipped:\n${missing.map((line) => `  ${line}`).join('\n')}`,
  );
  if (process.env.CI === 'true') process.exitCode = 1;
}
