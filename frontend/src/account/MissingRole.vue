<script setup lang="ts">
import { t } from '../i18n';
import type { Role } from './account';

defineProps<{ needed: Role }>();
</script>

<template>
  <section class="stack notice">
    <h1>{{ t('account-role-heading') }}</h1>
    <p>{{ t('account-role-needed', t(`account-role-${needed}`)) }}</p>
  </section>
</template>

<style scoped src="./notice.css" />
