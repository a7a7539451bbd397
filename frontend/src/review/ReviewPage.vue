<script setup lang="ts">
import { CdxMessage, CdxProgressBar } from '@wikimedia/codex';
import { computed, onMounted, onUnmounted, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';

import { api } from '../api/client';
import { useLoaded } from '../api/loading';
import AgreementChip from '../components/AgreementChip.vue';
import LoadError from '../components/LoadError.vue';
import { useFilters } from '../filters';
import { formatCount, formatTime, t } from '../i18n';
import ActionBar from './ActionBar.vue';
import { choicesOf, openKeys, REJECT_KEYS } from './choices';
import EntityPanel from './EntityPanel.vue';
import { shortcutOf, stopRepeats } from './presses';
import RecordedRepair from './RecordedRepair.vue';
import { useReview } from './review';
import SystemColumn from './SystemColumn.vue';
import ViolationBox from './ViolationBox.vue';

const route = useRoute();
const router = useRouter();
const { query, filters } = useFilters();
const review = useReview();
const { current, last, isBusy, isOpen, error, canDecide, canTakeBack, decide } = review;
const { data: counts } = useLoaded(() => api.counts(filters.value));

const choices = computed(() => (current.value ? choicesOf(current.value) : []));

// The URL follows the case on screen. A change of it that we did not make starts a new sitting.
let ownId: string | undefined;
watch(
  [() => route.params.id?.toString() ?? '', filters],
  ([id, now], [, before]) => {
    if (route.name === 'review' && (id !== ownId || now !== before)) {
      void review.start(now, id ? Number(id) : undefined);
    }
  },
  { immediate: true },
);
watch(current, (shown) => {
  if (error.value) return;
  ownId = shown?.id.toString() ?? '';
  void router.replace({ name: 'review', params: { id: ownId }, query: query.value });
});

const skip = () => (isOpen.value ? decide('skip') : review.advance());

function onKey(event: KeyboardEvent) {
  const actions = new Map<string | undefined, () => unknown>([
    ['n', () => decide('reject_all')],
    ['s', skip],
    ['z', review.takeBack],
  ]);
  for (const { key, number } of choices.value) {
    actions.set(String(number), () => decide('accept', key));
    actions.set(REJECT_KEYS[number - 1], () => decide('reject', key));
  }
  const action = actions.get(shortcutOf(event) ?? '');
  if (action) {
    event.preventDefault();
    action();
  }
}

onMounted(() => window.addEventListener('keydown', onKey));
onUnmounted(() => window.removeEventListener('keydown', onKey));
</script>

<template>
  <div class="review" @click.capture="stopRepeats" @keydown.capture="stopRepeats">
    <LoadError v-if="error" :message="error" @retry="review.retry" />
    <article v-else-if="current" :key="current.id" class="case" :data-case="current.id" :aria-busy="isBusy">
      <div class="stack">
        <ViolationBox :shown="current" />
        <CdxMessage v-if="current.status !== 'open'" :type="current.status === 'accepted' ? 'success' : 'notice'">
          <strong>{{ t(`review-${current.status}`) }}</strong>
          <span v-if="current.last_decision">
            {{ ' ' + t('review-last-by', current.last_decision.curator, formatTime(current.last_decision.decided_at)) }}
          </span>
        </CdxMessage>
        <RecordedRepair v-if="current.recorded" :shown="current" :recorded="current.recorded" />
        <div class="row">
          <h2>{{ t('review-suggestions') }}</h2>
          <AgreementChip :agreement="current.agreement" />
          <span class="end subtle small">{{ t(`review-effect-${current.wiki.kind}`) }}</span>
        </div>
        <div class="systems">
          <SystemColumn
            v-for="answer in current.answers"
            :key="answer.system"
            :answer="answer"
            :shown="current"
            :choices="choices"
            :disabled="!canDecide"
            @decide="decide"
          />
        </div>
      </div>
      <aside class="entities" :aria-label="t('review-entities')">
        <EntityPanel v-for="(entity, index) in current.described" :key="index" :entity="entity" :shown="current" />
      </aside>
    </article>
    <CdxProgressBar v-else-if="isBusy" :aria-label="t('loading')" />
    <div v-else class="empty stack">
      <h1>{{ t('review-finished') }}</h1>
      <RouterLink :to="{ name: 'queue', query }">{{ t('review-back') }}</RouterLink>
      <RouterLink :to="{ name: 'agreement' }">{{ t('review-see-agreement') }}</RouterLink>
    </div>
    <ActionBar
      :last="last"
      :can-reject="canDecide && current !== null && openKeys(current).length > 0"
      :can-skip="canDecide || (current !== null && !isOpen)"
      :can-take-back="canTakeBack"
      :is-decided="current !== null && !isOpen"
      :remaining="counts ? t('review-remaining', counts.total, formatCount(counts.total)) : ''"
      @reject-all="decide('reject_all')"
      @skip="skip"
      @take-back="review.takeBack"
    />
  </div>
</template>

<style scoped>
.review {
  display: grid;
  grid-template: 1fr auto / minmax(0, 1fr);
  align-items: start;
  gap: 1rem;
  min-height: calc(100dvh - 4.45rem);
  margin-bottom: -1.25rem;
}

.case {
  display: grid;
  grid-template-columns: minmax(0, 1fr) clamp(19rem, 25vw, 24rem);
  align-items: start;
  gap: 1rem 2rem;
}

.systems,
.entities {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
  align-items: start;
  gap: 1rem;
}

@media (max-width: 1180px) {
  .case {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
