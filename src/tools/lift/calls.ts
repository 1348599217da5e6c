// Calls of functions, of function pointers and of inline assembly.
import { type Attributes, NO_ATTRIBUTES } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { CallingConvention, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { FunctionType } from '../../ir/type.ts';
import type { InlineAsm, Value } from '../../ir/value.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handlers } from './body.ts';
import { liftExtended } from './builtin-calls.ts';

/** Those that change how an argument is passed, and so must be the same at the call. */
const PASSING = /^(byval|sret|zeroext|signext|align)$/;

function passing(attributes: Attributes): Attributes {
  return attributes.size === 0 ? attributes : new Map([...attributes].filter(([name]) => PASSING.test(name)));
}

/** `further` arguments follow the instruction's own. */
export function callFunction(step: FunctionLifter, further?: readonly Value[]): Value {
  const callee = step.value(0);
  if (callee.kind !== 'function') return unsupported('only a function can be called');
  const call = step.builder.call(callee, further ? [...step.values(1), ...further] : step.values(1));
  const parameters = callee.arguments.map(({ attributes }) => passing(attributes));
  call.attributes = { function: NO_ATTRIBUTES, result: callee.resultAttributes, parameters };
  return call;
}

function callValue(step: FunctionLifter, callee: Value, type: FunctionType, convention: number): Instruction {
  const call = step.builder.emit(Opcode.Call, type.result, [...step.values(1), callee], convention);
  call.elementType = type;
  return call;
}

function callPointer(step: FunctionLifter): Value {
  const parameters = step.values(1).map(({ type }) => type);
  return callValue(
    step,
    step.value(0),
    step.builder.types.function(step.type, parameters),
    CallingConvention.SpirFunction,
  );
}

/** An indirect operand, as in `=*m`, must say what it points to. Only the pointer's type tells. */
function indirectOperands(step: FunctionLifter, constraints: string): Attributes[] {
  const { lifter, spirv } = step;
  const taken = constraints.split(',').filter((constraint) => /^(=\*|[^=~!])/.test(constraint));
  if (taken.length !== step.count - 1) unsupported('the constraints do not fit the operands');
  return taken.map((constraint, index) => {
    if (!/^=?\*/.test(constraint)) return NO_ATTRIBUTES;
    const pointee = lifter.types[lifter.pointeeId(spirv.typeOf(step.word(index + 1)))];
    return new Map([['elementtype', pointee ?? step.builder.types.i8]]);
  });
}

function callAssembly(step: FunctionLifter): Value {
  const { spirv, lifter, builder } = step;
  const at = spirv.definition(step.word(0));
  const declared = spirv.opcode(at) === Op.AsmINTEL ? lifter.type(spirv.words[at + 3]) : undefined;
  if (declared?.kind !== 'function') return unsupported(`%${step.word(0)} is not inline assembly`);
  // Several outputs are a struct without a name.
  const { result, parameters } = declared;
  const outputs = result.kind === 'struct' ? builder.types.struct(result.members) : result;
  const assembly: InlineAsm = {
    kind: 'asm',
    type: builder.types.pointer(0),
    functionType: builder.types.function(outputs, parameters),
    text: spirv.string(at + 5),
    constraints: spirv.string(spirv.stringEnd(at + 5)),
    hasSideEffects: lifter.annotations.has(step.word(0), Decoration.SideEffectsINTEL),
  };
  const call = callValue(step, assembly, assembly.functionType, CallingConvention.C);
  call.attributes = {
    function: NO_ATTRIBUTES,
    result: NO_ATTRIBUTES,
    parameters: indirectOperands(step, assembly.constraints),
  };
  return outputs === result ? call : builder.compose(result, builder.members(call));
}

export const CALLS: Handlers = [
  [Op.FunctionCall, callFunction],
  [Op.FunctionPointerCallINTEL, callPointer],
  [Op.AsmCallINTEL, callAssembly],
  [[Op.ExtInst, Op.ExtInstWithForwardRefsKHR], (step) => liftExtended(step)],
];
