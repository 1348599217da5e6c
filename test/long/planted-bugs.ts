// The planted bugs on the emulator and on Oclgrind. Fails if Oclgrind reports a kernel on which the emulator is silent,
// or if a sound kernel gets a finding. Oclgrind is spared the endless loops, for which it has no limit.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDevice } from '../../src/runtime/index.ts';
import { freshArguments, KERNELS, LAUNCH } from '../emulator/planted-bugs.ts';
import { emulate, findingsOf, irOf } from '../emulator/support.ts';
import { oclgrindEnvironment } from '../support/oclgrind.ts';
import { scratchFolder } from '../support/tools.ts';
import { serve, worker } from '../support/worker.ts';

/** In a worker: gives the first line of what Oclgrind says. */
async function reportOf({ name, source, buildOptions }) {
  const device = await openDevice({ api: 'opencl' });
  const program = await device.loadSource(source, { buildOptions });
  await program.launch(name, LAUNCH, freshArguments());
  await device.dispose();
  return readFileSync(process.env.OCLGRIND_LOG, 'utf8').trim().split('\n')[0];
}

if (process.argv[2] === '--worker') serve(reportOf);
else {
  const log = join(scratchFolder(), 'log');
  // By default it falls silent after a process's first 1,000 reports.
  const env = oclgrindEnvironment(true, { OCLGRIND_LOG: log, OCLGRIND_MAX_ERRORS: '1000000000' });
  const oclgrind = worker(fileURLToPath(import.meta.url), { args: ['--worker'], env });
  const program = await emulate(irOf('bugs.cl', KERNELS.map(({ source }) => source).join('')), { stepLimit: 1e6 });
  const totals = { bugs: 0, emulator: 0, oclgrind: 0, missed: 0, sound: 0, falseAlarms: 0 };
  for (const { name, source, kind } of KERNELS) {
    const isFound = (await findingsOf(program.launch(name, LAUNCH, freshArguments()))).length > 0;
    let report = '';
    // It finds different things with its optimizer and without.
    for (const buildOptions of kind && kind !== 'step-limit' ? ['-w', '-w -cl-opt-disable'] : []) {
      writeFileSync(log, '');
      report ||= await oclgrind({ name, source, buildOptions }).catch(() => '');
    }
    if (kind ? !isFound || !report : isFound)
      console.log(`${name}\t${kind ?? 'sound'}\temulator: ${isFound}\t${report}`);
    totals[kind ? 'bugs' : 'sound']++;
    totals[kind ? 'emulator' : 'falseAlarms'] += Number(isFound);
    totals.oclgrind += Number(report !== '');
    totals.missed += Number(report !== '' && !isFound);
  }
  console.log(totals);
  process.exitCode = totals.missed + totals.falseAlarms > 0 ? 1 : 0;
}
