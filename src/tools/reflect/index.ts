// What a host needs to know to launch a module, from any producer.

import { withSourceName } from '../../front/builtins/source-names.ts';
import { Annotations } from '../../spirv/annotations.ts';
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  MemoryModel,
  Op,
  OperandKind,
} from '../../spirv/enums.generated.ts';
import { capabilityName, enumerants } from '../../spirv/grammar.ts';
import { readModule } from '../../spirv/reader.ts';
import { versionText } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { requireBytes } from '../../support/bytes.ts';
import { declaredLists } from '../../target/declared-arguments.ts';
import { ModuleTypes } from '../../target/module-types.ts';
import {
  type EntryPoint,
  MAX_ITEMS_PREFIX,
  partSpecIds,
  type Reflection,
  type SpecConstant,
  type Triple,
} from '../../target/reflection.ts';
import { structsIn } from '../../target/struct-layout.ts';
import { bindingsOf } from './bindings.ts';
import { readEmbedded } from './embedded.ts';
import { kernelArguments, withStruct } from './kernel-arguments.ts';
import { exportedVariables } from './variables.ts';
import { isWgsl, reflectWgsl, wgslText } from './wgsl.ts';

export interface ReflectOptions {
  /** The input's name, for errors. */
  readonly file?: string;
}

/** Specialization constants count at their defaults. */
function tripleOf(types: ModuleTypes, ids: Uint32Array): Triple | undefined {
  const sizes = [0, 1, 2].map((axis) => Number(types.valueOf(ids[axis])));
  return sizes.every(Number.isInteger) ? [sizes[0], sizes[1], sizes[2]] : undefined;
}

/** The sizes that execution modes give, by function. */
function localSizes(types: ModuleTypes): Map<Id, Triple | undefined> {
  const { module } = types;
  const sizes = new Map<Id, Triple | undefined>();
  for (const at of [...module.all(Op.ExecutionMode), ...module.all(Op.ExecutionModeId)]) {
    const operands = module.operands(at);
    const [entry, mode, x, y, z] = operands;
    if (mode === ExecutionMode.LocalSize) sizes.set(entry, [x, y, z]);
    else if (mode === ExecutionMode.LocalSizeId) sizes.set(entry, tripleOf(types, operands.subarray(2)));
  }
  return sizes;
}

/** By function. */
function subGroupSizes({ module }: ModuleTypes): Map<Id, number> {
  const modes = module.all(Op.ExecutionMode).map((at) => module.operands(at));
  return new Map(
    modes.filter(([, mode]) => mode === ExecutionMode.SubgroupSize).map(([entry, , size]) => [entry, size]),
  );
}

/** By the kernel's name. */
function itemLimits(strings: readonly string[]): Map<string, number> {
  const notes = strings
    .filter((text) => text.startsWith(MAX_ITEMS_PREFIX))
    .map((text) => text.slice(MAX_ITEMS_PREFIX.length));
  return new Map(notes.map((note) => [note.slice(note.indexOf(':') + 1), Number.parseInt(note, 10)]));
}

/** A constant decorated as WorkgroupSize overrides every execution mode. */
function builtInSize(types: ModuleTypes): Triple | undefined {
  const { module, annotations } = types;
  const constant = [...module.all(Op.ConstantComposite), ...module.all(Op.SpecConstantComposite)].find(
    (at) => annotations.value(module.resultId(at), Decoration.BuiltIn) === BuiltIn.WorkgroupSize,
  );
  return constant === undefined ? undefined : tripleOf(types, module.operands(constant));
}

function entryPoints(types: ModuleTypes, strings: readonly string[]): EntryPoint[] {
  const { module, annotations } = types;
  const sizes = localSizes(types);
  const [subGroups, items] = [subGroupSizes(types), itemLimits(strings)];
  const commonSize = builtInSize(types);
  const hasBindings = [...annotations.decorations.keys()].some((id) => annotations.has(id, Decoration.Binding));
  const structs = structsIn(strings);
  const typeLists = declaredLists(strings);
  return module.all(Op.EntryPoint).map((at) => {
    const [model, entry] = module.operands(at);
    if (module.opcodeOf(entry) !== Op.Function) module.refuse(at, `the entry point %${entry} is not a function`);
    const name = module.string(at + 3);
    const workGroupSize = commonSize ?? sizes.get(entry);
    return {
      name,
      executionModel: enumerants(OperandKind.ExecutionModel).nameOf(model),
      ...(workGroupSize && { workGroupSize }),
      ...(subGroups.has(entry) && { subGroupSize: subGroups.get(entry) }),
      ...(items.has(name) && { maxWorkGroupItems: items.get(name) }),
      arguments:
        model === ExecutionModel.Kernel
          ? kernelArguments(types, entry, name, typeLists).map((each, index) => withStruct(each, structs(name, index)))
          : [],
      bindings: hasBindings ? bindingsOf(types, entry) : [],
    };
  });
}

function specConstants(types: ModuleTypes): SpecConstant[] {
  const { module, annotations } = types;
  const constants = [...annotations.decorations.keys()].flatMap((constant) => {
    const id = annotations.value(constant, Decoration.SpecId);
    const value = id === undefined ? undefined : types.valueOf(constant);
    if (id === undefined || value === undefined) return [];
    const name = annotations.nameOf(constant) || `spec${id}`;
    return {
      id,
      name,
      type: types.nameOf(module.typeOf(constant)),
      default: Object.is(value, -0) ? '-0' : String(value),
    };
  });
  return constants.sort((a, b) => a.id - b.id);
}

function abiSpecIds({ abi, arguments: list }: EntryPoint): (number | undefined)[] {
  return [
    ...(abi?.workGroupSizeSpecIds ?? []),
    ...partSpecIds(abi?.parts),
    abi?.multiples?.specId,
    ...list.map((argument) => argument.sizeSpecId),
  ];
}

/** A module's entry points, arguments, bindings, specialization constants and requirements. */
export function reflect(binary: Uint8Array, { file = '<input>' }: ReflectOptions = {}): Reflection {
  if (isWgsl(requireBytes(binary))) return reflectWgsl(wgslText(binary), file);
  const module = readModule(binary, file);
  const types = new ModuleTypes(module, new Annotations(module));
  const strings = module.all(Op.String).map((at) => module.string(at + 2));
  const { entryPoints: described = [], variables: placed, programData, printf } = readEmbedded(strings, file) ?? {};
  const byName = new Map(described.map((entry) => [entry.name, entry]));
  const entries = entryPoints(types, strings).map((entry): EntryPoint => {
    const embedded = byName.get(entry.name);
    // The host sets such a kernel's size, so the defaults in the module say nothing.
    const { workGroupSize: _, ...unsized } = entry;
    return embedded ? { ...unsized, ...embedded } : entry;
  });
  const reserved = new Set(entries.flatMap(abiSpecIds));
  const isOpenCl = module.all(Op.MemoryModel).some((at) => module.words[at + 2] === MemoryModel.OpenCL);
  const variables = placed ?? [...exportedVariables(types).values()];
  return {
    formatVersion: 1,
    api: isOpenCl ? 'opencl' : 'vulkan',
    spirvVersion: versionText(module.version),
    capabilities: module.all(Op.Capability).map((at) => capabilityName(module.words[at + 1])),
    extensions: module.all(Op.Extension).map((at) => module.string(at + 1)),
    entryPoints: entries.map(withSourceName),
    specConstants: specConstants(types).filter(({ id }) => !reserved.has(id)),
    ...(variables.length > 0 && { variables: variables.map(withSourceName) }),
    ...(programData && { programData }),
    ...(printf && { printf }),
  };
}
