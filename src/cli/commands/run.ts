import { findNamed, listNames } from '../../front/builtins/source-names.ts';
import type { Device } from '../../runtime/device.ts';
import { openBestDevice } from '../../runtime/discovery.ts';
import { NODE } from '../../runtime/node-platform.ts';
import { parametersOf } from '../../runtime/parameters.ts';
import type { AnyLaunchOptions, KernelModule, LoadOptions } from '../../runtime/types.ts';
import { isSpirvBinary } from '../../spirv/reader.ts';
import { type EntryPoint, isInitializer, shownName } from '../../target/reflection.ts';
import { reflect } from '../../tools/reflect/index.ts';
import { isWgsl } from '../../tools/reflect/wgsl.ts';
import { defineCommand, EXIT, type FlagValues, singleInput, UsageError } from '../command.ts';
import { compileFile } from '../compile-file.ts';
import { FRONT_END_FLAGS, readFrontEndFlags } from '../compile-flags.ts';
import { displayName, print, readInput, writeOutput } from '../files.ts';
import { isCompilable, isMlir } from '../input-kind.ts';
import { ARGUMENT_FORMS, type GivenArgument, parseArgument, parseNumber } from '../run/argument-text.ts';
import { API_FLAG, DEVICE_FLAG, readApi, readDevice } from '../run/device-flags.ts';
import { EMULATOR_FLAGS, irForEmulator, readEmulatorFlags } from '../run/emulator.ts';
import { type ShapedArray, writeNpy } from '../run/npy.ts';
import { placeArguments } from '../run/place-arguments.ts';
import { relaunchFor } from '../run/relaunch.ts';
import { arrayAsText, resultsAsJson } from '../run/results.ts';
import { valuesBySpecId } from '../run/retarget.ts';
import { announceLaunch, joinSupervisor, supervise } from '../run/supervise.ts';
import { parseSetting, type Setting, setVariables } from '../run/variables.ts';
import { readTargetFlags, TARGET_FLAGS } from '../target-flags.ts';

const FLAGS = {
  kernel: { value: 'NAME', short: 'k', help: 'The kernel to launch, if the module has several' },
  global: { value: 'N[,N,N]', help: 'Work-items in each dimension' },
  groups: { value: 'N[,N,N]', help: 'Work-groups in each dimension, in place of --global' },
  local: { value: 'N[,N,N]', help: 'Work-items in a group (default: chosen to suit)' },
  offset: { value: 'N[,N,N]', help: 'The first global id' },
  arg: { value: 'A', multiple: true, help: `The next argument: ${ARGUMENT_FORMS}` },
  set: { value: 'NAME=ARG', multiple: true, help: 'Fill a program-scope variable first; ARG is as for --arg' },
  spec: { value: 'NAME=VALUE', multiple: true, help: 'Set a specialization constant, by name or id' },
  save: { value: 'ARG=FILE', multiple: true, help: 'Write an argument, by name or by number from 1, to a .npy file' },
  json: { help: 'Print {"args":[…]}, each buffer as an array of numbers' },
  api: API_FLAG,
  device: DEVICE_FLAG,
  ...EMULATOR_FLAGS,
  'spirv-ext': TARGET_FLAGS['spirv-ext'],
  ...FRONT_END_FLAGS,
} as const;

type RunFlags = FlagValues<typeof FLAGS>;

function readExtent(flag: 'global' | 'groups' | 'local' | 'offset', flags: RunFlags): number[] | undefined {
  const text = flags[flag];
  if (text === undefined) return undefined;
  const sizes = text.split(',').map(Number);
  if (/^\d+(,\d+){0,2}$/.test(text) && (flag !== 'local' || !sizes.includes(0))) return sizes;
  throw new UsageError(
    `'--${flag}' takes one to three ${flag === 'local' ? 'positive' : 'whole'} numbers, as 64,64, not '${text}'`,
  );
}

function readLaunch(flags: RunFlags): AnyLaunchOptions {
  const [global, groups] = [readExtent('global', flags), readExtent('groups', flags)];
  const rest = { local: readExtent('local', flags), offset: readExtent('offset', flags) };
  if (global && groups) throw new UsageError("give either '--global' or '--groups'");
  if (groups) return { groups, ...rest };
  if (!global) throw new UsageError("'--global' is missing: it gives the number of work-items");
  return { global, ...rest };
}

function readPairs(flag: 'set' | 'spec' | 'save', flags: RunFlags): [string, string][] {
  return (flags[flag] ?? []).map((text) => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!key) throw new UsageError(`'--${flag}' takes ${FLAGS[flag].value}, not '${text}'`);
    return [key, value];
  });
}

