// What VkPhysicalDeviceFloatControlsProperties allows, as capabilities and as the features of a device description.
import { FEATURES, FLOAT_WIDTHS } from '../../target/features.ts';

/** Each has a flag for 16, 32 and 64 bits. With it is the member that says how far the widths may differ. */
const MODES: readonly (readonly [string, number?])[] = [
  ['SignedZeroInfNanPreserve'],
  ['DenormPreserve', 0],
  ['DenormFlushToZero', 0],
  ['RoundingModeRTE', 1],
  ['RoundingModeRTZ', 1],
];
const FIRST_FLAG = 2;

/** By VkShaderFloatControlsIndependence: the widths that share one setting. */
const TIED: readonly (readonly number[])[] = [[16, 64], [], FLOAT_WIDTHS];

function widthsWith(members: Uint32Array, row: number): number[] {
  return FLOAT_WIDTHS.filter((_, column) => members[FIRST_FLAG + 3 * row + column]);
}

export function floatCapabilitiesOf(members: Uint32Array): string[] {
  return MODES.filter((_, row) => widthsWith(members, row).length > 0).map(([mode]) => mode);
}

/** `present` are the widths that the device has floats of. */
export function floatFeaturesOf(members: Uint32Array, present: readonly number[]): string[] {
  return MODES.flatMap(([mode, independence], row) => {
    const widths = widthsWith(members, row);
    const tied = independence === undefined ? [] : (TIED[members[independence]] ?? FLOAT_WIDTHS);
    const hasAllTied = tied.every((width) => widths.includes(width) || !present.includes(width));
    return widths.filter((width) => hasAllTied || !tied.includes(width)).map((width) => `shader${mode}Float${width}`);
  }).filter((name) => FEATURES.includes(name));
}
