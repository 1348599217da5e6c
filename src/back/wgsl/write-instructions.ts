// Who writes each instruction.
import { notDefined } from '../../front/builtins/source-names.ts';
import { callArguments, calledFunction } from '../../ir/instruction.ts';
import { byOpcode, isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import type { GlslStd, Op } from '../../spirv/enums.generated.ts';
import { GLSL_STD, INSTRUCTIONS } from '../../spirv/grammar.ts';
import { writeBinary, writeCast, writeFloatCompare, writeIntegerCompare } from './arithmetic.ts';
import { writeExtract, writeInsert, writeSelect, writeShuffle } from './composites.ts';
import { call, prefix } from './expression.ts';
import type { Write } from './function-writer.ts';
import { IMAGE_WRITERS } from './images.ts';
import { OVERRIDE_WRITERS, writeBuiltIn } from './inputs.ts';
import { GLSL_WRITERS, MATH_WRITERS } from './math.ts';
import { SYNCHRONIZATION_WRITERS, writeAlloca, writeLoad, writeStore } from './memory.ts';
import { SUB_GROUP_WRITERS } from './sub-groups.ts';

const CORE_WRITERS = {
  ...MATH_WRITERS,
  ...SYNCHRONIZATION_WRITERS,
  ...IMAGE_WRITERS,
  ...SUB_GROUP_WRITERS,
  ...OVERRIDE_WRITERS,
};

function lacks(what: string): never {
  return unsupported(`WGSL has nothing for ${what}`);
}

/** A function that is not inlined works on plain values alone, so its call is as free to move as an operator. */
const writeCall: Write = (writer, instruction) => {
  if (instruction.operands.at(-1)?.kind === 'asm') unsupported('WGSL has no inline assembly');
  const callee = calledFunction(instruction) ?? unsupported('WGSL has no function pointers');
  if (callee.isDeclaration) unsupported(notDefined(callee.name));
  writer.owner.callees.add(callee);
  return call(writer.owner.functionName(callee), ...callArguments(instruction).map((each) => writer.value(each)));
};

const writeReturn: Write = (writer, { operands: [value] }) => {
  writer.line(value ? `return ${writer.value(value).text};` : 'return;');
  return undefined;
};

const OWN_WRITERS: Readonly<Partial<Record<Opcode, Write>>> = {
  [Opcode.Ret]: writeReturn,
  [Opcode.Unreachable]: () => undefined,
  [Opcode.FNeg]: (writer, instruction) => prefix('-', writer.operands(instruction)[0]),
  [Opcode.Freeze]: (writer, { operands }) => writer.value(operands[0]),
  [Opcode.ICmp]: writeIntegerCompare,
  [Opcode.FCmp]: writeFloatCompare,
  [Opcode.Select]: writeSelect,
  [Opcode.ExtractElement]: writeExtract,
  [Opcode.ExtractValue]: writeExtract,
  [Opcode.InsertElement]: writeInsert,
  [Opcode.InsertValue]: writeInsert,
  [Opcode.ShuffleVector]: writeShuffle,
  [Opcode.Alloca]: writeAlloca,
  // Its access writes it.
  [Opcode.GetElementPtr]: () => undefined,
  [Opcode.Load]: writeLoad,
  [Opcode.Store]: writeStore,
  [Opcode.Call]: writeCall,
  [Opcode.BuiltIn]: writeBuiltIn,
  [Opcode.Spirv]: (writer, each) =>
    (CORE_WRITERS[each.subop as Op] ?? lacks(INSTRUCTIONS.nameOf(each.subop)))(writer, each),
  [Opcode.GlslStd]: (writer, each) =>
    (GLSL_WRITERS[each.subop as GlslStd] ?? lacks(GLSL_STD.nameOf(each.subop)))(writer, each),
  [Opcode.OpenClStd]: () => lacks('this OpenCL builtin'),
};

export const WRITERS: readonly Write[] = byOpcode(
  (op) => OWN_WRITERS[op] ?? (isBinary(op) ? writeBinary : isCast(op) ? writeCast : () => lacks(Opcode[op])),
);
