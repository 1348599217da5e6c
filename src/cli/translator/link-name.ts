import { basename } from 'node:path';

/** Whether Volute was started through a link that is named like the translator. */
export function isCalledAsTranslator(): boolean {
  return basename(process.argv[1]).startsWith('llvm-spirv');
}
