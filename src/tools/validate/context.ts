// What every rule may ask about the module. The first broken rule ends validation.
import { Annotations } from '../../spirv/annotations.ts';
import { AddressingModel, Capability, MemoryModel, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { capabilityClosure, declaresConstant, enumerants } from '../../spirv/grammar.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import { FriendlyNames } from '../../spirv/text/friendly-names.ts';
import { instructionText } from '../../spirv/text/printer.ts';
import type { Id } from '../../spirv/words.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { Holds, Type } from './type.ts';

/** Checks one instruction. */
export type Rule = (context: Context, at: number) => void;
export type Rules = readonly (readonly [ops: readonly Op[], rule: Rule])[];

const MAX_PRINTED_LENGTH = 400;

export class Context {
  readonly module: SpirvModule;
  readonly words: Uint32Array;
  readonly target: TargetEnvironment;
  readonly annotations: Annotations;
  readonly isVulkan: boolean;
  readonly isOpenCl: boolean;
  /** Declared, or implicitly declared. */
  readonly capabilities: ReadonlySet<Capability>;
  readonly extensions: ReadonlySet<string>;
  readonly addressing: AddressingModel;
  readonly memoryModel: MemoryModel;
  /** The type of whatever has none. */
  readonly noType = new Type(0, Op.Nop, new Uint32Array(0));
  /** The type that each id declares, and the type of each value. */
  readonly declaredTypes: Type[];
  readonly valueTypes: Type[];
  /** The OpFunction around the instruction being checked, or 0. */
  currentFunction = 0;

  constructor(module: SpirvModule, target: TargetEnvironment) {
    const { words } = module;
    const [model] = module.all(Op.MemoryModel);
    this.module = module;
    this.words = words;
    this.target = target;
    this.annotations = new Annotations(module);
    this.isVulkan = target.api === 'vulkan';
    this.isOpenCl = target.api === 'opencl';
    this.capabilities = capabilityClosure(module.all(Op.Capability).map((at) => words[at + 1]));
    this.extensions = new Set(module.all(Op.Extension).map((at) => module.string(at + 1)));
    this.addressing = model ? words[model + 1] : AddressingModel.Logical;
    this.memoryModel = model ? words[model + 2] : MemoryModel.Simple;
    this.declaredTypes = new Array(module.definitions.length).fill(this.noType);
    this.valueTypes = new Array(module.definitions.length).fill(this.noType);
  }

  has(capability: Capability): boolean {
    return this.capabilities.has(capability);
  }

  /** Whether pointers are abstract, but for those into physical storage buffers. */
  get isLogical(): boolean {
    return this.addressing === AddressingModel.Logical || this.addressing === AddressingModel.PhysicalStorageBuffer64;
  }

  /** The `Holds` of the narrow types that a shader may keep in buffers, but not compute with. */
  get storageOnlyTypes(): number {
    if (!this.has(Capability.Shader)) return 0;
    const unless = (capability: Capability, holds: Holds): number => (this.has(capability) ? 0 : holds);
    return (
      unless(Capability.Int8, Holds.Int8) |
      unless(Capability.Int16, Holds.Int16) |
      unless(Capability.Float16, Holds.Float16)
    );
  }

  resultType(at: number): Type {
    return this.declaredTypes[this.module.resultType(at)];
  }

  /** The type of the value whose id is at a word. */
  typeAt(position: number): Type {
    return this.valueTypes[this.words[position]];
  }

  isConstant(id: Id): boolean {
    return declaresConstant(this.module.opcodeOf(id));
  }

  /** The value of an integer constant that cannot be specialized. Beyond 53 bits it is approximate. */
  integerValue(id: Id): number | undefined {
    const type = this.valueTypes[id];
    const at = this.module.definition(id);
    const op = this.module.opcode(at);
    if (type.op !== Op.TypeInt || (op !== Op.Constant && op !== Op.ConstantNull)) return undefined;
    if (op === Op.ConstantNull) return 0;
    const top = this.words[at + (type.width > 32 ? 4 : 3)];
    const value = type.isSigned ? top | 0 : top;
    return type.width > 32 ? value * 2 ** 32 + this.words[at + 3] : value;
  }

  enumerantName(kind: OperandKind, value: number): string {
    return enumerants(kind).nameOf(value);
  }

  storageName(storage: number): string {
    return this.enumerantName(OperandKind.StorageClass, storage);
  }

  /** Refuses the module. Each `%7` in the message is given its friendly name, as in the printed instruction. */
  fail(at: number, message: string): never {
    const { module } = this;
    const names = new FriendlyNames(module);
    const text = instructionText(module, at, names);
    const named = message.replace(/%(\d+)/g, (_, id: string) => `%${names.get(Number(id)) ?? id}`);
    return refuse(named, {
      file: module.file,
      byteOffset: at * 4,
      function: this.functionNameAt(at),
      instruction: text.length > MAX_PRINTED_LENGTH ? `${text.slice(0, MAX_PRINTED_LENGTH)}…` : text,
    });
  }

  /** For a fault that lies in no one instruction. */
  failModule(message: string): never {
    return refuse(message, { file: this.module.file });
  }

  private functionNameAt(at: number): string | undefined {
    const { module } = this;
    const start = module.all(Op.Function).findLast((candidate) => candidate <= at);
    if (start === undefined) return undefined;
    const id = module.resultId(start);
    const entry = module.all(Op.EntryPoint).find((candidate) => this.words[candidate + 2] === id);
    return this.annotations.nameOf(id) ?? (entry ? module.string(entry + 3) : `%${id}`);
  }
}
