// Annotation intrinsics and cache-control metadata, as decorations of the pointers that they speak of.
// Runs before intrinsics are lowered, which drops the calls.

import { globalsIn } from '../../../analysis/uses.ts';
import { type Decoration as IrDecoration, metadataInt, metadataOperands } from '../../../ir/annotation.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constant.ts';
import { calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { GlobalValue, IrFunction, Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../../ir/rewrite.ts';
import type { Argument, Value } from '../../../ir/value.ts';
import { Decoration, OperandKind } from '../../../spirv/enums.generated.ts';
import { enumerants } from '../../../spirv/grammar.ts';
import { constantText } from '../../spirv/canonical.ts';

const CACHE_CONTROL = 'spirv.DecorationCacheControlINTEL';

/** The first global that a constant names. */
export function globalIn(value: Value | undefined): GlobalValue | undefined {
  return value && globalsIn(value)[0];
}

/** SYCL writes a vendor's decoration into the text as `{5827:4}` or `{5834:"key,type"}`. */
function spelledDecorations(text: string): IrDecoration[] {
  return [...text.matchAll(/\{(\d{4})(?::([^{}]*))?\}/g)].flatMap(([, number, list]) => {
    const slots = enumerants(OperandKind.Decoration).get(Number(number))?.operands;
    const texts = list ? list.replaceAll('"', '').split(',') : [];
    if (!slots || (texts.length !== slots.length && slots.at(-1)?.quantifier !== '*')) return [];
    const operands = texts.map((part, index) =>
      slots[index]?.kind === OperandKind.LiteralString ? part : Number(part),
    );
    return operands.some(Number.isNaN) ? [] : [{ decoration: Number(number), operands }];
  });
}

/** The integer arguments of `annotate("text", 1, 2)`, which clang puts in a global. */
function argumentsIn(holder: GlobalValue | undefined): string[] {
  const values = holder?.kind === 'variable' ? holder.initializer : undefined;
  if (values?.type.kind !== 'struct') return [];
  const numberOf = (value: Constant): string[] =>
    value.kind === 'int' ? [`${value.type.bits > 1 ? value.signed : value.value}`] : [];
  return values.kind === 'composite' ? values.elements.flatMap(numberOf) : values.type.members.map(() => '0');
}

/** The operands are those of an annotation call: what is annotated, the text, the file, the line, the arguments. */
export function annotate(target: Instruction | Argument | GlobalValue, operands: readonly Value[]): void {
  const holder = globalIn(operands[1]);
  const text = holder && constantText(holder);
  if (!text) return;
  const values = argumentsIn(globalIn(operands[4]));
  const semantic = values.length > 0 ? `${text}: ${values.join(', ')}` : text;
  const spelled = spelledDecorations(text);
  const decorations = spelled.length > 0 ? spelled : [{ decoration: Decoration.UserSemantic, operands: [semantic] }];
  target.decorations = [...(target.decorations ?? []), ...decorations];
}

function isAnnotation(fn: IrFunction | undefined): boolean {
  return fn !== undefined && /^llvm\.(var|ptr)\.annotation/.test(fn.name);
}

export function hasAnnotationCalls({ functions }: Module): boolean {
  return functions.some(isAnnotation);
}

export function importAnnotationCalls(fn: IrFunction): void {
  forEachInstruction(fn, (call) => {
    if (!isAnnotation(calledFunction(call))) return;
    let pointer = call.operands[0];
    while (
      pointer.kind === 'instruction' &&
      (pointer.op === Opcode.AddrSpaceCast || isAnnotation(calledFunction(pointer)))
    ) {
      pointer = pointer.operands[0];
    }
    if (pointer.kind === 'instruction' || pointer.kind === 'argument') annotate(pointer, call.operands);
  });
}

/** Each node is a decoration, its two operands, and the number of the operand that gets a decorated copy. */
function controlCaches(instruction: Instruction, builder: Builder): undefined {
  const copies = new Map<number, Instruction>();
  for (const node of metadataOperands(instruction.metadata?.get(CACHE_CONTROL))) {
    const [decoration, level = 0, control = 0, index = -1] = metadataOperands(node).map(metadataInt);
    const pointer = instruction.operands[index];
    if (decoration === undefined || pointer?.type.kind !== 'pointer') continue;
    const copy =
      copies.get(index) ?? builder.emit(Opcode.GetElementPtr, pointer.type, [pointer, builder.constants.i32(0)]);
    copy.elementType = builder.types.i8;
    copy.decorations = [...(copy.decorations ?? []), { decoration, operands: [level, control] }];
    copies.set(index, copy);
    instruction.operands[index] = copy;
  }
}

export function importCacheControls(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, (instruction, builder) =>
    instruction.op !== Opcode.Phi && instruction.metadata?.has(CACHE_CONTROL)
      ? controlCaches(instruction, builder)
      : undefined,
  );
}
