// Brings the functions of cl/ into a module, each parsed from its own text when it is first called.
import type { Builder } from '../../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { declareIntrinsic } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { rewriteFunction } from '../../../ir/rewrite.ts';
import { scalarBits } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { OPENCL_STD } from '../../../spirv/grammar.ts';
import { readPiece } from '../../llvm/piece.ts';
import { FUNCTIONS } from './functions.generated.ts';

const STANDARD_FUNCTION = /^volute\.cuda\.__opencl_(\w+)/;

function bindCall(module: Module, call: Instruction, builder: Builder): Value | undefined {
  const callee = calledFunction(call);
  if (!callee) return undefined;
  const { name, functionType } = callee;
  const standard = OPENCL_STD.named(STANDARD_FUNCTION.exec(name)?.[1] ?? '');
  if (standard) return builder.emit(Opcode.OpenClStd, call.type, callArguments(call), standard.value);
  const bound = name.startsWith('llvm.') ? declareIntrinsic(module, name, functionType) : link(module, name);
  return builder.call(bound, callArguments(call));
}

function link(module: Module, symbol: string): IrFunction {
  const known = module.functions.find(({ name }) => name === symbol);
  if (known) return known;
  const [fn] = readPiece(FUNCTIONS[symbol][0], (callee) => FUNCTIONS[callee][0], module).definitions;
  rewriteFunction(module, fn, (instruction, builder) => bindCall(module, instruction, builder));
  module.functions.push(fn);
  return fn;
}

export function isInLibrary(name: string): boolean {
  return `volute.cuda.${name}.f32` in FUNCTIONS;
}

/** Calls the version for the width of the first operand that is a float; without one, that for 32 bits. */
export function callLibrary(builder: Builder, name: string, operands: readonly Value[]): Value {
  const float = operands.find(({ type }) => type.kind === 'float' || type.kind === 'vector');
  const symbol = `volute.cuda.${name}.f${float ? scalarBits(float.type) : 32}`;
  const callee = symbol in FUNCTIONS ? link(builder.module, symbol) : undefined;
  const parameters = callee?.functionType.parameters ?? [];
  const fits = parameters.length === operands.length && parameters.every((type, at) => type === operands[at].type);
  return callee && fits ? builder.call(callee, operands) : unsupported(`${name} does not take these types`);
}
