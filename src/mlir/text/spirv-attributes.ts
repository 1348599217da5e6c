// Reads `#spirv.…` attributes.
import { parseVersion } from '../../spirv/version.ts';
import {
  type Attribute,
  type Attributes,
  enumAttribute,
  fieldsOf,
  integerAttribute,
  RECORDS,
} from '../ir/attributes.ts';
import { ENUMS, type Enumeration, enumerationTitled } from '../ir/enums.ts';
import { Failure } from '../ir/failure.ts';
import { I32 } from '../ir/types.ts';
import { parseDenseArray } from './literals.ts';
import type { Parser } from './parser.ts';

const CLIENT_APIS = 'Metal OpenCL Vulkan WebGPU';
const VENDORS = 'AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader';
const DEVICE_TYPES = 'CPU DiscreteGPU IntegratedGPU Other';

/** What MLIR calls each sort of field when it cannot read one. */
const FIELD_TITLES: Readonly<Record<string, string>> = {
  ints: 'DenseI32ArrayAttr',
  string: 'StringAttr',
  array: 'ArrayAttr',
  type: 'mlir::Type',
};

/** MLIR follows the first error with one that names the parameter, and tests expect both. */
function asParameter<Result>(parser: Parser, [owner, name, sort]: readonly string[], read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const message = `failed to parse SPIRV_${owner}Attr parameter '${name}' which is to be a \`${sort}\``;
    if (error instanceof Failure) error.reports.push({ severity: 'error', message, offset: parser.at });
    throw error;
  }
}

function parseKnown<Result>(parser: Parser, what: string, lookUp: (name: string) => Result | undefined): Result {
  const start = parser.at;
  const name = parser.word();
  return lookUp(name) ?? parser.fail(`unknown ${what}: ${name}`, start);
}

function parseEnumerants(parser: Parser, enumeration: Enumeration): Attribute {
  const fullTitle = `::mlir::spirv::${enumeration.title}`;
  return asParameter(parser, [enumeration.title, 'value', fullTitle], () => {
    let value = 0;
    do {
      const start = parser.at;
      const part = enumeration.parse(parser.word());
      value |= part ?? parser.fail(`expected ${fullTitle} to be one of: ${enumeration.names().join(', ')}`, start);
    } while (enumeration.isMask && parser.accept('|'));
    return enumAttribute(enumeration, value >>> 0);
  });
}

/** `<Name>`, or the attribute in full. */
export function parseEnumAttribute(parser: Parser, enumeration: Enumeration): Attribute {
  const start = parser.at;
  if (parser.next === '#') {
    const attribute = parser.attribute();
    const fits = attribute.kind === 'enum' && attribute.enumeration === enumeration;
    return fits ? attribute : parser.fail('invalid kind of attribute specified', start);
  }
  parser.expect('<');
  const attribute = parseEnumerants(parser, enumeration);
  parser.expect('>');
  return attribute;
}

function parseField(parser: Parser, sort: string): Attribute {
  const enumeration = enumerationTitled(sort);
  if (enumeration) return (parser.peekWord() ? parseEnumerants : parseEnumAttribute)(parser, enumeration);
  if (sort === 'int') return integerAttribute(parser.integer());
  if (sort === 'ints') {
    parser.expect('[');
    return parseDenseArray(parser, I32, ']');
  }
  const start = parser.at;
  const value = parser.attribute();
  const fits = sort === 'bool' ? value.kind === 'number' && value.type.key === 'i1' : value.kind === sort;
  return fits ? value : parser.fail('invalid kind of attribute specified', start);
}

