// From the values that a caller gives specialization constants to their bytes.
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { Reflection } from '../target/reflection.ts';
import type { Specialization } from './driver.ts';
import { bytesOf, parseValueType, storeScalar } from './scalars.ts';
import type { LoadOptions } from './types.ts';

const BOOL_TYPES = { vulkan: 'u32', opencl: 'u8' } as const;

export function specializationsOf(reflection: Reflection, values: LoadOptions['specConstants'] = {}): Specialization[] {
  const { specConstants, api } = reflection;
  return Object.entries(values).map(([key, value]) => {
    const constant = specConstants.find(({ id, name }) => name === key || String(id) === key);
    if (!constant) {
      const names = specConstants.map(({ id, name }) => name || String(id));
      refuse(`the module has no specialization constant '${key}'${suggestion(key, names)}`);
    }
    const scalar = parseValueType(constant.type === 'bool' ? BOOL_TYPES[api] : constant.type)?.scalar;
    const array = scalar && new scalar.array(1);
    if (!array || !storeScalar(array, 0, scalar, value)) {
      refuse(`specialization constant '${key}' takes a value of type ${constant.type}, but got ${value}`);
    }
    return { id: constant.id, bytes: bytesOf(array) };
  });
}
