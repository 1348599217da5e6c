// The one place where types and constants are made, so that each exists once and is defined before it is used.
import { AccessQualifier, Capability, Dim, Op, OperandKind, type Scope, type StorageClass } from './enums.generated.ts';
import type { InstructionBuffer, ModuleContext } from './instruction-buffer.ts';
import { InternTable } from './intern-table.ts';
import type { Needs } from './needs.ts';
import { type Id, MAX_INSTRUCTION_WORDS } from './words.ts';

/** A type or constant: `operands` follow the result id, and `type` is 0 for a type. */
export interface Definition {
  readonly op: Op;
  readonly type: Id;
  readonly operands: readonly number[];
}

const INTEGER_CAPABILITIES: Readonly<Record<number, Capability>> = {
  8: Capability.Int8,
  16: Capability.Int16,
  64: Capability.Int64,
};

/** Where an instruction goes on when it has more operands than fit in it. */
const CONTINUATIONS: Readonly<Partial<Record<Op, Op>>> = {
  [Op.TypeStruct]: Op.TypeStructContinuedINTEL,
  [Op.ConstantComposite]: Op.ConstantCompositeContinuedINTEL,
  [Op.SpecConstantComposite]: Op.SpecConstantCompositeContinuedINTEL,
};

const FIXED_CONSTANTS: readonly Op[] = [
  Op.Constant,
  Op.ConstantNull,
  Op.ConstantTrue,
  Op.ConstantFalse,
  Op.ConstantComposite,
  Op.ConstantSampler,
  Op.Undef,
];

export class Registry {
  private readonly context: ModuleContext;
  private readonly needs: Needs;
  private readonly section: InstructionBuffer;
  private readonly isKernel: boolean;
  private readonly interned = new InternTable();
  private readonly words = new Map<number, Id>();
  private readonly definitions = new Map<Id, Definition>();

  constructor(context: ModuleContext, section: InstructionBuffer, isKernel: boolean) {
    this.context = context;
    this.needs = context.needs;
    this.section = section;
    this.isKernel = isKernel;
  }

  /** What an id from this registry stands for. */
  definition(id: Id): Definition | undefined {
    return this.definitions.get(id);
  }

  /** Any type. Types with different tags stay apart, so that each can be decorated its own way. */
  type(op: Op, operands: readonly number[] = [], tag = ''): Id {
    return this.intern(op, 0, operands, tag);
  }

  /** Any constant, exactly as given. */
  constant(op: Op, type: Id, operands: readonly number[] = []): Id {
    return this.intern(op, type, operands, '');
  }

  /** A type (`type` 0) or constant that is shared with nothing: a decorated block, a specialization constant. */
  distinct(op: Op, type: Id, operands: readonly number[], id: Id = this.context.newId()): Id {
    if (type === 0) this.requireType(op, operands, id);
    const room = MAX_INSTRUCTION_WORDS - 3;
    const continuation = operands.length > room ? CONTINUATIONS[op] : undefined;
    const first = continuation ? operands.slice(0, room) : operands;
    if (type === 0) this.section.effectList(op, [id, ...first]);
    else this.section.valueList(op, type, first, id);
    for (let at = room; continuation && at < operands.length; at += room) {
      this.section.effectList(continuation, operands.slice(at, at + room));
    }
    this.definitions.set(id, { op, type, operands: operands.slice() });
    return id;
  }

  voidType(): Id {
    return this.type(Op.TypeVoid);
  }

  boolType(): Id {
    return this.type(Op.TypeBool);
  }

  intType(width: number, signed = false): Id {
    return this.type(Op.TypeInt, [width, Number(signed)]);
  }

  floatType(width: number): Id {
    return this.type(Op.TypeFloat, [width]);
  }

  vectorType(element: Id, lanes: number): Id {
    return this.type(Op.TypeVector, [element, lanes]);
  }

  arrayType(element: Id, length: number, tag = ''): Id {
    return this.type(Op.TypeArray, [element, this.int(this.intType(length < 2 ** 32 ? 32 : 64), length)], tag);
  }

  structType(members: readonly Id[], tag = ''): Id {
    return this.type(Op.TypeStruct, members, tag);
  }

  pointerType(storage: StorageClass, pointee: Id, tag = ''): Id {
    return this.type(Op.TypePointer, [storage, pointee], tag);
  }

  functionType(result: Id, parameters: readonly Id[]): Id {
    return this.type(Op.TypeFunction, [result, ...parameters]);
  }

  /** A pointer type that a struct may hold before its pointee exists. `completePointer` must follow. */
  forwardPointer(storage: StorageClass): Id {
    const id = this.context.newId();
    this.section.effect(Op.TypeForwardPointer, id, storage);
    return id;
  }

  completePointer(id: Id, storage: StorageClass, pointee: Id): void {
    this.distinct(Op.TypePointer, 0, [storage, pointee], id);
    const operands = [storage, pointee];
    if (!this.interned.find(Op.TypePointer, 0, operands, '')) this.interned.add(Op.TypePointer, 0, operands, '', id);
  }

  bool(value: boolean): Id {
    return this.constant(value ? Op.ConstantTrue : Op.ConstantFalse, this.boolType());
  }

  /** An integer of a scalar type; it is cut to the type's width. Zero is OpConstantNull in a Kernel module. */
  int(type: Id, value: number | bigint): Id {
    const words = this.literalWords(type, value);
    const isNull = this.isKernel && words.every((word) => word === 0);
    return isNull ? this.constant(Op.ConstantNull, type) : this.constant(Op.Constant, type, words);
  }

