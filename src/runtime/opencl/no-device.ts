// The OpenCL loader says nothing about a driver that fails to load, so we load each ourselves to learn why.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NoDriverError } from '../driver-error.ts';
import { koffi } from '../native.ts';

const NO_DEVICE =
  "no OpenCL device was found; install your device's driver, or PoCL or Intel's CPU runtime to run on the CPU";
const CXX_LIBRARY = 'libstdc++.so.6';

function registeredDrivers(): string[] {
  const folder = process.env.OCL_ICD_VENDORS || '/etc/OpenCL/vendors';
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const files = readdirSync(folder).map((name) => join(folder, name));
  return files
    .filter((file) => file.endsWith('.icd') && existsSync(file))
    .map((file) => readFileSync(file, 'utf8').trim());
}

/** Node has loaded the system's C++ library, so a driver cannot get the newer one that it comes with (as from conda). */
function ownCxxLibrary(driver: string, reason: string): string | undefined {
  if (!reason.includes(`${CXX_LIBRARY}: version`)) return undefined;
  return [dirname(driver), dirname(dirname(driver))].map((folder) => join(folder, CXX_LIBRARY)).find(existsSync);
}

export function explainNoDevice(): NoDriverError {
  for (const driver of registeredDrivers()) {
    try {
      koffi.load(driver);
    } catch (error) {
      const reason = (error as Error).message;
      const preload = ownCxxLibrary(driver, reason);
      const advice = preload ? `; start Node with LD_PRELOAD=${preload}` : '';
      return new NoDriverError([`the OpenCL driver ${driver} cannot be loaded${advice} (${reason})`], preload);
    }
  }
  return new NoDriverError([NO_DEVICE]);
}
