// The dialect as it was spelled in 2019: its five operations, their messages, and the way to today's spelling.
import { OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { Version } from '../../spirv/version.ts';
import { attributeText } from '../ir/attribute-text.ts';
import { type Attributes, elementsOf, enumAttribute, textOf } from '../ir/attributes.ts';
import type { OpDefinition, OpFamily } from '../ir/definition.ts';
import { ENUMS } from '../ir/enums.ts';
import { fail } from '../ir/failure.ts';
import { quote } from '../ir/name-text.ts';
import { type Operation, walk } from '../ir/operation.ts';
import { scalarOf } from '../ir/types.ts';
import { ONE_TYPE } from './rules.ts';
import { FUNCTION_FIELDS } from './structure.ts';

export const LEGACY_END = 'spv._module_end';

/** Each model's names in 2019. Today's are the same without the vendor's suffix. */
const MODELS = [
  ['addressing_model', ENUMS.AddressingModel, ['Logical', 'Physical32', 'Physical64', 'PhysicalStorageBuffer64EXT']],
  ['memory_model', ENUMS.MemoryModel, ['Simple', 'GLSL450', 'OpenCL', 'VulkanKHR']],
] as const;

export function isLegacyName(name: string): boolean {
  return name === 'func' || name.startsWith('spv.');
}

export function legacyAttributesText(attributes: Attributes): string {
  const texts = [...attributes].map(
    ([name, value]) => `${/^[a-z_][\w.]*$/i.test(name) ? name : quote(name)}: ${attributeText(value, 'short')}`,
  );
  return `{${texts.join(', ')}}`;
}

function checkAttributes(module: Operation): string | undefined {
  for (const [name, , choices] of MODELS) {
    if (!module.attributes.has(name)) return `requires attribute '${name}'`;
    if (!choices.some((choice) => choice === module.attribute(name, 'string')?.value)) {
      return `attribute '${name}' failed to satisfy constraint: one of ${choices.join(', ')}`;
    }
  }
  const wrong = ['capabilities', 'extensions', 'extended_instruction_sets'].find(
    (name) =>
      module.attributes.has(name) && !module.attribute(name, 'array')?.elements.every(({ kind }) => kind === 'string'),
  );
  return wrong && `attribute '${wrong}' failed to satisfy constraint: string array attribute`;
}

function checkContents(module: Operation): undefined {
  for (const op of module.body.filter(({ name }) => !name.startsWith('spv.'))) {
    if (op.name !== 'func') fail(op.offset, "'spv.module' can only contain func and spv.* ops");
    if (op.blocks.length === 0) fail(op.offset, "'spv.module' cannot contain external functions");
    for (const { name, offset } of op.blocks.flatMap((block) => block.operations)) {
      if (name === 'func') fail(offset, "'spv.module' cannot contain nested functions");
      if (!name.startsWith('spv.')) fail(offset, "functions in 'spv.module' can only contain spv.* ops");
    }
  }
}

function verifyModule(op: Operation): string | undefined {
  const isOneBlock = op.blocks.length === 1;
  return (
    checkAttributes(op) ??
    (isOneBlock ? checkContents(op) : "region #0 ('body') failed to verify constraint: region with 1 blocks")
  );
}

/** A function at the top of a file was not an operation then. */
function verifyReturn({ parent }: Operation): string | false {
  if (parent?.name !== 'func' || parent.parent?.name === 'builtin.module') return "must appear in a 'func' op";
  const count = parent.typeOf<'function'>('function_type').results.length;
  return count > 0 && `cannot be used in functions returning value${count > 1 ? 's' : ''}`;
}

function verifyMultiply(op: Operation): string | false {
  const { type } = op.result;
  const isFloat = type.kind !== 'tensor' && scalarOf(type).kind === 'float';
  return !isFloat && 'operand #0 must be scalar/vector of floating-point';
}

export function legacyFamilies(): OpFamily[] {
  const terminator = { signature: '', syntax: '', traits: ['terminator'] } as const;
  return [
    {
      names: 'spv.module',
      signature: '',
      syntax: '&legacyModule',
      traits: ['isolated'],
      hasRegion: true,
      verify: verifyModule,
    },
    {
      names: LEGACY_END,
      ...terminator,
      verify: (op) => op.parent?.name !== 'spv.module' && "can only be used in a 'spv.module' block",
    },
    { names: 'spv.Return', ...terminator, verify: verifyReturn },
    {
      names: 'spv.FMul',
      signature: 'x:any y:any -> result:any',
      syntax: '%* {} : !result',
      rules: [ONE_TYPE],
      verify: verifyMultiply,
    },
    {
      names: 'func',
      signature: FUNCTION_FIELDS,
      syntax: '@sym_name&signature {attributes} &body',
      traits: ['isolated', 'function'],
      hasRegion: true,
    },
  ];
}

/** Respells a verified spv.module, which drops its terminator. */
export function upgradeLegacyModule(module: Operation, definitionOf: (name: string) => OpDefinition | undefined): void {
  const { attributes } = module;
  for (const [name, enumeration] of MODELS) {
    attributes.set(
      name,
      enumAttribute(enumeration, enumeration.parse(module.text(name)?.replace(/(EXT|KHR)$/, '') ?? '') ?? 0),
    );
  }
  const [names, extensions] = ['capabilities', 'extensions'].map((list) =>
    elementsOf(attributes.get(list)).map((name) => textOf(name) ?? ''),
  );
  const capabilities = names.map(
    (name) =>
      enumerants(OperandKind.Capability).named(name)?.value ?? module.fail(`has an unknown capability: ${name}`),
  );
  attributes.set('vce_triple', { kind: 'vce', version: Version.V1_0, capabilities, extensions });
  module.blocks[0].operations.pop();
  walk(module, (op) => {
    if (op.name === 'func') op.attributes.set('function_control', enumAttribute(ENUMS.FunctionControl, 0));
    op.name = `spirv.${op.name.replace(/^spv\./, '')}`;
    op.definition = definitionOf(op.name);
  });
}
