<script setup lang="ts">
import { CdxCheckbox, CdxField, CdxRadio, CdxSelect, CdxTextInput } from '@wikimedia/codex';
import { computed, ref, watch, watchEffect } from 'vue';

import type { Api, Case } from '../api/client';
import RichMessage from '../components/RichMessage';
import { t } from '../i18n';
import EntityLookup from './EntityLookup.vue';

const WAYS = ['replace', 'add', 'remove'] as const;

const props = defineProps<{ shown: Case }>();
const emit = defineEmits<{ change: [fix: Api['OwnFix'] | null] }>();

const first = props.shown.triples[0] as Api['TripleView'];
const way = ref<(typeof WAYS)[number]>('replace');
const index = ref(0);
const target = computed(() => props.shown.triples[index.value] ?? first);
const subject = ref(first.subject.id);
const initialProperty = computed(() =>
  way.value === 'add' ? (props.shown.constraint.other_property ?? props.shown.constraint.relations[0]) : target.value.property,
);
const property = ref<string | null>(null);
const entity = ref<string | null>(null);
const text = ref('');
const isText = ref(first.value.kind !== 'entity');

const subjects = computed(() => {
  const terms = props.shown.triples.flatMap((triple) => [triple.subject, triple.value]);
  const byId = new Map(terms.flatMap(({ id, text }) => (id ? [[id, text] as const] : [])));
  return [...byId].map(([value, label]) => ({ value, label, supportingText: t('parentheses', value) }));
});

watchEffect(() => (property.value = initialProperty.value?.id ?? null));
// The value's field goes away, and must not come back empty while its value is still in use.
watch(way, (now) => now === 'remove' && (entity.value = null));
watchEffect(() => {
  const remove = way.value === 'add' ? null : index.value;
  const on = way.value === 'add' ? subject.value : target.value.subject.id;
  const value = isText.value ? text.value.trim() && { text: text.value } : entity.value && { entity: entity.value };
  const add = on && property.value && value ? { subject: on, property: property.value, ...value } : null;
  emit('change', way.value === 'remove' ? { remove } : add && { remove, add });
});
</script>

<template>
  <div class="fields">
    <CdxField is-fieldset>
      <template #label>{{ t('own-way') }}</template>
      <CdxRadio v-for="name in WAYS" :key="name" v-model="way" name="way" :input-value="name" inline>
        {{ t(`own-${name}`) }}
      </CdxRadio>
    </CdxField>
    <CdxField v-if="way !== 'add'" is-fieldset>
      <template #label>{{ t('own-statement') }}</template>
      <CdxRadio v-for="(triple, place) in shown.triples" :key="place" v-model="index" name="statement" :input-value="place">
        <RichMessage message="own-triple" :args="[triple.subject, triple.property, triple.value]" />
      </CdxRadio>
    </CdxField>
    <CdxField v-else>
      <template #label>{{ t('own-subject') }}</template>
      <CdxSelect v-model:selected="subject" :menu-items="subjects" :aria-label="t('own-subject')" />
    </CdxField>
    <template v-if="way !== 'remove'">
      <EntityLookup
        :key="initialProperty?.id ?? ''"
        v-model="property"
        :case-id="shown.id"
        kind="property"
        :label="t('filter-property')"
        :initial="initialProperty"
      />
      <CdxField v-if="isText">
        <template #label>{{ t('own-value') }}</template>
        <CdxTextInput v-model="text" maxlength="1500" dir="auto" />
      </CdxField>
      <EntityLookup v-else v-model="entity" :case-id="shown.id" kind="item" :label="t('own-value')" />
      <CdxCheckbox v-model="isText" @update:model-value="entity = null">{{ t('own-is-text') }}</CdxCheckbox>
    </template>
  </div>
</template>
