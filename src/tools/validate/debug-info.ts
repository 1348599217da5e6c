// OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo: each operand refers to the right kind of thing.
import { Op } from '../../spirv/enums.generated.ts';
import type { GrammarTable } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import type { Context } from './context.ts';

interface Referent {
  readonly expected: string;
  /** Core opcodes, and a pattern for the names of debug instructions. */
  readonly ops?: readonly Op[];
  readonly names?: RegExp;
  /** Whether a constant must be an unsigned 32-bit integer. */
  readonly isWord?: boolean;
}

type Operand = Referent | undefined;

function debug(...names: string[]): Referent {
  return {
    expected: names.map((name) => `a Debug${name}`).join(' or '),
    names: new RegExp(`^Debug(${names.join('|')})$`),
  };
}

function orNone({ expected, ops, names }: Referent): Referent {
  return {
    expected: `${expected} or DebugInfoNone`,
    ops,
    names: new RegExp(`^DebugInfoNone$|${names?.source ?? '^$'}`),
  };
}

const STRING: Referent = { expected: 'an OpString', ops: [Op.String] };
/** A literal in the OpenCL set, and a constant in the non-semantic one. */
const NUMBER: Referent = { expected: 'an unsigned 32-bit OpConstant', ops: [Op.Constant], isWord: true };
const SPECIALIZED: Referent = {
  ...NUMBER,
  expected: 'an unsigned 32-bit constant',
  ops: [Op.Constant, Op.SpecConstant, Op.SpecConstantOp],
};
const CONSTANT: Referent = { expected: 'an OpConstant', ops: [Op.Constant] };
const SOURCE = debug('Source');
const BASIC = debug('TypeBasic');
const TYPE: Referent = { expected: 'a debug type', names: /^DebugType(?!Template.)/ };
const ANY_TYPE: Referent = { ...TYPE, names: /^DebugType(?!TemplateParameterPack)/ };
const SCOPE: Referent = {
  ...debug('CompilationUnit', 'Function', 'LexicalBlock', 'TypeComposite'),
  expected: 'a lexical scope',
};
const COMPOSITE = debug('TypeComposite');
const FUNCTION: Referent = { expected: 'a function', ops: [Op.Function] };
const VARIABLES = debug('LocalVariable', 'GlobalVariable');
const INDEX: Referent = { ...VARIABLES, expected: 'a constant or a debug variable', ops: [Op.Constant] };
const COUNT: Referent = { ...INDEX, ops: SPECIALIZED.ops };
const GLOBAL: Referent = {
  expected: 'a variable or a constant',
  ops: [
    ...[Op.Variable, Op.UntypedVariableKHR, Op.ConstantTrue, Op.ConstantFalse, Op.Constant, Op.ConstantComposite],
    ...[Op.ConstantSampler, Op.ConstantNull, Op.SpecConstantTrue, Op.SpecConstantFalse, Op.SpecConstant],
    ...[Op.SpecConstantComposite, Op.SpecConstantOp],
  ],
};
const STORAGE: Referent = {
  expected: 'a variable or parameter',
  ops: [Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter],
};
const UNCHECKED = undefined;
const PLACE = [SOURCE, NUMBER, NUMBER];
const SIGNATURE = [STRING, debug('TypeFunction'), ...PLACE, SCOPE, STRING, NUMBER];

/** The first operands, and those that may then repeat. */
type Operands = readonly [first: readonly Operand[], repeated?: readonly Operand[]];

const OPENCL: Readonly<Record<string, Operands>> = {
  DebugSource: [[STRING, STRING]],
  DebugCompilationUnit: [[NUMBER, NUMBER, SOURCE, NUMBER]],
  DebugTypeBasic: [[STRING, CONSTANT, NUMBER, NUMBER, NUMBER]],
  DebugTypePointer: [[TYPE, NUMBER, NUMBER]],
  DebugTypeQualifier: [[TYPE, NUMBER]],
  DebugTypeArray: [[TYPE], [COUNT]],
  DebugTypeVector: [[BASIC, NUMBER]],
  DebugTypedef: [[STRING, BASIC, ...PLACE, SCOPE]],
  DebugTypeFunction: [[NUMBER, { ...ANY_TYPE, ops: [Op.TypeVoid] }], [ANY_TYPE]],
  DebugTypeEnum: [
    [STRING, orNone(TYPE), ...PLACE, SCOPE, CONSTANT, NUMBER],
    [CONSTANT, STRING],
  ],
  DebugTypeComposite: [
    [STRING, UNCHECKED, ...PLACE, SCOPE, STRING, orNone(CONSTANT), NUMBER],
    [debug('TypeMember', 'Function', 'TypeInheritance')],
  ],
  DebugTypeMember: [[STRING, ANY_TYPE, ...PLACE, COMPOSITE, CONSTANT, CONSTANT, NUMBER, CONSTANT]],
  DebugTypeInheritance: [[COMPOSITE, COMPOSITE, CONSTANT, CONSTANT, NUMBER]],
  DebugTypeTemplate: [
    [debug('TypeComposite', 'Function')],
    [debug('TypeTemplateParameter', 'TypeTemplateTemplateParameter')],
  ],
  DebugTypeTemplateParameter: [[STRING, TYPE, orNone(CONSTANT), ...PLACE]],
  DebugGlobalVariable: [[STRING, TYPE, ...PLACE, SCOPE, STRING, orNone(GLOBAL), NUMBER, debug('TypeMember')]],
  DebugFunctionDeclaration: [SIGNATURE],
  DebugFunction: [[...SIGNATURE, NUMBER, orNone(FUNCTION), debug('FunctionDeclaration')]],
  DebugLexicalBlock: [[...PLACE, SCOPE, STRING]],
  DebugScope: [[SCOPE, debug('InlinedAt')]],
  DebugInlinedAt: [[NUMBER, SCOPE, debug('InlinedAt')]],
  DebugLocalVariable: [[STRING, ANY_TYPE, ...PLACE, SCOPE, NUMBER, NUMBER]],
  DebugDeclare: [[debug('LocalVariable'), STORAGE, debug('Expression')]],
  DebugValue: [[debug('LocalVariable'), UNCHECKED, debug('Expression')], [INDEX]],
  DebugOperation: [[], [NUMBER]],
  DebugExpression: [[], [debug('Operation')]],
};

