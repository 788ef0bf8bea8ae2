import type { Reply } from "./api";

export class Cancelled extends Error {}

type Method<Api, Name extends keyof Api> = Extract<Api[Name], (...values: never[]) => unknown>;

/** Calls into a worker. Stopping one is the only way to interrupt it on a plain static host. */
export class Remote<Api> {
  onProgress = (_text: string) => {};
  onReady = () => {};
  onFailure = (_reason: string) => {};

  private worker?: Worker;
  private lastId = 0;
  private pending = new Map<
    number,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();

  constructor(private create: () => Worker) {}

  get busy(): boolean {
    return this.pending.size > 0;
  }

  start(): Worker {
    if (!this.worker) {
      this.worker = this.create();
      this.worker.onmessage = ({ data }) => this.receive(data);
      this.worker.onerror = (event) =>
        this.receive({ failure: event.message ?? "a script is missing" });
    }
    return this.worker;
  }

  stop(reason: Error = new Cancelled()): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  call<Name extends keyof Api>(
    method: Name,
    ...values: Parameters<Method<Api, Name>>
  ): Promise<ReturnType<Method<Api, Name>>> {
    return new Promise((resolve, reject) => {
      this.start().postMessage({ id: ++this.lastId, method, values });
      this.pending.set(this.lastId, { resolve: resolve as (result: unknown) => void, reject });
    });
  }

  private receive(reply: Reply): void {
    if ("progress" in reply) this.onProgress(reply.progress);
    else if ("ready" in reply) this.onReady();
    else if ("failure" in reply) {
      this.stop(new Error(`Could not load: ${reply.failure}`));
      this.onFailure(reply.failure);
    } else {
      const call = this.pending.get(reply.id);
      this.pending.delete(reply.id);
      if (reply.error === undefined) call?.resolve(reply.result);
      else call?.reject(new Error(reply.error));
    }
  }
}
