// `volute llvm-spirv -r`, from SPIR-V to LLVM IR.
import { liftToBitcode, liftToBytes } from '../../api/lift.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/reader.ts';
import { versionText } from '../../spirv/version.ts';
import { refuse } from '../../support/diagnostic.ts';
import { applyExtensionList } from '../../target/extensions.ts';
import { readTargetFlags } from '../target-flags.ts';
import { extensionItems } from './extensions.ts';
import { choiceOf, highestVersion, type TranslatorFlags } from './flags.ts';
import { readSpecConstants } from './spec-constants.ts';

/** In this direction every extension is allowed until the list forbids it. */
async function checkAllowed(binary: Uint8Array, file: string, flags: TranslatorFlags): Promise<void> {
  const [highest, items] = [highestVersion(flags), extensionItems(flags['spirv-ext'])];
  if (highest === undefined && items.length === 0) return;
  await readTargetFlags({ 'spirv-ext': items });
  const module = readModule(binary, file);
  const version = versionText(module.version);
  if (highest !== undefined && version > highest)
    refuse(`the module is SPIR-V ${version}, and --spirv-max-version allows only ${highest}`, { file });
  for (const at of module.all(Op.Extension)) {
    const name = module.string(at + 1);
    if (!applyExtensionList([name], items).includes(name))
      module.refuse(at, `the module uses ${name}, which --spirv-ext forbids`);
  }
}

export async function translateBack(
  file: string,
  binary: Uint8Array,
  flags: TranslatorFlags,
  asText: boolean,
): Promise<Uint8Array> {
  const isSpirvFriendly = choiceOf(flags, 'spirv-target-env', ['CL1.2', 'CL2.0', 'SPV-IR']) === 'SPV-IR';
  const format = choiceOf(flags, 'spirv-builtin-format', ['function', 'global']);
  const settings = flags['spec-const'];
  await checkAllowed(binary, file, flags);
  return (asText ? liftToBytes : liftToBitcode)(binary, {
    file,
    builtins: isSpirvFriendly ? 'spirv' : 'opencl',
    specConstants: settings === undefined ? undefined : readSpecConstants(settings, binary, file),
    keepsBuiltInVariables: isSpirvFriendly && format === 'global',
    listsEmptyNames: flags['spirv-gen-kernel-arg-name-md'],
    readsAuxData: flags['spirv-preserve-auxdata'],
  });
}
