// The directives of `printf` and its kin.

/** Its groups are the argument's number or name, and the conversion. */
export const DIRECTIVE =
  /%(?:(\d{1,2}\$|\(\w{1,40}\))?[-+0#' ]{0,3}(?:\d{1,3}|\*(?:\d\$)?)?(?:\.(?:\d{1,3}|\*(?:\d\$)?)?)?(?:hh?|ll?|[Lqjzt])?([a-zA-Z@]|<PRI\w{2,10}>)|%)/g;

/** `%%` and glibc's `%m` take none. */
export const takesArgument = (directive: string) => !/^%[%m]$/.test(directive);

export const directivesOf = (text: string): string[] => (text.match(DIRECTIVE) ?? []).filter(takesArgument);
