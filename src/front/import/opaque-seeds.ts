// What a function's metadata, name and typed pointers say about which of its pointers are really opaque values.

import type { IrFunction } from '../../ir/module.ts';
import type { TargetType, Type, TypeTable } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../../spirv/grammar.ts';
import { demangle, type Signature } from '../builtins/demangle.ts';
import { irTypeOf, mangledPointee } from '../builtins/mangled-type.ts';
import {
  ACCESS_NAMES,
  DEVICE_EVENT,
  EVENT,
  opaqueTypeNamed,
  PIPE,
  QUEUE,
  RESERVE_ID,
  SAMPLER,
  withAccess,
} from '../builtins/opaque-types.ts';
import type { Callee } from './callees.ts';

export const RESULT = -1;

export interface Seed {
  /** An argument's index, or RESULT. */
  readonly position: number;
  /** Whether it is what the argument points to that has the type. */
  readonly isPointee: boolean;
  readonly type: TargetType;
}

function asTarget(type: Type | undefined): TargetType | undefined {
  return type?.kind === 'target' ? type : undefined;
}

/** What a typed pointer or the `kernel_arg_…` entries call the argument, if that can be an opaque type's name. */
function opaqueName(fn: IrFunction, { id, type, pointeeHint, attributes }: Argument): string | undefined {
  if (type.kind !== 'int' && type.kind !== 'pointer') return undefined;
  const sourceType = fn.argumentText('kernel_arg_base_type', id) || fn.argumentText('kernel_arg_type', id);
  if (type.kind === 'int') return sourceType === 'sampler_t' ? sourceType : undefined;
  if (attributes.has('byval')) return undefined;
  if (pointeeHint?.kind === 'struct' && pointeeHint.opaque) return pointeeHint.name;
  if (fn.argumentText('kernel_arg_type_qual', id).includes('pipe')) return 'pipe_t';
  return sourceType.endsWith('_t') ? sourceType : undefined;
}

/** These outrank what names say. */
export function argumentSeeds(fn: IrFunction, types: TypeTable): Seed[] {
  const seeds: Seed[] = [];
  for (const argument of fn.arguments) {
    const { id } = argument;
    const name = opaqueName(fn, argument);
    const stated = name ? opaqueTypeNamed(name, types) : asTarget(argument.type);
    if (!stated) continue;
    const access = ACCESS_NAMES.indexOf(fn.argumentText('kernel_arg_access_qual', id));
    const type = access < 0 ? stated : withAccess(stated, access, types);
    if (type !== argument.type) seeds.push({ position: id, isPointee: false, type });
  }
  return seeds;
}

function nameSeeds(fn: IrFunction, { parameters }: Signature, types: TypeTable): Seed[] {
  const first = fn.arguments[0]?.attributes.has('sret') ? 1 : 0;
  // A method's `this` is not in its name.
  if (first + parameters.length !== fn.arguments.length) return [];
  return parameters.flatMap((parameter, index) => {
    const direct = asTarget(irTypeOf(parameter, types));
    const type = direct ?? asTarget(irTypeOf(mangledPointee(parameter), types));
    return type ? [{ position: first + index, isPointee: !direct, type }] : [];
  });
}

const RESULT_TYPES: ReadonlyMap<Op, string> = new Map([
  [Op.ConstantSampler, SAMPLER],
  [Op.GroupAsyncCopy, EVENT],
  [Op.GetDefaultQueue, QUEUE],
  [Op.CreateUserEvent, DEVICE_EVENT],
  [Op.ReserveReadPipePackets, RESERVE_ID],
  [Op.ReserveWritePipePackets, RESERVE_ID],
  [Op.GroupReserveReadPipePackets, RESERVE_ID],
  [Op.GroupReserveWritePipePackets, RESERVE_ID],
]);

/** The core instruction that a builtin stands for, if it is one. */
export function opcodeOf({ builtin, signature }: Callee): Op | undefined {
  if (builtin) return builtin.form === 'extended' || builtin.form === 'workItem' ? undefined : builtin.signed;
  return INSTRUCTIONS.named(`Op${/^__spirv_([A-Za-z0-9]+)/.exec(signature.name)?.[1]}`)?.value;
}

/** Names hold no result type, and clang does not mangle its own calls for pipes and enqueueing. */
function builtinSeeds(callee: Callee, types: TypeTable): Seed[] {
  const { name } = callee.signature;
  const seed = (position: number, type: string, isPointee = false): Seed => ({
    position,
    isPointee,
    type: types.target(type),
  });
  const result = RESULT_TYPES.get(opcodeOf(callee) ?? Op.Nop);
  const seeds = result ? [seed(RESULT, result)] : [];
  if (name.startsWith('__enqueue_kernel_')) seeds.push(seed(0, QUEUE));
  if (/^__enqueue_kernel_.*events/.test(name)) seeds.push(seed(4, DEVICE_EVENT, true), seed(5, DEVICE_EVENT, true));
  if (/^__(?!spirv).*_pipe/.test(name)) {
    seeds.push({ position: 0, isPointee: false, type: types.target(PIPE, [], [Number(/write|_wo$/.test(name))]) });
    if (/commit|_4$/.test(name)) seeds.push(seed(1, RESERVE_ID));
  }
  return seeds;
}

/** For the arguments and result of every call of the function, where they are pointers. */
export function signatureSeeds(fn: IrFunction, callee: Callee | undefined, types: TypeTable): Seed[] {
  const named = /ocl_|__spirv_/.test(fn.name) ? nameSeeds(fn, callee?.signature ?? demangle(fn.name), types) : [];
  const { result, parameters } = fn.functionType;
  return [...named, ...(callee ? builtinSeeds(callee, types) : [])].filter(
    ({ position }) => (position === RESULT ? result : parameters[position])?.kind === 'pointer',
  );
}
