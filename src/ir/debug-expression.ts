// DWARF's expressions, which lead from a value to the variable that it stands for.

export type Operation = readonly [code: number, ...operands: number[]];

export enum DwarfOp {
  Unknown = 0,
  Deref = 0x06,
  Constant = 0x10,
  Swap = 0x16,
  DerefInSpace = 0x18,
  FirstLiteral = 0x30,
  StackValue = 0x9f,
  Fragment = 0x1000,
  Convert = 0x1001,
  Argument = 0x1005,
}

export interface OperationKind {
  /** After `DW_OP_`. */
  readonly name: string;
  readonly code: number;
  readonly operandCount: number;
  /** Its number in SPIR-V. Those over `LAST_STANDARD_OPERATION` are the Khronos translator's own. */
  readonly spirv: number;
}

export const LAST_STANDARD_OPERATION = 9;
const LITERALS = 32;

const ROWS: readonly (readonly [name: string, code: number, spirv: number, operandCount?: number])[] = [
  ['deref', DwarfOp.Deref, 0],
  ['plus', 0x22, 1],
  ['minus', 0x1c, 2],
  ['plus_uconst', 0x23, 3, 1],
  ['swap', DwarfOp.Swap, 5],
  ['xderef', DwarfOp.DerefInSpace, 6],
  ['stack_value', DwarfOp.StackValue, 7],
  ['constu', DwarfOp.Constant, 8, 1],
  ['LLVM_fragment', DwarfOp.Fragment, 9, 2],
  ['LLVM_convert', DwarfOp.Convert, 10, 2],
  ['consts', 0x11, 20, 1],
  ['dup', 0x12, 21],
  ['over', 0x14, 23],
  ['and', 0x1a, 27],
  ['div', 0x1b, 28],
  ['mod', 0x1d, 29],
  ['mul', 0x1e, 30],
  ['not', 0x20, 32],
  ['or', 0x21, 33],
  ['shl', 0x24, 34],
  ['shr', 0x25, 35],
  ['shra', 0x26, 36],
  ['xor', 0x27, 37],
  ['eq', 0x29, 39],
  ['ge', 0x2a, 40],
  ['gt', 0x2b, 41],
  ['le', 0x2c, 42],
  ['lt', 0x2d, 43],
  ['ne', 0x2e, 44],
  ['deref_size', 0x94, 146, 1],
  ['xderef_size', 0x95, 147, 1],
  ['LLVM_arg', DwarfOp.Argument, 165, 1],
];

export const OPERATION_KINDS: readonly OperationKind[] = ROWS.map(([name, code, spirv, operandCount = 0]) => ({
  name,
  code,
  spirv,
  operandCount,
}));

export function operationKind(code: number): OperationKind | undefined {
  return OPERATION_KINDS.find((kind) => kind.code === code);
}

/** From LLVM's flat list. After an operation that is not known, only a fragment at the end can be told. */
export function parseOperations(numbers: readonly number[]): Operation[] {
  const operations: Operation[] = [];
  for (let at = 0; at < numbers.length; ) {
    const code = numbers[at++];
    const count = operationKind(code)?.operandCount ?? Number.POSITIVE_INFINITY;
    if (code >= DwarfOp.FirstLiteral && code < DwarfOp.FirstLiteral + LITERALS) {
      operations.push([DwarfOp.Constant, code - DwarfOp.FirstLiteral]);
    } else if (at + count <= numbers.length) {
      operations.push([code, ...numbers.slice(at, at + count)]);
      at += count;
    } else {
      const isFragment = numbers.at(-3) === DwarfOp.Fragment;
      return [[DwarfOp.Unknown], ...(isFragment ? [[DwarfOp.Fragment, ...numbers.slice(-2)] as const] : [])];
    }
  }
  return operations;
}

/** The operation that says which bits of the variable are meant, if there is one. */
export function fragmentOf(operations: readonly Operation[]): Operation[] {
  return operations.filter(([code]) => code === DwarfOp.Fragment);
}

export function withoutFragment(operations: readonly Operation[]): Operation[] {
  return operations.filter(([code]) => code !== DwarfOp.Fragment);
}

/** clang names a variable's address space with three operations, which stay when the variable leaves memory. */
export function withoutAddressSpace(operations: readonly Operation[]): readonly Operation[] {
  const end = operations.findLastIndex(([code]) => code === DwarfOp.DerefInSpace);
  const isNamed = operations[end - 1]?.[0] === DwarfOp.Swap && operations[end - 2]?.[0] === DwarfOp.Constant;
  return isNamed ? operations.toSpliced(end - 2, 3) : operations;
}

/** A variable takes the low bits of a wider value anyway, so a last truncation to its size need not be said. */
export function withoutTruncation(operations: readonly Operation[], variableBits: number): readonly Operation[] {
  const end = operations.findLastIndex(([code]) => code === DwarfOp.Convert);
  const [code, from] = operations[end - 1] ?? [];
  const after = withoutFragment(withoutAddressSpace(operations.slice(end + 1)));
  const isLast = after.every(([each]) => each === DwarfOp.StackValue);
  const isTruncation = code === DwarfOp.Convert && from > variableBits && operations[end][1] === variableBits;
  return isTruncation && isLast ? operations.toSpliced(end - 1, 2) : operations;
}
