// Checks that imports go one way, between folders and between files, and that only the top layers know Node. docs/architecture.md has the picture.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** A folder imports only from the rows above its own. */
const LAYERS = [
  ['support'],
  ['ir', 'spirv'],
  ['analysis'],
  ['target'],
  ['front/llvm', 'front/builtins'],
  ['pipeline'],
  ['passes', 'tools/validate', 'tools/link', 'tools/reflect'],
  ['front'],
  ['shader', 'back/spirv'],
  ['back/opencl', 'back/vulkan', 'back/wgsl', 'back/emulator', 'tools/lift', 'mlir'],
  ['api'],
  ['index.ts'],
  ['runtime'],
  ['source'],
  ['source/node'],
  ['cli'],
  ['plugin'],
];
const FIRST_WITH_NODE = layerOf('runtime');

function layerOf(folder) {
  return LAYERS.findIndex((row) => row.includes(folder));
}

/** The innermost folder of the path that has a layer. */
function folderOf(path) {
  const [top, next] = relative('src', path).split(/[\\/]/);
  return layerOf(`${top}/${next}`) >= 0 ? `${top}/${next}` : top;
}

function faultOf(file, specifier) {
  const folder = folderOf(file);
  if (layerOf(folder) < 0) return `src/${folder} is in no layer`;
  const isPortable = layerOf(folder) < FIRST_WITH_NODE || folder === 'source';
  if (specifier.startsWith('node:')) return isPortable ? 'it must run in a browser' : undefined;
  if (!specifier.startsWith('.') || specifier.endsWith('.json')) return undefined;
  const imported = folderOf(join(dirname(file), specifier));
  return imported !== folder && layerOf(imported) >= layerOf(folder) ? `${imported} is not below ${folder}` : undefined;
}

const files = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
for (const file of files.map((name) => join('src', name))) {
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(
    /(?:^(?:import|export|\}) .*?from |import\()'([^']+)'/gm,
  )) {
    const fault = faultOf(file, specifier);
    if (!fault) continue;
    console.error(`${file} imports '${specifier}', but ${fault}`);
    process.exitCode = 1;
  }
}

/** The files that a file needs at run time: an import of types alone leaves nothing in the output. */
function valueImports(file) {
  const imports = readFileSync(file, 'utf8').matchAll(/^(?:import|export) (?!type )([^;]*?)from '(\.[^']*\.ts)'/gm);
  return [...imports]
    .filter(([, names]) => !/^\{(\s*type [^,}]*,?)*\s*\}/.test(names))
    .map(([, , specifier]) => join(dirname(file), specifier));
}

const finished = new Set();

function findCircles(file, path) {
  if (path.includes(file)) {
    console.error(`these import one another: ${path.slice(path.indexOf(file)).join(', ')}`);
    process.exitCode = 1;
  } else if (!finished.has(file)) {
    for (const imported of valueImports(file)) findCircles(imported, [...path, file]);
    finished.add(file);
  }
}

for (const name of files) findCircles(join('src', name), []);
