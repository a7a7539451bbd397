import { computed, ref, shallowReactive, shallowRef } from 'vue';

import { api, messageOf, type Api, type Case, type Filters } from '../api/client';
import { outbox } from '../api/outbox';
import { openKeys } from './choices';
import { Upcoming } from './upcoming';

type Verdict = Exclude<Api['DecisionRequest']['action'], 'take_back'>;

export interface Decided {
  shown: Case;
  action: Verdict;
  requestId: string;
  /** The case once the server has the decision. */
  saved?: Case;
}

/** One sitting: the case on screen, the decisions made so far, and the way on and back. */
export function useReview() {
  const current = shallowRef<Case | null>(null);
  const isBusy = ref(true);
  const error = ref('');
  const decided = shallowReactive<Decided[]>([]);
  let upcoming: Upcoming;
  let shownAt = 0;
  let lastStep: () => Promise<Case | null>;

  const isReady = computed(() => !isBusy.value && !error.value && !outbox.failure.value);
  const isOpen = computed(() => ['open', 'skipped'].includes(current.value?.status ?? ''));
  const canDecide = computed(() => isReady.value && isOpen.value);
  const canTakeBack = computed(() => isReady.value && Boolean(decided.length || current.value?.last_decision));

  async function show(step: () => Promise<Case | null>) {
    lastStep = step;
    isBusy.value = true;
    const outcome = await step().then(
      (found) => ({ found, message: '' }),
      (failure) => ({ found: null, message: messageOf(failure) }),
    );
    if (lastStep !== step) return;
    current.value = outcome.found;
    error.value = outcome.message;
    shownAt = performance.now();
    isBusy.value = false;
  }

  function start(filters: Filters, id?: number) {
    decided.length = 0;
    return show(async () => {
      const first = id === undefined ? undefined : await api.case(id);
      upcoming = new Upcoming(filters, first);
      return first ?? upcoming.next();
    });
  }

  function advance() {
    if (isReady.value && current.value) void show(() => upcoming.next());
  }

  async function decide(action: Verdict, repairKey?: string) {
    const shown = current.value;
    if (!shown || !canDecide.value) return;
    const open = openKeys(shown);
    if (repairKey ? !open.includes(repairKey) : action === 'reject_all' && !open.length) return;

    const decision = shallowReactive<Decided>({ shown, action, requestId: crypto.randomUUID() });
    decided.push(decision);
    const saving = outbox.send(shown.id, {
      request_id: decision.requestId,
      action,
      snapshot: shown.snapshot,
      repair_key: repairKey ?? null,
      seconds_taken: (performance.now() - shownAt) / 1000,
    });
    if (action === 'reject' && repairKey && open.length > 1) {
      current.value = { ...shown, rejected_keys: [...shown.rejected_keys, repairKey] };
    } else {
      advance();
    }

    const saved = await saving;
    if (saved) {
      decision.saved = saved;
      return;
    }
    if (decided.includes(decision)) decided.splice(decided.indexOf(decision), 1);
    if (current.value?.id === shown.id && !isBusy.value) await show(() => api.case(shown.id));
  }

  /** The last decision of this sitting or, if there is none, the last one on the case on screen. */
  function takeBack() {
    if (!canTakeBack.value) return;
    const last = decided.pop();
    const target = last?.shown ?? current.value;
    if (!target) return;
    if (current.value && current.value.id !== target.id) upcoming.putBack(current.value.id);
    const saving = outbox.send(target.id, {
      request_id: crypto.randomUUID(),
      action: 'take_back',
      snapshot: target.snapshot,
      takes_back: last?.requestId ?? target.last_decision?.request_id ?? null,
    });
    void show(async () => (await saving) ?? api.case(target.id));
  }

  const retry = () => show(lastStep);
  const last = computed(() => decided.at(-1));

  return { current, last, isBusy, isOpen, error, canDecide, canTakeBack, start, decide, advance, takeBack, retry };
}
