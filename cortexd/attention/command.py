"""`cortexd` alone: what needs attention, worst first."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from cortexd import __version__, places
from cortexd.cli.arguments import socket_path
from cortexd.cli.asking import ask, ask_locally
from cortexd.cli.output import BAD, DOUBTFUL, GOOD, Style, say, say_json, short_path
from cortexd.client import Client, Json, NoAnswerError, RefusedError
from cortexd.hosts.agents import TITLES, Agent, home_of, title_of
from cortexd.text.wording import count, first_few

MOST_SHOWN = 20
_MOST_OF_A_KIND = 10
_MOST_NAMED = 5
_HEALTH_SECONDS = 5


def run(args: Namespace) -> int:
    reply = gather(args)
    if args.json:
        say_json(reply)
        return int(bool(reply["rows"]))
    show(reply, None if args.all else MOST_SHOWN)
    say()
    if missing := _not_installed(reply["looked_at"]["agents"]):
        options = "" if missing == [Agent.HERMES] else "".join(f" --agent {agent}" for agent in missing)
        titles = first_few([TITLES[agent] for agent in missing], len(missing))
        say(Style.DIM(f"`cortexd install{options}` tells {titles} of such things as they happen."))
    say(Style.DIM("`cortexd --help` lists the commands."))
    return int(bool(reply["rows"]))


def gather(args: Namespace) -> Json:
    """A daemon that hangs, or is another version, is a row, and this process answers in its place."""
    homes = {agent: home_of(agent) for agent in Agent if agent is not Agent.HERMES}
    fault = _daemon_fault(args)
    asking = ask_locally if fault else ask
    reply = asking(args, "/v1/attention", cwd=Path.cwd(), agent_homes=homes, wiki=places.wiki_path())
    if fault and any(one["is_installed"] for one in reply["looked_at"]["agents"]):
        place = dict.fromkeys(("agent", "home", "project", "path", "line", "entry"))
        row = {"severity": "error", "problem": "no_effect", "area": "health", "title": "The daemon"}
        after_threats = sum(one["problem"] == "injection" for one in reply["rows"])
        reply["rows"].insert(after_threats, row | {"detail": fault[0], "remedy": fault[1]} | place)
    return reply


def show(reply: Json, most: int | None) -> None:
    rows = reply["rows"]
    if rows:
        say(Style.BOLD(f"{count(len(rows), 'thing')} {'needs' if len(rows) == 1 else 'need'} attention"))
    else:
        say(GOOD, " ", Style.BOLD("Nothing needs attention"))
    shown = _first_of_each_kind(rows)[:most] if most else rows
    for row in shown:
        say()
        say("  ", BAD if row["severity"] == "error" else DOUBTFUL, " ", Style.DIM(_whose(row)), row["title"])
        say("    ", row["detail"])
        say("    ", Style.CYAN(row["remedy"]))
    if rest := Counter(row["problem"].replace("_", " ") for row in rows if row not in shown):
        say()
        kinds = ", ".join(f"{problem}: {number}" for problem, number in rest.items())
        say(f"  and {rest.total()} more ({kinds}). `cortexd --all` lists them.")
    say()
    say(_looked_at(reply["looked_at"]))


def _first_of_each_kind(rows: list[Json]) -> list[Json]:
    """So that one cause with many rows hides no other."""
    seen, kept = Counter[str](), []
    for row in rows:
        seen[row["problem"]] += 1
        if seen[row["problem"]] <= _MOST_OF_A_KIND:
            kept.append(row)
    return kept


def _not_installed(seen: list[Json]) -> list[Agent]:
    """The agents on this machine that have cortexd in none of their folders."""
    missing = {one["agent"] for one in seen} - {one["agent"] for one in seen if one["is_installed"]}
    return [agent for agent in Agent if agent in missing]


def _whose(row: Json) -> str:
    return f"{_title(row)}, memory: " if row["area"] == "memory" else ""


def _title(of: Json) -> str:
    return title_of(Agent(of["agent"]), Path(of["home"]))


def _looked_at(seen: Json) -> str:
    memories = [f"{count(one['entries'], 'memory entry', 'memory entries')} of {_title(one)}" for one in seen["agents"]]
    projects = first_few([short_path(path) for path in seen["projects"]], _MOST_NAMED)
    files = count(seen["files"], "context file") + (f" ({projects})" if projects else "")
    text = f"Looked at {', '.join(memories)}, and {files}." if memories else f"Looked at {files}. No agent was found."
    if not projects:
        text += " No project is known yet: run this in a repository."
    if left_out := seen["projects_left_out"]:
        text += f" {count(left_out, 'older folder')} had no turn; `cortexd check DIR` looks at one."
    return text


def _daemon_fault(args: Namespace) -> tuple[str, str] | None:
    """The cause and the remedy, if the daemon does not answer or is another version."""
    remedy = "Run `cortexd install` to restart its service, or `cortexd serve` to run it yourself."
    try:
        version = Client(socket_path(args)).ask("/v1/health", timeout=_HEALTH_SECONDS).get("version")
    except (NoAnswerError, RefusedError) as error:
        return f"agents get nothing from cortexd: {error}", remedy
    return None if version == __version__ else (f"it is version {version}, and {__version__} is installed", remedy)
