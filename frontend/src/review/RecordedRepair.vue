<script setup lang="ts">
import type { Api, Case } from '../api/client';
import RepairDiff from '../components/RepairDiff.vue';
import { t } from '../i18n';
import { comparisonOf } from './choices';

defineProps<{ shown: Case; recorded: Api['RecordedView'] }>();
</script>

<template>
  <section class="stack recorded">
    <div class="row">
      <h2>{{ t('recorded-title') }}</h2>
      <span class="subtle">{{ t(`recorded-${comparisonOf(shown)}`) }}</span>
      <a v-if="recorded.revision.url" :href="recorded.revision.url" target="_blank" rel="noopener noreferrer">
        {{ t('recorded-diff') }}
      </a>
    </div>
    <RepairDiff v-if="shown.triples[0]" :repair="recorded.repair" :subject="shown.triples[0].subject" />
  </section>
</template>

<style scoped>
.recorded {
  gap: 0.5rem;
}
</style>
