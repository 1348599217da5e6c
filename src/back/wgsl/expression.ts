// WGSL expressions as text, with what is needed to put them together.

export interface Expression {
  readonly text: string;
  /** `name`: may be written twice. `primary`: needs no parentheses. */
  readonly form: 'name' | 'primary' | 'operation';
  /** WGSL evaluates such an expression when the module is made, and refuses the module if that overflows. */
  readonly isConstant?: boolean;
  /** Of a vector, struct or array that is built from them. */
  readonly members?: readonly Expression[];
  /** The same bits in another type, so that a conversion back costs nothing. */
  readonly alternative?: { readonly type: string; readonly expression: Expression };
}

export function named(text: string): Expression {
  return { text, form: 'name' };
}

export function literal(text: string): Expression {
  return { text, form: text.startsWith('-') ? 'operation' : 'name', isConstant: true };
}

export function unsigned(value: number): Expression {
  return literal(value < 0x10000 ? `${value}u` : `0x${value.toString(16)}u`);
}

function operand({ text, form }: Expression): string {
  return form === 'operation' ? `(${text})` : text;
}

export function infix(left: Expression, operator: string, right: Expression): Expression {
  return { text: `${operand(left)} ${operator} ${operand(right)}`, form: 'operation' };
}

export function prefix(operator: string, value: Expression): Expression {
  return { text: operator + operand(value), form: 'operation' };
}

/** `suffix` is a member or an index, with its dot or brackets. */
export function part(whole: Expression, suffix: string): Expression {
  return { text: operand(whole) + suffix, form: whole.form === 'name' ? 'name' : 'primary' };
}

export function call(callee: string, ...args: Expression[]): Expression {
  // `f(a < b, c > d)` would read as the template `a<b, c>`.
  const texts = args.map((each, index) =>
    index < args.length - 1 && each.text.includes(' < ') ? operand(each) : each.text,
  );
  return { text: `${callee}(${texts.join(', ')})`, form: 'primary' };
}

export function construct(type: string, members: readonly Expression[]): Expression {
  const isSplat = type.startsWith('vec') && members.every(({ text }) => text === members[0].text);
  const { text } = call(type, ...(isSplat ? members.slice(0, 1) : members));
  return { text, form: 'primary', members, isConstant: members.every(({ isConstant }) => isConstant) };
}

/** The same bits as another type. */
export function reinterpret(value: Expression, from: string, to: string): Expression {
  if (from === to) return value;
  if (value.alternative?.type === to) return value.alternative.expression;
  const areIntegers = [from, to].every((type) => /^(vec\d)?[iu](32)?$/.test(type));
  const result = call(areIntegers ? to : `bitcast<${to}>`, value);
  return { ...result, isConstant: value.isConstant, alternative: { type: from, expression: value } };
}
