<script setup lang="ts">
import type { Api } from '../api/client';
import RichMessage from '../components/RichMessage';
import { t } from '../i18n';
import SnakText from './SnakText.vue';

defineProps<{ swap: Api['SwapView'] }>();
</script>

<template>
  <div class="swap" :class="swap.fate">
    <div class="small"><RichMessage :message="`edit-${swap.fate}`" :args="[swap.entity]" /></div>
    <strong><SnakText :snak="swap.snak" /></strong>
    <ul class="small">
      <li>{{ t(swap.fate === 'deprecate' ? 'edit-rank-deprecated' : 'edit-rank', t(`edit-rank-is-${swap.rank}`)) }}</li>
      <li v-if="swap.reason">{{ t('edit-reason-added') }} <SnakText :snak="swap.reason" /></li>
      <li v-if="swap.qualifiers.length || !swap.reason">
        {{ swap.qualifiers.length ? t(`edit-qualifiers-${swap.fate}`, swap.qualifiers.length) : t('edit-no-qualifiers') }}
        <ul v-if="swap.qualifiers.length">
          <li v-for="(snak, index) in swap.qualifiers" :key="index"><SnakText :snak /></li>
        </ul>
      </li>
      <li>
        {{ swap.references.length ? t(`edit-references-${swap.fate}`, swap.references.length) : t('edit-no-references') }}
        <ul v-if="swap.references.length">
          <li v-for="(snaks, index) in swap.references" :key="index">
            <div v-for="(snak, place) in snaks" :key="place"><SnakText :snak /></div>
          </li>
        </ul>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.swap {
  padding: 0.375rem 0.625rem;
  border: var(--border);
  border-inline-start: 3px solid var(--color-success);
}

.remove {
  border-inline-start-color: var(--color-error);
}

.deprecate {
  border-inline-start-color: var(--color-warning);
}

.swap :deep(a) {
  text-decoration: underline;
}

ul {
  margin: 0;
  padding-inline-start: 1.1rem;
}
</style>
