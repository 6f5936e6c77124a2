import { KevinError, UsageError } from "../../home/error.ts";
import { readSecrets } from "../../home/secrets.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { headerSecret } from "../outside_text.ts";
import { bindings } from "./settings.ts";

/** How a header's value names a stored secret. */
export const PLACEHOLDER = /\{\{\s*secret:\s*(\w+)\s*\}\}/g;

/** The headers that belong to the connection. Another `Host` could reach another site behind the same address. */
const RESERVED = /^(?:host|content-length|transfer-encoding|connection|upgrade|te|accept-encoding|proxy-.*)$/i;

/** A request's headers. */
export interface Prepared {
  /** For the origin that was asked for, with the secrets filled in. */
  own: [string, string][];
  /** For any other origin, after a redirect. */
  elsewhere: [string, string][];
  /** The values bound to the origin. It may echo one that an earlier request sent. */
  secrets: string[];
}

function boundSecret(home: GovernedHome, name: string, url: URL): string {
  const origin = bindings(home.policy).get(name);
  if (origin === url.origin) return headerSecret(home, name);
  throw new KevinError(
    origin
      ? `Nothing was sent: ${name} is bound to ${origin}, and goes nowhere else.`
      : `Nothing was sent: ${name} is bound to no origin. The user can run \`kevin pack http bind ${name} <origin>\`.`,
  );
}

/** Checks the model's headers, and fills in the secrets that are bound to the URL's origin. */
export function prepareHeaders(home: GovernedHome, url: URL, given: Record<string, string>): Prepared {
  const stored = readSecrets(home);
  const secrets = [...bindings(home.policy)].filter(([, origin]) => origin === url.origin)
    .flatMap(([name]) => stored.get(name)?.trim() || []);
  const own = Object.entries(given).map(([name, value]): [string, string] => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value)) {
      throw new UsageError(`The header ${JSON.stringify(name)} needs a plain name and one line of ASCII as its value.`);
    }
    if (RESERVED.test(name)) throw new UsageError(`The ${name} header is set by the connection. Leave it out.`);
    return [name, value.replace(PLACEHOLDER, (_, secret) => boundSecret(home, secret, url))];
  });
  if (secrets.length > 0 && own.some(([name]) => /^range$/i.test(name))) {
    throw new UsageError("An origin with a secret takes no Range: a slice of its echo could not be recognised.");
  }
  return {
    own,
    elsewhere: own.filter(([name]) =>
      /^(?:accept|accept-language|user-agent)$/i.test(name) && !given[name]!.match(PLACEHOLDER)
    ),
    secrets,
  };
}
