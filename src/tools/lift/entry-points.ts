// Entry points as kernels, with their execution modes.
import { type Metadata, metadataInt, metadataNode } from '../../ir/annotation.ts';
import type { IrFunction } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { Type, TypeTable } from '../../ir/type.ts';
import { Decoration, ExecutionMode, ExecutionModel, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import { operandsAsMetadata } from './decorations.ts';
import { parametersOf } from './globals.ts';
import type { Lifter } from './lifter.ts';

const WRAPPER: readonly Op[] = [Op.FunctionCall, Op.Return, Op.FunctionEnd];
const WITHOUT_EFFECT: ReadonlySet<Op> = new Set([Op.Function, Op.FunctionParameter, Op.Label, Op.Line, Op.NoLine]);

/** llvm-spirv makes an entry point that only calls a function of the same name. This gives that function. */
function wrappedFunction(lifter: Lifter, id: Id, name: string): Id | undefined {
  const { spirv, annotations } = lifter;
  const body: number[] = [];
  for (let at = spirv.definition(id); body.length < WRAPPER.length; at = spirv.end(at)) {
    if (at >= spirv.words.length) return undefined;
    if (spirv.opcode(at) === WRAPPER[body.length]) body.push(at);
    else if (!WITHOUT_EFFECT.has(spirv.opcode(at))) return undefined;
  }
  const parameters = parametersOf(lifter, spirv.definition(id));
  const [callee, ...args] = spirv.operands(body[0]);
  const linkage = annotations.find(callee, Decoration.LinkageAttributes);
  const isNamesake = linkage && spirv.string(linkage.parameters) === name && callee !== id;
  return isNamesake && args.join() === parameters.join() && spirv.opcodeOf(callee) === Op.Function ? callee : undefined;
}

/** By the id that OpEntryPoint names: the id of the function that is the kernel. */
export function findKernels(lifter: Lifter): Map<Id, Id> {
  const { spirv } = lifter;
  const calls = new Map<Id, number>();
  for (const at of lifter.all(Op.FunctionCall))
    calls.set(spirv.words[at + 3], (calls.get(spirv.words[at + 3]) ?? 0) + 1);
  const kernels = new Map<Id, Id>();
  for (const at of lifter.all(Op.EntryPoint)) {
    lifter.at = at;
    const [model, id] = spirv.operands(at);
    if (model !== (lifter.isShader ? ExecutionModel.GLCompute : ExecutionModel.Kernel)) {
      const name = enumerants(OperandKind.ExecutionModel).nameOf(model);
      unsupported(`only kernels and compute shaders can be lifted, and this entry point is of the model ${name}`);
    }
    if (spirv.opcodeOf(id) !== Op.Function) unsupported(`%${id} is not a function`);
    if (kernels.has(id)) unsupported(`%${id} is already an entry point, and a function has one name in LLVM`);
    const name = spirv.string(at + 3);
    const wrapped = lifter.isShader ? undefined : wrappedFunction(lifter, id, name);
    const kernel = wrapped !== undefined && calls.get(wrapped) === 1 && !calls.has(id) ? wrapped : id;
    const fn = lifter.values[kernel] as IrFunction;
    fn.name = name;
    fn.linkage = lifter.mergeable.has(fn.name) ? 'weak' : 'external';
    fn.callingConvention = CallingConvention.SpirKernel;
    kernels.set(id, kernel);
  }
  return kernels;
}

const ATTACHED_MODES: ReadonlyMap<ExecutionMode, string> = new Map([
  [ExecutionMode.LocalSize, 'reqd_work_group_size'],
  [ExecutionMode.LocalSizeId, 'reqd_work_group_size'],
  [ExecutionMode.LocalSizeHint, 'work_group_size_hint'],
  [ExecutionMode.LocalSizeHintId, 'work_group_size_hint'],
  [ExecutionMode.SubgroupSize, 'intel_reqd_sub_group_size'],
]);

/** The lane type is in the low half of the word, and the number of lanes in the high half. */
function hintedType(word: number, types: TypeTable): Type {
  const scalar = [types.i8, types.i16, types.i32, types.i64, types.f16, types.f32, types.f64][word & 0xffff];
  if (!scalar || word >>> 16 > 16) return unsupported('this is not a vector type hint');
  return word >>> 16 > 1 ? types.vector(scalar, word >>> 16) : scalar;
}

export function liftExecutionModes(lifter: Lifter, kernels: ReadonlyMap<Id, Id>): void {
  const { spirv, module } = lifter;
  const { constants, namedMetadata } = module;
  const others: Metadata[][] = [];
  for (const at of [...lifter.all(Op.ExecutionMode), ...lifter.all(Op.ExecutionModeId)]) {
    lifter.at = at;
    const [id, mode, first] = spirv.operands(at);
    const fn = lifter.values[kernels.get(id) ?? unsupported(`%${id} is not an entry point`)] as IrFunction;
    const operands = operandsAsMetadata(lifter, at, at + 3);
    const kind = ATTACHED_MODES.get(mode);
    if (kind) fn.metadata.set(kind, metadataNode(operands.map((size) => constants.i32(metadataInt(size) ?? 1))));
    else if (mode !== ExecutionMode.VecTypeHint) others.push([fn, constants.i32(mode), ...operands]);
    else
      fn.metadata.set(
        'vec_type_hint',
        metadataNode([constants.undef(hintedType(first, module.types)), constants.i32(1)]),
      );
  }
  if (others.length > 0) namedMetadata.set('spirv.ExecutionMode', others.map(metadataNode));
  if (!others.some(([, mode]) => metadataInt(mode) === ExecutionMode.ContractionOff)) {
    namedMetadata.set('opencl.enable.FP_CONTRACT', []);
  }
}