function parseRecord(parser: Parser, mnemonic: string): Attribute {
  const [title, list] = RECORDS[mnemonic];
  const known = fieldsOf(list);
  const fields: Attributes = new Map();
  const parseNamedField = (): void => {
    const name = parser.peekWord() ? parser.word() : parser.fail('expected a parameter name in struct');
    parser.expect('=');
    const field = fields.has(name) ? undefined : known.find((candidate) => candidate.name === name);
    const { sort } = field ?? parser.fail(`duplicate or unknown struct parameter name: ${name}`);
    fields.set(
      name,
      asParameter(parser, [title, name, FIELD_TITLES[sort] ?? sort], () => parseField(parser, sort)),
    );
  };
  if (parser.next !== '>') parser.list(parseNamedField);
  const missing = known.find(({ name, quantifier }) => !quantifier && !fields.has(name));
  if (missing) parser.fail(`struct is missing required parameter: ${missing.name}`);
  return { kind: 'record', mnemonic, fields };
}

/** Not every extension is in the grammar, so any name of the right form passes. */
function extensionNamed(name: string): string | undefined {
  return /^SPV_[A-Z]+_\w+$/.test(name) ? name : undefined;
}

function parseVce(parser: Parser): Attribute {
  const version = parseKnown(parser, 'version', (name) => (name[0] === 'v' ? parseVersion(name.slice(1)) : undefined));
  const parseNames = <Item>(what: string, lookUp: (name: string) => Item | undefined): Item[] => {
    parser.expect(',');
    parser.expect('[');
    return parser.listUntil(']', () => parseKnown(parser, what, lookUp));
  };
  const capabilities = parseNames('capability', (name) => ENUMS.Capability.parse(name));
  return { kind: 'vce', version, capabilities, extensions: parseNames('extension', extensionNamed) };
}

/** Nothing for `Unknown`. */
function parseChoice(parser: Parser, what: string, choices: string): string | undefined {
  if (parser.accept('Unknown')) return undefined;
  return parseKnown(parser, what, (name) => choices.split(' ').find((choice) => choice === name));
}

function parseTargetEnv(parser: Parser): Attribute {
  const triple = parser.attributeOf('vce');
  parser.expect(',');
  let api: string | undefined;
  if (parser.accept('api')) {
    parser.expect('=');
    api = parseChoice(parser, 'client API', CLIENT_APIS);
    parser.expect(',');
  }
  const hasDevice = parser.peekWord() !== undefined;
  const vendor = hasDevice ? parseChoice(parser, 'vendor', VENDORS) : undefined;
  const deviceType = hasDevice && parser.accept(':') ? parseChoice(parser, 'device type', DEVICE_TYPES) : undefined;
  const deviceId = hasDevice && parser.accept(':') ? parser.integer() : undefined;
  if (hasDevice) parser.expect(',');
  const start = parser.at;
  const limits = parser.attributeOf('record');
  if (limits.mnemonic !== 'resource_limits') parser.fail('invalid kind of attribute specified', start);
  return { kind: 'targetEnv', triple, api, vendor, deviceType, deviceId, limits };
}

function parseVariableAbi(parser: Parser): Attribute {
  parser.expect('(');
  const set = parser.integer('missing descriptor set');
  parser.expect(',');
  const binding = parser.integer('missing binding');
  parser.expect(')');
  if (!parser.accept(',')) return { kind: 'variableAbi', set, binding };
  const storage = parseKnown(parser, 'storage class', (name) => ENUMS.StorageClass.parse(name));
  return { kind: 'variableAbi', set, binding, storage };
}

function bodyParser(mnemonic: string): ((parser: Parser) => Attribute) | undefined {
  if (mnemonic === 'vce') return parseVce;
  if (mnemonic === 'target_env') return parseTargetEnv;
  if (mnemonic === 'interface_var_abi') return parseVariableAbi;
  if (Object.hasOwn(RECORDS, mnemonic)) return (parser) => parseRecord(parser, mnemonic);
  const enumeration = Object.values(ENUMS).find((candidate) => candidate.mnemonic === mnemonic);
  return enumeration && ((parser) => parseEnumerants(parser, enumeration));
}

export function parseSpirvAttribute(parser: Parser, mnemonic: string, start: number): Attribute {
  const parseBody = bodyParser(mnemonic) ?? parser.fail(`unknown SPIR-V attribute kind: ${mnemonic}`, start);
  parser.expect('<');
  const attribute = parseBody(parser);
  parser.expect('>');
  return attribute;
}
