// Calls of builtins and intrinsics, whose names are made from the types of their arguments.
import { mangle } from '../../front/builtins/mangle.ts';
import { FLOAT_CODES, INTEGER_CODES, type MangledType } from '../../front/builtins/mangled-type.ts';
import { openClNamesOf } from '../../front/builtins/opaque-types.ts';
import { NO_ATTRIBUTES } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { AddressSpace, isAggregate, isBool, type TargetType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionLifter } from './body.ts';

/** A value with what a mangled name says of it and its IR type does not. */
export interface CallArgument {
  readonly value: Value;
  readonly isUnsigned?: boolean;
  readonly pointee?: Type;
  /** Of the pointee, as mangled: `K` for const, `V` for volatile. */
  readonly qualifiers?: string;
  readonly isAtomic?: boolean;
  /** For an integer, the enum that it is a value of. */
  readonly enumeration?: string;
}

export function plain(value: Value, isUnsigned = false): CallArgument {
  return { value, isUnsigned, qualifiers: '', pointee: undefined };
}

export function argumentAt(step: FunctionLifter, index: number, isUnsigned = false, qualifiers = ''): CallArgument {
  const { lifter, spirv } = step;
  const id = step.word(index);
  const value = step.value(index);
  const pointee = value.type.kind === 'pointer' ? lifter.types[lifter.pointeeId(spirv.typeOf(id))] : undefined;
  return { value, isUnsigned, qualifiers, pointee };
}

const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

/** Such as `uint4`. Undefined for a type that is not one of OpenCL C's scalars or vectors. */
export function openClTypeName(type: Type, isUnsigned: boolean): string | undefined {
  if (type.kind === 'vector') {
    const element = openClTypeName(type.element, isUnsigned);
    return element && element + type.length;
  }
  if (type.kind === 'float') return type.format;
  if (isBool(type)) return 'bool';
  const name = type.kind === 'int' ? INTEGER_NAMES[type.bits] : undefined;
  return name && (isUnsigned ? `u${name}` : name);
}

const VOID: MangledType = { kind: 'scalar', code: 'v' };

function pointerTo(pointee: MangledType, space: number, qualifiers = ''): MangledType {
  const spaceName = space === AddressSpace.Private ? '' : `AS${space}`;
  const all = (spaceName && `U${spaceName.length}${spaceName}`) + qualifiers;
  return { kind: 'pointer', pointee: all ? { kind: 'qualified', qualifiers: all, type: pointee } : pointee };
}

/** A SPIR-V-friendly name has a pointer to a class such as `__spirv_Image__void_1_0_0_0_0_0_0`. */
function opaqueType(type: TargetType, isOpenCl: boolean): MangledType {
  const name = isOpenCl ? openClNamesOf(type)?.mangled : undefined;
  if (name) return { kind: 'named', name };
  const parameters = [...type.types.map((part) => openClTypeName(part, false) ?? 'void'), ...type.literals];
  const stem = `__${type.name.replace('.', '_')}${parameters.length > 0 ? `__${parameters.join('_')}` : ''}`;
  const space = parameters.length > 0 ? AddressSpace.Global : stem.endsWith('Sampler') ? AddressSpace.Constant : 0;
  return pointerTo({ kind: 'named', name: stem }, space);
}

function valueType(type: Type | undefined, isUnsigned: boolean, isOpenCl: boolean): MangledType {
  switch (type?.kind) {
    case 'int':
      return {
        kind: 'scalar',
        code: isBool(type) ? 'b' : (INTEGER_CODES.get(type.bits)?.[Number(isUnsigned)][0] ?? 'i'),
      };
    case 'float':
      return { kind: 'scalar', code: FLOAT_CODES.find(([, format]) => format === type.format)?.[0] ?? 'g' };
    case 'vector':
      return { kind: 'vector', length: type.length, element: valueType(type.element, isUnsigned, isOpenCl) };
    case 'array':
      return pointerTo(valueType(type.element, isUnsigned, isOpenCl), AddressSpace.Private);
    case 'pointer':
      return pointerTo(VOID, type.addressSpace);
    case 'struct':
      return {
        kind: 'named',
        name: (type.name ?? '').replace(/^(struct|class|union)\./, '').replace(/^\d|\W|^$/g, '_'),
      };
    case 'target':
      return opaqueType(type, isOpenCl);
    default:
      return VOID;
  }
}

