<script setup lang="ts">
import { CdxButton, CdxMessage } from '@wikimedia/codex';

import { t } from '../i18n';

defineProps<{ message: string }>();
defineEmits<{ retry: [] }>();
</script>

<template>
  <CdxMessage type="error">
    <div class="row">
      <span>{{ message }}</span>
      <RouterLink to="/" class="end">{{ t('whole-queue') }}</RouterLink>
      <CdxButton @click="$emit('retry')">{{ t('retry') }}</CdxButton>
    </div>
  </CdxMessage>
</template>
