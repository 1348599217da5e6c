// Sets specialization constants in a copy of the module. Reflection then shows a work-group size that they decide.

import { Annotations } from '../spirv/annotations.ts';
import { Decoration, Op } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/reader.ts';
import { reflect } from '../tools/reflect/index.ts';
import { bytesOf } from './scalars.ts';
import { literalOf } from './spec-literals.ts';
import type { LoadOptions } from './types.ts';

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
