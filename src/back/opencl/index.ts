// The OpenCL back end: from any IR to a Kernel module. Unless asked, it leaves optimizing to the driver.

import { IMPORT_PASSES } from '../../front/import/index.ts';
import { wrapCalledKernels } from '../../passes/called-kernels.ts';
import { lowerIntrinsics } from '../../passes/intrinsics/index.ts';
import { legalizeTypes, removeFreezes, resolveAliases } from '../../passes/legalize/index.ts';
import { legalityRules } from '../../passes/legalize/rules.ts';
import { makeValues, SHARED_OPTIMIZATIONS, shortenDivisions } from '../../passes/optimize/optimizer.ts';
import { propagateTraps } from '../../passes/traps.ts';
import type { BackEnd } from '../../pipeline/pass.ts';
import { extendSpinLocks } from '../../shader/warps/spin-locks.ts';
import { branchOnChosenImages } from './prepare/chosen-images.ts';
import {
  checkKernelModule,
  importAnnotations,
  importLinkerLists,
  importVendorHints,
  keepSharedAtomics,
  matchCalls,
  moveReadOnlyGlobals,
  regularizeControl,
  splitLongConstants,
  writeAddressesLate,
} from './prepare/index.ts';
import { disguiseNegations } from './prepare/negations.ts';
import { placePrintfStrings } from './prepare/printf.ts';
import { limitSynchronization } from './prepare/synchronization.ts';
import { inlineGroupFunctions, lowerOpenClWarps } from './prepare/warps.ts';
import { needsWholeSurvey } from './survey.ts';
import { environmentForTriple } from './triple.ts';
import { OpenClWriter } from './writer.ts';

export const OPENCL: BackEnd = {
  passes: [
    ...IMPORT_PASSES,
    checkKernelModule,
    importLinkerLists,
    // Lowering intrinsics drops the annotation calls.
    importAnnotations,
    importVendorHints,
    placePrintfStrings,
    branchOnChosenImages,
    // These two make and change atomic instructions, which are lowered with the intrinsics.
    writeAddressesLate,
    keepSharedAtomics,
    resolveAliases,
    wrapCalledKernels,
    propagateTraps,
    lowerIntrinsics(),
    inlineGroupFunctions,
    extendSpinLocks,
    lowerOpenClWarps,
    // Only if asked. The two before look for the branches that the source has.
    makeValues,
    ...SHARED_OPTIMIZATIONS,
    shortenDivisions,
    limitSynchronization,
    // Emulated warps bring barriers of their own.
    disguiseNegations,
    // Converting an argument may put a boolean in memory, so this comes before types are legalized.
    matchCalls,
    removeFreezes,
    legalizeTypes(legalityRules),
    // Only now is every address in a body an instruction, and every variable of its final type.
    moveReadOnlyGlobals,
    splitLongConstants,
    regularizeControl,
  ],
  addedFunctions: 'first',
  survivesRefusals: true,
  environmentFor: environmentForTriple,
  writerNeedsWholeModule: needsWholeSurvey,
  startWriting: (compilation) => new OpenClWriter(compilation),
};
