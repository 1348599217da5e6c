// Control flow.
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { type Body, bodiesOf, type If, type Repeat, type Switch } from '../../shader/structure/statements.ts';
import { call, type Expression, prefix } from './expression.ts';
import type { FunctionWriter } from './function-writer.ts';
import { WRITERS } from './write-instructions.ts';

/** WGSL's limit is 127, and Dawn counts a statement and its braces as two. */
const DEEPEST_NESTING = 62;

/** Whether it leaves the loop that it is in. */
function breaks(body: Body): boolean {
  return body.some((each) => each.kind === 'break' || (each.kind !== 'loop' && bodiesOf(each).some(breaks)));
}

function isEmpty(body: Body): boolean {
  return body.every((each) => each.kind === 'code' && each.block.instructions.length === 0);
}

function returns(body: Body): boolean {
  const last = body.at(-1);
  return last?.kind === 'code' && last.block.instructions.at(-1)?.op === Opcode.Ret;
}

class StatementWriter {
  private readonly writer: FunctionWriter;
  /** Within a `switch`, whose own `break` leaves only that: the variable that says to leave the loop too. */
  private leaving: Expression | undefined = undefined;

  constructor(writer: FunctionWriter) {
    this.writer = writer;
  }

  write(body: Body): void {
    const { writer } = this;
    for (const statement of body) {
      if (statement.kind === 'if') this.writeIf(statement);
      else if (statement.kind === 'switch') this.writeSwitch(statement);
      else if (statement.kind === 'loop') this.writeLoop(statement);
      else if (statement.kind === 'break') this.writeBreak();
      else for (const instruction of statement.block.instructions) writer.write(instruction, WRITERS[instruction.op]);
    }
  }

  private nest(opening: string, write: () => void): void {
    const { writer } = this;
    writer.line(`${opening} {`);
    if (++writer.depth > DEEPEST_NESTING)
      unsupported(`control flow is nested deeper than WebGPU's limit of ${DEEPEST_NESTING}`);
    write();
    writer.depth--;
    writer.line('}');
  }

  private writeIf({ condition, whenTrue, whenFalse }: If): void {
    const test = this.writer.value(condition);
    if (isEmpty(whenTrue)) {
      if (!isEmpty(whenFalse)) this.nest(`if ${prefix('!', test).text}`, () => this.write(whenFalse));
      return;
    }
    this.nest(`if ${test.text}`, () => this.write(whenTrue));
    if (isEmpty(whenFalse)) return;
    this.writer.lines.pop();
    this.nest('} else', () => this.write(whenFalse));
  }

  private writeSwitch({ selector, arms }: Switch): void {
    const { writer } = this;
    const outer = this.leaving;
    const leaves = arms.some(({ body }) => breaks(body));
    const leaving = leaves ? (outer ?? writer.bind(call('bool'), 'leaves', 'var')) : undefined;
    this.leaving = leaving;
    const word = (value: Expression): string =>
      (writer.owner.typeName(selector.type) === 'bool' ? call('u32', value) : value).text;
    this.nest(`switch ${word(writer.value(selector))}`, () => {
      for (const [index, { cases, body }] of arms.entries()) {
        const labels = cases.map((value) => word(writer.value(value)));
        this.nest(index === 0 ? 'default' : `case ${labels.join(', ')}`, () => this.write(body));
      }
    });
    this.leaving = outer;
    if (leaving) writer.line(`if ${leaving.text} { break; }`);
  }

  private writeLoop({ body, hasSecondExit }: Repeat): void {
    const zero = hasSecondExit && this.writer.hiddenZero().text;
    const outer = this.leaving;
    this.leaving = undefined;
    this.nest('loop', () => {
      // WGSL refuses a loop that shows no way out.
      if (!breaks(body)) this.writer.line('if false { break; }');
      if (zero) this.writer.line(`if ${zero} != ${zero} { break; } // Keeps the loop's results on SwiftShader.`);
      this.write(body);
    });
    this.leaving = outer;
  }

  private writeBreak(): void {
    if (this.leaving) this.writer.line(`${this.leaving.text} = true;`);
    this.writer.line('break;');
  }
}

export function writeStatements(writer: FunctionWriter, body: Body): void {
  const { result } = writer.fn.functionType;
  if (writer.kernel && someInstruction(writer.fn, ({ op }) => op === Opcode.Call)) {
    writer.line(`${writer.owner.hiddenZero()} = ${writer.hiddenZero().text};`);
  }
  new StatementWriter(writer).write(body);
  if (result.kind === 'void' && returns(body)) writer.lines.pop();
  // WGSL cannot be told that the end is never reached.
  if (result.kind !== 'void' && !returns(body)) writer.line(`return ${writer.owner.typeName(result)}();`);
}
