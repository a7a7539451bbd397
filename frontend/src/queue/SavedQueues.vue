<script setup lang="ts">
import { CdxButton, CdxDialog, CdxField, CdxIcon, CdxMessage, CdxTextInput } from '@wikimedia/codex';
import { cdxIconBookmarkOutline, cdxIconClose } from '@wikimedia/codex-icons';
import { ref } from 'vue';

import { messageOf, type Api } from '../api/client';
import { useLoaded } from '../api/loading';
import { reviewApi } from '../api/review';
import { useFilters } from '../filters';
import { t } from '../i18n';

const { filters } = useFilters();
const { data, error } = useLoaded(reviewApi.queues);
const isNaming = ref(false);
const name = ref('');

async function change(request: Promise<Api['SavedQueues']>) {
  try {
    [data.value, error.value] = [await request, ''];
  } catch (failure) {
    error.value = messageOf(failure);
  }
  isNaming.value = false;
}

function save() {
  if (name.value.trim()) void change(reviewApi.saveQueue(name.value, filters.value));
}
</script>

<template>
  <CdxButton @click="isNaming = true"><CdxIcon :icon="cdxIconBookmarkOutline" size="small" />{{ t('saved-save') }}</CdxButton>
  <nav v-if="data?.queues.length" class="row" :aria-label="t('saved-title')">
    <span v-for="queue in data.queues" :key="queue.id" class="saved">
      <RouterLink :to="{ name: 'queue', query: queue.filters }" aria-current-value="false"><bdi>{{ queue.name }}</bdi></RouterLink>
      <CdxButton weight="quiet" :aria-label="t('saved-delete', queue.name)" @click="change(reviewApi.deleteQueue(queue.id))">
        <CdxIcon :icon="cdxIconClose" size="x-small" />
      </CdxButton>
    </span>
  </nav>
  <CdxMessage v-if="error" type="error" inline>{{ error }}</CdxMessage>
  <CdxDialog
    v-if="isNaming"
    v-model:open="isNaming"
    :title="t('saved-save')"
    use-close-button
    :primary-action="{ label: t('saved-confirm'), actionType: 'progressive', disabled: !name.trim() }"
    @primary="save"
  >
    <CdxField>
      <template #label>{{ t('saved-name') }}</template>
      <template #description>{{ t('saved-help') }}</template>
      <CdxTextInput v-model="name" maxlength="80" @keydown.enter.prevent="save" />
    </CdxField>
  </CdxDialog>
</template>

<style scoped>
.saved {
  display: inline-flex;
  align-items: center;
  padding-inline-start: 0.75rem;
  border: var(--border);
  border-radius: 1rem;
  overflow-wrap: anywhere;
}

.saved > .cdx-button {
  flex: none;
  border-radius: 1rem;
}
</style>
