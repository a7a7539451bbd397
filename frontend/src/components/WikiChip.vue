<script setup lang="ts">
import { CdxInfoChip } from '@wikimedia/codex';

import type { Api } from '../api/client';
import { isolate, t } from '../i18n';

defineProps<{ wiki: Api['WikiView'] }>();
</script>

<template>
  <CdxInfoChip :status="wiki.kind === 'practice' ? 'warning' : 'notice'">
    {{ t(`wiki-${wiki.kind}`, isolate(wiki.name)) }}
  </CdxInfoChip>
</template>

<style scoped>
.cdx-info-chip {
  max-width: 100%;
}
</style>
