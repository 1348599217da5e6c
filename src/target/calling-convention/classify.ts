// How each argument and the result of a function are passed on SPIR targets.
import { AddressSpace } from '../../ir/type.ts';
import { refuse } from '../../support/diagnostic.ts';
import { AMD_ARGUMENT_REGISTERS, inRegisters, registersFor, soleElement } from './amd.ts';
import { type CType, cLayoutOf, type DataModel, isCAggregate, isRecord } from './c-types.ts';
import type { Classification, Convention, Passing, Signature } from './passing.ts';

const WIDEST_INTEGER = 128;
const AMD_TRIPLE = 'spirv64-amd-amdhsa';

function defaultAddressSpaceOf({ triple, deviceOffload }: Convention): number {
  const isGeneric = triple && (deviceOffload || triple.startsWith('spirv64-intel') || triple.startsWith(AMD_TRIPLE));
  return isGeneric ? AddressSpace.Generic : AddressSpace.Private;
}

function isNonTrivial(type: CType): boolean {
  if (type.kind === 'array') return isNonTrivial(type.element);
  return isRecord(type) && (type.nonTrivial === true || type.fields.some(isNonTrivial));
}

class Classifier {
  private readonly isClangIr: boolean;
  private readonly isOffload: boolean;
  private readonly isAmd: boolean;
  private readonly defaultSpace: number;
  private readonly model: DataModel;
  private readonly widestDirect: number;
  private freeRegisters = AMD_ARGUMENT_REGISTERS;

  constructor(convention: Convention) {
    const { rules, deviceOffload = false, language = deviceOffload ? 'other' : 'opencl', triple = '' } = convention;
    this.isClangIr = rules === 'clangir';
    this.isOffload = deviceOffload;
    this.isAmd = !this.isClangIr && triple.startsWith(AMD_TRIPLE);
    this.defaultSpace = convention.defaultAddressSpace ?? defaultAddressSpaceOf(convention);
    this.model = {
      pointerBytes: /^(spir|spirv32[^-]*)(-|$)/.test(triple) ? 4 : 8,
      longLongBits: language === 'opencl' ? 128 : 64,
    };
    this.widestDirect = this.isAmd ? WIDEST_INTEGER : this.isClangIr ? 64 : this.model.longLongBits;
  }

  result(type: CType): Passing {
    if (type.kind === 'void') return { kind: 'ignore' };
    if (isNonTrivial(type))
      return this.indirect(type, 'sret', this.isClangIr ? this.defaultSpace : AddressSpace.Private);
    const packed = this.isAmd && isCAggregate(type) ? inRegisters(type, AMD_ARGUMENT_REGISTERS) : undefined;
    return packed ?? this.plain(type, 'sret');
  }

  argument(declared: CType): Passing {
    if (declared.kind === 'void') refuse('a parameter cannot be void');
    const type =
      declared.kind === 'union' && declared.transparent && declared.fields.length > 0 ? declared.fields[0] : declared;
    if (isNonTrivial(type)) return this.indirect(type, undefined);
    const passing = this.isAmd ? this.amdArgument(type) : this.plain(type, 'byval');
    return type !== declared && passing.kind === 'direct' ? { kind: 'coerced', type } : passing;
  }

  kernelArgument(declared: CType): Passing {
    const type = (this.isAmd && soleElement(declared)) || declared;
    const isDefaultPointer = type.kind === 'pointer' && (type.addressSpace ?? this.defaultSpace) === this.defaultSpace;
    if (isDefaultPointer && (this.isOffload || this.isClangIr)) {
      return { kind: 'coerced', type: { kind: 'pointer', addressSpace: AddressSpace.Global } };
    }
    if (this.isAmd && isCAggregate(type)) return this.indirect(type, 'byref', AddressSpace.Constant);
    if (this.isAmd) return type === declared ? { kind: 'direct' } : { kind: 'coerced', type };
    return this.isOffload && isCAggregate(type) ? this.indirect(type, 'byval') : this.argument(type);
  }

  private amdArgument(type: CType): Passing {
    const passing = isCAggregate(type) ? inRegisters(type, this.freeRegisters) : this.plain(type, 'byval');
    if (!passing) return this.indirect(type, 'byref');
    const isFree = passing.kind === 'ignore' || passing.kind === 'indirect' || soleElement(type) !== undefined;
    if (!isFree)
      this.freeRegisters = Math.max(
        0,
        this.freeRegisters - registersFor(passing.kind === 'coerced' ? passing.type : type),
      );
    return passing;
  }

  private plain(type: CType, inMemory: 'byval' | 'sret'): Passing {
    if (isCAggregate(type)) return this.indirect(type, inMemory);
    if (type.kind === 'bool') return { kind: 'extend', signed: false };
    if (type.kind !== 'int') return { kind: 'direct' };
    if (type.bits > WIDEST_INTEGER) refuse(`SPIR targets pass no integer of more than ${WIDEST_INTEGER} bits`);
    if (type.bits > this.widestDirect) return this.indirect(type, inMemory);
    return type.bits < 32 ? { kind: 'extend', signed: type.signed } : { kind: 'direct' };
  }

  private indirect(
    type: CType,
    attribute: 'byval' | 'byref' | 'sret' | undefined,
    addressSpace: number = AddressSpace.Private,
  ): Passing {
    return {
      kind: 'indirect',
      ...(attribute && { attribute }),
      align: cLayoutOf(type, this.model).align,
      addressSpace,
    };
  }
}

/** Throws `VoluteError` for a type that cannot be passed. */
export function classifySignature(
  { result, parameters, kernel }: Signature,
  convention: Convention = {},
): Classification {
  const classifier = new Classifier(convention);
  return {
    result: classifier.result(result),
    parameters: parameters.map((type) => (kernel ? classifier.kernelArgument(type) : classifier.argument(type))),
  };
}
