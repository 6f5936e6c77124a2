/** Programs whose use of files is simple enough to describe in a table. @module */
import { type PathUse, realPathOf } from "../paths/access.ts";
import { fromTable, type Invocation, type ProgramModels } from "./invocation.ts";
import { type ParsedOptions, parseOptions } from "./options.ts";

/** How a program uses its arguments. Each string is a list of option names, separated by spaces. */
export interface ArgumentUsage {
  /** What the program does with its operands. If this is absent, it does not open them. */
  operands?: PathUse;
  /** How many operands come first and are not files. */
  leading?: number;
  /** Whether a second operand is written. */
  writesSecond?: boolean;
  /** Options that take a value: `valued` for one that is not a file, `reads` and `writes` for a file. */
  valued?: string;
  reads?: string;
  writes?: string;
  /** `recursive` options make the program enter folders, and `keeps` options make it only read its operands. */
  recursive?: string;
  keeps?: string;
}

const READER: ArgumentUsage = { operands: "read" };
const COMPRESSOR: ArgumentUsage = {
  operands: "write",
  valued: "S suffix T",
  recursive: "r recursive",
  keeps: "c stdout l list t test",
};

const USAGES: Record<string, ArgumentUsage> = {
  "stat test [ [[ true false : exit return sleep kill wait type whereis whatis man tldr info help df lsattr getfacl namei pathchk":
    {},
  "unalias history seq expr let getopts ulimit umask printenv id lsof fuser pgrep pkill ps mountpoint inotifywait": {},
  "eza exa lsd vdir get-childitem get-item test-path write-output write-host": {},
  "du": { reads: "X exclude-from files0-from", valued: "exclude" },
  "tree": { valued: "I P L", writes: "o" },
  "date": { reads: "f file", valued: "d date r reference" },
  "bat batcat less more most view pager nl od hexdump hd strings file wc fold fmt pr expand unexpand column": {
    ...READER,
    reads: "files0-from",
  },
  "paste join comm cmp look zcat bzcat xzcat zstdcat zless zmore base32 basenc tsort pv get-content": READER,
  "md5sum md5 sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum": READER,
  "diff colordiff sdiff diff3 zdiff": {
    ...READER,
    valued: "x exclude I L label U C",
    reads: "X exclude-from from-file to-file",
    recursive: "r recursive N new-file",
  },
  "xxd": { ...READER, valued: "l s c g o", writesSecond: true },
  "iconv": { ...READER, valued: "f t", writes: "o output" },
  "split csplit": { ...READER, valued: "a b C l n t", writesSecond: true },
  "touch": { operands: "write", valued: "d date r reference t" },
  "truncate": { operands: "write", valued: "s size r reference" },
  "shred mkfifo mknod fallocate sponge dos2unix unix2dos sudoedit": { operands: "write", valued: "n s m l o" },
  "nano pico emacs ed micro set-content add-content clear-content out-file new-item": { operands: "write" },
  "rm unlink rmdir trash trash-put rimraf srm remove-item": { operands: "remove" },
  "rename prename": { operands: "rename", leading: 1 },
  "chmod chown chgrp chattr chflags": { operands: "write", recursive: "R recursive" },
  "setfacl xattr setfattr": { operands: "write", valued: "m x n v", recursive: "R recursive" },
  "gzip gunzip pigz bzip2 bunzip2 xz unxz lzma compress uncompress": COMPRESSOR,
  "zstd unzstd lz4 brotli": { ...READER, writes: "o output", recursive: "r" },
};

/** Judges a program's file accesses as `usage` describes them, and returns the parsed arguments. */
export function applyUsage(call: Invocation, usage: ArgumentUsage): ParsedOptions {
  const parsed = parseOptions(call.args, [usage.valued, usage.reads, usage.writes].join(" "));
  const { has, values } = parsed;
  call.use("read", values(usage.reads));
  call.use("write", values(usage.writes));
  const operands = parsed.operands.slice(usage.leading ?? 0).filter((operand) => operand !== "-");
  const use = has(usage.keeps) ? "read" : usage.operands;
  if (usage.writesSecond) call.use("write", operands.splice(1));
  const except = values("x exclude");
  if (use) call.use(has(usage.recursive) ? use === "read" ? "scan" : "alter" : use, operands, { except });
  return parsed;
}

/** Programs that read, write or only name the files that they are given. */
export const FILE_PROGRAMS: ProgramModels = {
  ...fromTable(USAGES, (call, usage) => void applyUsage(call, usage)),
  mkdir(call): void {
    for (const path of applyUsage(call, { operands: "write", valued: "m mode" }).operands) {
      call.check.disk.make(realPathOf(call, path));
    }
  },
  "vi vim nvim ex"(call): void {
    const { values } = applyUsage(call, { operands: "write", valued: "c cmd", keeps: "R" });
    for (const line of [...values("c cmd"), ...call.args.filter((arg) => arg.startsWith("+"))]) {
      const [, verb = "", bang, rest = ""] = /^[+:%]*([a-z]*)(?:! (?=[^!])| ?(!)| )(.+)$/s.exec(line) ?? [];
      if (bang) call.shell(rest);
      else if (/^(r|read|e|edit|w|write)$/.test(verb)) call.use(verb.startsWith("w") ? "write" : "read", rest);
    }
  },
  dd(call): void {
    for (const [, key, path] of call.args.map((arg) => /^(if|of)=(.*)$/s.exec(arg) ?? [])) {
      if (path) call.use(key === "if" ? "read" : "write", path);
    }
  },
};
