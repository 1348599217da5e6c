// Entry points: their functions, execution modes and interfaces, and what their call trees may contain.
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  Op,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { isIdUse } from '../../spirv/module.ts';
import { Version } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { stronglyConnectedComponents } from '../../support/graph.ts';
import type { Context } from './context.ts';
import { checkShaderInterface } from './interfaces.ts';
import { type FunctionBody, isVariable } from './layout.ts';

const {
  Fragment,
  Geometry,
  GLCompute,
  Kernel,
  TessellationControl,
  TessellationEvaluation,
  MeshEXT,
  MeshNV,
  TaskEXT,
  TaskNV,
} = ExecutionModel;
const WITH_WORK_GROUPS = [GLCompute, Kernel, MeshEXT, MeshNV, TaskEXT, TaskNV];

type ModelTable<Key> = readonly (readonly [keys: readonly Key[], models: readonly ExecutionModel[]])[];

const MODELS_OF_MODES: ModelTable<ExecutionMode> = [
  [[ExecutionMode.LocalSize, ExecutionMode.LocalSizeId], WITH_WORK_GROUPS],
  [
    [
      ExecutionMode.LocalSizeHint,
      ExecutionMode.LocalSizeHintId,
      ExecutionMode.VecTypeHint,
      ExecutionMode.ContractionOff,
    ],
    [Kernel],
  ],
  [
    [
      ExecutionMode.OriginUpperLeft,
      ExecutionMode.OriginLowerLeft,
      ExecutionMode.PixelCenterInteger,
      ExecutionMode.EarlyFragmentTests,
      ExecutionMode.DepthReplacing,
      ExecutionMode.DepthGreater,
      ExecutionMode.DepthLess,
      ExecutionMode.DepthUnchanged,
    ],
    [Fragment],
  ],
  [
    [
      ExecutionMode.Invocations,
      ExecutionMode.InputPoints,
      ExecutionMode.InputLines,
      ExecutionMode.OutputLineStrip,
      ExecutionMode.OutputTriangleStrip,
    ],
    [Geometry],
  ],
  [[ExecutionMode.OutputVertices], [Geometry, TessellationControl, TessellationEvaluation, MeshEXT, MeshNV]],
];

const MODELS_OF_OPS: ModelTable<Op> = [
  [[Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation], [Fragment]],
  [
    [Op.DPdx, Op.DPdy, Op.Fwidth, Op.ImageSampleImplicitLod, Op.ImageSampleDrefImplicitLod, Op.ImageQueryLod],
    [Fragment, ...WITH_WORK_GROUPS],
  ],
  [[Op.EmitVertex, Op.EndPrimitive, Op.EmitStreamVertex, Op.EndStreamPrimitive], [Geometry]],
];

/** An entry point of the model has exactly one mode of each list. */
const REQUIRED_MODES: readonly (readonly [ExecutionModel, readonly ExecutionMode[]])[] = [
  [Fragment, [ExecutionMode.OriginUpperLeft, ExecutionMode.OriginLowerLeft]],
  [
    Geometry,
    [
      ExecutionMode.InputPoints,
      ExecutionMode.InputLines,
      ExecutionMode.InputLinesAdjacency,
      ExecutionMode.Triangles,
      ExecutionMode.InputTrianglesAdjacency,
    ],
  ],
  [Geometry, [ExecutionMode.OutputPoints, ExecutionMode.OutputLineStrip, ExecutionMode.OutputTriangleStrip]],
  [MeshEXT, [ExecutionMode.OutputPoints, ExecutionMode.OutputLinesEXT, ExecutionMode.OutputTrianglesEXT]],
  [MeshEXT, [ExecutionMode.OutputVertices]],
  [MeshEXT, [ExecutionMode.OutputPrimitivesEXT]],
];

function modelsOf<Key>(table: ModelTable<Key>, key: Key): readonly ExecutionModel[] | undefined {
  return table.find(([keys]) => keys.includes(key))?.[1];
}

/** What one function refers to by itself. */
interface Summary {
  readonly callees: Set<Id>;
  readonly globals: Set<Id>;
  /** An instruction for each opcode that only some execution models have. */
  readonly restricted: Map<Op, number>;
}

