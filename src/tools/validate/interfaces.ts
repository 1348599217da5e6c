// What Vulkan asks of the variables through which a shader meets the pipeline: bindings, locations and built-ins.
import { NO_MEMBER } from '../../spirv/annotations.ts';
import { BuiltIn, Decoration, ExecutionModel, Op, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { all, BOOL, bits, type Constraint, FLOAT, FLOATS, INT32, INTS, is, lanes } from './constraints.ts';
import type { Context } from './context.ts';
import type { Type } from './type.ts';

const { Input, Output, PushConstant, StorageBuffer, Uniform, UniformConstant } = StorageClass;
const { Vertex, Fragment, GLCompute, MeshEXT, MeshNV, TaskEXT, TaskNV } = ExecutionModel;
const COMPUTE = [GLCompute, MeshEXT, MeshNV, TaskEXT, TaskNV];
const FLOAT32 = all(FLOAT, bits(32));
const FLOAT_ARRAY = is(
  'an array of 32-bit floats',
  ({ isArray, element }) => isArray && element.op === Op.TypeFloat && element.width === 32,
);
const integers = (count: number): Constraint => all(INTS, bits(32), lanes(count));
const floats = (count: number): Constraint => all(FLOATS, bits(32), lanes(count));

/** Storage class and execution models are left out where there are several cases. */
const BUILT_INS: readonly (readonly [readonly BuiltIn[], Constraint, StorageClass?, (readonly ExecutionModel[])?])[] = [
  [
    [BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationId, BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups],
    integers(3),
    Input,
    COMPUTE,
  ],
  [[BuiltIn.LocalInvocationIndex, BuiltIn.NumSubgroups, BuiltIn.SubgroupId], INT32, Input, COMPUTE],
  [
    [BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId, BuiltIn.InvocationId, BuiltIn.PatchVertices],
    INT32,
    Input,
  ],
  [
    [
      BuiltIn.SubgroupEqMask,
      BuiltIn.SubgroupGeMask,
      BuiltIn.SubgroupGtMask,
      BuiltIn.SubgroupLeMask,
      BuiltIn.SubgroupLtMask,
    ],
    integers(4),
    Input,
  ],
  [[BuiltIn.VertexIndex, BuiltIn.InstanceIndex], INT32, Input, [Vertex]],
  [[BuiltIn.Position], floats(4)],
  [[BuiltIn.PointSize], FLOAT32],
  [[BuiltIn.ClipDistance, BuiltIn.CullDistance, BuiltIn.TessLevelInner, BuiltIn.TessLevelOuter], FLOAT_ARRAY],
  [[BuiltIn.Layer, BuiltIn.ViewportIndex, BuiltIn.PrimitiveId], INT32],
  [[BuiltIn.FragCoord], floats(4), Input, [Fragment]],
  [[BuiltIn.PointCoord, BuiltIn.SamplePosition], floats(2), Input, [Fragment]],
  [[BuiltIn.FrontFacing, BuiltIn.HelperInvocation], BOOL, Input, [Fragment]],
  [[BuiltIn.SampleId], INT32, Input, [Fragment]],
  [[BuiltIn.FragDepth], FLOAT32, Output, [Fragment]],
];

function checkBuiltIn(
  context: Context,
  at: number,
  builtIn: BuiltIn,
  type: Type,
  storage: StorageClass,
  model: ExecutionModel,
): void {
  const [, constraint, onlyStorage = storage, models = [model]] =
    BUILT_INS.find(([listed]) => listed.includes(builtIn)) ?? [];
  const name = context.enumerantName(OperandKind.BuiltIn, builtIn);
  if (builtIn === BuiltIn.VertexId) context.fail(at, 'Vulkan has VertexIndex in place of VertexId');
  if (!constraint) return;
  // Stages that see several vertices or primitives have an array of each.
  const candidates =
    type.isArray && model !== Vertex && model !== Fragment && model !== GLCompute ? [type, type.element] : [type];
  if (!candidates.some((candidate) => constraint.test(candidate, type, context, 0)))
    context.fail(at, `${name} must be ${constraint.expected}`);
  if (storage !== onlyStorage) context.fail(at, `${name} must be in ${context.storageName(onlyStorage)}`);
  if (!models.includes(model))
    context.fail(at, `execution model ${context.enumerantName(OperandKind.ExecutionModel, model)} has no ${name}`);
}

function checkStageVariable(context: Context, id: Id, model: ExecutionModel, starts: Set<string>): void {
  const { annotations, words } = context;
  const at = context.module.definition(id);
  const { element, storage } = context.valueTypes[id];
  const block = element.innermost;
  const ofMembers = annotations.of(block.id).filter(({ member }) => member !== NO_MEMBER);
  const builtIns = [...annotations.of(id), ...ofMembers].filter(({ decoration }) => decoration === Decoration.BuiltIn);
  for (const applied of builtIns) {
    const type = applied.member === NO_MEMBER ? element : block.members[applied.member];
    checkBuiltIn(context, applied.at, words[applied.parameters], type, storage, model);
  }
  const location = annotations.value(id, Decoration.Location);
  if (builtIns.length > 0) {
    if (location !== undefined) context.fail(at, 'a built-in cannot have a Location');
    return;
  }
  if (location === undefined) {
    const located = ofMembers.filter(({ decoration }) => decoration === Decoration.Location);
    if (located.length === 0 || located.length < block.members.length)
      context.fail(at, 'the variable, or each of its members, needs a Location');
    return;
  }
  const start = [
    storage,
    location,
    ...[Decoration.Component, Decoration.Index].map((which) => annotations.value(id, which) ?? 0),
    annotations.has(id, Decoration.Patch),
  ].join();
  if (starts.has(start)) context.fail(at, `another variable has location ${location}`);
  starts.add(start);
  const interpolates = block.op === Op.TypeStruct || (block.scalar.op !== Op.TypeInt && block.width < 64);
  if (
    model === Fragment &&
    storage === Input &&
    !interpolates &&
    !annotations.has(id, Decoration.Flat) &&
    !annotations.has(id, Decoration.PerVertexKHR)
  ) {
    context.fail(at, 'a fragment input of integers or doubles must be Flat');
  }
}

export function checkShaderInterface(
  context: Context,
  entry: number,
  listed: ReadonlySet<Id>,
  used: ReadonlySet<Id>,
): void {
  const { annotations, valueTypes } = context;
  const starts = new Set<string>();
  for (const id of listed) {
    if ([Input, Output].includes(valueTypes[id].storage))
      checkStageVariable(context, id, context.words[entry + 1], starts);
  }
  for (const id of used) {
    const isDescriptor =
      [UniformConstant, Uniform, StorageBuffer].includes(valueTypes[id].storage) &&
      !annotations.has(id, Decoration.BuiltIn);
    if (isDescriptor && !(annotations.has(id, Decoration.DescriptorSet) && annotations.has(id, Decoration.Binding))) {
      context.fail(context.module.definition(id), 'the variable needs a DescriptorSet and a Binding');
    }
  }
  if ([...used].filter((id) => valueTypes[id].storage === PushConstant).length > 1) {
    context.fail(entry, 'an entry point uses at most one block of push constants');
  }
}
