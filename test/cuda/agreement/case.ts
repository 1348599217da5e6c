// One device function or PTX instruction, as CUDA source that both nvcc and Volute compile.

export interface Limits {
  /** CUDA's stated bound in ULP, or from the operands. Without one, the bits must be the same. */
  ulp?: number | ((...operands: number[]) => number);
  /** An absolute error that is allowed too. */
  absolute?: number | ((...operands: number[]) => number);
  /** The operands for which CUDA defines the result. */
  where?(...operands: number[]): boolean;
  /** The magnitude up to which float operands are most interesting. */
  reach?: number;
  /** The true value, which the bound is about. It decides where nvcc's own error may have made the difference. */
  truth?(...operands: number[]): number;
  /** Set where either zero is right. */
  anyZero?: boolean;
}

export interface Case extends Limits {
  name: string;
  /** A letter of operands.ts for the result, a colon, and one for each of the operands `a`, `b`, `c` and `d`. */
  signature: string;
  /** Statements that return the result. `cell` points to eight bytes of the thread's own, and `lane` is its lane. */
  body: string;
  /** Set where 16-bit floats are passed as bits, and not as `__half` and its kin. */
  isRaw?: boolean;
}

/** Expands each `{x,y}`, as a shell does, and splits at spaces. */
export function expand(patterns: string): string[] {
  return patterns.split(' ').flatMap((pattern) => {
    const [braces, choices] = /\{([^{}]*)\}/.exec(pattern) ?? [];
    if (!braces) return [pattern];
    return [...new Set(choices.split(',').flatMap((choice) => expand(pattern.replace(braces, choice))))];
  });
}

function operandNames(signature: string): string[] {
  return [...'abcd'].slice(0, signature.length - 2);
}

export function statements(name: string, signature: string, body: string, limits: Limits = {}): Case {
  return { name, signature, body, ...limits };
}

export function functions(patterns: string, signature: string, limits: Limits = {}): Case[] {
  const args = operandNames(signature).join(', ');
  return expand(patterns).map((name) =>
    statements(`${name}(${signature})`, signature, `return ${name}(${args});`, limits),
  );
}

const CONSTRAINTS = { f: 'f', d: 'd', l: 'l', L: 'l', s: 'h', S: 'h', h: 'h', b: 'h' };

/** `%0` is the result, and the operands follow. `extra` are further inputs, such as `"l"(cell)`. */
export function assembly(text: string, signature: string, limits: Limits = {}, extra: string[] = []): Case {
  const constraint = (letter) => CONSTRAINTS[letter] ?? 'r';
  const inputs = operandNames(signature).map((name, index) => `"${constraint(signature[index + 2])}"(${name})`);
  const statement = `asm volatile("{ ${text} }" : "=&${constraint(signature[0])}"(r) : ${[...inputs, ...extra]} : "memory");`;
  return { ...statements(text, signature, `Result r; ${statement} return r;`, limits), isRaw: true };
}

/** Instructions whose operands are all plain registers. */
export function instructions(patterns: string, signature: string, limits: Limits = {}): Case[] {
  const operands = ['%0', ...operandNames(signature).map((_, index) => `%${index + 1}`)].join(', ');
  return expand(patterns).map((name) => ({ ...assembly(`${name} ${operands};`, signature, limits), name }));
}
