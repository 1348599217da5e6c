// Functions, calls, returns, the operands of branches, and inline assembly.
import { Capability, LoopControl, Op, SelectionControl, StorageClass } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import { ANY, BOOL, INT, signature } from './constraints.ts';
import type { Context, Rule, Rules } from './context.ts';
import type { Type } from './type.ts';

const PASSED_BY_POINTER: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Workgroup,
  StorageClass.AtomicCounter,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.TileAttachmentQCOM,
];

/** OpFunction and OpAsmINTEL both start with a result type, and have the function type at `position`. */
function functionTypeAt(context: Context, at: number, position: number): Type {
  const type = context.declaredTypes[context.words[position]];
  if (type.op !== Op.TypeFunction) context.fail(at, `%${context.words[position]} is not a function type`);
  if (type.element !== context.resultType(at))
    context.fail(at, `the result type must be %${type.element.id}, as in the function type`);
  return type;
}

function checkFunction(context: Context, at: number): void {
  const { module } = context;
  const { members } = functionTypeAt(context, at, at + 4);
  let count = 0;
  for (
    let next = module.end(at);
    module.opcode(next) !== Op.Label && module.opcode(next) !== Op.FunctionEnd;
    next = module.end(next)
  ) {
    if (module.opcode(next) !== Op.FunctionParameter) continue;
    if (count < members.length && context.resultType(next) !== members[count]) {
      context.fail(next, `the parameter must be of type %${members[count].id}, as in the function type`);
    }
    count++;
  }
  if (count !== members.length)
    context.fail(at, `the function's type has ${members.length} parameters, but it declares ${count}`);
}

function checkArguments(context: Context, at: number, callee: Type): void {
  const count = context.module.end(at) - at - 4;
  if (callee.element !== context.resultType(at))
    context.fail(at, `the result must be of type %${callee.element.id}, which the callee returns`);
  if (count !== callee.members.length)
    context.fail(at, `the callee takes ${callee.members.length} arguments, not ${count}`);
  for (let index = 0; index < count; index++) {
    const parameter = callee.members[index];
    if (context.typeAt(at + 4 + index) !== parameter)
      context.fail(at, `argument ${index + 1} must be of type %${parameter.id}`);
    if (!context.isLogical || !parameter.isPointer || PASSED_BY_POINTER.includes(parameter.storage)) continue;
    if (parameter.storage !== StorageClass.StorageBuffer || !context.has(Capability.VariablePointersStorageBuffer)) {
      context.fail(at, `a logical pointer into ${context.storageName(parameter.storage)} cannot be passed`);
    }
  }
}

/** `typeOffset` is where the callee's own instruction has its function type. */
function callOf(op: Op, name: string, typeOffset: number): Rule {
  return (context, at) => {
    const callee = context.module.definition(context.words[at + 3]);
    if (context.module.opcode(callee) !== op) context.fail(at, `%${context.words[at + 3]} is not ${name}`);
    checkArguments(context, at, functionTypeAt(context, callee, callee + typeOffset));
  };
}

function checkAssembly(context: Context, at: number): void {
  functionTypeAt(context, at, at + 3);
  const target = context.words[at + 4];
  if (context.module.opcodeOf(target) !== Op.AsmTargetINTEL) context.fail(at, `%${target} is not an OpAsmTargetINTEL`);
}

function checkReturn(context: Context, at: number): void {
  const expected = context.resultType(context.currentFunction);
  const isVoid = expected.op === Op.TypeVoid;
  const fits = context.module.opcode(at) === Op.Return ? isVoid : !isVoid && context.typeAt(at + 1) === expected;
  if (!fits)
    context.fail(
      at,
      isVoid ? 'the function returns nothing' : `the function must return a value of type %${expected.id}`,
    );
}

function checkBranch(context: Context, at: number): void {
  const { length, 1: whenTrue, 2: whenFalse } = context.module.operands(at);
  if (length !== 3 && length !== 5) context.fail(at, 'there are two branch weights or none');
  if (whenTrue === whenFalse && context.module.version >= Version.V1_6)
    context.fail(at, 'from SPIR-V 1.6 the two targets must differ');
}

function checkControls(context: Context, at: number): void {
  const isLoop = context.module.opcode(at) === Op.LoopMerge;
  const control = context.words[at + (isLoop ? 3 : 2)];
  const both = isLoop
    ? LoopControl.Unroll | LoopControl.DontUnroll
    : SelectionControl.Flatten | SelectionControl.DontFlatten;
  if ((control & both) === both) context.fail(at, 'the two controls contradict each other');
}

/** For OpLine's file and OpSource's. */
function stringAt(offset: number): Rule {
  return (context, at) => {
    const id = context.words[at + offset];
    if (at + offset < context.module.end(at) && context.module.opcodeOf(id) !== Op.String)
      context.fail(at, `%${id} is not an OpString`);
  };
}

export const FUNCTION_RULES: Rules = [
  [[Op.Function], checkFunction],
  [[Op.FunctionCall], callOf(Op.Function, 'a function', 4)],
  [[Op.AsmINTEL], checkAssembly],
  [[Op.AsmCallINTEL], callOf(Op.AsmINTEL, 'an OpAsmINTEL', 3)],
  [[Op.Return, Op.ReturnValue], checkReturn],
  [[Op.BranchConditional], signature(ANY, BOOL)],
  [[Op.BranchConditional], checkBranch],
  [[Op.Switch], signature(ANY, INT)],
  [[Op.LoopMerge, Op.SelectionMerge], checkControls],
  [[Op.Line], stringAt(1)],
  [[Op.Source], stringAt(3)],
];
