/** Sends the requests that the server plans. What they did, the server reads from the wiki for itself. */
import type { Api } from '../src/api/client';
import { server, ServerError } from './server';
import { pause } from './time';

// For two items, and for conflicts with edits that do not matter to ours.
const MAX_REQUESTS = 6;
const RETRY_SECONDS = [1, 2, 4];

interface ApiFailure {
  error?: { info?: string };
}

/** Resolves to how the request failed: the API's code, then its words. */
async function send(request: ApiParameters): Promise<string | null> {
  await mw.loader.using('mediawiki.api');
  const api = new mw.Api();
  return new Promise((resolve) => {
    api.postWithEditToken(api.assertCurrentUser({ ...request, formatversion: 2 })).then(
      () => resolve(null),
      (code, reply) => resolve([code, (reply as ApiFailure | undefined)?.error?.info].filter(Boolean).join(': ').slice(0, 300)),
    );
  });
}

export function isPending({ state }: Api['EditView']): boolean {
  return state === 'waiting' || state === 'throttled';
}

/** Asks again while our server is out of reach, or the wiki does not yet show it the revision. */
async function advance(editId: number, error: string | null): Promise<Api['GadgetStep']> {
  for (const seconds of RETRY_SECONDS) {
    try {
      const step = await server.advance(editId, { error });
      if (step.request || !isPending(step.edit)) return step;
    } catch (failure) {
      if (failure instanceof ServerError && failure.status >= 400 && failure.status < 500) throw failure;
    }
    await pause(seconds);
  }
  return server.advance(editId, { error });
}

export async function save(editId: number): Promise<Api['EditView']> {
  const warnBeforeLeaving = (event: Event) => event.preventDefault();
  addEventListener('beforeunload', warnBeforeLeaving);
  try {
    let step = await advance(editId, null);
    for (let sent = 0; step.request && sent <= MAX_REQUESTS; sent++) {
      step = await advance(editId, sent < MAX_REQUESTS ? await send(step.request) : 'too-many-conflicts');
    }
    return step.edit;
  } finally {
    removeEventListener('beforeunload', warnBeforeLeaving);
  }
}
