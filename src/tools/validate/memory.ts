// Variables, loads, stores and access chains.
import {
  Capability,
  Decoration,
  LinkageType,
  MemoryAccess,
  Op,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import {
  ANY,
  all,
  BOOL,
  bits,
  INT,
  is,
  POINTER,
  pointeeOf,
  signature,
  storedIn,
  typeOf,
  UINTS,
} from './constraints.ts';
import type { Context, Rule, Rules } from './context.ts';
import { isVariable } from './layout.ts';
import { Holds, type Type } from './type.ts';

const READ_ONLY: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.PushConstant,
];
const VISIBLE_TO_HOST: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.StorageBuffer,
];
const SHARED: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.Image,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.TaskPayloadWorkgroupEXT,
];
const INITIALIZED_IN_VULKAN: readonly StorageClass[] = [
  StorageClass.Output,
  StorageClass.Private,
  StorageClass.Function,
  StorageClass.Workgroup,
];

/** Without variable pointers, a logical pointer never comes out of these. */
const CHOOSERS: readonly Op[] = [
  Op.Select,
  Op.Phi,
  Op.FunctionCall,
  Op.PtrAccessChain,
  Op.Load,
  Op.ConstantNull,
  Op.Undef,
];

const NO_POINTER_SOURCES: readonly Op[] = [Op.Bitcast, Op.CompositeExtract, Op.ConvertUToPtr];

function checkInitializer(context: Context, at: number, position: number, pointee: Type): void {
  const { module, words } = context;
  const initializer = words[position];
  const storage = words[at + 3];
  const definition = module.definition(initializer);
  const isGlobal = isVariable(module.opcode(definition)) && words[definition + 3] !== StorageClass.Function;
  if (!isGlobal && !context.isConstant(initializer))
    context.fail(at, `the initializer %${initializer} is not a constant or a global variable`);
  if (context.typeAt(position) !== pointee) context.fail(at, `the initializer must be of type %${pointee.id}`);
  if (context.annotations.linkageOf(words[at + 2]) === LinkageType.Import)
    context.fail(at, 'an imported variable cannot have an initializer');
  if (storage === StorageClass.Input || (context.isVulkan && !INITIALIZED_IN_VULKAN.includes(storage))) {
    context.fail(at, `a variable in ${context.storageName(storage)} cannot have an initializer`);
  }
  if (context.isVulkan && storage === StorageClass.Workgroup && module.opcode(definition) !== Op.ConstantNull) {
    context.fail(at, 'in Vulkan a Workgroup variable is initialized only with OpConstantNull');
  }
}

function checkVulkanVariable(context: Context, at: number, storage: StorageClass, pointee: Type): void {
  const { annotations } = context;
  const inner = pointee.isArray && storage !== StorageClass.PushConstant ? pointee.element : pointee;
  const name = context.storageName(storage);
  if (storage === StorageClass.UniformConstant) {
    if (inner.op === Op.TypeStruct || !(inner.holds & (Holds.Opaque | Holds.Unchecked)))
      context.fail(at, `in Vulkan ${name} holds only images, samplers and the like`);
  } else if (VISIBLE_TO_HOST.includes(storage)) {
    const isOldBuffer = storage === StorageClass.Uniform && annotations.has(inner.id, Decoration.BufferBlock);
    if (!isOldBuffer && !annotations.has(inner.id, Decoration.Block))
      context.fail(at, `in Vulkan a variable in ${name} must be a struct decorated Block`);
  } else if (pointee.holds & Holds.RuntimeArray && storage <= StorageClass.StorageBuffer)
    context.fail(at, `${name} cannot hold a runtime array`);
  if (pointee.op === Op.TypeRuntimeArray && !context.has(Capability.RuntimeDescriptorArray)) {
    context.fail(at, 'a variable that is a runtime array needs capability RuntimeDescriptorArray');
  }
}

function checkVariable(context: Context, at: number): void {
  const pointer = context.resultType(at);
  const storage = context.words[at + 3];
  const end = context.module.end(at);
  const isUntyped = context.module.opcode(at) === Op.UntypedVariableKHR;
  if (pointer.op !== (isUntyped ? Op.TypeUntypedPointerKHR : Op.TypePointer) || pointer.storage !== storage) {
    context.fail(at, `the result must be a pointer into ${context.storageName(storage)}`);
  }
  if (storage === StorageClass.Generic || storage === StorageClass.PhysicalStorageBuffer) {
    context.fail(at, `a variable cannot be in ${context.storageName(storage)}`);
  }
  if (isUntyped && end === at + 4) return;
  const pointee = isUntyped ? context.declaredTypes[context.words[at + 4]] : pointer.element;
  const initializer = at + (isUntyped ? 5 : 4);
  if (initializer < end) checkInitializer(context, at, initializer, pointee);
  if (pointee.holds & Holds.Bool && VISIBLE_TO_HOST.includes(storage) && context.isLogical) {
    context.fail(at, `a Boolean has no bit pattern, so it cannot be in ${context.storageName(storage)}`);
  }
  const holdsLogicalPointer =
    context.isLogical && pointee.isPointer && pointee.storage !== StorageClass.PhysicalStorageBuffer;
  if (holdsLogicalPointer && !context.has(Capability.VariablePointersStorageBuffer)) {
    context.fail(
      at,
      'a variable that holds a logical pointer needs capability VariablePointers or VariablePointersStorageBuffer',
    );
  }
  if (
    (storage === StorageClass.Function || storage === StorageClass.Private) &&
    pointee.holds & context.storageOnlyTypes
  ) {
    context.fail(at, 'a private variable of 8 or 16 bits needs capability Int8, Int16 or Float16');
  }
  if (context.isVulkan) checkVulkanVariable(context, at, storage, pointee);
}

