// The `VCFloatControl` attribute of Intel's vector compute: rounding, denormals and the operation mode in one number.
import type { IrFunction } from '../../ir/module.ts';
import { FPDenormMode, FPOperationMode, FPRoundingMode } from '../../spirv/enums.generated.ts';

export interface FloatControl {
  readonly width: number;
  readonly rounding: FPRoundingMode;
  readonly denormals: FPDenormMode;
  readonly operation: FPOperationMode;
}

const ROUNDINGS = [FPRoundingMode.RTE, FPRoundingMode.RTP, FPRoundingMode.RTN, FPRoundingMode.RTZ];

/** Each width, with the bit that keeps its denormals. */
const DENORMAL_BITS = [
  [64, 0x40],
  [32, 0x80],
  [16, 0x400],
];

export function floatControlsOf({ attributes }: IrFunction): FloatControl[] {
  if (!attributes.has('VCFloatControl')) return [];
  const control = Number(attributes.get('VCFloatControl'));
  return DENORMAL_BITS.map(([width, bit]) => ({
    width,
    rounding: ROUNDINGS[(control >> 4) & 3],
    denormals: control & bit ? FPDenormMode.Preserve : FPDenormMode.FlushToZero,
    operation: control & 1 ? FPOperationMode.ALT : FPOperationMode.IEEE,
  }));
}
