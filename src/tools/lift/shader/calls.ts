// Calls of a kernel's builtins that stand for no one instruction of the shader, under either kind of name.
import { extendedName } from '../../../front/builtins/table.ts';
import { builtInType } from '../../../front/builtins/variables.ts';
import { unsupported } from '../../../ir/problem.ts';
import { scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { type BuiltIn, MemorySemantics, type OpenClStd, OperandKind, Scope } from '../../../spirv/enums.generated.ts';
import { enumerants, OPENCL_STD } from '../../../spirv/grammar.ts';
import type { FunctionLifter } from '../body.ts';
import { builtInName, isOpenCl } from '../builtin-calls.ts';
import { callMangled, plain } from '../signatures.ts';

/** The result has the type of the first argument, unless another is given. */
export function callMath(step: FunctionLifter, opcode: OpenClStd, args: readonly Value[], type?: Type): Value {
  const own = OPENCL_STD.nameOf(opcode);
  const name = isOpenCl(step) ? extendedName(opcode) : `__spirv_ocl_${own}`;
  const described = args.map((value) => plain(value, own.startsWith('u_')));
  return callMangled(step, name, type ?? args[0].type, described);
}

/** As a 32-bit integer, or a vector of them. A variable with a lane for each dimension needs `axis`. */
export function readBuiltIn(step: FunctionLifter, builtIn: BuiltIn, axis?: Value | number): Value {
  const { builder } = step;
  const { types } = builder;
  const name = enumerants(OperandKind.BuiltIn).nameOf(builtIn);
  const whole = builtInType(builtIn, builder.module) ?? unsupported(`a kernel has no ${name} variable`);
  const type = axis === undefined ? whole : scalarOf(whole);
  const args =
    axis === undefined ? [] : [plain(builder.resize(builder.operand(axis, types.i32), types.i32), isOpenCl(step))];
  const value = callMangled(step, builtInName(step, builtIn), type, args);
  return builder.resize(value, types.shapedLike(type, types.i32));
}

export function callLocalBarrier(step: FunctionLifter): void {
  const { constants, types } = step.builder;
  const semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory;
  const numbers = isOpenCl(step) ? [1] : [Scope.Workgroup, Scope.Workgroup, semantics];
  const args = numbers.map((number) => plain(constants.i32(number), isOpenCl(step)));
  callMangled(step, isOpenCl(step) ? 'barrier' : '__spirv_ControlBarrier', types.void, args);
}
