// A pasted CUDA program often includes its tutorial's helpers, which are not here. Its kernels seldom need them, so
// what stands in the way is blanked, with a warning. Lines keep their numbers.
import { type Diagnostic, VoluteError } from '../../src/support/diagnostic.ts';
import { EDITED } from '../problems.ts';

/** Comments, strings, characters, and lines for the preprocessor. */
const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|^[ \t]*#(\\\n|.)*/gm;
const MAY_BE_FOR_DEVICE = /\b(__global__|__device__|constexpr|namespace|struct|class)\b/;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]/;
const MOST_TRIES = 12;

/** From 1, and inclusive. */
type Lines = readonly [first: number, last: number];

/** Learnt from clang, which stops at each in turn. */
const missingHeaders = new Set<string>();

function hostFunctionsOf(text: string): Lines[] {
  const code = text.replace(NOT_CODE, (match) => match.replace(/./g, ' '));
  const lineAt = (offset: number): number => code.slice(0, offset).split('\n').length;
  const found: Lines[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: sign, index } of code.matchAll(/[{};]/g)) {
    depth += Number(sign === '{') - Number(sign === '}');
    if (depth > 0) continue;
    const [head] = code.slice(start, index).split('{');
    if (sign === '}' && head.includes(')') && !MAY_BE_FOR_DEVICE.test(head)) {
      found.push([lineAt(start + head.search(/\S/)), lineAt(index)]);
    }
    start = index + 1;
  }
  return found;
}

class Cutter {
  readonly warnings: Diagnostic[] = [];
  private readonly lines: string[];

  constructor(text: string) {
    this.lines = text.split('\n');
    this.cutIncludes();
  }

  get text(): string {
    return this.lines.join('\n');
  }

  /** Says whether it has cut the cause of the first error. */
  cut(errors: readonly Diagnostic[]): boolean {
    const before = this.text;
    const [, header] = /^'(.*)' file not found/.exec(errors[0].message) ?? [];
    if (header) missingHeaders.add(header);
    this.cutIncludes();
    const functions = header ? [] : hostFunctionsOf(before);
    const holds = ([first, last]: Lines, { file, line = 0 }: Diagnostic): boolean =>
      file === EDITED && line >= first && line <= last;
    for (const lines of functions.some((each) => holds(each, errors[0])) ? functions : []) {
      const error = errors.find((each) => holds(lines, each));
      if (error) this.cutFunction(lines, error);
    }
    return this.text !== before;
  }

  private cutIncludes(): void {
    for (const [index, line] of this.lines.entries()) {
      const [, header] = INCLUDE.exec(line) ?? [];
      if (!missingHeaders.has(header)) continue;
      const message = `the playground has no '${header}', so this line is left out`;
      this.warnings.push({ severity: 'warning', message, file: EDITED, line: index + 1, column: 1 });
      this.lines[index] = '';
    }
  }

  private cutFunction([first, last]: Lines, error: Diagnostic): void {
    this.warnings.push({
      ...error,
      severity: 'warning',
      message: `${error.message}, so this host function is left out`,
    });
    for (let index = first - 1; index < last; index++) {
      if (!/^\s*#/.test(this.lines[index])) this.lines[index] = '';
    }
  }
}

export async function despiteHostCode<Result extends { readonly warnings: readonly Diagnostic[] }>(
  text: string,
  translate: (text: string) => Promise<Result>,
): Promise<Result> {
  const cutter = new Cutter(text);
  for (let tries = 1; ; tries++) {
    try {
      const result = await translate(cutter.text);
      return { ...result, warnings: [...cutter.warnings, ...result.warnings] };
    } catch (error) {
      if (!(error instanceof VoluteError)) throw error;
      const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
      if (tries === MOST_TRIES || !cutter.cut(errors))
        throw new VoluteError([...error.diagnostics, ...cutter.warnings]);
    }
  }
}
