import { Capability } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';

/** What a back end can take. */
export interface LegalityRules {
  /** Ascending, and besides `i1`. */
  readonly integerWidths: readonly number[];
  /** Whether every other width is legal too. */
  readonly anyIntegerWidth: boolean;
  /** Whether `i4` is. */
  readonly nibbles?: boolean;
  readonly wideMultiply: boolean;
  /** Descending. */
  readonly vectorLengths: readonly number[];
  readonly half: boolean;
  /** If not, a double is held in an integer, and an earlier pass must have replaced its arithmetic. */
  readonly double: boolean;
  /** The type and its conversions; SPIR-V has no arithmetic on it. */
  readonly bfloat: boolean;
  /**
   * Whether the types of variables and of `getelementptr` become SPIR-V types. Otherwise the back end reads only
   * their layout, and loads and stores nothing but scalars and vectors.
   */
  readonly typedMemory: boolean;
}

export function legalityRules(environment: TargetEnvironment): LegalityRules {
  const allows = (capability: Capability): boolean => environment.allowsCapability(capability);
  const isShader = !environment.runsKernels;
  const optionalWidths: Record<number, Capability> = { 8: Capability.Int8, 16: Capability.Int16, 64: Capability.Int64 };
  return {
    integerWidths: [8, 16, 32, 64].filter((bits) => bits === 32 || allows(optionalWidths[bits])),
    anyIntegerWidth: !isShader && allows(Capability.ArbitraryPrecisionIntegersINTEL),
    nibbles: !isShader && allows(Capability.Int4TypeINTEL),
    wideMultiply: environment.hasWideMultiply,
    vectorLengths: !isShader && allows(Capability.Vector16) ? [16, 8, 4, 3, 2] : [4, 3, 2],
    // The bits of a half are an i16, which typed memory has no way around.
    half: allows(Capability.Float16) && (isShader || allows(Capability.Int16)),
    double: !isShader || (allows(Capability.Float64) && allows(Capability.Int64)),
    bfloat: !isShader && allows(Capability.BFloat16TypeKHR),
    typedMemory: !isShader,
  };
}

/** For a shader before its pointers are lowered: they decide which accesses and which wide arithmetic are left. */
export function withEveryInteger(rules: LegalityRules): LegalityRules {
  return { ...rules, integerWidths: [8, 16, 32, 64] };
}
