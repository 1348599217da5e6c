// Branches, calls, returns, and the regions of structured control flow.
import { numbersOf } from '../ir/attributes.ts';
import type { Check, OpFamily } from '../ir/definition.ts';
import type { Block, Operation, SymbolTables } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { lanesOf, same, scalarOf } from '../ir/types.ts';

export const MERGE = 'spirv.mlir.merge';

export function parentIsOneOf(...names: string[]): Check {
  const wanted = names.length > 1 ? `to be one of '${names.join(', ')}'` : `'${names[0]}'`;
  return (op) => !names.includes(op.parent?.name ?? '') && `expects parent op ${wanted}`;
}

function verifyWeights(op: Operation): string | false {
  const attribute = op.attributes.get('branch_weights');
  const weights = numbersOf(attribute);
  if (attribute && weights.length !== 2) return 'must have exactly two branch weights';
  return weights[0] === 0 && weights[1] === 0 && 'branch weights cannot both be zero';
}

function verifySwitch(op: Operation): string | false {
  const selector = op.operands[0].type;
  const literals = op.attribute('literals', 'dense')?.type;
  if (literals && !same(scalarOf(literals), selector)) {
    return `'selector' type (${cite(selector)}) should match literals type (${cite(scalarOf(literals))})`;
  }
  const [count, targets] = [literals ? lanesOf(literals) : 0, op.successors.length - 1];
  return count !== targets && `number of literals (${count}) should match number of targets (${targets})`;
}

function verifyCall(op: Operation, symbols: SymbolTables): string | false {
  const callee = symbols.find(op, op.text('callee'));
  const type = callee?.name === 'spirv.func' ? callee.typeOf('function_type') : undefined;
  if (type?.kind !== 'function') return `callee function '${op.text('callee')}' not found in nearest symbol table`;
  const { inputs, results } = type;
  if (inputs.length !== op.operands.length) {
    return `has incorrect number of operands for callee: expected ${inputs.length}, but provided ${op.operands.length}`;
  }
  const wrong = inputs.findIndex((input, index) => !same(input, op.operands[index].type));
  if (wrong >= 0) {
    const provided = cite(op.operands[wrong].type);
    return `operand type mismatch: expected operand type ${cite(inputs[wrong])}, but provided ${provided} for operand number ${wrong}`;
  }
  if (results.length !== op.results.length) {
    return `has incorrect number of results has for callee: expected ${results.length}, but provided ${op.results.length}`;
  }
  return (
    results.length > 0 &&
    !same(results[0], op.result.type) &&
    `result type mismatch: expected ${cite(results[0])}, but provided ${cite(op.result.type)}`
  );
}

function checkMergeBlock(op: Operation): string | false {
  const last = op.blocks.at(-1);
  if (!last) return false;
  if (last.operations.length !== 1 || last.operations[0].name !== MERGE) {
    return "last block must be the merge block with only one 'spirv.mlir.merge' op";
  }
  if (op.blocks.some((block) => block !== last && block.operations.at(-1)?.name === MERGE)) {
    return "should not have 'spirv.mlir.merge' op outside the merge block";
  }
  return false;
}

function verifySelection(op: Operation): string | false {
  return checkMergeBlock(op) || (op.blocks.length === 1 && 'must have a selection header block');
}

function checkLoopBlocks(blocks: readonly Block[]): string | false {
  if (blocks.length === 1) return 'must have an entry block branching to the loop header block';
  if (blocks.length === 2) return 'must have a loop header block branched from the entry block';
  const [entry, header] = blocks;
  const reachesHeader = (block: Block): boolean => block.successors.some((edge) => edge.block === header);
  if (entry.operations.length !== 1 || entry.operations[0].name !== 'spirv.Branch' || !reachesHeader(entry)) {
    return "entry block must only have one 'spirv.Branch' op to the second block";
  }
  if (blocks.length === 3) return 'requires a loop continue block branching to the loop header block';
  if (!reachesHeader(blocks[blocks.length - 2])) {
    return 'second to last block must be the loop continue block that branches to the loop header block';
  }
  return (
    blocks.slice(2, -2).some(reachesHeader) &&
    'can only have the entry and loop continue block branching to the loop header block'
  );
}

function verifyUnreachable(op: Operation): string | false {
  return op.block === op.block?.region?.blocks[0] && 'cannot be used in reachable block';
}

/** Returns are checked from the function, and only those of a spirv.func. */
export function verifyReturns(func: Operation, returns: readonly Operation[]): void {
  const { results } = func.typeOf<'function'>('function_type');
  for (const op of returns) {
    const [value] = op.operands;
    if (!value && results.length > 0) op.fail('cannot be used in functions returning value');
    if (value && results.length !== 1)
      op.fail(`returns 1 value but enclosing function requires ${results.length} results`);
    if (value && !same(value.type, results[0])) {
      op.fail(`return value's type (${cite(value.type)}) mismatch with function's result type (${cite(results[0])})`);
    }
  }
}

function construct(name: 'selection' | 'loop', sort: string, verifyRegion: Check): OpFamily {
  return {
    names: `mlir.${name}`,
    signature: `${name}_control:${sort} -> results:any*`,
    syntax: `(? control(=${name}_control)?)(? -> !results?) &region`,
    traits: ['inFunction'],
    hasRegion: true,
    verifyRegion,
  };
}

export function controlFlowFamilies(): OpFamily[] {
  const traits = ['inFunction', 'terminator'] as const;
  return [
    { names: 'Branch', signature: '', syntax: '&successors {}', traits, successors: 1 },
    {
      names: 'BranchConditional',
      signature: 'condition:bool branch_weights:I32s?',
      syntax: '%condition(? [*branch_weights]?), &successors',
      traits,
      successors: 2,
      verify: verifyWeights,
    },
    {
      names: 'Switch',
      signature: 'selector:int literals:Integers?',
      syntax: '%selector : !selector, [&cases] {}',
      traits,
      successors: 'several',
      verify: verifySwitch,
    },
    { names: 'Return', signature: '', syntax: '{}', traits },
    { names: 'ReturnValue', signature: 'value:value', syntax: '%value {} : !value', traits },
    { names: 'Unreachable', signature: '', syntax: '{}', traits, verify: verifyUnreachable },
    { names: 'Kill', signature: '', syntax: '{}', traits: ['terminator'] },
    {
      names: 'FunctionCall',
      signature: 'callee:Symbol arguments:value* arg_attrs:Dictionaries? res_attrs:Dictionaries? -> result:value?',
      syntax: '#callee(%*) {} : &callType',
      traits: ['inFunction'],
      verify: verifyCall,
    },
    construct('selection', 'SelectionControl', verifySelection),
    construct(
      'loop',
      'LoopControl',
      (op) => checkMergeBlock(op) || (op.blocks.length > 0 && checkLoopBlocks(op.blocks)),
    ),
    {
      names: 'mlir.merge',
      signature: 'values:any*',
      syntax: '{}(? %values : !values?)',
      traits: ['terminator'],
      verify: parentIsOneOf('spirv.mlir.selection', 'spirv.mlir.loop'),
    },
    { names: 'KHR.AssumeTrue', signature: 'condition:bool', syntax: '%condition {}' },
  ];
}
