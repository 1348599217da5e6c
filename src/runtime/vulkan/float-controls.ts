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

export function floatControlsOf(members: Uint32Array): { capabilities: string[]; features: string[] } {
  const supported = MODES.map(([mode, independence], row) => {
    const widths: number[] = FLOAT_WIDTHS.filter((_, column) => members[FIRST_FLAG + 3 * row + column]);
    const tied = independence === undefined ? [] : (TIED[members[independence]] ?? FLOAT_WIDTHS);
    const hasAllTied = tied.every((width) => widths.includes(width));
    const usable = widths.filter((width) => hasAllTied || !tied.includes(width));
    return { mode, widths, features: usable.map((width) => `shader${mode}Float${width}`) };
  });
  return {
    capabilities: supported.filter(({ widths }) => widths.length > 0).map(({ mode }) => mode),
    features: supported.flatMap(({ features }) => features).filter((name) => FEATURES.includes(name)),
  };
}
