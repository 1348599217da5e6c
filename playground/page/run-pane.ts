// The Run view: the device, the form, and what came of the last launch.
import type { Launchable, Problem, Refusal, RunResult } from '../messages.ts';
import { DEVICES, type DeviceName, type Work } from '../work.ts';
import { byId, html, options } from './dom.ts';
import { LaunchForm, valuesOf } from './launch-form.ts';
import { showProgress } from './notices.ts';
import { problemItems } from './problem-list.ts';
import { Remote } from './remote.ts';
import { ResultCards } from './result-cards.ts';

export interface RunSurroundings {
  readonly compiler: Remote;
  /** Settles when the Run view has the open document, with its kernel if it has one. */
  launchable(): Promise<Launchable | undefined>;
  work(): Work;
  change(changes: Partial<Work>): void;
  showFindings(findings: readonly Problem[]): void;
  reveal(problem: Problem): void;
}

const INVITATION = 'Press Run, or Ctrl+Enter. Nothing leaves your browser.';

function summaryOf({ device, milliseconds, problems }: RunResult, checks: boolean): string {
  const time = milliseconds < 0.01 ? 'under 0.01' : Number(milliseconds.toPrecision(3)).toLocaleString('en');
  const count = problems.filter(({ severity }) => severity === 'error').length;
  const found = count === 0 ? ' It found no bug.' : ` It found ${count === 1 ? 'a bug' : `${count} bugs`}:`;
  return `Ran in ${time} ms on ${device}.${checks ? found : ''}`;
}

export class RunPane {
  /** What 'picture' stands for, once the user has opened one. */
  photo: ImageBitmap | undefined;
  private readonly page: RunSurroundings;
  private readonly runner = new Remote();
  private readonly form: LaunchForm;
  private readonly cards = new ResultCards();
  private readonly device = byId<HTMLSelectElement>('device');
  private readonly results = byId('results');
  private readonly gpuProbe: Promise<void>;
  private hasGpu = true;
  private running: AbortController | undefined;

  constructor(page: RunSurroundings) {
    this.page = page;
    this.form = new LaunchForm((key, text) => page.change({ fields: { ...page.work().fields, [key]: text } }));
    this.device.append(...options(Object.entries(DEVICES)));
    this.device.onchange = (): void => page.change({ device: this.device.value as DeviceName });
    byId('run').onclick = (): void => (this.running ? this.stop() : void this.run());
    document.addEventListener('keydown', (event) => {
      const isAsked = event.ctrlKey || event.metaKey || byId('fields').contains(event.target as Node);
      if (event.key !== 'Enter' || !isAsked) return;
      event.preventDefault();
      if (!this.running) void this.run();
    });
    this.gpuProbe = this.probeGpu();
  }

  render(work: Work, launchable: Launchable | undefined): void {
    this.device.value = this.deviceFor(work);
    if (launchable) this.form.render(launchable, work);
  }

  /** For another document or kernel. */
  clear(): void {
    this.stop();
    this.results.replaceChildren(html('p', { class: 'empty' }, INVITATION));
    this.results.classList.remove('stale');
  }

  markStale(): void {
    this.results.classList.toggle('stale', this.results.querySelector('.summary') !== null && !this.running);
  }

  private deviceFor({ device }: Work): DeviceName {
    return device === 'webgpu' && !this.hasGpu ? 'emulator' : device;
  }

  private async probeGpu(): Promise<void> {
    this.hasGpu = Boolean(await navigator.gpu?.requestAdapter().catch(() => null));
    if (this.hasGpu) return;
    Object.assign(this.device.options[0], { disabled: true, text: 'WebGPU (this browser has none)' });
    this.render(this.page.work(), undefined);
  }

  private stop(): void {
    if (!this.running) return;
    this.running.abort();
    this.runner.stop(new Error('stopped'));
    this.finish('Stopped.');
  }

  private setRunning(running: AbortController | undefined): void {
    this.running = running;
    byId('run').textContent = running ? 'Stop' : 'Run';
    this.results.ariaBusy = String(running !== undefined);
  }

  /** What was printed stays. */
  private finish(summary: string, problems: readonly Problem[] = [], cards: readonly HTMLElement[] = []): void {
    const list = html('ul', { class: 'problems' }, ...problemItems(problems, this.page.reveal));
    const printed = this.results.querySelectorAll('pre');
    this.results.replaceChildren(html('p', { class: 'summary' }, summary), list, ...printed, ...cards);
    this.setRunning(undefined);
  }

  private async launch(signal: AbortSignal, printed: HTMLElement): Promise<RunResult | Refusal> {
    const [launchable] = await Promise.all([this.page.launchable(), this.gpuProbe]);
    signal.throwIfAborted();
    if (!launchable) return { problems: [] };
    const work = { ...this.page.work(), device: this.deviceFor(this.page.work()) };
    const code = await this.page.compiler.call('codeToRun', work, showProgress).finally(showProgress);
    signal.throwIfAborted();
    if ('problems' in code) return code;
    const request = { ...code, launchable, device: work.device, values: valuesOf(launchable, work), photo: this.photo };
    return this.runner.call('run', request, (text) => printed.append(text));
  }

  private async run(): Promise<void> {
    const running = new AbortController();
    const printed = html('pre', { 'aria-label': 'Printed' });
    const started = this.page.work();
    const cards = this.results.querySelectorAll('.card');
    this.results.replaceChildren(html('p', { class: 'summary' }, 'Running…'), printed, ...cards);
    this.results.classList.remove('stale');
    this.setRunning(running);
    const outcome = await this.launch(running.signal, printed).catch(
      ({ message }: Error): Refusal => ({
        problems: [{ severity: 'error', message: `the worker failed: ${message}` }],
      }),
    );
    if (running.signal.aborted) return;
    const checks = this.deviceFor(started) === 'emulator';
    if ('arrays' in outcome) this.finish(summaryOf(outcome, checks), outcome.problems, this.cards.of(outcome.arrays));
    else this.finish('It did not run.', outcome.problems);
    if (this.page.work().text === started.text) this.page.showFindings(outcome.problems);
    else this.markStale();
    this.results.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }
}
