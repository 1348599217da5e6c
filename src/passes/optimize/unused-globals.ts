// Removes the functions, variables and aliases that nothing needs.
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { nestedConstants } from '../../ir/packed-array.ts';
import type { Value } from '../../ir/value.ts';

const DISCARDABLE: ReadonlySet<string> = new Set([
  'private',
  'internal',
  'linkonce',
  'linkonce_odr',
  'available_externally',
]);

/** A kernel, or a definition that another module may link to. */
export function isExported(global: GlobalValue): boolean {
  if (global.kind === 'function' && global.isDeclaration) return false;
  if (global.kind === 'variable' && !global.initializer) return false;
  return (global.kind === 'function' && global.isKernel) || !DISCARDABLE.has(global.linkage);
}

/** Keeps the roots and all that they refer to. Metadata keeps nothing alive. */
export function removeUnusedGlobals(
  module: Module,
  isRoot: (global: GlobalValue) => boolean = isExported,
  readBody?: (fn: IrFunction) => void,
): void {
  const used = new Set<Value>([...module.variables, ...module.aliases, ...module.functions].filter(isRoot));
  const use = (values: readonly Value[]): void => {
    for (const value of values) {
      const { kind } = value;
      if (kind !== 'instruction' && kind !== 'int' && kind !== 'float' && kind !== 'argument') used.add(value);
    }
  };
  // The loop also meets what it adds.
  for (const value of used) {
    if (value.kind === 'function') {
      if (value.isBodyAway) readBody?.(value);
      for (const block of value.blocks) for (const { operands } of block.instructions) use(operands);
    } else if (value.kind === 'variable' && value.initializer) use([value.initializer]);
    else if (value.kind === 'alias') use([value.aliasee]);
    else if (value.kind === 'composite') use(nestedConstants(value));
    else if (value.kind === 'expression') use(value.operands);
  }
  module.variables = module.variables.filter((variable) => used.has(variable));
  module.aliases = module.aliases.filter((alias) => used.has(alias));
  module.functions = module.functions.filter((fn) => used.has(fn));
}
