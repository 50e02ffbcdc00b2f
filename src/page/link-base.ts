import { UsageError } from '../common/errors.ts';
import { urlPath } from './url-path.ts';

/** The address of a board's folder, given that of the repository's root or of the folder itself. */
export function linkPrefixFor(base: string | undefined, folder: string): string | undefined {
  if (!base) return undefined;
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new UsageError(
      '--link-base must be an http or https address with no login, "?" or "#", such as https://example.com/shop/blob/main.',
    );
  }
  const root = `${url.origin}${url.pathname.replace(/\/*$/, '/')}`;
  const path = `${urlPath(folder)}/`;
  return root.endsWith(`/${path}`) ? root : root + path;
}
