// Writes a module. Instructions go to their sections in any order; `finish` adds the header that they turned out to need.
import {
  type AddressingModel,
  Capability,
  Decoration,
  type ExecutionMode,
  type ExecutionModel,
  type FunctionControl,
  MemoryModel,
  Op,
  OperandKind,
  type SourceLanguage,
  StorageClass,
} from './enums.generated.ts';
import { enumerants } from './grammar.ts';
import { FunctionBuffer, InstructionBuffer, type ModuleContext, type OperandValue } from './instruction-buffer.ts';
import { isIdUse } from './module.ts';
import { type FeaturePolicy, Needs } from './needs.ts';
import { Registry } from './registry.ts';
import { Version } from './version.ts';
import { type Id, stringWords, writeModule } from './words.ts';

/** In the module's order. Capabilities and extensions come before them all. */
export enum Section {
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Annotations,
  /** Types, constants and global variables. */
  Globals,
  AssemblyTargets,
  Assembly,
  Declarations,
  Definitions,
}

interface PendingEntryPoint {
  readonly head: readonly OperandValue[];
  readonly variables: Iterable<Id>;
}

/** A name is only a help, so one that would not fit an instruction is cut. */
const MAX_NAME_LENGTH = 65_535;

export class ModuleBuilder implements ModuleContext {
  readonly needs: Needs;
  readonly registry: Registry;
  readonly halfTypes: Id[] = [];
  private readonly sections: InstructionBuffer[];
  private readonly entryPoints: PendingEntryPoint[] = [];
  private readonly inputsAndOutputs = new Set<Id>();
  private readonly imports = new Map<string, Id>();
  private readonly strings = new Map<string, Id>();
  /** Targets and pieces of inline assembly, by their operands. */
  private readonly assembly = new Map<string, Id>();
  /** For reuse, since growing a new one costs more than filling it. */
  private readonly closedBodies: FunctionBuffer[] = [];
  private nextId = 1;

  /** Without a policy no needs are tracked: give them with `needs.declare`. */
  constructor(policy: FeaturePolicy | undefined, addressing: AddressingModel, memory: MemoryModel) {
    const isKernel = memory === MemoryModel.OpenCL;
    this.needs = new Needs(policy);
    this.sections = Array.from({ length: Section.Definitions + 1 }, () => this.newBuffer());
    this.registry = new Registry(this, this.section(Section.Globals), isKernel);
    this.needs.requireCapability(isKernel ? Capability.Kernel : Capability.Shader, 'the module');
    this.section(Section.MemoryModel).effect(Op.MemoryModel, addressing, memory);
  }

  newId(): Id {
    return this.nextId++;
  }

  /** For instructions that have no method here. */
  section(section: Section): InstructionBuffer {
    return this.sections[section];
  }

  /** For code that is written out of order, and later joined with `append(buffer.view())`. */
  newBuffer(): InstructionBuffer {
    return new InstructionBuffer(this);
  }

  importSet(name: string): Id {
    return this.imports.get(name) ?? this.addImport(name);
  }

  /** `variables` are all the globals that it uses, and is read at `finish`. Before 1.4 only Input and Output are kept. */
  entryPoint(model: ExecutionModel, entry: Id, name: string, variables: Iterable<Id>): void {
    this.needs.requireEnumerant(OperandKind.ExecutionModel, model);
    this.entryPoints.push({ head: [model, entry, name], variables });
  }

  executionMode(entry: Id, mode: ExecutionMode, ...parameters: number[]): void {
    const op = takesIds(OperandKind.ExecutionMode, mode) ? Op.ExecutionModeId : Op.ExecutionMode;
    this.section(Section.ExecutionModes).effectList(op, [entry, mode, ...parameters]);
  }

  source(language: SourceLanguage, version: number, file?: Id): void {
    this.section(Section.Sources).effect(Op.Source, language, version, file);
  }

  string(text: string): Id {
    return this.once(this.strings, text, (id) => this.section(Section.Sources).effectList(Op.String, [id, text]));
  }

  name(id: Id, name: string): void {
    this.section(Section.Names).effectList(Op.Name, [id, name.slice(0, MAX_NAME_LENGTH)]);
  }

