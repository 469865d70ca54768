"""Carrying out, or only showing, the plan of `install` or `uninstall`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cortexd.cli.output import GOOD, Style, say, say_json, short_path

if TYPE_CHECKING:
    from cortexd.setup.plans import Plan


def carry_out(plan: "Plan", args: Namespace, conclusion: str) -> int:
    if args.dry_run and not args.json:
        say(Style.BOLD("This would:" if plan.steps else "Nothing would change."))
    for step in plan.steps:
        if not args.dry_run:
            step.perform()
        if not args.json:
            subject = short_path(step.subject) if isinstance(step.subject, Path) else step.subject
            say("  ", "-" if args.dry_run else GOOD, f" {step.verb} {subject}")
    if args.json:
        steps = [f"{step.verb} {step.subject}" for step in plan.steps]
        say_json({"dry_run": args.dry_run, "steps": steps, "left_to_do": plan.left_to_do})
        return 0
    if not args.dry_run:
        say(*([] if plan.steps else ["Nothing needed to change. "]), Style.BOLD(conclusion))
    if plan.left_to_do:
        say()
        say(Style.BOLD("Left to do:"))
    for number, task in enumerate(plan.left_to_do, 1):
        say(f"  {number}. {task}")
    return 0
