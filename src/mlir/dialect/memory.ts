// Variables, access chains, loads and stores, atomics and barriers.
import { Decoration, MemoryAccess, MemorySemantics, StorageClass } from '../../spirv/enums.generated.ts';
import { enumAttribute } from '../ir/attributes.ts';
import type { Check, OpFamily, Rule } from '../ir/definition.ts';
import { ENUMS } from '../ir/enums.ts';
import type { Operation, Value } from '../ir/operation.ts';
import { cite } from '../ir/type-text.ts';
import { isComposite, partType, pointerType, same, type Type } from '../ir/types.ts';
import { allOf, derived, elementOf } from './rules.ts';

/** The value of an integer spirv.Constant. */
export function constantInteger({ definer }: Value): number | undefined {
  return definer?.name === 'spirv.Constant' ? definer.number('value') : undefined;
}

/** What an access chain's indices select in its base's pointee, or why they select nothing. */
export function chainedType(op: Operation, indices: readonly Value[] = op.values('indices')): Type | string {
  let type = op.typeOf<'pointer'>('base_ptr').element;
  for (const value of indices) {
    if (!isComposite(type)) return `cannot extract from non-composite type ${cite(type)} with index 0`;
    const index = type.kind === 'struct' ? constantInteger(value) : 0;
    if (index === undefined) {
      const provided = value.definer ? `, but provided ${value.definer.name}` : '';
      return `index must be an integer spirv.Constant to access element of spirv.struct${provided}`;
    }
    if (type.kind === 'struct' && !type.members[index]) return `index ${index} out of bounds for ${cite(type)}`;
    type = partType(type, index);
  }
  return type;
}

function verifyChain(op: Operation): string | false {
  const element = chainedType(op);
  if (typeof element === 'string') return element;
  const result = op.typeOf<'pointer'>('result');
  const { storage } = op.typeOf<'pointer'>('base_ptr');
  const isRight = same(result.element, element) && result.storage === storage;
  return (
    !isRight && `invalid result type: expected ${cite(pointerType(element, storage))}, but provided ${cite(result)}`
  );
}

function checkAlignment(prefix: string): Check {
  return (op) => {
    const mask = op.number(`${prefix}memory_access`);
    const hasAlignment = op.attributes.has(`${prefix}alignment`);
    if (mask === undefined)
      return hasAlignment && 'invalid alignment specification without aligned memory access specification';
    if (mask & MemoryAccess.Aligned) return !hasAlignment && 'missing alignment value';
    return hasAlignment && 'invalid alignment specification with non-aligned memory access specification';
  };
}

function checkPointee(op: Operation): string | false {
  return !same(op.typeOf<'pointer'>('ptr').element, op.typeOf('value')) && 'mismatch in result type and pointer type';
}

/** A block read or write of a vector goes through a pointer to its element. */
function checkBlockPointee(op: Operation): string | false {
  const value = op.typeOf('value');
  const isRight = same(op.typeOf<'pointer'>('ptr').element, value.kind === 'vector' ? value.element : value);
  return !isRight && 'mismatch in result type and pointer type';
}

function checkCopiedTypes(op: Operation): string | false {
  const [target, source] = ['target', 'source'].map((name) => op.typeOf<'pointer'>(name).element);
  return !same(target, source) && 'both operands must be pointers to the same type';
}

/** Whether a type is a pointer into a physical buffer, or an array of such. */
export function holdsBufferPointers(type: Type): boolean {
  const inner = type.kind === 'array' ? type.element : type;
  return inner.kind === 'pointer' && inner.storage === StorageClass.PhysicalStorageBuffer;
}

export function isAliasing(decoration: number | undefined, isThroughPointer: boolean): boolean {
  if (isThroughPointer) return decoration === Decoration.AliasedPointer || decoration === Decoration.RestrictPointer;
  return decoration === Decoration.Aliased || decoration === Decoration.Restrict;
}

function verifyVariable(op: Operation): string | false {
  if (op.number('storage_class') !== StorageClass.Function) {
    return 'can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables.';
  }
  const { storage, element } = op.typeOf<'pointer'>('pointer');
  if (storage !== StorageClass.Function) return "storage class must match result pointer's storage class";
  const source = op.operands[0]?.definer?.name ?? '';
  if (op.operands.length > 0 && !/^spirv\.(Constant|mlir\.(referenceof|addressof))$/.test(source)) {
    return 'initializer must be the result of a constant or spirv.GlobalVariable op';
  }
  const misplaced = ['descriptor_set', 'binding', 'built_in'].find((name) => op.attributes.has(name));
  if (misplaced) return `cannot have '${misplaced}' attribute (only allowed in spirv.GlobalVariable)`;
  const count = ['aliased_pointer', 'restrict_pointer'].filter((name) => op.attributes.has(name)).length;
  if (!holdsBufferPointers(element) || count === 1) return false;
  const demand = count
    ? 'have exactly one aliasing decoration'
    : "be decorated either 'AliasedPointer' or 'RestrictPointer'";
  return `with physical buffer pointer must ${demand}`;
}

