// What a device can do beyond what SPIR-V's capabilities say. The names are part of the stored device description.

/** Vulkan's own names, less the width that ends them: 16, 32 or 64. */
export type WidthFeature =
  'shaderSignedZeroInfNanPreserveFloat' | 'shaderDenormPreserveFloat' | 'shaderRoundingModeRTEFloat' | 'shaderFmaFloat';

export const FLOAT_WIDTHS = [16, 32, 64] as const;

function atWidths(feature: WidthFeature, widths: readonly number[] = FLOAT_WIDTHS): string[] {
  return widths.map((width) => `${feature}${width}`);
}

/** A capability stands for atomics on buffers, and these for the same on local memory. */
const LOCAL_ATOMICS = [
  'shaderSharedInt64Atomics',
  'shaderSharedFloat32AtomicAdd',
  'shaderSharedFloat64AtomicAdd',
  'shaderSharedFloat32AtomicMinMax',
  'shaderSharedFloat64AtomicMinMax',
];

/** The optional bits of OpenCL's atomic memory and fence capabilities. */
export const OPENCL_SYNCHRONIZATION = [
  'atomic_order_acq_rel',
  'atomic_order_seq_cst',
  'atomic_scope_device',
  'atomic_scope_all_devices',
  'fence_order_acq_rel',
  'fence_order_seq_cst',
  'fence_scope_work_item',
  'fence_scope_device',
  'fence_scope_all_devices',
];

export const OPENCL_1_2_FEATURES: readonly string[] = ['atomic_scope_device', 'fence_order_seq_cst'];

/** The capability stands for the sub-group's clock, and for rotating a whole sub-group. */
const FURTHER_FORMS = ['shaderDeviceClock', 'shaderSubgroupRotateClustered'];

const COMMON = [
  ...atWidths('shaderSignedZeroInfNanPreserveFloat'),
  ...LOCAL_ATOMICS,
  ...FURTHER_FORMS,
  ...OPENCL_SYNCHRONIZATION,
];

/** Many devices cannot keep subnormals, so a module for a preset does not ask for that. */
export const PRESET_FEATURES: readonly string[] = [
  ...COMMON,
  ...atWidths('shaderRoundingModeRTEFloat'),
  ...atWidths('shaderFmaFloat'),
];

/** For a description that lists none. There a capability of floats says only that the device has it for 32 bits. */
export const UNLISTED_FEATURES: readonly string[] = [
  ...COMMON,
  'shaderRoundingModeRTEFloat32',
  'shaderDenormPreserveFloat32',
  'shaderFmaFloat32',
];

/** Of the host as much as of the device: it binds `abi.samplers`. So no description of a device has it unasked. */
export const HOST_SAMPLERS = 'hostSamplers';

export const FEATURES: readonly string[] = [
  ...PRESET_FEATURES,
  ...atWidths('shaderDenormPreserveFloat'),
  HOST_SAMPLERS,
];
