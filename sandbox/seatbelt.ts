/**
 * The sandbox on macOS, as a profile for `sandbox-exec`. The last rule that matches wins, except that a rule for one
 * operation beats any for its family, such as `file-write*`. So no single operation is allowed on a protected path.
 * @module
 */
import { isWithin } from "../home/disk.ts";
import type { Confinement } from "./confinement.ts";
import type { Connections } from "./connections.ts";
import { parentOf, withParents } from "./survey.ts";

/** The system's services that ordinary programs need. Launch Services and Apple events would start a program outside. */
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.cfprefsd.agent",
  "com.apple.cfprefsd.daemon",
  "com.apple.FSEvents",
  "com.apple.logd",
  "com.apple.PowerManagement.control",
  "com.apple.system.logger",
  "com.apple.system.notification_center",
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
];

/** The services for looking up names, proxies and certificates. */
const NETWORK_SERVICES = [
  "com.apple.networkd",
  "com.apple.ocspd",
  "com.apple.SecurityServer",
  "com.apple.SystemConfiguration.configd",
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.trustd.agent",
];

/** `kern.procargs2`, which gives another process's environment, has no name to deny. So the others are listed. */
const SYSCTL_PREFIXES = [
  ...["hw.", "machdep.cpu.", "vm.", "net.routetable.", "sysctl.", "security.mac.", "kern.os", "kern.max"],
  ...["kern.argmax", "kern.boottime", "kern.hostname", "kern.ngroups", "kern.secure_kernel", "kern.sysv."],
  ...["kern.usrstack", "kern.version", "kern.proc.pid.", "kern.proc.pgrp.", "kern.proc.all"],
];

const DEVICES = ["null", "zero", "tty", "ptmx", "dtracehelper", "stdout", "stderr"].map((name) => `/dev/${name}`);

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** A rule for each of `values`. There is none for an empty list, as a rule with no filter would match everything. */
function rule(action: string, filter: string, values: string[]): string[] {
  const filters = [...new Set(values)].map((value) => `\n  (${filter} ${quoted(value)})`);
  return filters.length > 0 ? [`(${action}${filters.join("")})`] : [];
}

const allowSocket = (path: string): string =>
  `(allow network-outbound (remote unix-socket (path-literal ${quoted(path)})))`;

function connectionRules({ hasNetwork, sockets }: Connections): string[] {
  return [
    ...hasNetwork
      ? [
        '(allow network-outbound (remote ip "*:*"))',
        '(allow network-bind network-inbound (local ip "*:*"))',
        ...rule("allow mach-lookup", "global-name", NETWORK_SERVICES),
        allowSocket("/private/var/run/mDNSResponder"),
      ]
      : [],
    ...sockets === "all"
      ? ["(allow network-outbound (remote unix-socket))", "(allow network-bind network-inbound (local unix-socket))"]
      : sockets.map(allowSocket),
    ...hasNetwork || sockets.length > 0 ? ["(allow system-socket)"] : [],
  ];
}

/** The profile. Unlike a mount, a rule can name a missing path or a link, and it does not follow a renamed folder. */
export function seatbeltProfile({ writable, restrictions, links }: Confinement, connections: Connections): string {
  const paths = restrictions.map(({ real }) => real);
  const hidden = restrictions.filter(({ isHidden }) => isHidden).map(({ real }) => real);
  const parents = [...paths, ...links].flatMap((path) => withParents(parentOf(path)))
    .filter((folder) => writable.some((root) => isWithin(folder, root)));
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork signal pseudo-tty file-read* file-clone user-preference-read)",
    "(allow ipc-posix-sem ipc-posix-shm iokit-get-properties)",
    '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
    "(deny process-info*)",
    "(allow process-info* (target same-sandbox))",
    ...rule("allow sysctl-read", "sysctl-name-prefix", SYSCTL_PREFIXES),
    ...rule("allow mach-lookup", "global-name", SERVICES),
    ...rule("allow file-write-data file-ioctl", "literal", DEVICES),
    '(allow file-write-data file-ioctl (regex #"^/dev/(ttys|fd/)[0-9]+$"))',
    ...connectionRules(connections),
    ...rule("allow file-write* file-link", "subpath", writable),
    ...rule("deny file-write* file-link", "subpath", paths),
    ...rule("deny file-write*", "literal", links),
    ...rule("deny file-write-unlink", "literal", parents),
    // A clone of a folder would have a readable copy of each file in it.
    "(deny file-clone (vnode-type DIRECTORY))",
    // A name and a size stay visible, as on Linux, so that `ls` and `git status` work.
    ...rule("deny file-read-data file-read-xattr file-clone", "subpath", hidden),
  ].join("\n");
}
