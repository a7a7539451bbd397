<script setup lang="ts">
import { computed } from 'vue';

import { t } from '../i18n';
import { comparisonOf } from './choices';
import type { Decided } from './review';

const props = defineProps<{ decided: Decided }>();

const comparison = computed(() => props.decided.saved && comparisonOf(props.decided.saved));
</script>

<template>
  <p class="last-decision">
    <strong>{{ t(decided.saved ? `last-${decided.action}` : 'last-saving') }}</strong>
    <span v-if="comparison" :class="comparison">{{ t(`recorded-${comparison}`) }}</span>
    <RouterLink :to="{ name: 'review', params: { id: decided.shown.id }, query: $route.query }">
      <bdi>{{ decided.shown.triples[0]?.subject.text }}</bdi>
    </RouterLink>
  </p>
</template>

<style scoped>
p {
  display: flex;
  flex-wrap: wrap;
  gap: 0 0.5rem;
}

a {
  flex: 1 1 5rem;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}

.same {
  color: var(--color-success);
}
</style>
