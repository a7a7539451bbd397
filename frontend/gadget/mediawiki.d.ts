/** The little of MediaWiki's `mw` that the gadget uses. */

interface MediaWikiConfig {
  wbEntityId: string | null;
  wbIsEditView: boolean;
  wgRevisionId: number;
  wgUserLanguage: string;
  wgUserName: string | null;
}

type ApiParameters = Record<string, string | number>;

/** A jQuery promise, which passes several arguments on failure. `await` would keep only the first. */
interface ApiPromise {
  then(onSuccess: (reply: unknown) => void, onFailure: (code: string, reply: unknown) => void): unknown;
}

interface MediaWikiApi {
  assertCurrentUser(parameters: ApiParameters): ApiParameters;
  postWithEditToken(parameters: ApiParameters): ApiPromise;
}

interface MediaWiki {
  Api: new () => MediaWikiApi;
  config: { get<Key extends keyof MediaWikiConfig>(key: Key): MediaWikiConfig[Key] };
  hook(name: string): { add(handler: () => void): unknown };
  loader: { using(module: string): PromiseLike<unknown> };
}

declare const mw: MediaWiki;

// Our server wraps these around the script when it serves it.
declare const wikimendServer: string;
declare const wikimendLocale: string;
declare const wikimendMessages: Record<string, string>;
