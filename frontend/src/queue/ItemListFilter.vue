<script setup lang="ts">
import { CdxButton, CdxDialog, CdxField, CdxIcon, CdxMessage, CdxTextArea } from '@wikimedia/codex';
import { cdxIconClose, cdxIconListBullet } from '@wikimedia/codex-icons';
import { ref, shallowRef } from 'vue';

import { messageOf } from '../api/client';
import { reviewApi } from '../api/review';
import { formatCount, t } from '../i18n';

const MAX_FILE_MEGABYTES = 10;

defineProps<{ size?: number | null | undefined }>();
const emit = defineEmits<{ choose: [digest: string | null] }>();

const isOpen = ref(false);
const pasted = ref('');
const error = ref('');
const notes = shallowRef<string[]>([]);

async function use(text: string | Promise<string>) {
  try {
    const list = await reviewApi.addItemList(await text);
    [notes.value, error.value, isOpen.value] = [list.notes, '', false];
    emit('choose', list.digest);
  } catch (failure) {
    error.value = messageOf(failure);
  }
}

async function upload(event: Event) {
  const input = event.target as HTMLInputElement;
  const file = input.files?.[0];
  if (!file) return;
  if (file.size > MAX_FILE_MEGABYTES * 1e6) error.value = t('items-too-big', MAX_FILE_MEGABYTES);
  else await use(file.text());
  // Choosing the same file again, once it is mended, must count as a change.
  input.value = '';
}
</script>

<template>
  <template v-if="typeof size === 'number'">
    <CdxButton action="progressive" :title="t('items-clear')" @click="emit('choose', null)">
      {{ t('items-chosen', size, formatCount(size)) }}
      <CdxIcon :icon="cdxIconClose" size="x-small" :icon-label="t('items-clear')" />
    </CdxButton>
    <bdi v-for="note in notes" :key="note" class="subtle small" role="status">{{ note }}</bdi>
  </template>
  <CdxButton v-else @click="isOpen = true"><CdxIcon :icon="cdxIconListBullet" size="small" />{{ t('items-open') }}</CdxButton>
  <CdxDialog
    v-if="isOpen"
    v-model:open="isOpen"
    :title="t('items-title')"
    use-close-button
    :primary-action="{ label: t('items-apply'), actionType: 'progressive', disabled: !pasted.trim() }"
    @primary="use(pasted)"
  >
    <div class="fields">
      <CdxField>
        <template #label>{{ t('items-paste') }}</template>
        <template #description>{{ t('items-paste-help') }}</template>
        <CdxTextArea v-model="pasted" rows="6" dir="ltr" />
      </CdxField>
      <label class="stack file">
        <strong>{{ t('items-upload') }}</strong>
        <input type="file" accept=".csv,.tsv,.txt,.json" @change="upload">
      </label>
      <CdxMessage v-if="error" type="error"><bdi>{{ error }}</bdi></CdxMessage>
    </div>
  </CdxDialog>
</template>

<style scoped>
.file {
  gap: 0.25rem;
}
</style>
