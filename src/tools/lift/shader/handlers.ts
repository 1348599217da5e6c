// The instructions that a shader has and a kernel lacks, or that mean something else in one.
import { unsupported } from '../../../ir/problem.ts';
import type { Value } from '../../../ir/value.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { callFunction } from '../calls.ts';
import { BITS } from './bits.ts';
import type { ShaderBody, ShaderHandler, ShaderHandlers } from './body.ts';
import { liftGlsl } from './glsl.ts';
import { IMAGES, isBeyondKernels } from './images.ts';
import { MATRICES } from './matrices.ts';
import { MEMORY } from './memory.ts';

function callWithGlobals(step: ShaderBody): Value {
  if (step.shader.kernels.has(step.word(0))) unsupported('an entry point cannot be called');
  const { variables, measured } = step.shader.passedTo(step.word(0));
  return callFunction(step, [...variables.map((id) => step.valueOf(id)), ...measured.map((id) => step.sizeOf(id))]);
}

const CALLS: ShaderHandlers = [
  [Op.FunctionCall, callWithGlobals],
  [Op.ExtInst, liftGlsl],
];

const HANDLERS = new Map(
  [MEMORY, IMAGES, MATRICES, BITS, CALLS].flat().flatMap(([ops, handler]) => [ops].flat().map((op) => [op, handler])),
);

const refuseInstruction: ShaderHandler = () => unsupported('a kernel has no such instruction');

export function shaderHandlerOf(op: Op): ShaderHandler | undefined {
  return HANDLERS.get(op) ?? (isBeyondKernels(op) ? refuseInstruction : undefined);
}
