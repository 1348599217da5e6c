// The sorts that signatures name: what each accepts, and how MLIR's diagnostics describe it.
import { type Attribute, elementsOf, type Field, typeOfValue } from '../ir/attributes.ts';
import { enumerationTitled } from '../ir/enums.ts';
import { I1, I32, isBool, isComposite, isScalar, lanesOf, scalarOf, type Type } from '../ir/types.ts';

export type Constraint<Subject> = readonly [description: string, accepts: (subject: Subject) => boolean];
type TypeConstraint = Constraint<Type>;

const LANES: readonly number[] = [2, 3, 4, 8, 16];

function either(...choices: TypeConstraint[]): TypeConstraint {
  return [
    choices.map(([description]) => description).join(' or '),
    (type) => choices.some(([, accepts]) => accepts(type)),
  ];
}

function vectorOf([description, accepts]: TypeConstraint, lanes: readonly number[] = LANES): TypeConstraint {
  return [
    `vector of ${description} values of length ${lanes.join('/')}`,
    (type) => type.kind === 'vector' && accepts(type.element) && lanes.includes(lanesOf(type)),
  ];
}

function fixedVectorOf(element: TypeConstraint): TypeConstraint {
  const [description, accepts] = vectorOf(element);
  return [
    `fixed-length ${description}`,
    (type) => accepts(type) && type.kind === 'vector' && !type.isScalable && isComposite(type),
  ];
}

function orVector(element: TypeConstraint): TypeConstraint {
  return either(element, fixedVectorOf(element));
}

function matrixOf(kind: 'matrix' | 'cooperativeMatrix', [description, accepts]: TypeConstraint): TypeConstraint {
  const title = kind === 'matrix' ? 'Matrix' : 'Cooperative Matrix';
  return [`${title} of ${description} values`, (type) => type.kind === kind && accepts(scalarOf(type))];
}

function orMatrix(element: TypeConstraint): TypeConstraint {
  return either(orVector(element), matrixOf('cooperativeMatrix', element));
}

function anyOfKind(title: string, kind: Type['kind']): TypeConstraint {
  return [`any SPIR-V ${title} type`, (type) => type.kind === kind];
}

function keyed(description: string, pattern: RegExp): TypeConstraint {
  return [description, (type) => type.depth === 0 && pattern.test(type.key)];
}

function typeConstraints(): Record<string, TypeConstraint> {
  const bool: TypeConstraint = ['bool', isBool];
  const int: TypeConstraint = [
    '8/16/32/64-bit integer',
    (type) => type.kind === 'integer' && type.width > 1 && isScalar(type),
  ];
  const uint = keyed('8/16/32/64-bit signless/unsigned integer', /^u?i(8|16|32|64)$/);
  const uint32 = keyed('32-bit signless/unsigned integer', /^u?i32$/);
  const [int16, int32, float32] = [
    keyed('Int16', /^[su]?i16$/),
    keyed('Int32', /^[su]?i32$/),
    keyed('Float32', /^f32$/),
  ];
  const float = keyed('16/32/64-bit float', /^f(16|32|64)$/);
  const anyFloat = either(float, keyed('BFloat16', /^bf16$/));
  const number = either(int, anyFloat);
  const scalar = either(number, bool);
  const vector = vectorOf(either(bool, number));
  const [pointer, struct, image] = [
    anyOfKind('pointer', 'pointer'),
    anyOfKind('struct', 'struct'),
    anyOfKind('image', 'image'),
  ];
  const [matrix, coop] = [anyOfKind('matrix', 'matrix'), anyOfKind('cooperative matrix', 'cooperativeMatrix')];
  const [sampledImage, tensor] = [anyOfKind('sampled image', 'sampledImage'), anyOfKind('tensorArm', 'armTensor')];
  const aggregate = either(
    anyOfKind('array', 'array'),
    anyOfKind('runtime array', 'runtimeArray'),
    struct,
    coop,
    matrix,
  );
  const voidOrHandle: TypeConstraint = ['void', (type) => type.key === 'none' || type.kind === 'handle'];
  return {
    ...{ bool, int, uint, uint32, int32, float, float32, anyFloat, number, scalar, vector },
    ...{ pointer, struct, image, sampledImage, matrix, coop, tensor },
    any: ['any type', () => true],
    value: either(voidOrHandle, bool, number, vector, pointer, aggregate, sampledImage, image, tensor),
    composite: either(vector, aggregate, tensor),
    plain: either(scalar, vector),
    plainOrPointer: either(scalar, vector, pointer),
    bools: orVector(bool),
    ints: orVector(int),
    int16s: orVector(int16),
    int32s: orVector(int32),
    floats: orVector(float),
    float32s: orVector(float32),
    shortFloats: orVector(keyed('16/32-bit float', /^f(16|32)$/)),
    numbers: either(orVector(float), orVector(int)),
    numbersOrBools: either(orVector(float), orVector(int), orVector(bool)),
    intsOrCoop: orMatrix(int),
    floatsOrCoop: orMatrix(float),
    anyFloatsOrCoop: orMatrix(anyFloat),
    intOrFloat: either(int, float),
    floatVector: fixedVectorOf(float),
    anyFloatVector: fixedVectorOf(anyFloat),
    shortVector: vectorOf(float, [2, 3, 4]),
    float32x2: vectorOf(float32, [2]),
    float32x4: vectorOf(float32, [4]),
    int32x4: vectorOf(keyed('32-bit integer', /^[su]?i32$/), [4]),
    uint32x4: vectorOf(uint32, [4]),
    ballot: vectorOf(uint, [4]),
    texel: either(vectorOf(int, [4]), vectorOf(float, [4])),
    fetched: either(vectorOf(float, [4]), vectorOf(int, [4])),
    floatMatrix: matrixOf('matrix', float),
    anyMatrix: either(matrix, matrixOf('cooperativeMatrix', float)),
  };
}

