// An OpenCL module on another API is compiled again. Its specialization constants get their values then, since one
// that sizes an array does not outlast that.
import type { LoadOptions } from '../../runtime/types.ts';
import { refuse } from '../../support/diagnostic.ts';
import { suggestion } from '../../support/suggest.ts';
import type { Reflection } from '../../target/reflection.ts';

export function valuesBySpecId({ specConstants }: Reflection, given: LoadOptions['specConstants'] = {}): typeof given {
  const names = specConstants.map(({ name }) => name);
  const entries = Object.entries(given).map(([key, value]) => {
    const constant = specConstants.find(({ id, name }) => name === key || String(id) === key);
    return [
      constant?.id ?? refuse(`the module has no specialization constant '${key}'${suggestion(key, names)}`),
      value,
    ];
  });
  return Object.fromEntries(entries);
}