function summarize(
  { module, words }: Context,
  body: FunctionBody,
  isGlobal: Uint8Array,
  restrictedOps: ReadonlySet<Op>,
): Summary {
  const summary: Summary = { callees: new Set(), globals: new Set(), restricted: new Map() };
  for (let at = body.at; at < body.end; at = module.end(at)) {
    const op = module.opcode(at);
    if (op === Op.FunctionCall) summary.callees.add(words[at + 3]);
    else if (restrictedOps.has(op)) summary.restricted.set(op, at);
    for (let position = at + 1, end = module.end(at); position < end; position++) {
      if (isIdUse(module.kinds[position]) && isGlobal[words[position]]) summary.globals.add(words[position]);
    }
  }
  return summary;
}

class EntryPointChecker {
  private readonly context: Context;
  private readonly summaries: ReadonlyMap<Id, Summary>;
  private readonly isGlobal: Uint8Array;
  private readonly modes = new Map<Id, number[]>();
  private readonly names = new Set<string>();
  private readonly called: ReadonlySet<Id>;
  private readonly recursive: ReadonlySet<Id>;
  private readonly hasSizeConstant: boolean;

  constructor(context: Context, functions: readonly FunctionBody[]) {
    const { module, words, annotations } = context;
    const restrictedOps = new Set(MODELS_OF_OPS.flatMap(([ops]) => ops));
    this.context = context;
    this.isGlobal = new Uint8Array(module.definitions.length);
    for (const at of [...module.all(Op.Variable), ...module.all(Op.UntypedVariableKHR)]) {
      this.isGlobal[words[at + 2]] = Number(words[at + 3] !== StorageClass.Function);
    }
    this.summaries = new Map(
      functions.map((body) => [body.id, summarize(context, body, this.isGlobal, restrictedOps)]),
    );
    this.called = new Set([...this.summaries.values()].flatMap(({ callees }) => [...callees]));
    this.recursive = context.isVulkan ? this.findRecursive() : new Set();
    this.hasSizeConstant =
      context.isVulkan &&
      [...annotations.decorations.keys()].some(
        (id) => annotations.value(id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize,
      );
  }

  check(): void {
    const { context, modes } = this;
    const { module, words } = context;
    const entries = module.all(Op.EntryPoint);
    if (entries.length === 0 && !context.has(Capability.Linkage) && !context.has(Capability.SpecConditionalINTEL)) {
      context.failModule('a module without capability Linkage needs an entry point');
    }
    for (const at of [...entries, ...module.all(Op.ConditionalEntryPointINTEL).map((at) => at + 1)])
      modes.set(words[at + 2], []);
    for (const at of [...module.all(Op.ExecutionMode), ...module.all(Op.ExecutionModeId)]) {
      (modes.get(words[at + 1]) ?? context.fail(at, `%${words[at + 1]} is not an entry point`)).push(at);
    }
    for (const at of entries) {
      this.checkFunction(at);
      this.checkModes(at, modes.get(words[at + 2]) ?? []);
      this.checkInterface(at, this.globalsUsedBy(at));
    }
  }

  private findRecursive(): Set<Id> {
    const ids = [...this.summaries.keys()];
    const indexes = new Map(ids.map((id, index) => [id, index]));
    const graph = [...this.summaries.values()].map(({ callees }) => [...callees].map((id) => indexes.get(id) ?? 0));
    const cycles = stronglyConnectedComponents(graph).filter(
      ([first, second]) => second !== undefined || graph[first].includes(first),
    );
    return new Set(cycles.flat().map((index) => ids[index]));
  }

  private checkFunction(at: number): void {
    const { context, names } = this;
    const { module, words } = context;
    const [model, id] = module.operands(at);
    if (!this.summaries.has(id)) context.fail(at, `%${id} is not a function`);
    const type = context.declaredTypes[words[module.definition(id) + 4]];
    if (type.element.op !== Op.TypeVoid) context.fail(at, 'an entry point must return void');
    if (model !== Kernel && type.members.length > 0) context.fail(at, "a shader's entry point takes no parameters");
    if (this.called.has(id)) context.fail(at, `%${id} is an entry point, so it cannot be called`);
    if (context.annotations.has(id, Decoration.LinkageAttributes))
      context.fail(at, 'an entry point cannot have linkage attributes');
    const name = `${model} ${module.string(at + 3)}`;
    if (names.has(name)) context.fail(at, 'another entry point has this name and execution model');
    names.add(name);
  }

  private checkModes(entry: number, instructions: readonly number[]): void {
    const { context } = this;
    const { words, module } = context;
    const model = words[entry + 1];
    const modes = instructions.map((at) => words[at + 2]);
    const nameOf = (mode: ExecutionMode): string => context.enumerantName(OperandKind.ExecutionMode, mode);
    const seen = new Set<string>();
    for (const at of instructions) {
      const [, mode, ...parameters] = module.operands(at);
      // The modes of extensions may be given once for each width or type.
      const key = mode >= ExecutionMode.DenormPreserve ? `${mode} ${parameters}` : `${mode}`;
      if (seen.has(key)) context.fail(at, `the entry point already has ${nameOf(mode)}`);
      seen.add(key);
      if (modelsOf(MODELS_OF_MODES, mode)?.includes(model) === false)
        context.fail(at, `${nameOf(mode)} does not apply to this execution model`);
      if (mode === ExecutionMode.LocalSizeId && !parameters.every((id) => context.isConstant(id)))
        context.fail(at, 'the sizes must be constants');
      if (mode === ExecutionMode.LocalSize) this.checkSize(at, parameters);
    }
    for (const [owner, choices] of REQUIRED_MODES) {
      if (owner !== model || modes.filter((mode) => choices.includes(mode)).length === 1) continue;
      context.fail(entry, `the entry point needs one of the execution modes ${choices.map(nameOf).join(', ')}`);
    }
    const hasSize =
      this.hasSizeConstant || modes.includes(ExecutionMode.LocalSize) || modes.includes(ExecutionMode.LocalSizeId);
    if (context.isVulkan && model === GLCompute && !hasSize)
      context.fail(entry, 'a compute shader needs a work-group size');
  }

  private checkSize(at: number, workGroupSize: readonly number[]): void {
    if (workGroupSize.includes(0)) this.context.fail(at, 'a work-group size cannot be 0');
    const excess = this.context.target.exceededLimit({ workGroupSize });
    if (excess) this.context.fail(at, excess);
  }

  private globalsUsedBy(entry: number): Set<Id> {
    const { context } = this;
    const [model, id] = context.module.operands(entry);
    const used = new Set<Id>();
    const reached = new Set([id]);
    for (const current of reached) {
      const { callees = [], globals = [], restricted = [] } = this.summaries.get(current) ?? {};
      if (this.recursive.has(current)) context.fail(entry, `Vulkan has no recursion, but %${current} calls itself`);
      for (const callee of callees) reached.add(callee);
      for (const global of globals) used.add(global);
      for (const [op, at] of restricted) {
        if (modelsOf(MODELS_OF_OPS, op)?.includes(model)) continue;
        context.fail(
          at,
          `execution model ${context.enumerantName(OperandKind.ExecutionModel, model)} does not have this instruction`,
        );
      }
    }
    return used;
  }

  private checkInterface(at: number, used: ReadonlySet<Id>): void {
    const { context } = this;
    const { module, words } = context;
    const listsAll = module.version >= Version.V1_4;
    const belongs = (id: Id): boolean =>
      listsAll || [StorageClass.Input, StorageClass.Output].includes(context.valueTypes[id].storage);
    const listed = new Set<Id>();
    for (const id of words.subarray(module.stringEnd(at + 3), module.end(at))) {
      if (!isVariable(module.opcodeOf(id)) || !this.isGlobal[id]) context.fail(at, `%${id} is not a global variable`);
      if (!belongs(id))
        context.fail(at, `before SPIR-V 1.4 an interface has only Input and Output variables, and %${id} is neither`);
      if (listsAll && listed.has(id)) context.fail(at, `%${id} is listed twice`);
      listed.add(id);
    }
    for (const id of used)
      if (belongs(id) && !listed.has(id)) context.fail(at, `the entry point uses %${id} but does not list it`);
    if (context.isVulkan) checkShaderInterface(context, at, listed, used);
  }
}

export function checkEntryPoints(context: Context, functions: readonly FunctionBody[]): void {
  new EntryPointChecker(context, functions).check();
}
