<script setup lang="ts">
import { CdxButton, CdxIcon, CdxMessage, CdxProgressBar } from '@wikimedia/codex';
import { cdxIconNext, cdxIconPrevious } from '@wikimedia/codex-icons';
import { computed } from 'vue';
import { useRoute, useRouter } from 'vue-router';

import { api } from '../api/client';
import { useLoaded } from '../api/loading';
import ButtonLink from '../components/ButtonLink.vue';
import LoadError from '../components/LoadError.vue';
import RichMessage from '../components/RichMessage';
import { useFilters } from '../filters';
import { formatCount, t } from '../i18n';
import QueueFilters from './QueueFilters.vue';
import QueueRow from './QueueRow.vue';

const route = useRoute();
const router = useRouter();
const { query, filters } = useFilters();

const after = computed(() => route.query.after?.toString());
const before = computed(() => route.query.before?.toString());

const { data: site } = useLoaded(api.site);
const { data, error, loading, retry } = useLoaded(async () => {
  const [page, counts] = await Promise.all([
    api.violations({ ...filters.value, after: after.value, before: before.value }),
    api.counts(filters.value),
  ]);
  return { page, counts };
});

const rows = computed(() => data.value?.page.violations ?? []);
const hasPrevious = computed(() => (before.value ? data.value?.page.has_more : Boolean(after.value)));
const hasNext = computed(() => Boolean(before.value) || data.value?.page.has_more);
const isPractice = computed(() => site.value?.wikis.some((wiki) => wiki.kind === 'practice'));
const hasSeveralWikis = computed(() => (site.value?.wikis.length ?? 0) > 1);
const COMMANDS = ['wikimend demo', 'wikimend scan', 'wikimend import'].map((code) => ({ code }));

async function turn(place: { after?: string; before?: string }) {
  await router.push({ query: { ...query.value, ...place } });
  window.scrollTo(0, 0);
}
</script>

<template>
  <div class="stack">
    <div class="row page-heading">
      <h1>{{ t('queue-title') }}</h1>
      <span v-if="data" class="subtle" role="status">
        {{ t('queue-count', data.counts.total, formatCount(data.counts.total)) }}
      </span>
      <RouterLink v-if="data?.counts.total" v-slot="{ href, navigate }" :to="{ name: 'review', query }" custom>
        <ButtonLink class="end" primary :href="href" @click="navigate">{{ t('queue-start') }}</ButtonLink>
      </RouterLink>
    </div>
    <CdxMessage v-if="isPractice && !hasSeveralWikis" type="warning">{{ t('wiki-practice-notice') }}</CdxMessage>
    <div v-if="site && !site.wikis.length" class="empty stack">
      <h2>{{ t('queue-unfilled') }}</h2>
      <RichMessage message="queue-unfilled-help" :args="COMMANDS" />
    </div>
    <template v-else>
      <QueueFilters :counts="data?.counts" :wikis="site?.wikis ?? []" />
      <LoadError v-if="error" :message="error" @retry="retry" />
      <CdxProgressBar v-else-if="!data" :aria-label="t('loading')" />
      <div v-else-if="!rows.length" class="empty stack">
        <h2>{{ t('queue-no-match') }}</h2>
        <RouterLink to="/">{{ t('whole-queue') }}</RouterLink>
      </div>
      <template v-else>
        <ol class="plain-list violations" :aria-busy="loading" :aria-label="t('queue-title')">
          <QueueRow
            v-for="violation in rows"
            :key="violation.id"
            :violation="violation"
            :show-wiki="hasSeveralWikis"
            :to="{ name: 'review', params: { id: violation.id }, query }"
          />
        </ol>
        <nav class="row" :aria-label="t('queue-pages')">
          <span class="subtle small">{{ t('queue-order') }}</span>
          <span class="row end">
            <CdxButton :disabled="!hasPrevious" @click="turn({ before: rows[0]?.place })">
              <CdxIcon :icon="cdxIconPrevious" size="small" />{{ t('queue-previous') }}
            </CdxButton>
            <CdxButton :disabled="!hasNext" @click="turn({ after: rows.at(-1)?.place })">
              {{ t('queue-next') }}<CdxIcon :icon="cdxIconNext" size="small" />
            </CdxButton>
          </span>
        </nav>
      </template>
    </template>
  </div>
</template>

<style scoped>
.violations {
  border-top: var(--border);
}

.violations[aria-busy='true'] {
  opacity: 0.5;
  transition: opacity 0.2s 0.2s;
}
</style>
