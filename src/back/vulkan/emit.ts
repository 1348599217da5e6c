// The last step of the Vulkan back end: functions, entry points and the reflection that the module carries.

import type { IrFunction } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import type { PassOptions, Writer } from '../../pipeline/pass.ts';
import { embeddedReflection, reflectionJson } from '../../shader/abi/reflection.ts';
import type { Kernel, ShaderModule } from '../../shader/shader-module.ts';
import { structurize } from '../../shader/structure/structurize.ts';
import { Section } from '../../spirv/builder.ts';
import { ExecutionMode, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import { EMBEDDED_REFLECTION_PREFIX } from '../../target/reflection.ts';
import { describerFor } from '../spirv/debug/module.ts';
import { markBranches } from './branch-marks.ts';
import { VulkanFunctionEmitter } from './emit-function.ts';
import { VulkanModuleEmitter } from './emit-module.ts';
import { requestFloatModes, requestReconvergence } from './execution-modes.ts';

/** Well within the 65,535 words of an instruction. */
const STRING_CHUNK = 60_000;

type Mentions = Pick<VulkanFunctionEmitter, 'variables' | 'callees'>;

function embedReflection({ builder, program }: VulkanModuleEmitter): void {
  const json = reflectionJson(embeddedReflection(program));
  for (let start = 0; start < json.length; start += STRING_CHUNK) {
    const chunk = EMBEDDED_REFLECTION_PREFIX + json.slice(start, start + STRING_CHUNK);
    builder.section(Section.Sources).effectList(Op.String, [builder.newId(), chunk]);
  }
}

function emitEntryPoint(emitter: VulkanModuleEmitter, kernel: Kernel, bodies: ReadonlyMap<IrFunction, Mentions>): void {
  const { builder, program } = emitter;
  const { fn, workGroupSize, localBytes, isShader } = kernel;
  const exceeded = program.environment.exceededLimit({ workGroupSize, localBytes });
  if (exceeded) unsupported(exceeded);
  if (isShader !== program.kernels[0].isShader) unsupported('one Vulkan module cannot hold both shaders and kernels');
  const id = emitter.functionId(fn);
  const reached = new Set([fn]);
  for (const caller of reached) for (const callee of bodies.get(caller)?.callees ?? []) reached.add(callee);
  builder.entryPoint(
    ExecutionModel.GLCompute,
    id,
    fn.name,
    [...reached].flatMap((each) => [...(bodies.get(each)?.variables ?? [])]),
  );
  if (isShader && workGroupSize) builder.executionMode(id, ExecutionMode.LocalSize, ...workGroupSize);
  requestReconvergence(emitter, fn);
  if (isShader) return;
  emitter.workGroupSizeId();
  emitter.storageImages.noteKernel(bodies.get(fn)?.variables ?? []);
  requestFloatModes(emitter, fn);
}

export class VulkanWriter implements Writer<Uint8Array> {
  private readonly emitter: VulkanModuleEmitter;
  private readonly bodies = new Map<IrFunction, Mentions>();

  constructor(program: ShaderModule, options: PassOptions) {
    this.emitter = new VulkanModuleEmitter(program);
    // Vulkan 1.2's own version, in which all that we use is core.
    this.emitter.needs.requireVersion(Math.min(Version.V1_5, program.environment.version), 'a Vulkan kernel');
    this.emitter.debug = this.emitter.attempt(undefined, () => describerFor(this.emitter, options, true));
  }

  writeKernel(kernel: IrFunction): void {
    this.writeFunction(kernel);
  }

  private writeFunction(fn: IrFunction): void {
    const { emitter } = this;
    const { module, program } = emitter;
    emitter.attempt(fn, () => {
      if (emitter.debug) markBranches(module, fn);
      const debug = emitter.debug?.describeBody(fn);
      const statements = structurize(module, fn, program.environment);
      const body = new VulkanFunctionEmitter(emitter, fn, program.kernelOf(fn)?.orderedStorage ?? 0);
      body.debug = debug;
      body.emitBody(statements);
      this.bodies.set(fn, { variables: body.variables, callees: body.callees });
    });
  }

  finish(): Uint8Array {
    const { emitter } = this;
    const { kernels } = emitter.program;
    // The loop also meets the bodies that it adds.
    for (const { callees } of this.bodies.values())
      for (const fn of callees) if (!this.bodies.has(fn)) this.writeFunction(fn);
    if (emitter.module.problems.length > 0) return new Uint8Array();
    for (const kernel of kernels) emitter.attempt(kernel.fn, () => emitEntryPoint(emitter, kernel, this.bodies));
    emitter.storageImages.decorate(emitter.builder);
    if (!kernels[0].isShader) embedReflection(emitter);
    emitter.debug?.finish((variable) => emitter.declaredId(variable));
    return emitter.builder.finish();
  }
}
