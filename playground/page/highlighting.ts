// Colours the text that is in sight: the languages that look like C, or LLVM IR, SPIR-V text and MLIR.
import { EditorState, type Extension, RangeSetBuilder } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

export type Syntax = 'code' | 'assembly';

/** Patterns by the class that they give. The first that matches counts, and `plain` only skips text. */
type Tokens = Readonly<Record<string, RegExp>>;

/** How far back the start of a comment is looked for. */
const LONGEST_COMMENT = 10_000;

const words = (list: string): RegExp => new RegExp(`(${list.trim().split(/\s+/).join('|')})\\b`);

const NUMBER = /\.?\d([eE][-+]|[\w.])*/;

const CODE: Tokens = {
  comment: /\/\/.*|\/\*[\s\S]*?(\*\/|$)/,
  string: /"(\\.|[^"\n])*"?|'(\\.|[^'\n])*'/,
  number: NUMBER,
  keyword:
    words(String.raw`[#@]\w+ if else for while do loop switch case default break continue return struct class enum
    union typedef template typename namespace using const constexpr static extern inline volatile auto sizeof fn let var
    override true false __\w+__ (__)?(kernel|global|local|constant|private|read_only|write_only|read_write)`),
  type: words(String.raw`void bool unsigned signed dim3 \w+_t (u?(char|short|int|long)|half|float|double)\d* [iuf](16|32)
    vec\d\w? array atomic`),
  symbol: /(threadIdx|blockIdx|blockDim|gridDim|warpSize)\b|\w+(?=\(|<<<)/,
  plain: /\w+/,
};

const ASSEMBLY: Tokens = {
  comment: /(;|\/\/).*/,
  string: /"[^"\n]*"?/,
  plain: /[%^][\w.$-]*/,
  symbol: /[@!#][\w.$-]*/,
  number: NUMBER,
  type: words(String.raw`[ifu]\d+ ptr void half float double label vector`),
  keyword: /[\w.]+/,
};

/** The start of the comment that the position is in, or else the position. */
function scanStart({ state }: EditorView, position: number): number {
  const before = state.sliceDoc(Math.max(0, position - LONGEST_COMMENT), position);
  const opening = before.lastIndexOf('/*');
  return opening > before.lastIndexOf('*/') ? position - before.length + opening : position;
}

function highlighter(tokens: Tokens, lineComment: string): Extension {
  const kinds = Object.keys(tokens).filter((kind) => kind !== 'plain');
  const marks = kinds.map((kind) => Decoration.mark({ class: kind }));
  const alternatives = Object.entries(tokens).map(([kind, { source }]) => `(?<${kind}>${source})`);
  const pattern = new RegExp(alternatives.join('|'), 'g');
  const decorate = (view: EditorView): DecorationSet => {
    const builder = new RangeSetBuilder<Decoration>();
    const start = scanStart(view, view.viewport.from);
    for (const { 0: text, index, groups } of view.state.sliceDoc(start, view.viewport.to).matchAll(pattern)) {
      const mark = marks[kinds.findIndex((kind) => groups?.[kind])];
      if (mark) builder.add(start + index, start + index + text.length, mark);
    }
    return builder.finish();
  };
  return [
    EditorView.decorations.of(decorate),
    EditorState.languageData.of(() => [{ commentTokens: { line: lineComment } }]),
  ];
}

export const HIGHLIGHTERS: Readonly<Record<Syntax, Extension>> = {
  code: highlighter(CODE, '//'),
  assembly: highlighter(ASSEMBLY, ';'),
};
