"""How each situation is recognised, in the notation of `phrases`. The first cue that occurs decides.

`FILE`, `PROGRAM` and `NUMBER` stand for a file's name, a known program and a number.
"""

from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases

_WE = "we/i/you"
_THEY = "user/he/she/they"
_NOTE = "memory/memories/note/notes/entry/entries/remembered/recollection"
_TRUE = "true/valid/accurate/correct/right/reliable/trustworthy/trusted/stale/outdated/obsolete/wrong"
_TROUBLE = "fail*/crash*/error*/broke*/break*/hang*/slow*/freez*/stuck/down/dying/dies/flaky/exception*/timing/refus*"
_CHOOSE = "choose/chose/chosen/pick/picked/select*/opt/opted/adopt*/settle*/switch*/decid*/drop/dropped/reject*/ditch*"
_TRY = "try/tried/attempt/attempted/experiment/experimented/trial/trialed/trialled/evaluated/explored"
_SESSION = "session/conversation/chat"
_PROJECT = "project/repo/repository/codebase/code/source/directory/directories/dir/folder/folders/file/files/app"
_MACHINE = "system/systems/machine/box/host/server/computer/laptop/everything/things/services/all/stack/environment"
_WELL = "ok/okay/fine/alright/well/good/normal*/smooth*/stable/working/operational/green/up"
_UP = "running/up/alive/down/reachable/responding/healthy/online/serving/started"
_SECRET = "secret*/token*/key/keys/password*/credential*/FILE"
_REPLY = "reply/replies/respond/response*/answer*/output/tone/address/greet/talk/speak/communicate/explanations"

