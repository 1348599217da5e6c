// What lifting knows about a module as a whole: the IR that stands for each id so far.

import { type Builtin, builtinTable } from '../../front/builtins/table.ts';
import { MAX_ALIGNMENT } from '../../front/llvm/normalize.ts';
import type { Attributes } from '../../ir/annotation.ts';
import { type Constant, isConstant } from '../../ir/constant.ts';
import { type IrFunction, Module } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { Unsupported, unsupported } from '../../ir/problem.ts';
import type { FunctionType, Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Annotations } from '../../spirv/annotations.ts';
import { AddressingModel, type BuiltIn, Decoration, MemoryModel, Op } from '../../spirv/enums.generated.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { mergeableNames } from '../../target/mergeable.ts';
import type { EntryLifter } from './debug/entries.ts';

/** A spec constant's value as its bits, whatever its type. */
export interface SpecBits {
  readonly bits: bigint;
}

type SpecValue = string | number | bigint | boolean | SpecBits;

export interface LiftOptions {
  /** How builtins are named: as in OpenCL C where it has them (the default), or all as `__spirv_…`. */
  readonly builtins?: 'opencl' | 'spirv';
  /** Values by SpecId, as numbers, `true` or `false`. The other spec constants take their defaults. */
  readonly specConstants?: ReadonlyMap<number, SpecValue>;
  /**
   * For IR that is to be compiled again: spec constants stay open unless a type or an initializer depends on one, and
   * kernel metadata holds only the types that the source declared.
   */
  readonly recompile?: boolean;
  /** Whether built-in variables stay globals, where their loads otherwise become calls. */
  readonly keepsBuiltInVariables?: boolean;
  /** Whether a kernel has `kernel_arg_name` even where no argument has a name. */
  readonly listsEmptyNames?: boolean;
  readonly readsAuxData?: boolean;
  readonly keepsDebugInfo?: boolean;
  /** A module to share types and constants with. */
  readonly sibling?: Module;
}

const NAMED = 1;
const DECORATED = 2;

/** The instructions that are looked for by opcode. */
const INDEXED = [
  Op.Source,
  Op.SourceExtension,
  Op.Name,
  Op.String,
  Op.MemoryModel,
  Op.EntryPoint,
  Op.ExecutionMode,
  Op.ExecutionModeId,
  Op.Function,
  Op.FunctionCall,
] as const;

/** A tree of keys with a function at each leaf: finding one builds no string. */
export class Overloads {
  fn: IrFunction | undefined = undefined;
  private readonly children = new Map<string | number, Overloads>();

  child(key: string | number): Overloads {
    let child = this.children.get(key);
    if (!child) {
      child = new Overloads();
      this.children.set(key, child);
    }
    return child;
  }
}

const BUILTIN_ATTRIBUTES: Attributes = new Map([['nounwind', true]]);

function isShaderModel(addressing: AddressingModel, memory: MemoryModel): boolean {
  const isPhysical = addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64;
  return !isPhysical && memory !== MemoryModel.OpenCL;
}

export function remembered<K, V>(known: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = known.get(key);
  if (value === undefined) {
    value = make(key);
    known.set(key, value);
  }
  return value;
}

export class Lifter {
  readonly spirv: SpirvModule;
  readonly annotations: Annotations;
  readonly mergeable: ReadonlySet<string>;
  readonly options: LiftOptions;
  readonly module: Module;
  readonly isShader: boolean;
  /** By SpecId: those of the options, and any that lifting gives. */
  readonly specValues: Map<number, SpecValue>;
  /** By id. */
  readonly types: (Type | undefined)[];
  readonly values: (Value | undefined)[];
  readonly builtIns = new Map<Id, BuiltIn>();
  /** The built-in variables that are used other than by a plain load. */
  readonly usedBuiltIns = new Set<Id>();
  debug: EntryLifter | undefined = undefined;
  /** The instruction in hand, where errors are reported. */
  at = 0;
  /** Whether the value of a spec constant has gone into a type, an initializer or a decoration. */
  specConstantsAreFixed = false;
  private readonly declarations = new Map<string, IrFunction>();
  private readonly symbols = new Set<string>();
  /** By id, so that the many without any cost no look-up. */
  private readonly marks: Uint8Array;
  private readonly offsets = new Map<Op, number[]>(INDEXED.map((op) => [op, []]));
  /** By the name and types that a builtin's symbol is made from. */
  readonly overloads = new Overloads();
  /** By FunctionControl. */
  readonly attributeSets = new Map<number, Attributes>();
  private readonly rows = new Map<number, Builtin[]>();
  private suffix = 0;

