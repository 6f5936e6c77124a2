import { KevinError, UsageError } from "../../home/error.ts";
import { readSecrets } from "../../home/secrets.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { headerSecret } from "../untrusted_text.ts";
import { secretBindings } from "./settings.ts";

/** Matches `{{secret:NAME}}` in a header's value. */
export const SECRET_PLACEHOLDER = /\{\{\s*secret:\s*(\w+)\s*\}\}/g;

/** The model may not set these. A different `Host`, for example, could reach another site at the same address. */
const RESERVED_HEADER = /^(?:host|content-length|transfer-encoding|connection|upgrade|te|accept-encoding|proxy-.*)$/i;

export interface PreparedHeaders {
  /** The headers for the requested origin, with the secrets filled in. */
  sameOrigin: [string, string][];
  /** The headers to send once a redirect has left that origin. */
  crossOrigin: [string, string][];
  /** All secrets bound to the origin, because it may echo one that an earlier request sent. */
  secrets: string[];
}

function boundSecret(home: HomeWithPolicy, name: string, url: URL): string {
  const origin = secretBindings(home.policy).get(name);
  if (origin === url.origin) return headerSecret(home, name);
  throw new KevinError(
    origin
      ? `Nothing was sent: ${name} is bound to ${origin}, and goes nowhere else.`
      : `Nothing was sent: ${name} is bound to no origin. The user can run \`kevin pack http bind ${name} <origin>\`.`,
  );
}

/** Checks the model's headers, and fills in the secrets that are bound to the URL's origin. */
export function prepareHeaders(home: HomeWithPolicy, url: URL, given: Record<string, string>): PreparedHeaders {
  const stored = readSecrets(home);
  const secrets = [...secretBindings(home.policy)].filter(([, origin]) => origin === url.origin)
    .flatMap(([name]) => stored.get(name)?.trim() || []);
  const sameOrigin = Object.entries(given).map(([name, value]): [string, string] => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value)) {
      throw new UsageError(`The header ${JSON.stringify(name)} needs a plain name and one line of ASCII as its value.`);
    }
    if (RESERVED_HEADER.test(name)) throw new UsageError(`The ${name} header is set by the connection. Leave it out.`);
    return [name, value.replace(SECRET_PLACEHOLDER, (_, secret) => boundSecret(home, secret, url))];
  });
  if (secrets.length > 0 && sameOrigin.some(([name]) => /^range$/i.test(name))) {
    throw new UsageError("An origin with a secret takes no Range: a slice of its echo could not be recognised.");
  }
  return {
    sameOrigin,
    crossOrigin: sameOrigin.filter(([name]) =>
      /^(?:accept|accept-language|user-agent)$/i.test(name) && !given[name]!.match(SECRET_PLACEHOLDER)
    ),
    secrets,
  };
}
