// The metadata that OpenCL's tools expect of a module and of each kernel.

import { ACCESS_NAMES, imageShapeOf, openClNamesOf, PIPE } from '../../front/builtins/opaque-types.ts';
import { type Metadata, type MetadataNode, metadataNode } from '../../ir/annotation.ts';
import type { IrFunction } from '../../ir/module.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../ir/type.ts';
import type { Argument } from '../../ir/value.ts';
import { Decoration, Op, SourceLanguage } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { declaredArgumentTypes, declaredLists } from '../../target/declared-arguments.ts';
import type { StructLayout } from '../../target/reflection.ts';
import { STRUCT_ATTRIBUTE, structsIn } from '../../target/struct-layout.ts';
import { parametersOf } from './globals.ts';
import type { Lifter } from './lifter.ts';
import { openClTypeName } from './signatures.ts';

export function sourceTypeName(type: Type | undefined, isUnsigned: boolean): string {
  if (type?.kind === 'target') return openClNamesOf(type)?.source ?? type.name;
  if (type?.kind === 'struct') return (type.name ?? '').replace(/^(struct|union|class)\./, '$1 ');
  return (type && openClTypeName(type, isUnsigned)) ?? 'void';
}

function argumentTypeName({ type, attributes, pointeeHint }: Argument): string {
  if (type.kind !== 'pointer') return sourceTypeName(type, attributes.has('zeroext'));
  return sourceTypeName(pointeeHint, false) + (attributes.has('byval') ? '' : '*');
}

function isPipe(type: Type): boolean {
  return type.kind === 'target' && type.name === PIPE;
}

/** Undefined for what is neither an image nor a pipe. */
function accessOf(type: Type): number | undefined {
  return type.kind === 'target' && isPipe(type) ? type.literals[0] : imageShapeOf(type)?.access;
}

function qualifiersOf({ annotations }: Lifter, { type, attributes }: Argument, id: Id): string {
  if (type.kind !== 'pointer' && type.kind !== 'target') return '';
  const qualifiers = [
    addressSpaceOf(type) === AddressSpace.Constant && 'const',
    (attributes.has('noalias') || annotations.has(id, Decoration.Restrict)) && 'restrict',
    annotations.has(id, Decoration.Volatile) && 'volatile',
    isPipe(type) && 'pipe',
  ];
  return qualifiers.filter((qualifier) => qualifier).join(' ');
}

/** What the source said of a kernel's arguments, by their index. */
export interface DeclaredArguments {
  readonly types: readonly string[];
  readonly qualifiers: readonly string[];
  struct(index: number): StructLayout | undefined;
}

/** From the module's strings. */
export function argumentFinder(lifter: Lifter): (kernel: Id) => DeclaredArguments {
  const strings = lifter.all(Op.String).map((at) => lifter.spirv.string(at + 2));
  const [lists, structs] = [declaredLists(strings), structsIn(strings)];
  return (kernel) => {
    const { name } = lifter.values[kernel] as IrFunction;
    return {
      types: declaredArgumentTypes(lists, name),
      qualifiers: declaredArgumentTypes(lists, name, 'kernel_arg_type_qual'),
      struct: (index) => structs(name, index),
    };
  };
}

export function describeKernel(lifter: Lifter, id: Id, source: DeclaredArguments): void {
  const fn = lifter.values[id] as IrFunction;
  const ids = parametersOf(lifter, lifter.spirv.definition(id));
  const describe = (kind: string, entry: (argument: Argument) => Metadata): MetadataNode => {
    const node = metadataNode(fn.arguments.map(entry));
    fn.metadata.set(`kernel_arg_${kind}`, node);
    return node;
  };
  const { types: declared, qualifiers } = source;
  describe('addr_space', ({ type }) =>
    lifter.module.constants.i32(
      accessOf(type) === undefined ? Math.max(addressSpaceOf(type), 0) : AddressSpace.Global,
    ));
  describe('access_qual', ({ type }) => ACCESS_NAMES[accessOf(type) ?? -1] ?? 'none');
  describe('type_qual', (argument) => qualifiers[argument.id] || qualifiersOf(lifter, argument, ids[argument.id]));
  if (declared[0] || !lifter.options.recompile) {
    fn.metadata.set(
      'kernel_arg_base_type',
      describe('type', (argument) => declared[argument.id] || argumentTypeName(argument)),
    );
  }
  for (const argument of lifter.options.recompile ? fn.arguments : []) {
    const struct = source.struct(argument.id);
    if (struct) argument.attributes = new Map(argument.attributes).set(STRUCT_ATTRIBUTE, JSON.stringify(struct));
  }
  if (lifter.options.listsEmptyNames || fn.arguments.some(({ name }) => name)) describe('name', ({ name }) => name);
}

export function describeModule(lifter: Lifter): void {
  const { spirv, module } = lifter;
  const set = (name: string, numbers: ArrayLike<number>): void => {
    module.namedMetadata.set(name, [metadataNode(Array.from(numbers, (number) => module.constants.i32(number)))]);
  };
  if (lifter.isShader) return;
  const [source] = lifter.all(Op.Source);
  const [language = SourceLanguage.Unknown, version = 0] = source ? spirv.operands(source) : [];
  set('spirv.MemoryModel', spirv.operands(lifter.all(Op.MemoryModel)[0]));
  set('spirv.Source', [language, version]);
  if (language === SourceLanguage.OpenCL_C) {
    const openClVersion = [Math.floor(version / 100000), Math.floor(version / 1000) % 100];
    set('opencl.spir.version', openClVersion[0] < 2 ? [1, 2] : [2, 0]);
    set('opencl.ocl.version', openClVersion);
  }
  const extensions = lifter.all(Op.SourceExtension).map((at) => spirv.string(at + 1));
  if (extensions.length > 0) module.namedMetadata.set('opencl.used.extensions', [metadataNode(extensions)]);
}