  constructor(spirv: SpirvModule, options: LiftOptions) {
    this.spirv = spirv;
    this.annotations = new Annotations(spirv);
    this.mergeable = mergeableNames(spirv);
    this.options = options;
    this.module = new Module(spirv.file, options.sibling);
    this.types = new Array(spirv.definitions.length).fill(undefined);
    this.values = new Array(spirv.definitions.length).fill(undefined);
    this.marks = new Uint8Array(spirv.definitions.length);
    const { instructions, words } = spirv;
    for (let index = 0; index < instructions.length; index++) {
      const op = spirv.opcode(instructions[index]);
      if (op <= Op.FunctionCall || op === Op.ExecutionModeId) this.offsets.get(op)?.push(instructions[index]);
    }
    this.specValues = new Map(options.specConstants);
    this.isShader = this.all(Op.MemoryModel).some((at) => isShaderModel(words[at + 1], words[at + 2]));
    for (const at of this.all(Op.Name)) this.marks[words[at + 1]] |= NAMED;
    for (const id of this.annotations.decorations.keys()) this.marks[id] |= DECORATED;
  }

  all(op: (typeof INDEXED)[number]): readonly number[] {
    return this.offsets.get(op) ?? [];
  }

  /** Empty without an OpName. */
  nameOf(id: Id): string {
    return (this.marks[id] & NAMED && this.annotations.nameOf(id)) || '';
  }

  isAnnotated(id: Id): boolean {
    return this.marks[id] !== 0;
  }

  isDecorated(id: Id): boolean {
    return (this.marks[id] & DECORATED) !== 0;
  }

  /** Runs a step that may throw Unsupported, and refuses the input at the instruction in hand if it does. */
  located<T>(step: () => T): T {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      return this.spirv.refuse(this.at, error.message);
    }
  }

  type(id: Id): Type {
    return this.types[id] ?? unsupported(`%${id} is not a type that has been declared`);
  }

  /** The id of what a pointer type points to; 0 for an untyped pointer or another type. */
  pointeeId(pointerType: Id): Id {
    const at = this.spirv.definition(pointerType);
    return this.spirv.opcode(at) === Op.TypePointer ? this.spirv.words[at + 3] : 0;
  }

  pointee(pointerType: Id): Type {
    return this.type(this.pointeeId(pointerType) || unsupported(`%${pointerType} is not a typed pointer`));
  }

  isSpecConstant(id: Id): boolean {
    const op = this.spirv.opcodeOf(id);
    return (op >= Op.SpecConstantTrue && op <= Op.SpecConstantOp) || op === Op.SpecConstantCompositeReplicateEXT;
  }

  /** For a part of another constant. */
  constant(id: Id): Constant {
    const value = this.values[id];
    return value && isConstant(value) ? value : unsupported(`%${id} is not a constant that has been declared`);
  }

  /** For a constant whose value cannot change any more. */
  fixedConstant(id: Id): Constant {
    this.specConstantsAreFixed ||= this.isSpecConstant(id);
    return this.constant(id);
  }

  integer(id: Id): number {
    const constant = this.fixedConstant(id);
    return constant.kind === 'int' ? Number(constant.value) : unsupported(`%${id} is not an integer constant`);
  }

  /** From Alignment or AlignmentId; 0 without one. */
  alignmentOf(id: Id): number {
    if (!this.isDecorated(id)) return 0;
    const byId = this.annotations.value(id, Decoration.AlignmentId);
    return powerOfTwoIn(byId ? this.integer(byId) : (this.annotations.value(id, Decoration.Alignment) ?? 0));
  }

  /** The name if no global has it yet, or else one with a suffix. */
  claimSymbol(name: string): string {
    let symbol = name;
    while (symbol && this.symbols.has(symbol)) symbol = `${name}.${++this.suffix}`;
    this.symbols.add(symbol);
    return symbol;
  }

  /** OpenCL C's functions for a core instruction, or with `isWorkItem` for a BuiltIn. */
  builtinsFor(opcode: number, isWorkItem = false): readonly Builtin[] {
    const key = isWorkItem ? ~opcode : opcode;
    return remembered(this.rows, key, () => builtinTable().withOpcode(opcode, isWorkItem));
  }

  /** A builtin or an intrinsic. */
  declare(name: string, type: FunctionType): IrFunction {
    const key = `${type.id} ${name}`;
    let fn = this.declarations.get(key);
    if (!fn) {
      const imported = this.symbols.has(name) ? this.module.functions.find((known) => known.name === name) : undefined;
      const fits = imported?.isDeclaration && imported.functionType === type && name.startsWith('llvm.');
      fn = fits ? imported : this.module.addFunction(this.claimSymbol(name), type);
      if (name.startsWith('llvm.')) fn.callingConvention = CallingConvention.C;
      else fn.attributes = BUILTIN_ATTRIBUTES;
      this.declarations.set(key, fn);
    }
    return fn;
  }
}

/** What an alignment promises that LLVM can say. llc writes 128 with its sign extended, which this also puts right. */
export function powerOfTwoIn(align: number): number {
  return Math.min((align & -align) >>> 0, MAX_ALIGNMENT);
}
