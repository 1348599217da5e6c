// Visual Studio formats a launch as `kernel << <1, 32 >> > ()`. nvcc takes that, and clang does not.

/** A string is matched so that it is passed over, as is `operator<< <T>`. */
const LAUNCH = /"(?:\\.|[^"\\\n])*"|operator\s*<<|(<\s*<\s*<)([^;{}"]*?)(>\s*>\s*>)(?=\s*\()/g;

/** The blanks follow the brackets, so that all else keeps its line and column. */
function joined(brackets: string): string {
  return brackets[0].repeat(3) + brackets.replace(/\S/g, '');
}

export function joinLaunchBrackets(text: string): string {
  return text.replace(LAUNCH, (match, opening: string | undefined, configuration: string, closing: string) =>
    opening ? joined(opening) + configuration + joined(closing) : match,
  );
}
