<script setup lang="ts">
import { computed } from 'vue';

import type { Api } from '../api/client';
import TermLink from '../components/TermLink.vue';
import { hasMessage, t } from '../i18n';

const props = defineProps<{ snak: Api['SnakView'] }>();

const note = computed(() => {
  const { is_date, is_julian, precision } = props.snak;
  if (!precision) return '';
  if (!is_date) return t('edit-to-degrees', String(precision));
  const name = hasMessage(`edit-precision-${precision}`) ? t(`edit-precision-${precision}`) : String(precision);
  return t(is_julian ? 'edit-to-julian' : 'edit-to-gregorian', name);
});
</script>

<template>
  <span>
    <TermLink :term="snak.property" />{{ t('colon') }}
    <TermLink v-if="snak.value" :term="snak.value" />
    <em v-else>{{ t('edit-no-value') }}</em>
    <template v-if="snak.unit">{{ ' ' }}<TermLink :term="snak.unit" /></template>
    <span v-if="note" class="subtle">{{ ' ' + t('parentheses', note) }}</span>
  </span>
</template>