export const TYPE_CONSTRAINTS: Readonly<Record<string, TypeConstraint>> = /* @__PURE__ */ typeConstraints();

/** The type that a syntax need not give. */
export function fixedTypeOf(sort: string): Type | undefined {
  return sort === 'bool' ? I1 : sort === 'int32' ? I32 : undefined;
}

/** The one kind of type that a field takes, which MLIR already checks as it parses. */
export function builtinKindOf(field: Field | undefined): 'integer' | 'vector' | undefined {
  if (field?.quantifier !== '') return undefined;
  if (/^(bool|int|int32)$/.test(field.sort)) return 'integer';
  return /vector|x\d|ballot/i.test(field.sort) ? 'vector' : undefined;
}

function isI32(attribute: Attribute): boolean {
  return attribute.kind === 'number' && attribute.type.key === 'i32';
}

function arrayOf(description: string, accepts: (element: Attribute) => boolean): Constraint<Attribute> {
  return [description, (attribute) => attribute.kind === 'array' && elementsOf(attribute).every(accepts)];
}

function typeOfKind(description: string, kind: Type['kind']): Constraint<Attribute> {
  return [`type attribute of ${description}`, (attribute) => attribute.kind === 'type' && attribute.type.kind === kind];
}

const ATTRIBUTE_CONSTRAINTS: Readonly<Record<string, Constraint<Attribute>>> = {
  Any: ['any attribute', () => true],
  Bool: ['bool attribute', (attribute) => attribute.kind === 'number' && isBool(attribute.type)],
  CoopType: typeOfKind('any SPIR-V cooperative matrix type', 'cooperativeMatrix'),
  Dictionaries: arrayOf('Array of dictionary attributes', (element) => element.kind === 'dictionary'),
  FunctionType: typeOfKind('function type', 'function'),
  I32: ['32-bit signless integer attribute', isI32],
  I32s: arrayOf('32-bit integer array attribute', isI32),
  Integers: [
    'integer elements attribute',
    (attribute) => attribute.kind === 'dense' && scalarOf(attribute.type).kind === 'integer',
  ],
  Linkage: [
    'linkage attributes',
    (attribute) => attribute.kind === 'record' && attribute.mnemonic === 'linkage_attributes',
  ],
  String: ['string attribute', (attribute) => attribute.kind === 'string'],
  Symbol: ['flat symbol reference attribute', (attribute) => attribute.kind === 'symbol' && !attribute.nested],
  Symbols: arrayOf('symbol ref array attribute', (element) => element.kind === 'symbol'),
  Type: ['any type attribute', (attribute) => attribute.kind === 'type'],
  Typed: ['TypedAttr instance', (attribute) => typeOfValue(attribute) !== undefined || attribute.kind === 'string'],
  Vce: ['version-capability-extension attribute', (attribute) => attribute.kind === 'vce'],
};

export function attributeConstraint(sort: string): Constraint<Attribute> {
  const enumeration = enumerationTitled(sort);
  if (!enumeration) return ATTRIBUTE_CONSTRAINTS[sort];
  return [`valid SPIR-V ${sort}`, (attribute) => attribute.kind === 'enum' && attribute.enumeration === enumeration];
}
