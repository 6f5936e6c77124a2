import { UsageError } from "../../home/error.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { isStoreVisible, readSecrets } from "../../home/secrets.ts";
import { isEnabled } from "../../packs/enabled.ts";
import { PACKS } from "../../packs/mod.ts";
import type { Pack } from "../../packs/pack.ts";
import { type HomeWithPolicy, openHome } from "../../policy/open_home.ts";
import { toolDecision } from "../../policy/policy.ts";

/** The status of a pack in one home. */
export interface PackStatus {
  name: string;
  summary: string;
  enabled: boolean;
  /** What the settings say of each tool, or would say once the pack is enabled. */
  tools: Record<string, string>;
  /** The pack's keys, without values. `stored` is null where the store is hidden, as in the agent's shell. */
  keys: { name: string; purpose: string; stored: boolean | null }[];
  /** What the server may reach while the pack is enabled. */
  reach: { network: string[]; programs: string[]; write: string[] };
  /** The pack's variables in the settings' `env`. */
  settings: Record<string, string>;
}

function packStatus(home: HomeWithPolicy, pack: Pack): PackStatus {
  const enabled = isEnabled(home.policy, pack.name);
  const secrets = isStoreVisible(home) ? readSecrets(home) : undefined;
  const { network = [], programs = [], write = [] } = pack.powers(home.policy);
  const rule = (tool: string): string => toolDecision(home.policy, tool) ?? (enabled ? "no rule" : pack.tools[tool]!);

  const isOwn = ([name, value]: [string, string]): boolean =>
    name.startsWith(`KEVIN_${pack.name.toUpperCase()}_`) && !isCredential(name, value);
  return {
    name: pack.name,
    summary: pack.summary,
    enabled,
    tools: Object.fromEntries(Object.keys(pack.tools).map((tool) => [tool, rule(tool)])),
    keys: Object.entries(pack.keys?.(home.policy) ?? {}).map(([name, purpose]) => ({
      name,
      purpose,
      stored: secrets ? !!secrets.get(name) : null,
    })),
    reach: { network, programs, write },
    settings: Object.fromEntries(Object.entries(home.policy.env).filter(isOwn)),
  };
}

/** Every pack's state in a home. */
export function listPacks(home: HomeWithPolicy): PackStatus[] {
  return PACKS.map((pack) => packStatus(home, pack));
}

/** The pack with this name. Throws a usage error when there is none. */
export function packNamed(name: string): Pack {
  const pack = PACKS.find((pack) => pack.name === name);
  if (pack) return pack;
  throw new UsageError(`There is no pack named "${name}". The packs are ${PACKS.map(({ name }) => name).join(", ")}.`);
}

/** One pack's status, read afresh from the settings on disk. */
export function currentStatus(root: string, name: string): PackStatus {
  return packStatus(openHome(root), packNamed(name));
}
