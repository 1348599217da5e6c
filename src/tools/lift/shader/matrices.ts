// Matrices, which are arrays of column vectors in the IR.
import type { Builder } from '../../../ir/builder.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { memberType, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { ShaderBody, ShaderHandlers } from './body.ts';

/** Scalars, by column and then by row. */
type Grid = readonly (readonly Value[])[];

const LARGEST = 4;

function gridOf(builder: Builder, value: Value): Grid {
  const columns = value.type.kind === 'array' && value.type.length <= LARGEST ? builder.members(value) : [value];
  if (scalarOf(columns[0].type).kind !== 'float') unsupported('this is not a matrix or a vector of floats');
  return columns.map((column) => builder.members(column));
}

function transposed(grid: Grid): Grid {
  return grid[0].map((_, row) => grid.map((column) => column[row]));
}

function fromGrid(builder: Builder, grid: Grid, type: Type): Value {
  if (type.kind !== 'array') return builder.compose(type, grid.flat());
  const columns = grid.map((column) => builder.compose(memberType(type, 0), column));
  return builder.compose(type, columns);
}

export function sumOfProducts(builder: Builder, left: readonly Value[], right: readonly Value[]): Value {
  if (left.length !== right.length) unsupported('the sizes of the operands do not fit');
  return left
    .map((factor, index) => builder.binary(Opcode.FMul, factor, right[index]))
    .reduce((sum, product) => builder.binary(Opcode.FAdd, sum, product));
}

/** A vector is a column, unless it is turned into a row. */
function product(turned?: 0 | 1): (step: ShaderBody) => Value {
  return (step) => {
    const { builder } = step;
    const [left, right] = [0, 1].map((index) => {
      const grid = gridOf(builder, step.value(index));
      return index === turned ? transposed(grid) : grid;
    });
    const rows = transposed(left);
    return fromGrid(
      builder,
      right.map((column) => rows.map((row) => sumOfProducts(builder, row, column))),
      step.type,
    );
  };
}

function scaled(builder: Builder, grid: Grid, op: Opcode, scalar: Value): Grid {
  return grid.map((column) => column.map((element) => builder.binary(op, element, scalar)));
}

function cofactor(builder: Builder, grid: Grid, column: number, row: number): Value {
  const minor = determinantOf(
    builder,
    grid.toSpliced(column, 1).map((each) => each.toSpliced(row, 1)),
  );
  return (column + row) % 2 === 0 ? minor : builder.emit(Opcode.FNeg, minor.type, [minor]);
}

function determinantOf(builder: Builder, grid: Grid): Value {
  if (grid.length === 1) return grid[0][0];
  return sumOfProducts(
    builder,
    grid[0],
    grid.map((_, row) => cofactor(builder, grid, 0, row)),
  );
}

function squareGridOf(builder: Builder, matrix: Value): Grid {
  const grid = gridOf(builder, matrix);
  return grid.length > 1 && grid.length === grid[0].length ? grid : unsupported('the matrix is not square');
}

export function determinant(builder: Builder, matrix: Value): Value {
  return determinantOf(builder, squareGridOf(builder, matrix));
}

export function inverse(builder: Builder, matrix: Value): Value {
  const grid = squareGridOf(builder, matrix);
  const cofactors = grid.map((each, column) => each.map((_, row) => cofactor(builder, grid, column, row)));
  const divisor = sumOfProducts(builder, grid[0], cofactors[0]);
  return fromGrid(builder, scaled(builder, transposed(cofactors), Opcode.FDiv, divisor), matrix.type);
}

function timesScalar(step: ShaderBody): Value | undefined {
  const { builder, type } = step;
  if (type.kind === 'target') return undefined;
  return fromGrid(builder, scaled(builder, gridOf(builder, step.value(0)), Opcode.FMul, step.value(1)), type);
}

export const MATRICES: ShaderHandlers = [
  [[Op.MatrixTimesVector, Op.MatrixTimesMatrix], product()],
  [Op.VectorTimesMatrix, product(0)],
  [Op.OuterProduct, product(1)],
  [Op.MatrixTimesScalar, timesScalar],
  [Op.Transpose, (step) => fromGrid(step.builder, transposed(gridOf(step.builder, step.value(0))), step.type)],
];
