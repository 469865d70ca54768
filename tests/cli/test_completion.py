import subprocess

import pytest

from tests.support.machine import write


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("cortexd mem", ["memory"]),
        ("cortexd config ch", ["check"]),
        ("cortexd router sha", ["shadow"]),
        ("cortexd install --dr", ["--dry-run"]),
        ("cortexd scan AG", ["AGENTS.md"]),
    ],
)
def test_bash_completes_commands_options_and_files(machine, line, offered):
    write(machine.home / "AGENTS.md", "")
    script = machine.cli("completion", "bash").stdout
    press_tab = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}; _shtab_cortexd; echo ${{COMPREPLY[@]}}"

    result = subprocess.run(["bash", "-c", f"{script}\n{press_tab}"], cwd=machine.home, capture_output=True, text=True)

    assert result.stdout.split() == offered
