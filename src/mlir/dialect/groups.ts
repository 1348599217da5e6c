// Workgroup and subgroup operations.
import { GroupOperation, Scope } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import type { Check, OpFamily, Rule } from '../ir/definition.ts';
import type { Operation } from '../ir/operation.ts';
import { targetAttributeOf } from '../ir/target.ts';
import { lanesOf } from '../ir/types.ts';
import { constantInteger } from './memory.ts';
import { allOf, holds, sameType } from './rules.ts';

function checkScope(op: Operation): string | false {
  const scope = op.number('execution_scope');
  return scope !== Scope.Workgroup && scope !== Scope.Subgroup && "execution scope must be 'Workgroup' or 'Subgroup'";
}

function checkCluster(op: Operation): string | false {
  const [cluster] = op.values('cluster_size');
  if (!cluster) {
    const isClustered = op.number('group_operation') === GroupOperation.ClusteredReduce;
    return isClustered && "cluster size operand must be provided for 'ClusteredReduce' group operation";
  }
  const size = constantInteger(cluster);
  if (size === undefined) return 'cluster size operand must come from a constant op';
  return !Number.isInteger(Math.log2(size)) && 'cluster size operand must be a power of two';
}

function checkLocalId(op: Operation): string | false {
  const lanes = lanesOf(op.typeOf('localid'));
  return lanes > 3 && `localid is a vector and can be with only  2 or 3 components, actual number is ${lanes}`;
}

function checkUnsignedLane(op: Operation): string | false {
  return op.operands[1].type.key.startsWith('si') && 'second operand must be a singless/unsigned integer';
}

/** Before SPIR-V 1.5 the lane of a broadcast is a constant. */
function checkConstantLane(op: Operation): string | false {
  const scope = op.enclosing(({ name }) => name === 'spirv.module');
  const version = (scope && targetAttributeOf(scope)?.triple.version) ?? Version.V1_0;
  const isConstant = /^spirv\.(Constant|mlir\.referenceof)$/.test(op.operands[1].definer?.name ?? '');
  return version < Version.V1_5 && !isConstant && 'id must be the result of a constant op';
}

/** Every signature and syntax starts with the scope. */
function scoped(names: string, signature: string, syntax: string, rules: Rule[], verify?: Check): OpFamily {
  return {
    names,
    signature: `execution_scope:Scope ${signature}`,
    syntax: `#execution_scope ${syntax}`,
    rules,
    verify,
  };
}

function nonUniform(names: string, signature: string, syntax: string, rules: Rule[], verify?: Check): OpFamily {
  return scoped(names.replace(/\S+/g, 'GroupNonUniform$&'), signature, syntax, rules, verify);
}

function reduction(names: string, sort: string): OpFamily {
  const signature = `group_operation:GroupOperation x:${sort} -> result:${sort}`;
  return scoped(names, signature, '#group_operation %* {} : !x', [sameType('x', 'result')], checkScope);
}

function nonUniformReduction(names: string, sort: string): OpFamily {
  const signature = `group_operation:GroupOperation value:${sort} cluster_size:int? -> result:${sort}`;
  const syntax = '#group_operation %value(? cluster_size(%cluster_size)?) {} : !value(?, !cluster_size?) -> !result';
  return nonUniform(names, signature, syntax, [], allOf(checkScope, checkCluster));
}

export function groupFamilies(): OpFamily[] {
  const keepsType = sameType('value', 'result');
  const inSubgroup = holds(
    'execution_scope must be Scope of value Subgroup',
    (op) => op.number('execution_scope') === Scope.Subgroup,
  );
  const fromLane = '%* {} : !value, !id';
  const fromValue = '%value {} : !value, !result';
  const vote = '%predicate {} : !result';
  return [
    reduction('GroupFAdd GroupFMax GroupFMin KHR.GroupFMul', 'floats'),
    reduction('GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul', 'ints'),
    scoped(
      'GroupBroadcast',
      'value:value localid:ints -> result:value',
      '%* {} : !value, !localid',
      [keepsType],
      allOf(checkScope, checkLocalId),
    ),
    nonUniformReduction('FAdd FMax FMin FMul', 'floats'),
    nonUniformReduction('IAdd IMul SMax SMin UMax UMin BitwiseAnd BitwiseOr BitwiseXor', 'ints'),
    nonUniformReduction('LogicalAnd LogicalOr LogicalXor', 'bools'),
    nonUniform('Elect', '-> result:bool', '{} : !result', [], checkScope),
    nonUniform('All Any', 'predicate:bool -> result:bool', vote, [inSubgroup]),
    nonUniform('AllEqual', 'value:numbersOrBools -> result:bool', fromValue, [inSubgroup]),
    nonUniform('Ballot', 'predicate:bool -> result:ballot', vote, [], checkScope),
    nonUniform('BallotFindLSB BallotFindMSB', 'value:ballot -> result:uint', fromValue, [], checkScope),
    nonUniform(
      'BallotBitCount',
      'group_operation:GroupOperation value:uint32x4 -> result:uint',
      '#group_operation %value {} : !value -> !result',
      [inSubgroup],
    ),
    nonUniform(
      'Broadcast',
      'value:value id:int -> result:value',
      fromLane,
      [keepsType],
      allOf(checkScope, checkConstantLane),
    ),
    nonUniform(
      'Shuffle ShuffleUp ShuffleDown ShuffleXor',
      'value:plain id:int -> result:value',
      fromLane,
      [keepsType],
      allOf(checkScope, checkUnsignedLane),
    ),
    nonUniform('QuadSwap', 'value:numbersOrBools id:uint -> result:numbersOrBools', '%value %id {} : !value, !id', [
      inSubgroup,
      keepsType,
    ]),
    nonUniform(
      'RotateKHR',
      'value:numbersOrBools delta:uint cluster_size:uint? -> result:numbersOrBools',
      '%value, %delta(?, cluster_size(%cluster_size)?) {} : !value, !delta(?, !cluster_size?) -> !result',
      [keepsType],
      allOf(checkScope, checkCluster),
    ),
    { names: 'KHR.SubgroupBallot', signature: 'predicate:bool -> result:int32x4', syntax: vote },
  ];
}