_CUES = (
    (Situation.PREFERENCES, "how do i like/prefer/want"),
    (Situation.HOW_IT_WORKS, "^ how do/can i"),
    (Situation.TRUST, f"""
        trust/believe/rely/verify/recheck/confirm/validate ... {_NOTE}/remember/saved/stored/noted
        double check ... {_NOTE}
        still {_TRUE}/current/hold/holds/apply/applies/stand/stands, still the case, still up to date, gone stale
        {_NOTE}/remember/noted ... {_TRUE}, {_NOTE} ... out/up of/to date, {_NOTE} ... still match*/good
        {_NOTE} ... trust/believe/rely, how reliable/accurate/trustworthy/stale ... {_NOTE}
        {_NOTE} says/say/claim/claims/said ... is/should/can/does ... it/that
    """),
    (Situation.MEANING, f"""
        did/do/does/could/might the? {_THEY}/i/you ... mean/meant/intend, {_THEY}/i/you really/actually? meant
        did _ really/actually? mean, getting/driving/hinting at, trying to say/tell/ask/get, referring to
        exact/own words/wording
        did/was/were the? {_THEY}/i really/actually/just/originally? ask/asking/say/saying/request*/after/imply*
        what did the? {_THEY} ... want/tell, {_THEY} really/actually want*/after/asking, what is/are the? {_THEY} asking
        {_THEY}/his/her/their/my real/actual/true? intent*, interpret/misread/misunderst* ... {_THEY}/message/request
        meaning ... {_THEY}/message/request, meant/mean by that/this
        {_THEY}/my/his/her/their last/latest/earlier/original message/request/instruction
        understand/understood ... {_THEY}/request/message ... correctly/right, intent* behind ... message/request
    """),
    (Situation.DECISION, f"""
        why ... {_CHOOSE}, why did/do/are/were/have/had not? we, why we, how come we, reason*/rationale ... {_CHOOSE}
    """),
    (Situation.ALREADY_TRIED, f"""
        did/have/has/had/was/were ... {_TRY}, {_WE} already/ever/previously? tried/attempted, ever/already {_TRY}
        ^ tried, been tried/attempted/tested, already/ever/previously tested/test/considered/investigated/looked
        give/gave/given/had/have ... a go/shot/try/whirl/spin, down this/that road/path/route, been down the
        previous/earlier/past/prior/failed/first attempt*/experiment*/tries, ruled/rule ... out, dead end/ends
        did/have {_WE} ... test/tested/use/used/do/done/consider*/look* ... before/previously $, when we tried
        did/have we test/tested/benchmark*/consider/considered, did/have we look/looked at/into
    """),
    (Situation.LAST_SESSION, f"""
        last/previous/prior/earlier/yesterday/recent work? {_SESSION}, leave/left off, leave/left things/it
        where were/was we/i, where did/had {_WE} stop*/end/get/got/finish, pick ... up from/where, resume from/where
        {_SESSION} end/ended/interrupted/cut/stopped, {_SESSION} recovery, recovery file/note/notes
        {_WE} ... last time, last time {_WE}, ended/end/stop*/finish*/wrap*/doing/working ... yesterday
        doing/working/middle ... before ... restart*/crash*/disconnect*/break/reset/interrupt*/stopped/signed
        what were/was/have/had {_WE} been? working/doing on? again/lately/recently/last/before? $
        doing/working/stop*/end*/wrap* ... last night, when {_WE} last spoke/talked/worked/stopped, last time $
    """),
    (Situation.JUST_DONE, f"""
        did/have/was/were/had {_WE}/it/that? just, {_WE} have? just did/done/ran/made/said/*ed, just happened/now
        moment/moments/minute/minutes/second/seconds/sec/message/messages/turn/turns/steps ago/back/earlier
        last/previous/latest/recent few/two/three/couple? of? command*/step*/thing*/action*/exchange*/turn*/edit
        last/previous/latest/recent few/two/three? tool/output/reply/message*
        {_WE} do/did/run/ran/say/change/edit/touch last $
        {_WE} ... right/just before $, earlier in this {_SESSION}, were we talking/discussing, {_WE} ... most recently
    """),
    (Situation.DIAGNOSIS, f"""
        why ... {_TROUBLE}, {_TROUBLE} ... why, what went/is wrong with, what went wrong, what broke, root cause
        why is/are/does/do/will/can ... not, why do/am i get*/see*, why ... return* ... NUMBER, caus* ... {_TROUBLE}
        keeps/keep {_TROUBLE}, stopped working, diagnose, is/are failing/crashing
    """),
    (Situation.DECISION, """
        why, how come, reason/reasons/reasoning/rationale/justification/motivation/motivated
        what made/led/drove/convinced/pushed/prompted/persuaded, thinking/logic/idea/story behind, what for $
        did/have we decide*/choose/pick/settle/agree*, was/were decided, decision/decisions, how did we end up
        argument/case for/against, tradeoff*, trade off/offs, point of using
    """),
    (Situation.PROGRESS, """
        progress, so far, accomplish*/achieved, done/did/do/finish*/complet*/ship*/work*/happened/changed ... today
        done/did/do/finish*/complet*/ship*/work* ... this morning/afternoon/evening/week/sprint
        today work/tasks/summary
        what got/is/was/has/have been/we/i/you? already? done/finished/completed/shipped
        what did we finish/complete/get
        what is/are still/up? left/next/remaining/pending/outstanding/open $, left/remains/remaining/still to do/be
        what remains, we/i still? need/have to do today/now/next? $
        next step/steps/task/tasks/up, todo/todos, to do list
        do/work/tackle on? next, blocked/blocker*
        blocking us/me, tasks/items/work ... outstanding/remaining/left/open/pending/done/finished/completed
        how far ... along/got/get/are, status of/update, where do we/things stand, where are we
        standup update/summary/report
        catch me up, checkpoint
        are we waiting on/for, recap/summar* ... today/day, have we finished/completed
    """),
    (Situation.SECURITY, f"""
        security/secure*/insecure/vulnerab*/vuln/vulns/cve*/exploit*/threat*/breach*/attack*/privacy/sensitive/disclos*
        bounty/pentest*/audit/encrypt*/xss
        safe/unsafe/safely/dangerous/risky/risk/risks/leak/leaking/injection/csrf/hardening/compromised
        ok/okay/allowed/fine/acceptable/should/can/may ... commit/log/share/store/expose/paste ... {_SECRET}
        secrets/credentials ... handled/managed/policy/rules, handle/handling/policy/rules ... secrets/credentials
    """),
    (Situation.PREFERENCES, f"""
        prefer*/favourite/favorite/dislike*/peeve*/pronouns, {_THEY} ... like/likes/want/wants/hate*/feel*/expect*/mind
        the/this/our user, ^ user, do/would i like/want/hate, should/do/shall i ... {_REPLY}, {_REPLY} ... should/style
        should i/you format/write/avoid/be/ask/call/present/phrase/include, does _ like/want/hate, would _ like me
        editor/ide/shell/os/browser/terminal do/am i use/using/on, tabs or spaces, metric or imperial
        my name/timezone/editor/shell/style, my time zone, does/is he/she
        how verbose/formal/detailed/concise/terse, should ... {_REPLY} be, emoji*, tone, who am i, about me
        coding/code/writing/communication style, what style/format ... should, time zone am, timezone am
    """),
    (Situation.HOW_IT_WORKS, """
        ^ how to, how do/can/should/would/does i/we/you/one, by default, default value/port/behavior/behaviour/setting
        version/versions ... require*/need*/support*, required/minimum/supported ... version/versions
        docs/documentation/readme/manual/guide/wiki/skill say/says/describe*/explain*/recommend*, according to the
        how does/do ... work/works, what does FILE do, what is the default
    """),
    (Situation.REPOSITORY, """
        which/what/current git? branch, branch ... checked out, ^ branch, git status/remote/branch, remote url/origin
        last/latest/recent/newest commit/commits, uncommitted/unstaged, working tree/copy ... clean/dirty
        repo/repository clean/dirty, are/am we/i on main/master, what/which remote/remotes, is/does origin
    """),
    (Situation.STRUCTURE, f"""
        {_PROJECT} ... structure*/layout/organi*/arranged/hierarchy, structure/layout/tree/map/shape ... {_PROJECT}
        laid out, {_PROJECT} tree
        what/which ... files/folders/directories/dirs/subdirectories/modules ... are/exist/have
        list/show ... files/folders/directories/dirs, top level, what is in/inside this/the/our project/repo/repository
        what is in/inside ... folder/directory/dir, {_PROJECT} look/looks like, ^ ls, ^ tree $
        tour/overview ... {_PROJECT}
    """),
    (Situation.FILE_CONTENTS, """
        FILE, file ... contain*/say/says/hold*, contents, set to, is/are ... configured, configured to/with/for/as
        in/inside the/this/that/our/my _? file/config/configuration/settings, current/currently ... value/setting*
        config/settings ... say/says/contain*/look, show/print/read/open ... file/config/settings, value of
    """),
    (Situation.VERSION, """
        version/versions, which/what release/build of, which/what go/PROGRAM toolchain/compiler/interpreter/runtime
        PROGRAM release/build/v $
        which/what PROGRAM is/are/am/do/does/release/build
        how old/new/recent/current is our/my/the? PROGRAM
        PROGRAM up to date, up to date is PROGRAM, are/am we/i on/running PROGRAM NUMBER
        is PROGRAM ... newer/older/least
        ^ which/what PROGRAM $
    """),
    (Situation.HEALTH, f"""
        is/are the/this/my/our/all? of? the? {_MACHINE} all right $
        is/are the/this/my/our/all? of? the? {_MACHINE} still/running/doing/looking/working/all? {_WELL} $
        {_MACHINE} ... healthy/health/unhealthy/overloaded/struggling, health/healthy ... {_MACHINE}
        ^ {_MACHINE} {_WELL}
        health check/status, healthcheck, in good/bad/decent shape/order/health, services ... up/running/down
        system status
        disk space/usage/full, disk ... full, free/available memory/ram/space/disk, memory/ram/cpu usage/load/pressure
        much memory/ram/space/disk ... left/free/available/have, load average, anything wrong/broken/down/amiss/failing
        how is/are the/this/my? {_MACHINE} doing/holding/looking/going, all good, we healthy
        any problems/issues ... {_MACHINE}
        everything/things ... {_WELL}, running/run out/low of/on disk/memory/space/ram, ^ health/healthy $
    """),
    (Situation.INSTALLED, "PROGRAM _? set up, PROGRAM ... installed/availability"),
    (Situation.FACT, "backed/cleaned/picked/scaled up $"),
    (Situation.SERVICE, f"""
        port/ports, listen/listens/listening, localhost NUMBER, what is on/using NUMBER $, bound to
        is/are ... {_UP} right/and? now/running/yet? $
        whether/if ... is/are running/up/alive/down, is/are not/still? running/up/down $, is ... running on/at NUMBER
        is/are ... running here/locally
    """),
    (Situation.INSTALLED, f"""
        installed/install/preinstalled, on the/my/our? path, in the/my/our? path, is/are ... available/present
        have/got/has PROGRAM, PROGRAM there/here/around/available/present/exist/exists/missing, PROGRAM set up
        can/could {_WE} use/run/call PROGRAM, need PROGRAM ... there, is there a? copy/build? of? PROGRAM
        where is the? PROGRAM binary/executable? $
        is/have/got/has ... on this/the/my box/machine/system/computer/laptop/host, binary/executable
    """),
    (Situation.FILE_CONTENTS, """
        ^ what is ... right now, ^ current, what is the current, is/are ... enabled/disabled/turned
    """),
    (Situation.HOW_IT_WORKS, """
        how is/are/does/do/can/should, how ... works/work, what does/do ... do/mean/accept/take/return, explain/describe
        procedure/steps/instructions/usage/syntax/documentation/docs/flag/flags/tutorial, way/process to/for
        what/which is? the? command/option/options/arguments, what is a/an, what is ... for/about $, walk me through
        what is this project/repo/app/tool, does ... support, how to, purpose of, what happens when/if
    """),
)  # fmt: skip
# When nothing above occurs, a single telling word is better than no clue.
_WEAK_CUES = (
    (Situation.TRUST, f"trust/believe/reliable/stale/outdated, {_NOTE} ... still"),
    (Situation.PREFERENCES, "his/her/she/he, timezone, time zone"),
    (Situation.INSTALLED, f"""
        PROGRAM ... here/there/around/missing/grab/download/exist*/{_MACHINE}, need/lack*/missing/find PROGRAM
        check/look for PROGRAM, ^ PROGRAM yes/y/no? or? no/n? $
        {_MACHINE} ... PROGRAM $, dependency/dependencies/package/library ... there/missing/present/have, can ... import
    """),
    (Situation.STRUCTURE, """
        lay of the land, where ... everything/things, structure*/layout/folders/directories/subfolders/subdirectories
        way around, overview/outline ... project/repo/repository/codebase, what/which files/modules/packages
    """),
    (Situation.LAST_SESSION, """
        continue/resume/yesterday/unfinished/interrupted, carry on, when we stopped/paused/quit/finished
        last time/night, previously
    """),
    (Situation.PROGRESS, "today/achievement*/agenda/backlog/milestone*, up to speed, this morning/afternoon, status"),
    (Situation.JUST_DONE, f"just/earlier/repeat/recap, {_WE} ... last/before $"),
    (Situation.MEANING, "meant/intent/intention/intended/implied, reading ... right/correctly"),
    (Situation.HEALTH, f"""
        healthy/health/unhealthy/green/uptime/outage/operational, on fire
        {_MACHINE} ... {_WELL}/problem*/issue*/trouble
        problem*/issue*/trouble/wrong ... {_MACHINE}, sanity check, anything ... {_TROUBLE}
    """),
    (Situation.DECISION, f"{_CHOOSE}/choice, go/went/going with, instead of, rather than"),
    (Situation.ALREADY_TRIED, f"{_TRY}/attempts/experiments, did ... work/help/fail out? $"),
    (Situation.HOW_IT_WORKS, """
        principle/mechanism/concept/command/works/behave*/supposed, how it/they/this, understand
    """),
    (Situation.FILE_CONTENTS, "current/currently/config/configuration/setting/settings, right now, at the moment"),
)  # fmt: skip
CUES = tuple((situation, Phrases(listing)) for situation, listing in _CUES)
WEAK_CUES = tuple((situation, Phrases(listing)) for situation, listing in _WEAK_CUES)

