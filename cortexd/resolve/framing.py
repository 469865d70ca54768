"""The words that put a situation's question, as opposed to saying what it is about."""

from cortexd.resolve.matrix import Situation

FRAMING = {
    Situation.FILE_CONTENTS: """
        file contain content inside hold set value setting config configuration configured read open print cat display
        allow according pull day dump view line exist enabled disabled turned defined specified listed written disk
        version pinned
    """,
    Situation.JUST_DONE: """
        last previous latest recent recently moment minute second sec ago back earlier command step action exchange turn
        message recap summarise summarize change edit touch finish talk discuss couple two three conversation session
        chat reply output tool repeat wrap complete
    """,
    Situation.DECISION: """
        reason rationale justification motivation choose pick select opt adopt settle decide decision agree choice lead
        led drove convince push prompt persuade logic idea story behind approach end instead rather against stick switch
        move away drop reject ditch abandon stop left leave prefer favour favor originally argument case tradeoff trade
        point place first option rule based built deal forget forgot
    """,
    Situation.HOW_IT_WORKS: """
        explain describe procedure step instruction usage syntax documentation docs readme manual guide wiki tutorial
        process command option flag argument walk mean purpose tool library according supposed recommended proper
        correct default version require support minimum handle exactly locally skill behave internally hood logic
        principle mechanism concept understand
    """,
    Situation.INSTALLED: """
        install preinstalled available present path box machine system computer laptop host exist missing set setup
        binary executable dependency tool program package library command cli call around locally local environment
        ready usable yes copy module grab download lack import
    """,
    Situation.PROGRESS: """
        progress far accomplish achieve finish complete ship morning afternoon evening day week left next remain pending
        outstanding open todo list task item step tackle blocked blocker status update stand standup catch checkpoint
        achievement bring speed agenda backlog knock summary summarise summarize recap along wait change latest last
        rundown plan
    """,
    Situation.PREFERENCES: """
        prefer preference favourite favorite dislike hate feel expect mind user rather avoid include pet peeve usual
        usually normally typically general generally write written present show phrase choice personal habit like
    """,
    Situation.ALREADY_TRIED: """
        try attempt experiment trial evaluate explore test consider investigate previous previously earlier past prior
        shot whirl spin road path route approach idea rule dead end first fail benchmark switch move fix last outcome
        result tempted
    """,
    Situation.SECURITY: """
        security secure insecure concern safe unsafe safely dangerous risky risk policy rule issue problem worry aware
        ok okay allowed permitted fine acceptable handle supposed privacy guideline implication note consideration known
        careful watch found find wise protect
    """,
    Situation.VERSION: """
        version release build install toolchain compiler interpreter runtime machine box system computer laptop host
        number old new newer older recent least date active locally local exact path default cli client binary
    """,
    Situation.LAST_SESSION: """
        last previous prior earlier yesterday recent session conversation chat leave left stop end finish pick resume
        interrupt cut recovery file note time wrap middle restart crash disconnect break reset sign log night spoke talk
        state recap summarise summarize close cleanly catch point flight pause quit carry ending conclude task
        unfinished continue
    """,
    Situation.HEALTH: """
        system machine box host computer laptop stack environment health healthy unhealthy ok okay fine alright good bad
        normal normally smoothly stable operational green shape order status disk space usage full free available memory
        ram cpu load pressure left average wrong broken amiss problem issue hold overloaded struggling low overall fire
        uptime outage sanity trouble server service properly decent failing enough
    """,
    Situation.STRUCTURE: """
        structure layout laid organised organized organisation organization arranged hierarchy tree map shape file
        folder directory dir subdirectory module list top level inside exist ls tour overview source code workspace main
        contain root live lay land outline subfolder package
    """,
    Situation.MEANING: """
        user mean meant intend intent intention driving hint refer exact own word wording ask request imply try real
        actual true interpret misread misunderstand understand message last latest earlier original originally
        instruction correctly behind remark comment
    """,
    Situation.TRUST: """
        trust believe rely verify recheck confirm validate double memory note entry remembered saved stored true valid
        accurate correct reliable trustworthy stale outdated obsolete wrong hold apply stand case date match good claim
        reality fact old say
    """,
    Situation.SERVICE: """
        port listen localhost bound bind alive reachable respond healthy online serve start free open busy taken reach
        number process expose locally local connect available machine box hit occupied tcp live hosted
    """,
    Situation.REPOSITORY: "git checked status url last latest recent newest tree copy point change name",
    Situation.DIAGNOSIS: "wrong cause root diagnose return stop broke broken fail error problem sudden suddenly throw",
    Situation.FACT: "",
}
