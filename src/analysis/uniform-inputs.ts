// What makes an instruction's result uniform: in a work-group, and in a warp.

import { baseOf, isAddressStep } from '../ir/address.ts';
import { calledFunction, type Instruction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { Opcode, Predicate } from '../ir/opcode.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { isWholeWarp, WarpOperation } from '../ir/warp.ts';
import { BuiltIn, GroupOperation, Op, OpClass, Scope } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS } from '../spirv/grammar.ts';
import { executionScopeOf } from './convergence.ts';
import { mustStay } from './effects.ts';
import type { Inputs } from './uniformity.ts';

const SAME_IN_WORK_GROUP: readonly BuiltIn[] = [
  BuiltIn.NumWorkgroups,
  BuiltIn.WorkgroupSize,
  BuiltIn.WorkgroupId,
  BuiltIn.WorkDim,
  BuiltIn.GlobalSize,
  BuiltIn.EnqueuedWorkgroupSize,
  BuiltIn.GlobalOffset,
  BuiltIn.SubgroupMaxSize,
  BuiltIn.NumSubgroups,
  BuiltIn.NumEnqueuedSubgroups,
];

/** Each work-item has its own copy of a private variable, and of an argument that is passed by value in memory. */
function changedCopies(fn: IrFunction): Set<Value> {
  const changed = new Set<Value>();
  forEachInstruction(fn, (instruction) => {
    if (instruction.op === Opcode.Load || isAddressStep(instruction as Value)) return;
    for (const base of instruction.operands.map(baseOf)) {
      const isCopy = base.kind === 'argument' || base.kind === 'variable';
      if (isCopy && base.type.kind === 'pointer' && addressSpaceOf(base.type) === AddressSpace.Private)
        changed.add(base);
    }
  });
  return changed;
}

/** Whether an instruction of the scope gives all its work-items one result. */
function agreesIn(scope: Scope, instruction: Instruction): boolean {
  if (executionScopeOf(instruction) !== scope || INSTRUCTIONS.get(instruction.subop)?.class !== OpClass.Group)
    return false;
  const [, operation, value] = instruction.operands;
  return (
    !value ||
    instruction.subop === Op.GroupBroadcast ||
    (operation.kind === 'int' && operation.signed === GroupOperation.Reduce)
  );
}

/** A plain load from one address gives one value, since the program has no data race. */
export function workGroupInputs(fn: IrFunction): Inputs {
  const changed = changedCopies(fn);
  const namesOwnCopy = (operand: Value): boolean => operand.kind !== 'instruction' && changed.has(baseOf(operand));
  return (instruction) => {
    const { op, subop, operands } = instruction;
    if (op === Opcode.Alloca || operands.some(namesOwnCopy)) return undefined;
    if (op === Opcode.BuiltIn) return SAME_IN_WORK_GROUP.includes(subop) ? [] : undefined;
    // Any other function may ask which work-item it runs in.
    if (op === Opcode.Call) return calledFunction(instruction)?.name.startsWith('llvm.') ? operands : undefined;
    if (agreesIn(Scope.Workgroup, instruction)) return [];
    return mustStay(instruction) ? undefined : operands;
  };
}

const RESIZES: readonly Opcode[] = [Opcode.Trunc, Opcode.ZExt, Opcode.SExt];

/** The variable and the axis that a value is a component of. */
function componentOf(value: Value): [BuiltIn, number] | undefined {
  if (value.kind !== 'instruction') return undefined;
  const [whole, axis] = value.operands;
  if (value.op === Opcode.BuiltIn) return [value.subop, 0];
  const isComponent = value.op === Opcode.ExtractElement && whole.kind === 'instruction' && whole.op === Opcode.BuiltIn;
  return isComponent && axis.kind === 'int' ? [whole.subop, axis.signed] : undefined;
}

/** How far an expression is followed, which bounds the work on one that shares its parts. */
const DEEPEST_TERM = 8;

/** Finds `threadIdx.x / 32` and its kin, in work-groups whose rows are whole warps. */
class WarpArithmetic {
  private readonly size: number;

