// The graphs of SPV_ARM_graph.

import type { OpFamily } from '../ir/definition.ts';
import { findAll, type Operation } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { same, type Type } from '../ir/types.ts';
import { FUNCTION_FIELDS } from './structure.ts';

function verifyGraphType(op: Operation): string | false {
  const { inputs, results } = op.typeOf<'function'>('function_type');
  if (results.length === 0) return 'there should be at least one result';
  const check = (what: string, types: readonly Type[]): string | false => {
    const wrong = types.findIndex((type) => type.kind !== 'armTensor');
    return wrong >= 0 && `type of ${what} #${wrong} must be a TensorArmType, but got ${cite(types[wrong])}`;
  };
  return check('argument', inputs) || check('result', results);
}

function checkInGraph(op: Operation): string | false {
  const isInside = op.enclosing(({ name }) => name === 'spirv.ARM.Graph');
  return !isInside && "failed to verify that op must appear in a spirv.ARM.Graph op's block";
}

function verifyGraphOutputs(graph: Operation): undefined {
  const { results } = graph.typeOf<'function'>('function_type');
  for (const op of findAll(graph, ({ name }) => name === 'spirv.ARM.GraphOutputs')) {
    if (op.operands.length !== results.length) {
      op.fail(
        `is returning ${op.operands.length} value(s) but enclosing spirv.ARM.Graph requires ${results.length} result(s)`,
      );
    }
    const wrong = op.operands.findIndex(({ type }, index) => !same(type, results[index]));
    if (wrong >= 0)
      op.fail(
        `type of return operand ${wrong} (${cite(op.operands[wrong].type)}) doesn't match graph result type (${cite(results[wrong])})`,
      );
  }
}

export function graphFamilies(): OpFamily[] {
  return [
    {
      names: 'ARM.Graph',
      signature: `${FUNCTION_FIELDS} entry_point:Bool?`,
      syntax: '@sym_name&signature {attributes} &body',
      traits: ['inModule', 'symbol', 'function', 'isolated'],
      hasRegion: true,
      verify: verifyGraphType,
      verifyRegion: verifyGraphOutputs,
    },
    {
      names: 'ARM.GraphConstant',
      signature: 'graph_constant_id:I32 -> output:tensor',
      syntax: '{} : !output',
      verify: checkInGraph,
    },
    {
      names: 'ARM.GraphEntryPoint',
      signature: 'fn:Symbol interface:Symbols',
      syntax: '#fn(?, *interface?)',
      traits: ['inModule'],
    },
    {
      names: 'ARM.GraphOutputs',
      signature: 'values:tensor*',
      syntax: '%values {} : !values',
      traits: ['terminator'],
      verify: checkInGraph,
    },
  ];
}
