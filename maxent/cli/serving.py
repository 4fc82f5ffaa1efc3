"""The command that opens the local page. It is no job, so the page has no use for it."""

import maxent
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.outcome import Outcome

COMMANDS = CommandList()


@COMMANDS.add(
    "serve",
    Option("port", "integer", "Listen here (else on 8642, or any free port).", metavar="P"),
    Option("no_browser", "switch", "Only print its address."),
    Option("workspace", "text", "Keep the work here (else in your data folder).", metavar="DIR"),
)
def serve(args: Arguments) -> Outcome:
    """Open a page for scoring, learning and fitting, served to this machine alone."""
    maxent.serve(args.port, browser=not args.no_browser, workspace=args.workspace)
    return Outcome()
