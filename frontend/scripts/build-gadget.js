// Builds the gadget, and the practice wiki's stand-in for MediaWiki, each into one classic script.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build } from 'vite';

const MESSAGES = 'frontend/messages';
const OUT = 'server/wikimend/web/static/gadget';
const USED =
  /^(gadget-|edit-|evidence-|violation-|type-|outlook-|diff-|offer-|probability|score|action-(reject|take-back)|status-rejected|colon|other|parentheses|retry|unknown-value)/;
// Of those, the ones that only the app shows.
const APP_ONLY =
  /^(edit-(undo|close|next-try|keep-for-export|goes-to-export|preview-failed|no-unit|review$|why-no-undo)|violation-(all-parameters|definition|undefined)|diff-on|offer-(rule|same-as-all))/;

function messagesIn(language) {
  const entries = readdirSync(MESSAGES)
    .filter((folder) => readdirSync(`${MESSAGES}/${folder}`).includes(`${language}.json`))
    .flatMap((folder) => Object.entries(JSON.parse(readFileSync(`${MESSAGES}/${folder}/${language}.json`, 'utf8'))));
  return Object.fromEntries(entries.filter(([key]) => USED.test(key) && !APP_ONLY.test(key)));
}

function languages() {
  const files = readdirSync(MESSAGES).flatMap((folder) => readdirSync(`${MESSAGES}/${folder}`));
  return new Set(files.map((file) => basename(file, '.json')));
}

function buildScript(entry, name, options) {
  return build({
    configFile: false,
    logLevel: 'warn',
    cacheDir: 'node_modules/.vite',
    ...options,
    build: {
      outDir: OUT,
      emptyOutDir: false,
      // ResourceLoader parses a gadget before it serves it, and refuses newer syntax.
      target: 'es2017',
      lib: { entry, name, formats: ['iife'], fileName: () => `${name}.js`, cssFileName: 'page' },
    },
  });
}

await buildScript('frontend/gadget/main.ts', 'gadget', {
  resolve: { alias: [{ find: /^\.\/language$/, replacement: resolve('frontend/gadget/language.ts') }] },
});
await buildScript('frontend/gadget/practice/mediawiki.ts', 'mediawiki');

// The server sends the script with one of these.
for (const language of languages()) {
  writeFileSync(`${OUT}/${language}.json`, JSON.stringify({ ...messagesIn('en'), ...messagesIn(language) }));
}
