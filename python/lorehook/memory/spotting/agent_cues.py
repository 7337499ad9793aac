"""How agents report what lasts. They explain everything, so their cues need the turn's work behind them."""

from lorehook.memory.spotting.cue import Cue

CAUSE = Cue(
    2,
    [
        r"root cause|the (?:real |actual |underlying )?(?:cause|culprit|problem|issue|bug|reason) (?:was|is)|caused by",
        r"turn(?:s|ed) out|^(?:cause|resolution|diagnosis) ?[:：-]",
    ],
    [r"원인(?:은|이|:|：| -)|알고 보니|문제는|^해결 ?[:：-]"],
    "fix",
)

LABELLED = Cue(3, [r"^(?:decision|decided|policy|procedure) ?[:：-]"], [r"^(?:결정|정책|절차) ?[:：-]"], "decision")

# Steps that somebody can follow again, as opposed to a plan.
HOW_TO = Cue(
    1.5,
    [
        r"(?:sequence|steps|procedure|order|recipe) (?:that )?(?:works?|worked|is|are|to|for)|^to \w+ [^.]*:",
        r"here'?s (?:how|what works)",
        r"sequence works|got it (?:working|running)|it worked|^start (?:with|by)|^finish (?:with|by)|in this order",
    ],
    [r"순서(?:는|로|대로)|절차|방법(?:은|입니다)"],
    "procedure",
)
SEQUENCE = Cue(0, [r"^(?:first|start|then|next|after|finally|finish)"], [r"^(?:먼저|그 ?다음|그 ?뒤|마지막)"])

CUES = (
    LABELLED,
    HOW_TO,
    Cue(
        2,
        [
            r"(?:i|we)(?:'ve| have)? (?:went with|gone with|chose|chosen|picked|opted|decided on|decided against)",
            r"^(?:went|going) with",
            r"we'?ll (?:use|go with|keep|stay)|(?:i'?m|we'?re) (?:keeping|going with|staying)|^chose|^picked|^opted",
            r"settled on|standardi[sz](?:ing|ed?) on|(?:was|were|i) rejected|ruled out|deliberately",
            r"i (?:didn'?t|did not) (?:add|use|go)|i considered|trade.?off|worth revisiting",
        ],
        [r"(?:로|을|를) (?:정했|택했|선택했|결정했|채택했|갔습니다)|기로 (?:했|정했|결정)"],
        "decision",
    ),
    CAUSE,
    # A dead end, which the next agent would walk into as well.
    Cue(
        2.5,
        [
            r"(?:that|it|this|approach|idea|option|upgrade) (?:doesn'?t|didn'?t|won'?t|does not|did not|can'?t) "
            r"(?:work|help|pan out)",
            r"\w*(?:n'?t|not) (?:a )?(?:viable|feasible|workable|an option|worth)|dead end|no.go",
            r"made (?:things|it) (?:worse|slower)",
            r"(?:approach|attempt|experiment|prototype) (?:failed|fell)|g[ai]ven? (?:it |that )?up",
            r"backed (?:it|that) out|first tried|abandoned",
            r"backfired|no luck",
        ],
        [r"시도해 ?봤|해 ?봤(?:지만|는데|으나)|효과가 없|불가능|포기|오히려|쓸 수 없"],
        "decision",
    ),
    Cue(
        1,
        [
            r"(?:i|so i|and)(?:'ve| have)? (?:reverted|rolled (?:it )?back|restored|backed (?:it |that )?out|dropped "
            r"(?:it|the \w+)|undid|tried)",
            r"removed the prototype",
        ],
        [r"되돌렸|롤백했|원복"],
    ),
    # A reason.
    Cue(
        0.5,
        [
            r"because|since|\w+, as (?:it|they|the)|so (?:that|it|they|the|a|an|any|every|\w+s)|otherwise",
            r"which (?:means|is why)|would",
        ],
        [r"때문|라서|[아어해려여돼]서 |므로|탓"],
    ),
    # One thing and not another.
    Cue(
        0.5,
        [r"rather than|instead of|(?:_|\w+) over (?:_|\w+)|while|whereas|even though|(?:\w+, |and )not \w+|but"],
        [r"대신|말고|반면|는데|지만|보다"],
    ),
    # A trap that is still there.
    Cue(
        1,
        [
            r"silently|(?:hit|have|need|needs) the same|will (?:still|also|bring|break|fail)|note that|keep in mind",
            r"beware",
            r"(?:any|anything|anyone|every|whenever) (?:\S+ ){0,8}(?:must|has to|needs?|will|can)",
            r"(?:has|have) to be|must",
            r"undocumented|by default",
            r"any (?:further|later|future|other|new)|the same way|(?:the )?pattern for|(?:after|on) any",
            r"without (?:it|that|the)",
            r"in this (?:project|repo|codebase)|only safe|unless|should stay|for (?:later|future|other) \w+",
            r"belongs? in|\w*(?:n'?t|not) (?:real|what it|obvious)|as configured",
            r"only (?:works?|when|on|in|if|under)|in future|going forward|from now on|gotcha",
        ],
        [r"조용히|같은 (?:처리|문제)|야 합니다|적용되지 않|주의|기본값|때만|때마다|앞으로"],
    ),
    # Its surroundings, not the code at hand.
    Cue(
        0.5,
        [r"(?:on|in) (?:ci|staging|prod|production|macos|windows|linux|docker)|locally|our|vendor|upstream|runners?"],
        [r"로컬|운영|우리|스테이징|staging|CI"],
    ),
)

