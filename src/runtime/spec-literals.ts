import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { SpecConstant } from '../target/reflection.ts';
import { parseValueType, storeScalar } from './scalars.ts';

/** The id of the constant that `key` names, and the value as a literal's words. */
export function literalOf(constants: readonly SpecConstant[], key: string, value: unknown): [number, Uint32Array] {
  const constant = constants.find(({ id, name }) => name === key || String(id) === key);
  if (!constant) {
    const names = constants.map(({ name }) => name);
    refuse(`the module has no specialization constant '${key}'${suggestion(key, names)}`);
  }
  const scalar = parseValueType(constant.type === 'bool' ? 'u32' : constant.type)?.scalar;
  const array = scalar && new scalar.array(1);
  if (!array || !storeScalar(array, 0, scalar, value)) {
    refuse(`specialization constant '${key}' takes a value of type ${constant.type}, but got ${value}`);
  }
  return [constant.id, scalar.bytes < 4 ? Uint32Array.of(Number(array[0])) : new Uint32Array(array.buffer)];
}