  /** A float of a scalar type, from its bit pattern. */
  floatBits(type: Id, bits: number | bigint): Id {
    return this.int(type, bits);
  }

  /** A 32-bit OpConstant, zero included: what struct indexes, scopes and memory semantics take. */
  u32(value: number): Id {
    let id = this.words.get(value);
    if (!id) {
      id = this.constant(Op.Constant, this.intType(32), [value >>> 0]);
      this.words.set(value, id);
    }
    return id;
  }

  scope(scope: Scope): Id {
    this.needs.requireEnumerant(OperandKind.Scope, scope);
    return this.u32(scope);
  }

  semantics(mask: number): Id {
    this.needs.requireEnumerant(OperandKind.MemorySemantics, mask);
    return this.u32(mask);
  }

  /** The zero of any type, in the form that `int`, `bool` and `composite` give it. */
  zero(type: Id): Id {
    const op = this.definitions.get(type)?.op;
    if (op === Op.TypeBool) return this.bool(false);
    return op === Op.TypeInt || op === Op.TypeFloat ? this.int(type, 0) : this.constant(Op.ConstantNull, type);
  }

  undef(type: Id): Id {
    return this.constant(Op.Undef, type);
  }

  /** OpConstantNull if all parts are zero, and a specialization constant if any is one, or is a variable's address. */
  composite(type: Id, parts: readonly Id[]): Id {
    if (parts.every((part) => this.isZero(part))) return this.constant(Op.ConstantNull, type);
    const isFixed = parts.every((part) => FIXED_CONSTANTS.includes(this.definitions.get(part)?.op ?? Op.Nop));
    return this.constant(isFixed ? Op.ConstantComposite : Op.SpecConstantComposite, type, parts);
  }

  specConstantOp(op: Op, type: Id, operands: readonly number[]): Id {
    return this.constant(Op.SpecConstantOp, type, [op, ...operands]);
  }

  isZero(id: Id): boolean {
    const found = this.definitions.get(id);
    if (found?.op === Op.Constant) return found.operands.every((word) => word === 0);
    return found?.op === Op.ConstantNull || found?.op === Op.ConstantFalse;
  }

  /** A number as OpConstant, OpSpecConstant and OpSwitch hold it for a scalar type: low word first. */
  literalWords(type: Id, value: number | bigint): number[] {
    const found = this.definitions.get(type);
    if (found?.op !== Op.TypeInt && found?.op !== Op.TypeFloat) throw new TypeError(`%${type} is not a number type`);
    const [width, signedness] = found.operands;
    if (width === 32 && typeof value === 'number') return [value >>> 0];
    const cut = (found.op === Op.TypeInt && signedness ? BigInt.asIntN : BigInt.asUintN)(width, BigInt(value));
    const words: number[] = [];
    for (let shift = 0; shift < width; shift += 32) words.push(Number(BigInt.asUintN(32, cut >> BigInt(shift))));
    return words;
  }

  private intern(op: Op, type: Id, operands: readonly number[], tag: string): Id {
    const known = this.interned.find(op, type, operands, tag);
    return known || this.interned.add(op, type, operands, tag, this.distinct(op, type, operands));
  }

  /** The capabilities that depend on a type's literals, which the grammar does not show. */
  private requireType(op: Op, operands: readonly number[], id: Id): void {
    if (op === Op.TypeInt && operands[0] !== 32) this.requireInteger(operands[0]);
    else if (op === Op.TypeFloat && operands.length === 1) this.requireFloat(operands[0], id);
    else if (op === Op.TypeVector) this.requireVector(operands[0], operands[1], id);
    else if (op === Op.TypeImage) this.requireImage(operands);
  }

  private requireInteger(width: number): void {
    const isNibble = width === 4 && this.needs.canUseCapability(Capability.Int4TypeINTEL);
    const unusual = isNibble ? Capability.Int4TypeINTEL : Capability.ArbitraryPrecisionIntegersALTERA;
    this.needs.requireCapability(INTEGER_CAPABILITIES[width] ?? unusual, `an integer of ${width} bits`);
  }

  private requireFloat(width: number, id: Id): void {
    if (width === 64) this.needs.requireCapability(Capability.Float64, 'double precision');
    if (width !== 16) return;
    this.needs.requireCapability(this.isKernel ? Capability.Float16Buffer : Capability.Float16, 'half precision');
    if (this.isKernel) this.context.halfTypes.push(id);
  }

  private requireVector(element: Id, lanes: number, id: Id): void {
    if (this.context.halfTypes.includes(element)) this.context.halfTypes.push(id);
    if (lanes >= 2 && lanes <= 4) return;
    const inKernel = lanes === 8 || lanes === 16 ? Capability.Vector16 : Capability.VectorAnyINTEL;
    this.needs.requireCapability(this.isKernel ? inKernel : Capability.LongVectorEXT, `a vector of ${lanes} lanes`);
  }

  private requireImage([, dim, , , , sampled, , access]: readonly number[]): void {
    const { needs } = this;
    if (this.isKernel) needs.requireCapability(Capability.ImageBasic, 'an image');
    if (access === AccessQualifier.ReadWrite) needs.requireCapability(Capability.ImageReadWrite, 'a read-write image');
    if (sampled !== 2 && (access ?? AccessQualifier.ReadOnly) === AccessQualifier.ReadOnly) return;
    if (dim === Dim.Dim1D) needs.requireCapability(Capability.Image1D, 'a 1D storage image');
    if (dim === Dim.Buffer) needs.requireCapability(Capability.ImageBuffer, 'a storage image buffer');
  }
}