/** The syntax gives the storage class only inside the pointer type. */
const VARIABLE_TYPES: Rule = {
  infer(types: Map<string, Type>, op: Operation): string | undefined {
    const pointer = types.get('pointer');
    if (pointer?.kind !== 'pointer') return 'expected spirv.ptr type';
    types.set('initializer', pointer.element);
    op.attributes.set('storage_class', enumAttribute(ENUMS.StorageClass, pointer.storage));
    return undefined;
  },
};

export const ORDERINGS: number =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent;

function checkOrdering(name: string): Check {
  return (op) => {
    const ordering = (op.number(name) ?? 0) & ORDERINGS;
    const message = 'expected at most one of these four memory constraints to be set: `Acquire`, `Release`,';
    return (ordering & (ordering - 1)) !== 0 && `${message}\`AcquireRelease\` or \`SequentiallyConsistent\``;
  };
}

function atomic(names: string, sort: string, values: string[], semantics: string[] = ['semantics']): OpFamily {
  const fields = [...semantics.map((name) => `${name}:MemorySemantics`), ...values.map((name) => `${name}:${sort}`)];
  const matchesPointee = (name: string): Rule =>
    derived(name, 'pointer', `\`${name}\` type matches pointee type of \`pointer\``, elementOf('pointer'));
  return {
    names,
    signature: `pointer:pointer memory_scope:Scope ${fields.join(' ')} -> result:${sort}`,
    syntax: `#memory_scope #${semantics.join(' #')} %* {} : !pointer`,
    rules: (values.length === 1 && sort !== 'float' ? [...values, 'result'] : ['result', ...values]).map(
      matchesPointee,
    ),
    verify: checkOrdering('semantics'),
  };
}

export function memoryFamilies(): OpFamily[] {
  const access = 'memory_access:MemoryAccess? alignment:I32?';
  const barrier = 'memory_scope:Scope memory_semantics:MemorySemantics';
  return [
    {
      names: 'Variable',
      signature: 'storage_class:StorageClass initializer:any? -> pointer:pointer',
      syntax: '(? init(%initializer)?) &binding {} : !pointer&impliedStorage',
      rules: [VARIABLE_TYPES],
      verify: verifyVariable,
    },
    {
      names: 'AccessChain',
      signature: 'base_ptr:pointer indices:int* -> result:pointer',
      syntax: '%base_ptr[%indices] {} : !base_ptr, !indices -> !result',
      verify: verifyChain,
    },
    {
      names: 'PtrAccessChain InBoundsPtrAccessChain',
      signature: 'base_ptr:pointer element:int indices:int* -> result:pointer',
      syntax: '%base_ptr[%element(? %indices?)] {} : !base_ptr, !element(?, !indices?) -> !result',
      verify: verifyChain,
    },
    {
      names: 'Load',
      signature: `ptr:pointer ${access} -> value:value`,
      syntax: '&pointer &access {} : &pointee',
      verify: allOf(checkPointee, checkAlignment('')),
    },
    {
      names: 'Store',
      signature: `ptr:pointer value:value ${access}`,
      syntax: '&pointer, %value &access : &pointee',
      verify: allOf(checkPointee, checkAlignment('')),
    },
    {
      names: 'CopyMemory',
      signature: `target:pointer source:pointer ${access} source_memory_access:MemoryAccess? source_alignment:I32?`,
      syntax: '&pointer, &secondPointer &access&sourceAccess : &pointee {}',
      verify: allOf(checkCopiedTypes, checkAlignment(''), checkAlignment('source_')),
    },
    {
      names: 'INTEL.SubgroupBlockRead',
      signature: 'ptr:pointer -> value:value',
      syntax: '%ptr {} : !ptr -> !value',
      verify: checkBlockPointee,
    },
    {
      names: 'INTEL.SubgroupBlockWrite',
      signature: 'ptr:pointer value:value',
      syntax: '&pointer, %value : &blockData',
      verify: checkBlockPointee,
    },
    atomic('AtomicAnd AtomicOr AtomicXor AtomicIAdd AtomicISub AtomicSMax AtomicSMin AtomicUMax AtomicUMin', 'int', [
      'value',
    ]),
    atomic('AtomicIIncrement AtomicIDecrement', 'int', []),
    atomic('AtomicExchange', 'number', ['value']),
    atomic('EXT.AtomicFAdd', 'float', ['value']),
    atomic(
      'AtomicCompareExchange AtomicCompareExchangeWeak',
      'int',
      ['value', 'comparator'],
      ['equal_semantics', 'unequal_semantics'],
    ),
    {
      names: 'ControlBarrier',
      signature: `execution_scope:Scope ${barrier}`,
      syntax: '#execution_scope, #memory_scope, #memory_semantics {}',
      verify: checkOrdering('memory_semantics'),
    },
    {
      names: 'MemoryBarrier',
      signature: barrier,
      syntax: '#memory_scope, #memory_semantics {}',
      verify: checkOrdering('memory_semantics'),
    },
    {
      names: 'INTEL.ControlBarrierArrive INTEL.ControlBarrierWait',
      signature: `execution_scope:Scope ${barrier}`,
      syntax: '#execution_scope #memory_scope #memory_semantics {}',
    },
  ];
}
