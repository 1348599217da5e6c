import { transformMlir } from '../../mlir/transform.ts';
import { defineCommand, EXIT, singleInput } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';
import { reportDiagnostics } from '../report.ts';

export const command = defineCommand({
  usage: 'IN.mlir [-o OUT]',
  example: 'volute mlir kernel.mlir --lower-abi-attrs --update-vce',
  flags: {
    output: { short: 'o', value: 'FILE', help: 'Where to write the text (default: standard output)' },
    'lower-abi-attrs': { help: 'Turn annotated arguments into bound variables, and declare the entry points' },
    'update-vce': { help: 'Deduce the version, capabilities and extensions that each module requires' },
    'split-input-file': { help: "Handle the parts between '// -----' lines each on its own" },
    'verify-diagnostics': { help: "Succeed if the diagnostics are just those that 'expected-…' comments name" },
    'allow-unregistered-dialect': { help: "Accept other dialects' operations, in generic form" },
    'print-generic': { help: 'Print every operation in generic form' },
  },
  async run(inputs, flags): Promise<number> {
    const input = singleInput(inputs);
    const { text, diagnostics } = transformMlir(await readInput(input), {
      file: displayName(input),
      lowerAbiAttrs: flags['lower-abi-attrs'],
      updateVce: flags['update-vce'],
      splitInputFile: flags['split-input-file'],
      verifyDiagnostics: flags['verify-diagnostics'],
      allowUnregisteredDialect: flags['allow-unregistered-dialect'],
      printGeneric: flags['print-generic'],
    });
    const { output = '-' } = flags;
    reportDiagnostics(diagnostics);
    if (diagnostics.length === 0 || output === '-') writeOutput(output, text);
    return diagnostics.length === 0 ? EXIT.done : EXIT.refused;
  },
});