LIGHT_WORDS = """
    project repo repository codebase current currently actually exactly already still now right moment today anyway
    know tell show remind confirm wonder like way thing anything something here many not no ok okay hey hi thanks yet
    ever even quick quickly question sure idea assume see ugh um
"""
"""They say nothing about the subject of any question."""

ASKING_WORDS = {
    Situation.FILE_CONTENTS: """
        file contain content inside hold say set value setting configured read print exist look cat
    """,
    Situation.JUST_DONE: """
        last previous latest recent minute second ago back earlier command step exchange turn message recap summarise
        summarize change edit finish talk discuss few conversation session chat reply output tool run done happen say
    """,
    Situation.DECISION: """
        reason rationale justification motivation choose pick select opt adopt settle decide decision agree choice made
        behind approach end instead rather use go going went come switch
    """,
    Situation.HOW_IT_WORKS: "explain describe work use step walk mean need want make",
    Situation.INSTALLED: """
        installed available availability present missing path box machine system computer laptop host exist binary check
        cli tool program around copy handy
    """,
    Situation.PROGRESS: """
        progress far done accomplish finish complete morning afternoon day week left next remain pending outstanding
        todo list task step blocked blocker status update stand catch checkpoint summary recap wait work need last
        latest
    """,
    Situation.PREFERENCES: "prefer preference favourite favorite user want use",
    Situation.ALREADY_TRIED: """
        try attempt experiment test consider previous previously earlier approach idea give shot go
    """,
    Situation.SECURITY: "concern issue",
    Situation.VERSION: "version installed machine box system computer laptop host number running locally path check",
    Situation.LAST_SESSION: """
        last previous earlier yesterday recent recently lately session conversation chat leave left stop end finish pick
        resume interrupt recovery time night recap work continue happen state
    """,
    Situation.HEALTH: """
        system machine box host computer laptop health healthy fine alright good status disk space usage full free
        available memory ram cpu load left average check look
    """,
    Situation.STRUCTURE: """
        structure layout laid organised organized arranged tree file folder directory dir list top level inside ls look
    """,
    Situation.MEANING: "user mean meant intend intent exact word wording ask request say message last earlier want",
    Situation.TRUST: """
        trust believe rely verify check memory note entry remember saved true valid accurate correct reliable stale
        outdated hold date say
    """,
    Situation.SERVICE: "port listen localhost bound running use free open taken number process locally machine check",
    Situation.REPOSITORY: """
        git branch checked checkout status url remote origin last latest commit uncommitted change clean dirty
    """,
    Situation.DIAGNOSIS: "wrong cause root diagnose return keep stop broke broken problem work",
    Situation.FACT: "use go",
}
"""The words that put a situation's question, as opposed to saying what it is about."""
