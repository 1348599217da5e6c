// Gives globals the attributes and metadata that the module carries for them.
import { KEPT_ATTRIBUTES } from '../../front/llvm/attributes.ts';
import { metadataNode } from '../../ir/annotation.ts';
import { unsupported } from '../../ir/problem.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { AUX_DATA_SET, AuxData } from '../../target/aux-data.ts';
import type { Lifter } from './lifter.ts';

/** The keywords that the IR has, and that LLVM takes on a function whatever its control says. */
const KEYWORDS = /^(cold|convergent|inlinehint|nobuiltin|noduplicate|noreturn|nounwind|strictfp|willreturn)$/;

function textOf({ spirv }: Lifter, id: Id): string {
  return spirv.opcodeOf(id) === Op.String ? spirv.string(spirv.definition(id) + 2) : unsupported(`%${id} is no string`);
}

export function liftAuxData(lifter: Lifter): void {
  const { spirv } = lifter;
  for (const at of [...spirv.all(Op.ExtInst), ...spirv.all(Op.ExtInstWithForwardRefsKHR)]) {
    const [set, instruction, target, nameId, ...rest] = spirv.operands(at);
    if (spirv.extendedSets.get(set)?.name !== AUX_DATA_SET || instruction > AuxData.VariableAttribute) continue;
    lifter.at = at;
    const global = lifter.values[target];
    if (global?.kind !== 'function' && global?.kind !== 'variable') unsupported(`%${target} is not a global`);
    const name = textOf(lifter, nameId);
    if (instruction === AuxData.FunctionMetadata || instruction === AuxData.VariableMetadata) {
      const operands = rest.map((id) => (spirv.opcodeOf(id) === Op.String ? textOf(lifter, id) : lifter.constant(id)));
      if (name !== 'dbg') global.metadata.set(name, metadataNode(operands));
    } else if (KEYWORDS.test(name) || !KEPT_ATTRIBUTES.has(name)) {
      const value = KEYWORDS.test(name) || (rest.length > 0 ? textOf(lifter, rest[0]) : '');
      global.attributes = new Map(global.attributes).set(name, value);
    }
  }
}
