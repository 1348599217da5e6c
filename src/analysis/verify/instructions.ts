// The rules for each instruction by itself.

import type { Attributes } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { AtomicOperation, byOpcode, Opcode, Ordering } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type FunctionType, isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import { checkBuiltIn, checkGrammarInstruction, checkWarpOperation } from './canonical.ts';
import { demand, operationRule } from './operations.ts';
import type { TypeChecker } from './types.ts';

function checkOrdering({ op, atomic }: Instruction): void {
  if (!atomic) return;
  const { ordering, failureOrdering } = atomic;
  const weakest =
    op === Opcode.Fence
      ? Ordering.Acquire
      : op === Opcode.CmpXchg || op === Opcode.AtomicRmw
        ? Ordering.Monotonic
        : Ordering.Unordered;
  const releases = (order: Ordering): boolean => order === Ordering.Release || order === Ordering.AcqRel;
  demand(ordering >= weakest && failureOrdering >= weakest, 'the ordering is too weak for this operation');
  if (op === Opcode.Load) demand(!releases(ordering), 'a load cannot release');
  if (op === Opcode.Store)
    demand(ordering !== Ordering.Acquire && ordering !== Ordering.AcqRel, 'a store cannot acquire');
  if (op === Opcode.CmpXchg) demand(!releases(failureOrdering), 'a failed cmpxchg cannot release');
}

function isFloatOperation(operation: AtomicOperation): boolean {
  return (
    operation >= AtomicOperation.FAdd && (operation <= AtomicOperation.FMin || operation >= AtomicOperation.FMaximum)
  );
}

function checkAtomicType({ op, subop, operands }: Instruction, accessed: Type): void {
  const { kind } = scalarOf(accessed);
  const bits = scalarBits(accessed) * laneCount(accessed);
  const isSized = kind === 'pointer' || (bits >= 8 && (bits & (bits - 1)) === 0);
  demand(isSized, 'an atomic value must be a pointer, or a number whose size is a power of two bytes');
  if (op === Opcode.CmpXchg) {
    demand(accessed.kind === 'int' || accessed.kind === 'pointer', 'cmpxchg needs integers or pointers');
    demand(operands[2].type === accessed, 'the expected and the new value must have one type');
  } else if (op === Opcode.AtomicRmw && isFloatOperation(subop))
    demand(kind === 'float', 'this operation needs a float');
  else if (op === Opcode.AtomicRmw && subop !== AtomicOperation.Xchg) {
    demand(accessed.kind === 'int', 'this operation needs an integer');
  }
}

function checkAccess(access: Instruction, types: TypeChecker): void {
  const { op, operands } = access;
  const isStore = op === Opcode.Store;
  const accessed = op === Opcode.Load ? access.type : operands[isStore ? 0 : 1].type;
  demand(operands[isStore ? 1 : 0].type.kind === 'pointer', 'the address must be a pointer');
  types.demandSize(accessed);
  if (access.atomic) checkAtomicType(access, accessed);
  checkOrdering(access);
}

const IN_MEMORY_ATTRIBUTES = ['byval', 'byref', 'sret'];

export function checkParameterAttributes(attributes: Attributes, type: Type | undefined, types: TypeChecker): void {
  if (attributes.size > 0) checkInMemoryAttributes(attributes, type, types);
}

function checkInMemoryAttributes(attributes: Attributes, type: Type | undefined, types: TypeChecker): void {
  for (const name of IN_MEMORY_ATTRIBUTES) {
    const pointee = attributes.get(name);
    if (typeof pointee !== 'object') continue;
    if (type?.kind !== 'pointer') unsupported(`only a pointer can be '${name}'`);
    types.demandSize(pointee);
  }
}

function checkCall({ operands, elementType, attributes }: Instruction, types: TypeChecker): void {
  const { parameters, variadic } = elementType as FunctionType;
  const count = operands.length - 1;
  const callee = operands[count];
  demand(callee.type.kind === 'pointer', 'the callee must be a pointer');
  if (count < parameters.length || (count > parameters.length && !variadic)) {
    unsupported(`the call has ${count} arguments, but its type has ${parameters.length} parameters`);
  }
  for (let index = 0; index < parameters.length; index++) {
    demand(parameters[index].kind !== 'void', 'an argument cannot have type void');
    if (operands[index].type !== parameters[index])
      unsupported(`argument ${index + 1} does not have its parameter's type`);
  }
  if ((callee.kind === 'function' || callee.kind === 'asm') && callee.functionType !== elementType) {
    unsupported('the types of the arguments and the result are not those that the callee is declared with');
  }
  const ofParameters = attributes?.parameters;
  for (let index = 0; ofParameters && index < ofParameters.length; index++) {
    checkParameterAttributes(ofParameters[index], index < count ? operands[index].type : undefined, types);
  }
}

function checkSwitch({ operands }: Instruction): void {
  const { type } = operands[0];
  const cases = operands.slice(1);
  demand(type.kind === 'int', 'the selector must be an integer');
  for (const value of cases)
    demand(value.kind === 'int' && value.type === type, "a case must be a number of the selector's type");
  demand(new Set(cases).size === cases.length, 'two cases have the same value');
}

function checkReturn({ operands }: Instruction, _: TypeChecker, { functionType: { result } }: IrFunction): void {
  const matches = operands.length === 0 ? result.kind === 'void' : operands[0].type === result;
  demand(matches, "the value does not have the function's result type");
}

function checkAlloca({ operands, elementType }: Instruction, types: TypeChecker): void {
  types.demandSize(elementType as Type);
  demand(operands[0].type.kind === 'int', 'the count must be an integer');
  if (operands[0].kind === 'int') types.demandRoom(elementType as Type, operands[0].value);
}

function checkPassedOn({ type, operands }: Instruction): void {
  demand(type.kind !== 'token', 'only a call can give a token');
  for (let index = 0; index < operands.length; index++) {
    demand(operands[index].type === type, "each operand must have the result's type");
  }
}

/** Throws Unsupported. */
type Rule = (instruction: Instruction, types: TypeChecker, fn: IrFunction) => void;

const RULES: Partial<Record<Opcode, Rule>> = {
  [Opcode.Ret]: checkReturn,
  [Opcode.CondBr]: ({ operands }) => demand(isBool(operands[0].type), 'the condition must be an i1'),
  [Opcode.Switch]: checkSwitch,
  [Opcode.Invoke]: checkCall,
  [Opcode.CallBr]: checkCall,
  [Opcode.Call]: checkCall,
  [Opcode.Phi]: checkPassedOn,
  [Opcode.Freeze]: checkPassedOn,
  [Opcode.Alloca]: checkAlloca,
  [Opcode.Load]: checkAccess,
  [Opcode.Store]: checkAccess,
  [Opcode.CmpXchg]: checkAccess,
  [Opcode.AtomicRmw]: checkAccess,
  [Opcode.Fence]: checkOrdering,
  [Opcode.Spirv]: checkGrammarInstruction,
  [Opcode.OpenClStd]: checkGrammarInstruction,
  [Opcode.GlslStd]: checkGrammarInstruction,
  [Opcode.BuiltIn]: checkBuiltIn,
  [Opcode.Warp]: checkWarpOperation,
};

export const INSTRUCTION_RULES = byOpcode<Rule | undefined>((op) => RULES[op] ?? operationRule(op));
