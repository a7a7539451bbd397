<script setup lang="ts">
import { CdxField, CdxTextArea } from '@wikimedia/codex';

import { t } from '../i18n';

const note = defineModel<string>({ required: true });
</script>

<template>
  <CdxField>
    <template #label>{{ t('note-label') }}</template>
    <template #description>{{ t('note-help') }}</template>
    <CdxTextArea v-model="note" rows="2" maxlength="1000" dir="auto" />
  </CdxField>
</template>
