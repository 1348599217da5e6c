// OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo: each operand refers to the right kind of thing.
import { Op } from '../../spirv/enums.generated.ts';
import type { GrammarTable } from '../../spirv/grammar.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Context } from './context.ts';

interface Referent {
  readonly expected: string;
  /** Core opcodes, and a pattern for the names of debug instructions. */
  readonly ops?: readonly Op[];
  readonly names?: RegExp;
}

const STRING: Referent = { expected: 'an OpString', ops: [Op.String] };
/** A literal in the OpenCL set, and a constant in the non-semantic one. */
const NUMBER: Referent = { expected: 'an integer constant', ops: [Op.Constant, Op.ConstantNull] };
const SIZE: Referent = {
  expected: 'an integer constant or DebugInfoNone',
  ops: [Op.Constant, Op.ConstantNull],
  names: /^DebugInfoNone$/,
};
const SOURCE: Referent = { expected: 'a DebugSource', names: /^DebugSource$/ };
const TYPE: Referent = { expected: 'a debug type', names: /^Debug(Type|InfoNone)/ };
const RESULT_TYPE: Referent = { ...TYPE, ops: [Op.TypeVoid] };
const SCOPE: Referent = {
  expected: 'a lexical scope',
  names: /^Debug(CompilationUnit|Function|LexicalBlock|TypeComposite|ModuleINTEL)/,
};
const INLINED: Referent = { expected: 'a DebugInlinedAt', names: /^DebugInlinedAt$/ };
const LOCAL: Referent = { expected: 'a DebugLocalVariable', names: /^DebugLocalVariable$/ };
const EXPRESSION: Referent = { expected: 'a DebugExpression', names: /^DebugExpression$/ };
const STORAGE: Referent = {
  expected: 'a variable or parameter',
  ops: [Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter],
  names: /^DebugInfoNone$/,
};
const UNCHECKED = undefined;
const PLACE = [SOURCE, NUMBER, NUMBER];

/** The leading operands, on which both sets agree. */
const OPERANDS: Readonly<Record<string, readonly (Referent | undefined)[]>> = {
  DebugSource: [STRING, STRING],
  DebugCompilationUnit: [NUMBER, NUMBER, SOURCE, NUMBER],
  DebugTypeBasic: [STRING, SIZE, NUMBER, NUMBER],
  DebugTypePointer: [TYPE, NUMBER, NUMBER],
  DebugTypeQualifier: [TYPE, NUMBER],
  DebugTypeArray: [TYPE],
  DebugTypeVector: [TYPE, NUMBER],
  DebugTypeMatrix: [TYPE, NUMBER],
  DebugTypedef: [STRING, TYPE, ...PLACE, SCOPE],
  DebugTypeFunction: [NUMBER, RESULT_TYPE, TYPE, TYPE, TYPE, TYPE],
  DebugTypeEnum: [STRING, TYPE, ...PLACE, SCOPE, SIZE],
  DebugTypeComposite: [STRING, NUMBER, ...PLACE, SCOPE, STRING, SIZE, NUMBER],
  DebugTypeMember: [STRING, TYPE, ...PLACE, UNCHECKED, SIZE],
  DebugGlobalVariable: [STRING, TYPE, ...PLACE, SCOPE, STRING, UNCHECKED, NUMBER],
  DebugFunctionDeclaration: [STRING, TYPE, ...PLACE, SCOPE, STRING, NUMBER],
  DebugFunction: [STRING, TYPE, ...PLACE, SCOPE, STRING, NUMBER, NUMBER],
  DebugFunctionDefinition: [
    { expected: 'a DebugFunction', names: /^DebugFunction$/ },
    { expected: 'a function', ops: [Op.Function] },
  ],
  DebugLexicalBlock: [...PLACE, SCOPE, STRING],
  DebugScope: [SCOPE, INLINED],
  DebugInlinedAt: [NUMBER, SCOPE, INLINED],
  DebugLocalVariable: [STRING, TYPE, ...PLACE, SCOPE, NUMBER, NUMBER],
  DebugDeclare: [LOCAL, STORAGE, EXPRESSION],
  DebugValue: [LOCAL, UNCHECKED, EXPRESSION],
  DebugLine: [...PLACE, NUMBER, NUMBER],
};

/** The debug instructions that describe code. All others stand among the globals. */
const IN_FUNCTIONS = /^Debug(Scope|NoScope|Declare|Value|Line|NoLine|FunctionDefinition)$/;

export function checkDebugInfo(context: Context, at: number, set: GrammarTable, name: string): void {
  const { module, words } = context;
  if (context.resultType(at).op !== Op.TypeVoid) context.fail(at, 'the result type must be void');
  if (IN_FUNCTIONS.test(name) !== (context.currentFunction !== 0)) {
    context.fail(at, `${name} must be ${IN_FUNCTIONS.test(name) ? 'inside' : 'outside'} a function`);
  }
  OPERANDS[name]?.forEach((referent, index) => {
    const position = at + 5 + index;
    if (!referent || position >= module.end(at) || !isIdUse(module.kinds[position])) return;
    const definition = module.definition(words[position]);
    const op = module.opcode(definition);
    const isDebug =
      (op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR) && words[definition + 3] === words[at + 3];
    if (isDebug ? referent.names?.test(set.nameOf(words[definition + 4])) : referent.ops?.includes(op)) return;
    context.fail(at, `operand ${index + 1}, %${words[position]}, must be ${referent.expected}`);
  });
}
