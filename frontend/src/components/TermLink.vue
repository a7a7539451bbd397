<script setup lang="ts">
import { computed } from 'vue';

import type { Term } from '../api/client';
import { t } from '../i18n';

const props = defineProps<{ term: Term; withId?: boolean; unlinked?: boolean }>();

const href = computed(() => (props.unlinked ? null : props.term.url));
const note = computed(() => {
  const { ambiguous, id, kind, language, text } = props.term;
  if (kind === 'text') return language;
  return (props.withId || ambiguous) && id !== text ? id : null;
});
</script>

<template>
  <span class="term" :class="`term-${term.kind}`">
    <a v-if="href" :href="href" target="_blank" rel="noopener noreferrer" :title="term.id ?? undefined">
      <bdi :lang="term.language ?? undefined">{{ term.text }}</bdi>
    </a>
    <bdi v-else-if="term.kind === 'unknown'">{{ t('unknown-value') }}</bdi>
    <bdi v-else :lang="term.language ?? undefined" :title="term.id ?? undefined">{{ term.text }}</bdi>
    <span v-if="note" class="term-note">{{ ' ' + t('parentheses', note) }}</span>
  </span>
</template>

<style scoped>
.term {
  overflow-wrap: anywhere;
}

.term-text bdi {
  white-space: break-spaces;
}

.term-text bdi::before {
  content: open-quote;
}

.term-text bdi::after {
  content: close-quote;
}

.term-unknown {
  font-style: italic;
}

.term-note {
  color: var(--color-subtle);
  font-family: sans-serif;
  font-size: max(0.6em, 0.75rem);
  font-weight: normal;
}
</style>
