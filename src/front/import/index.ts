// The passes that bring what a front end wrote into the one form that back ends know. Every back end starts with them.
import type { Module } from '../../ir/module.ts';
import { boundRecursion, lowerFunctionPointers, lowerVariadics } from '../../passes/calls/index.ts';
import { gatherConstructors } from '../../passes/constructors.ts';
import { verify } from '../../passes/verify.ts';
import { modulePass, type Pass } from '../../pipeline/pass.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import { cLibraryLowering } from '../cuda/c-library.ts';
import { nvptxLowering } from '../cuda/index.ts';
import { importNvptx, importOffload, requireWarpSize, trapAtPanics } from '../cuda/passes.ts';
import { restoreSharedAddresses } from '../cuda/shared-addresses.ts';
import { dialectOf, identifyFrontEnd, isOffload } from '../dialect.ts';
import { BuiltinTypes } from './builtin-types.ts';
import { type Callees, callLowering, findCallees } from './callees.ts';
import { complexLowering } from './complex.ts';
import { importFunctionDecorations, importVariableDecorations } from './decorations.ts';
import { noteDoubts } from './doubts.ts';
import * as genericPointers from './generic-pointers.ts';
import { hasUntypedOpaqueValues, recoverOpaqueTypes } from './opaque-types.ts';
import { splitPrintfFormats } from './printf-formats.ts';
import * as requirements from './requirements.ts';
import { spvIntrinsicLowering } from './spv-intrinsics.ts';
import { hasBuiltInVariables, lowerBuiltInVariables } from './work-items.ts';

function builtinsOf(module: Module): Callees {
  const dialect = dialectOf(module);
  const intrinsics = dialect === 'nvptx' ? nvptxLowering : dialect === 'shader' ? undefined : spvIntrinsicLowering;
  return findCallees(
    module,
    (fn, name) => intrinsics?.(name) ?? complexLowering(name) ?? (isOffload(module) ? cLibraryLowering(fn) : undefined),
  );
}

const importDecorations: Pass = {
  name: 'import-decorations',
  requires: ['import-offload'],
  guarantees: 'What !spirv.Decorations metadata says is in the decorations of globals, arguments and instructions.',
  seesDeclarations: true,
  start({ module }) {
    importVariableDecorations(module);
    return (fn) => importFunctionDecorations(module, fn);
  },
};

const importBuiltInVariables = modulePass({
  name: 'import-builtin-variables',
  requires: ['import-decorations'],
  guarantees: 'No global stands for a built-in variable: each load from one is a canonical instruction.',
  applies: ({ module }) => hasBuiltInVariables(module),
  run: ({ module }) => lowerBuiltInVariables(module),
});

const importBuiltins: Pass = {
  name: 'import-builtins',
  requires: ['import-builtin-variables'],
  guarantees: 'Each call of a builtin is canonical instructions, and images, samplers and their kin have target types.',
  needsWholeModule: ({ module }) => hasUntypedOpaqueValues(module, builtinsOf(module)),
  start({ module, environment }) {
    const callees = builtinsOf(module);
    if (hasUntypedOpaqueValues(module, callees)) recoverOpaqueTypes(module, callees);
    noteDoubts(module);
    return callLowering(module, new BuiltinTypes(environment, module.layout.pointerBits()), callees);
  },
};

const importRequirements: Pass = {
  name: 'import-requirements',
  requires: ['identify-front-end'],
  guarantees: 'What a kernel requires of a device is in its typed field, not in metadata.',
  start: ({ module }) => void requirements.importRequirements(module),
};

const narrowGenericPointers: Pass = {
  name: 'narrow-generic-pointers',
  requires: ['import-builtins'],
  guarantees: 'Where generic pointers are slow or missing, an access whose address space is known names that space.',
  start({ module, environment }) {
    // A target without addresses infers every pointer's space later anyway.
    const lacksGeneric = environment.runsKernels && !environment.allowsCapability(Capability.GenericPointer);
    return isOffload(module) || lacksGeneric ? (fn) => genericPointers.narrowGenericPointers(module, fn) : undefined;
  },
};

export const IMPORT_PASSES: readonly Pass[] = [
  verify,
  identifyFrontEnd,
  // Panic handlers go first, since they are full of code that could not be imported.
  trapAtPanics,
  lowerVariadics,
  importNvptx,
  // The passes that follow calls must see all that a pointer may lead to.
  lowerFunctionPointers,
  importOffload,
  gatherConstructors,
  // A decoration may be what makes a global a built-in variable.
  importDecorations,
  importBuiltInVariables,
  splitPrintfFormats,
  importBuiltins,
  boundRecursion,
  importRequirements,
  requireWarpSize,
  restoreSharedAddresses,
  narrowGenericPointers,
];
