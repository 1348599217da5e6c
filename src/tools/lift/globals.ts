// Global variables, and the signatures of functions.
import { metadataNode } from '../../ir/annotation.ts';
import { GlobalVariable, type IrFunction, type Linkage } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace, type FunctionType, type Type } from '../../ir/type.ts';
import { newArgument } from '../../ir/value.ts';
import {
  Decoration,
  FunctionControl,
  LinkageType,
  Op,
  OperandKind,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import { attributesOf, decorationList } from './decorations.ts';
import { type Lifter, remembered } from './lifter.ts';
import { isSized } from './types.ts';

interface LinkedName {
  readonly name: string;
  readonly linkage: Linkage;
  readonly isImported: boolean;
}

const LINKAGES: readonly Linkage[] = ['external', 'external', 'linkonce_odr', 'weak'];

/** A name that is only for debugging must not pass for an intrinsic's. */
function symbolOf(lifter: Lifter, id: Id): LinkedName {
  const { annotations, spirv } = lifter;
  const applied = annotations.find(id, Decoration.LinkageAttributes);
  if (!applied) return { name: lifter.nameOf(id).replace(/^llvm\./, 'llvm_'), linkage: 'internal', isImported: false };
  const type = spirv.words[spirv.end(applied.at) - 1];
  const name = spirv.string(applied.parameters);
  return {
    name,
    linkage: type === LinkageType.Export && lifter.mergeable.has(name) ? 'weak' : (LINKAGES[type] ?? 'external'),
    isImported: type === LinkageType.Import,
  };
}

/** A global that other modules can see keeps its name, so those come first. */
export function nameGlobals(lifter: Lifter): void {
  const { functions, variables } = lifter.module;
  const rank = (global: IrFunction | GlobalVariable): number =>
    global.kind === 'function' && global.isKernel ? 0 : global.isModuleLocal ? 2 : 1;
  for (const global of [...functions, ...variables].sort((a, b) => rank(a) - rank(b))) {
    const name = lifter.claimSymbol(global.name);
    // A kernel has taken the name of the function that it calls.
    if (name !== global.name && global.kind === 'function' && !global.isKernel) global.linkage = 'internal';
    global.name = name;
  }
}

export interface VariableOperands {
  readonly valueType: Type;
  readonly initializer: Id | undefined;
}

/** For OpVariable and OpUntypedVariableKHR. */
export function variableOperands(lifter: Lifter, at: number): VariableOperands {
  const { spirv } = lifter;
  const [, second, third] = spirv.operands(at);
  const isTyped = spirv.opcode(at) === Op.Variable;
  const valueType = isTyped ? lifter.pointee(spirv.resultType(at)) : lifter.type(second ?? 0);
  if (!isSized(valueType)) unsupported('a variable cannot have this type');
  return { valueType, initializer: isTyped ? second : third };
}

export function liftVariable(lifter: Lifter, at: number): void {
  const { spirv, annotations, module } = lifter;
  const id = spirv.resultId(at);
  const type = lifter.type(spirv.resultType(at));
  if (type.kind !== 'pointer') unsupported('a variable must have a pointer type');
  const { valueType, initializer } = variableOperands(lifter, at);
  const { name, linkage, isImported } = symbolOf(lifter, id);
  const variable = new GlobalVariable(name, type, valueType);
  lifter.values[id] = variable;
  module.variables.push(variable);
  variable.align = lifter.alignmentOf(id);
  variable.isConstant = annotations.has(id, Decoration.Constant) || type.addressSpace === AddressSpace.Constant;
  const builtIn = annotations.value(id, Decoration.BuiltIn);
  if (builtIn !== undefined) {
    variable.name = `__spirv_BuiltIn${enumerants(OperandKind.BuiltIn).nameOf(builtIn)}`;
    variable.isConstant = true;
    lifter.builtIns.set(id, builtIn);
    return;
  }
  variable.linkage = linkage;
  if (initializer !== undefined) variable.initializer = lifter.fixedConstant(initializer);
  else if (!isImported) {
    const isLocal = spirv.operands(at)[0] === StorageClass.Workgroup;
    variable.initializer = isLocal ? module.constants.poison(valueType) : module.constants.zero(valueType);
  }
  if (variable.initializer && variable.initializer.type !== valueType) unsupported('the initializer has another type');
  const list = decorationList(lifter, id);
  if (list.operands.length > 0) variable.metadata.set('spirv.Decorations', list);
}

const CONTROL_ATTRIBUTES: readonly (readonly [FunctionControl, string])[] = [
  [FunctionControl.Inline, 'alwaysinline'],
  [FunctionControl.DontInline, 'noinline'],
  [FunctionControl.Pure, 'readonly'],
  [FunctionControl.Const, 'readnone'],
  [FunctionControl.OptNoneEXT, 'optnone'],
];

function functionAttributes(control: FunctionControl): Map<string, true> {
  const names = CONTROL_ATTRIBUTES.filter(([bit]) => control & bit).map(([, name]) => name);
  const attributes = new Map(['nounwind', ...names].map((name): [string, true] => [name, true]));
  if (attributes.has('optnone')) attributes.set('noinline', true);
  if (attributes.has('noinline')) attributes.delete('alwaysinline');
  if (attributes.has('readnone')) attributes.delete('readonly');
  return attributes;
}

/** Constants may name a function before its type is declared, so this gives it only an identity. */
export function declareFunction(lifter: Lifter, at: number, placeholder: FunctionType): IrFunction {
  const { spirv, module } = lifter;
  const id = spirv.resultId(at);
  const { name, linkage } = symbolOf(lifter, id);
  const fn = module.addFunction(name, placeholder);
  fn.linkage = linkage;
  if (name.startsWith('llvm.')) fn.callingConvention = CallingConvention.C;
  else fn.attributes = remembered(lifter.attributeSets, spirv.words[at + 3], functionAttributes);
  lifter.values[id] = fn;
  return fn;
}

/** The ids of a function's parameters. */
export function parametersOf({ spirv }: Lifter, at: number): Id[] {
  const parameters: Id[] = [];
  for (let next = spirv.end(at); next < spirv.words.length; next = spirv.end(next)) {
    const op = spirv.opcode(next);
    if (op === Op.Label || op === Op.FunctionEnd) break;
    if (op === Op.FunctionParameter) parameters.push(spirv.resultId(next));
  }
  return parameters;
}

export function liftSignature(lifter: Lifter, at: number, fn: IrFunction): void {
  const { spirv } = lifter;
  const id = spirv.resultId(at);
  lifter.at = at;
  const type = lifter.type(spirv.words[at + 4]);
  const parameters = parametersOf(lifter, at);
  if (type.kind !== 'function' || type.parameters.length !== parameters.length) {
    unsupported('the parameters of this function do not fit its type');
  }
  fn.functionType = type;
  fn.resultAttributes = attributesOf(lifter, id, type.result, undefined);
  fn.arguments = parameters.map((parameter, index) => {
    const argument = newArgument(type.parameters[index], index);
    const declared = spirv.typeOf(parameter);
    if (lifter.type(declared) !== argument.type) unsupported(`parameter ${index + 1} has another type`);
    argument.name = lifter.nameOf(parameter);
    argument.pointeeHint = lifter.types[lifter.pointeeId(declared)];
    argument.attributes = attributesOf(lifter, parameter, argument.type, argument.pointeeHint);
    lifter.values[parameter] = argument;
    return argument;
  });
  const own = decorationList(lifter, id);
  if (own.operands.length > 0) fn.metadata.set('spirv.Decorations', own);
  const lists = parameters.map((parameter) => decorationList(lifter, parameter));
  if (lists.some((list) => list.operands.length > 0))
    fn.metadata.set('spirv.ParameterDecorations', metadataNode(lists));
}
