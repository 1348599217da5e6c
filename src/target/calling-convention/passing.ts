// What goes into the classifier, and what comes out.
import type { CType } from './c-types.ts';

export interface Signature {
  readonly result: CType;
  readonly parameters: readonly CType[];
  readonly kernel?: boolean;
}

export interface Convention {
  /** Whose rules apply. The default is `clang`. */
  readonly rules?: 'clang' | 'clangir';
  /** The default is `opencl` without device offload, and `other` with it. It decides how a wide `_BitInt` goes. */
  readonly language?: 'opencl' | 'other';
  /** Device code of HIP, CUDA or SYCL. */
  readonly deviceOffload?: boolean;
  readonly triple?: string;
  /** Unless given: 0 without a triple; with one, 4 for offload and for Intel's and AMD's triples, else 0. */
  readonly defaultAddressSpace?: number;
}

export type Passing =
  | { readonly kind: 'direct' | 'ignore' }
  /** Direct, as another type. */
  | { readonly kind: 'coerced'; readonly type: CType }
  | { readonly kind: 'extend'; readonly signed: boolean }
  | {
      readonly kind: 'indirect';
      /** Absent where the caller's own object is passed. */
      readonly attribute?: 'byval' | 'byref' | 'sret';
      /** In bytes. */
      readonly align: number;
      readonly addressSpace: number;
    };

export interface Classification {
  readonly result: Passing;
  readonly parameters: readonly Passing[];
}
