// `volute llvm-spirv`, from LLVM IR to SPIR-V.
import { metadataNode } from '../../ir/annotation.ts';
import type { Module } from '../../ir/module.ts';
import { Flag, isFloatBinary } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { promoteAllocas } from '../../passes/optimize/promote.ts';
import { ExecutionMode } from '../../spirv/enums.generated.ts';
import { compileFile } from '../compile-file.ts';
import { readTargetFlags } from '../target-flags.ts';
import { itemsForWriting } from './extensions.ts';
import { choiceOf, highestVersion, type TranslatorFlags } from './flags.ts';

/** Khronos has published only the first two. Each of the others is the translator's variant of one, and gets that one. */
const DEBUG_VERSIONS = ['ocl-100', 'nonsemantic-shader-100', 'legacy', 'nonsemantic-shader-200'] as const;

function forbidContraction({ definitions, namedMetadata, constants }: Module): void {
  const modes = definitions
    .filter((fn) => fn.isKernel)
    .map((kernel) => metadataNode([kernel, constants.i32(ExecutionMode.ContractionOff)]));
  namedMetadata.set('spirv.ExecutionMode', [...(namedMetadata.get('spirv.ExecutionMode') ?? []), ...modes]);
}

function allowContraction({ definitions }: Module): void {
  for (const fn of definitions) {
    forEachInstruction(fn, (instruction) => {
      if (isFloatBinary(instruction.op)) instruction.flags |= Flag.AllowContract;
    });
  }
}

export async function translate(path: string, bytes: Uint8Array, flags: TranslatorFlags): Promise<Uint8Array> {
  const version = highestVersion(flags);
  const keepsAuxData = flags['spirv-preserve-auxdata'];
  const extensions = [...itemsForWriting(flags['spirv-ext']), ...(keepsAuxData ? ['+SPV_KHR_non_semantic_info'] : [])];
  const contraction = choiceOf(flags, 'spirv-fp-contract', ['on', 'off', 'fast']);
  const format = choiceOf(flags, 'spirv-debug-info-version', DEBUG_VERSIONS);
  const edit = (module: Module): Module => {
    if (flags['spirv-mem2reg']) for (const fn of module.definitions) promoteAllocas(module, fn);
    if (contraction === 'off') forbidContraction(module);
    if (contraction === 'fast') allowContraction(module);
    return module;
  };
  return compileFile(path, bytes, {
    ...(await readTargetFlags({ target: version && `spv${version}`, 'spirv-ext': extensions })),
    allowUnknownIntrinsics: flags['spirv-allow-unknown-intrinsics']?.split(','),
    keepsAuxData,
    debugInfo: format.startsWith('nonsemantic') ? 'nonsemantic-shader-100' : 'ocl-100',
    extraDebugOperations: flags['spirv-allow-extra-diexpressions'] || format === 'nonsemantic-shader-200',
    // Without an edit, kernels are read and written a few at a time.
    edit: flags['spirv-mem2reg'] || contraction !== 'on' ? edit : undefined,
  });
}
