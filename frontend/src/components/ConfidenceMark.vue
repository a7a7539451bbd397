<script setup lang="ts">
import { computed } from 'vue';

import { formatScore, formatShare, t } from '../i18n';

const props = defineProps<{ confidence: number; calibrated: boolean }>();

// Rounding must not promise certainty, or deny all hope.
const probability = computed(() => Math.min(Math.max(props.confidence, 0.01), 0.99));
</script>

<template>
  <span v-if="calibrated" class="confidence" :title="t('probability-hint')">
    <span class="track" aria-hidden="true"><span :style="{ width: `${100 * probability}%` }" /></span>
    <strong>{{ t('probability', formatShare(probability)) }}</strong>
  </span>
  <span v-else class="confidence subtle" :title="t('score-hint')">{{ t('score', formatScore(confidence)) }}</span>
</template>

<style scoped>
.confidence {
  display: inline-flex;
  align-items: center;
  gap: 0.5rem;
  white-space: nowrap;
  cursor: help;
}

.track {
  overflow: hidden;
  width: 3rem;
  height: 0.5rem;
  border-radius: 1rem;
  background: var(--background-color-disabled);
}

.track span {
  display: block;
  height: 100%;
  background: var(--background-color-progressive);
}
</style>
