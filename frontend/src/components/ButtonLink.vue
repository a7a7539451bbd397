<script setup lang="ts">
defineProps<{ primary?: boolean }>();
</script>

<!-- Codex has no component for a link that looks like a button, only these classes. -->
<template>
  <a
    class="cdx-button cdx-button--fake-button cdx-button--fake-button--enabled"
    :class="{ 'cdx-button--action-progressive cdx-button--weight-primary': primary }"
  >
    <slot />
  </a>
</template>
