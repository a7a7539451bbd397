<script setup lang="ts">
import { CdxInfoChip } from '@wikimedia/codex';

import type { Case } from '../api/client';
import { t } from '../i18n';

defineProps<{ agreement: Case['agreement'] }>();

const STATUSES = { all: 'success', some: 'notice', differ: 'warning', single: 'notice', none: 'notice' } as const;
</script>

<template>
  <CdxInfoChip :status="STATUSES[agreement]">{{ t(`agreement-${agreement}`) }}</CdxInfoChip>
</template>
