// The module-wide state of the Kernel back end: pointer types, global variables and the constants that hold addresses.

import { type Constant, isUndefined } from '../../ir/constant.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import type { PointerType, Type } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';
import { ModuleBuilder } from '../../spirv/builder.ts';
import {
  AddressingModel,
  type BuiltIn,
  Capability,
  Decoration,
  MemoryModel,
  Op,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { applyDecorations, withDefaults } from '../spirv/decorations.ts';
import { ModuleEmitter } from '../spirv/module-emitter.ts';
import { AddressSpaces } from './address-spaces.ts';
import { constantExpressionId } from './constant-expressions.ts';
import { type HintSupport, hintSupportOf } from './instruction-hints.ts';
import { decorateLinkage } from './linkage.ts';
import { type Pointees, TYPED_POINTER } from './pointees.ts';
import { initializerGroups, type References } from './references.ts';
import type { Survey } from './survey.ts';
import { versionOfTriple } from './triple.ts';

/** What emitting a function found out, for the entry points that reach it. */
export interface FunctionFacts {
  readonly builtIns: Id[];
  /** Whether it multiplies, or adds, floats that may not be fused. */
  multiplies: boolean;
  adds: boolean;
  hasGenericAtomics: boolean;
}

/** Images and samplers, among others, have no null value. */
const NULLABLE = /^spirv\.(Event|DeviceEvent|ReserveId|Queue|CooperativeMatrix\w+)$/;

function hasNull(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every(hasNull);
  return type.kind === 'array' ? hasNull(type.element) : type.kind !== 'target' || NULLABLE.test(type.name);
}

export class OpenClModuleEmitter extends ModuleEmitter {
  readonly environment: TargetEnvironment;
  readonly references: References;
  readonly pointees: Pointees;
  readonly spaces: AddressSpaces;
  readonly hints: HintSupport;
  readonly facts = new Map<IrFunction, FunctionFacts>();
  readonly variableIds = new Map<GlobalVariable, Id>();
  private readonly builtIns = new Map<number, Id>();

  constructor(module: Module, environment: TargetEnvironment, { references, pointees }: Survey) {
    const bits = module.layout.pointerBits();
    const addressing = bits === 32 ? AddressingModel.Physical32 : AddressingModel.Physical64;
    super(module, new ModuleBuilder(environment, addressing, MemoryModel.OpenCL));
    this.environment = environment;
    this.references = references;
    this.pointees = pointees;
    const used = module.variables.filter((variable) => this.references.isUsed(variable));
    this.spaces = new AddressSpaces(this.registry, this.needs, bits, used);
    if (versionOfTriple(module.triple) === environment.version) this.needs.declare(environment.version);
    this.hints = hintSupportOf(this);
  }

  /** Whether the target has the enumerant without a later version, which a mere hint is not worth. */
  isFree(kind: OperandKind, value: number): boolean {
    return this.needs.canUseEnumerant(kind, value, this.needs.version);
  }

  /** The type of a pointer in the address space of `pointer`. */
  pointerLike(pointer: Type, pointee: Id): Id {
    return this.registry.pointerType(this.spaces.storageOf((pointer as PointerType).addressSpace), pointee);
  }

  parameterType(fn: IrFunction, argument: Argument): Id {
    if (argument.type.kind !== 'pointer') return this.typeId(argument.type);
    const pointee = this.typeId(this.pointees.of(fn, argument));
    const isCopy = argument.type.addressSpace === 0 && fn.isKernel && argument.attributes.has('byval');
    return isCopy
      ? this.registry.pointerType(StorageClass.Function, pointee)
      : this.pointerLike(argument.type, pointee);
  }

  resultType(fn: IrFunction): Id {
    const { result } = fn.functionType;
    if (result.kind !== 'pointer') return this.typeId(result);
    return this.pointerLike(result, this.typeId(this.pointees.ofResult(fn)));
  }

  signatureOf(fn: IrFunction): Id {
    const parameters = fn.arguments.map((argument) => this.parameterType(fn, argument));
    return this.registry.functionType(this.resultType(fn), parameters);
  }

  /** The type of `globalId(global)`. */
  globalType(global: GlobalVariable | IrFunction): Id {
    if (global.kind === 'variable') {
      return this.registry.pointerType(this.spaces.storageOfVariable(global), this.typeId(global.valueType));
    }
    if (this.isUncalledBlock(global)) return this.typeId(global.type);
    this.needs.requireCapability(Capability.FunctionPointersINTEL, `a pointer to function '${global.name}'`);
    return this.pointerLike(global.type, this.signatureOf(global));
  }

  globalId(global: GlobalVariable | IrFunction): Id {
    if (global.kind === 'variable') return this.variableIds.get(global) ?? this.registry.undef(this.globalType(global));
    const type = this.globalType(global);
    if (this.isUncalledBlock(global)) return this.registry.zero(type);
    return this.registry.constant(Op.ConstantFunctionPointerINTEL, type, [this.functionId(global)]);
  }

  builtInVariable(builtIn: BuiltIn, type: Id): Id {
    const key = type * 0x10000 + builtIn;
    let id = this.builtIns.get(key);
    if (id === undefined) {
      id = this.builder.globalVariable(this.registry.pointerType(StorageClass.Input, type), StorageClass.Input);
      this.builder.decorate(id, Decoration.BuiltIn, builtIn);
      this.builder.decorate(id, Decoration.Constant);
      this.builder.name(id, `__spirv_BuiltIn${enumerants(OperandKind.BuiltIn).nameOf(builtIn)}`);
      this.builtIns.set(key, id);
    }
    return id;
  }

  /** Each after those whose address it starts with, since SPIR-V has no forward references among them. */
  declareVariables(first = 0): void {
    const kept = this.module.variables.slice(first).filter((variable) => this.isKept(variable));
    for (const { variables, isCycle } of initializerGroups(kept)) {
      for (const variable of variables) {
        this.attempt(variable, () => {
          if (isCycle)
            unsupported("SPIR-V cannot express an initializer that leads back to its own variable's address");
          this.declareVariable(variable);
        });
      }
    }
  }

  protected override pointerTypeId(type: PointerType): Id {
    return this.pointerLike(type, this.registry.intType(8));
  }

  protected override addressId(constant: Constant): Id {
    return constantExpressionId(this, constant);
  }

  protected override makeType(type: Type): Id {
    if (type.kind !== 'target' || type.name !== TYPED_POINTER) return super.makeType(type);
    return this.registry.pointerType(this.spaces.storageOf(type.literals[0]), this.typeId(type.types[0]));
  }

  protected override makeConstant(constant: Constant): Id {
    if (constant.kind === 'null' && !hasNull(constant.type)) return this.registry.undef(this.typeId(constant.type));
    return super.makeConstant(constant);
  }

  /** OpenCL C calls blocks directly, so the address that clang puts in a block's literal is never read. */
  private isUncalledBlock(fn: IrFunction): boolean {
    return /_block_invoke(_\d+)?$/.test(fn.name) && !this.needs.canUseCapability(Capability.FunctionPointersINTEL);
  }

  private isKept(variable: GlobalVariable): boolean {
    return this.references.isUsed(variable) || variable.section !== 'llvm.metadata';
  }

  private declareVariable(variable: GlobalVariable): void {
    const { builder } = this;
    const { name, align, initializer } = variable;
    const storage = this.spaces.storageOfVariable(variable);
    let value = initializer && !isUndefined(initializer) && hasNull(initializer.type) ? initializer : undefined;
    if (initializer && storage === StorageClass.UniformConstant) value ??= this.module.constants.zero(initializer.type);
    const id = builder.newId();
    this.variableIds.set(variable, id);
    if (name) builder.name(id, name);
    const decorations = [
      ...(variable.isConstant ? [{ decoration: Decoration.Constant, operands: [] }] : []),
      ...(align ? [{ decoration: Decoration.Alignment, operands: [align] }] : []),
    ];
    applyDecorations(this, id, withDefaults(variable.decorations, decorations));
    decorateLinkage(this, variable, id);
    // Last, since the constants that its decorations name must come before it.
    builder.globalVariable(this.globalType(variable), storage, value && this.constantId(value), id);
  }
}
