<script setup lang="ts">
import { CdxField, CdxLookup, type MenuItemData } from '@wikimedia/codex';
import { computed, onUnmounted, ref, shallowRef, watch } from 'vue';

import { messageOf, type Term } from '../api/client';
import { reviewApi } from '../api/review';
import { t } from '../i18n';
import { exactId, reportUnresolved } from './lookups';

const TYPING_PAUSE_MS = 200;

const props = defineProps<{ caseId: number; kind: 'item' | 'property'; label: string; initial?: Term | undefined }>();
const selected = defineModel<string | null>({ required: true });

const named = (id: string, label: string) => (label === id ? id : `${label} ${t('parentheses', id)}`);
const start = props.initial?.id ? [{ value: props.initial.id, label: named(props.initial.id, props.initial.text) }] : [];
const matches = shallowRef<MenuItemData[]>(start);
const typed = ref<string | number>(start[0]?.label ?? '');
const problem = ref('');
let pause: ReturnType<typeof setTimeout> | undefined;

// Codex rewrites the text to match its selection, so an id that may be half typed is kept apart from that.
const picked = ref(selected.value);
const resolved = computed(() => picked.value ?? exactId(String(typed.value), props.kind));
const isUnresolved = computed(() => !resolved.value && String(typed.value).trim() !== '');
const warning = computed(() =>
  [isUnresolved.value && t('lookup-id-needed'), problem.value && t('lookup-offline', problem.value)].filter(Boolean).join(' '),
);

reportUnresolved(isUnresolved);
watch(resolved, (id) => (selected.value = id));
watch(selected, (id) => {
  if (id !== resolved.value) [matches.value, picked.value, typed.value] = [start, id, ''];
});

async function search(text: string) {
  const reply = await reviewApi
    .entities(props.caseId, text.trim(), props.kind)
    .catch((failure) => ({ matches: [], problem: messageOf(failure) }));
  if (text !== typed.value) return;
  problem.value = reply.problem ?? '';
  matches.value = reply.matches.map(({ id, label, description }) => ({ value: id, label: named(id, label), description }));
}

function searchSoon(text: string) {
  clearTimeout(pause);
  if (!text.trim()) matches.value = [];
  else pause = setTimeout(() => picked.value || search(text), TYPING_PAUSE_MS);
}

onUnmounted(() => clearTimeout(pause));
</script>

<template>
  <CdxField :status="warning ? 'warning' : 'default'" :messages="{ warning }">
    <template #label>{{ label }}</template>
    <CdxLookup
      v-model:input-value="typed"
      :selected="picked"
      :menu-items="matches"
      :menu-config="{ visibleItemLimit: 5 }"
      :placeholder="t('lookup-placeholder')"
      maxlength="250"
      @update:selected="picked = $event === null ? null : String($event)"
      @input="searchSoon"
    >
      <template #no-results>{{ t('lookup-none') }}</template>
    </CdxLookup>
  </CdxField>
</template>
