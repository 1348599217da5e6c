// Which globals each function of a shader needs, itself or through what it calls.
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { isIdUse, type SpirvModule } from '../../../spirv/module.ts';
import type { Id } from '../../../spirv/words.ts';

export interface Usage {
  readonly variables: Set<Id>;
  /** The buffers whose size is asked for. */
  readonly measured: Set<Id>;
  readonly callers: Set<Usage>;
}

export function storageOf(spirv: SpirvModule, pointer: Id): StorageClass | undefined {
  const type = spirv.definition(spirv.typeOf(pointer));
  return spirv.opcode(type) === Op.TypePointer ? spirv.words[type + 2] : undefined;
}

export function isGlobalVariable(spirv: SpirvModule, id: Id): boolean {
  return spirv.opcodeOf(id) === Op.Variable && spirv.operands(spirv.definition(id))[0] !== StorageClass.Function;
}

/** The variable of OpArrayLength's operand, and its index if it is one of an array of buffers. */
export function measuredBuffer(spirv: SpirvModule, pointer: Id): readonly [variable: Id, index?: Id] {
  const op = spirv.opcodeOf(pointer);
  if (op !== Op.AccessChain && op !== Op.InBoundsAccessChain) return [pointer];
  const [variable, index] = spirv.operands(spirv.definition(pointer));
  return [variable, index];
}

function spreadToCallers(usages: Iterable<Usage>): void {
  const pending = new Set(usages);
  for (const usage of pending) {
    pending.delete(usage);
    for (const caller of usage.callers) {
      const before = caller.variables.size + caller.measured.size;
      for (const variable of usage.variables) caller.variables.add(variable);
      for (const variable of usage.measured) caller.measured.add(variable);
      if (caller.variables.size + caller.measured.size > before) pending.add(caller);
    }
  }
}

/** By function. */
export function findUsage(spirv: SpirvModule): Map<Id, Usage> {
  const { words, kinds } = spirv;
  const newUsage = (): Usage => ({ variables: new Set(), measured: new Set(), callers: new Set() });
  const usages = new Map(spirv.all(Op.Function).map((at) => [spirv.resultId(at), newUsage()]));
  let usage: Usage | undefined;
  for (const at of spirv.instructions) {
    const op = spirv.opcode(at);
    if (op === Op.Function) usage = usages.get(spirv.resultId(at));
    const isDebug = op === Op.ExtInst && spirv.extendedSets.get(words[at + 3])?.name.startsWith('NonSemantic.');
    if (!usage || isDebug) continue;
    if (op === Op.FunctionCall) usages.get(words[at + 3])?.callers.add(usage);
    if (op === Op.ArrayLength) usage.measured.add(measuredBuffer(spirv, words[at + 3])[0]);
    for (let position = spirv.firstOperand(at); position < spirv.end(at); position++) {
      if (isIdUse(kinds[position]) && isGlobalVariable(spirv, words[position])) usage.variables.add(words[position]);
    }
  }
  spreadToCallers(usages.values());
  return usages;
}
