"""Skills and cron jobs that an entry tells the agent to use, whether or not they exist."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import CatalogKey, CatalogKind, Mention, ThingClaim
from cortexd.memory.extraction.note import A_COLON, AN_ARROW, MAX_CANDIDATES, Note
from cortexd.probes.observations import ThingKind
from cortexd.text.word_lists import WordList

SKILL = WordList("skill, skills, skill_view, habilidad*, навык*, скилл*, 技能, スキル, 스킬")
JOB = WordList("""
    cron*, job, jobs, schedul*, reminder*, watcher*, tarea*, tarefa*, tâche*, aufgabe*, задач*, крон*
    定时, 任务, 提醒, 定期, ジョブ, 예약
""")
_USE = WordList(f"""
    use*, using, load*, see, open, follow, run, via, in, has, created, saved, {AN_ARROW}, 见, 用, 走, 加载
""")
_SKILL_BEFORE = WordList(f"skill is/called/named/{A_COLON}?, 技能")
_SKILLS_BEFORE = WordList(f"load/loads skills {A_COLON}?")
_SKILL_AFTER = WordList("skill, 技能")
_JOB_BEFORE = WordList("cron job? named/called?, cronjob")
_NAME = re.compile(r"(?<![A-Za-z\d_./:-])[a-z][a-z\d]*(?:[-_][a-z\d]+)*(?![A-Za-z\d_/:-]|\.\w)")
_A_VERB = re.compile(r"^(?:auto|re|self|pre)-|(?:ed|ing)$")
_JOB_ID = re.compile(r"(?<![A-Za-z\d])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{12}(?![A-Za-z\d])")
_QUOTED = re.compile(r"""["'“`]([^"'“”`\n]{2,60})["'”`]""")


def find(note: Note) -> Iterator[Mention]:
    if SKILL.occurs_in(note.prose):
        names = (one for one in _NAME.finditer(note.text) if "-" in one[0] or note.is_quoted(one.span()))
        for found in islice((one for one in names if not note.literal_at(one.start())), MAX_CANDIDATES):
            words = note.around(found.span())
            is_listed = words.lead.has(_SKILLS_BEFORE)
            if is_listed or words.near_lead.ends(_SKILL_BEFORE) or words.near_tail.starts(_SKILL_AFTER):
                is_pointer = is_listed or note.is_quoted(found.span()) or words.near_lead.ends(_USE, within=3)
                is_pointer |= words.near_lead.endswith((" skill ", "技能 ")) and not _A_VERB.search(found[0])
                yield Mention(
                    ThingClaim(ThingKind.SKILL, CatalogKey(CatalogKind.SKILLS), found[0]), found.span(), is_pointer
                )
    if JOB.occurs_in(note.prose):
        jobs = CatalogKey(CatalogKind.JOBS)
        for found in islice(_JOB_ID.finditer(note.prose), MAX_CANDIDATES):
            if note.around(found.span()).lead.has(JOB):
                yield Mention(ThingClaim(ThingKind.JOB, jobs, found[0]), found.span(), plain=True)
        # It may be a line of the system's crontab, so it is never contradicted at first sight.
        for found in islice(_QUOTED.finditer(note.text), MAX_CANDIDATES):
            if found[1][0].isalpha() and note.around(found.span(1)).near_lead.ends(_JOB_BEFORE):
                yield Mention(ThingClaim(ThingKind.JOB, jobs, found[1]), found.span(1))
