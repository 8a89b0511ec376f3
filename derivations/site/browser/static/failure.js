// `kind` is "cancelled", "timeout", "download", "crashed" or "python".
export class Failure extends Error {
  constructor(kind, message = kind) {
    super(message);
    this.kind = kind;
  }
}

// Stops waiting when the signal is given. What was waited for goes on.
export function unlessCancelled(promise, signal) {
  return new Promise((resolve, reject) => {
    const cancel = () => reject(new Failure("cancelled"));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", cancel));
  });
}
