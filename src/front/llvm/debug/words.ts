// The words that IR text has for the numbers in debug nodes.
import { SubprogramFlag } from '../../../ir/debug-entries.ts';
import { DwarfOp, OPERATION_KINDS } from '../../../ir/debug-expression.ts';
import { DEBUG_WORDS } from '../debug-structs.ts';

export const DWARF = {
  ...DEBUG_WORDS,
  DW_TAG_ptr_to_member_type: 0x1f,
  DW_TAG_base_type: 0x24,
  DW_TAG_template_value_parameter: 0x30,
  DW_TAG_variable: 0x34,
  DW_TAG_unspecified_type: 0x3b,
  DW_TAG_rvalue_reference_type: 0x42,
  DW_TAG_GNU_template_template_param: 0x4106,
  DW_TAG_GNU_template_parameter_pack: 0x4107,
  DW_ATE_address: 1,
  DW_ATE_unsigned: 7,
  DW_ATE_unsigned_char: 8,
  DW_ATE_UTF: 0x10,
  DW_LANG_C89: 0x1,
  DW_LANG_C: 0x2,
  DW_LANG_C_plus_plus: 0x4,
  DW_LANG_C99: 0xc,
  DW_LANG_OpenCL: 0x15,
  DW_LANG_C_plus_plus_03: 0x19,
  DW_LANG_C_plus_plus_11: 0x1a,
  DW_LANG_C11: 0x1d,
  DW_LANG_C_plus_plus_14: 0x21,
  DW_LANG_C_plus_plus_17: 0x2a,
  DW_LANG_C_plus_plus_20: 0x2b,
  DW_LANG_HIP: 0x30,
  DW_LANG_HLSL: 0x36,
  DIFlagPrivate: 1,
  DIFlagProtected: 2,
  DIFlagPublic: 3,
  DIFlagFwdDecl: 1 << 2,
  DIFlagArtificial: 1 << 6,
  DIFlagExplicit: 1 << 7,
  DIFlagPrototyped: 1 << 8,
  DIFlagObjectPointer: 1 << 10,
  DIFlagLValueReference: 1 << 13,
  DIFlagRValueReference: 1 << 14,
  DIFlagTypePassByValue: 1 << 22,
  DIFlagTypePassByReference: 1 << 23,
  DIFlagEnumClass: 1 << 24,
  DISPFlagLocalToUnit: SubprogramFlag.Local,
  DISPFlagDefinition: SubprogramFlag.Definition,
  DISPFlagOptimized: SubprogramFlag.Optimized,
  CSK_MD5: 1,
  CSK_SHA1: 2,
  CSK_SHA256: 3,
  FullDebug: 1,
  true: 1,
} as const;

const NUMBERS: ReadonlyMap<string, number> = new Map([
  ...Object.entries(DWARF),
  ...OPERATION_KINDS.map(({ name, code }): [string, number] => [`DW_OP_${name}`, code]),
]);

/** 0 for a word that means nothing to SPIR-V. */
export function numberOfWord(word: string): number {
  const literal = /^DW_OP_lit(\d+)$/.exec(word);
  return literal ? DwarfOp.FirstLiteral + Number(literal[1]) : (NUMBERS.get(word) ?? 0);
}

const WORDS_BY_PREFIX = new Map<string, ReadonlyMap<number, string>>();

export function wordOfNumber(prefix: string, number: number): string | undefined {
  const words =
    WORDS_BY_PREFIX.get(prefix) ??
    new Map([...NUMBERS].filter(([word]) => word.startsWith(prefix)).map(([word, each]) => [each, word]));
  WORDS_BY_PREFIX.set(prefix, words);
  return words.get(number);
}
