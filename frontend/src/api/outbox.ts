import { computed, ref, shallowReactive } from 'vue';

import { afterPaint } from '../painting';
import { api, ApiError, messageOf, type Api, type Case } from './client';

interface Letter {
  caseId: number;
  request: Api['DecisionBody'];
  resolve: (saved: Case | null) => void;
}

/** Saves decisions one by one in the background, so that the curator need not wait for the server. */
export function createOutbox(save: typeof api.decide) {
  const waiting = shallowReactive<Letter[]>([]);
  const failure = ref('');
  const refusals = ref<{ caseId: number; message: string }[]>([]);
  const timesEmptied = ref(0);
  let isSending = false;

  async function flush() {
    if (isSending) return;
    isSending = true;
    failure.value = '';
    for (let letter = waiting[0]; letter && !failure.value; letter = waiting[0]) {
      await deliver(letter);
    }
    isSending = false;
    if (!waiting.length) timesEmptied.value++;
  }

  async function deliver({ caseId, request, resolve }: Letter) {
    try {
      resolve(await save(caseId, request));
    } catch (error) {
      if (!(error instanceof ApiError && error.refused)) {
        // The letter stays. It keeps its request id, so sending it again cannot record it twice.
        failure.value = messageOf(error);
        return;
      }
      refusals.value.push({ caseId, message: error.message });
      resolve(null);
    }
    waiting.shift();
  }

  /** Resolves to the case as saved, or to null if the server refused the decision. */
  function send(caseId: number, request: Api['DecisionBody']) {
    return new Promise<Case | null>((resolve) => {
      waiting.push({ caseId, request, resolve });
      void flush();
    });
  }

  return { send, retry: flush, unsaved: computed(() => waiting.length), failure, refusals, timesEmptied };
}

export const outbox = createOutbox((id, request) => afterPaint().then(() => api.decide(id, request)));
