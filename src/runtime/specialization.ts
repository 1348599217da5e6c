// Sets specialization constants in a copy of the module. Reflection then shows a work-group size that they decide.

import { Annotations } from '../spirv/annotations.ts';
import { Decoration, Op } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/reader.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { SpecConstant } from '../target/reflection.ts';
import { reflect } from '../tools/reflect/index.ts';
import { bytesOf, parseValueType, storeScalar } from './scalars.ts';
import type { LoadOptions } from './types.ts';

/** The id of the constant that `key` names, and the value as a literal's words. */
function literalOf(constants: readonly SpecConstant[], key: string, value: unknown): [number, Uint32Array] {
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

/** The result is aligned to words and in the host's byte order, as drivers require. */
export function specialize(binary: Uint8Array, { specConstants = {}, file = '<input>' }: LoadOptions): Uint8Array {
  const module = readModule(binary, file);
  const words = module.words.slice();
  const given = Object.entries(specConstants);
  if (given.length === 0) return bytesOf(words);
  const constants = reflect(binary, { file }).specConstants;
  const literals = new Map(given.map(([key, value]) => literalOf(constants, key, value)));
  const annotations = new Annotations(module);
  for (const at of [Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse].flatMap((op) => module.all(op))) {
    const literal = literals.get(annotations.value(module.resultId(at), Decoration.SpecId) ?? Number.NaN);
    if (!literal) continue;
    if (module.opcode(at) !== Op.SpecConstant) {
      words[at] += (literal[0] ? Op.SpecConstantTrue : Op.SpecConstantFalse) - module.opcode(at);
      continue;
    }
    const type = module.definition(module.resultType(at));
    const [width, signed] = module.operands(type);
    // Only a type that says it is signed has its sign extended through the word.
    if (width < 32 && !(module.opcode(type) === Op.TypeInt && signed)) literal[0] &= (1 << width) - 1;
    words.set(literal.subarray(0, module.operands(at).length), module.firstOperand(at));
  }
  return bytesOf(words);
}
