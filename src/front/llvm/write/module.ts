// Writes bitcode, in records that LLVM 17 to 22 all read.
import { NO_ATTRIBUTES } from '../../../ir/annotation.ts';
import type { GlobalValue, Module } from '../../../ir/module.ts';
import { Unsupported } from '../../../ir/problem.ts';
import { refuse } from '../../../support/diagnostic.ts';
import { BlockId, LINKAGES } from '../bitcode/codes.ts';
import { ModuleCode as Code, VERSION } from '../bitcode/module.ts';
import { MAGIC } from '../bitcode/read-bitcode.ts';
import { Namespace } from '../print/names.ts';
import { type BitBlock, type BitRecord, BitWriter, bytesOf, record } from './bitstream.ts';
import { BodyWriter, gatherBody } from './body.ts';
import { codesOf, encodeAlignment } from './numbering.ts';
import { Tables } from './tables.ts';

const linkageCode = codesOf(LINKAGES);
const VARIABLE_HAS_TYPE = 2;
const SYNC_SCOPE_NAME = 1;
const STRING_TABLE = 1;
const PRODUCER = 1;
const EPOCH = 2;

/** For the fields that the IR has no place for. */
function defaults(count: number): number[] {
  return new Array(count).fill(0);
}

/** `name` is its place and length in the string table. */
function globalRecord(
  { types, constants, attributes, sections }: Tables,
  global: GlobalValue,
  name: number[],
): BitRecord {
  const linkage = linkageCode(global.linkage);
  const { addressSpace } = global.type;
  if (global.kind === 'alias')
    return record(Code.Alias, [
      ...name,
      types.number(global.valueType),
      addressSpace,
      constants.number(global.aliasee),
      linkage,
    ]);
  const section = sections.of(global.section);
  // LLVM's reader looks up the pointer's type, so it must be in the table.
  types.number(global.type);
  if (global.kind === 'variable') {
    return record(Code.Variable, [
      ...name,
      types.number(global.valueType),
      Number(global.isConstant) | VARIABLE_HAS_TYPE | (addressSpace << 2),
      global.initializer ? constants.number(global.initializer) + 1 : 0,
      linkage,
      encodeAlignment(global.align),
      section,
      ...defaults(6),
      attributes.number({ function: global.attributes, result: NO_ATTRIBUTES, parameters: [] }),
    ]);
  }
  const parameters = global.arguments.map((argument) => argument.attributes);
  return record(Code.Function, [
    ...name,
    types.number(global.functionType),
    global.callingConvention,
    Number(global.isDeclaration),
    linkage,
    attributes.number({ function: global.attributes, result: global.resultAttributes, parameters }),
    ...defaults(1),
    section,
    ...defaults(9),
    addressSpace,
  ]);
}

function headerRecords({ triple, layout, assembly, sourceFileName }: Module): BitRecord[] {
  const texts: [Code, string][] = [
    [Code.Triple, triple],
    [Code.DataLayout, layout.text],
    [Code.Assembly, assembly],
    [Code.SourceFileName, sourceFileName],
  ];
  return texts.flatMap(([code, text]) => (text ? record(code, bytesOf(text)) : []));
}

/** Tables stand before what uses them, but are complete only after it, so the parts are made in another order. */
function outerBlocks(module: Module): BitBlock[] {
  const tables = new Tables(module);
  const { constants, metadata } = tables;
  const [names, strings] = [new Namespace(), [] as number[]];
  const globals = tables.globals.map((global) => {
    const start = strings.length;
    for (const byte of bytesOf(global.name && names.unique(global.name))) strings.push(byte);
    metadata.gather(global.metadata.values());
    return globalRecord(tables, global, [start, strings.length - start]);
  });
  metadata.gather([...module.namedMetadata.values()].flat());
  for (const fn of module.definitions) gatherBody(tables, fn);
  const bodies = module.definitions.map((fn) => new BodyWriter(tables, fn).write());
  const bodiless = [...module.variables, ...module.functions.filter((fn) => fn.isDeclaration)];
  const values = [constants.block(), ...metadata.blocks(module.namedMetadata, bodiless)];
  const entries = [
    record(Code.Version, [VERSION]),
    tables.types.block(),
    ...tables.attributes.blocks(),
    ...headerRecords(module),
    ...tables.sections.all.slice(1).map((section) => record(Code.SectionName, bytesOf(section))),
    ...globals,
    ...values,
    { id: BlockId.SyncScopes, entries: tables.syncScopes.all.map((scope) => record(SYNC_SCOPE_NAME, bytesOf(scope))) },
    ...bodies,
  ];
  return [
    { id: BlockId.Identification, entries: [record(PRODUCER, bytesOf('Volute')), record(EPOCH, [0])] },
    { id: BlockId.Module, entries },
    { id: BlockId.StringTable, entries: [{ code: STRING_TABLE, fields: [], blob: Uint8Array.from(strings) }] },
  ];
}

/** For a verified module without canonical instructions. Throws `VoluteError` for what bitcode cannot hold. */
export function writeBitcode(module: Module): Uint8Array {
  const writer = new BitWriter();
  writer.fixed(MAGIC & 0xffff, 16);
  writer.fixed(MAGIC >>> 16, 16);
  try {
    for (const block of outerBlocks(module)) writer.block(block);
  } catch (error) {
    if (error instanceof Unsupported) refuse(error.message, { file: module.file });
    throw error;
  }
  return writer.finish();
}
