// The passes for CUDA and HIP, and for the other front ends that emit NVIDIA's IR.

import { metadataNode } from '../../ir/annotation.ts';
import type { Module } from '../../ir/module.ts';
import { modulePass } from '../../pipeline/pass.ts';
import { dialectOf, isOffload } from '../dialect.ts';
import { passDynamicSharedMemory } from './dynamic-shared.ts';
import { noteElementTypes } from './element-types.ts';
import * as nvptx from './index.ts';
import * as panics from './panics.ts';
import { hasTextures, importTextures } from './textures.ts';
import * as warps from './warps.ts';

/** Drivers pick their library by the source's version, and OpenCL 1's has no builtins for generic pointers. */
function declareOpenCl2({ namedMetadata, constants }: Module): void {
  namedMetadata.set('opencl.ocl.version', [metadataNode([constants.i32(2), constants.i32(0)])]);
}

export const trapAtPanics = modulePass({
  name: 'trap-at-panics',
  requires: ['identify-front-end'],
  guarantees: 'A panic that no run-time library could report is a trap.',
  applies: ({ module }) => isOffload(module),
  run: ({ module }) => panics.trapAtPanics(module),
});

export const importNvptx = modulePass({
  name: 'import-nvptx',
  requires: ['trap-at-panics'],
  guarantees: "Kernels, address spaces and the triple are SPIR's, not NVIDIA's.",
  applies: ({ module }) => dialectOf(module) === 'nvptx',
  run: ({ module, environment }) => nvptx.importNvptx(module, environment),
});

export const importOffload = modulePass({
  name: 'import-offload',
  requires: ['import-nvptx'],
  guarantees:
    'Pointer arguments have the element types of their source, texture objects are images, and shared memory that is sized at launch is a last argument of the kernel.',
  applies: ({ module }) => isOffload(module),
  run({ module }) {
    for (const fn of module.functions) noteElementTypes(fn);
    if (hasTextures(module)) importTextures(module);
    passDynamicSharedMemory(module);
    declareOpenCl2(module);
  },
});

export const requireWarpSize = modulePass({
  name: 'require-warp-size',
  requires: ['import-builtins', 'import-requirements'],
  guarantees:
    'A kernel that reaches a warp operation or register requires sub-groups of 32, and one with barriers that they wait for no thread that has left.',
  applies: ({ module }) => dialectOf(module) === 'nvptx',
  run: ({ module }) => warps.requireWarpSize(module),
});
