<script setup lang="ts">
import type { Api, Case, Offer } from '../api/client';
import { t } from '../i18n';
import type { Choice } from './choices';
import OfferCard from './OfferCard.vue';

defineProps<{
  answer: Api['AnswerView'];
  shown: Case;
  choices: Choice[];
  needsPreview: (offer: Offer) => boolean;
  disabled: boolean;
}>();
defineEmits<{ decide: [action: 'accept' | 'reject' | 'preview', repairKey: string] }>();
</script>

<template>
  <section class="stack system" :aria-label="answer.title">
    <h3><bdi>{{ answer.title }}</bdi></h3>
    <OfferCard
      v-for="(offer, index) in answer.offers"
      :key="index"
      :offer="offer"
      :title="answer.title"
      :choice="choices.find(({ key }) => key === offer.repair_key)!"
      :shown="shown"
      :is-first="index === 0"
      :needs-preview="needsPreview(offer)"
      :disabled="disabled"
      @decide="$emit('decide', $event, offer.repair_key)"
    />
    <p v-if="!answer.offers.length" class="none subtle">{{ t('offer-none') }}</p>
  </section>
</template>

<style scoped>
.system {
  gap: 0.5rem;
}

.none {
  padding: 2rem 1rem;
  border: 1px dashed var(--border-color-base);
  border-radius: 2px;
  text-align: center;
}
</style>
