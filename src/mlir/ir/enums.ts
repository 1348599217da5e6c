// The dialect's enumerations: the grammar's values under the names that MLIR gives them.
import { OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, type GrammarEntry } from '../../spirv/grammar.ts';

/** Names by the grammar's name, where MLIR differs in more than keeping INTEL for ALTERA. */
const RENAMED: Readonly<Record<string, string>> = {
  '1D': 'Dim1D',
  '2D': 'Dim2D',
  '3D': 'Dim3D',
  Relaxed: 'None',
  BlockingPipesALTERA: 'BlockingPipesALTERA',
  AllowContract: 'AllowContractFastINTEL',
  AllowReassoc: 'AllowReassocINTEL',
  OptNoneEXT: 'OptNoneINTEL',
  UniformAndStorageBuffer16BitAccess: 'StorageUniform16',
  BFloat16ConversionINTEL: 'Bfloat16ConversionINTEL',
  LongCompositesINTEL: 'LongConstantCompositeINTEL',
  StorageTensorArrayDynamicIndexingARM: 'StorageTensorArrayDynamicIndexingEXT',
  StorageTensorArrayNonUniformIndexingARM: 'StorageTensorArrayNonUniformIndexingEXT',
};

/** These still have their first vendor's suffix. */
const FIRST_FROM_NV = /Partitioned|DerivativeGroup/;

function dialectName({ name }: GrammarEntry): string {
  if (FIRST_FROM_NV.test(name)) return name.replace(/(EXT|KHR)$/, 'NV');
  return RENAMED[name] ?? name.replace(/ALTERA$/, 'INTEL');
}

const PASSED_BY_ID: readonly unknown[] = [
  OperandKind.Scope,
  OperandKind.MemorySemantics,
  OperandKind.CooperativeMatrixLayout,
];

export class Enumeration {
  /** As diagnostics give it. */
  readonly title: string;
  /** As in `#spirv.MNEMONIC<…>`. */
  readonly mnemonic: string;
  readonly kind: OperandKind | undefined;
  private readonly ownNames: string | undefined;
  private values: Map<string, number> | undefined;

  /** `ownNames` lists the names of the values from 0, or of a mask's 0 and its bits. */
  constructor(title: string, mnemonic: string, kind: OperandKind | undefined, ownNames?: string) {
    this.title = title;
    this.mnemonic = mnemonic;
    this.kind = kind;
    this.ownNames = ownNames;
    this.values = undefined;
  }

  get isMask(): boolean {
    return this.kind !== undefined && enumerants(this.kind).isMask;
  }

  /** Whether SPIR-V takes the value as the id of a constant. */
  get isPassedById(): boolean {
    return PASSED_BY_ID.includes(this.kind);
  }

  names(): string[] {
    return [...this.table().keys()];
  }

  /** Of a name, or of a mask's names joined by bars. */
  parse(text: string): number | undefined {
    let value = 0;
    for (const name of this.isMask ? text.split('|') : [text]) {
      const part = this.table().get(name.trim());
      if (part === undefined) return undefined;
      value |= part;
    }
    return value >>> 0;
  }

  /** Nothing for a value that has no name. */
  nameOf(value: number): string | undefined {
    if (this.ownNames === undefined) return this.entriesOf(value)?.map(dialectName).join('|');
    const names = this.names();
    if (!this.isMask || value === 0) return names[value];
    if (value >= 2 ** (names.length - 1)) return undefined;
    return names.filter((_, index) => index > 0 && value & (1 << (index - 1))).join('|');
  }

  /** The grammar's entries for a value: one, or one for each bit of a mask. */
  entriesOf(value: number): readonly GrammarEntry[] | undefined {
    return this.kind === undefined ? [] : enumerants(this.kind).entriesOf(value);
  }

  private table(): Map<string, number> {
    const fromGrammar = (): [string, number][] =>
      (this.kind === undefined ? [] : enumerants(this.kind).all()).map((entry) => [dialectName(entry), entry.value]);
    const own = (name: string, index: number): [string, number] => [name, this.isMask ? (1 << index) >> 1 : index];
    this.values ??= new Map(this.ownNames?.split(' ').map(own) ?? fromGrammar());
    return this.values;
  }
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase();
}

