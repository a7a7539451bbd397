// The reader's language: the one that they picked, or else the browser's. The server reads the same cookie.

const YEAR_IN_SECONDS = 365 * 24 * 3600;
const RIGHT_TO_LEFT = ['ar', 'arz', 'ckb', 'dv', 'fa', 'he', 'ps', 'sd', 'ug', 'ur', 'yi'];

type MessageFile = { '@metadata'?: { machineWritten?: boolean } };

const files = import.meta.glob<MessageFile>('../messages/*/*.json', { eager: true, import: 'default' });
const machineWritten = new Set<string>();

/** Texts by language and key. */
export const messages: Record<string, Record<string, string>> = {};
for (const [path, { '@metadata': about, ...texts }] of Object.entries(files)) {
  const code = path.replace(/.*\/|\.json$/g, '');
  messages[code] = { ...messages[code], ...texts };
  if (about?.machineWritten) machineWritten.add(code);
}

const page = globalThis.document as Document | undefined;

/** Of labels. */
export const language = (
  /(?:^|; )language=([a-z]{2,3}(?:-[a-z]{2,4})?)(?:;|$)/.exec(page?.cookie ?? '')?.[1] ?? (page ? navigator.language : 'en')
).toLowerCase();

/** Of the interface, which has fewer languages. */
export const locale = [language, language.split('-')[0] ?? ''].find((code) => code in messages) ?? 'en';
export const isMachineTranslated = machineWritten.has(locale);

if (page) Object.assign(page.documentElement, { lang: locale, dir: RIGHT_TO_LEFT.includes(locale) ? 'rtl' : 'ltr' });

export function chooseLanguage(code: string) {
  document.cookie = `language=${code}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
  location.reload();
}
