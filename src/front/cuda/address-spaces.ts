// NVPTX's address spaces as SPIR's. Space 0 is generic there, so allocas, globals and kernel arguments, which SPIR-V
// must place in a named space, are cast to generic for their users.

import type { Attributes } from '../../ir/annotation.ts';
import type { Builder } from '../../ir/builder.ts';
import { type Constant, isConstant } from '../../ir/constant.ts';
import { calledFunction, Instruction } from '../../ir/instruction.ts';
import { DataLayout } from '../../ir/layout.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { PackedArray } from '../../ir/packed-array.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, type FunctionType, type Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';

/** Constant memory becomes global, since SPIR-V has no generic pointer to UniformConstant. */
const SPACES: ReadonlyMap<number, AddressSpace> = new Map([
  [0, AddressSpace.Generic],
  [1, AddressSpace.Global],
  [3, AddressSpace.Local],
  [4, AddressSpace.Global],
  [5, AddressSpace.Private],
  [101, AddressSpace.Private],
]);

/** Added to a space that has no counterpart, so that the back end refuses it and does not take it for one of SPIR's. */
const UNKNOWN_SPACES = 1000;

class SpaceMapper {
  private readonly module: Module;
  /** By the old type's id. */
  private readonly mappedTypes: Type[] = [];
  /** What stands for each old constant, global or argument. */
  private readonly mapped = new Map<Value, Value>();

  constructor(module: Module) {
    this.module = module;
  }

  run(): void {
    const { module } = this;
    const structs = module.types.all.filter((type) => type.kind === 'struct' && type.name !== undefined);
    for (const type of structs)
      if (type.kind === 'struct') type.members = type.members.map((member) => this.type(member));
    module.layout = new DataLayout(module.layout.text.replace(/-p[1-9][\d:]*/g, ''));
    for (const global of [...module.variables, ...module.aliases, ...module.functions]) this.place(global);
    for (const variable of module.variables) {
      variable.initializer &&= this.constant(variable.initializer);
    }
    for (const alias of module.aliases) alias.aliasee = this.cast(this.constant(alias.aliasee), alias.type);
    const prologues = new Map(module.functions.map((fn) => [fn, this.mapSignature(fn)]));
    for (const fn of module.definitions) {
      rewriteFunction(module, fn, (instruction, builder) => this.mapInstruction(instruction, builder));
      fn.blocks[0].instructions = [...(prologues.get(fn) ?? []), ...fn.blocks[0].instructions];
    }
  }

  /** Takes a type of the input. */
  private type(type: Type): Type {
    this.mappedTypes[type.id] ??= this.mapType(type);
    return this.mappedTypes[type.id];
  }

  private mapType(type: Type): Type {
    const { types } = this.module;
    const all = (list: readonly Type[]): Type[] => list.map((member) => this.type(member));
    switch (type.kind) {
      case 'pointer':
        return types.pointer(SPACES.get(type.addressSpace) ?? UNKNOWN_SPACES + type.addressSpace);
      case 'vector':
      case 'array':
        return types[type.kind](this.type(type.element), type.length);
      case 'struct':
        return type.name === undefined ? types.struct(all(type.members), type.packed) : type;
      case 'function':
        return types.function(this.type(type.result), all(type.parameters), type.variadic);
      default:
        return type;
    }
  }

  private cast(constant: Constant, type: Type): Constant {
    return constant.type === type ? constant : this.module.constants.expression(Opcode.AddrSpaceCast, type, [constant]);
  }

  private place(global: GlobalValue): void {
    const seenAs = this.type(global.type);
    if (global.kind !== 'function') {
      const space = addressSpaceOf(seenAs);
      global.type = this.module.types.pointer(space === AddressSpace.Generic ? AddressSpace.Global : space);
      global.valueType = this.type(global.valueType);
    }
    this.mapped.set(global, this.cast(global, seenAs));
  }

  private constant(constant: Constant): Constant {
    if (constant.kind === 'int' || constant.kind === 'float' || constant instanceof PackedArray) return constant;
    const known = (this.mapped.get(constant) as Constant | undefined) ?? this.mapConstant(constant);
    this.mapped.set(constant, known);
    return known;
  }

