// Writes the entry points' declarations into dist/types.
import { execSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
execSync('tsc -p tsconfig.types.json --outDir dist/all-types', { stdio: 'inherit' });

// tsc declares every module. Only those that the public declarations import are shipped.
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? relative('dist/types', types) : [])));
for (const file of reached) {
  cpSync(join('dist/all-types', file), join('dist/types', file));
  for (const [, path] of readFileSync(join('dist/types', file), 'utf8').matchAll(/['"](\.[^'"]*)\.ts['"]/g)) {
    reached.add(join(dirname(file), `${path}.d.ts`));
  }
}
rmSync('dist/all-types', { recursive: true });
