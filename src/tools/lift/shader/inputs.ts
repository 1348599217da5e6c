// A shader's built-in variables, which are 32 bits wide, from a kernel's.
import { isPerDimension } from '../../../front/builtins/variables.ts';
import { Opcode } from '../../../ir/opcode.ts';
import type { Value } from '../../../ir/value.ts';
import { BuiltIn, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import type { ShaderBody } from './body.ts';
import { readBuiltIn } from './calls.ts';

function readAxis(step: ShaderBody, builtIn: BuiltIn, axis: Value | number): Value {
  const abi = step.shader.abiOf(step.functionId);
  // Such a kernel takes the larger of this and what its constants say of the launch, and only those allow for a short group.
  if (builtIn === BuiltIn.NumWorkgroups && (abi?.parts?.groups || abi?.parts?.globalSize))
    return step.builder.constants.i32(1);
  const value = readBuiltIn(step, builtIn, axis);
  // Volute's kernels add the offset themselves.
  const lacksOffset = abi !== undefined && builtIn === BuiltIn.GlobalInvocationId;
  return lacksOffset ? step.builder.sub(value, readBuiltIn(step, BuiltIn.GlobalOffset, axis)) : value;
}

/** The variable that a pointer is, or is a lane of. */
export function inputAt({ spirv, lifter }: ShaderBody, pointer: Id): readonly [BuiltIn, lane?: Id] | undefined {
  const op = spirv.opcodeOf(pointer);
  const isChain = op === Op.AccessChain || op === Op.InBoundsAccessChain;
  const [variable, lane] = isChain ? spirv.operands(spirv.definition(pointer)) : [pointer];
  const builtIn = lifter.builtIns.get(variable);
  return builtIn === undefined ? undefined : [builtIn, lane];
}

export function loadInput(step: ShaderBody, builtIn: BuiltIn, laneId?: Id): Value {
  const { builder, type } = step;
  const lane = laneId === undefined ? undefined : step.valueOf(laneId);
  if (!isPerDimension(builtIn)) {
    const value = readBuiltIn(step, builtIn === BuiltIn.SubgroupSize ? BuiltIn.SubgroupMaxSize : builtIn);
    return lane ? builder.emit(Opcode.ExtractElement, type, [value, lane]) : value;
  }
  if (lane) return readAxis(step, builtIn, lane);
  return step.inCaseOfNeed(() => {
    const lanes = [0, 1, 2].map((axis) => readAxis(step, builtIn, axis));
    const vector = builder.compose(builder.types.vector(builder.types.i32, 3), lanes);
    step.lanes.set(vector, lanes);
    return vector;
  });
}