function checkPointerSource(context: Context, at: number, position: number): void {
  const id = context.words[position];
  if (!context.isLogical || context.typeAt(position).storage === StorageClass.PhysicalStorageBuffer) return;
  const source = context.module.opcodeOf(id);
  if (NO_POINTER_SOURCES.includes(source) && !context.has(Capability.UntypedPointersKHR))
    context.fail(at, `a logical pointer cannot be made as %${id} is`);
  if (CHOOSERS.includes(source) && !context.has(Capability.VariablePointersStorageBuffer)) {
    context.fail(
      at,
      `%${id} is a variable pointer, which needs capability VariablePointers or VariablePointersStorageBuffer`,
    );
  }
}

/** For any instruction that has memory operands. */
export function checkAlignments(context: Context, at: number): void {
  const { words, module } = context;
  for (let position = at + 1, end = module.end(at); position < end; position++) {
    if (module.kinds[position] !== OperandKind.MemoryAccess || !(words[position] & MemoryAccess.Aligned)) continue;
    const alignment = words[position + 1];
    if (alignment === 0 || alignment & (alignment - 1))
      context.fail(at, `the alignment ${alignment} is not a power of two`);
  }
}

/** `start` is where the memory operands would be. */
function checkAccess(context: Context, at: number, pointerPosition: number, start: number, barred: MemoryAccess): void {
  const { words, module } = context;
  const { storage } = context.typeAt(pointerPosition);
  const mask = module.kinds[start] === OperandKind.MemoryAccess ? words[start] : 0;
  checkPointerSource(context, at, pointerPosition);
  if (mask & MemoryAccess.Aligned) {
    const alignment = words[start + 1];
    const needed =
      storage === StorageClass.PhysicalStorageBuffer ? context.typeAt(pointerPosition).element.widestScalar / 8 : 0;
    if (alignment < needed)
      context.fail(at, `the alignment ${alignment} is below the ${needed} bytes of the widest scalar`);
  } else if (storage === StorageClass.PhysicalStorageBuffer)
    context.fail(at, 'an access to PhysicalStorageBuffer must be Aligned');
  if (mask & barred)
    context.fail(at, `${context.enumerantName(OperandKind.MemoryAccess, barred)} does not apply to this access`);
  if (mask & MemoryAccess.NonPrivatePointer) {
    if (!SHARED.includes(storage))
      context.fail(at, `NonPrivatePointer does not apply to ${context.storageName(storage)}`);
  } else if (mask & (MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible)) {
    context.fail(at, 'MakePointerAvailable and MakePointerVisible need NonPrivatePointer');
  }
}

function checkLoad(context: Context, at: number): void {
  if (context.resultType(at).holds & Holds.RuntimeArray) context.fail(at, 'a runtime array cannot be loaded');
  checkAccess(context, at, at + 3, at + 4, MemoryAccess.MakePointerAvailable);
}

function checkStore(context: Context, at: number): void {
  const { storage } = context.typeAt(at + 1);
  if (READ_ONLY.includes(storage)) context.fail(at, `${context.storageName(storage)} is read-only`);
  if (context.typeAt(at + 2).op === Op.TypeVoid) context.fail(at, 'void cannot be stored');
  checkAccess(context, at, at + 1, at + 3, MemoryAccess.MakePointerVisible);
}

function checkCopy(context: Context, at: number): void {
  const [target, source] = [context.typeAt(at + 1), context.typeAt(at + 2)];
  const isSized = context.module.opcode(at) === Op.CopyMemorySized;
  if (!isSized && source.op === Op.TypePointer && !target.pointsTo(source.element))
    context.fail(at, 'both pointers must point to the same type');
  if (isSized && (context.integerValue(context.words[at + 3]) ?? 1) <= 0) context.fail(at, 'the size must be positive');
  const masks = context.module.kinds
    .subarray(at, context.module.end(at))
    .filter((kind) => kind === OperandKind.MemoryAccess);
  if (masks.length > 1 && context.module.version < Version.V1_4)
    context.fail(at, 'a second memory operand needs SPIR-V 1.4');
  const first = at + (isSized ? 4 : 3);
  checkAccess(context, at, at + 1, first, MemoryAccess.None);
  if (masks.length > 1)
    checkAccess(
      context,
      at,
      at + 2,
      context.module.kinds.indexOf(OperandKind.MemoryAccess, first + 1),
      MemoryAccess.None,
    );
}

