// Images, samplers, events, pipes and queues: between `target("spirv.…")` types and the names that they go by.
import type { TargetType, Type, TypeTable } from '../../ir/type.ts';
import { AccessQualifier, Dim, SamplerFilterMode } from '../../spirv/enums.generated.ts';

export const IMAGE = 'spirv.Image';
export const SAMPLED_IMAGE = 'spirv.SampledImage';
export const SAMPLER = 'spirv.Sampler';
export const EVENT = 'spirv.Event';
export const DEVICE_EVENT = 'spirv.DeviceEvent';
export const QUEUE = 'spirv.Queue';
export const PIPE = 'spirv.Pipe';
export const RESERVE_ID = 'spirv.ReserveId';

/** The type, its name in OpenCL C without `_t`, and its mangled name without `ocl_`. */
const SIMPLE_TYPES = [
  [SAMPLER, 'sampler', 'sampler'],
  [EVENT, 'event', 'event'],
  [DEVICE_EVENT, 'clk_event', 'clkevent'],
  [QUEUE, 'queue', 'queue'],
  [RESERVE_ID, 'reserve_id', 'reserveid'],
] as const;

/** By AccessQualifier. */
export const ACCESS_NAMES: readonly string[] = ['read_only', 'write_only', 'read_write'];
const ACCESS_SUFFIXES: readonly string[] = ['ro', 'wo', 'rw'];
const IMAGE_NAME = /^image([123])d(_?buffer)?(_?array)?(_?msaa)?(_?depth)?(?:_(ro|wo|rw))?$/;
const ACCESS_LITERAL = 6;

export interface ImageShape {
  readonly dim: Dim;
  readonly isDepth: boolean;
  readonly isArrayed: boolean;
  readonly isMultisampled: boolean;
  readonly access: AccessQualifier;
  /** How many of width, height and depth it has. */
  readonly dimensions: number;
}

export function isOpaque(type: Type, name: string): boolean {
  return type.kind === 'target' && type.name === name;
}

/** For an image or a sampled image. */
export function imageShapeOf(type: Type): ImageShape | undefined {
  if (type.kind !== 'target' || !/^spirv\.(Sampled|Signed)?Image$/.test(type.name)) return undefined;
  const [dim, depth, arrayed, multisampled] = type.literals;
  return {
    dim,
    isDepth: depth === 1,
    isArrayed: arrayed === 1,
    isMultisampled: multisampled === 1,
    access: type.literals[ACCESS_LITERAL] ?? AccessQualifier.ReadOnly,
    dimensions: dim === Dim.Dim1D || dim === Dim.Buffer ? 1 : dim === Dim.Dim3D ? 3 : 2,
  };
}

/** An image or pipe with another access; any other type as it is. */
export function withAccess(type: TargetType, access: AccessQualifier, types: TypeTable): TargetType {
  if (type.name === PIPE) return types.target(PIPE, [], [access]);
  if (type.name !== IMAGE || type.literals[ACCESS_LITERAL] === access) return type;
  return types.target(IMAGE, type.types, [...type.literals.slice(0, ACCESS_LITERAL), access]);
}

function openClType(name: string, types: TypeTable): TargetType | undefined {
  const simple = SIMPLE_TYPES.find((row) => row.includes(name as never));
  if (simple) return types.target(simple[0]);
  if (/^pipe(_ro|_wo)?$/.test(name)) return types.target(PIPE, [], [Number(name === 'pipe_wo')]);
  const image = IMAGE_NAME.exec(name);
  if (!image) return undefined;
  const [, dimensions, buffer, array, msaa, depth, access = 'ro'] = image;
  const dim = buffer ? Dim.Buffer : Number(dimensions) - 1;
  const flags = [depth, array, msaa].map((flag) => (flag ? 1 : 0));
  return types.target(IMAGE, [types.void], [dim, ...flags, 0, 0, ACCESS_SUFFIXES.indexOf(access)]);
}

