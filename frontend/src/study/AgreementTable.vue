<script setup lang="ts">
import { CdxTable, type TableColumn } from '@wikimedia/codex';
import { computed, onMounted, useTemplateRef } from 'vue';

import type { Api } from '../api/client';
import { formatCount, formatShare, t } from '../i18n';

const COUNTS = [
  'judged',
  'accepted',
  'rejected',
  'not_chosen',
  'own_fix',
  'data_right',
  'constraint_wrong',
  'duplicates',
  'unsure',
  'later_accepted',
  'no_suggestion',
  'skipped',
] as const;

const props = defineProps<{ caption: string; rows: (Api['AgreementRow'] & { type?: string })[] }>();

const columns = computed<TableColumn[]>(() => [
  ...(props.rows[0]?.type ? [{ id: 'type', label: t('filter-type') }] : []),
  { id: 'title', label: t('study-system') },
  { id: 'acceptance', label: t('study-acceptance') },
  ...COUNTS.map((id) => ({ id, label: t(`study-${id}`), textAlign: 'number' as const })),
]);

const data = computed(() =>
  props.rows.map((row, index) => ({
    ...row,
    ...Object.fromEntries(COUNTS.map((name) => [name, formatCount(row[name])])),
    startsType: row.type !== props.rows[index - 1]?.type,
  })),
);

const table = useTemplateRef<{ $el: HTMLElement }>('table');
// The table scrolls sideways on a narrow screen, which a keyboard can do only if it has the focus.
onMounted(() => table.value?.$el.querySelector('.cdx-table__table-wrapper')?.setAttribute('tabindex', '0'));
</script>

<template>
  <CdxTable ref="table" :caption="caption" :columns="columns" :data="data">
    <template #item-type="{ item, row }">
      <strong :class="{ 'visually-hidden': !row.startsType }">{{ item }}</strong>
    </template>
    <template #item-title="{ item }"><bdi>{{ item }}</bdi></template>
    <template #item-acceptance="{ item, row }">
      <div v-if="item !== null" class="acceptance">
        <strong>{{ formatShare(item) }}</strong>
        <svg height="14" aria-hidden="true">
          <line class="axis" x1="0" x2="100%" y1="7" y2="7" />
          <line :x1="`${100 * row.acceptance_low}%`" :x2="`${100 * row.acceptance_high}%`" y1="7" y2="7" />
          <circle :cx="`${100 * item}%`" cy="7" r="5" />
        </svg>
        <span class="subtle">{{ t('study-interval', formatShare(row.acceptance_low), formatShare(row.acceptance_high)) }}</span>
      </div>
    </template>
  </CdxTable>
</template>

<style scoped>
.acceptance {
  display: grid;
  grid-template-columns: 2.5rem clamp(4rem, 7vw, 14rem) auto;
  align-items: center;
  gap: 0.75rem;
  white-space: nowrap;
}

svg {
  overflow: visible;
  width: 100%;
  fill: var(--color-progressive);
}

line {
  stroke: var(--color-progressive);
  stroke-opacity: 0.4;
  stroke-width: 6;
}

line.axis {
  stroke: var(--border-color-subtle);
  stroke-opacity: 1;
  stroke-width: 1;
}

:deep(.cdx-table__header__caption) {
  font-size: 1rem;
}

:deep(.cdx-table__table :is(th, td)) {
  padding-inline: 0.5rem;
}

[dir='rtl'] svg {
  scale: -1 1;
}

:deep(td) {
  position: relative;
}
</style>