/** A non-semantic instruction cannot refer ahead, so no part names its whole. */
const NON_SEMANTIC: Readonly<Record<string, Operands>> = {
  ...OPENCL,
  DebugTypeMember: [[STRING, ANY_TYPE, ...PLACE, CONSTANT, CONSTANT, NUMBER, CONSTANT]],
  DebugTypeInheritance: [[COMPOSITE, CONSTANT, CONSTANT, NUMBER]],
  DebugFunction: [[...SIGNATURE, NUMBER, debug('FunctionDeclaration')]],
  DebugTypeMatrix: [[debug('TypeVector'), NUMBER]],
  DebugTypeVectorIdEXT: [[BASIC, SPECIALIZED]],
  DebugTypeCooperativeMatrixKHR: [[BASIC], [SPECIALIZED]],
  DebugFunctionDefinition: [[debug('Function'), FUNCTION]],
  DebugLine: [[...PLACE, NUMBER, NUMBER]],
  DebugSourceContinued: [[STRING]],
  DebugBuildIdentifier: [[STRING, NUMBER]],
  DebugStoragePath: [[STRING]],
  DebugEntryPoint: [[debug('Function'), debug('CompilationUnit'), STRING, STRING]],
};

/** The debug instructions that describe code. All others stand among the globals. */
const IN_FUNCTIONS = /^Debug(Scope|NoScope|Declare|Value|Line|NoLine|FunctionDefinition)$/;

/** The name of the instruction of the same set that defines the id, if one does. */
function debugNameOf({ module, words }: Context, at: number, set: GrammarTable, id: Id): string | undefined {
  const definition = module.definition(id);
  const op = module.opcode(definition);
  const isDebug = (op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR) && words[definition + 3] === words[at + 3];
  return isDebug ? set.nameOf(words[definition + 4]) : undefined;
}

function fits(context: Context, at: number, set: GrammarTable, id: Id, { ops, names, isWord }: Referent): boolean {
  const name = debugNameOf(context, at, set, id);
  if (name !== undefined) return names?.test(name) === true;
  const { op, width, isSigned } = context.valueTypes[id];
  return (
    ops?.includes(context.module.opcodeOf(id)) === true && (!isWord || (op === Op.TypeInt && width === 32 && !isSigned))
  );
}

/** The rules on an instruction's numbers. `numberAt` takes an operand's index. */
function faultInNumbers(name: string, numberAt: (index: number) => number): string | undefined {
  if ((name === 'DebugTypeVector' || name === 'DebugTypeMatrix') && (numberAt(1) < 1 || numberAt(1) > 4))
    return 'the count must be from 1 to 4';
  if (name === 'DebugTypeEnum' && numberAt(6) === 0) return 'the size must not be zero';
  if (name !== 'DebugLine') return undefined;
  const [firstLine, lastLine, firstColumn, lastColumn] = [1, 2, 3, 4].map(numberAt);
  return lastLine < firstLine || (lastLine === firstLine && lastColumn < firstColumn)
    ? 'the range ends before it starts'
    : undefined;
}

function checkDefinition(context: Context, at: number): void {
  const { module, words, currentFunction } = context;
  if (words[at + 6] !== module.resultId(currentFunction))
    context.fail(at, 'this must stand in the function that it names');
  const [, second = Number.POSITIVE_INFINITY] = module.all(Op.Label).filter((label) => label > currentFunction);
  if (at > second) context.fail(at, "this must stand in its function's first block");
}

export function checkDebugInfo(context: Context, at: number, set: GrammarTable, name: string): void {
  const { module, words } = context;
  if (context.resultType(at).op !== Op.TypeVoid) context.fail(at, 'the result type must be void');
  if (IN_FUNCTIONS.test(name) !== (context.currentFunction !== 0)) {
    context.fail(at, `${name} must be ${IN_FUNCTIONS.test(name) ? 'inside' : 'outside'} a function`);
  }
  const [first = [], repeated = []] = (set.name.startsWith('OpenCL') ? OPENCL : NON_SEMANTIC)[name] ?? [];
  const start = at + 5;
  for (let index = 0; start + index < module.end(at); index++) {
    const referent = index < first.length ? first[index] : repeated[(index - first.length) % repeated.length];
    const id = words[start + index];
    if (referent && isIdUse(module.kinds[start + index]) && !fits(context, at, set, id, referent))
      context.fail(at, `operand ${index + 1}, %${id}, must be ${referent.expected}`);
  }
  const numberAt = (index: number): number =>
    isIdUse(module.kinds[start + index])
      ? (context.integerValue(words[start + index]) ?? Number.NaN)
      : words[start + index];
  const fault = faultInNumbers(name, numberAt);
  if (fault) context.fail(at, fault);
  if (name === 'DebugFunctionDefinition') checkDefinition(context, at);
}
