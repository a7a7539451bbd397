<script setup lang="ts">
import { CdxDialog, CdxField, CdxRadio } from '@wikimedia/codex';
import { computed, ref, shallowRef, watch } from 'vue';

import type { Api, Case } from '../api/client';
import EditPreview from '../edits/EditPreview.vue';
import { t } from '../i18n';
import EntityLookup from './EntityLookup.vue';
import { useUnresolvedLookups } from './lookups';
import MergeLink from './MergeLink.vue';
import NoteField from './NoteField.vue';
import OwnFixForm from './OwnFixForm.vue';
import type { Verdict } from './review';

const RULINGS = ['data_right', 'constraint_wrong', 'duplicates', 'unsure'] as const;

const props = defineProps<{ shown: Case; isOwnFix: boolean }>();
const emit = defineEmits<{ decide: [verdict: Verdict]; close: [] }>();

const subjectId = props.shown.triples[0]?.subject.id;
const rival = props.shown.triples.map(({ subject }) => subject).find(({ id }) => id !== subjectId);
const rulings = RULINGS.filter((name) => name !== 'unsure' || props.shown.status !== 'rejected');
const ruling = ref<(typeof RULINGS)[number] | ''>('');
const duplicate = ref<string | null>(null);
const note = ref('');
const ownFix = shallowRef<Api['OwnFix'] | null>(null);
const choices = shallowRef<Api['EditChoices']>();
const isPreviewed = ref(false);
const isUnresolved = useUnresolvedLookups();
// What was chosen for one fix, such as its source, does not carry over to another.
const fixName = computed(() => JSON.stringify(ownFix.value));

watch(fixName, () => ([choices.value, isPreviewed.value] = [undefined, false]), { flush: 'sync' });
watch(ruling, () => (duplicate.value = rival?.id ?? null));

const verdict = computed<Verdict | null>(() => {
  if (isUnresolved.value) return null;
  if (props.isOwnFix) {
    const isReady = ownFix.value && (isPreviewed.value || props.shown.wiki.kind === 'recorded');
    return isReady ? { action: 'own_fix', own_fix: ownFix.value, choices: choices.value } : null;
  }
  if (ruling.value !== 'duplicates') return ruling.value ? { action: ruling.value } : null;
  return duplicate.value && duplicate.value !== subjectId ? { action: 'duplicates', duplicate_of: duplicate.value } : null;
});
</script>

<template>
  <CdxDialog
    open
    :title="t(isOwnFix ? 'action-own-fix' : 'action-verdict')"
    :subtitle="shown.triples[0]?.subject.text"
    use-close-button
    :primary-action="{ label: t(isOwnFix ? 'own-confirm' : 'verdict-confirm'), actionType: 'progressive', disabled: !verdict }"
    @primary="verdict && emit('decide', { ...verdict, note })"
    @update:open="emit('close')"
  >
    <div class="fields">
      <template v-if="isOwnFix">
        <OwnFixForm :shown="shown" @change="ownFix = $event" />
        <EditPreview
          v-if="ownFix && shown.wiki.kind !== 'recorded'"
          :key="fixName"
          v-model="choices"
          :violation-id="shown.id"
          :own-fix="ownFix"
          @ready="isPreviewed = $event"
        />
      </template>
      <CdxField v-else is-fieldset hide-label>
        <template #label>{{ t('action-verdict') }}</template>
        <CdxRadio v-for="name in rulings" :key="name" v-model="ruling" name="ruling" :input-value="name">
          {{ t(`verdict-${name}`) }}
          <template #description>{{ t(`verdict-${name}-help`) }}</template>
        </CdxRadio>
      </CdxField>
      <template v-if="ruling === 'duplicates'">
        <EntityLookup v-model="duplicate" :case-id="shown.id" kind="item" :label="t('verdict-duplicate-of')" :initial="rival" />
        <MergeLink v-if="verdict && duplicate" :shown="shown" :other="duplicate" />
      </template>
      <NoteField v-model="note" />
    </div>
  </CdxDialog>
</template>