function readSpecConstants(flags: RunFlags): LoadOptions['specConstants'] {
  const entries = readPairs('spec', flags).map(([key, text]) => {
    const value = parseNumber(text, false);
    if (value === undefined) throw new UsageError(`in '--spec ${key}=${text}': '${text}' is not a number`);
    return [key, Number.isSafeInteger(Number(value)) ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}

function chooseEntryPoint(entryPoints: readonly EntryPoint[], name: string | undefined): EntryPoint {
  if (name !== undefined) return findNamed(entryPoints, name, 'kernel');
  // CUB's headers add a kernel of their own to every file.
  const kernels = entryPoints.filter(
    (entry) => !isInitializer(entry.name) && !/^cub::.*EmptyKernel</.test(entry.sourceName ?? ''),
  );
  if (kernels.length === 1) return kernels[0];
  if (kernels.length === 0)
    throw new UsageError("the module has no kernel; one is marked 'kernel', or in CUDA '__global__'");
  throw new UsageError(`'--kernel' is missing; the module has ${listNames(kernels)}`);
}

function savedArray(key: string, names: readonly string[], given: readonly GivenArgument[]): ShapedArray {
  const argument = given[/^\d+$/.test(key) ? Number(key) - 1 : names.indexOf(key)];
  if (argument?.kind !== 'array') throw new UsageError(`'--save' names '${key}', which is no buffer or image argument`);
  return argument.array;
}

async function launch(
  device: Device,
  module: KernelModule | Uint8Array,
  { file, kernels }: { file: string; kernels?: string[] },
  given: readonly GivenArgument[],
  settings: readonly Setting[],
  flags: RunFlags,
): Promise<void> {
  const program = await device.load(module, { file, kernels, specConstants: readSpecConstants(flags) });
  const entry = chooseEntryPoint(program.entryPoints, flags.kernel);
  const placed = placeArguments(device, entry, given);
  const names = parametersOf(entry).map(({ name }, index) => name || `argument ${index + 1}`);
  const { variables, readBack: readVariables } = setVariables(program, settings);
  const saved = readPairs('save', flags).map(([key, path]) => ({
    path,
    array: variables.get(key) ?? savedArray(key, names, given),
  }));
  await announceLaunch(file, shownName(entry), device.info);
  await program.launch(
    entry.name,
    readLaunch(flags),
    placed.map(({ value }) => value),
  );
  await Promise.all(placed.map(({ readBack }) => readBack?.()));
  await readVariables();
  for (const { path, array } of saved) writeOutput(path, writeNpy(array));
  if (flags.json) print(resultsAsJson(given, variables));
  else if (saved.length === 0) {
    const lines = given.map((argument, index) =>
      argument.kind === 'array' ? arrayAsText(names[index], argument.array) : '',
    );
    print([...lines, ...Array.from(variables, ([name, array]) => arrayAsText(name, array))].join(''));
  }
}

export const command = defineCommand({
  usage: 'IN [--kernel K] --global N[,N,N] [--local N[,N,N]] [--arg A]…',
  example: "volute run saxpy.cl --kernel saxpy --global 3 --arg f32=2 --arg 'f32[]=1,2,3' --arg 'f32[3]'",
  flags: FLAGS,
  async run(inputs, flags): Promise<number> {
    const path = singleInput(inputs);
    const file = displayName(path);
    const chosenApi = readApi(flags.api);
    // Wrong usage is reported before any slow work.
    readLaunch(flags);
    const emulation = readEmulatorFlags(flags);
    if (chosenApi !== 'emulator' && !joinSupervisor()) return supervise();
    const given = await Promise.all((flags.arg ?? []).map(parseArgument));
    const settings = await Promise.all(readPairs('set', flags).map(parseSetting));
    const input = await readInput(path);
    const options = { ...(await readTargetFlags(flags)), ...readFrontEndFlags(flags) };
    const reflection =
      isSpirvBinary(input) && (chosenApi === 'vulkan' || chosenApi === 'webgpu') && reflect(input, { file });
    const retargeted =
      reflection && reflection.api === 'opencl' ? valuesBySpecId(reflection, readSpecConstants(flags)) : undefined;
    // SPIR-V, WGSL and MLIR name their own API; other inputs are compiled for the device.
    const fixed =
      (isSpirvBinary(input) && !retargeted) || (!isCompilable(path) && isWgsl(input))
        ? input
        : isMlir(path, input)
          ? await compileFile(path, input, options)
          : undefined;
    const api = chosenApi ?? (fixed && reflect(fixed, { file }).api);
    let device: Device;
    try {
      const choice = { api, ...readDevice(flags.device), ...emulation };
      // The emulator takes what OpenCL does.
      device = await openBestDevice(NODE, choice, !chosenApi && (api ?? 'opencl') === 'opencl');
    } catch (error) {
      return relaunchFor(error, path === '-' ? input : undefined) ?? Promise.reject(error);
    }
    try {
      // A constant that `--spec` names may be another kernel's.
      const kernels = flags.kernel === undefined || flags.spec ? undefined : [flags.kernel];
      const isEmulated = device.info.api === 'emulator';
      const binary =
        fixed ??
        (isEmulated
          ? await irForEmulator(path, input, options, emulation.checks)
          : await compileFile(path, input, {
              ...options,
              kernels,
              specConstants: retargeted,
              target: device.compileTarget(),
            }));
      const isBare = binary === input || isEmulated;
      await launch(
        device,
        isBare ? binary : { binary },
        { file, kernels },
        given,
        settings,
        retargeted ? { ...flags, spec: undefined } : flags,
      );
    } finally {
      await device.dispose();
    }
    return EXIT.done;
  },
});
