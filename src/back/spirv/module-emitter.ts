// The module-wide half of instruction selection: ids for types, constants and functions, and where errors go.
// Requires legal types. A back end extends it with its pointers and globals.

import { type Constant, isGlobal } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { PackedArray } from '../../ir/packed-array.ts';
import { recordProblem, Unsupported, unsupported } from '../../ir/problem.ts';
import type { FloatType, PointerType, StructType, Type } from '../../ir/type.ts';
import type { ModuleBuilder } from '../../spirv/builder.ts';
import { Capability, Decoration, FPEncoding, Op } from '../../spirv/enums.generated.ts';
import type { Needs } from '../../spirv/needs.ts';
import type { Registry } from '../../spirv/registry.ts';
import type { Id } from '../../spirv/words.ts';
import { VoluteError } from '../../support/diagnostic.ts';
import type { ModuleDescriber } from './debug/module.ts';
import { targetTypeId } from './target-types.ts';

/** By a dense number; 0 where there is none. */
class IdTable {
  private ids = new Int32Array(16);

  get(number: number): Id {
    return number < this.ids.length ? this.ids[number] : 0;
  }

  set(number: number, id: Id): Id {
    if (number >= this.ids.length) {
      const grown = new Int32Array(number * 4);
      grown.set(this.ids);
      this.ids = grown;
    }
    this.ids[number] = id;
    return id;
  }
}

export class ModuleEmitter {
  readonly module: Module;
  readonly builder: ModuleBuilder;
  readonly registry: Registry;
  readonly needs: Needs;
  /** Specialization constants by their id and definition, so that each is declared once. */
  readonly specConstants = new Map<string, Id>();
  debug: ModuleDescriber | undefined = undefined;
  private readonly typeIds = new IdTable();
  private readonly constantIds = new IdTable();
  private readonly addressIds = new Map<Constant, Id>();
  private readonly functionIds = new Map<IrFunction, Id>();
  private readonly reported = new Set<string>();

  constructor(module: Module, builder: ModuleBuilder) {
    this.module = module;
    this.builder = builder;
    this.registry = builder.registry;
    this.needs = builder.needs;
  }

  typeId(type: Type): Id {
    return this.typeIds.get(type.id) || this.typeIds.set(type.id, this.makeType(type));
  }

  hasType(type: Type): boolean {
    return this.typeIds.get(type.id) !== 0;
  }

  /** Its type is `typeId(constant.type)`. */
  constantId(constant: Constant): Id {
    if (!isGlobal(constant))
      return this.constantIds.get(constant.id) || this.constantIds.set(constant.id, this.makeConstant(constant));
    const id = this.addressIds.get(constant) ?? this.makeConstant(constant);
    this.addressIds.set(constant, id);
    return id;
  }

  functionId(fn: IrFunction): Id {
    let id = this.functionIds.get(fn);
    if (id === undefined) {
      id = this.builder.newId();
      this.functionIds.set(fn, id);
    }
    return id;
  }

  /** Runs a step; if it refuses, records the problem at the given place and gives undefined. */
  attempt<T>(global: GlobalValue | undefined, step: () => T, instruction?: Instruction): T | undefined {
    try {
      return step();
    } catch (error) {
      this.report(error, global, instruction);
      return undefined;
    }
  }

  /** For a `catch` clause. A missing feature is reported once for each function, at its first use. */
  report(error: unknown, global: GlobalValue | undefined, instruction?: Instruction): void {
    if (!(error instanceof VoluteError)) {
      recordProblem(this.module.problems, error, global, instruction);
      return;
    }
    const { message } = error.diagnostics[0];
    const key = `${global?.name} ${message}`;
    if (!this.reported.has(key)) recordProblem(this.module.problems, new Unsupported(message), global, instruction);
    this.reported.add(key);
  }

  protected pointerTypeId(type: PointerType): Id {
    return unsupported(`a pointer to address space ${type.addressSpace} cannot be a value here`);
  }

  /** A global's address, or a constant expression. */
  protected addressId(_constant: Constant): Id {
    return unsupported('the address of a global cannot be a constant here');
  }

  protected makeType(type: Type): Id {
    const { registry } = this;
    switch (type.kind) {
      case 'void':
        return registry.voidType();
      case 'int':
        return type.bits === 1 ? registry.boolType() : registry.intType(type.bits);
      case 'float':
        return this.makeFloatType(type);
      case 'pointer':
        return this.pointerTypeId(type);
      case 'vector':
        return registry.vectorType(this.typeId(type.element), type.length);
      case 'array':
        return registry.arrayType(this.typeId(type.element), type.length);
      case 'struct':
        return this.makeStructType(type);
      case 'function':
        return registry.functionType(
          this.typeId(type.result),
          type.parameters.map((parameter) => this.typeId(parameter)),
        );
      case 'target':
        return targetTypeId(this, type);
      default:
        return unsupported(`SPIR-V has no ${type.kind} type`);
    }
  }

  protected makeConstant(constant: Constant): Id {
    const { registry } = this;
    switch (constant.kind) {
      case 'int':
        if (constant.type.bits === 1) return registry.bool(constant.signed !== 0);
        return registry.int(this.typeId(constant.type), constant.type.bits === 32 ? constant.signed : constant.value);
      case 'float':
        return registry.floatBits(this.typeId(constant.type), constant.bits);
      case 'null':
        return registry.zero(this.typeId(constant.type));
      case 'undef':
      case 'poison':
        return registry.undef(this.typeId(constant.type));
      case 'composite':
        return registry.composite(
          this.typeId(constant.type),
          (constant instanceof PackedArray ? constant : constant.elements).map((element) => this.constantId(element)),
        );
      default:
        return this.addressId(constant);
    }
  }

  private makeFloatType({ format, bits }: FloatType): Id {
    if (bits > 64) unsupported(`SPIR-V has no ${format} type`);
    if (format !== 'bfloat') return this.registry.floatType(bits);
    this.needs.requireCapability(Capability.BFloat16TypeKHR, 'bfloat');
    return this.registry.type(Op.TypeFloat, [bits, FPEncoding.BFloat16KHR]);
  }

  private makeStructType(type: StructType): Id {
    const members = type.members.map((member) => this.typeId(member));
    const isPacked = type.packed && this.needs.has(Capability.Kernel);
    if (!type.name && !isPacked) return this.registry.structType(members);
    const id = this.registry.distinct(Op.TypeStruct, 0, members);
    if (type.name) this.builder.name(id, type.name);
    if (isPacked) this.builder.decorate(id, Decoration.CPacked);
    return id;
  }
}
