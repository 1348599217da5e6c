// Builds a `Type` for each type declaration, checks it, and gives each value its type.
import { Capability, Dim, ImageFormat, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { declaresType } from '../../spirv/grammar.ts';
import { describeMissing } from '../../spirv/needs.ts';
import { LIMITS } from '../../support/limits.ts';
import type { Context } from './context.ts';
import { declareCooperativeMatrix } from './cooperative-matrices.ts';
import { Holds, Type, UNKNOWN_LENGTH } from './type.ts';

type Declare = (context: Context, at: number, type: Type) => void;

const STORAGE_16 = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
];
const STORAGE_8 = [Capability.StorageBuffer8BitAccess, Capability.StoragePushConstant8];

/** For each width but 32, the capabilities of which one lets the type be declared. */
const INTEGER_WIDTHS: Readonly<Record<number, readonly Capability[]>> = {
  4: [Capability.Int4TypeINTEL, Capability.ArbitraryPrecisionIntegersALTERA],
  8: [Capability.Int8, ...STORAGE_8, Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR],
  16: [Capability.Int16, ...STORAGE_16, Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR],
  64: [Capability.Int64],
};
const FLOAT_WIDTHS: Readonly<Record<number, readonly Capability[]>> = {
  16: [
    Capability.Float16,
    Capability.Float16Buffer,
    ...STORAGE_16,
    Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
  ],
  64: [Capability.Float64],
};

const POINTER_BITS = 64;
const MAX_STRUCT_MEMBERS = 16383;
const MAX_PARAMETERS = 255;

const NULLABLE_OPAQUE: readonly Op[] = [Op.TypeEvent, Op.TypeDeviceEvent, Op.TypeReserveId, Op.TypeQueue];
const MAY_REPEAT: readonly Op[] = [
  Op.TypeArray,
  Op.TypeRuntimeArray,
  Op.TypeStruct,
  Op.TypePointer,
  Op.TypeUntypedPointerKHR,
  Op.TypeNodePayloadArrayAMDX,
];

function requireOneOf(context: Context, at: number, capabilities: readonly Capability[]): void {
  if (capabilities.some((capability) => context.has(capability))) return;
  context.fail(at, `this type needs ${describeMissing({ capabilities: capabilities.slice(0, 1) })}`);
}

function typeOperand(context: Context, at: number, id: number): Type {
  const type = context.declaredTypes[id];
  return type === context.noType ? context.fail(at, `%${id} is not a type`) : type;
}

/** A part of a composite, whose properties pass to the whole. */
function partOf(context: Context, at: number, whole: Type, id: number): Type {
  const part = typeOperand(context, at, id);
  if (part.op === Op.TypeVoid) context.fail(at, 'void cannot be part of a composite');
  whole.holds |= part.isPointer ? Holds.Pointer : part.holds;
  whole.widestScalar = Math.max(whole.widestScalar, part.isPointer ? POINTER_BITS : part.widestScalar);
  whole.depth = Math.max(whole.depth, part.depth + 1);
  if (whole.depth > LIMITS.nesting) context.fail(at, `types are nested more than ${LIMITS.nesting} deep`);
  return part;
}

function declareInteger(context: Context, at: number, type: Type): void {
  const [width, signedness] = type.operands;
  type.width = width;
  type.widestScalar = width;
  type.holds = width === 8 ? Holds.Int8 : width === 16 ? Holds.Int16 : 0;
  if (width !== 32) requireOneOf(context, at, INTEGER_WIDTHS[width] ?? [Capability.ArbitraryPrecisionIntegersALTERA]);
  if (signedness > 1) context.fail(at, 'signedness is 0 or 1');
  if (signedness === 1 && context.has(Capability.Kernel))
    context.fail(at, 'signedness is always 0 with capability Kernel');
}

function declareFloat(context: Context, at: number, type: Type): void {
  const [width, encoding] = type.operands;
  type.width = width;
  type.widestScalar = width;
  if (encoding !== undefined) {
    if (width !== (encoding === 0 ? 16 : 8)) context.fail(at, `the encoding does not have ${width} bits`);
    return;
  }
  if (width === 16) type.holds = Holds.Float16;
  if (width === 32 || (width === 16 && context.extensions.has('SPV_AMD_gpu_shader_half_float'))) return;
  requireOneOf(context, at, FLOAT_WIDTHS[width] ?? context.fail(at, 'a float has 16, 32 or 64 bits'));
}

