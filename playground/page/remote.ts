// A worker, as functions that return promises. It is started when it is first needed, and again after it has ended.
import type { Call, Reply, Services } from '../messages.ts';

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  tell?(told: unknown): void;
}

type Service<Name extends keyof Services> = Services[Name];

export class Remote {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  private calls = 0;

  call<Name extends keyof Services>(
    service: Name,
    argument: Parameters<Service<Name>>[0],
    tell?: Parameters<Service<Name>>[1],
  ): ReturnType<Service<Name>> {
    const id = this.calls++;
    this.worker ??= this.start();
    this.worker.postMessage({ id, service, argument } satisfies Call);
    const answer = new Promise((resolve, reject) => this.pending.set(id, { resolve, reject, tell }));
    return answer as ReturnType<Service<Name>>;
  }

  /** Ends whatever it is doing, and rejects the calls that wait for that. */
  stop(reason: Error): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  private start(): Worker {
    const worker = new Worker(new URL('../worker.ts', import.meta.url), { type: 'module' });
    worker.onerror = ({ message }): void => this.stop(new Error(message || 'its script could not be loaded'));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => this.hear(data);
    return worker;
  }

  private hear(reply: Reply): void {
    const pending = this.pending.get(reply.id);
    if ('told' in reply) pending?.tell?.(reply.told);
    else if ('result' in reply) pending?.resolve(reply.result);
    else pending?.reject(new Error(reply.failure));
    if (!('told' in reply)) this.pending.delete(reply.id);
  }
}
