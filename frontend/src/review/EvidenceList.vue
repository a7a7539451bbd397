<script setup lang="ts">
import type { Api } from '../api/client';
import RichMessage from '../components/RichMessage';
import { t } from '../i18n';
import { evidenceWording } from './wording';

defineProps<{ evidence: Api['EvidenceView'][] }>();
</script>

<template>
  <ul>
    <li v-for="(reason, index) in evidence" :key="index">
      <details v-if="reason.key === 'rule-text'">
        <summary>{{ t('offer-rule') }}</summary>
        <RichMessage v-bind="evidenceWording(reason)" dir="ltr" />
      </details>
      <RichMessage v-else v-bind="evidenceWording(reason)" />
      <span v-if="reason.revisions.some(({ url }) => url)" class="diffs">
        <a
          v-for="({ id, url }, number) in reason.revisions"
          :key="id"
          :href="url ?? undefined"
          target="_blank"
          rel="noopener noreferrer"
        >{{ t('offer-past-edit', number + 1) }}</a>
      </span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  margin: 0.25rem 0 0;
  padding-inline-start: 1.1rem;
  overflow-wrap: anywhere;
}

li + li {
  margin-top: 0.25rem;
}

li:has(> details) {
  list-style: none;
}

.diffs {
  display: flex;
  flex-wrap: wrap;
  gap: 0 0.625rem;
}
</style>
