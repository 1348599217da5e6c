// Recursion to a fixed depth, for targets that have no call stack. A call that would go deeper says so, and traps.

import { CallWalk, calleeOf } from '../../analysis/calls.ts';
import type { Builder } from '../../ir/builder.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { addString } from '../../ir/strings.ts';
import { OpenClStd } from '../../spirv/enums.generated.ts';
import { refuse } from '../../support/diagnostic.ts';
import { buildTrap } from '../intrinsics/trap.ts';
import { promoteAllocas } from '../optimize/promote.ts';
import { StackMachine } from './stack-machine.ts';

const DEFAULT_RECURSION_DEPTH = 128;
const DEEPEST = 65_536;

/** A cycle through a kernel is left to be refused, and so is one with a call of the wrong type. */
export function recursiveGroups(module: Module): IrFunction[][] {
  const functions = module.definitions.filter((fn) => !fn.isKernel);
  return new CallWalk()
    .from(functions)
    .map((group) => {
      const members = group.map(({ fn }) => fn);
      const inner = group.flatMap(({ calls }) => calls).filter((call) => members.includes(calleeOf(call)));
      const fits = inner.every((call) => call.elementType === calleeOf(call).functionType);
      return inner.length > 0 && fits && !members.some((fn) => fn.isKernel) ? members : [];
    })
    .filter((members) => members.length > 0);
}

export function boundRecursion(
  module: Module,
  depth = DEFAULT_RECURSION_DEPTH,
  groups = recursiveGroups(module),
): void {
  if (!Number.isInteger(depth) || depth < 1 || depth > DEEPEST)
    refuse(`the recursion depth must be from 1 to ${DEEPEST}`);
  const canPrint = !module.functions.some(({ attributes }) => attributes.has('hlsl.shader'));
  for (const group of groups) {
    const overflow = (builder: Builder): void => {
      const message = `the recursion of ${group[0].name.replaceAll('%', '%%')} is deeper than ${depth} calls\n`;
      if (canPrint) builder.emit(Opcode.OpenClStd, module.types.i32, [addString(module, message)], OpenClStd.printf);
      buildTrap(builder);
    };
    for (const fn of group) promoteAllocas(module, fn);
    const machine = new StackMachine(module, group, depth);
    machine.build(overflow);
    for (const fn of group) machine.buildEntry(fn);
  }
}
