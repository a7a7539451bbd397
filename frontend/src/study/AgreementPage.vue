<script setup lang="ts">
import { CdxIcon, CdxProgressBar } from '@wikimedia/codex';
import { cdxIconDownload } from '@wikimedia/codex-icons';
import { computed } from 'vue';

import { api } from '../api/client';
import { useLoaded } from '../api/loading';
import ButtonLink from '../components/ButtonLink.vue';
import LoadError from '../components/LoadError.vue';
import { isolate, t, typeName } from '../i18n';
import AgreementTable from './AgreementTable.vue';

const { data, error, retry } = useLoaded(() => Promise.all([api.site(), api.agreement()]));

const sections = computed(() => {
  if (!data.value) return [];
  const [{ wikis }, { rows }] = data.value;
  return wikis
    .map((wiki) => {
      const own = rows.filter((row) => row.wiki === wiki.name);
      const byType = own
        .flatMap((row) => (row.constraint_type ? [{ ...row, type: typeName(row.constraint_type) }] : []))
        .sort((a, b) => a.type.localeCompare(b.type));
      return { wiki, overall: own.filter((row) => !row.constraint_type), byType };
    })
    .filter(({ overall }) => overall.length);
});
</script>

<template>
  <div class="stack">
    <div class="row page-heading">
      <h1>{{ t('study-title') }}</h1>
      <span class="row end">
        <ButtonLink v-for="name in ['decisions', 'agreement']" :key="name" :href="`/api/${name}.csv`" download>
          <CdxIcon :icon="cdxIconDownload" size="small" />{{ t(`study-download-${name}`) }}
        </ButtonLink>
      </span>
    </div>
    <p class="subtle introduction">{{ t('study-introduction') }}</p>
    <LoadError v-if="error" :message="error" @retry="retry" />
    <CdxProgressBar v-else-if="!data" :aria-label="t('loading')" />
    <div v-else-if="!sections.length" class="empty stack">
      <h2>{{ t('study-empty') }}</h2>
      <RouterLink :to="{ name: 'review' }">{{ t('queue-start') }}</RouterLink>
    </div>
    <section v-for="{ wiki, overall, byType } in sections" :key="wiki.id" class="stack">
      <h2>{{ t(`wiki-${wiki.kind}`, isolate(wiki.name)) }}</h2>
      <AgreementTable :caption="t('study-overall')" :rows="overall" />
      <AgreementTable :caption="t('study-by-type')" :rows="byType" />
    </section>
  </div>
</template>

<style scoped>
.introduction {
  max-width: 56rem;
}
</style>
