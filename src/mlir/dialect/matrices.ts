// Operations on matrices and cooperative matrices.
import { CooperativeMatrixUse, MemoryAccess } from '../../spirv/enums.generated.ts';
import type { OpFamily } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { isScalar, lanesOf, same, scalarOf } from '../ir/types.ts';
import { sameElementType, sameType } from './rules.ts';

interface Extent {
  readonly rows: number;
  readonly columns: number;
  readonly scalar: string;
}

/** Of each operand and then the result. A vector is one column. */
function extentsOf(op: Operation): Extent[] {
  return [...op.operands, op.result].map(({ type }) => ({
    rows: lanesOf(type.kind === 'matrix' ? type.element : type),
    columns: type.kind === 'matrix' ? type.columns : 1,
    scalar: scalarOf(type).key,
  }));
}

function verifyTranspose(op: Operation): string | false {
  const [input, output] = extentsOf(op);
  if (input.rows !== output.columns) return 'input matrix rows count must be equal to output matrix columns count';
  if (input.columns !== output.rows) return 'input matrix columns count must be equal to output matrix rows count';
  return input.scalar !== output.scalar && 'input and output matrices must have the same component type';
}

function verifyMatrixTimesVector(op: Operation): string | false {
  const [matrix, vector, result] = extentsOf(op);
  if (matrix.columns !== vector.rows)
    return `matrix columns (${matrix.columns}) must match vector operand size (${vector.rows})`;
  if (result.rows !== matrix.rows) return `result size (${result.rows}) must match the matrix rows (${matrix.rows})`;
  return matrix.scalar !== result.scalar && 'matrix and result element types must match';
}

function verifyVectorTimesMatrix(op: Operation): string | false {
  const [vector, matrix, result] = extentsOf(op);
  if (matrix.rows !== vector.rows)
    return 'number of components in vector must equal the number of components in each column in matrix';
  if (result.rows !== matrix.columns)
    return 'number of columns in matrix must equal the number of components in result';
  return (
    matrix.scalar !== result.scalar &&
    'matrix must be a matrix with the same component type as the component type in result'
  );
}

function verifyMatrixTimesMatrix(op: Operation): string | false {
  const [left, right, result] = extentsOf(op);
  if (left.columns !== right.rows) return "left matrix columns' count must be equal to the right matrix rows' count";
  if (right.columns !== result.columns) return "right and result matrices must have equal columns' count";
  if (right.scalar !== result.scalar) return "right and result matrices' component type must be the same";
  if (left.scalar !== result.scalar) return "left and result matrices' component type must be the same";
  return left.rows !== result.rows && "left and result matrices must have equal rows' count";
}

function verifyCooperativeAccess(op: Operation): string | false {
  const { element } = op.typeOf<'pointer'>('pointer');
  if (!isScalar(element) && element.kind !== 'vector')
    return `Pointer must point to a scalar or vector type but provided ${cite(element)}`;
  const mask = op.number('memory_operand') ?? 0;
  const isLoad = op.results.length > 0;
  if (mask & (isLoad ? MemoryAccess.MakePointerAvailable : MemoryAccess.MakePointerVisible)) {
    return `not compatible with memory operand 'MakePointer${isLoad ? 'Available' : 'Visible'}'`;
  }
  if (mask & MemoryAccess.Aligned)
    return !op.attributes.has('alignment') && "missing value for the 'Aligned' memory operand";
  return op.attributes.has('alignment') && "found alignment attribute for non-'Aligned' memory operand";
}

function verifyMulAdd(op: Operation): string | false {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => op.typeOf<'cooperativeMatrix'>(name));
  if (a.use !== CooperativeMatrixUse.MatrixAKHR) return "operand #0 must be of use 'MatrixA'";
  if (b.use !== CooperativeMatrixUse.MatrixBKHR) return "operand #1 must be of use 'MatrixB'";
  if (c.use !== CooperativeMatrixUse.MatrixAccumulatorKHR) return "operand #2 must be of use 'MatrixAcc'";
  if (a.scope !== b.scope || a.scope !== c.scope) return 'matrix scope mismatch';
  const axis = a.rows !== c.rows ? 'M' : b.columns !== c.columns ? 'N' : a.columns !== b.rows && 'K';
  if (axis) return `matrix size mismatch on dimension '${axis}'`;
  const hasFloats = [a, b, c].some(({ element }) => element.kind !== 'integer');
  return (
    hasFloats &&
    op.attributes.has('matrix_operands') &&
    'Matrix Operands require all matrix element types to be Integer Types'
  );
}

export function cooperativeFamilies(): OpFamily[] {
  const access = 'matrix_layout:CooperativeMatrixLayoutKHR stride:int memory_operand:MemoryAccess? alignment:I32?';
  const accessSyntax = '%stride, #matrix_layout(?, #memory_operand?)(?, #alignment?) {} : !*';
  return [
    {
      names: 'KHR.CooperativeMatrixLength',
      signature: 'cooperative_matrix_type:CoopType -> result:int32',
      syntax: '{} : #cooperative_matrix_type',
    },
    {
      names: 'KHR.CooperativeMatrixLoad',
      signature: `pointer:pointer ${access} -> result:coop`,
      syntax: `%pointer, ${accessSyntax} -> !result`,
      verify: verifyCooperativeAccess,
    },
    {
      names: 'KHR.CooperativeMatrixStore',
      signature: `pointer:pointer object:coop ${access}`,
      syntax: `%pointer, %object, ${accessSyntax}`,
      verify: verifyCooperativeAccess,
    },
    {
      names: 'KHR.CooperativeMatrixMulAdd',
      signature: 'a:coop b:coop c:coop matrix_operands:CooperativeMatrixOperandsKHR? -> result:coop',
      syntax: '%a, %b, %c(?, #matrix_operands?) {} : !a, !b -> !c',
      rules: [sameType('c', 'result')],
      verify: verifyMulAdd,
    },
  ];
}

export function matrixFamilies(): OpFamily[] {
  const syntax = '%* {} : !* -> !result';
  const rules = [sameElementType('vector', 'result')];
  return [
    { names: 'Transpose', signature: 'matrix:matrix -> result:matrix', syntax, verify: verifyTranspose },
    {
      names: 'MatrixTimesMatrix',
      signature: 'left:matrix right:matrix -> result:matrix',
      syntax,
      verify: verifyMatrixTimesMatrix,
    },
    {
      names: 'MatrixTimesVector',
      signature: 'matrix:floatMatrix vector:floatVector -> result:floatVector',
      syntax,
      rules,
      verify: verifyMatrixTimesVector,
    },
    {
      names: 'VectorTimesMatrix',
      signature: 'vector:floatVector matrix:floatMatrix -> result:floatVector',
      syntax,
      rules,
      verify: verifyVectorTimesMatrix,
    },
    {
      names: 'MatrixTimesScalar',
      signature: 'matrix:anyMatrix scalar:float -> result:anyMatrix',
      syntax: '%* {} : !matrix, !scalar',
      rules: [sameType('matrix', 'result')],
      verify: (op) =>
        !same(scalarOf(op.result.type), op.typeOf('scalar')) &&
        "input matrix components' type and scaling value must have the same type",
    },
  ];
}
