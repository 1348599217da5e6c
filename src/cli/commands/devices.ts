import { surveyDevices } from '../../runtime/discovery.ts';
import { NODE } from '../../runtime/node-platform.ts';
import type { DeviceInfo } from '../../runtime/types.ts';
import { defineCommand, EXIT, UsageError } from '../command.ts';
import { print } from '../files.ts';
import { reportDiagnostics } from '../report.ts';
import { API_FLAG, readApi } from '../run/device-flags.ts';
import { relaunchFor } from '../run/relaunch.ts';

const EMULATOR_NOTE = "'volute run' still works without a driver, in the emulator";

function deviceText({ api, index, name, kind, driver, version, target, description }: DeviceInfo): string {
  const format = api === 'webgpu' ? 'WGSL' : `SPIR-V up to ${description?.spirvVersion}`;
  const supports = description ? `${target} (${format})` : 'none: it loads no SPIR-V';
  return `${api} ${index}: ${name}\n  kind:   ${kind}\n  driver: ${driver}, API version ${version}\n  target: ${supports}\n`;
}

export const command = defineCommand({
  usage: '[--api API] [--json]',
  example: 'volute devices --api vulkan',
  flags: {
    api: API_FLAG,
    json: { help: "Print JSON; a device's 'description', saved to a file, is a --target" },
  },
  async run(inputs, flags): Promise<number> {
    if (inputs.length > 0) throw new UsageError(`unexpected argument '${inputs[0]}'`);
    const { devices, failures } = await surveyDevices(NODE, readApi(flags.api));
    for (const failure of failures) {
      const status = relaunchFor(failure);
      if (status !== undefined) return status;
    }
    print(flags.json ? `${JSON.stringify(devices, null, 2)}\n` : devices.map(deviceText).join(''));
    const severity = devices.length > 0 ? 'note' : 'error';
    reportDiagnostics(failures.flatMap(({ diagnostics }) => diagnostics.map(({ message }) => ({ severity, message }))));
    if (devices.length === 0) reportDiagnostics([{ severity: 'note', message: EMULATOR_NOTE }]);
    return devices.length > 0 ? EXIT.done : EXIT.refused;
  },
});
