<script setup lang="ts">
import { CdxField, CdxLookup, type MenuItemData } from '@wikimedia/codex';
import { onUnmounted, ref, shallowRef } from 'vue';

import { messageOf, type Term } from '../api/client';
import { reviewApi } from '../api/review';
import { t } from '../i18n';

const TYPING_PAUSE_MS = 200;

const props = defineProps<{ caseId: number; kind: 'item' | 'property'; label: string; initial?: Term | undefined }>();
const selected = defineModel<string | null>({ required: true });

const named = (id: string, label: string) => (label === id ? id : `${label} ${t('parentheses', id)}`);
const start = props.initial?.id ? [{ value: props.initial.id, label: named(props.initial.id, props.initial.text) }] : [];
const matches = shallowRef<MenuItemData[]>(start);
const typed = ref<string | number>(start[0]?.label ?? '');
const problem = ref('');
let pause: ReturnType<typeof setTimeout> | undefined;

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
  else pause = setTimeout(() => selected.value || search(text), TYPING_PAUSE_MS);
}

onUnmounted(() => clearTimeout(pause));
</script>

<template>
  <CdxField :status="problem ? 'warning' : 'default'" :messages="{ warning: t('lookup-offline', problem) }">
    <template #label>{{ label }}</template>
    <CdxLookup
      v-model:input-value="typed"
      :selected="selected"
      :menu-items="matches"
      :menu-config="{ visibleItemLimit: 5 }"
      :placeholder="t('lookup-placeholder')"
      maxlength="250"
      @update:selected="selected = $event === null ? null : String($event)"
      @input="searchSoon"
    >
      <template #no-results>{{ t('lookup-none') }}</template>
    </CdxLookup>
  </CdxField>
</template>
