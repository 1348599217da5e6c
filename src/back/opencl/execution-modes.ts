// A kernel's execution modes, from `!spirv.ExecutionMode`, its own metadata and its attributes.

import { type Metadata, metadataInt, metadataOperands } from '../../ir/annotation.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarBits, scalarOf } from '../../ir/type.ts';
import { Capability, ExecutionMode, FPDenormMode, FPOperationMode, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { encodeParameters, type Parameter } from '../spirv/decorations.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';
import { floatControlsOf } from './float-control.ts';

export interface Mode {
  readonly mode: ExecutionMode;
  readonly parameters: readonly Parameter[];
}

type Reader = (operands: readonly Metadata[]) => Mode | undefined;

function integers(mode: ExecutionMode, count: number): Reader {
  return (operands) => ({
    mode,
    parameters: Array.from({ length: count }, (_, index) => metadataInt(operands[index]) ?? 1),
  });
}

const HINTED_TYPES = ['int8', 'int16', 'int32', 'int64', 'float16', 'float32', 'float64'];

function vectorTypeHint([value]: readonly Metadata[]): Mode | undefined {
  if (typeof value !== 'object' || !value || value.kind === 'node') return undefined;
  const scalar = scalarOf(value.type);
  const code = HINTED_TYPES.indexOf(`${scalar.kind}${scalarBits(scalar)}`);
  const lanes = value.type.kind === 'vector' ? laneCount(value.type) : 0;
  return code < 0 ? undefined : { mode: ExecutionMode.VecTypeHint, parameters: [(lanes << 16) | code] };
}

/** A number, a number in a node of its own for a constant, or the name of a policy. */
function maximumRegisters([value]: readonly Metadata[]): Mode | undefined {
  if (value === 'AutoINTEL') return { mode: ExecutionMode.NamedMaximumRegistersINTEL, parameters: [0] };
  const literal = metadataInt(value);
  if (literal !== undefined) return { mode: ExecutionMode.MaximumRegistersINTEL, parameters: [literal] };
  const constant = metadataInt(metadataOperands(value)[0]);
  return constant === undefined ? undefined : { mode: ExecutionMode.MaximumRegistersIdINTEL, parameters: [constant] };
}

function hardwareInterface([kind, option]: readonly Metadata[]): Mode | undefined {
  if (kind !== 'csr' && kind !== 'streaming') return undefined;
  const mode = kind === 'csr' ? ExecutionMode.RegisterMapInterfaceINTEL : ExecutionMode.StreamingInterfaceINTEL;
  return { mode, parameters: [option === 'wait_for_done_write' || option === 'stall_free_return' ? 1 : 0] };
}

const METADATA_READERS = new Map<string, Reader>([
  ['reqd_work_group_size', integers(ExecutionMode.LocalSize, 3)],
  ['work_group_size_hint', integers(ExecutionMode.LocalSizeHint, 3)],
  ['vec_type_hint', vectorTypeHint],
  ['max_work_group_size', integers(ExecutionMode.MaxWorkgroupSizeINTEL, 3)],
  ['max_global_work_dim', integers(ExecutionMode.MaxWorkDimINTEL, 1)],
  ['no_global_work_offset', integers(ExecutionMode.NoGlobalOffsetINTEL, 0)],
  ['num_simd_work_items', integers(ExecutionMode.NumSIMDWorkitemsINTEL, 1)],
  ['scheduler_target_fmax_mhz', integers(ExecutionMode.SchedulerTargetFmaxMhzINTEL, 1)],
  ['MaximumRegisters', maximumRegisters],
  ['ip_interface', hardwareInterface],
]);

/** By FPRoundingMode. */
const ROUNDING_MODES = [
  ExecutionMode.RoundingModeRTE,
  ExecutionMode.RoundingModeRTZ,
  ExecutionMode.RoundingModeRTPINTEL,
  ExecutionMode.RoundingModeRTNINTEL,
];

function vectorComputeModes(kernel: IrFunction): Mode[] {
  const { attributes } = kernel;
  const modes: Mode[] = [];
  const add = (mode: ExecutionMode, value: unknown): void => void modes.push({ mode, parameters: [Number(value)] });
  if (attributes.has('VCSLMSize')) add(ExecutionMode.SharedLocalMemorySizeINTEL, attributes.get('VCSLMSize'));
  if (attributes.has('VCNamedBarrierCount')) {
    add(ExecutionMode.NamedBarrierCountINTEL, attributes.get('VCNamedBarrierCount'));
  }
  for (const { width, rounding, denormals, operation } of floatControlsOf(kernel)) {
    const isAlternative = operation === FPOperationMode.ALT;
    add(ROUNDING_MODES[rounding], width);
    add(isAlternative ? ExecutionMode.FloatingPointModeALTINTEL : ExecutionMode.FloatingPointModeIEEEINTEL, width);
    add(denormals === FPDenormMode.Preserve ? ExecutionMode.DenormPreserve : ExecutionMode.DenormFlushToZero, width);
  }
  return modes;
}

export function executionModesOf({ needs }: OpenClModuleEmitter, kernel: IrFunction): Mode[] {
  const modes: Mode[] = [];
  const { metadata } = kernel;
  METADATA_READERS.forEach((read, kind) => {
    const node = metadata.get(kind);
    const mode = node && read(node.operands);
    if (mode) modes.push(mode);
  });
  const { subGroupSize } = kernel.requires;
  if (subGroupSize) modes.push({ mode: ExecutionMode.SubgroupSize, parameters: [subGroupSize] });
  return needs.canUseCapability(Capability.VectorComputeINTEL) ? modes.concat(vectorComputeModes(kernel)) : modes;
}

/** Each node of `!spirv.ExecutionMode` is a function, a mode and its parameters. */
export function statedModes(module: Module): Map<Metadata, Mode[]> {
  const modes = new Map<Metadata, Mode[]>();
  for (const { operands } of module.namedMetadata.get('spirv.ExecutionMode') ?? []) {
    const [kernel, number, ...rest] = operands;
    const parameters = rest.flatMap((operand): Parameter[] => {
      if (typeof operand === 'string' || !operand || operand.kind === 'node') return [];
      return [metadataInt(operand) ?? operand];
    });
    modes.set(kernel, [...(modes.get(kernel) ?? []), { mode: metadataInt(number) ?? -1, parameters }]);
  }
  return modes;
}

/** Vendors' modes tune a kernel, except those that set how floats behave. */
function isHint(mode: ExecutionMode): boolean {
  const setsFloats = mode >= ExecutionMode.RoundingModeRTPINTEL && mode <= ExecutionMode.FloatingPointModeIEEEINTEL;
  return mode > ExecutionMode.RoundingModeRTZ && !setsFloats;
}

/** Modes that a kernel may have once for each float type. */
function isPerType(mode: ExecutionMode): boolean {
  return mode === ExecutionMode.FPFastMathDefault || (mode >= ExecutionMode.DenormPreserve && !isHint(mode));
}

/** Where a mode comes twice, the first counts. */
export function emitExecutionModes(emitter: OpenClModuleEmitter, kernel: IrFunction, modes: readonly Mode[]): void {
  const { builder, needs } = emitter;
  const written = new Set<string>();
  for (const { mode, parameters } of modes) {
    const entry =
      enumerants(OperandKind.ExecutionMode).get(mode) ?? unsupported(`SPIR-V has no execution mode ${mode}`);
    if (isHint(mode) && !needs.canUseEnumerant(OperandKind.ExecutionMode, mode)) continue;
    const words = encodeParameters(emitter, entry, parameters) as number[];
    // A type is written in metadata as a value of it.
    const [first] = parameters;
    if (mode === ExecutionMode.FPFastMathDefault && typeof first === 'object') words[0] = emitter.typeId(first.type);
    const key = isPerType(mode) ? `${mode} ${words[0]}` : `${mode}`;
    if (!written.has(key)) builder.executionMode(emitter.functionId(kernel), mode, ...words);
    written.add(key);
  }
}
