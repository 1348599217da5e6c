// The few operations of other dialects that stand around SPIR-V code.
import type { OpFamily } from '../ir/definition.ts';
import type { Operation, SymbolTables } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { same } from '../ir/types.ts';
import { FUNCTION_FIELDS } from './structure.ts';

function verifyReturn(op: Operation): string | false {
  const func = op.parent;
  if (!func?.is('function') || func.name.startsWith('spirv.'))
    return `expects parent op '${op.name.replace('return', 'func')}'`;
  const { results } = func.typeOf<'function'>('function_type');
  if (results.length !== op.operands.length) {
    return `has ${op.operands.length} operands, but enclosing function (@${func.symbolName}) returns ${results.length}`;
  }
  const wrong = op.operands.findIndex(({ type }, index) => !same(type, results[index]));
  return (
    wrong >= 0 &&
    `type of return operand ${wrong} (${cite(op.operands[wrong].type)}) doesn't match function result type (${cite(results[wrong])})`
  );
}

function verifyCallee(op: Operation, symbols: SymbolTables): string | false {
  const name = op.text('callee');
  return !symbols.find(op, name)?.is('function') && `'${name}' does not reference a valid function`;
}

function verifyDeclaration(op: Operation): string | false {
  const isPublic = (op.text('sym_visibility') ?? 'public') === 'public';
  return op.blocks.length === 0 && isPublic && 'symbol declaration cannot have public visibility';
}

export function hostFamilies(): OpFamily[] {
  const module = { traits: ['isolated', 'symbolTable', 'graph'], hasRegion: true } as const;
  const func = { traits: ['isolated', 'symbol', 'function'], hasRegion: true, verify: verifyDeclaration } as const;
  return [
    {
      names: 'builtin.module',
      signature: 'sym_name:String?',
      syntax: '(? @sym_name?) {attributes} &region',
      ...module,
    },
    {
      names: 'gpu.module',
      signature: 'sym_name:String targets:Any? offloadingHandler:Any?',
      syntax: '@sym_name(? <#offloadingHandler>?)(? [*targets]?) {attributes} &region',
      ...module,
    },
    {
      names: 'func.func',
      signature: `${FUNCTION_FIELDS} sym_visibility:String?`,
      syntax: '&visibility @sym_name&signature {attributes} &body',
      ...func,
    },
    {
      names: 'gpu.func',
      signature: 'function_type:FunctionType arg_attrs:Dictionaries? res_attrs:Dictionaries?',
      syntax: '@sym_name&signature &kernel {attributes} &body',
      ...func,
    },
    {
      names: 'func.return gpu.return',
      signature: 'values:any*',
      syntax: '{}(? %values : !values?)',
      traits: ['terminator'],
      verify: verifyReturn,
    },
    {
      names: 'func.call',
      signature: 'callee:Symbol values:any* -> results:any*',
      syntax: '#callee(%*) {} : &callType',
      verify: verifyCallee,
    },
    {
      names: 'builtin.unrealized_conversion_cast',
      signature: 'values:any* -> results:any*',
      syntax: '(? %values : !values?) to !results {}',
    },
    { names: 'memref.global', signature: '', syntax: '&restOfLine' },
    { names: 'arith.constant', signature: 'value:Typed -> result:any', syntax: '{} &constant' },
  ];
}
