// Every operation that has a custom form, by name.

import { OpDefinition, type OpFamily } from '../ir/definition.ts';
import { Operation } from '../ir/operation.ts';
import { arithmeticFamilies } from './arithmetic.ts';
import { castFamilies } from './casts.ts';
import { compositeFamilies } from './composite.ts';
import { constantFamilies } from './constants.ts';
import { controlFlowFamilies } from './control-flow.ts';
import { extendedFamilies } from './extended.ts';
import { graphFamilies } from './graphs.ts';
import { groupFamilies } from './groups.ts';
import { hostFamilies } from './hosts.ts';
import { imageFamilies } from './images.ts';
import { legacyFamilies } from './legacy.ts';
import { cooperativeFamilies, matrixFamilies } from './matrices.ts';
import { memoryFamilies } from './memory.ts';
import { structureFamilies } from './structure.ts';

/** Filled on first use, and never changed after. */
const DEFINITIONS = /* @__PURE__ */ new Map<string, OpDefinition>();

function define(prefix: string, tables: readonly (() => OpFamily[])[]): void {
  for (const family of tables.flatMap((table) => table())) {
    const definition = new OpDefinition(family);
    for (const name of family.names.split(' ')) DEFINITIONS.set(prefix + name, definition);
  }
}

export function allDefinitions(): ReadonlyMap<string, OpDefinition> {
  if (DEFINITIONS.size === 0) {
    define('spirv.', [structureFamilies, constantFamilies, controlFlowFamilies, memoryFamilies, arithmeticFamilies]);
    define('spirv.', [castFamilies, compositeFamilies, matrixFamilies, cooperativeFamilies]);
    define('spirv.', [groupFamilies, imageFamilies, graphFamilies, extendedFamilies]);
    define('', [hostFamilies, legacyFamilies]);
  }
  return DEFINITIONS;
}

export function definitionOf(name: string): OpDefinition | undefined {
  return allDefinitions().get(name);
}

export function createOperation(name: string, offset: number): Operation {
  return new Operation(name, definitionOf(name), offset);
}
