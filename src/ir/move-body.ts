import type { IrFunction, Module } from './module.ts';
import type { Type } from './type.ts';
import { newArgument } from './value.ts';

/**
 * Gives a new internal function that has the body and arguments of `fn`, and then parameters of the `extra` types.
 * `fn` is left with like arguments and no blocks, for the caller to build new ones.
 */
export function moveBody(module: Module, fn: IrFunction, name: string, extra: readonly Type[] = []): IrFunction {
  const { result, parameters } = fn.functionType;
  const body = module.addFunction(name, module.types.function(result, [...parameters, ...extra]));
  body.arguments.splice(0, parameters.length, ...fn.arguments);
  fn.arguments = fn.arguments.map((argument) => Object.assign(newArgument(argument.type, argument.id), argument));
  [fn.blocks, body.blocks] = [body.blocks, fn.blocks];
  body.linkage = 'internal';
  body.attributes = fn.attributes;
  body.location = fn.location;
  body.position = fn.position;
  return body;
}
