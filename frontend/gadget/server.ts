import type { Api } from '../src/api/client';
import { t } from '../src/i18n';
import { connection, forgetConnection } from './connection';

const TIMEOUT_MS = 30_000;

export class ServerError extends Error {
  /** The status is 0 if there was no answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** From the wiki's pages no cookie is sent, since browsers may withhold them from another site. */
async function call<Reply>(path: string, body?: object, query: Record<string, string> = {}): Promise<Reply> {
  const token = connection()?.token;
  const address = new URL(`/api/gadget/${path}`, wikimendServer);
  address.search = String(new URLSearchParams({ ...query, uselang: mw.config.get('wgUserLanguage') }));
  let response: Response;
  let reply: Reply & Partial<Api['Problem']>;
  try {
    response = await fetch(address, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: { ...(body && { 'Content-Type': 'application/json' }), ...(token && { Authorization: `Bearer ${token}` }) },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response.json();
  } catch {
    throw new ServerError(t('gadget-unreachable'), 0);
  }
  if (response.ok) return reply;
  if (response.status === 401) forgetConnection();
  throw new ServerError(reply.message ?? t('gadget-unreachable'), response.status);
}

export const server = {
  item: (id: string, revision: number) =>
    call<Api['GadgetItem']>(`items/${id}`, undefined, { revision: String(revision) }),
  preview: (id: number, body: Api['GadgetPreviewRequest']) =>
    call<Api['PreviewView']>(`violations/${id}/preview`, body),
  decide: (id: number, body: Api['GadgetDecision']) => call<Api['GadgetDecided']>(`violations/${id}/decisions`, body),
  advance: (id: number, body: Api['GadgetReport']) => call<Api['GadgetStep']>(`edits/${id}/advance`, body),
};
