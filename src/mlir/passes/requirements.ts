// What operations and types need of a target, in the order in which MLIR gathers it.
import { Capability, Dim, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import { enumerants, GLSL_STD, type Requirements } from '../../spirv/grammar.ts';
import { Version } from '../../spirv/version.ts';
import { instructionNamed } from '../dialect/instructions.ts';
import type { Attribute } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { childTypes, isNumber, lanesOf, scalarOf, type Type, type TypeOf } from '../ir/types.ts';

/** The lists are alternatives. */
export type Need = Pick<Requirements, 'version' | 'capabilities' | 'extensions'>;

/** The versions that MLIR asks of these capabilities' operations, which the grammar does not record. */
const LOWEST_VERSIONS: Readonly<Partial<Record<Capability, Version>>> = {
  [Capability.MeshShadingEXT]: Version.V1_4,
  [Capability.CooperativeMatrixKHR]: Version.V1_6,
  [Capability.GroupNonUniformRotateKHR]: Version.V1_3,
};

/** MLIR does not ask for these capabilities' extensions. Compiling adds them. */
const WITHOUT_EXTENSION: readonly Capability[] = [
  Capability.GroupNonUniformRotateKHR,
  Capability.GroupUniformArithmeticKHR,
];

/** MLIR asks for these versions even where the capability's extension is allowed. */
const CAPABILITY_VERSIONS: Readonly<Partial<Record<Capability, Version>>> = {
  [Capability.VulkanMemoryModel]: Version.V1_5,
  [Capability.CooperativeMatrixKHR]: Version.V1_6,
  [Capability.DotProduct]: Version.V1_6,
};

/** Alternatives for each image dimension that MLIR has beside the grammar's. */
const DIM_CAPABILITIES: Readonly<Partial<Record<Dim, readonly Capability[]>>> = {
  [Dim.Dim1D]: [Capability.Image1D],
  [Dim.Dim2D]: [Capability.ImageMSArray, Capability.Kernel, Capability.Shader],
  [Dim.Cube]: [Capability.ImageCubeArray],
  [Dim.Rect]: [Capability.ImageRect],
  [Dim.Buffer]: [Capability.ImageBuffer],
};

/** For 8 and for 16 bits. These let a narrow number be stored without arithmetic on it. */
const STORAGE_CAPABILITIES: Readonly<Partial<Record<StorageClass, readonly (Capability | undefined)[]>>> = {
  [StorageClass.PushConstant]: [Capability.StoragePushConstant8, Capability.StoragePushConstant16],
  [StorageClass.Uniform]: [Capability.UniformAndStorageBuffer8BitAccess, Capability.UniformAndStorageBuffer16BitAccess],
  [StorageClass.StorageBuffer]: [Capability.StorageBuffer8BitAccess, Capability.StorageBuffer16BitAccess],
  [StorageClass.Input]: [undefined, Capability.StorageInputOutput16],
  [StorageClass.Output]: [undefined, Capability.StorageInputOutput16],
};

const NUMBER_CAPABILITIES: Readonly<Record<string, Capability>> = {
  i8: Capability.Int8,
  i16: Capability.Int16,
  i64: Capability.Int64,
  f16: Capability.Float16,
  f64: Capability.Float64,
  bf16: Capability.BFloat16TypeKHR,
};

const KIND_CAPABILITIES: Readonly<Partial<Record<Type['kind'], Capability>>> = {
  runtimeArray: Capability.Shader,
  matrix: Capability.Matrix,
  cooperativeMatrix: Capability.CooperativeMatrixKHR,
  armTensor: Capability.TensorsARM,
};

/** With the extensions that bring it. */
function capabilityNeed(capability: Capability | undefined): Need[] {
  if (capability === undefined) return [];
  const extensions = enumerants(OperandKind.Capability).get(capability)?.extensions ?? [];
  return [{ version: Version.V1_0, capabilities: [capability], extensions }];
}

/** An extension is asked for in place of the version that took it in; the version implies it. */
function needOf({ version, capabilities, extensions }: Need): Need {
  if (version !== Version.Never)
    return { version: extensions.length > 0 ? Version.V1_0 : version, capabilities, extensions };
  const [first] = capabilities;
  const isBrought = extensions.length === 0 && !WITHOUT_EXTENSION.includes(first);
  const brought = isBrought ? (capabilityNeed(first)[0]?.extensions ?? []) : extensions;
  return { version: LOWEST_VERSIONS[first] ?? Version.V1_0, capabilities, extensions: brought };
}

/** The version from which a capability exists, unless an extension brings it. */
export function capabilityVersion(capability: Capability): Version {
  const entry = enumerants(OperandKind.Capability).get(capability);
  const isCoreOnly = entry?.extensions.length === 0 && entry.version !== Version.Never;
  return CAPABILITY_VERSIONS[capability] ?? (isCoreOnly ? entry.version : Version.V1_0);
}

function attributeNeeds(attribute: Attribute | undefined): Need[] {
  return attribute?.kind === 'enum' ? (attribute.enumeration.entriesOf(attribute.value) ?? []).map(needOf) : [];
}

/** What a dot product needs for its operands' type. */
function dotCapability({ name, operands }: Operation): Capability | undefined {
  if (!/^spirv\.S?U?Dot(AccSat)?$/.test(name)) return undefined;
  const { type } = operands[0];
  if (name === 'spirv.Dot') return scalarOf(type).key === 'bf16' ? Capability.BFloat16DotProductKHR : undefined;
  if (type.kind !== 'vector') return Capability.DotProductInput4x8BitPacked;
  return type.element.key.endsWith('i8') ? Capability.DotProductInput4x8Bit : Capability.DotProductInputAll;
}

export function operationNeeds(op: Operation): Need[] {
  const { entry, set } = instructionNamed(op.name) ?? {};
  return [
    ...(set ? capabilityNeed(set === GLSL_STD ? Capability.Shader : Capability.Kernel) : []),
    // In a shader, IsFinite is expanded when the module is compiled.
    ...(entry && op.name !== 'spirv.IsFinite' ? [needOf(entry)] : []),
    ...capabilityNeed(dotCapability(op)),
    // MLIR does not look at optional attributes.
    ...(op.definition?.attributes ?? []).flatMap(({ name, quantifier }) =>
      quantifier ? [] : attributeNeeds(op.attributes.get(name)),
    ),
  ];
}

function numberNeeds(type: TypeOf<'integer' | 'float'>, storage: StorageClass | undefined): Need[] {
  const forStorage = storage === undefined ? undefined : STORAGE_CAPABILITIES[storage]?.[type.width / 8 - 1];
  const own = capabilityNeed(NUMBER_CAPABILITIES[type.key.replace(/^[su]/, '')]);
  if (forStorage === undefined) return own;
  return [...own.map((need) => ({ ...need, capabilities: [] })), ...capabilityNeed(forStorage)];
}

function ownNeeds(type: Type, storage: StorageClass | undefined): Need[] {
  if (isNumber(type)) return numberNeeds(type, storage);
  if (type.kind === 'vector') return capabilityNeed(lanesOf(type) > 4 ? Capability.Vector16 : undefined);
  if (type.kind === 'pointer') return (ENUMS.StorageClass.entriesOf(type.storage) ?? []).map(needOf);
  if (type.kind !== 'image') return capabilityNeed(KIND_CAPABILITIES[type.kind]);
  const [dim, , , , , format] = type.traits;
  const withOthers = (need: Need): Need => ({
    ...need,
    capabilities: [...(DIM_CAPABILITIES[dim as Dim] ?? []), ...need.capabilities],
  });
  return [...(ENUMS.Dim.entriesOf(dim) ?? []).map(withOthers), ...(ENUMS.ImageFormat.entriesOf(format) ?? [])].map(
    needOf,
  );
}

/** Skips the types in `seen`, and adds to it. A type's parts come before the type, except in an image. */
export function typeNeeds(root: Type, seen: Set<string>): Need[] {
  const needs: Need[] = [];
  const pending: (Need[] | { type: Type; storage?: StorageClass })[] = [{ type: root }];
  for (let item = pending.pop(); item; item = pending.pop()) {
    if (Array.isArray(item)) needs.push(...item);
    else if (!seen.has(`${item.storage} ${item.type.key}`)) {
      const { type, storage } = item;
      seen.add(`${storage} ${type.key}`);
      if (type.kind === 'image') needs.push(...ownNeeds(type, storage));
      else pending.push(ownNeeds(type, storage));
      for (const child of childTypes(type).toReversed()) {
        pending.push({ type: child, storage: type.kind === 'pointer' ? type.storage : storage });
      }
    }
  }
  return needs;
}
