<script setup lang="ts">
import { CdxField, CdxLookup, type MenuItemData } from '@wikimedia/codex';
import { ref, shallowRef } from 'vue';

import { messageOf } from '../api/client';
import { t } from '../i18n';
import { edits } from './api';

const PAUSE_MS = 250;

const props = defineProps<{ violationId: number; label: string }>();
const itemId = defineModel<string | null>({ required: true });
const text = ref(itemId.value ?? '');
const found = shallowRef<MenuItemData[]>([]);
const problem = ref('');
let timer: ReturnType<typeof setTimeout> | undefined;

async function search(typed: string) {
  const reply = await edits.search(props.violationId, typed).catch((error) => ({ matches: [], problem: messageOf(error) }));
  if (typed !== text.value.trim()) return;
  const matches = reply.matches.map(({ id, label, description }) => ({ value: id, label, supportingText: id, description }));
  const typedId = /(?:^|\/)(Q[1-9]\d*)$/i.exec(typed)?.[1]?.toUpperCase();
  found.value = typedId && !matches.some(({ value }) => value === typedId) ? [{ value: typedId }] : matches;
  problem.value = reply.problem ?? '';
}

function onInput() {
  clearTimeout(timer);
  const typed = text.value.trim();
  if (typed) timer = setTimeout(() => void search(typed), PAUSE_MS);
  else found.value = [];
}
</script>

<template>
  <CdxField :status="problem ? 'warning' : 'default'" :messages="{ warning: problem }">
    <template #label>{{ label }}</template>
    <CdxLookup v-model:selected="itemId" v-model:input-value="text" :menu-items="found" @input="onInput">
      <template #no-results>{{ t('edit-no-item') }}</template>
    </CdxLookup>
  </CdxField>
</template>
