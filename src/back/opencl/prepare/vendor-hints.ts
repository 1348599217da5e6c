// Attributes and metadata that stand for decorations. Each is dropped where the target lacks it.

import { type Attributes, type Decoration as IrDecoration, metadataInt } from '../../../ir/annotation.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { someInstruction } from '../../../ir/rewrite.ts';
import { scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionStep } from '../../../pipeline/pass.ts';
import { Capability, Decoration, FunctionParameterAttribute } from '../../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';
import { floatControlsOf } from '../float-control.ts';

interface Decorated {
  decorations: IrDecoration[] | undefined;
}

/** By attribute: its decoration, and whether the attribute's value is that one's operand. */
const ATTRIBUTES: Readonly<Record<string, readonly [Decoration, boolean]>> = {
  'referenced-indirectly': [Decoration.ReferencedIndirectlyINTEL, false],
  VCFunction: [Decoration.VectorComputeFunctionINTEL, false],
  VCStackCall: [Decoration.StackCallINTEL, false],
  VCCallable: [Decoration.VectorComputeCallableFunctionINTEL, false],
  VCSIMTCall: [Decoration.SIMTCallINTEL, true],
  VCArgumentIOKind: [Decoration.FuncParamIOKindINTEL, true],
  VCMediaBlockIO: [Decoration.MediaBlockIOINTEL, false],
  VCGlobalVariable: [Decoration.VectorComputeVariableINTEL, false],
  VCByteOffset: [Decoration.GlobalVariableOffsetINTEL, true],
  VCVolatile: [Decoration.Volatile, false],
};

/** Function metadata whose integers are a decoration's operands, with how many that takes. */
const FUNCTION_METADATA: Readonly<Record<string, readonly [Decoration, number]>> = {
  stall_enable: [Decoration.StallEnableALTERA, 0],
  stall_free: [Decoration.StallFreeALTERA, 0],
  loop_fuse: [Decoration.FuseLoopsInFunctionALTERA, 2],
  initiation_interval: [Decoration.InitiationIntervalALTERA, 1],
  max_concurrency: [Decoration.MaxConcurrencyALTERA, 1],
  pipeline_kernel: [Decoration.PipelineEnableALTERA, 1],
};

function add(target: Decorated, decoration: Decoration, operands: (number | string)[] = []): void {
  target.decorations = [...(target.decorations ?? []), { decoration, operands }];
}

function importAttributes(target: Decorated, attributes: Attributes): void {
  if (attributes.size === 0) return;
  for (const name of attributes.keys()) {
    if (!Object.hasOwn(ATTRIBUTES, name)) continue;
    const [decoration, takesValue] = ATTRIBUTES[name];
    add(target, decoration, takesValue ? [Number(attributes.get(name))] : []);
  }
}

function integersOf(fn: IrFunction, kind: string): number[] {
  return fn.metadata.get(kind)?.operands.map((operand) => metadataInt(operand) ?? 0) ?? [];
}

function importFunctionMetadata(fn: IrFunction, environment: TargetEnvironment): void {
  for (const kind of fn.metadata.keys()) {
    if (!Object.hasOwn(FUNCTION_METADATA, kind)) continue;
    const [decoration, count] = FUNCTION_METADATA[kind];
    const values = integersOf(fn, kind);
    if (count === 0 ? values[0] !== 0 : values.length >= count) add(fn, decoration, values.slice(0, count));
  }
  const [dspMode] = integersOf(fn, 'prefer_dsp');
  const [propagate = 0] = integersOf(fn, 'propagate_dsp_preference');
  if (dspMode !== undefined) add(fn, Decoration.MathOpDSPModeALTERA, [dspMode, propagate]);
  const locations = integersOf(fn, 'kernel_arg_buffer_location');
  const aligned = environment.allowsCapability(Capability.RuntimeAlignedAttributeALTERA)
    ? integersOf(fn, 'kernel_arg_runtime_aligned')
    : [];
  for (const argument of fn.arguments) {
    if (argument.type.kind !== 'pointer') continue;
    if (locations[argument.id] < 2 ** 31) add(argument, Decoration.BufferLocationALTERA, [locations[argument.id]]);
    if (aligned[argument.id])
      add(argument, Decoration.FuncParamAttr, [FunctionParameterAttribute.RuntimeAlignedALTERA]);
  }
}

/** A kernel's become execution modes. */
function importFloatControls(fn: IrFunction): void {
  for (const { width, rounding, denormals, operation } of floatControlsOf(fn)) {
    const hasWidth = ({ type }: Value): boolean => scalarOf(type).kind === 'float' && scalarBits(type) === width;
    if (!someInstruction(fn, (instruction) => hasWidth(instruction) || instruction.operands.some(hasWidth))) continue;
    add(fn, Decoration.FunctionRoundingModeINTEL, [width, rounding]);
    add(fn, Decoration.FunctionDenormModeINTEL, [width, denormals]);
    add(fn, Decoration.FunctionFloatingPointModeINTEL, [width, operation]);
  }
}

export function vendorHintImport(module: Module, environment: TargetEnvironment): FunctionStep {
  for (const variable of module.variables) importAttributes(variable, variable.attributes);
  const hasVectorCompute = environment.allowsCapability(Capability.VectorComputeINTEL);
  return (fn) => {
    importAttributes(fn, fn.attributes);
    for (const argument of fn.arguments) importAttributes(argument, argument.attributes);
    if (!fn.isKernel && hasVectorCompute) importFloatControls(fn);
    if (fn.metadata.size > 0) importFunctionMetadata(fn, environment);
  };
}
