// Joins modules into one. Equal types and constants are merged, and each import becomes the export of its name.
import { NO_MEMBER } from '../../spirv/annotations.ts';
import { ModuleBuilder, Section } from '../../spirv/builder.ts';
import {
  Capability,
  Decoration,
  MemoryModel,
  Op,
  OpClass,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { anyExtendedSet } from '../../spirv/extended-sets.ts';
import { enumerants, instructionOf } from '../../spirv/grammar.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import { readModule } from '../../spirv/reader.ts';
import { Version } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { refuse } from '../../support/diagnostic.ts';
import { EMBEDDED_REFLECTION_PREFIX, isInitializer } from '../../target/reflection.ts';
import { copyFunctions, type References, writeAdapter } from './functions.ts';
import { Globals } from './globals.ts';
import { resolveSymbols } from './symbols.ts';
import { Unit } from './unit.ts';

export interface LinkOptions {
  /** The inputs' names, for errors. */
  readonly files?: readonly string[];
  /** The result will be linked again, so imports may stay unresolved. */
  readonly library?: boolean;
}

/** What is copied as it stands, if the id that it is about was kept. */
const COPIED: Readonly<Partial<Record<Op, Section>>> = {
  [Op.ExecutionMode]: Section.ExecutionModes,
  [Op.ExecutionModeId]: Section.ExecutionModes,
  [Op.String]: Section.Sources,
  [Op.Source]: Section.Sources,
  [Op.SourceContinued]: Section.Sources,
  [Op.SourceExtension]: Section.Sources,
  [Op.Name]: Section.Names,
  [Op.MemberName]: Section.Names,
  [Op.ModuleProcessed]: Section.Processes,
};

const REWRITTEN: readonly Op[] = [Op.Capability, Op.Extension, Op.ExtInstImport, Op.MemoryModel, Op.EntryPoint];

function modelsOf(module: SpirvModule): { addressing: number; memory: number; text: string } {
  const [at] = module.all(Op.MemoryModel);
  if (at === undefined) refuse('the module has no OpMemoryModel', { file: module.file });
  const [addressing, memory] = module.operands(at);
  const text = `${enumerants(OperandKind.AddressingModel).nameOf(addressing)} ${enumerants(OperandKind.MemoryModel).nameOf(memory)}`;
  return { addressing, memory, text };
}

function checkCompatible([first, ...others]: readonly SpirvModule[]): void {
  for (const module of others) {
    const [ours, theirs] = [modelsOf(module).text, modelsOf(first).text];
    if (ours !== theirs)
      refuse(`the memory model is ${ours} here, but ${theirs} in ${first.file}`, { file: module.file });
  }
  const described = [first, ...others].filter((module) =>
    module.all(Op.String).some((at) => module.string(at + 2).startsWith(EMBEDDED_REFLECTION_PREFIX)),
  );
  if (described.length > 1) {
    refuse('kernels compiled for Vulkan cannot be linked; compile their inputs together', {
      file: described[1].file,
    });
  }
}

function isGlobal(op: Op): boolean {
  return COPIED[op] === undefined && !REWRITTEN.includes(op) && instructionOf(op).class !== OpClass.Annotation;
}

/** For each name of an entry point or a symbol, the first module that defines it. */
function ownersOfNames(units: readonly Unit[]): Map<string, Unit> {
  const namesOf = ({ module, annotations, kept }: Unit): string[] => [
    ...module.all(Op.EntryPoint).map((at) => module.string(at + 3)),
    ...[...annotations.decorations.keys()].flatMap((id) => {
      const linkage = kept.has(id) && annotations.find(id, Decoration.LinkageAttributes);
      return linkage ? module.string(linkage.parameters) : [];
    }),
  ];
  return new Map(units.toReversed().flatMap((unit) => namesOf(unit).map((name) => [name, unit] as const)));
}

/** Intel's driver takes two functions or variables with one OpName for the same, so only one module keeps a name. */
function mayBeNamed(unit: Unit, at: number, owners: Map<string, Unit>): boolean {
  const { module, code } = unit;
  const [id, name] = [module.words[at + 1], module.string(at + 2)];
  const op = module.opcodeOf(id);
  if (op !== Op.Function && (op !== Op.Variable || module.definition(id) > code[0])) return true;
  if (!owners.has(name)) owners.set(name, unit);
  return owners.get(name) === unit;
}

function copyDescriptions(
  unit: Unit,
  output: ModuleBuilder,
  keepsLinkage: boolean,
  dropped: ReadonlySet<Id>,
  owners: Map<string, Unit>,
): void {
  const { module, annotations, kept } = unit;
  for (const at of unit.head) {
    const op = module.opcode(at);
    const section = COPIED[op];
    if (section === undefined || (section === Section.Names && !kept.has(module.words[at + 1]))) continue;
    if (op === Op.Name && !mayBeNamed(unit, at, owners)) continue;
    if (section === Section.ExecutionModes && dropped.has(unit.outputId(module.words[at + 1]))) continue;
    output.section(section).effectList(op, unit.translate(at));
  }
  for (const [id, list] of annotations.decorations) {
    for (const { at, member, decoration, parameters } of kept.has(id) ? list : []) {
      if (decoration === Decoration.LinkageAttributes && !keepsLinkage) continue;
      // A group's OpDecorate may have been applied to a member.
      const op = member !== NO_MEMBER && module.opcode(at) === Op.Decorate ? Op.MemberDecorate : module.opcode(at);
      const target = member === NO_MEMBER ? [unit.outputId(id)] : [unit.outputId(id), member];
      output.section(Section.Annotations).effectList(op, [...target, ...unit.translate(at, parameters - 1)]);
    }
  }
}

/**
 * An entry point now also reaches the variables of other modules, so its interface is worked out again.
 * Gives the functions that are entry points no more, since an earlier module has the same instance of a template.
 */
function writeEntryPoints(units: readonly Unit[], output: ModuleBuilder, references: References): Set<Id> {
  const listable = new Set<Id>();
  for (const unit of units) {
    const { module } = unit;
    for (const at of unit.head.filter(
      (global) => module.resultType(global) && unit.kept.has(module.resultId(global)),
    )) {
      const id = unit.outputId(module.resultId(at));
      references.set(id, new Set(unit.usesOf(at).map((used) => unit.outputId(used))));
      if (module.opcode(at) !== Op.Variable && module.opcode(at) !== Op.UntypedVariableKHR) continue;
      const isStage = module.words[at + 3] === StorageClass.Input || module.words[at + 3] === StorageClass.Output;
      if (isStage || output.needs.version >= Version.V1_4) listable.add(id);
    }
  }
  const owners = new Map<string, string>();
  const dropped = new Set<Id>();
  for (const unit of units) {
    const { module } = unit;
    for (const at of module.all(Op.EntryPoint)) {
      const [model, stated] = [module.words[at + 1], module.string(at + 3)];
      const isTaken = owners.has(`${model} ${stated}`);
      if (isTaken && unit.mergeable.has(stated)) {
        dropped.add(unit.outputId(module.words[at + 2]));
        continue;
      }
      // Each module's constructors must run.
      const name = isTaken && isInitializer(stated) ? `${stated}.${owners.size}` : stated;
      const other = owners.get(`${model} ${name}`);
      if (other !== undefined)
        refuse(`the entry point '${name}' is defined here and also in ${other}`, { file: module.file });
      owners.set(`${model} ${name}`, module.file);
      const entry = unit.outputId(module.words[at + 2]);
      const reached = new Set([entry, ...unit.translate(at, module.stringEnd(at + 3))]);
      for (const id of reached) for (const used of references.get(id) ?? []) reached.add(used);
      output
        .section(Section.EntryPoints)
        .effectList(Op.EntryPoint, [model, entry, name, ...[...reached].filter((id) => listable.has(id))]);
    }
  }
  return dropped;
}

/** Links modules that share a memory model. The result has the latest of their versions. */
export function link(binaries: readonly Uint8Array[], { files = [], library = false }: LinkOptions = {}): Uint8Array {
  if (binaries.length === 0) refuse('there is no module to link');
  const modules = binaries.map((binary, index) =>
    readModule(binary, files[index] ?? `<input ${index + 1}>`, anyExtendedSet),
  );
  checkCompatible(modules);
  const { addressing, memory } = modelsOf(modules[0]);
  const output = new ModuleBuilder(undefined, addressing, memory);
  // Vulkan does not take linkage, so a finished shader loses it.
  const keepsLinkage =
    library || memory === MemoryModel.OpenCL || modules.every((module) => module.all(Op.EntryPoint).length === 0);
  const units = modules.map((module) => new Unit(module, output));
  for (const { module, ids } of units) {
    const capabilities = module.all(Op.Capability).map((at) => module.words[at + 1]);
    const extensions = module.all(Op.Extension).map((at) => module.string(at + 1));
    output.needs.declare(
      module.version,
      capabilities.filter((capability) => keepsLinkage || capability !== Capability.Linkage),
      extensions,
    );
    for (const [id, { name }] of module.extendedSets) ids[id] = output.importSet(name);
  }
  const globals = new Globals();
  const dependent = units.map((unit) =>
    globals.addIndependent(
      unit,
      [...unit.head].filter((at) => isGlobal(unit.module.opcode(at))),
    ),
  );
  const { replaced, adapted, casts } = resolveSymbols(units, library);
  const references: References = new Map();
  units.forEach((unit, index) => {
    const skipped = replaced.get(unit) ?? new Set();
    for (const cast of casts.filter(({ declared }) => declared.unit === unit)) {
      globals.addCast(cast);
      references.set(unit.outputId(cast.declared.id), new Set([cast.defined.unit.outputId(cast.defined.id)]));
    }
    for (const at of dependent[index]) if (!skipped.has(unit.module.resultId(at))) globals.add(unit, at);
    copyFunctions(unit, skipped, output, references);
  });
  for (const adapter of adapted) writeAdapter(adapter, output, references);
  globals.write(output);
  const dropped = writeEntryPoints(units, output, references);
  const owners = ownersOfNames(units);
  for (const unit of units) copyDescriptions(unit, output, keepsLinkage, dropped, owners);
  return output.finish();
}
