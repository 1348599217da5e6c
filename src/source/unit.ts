import { Capability } from '../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import type { Toolchain } from './toolchain.ts';
import { type Source, type Translation, translate } from './translate.ts';

export const VALUE_NAMES = '-fno-discard-value-names';
/** File names stay as the user gave them. */
export const LINE_TABLES = ['-gline-tables-only', '-fdebug-compilation-dir=.'];
/** Unlike -O0, this keeps the bodies of `inline` functions, and says where each variable's life starts. */
const UNOPTIMIZED = ['-Xclang', '-disable-llvm-passes'];

export class SourceUnit {
  /** On disk, by any translation so far. */
  readonly filesRead = new Set<string>();
  private readonly source: Source;
  private readonly toolchain: Toolchain;
  private readonly translations = new Map<string, Promise<Translation>>();

  constructor(source: Source, toolchain: Toolchain) {
    this.source = source;
    this.toolchain = toolchain;
  }

  /** Without a target, for any but OpenCL 1.2. */
  translateFor(environment?: TargetEnvironment, flags: readonly string[] = []): Promise<Translation> {
    const lacksGeneric = environment?.runsKernels && !environment.allowsCapability(Capability.GenericPointer);
    const standard = lacksGeneric && this.source.language === 'opencl' ? ['-cl-std=CL1.2'] : [];
    // People read WGSL.
    const naming = environment?.api === 'webgpu' ? [VALUE_NAMES] : [];
    return this.translate([...standard, ...naming, ...flags]);
  }

  /** An optimizer takes a bug for something that cannot happen, and would remove it before the checks could see it. */
  translateForEmulator(checks: boolean): Promise<Translation> {
    return this.translate([...LINE_TABLES, VALUE_NAMES, ...(checks ? UNOPTIMIZED : [])]);
  }

  /** `#line` can name any file, so there may be none. */
  readText(path: string): string | undefined {
    return this.source.files?.get(path) ?? this.toolchain.readText(path);
  }

  private async translate(wanted: readonly string[]): Promise<Translation> {
    const { source, translations } = this;
    const flags = wanted.filter((flag) => flag !== VALUE_NAMES || !source.clangArguments?.includes(flag));
    const key = flags.join(' ');
    if (!translations.has(key)) translations.set(key, translate(source, this.toolchain, flags));
    const translation = await (translations.get(key) as Promise<Translation>);
    for (const file of translation.filesRead) this.filesRead.add(file);
    return translation;
  }
}
