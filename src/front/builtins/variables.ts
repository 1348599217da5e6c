// The types of SPIR-V's built-in variables in a kernel.
import type { Module } from '../../ir/module.ts';
import type { Type } from '../../ir/type.ts';
import { BuiltIn } from '../../spirv/enums.generated.ts';

const PER_DIMENSION: readonly BuiltIn[] = [
  BuiltIn.NumWorkgroups,
  BuiltIn.WorkgroupSize,
  BuiltIn.WorkgroupId,
  BuiltIn.LocalInvocationId,
  BuiltIn.GlobalInvocationId,
  BuiltIn.GlobalSize,
  BuiltIn.EnqueuedWorkgroupSize,
  BuiltIn.GlobalOffset,
];

export function isPerDimension(builtIn: BuiltIn): boolean {
  return PER_DIMENSION.includes(builtIn);
}

/** Undefined for a variable that the OpenCL environment does not describe. */
export function builtInType(builtIn: BuiltIn, { types, layout }: Module): Type | undefined {
  const size = types.int(layout.pointerBits());
  if (isPerDimension(builtIn)) return types.vector(size, 3);
  if (builtIn === BuiltIn.GlobalLinearId || builtIn === BuiltIn.LocalInvocationIndex) return size;
  if (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) return types.vector(types.i32, 4);
  return builtIn >= BuiltIn.WorkDim && builtIn <= BuiltIn.SubgroupLocalInvocationId ? types.i32 : undefined;
}
