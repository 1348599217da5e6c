// The reference tools and drivers that tests use. `npm test` installs them into .tools/, or VOLUTE_TOOLS names a folder.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const toolsFolder = process.env.VOLUTE_TOOLS ?? join(root, '.tools');

const programFolders = [
  ...['khronos', 'pocl', 'zig'].map((prefix) => join(toolsFolder, prefix, 'bin')),
  ...process.env.PATH.split(delimiter),
];

/** What is not a program, and where it lies in the tools folder or on the system. */
const resources = {
  lavapipe: 'khronos/share/vulkan/icd.d/lvp_icd.x86_64.json',
  swiftshader: '/usr/lib/chromium/vk_swiftshader_icd.json',
  'validation-layer': 'layers/share/vulkan/explicit_layer.d',
  'intel-opencl': 'intel/etc/OpenCL/vendors',
  'pocl-opencl': 'pocl/etc/OpenCL/vendors',
  grammar: 'khronos/include/spirv/unified1',
  'newest-node': 'node/bin/node',
  piglit: 'piglit',
  darktable: 'darktable',
};

/** The path of a program (`clang-22`, `spirv-val`) or of one of the resources above, if it is installed. */
export function findTool(name) {
  const candidates = resources[name]
    ? [resolve(toolsFolder, resources[name])]
    : programFolders.map((folder) => join(folder, name));
  return candidates.find((path) => existsSync(path));
}

/** Options for `test`: skips where a tool is missing. With CI=true that is a failure. */
export function needs(...names) {
  const missing = names.filter((name) => !findTool(name));
  if (missing.length === 0) return {};
  const reason = `needs ${missing.join(', ')}: run 'npm run tools', or see docs/testing.md`;
  if (process.env.CI === 'true') throw new Error(reason);
  return { skip: reason };
}

/** Runs a reference tool and returns its standard output as bytes; throws with its message if it fails. */
export function runTool(name, args, input = undefined) {
  return execFileSync(findTool(name) ?? name, args, { input, maxBuffer: 2 ** 30, stdio: 'pipe' });
}

/** As `runTool`, but a warning is a failure too. */
export function runToolQuietly(name, args, input) {
  const { status, stdout, stderr } = spawnSync(findTool(name) ?? name, args, { input, maxBuffer: 2 ** 30 });
  if (status !== 0 || stderr.length > 0) throw new Error(`${name}: ${String(stderr) || `status ${status}`}`);
  return stdout;
}

/** Environment variables that make the loaders find the test drivers and no others. */
export function driverEnvironment(openCl = 'intel') {
  return {
    VK_ICD_FILENAMES: findTool('lavapipe'),
    OCL_ICD_VENDORS: findTool(`${openCl}-opencl`),
    PATH: `${process.env.PATH}${delimiter}${join(toolsFolder, 'pocl/bin')}`,
  };
}

/** Runs the built command line; gives `status`, `stdout` and `stderr`. */
export function volute(args, options = {}) {
  return spawnSync(process.execPath, [join(root, 'dist/cli.cjs'), ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    ...options,
    env: { ...process.env, ...driverEnvironment(), ...options.env },
  });
}

/** A new folder that is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'volute-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
