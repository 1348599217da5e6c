// The table of PTX instructions. Inline assembly, NVVM's intrinsics and libdevice all go through it.
import { unsupported } from '../../../ir/problem.ts';
import type { Value } from '../../../ir/value.ts';
import { ATOMIC_COMMANDS, ATOMIC_READS } from './atomics.ts';
import { BIT_INSTRUCTIONS } from './bits.ts';
import { COMPARISONS } from './compare.ts';
import { CONVERSIONS } from './convert.ts';
import { FLOAT_INSTRUCTIONS } from './float.ts';
import { INTEGER_INSTRUCTIONS } from './integer.ts';
import { ADDRESS_INSTRUCTIONS, MEMORY_COMMANDS, MEMORY_READS } from './memory.ts';
import { MMA_COMMANDS, MMA_READS } from './mma.ts';
import { type InstructionTable, type Machine, Operation, registerSource, type Semantics } from './operation.ts';
import { SYNCHRONIZATION_COMMANDS, SYNCHRONIZATION_READS } from './synchronization.ts';
import { VIDEO_INSTRUCTIONS } from './video.ts';

export interface Definition {
  readonly semantics: Semantics;
  readonly hasDestination: boolean;
  /** Whether it may be carried out even where its guard is false. */
  readonly isPure: boolean;
}

function definitions(hasDestination: boolean, isPure: boolean, ...tables: InstructionTable[]): [string, Definition][] {
  return tables
    .flatMap((table) => Object.entries(table))
    .map(([name, semantics]) => [name, { semantics, hasDestination, isPure }]);
}

const FOR_FLOATS = new Map(definitions(true, true, FLOAT_INSTRUCTIONS));

/** A name may include one modifier, as in `bar.red`. */
const FOR_ANY_TYPE = new Map([
  ...definitions(true, true, INTEGER_INSTRUCTIONS, BIT_INSTRUCTIONS, VIDEO_INSTRUCTIONS),
  ...definitions(true, true, COMPARISONS, CONVERSIONS, ADDRESS_INSTRUCTIONS),
  ...definitions(true, false, MEMORY_READS, ATOMIC_READS, SYNCHRONIZATION_READS, MMA_READS),
  ...definitions(false, false, MEMORY_COMMANDS, ATOMIC_COMMANDS, SYNCHRONIZATION_COMMANDS, MMA_COMMANDS),
]);

export function instructionNames(): string[] {
  return [...new Set([...FOR_FLOATS.keys(), ...FOR_ANY_TYPE.keys()])];
}

export function definitionOf(op: Operation): Definition {
  const { name, mnemonic, types } = op;
  const variant = mnemonic.split('.').find((modifier) => FOR_ANY_TYPE.has(`${name}.${modifier}`) && op.has(modifier));
  const general = FOR_ANY_TYPE.get(variant ? `${name}.${variant}` : name);
  const found = types[0]?.isFloat || !general ? (FOR_FLOATS.get(name) ?? general) : general;
  return found ?? unsupported(`the PTX instruction '${mnemonic}' is not supported`);
}

export function translate(op: Operation, { semantics }: Definition): readonly Value[] {
  const results = semantics(op);
  op.finish();
  return [results].flat();
}

/** Translates one instruction whose operands are at hand. An array of them is a vector. */
export function perform(
  machine: Machine,
  mnemonic: string,
  operands: readonly (Value | readonly Value[])[],
): readonly Value[] {
  const op = new Operation(machine, mnemonic);
  op.sources = operands.map((operand) =>
    'kind' in operand ? registerSource(operand) : { kind: 'vector', items: operand.map(registerSource) },
  );
  return translate(op, definitionOf(op));
}
