// What the runtime is told about variables.

import { withSourceName } from '../../front/builtins/source-names.ts';
import { dialectOf } from '../../front/dialect.ts';
import { Fact } from '../../ir/facts.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { DataLayout } from '../../ir/layout.ts';
import type { GlobalVariable, Module } from '../../ir/module.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import { AddressSpace, isAggregate, memberCount, memberType, type Type } from '../../ir/type.ts';
import { constantMapper } from '../../passes/legalize/constant-expressions.ts';
import { isHostVariable, describeVariable as reflectionOf } from '../../shader/abi/host-variables.ts';
import { writeConstant } from '../../shader/constant-bytes.ts';
import type { CompiledVariable, Element, Variable } from './compiled.ts';
import { labelOf } from './host-calls.ts';

/** Each work-item has one of its own, for functions that are not inlined and for arrays of a run-time length. */
export const STACK = 'emulator.stack';

const IS_CONSTANT_MEMORY = new Fact<boolean>('constant-memory');
const NVPTX_CONSTANT_SPACE = 4;

/** Requires a module that is not yet imported. */
export function noteConstantMemory(module: Module): void {
  for (const variable of dialectOf(module) === 'nvptx' ? module.variables : []) {
    if (variable.type.addressSpace === NVPTX_CONSTANT_SPACE) IS_CONSTANT_MEMORY.set(variable, true);
  }
}

export function isPerItem({ name }: GlobalVariable): boolean {
  return name === STACK;
}

export function isPerGroup({ type }: GlobalVariable): boolean {
  return type.addressSpace === AddressSpace.Local;
}

/** clang spells out as bytes the padding that a member's own alignment does not explain. */
export function isSpelledPadding(whole: Type, member: Type, align: number): boolean {
  if (whole.kind !== 'struct' || member.kind !== 'array') return false;
  return member.element.kind === 'int' && member.element.bits === 8 && member.length < align;
}

function markMembers(isMember: Uint8Array, type: Type, start: number, align: number, layout: DataLayout): void {
  if (!isAggregate(type)) isMember.fill(1, start, start + layout.storeSizeOf(type));
  for (let index = 0; isAggregate(type) && index < memberCount(type); index++) {
    const member = memberType(type, index);
    if (isSpelledPadding(type, member, align)) continue;
    markMembers(isMember, member, start + layout.offsetOf(type, index), align, layout);
  }
}

/** An array of arrays counts as one of their elements. */
export function elementOf(type: Type, layout: DataLayout, align = layout.alignOf(type)): Element {
  if (type.kind === 'array') return elementOf(type.element, layout, align);
  const isMember = new Uint8Array(layout.sizeOf(type));
  markMembers(isMember, type, 0, align, layout);
  return { size: isMember.length, padding: [...isMember.keys()].filter((offset) => !isMember[offset]) };
}

/** Without what clang adds: the function of a local or static variable, and a number that makes the name unique. */
export function sourceName(name: string): string {
  if (name === STACK) return 'the stack';
  const mangled = [...(/^_Z/.test(name) ? name.matchAll(/(?=(\d+)(\D\w*?)(?:_\d+)?$)/g) : [])];
  const last = mangled.find(([, length, rest]) => rest.replace(/E$/, '').length === +length || rest.length === +length);
  if (last) return last[2].slice(0, Number(last[1]));
  return name.replace(/(\.(addr|i|\d+))+$/, '').replace(/^.*\./, '');
}

export function describeVariable({ layout }: Module, variable: GlobalVariable | Instruction, slot: number): Variable {
  const isGlobal = variable.kind === 'variable';
  const type = isGlobal ? variable.valueType : (variable.elementType as Type);
  const count = !isGlobal && variable.operands[0].kind === 'int' ? variable.operands[0].signed : 1;
  const align = Math.max(variable.align, layout.alignOf(type));
  return {
    name: isGlobal ? sourceName(variable.name) : labelOf(variable) || sourceName(variable.name),
    slot,
    size: layout.sizeOf(type) * count,
    align,
    element: elementOf(type, layout, align),
  };
}

function bytesOf(
  module: Module,
  variable: GlobalVariable,
  addressOf: (variable: GlobalVariable) => number,
): Uint8Array {
  const { layout, constants } = module;
  const initializer = variable.initializer ?? unsupported('the variable is declared but not defined');
  // The only function that still has an address is that of a block, which is called directly.
  const withoutFunctions = constantMapper(module, (part) =>
    part.kind === 'function' ? constants.zero(part.type) : part,
  );
  const into = { bytes: new Uint8Array(layout.sizeOf(variable.valueType)), relocations: [] };
  writeConstant(into, 0, withoutFunctions(initializer), layout, addressOf);
  return into.bytes;
}

export function describeProgramVariable(module: Module, source: GlobalVariable, slot: number): CompiledVariable {
  try {
    bytesOf(module, source, () => 0);
  } catch (error) {
    recordProblem(module.problems, error, source);
  }
  return {
    ...describeVariable(module, source, slot),
    source,
    reflection: isHostVariable(source) ? withSourceName(reflectionOf(module, source)) : undefined,
    isReadOnly:
      source.isConstant || IS_CONSTANT_MEMORY.get(source) || source.type.addressSpace === AddressSpace.Constant,
    initialBytes: (addressOf) => bytesOf(module, source, addressOf),
  };
}
