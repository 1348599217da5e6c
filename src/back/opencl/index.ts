// The OpenCL back end: from imported IR to a Kernel module.
import type { IrFunction, Module } from '../../ir/module.ts';
import { lowerIntrinsics } from '../../passes/intrinsics/index.ts';
import { legalityRules, legalizeModule } from '../../passes/legalize/index.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { emitFunction } from './emit-function.ts';
import { OpenClModuleEmitter } from './emit-module.ts';
import { emitEntryPoints, emitSource } from './entry-points.ts';
import { endBlocksAtAborts } from './prepare/aborts.ts';
import { importAnnotationCalls, importCacheControls } from './prepare/annotations.ts';
import { matchCallSignatures, wrapCalledKernels } from './prepare/calls.ts';
import { lowerOversizedChoices } from './prepare/choices.ts';
import { writeAddressesLate } from './prepare/late-addresses.ts';
import { importLinkerLists } from './prepare/linker-lists.ts';
import { splitLongConstants } from './prepare/long-constants.ts';
import { keepSharedAtomics, moveReadOnlyGlobals } from './prepare/private-globals.ts';
import { importVendorHints } from './prepare/vendor-hints.ts';
import { lowerOpenClWarps } from './prepare/warps.ts';
import { refuseRecursion, refuseUnsupported } from './refusals.ts';
import { Survey } from './survey.ts';
import { environmentForTriple } from './triple.ts';

export interface OpenClOptions {
  /** Unknown intrinsics, or those with one of these prefixes, become imports. */
  readonly allowUnknownIntrinsics?: boolean | string[];
}

function regularize(module: Module, environment: TargetEnvironment): void {
  matchCallSignatures(module);
  // Converting an argument may put a boolean in memory.
  legalizeModule(module, legalityRules(environment));
  lowerOversizedChoices(module);
  endBlocksAtAborts(module);
  wrapCalledKernels(module);
}

/** The result means nothing if `module.problems` has any afterwards. */
export function compileOpenCl(module: Module, target: TargetEnvironment, options: OpenClOptions = {}): Uint8Array {
  const environment = environmentForTriple(module, target);
  refuseUnsupported(module);
  importLinkerLists(module);
  importAnnotationCalls(module);
  if (environment.allowsCapability(Capability.CacheControlsINTEL)) importCacheControls(module);
  importVendorHints(module, environment);
  writeAddressesLate(module);
  keepSharedAtomics(module);
  lowerIntrinsics(module, environment, { allowUnknown: options.allowUnknownIntrinsics });
  lowerOpenClWarps(module, environment);
  legalizeModule(module, legalityRules(environment));
  moveReadOnlyGlobals(module);
  splitLongConstants(module);
  let survey = new Survey(module);
  if (survey.isIrregular) {
    regularize(module, environment);
    survey = new Survey(module);
  }

  const emitter = new OpenClModuleEmitter(module, environment, survey);
  const emit = (fn: IrFunction): void => emitter.attempt(fn, () => emitFunction(emitter, fn));
  const others = module.functions.filter((fn) => !fn.deferral);
  emitter.declareVariables();
  module.deferral?.finish((kernels) => {
    survey.settleKernels();
    for (const kernel of kernels) {
      emit(kernel);
      survey.pointees.forget(kernel);
    }
  });
  for (const fn of others) if (!fn.isDeclaration || emitter.references.isUsed(fn)) emit(fn);
  refuseRecursion(emitter);
  emitEntryPoints(emitter);
  emitSource(emitter);
  return module.problems.length > 0 ? new Uint8Array() : emitter.builder.finish();
}
