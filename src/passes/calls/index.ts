// The calls of C and C++ that a target without a call stack cannot make.
import { type Compilation, modulePass } from '../../pipeline/pass.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import * as pointers from './function-pointers.ts';
import * as recursion from './recursion.ts';
import * as variadics from './variadics.ts';

function hasCallStack({ environment }: Compilation): boolean {
  return environment.allowsCapability(Capability.FunctionPointersINTEL);
}

export const lowerVariadics = modulePass({
  name: 'lower-variadics',
  requires: ['identify-front-end'],
  guarantees: 'A function that reads variable arguments has a pointer to them as its last parameter.',
  applies: ({ module }) => variadics.hasVariadics(module),
  run: ({ module }) => variadics.lowerVariadics(module),
});

export const lowerFunctionPointers = modulePass({
  name: 'lower-function-pointers',
  requires: ['import-nvptx'],
  guarantees: "Without a call stack, a function's address is a number, and a call through one is a switch.",
  applies: (compilation) => !hasCallStack(compilation) && pointers.takesFunctionAddresses(compilation.module),
  run: ({ module }) => pointers.lowerFunctionPointers(module),
});

export const boundRecursion = modulePass({
  name: 'bound-recursion',
  requires: ['lower-function-pointers', 'import-builtins'],
  guarantees: 'Without a call stack, functions that call one another are one loop with a stack of its own.',
  applies: (compilation) => !hasCallStack(compilation) && recursion.recursiveGroups(compilation.module).length > 0,
  run: ({ module, options }) => recursion.boundRecursion(module, options.recursionDepth),
});
