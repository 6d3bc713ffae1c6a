"""Write the reference in docs/commands.md from the commands themselves. A test fails when it is out of date."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from photoevents.cli.main import main

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
MARK = "<!-- tools/write_commands.py writes the rest of this page. -->\n"
_EVERYWHERE = ("--library", "--config", "--json")


def _sections(group: click.Group, context: click.Context, words: str = "") -> Iterator[str]:
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _sections(command, context, f"{words}{name} ")
        elif command:
            yield _section(f"{words}{name}", command, context)


def _section(name: str, command: click.Command, context: click.Context) -> str:
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    usage = [piece for parameter in command.params for piece in parameter.get_usage_pieces(context)]
    usage += [f"[{option.opts[0]}]" for option in options if option.opts[0] in _EVERYWHERE]
    lines = [f"\n## {name}\n", f"    photoevents {' '.join([name, *usage])}\n", inspect.cleandoc(command.help or "")]
    if rows := [option.get_help_record(context) for option in options if option.opts[0] not in _EVERYWHERE]:
        lines.append("\n| Option | Meaning |\n| --- | --- |")
        lines += ["| `{}` | {} |".format(*(cell.replace("|", "\\|") for cell in row)) for row in rows if row]
    return "\n".join(lines) + "\n"


def page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(_sections(main, click.Context(main)))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
