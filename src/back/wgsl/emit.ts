// The last step of the WGSL back end: functions, entry points and the reflection that the text carries.

import type { IrFunction } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Writer } from '../../pipeline/pass.ts';
import { embeddedReflection, reflectionJson } from '../../shader/abi/reflection.ts';
import type { Kernel, ShaderModule } from '../../shader/shader-module.ts';
import { structurize } from '../../shader/structure/structurize.ts';
import { structurizeUniformly } from '../../shader/warps/prove-uniformity.ts';
import type { Binding, Reflection } from '../../target/reflection.ts';
import { partSpecIds } from '../../target/reflection.ts';
import { KERNEL_HEADING, WGSL_REFLECTION_PREFIX } from '../../target/wgsl-module.ts';
import { FunctionWriter } from './function-writer.ts';
import { workGroupSize } from './inputs.ts';
import { type Feature, ModuleWriter } from './module-writer.ts';
import { writeStatements } from './write-statements.ts';

const DIRECTIVES: Readonly<Record<Feature, string>> = {
  'shader-f16': 'enable f16;',
  subgroups: 'enable subgroups;\ndiagnostic(off, subgroup_uniformity);',
};

function functionText({ owner, fn, parameters, lines }: FunctionWriter): string {
  const { result } = fn.functionType;
  const returned = result.kind === 'void' ? '' : ` -> ${owner.typeName(result)}`;
  const list =
    fn.isKernel && parameters.length > 1
      ? `\n${parameters.map((each) => `  ${each},\n`).join('')}`
      : parameters.join(', ');
  return [`fn ${owner.functionName(fn)}(${list})${returned} {`, ...lines, '}'].join('\n');
}

function kernelText(writer: FunctionWriter, kernel: Kernel): string {
  const { owner, resources, fn } = writer;
  const exceeded = owner.program.environment.exceededLimit(kernel);
  if (exceeded) unsupported(exceeded);
  // A host sets these whether or not the kernel reads them.
  for (const id of [...owner.program.workGroupSizeSpecIds, ...partSpecIds(kernel.parts)]) owner.abiOverride(id);
  for (const { sizeSpecId } of kernel.arguments) if (sizeSpecId !== undefined) owner.abiOverride(sizeSpecId);
  const size = workGroupSize(writer).map(({ text }) => text);
  const entry = `@compute @workgroup_size(${size.join(', ')})\n${functionText(writer)}`;
  return [KERNEL_HEADING + owner.functionName(fn), ...resources.declarations, '', entry].join('\n');
}

export class WgslWriter implements Writer<Uint8Array> {
  private readonly owner: ModuleWriter;
  private readonly functions: string[] = [];
  private readonly kernels = new Map<IrFunction, { readonly text: string; readonly bindings: Binding[] }>();

  constructor(program: ShaderModule, notesLines = false) {
    this.owner = new ModuleWriter(program, notesLines);
  }

  writeKernel(kernel: IrFunction): void {
    this.writeFunction(kernel);
  }

  private writeFunction(fn: IrFunction): void {
    const { owner } = this;
    const kernel = owner.program.kernelOf(fn);
    owner.attempt(fn, undefined, () => {
      if (kernel?.isShader) unsupported('only kernels are compiled to WGSL, and this is a compute shader');
      const body = kernel
        ? structurizeUniformly(owner.program, kernel)
        : structurize(owner.module, fn, owner.program.environment);
      const writer = new FunctionWriter(owner, fn, body);
      writeStatements(writer, body);
      if (kernel) this.kernels.set(fn, { text: kernelText(writer, kernel), bindings: writer.resources.bindings });
      else this.functions.push(functionText(writer));
    });
  }

  finish(): Uint8Array {
    const { features, overrides, declarations, program, callees } = this.owner;
    // The loop also meets the callees that it adds.
    for (const fn of callees) this.writeFunction(fn);
    if (program.module.problems.length > 0) return new Uint8Array();
    const parts = [
      [...features].map((feature) => DIRECTIVES[feature]).join('\n'),
      overrides.join('\n'),
      ...declarations,
      ...this.functions,
      ...program.kernels.map(({ fn }) => this.kernels.get(fn)?.text),
      WGSL_REFLECTION_PREFIX + reflectionJson(this.reflection()),
    ];
    return new TextEncoder().encode(`${parts.filter((part) => part).join('\n\n')}\n`);
  }

  private reflection(): Reflection {
    const { owner } = this;
    const embedded = embeddedReflection(owner.program);
    const entryPoints = embedded.entryPoints.map((entry, index) => {
      const { fn } = owner.program.kernels[index];
      const bindings = this.kernels.get(fn)?.bindings.toSorted((a, b) => a.binding - b.binding) ?? [];
      return { ...entry, wgslName: owner.functionName(fn), executionModel: 'GLCompute', bindings };
    });
    const specConstants = owner.specConstants.toSorted((a, b) => a.id - b.id);
    const needs = { spirvVersion: '', capabilities: [], extensions: [...owner.features] };
    return { ...embedded, api: 'webgpu', ...needs, entryPoints, specConstants };
  }
}
