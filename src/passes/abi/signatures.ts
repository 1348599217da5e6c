// The C-level view of IR signatures, for the classifier.
import { type Attributes, type CallAttributes, NO_ATTRIBUTES } from '../../ir/annotation.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { AddressSpace, addressSpaceOf, type FunctionType, type Type } from '../../ir/type.ts';
import type { CType } from '../../target/calling-convention/c-types.ts';
import type { Convention, Signature } from '../../target/calling-convention/passing.ts';

/** IR integers have no sign: one counts as signed unless it is marked `zeroext`. */
export function cTypeOf(type: Type, attributes: Attributes = NO_ATTRIBUTES): CType {
  switch (type.kind) {
    case 'void':
      return { kind: 'void' };
    case 'int':
      return type.bits === 1 ? { kind: 'bool' } : { kind: 'int', bits: type.bits, signed: !attributes.has('zeroext') };
    case 'float':
      return { kind: 'float', bits: type.bits };
    case 'pointer':
      return { kind: 'pointer', addressSpace: type.addressSpace };
    case 'vector':
    case 'array':
      return { kind: type.kind, element: cTypeOf(type.element), length: type.length };
    case 'struct':
      return { kind: 'struct', fields: type.members.map((member) => cTypeOf(member)), packed: type.packed };
    default:
      // An image or another handle goes as a pointer that is never coerced.
      return { kind: 'pointer', addressSpace: AddressSpace.Global };
  }
}

export function attributesOf(fn: IrFunction): CallAttributes {
  return {
    function: fn.attributes,
    result: fn.resultAttributes,
    parameters: fn.arguments.map(({ attributes }) => attributes),
  };
}

export function signatureOf(type: FunctionType, attributes: CallAttributes | undefined, kernel: boolean): Signature {
  return {
    result: cTypeOf(type.result, attributes?.result),
    parameters: type.parameters.map((parameter, index) => cTypeOf(parameter, attributes?.parameters[index])),
    kernel,
  };
}

/** Intrinsics are no calls, and builtins take what their instruction takes. */
export function followsConvention({ name }: IrFunction): boolean {
  return !/^(llvm\.|(_Z\d+)?__spirv_)/.test(name);
}

/** Only device offload gives a kernel generic pointers, and only OpenCL's front ends state its version. */
export function conventionOf({ triple, functions, namedMetadata }: Module): Convention {
  const takesGeneric = ({ arguments: list }: IrFunction): boolean =>
    list.some(({ type }) => addressSpaceOf(type) === AddressSpace.Generic);
  const deviceOffload = functions.some((fn) => fn.isKernel && takesGeneric(fn));
  return {
    triple,
    deviceOffload,
    language: !deviceOffload && namedMetadata.has('opencl.ocl.version') ? 'opencl' : 'other',
    ...(deviceOffload && { defaultAddressSpace: AddressSpace.Generic }),
  };
}
