// Two small highlighters: one for the languages that look like C, and one for LLVM IR, SPIR-V text and MLIR.
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

export type Syntax = 'code' | 'assembly';

type Tokens = readonly (readonly [RegExp, string | null])[];

const words = (list: string): RegExp => new RegExp(`^(${list.trim().split(/\s+/).join('|')})\\b`);

const STRING = [/^"(\\.|[^"])*"?/, 'string'] as const;
const NUMBER = [/^\.?\d([eE][-+]|[\w.])*/, 'number'] as const;

const CODE: Tokens = [
  [/^\/\/.*/, 'comment'],
  STRING,
  NUMBER,
  [/^'(\\.|[^'])*'/, 'string'],
  [/^[#@]\s*\w+/, 'keyword'],
  [
    words(`if else for while do loop switch case default break continue return struct class enum union typedef template
      typename namespace using const constexpr static extern inline volatile auto sizeof fn let var override true false
      __\\w+__ (__)?(kernel|global|local|constant|private|read_only|write_only|read_write)`),
    'keyword',
  ],
  [
    words(`void bool unsigned signed dim3 \\w+_t (u?(char|short|int|long)|half|float|double)\\d* [iuf](16|32) vec\\d\\w?
      array atomic`),
    'typeName',
  ],
  [/^(threadIdx|blockIdx|blockDim|gridDim|warpSize)\b|^\w+(?=\(|<<<)/, 'labelName'],
  [/^\w+/, null],
];

const ASSEMBLY: Tokens = [
  [/^(;|\/\/).*/, 'comment'],
  STRING,
  [/^[%^][\w.$-]*/, null],
  [/^[@!#][\w.$-]*/, 'labelName'],
  NUMBER,
  [/^([ifu]\d+|ptr|void|half|float|double|label|vector)\b/, 'typeName'],
  [/^[\w.]+/, 'keyword'],
];

function token(stream: StringStream, tokens: Tokens): string | null {
  const match = tokens.find(([pattern]) => stream.match(pattern));
  if (!match) stream.next();
  return match?.[1] ?? null;
}

const STYLE = syntaxHighlighting(
  HighlightStyle.define(
    (['comment', 'string', 'number', 'keyword', 'typeName', 'labelName'] as const).map((name) => ({
      tag: tags[name],
      color: `var(--${name.toLowerCase()})`,
    })),
  ),
);

const LANGUAGES: Readonly<Record<Syntax, Extension>> = {
  code: StreamLanguage.define({
    startState: () => ({ isInComment: false }),
    token(stream, state) {
      if (!state.isInComment && !stream.match('/*')) return token(stream, CODE);
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return 'comment';
    },
    languageData: { commentTokens: { line: '//' } },
  }),
  assembly: StreamLanguage.define({
    token: (stream) => token(stream, ASSEMBLY),
    languageData: { commentTokens: { line: ';' } },
  }),
};

export function highlighting(syntax: Syntax): Extension {
  return [LANGUAGES[syntax], STYLE];
}