function mangledTypeOf(argument: CallArgument, isOpenCl: boolean): MangledType {
  const {
    value: { type },
    isUnsigned = false,
    pointee,
    qualifiers,
    isAtomic,
    enumeration,
  } = argument;
  if (enumeration) return { kind: 'named', name: enumeration };
  if (type.kind !== 'pointer') return valueType(type, isUnsigned, isOpenCl);
  const inner = valueType(pointee, isUnsigned, isOpenCl);
  return pointerTo(
    isAtomic ? { kind: 'qualified', qualifiers: 'U7_Atomic', type: inner } : inner,
    type.addressSpace,
    qualifiers,
  );
}

/** The first key of the overloads whose symbols are given whole. */
const UNMANGLED = -1;

export function callNamed(step: FunctionLifter, symbol: string, type: Type, args: readonly Value[]): Instruction {
  const { builder, lifter } = step;
  let overload = lifter.overloads.child(UNMANGLED).child(symbol).child(type.id);
  for (let index = 0; index < args.length; index++) overload = overload.child(args[index].type.id);
  overload.fn ??= lifter.declare(
    symbol,
    builder.types.function(
      type,
      args.map((arg) => arg.type),
    ),
  );
  return builder.call(overload.fn, args);
}

function declareMangled(
  { builder: { types }, lifter }: FunctionLifter,
  name: string,
  type: Type,
  args: readonly CallArgument[],
): IrFunction {
  const symbol = mangle(
    name,
    args.map((argument) => mangledTypeOf(argument, !name.startsWith('__spirv_'))),
  );
  const parameters = args.map(({ value }) => value.type);
  if (!isAggregate(type)) return lifter.declare(symbol, types.function(type, parameters));
  const fn = lifter.declare(symbol, types.function(types.void, [types.pointer(AddressSpace.Private), ...parameters]));
  fn.arguments[0].attributes = new Map([['sret', type]]);
  return fn;
}

/** An aggregate result comes back through an `sret` pointer, as it does from C. */
export function callMangled(
  step: FunctionLifter,
  name: string,
  type: Type,
  args: readonly CallArgument[],
): Instruction {
  const { builder } = step;
  const values = args.map(({ value }) => value);
  let overload = step.lifter.overloads.child(name).child(type.id);
  for (let index = 0; index < args.length; index++) {
    const { value, isUnsigned, pointee, qualifiers } = args[index];
    const { id, kind } = value.type;
    overload = overload.child(id * 2 + (isUnsigned ? 1 : 0));
    if (kind === 'pointer') overload = overload.child(pointee?.id ?? -1).child(qualifiers ?? '');
  }
  overload.fn ??= declareMangled(step, name, type, args);
  if (!isAggregate(type)) return builder.call(overload.fn, values);
  const slot = builder.alloca(type);
  const call = builder.call(overload.fn, [slot, ...values]);
  call.attributes = {
    function: NO_ATTRIBUTES,
    result: NO_ATTRIBUTES,
    parameters: [overload.fn.arguments[0].attributes],
  };
  return builder.load(type, slot);
}

function overloadSuffix(type: Type): string {
  if (type.kind === 'vector') return `v${type.length}${overloadSuffix(type.element)}`;
  if (type.kind === 'pointer') return `p${type.addressSpace}`;
  if (type.kind === 'float') return type.format === 'bfloat' ? 'bf16' : `f${type.bits}`;
  return type.kind === 'int' ? `i${type.bits}` : type.kind;
}

export function callIntrinsic(
  step: FunctionLifter,
  name: string,
  type: Type,
  args: readonly Value[],
  overloads: readonly Type[],
): Instruction {
  return callNamed(step, ['llvm', name, ...overloads.map(overloadSuffix)].join('.'), type, args);
}
