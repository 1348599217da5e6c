// The passes that only the OpenCL back end has.

import { matchCallSignatures } from '../../../passes/calls/mismatched-calls.ts';
import { modulePass, type Pass } from '../../../pipeline/pass.ts';
import { Capability } from '../../../spirv/enums.generated.ts';
import { refuseUnsupported } from '../refusals.ts';
import { endBlocksAtAborts } from './aborts.ts';
import { hasAnnotationCalls, importAnnotationCalls, importCacheControls } from './annotations.ts';
import { lowerOversizedChoices } from './choices.ts';
import * as addresses from './late-addresses.ts';
import * as lists from './linker-lists.ts';
import * as constants from './long-constants.ts';
import * as privateGlobals from './private-globals.ts';
import { vendorHintImport } from './vendor-hints.ts';

export const checkKernelModule: Pass = {
  name: 'check-kernel-module',
  requires: ['identify-front-end'],
  guarantees: 'Pointers have 32 or 64 bits, and there is no module-level assembly.',
  start: ({ module }) => void refuseUnsupported(module),
};

export const importLinkerLists = modulePass({
  name: 'import-linker-lists',
  requires: ['import-builtins'],
  guarantees: 'The llvm.* lists are gone: annotations are decorations, and destructors are a kernel.',
  applies: ({ module }) => lists.hasLinkerLists(module),
  run: ({ module }) => lists.importLinkerLists(module),
});

export const importAnnotations: Pass = {
  name: 'import-annotations',
  requires: ['import-linker-lists'],
  guarantees: 'What annotation intrinsics and cache-control metadata say of a pointer is a decoration of it.',
  start({ module, environment }) {
    const hasCalls = hasAnnotationCalls(module);
    const controlsCaches = environment.allowsCapability(Capability.CacheControlsINTEL);
    return (fn) => {
      if (hasCalls) importAnnotationCalls(fn);
      if (controlsCaches) importCacheControls(module, fn);
    };
  },
};

export const importVendorHints: Pass = {
  name: 'import-vendor-hints',
  requires: ['import-builtins'],
  guarantees: "Vendors' attributes and function metadata are decorations.",
  seesDeclarations: true,
  start: ({ module, environment }) => vendorHintImport(module, environment),
};

export const writeAddressesLate = modulePass({
  name: 'write-addresses-late',
  requires: ['import-linker-lists'],
  guarantees: 'An address that cannot stand in an initializer is stored when a kernel starts.',
  applies: ({ module }) => addresses.hasAddressesInInitializers(module),
  run: ({ module }) => addresses.writeAddressesLate(module),
});

export const keepSharedAtomics = modulePass({
  name: 'keep-shared-atomics',
  requires: ['import-builtins'],
  guarantees: 'An atomic instruction that may reach a global in the private space has a generic pointer.',
  applies: ({ module }) => privateGlobals.hasPrivateGlobals(module),
  run: ({ module }) => privateGlobals.keepSharedAtomics(module),
});

export const matchCalls: Pass = {
  name: 'match-calls',
  requires: ['wrap-called-kernels', 'resolve-aliases'],
  guarantees: 'A call of a known function has the signature of that function, if the two pass the same data.',
  start:
    ({ module }) =>
    (fn) =>
      matchCallSignatures(module, fn),
};

export const moveReadOnlyGlobals = modulePass({
  name: 'move-read-only-globals',
  requires: ['legalize-types'],
  guarantees: 'A global in the private space that is only read is in the constant space.',
  applies: ({ module }) => privateGlobals.hasPrivateGlobals(module),
  run: ({ module }) => privateGlobals.moveReadOnlyGlobals(module),
});

export const splitLongConstants = modulePass({
  name: 'split-long-constants',
  requires: ['legalize-types'],
  guarantees: 'Each part of an initializer fits one SPIR-V instruction.',
  applies: ({ module }) => constants.hasLongConstants(module),
  run: ({ module }) => constants.splitLongConstants(module),
});

export const regularizeControl: Pass = {
  name: 'regularize-control',
  requires: ['legalize-types'],
  guarantees: 'No select chooses an opaque object, each switch fits one instruction, and an abort ends its block.',
  start:
    ({ module }) =>
    (fn) => {
      lowerOversizedChoices(module, fn);
      endBlocksAtAborts(module, fn);
    },
};
