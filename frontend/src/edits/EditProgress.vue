<script setup lang="ts">
import { CdxInfoChip, type StatusType } from '@wikimedia/codex';

import type { Api } from '../api/client';
import { formatTime, t } from '../i18n';

const STATUSES: Partial<Record<Api['ProgressView']['state'], StatusType>> = {
  saved: 'success',
  throttled: 'warning',
  stopped: 'warning',
  failed: 'error',
  half_done: 'error',
};

defineProps<{ progress: Api['ProgressView']; isUndo?: boolean }>();
</script>

<template>
  <span class="row">
    <CdxInfoChip :status="STATUSES[progress.state] ?? 'notice'">
      {{ isUndo ? t('edit-undo-is', t(`edit-state-${progress.state}`)) : t(`edit-state-${progress.state}`) }}
    </CdxInfoChip>
    <template v-for="{ id, url } in progress.revisions" :key="id">
      <a v-if="url" :href="url" target="_blank" rel="noopener noreferrer">{{ t('edit-diff', String(id)) }}</a>
      <span v-else>{{ t('edit-revision', String(id)) }}</span>
    </template>
    <span v-if="progress.state === 'half_done'">{{ t('edit-half-done') }}</span>
    <span v-if="progress.reason">{{ t(isUndo && progress.reason === 'changed' ? 'edit-why-no-undo' : `edit-why-${progress.reason}`) }}</span>
    <bdi v-if="progress.detail" class="subtle">{{ progress.detail }}</bdi>
    <span v-if="progress.state === 'throttled'">{{ t('edit-next-try', formatTime(progress.due_at)) }}</span>
  </span>
</template>

<style scoped>
.row {
  gap: 0.25rem 0.5rem;
  overflow-wrap: anywhere;
}
</style>
