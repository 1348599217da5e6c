// A device as a target. This is a stored format: see docs/targets.md.
import { type Capability, OperandKind } from '../spirv/enums.generated.ts';
import { enumerants } from '../spirv/grammar.ts';
import { parseVersion } from '../spirv/version.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import type { DeviceType, TargetOptions } from './environment.ts';
import { FEATURES, UNLISTED_FEATURES } from './features.ts';
import type { MatrixProperties, ResourceLimits } from './resource-limits.ts';

export interface DeviceDescription {
  readonly formatVersion: 1;
  readonly api: 'opencl' | 'vulkan' | 'webgpu';
  /** The highest, such as `1.5`. */
  readonly spirvVersion: string;
  /** By their names in the SPIR-V specification. */
  readonly capabilities: readonly string[];
  readonly extensions?: readonly string[];
  /** What capabilities cannot say, such as the widths that a float mode covers. */
  readonly features?: readonly string[];
  readonly name?: string;
  readonly vendor?: string;
  readonly deviceType?: DeviceType;
  readonly deviceId?: number;
  readonly limits?: Partial<ResourceLimits>;
}

interface Field {
  readonly expected: string;
  readonly required?: boolean;
  accepts(value: unknown): boolean;
}

const isText = (value: unknown): value is string => typeof value === 'string';
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function oneOf(...choices: unknown[]): Field {
  const expected = choices.map((choice) => JSON.stringify(choice)).join(' or ');
  return { expected, accepts: (value) => choices.includes(value) };
}

const TEXT: Field = { expected: 'a string', accepts: isText };
const COUNT: Field = { expected: 'a whole number', accepts: isCount };
const NAMES: Field = { expected: 'a list of names', accepts: (value) => Array.isArray(value) && value.every(isText) };

const DEVICE_FIELDS: Readonly<Record<keyof DeviceDescription, Field>> = {
  formatVersion: { ...oneOf(1), required: true },
  api: { ...oneOf('opencl', 'vulkan', 'webgpu'), required: true },
  spirvVersion: { ...TEXT, required: true },
  capabilities: { ...NAMES, required: true },
  extensions: NAMES,
  features: NAMES,
  name: TEXT,
  vendor: TEXT,
  deviceType: oneOf('cpu', 'discrete-gpu', 'integrated-gpu', 'other', 'unknown'),
  deviceId: COUNT,
  limits: { expected: 'an object', accepts: isRecord },
};

const LIMIT_FIELDS: Readonly<Record<keyof ResourceLimits, Field>> = {
  maxComputeSharedMemorySize: COUNT,
  maxComputeWorkgroupInvocations: COUNT,
  maxComputeWorkgroupSize: {
    expected: 'three whole numbers',
    accepts: (value) => Array.isArray(value) && value.length === 3 && value.every(isCount),
  },
  subgroupSize: COUNT,
  minSubgroupSize: COUNT,
  maxSubgroupSize: COUNT,
  cooperativeMatrixPropertiesKHR: { expected: 'a list', accepts: Array.isArray },
  maxPerStageDescriptorStorageBuffers: COUNT,
};

const SIZE: Field = { ...COUNT, required: true };
const NAME: Field = { ...TEXT, required: true };

const MATRIX_FIELDS: Readonly<Record<keyof MatrixProperties, Field>> = {
  mSize: SIZE,
  nSize: SIZE,
  kSize: SIZE,
  aType: NAME,
  bType: NAME,
  cType: NAME,
  resultType: NAME,
  accSat: { ...oneOf(true, false), required: true },
  scope: NAME,
};

/** An unknown field is refused, since a misspelt limit would otherwise go unchecked. */
function checkFields(record: unknown, fields: Readonly<Record<string, Field>>, file: string | undefined): void {
  if (!isRecord(record)) refuse('a device description must be an object', { file });
  for (const [key, { expected, required, accepts }] of Object.entries(fields)) {
    if (record[key] === undefined ? required : !accepts(record[key])) {
      refuse(`'${key}' in a device description must be ${expected}`, { file });
    }
  }
  const unknown = Object.keys(record).find((key) => !Object.hasOwn(fields, key));
  if (unknown === undefined) return;
  refuse(`a device description has no field '${unknown}'${suggestion(unknown, Object.keys(fields))}`, { file });
}

function capabilityNamed(name: string, file: string | undefined): Capability {
  const table = enumerants(OperandKind.Capability);
  const names = (): string[] => table.all().map((entry) => entry.name);
  return table.named(name)?.value ?? refuse(`unknown capability '${name}'${suggestion(name, names())}`, { file });
}

/** Checks the description, since it may come from a file or from JavaScript. */
export function deviceOptions(device: DeviceDescription, file?: string): TargetOptions {
  checkFields(device, DEVICE_FIELDS, file);
  checkFields(device.limits ?? {}, LIMIT_FIELDS, file);
  for (const shape of device.limits?.cooperativeMatrixPropertiesKHR ?? []) checkFields(shape, MATRIX_FIELDS, file);
  const version = parseVersion(device.spirvVersion) ?? refuse('\'spirvVersion\' must be from "1.0" to "1.6"', { file });
  const capabilities = device.capabilities.map((name) => capabilityNamed(name, file));
  const { features = UNLISTED_FEATURES } = device;
  const unknown = features.find((name) => !FEATURES.includes(name));
  if (unknown !== undefined) refuse(`unknown feature '${unknown}'${suggestion(unknown, FEATURES)}`, { file });
  return { ...device, version, capabilities, features };
}

export function parseDeviceDescription(json: Uint8Array, file: string): DeviceDescription {
  let device: DeviceDescription;
  try {
    device = JSON.parse(new TextDecoder().decode(json));
  } catch (error) {
    return refuse(`the device description is not JSON: ${(error as Error).message}`, { file });
  }
  deviceOptions(device, file);
  return device;
}
