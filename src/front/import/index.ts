// Brings what a front end wrote into the one form that back ends know.
// Requires a verified module with its blocks ordered. Afterwards no builtin call or builtin global is left, images,
// samplers and their kin have target types, decorations are in their fields, and address spaces are SPIR's.
import { metadataNode } from '../../ir/annotation.ts';
import type { Module } from '../../ir/module.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { cLibraryLowering } from '../cuda/c-library.ts';
import { passDynamicSharedMemory } from '../cuda/dynamic-shared.ts';
import { noteElementTypes } from '../cuda/element-types.ts';
import { importNvptx, isNvptx, nvptxLowering } from '../cuda/index.ts';
import { trapAtPanics } from '../cuda/panics.ts';
import { requireWarpSize } from '../cuda/warps.ts';
import { BuiltinTypes } from './builtin-types.ts';
import { callLowering, findCallees } from './callees.ts';
import { complexLowering } from './complex.ts';
import { importFunctionDecorations, importVariableDecorations } from './decorations.ts';
import { noteDoubts } from './doubts.ts';
import { narrowGenericPointers } from './generic-pointers.ts';
import { recoverOpaqueTypes } from './opaque-types.ts';
import { importRequirements } from './requirements.ts';
import { spvIntrinsicLowering } from './spv-intrinsics.ts';
import { lowerBuiltInVariables } from './work-items.ts';

const DEVICE_ARCHITECTURES = /^(spir|spir64|spirv(32|64)?(v?1\.\d)?|nvptx|nvptx64|unknown|)$/;

function refuseHostIr({ triple, file }: Module): void {
  if (DEVICE_ARCHITECTURES.test(triple.split('-')[0])) return;
  refuse(`the IR is for '${triple}', not for a GPU that SPIR-V describes; make it with --target=spir64`, { file });
}

/** clang marks each HIP translation unit with this variable. */
function isHip(module: Module): boolean {
  return module.variables.some(({ name }) => name.startsWith('__hip_cuid_'));
}

function isShader({ triple, functions }: Module): boolean {
  return triple.includes('vulkan') || functions.some(({ attributes }) => attributes.has('hlsl.shader'));
}

/** Drivers pick their library by the source's version, and OpenCL 1's has no builtins for generic pointers. */
function declareOpenCl2({ namedMetadata, constants }: Module): void {
  namedMetadata.set('opencl.ocl.version', [metadataNode([constants.i32(2), constants.i32(0)])]);
}

export function importModule(module: Module, environment: TargetEnvironment): void {
  refuseHostIr(module);
  const fromNvptx = isNvptx(module);
  const isOffload = fromNvptx || isHip(module);
  if (isOffload) trapAtPanics(module);
  if (fromNvptx) importNvptx(module, environment);
  if (isOffload) {
    module.eachFunction(noteElementTypes);
    passDynamicSharedMemory(module);
    declareOpenCl2(module);
  }
  importVariableDecorations(module);
  const intrinsics = fromNvptx ? nvptxLowering : isShader(module) ? undefined : spvIntrinsicLowering;
  const callees = findCallees(
    module,
    (fn, name) => intrinsics?.(name) ?? complexLowering(name) ?? (isOffload ? cLibraryLowering(fn) : undefined),
  );
  recoverOpaqueTypes(module, callees);
  noteDoubts(module);
  lowerBuiltInVariables(module);
  const known = new BuiltinTypes(environment, module.layout.pointerBits());
  module.eachFunction((fn) => importFunctionDecorations(module, fn));
  module.eachFunction(callLowering(module, known, callees));
  module.eachFunction(importRequirements);
  if (fromNvptx) requireWarpSize(module);
  // Vulkan has an inference of its own.
  const lacksGeneric = environment.api !== 'vulkan' && !environment.allowsCapability(Capability.GenericPointer);
  if (isOffload || lacksGeneric) narrowGenericPointers(module);
}