# A slip, which teaches nothing once it is fixed.
SLIP = Cue(
    0,
    [
        r"on line \d+|typos?|misspel\w+|spelling",
        r"(?:missing|unused|stray|extra|trailing|closing|forgot\w*) (?:\S+ ){0,3}(?:import|comma|brace|bracket"
        r"|paren\w*|semicolon|quote|variable|await|argument|whitespace)s?",
        r"(?:wasn'?t|not|never) imported|syntax error|indentation",
        r"my (?:own |last |earlier |previous |new |first )?(?:edit|change|mistake|slip|test|spec|code|draft|attempt"
        r"|version)",
        r"i (?:had|hadn'?t|forgot|missed|left)|i'd|because i|was my|first test failure|first (?:run|attempt)|at first",
        r"off.by.one",
        r"(?:old|outdated|stale) (?:\w+ )?(?:name|label|text|snapshot|assertion|wording|copy)",
        r"your (?:last |latest )?(?:refactor|edit|change|commit)|were swapped|put it back",
        r"still (?:expected|asserted|had|used|referenced|imported)|merge conflict|copy.paste|formatting",
    ],
    [
        r"오타|import(?:가|를| 누락)|임포트|쉼표|괄호|세미콜론|들여쓰기|문법 오류|제 실수|제가|처음(?:에는|엔)? 실패",
        r"스냅샷|기대값",
    ],
)

# A report of what was just done.
REPORT = Cue(
    0,
    [
        r"^(?:i(?:'ve)? )?(?:also )?(?:added|updated|renamed|moved|removed|deleted|created|ran|done|fixed|finished"
        r"|committed|pushed)",
        r"^(?:\S+ ){0,6}(?:pass|passes|passed|passing|green|clean)",
        r"^(?:let me know|want me|shall i|should i|would you|sorry|yes\.|no\.)",
    ],
    [r"^.{0,25}통과|(?:추가|삭제|변경|완료)했습니다\.$|할까요"],
)

# A numbered line that tells what was done, or what some code does.
NARRATION = Cue(0, [r"^(?:i|it|if|otherwise|_ \w+s|\w+ed)"], [r"[했었았렸]습니다|함\.?$"])

# In the prompt: something is wrong, and the user does not know why.
SYMPTOM = Cue(
    0,
    [
        r"why|fail\w*|flaky|broke\w*|crash\w*|hangs?|wrong|won'?t|errors?|going on|not working|doesn'?t work|figure",
        r"investigate|debug|randomly|intermittent\w*|times? out",
    ],
    [r"왜|실패|에러|오류|깨[지짐져]|안 ?[돼되됨]|사라|가끔|이상"],
)
# In the prompt: the faults that it names are ones to handle.
ORDERS_FEATURE = Cue(0, [r"^(?:add|build|create|implement|write|make)|should"], [r"추가해|만들어|구현해"])
# In the prompt: the choice is the agent's.
DELEGATES = Cue(
    1.5,
    [
        r"(?:your|make the) call|whatever you|(?:pick|choose|decide) (?:one|a|an|what\w*|which\w*|and)",
        r"(?:how|which \w+) should we|think (?:is )?best|do we need",
    ],
    [r"알아서|정해(?:서|줘| 주)|골라"],
)
ASKS_HOW = Cue(0, [r"how (?:do|did|to|can|would|you) \w+|a way to"], [r"어떻게|방법"])
# The work was done in an earlier turn.
ASKS_BACK = Cue(0, [r"how (?:did you|you got)|how did [^?]* go"], [r"어떻게 (?:했|됐|하셨)"])
