import { Builder } from '../ir/builder.ts';
import { isNumber } from '../ir/constant.ts';
import { redirectVariables } from '../ir/debug-tracking.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { nestedConstants } from '../ir/packed-array.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';

/**
 * Replaces the arguments and globals for which `replace` gives a value, also inside composite constants.
 * `replace` is asked once for each, and builds its code at the start of the function.
 */
export function substituteAtEntry(
  module: Module,
  fn: IrFunction,
  replace: (value: Value, builder: Builder) => Value | undefined,
): void {
  const builder = new Builder(module, fn);
  const [entry] = fn.blocks;
  const body = entry.instructions;
  const prologue: typeof body = [];
  const replacements = new Map<Value, Value>();
  const rebuild = (value: Value): Value | undefined => {
    if (value.kind !== 'composite') return replace(value, builder);
    const members = value.elements.map(substitute);
    return members.some((member, index) => member !== value.elements[index])
      ? builder.compose(value.type, members)
      : value;
  };
  const substitute = (value: Value): Value => {
    if (value.kind !== 'argument' && value.kind !== 'variable' && value.kind !== 'composite') return value;
    if (value.kind === 'composite' && nestedConstants(value).every(isNumber)) return value;
    let replacement = replacements.get(value);
    if (!replacement) {
      const outer = entry.instructions;
      entry.instructions = prologue;
      replacement = rebuild(value) ?? value;
      replacements.set(value, replacement);
      entry.instructions = outer;
    }
    return replacement;
  };
  builder.block = entry;
  forEachInstruction(fn, ({ operands }) => {
    for (let index = 0; index < operands.length; index++) {
      if (operands[index].kind !== 'instruction') operands[index] = substitute(operands[index]);
    }
  });
  if (prologue.length > 0) entry.instructions = prologue.concat(body);
  if (module.debugInfo) redirectVariables(fn, (value) => replacements.get(value));
}