const COMPONENT_BITS: Readonly<Record<string, number>> = { char: 8, short: 16, int: 32, long: 64 };

/** A scalar type of OpenCL C, or `void`. */
function componentType(name: string, types: TypeTable): Type {
  if (name === 'half' || name === 'float' || name === 'double') return types.float(name);
  const integer = /^u?(char|short|int|long)$/.exec(name);
  return integer ? types.int(COMPONENT_BITS[integer[1]]) : types.void;
}

/** `Image`, then parameters such as `void_1_0_0_0_0_0_0` or `image2d_ro`. */
function spirvType(name: string, parameters: string, types: TypeTable): TargetType | undefined {
  const image = openClType(parameters, types);
  if (image) return types.target(`spirv.${name}`, image.types, image.literals);
  const parts = parameters ? parameters.split('_') : [];
  if (name.endsWith('Image') && parts.length < 7) return undefined;
  const components = parts.filter((part) => !/^\d+$/.test(part)).map((part) => componentType(part, types));
  return types.target(`spirv.${name}`, components, parts.filter((part) => /^\d+$/.test(part)).map(Number));
}

/**
 * Takes a name from metadata (`image2d_t`), from a mangled name (`ocl_image2d_ro`, `__spirv_Pipe__0`) or of a
 * typed pointer's struct (`opencl.image2d_ro_t`, `spirv.Pipe._0`).
 */
export function opaqueTypeNamed(name: string, types: TypeTable): TargetType | undefined {
  const spirv = /^(?:__spirv_|spirv\.)([A-Z][A-Za-z]*)(?:[._]_?(\w+))?(?:\.\d+)?$/.exec(name);
  if (spirv) return spirvType(spirv[1], spirv[2] ?? '', types);
  const openCl = /^(?:ocl_(\w+)|(?:opencl\.)?(\w+)_t(?:\.\d+)?)$/.exec(name);
  return openCl ? openClType(openCl[1] ?? openCl[2], types) : undefined;
}

export interface OpenClTypeNames {
  /** As in `kernel_arg_type`. */
  readonly source: string;
  readonly mangled: string;
}

/** Undefined for a type that OpenCL C does not have. */
export function openClNamesOf(type: TargetType): OpenClTypeNames | undefined {
  const simple = SIMPLE_TYPES.find(([name]) => name === type.name);
  if (simple) return { source: `${simple[1]}_t`, mangled: `ocl_${simple[2]}` };
  if (type.name === PIPE) return { source: 'pipe', mangled: 'ocl_pipe' };
  const shape = type.name === IMAGE ? imageShapeOf(type) : undefined;
  if (!shape) return undefined;
  const parts = [
    `image${shape.dimensions}d`,
    shape.dim === Dim.Buffer && 'buffer',
    shape.isArrayed && 'array',
    shape.isMultisampled && 'msaa',
    shape.isDepth && 'depth',
  ];
  const name = parts.filter((part) => part).join('_');
  return { source: `${name}_t`, mangled: `ocl_${name}_${ACCESS_SUFFIXES[shape.access]}` };
}

const NORMALIZED_BIT = 0x1;
const ADDRESSING_BITS = 0xe;
const NEAREST_BIT = 0x10;
const LINEAR_BIT = 0x20;

/** The literals of OpConstantSampler, from the `CLK_…` flags of OpenCL C. */
export function samplerLiterals(flags: number): [addressing: number, normalized: number, filter: number] {
  const filter = flags & LINEAR_BIT ? SamplerFilterMode.Linear : SamplerFilterMode.Nearest;
  return [(flags & ADDRESSING_BITS) >> 1, flags & NORMALIZED_BIT, filter];
}

export function samplerFlags(addressing: number, normalized: number, filter: SamplerFilterMode): number {
  return (
    (addressing << 1) | (normalized & NORMALIZED_BIT) | (filter === SamplerFilterMode.Linear ? LINEAR_BIT : NEAREST_BIT)
  );
}
