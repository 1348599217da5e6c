// Which SPIR-V instruction an operation's name stands for, in both directions.
import { GLSL_STD, type GrammarEntry, type GrammarTable, INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';

/** An instruction of the core, or of an extended set. */
export interface Instruction {
  readonly entry: GrammarEntry;
  readonly set?: GrammarTable;
}

/** Before the name of an instruction that is used in a way that the dialect's operation for it does not allow. */
export const RAW_PREFIX = 'spirv.raw.';

/** On an operation without a definition: the instruction's operands, with `unit` for each one that is a value. */
export const LAYOUT = 'layout';

/** A constant that spirv.Constant cannot hold, and the attribute for such a global variable's initializer. */
export const ANY_CONSTANT = 'spirv.mlir.constant';
export const INITIAL_VALUE = 'initial_value';

/** Names its block, for the merge instruction of a construct that cannot be a region. */
export const LABEL = 'spirv.mlir.label';

/** On a function's argument: the decorations that `spirv.decoration` cannot hold. */
export const ARGUMENT_DECORATIONS = 'volute.decorations';

export function instructionNamed(opName: string): Instruction | undefined {
  const [, group, name = ''] = /^spirv\.(?:raw\.)?(?:(\w+)\.)?(\w+)$/.exec(opName) ?? [];
  const set = group === 'GL' ? GLSL_STD : group === 'CL' ? OPENCL_STD : undefined;
  const entry = set ? set.named(name) : INSTRUCTIONS.named(`Op${name}${group ?? ''}`);
  return entry && { entry, set };
}

/** Without the dialect's prefix. A vendor's suffix moves to the front, except on the one operation where MLIR keeps it. */
export function shortNameOf({ entry, set }: Instruction): string {
  if (set) return `${set === GLSL_STD ? 'GL' : 'CL'}.${entry.name}`;
  const name = entry.name.slice('Op'.length);
  return name === 'GroupNonUniformRotateKHR' ? name : name.replace(/^(\w+)(KHR|EXT|INTEL|ARM)$/, '$2.$1');
}
