// CUDA and HIP make every pointer generic, and OpenCL C 2.0 those that builtins take. Where a generic pointer can only
// come from one named address space, this computes it in that space, and makes its accesses name the space.
import { addressOperand, isAtomic } from '../../analysis/accesses.ts';
import { derivesPointer, MIXED_SPACE, NO_SPACE, SpaceInference } from '../../analysis/address-spaces.ts';
import { isUndefined } from '../../ir/constant.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

function isGeneric({ type }: Value): boolean {
  return type.kind === 'pointer' && type.addressSpace === AddressSpace.Generic;
}

/** The pointer that a generic one was cast from. */
function sourceOf(pointer: Value): Value | undefined {
  if (!isGeneric(pointer) || (pointer.kind !== 'instruction' && pointer.kind !== 'expression')) return undefined;
  return pointer.op === Opcode.AddrSpaceCast ? pointer.operands[0] : undefined;
}

export class NamedSpaces extends SpaceInference {
  constructor(fn: IrFunction) {
    super(fn);
    this.settle();
  }

  /** A pointer in a named space is there, whatever it was cast from. */
  override of(pointer: Value): number {
    return isGeneric(pointer) ? super.of(pointer) : addressSpaceOf(pointer.type);
  }

  /** A null counts as mixed: in a named space it may be the address of the first variable. */
  protected override stated(pointer: Value): number {
    const named = sourceOf(pointer) ?? pointer;
    if (isUndefined(pointer)) return NO_SPACE;
    return isGeneric(named) ? MIXED_SPACE : addressSpaceOf(named.type);
  }
}

/** clang passes a HIP kernel's global pointer on through an integer. */
function skipIntegers(module: Module, fn: IrFunction): void {
  const { layout } = module;
  rewriteFunction(module, fn, (cast, builder) => {
    const [integer] = cast.operands;
    if (cast.op !== Opcode.IntToPtr || !isGeneric(cast)) return undefined;
    if (integer.kind !== 'instruction' || integer.op !== Opcode.PtrToInt) return undefined;
    const [pointer] = integer.operands;
    const isWhole = layout.bitsOf(integer.type) === layout.pointerBits();
    const isGlobal = addressSpaceOf(pointer.type) === AddressSpace.Global;
    return isWhole && isGlobal ? builder.cast(Opcode.AddrSpaceCast, pointer, cast.type) : undefined;
  });
}

/** Gives each offset, phi and select its named space, and its users a cast back to the generic one. */
function deriveInNamedSpaces({ types, constants }: Module, fn: IrFunction): void {
  const spaces = new NamedSpaces(fn);
  const casts = new Map<Value, Instruction>();
  const narrowed = spaces.pointers.filter(
    (pointer) =>
      isGeneric(pointer) && derivesPointer(pointer) && pointer.op !== Opcode.AddrSpaceCast && spaces.of(pointer) >= 0,
  );
  if (narrowed.length === 0) return;
  for (const pointer of narrowed) {
    casts.set(pointer, new Instruction(Opcode.AddrSpaceCast, pointer.type, [pointer]));
    pointer.type = types.pointer(spaces.of(pointer));
  }
  forEachInstruction(fn, (user) => {
    const named = (operand: Value): Value =>
      isGeneric(operand) ? (sourceOf(operand) ?? constants.poison(user.type)) : operand;
    user.operands = user.operands.map(casts.has(user) ? named : (operand) => casts.get(operand) ?? operand);
  });
  for (const block of fn.blocks) {
    const all = block.instructions.flatMap((each) => (casts.has(each) ? [each, casts.get(each) as Instruction] : each));
    block.instructions = [...all.filter(({ op }) => op === Opcode.Phi), ...all.filter(({ op }) => op !== Opcode.Phi)];
  }
}

function nameSpaceOfAccess(instruction: Instruction): Value | undefined {
  const { op, operands, type } = instruction;
  if (op === Opcode.OpenClStd) instruction.operands = operands.map((operand) => sourceOf(operand) ?? operand);
  const at = op === Opcode.AddrSpaceCast ? 0 : addressOperand(instruction);
  const source = at < 0 ? undefined : sourceOf(operands[at]);
  if (op === Opcode.AddrSpaceCast) return source?.type === type ? source : undefined;
  // Drivers have no atomics on private memory.
  if (source && !(isAtomic(instruction) && addressSpaceOf(source.type) === AddressSpace.Private)) operands[at] = source;
  return undefined;
}

function dropUnusedCasts(fn: IrFunction): void {
  const used = new Set<Value>();
  forEachInstruction(fn, ({ operands }) => {
    for (const operand of operands) used.add(operand);
  });
  const isNeeded = (instruction: Instruction): boolean =>
    used.has(instruction) || (instruction.op !== Opcode.AddrSpaceCast && instruction.op !== Opcode.PtrToInt);
  for (const block of fn.blocks) block.instructions = block.instructions.filter(isNeeded);
}

export function narrowGenericPointers(module: Module, fn: IrFunction): void {
  skipIntegers(module, fn);
  deriveInNamedSpaces(module, fn);
  rewriteFunction(module, fn, nameSpaceOfAccess);
  dropUnusedCasts(fn);
}
