// The binding address model. Requires an inlined kernel that still has its arguments, and that has asked for all its
// implicit buffers. Guarantees that each access to a buffer goes through a variable with a binding.
//
// A pointer that is traced to one buffer gets a twin, which takes the same steps in that buffer's variable, and its
// accesses use the twin. The pointer itself stays for comparisons, casts and stores, and is dead code if there are
// none. Any other pointer chooses its buffer at each access, by the number in its high bits.

import { addressOperand, alignmentOfAccess } from '../../analysis/accesses.ts';
import type { Builder } from '../../ir/builder.ts';
import { buildIf, buildIfElse } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { resolve, type Value } from '../../ir/value.ts';
import { assignBindings, type BoundBuffer } from '../abi/bindings.ts';
import { Prologue } from '../builtins/prologue.ts';
import { type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { AddressFormat } from './address-format.ts';
import { Also, passesPointerOn } from './buffer-reach.ts';
import { type BufferUse, BufferUses, WIDEST_ELEMENT_BYTES } from './buffer-uses.ts';
import { TAGGED_SPACES } from './groups.ts';

class BufferBinder {
  private readonly uses: BufferUses;
  private readonly bound: ReadonlyMap<BufferUse, BoundBuffer>;
  private readonly format: AddressFormat;
  private readonly prologue: Prologue;
  private readonly twins = new Map<Value, Value>();
  private readonly phis: Instruction[] = [];

  constructor(program: ShaderModule, kernel: Kernel) {
    this.uses = new BufferUses(program, kernel);
    this.bound = assignBindings(program, kernel, this.uses.all);
    this.format = new AddressFormat(program.module);
    this.prologue = new Prologue(program.module, kernel.fn);
    for (const use of this.bound.keys()) {
      // If an aligned access is a whole number of steps away, then the start is aligned too.
      const stated = Number(use.root.attributes.get('align') ?? 1);
      const align = Math.min(use.accessAlign, Math.max(use.stepAlign, stated));
      const { builder } = this.prologue;
      this.twins.set(use.root, this.pointerInto(builder, use, this.addressOf(builder, use.root), align));
    }
  }

  rewrite(instruction: Instruction, builder: Builder): Value | null | undefined {
    if (addressOperand(instruction) >= 0) return this.redirect(instruction, builder);
    if (instruction.op === Opcode.ICmp) this.compareTwins(instruction);
    else if (passesPointerOn(instruction) && this.hasTwin(instruction)) {
      this.twins.set(instruction, this.buildTwin(instruction, builder));
    }
    return undefined;
  }

  finish(): void {
    for (const phi of this.phis) {
      (this.twins.get(phi) as Instruction).operands = phi.operands.map((operand) => this.twinOf(resolve(operand)));
    }
    this.prologue.finish();
  }

  private hasTwin(pointer: Value): boolean {
    return this.uses.onlyOf(pointer)?.isAccessed === true;
  }

  private twinOf(pointer: Value): Value {
    const { constants, types } = this.prologue.builder;
    return this.twins.get(pointer) ?? constants.zero(types.pointer(ShaderSpace.StorageBuffer));
  }

  private buildTwin(pointer: Instruction, builder: Builder): Value {
    const { op, operands } = pointer;
    const type = builder.types.pointer(ShaderSpace.StorageBuffer);
    if (op !== Opcode.Phi && op !== Opcode.Select && op !== Opcode.GetElementPtr) return this.twinOf(operands[0]);
    if (op === Opcode.Phi) this.phis.push(pointer);
    const twinned = operands.map((operand) => (operand.type.kind === 'pointer' ? this.twinOf(operand) : operand));
    const twin = builder.append(pointer.copy(type, op === Opcode.Phi ? [] : twinned));
    twin.name = pointer.name;
    return twin;
  }

  /** A loop that runs a pointer up to an end then needs no address. */
  private compareTwins({ operands }: Instruction): void {
    const { uses } = this;
    if (operands[0].type.kind !== 'pointer' || uses.onlyOf(operands[0]) !== uses.onlyOf(operands[1])) return;
    if (operands.some((pointer) => !this.hasTwin(pointer) || uses.reach.of(pointer).also & Also.Null)) return;
    for (const [index, pointer] of operands.entries()) operands[index] = this.twinOf(pointer);
  }

  private redirect(access: Instruction, builder: Builder): Value | null | undefined {
    const at = addressOperand(access);
    const pointer = access.operands[at];
    if (this.hasTwin(pointer)) {
      access.operands[at] = this.twinOf(pointer);
      return undefined;
    }
    const reached = this.uses.reachedBy(access);
    const { also } = this.uses.reach.of(pointer);
    if (reached.length === 0 && !(also & Also.AnyBuffer)) return undefined;
    const address = this.addressOf(builder, pointer);
    const numberOf = (value: Value): Value => this.format.bufferNumber(builder, value);
    const number = numberOf(address);
    const align = Math.min(alignmentOfAccess(access), WIDEST_ELEMENT_BYTES);
    const through = (target: Value): Value[] => {
      const copy = builder.append(access.copy(access.type, access.operands.with(at, target)));
      return access.type.kind === 'void' ? [] : [copy];
    };
    const mayMiss = (also & ~Also.Null) !== 0;
    const choose = ([use, ...others]: readonly BufferUse[]): Value[] => {
      if (!use && also & Also.AnyBuffer) this.flagIfStray(builder, address, also);
      if (!use) return through(pointer);
      const inBuffer = (): Value[] => through(this.pointerInto(builder, use, address, align));
      if (others.length === 0 && !mayMiss) return inBuffer();
      const isIn = builder.compare(Predicate.Eq, number, numberOf(this.addressOf(builder, use.root)));
      return buildIfElse(builder, isIn, inBuffer, () => choose(others));
    };
    return choose(reached)[0] ?? null;
  }

  /** For an address that is in no buffer. */
  private flagIfStray(builder: Builder, address: Value, also: number): void {
    const tags = also & Also.OwnMemory ? TAGGED_SPACES.map((space) => this.format.hasTag(builder, address, space)) : [];
    const isOwn = tags.reduce((any, has) => builder.or(any, has), builder.constants.bool(false));
    const flag = this.twinOf(this.uses.strayFlag().root);
    buildIf(builder, builder.not(isOwn), () => builder.store(builder.constants.i32(1), flag));
  }

  private addressOf(builder: Builder, pointer: Value): Value {
    return builder.cast(Opcode.PtrToInt, pointer, this.format.type);
  }

  /** It steps in units of `align`, so that the variable can have elements that wide. */
  private pointerInto(builder: Builder, use: BufferUse, address: Value, align: number): Value {
    const { variable, start } = this.bound.get(use) as BoundBuffer;
    const bytes = builder.add(this.format.bufferOffset(builder, address), start ?? 0);
    return builder.gep(builder.types.array(builder.types.i8, align), variable, [builder.lshr(bytes, Math.log2(align))]);
  }
}

export function bindBuffers(program: ShaderModule, kernel: Kernel): void {
  if (program.addressModel !== 'binding' || kernel.isShader) return;
  const binder = new BufferBinder(program, kernel);
  rewriteFunction(program.module, kernel.fn, (instruction, builder) => binder.rewrite(instruction, builder));
  binder.finish();
}
