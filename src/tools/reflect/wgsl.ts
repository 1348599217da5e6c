// The reflection that Volute's WGSL carries in its last line.
import { withSourceName } from '../../front/builtins/source-names.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { Reflection } from '../../target/reflection.ts';
import { WGSL_REFLECTION_PREFIX } from '../../target/wgsl-module.ts';
import { parseEmbedded } from './embedded.ts';

/** LLVM IR starts with none of these, nor does anything binary. */
const WGSL_START =
  /^\s*(\/[/*]|@(id|group|compute)\b|(enable|requires|diagnostic|struct|fn|const|override|var|alias)\b)/;
const START_BYTES = 256;

/** As it was written, whichever line ends it was saved with. */
export function wgslText(code: Uint8Array | string): string {
  return (typeof code === 'string' ? code : new TextDecoder().decode(code)).replace(/^\ufeff|\r/g, '');
}

export function isWgsl(code: Uint8Array | string): boolean {
  return WGSL_START.test(wgslText(code.slice(0, START_BYTES)));
}

export function reflectWgsl(text: string, file: string | undefined): Reflection {
  const start = text.lastIndexOf(`\n${WGSL_REFLECTION_PREFIX}`);
  if (start < 0) refuse(`this WGSL has no line '${WGSL_REFLECTION_PREFIX}…', so Volute did not write it`, { file });
  const reflection = parseEmbedded(
    text.slice(start + 1 + WGSL_REFLECTION_PREFIX.length).split('\n')[0],
    file,
  ) as Reflection;
  const { entryPoints, extensions, capabilities, specConstants, variables } = reflection;
  const isWhole =
    [extensions, capabilities, specConstants].every(Array.isArray) &&
    entryPoints.every(
      ({ abi, bindings, wgslName }) => abi && Array.isArray(bindings) && text.includes(`\nfn ${wgslName}(`),
    );
  if (!isWhole) refuse("the module's embedded reflection is damaged", { file });
  return {
    ...reflection,
    entryPoints: entryPoints.map(withSourceName),
    ...(variables && { variables: variables.map(withSourceName) }),
  };
}
