<script setup lang="ts">
import { CdxButton, CdxDialog, CdxIcon } from '@wikimedia/codex';
import { cdxIconLanguage } from '@wikimedia/codex-icons';
import { ref } from 'vue';

import { listParts, t } from '../i18n';
import { chooseLanguage, isMachineTranslated, language, messages } from '../language';

const COMMON = `ar bg bn ca cs cy da de el en eo es et eu fa fi fr ga gl ha he hi hr hu hy id ig it ja ka ko lt lv ml ms nb
  nl pl pt ro ru sk sl sr sv sw ta te th tr uk ur vi yo zh`.split(/\s+/);

const isOpen = ref(false);
const autonym = (code: string) => new Intl.DisplayNames(code, { type: 'language' }).of(code) ?? code;
const offered = () => new Set([...navigator.languages, ...Object.keys(messages), ...COMMON].map((code) => code.toLowerCase()));
</script>

<template>
  <CdxButton weight="quiet" :aria-label="t('language-title')" @click="isOpen = true">
    <CdxIcon :icon="cdxIconLanguage" size="small" />
    <span v-if="isMachineTranslated" class="small">{{ t('language-machine-short') }}</span>
  </CdxButton>
  <CdxDialog v-if="isOpen" v-model:open="isOpen" :title="t('language-title')" use-close-button>
    <div class="stack">
      <p>{{ t('language-help', listParts(Object.keys(messages).map(autonym), 'and').join('')) }}</p>
      <p v-if="isMachineTranslated">{{ t('language-machine') }}</p>
      <div class="languages">
        <CdxButton
          v-for="code in offered()"
          :key="code"
          :lang="code"
          :weight="code === language ? 'normal' : 'quiet'"
          :aria-current="code === language"
          @click="chooseLanguage(code)"
        >
          {{ autonym(code) }}
        </CdxButton>
      </div>
    </div>
  </CdxDialog>
</template>

<style scoped>
.languages {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(8rem, 1fr));
}

.languages > *,
span {
  font-weight: normal;
}
</style>
