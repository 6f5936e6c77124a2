/** The filter of system calls on Linux, for the ways out that no mount or namespace closes. @module */

/** Each processor's number in the kernel's audit, and its numbers for two system calls. */
const PROCESSORS = {
  x86_64: { audit: 0xc000003e, socket: 41, ioctl: 16 },
  aarch64: { audit: 0xc00000b7, socket: 198, ioctl: 29 },
};
/** A ring can open a socket without the `socket` call. */
const IO_URING_SETUP = 425;
/** Where x86-64's second table of system calls starts. */
const X32_CALLS = 0x40000000;
const [AF_UNIX, AF_VSOCK] = [1, 40];
/** The requests that type into a terminal, whose next reader may be outside the sandbox. */
const [TIOCSTI, TIOCLINUX] = [0x5412, 0x541c];

/** The offsets of the fields of `struct seccomp_data`. */
const [CALL, PROCESSOR, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [ALLOW, FAIL_WITH_EPERM] = [0x7fff0000, 0x00050001];

/** A classic BPF instruction: its code, its value, and how many instructions to skip if a test holds or fails. */
type Instruction = [code: number, value: number, ifTrue?: number, ifFalse?: number];

const refuseIf = (test: number, value: number): Instruction[] => [[test, value, 0, 1], [RETURN, FAIL_WITH_EPERM]];

function refuseCall(call: number, argument: number, values: number[]): Instruction[] {
  const tests = values.flatMap((value) => refuseIf(IF_EQUAL, value));
  return [[IF_EQUAL, call, 0, tests.length + 2], [LOAD, argument], ...tests, [RETURN, ALLOW]];
}

/** The filter, as bubblewrap's `--seccomp` reads it. Without `allowsSockets`, only a pair of local sockets can be made. */
export function seccompFilter(allowsSockets: boolean): Uint8Array {
  const { audit, socket, ioctl } = PROCESSORS[Deno.build.arch];
  const program: Instruction[] = [
    [LOAD, PROCESSOR],
    [IF_EQUAL, audit, 1, 0],
    [RETURN, FAIL_WITH_EPERM],
    [LOAD, CALL],
    ...refuseIf(IF_AT_LEAST, X32_CALLS),
    ...refuseCall(ioctl, SECOND_ARGUMENT, [TIOCSTI, TIOCLINUX]),
    ...allowsSockets
      ? []
      : [...refuseIf(IF_EQUAL, IO_URING_SETUP), ...refuseCall(socket, FIRST_ARGUMENT, [AF_UNIX, AF_VSOCK])],
    [RETURN, ALLOW],
  ];
  const words = program.flatMap((
    [code, value, ifTrue = 0, ifFalse = 0],
  ) => [code | ifTrue << 16 | ifFalse << 24, value]);
  return new Uint8Array(Uint32Array.from(words).buffer);
}