function declareVector(context: Context, at: number, type: Type): void {
  const [component, lanes] = type.operands;
  const scalar = partOf(context, at, type, component);
  Object.assign(type, { scalar, element: scalar, length: lanes, width: scalar.width });
  const mayPoint = scalar.isPointer && context.has(Capability.MaskedGatherScatterINTEL);
  if (!scalar.isNumber && scalar.op !== Op.TypeBool && !mayPoint)
    context.fail(at, `%${component} is not a scalar type`);
  const isAnyLength = context.has(Capability.VectorAnyINTEL) || context.has(Capability.LongVectorEXT);
  if ((lanes >= 2 && lanes <= 4) || (isAnyLength && lanes > 0)) return;
  if (lanes !== 8 && lanes !== 16) context.fail(at, `a vector cannot have ${lanes} components`);
  requireOneOf(context, at, [Capability.Vector16]);
}

function declareMatrix(context: Context, at: number, type: Type): void {
  type.element = partOf(context, at, type, type.operands[0]);
  type.length = type.operands[1];
  if (type.element.op !== Op.TypeVector || type.element.scalar.op !== Op.TypeFloat) {
    context.fail(at, "a matrix's columns must be vectors of floats");
  }
  if (type.length < 2 || type.length > 4) context.fail(at, 'a matrix has 2, 3 or 4 columns');
}

function declareArray(context: Context, at: number, type: Type): void {
  const [element, length] = type.operands;
  type.element = partOf(context, at, type, element);
  type.length = UNKNOWN_LENGTH;
  if (context.isVulkan && type.element.op === Op.TypeRuntimeArray)
    context.fail(at, 'Vulkan has no arrays of runtime arrays');
  if (type.op === Op.TypeRuntimeArray) {
    type.holds |= Holds.RuntimeArray | Holds.NoNull;
    return;
  }
  if (!context.isConstant(length) || context.valueTypes[length].op !== Op.TypeInt) {
    context.fail(at, `the length %${length} is not an integer constant`);
  }
  type.length = context.integerValue(length) ?? UNKNOWN_LENGTH;
  if (type.length < 1) context.fail(at, 'an array has at least one element');
}

/** With the words of the OpTypeStructContinuedINTEL that follow it. */
function declareStruct(context: Context, at: number, type: Type): void {
  const { module } = context;
  let part = at;
  do {
    for (const member of module.operands(part)) type.members.push(partOf(context, part, type, member));
    part = module.end(part);
  } while (module.opcode(part) === Op.TypeStructContinuedINTEL);
  type.length = type.members.length;
  if (type.length > MAX_STRUCT_MEMBERS && !context.has(Capability.LongCompositesINTEL)) {
    context.fail(at, `a struct has at most ${MAX_STRUCT_MEMBERS} members`);
  }
  if (!context.isVulkan) return;
  if (type.members.slice(0, -1).some((member) => member.op === Op.TypeRuntimeArray)) {
    context.fail(at, 'in Vulkan only the last member may be a runtime array');
  }
  if (
    type.holds & Holds.Opaque &&
    !context.has(Capability.BindlessTextureNV) &&
    !context.has(Capability.DescriptorHeapEXT)
  ) {
    context.fail(at, 'in Vulkan a struct cannot hold an opaque type');
  }
}

function declarePointer(context: Context, at: number, type: Type): void {
  type.holds = Holds.Pointer;
  type.widestScalar = POINTER_BITS;
  if (type.op === Op.TypePointer) type.element = typeOperand(context, at, type.operands[1]);
  if (type.storage === StorageClass.PhysicalStorageBuffer) type.holds |= Holds.NoNull;
  if (context.isVulkan && type.storage === StorageClass.CrossWorkgroup)
    context.fail(at, 'Vulkan has no CrossWorkgroup storage');
}

function declareFunction(context: Context, at: number, type: Type): void {
  const [result, ...parameters] = Array.from(type.operands, (id) => typeOperand(context, at, id));
  Object.assign(type, { element: result, members: parameters, holds: Holds.NoNull });
  if (parameters.some(({ op }) => op === Op.TypeVoid)) context.fail(at, 'a parameter cannot be void');
  if (parameters.length > MAX_PARAMETERS) context.fail(at, `a function has at most ${MAX_PARAMETERS} parameters`);
}