function walkIndexes(context: Context, at: number, base: Type, start: number): Type | undefined {
  let type = base;
  for (let position = start, end = context.module.end(at); position < end; position++) {
    const id = context.words[position];
    if (context.typeAt(position).op !== Op.TypeInt) context.fail(at, `the index %${id} is not an integer`);
    if (!type.isComposite && type.holds & Holds.Unchecked) return undefined;
    if (!type.isComposite) context.fail(at, `%${type.id} is not a composite type, so it cannot be indexed`);
    const index = type.op === Op.TypeStruct ? context.integerValue(id) : 0;
    if (index === undefined) context.fail(at, `the index %${id} into a struct must be an OpConstant`);
    if (index < 0 || index >= type.length) context.fail(at, `%${type.id} has no member ${index}`);
    type = type.part(index);
  }
  return type;
}

function accessChain(isUntyped: boolean, hasElement: boolean): Rule {
  return (context, at) => {
    const position = at + (isUntyped ? 4 : 3);
    const [result, base] = [context.resultType(at), context.typeAt(position)];
    if (!base.isPointer || (!isUntyped && base.op !== Op.TypePointer))
      context.fail(at, `the base %${context.words[position]} is not a pointer`);
    if (result.op !== (isUntyped ? Op.TypeUntypedPointerKHR : Op.TypePointer) || result.storage !== base.storage) {
      context.fail(at, `the result must be a pointer into ${context.storageName(base.storage)}, as the base is`);
    }
    if (hasElement && context.typeAt(position + 1).op !== Op.TypeInt)
      context.fail(at, 'the element must be an integer');
    if (hasElement && context.has(Capability.Shader)) checkPointerStep(context, at, base);
    const start = isUntyped ? context.declaredTypes[context.words[at + 3]] : base.element;
    if (start === context.noType) context.fail(at, `%${context.words[at + 3]} is not a type`);
    const reached = walkIndexes(context, at, start, position + (hasElement ? 2 : 1));
    if (reached && !result.pointsTo(reached))
      context.fail(at, `the result must point to %${reached.id}, which the indexes reach`);
  };
}

function checkPointerStep(context: Context, at: number, { id, storage }: Type): void {
  const isLaidOut = storage === StorageClass.PhysicalStorageBuffer || VISIBLE_TO_HOST.includes(storage);
  if (isLaidOut && !context.annotations.has(id, Decoration.ArrayStride))
    context.fail(at, `the base's type %${id} needs an ArrayStride`);
  if (!context.isLogical || storage === StorageClass.PhysicalStorageBuffer) return;
  const capability =
    storage === StorageClass.Workgroup ? Capability.VariablePointers : Capability.VariablePointersStorageBuffer;
  if (!context.has(capability) && !context.has(Capability.UntypedPointersKHR))
    context.fail(at, 'stepping a logical pointer needs variable pointers');
}

function checkArrayLength(context: Context, at: number): void {
  const { members } = context.typeAt(at + 3).element;
  if (context.words[at + 4] !== members.length - 1 || members[members.length - 1].op !== Op.TypeRuntimeArray) {
    context.fail(at, 'this takes a pointer to a struct, and the index of its last member, a runtime array');
  }
}

const SINGLE_POINTER = is('a pointer', (type) => type.isPointer);

export const MEMORY_RULES: Rules = [
  [[Op.Variable, Op.UntypedVariableKHR], checkVariable],
  [[Op.Load], signature(pointeeOf(0))],
  [[Op.Load], checkLoad],
  [[Op.Store], signature(ANY, SINGLE_POINTER, pointeeOf(0))],
  [[Op.Store], checkStore],
  [[Op.CopyMemory], signature(ANY, SINGLE_POINTER, SINGLE_POINTER)],
  [[Op.CopyMemorySized], signature(ANY, SINGLE_POINTER, SINGLE_POINTER, INT)],
  [[Op.CopyMemory, Op.CopyMemorySized], checkCopy],
  [[Op.AccessChain, Op.InBoundsAccessChain], accessChain(false, false)],
  [[Op.PtrAccessChain, Op.InBoundsPtrAccessChain], accessChain(false, true)],
  [[Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR], accessChain(true, false)],
  [[Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR], accessChain(true, true)],
  [[Op.ArrayLength], signature(all(INT, UINTS, bits(32, 64)), POINTER)],
  [[Op.ArrayLength], checkArrayLength],
  [[Op.PtrEqual, Op.PtrNotEqual], signature(BOOL, POINTER, typeOf(0))],
  [[Op.PtrDiff], signature(INT, POINTER, typeOf(0))],
  [[Op.GenericPtrMemSemantics], signature(INT, all(POINTER, storedIn('Generic', StorageClass.Generic)))],
  [[Op.LifetimeStart, Op.LifetimeStop], signature(ANY, all(POINTER, storedIn('Function', StorageClass.Function)))],
];
