// SPIR-V's types as the IR's. Each may use only those before it, so nothing here recurses.
import { IMAGE } from '../../front/builtins/opaque-types.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import { Decoration, FPEncoding, Op, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import { enumerants, instructionOf } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import type { Lifter } from './lifter.ts';

const ADDRESS_SPACES: ReadonlyMap<StorageClass, number> = new Map([
  [StorageClass.Function, AddressSpace.Private],
  [StorageClass.CrossWorkgroup, AddressSpace.Global],
  [StorageClass.UniformConstant, AddressSpace.Constant],
  [StorageClass.Workgroup, AddressSpace.Local],
  [StorageClass.Generic, AddressSpace.Generic],
  [StorageClass.DeviceOnlyINTEL, 5],
  [StorageClass.HostOnlyINTEL, 6],
  [StorageClass.Input, 7],
  [StorageClass.CodeSectionINTEL, AddressSpace.Private],
  [StorageClass.Private, AddressSpace.Private],
]);

/** Whether memory can hold it. */
export function isSized(type: Type): boolean {
  return type.kind !== 'void' && type.kind !== 'function' && !(type.kind === 'struct' && type.opaque);
}

/** The operands of an instruction, with those of the instructions that continue it. */
export function continuedOperands({ spirv }: Lifter, at: number, continuation: Op): Id[] {
  const parts = [spirv.operands(at)];
  for (let next = spirv.end(at); next < spirv.words.length && spirv.opcode(next) === continuation; ) {
    parts.push(spirv.operands(next));
    next = spirv.end(next);
  }
  return parts.flatMap((part) => [...part]);
}

export class TypeLifter {
  protected readonly lifter: Lifter;
  /** By the IR type's id: how deeply types nest in it. */
  private readonly depths: number[] = [];
  private depth = 0;
  /** By the IR type's id: the types in it, counted at each use. */
  private readonly sizes: number[] = [];
  private size = 0;

  constructor(lifter: Lifter) {
    this.lifter = lifter;
  }

  lift(at: number): void {
    const { lifter } = this;
    const op = lifter.spirv.opcode(at);
    if (op === Op.TypeStructContinuedINTEL) return;
    const id = op === Op.TypeForwardPointer ? lifter.spirv.words[at + 1] : lifter.spirv.resultId(at);
    const isForward = op === Op.TypeForwardPointer;
    if (isForward && lifter.spirv.opcodeOf(id) !== Op.TypePointer) unsupported(`%${id} is not a pointer type`);
    this.depth = 0;
    this.size = 1;
    const type = this.typeAt(isForward ? lifter.spirv.definition(id) : at, id);
    if (this.depth >= LIMITS.nesting) unsupported(`types nest more than ${LIMITS.nesting} deep`);
    if (this.size > LIMITS.typeParts) unsupported(`a type is made of more than ${LIMITS.typeParts} types`);
    this.depths[type.id] = this.depth;
    this.sizes[type.id] = type.kind === 'pointer' ? 1 : this.size;
    lifter.types[id] = type;
  }

  private part(id: Id): Type {
    const type = this.lifter.type(id);
    this.depth = Math.max(this.depth, (this.depths[type.id] ?? 0) + 1);
    this.size += this.sizes[type.id] ?? 1;
    return type;
  }

  private member(id: Id): Type {
    const type = this.part(id);
    return isSized(type) ? type : unsupported(`%${id} has no size, so it cannot be part of another type`);
  }

  protected typeAt(at: number, id: Id): Type {
    const { lifter } = this;
    const { types } = lifter.module;
    const operands = lifter.spirv.operands(at);
    const [first, second] = operands;
    switch (lifter.spirv.opcode(at)) {
      case Op.TypeVoid:
        return types.void;
      case Op.TypeBool:
        return types.i1;
      case Op.TypeInt:
        return first > 0 && first <= LIMITS.integerBits
          ? types.int(first)
          : unsupported(`no integer has ${first} bits`);
      case Op.TypeFloat:
        return this.float(first, second);
      case Op.TypeVector:
        return this.vector(this.member(first), second);
      case Op.TypeMatrix:
        return types.array(this.member(first), second);
      case Op.TypeArray:
        return this.array(this.member(first), lifter.integer(second));
      case Op.TypeRuntimeArray:
        return types.array(this.member(first), 0);
      case Op.TypeStruct:
        return this.struct(at, id);
      case Op.TypeOpaque:
        return types.namedStruct(lifter.spirv.string(at + 2));
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        return types.pointer(addressSpaceFor(first));
      case Op.TypeFunction: {
        const result = this.part(first);
        const parameters = [...operands.subarray(1)].map((parameter) => this.member(parameter));
        return types.function(result.kind === 'void' ? result : this.member(first), parameters);
      }
      default:
        return this.opaque(at);
    }
  }

  private float(bits: number, encoding: FPEncoding | undefined): Type {
    const { types } = this.lifter.module;
    if (encoding === FPEncoding.BFloat16KHR && bits === 16) return types.float('bfloat');
    const type =
      encoding === undefined ? [types.f16, types.f32, types.f64].find((ieee) => ieee.bits === bits) : undefined;
    return type ?? unsupported(`LLVM has no type for this ${bits}-bit float`);
  }

  private vector(element: Type, length: number): Type {
    const isScalar = element.kind === 'int' || element.kind === 'float' || element.kind === 'pointer';
    if (!isScalar || length < 1 || length > LIMITS.vectorLanes) unsupported('this is not a vector that LLVM has');
    return this.lifter.module.types.vector(element, length);
  }

  private array(element: Type, length: number): Type {
    if (!Number.isSafeInteger(length)) unsupported('the array is too long');
    return this.lifter.module.types.array(element, length);
  }

  private struct(at: number, id: Id): Type {
    const { lifter } = this;
    const members = continuedOperands(lifter, at, Op.TypeStructContinuedINTEL).map((member) => this.member(member));
    const type = lifter.module.types.namedStruct(lifter.nameOf(id) || 'structtype');
    type.members = members;
    type.packed = lifter.annotations.has(id, Decoration.CPacked);
    type.opaque = false;
    return type;
  }

  /** OpTypeX is `target("spirv.X", …)`. One that wraps an image takes the image's parameters. */
  private opaque(at: number): Type {
    const { lifter } = this;
    const { spirv, module } = lifter;
    const name = `spirv.${instructionOf(spirv.opcode(at)).name.slice('OpType'.length)}`;
    const parts: Type[] = [];
    const literals: number[] = [];
    for (let position = spirv.firstOperand(at); position < spirv.end(at); position++) {
      const word = spirv.words[position];
      if (!isIdUse(spirv.kinds[position])) literals.push(word);
      else if (lifter.types[word]) parts.push(this.part(word));
      else literals.push(lifter.integer(word));
    }
    const [image] = parts;
    if (image?.kind === 'target' && image.name === IMAGE) return module.types.target(name, image.types, image.literals);
    return module.types.target(name, parts, literals);
  }
}

export function addressSpaceFor(storage: StorageClass): number {
  const name = enumerants(OperandKind.StorageClass).nameOf(storage);
  return ADDRESS_SPACES.get(storage) ?? unsupported(`a kernel has no ${name} storage`);
}
