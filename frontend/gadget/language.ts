/** The build puts this in place of the app's language.ts, which would change the page's own language. */

export const locale = wikimendLocale;
// They come with English in place of what is not translated.
export const messages = { en: wikimendMessages, [locale]: wikimendMessages };