function declareImage(context: Context, at: number, type: Type): void {
  const [texel, dim, depth, arrayed, multisampled, sampled, format, access] = type.operands;
  const element = typeOperand(context, at, texel);
  Object.assign(type, { element, holds: Holds.Opaque | Holds.NoNull });
  if (!element.isNumber && element.op !== Op.TypeVoid)
    context.fail(at, 'the sampled type must be void or a scalar number');
  if (depth > 2 || arrayed > 1 || multisampled > 1 || sampled > 2) {
    context.fail(at, 'Depth and Sampled are 0, 1 or 2; Arrayed and MS are 0 or 1');
  }
  if (dim === Dim.SubpassData && (sampled !== 2 || format !== ImageFormat.Unknown)) {
    context.fail(at, 'subpass data takes Sampled 2 and format Unknown');
  }
  if (dim !== Dim.SubpassData && dim !== Dim.TileImageDataEXT && multisampled && sampled === 2) {
    requireOneOf(context, at, [Capability.StorageImageMultisample]);
  }
  if (context.isOpenCl && (element.op !== Op.TypeVoid || multisampled || sampled || access === undefined)) {
    context.fail(at, 'an OpenCL image has sampled type void, MS 0, Sampled 0 and an access qualifier');
  }
  if (context.isOpenCl && arrayed && dim > Dim.Dim2D) context.fail(at, 'in OpenCL only 1D and 2D images are arrayed');
  if (context.isVulkan && (sampled === 0 || element.width < (context.has(Capability.Float16ImageAMD) ? 16 : 32))) {
    context.fail(at, 'a Vulkan image has Sampled 1 or 2, and a sampled type of 32 or 64 bits');
  }
}

function declareSampledImage(context: Context, at: number, type: Type): void {
  const element = typeOperand(context, at, type.operands[0]);
  Object.assign(type, { element, holds: Holds.Opaque | Holds.NoNull });
  if (element.op !== Op.TypeImage || element.operands[5] === 2)
    context.fail(at, 'this takes an image type with Sampled 0 or 1');
}

/** Types with nothing to check. */
function declarePlain(_context: Context, _at: number, type: Type): void {
  const { op } = type;
  if (op === Op.TypeBool) type.holds = Holds.Bool;
  else if (op === Op.TypeVoid) type.holds = Holds.NoNull;
  else if (op > Op.TypeNamedBarrier) type.holds = Holds.Unchecked;
  else type.holds = Holds.Opaque | (NULLABLE_OPAQUE.includes(op) ? 0 : Holds.NoNull);
}

const DECLARATIONS: Readonly<Partial<Record<Op, Declare>>> = {
  [Op.TypeInt]: declareInteger,
  [Op.TypeFloat]: declareFloat,
  [Op.TypeVector]: declareVector,
  [Op.TypeMatrix]: declareMatrix,
  [Op.TypeArray]: declareArray,
  [Op.TypeRuntimeArray]: declareArray,
  [Op.TypeStruct]: declareStruct,
  [Op.TypePointer]: declarePointer,
  [Op.TypeUntypedPointerKHR]: declarePointer,
  [Op.TypeFunction]: declareFunction,
  [Op.TypeCooperativeMatrixKHR]: declareCooperativeMatrix,
  [Op.TypeCooperativeMatrixNV]: declareCooperativeMatrix,
  [Op.TypeImage]: declareImage,
  [Op.TypeSampledImage]: declareSampledImage,
};

function checkForwardPointers(context: Context): void {
  for (const at of context.module.all(Op.TypeForwardPointer)) {
    const [id, storage] = context.module.operands(at);
    const pointer = context.declaredTypes[id];
    if (!pointer.isPointer || pointer.storage !== storage)
      context.fail(at, `%${id} is not a pointer type of this storage class`);
    if (pointer.op === Op.TypePointer && pointer.element.op !== Op.TypeStruct)
      context.fail(at, 'a forward pointer must point to a struct');
  }
}

export function declareTypes(context: Context): void {
  const { module, declaredTypes, valueTypes } = context;
  const [functionsStart = module.words.length] = module.all(Op.Function);
  const declarations = module.instructions.filter((at) => at < functionsStart && declaresType(module.opcode(at)));
  for (const at of declarations) {
    declaredTypes[module.resultId(at)] = new Type(module.resultId(at), module.opcode(at), module.operands(at));
  }
  for (let id = 1; id < valueTypes.length; id++) valueTypes[id] = declaredTypes[module.typeOf(id)];
  const seen = new Set<string>();
  for (const at of declarations) {
    const type = declaredTypes[module.resultId(at)];
    (DECLARATIONS[type.op] ?? declarePlain)(context, at, type);
    if (MAY_REPEAT.includes(type.op)) continue;
    const key = `${type.op} ${type.operands.join()}`;
    if (seen.has(key)) context.fail(at, 'this type is already declared');
    seen.add(key);
  }
  checkForwardPointers(context);
}