  constructor(size: number) {
    this.size = size;
  }

  /** The inputs of an instruction that sees only which warp a work-item's index lies in. */
  inputsOf({ op, subop, operands: [index, other] }: Instruction): readonly Value[] | undefined {
    if (!other || !this.dropsLane(op, subop, other)) return undefined;
    const start = this.warpStart(index, DEEPEST_TERM);
    return start && [...start, other];
  }

  private dropsLane(op: Opcode, predicate: Predicate, other: Value): boolean {
    const known = other.kind === 'int' ? other.signed : Number.NaN;
    if (op === Opcode.LShr || op === Opcode.AShr) return 2 ** known >= this.size;
    if (op === Opcode.UDiv || op === Opcode.SDiv || op === Opcode.And) return this.isMultiple(other, DEEPEST_TERM);
    if (op !== Opcode.ICmp || predicate === Predicate.Eq || predicate === Predicate.Ne) return false;
    const cutsBelow = [Predicate.Ult, Predicate.Slt, Predicate.Uge, Predicate.Sge].includes(predicate);
    return cutsBelow ? this.isMultiple(other, DEEPEST_TERM) : (known + 1) % this.size === 0;
  }

  /** For a value that is the lane's number plus multiples of the size, gives those multiples. */
  private warpStart(value: Value, depth: number): Value[] | undefined {
    const [builtIn, axis] = componentOf(value) ?? [];
    if (builtIn === BuiltIn.LocalInvocationId || builtIn === BuiltIn.LocalInvocationIndex)
      return axis === 0 ? [] : undefined;
    if (value.kind !== 'instruction' || depth === 0) return undefined;
    const { op, operands } = value;
    if (RESIZES.includes(op)) return this.warpStart(operands[0], depth - 1);
    const multiple =
      op === Opcode.Add || op === Opcode.Or ? operands.findIndex((term) => this.isMultiple(term, depth)) : -1;
    const rest = multiple < 0 ? undefined : this.warpStart(operands[1 - multiple], depth - 1);
    return rest && [operands[multiple], ...rest];
  }

  private isMultiple(value: Value, depth: number): boolean {
    if (value.kind === 'int') return value.value % BigInt(this.size) === 0n;
    const [builtIn, axis] = componentOf(value) ?? [];
    if (builtIn === BuiltIn.WorkgroupSize || builtIn === BuiltIn.EnqueuedWorkgroupSize) return axis === 0;
    if (value.kind !== 'instruction' || depth === 0) return false;
    const { op, operands } = value;
    const holds = (operand: Value): boolean => this.isMultiple(operand, depth - 1);
    if (op === Opcode.Shl) return holds(operands[0]) || this.dropsLane(Opcode.LShr, 0, operands[1]);
    return op === Opcode.Mul
      ? operands.some(holds)
      : (op === Opcode.Add || RESIZES.includes(op)) && operands.every(holds);
  }
}

/** Takes a warp to lie within one row of its work-group, as it does unless short rows are stacked. */
export function warpInputs(fn: IrFunction, size: number): Inputs {
  const inWorkGroup = workGroupInputs(fn);
  const arithmetic = new WarpArithmetic(size);
  return (instruction) => {
    const { op, subop, operands } = instruction;
    if (op === Opcode.Warp) {
      if (subop === WarpOperation.ActiveMask) return [];
      if (!isWholeWarp(operands[0], size) || subop === WarpOperation.Match) return undefined;
      return subop === WarpOperation.Shuffle ? [operands[2]] : [];
    }
    const [builtIn, axis = 0] = componentOf(instruction) ?? [];
    if (builtIn === BuiltIn.SubgroupId || builtIn === BuiltIn.SubgroupSize || agreesIn(Scope.Subgroup, instruction))
      return [];
    if (builtIn === BuiltIn.LocalInvocationId && axis > 0) return [];
    return arithmetic.inputsOf(instruction) ?? inWorkGroup(instruction);
  };
}
