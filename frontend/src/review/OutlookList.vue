<script setup lang="ts">
import { CdxIcon } from '@wikimedia/codex';
import { cdxIconAlert, cdxIconError, cdxIconHelpNotice, cdxIconSuccess } from '@wikimedia/codex-icons';
import { computed } from 'vue';

import type { Api } from '../api/client';
import RichMessage, { type Argument } from '../components/RichMessage';
import { typeName } from '../i18n';

const ICONS = { good: cdxIconSuccess, bad: cdxIconError, risky: cdxIconAlert, unknown: cdxIconHelpNotice };

const props = defineProps<{ outlook: Api['OutlookView'] }>();

const lines = computed(() => {
  const { clears, breaks, mends, deleted_references: references, value_incomplete } = props.outlook;
  const line = (tone: keyof typeof ICONS, name: string, ...args: Argument[]) => ({ tone, name, args });
  const about = (effect: Api['SideEffectView']) => [typeName(effect.constraint_type), effect.property, effect.entity];
  return [
    clears === null ? line('unknown', 'unknown') : clears ? line('good', 'clears') : line('bad', 'remains'),
    ...breaks.map((effect) => line('risky', 'breaks', ...about(effect))),
    ...(references ? [line('risky', 'references', references)] : []),
    ...(value_incomplete ? [line('risky', 'incomplete')] : []),
    ...mends.map((effect) => line('good', 'mends', ...about(effect))),
  ];
});
</script>

<template>
  <ul class="plain-list small">
    <li v-for="({ tone, name, args }, index) in lines" :key="index">
      <CdxIcon :icon="ICONS[tone]" :class="tone" size="small" />
      <RichMessage :message="`outlook-${name}`" :args="args" />
    </li>
  </ul>
</template>

<style scoped>
li {
  display: flex;
  gap: 0.375rem;
}

.cdx-icon {
  margin-top: 0.1rem;
}

.good {
  color: var(--color-icon-success);
}

.bad {
  color: var(--color-icon-error);
}

.risky {
  color: var(--color-icon-warning);
}
</style>
