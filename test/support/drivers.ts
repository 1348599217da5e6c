// Points this process at the test drivers. PoCL and lavapipe bring different LLVMs, and crash if they share a process.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { driverEnvironment, findTool, toolsFolder } from './tools.ts';

/** What `needs` calls each driver. */
export const DRIVER_TOOLS = {
  vulkan: 'lavapipe',
  webgpu: 'lavapipe',
  swiftshader: 'swiftshader',
  intel: 'intel-opencl',
  pocl: 'pocl-opencl',
};

/** Intel's driver and the validation layer need a newer C++ library than the one that Node would load. */
const cxxLibrary = [join(toolsFolder, 'intel/lib/libstdc++.so.6')].find(existsSync) ?? '';

/** The environment for a process that uses lavapipe and Intel's driver, or PoCL or SwiftShader in their place. */
export function environmentFor(driver) {
  const variables = Object.entries(driverEnvironment(driver === 'pocl' ? 'pocl' : 'intel'));
  if (driver === 'swiftshader') variables.push(['VK_ICD_FILENAMES', findTool('swiftshader')]);
  return { ...process.env, ...Object.fromEntries(variables.filter(([, value]) => value)), LD_PRELOAD: cxxLibrary };
}

/** Starts this process over if the C++ library is not loaded, so call it before doing anything else. */
export function useTestDrivers(driver = 'intel') {
  const env = environmentFor(driver);
  if ((process.env.LD_PRELOAD ?? '').includes(cxxLibrary)) {
    Object.assign(process.env, env);
    return;
  }
  const { status, signal } = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env,
    stdio: 'inherit',
  });
  if (signal) console.error(`the process died of ${signal}`);
  process.exit(status ?? 1);
}
