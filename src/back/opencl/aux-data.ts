// The attributes and metadata of globals, for a consumer that turns the module back into LLVM IR.
import type { Metadata } from '../../ir/annotation.ts';
import type { GlobalVariable, IrFunction } from '../../ir/module.ts';
import { Section } from '../../spirv/builder.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { AUX_DATA_SET, AuxData } from '../../target/aux-data.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';

/** Volute's own, and memory effects, which today's LLVM refuses under these names and the function's control has. */
const LEFT_OUT = /^(volute\.|(readnone|readonly|writeonly)$)/;

/** Undefined for what the set cannot hold. */
function operandId(emitter: OpenClModuleEmitter, operand: Metadata): Id | undefined {
  if (typeof operand === 'string') return emitter.builder.string(operand);
  if (operand?.kind !== 'int' && operand?.kind !== 'float') return undefined;
  return [1, 8, 16, 32, 64].includes(operand.type.bits) ? emitter.constantId(operand) : undefined;
}

function describe(emitter: OpenClModuleEmitter, global: IrFunction | GlobalVariable, id: Id): void {
  const { builder, module } = emitter;
  const emit = (instruction: AuxData, name: string, operands: readonly (Id | undefined)[]): void => {
    if (LEFT_OUT.test(name) || !operands.every((operand) => operand !== undefined)) return;
    const head = [emitter.typeId(module.types.void), builder.newId(), builder.importSet(AUX_DATA_SET), instruction];
    builder.section(Section.Definitions).effectList(Op.ExtInst, [...head, id, builder.string(name), ...operands]);
  };
  const isFunction = global.kind === 'function';
  for (const [name, value] of global.attributes) {
    if (value !== true && typeof value !== 'string') continue;
    const operands = value === true || value === '' ? [] : [builder.string(value)];
    emit(isFunction ? AuxData.FunctionAttribute : AuxData.VariableAttribute, name, operands);
  }
  for (const [name, { operands }] of global.metadata) {
    if (name === 'dbg') continue;
    const ids = operands.map((operand) => operandId(emitter, operand));
    emit(isFunction ? AuxData.FunctionMetadata : AuxData.VariableMetadata, name, ids);
  }
}

/** It goes after the functions, since an instruction may not name one that comes later. */
export function emitAuxData(emitter: OpenClModuleEmitter, functions: readonly IrFunction[]): void {
  for (const [variable, id] of emitter.variableIds) emitter.attempt(variable, () => describe(emitter, variable, id));
  for (const fn of functions) emitter.attempt(fn, () => describe(emitter, fn, emitter.functionId(fn)));
}
