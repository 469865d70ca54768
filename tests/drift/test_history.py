"""What git's history adds."""

from tests.support.machine import write

CODE = "def total(cart):\n    return sum(cart)\n"


def test_a_file_is_followed_through_its_renames(repository):
    project = repository({"src/cart.py": CODE, "AGENTS.md": "# Shop\n\nTotals are in `src/cart.py`."})
    for old, new in (("src/cart.py", "src/basket.py"), ("src/basket.py", "src/order.py")):
        project.git("mv", old, new)
        project.commit()

    [finding] = project.findings()
    assert (finding["file"], finding["line"], finding["column"]) == (str(project.root / "AGENTS.md"), 3, 16)
    assert finding["message"].startswith("it was moved in ")
    assert finding["suggestion"] == "src/order.py"


def test_a_moved_folder_is_suggested_and_a_bare_name_in_it_stays_true(repository):
    project = repository({"lib/cart.py": CODE, "lib/tax.py": "RATE = 2\n", "AGENTS.md": "`lib/` has `cart.py`."})
    project.git("mv", "lib", "core")
    project.commit()

    assert project.suggestions() == {"lib/": "core/"}


def test_a_link_is_suggested_from_the_file_that_holds_it(repository):
    project = repository({"docs/a.md": "# Design\n", "web/AGENTS.md": "[design](../docs/a.md)"})
    project.git("mv", "docs/a.md", "docs/design.md")

    assert project.suggestions() == {"../docs/a.md": "../docs/design.md"}


def test_a_deletion_counts_before_it_is_committed_and_not_once_undone(repository):
    project = repository({"tox.ini": "[tox]\n", "AGENTS.md": "Settings are in tox.ini."})
    (project.root / "tox.ini").unlink()
    assert [one["message"] for one in project.findings()] == ["it was deleted, in a change not yet committed"]

    project.commit()
    assert project.dead() == ["tox.ini"]

    write(project.root / "tox.ini", "")
    assert project.dead() == []


def test_what_the_text_named_while_it_existed_is_dead_wherever_it_stands(repository):
    text = "Copy the style of a test, e.g. `tests/test_cart.py`.\n\n```\nsrc/\n└── tax.py\n```"
    project = repository({"tests/test_cart.py": "", "src/tax.py": "", "src/app.py": "", "AGENTS.md": text})
    project.git("rm", "tests/test_cart.py", "src/tax.py")
    project.commit()

    assert project.dead() == ["tests/test_cart.py", "tax.py"]


def test_a_note_about_a_removal_is_no_finding(repository):
    project = repository({"src/tax.py": "", "src/app.py": "", "AGENTS.md": "# Shop"})
    project.git("rm", "src/tax.py")
    write(project.root / "AGENTS.md", "`src/tax.py` was removed.")
    project.commit()

    assert project.dead() == []


def test_a_file_that_became_ignored_is_no_finding(repository):
    project = repository({"src/schema.py": "", "AGENTS.md": "Types are in `src/schema.py`."})
    project.git("rm", "src/schema.py")
    write(project.root / ".gitignore", "schema.py\n")
    project.commit()

    assert project.dead() == []


def test_a_package_is_not_the_file_that_had_its_name(repository):
    project = repository({"chart.js": "", "AGENTS.md": "Run `npm install chart.js`."})
    project.git("rm", "chart.js")

    assert project.dead() == []


def test_a_sparse_checkout_has_lost_nothing(repository):
    project = repository({"web/app.ts": "", "api/app.py": "", "AGENTS.md": "`web/app.ts`, [api](api/app.py)"})
    project.git("sparse-checkout", "set", "web")

    assert not (project.root / "api").exists()
    assert project.dead() == []


def test_history_that_is_not_read_is_named(machine, repository, monkeypatch):
    monkeypatch.setattr("cortexd.drift.service.checkout.MAX_GIT_QUERIES", 0)
    project = repository({"tox.ini": "[tox]\n", "AGENTS.md": "Settings are in tox.ini."})
    project.git("rm", "tox.ini")

    assert "the history of some was not read" in machine.ask("/v1/drift", cwd=project.root)["notices"][0]
