// What each decoration may be put on, and how often.
import { type AppliedDecoration, NO_MEMBER } from '../../spirv/annotations.ts';
import { Capability, Decoration, MemoryModel, Op, OperandKind, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import type { Context, Rules } from './context.ts';
import { isVariable } from './layout.ts';

interface Placement {
  readonly decorations: readonly Decoration[];
  readonly expected: string;
  readonly onMembers: boolean;
  allows(op: Op, context: Context, id: Id): boolean;
}

const oneOf =
  (...ops: Op[]): Placement['allows'] =>
  (op) =>
    ops.includes(op);
const isMemoryObject: Placement['allows'] = (op, context, id) =>
  (isVariable(op) || op === Op.FunctionParameter || op === Op.RawAccessChainNV || op === Op.BufferPointerEXT) &&
  context.valueTypes[id].isPointer;

const PLACEMENTS: readonly Placement[] = [
  {
    decorations: [Decoration.SpecId],
    expected: 'a scalar specialization constant',
    onMembers: false,
    allows: oneOf(Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse),
  },
  {
    decorations: [
      Decoration.Block,
      Decoration.BufferBlock,
      Decoration.GLSLShared,
      Decoration.GLSLPacked,
      Decoration.CPacked,
    ],
    expected: 'a struct type',
    onMembers: false,
    allows: oneOf(Op.TypeStruct),
  },
  {
    decorations: [Decoration.ArrayStride],
    expected: 'an array or pointer type',
    onMembers: false,
    allows: oneOf(Op.TypeArray, Op.TypeRuntimeArray, Op.TypePointer, Op.TypeUntypedPointerKHR),
  },
  {
    decorations: [Decoration.RowMajor, Decoration.ColMajor, Decoration.MatrixStride],
    expected: 'a struct member',
    onMembers: true,
    allows: () => false,
  },
  {
    decorations: [Decoration.BuiltIn],
    expected: 'a variable, a constant or a struct member',
    onMembers: true,
    allows: (op, context, id) => isVariable(op) || context.isConstant(id),
  },
  {
    decorations: [
      Decoration.NoPerspective,
      Decoration.Flat,
      Decoration.Patch,
      Decoration.Centroid,
      Decoration.Sample,
      Decoration.Restrict,
      Decoration.Volatile,
      Decoration.Coherent,
      Decoration.NonWritable,
      Decoration.NonReadable,
      Decoration.XfbBuffer,
      Decoration.XfbStride,
      Decoration.Component,
      Decoration.Stream,
    ],
    expected: 'a variable, a pointer parameter or a struct member',
    onMembers: true,
    allows: isMemoryObject,
  },
  {
    decorations: [Decoration.Aliased, Decoration.RestrictPointer, Decoration.AliasedPointer],
    expected: 'a variable or a pointer parameter',
    onMembers: false,
    allows: isMemoryObject,
  },
  {
    decorations: [Decoration.Invariant, Decoration.Location],
    expected: 'a variable or a struct member',
    onMembers: true,
    allows: isVariable,
  },
  {
    decorations: [Decoration.Index, Decoration.Binding, Decoration.DescriptorSet, Decoration.InputAttachmentIndex],
    expected: 'a variable',
    onMembers: false,
    allows: isVariable,
  },
  {
    decorations: [Decoration.LinkageAttributes],
    expected: 'a function or a variable',
    onMembers: false,
    allows: (op) => op === Op.Function || isVariable(op),
  },
  {
    decorations: [Decoration.FuncParamAttr],
    expected: 'a function or a parameter',
    onMembers: false,
    allows: oneOf(Op.Function, Op.FunctionParameter, Op.FunctionCall, Op.FunctionPointerCallINTEL, Op.Variable),
  },
  {
    decorations: [Decoration.NoSignedWrap, Decoration.NoUnsignedWrap],
    expected: 'integer arithmetic that can wrap',
    onMembers: false,
    allows: oneOf(Op.IAdd, Op.ISub, Op.IMul, Op.ShiftLeftLogical, Op.SNegate, Op.ExtInst),
  },
  {
    decorations: [Decoration.SideEffectsINTEL, Decoration.ClobberINTEL],
    expected: 'an OpAsmINTEL',
    onMembers: false,
    allows: oneOf(Op.AsmINTEL),
  },
];

const PLACEMENT_OF: ReadonlyMap<Decoration, Placement> = new Map(
  PLACEMENTS.flatMap((placement) => placement.decorations.map((decoration) => [decoration, placement])),
);

/** Decorations from here on come from vendors' extensions, of which some repeat. */
const FIRST_VENDOR_DECORATION = Decoration.ReferencedIndirectlyINTEL;

function mayRepeat(decoration: Decoration): boolean {
  return decoration === Decoration.FuncParamAttr || decoration >= FIRST_VENDOR_DECORATION;
}

const RIVALS: ReadonlyMap<Decoration, Decoration> = new Map([
  [Decoration.Block, Decoration.BufferBlock],
  [Decoration.RowMajor, Decoration.ColMajor],
  [Decoration.Restrict, Decoration.Aliased],
  [Decoration.RestrictPointer, Decoration.AliasedPointer],
]);

const BETWEEN_INTEGERS: readonly Op[] = [Op.UConvert, Op.SConvert, Op.SatConvertSToU, Op.SatConvertUToS];
const STAGE_DECORATIONS: readonly Decoration[] = [
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Centroid,
  Decoration.Sample,
  Decoration.Component,
];

function checkMember(context: Context, at: number, struct: Id, member: number): void {
  const type = context.declaredTypes[struct];
  if (type.op !== Op.TypeStruct) context.fail(at, `%${struct} is not a struct type`);
  if (member >= type.length) context.fail(at, `%${struct} has no member ${member}`);
}

function checkApplied(context: Context, id: Id, { at, decoration, member }: AppliedDecoration): void {
  const op = context.module.opcodeOf(id);
  const placement = PLACEMENT_OF.get(decoration);
  const fail = (problem: string): never =>
    context.fail(at, `${context.enumerantName(OperandKind.Decoration, decoration)} ${problem}`);
  if (member !== NO_MEMBER) checkMember(context, at, id, member);
  if (placement && !(member === NO_MEMBER ? placement.allows(op, context, id) : placement.onMembers)) {
    fail(`belongs on ${placement.expected}, not on ${member === NO_MEMBER ? '' : 'a member of '}%${id}`);
  }
  // Khronos' conformance modules put it on other values, but only through a group.
  if (decoration === Decoration.Constant && context.words[at + 1] === id && !isVariable(op))
    fail(`belongs on a variable, not on %${id}`);
  if (
    context.memoryModel === MemoryModel.Vulkan &&
    (decoration === Decoration.Coherent || decoration === Decoration.Volatile)
  ) {
    fail('is not part of the Vulkan memory model');
  }
  if (decoration === Decoration.FPRoundingMode && op !== Op.FConvert && context.has(Capability.Shader))
    fail('belongs on OpFConvert in a shader');
  if (decoration === Decoration.FPRoundingMode && BETWEEN_INTEGERS.includes(op))
    fail('belongs on a conversion to or from a float');
  const { isPointer, storage } = context.valueTypes[id];
  if (isPointer && isVariable(op) && context.isVulkan && STAGE_DECORATIONS.includes(decoration)) {
    if (storage !== StorageClass.Input && storage !== StorageClass.Output)
      fail('belongs on an Input or Output variable');
  }
}

export function checkDecorations(context: Context): void {
  for (const [id, list] of context.annotations.decorations) {
    if (context.module.opcodeOf(id) === Op.DecorationGroup) continue;
    for (const applied of list) checkApplied(context, id, applied);
    if (list.length > 1) checkRepeats(context, id, list);
    const builtIns = list.filter(({ decoration, member }) => decoration === Decoration.BuiltIn && member !== NO_MEMBER);
    if (builtIns.length > 0 && builtIns.length < context.declaredTypes[id].length) {
      context.fail(builtIns[0].at, `either all members of %${id} are built-ins, or none is`);
    }
  }
}

function checkRepeats(context: Context, id: Id, list: readonly AppliedDecoration[]): void {
  const seen = new Set<string>();
  const nameOf = (decoration: Decoration): string => context.enumerantName(OperandKind.Decoration, decoration);
  for (const { at, decoration, member } of list) {
    const key = `${decoration} ${member}`;
    if (seen.has(key) && !mayRepeat(decoration)) context.fail(at, `%${id} already has ${nameOf(decoration)}`);
    seen.add(key);
  }
  for (const { at, decoration, member } of list) {
    const rival = RIVALS.get(decoration);
    if (rival !== undefined && seen.has(`${rival} ${member}`))
      context.fail(at, `%${id} has both ${nameOf(decoration)} and ${nameOf(rival)}`);
  }
}

/** Decorations and execution modes whose parameters are ids have instructions of their own. */
function checkParameterKinds(context: Context, at: number): void {
  const { module } = context;
  const op = module.opcode(at);
  const takesIds = op === Op.DecorateId || op === Op.ExecutionModeId;
  if (
    takesIds !==
    module.kinds
      .subarray(at + 3, module.end(at))
      .some((kind) => kind === OperandKind.IdRef || kind === OperandKind.IdScope)
  ) {
    context.fail(
      at,
      takesIds
        ? 'this form is only for parameters that are ids'
        : 'parameters that are ids need the form that ends in Id',
    );
  }
}

function checkGroup(context: Context, at: number): void {
  const group = context.words[at + 1];
  if (context.module.opcodeOf(group) !== Op.DecorationGroup) context.fail(at, `%${group} is not a decoration group`);
}

export const DECORATION_RULES: Rules = [
  [[Op.Decorate, Op.DecorateId, Op.ExecutionMode, Op.ExecutionModeId], checkParameterKinds],
  [[Op.GroupDecorate, Op.GroupMemberDecorate], checkGroup],
  [[Op.MemberName], (context, at) => checkMember(context, at, context.words[at + 1], context.words[at + 2])],
];
