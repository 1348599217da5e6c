// The names, linkage and attributes of a function and its parameters.

import type { Attributes, Decoration as IrDecoration } from '../../ir/annotation.ts';
import type { IrFunction } from '../../ir/module.ts';
import type { Type } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';
import { Decoration, FunctionParameterAttribute, OperandKind } from '../../spirv/enums.generated.ts';
import { applyDecorations, withDefaults } from '../spirv/decorations.ts';
import type { OpenClFunctionEmitter } from './emit-function.ts';
import type { OpenClModuleEmitter } from './emit-module.ts';
import { decorateLinkage } from './linkage.ts';

/** LLVM's name, the kind of type that may have it, and SPIR-V's attribute. */
const ATTRIBUTES: readonly (readonly [string, Type['kind'], FunctionParameterAttribute])[] = [
  ['zeroext', 'int', FunctionParameterAttribute.Zext],
  ['signext', 'int', FunctionParameterAttribute.Sext],
  ['byval', 'pointer', FunctionParameterAttribute.ByVal],
  ['sret', 'pointer', FunctionParameterAttribute.Sret],
  ['noalias', 'pointer', FunctionParameterAttribute.NoAlias],
  ['nocapture', 'pointer', FunctionParameterAttribute.NoCapture],
  ['readonly', 'pointer', FunctionParameterAttribute.NoWrite],
  ['readnone', 'pointer', FunctionParameterAttribute.NoReadWrite],
];

function parameterAttribute(attribute: FunctionParameterAttribute): IrDecoration {
  return { decoration: Decoration.FuncParamAttr, operands: [attribute] };
}

function attributeDecorations(attributes: Attributes, { kind }: Type): IrDecoration[] {
  const decorations: IrDecoration[] = [];
  for (let index = 0; index < ATTRIBUTES.length && attributes.size > 0; index++) {
    const row = ATTRIBUTES[index];
    if (kind === row[1] && attributes.has(row[0])) decorations.push(parameterAttribute(row[2]));
  }
  return decorations;
}

function parameterDecorations(emitter: OpenClModuleEmitter, fn: IrFunction, argument: Argument): IrDecoration[] {
  const { attributes, type } = argument;
  const decorations = attributeDecorations(attributes, type);
  if (type.kind !== 'pointer') return decorations;
  const align = attributes.get('align');
  const bytes = attributes.get('dereferenceable');
  const qualifiers = fn.argumentText('kernel_arg_type_qual', argument.id);
  if (typeof align === 'number') decorations.push({ decoration: Decoration.Alignment, operands: [align] });
  if (typeof bytes === 'number' && emitter.isFree(OperandKind.Decoration, Decoration.MaxByteOffset)) {
    decorations.push({ decoration: Decoration.MaxByteOffset, operands: [bytes] });
  }
  if (qualifiers.includes('volatile')) decorations.push({ decoration: Decoration.Volatile, operands: [] });
  if (qualifiers.includes('restrict')) decorations.push(parameterAttribute(FunctionParameterAttribute.NoAlias));
  return decorations;
}

/** Intel's driver aborts on a function whose name has brackets or commas, as those of Zig's generics do. */
function debugName({ name, isKernel }: IrFunction): string {
  return isKernel ? name : name.replace(/[(),]/g, '_');
}

export function decorateSignature(emitter: OpenClFunctionEmitter): void {
  const { owner, fn } = emitter;
  const id = owner.functionId(fn);
  if (fn.name) owner.builder.name(id, debugName(fn));
  decorateLinkage(owner, fn, id);
  applyDecorations(
    owner,
    id,
    withDefaults(fn.decorations, attributeDecorations(fn.resultAttributes, fn.functionType.result)),
  );
  for (const argument of fn.arguments) {
    const name = fn.argumentText('kernel_arg_name', argument.id) || argument.name;
    if (name) owner.builder.name(emitter.id(argument), name);
    const decorations = withDefaults(argument.decorations, parameterDecorations(owner, fn, argument));
    applyDecorations(owner, emitter.id(argument), decorations);
  }
}
