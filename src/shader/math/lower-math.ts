// Turns OpenCL's pure builtins into what a Vulkan compute shader can do, within the full profile's accuracy.
//
// Requires builtins in canonical form and intrinsics lowered; runs once. Afterwards the only OpenCL.std instructions
// are printf and prefetch, and there is no `frem`, no conversion that saturates or names a rounding mode, and no core
// instruction of core.ts in a form that Vulkan lacks. Lane-wise instructions keep their lane count. The library
// functions that it adds are internal and touch no memory.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { byOpcode, Flag, isCast, Opcode } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionStep } from '../../pipeline/pass.ts';
import { Op, OpenClStd } from '../../spirv/enums.generated.ts';
import { OPENCL_STD } from '../../spirv/grammar.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { APPROXIMATE_EXPANSIONS, approximate } from './approximate.ts';
import { contractionOf, divisionOf } from './arithmetic.ts';
import { conversionOf } from './conversion.ts';
import { CORE_EXPANSIONS } from './core.ts';
import { Expander, type Expansion, type Expansions, type MathLibrary } from './expander.ts';
import { bitsOfMagnitude, FLOAT_EXPANSIONS } from './float.ts';
import { GEOMETRIC_EXPANSIONS } from './geometric.ts';
import { INTEGER_EXPANSIONS } from './integer.ts';
import { LibraryLinker } from './linker.ts';
import { VECTOR_EXPANSIONS } from './vector.ts';

/** Any other instruction is the library function of its name, for each lane. */
const EXPANSIONS: Expansions = {
  ...INTEGER_EXPANSIONS,
  ...FLOAT_EXPANSIONS,
  ...APPROXIMATE_EXPANSIONS,
  ...GEOMETRIC_EXPANSIONS,
  ...VECTOR_EXPANSIONS,
};

/** A cast may have decorations. */
const EXPANDED = byOpcode(
  (op) =>
    isCast(op) || [Opcode.FAdd, Opcode.FSub, Opcode.FDiv, Opcode.FRem, Opcode.OpenClStd, Opcode.Spirv].includes(op),
);

function expandOpenCl(e: Expander, op: OpenClStd, operands: Value[]): Value | undefined {
  if (op === OpenClStd.printf || op === OpenClStd.prefetch) return undefined;
  const relaxed = e.flags & Flag.ApproximateFunctions ? approximate(e, op, operands) : undefined;
  return relaxed ?? EXPANSIONS[op]?.(e, ...operands) ?? e.callLanes(OPENCL_STD.nameOf(op), ...operands);
}

function expansionOf(instruction: Instruction): Expansion | undefined {
  const { op, subop } = instruction;
  switch (op) {
    case Opcode.FAdd:
    case Opcode.FSub:
      return contractionOf(instruction);
    case Opcode.FDiv:
      return divisionOf(instruction);
    case Opcode.BitCast:
      return bitsOfMagnitude(instruction);
    case Opcode.FRem:
      return CORE_EXPANSIONS[Op.FRem];
    case Opcode.Spirv:
      return CORE_EXPANSIONS[subop as Op] ?? conversionOf(instruction);
    default:
      return conversionOf(instruction);
  }
}

function expand(instruction: Instruction, builder: Builder, library: MathLibrary): Value | undefined {
  const { op, subop, type, flags, operands } = instruction;
  if (op === Opcode.OpenClStd) return expandOpenCl(new Expander(builder, library, type, flags), subop, operands);
  return expansionOf(instruction)?.(new Expander(builder, library, type, flags), ...operands);
}

export function mathLibrary(module: Module, environment: TargetEnvironment): MathLibrary {
  // The library's own divisions are written for the hardware's range.
  const library: MathLibrary = new LibraryLinker(module, environment, (instruction, builder) =>
    instruction.op === Opcode.FDiv ? undefined : expand(instruction, builder, library),
  );
  return library;
}

export function mathLowering(module: Module, environment: TargetEnvironment): FunctionStep {
  const library = mathLibrary(module, environment);
  const lower: Rewrite = (instruction, builder) => expand(instruction, builder, library);
  return (fn) => rewriteFunction(module, fn, lower, EXPANDED);
}
