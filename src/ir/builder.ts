// Appends instructions to a function, folding those whose integer result is known.
import { listOf, mapped, tabulated } from '../support/arrays.ts';
import { refuse } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { type Constant, type ConstantTable, isConstant } from './constant.ts';
import { foldBinary, foldCast, foldCompare } from './fold.ts';
import { Instruction } from './instruction.ts';
import { Block, type IrFunction, type Module } from './module.ts';
import { Opcode, Predicate } from './opcode.ts';
import { laneCount, memberCount, memberType, scalarBits, scalarOf, type Type, type TypeTable } from './type.ts';
import type { Value } from './value.ts';

/** A number stands for a constant of the other operand's type. */
export type Operand = Value | number | bigint;

export class Builder {
  readonly module: Module;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  readonly fn: IrFunction;
  /** Where instructions go. It starts as the function's last block, or as a new entry block. */
  block: Block;
  /** New instructions take their place in the source from this one. */
  origin: Instruction | undefined = undefined;

  constructor(module: Module, fn: IrFunction) {
    this.module = module;
    this.types = module.types;
    this.constants = module.constants;
    this.fn = fn;
    if (fn.blocks.length === 0) fn.blocks.push(new Block());
    this.block = fn.blocks[fn.blocks.length - 1];
  }

  /** Adds the block to the function, and goes on in it. */
  enter(block: Block): void {
    this.fn.blocks.push(block);
    this.block = block;
  }

  append(instruction: Instruction): Instruction {
    if (--this.module.growthLeft < 0) this.refuseGrowth(instruction);
    this.block.instructions.push(instruction);
    return instruction;
  }

  /** Builds straight-line code in the middle of a block. A negative place counts from its end. */
  insertAt<T>(block: Block, place: number, build: () => T): T {
    const rest = block.instructions.splice(place);
    this.block = block;
    const result = build();
    block.instructions = block.instructions.concat(rest);
    return result;
  }

  /** Ends the compilation, where other refusals let it go on. */
  private refuseGrowth({ position }: Instruction): never {
    const { source, file } = this.module;
    const place = source && position >= 0 ? source.placeOf(position) : { file, function: this.fn.name };
    return refuse(`lowering would add more instructions than the limit of ${LIMITS.addedInstructions}`, place);
  }

  emit(op: Opcode, type: Type, operands: Value[], subop = 0): Instruction {
    const instruction = new Instruction(op, type, operands);
    instruction.subop = subop;
    if (this.origin) {
      instruction.location = this.origin.location;
      instruction.position = this.origin.position;
    }
    return this.append(instruction);
  }

  operand(value: Operand, type: Type): Value {
    return typeof value === 'object' ? value : this.constants.of(type, value);
  }

  binary(op: Opcode, left: Value, operand: Operand, flags = 0): Value {
    const right = this.operand(operand, left.type);
    const folded = foldBinary(this.constants, op, left, right);
    if (folded) return folded;
    const instruction = this.emit(op, left.type, listOf(left, right));
    instruction.flags = flags;
    return instruction;
  }

  add(left: Value, right: Operand): Value {
    return this.binary(Opcode.Add, left, right);
  }

  sub(left: Value, right: Operand): Value {
    return this.binary(Opcode.Sub, left, right);
  }

  mul(left: Value, right: Operand): Value {
    return this.binary(Opcode.Mul, left, right);
  }

  and(left: Value, right: Operand): Value {
    return this.binary(Opcode.And, left, right);
  }

  or(left: Value, right: Operand): Value {
    return this.binary(Opcode.Or, left, right);
  }

  xor(left: Value, right: Operand): Value {
    return this.binary(Opcode.Xor, left, right);
  }

  not(value: Value): Value {
    return this.xor(value, -1);
  }

  shl(left: Value, right: Operand): Value {
    return this.binary(Opcode.Shl, left, right);
  }

  lshr(left: Value, right: Operand): Value {
    return this.binary(Opcode.LShr, left, right);
  }

  ashr(left: Value, right: Operand): Value {
    return this.binary(Opcode.AShr, left, right);
  }

  /** `icmp` or `fcmp`, as the predicate says. */
  compare(predicate: Predicate, left: Value, operand: Operand): Value {
    const right = this.operand(operand, left.type);
    const op = predicate >= Predicate.Eq ? Opcode.ICmp : Opcode.FCmp;
    return (
      foldCompare(this.constants, predicate, left, right) ??
      this.emit(op, this.types.shapedLike(left.type, this.types.i1), listOf(left, right), predicate)
    );
  }

  select(condition: Value, whenTrue: Value, otherwise: Operand): Value {
    const whenFalse = this.operand(otherwise, whenTrue.type);
    if (condition.kind === 'int') return condition.value ? whenTrue : whenFalse;
    return whenTrue === whenFalse
      ? whenTrue
      : this.emit(Opcode.Select, whenTrue.type, listOf(condition, whenTrue, whenFalse));
  }

  /** A cast to the value's own type gives the value. */
  cast(op: Opcode, value: Value, type: Type): Value {
    return foldCast(this.constants, op, value, type) ?? this.emit(op, type, listOf(value));
  }

  bitcast(value: Value, type: Type): Value {
    return this.cast(Opcode.BitCast, value, type);
  }

