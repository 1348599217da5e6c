// Every id that is used is defined, early enough, and is a type or a value as its place demands.
// After this, rules may index by any id operand, and types hold no cycle but through pointers.
import { Op, OpClass, OperandKind } from '../../spirv/enums.generated.ts';
import { declaresType, instructionOf } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { LIMITS } from '../../support/limits.ts';
import type { Context } from './context.ts';
import { isAuxiliary } from './layout.ts';

enum Sort {
  Undefined = 0,
  Value = 1,
  Type = 2,
  Label = 4,
  Function = 8,
  /** A string, an import, a decoration group, or the result of a debug instruction. */
  Other = 16,
  Any = 31,
  /** In what an opcode accepts: its operands may be defined later. */
  Later = 32,
}

const ACCEPTED: readonly (readonly [number, readonly Op[]])[] = [
  [Sort.Any | Sort.Later, [Op.EntryPoint, Op.ConditionalEntryPointINTEL, Op.ExecutionMode, Op.ExecutionModeId]],
  [Sort.Any | Sort.Later, [Op.Name, Op.MemberName, Op.TypeForwardPointer, Op.ExtInstWithForwardRefsKHR]],
  [Sort.Any, [Op.ExtInst, Op.Line, Op.Source, Op.AsmINTEL, Op.TypeStructContinuedINTEL, Op.SpecConstantOp]],
  [Sort.Value | Sort.Label | Sort.Later, [Op.Phi]],
  [Sort.Value | Sort.Label, [Op.Branch, Op.BranchConditional, Op.Switch, Op.LoopMerge, Op.SelectionMerge]],
  [Sort.Type, [Op.Function]],
  [Sort.Value | Sort.Type, [Op.SizeOf]],
  [Sort.Value | Sort.Function, [Op.FunctionCall, Op.EnqueueKernel, Op.ConstantFunctionPointerINTEL]],
  [Sort.Value | Sort.Function, [Op.GetKernelNDrangeSubGroupCount, Op.GetKernelNDrangeMaxSubGroupSize]],
  [Sort.Value | Sort.Function, [Op.GetKernelWorkGroupSize, Op.GetKernelPreferredWorkGroupSizeMultiple]],
  [Sort.Value | Sort.Function, [Op.GetKernelLocalSizeForSubgroupCount, Op.GetKernelMaxNumSubgroups]],
  // Their memory operands may name a list of alias scopes.
  [Sort.Value | Sort.Other, [Op.Load, Op.Store, Op.CopyMemory, Op.CopyMemorySized]],
];

/** Opcodes from here on come from extensions; some take types or functions, which the grammar does not show. */
const FIRST_EXTENSION_OPCODE = 4096;

function acceptedBy(op: Op): number {
  const listed = ACCEPTED.find(([, ops]) => ops.includes(op));
  if (listed) return listed[0];
  if (instructionOf(op).class === OpClass.Annotation) return Sort.Any | Sort.Later;
  if (op >= FIRST_EXTENSION_OPCODE) return Sort.Any & ~Sort.Label;
  return declaresType(op) ? Sort.Type | Sort.Value : Sort.Value;
}

function sortOf(op: Op): Sort {
  if (op === Op.Label) return Sort.Label;
  if (op === Op.Function) return Sort.Function;
  if (declaresType(op)) return Sort.Type;
  return instructionOf(op).hasResultType ? Sort.Value : Sort.Other;
}

function describe(sort: Sort): string {
  return sort === Sort.Type
    ? 'a type'
    : sort === Sort.Label
      ? 'a label'
      : sort === Sort.Function
        ? 'a function'
        : 'not a value';
}

function sortsOfIds(context: Context): Uint8Array {
  const { module } = context;
  const sorts = new Uint8Array(module.definitions.length);
  const byOpcode = new Uint8Array(0x10000);
  if (module.bound > LIMITS.idBound)
    context.failModule(`the id bound ${module.bound} is over the limit of ${LIMITS.idBound}`);
  for (let id = 1; id < sorts.length; id++) {
    const at = module.definitions[id];
    if (at === 0) continue;
    if (id >= module.bound) context.fail(at, `id ${id} is not below the header's bound of ${module.bound}`);
    const op = module.opcode(at);
    byOpcode[op] ||= sortOf(op);
    sorts[id] = op === Op.ExtInst && isAuxiliary(context, at) ? Sort.Other : byOpcode[op];
  }
  return sorts;
}

/** Debug information describes recursive types and functions that are yet to come. */
function mayLookAhead(context: Context, at: number): boolean {
  const { module } = context;
  return (
    module.opcode(at) === Op.ExtInst &&
    /^(OpenCL\.)?DebugInfo/.test(module.extendedSets.get(module.words[at + 3])?.name ?? '')
  );
}

export function checkIds(context: Context): void {
  const { module, words } = context;
  const { instructions, kinds, definitions } = module;
  const sorts = sortsOfIds(context);
  const acceptedByOpcode = new Uint8Array(0x10000);
  const forwardPointers = new Set<Id>();
  for (let index = 0; index < instructions.length; index++) {
    const at = instructions[index];
    const op = module.opcode(at);
    acceptedByOpcode[op] ||= acceptedBy(op);
    if (op === Op.TypeForwardPointer && /Pointer/.test(instructionOf(module.opcodeOf(words[at + 1])).name)) {
      forwardPointers.add(words[at + 1]);
    }
    for (let position = at + 1, end = module.end(at); position < end; position++) {
      if (!isIdUse(kinds[position])) continue;
      const id = words[position];
      const sort = id < sorts.length ? sorts[id] : Sort.Undefined;
      const isResultType = kinds[position] === OperandKind.IdResultType;
      const accepted = isResultType ? Sort.Type : acceptedByOpcode[op];
      if (sort === Sort.Undefined) context.fail(at, `%${id} is not defined`);
      if ((sort & accepted) === 0) {
        context.fail(
          at,
          accepted === Sort.Type ? `%${id} is not a type` : `%${id} cannot be an operand here: it is ${describe(sort)}`,
        );
      }
      if (definitions[id] < at || accepted & Sort.Later || sort === Sort.Label) continue;
      const isAllowed = (sort === Sort.Function && op !== Op.ExtInst) || (forwardPointers.has(id) && declaresType(op));
      if (!isAllowed && !mayLookAhead(context, at)) context.fail(at, `%${id} is used before it is defined`);
    }
  }
}
