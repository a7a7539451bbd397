import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [vue()],
  cacheDir: '../node_modules/.vite',
  build: { outDir: '../server/wikimend/web/static', emptyOutDir: true },
});
