// Kernels as entry points, and what the module says of its source. Requires the functions to be emitted.

import { structOfArgument } from '../../front/argument-structs.ts';
import { metadataInt } from '../../ir/annotation.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace } from '../../ir/type.ts';
import { Section } from '../../spirv/builder.ts';
import { Capability, ExecutionMode, ExecutionModel, Op, SourceLanguage } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { ELEMENT_TYPE_ATTRIBUTE, ELEMENT_TYPE_LIST } from '../../target/declared-arguments.ts';
import { MAX_ITEMS_PREFIX } from '../../target/reflection.ts';
import { structString } from '../../target/struct-layout.ts';
import type { FunctionFacts, OpenClModuleEmitter } from './emit-module.ts';
import { emitExecutionModes, executionModesOf, type Mode, statedModes } from './execution-modes.ts';

/** What llc and SYCL compilers state for IR that did not come from OpenCL C. */
const OPENCL_CPP = [SourceLanguage.OpenCL_CPP, 100_000] as const;

function statedSource({ namedMetadata }: Module): readonly [SourceLanguage, number] {
  const numbers = (name: string): (number | undefined)[] =>
    namedMetadata.get(name)?.[0]?.operands.map(metadataInt) ?? [];
  const [language, version = 0] = numbers('spirv.Source');
  if (language && language in SourceLanguage) return [language, version];
  const [major, minor = 0] = numbers('opencl.ocl.version');
  return major ? [SourceLanguage.OpenCL_C, major * 100_000 + minor * 1000] : OPENCL_CPP;
}

export function emitSource({ module, builder, facts }: OpenClModuleEmitter): void {
  // Intel's driver picks its library by the language, and for OpenCL C links none that has generic atomics.
  const needsCpp = [...facts.values()].some(({ hasGenericAtomics }) => hasGenericAtomics);
  const [language, version] = needsCpp ? OPENCL_CPP : statedSource(module);
  const file = module.functions.find((fn) => fn.location)?.location?.file;
  builder.source(language, version, file === undefined ? undefined : builder.string(file));
  const extensions = module.namedMetadata.get('opencl.used.extensions')?.flatMap(({ operands }) => operands);
  for (const name of new Set(extensions)) {
    if (typeof name === 'string') builder.section(Section.Sources).effectList(Op.SourceExtension, [name]);
  }
}

/** The Khronos translator's way to keep what `clGetKernelArgInfo` reports, which drivers and reflection read. */
function emitArgumentInfo({ builder, module }: OpenClModuleEmitter, kernel: IrFunction): void {
  for (const kind of ['kernel_arg_type', 'kernel_arg_type_qual']) {
    const texts = kernel.metadata.get(kind)?.operands.filter((text) => typeof text === 'string') ?? [];
    if (texts.length !== kernel.arguments.length || texts.every((text) => text === '')) continue;
    builder.string(`${kind}.${kernel.name}.${texts.join()},`);
  }
  for (const argument of kernel.arguments) {
    const struct = structOfArgument(argument, module.layout);
    if (struct) builder.string(structString(kernel.name, argument.id, struct));
  }
  const hints = kernel.arguments.map(({ attributes }) => attributes.get(ELEMENT_TYPE_ATTRIBUTE) ?? '');
  if (hints.some(Boolean)) builder.string(`${ELEMENT_TYPE_LIST}.${kernel.name}.${hints.join()},`);
}

function checkLimits(
  { environment, module }: OpenClModuleEmitter,
  modes: Mode[],
  reached: readonly GlobalValue[],
): void {
  const size = modes.find(({ mode }) => mode === ExecutionMode.LocalSize)?.parameters;
  let localBytes = 0;
  for (const global of reached) {
    if (global.kind !== 'variable' || global.type.addressSpace !== AddressSpace.Local) continue;
    localBytes += module.layout.sizeOf(global.valueType);
  }
  const workGroupSize = size && ([Number(size[0]), Number(size[1]), Number(size[2])] as const);
  const excess = environment.exceededLimit({ workGroupSize, localBytes });
  if (excess) unsupported(excess);
}

/** Of a kernel with all that it reaches. */
function sumOfFacts(
  { facts }: OpenClModuleEmitter,
  reached: readonly GlobalValue[],
): Omit<FunctionFacts, 'hasGenericAtomics'> {
  const sum = { builtIns: [] as Id[], multiplies: false, adds: false };
  for (const global of reached) {
    const own = global.kind === 'function' ? facts.get(global) : undefined;
    if (!own) continue;
    sum.builtIns.push(...own.builtIns);
    sum.multiplies ||= own.multiplies;
    sum.adds ||= own.adds;
  }
  return sum;
}

function emitEntryPoint(emitter: OpenClModuleEmitter, kernel: IrFunction, stated: readonly Mode[]): void {
  const reached = emitter.references.reachedFrom(kernel);
  const { builtIns: variables, multiplies, adds } = sumOfFacts(emitter, reached);
  for (const global of reached) {
    const variable = global.kind === 'variable' && emitter.variableIds.get(global);
    if (variable) variables.push(variable);
  }
  emitter.builder.entryPoint(ExecutionModel.Kernel, emitter.functionId(kernel), kernel.name, variables);
  const modes = stated.concat(executionModesOf(emitter, kernel));
  // OpenCL may fuse a multiplication with an addition unless it is told not to; LLVM only where a flag allows it.
  if (multiplies && adds && !modes.some(({ mode }) => mode === ExecutionMode.FPFastMathDefault)) {
    modes.push({ mode: ExecutionMode.ContractionOff, parameters: [] });
  }
  if (emitter.needs.has(Capability.PoisonFreezeKHR))
    modes.push({ mode: ExecutionMode.ArithmeticPoisonKHR, parameters: [] });
  checkLimits(emitter, modes, reached);
  emitExecutionModes(emitter, kernel, modes);
  emitArgumentInfo(emitter, kernel);
  const { maxWorkGroupItems } = kernel.requires;
  if (maxWorkGroupItems) emitter.builder.string(`${MAX_ITEMS_PREFIX}${maxWorkGroupItems}:${kernel.name}`);
}

export function emitEntryPoints(emitter: OpenClModuleEmitter): void {
  const kernels = emitter.module.definitions.filter((fn) => fn.isKernel);
  const stated = statedModes(emitter.module);
  for (const kernel of kernels)
    emitter.attempt(kernel, () => emitEntryPoint(emitter, kernel, stated.get(kernel) ?? []));
  if (kernels.length > 0) return;
  emitter.attempt(undefined, () => emitter.needs.requireCapability(Capability.Linkage, 'a module without kernels'));
}
