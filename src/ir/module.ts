// The containers: a module of globals and functions, a function of blocks, a block of instructions.
import { listOf, mapped } from '../support/arrays.ts';
import type { SourceLocation } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { expectChanges } from '../support/shapes.ts';
import type { SourceText } from '../support/source-text.ts';
import { type Attachments, type Attributes, type Decoration, type MetadataNode, NO_ATTRIBUTES } from './annotation.ts';
import { type Constant, ConstantTable } from './constant.ts';
import type { DebugInfo } from './debug-info.ts';
import type { Instruction } from './instruction.ts';
import { DataLayout } from './layout.ts';
import { CallingConvention } from './opcode.ts';
import type { Doubt, Problem } from './problem.ts';
import { type FunctionType, type PointerType, type Type, TypeTable } from './type.ts';
import { type Argument, newArgument } from './value.ts';

export type Linkage =
  | 'external'
  | 'private'
  | 'internal'
  | 'available_externally'
  | 'linkonce'
  | 'linkonce_odr'
  | 'weak'
  | 'weak_odr'
  | 'common'
  | 'appending'
  | 'extern_weak';

/** Phis come first, and one terminator last. */
export class Block {
  name: string;
  instructions = listOf<Instruction>();
  /** The index in the function's blocks after `numberBlocks`. */
  id = -1;

  constructor(name = '') {
    this.name = name;
  }

  get terminator(): Instruction {
    return this.instructions[this.instructions.length - 1];
  }

  get successors(): readonly Block[] {
    return this.terminator.targets;
  }
}

expectChanges(new Block());

abstract class GlobalBase {
  /** Empty when unnamed. */
  name: string;
  /** The type of its address. */
  type: PointerType;
  linkage: Linkage = 'external';
  decorations: Decoration[] | undefined = undefined;
  attributes: Attributes = NO_ATTRIBUTES;
  section = '';
  location: SourceLocation | undefined = undefined;
  /** The byte offset in IR text, or -1. */
  position = -1;
  metadata: Attachments = new Map();
  facts: Map<string, unknown> | undefined = undefined;

  constructor(name: string, type: PointerType) {
    this.name = name;
    this.type = type;
  }

  get isModuleLocal(): boolean {
    return this.linkage === 'private' || this.linkage === 'internal';
  }
}

export class GlobalVariable extends GlobalBase {
  readonly kind = 'variable';
  valueType: Type;
  /** Undefined for a declaration. */
  initializer: Constant | undefined = undefined;
  isConstant = false;
  /** In bytes; 0 when the input gives none. */
  align = 0;

  constructor(name: string, type: PointerType, valueType: Type) {
    super(name, type);
    this.valueType = valueType;
  }
}

export class GlobalAlias extends GlobalBase {
  readonly kind = 'alias';
  valueType: Type;
  aliasee: Constant;

  constructor(name: string, type: PointerType, valueType: Type, aliasee: Constant) {
    super(name, type);
    this.valueType = valueType;
    this.aliasee = aliasee;
  }
}

/** What a kernel requires of the device that runs it. A back end provides each, or refuses the kernel. */
export interface DeviceRequirements {
  /** The size that its sub-group instructions, sub-group variables and warp operations are written for. */
  readonly subGroupSize?: number;
  /** Whether those are CUDA's warps: runs of work-items by local linear id, whatever the work-group's shape. */
  readonly warps?: boolean;
  /** Whether a work-item that has left counts as having come to every barrier, as in CUDA. */
  readonly barriersSkipExited?: boolean;
  /** The most work-items that a work-group may have, where local memory was set aside for each. */
  readonly maxWorkGroupItems?: number;
}

const NO_REQUIREMENTS: DeviceRequirements = {};

export class IrFunction extends GlobalBase {
  readonly kind = 'function';
  functionType: FunctionType;
  arguments: Argument[];
  callingConvention: number = CallingConvention.C;
  resultAttributes: Attributes = NO_ATTRIBUTES;
  requires = NO_REQUIREMENTS;
  /** Empty for a declaration. After `orderBlocks`, all are reachable and each follows its dominators. */
  blocks = listOf<Block>();
  /** Set for a definition whose blocks are not in memory: it has yet to be read, or it has been written. */
  isBodyAway = false;
  /** Whether LLVM has optimized the body. Its optimizer leaves `local_unnamed_addr`, which no front end writes. */
  isOptimized = false;

  constructor(name: string, type: PointerType, functionType: FunctionType) {
    super(name, type);
    this.functionType = functionType;
    this.arguments = mapped(functionType.parameters, newArgument);
  }

  /** For a definition that has been emitted. */
  dropBody(): void {
    this.blocks = listOf();
    this.isBodyAway = true;
  }

  /** An argument's entry in a list such as `kernel_arg_name`; empty if it has none. */
  argumentText(kind: string, index: number): string {
    const text = this.metadata.get(kind)?.operands[index];
    return typeof text === 'string' ? text : '';
  }

  get isDeclaration(): boolean {
    return this.blocks.length === 0 && !this.isBodyAway;
  }

  get isKernel(): boolean {
    return this.callingConvention === CallingConvention.SpirKernel;
  }
}

export type GlobalValue = GlobalVariable | GlobalAlias | IrFunction;

export function declareIntrinsic(module: Module, name: string, type: FunctionType): IrFunction {
  return module.functions.find((fn) => fn.name === name) ?? module.addFunction(name, type);
}

export class Module {
  /** The input's name, for diagnostics. */
  readonly file: string;
  /** The IR text that `position` fields point into. */
  source: Pick<SourceText, 'placeOf'> | undefined = undefined;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  triple = '';
  sourceFileName = '';
  layout = new DataLayout('');
  /** Module-level inline assembly. */
  assembly = '';
  variables: GlobalVariable[] = [];
  aliases: GlobalAlias[] = [];
  functions: IrFunction[] = [];
  readonly namedMetadata = new Map<string, MetadataNode[]>();
  /** Only if it was asked for, and the input has any. */
  debugInfo: DebugInfo | undefined = undefined;
  /** What passes could not translate. They go on, so that all of it is reported together. */
  readonly problems: Problem[] = [];
  /** What is translated, but may not do what its author meant. */
  readonly warnings: Problem[] = [];
  /** How many more instructions builders may add. */
  growthLeft: number = LIMITS.addedInstructions;
  /** If there are any, the output is validated. */
  readonly doubts: Doubt[] = [];
  facts: Map<string, unknown> | undefined = undefined;

  /** A module made with `sibling` shares its types and constants, so that functions can move between the two. */
  constructor(file: string, sibling?: Module) {
    this.file = file;
    this.types = sibling?.types ?? new TypeTable();
    this.constants = sibling?.constants ?? new ConstantTable(this.types);
  }

  get definitions(): IrFunction[] {
    return this.functions.filter((fn) => !fn.isDeclaration);
  }

  addFunction(name: string, type: FunctionType): IrFunction {
    const fn = new IrFunction(name, this.types.pointer(0), type);
    fn.callingConvention = CallingConvention.SpirFunction;
    this.functions.push(fn);
    return fn;
  }
}
