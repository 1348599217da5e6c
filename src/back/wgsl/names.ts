// Identifiers: as near to the source's names as WGSL allows, and never one that hides another.

const KEYWORDS = `alias break case const const_assert continue continuing default diagnostic discard else enable false fn
for if let loop override requires return struct switch true var while`;

const RESERVED_WORDS = `NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
binding_array cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept
const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum
explicit export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp
impl implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef typeid
typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield`;

/** What Volute's WGSL names of the predeclared types, enumerants and functions. */
const PREDECLARED = `bool f16 f32 i32 u32 f64 i64 u64 array atomic ptr sampler function private workgroup uniform storage
read write read_write abs all any bitcast ceil clamp cos cross degrees distance dot exp exp2 extractBits faceForward floor
fma fract insertBits inverseSqrt length log log2 max min mix normalize pow radians reflect refract round select sign sin
smoothstep sqrt step tan trunc countOneBits reverseBits firstLeadingBit firstTrailingBit quantizeToF16`;

const PREDECLARED_FAMILIES =
  /^(vec[234][fhiu]?$|(atomic|subgroup|texture|storage|workgroup)[A-Z]|texture_|(un)?pack\d|(r|rg|rgba|bgra)\d+\D)/;

const UNAVAILABLE = new Set(`${KEYWORDS} ${RESERVED_WORDS} ${PREDECLARED}`.split(/\s/));

/** LLVM's optimizer adds `.0`, `.i` and the like to the name that the source gave. */
export function identifierFor(name: string, fallback: string): string {
  const stem = name.match(/^\.*([^.]*)/)?.[1] ?? '';
  const word = stem.replace(/\P{XID_Continue}/gu, '_').replace(/^_{2,}/, '_');
  if (/^_?$/.test(word)) return fallback;
  if (!/^[_\p{XID_Start}]/u.test(word) || PREDECLARED_FAMILIES.test(word)) return `_${word}`;
  return UNAVAILABLE.has(word) ? `${word}_` : word;
}

export class Names {
  private readonly taken = new Set<string>();
  private readonly nextNumbers = new Map<string, number>();

  has(name: string): boolean {
    return this.taken.has(name);
  }

  /** A name that neither this scope nor the `other` has. */
  add(identifier: string, other?: Names): string {
    let name = identifier;
    let number = this.nextNumbers.get(identifier) ?? 1;
    while (this.has(name) || other?.has(name)) name = `${identifier}_${number++}`;
    this.nextNumbers.set(identifier, number);
    this.taken.add(name);
    return name;
  }
}
