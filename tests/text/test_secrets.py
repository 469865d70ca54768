import re
from pathlib import Path

import pytest

from cortexd.text.secrets import mask, mask_message, preview

KEY = "sk-" + "a1B2" * 8


def messages(name):
    lines = (Path(__file__).with_name("passwords") / name).read_text().splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"use {KEY} for now", "use [masked] for now"),
        (rf'"first\n{KEY}"', r'"first\n[masked]"'),
        (f"?q=use%20{KEY}", "?q=use%20[masked]"),
        (f"backup_{KEY}.txt", "backup_[masked].txt"),
        ("DB_PASSWORD=hunter2222", "DB_PASSWORD=[masked]"),
        ('{"api_key": "abcdef123456"}', '{"api_key": "[masked]"}'),
        ("my password is hunter2", "my password is [masked]"),
        ("postgres://app:s3cret@db/app", "postgres://app:[masked]@db/app"),
        ("Authorization: Bearer abcdefghijklmnop1234", "Authorization: Bearer [masked]"),
    ],
)
def test_secrets_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "The API key is in ~/.secrets/api-key.",
        "TOKEN=$GITHUB_TOKEN",
        "the password is required",
        "task-management-system",
        "convert_hf_model_to_another_format",
    ],
)
def test_talk_about_secrets_is_kept(text):
    assert mask(text) == text


def test_a_preview_never_cuts_a_secret_in_half():
    assert preview(f"first\nthen {KEY}", limit=20) == "first then [masked]"


@pytest.mark.parametrize("marked", messages("typed.txt"))
def test_a_typed_password_is_masked_and_the_rest_is_kept(marked):
    masked = re.sub("⟦.*?⟧", "[masked]", marked)

    assert mask(re.sub("[⟦⟧]", "", marked)) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize("text", messages("harmless.txt"))
def test_a_look_alike_is_kept(text):
    assert mask(text) == text


def test_a_message_that_is_only_a_password_is_masked():
    assert [mask_message(text) for text in ("Plum7tree\n", "Thanks!!", "src/App2.tsx", "4f2a91c04b7e")] == [
        "[masked]",
        "Thanks!!",
        "src/App2.tsx",
        "4f2a91c04b7e",
    ]
