// Runs kernels with bound buffers: on SwiftShader as it describes itself, and on lavapipe as the portable target.
import { delimiter } from 'node:path';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { useTestDrivers } from '../support/drivers.ts';
import { findTool, needs, runTool } from '../support/tools.ts';

useTestDrivers();
process.env.VK_ICD_FILENAMES = [findTool('lavapipe'), findTool('swiftshader')].join(delimiter);

export const ON_BOTH = needs('lavapipe', 'swiftshader', 'spirv-val', 'clang-22');

const devices = new Map();

export function deviceNamed(name) {
  if (!devices.has(name)) devices.set(name, openDevice({ api: 'vulkan', name }));
  return devices.get(name);
}

export function bitcodeFrom(source, { level = 2, triple = 'spir64' } = {}) {
  const args = [`--target=${triple}`, `-O${level}`, '-cl-std=CL3.0', '-cl-kernel-arg-info', '-w', '-ffp-contract=off'];
  return runTool('clang-22', [...args, '-c', '-emit-llvm', '-x', 'cl', '-', '-o', '-'], source);
}

export function compileValid(ir, target) {
  const result = compile(ir, { target });
  runTool('spirv-val', ['--target-env', target === 'vulkan-portable' ? 'vulkan1.1' : 'vulkan1.3', '-'], result.binary);
  return result;
}

/** Gives a function that loads the IR once, and then gives `{ device, program, reflection }`. */
export function loaderOf(name, makeIr, targetFor = (device) => device.info.description) {
  let loading = null;
  const load = async () => {
    const device = await deviceNamed(name);
    const { binary, reflection } = compileValid(makeIr(), targetFor(device));
    const printed = [];
    return { device, reflection, printed, program: await device.load(binary, { print: (text) => printed.push(text) }) };
  };
  return () => {
    loading ??= load();
    return loading;
  };
}

export const range = (length, at) => Array.from({ length }, (_, index) => at(index));
