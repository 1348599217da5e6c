// Picks the subcommand, and turns what it throws into a message and an exit status.
import manifest from '../../package.json' with { type: 'json' };
import { VoluteError } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';
import { commandHelp, parseArguments, twoColumns } from './arguments.ts';
import { type Command, EXIT, UsageError } from './command.ts';
import { tuneEngineFor } from './engine.ts';
import { print } from './files.ts';
import { keepInputs } from './kept-inputs.ts';
import { isCalledAsTranslator } from './translator/link-name.ts';

const SUMMARIES: Readonly<Record<string, string>> = {
  compile: 'Compile LLVM IR, MLIR or kernel source to SPIR-V',
  run: 'Compile a kernel and launch it',
  devices: 'List the devices found, and the target that each supports',
  as: 'Assemble SPIR-V text',
  dis: 'Disassemble a SPIR-V module',
  validate: 'Check a SPIR-V module against a target',
  reflect: "Show a module's entry points, arguments and requirements",
  link: 'Link SPIR-V modules into one',
  lift: 'Translate SPIR-V to LLVM IR',
  opt: 'Run chosen passes, and show the IR',
  abi: "Show how each function's arguments and result are passed",
  mlir: "Parse, verify and print MLIR's spirv dialect",
  'llvm-spirv': 'Stand in for the Khronos translator',
};

function overview(): string {
  const commands = twoColumns(Object.entries(SUMMARIES));
  return `Usage: volute COMMAND [flags]\n\n${commands}\n'volute COMMAND --help' shows a command's flags and an example.\n`;
}

interface Launch {
  readonly mayTuneEngine: boolean;
  hasTunedEngine: boolean;
}

async function dispatch([name, ...args]: string[], launch: Launch): Promise<number> {
  if (name === undefined) throw new UsageError(`no command given\n\n${overview().trimEnd()}`);
  if (name === 'help' && args.length > 0) return dispatch([args[0], '--help'], launch);
  if (['--version', '--help', '-h', 'help'].includes(name)) {
    print(name === '--version' ? `volute ${manifest.version}\n` : overview());
    return EXIT.done;
  }
  if (!Object.hasOwn(SUMMARIES, name)) {
    const known = [...Object.keys(SUMMARIES), '--version', '--help'];
    throw new UsageError(
      `unknown command '${name}'${suggestion(name, known) || "; 'volute --help' lists the commands"}`,
    );
  }
  const { command }: { command: Command } = await import(`./commands/${name}.ts`);
  const { inputs, flags } = parseArguments(command, command.respell ? args.map(command.respell) : args);
  keepInputs(inputs);
  const usesThreads = 'out-dir' in flags;
  if (launch.mayTuneEngine || usesThreads) launch.hasTunedEngine = await tuneEngineFor(inputs, usesThreads);
  if (!flags.help) return (await command.run(inputs, flags)) ?? EXIT.done;
  print(commandHelp(name, SUMMARIES[name], command));
  return EXIT.done;
}

async function statusOf(error: unknown): Promise<number> {
  const { reportDiagnostics, reportFault } = await import('./report.ts');
  if (error instanceof VoluteError) {
    reportDiagnostics(error.diagnostics);
    return EXIT.refused;
  }
  if (error instanceof UsageError) {
    reportDiagnostics([{ severity: 'error', file: 'volute', message: error.message }]);
    return EXIT.usage;
  }
  reportFault((error as Error).stack);
  return EXIT.internal;
}

export async function main(launch: Launch): Promise<void> {
  const args = [...(isCalledAsTranslator() ? ['llvm-spirv'] : []), ...process.argv.slice(2)];
  process.exitCode = await dispatch(args, launch).catch(statusOf);
}

/** For a worker thread. */
export async function serveJobs(): Promise<void> {
  await (await import('./compile-worker.ts')).takeJobs();
}
