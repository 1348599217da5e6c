// What a Kernel module cannot express.

import { CallWalk, refuseRecursion } from '../../analysis/calls.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

export const INEXPRESSIBLE: Readonly<Partial<Record<Opcode, string>>> = {
  [Opcode.IndirectBr]: 'indirectbr cannot be translated: SPIR-V has no indirect branches',
  [Opcode.CallBr]: 'callbr cannot be translated: in SPIR-V, inline assembly cannot branch',
  [Opcode.Invoke]: 'invoke cannot be translated: SPIR-V has no exceptions',
  [Opcode.Resume]: 'resume cannot be translated: SPIR-V has no exceptions',
  [Opcode.LandingPad]: 'landingpad cannot be translated: SPIR-V has no exceptions',
  [Opcode.VaArg]: 'va_arg cannot be translated: SPIR-V does not support variadic functions',
};

export function refuseUnsupported({ assembly, layout, problems }: Module): void {
  if (assembly.trim()) problems.push({ message: 'module-level inline assembly is not supported in SPIR-V' });
  if (layout.pointerBits() !== 32 && layout.pointerBits() !== 64) {
    unsupported(`the data layout has ${layout.pointerBits()}-bit pointers, and SPIR-V's have 32 or 64 bits`);
  }
}

/** OpenCL forbids cycles in an entry point's call graph. A device that has function pointers has a call stack. */
export function refuseCycles({ module, needs, references }: OpenClModuleEmitter): void {
  if (needs.canUseCapability(Capability.FunctionPointersINTEL)) return;
  const called = module.functions.flatMap((fn) => (fn.isKernel ? [...references.calleesOf(fn)] : []));
  const why = 'OpenCL has no recursion; for a device with a call stack, use --spirv-ext=+SPV_INTEL_function_pointers';
  refuseRecursion(module, new CallWalk().from(called), why);
}