  /** Truncates or extends an integer, or each lane. */
  resize(value: Value, type: Type, signed = false): Value {
    const extend = signed ? Opcode.SExt : Opcode.ZExt;
    return this.cast(scalarBits(type) < scalarBits(value.type) ? Opcode.Trunc : extend, value, type);
  }

  /** A lane of a vector, or a member of an aggregate. */
  extract(composite: Value, index: number): Value {
    const known = this.constants.member(composite, index);
    if (known) return known;
    const type = memberType(composite.type, index);
    if (composite.type.kind === 'vector') {
      return this.emit(Opcode.ExtractElement, type, listOf(composite, this.constants.i32(index)));
    }
    const instruction = this.emit(Opcode.ExtractValue, type, listOf(composite));
    instruction.indices = [index];
    return instruction;
  }

  insert(composite: Value, member: Value, index: number): Value {
    if (composite.type.kind === 'vector') {
      return this.emit(Opcode.InsertElement, composite.type, listOf(composite, member, this.constants.i32(index)));
    }
    const instruction = this.emit(Opcode.InsertValue, composite.type, listOf(composite, member));
    instruction.indices = [index];
    return instruction;
  }

  /** The members of a composite; a scalar alone. */
  members(value: Value): Value[] {
    const { kind } = value.type;
    if (kind !== 'vector' && kind !== 'array' && kind !== 'struct') return [value];
    return tabulated(memberCount(value.type), (index) => this.extract(value, index));
  }

  /** The reverse of `members`. */
  compose(type: Type, members: readonly Value[]): Value {
    if (members[0]?.type === type) return members[0];
    if (members.every(isConstant)) return this.constants.composite(type, members as readonly Constant[]);
    return members.reduce((whole, member, index) => this.insert(whole, member, index), this.constants.poison(type));
  }

  shuffle(first: Value, second: Value, mask: readonly number[]): Value {
    const type = this.types.vector(scalarOf(first.type), mask.length);
    const instruction = this.emit(Opcode.ShuffleVector, type, listOf(first, second));
    instruction.indices = mask;
    return instruction;
  }

  /** The scalar in as many lanes as `shape` has. */
  splat(scalar: Value, shape: Type): Value {
    return this.compose(
      this.types.shapedLike(shape, scalar.type),
      tabulated(laneCount(shape), () => scalar),
    );
  }

  /** Applies a scalar operation to each lane. An operand that is a scalar goes to every lane. */
  mapLanes(type: Type, operands: readonly Value[], operation: (lanes: Value[], lane: number) => Value): Value {
    const laneOf = (value: Value, lane: number): Value =>
      value.type.kind === 'vector' ? this.extract(value, lane) : value;
    const results = tabulated(laneCount(type), (lane) =>
      operation(
        mapped(operands, (value) => laneOf(value, lane)),
        lane,
      ),
    );
    return this.compose(type, results);
  }

  /** Goes at the start of the entry block. */
  alloca(type: Type, align = this.module.layout.alignOf(type)): Instruction {
    const instruction = new Instruction(Opcode.Alloca, this.types.pointer(0), [this.constants.i32(1)]);
    instruction.elementType = type;
    instruction.align = align;
    this.fn.blocks[0].instructions.unshift(instruction);
    return instruction;
  }

  load(type: Type, pointer: Value, align = this.module.layout.alignOf(type)): Instruction {
    const instruction = this.emit(Opcode.Load, type, listOf(pointer));
    instruction.align = align;
    return instruction;
  }

  store(value: Value, pointer: Value, align = this.module.layout.alignOf(value.type)): Instruction {
    const instruction = this.emit(Opcode.Store, this.types.void, listOf(value, pointer));
    instruction.align = align;
    return instruction;
  }

  /** A number is an `i32` index. */
  gep(elementType: Type, pointer: Value, indices: readonly Operand[]): Value {
    if (indices.every((index) => index === 0)) return pointer;
    const operands = mapped([pointer, ...indices], (operand) => this.operand(operand, this.types.i32));
    const instruction = this.emit(Opcode.GetElementPtr, pointer.type, operands);
    instruction.elementType = elementType;
    return instruction;
  }

  offsetPointer(pointer: Value, bytes: Operand): Value {
    return this.gep(this.types.i8, pointer, [bytes]);
  }

  call(callee: IrFunction, args: readonly Value[]): Instruction {
    const instruction = this.emit(Opcode.Call, callee.functionType.result, [...args, callee], callee.callingConvention);
    instruction.elementType = callee.functionType;
    return instruction;
  }

  /** A SPIR-V instruction. A number is an `i32`: a literal, an enumerant or a scope. */
  spirv(opcode: number, type: Type, operands: readonly Operand[]): Instruction {
    const values = mapped(operands, (value) => this.operand(value, this.types.i32));
    return this.emit(Opcode.Spirv, type, values, opcode);
  }

  phi(type: Type, values: Value[], from: Block[]): Instruction {
    const instruction = this.emit(Opcode.Phi, type, values);
    instruction.targets = from;
    return instruction;
  }

  branch(target: Block): void {
    this.emit(Opcode.Br, this.types.void, listOf()).targets = listOf(target);
  }

  branchIf(condition: Value, whenTrue: Block, whenFalse: Block): void {
    this.emit(Opcode.CondBr, this.types.void, listOf(condition)).targets = listOf(whenTrue, whenFalse);
  }

  ret(value?: Value): void {
    this.emit(Opcode.Ret, this.types.void, value ? listOf(value) : listOf());
  }
}
