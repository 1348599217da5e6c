// What a Kernel module cannot express.

import { calledFunction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import { stronglyConnectedComponents } from '../../support/graph.ts';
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
export function refuseRecursion({ module, needs, references }: OpenClModuleEmitter): void {
  if (needs.canUseCapability(Capability.FunctionPointersINTEL)) return;
  const reached = new Set(module.definitions.filter((fn) => fn.isKernel));
  for (const fn of reached) for (const callee of references.calleesOf(fn)) reached.add(callee);
  const functions = [...reached];
  const numbers = new Map(functions.map((fn, index) => [fn, index]));
  const graph = functions.map((fn) => [...references.calleesOf(fn)].map((callee) => numbers.get(callee) as number));
  for (const component of stronglyConnectedComponents(graph)) {
    if (component.length === 1 && !graph[component[0]].includes(component[0])) continue;
    const cycle = new Set(component.map((index) => functions[index]));
    for (const fn of cycle) refuseCallsInto(module, fn, cycle);
  }
}

function refuseCallsInto(module: Module, fn: IrFunction, cycle: ReadonlySet<IrFunction>): void {
  forEachInstruction(fn, (instruction) => {
    const callee = calledFunction(instruction);
    if (!callee || !cycle.has(callee)) return;
    const message =
      `the call of '${callee.name}' is recursive, and OpenCL has no recursion; ` +
      'for a device with a call stack, use --spirv-ext=+SPV_INTEL_function_pointers';
    module.problems.push({ message, global: fn, instruction });
  });
}
