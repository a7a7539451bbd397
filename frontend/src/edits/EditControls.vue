<script setup lang="ts">
import { CdxButton, CdxDialog, CdxMessage } from '@wikimedia/codex';
import { computed, ref, shallowRef } from 'vue';

import { messageOf } from '../api/client';
import { t } from '../i18n';
import { useUnresolvedLookups } from '../review/lookups';
import { edits, type Choices, type Edit, type EditAction } from './api';
import EditPreview from './EditPreview.vue';
import EditProgress from './EditProgress.vue';

const props = defineProps<{ edit: Edit }>();

const isBusy = ref(false);
const isReviewing = ref(false);
const isReady = ref(false);
const choices = shallowRef<Choices>();
const error = ref('');
const isUnresolved = useUnresolvedLookups();

const needsLook = computed(() => {
  const { state, reason } = props.edit;
  return state === 'stopped' || state === 'unsent' || (state === 'failed' && reason === 'refused');
});
const confirmation = computed(() => ({
  label: t(props.edit.can_send ? 'edit-send' : 'edit-keep-for-export'),
  actionType: 'progressive' as const,
  disabled: !isReady.value || isBusy.value || isUnresolved.value,
}));

async function act(action: EditAction, chosen?: Choices) {
  isBusy.value = true;
  error.value = await edits.act(props.edit.id, action, chosen).then(() => '', messageOf);
  isBusy.value = isReviewing.value = false;
}

function review() {
  [choices.value, isReady.value, isReviewing.value] = [props.edit.choices, false, true];
}
</script>

<template>
  <div class="row edit-controls">
    <span role="status" class="row">
      <EditProgress :progress="edit" />
      <EditProgress v-if="edit.undo" :progress="edit.undo" is-undo />
    </span>
    <template v-if="edit.can_retry">
      <CdxButton v-if="needsLook" action="progressive" @click="review">{{ t('edit-review') }}</CdxButton>
      <CdxButton v-else-if="edit.can_send" :disabled="isBusy" @click="act('retry')">{{ t('retry') }}</CdxButton>
    </template>
    <CdxButton v-if="edit.can_undo" :disabled="isBusy" @click="act('undo')">{{ t('edit-undo') }}</CdxButton>
    <CdxButton v-if="edit.can_dismiss" :disabled="isBusy" @click="act('dismiss')">{{ t('edits-dismiss') }}</CdxButton>
    <CdxMessage v-if="error" type="error" inline>{{ error }}</CdxMessage>
    <CdxDialog
      v-if="isReviewing"
      v-model:open="isReviewing"
      :title="t('edit-review-title')"
      :primary-action="confirmation"
      :default-action="{ label: t('edit-close') }"
      @primary="act(edit.can_send ? 'retry' : 'choices', choices)"
      @default="isReviewing = false"
    >
      <EditPreview v-model="choices" :violation-id="edit.violation_id" :edit-id="edit.id" @ready="isReady = $event" />
    </CdxDialog>
  </div>
</template>
