<script setup lang="ts">
import { CdxDialog } from '@wikimedia/codex';
import { computed, ref, shallowRef } from 'vue';

import type { Api, Case, Offer } from '../api/client';
import RepairDiff from '../components/RepairDiff.vue';
import EditPreview from '../edits/EditPreview.vue';
import { t } from '../i18n';
import { useUnresolvedLookups } from './lookups';
import NoteField from './NoteField.vue';
import type { Verdict } from './review';

const props = defineProps<{ shown: Case; offer: Offer }>();
const emit = defineEmits<{ decide: [verdict: Verdict]; close: [] }>();

const edits = props.shown.wiki.kind !== 'recorded';
const choices = shallowRef<Api['EditChoices']>();
const isReady = ref(!edits);
const note = ref('');
const isUnresolved = useUnresolvedLookups();
// The triples cannot tell a removal from a deprecation, so they only stand in for a preview that there is not.
const lacksPreview = computed(() => isReady.value && !choices.value?.previewed);
</script>

<template>
  <CdxDialog
    open
    :title="t('accept-title')"
    :subtitle="shown.triples[0]?.subject.text"
    use-close-button
    :primary-action="{ label: t('action-accept'), actionType: 'progressive', disabled: !isReady || isUnresolved }"
    @primary="emit('decide', { action: 'accept', repair_key: offer.repair_key, choices, note })"
    @update:open="emit('close')"
  >
    <div class="fields">
      <RepairDiff v-if="lacksPreview && shown.triples[0]" :repair="offer.repair" :subject="shown.triples[0].subject" />
      <EditPreview v-if="edits" v-model="choices" :violation-id="shown.id" :repair-key="offer.repair_key" @ready="isReady = $event" />
      <NoteField v-model="note" />
    </div>
  </CdxDialog>
</template>
