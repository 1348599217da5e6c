// Brings what a front end wrote into the one form that back ends know.
// Requires a verified module with its blocks ordered. Afterwards no builtin call or builtin global is left, images,
// samplers and their kin have target types, decorations are in their fields, and address spaces are SPIR's.
import type { Module } from '../../ir/module.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { findCallees, lowerCalls } from './callees.ts';
import { importDecorations } from './decorations.ts';
import { recoverOpaqueTypes } from './opaque-types.ts';
import { lowerBuiltInVariables } from './work-items.ts';

export function importModule(module: Module, environment: TargetEnvironment): void {
  importDecorations(module);
  const callees = findCallees(module);
  recoverOpaqueTypes(module, callees);
  lowerBuiltInVariables(module);
  lowerCalls(module, environment, callees);
}
