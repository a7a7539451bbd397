import { reviewApi } from '../api/review';

/** The server's lease is five minutes. */
export const RENEWAL_MS = 60_000;

// In order, so that giving a case up cannot overtake claiming it again.
let latest: Promise<unknown> = Promise.resolve();

export function inTurn<T>(request: () => Promise<T>): Promise<T> {
  const result = latest.then(request);
  latest = result.catch(() => undefined);
  return result;
}

/** If this fails, the claims end by themselves. */
export function release(ids: number[]) {
  if (ids.length) inTurn(() => reviewApi.hold({ release: ids })).catch(() => undefined);
}