  private mapConstant(constant: Constant): Constant {
    const { constants } = this.module;
    const type = this.type(constant.type);
    const all = (list: readonly Constant[]): Constant[] => list.map((part) => this.constant(part));
    if (constant.kind === 'composite') return constants.composite(type, all(constant.elements));
    if (constant.kind !== 'expression') return constants[constant.kind === 'null' ? 'zero' : 'undef'](type);
    const operands = all(constant.operands);
    const [base] = operands;
    if (constant.op === Opcode.AddrSpaceCast) return this.cast(base, type);
    const details = { ...constant, elementType: constant.elementType && this.type(constant.elementType) };
    const isOffsetCast = constant.op === Opcode.GetElementPtr && base.type === type;
    if (!isOffsetCast || base.kind !== 'expression' || base.op !== Opcode.AddrSpaceCast) {
      return constants.expression(constant.op, type, operands, details);
    }
    // The cast goes outermost, where an access can drop it.
    const [named] = base.operands;
    return this.cast(constants.expression(constant.op, named.type, [named, ...operands.slice(1)], details), type);
  }

  /** Only a kernel keeps `byval`: another function gets a generic pointer, and copies what it points to. */
  private attributes(attributes: Attributes, keepsByValue: boolean): Attributes {
    const kept = [...attributes].filter(([name]) => keepsByValue || name !== 'byval');
    return new Map(kept.map(([name, value]) => [name, typeof value === 'object' ? this.type(value) : value]));
  }

  /** Gives the instructions that make each argument what the body expects. */
  private mapSignature(fn: IrFunction): Instruction[] {
    const prologue = fn.arguments.flatMap((argument) => this.mapArgument(argument, fn.isKernel));
    const { result, variadic } = this.type(fn.functionType) as FunctionType;
    const parameters = fn.arguments.map((argument) => argument.type);
    fn.functionType = this.module.types.function(result, parameters, variadic);
    return prologue;
  }

  private mapArgument(argument: Argument, isKernel: boolean): Instruction[] {
    const { types } = this.module;
    const seenAs = this.type(argument.type);
    const copied = argument.attributes.get('byval');
    argument.attributes = this.attributes(argument.attributes, isKernel);
    argument.pointeeHint &&= this.type(argument.pointeeHint);
    argument.type = seenAs;
    if (addressSpaceOf(seenAs) !== AddressSpace.Generic || seenAs.kind !== 'pointer') return [];
    if (isKernel) argument.type = types.pointer(copied ? AddressSpace.Private : AddressSpace.Global);
    else if (typeof copied !== 'object') return [];
    const copy = isKernel ? [] : this.privateCopy(argument, this.type(copied as Type));
    const cast = new Instruction(Opcode.AddrSpaceCast, seenAs, [copy[0] ?? argument]);
    this.mapped.set(argument, cast);
    return [...copy, cast];
  }

  /** The alloca comes first. */
  private privateCopy(pointer: Argument, type: Type): Instruction[] {
    const { types, constants, layout } = this.module;
    const slot = new Instruction(Opcode.Alloca, types.pointer(AddressSpace.Private), [constants.i32(1)]);
    const load = new Instruction(Opcode.Load, type, [pointer]);
    const store = new Instruction(Opcode.Store, types.void, [load, slot]);
    slot.elementType = type;
    load.align = layout.alignOf(type);
    store.align = load.align;
    slot.align = Math.max(load.align, Number(pointer.attributes.get('align') ?? 1));
    return [slot, load, store];
  }

  private mapInstruction(instruction: Instruction, builder: Builder): Value | undefined {
    const { op, attributes } = instruction;
    const callee = calledFunction(instruction);
    const type = this.type(instruction.type);
    instruction.type = type;
    instruction.elementType &&= this.type(instruction.elementType);
    instruction.operands = instruction.operands.map((operand, index, { length }) => {
      if (callee && index === length - 1) return operand;
      return isConstant(operand) ? this.constant(operand) : (this.mapped.get(operand) ?? operand);
    });
    if (attributes) {
      instruction.attributes = {
        ...attributes,
        parameters: attributes.parameters.map((set) => this.attributes(set, false)),
      };
    }
    if (callee?.isKernel) unsupported('a CUDA kernel cannot be called from device code');
    if (op === Opcode.AddrSpaceCast && instruction.operands[0].type === type) return instruction.operands[0];
    if (op !== Opcode.Alloca || addressSpaceOf(type) === AddressSpace.Private) return undefined;
    const slot = builder.append(instruction.copy(builder.types.pointer(AddressSpace.Private), instruction.operands));
    slot.name = instruction.name;
    return builder.cast(Opcode.AddrSpaceCast, slot, type);
  }
}

export function mapAddressSpaces(module: Module): void {
  new SpaceMapper(module).run();
}
