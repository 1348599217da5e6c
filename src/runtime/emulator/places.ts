// Gives findings and refusals their lines of source.
import type { EmulatedModule } from '../../api/emulate.ts';
import type { Site } from '../../back/emulator/compiled.ts';
import { type SourceLocation, VoluteError } from '../../support/diagnostic.ts';
import type { SourcePlace } from '../findings.ts';
import type { EmulatorOptions } from '../types.ts';

type Reader = EmulatorOptions['readSource'];

function inSource(location: SourceLocation, readSource: Reader): SourcePlace {
  const file = location.file.replace(/^(\.\/)+/, '');
  const text = readSource?.(file)?.replace(/^\uFEFF/, '');
  const sourceLine = text?.split(/\r\n?|\n/)[location.line - 1];
  return { ...location, file, ...(sourceLine !== undefined && { sourceLine }) };
}

export function placeOf(site: Site, { source, file }: EmulatedModule, readSource: Reader): SourcePlace {
  const { location, position } = site;
  const place = location ? inSource(location, readSource) : position >= 0 ? source?.placeOf(position) : undefined;
  return { file, function: site.function, ...place };
}

/** A refusal of a binary, which has no lines of its own, is moved to the source where that is at hand. */
export function placedInSource(error: unknown, readSource: Reader): unknown {
  if (!(error instanceof VoluteError)) return error;
  return new VoluteError(
    error.diagnostics.map((diagnostic) => {
      const { origin, ...rest } = diagnostic;
      const place = origin && !rest.line ? inSource(origin, readSource) : undefined;
      return place?.sourceLine === undefined ? diagnostic : { ...rest, ...place };
    }),
  );
}
