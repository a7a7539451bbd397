<script setup lang="ts">
import { CdxLookup } from '@wikimedia/codex';
import { computed, ref, watch } from 'vue';

import { api } from '../api/client';
import { useLoaded } from '../api/loading';
import { useFilters } from '../filters';
import { formatCount, t } from '../i18n';

const emit = defineEmits<{ choose: [id: string | null] }>();

const { query, filters } = useFilters();
const typed = ref<string | number>('');
const selected = ref<string | null>(null);

const search = computed(() => query.value.property ?? String(typed.value));
const { data } = useLoaded(() => api.properties({ ...filters.value, search: search.value }));

const choices = computed(() =>
  (data.value?.properties ?? []).map(({ id, label, violations }) => ({
    value: id,
    label,
    description: t('filter-property-count', id, violations, formatCount(violations)),
  })),
);

const label = computed(() => {
  const id = query.value.property;
  return data.value?.properties.find((property) => property.id === id)?.label ?? id ?? '';
});

watch(
  [() => query.value.property, label],
  ([id]) => {
    // With nothing selected, the filter was dropped because the curator is typing another name.
    if (id || selected.value) typed.value = label.value;
    selected.value = id ?? null;
  },
  { immediate: true },
);

function choose(id: string | number | null) {
  selected.value = id === null ? null : String(id);
  emit('choose', selected.value);
}
</script>

<template>
  <CdxLookup
    v-model:input-value="typed"
    :selected="selected"
    :menu-items="choices"
    :menu-config="{ visibleItemLimit: 8 }"
    :placeholder="t('filter-any')"
    clearable
    @update:selected="choose"
  >
    <template #no-results>{{ t('filter-property-none') }}</template>
  </CdxLookup>
</template>
