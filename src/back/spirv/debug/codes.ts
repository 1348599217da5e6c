// The numbers of SPIR-V's two debug instruction sets, each beside what it is in DWARF.
import { DWARF } from '../../../front/llvm/debug/words.ts';
import { SourceLanguage, StorageClass } from '../../../spirv/enums.generated.ts';

export const OPENCL_SET = 'OpenCL.DebugInfo.100';
export const NON_SEMANTIC_SET = 'NonSemantic.Shader.DebugInfo.100';

/** The Khronos translator's way to keep what the OpenCL set has no operand for. */
export const PRODUCER_PREFIX = 'Debug info producer: ';

export enum DebugOp {
  None = 0,
  CompilationUnit = 1,
  TypeBasic = 2,
  TypePointer = 3,
  TypeQualifier = 4,
  TypeArray = 5,
  TypeVector = 6,
  Typedef = 7,
  TypeFunction = 8,
  TypeEnum = 9,
  TypeComposite = 10,
  TypeMember = 11,
  TypeInheritance = 12,
  TypeTemplate = 14,
  TypeTemplateParameter = 15,
  GlobalVariable = 18,
  FunctionDeclaration = 19,
  Function = 20,
  LexicalBlock = 21,
  LexicalBlockDiscriminator = 22,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  LocalVariable = 26,
  Declare = 28,
  Value = 29,
  Operation = 30,
  Expression = 31,
  Source = 35,
  FunctionDefinition = 101,
  SourceContinued = 102,
  Line = 103,
  NoLine = 104,
  EntryPoint = 107,
}

export enum DebugFlag {
  Local = 4,
  Definition = 8,
  ForwardDeclaration = 16,
  LValueReference = 2048,
  RValueReference = 4096,
  Optimized = 8192,
}

/** The two lowest are swapped, so that "public", which has both, stays. */
const FLAGS: readonly (readonly [llvm: number, spirv: number])[] = [
  [DWARF.DIFlagProtected, 1],
  [DWARF.DIFlagPrivate, 2],
  [DWARF.DIFlagFwdDecl, DebugFlag.ForwardDeclaration],
  [DWARF.DIFlagArtificial, 32],
  [DWARF.DIFlagExplicit, 64],
  [DWARF.DIFlagPrototyped, 128],
  [DWARF.DIFlagObjectPointer, 256],
  [DWARF.DIFlagStaticMember, 512],
  [DWARF.DIFlagLValueReference, DebugFlag.LValueReference],
  [DWARF.DIFlagRValueReference, DebugFlag.RValueReference],
  [DWARF.DIFlagEnumClass, 16384],
  [DWARF.DIFlagTypePassByValue, 32768],
  [DWARF.DIFlagTypePassByReference, 65536],
];

export function spirvFlags(flags = 0): number {
  return FLAGS.reduce((all, [llvm, spirv]) => (flags & llvm ? all | spirv : all), 0);
}

export function llvmFlags(flags: number): number {
  return FLAGS.reduce((all, [llvm, spirv]) => (flags & spirv ? all | llvm : all), 0);
}

/** These three are by SPIR-V's number. */
export const ENCODINGS: readonly number[] = [
  0,
  DWARF.DW_ATE_address,
  DWARF.DW_ATE_boolean,
  DWARF.DW_ATE_float,
  DWARF.DW_ATE_signed,
  DWARF.DW_ATE_signed_char,
  DWARF.DW_ATE_unsigned,
  DWARF.DW_ATE_unsigned_char,
];
export const COMPOSITE_TAGS: readonly number[] = [
  DWARF.DW_TAG_class_type,
  DWARF.DW_TAG_structure_type,
  DWARF.DW_TAG_union_type,
];
export const QUALIFIER_TAGS: readonly number[] = [
  DWARF.DW_TAG_const_type,
  DWARF.DW_TAG_volatile_type,
  DWARF.DW_TAG_restrict_type,
  DWARF.DW_TAG_atomic_type,
];

/** By SPIR's address space. */
export const POINTER_STORAGE: readonly StorageClass[] = [
  StorageClass.Function,
  StorageClass.CrossWorkgroup,
  StorageClass.UniformConstant,
  StorageClass.Workgroup,
  StorageClass.Generic,
];

const CPP = [
  DWARF.DW_LANG_C_plus_plus_14,
  DWARF.DW_LANG_C_plus_plus,
  DWARF.DW_LANG_C_plus_plus_03,
  DWARF.DW_LANG_C_plus_plus_11,
  DWARF.DW_LANG_C_plus_plus_17,
  DWARF.DW_LANG_C_plus_plus_20,
  DWARF.DW_LANG_HIP,
];

/** The first in each list is what the language is lifted as. */
export const LANGUAGES: readonly (readonly [SourceLanguage, dwarf: readonly number[]])[] = [
  [
    SourceLanguage.OpenCL_C,
    [DWARF.DW_LANG_OpenCL, DWARF.DW_LANG_C89, DWARF.DW_LANG_C, DWARF.DW_LANG_C99, DWARF.DW_LANG_C11],
  ],
  [SourceLanguage.CPP_for_OpenCL, CPP],
  [SourceLanguage.OpenCL_CPP, CPP],
  [SourceLanguage.HLSL, [DWARF.DW_LANG_HLSL]],
];
