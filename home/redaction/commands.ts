/** Finds the passwords that programs take on their command lines. @module */
import { isReference } from "./names.ts";
import type { Span } from "./span.ts";

/** Each program, and what comes just before its password. The same option means a port or a folder to other programs. */
const OPTIONS: [program: string, option: string][] = [
  ["curl", String.raw`(?:-u ?|--user[ =])["']?[^\s:"']{1,128}:`],
  [String.raw`(?:mysql\w{0,8}|mariadb(?:-dump)?|7z[az]?|(?:un)?rar)`, "-p"],
  ["sshpass", "(?<=sshpass )-p ?"],
  ["(?:(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?)", "-p +"],
  ["(?:redis|valkey)-cli", "(?:-a|--pass) +"],
  ["(?:(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub)", "-P +"],
  ["ldap(?:search|add|modify)", "-w +"],
  ["(?:keytool|jarsigner)", String.raw`-(?:\w{0,4}store|key)pass +`],
  ["smbclient", String.raw`-U ?[^\s%]{1,64}%`],
  ["nmcli", String.raw`(?:password|wifi-sec\.psk) +`],
  ["htpasswd", String.raw`-\w{0,3}b\w{0,3} \S{1,200} \S{1,64} `],
  ["gh secret set", "(?:-b|--body) +"],
  ["ConvertTo-SecureString", `(?<=String )(?=["'])`],
];

/** `commandSecrets` finds nothing in text that has none of these words. */
export const COMMAND_CUES: string[] = (
  "curl mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb z za zz rar unrar sshpass login mongo mongosh " +
  "mongodump mongorestore cli zip unzip sqlcmd bcp ipmitool mosquitto ldapsearch ldapadd ldapmodify keytool jarsigner " +
  "smbclient nmcli htpasswd secret securestring sudo stdin chpasswd"
).split(" ");

const VALUE = String.raw`(?:'([^\n']{1,256})'|"([^\n"]{1,256})"|([^\s"'\x60-][^\s"'\x60]{0,255}))`;
/** The rest of one command, which may be continued on the next line. It does not run on into a sentence. */
const ARGUMENTS = String.raw`(?:(?! [|&;]|[;,.] | (?:and|then|is|with) )[^\n]|(?<=\\\r?)\n){0,300}?(?<=\s)`;

let patterns: RegExp[] | undefined;

/** Finds the passwords in commands: after an option, or piped to a program that reads one. */
export function commandSecrets(text: string): Span[] {
  patterns ??= [
    ...OPTIONS.map(([program, option]) => String.raw`\b${program} ${ARGUMENTS}${option}${VALUE}`),
    String
      .raw`\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ${VALUE} ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{1,200}--password-stdin)`,
  ].map((source) => new RegExp(source, "dg"));
  const spans: Span[] = [];
  for (const pattern of patterns) {
    for (let match; (match = pattern.exec(text));) {
      const span = match.indices!.findLast(Boolean)!;
      if (!isReference(text.slice(...span))) spans.push(span);
    }
  }
  return spans;
}
