export type Child = Node | string | false | null | undefined | Child[];

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML' | 'className'>
>;

export function nodes(children: Child): (Node | string)[] {
  if (Array.isArray(children)) return children.flatMap(nodes);
  return children ? [children] : [];
}

/** Strings become text nodes, never markup. Classes get a prefix, so that none is also the wiki's. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes: string,
  children?: Child,
  properties?: Properties<Tag>,
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  if (classes) made.className = classes.replace(/\S+/g, 'wikimend-$&');
  made.append(...nodes(children));
  return made;
}

export function fill(parent: Element, children: Child): void {
  parent.replaceChildren(...nodes(children));
}

export function button(label: string, onclick: () => void, classes = ''): HTMLButtonElement {
  return element('button', `button ${classes}`, label, { type: 'button', onclick });
}

/** Opens in a new tab, since the user may have unsaved changes on this page. */
export function link(href: string, children: Child): HTMLAnchorElement {
  return element('a', '', children, { href, target: '_blank', rel: 'noopener' });
}