type EnumerationRow = readonly [kind: OperandKind | undefined, mnemonic?: string, ownNames?: string];

function enumerations<Title extends string>(rows: Record<Title, EnumerationRow>): Record<Title, Enumeration> {
  const entries = Object.entries<EnumerationRow>(rows).map(([title, [kind, mnemonic, ownNames]]) => [
    title,
    new Enumeration(title, mnemonic ?? snakeCase(title), kind, ownNames),
  ]);
  return Object.fromEntries(entries);
}

export const ENUMS = /* @__PURE__ */ enumerations({
  AccessQualifier: [OperandKind.AccessQualifier],
  AddressingModel: [OperandKind.AddressingModel],
  BuiltIn: [OperandKind.BuiltIn],
  Capability: [OperandKind.Capability],
  CooperativeMatrixLayoutKHR: [OperandKind.CooperativeMatrixLayout, 'coop_matrix_layout_khr', 'RowMajor ColumnMajor'],
  CooperativeMatrixOperandsKHR: [
    OperandKind.CooperativeMatrixOperands,
    undefined,
    'None ASigned BSigned CSigned ResultSigned AccSat',
  ],
  CooperativeMatrixUseKHR: [OperandKind.CooperativeMatrixUse, 'coop_matrix_use_khr', 'MatrixA MatrixB MatrixAcc'],
  Decoration: [OperandKind.Decoration],
  Dim: [OperandKind.Dim],
  ExecutionMode: [OperandKind.ExecutionMode],
  ExecutionModel: [OperandKind.ExecutionModel],
  FPFastMathMode: [OperandKind.FPFastMathMode, 'fastmath_mode'],
  FPRoundingMode: [OperandKind.FPRoundingMode],
  FunctionControl: [OperandKind.FunctionControl],
  GroupOperation: [OperandKind.GroupOperation],
  ImageArrayedInfo: [undefined, undefined, 'NonArrayed Arrayed'],
  ImageDepthInfo: [undefined, undefined, 'NoDepth IsDepth DepthUnknown'],
  ImageFormat: [OperandKind.ImageFormat],
  ImageOperands: [OperandKind.ImageOperands],
  ImageSamplerUseInfo: [undefined, undefined, 'SamplerUnknown NeedSampler NoSampler'],
  ImageSamplingInfo: [undefined, undefined, 'SingleSampled MultiSampled'],
  LinkageType: [OperandKind.LinkageType],
  LoadCacheControl: [OperandKind.LoadCacheControl, undefined, 'Uncached Cached Streaming InvalidateAfterR ConstCached'],
  LoopControl: [OperandKind.LoopControl],
  MemoryAccess: [OperandKind.MemoryAccess],
  MemoryModel: [OperandKind.MemoryModel],
  MemorySemantics: [OperandKind.MemorySemantics],
  PackedVectorFormat: [OperandKind.PackedVectorFormat],
  Scope: [OperandKind.Scope],
  SelectionControl: [OperandKind.SelectionControl],
  StorageClass: [OperandKind.StorageClass],
  StoreCacheControl: [OperandKind.StoreCacheControl, undefined, 'Uncached WriteThrough WriteBack Streaming'],
});

export function enumerationTitled(title: string): Enumeration | undefined {
  return Object.hasOwn(ENUMS, title) ? ENUMS[title as keyof typeof ENUMS] : undefined;
}

/** Only remembers what the grammar says, so it holds no state of a compilation. */
const DECORATIONS = /* @__PURE__ */ new Map<string, number | undefined>();

/** The decoration that an attribute's name stands for: its own name, or that in snake case. */
export function decorationNamed(attributeName: string): number | undefined {
  if (DECORATIONS.size === 0) {
    for (const name of ENUMS.Decoration.names()) DECORATIONS.set(snakeCase(name), ENUMS.Decoration.parse(name));
  }
  return DECORATIONS.get(attributeName) ?? ENUMS.Decoration.parse(attributeName);
}

export function enumerationOfKind(kind: OperandKind): Enumeration | undefined {
  return Object.values(ENUMS).find((enumeration) => enumeration.kind === kind);
}
