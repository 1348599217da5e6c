// `volute/plugin`: lets Vite and Rollup import kernels. See docs/bundlers.md.

import { dirname, resolve } from 'node:path';
import { compileFileListing } from '../cli/compile-file.ts';
import { readInput } from '../cli/files.ts';
import { defineFlags } from '../source/defines.ts';
import { VoluteError } from '../support/diagnostic.ts';
import type { Reflection } from '../target/reflection.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { reflect } from '../tools/reflect/index.ts';
import { wgslText } from '../tools/reflect/wgsl.ts';
import { writeDeclarations } from './declarations.ts';
import { kernelImportOf } from './kernel-import.ts';

export interface PluginOptions extends TargetChoice {
  /** The clang for kernel source. The default is the newest on PATH. */
  readonly clang?: string;
  readonly clangArguments?: readonly string[];
  /** Whether `blur.cl` gets its types written beside it, as `blur.d.cl.ts`. The default is true. */
  readonly declarations?: boolean;
  /** Whether a page can open the emulator, which loads the compiler. The default is true for OpenCL targets alone. */
  readonly emulator?: boolean;
}

/** The part of Rollup's plugin context that is used. */
export interface BundlerContext {
  addWatchFile(path: string): void;
  error(error: { message: string; id: string; loc?: { file: string; line: number; column: number } }): never;
}

export interface Plugin {
  readonly name: string;
  readonly enforce: 'pre';
  resolveId(source: string, importer: string | undefined): string | null;
  load(this: BundlerContext, id: string): Promise<string | null>;
}

const NO_EMULATOR = '\0volute:no-emulator';

function moduleText(binary: Uint8Array, reflection: Reflection): string {
  // WGSL compresses far better as text.
  const bytes =
    reflection.api === 'webgpu'
      ? `new TextEncoder().encode(${JSON.stringify(wgslText(binary))})`
      : `Uint8Array.from(atob('${Buffer.from(binary).toString('base64')}'), (c) => c.charCodeAt(0))`;
  // JSON.parse, so that a kernel's names stay data.
  return [
    `export const binary = ${bytes};`,
    `export const reflection = JSON.parse(${JSON.stringify(JSON.stringify(reflection))});`,
    'export default { binary, reflection };',
  ].join('\n');
}

/** The default target is `vulkan1.3`. */
export default function volute({
  declarations = true,
  target = 'vulkan1.3',
  emulator,
  ...rest
}: PluginOptions = {}): Plugin {
  const options = { ...rest, target };
  return {
    name: 'volute',
    enforce: 'pre',
    // The emulator cannot run what is compiled for a shader target, so such a page has no use for it.
    resolveId(source: string, importer: string | undefined): string | null {
      const relative = importer && source.startsWith('.') ? kernelImportOf(source) : undefined;
      // Rollup takes a query for a part of the file's name.
      if (importer && relative?.query) return `${resolve(dirname(importer), relative.path)}?${relative.query}`;
      const isEmulator = source === './emulator.js' && importer?.endsWith('/dist/runtime-browser.js');
      return isEmulator && !(emulator ?? !resolveTarget(options).isShaderApi) ? NO_EMULATOR : null;
    },
    async load(id: string): Promise<string | null> {
      if (id === NO_EMULATOR) return 'export const findAdapters = undefined;';
      const kernel = kernelImportOf(id);
      if (!kernel) return null;
      const { path, defines } = kernel;
      this.addWatchFile(path);
      try {
        const clangArguments = [...(options.clangArguments ?? []), ...defineFlags(defines, path)];
        const { binary, filesRead } = await compileFileListing(path, await readInput(path), {
          ...options,
          clangArguments,
        });
        for (const header of filesRead) this.addWatchFile(resolve(header));
        const reflection = reflect(binary);
        if (declarations) writeDeclarations(kernel, reflection);
        return moduleText(binary, reflection);
      } catch (error) {
        if (!(error instanceof VoluteError)) throw error;
        const { file = path, line, column = 1 } = error.diagnostics.find(({ severity }) => severity === 'error') ?? {};
        // An error in a header is mended there.
        this.addWatchFile(file);
        // Bundlers count columns from 0.
        return this.error({ message: error.message, id, ...(line && { loc: { file, line, column: column - 1 } }) });
      }
    },
  };
}
