// The exit codes other than 0, which means that all was done.

export const EXIT = {
  someLinesFailed: 1,
  couldNotRun: 2,
  /** The shell's code for Ctrl-C. */
  interrupted: 130,
} as const;