  decorate(id: Id, decoration: Decoration, ...parameters: OperandValue[]): void {
    const annotations = this.section(Section.Annotations);
    if (parameters.length === 0) {
      annotations.effect(Op.Decorate, id, decoration);
      return;
    }
    annotations.begin(takesIds(OperandKind.Decoration, decoration) ? Op.DecorateId : Op.Decorate);
    annotations.word(id);
    annotations.word(decoration);
    annotations.endWithList(parameters);
  }

  decorateMember(struct: Id, member: number, decoration: Decoration, ...parameters: OperandValue[]): void {
    this.section(Section.Annotations).effectList(Op.MemberDecorate, [struct, member, decoration, ...parameters]);
  }

  globalVariable(pointerType: Id, storage: StorageClass, initializer?: Id, id: Id = this.newId()): Id {
    if (storage === StorageClass.Input || storage === StorageClass.Output) this.inputsAndOutputs.add(id);
    return this.section(Section.Globals).valueAs(id, Op.Variable, pointerType, storage, initializer);
  }

  /** The OpAsmINTEL for OpAsmCallINTEL to call, with its target. Equal ones are shared. */
  inlineAssembly({ target, resultType, functionType, text, constraints, hasSideEffects }: InlineAssembly): Id {
    this.needs.requireCapability(Capability.AsmINTEL, 'inline assembly');
    const targetId = this.once(this.assembly, target, (id) =>
      this.section(Section.AssemblyTargets).effectList(Op.AsmTargetINTEL, [id, target]),
    );
    return this.once(
      this.assembly,
      JSON.stringify([targetId, functionType, text, constraints, hasSideEffects]),
      (id) => {
        const operands = [resultType, id, functionType, targetId, text, constraints];
        this.section(Section.Assembly).effectList(Op.AsmINTEL, operands);
        if (hasSideEffects) this.decorate(id, Decoration.SideEffectsINTEL);
      },
    );
  }

  /** Several may be open at once. Each joins the module at `endFunction`. */
  beginFunction(id: Id, resultType: Id, functionType: Id, control?: FunctionControl): FunctionBuffer {
    const body = this.closedBodies.pop() ?? new FunctionBuffer(this);
    body.open(id, resultType, functionType, control);
    return body;
  }

  endFunction(body: FunctionBuffer): void {
    body.closeInto(this.section(Section.Declarations), this.section(Section.Definitions));
    this.closedBodies.push(body);
  }

  finish(): Uint8Array {
    const listsAll = this.needs.version >= Version.V1_4;
    for (const { head, variables } of this.entryPoints.splice(0)) {
      const listed = [...new Set(variables)].filter((id) => listsAll || this.inputsAndOutputs.has(id));
      this.section(Section.EntryPoints).effectList(Op.EntryPoint, [...head, ...listed]);
    }
    const { capabilities, extensions } = this.needs.settle();
    const header = [
      ...capabilities.map((capability) => instructionWords(Op.Capability, [capability])),
      ...extensions.map((extension) => instructionWords(Op.Extension, stringWords(extension))),
    ];
    const parts = [Uint32Array.from(header.flat()), ...this.sections.map((section) => section.view())];
    return writeModule(this.needs.version, this.nextId, parts);
  }

  private addImport(name: string): Id {
    if (name.startsWith('NonSemantic.')) this.needs.requireExtension('SPV_KHR_non_semantic_info', name, Version.V1_6);
    return this.once(this.imports, name, (id) =>
      this.section(Section.Imports).effectList(Op.ExtInstImport, [id, name]),
    );
  }

  private once(known: Map<string, Id>, key: string, write: (id: Id) => void): Id {
    let id = known.get(key);
    if (id === undefined) {
      id = this.newId();
      write(id);
      known.set(key, id);
    }
    return id;
  }
}

export interface InlineAssembly {
  /** The target triple. */
  readonly target: string;
  readonly resultType: Id;
  readonly functionType: Id;
  readonly text: string;
  readonly constraints: string;
  readonly hasSideEffects: boolean;
}

function instructionWords(op: Op, operands: ArrayLike<number>): number[] {
  return [op | ((operands.length + 1) << 16), ...Array.from(operands)];
}

function takesIds(kind: OperandKind, value: number): boolean {
  const parameters = enumerants(kind).get(value)?.operands ?? [];
  return parameters.some((parameter) => isIdUse(parameter.kind));
}
