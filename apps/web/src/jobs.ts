// Calls into a worker. A call is a job: it can be aborted, and can send news before its answer.

export interface Job<News = never> {
  signal: AbortSignal;
  tell(news: News): void;
}

type Tasks = Record<string, (job: Job<unknown>, ...args: never[]) => unknown>;
type ArgumentsOf<Task> = Task extends (job: never, ...args: infer Arguments) => unknown ? Arguments : never;
type NewsOf<Task> = Task extends (job: Job<infer News>, ...args: never[]) => unknown ? News : never;

export interface CallOptions<News> {
  signal?: AbortSignal;
  onNews?(news: News): void;
}

/** An order with no task aborts the job of that id. */
interface Order {
  id: number;
  task?: string;
  args: never[];
}
interface Reply {
  id: number;
  kind: 'news' | 'answer' | 'error';
  value: unknown;
}

/** In the worker. */
export function serve(tasks: Tasks): void {
  const running = new Map<number, AbortController>();
  addEventListener('message', async ({ data: { id, task, args } }: MessageEvent<Order>) => {
    if (task === undefined) return running.get(id)?.abort();
    const controller = new AbortController();
    const reply = (kind: Reply['kind'], value: unknown) => postMessage({ id, kind, value } satisfies Reply);
    running.set(id, controller);
    try {
      reply('answer', await tasks[task]!({ signal: controller.signal, tell: (news) => reply('news', news) }, ...args));
    } catch (error) {
      // Cloning an error would lose its name and its own fields.
      const thrown = error instanceof Error ? error : new Error(String(error));
      reply('error', { ...thrown, cause: undefined, name: thrown.name, message: thrown.message });
    } finally {
      running.delete(id);
    }
  });
}

/** In the page. The worker starts with the first call, and again with the first call after it has failed. */
export function connect<Served extends Tasks>(start: () => Worker) {
  const waiting = new Map<number, (reply: Reply) => void>();
  let worker: Worker | undefined;
  let lastId = 0;

  function startWorker(): Worker {
    const started = start();
    started.onmessage = ({ data }: MessageEvent<Reply>) => waiting.get(data.id)?.(data);
    started.onerror = ({ message = 'its script could not be loaded. Reload the page.' }) => {
      started.terminate();
      worker = undefined;
      for (const [id, hear] of waiting) hear({ id, kind: 'error', value: { message: `A worker stopped: ${message}` } });
    };
    return started;
  }

  /** Once its signal is aborted, a call rejects at once and hears nothing more. */
  return <Name extends keyof Served & string>(
    task: Name,
    args: ArgumentsOf<Served[Name]>,
    { signal, onNews }: CallOptions<NewsOf<Served[Name]>> = {},
  ) =>
    new Promise<Awaited<ReturnType<Served[Name]>>>((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++lastId;
      const forget = () => {
        waiting.delete(id);
        signal?.removeEventListener('abort', abort);
      };
      const abort = () => {
        forget();
        worker?.postMessage({ id, args: [] } satisfies Order);
        reject(signal!.reason);
      };
      worker ??= startWorker();
      worker.postMessage({ id, task, args });
      signal?.addEventListener('abort', abort);
      waiting.set(id, ({ kind, value }) => {
        if (kind === 'news') return onNews?.(value as never);
        forget();
        if (kind === 'answer') resolve(value as never);
        else reject(Object.assign(new Error(), value));
      });
    });
}
