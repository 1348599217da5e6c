// The command line as one script, since Node 20 caches the bytecode of no ES module. Each of esbuild's chunks becomes
// a function of it, so that V8 neither compiles nor caches the parts that a command does not load.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/** `a as b, c` as pairs of a name and its alias. */
function aliasesIn(list) {
  return list
    .split(',')
    .map((item) => item.trim().split(/\s+as\s+/))
    .map(([name, alias = name]) => [name, alias]);
}

/** No module has a variable that changes after it is loaded, so an import can be a copy. */
function asFunction(chunk) {
  const body = chunk
    .replace(/\bimport\s*\{([^}]*)\}\s*from\s*("[^"]+")/g, (_, list, from) => {
      return `const{${aliasesIn(list).map(([name, alias]) => `${name}:${alias}`)}}=loadChunk(${from})`;
    })
    .replace(/\bimport (\w+) from\s*("[^"]+")/g, 'const $1=loadChunk($2)')
    .replace(/\bimport\s*("\.\/[^"]+")/g, 'loadChunk($1)')
    .replace(/\bimport\(("webgpu"|"@yowasp\/clang")\)/g, 'importModule($1)')
    .replace(/\bimport\(("[^"]+")\)/g, 'Promise.resolve($1).then(loadChunk)')
    .replace(/\bexport\s*\{([^}]*)\};\s*$/, (_, list) => {
      return `return{${aliasesIn(list).map(([name, alias]) => `${alias}:${name}`)}};`;
    });
  return `()=>{${body}\nreturn{}}`;
}

function asAscii(text) {
  return text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** An ASCII expression: a function from `require`, the launcher's path and `import` to the exports of main.ts. */
export async function bundleCommandLine(options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['src/cli/main.ts'],
    outdir: 'dist',
    chunkNames: '[hash]',
    splitting: true,
    format: 'esm',
    define: { 'import.meta.url': 'launcherPath' },
    external: ['koffi', 'webgpu', '@yowasp/clang'],
    write: false,
  });
  const chunks = outputFiles.map(({ path, text }) => `"./${basename(path)}":${asFunction(text)}`);
  // Finding a package takes Node longer than compiling a small kernel takes us, so the script carries its two.
  const licences = ['picocolors/LICENSE', 'fastest-levenshtein/LICENSE.md'].map(
    (file) => `${file}\n${readFileSync(`node_modules/${file}`, 'utf8')}`,
  );
  return asAscii(`(require, launcherPath, importModule) => {
"use strict";
const allChunks = {\n${chunks.join(',\n')}};
const loadedChunks = {};
const loadChunk = (name) => (loadedChunks[name] ??= allChunks[name]?.() ?? require(name));
return loadChunk("./main.js");
}\n/*\n${licences.join('\n')}*/`);
}
