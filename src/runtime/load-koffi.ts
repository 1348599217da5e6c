// koffi finds its native code beside its own files, so it cannot work from inside a bundle. No bundler sees this
// `require`, and so none takes it in.
import type * as Koffi from 'koffi';
import { refuse } from '../support/diagnostic.ts';

export function loadKoffi(): typeof Koffi {
  // A CommonJS bundle has no `import.meta`.
  const here = import.meta.url ?? __filename;
  try {
    return process.getBuiltinModule('node:module').createRequire(here)('koffi');
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    const advice = "run 'npm install koffi'; a bundle needs it installed beside it";
    return refuse(`running kernels needs the optional package koffi: ${advice} (${reason})`);
  }
}
