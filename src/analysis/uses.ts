// Who refers to a module's globals.

import { type Constant, isNumber } from '../ir/constant.ts';
import { calledFunction } from '../ir/instruction.ts';
import type { GlobalValue, GlobalVariable, Module } from '../ir/module.ts';
import { nestedConstants } from '../ir/packed-array.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';

export interface GlobalCollector {
  add(global: GlobalValue): void;
}

/** Adds the globals that occur in a value, which may be a constant built of others. */
export function collectGlobals(value: Value, found: GlobalCollector, seen?: Set<Constant>): void {
  const { kind } = value;
  if (kind === 'variable' || kind === 'function' || kind === 'alias') found.add(value);
  if (kind !== 'composite' && kind !== 'expression') return;
  const parts = kind === 'composite' ? nestedConstants(value) : value.operands;
  if (parts.every(isNumber) || seen?.has(value)) return;
  // Parts may be shared, so that following each path would take for ever.
  const visited = (seen ?? new Set<Constant>()).add(value);
  for (const part of parts) collectGlobals(part, found, visited);
}

export function globalsIn(value: Value): GlobalValue[] {
  const found = new Set<GlobalValue>();
  collectGlobals(value, found);
  return [...found];
}

/** The variables whose addresses a constant holds. */
export function variablesIn(constant: Constant): GlobalVariable[] {
  return globalsIn(constant).flatMap((global) => {
    if (global.kind === 'alias') return variablesIn(global.aliasee);
    return global.kind === 'variable' ? [global] : [];
  });
}

/** The globals whose address the code can come by, other than to call them. */
export function addressedGlobals(module: Module): Set<GlobalValue> {
  const addressed = new Set<GlobalValue>(
    module.variables.filter((variable) => variable.initializer && !variable.isModuleLocal),
  );
  const seen = new Set<Constant>();
  for (const fn of module.functions) {
    forEachInstruction(fn, (instruction) => {
      const { operands } = instruction;
      const count = operands.length - (calledFunction(instruction) ? 1 : 0);
      for (let index = 0; index < count; index++) {
        if (operands[index].kind !== 'instruction') collectGlobals(operands[index], addressed, seen);
      }
    });
  }
  for (const alias of module.aliases) collectGlobals(alias.aliasee, addressed, seen);
  for (const global of addressed) {
    if (global.kind === 'variable' && global.initializer) collectGlobals(global.initializer, addressed, seen);
  }
  return addressed;
}
