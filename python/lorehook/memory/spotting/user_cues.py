"""How users say what lasts. The cues of a few neighbouring sentences add up, each counted once."""

from lorehook.memory.spotting.cue import Cue

REQUEST = Cue(
    4,
    [
        r"^(?:(?:can|could|will|would) (?:you|u) (?:please )?|i (?:want|need) you to |we should |let'?s )?"
        r"(?:always )?(?:remember|memori[sz]e)",
        r"^(?:note|nb) ?:|\w+(?:[,;]| and| but| so| -) (?:please )?remember(?: that| this|:)",
        r"^(?:record|document|persist|capture|note) (?:that|the fact)",
        r"(?:please|pls|to|thing to|should) (?:remember|note)(?: that|:| this)|worth (?:remembering|noting|keeping)",
        r"(?:keep|bear) (?:this |that |it )?in (?:the back of your )?mind|(?:don'?t|do not|never)(?: ever)? forget",
        r"(?:make|take|keep|leave) (?:a |yourself a )?note|note to (?:self|future|yourself)",
        r"so you (?:remember|know next)",
        r"(?:jot|write|note) (?:this|that|it) (?:down|somewhere)|(?:jot|note|write) down|file (?:this|that|it) away",
        r"(?:save|store|record|document|add|put|write|keep|log|pin|commit|persist|capture)(?: \S+){0,5}"
        r" (?:to|in|into) (?:the |your |our |project )*(?:wiki|notes|knowledge base|(?:your|project|long-term) memory)"
        r"(?:[.,:;!]|$| that| -| for| so)",
        r"(?:this|that|it) to memory",
        r"(?:save|store|record|document|persist|capture|keep|note|log) (?:this|that)(?: decision| rule| fact"
        r"| somewhere| ?:| for later)",
        r"for (?:future reference|the future|next time|posterity|(?:future|later) (?:sessions|conversations|chats"
        r"|work))",
        r"for your (?:long-term )?(?:memory|notes|records)|(?:have|know) (?:it|this) next time|^for later",
        r"(?:when|if) this comes up again",
        r"(?:hold|hang) on ?to (?:it|this)|this to stick|(?:explain|repeat|say) (?:this|it) (?:again|every time)",
    ],
    [
        r"기억(?:을|은)? ?(?:좀 )?(?:해 ?(?:둬|두|줘|주|놔|놓|라)|해(?:요)?(?:[.,:!]|$)|하세요|하고 있|하도록|할 것"
        r"|하자|부탁)",
        r"메모(?: 좀| ?해|:|하자| 부탁)|적어 ?(?:둬|놔|놓|두)|(?:잊지|까먹지|잊어버리지) ?(?:마|말|않)|알아 ?(?:둬|두)",
        r"명심",
        r"기록(?: 좀)? ?해 ?(?:둬|두|놔|놓)|남겨 ?(?:둬|놔|두)",
        r"(?:위키|wiki|메모리|노트)에.{0,30}(?:추가|정리|남겨|저장|기록|적어|넣어)",
        r"다음 (?:세션|대화)에|나중을 위해|알고 (?:계셔야|있어야|있어\b)",
    ],
    "fact",
)

# A sentence with one of these is about the moment, whatever else it has.
PASSING = Cue(
    0,
    [
        r"for now|right now|in (?:ten|five|\d+) minutes|(?:just )?this (?:once|time)",
        r"for (?:this|the) (?:one|run|pr|commit|demo|moment|time being)",
        r"temporar\w+|until i|^(?:don'?t|do not) [^,.]* yet|lunch|never ?mind|never (?:seen|heard)",
        r"i (?:always|never|keep) (?:get|forget|type|mix|remember)",
        r"(?:haven'?t|not|hasn'?t) (?:yet )?decided|undecided|suppose|what if|maybe|not sure|i wonder",
        r"thinking (?:of|about)|stop (?:running|watching|looking|searching|working)",
    ],
    [
        r"지금은|일단|이번(?:만|에만|엔|에는| 한 ?번)|잠깐|잠시|임시로|오늘(?:은|만)|점심|아직 (?:결정|못|안)",
        r"기억이 (?:안|잘)|고민 ?중|왜 항상",
    ],
)
NO_REQUEST = Cue(
    0,
    [
        r"^remember (?:me|when|how|what|(?:the|that) \w+ (?:you|we|i))|^remember [^:]*\?$",
        r"i (?:\S+ )?remember",
        r"^remember (?:the )?(?:user'?s|last|selected|scroll|which|chosen|current|previous)",
        r"(?:don'?t|do not|not to|never|no need to) (?:remember|save|store|record|add|put|write|note)",
        r"^(?:do|did) (?:you|we|i)",
    ],
    [r"[‘'\"]\S* ?기억하기|(?:기억|기록|메모)(?:하지|을 안)|기억(?:해|하)(?:요)?\?"],
)
# "Remember to push" is a task, unless it holds every time.
ERRAND = Cue(0, [r"(?:remember|forget) to"], [r"(?:잊지|까먹지) ?말고 .{0,15}(?:해 ?줘|해 ?주세요)"])

STANDING = Cue(
    3,
    [
        r"from (?:now|here) on|going forwards?|moving forward|^in the future|in future|as a (?:general )?rule",
        r"in general",
        r"(?:whenever|every time|each time|any ?time|next time) (?:you|we (?:touch|add|change|write))",
        r"house (?:rule|style)|rule of thumb",
        r"(?:we|you)(?: should| must| can| only)? (?:always|never|ever)|(?:don'?t|not) ever|general rule",
        r"how i (?:like to )?work|(?:all|any) future \w+",
        r"applies to (?:the whole|every\w*|all|any)|now or later|how i(?:'d)? (?:like|want) it|\w+, every time",
        r"any(?:thing)? (?:other task|else you)|when i (?:ask|say)|\w+, ever|(?:don'?t|do not|never) [^.]* again",
        r"goes for (?:every\w*|all|any\w*)|whatever we'?re|no exceptions|^ever|across the board",
        r"that'?s (?:the|a|our) rule",
        r"(?:our|team|project|company|repo|standing|hard|new) (?:\w+ )?(?:convention|policy|rule|standard|practice)s?",
        r"^(?:rule|policy|convention|preference) ?:|company[ -]wide|(?:the )?(?:convention|rule|policy) (?:here )?is",
    ],
    [
        r"(?:^|[^을를맨] )앞으로|다음부터|이제부터|지금부터는|향후|매번 .*(?:해|줘|세요)|원칙|컨벤션",
        r"(?:팀|우리|저희|회사) ?(?:규칙|정책|룰)|방침|규칙이(?:야|에요|다)|규칙입",
    ],
    "preference",
)

WIDELY = Cue(
    1,
    [r"every|any|all|anything|everything|nobody|no one|always|never|only|each|whenever|ever"],
    [r"모든|전부|항상|매(?:번|달|월|주|일|년)|마다|때는|땐|마찬가지|든 |무조건|절대"],
)

CUES = (
    STANDING,
    WIDELY,
    Cue(
        2.5,
        [
            r"^(?:always|never) \w+",
            r"(?:\w+[,;:-]|so) (?:always|never) (?:use|run|call|put|write|add|edit|commit|push|go|do|import|check"
            r"|ask|keep)",
        ],
        [
            r"(?:항상|언제나|(?:^| )늘 |무조건|절대).*(?:줘|세요|[ 지]마|말 것|말아|해|써|돼|됩니다|합니다|한다|야"
            r"|에요|거쳐|할 것|금지|들어)(?:[.,!]|$)",
        ],
        "preference",
    ),
    Cue(
        3,
        [
            r"^(?:decision|decided|policy)(?: from [^:]+)? ?[:：-]",
            r"we(?:'ve| have)? (?:finally |all )?(?:decided|settled|chose|agreed)",
            r"(?:we'?re|we are|we'll be|i'?m) (?:going with|staying (?:on|with)|sticking (?:with|to)|standardi[sz]ing)",
            r"off the table|where we landed|we landed on|made up (?:my|our) minds?",
            r"(?:that'?s|it'?s) (?:settled|final|decided)",
            r"(?:team|everyone|everybody|product|legal) (?:has )?(?:agreed|decided)|final (?:call|decision)",
            r"decision is|let'?s settle|(?:has|have) ruled",
        ],
        [
            r"^결정 ?[:：-]|기로 (?:했|하였|함|결정|정했|합의)|(?:으로|로) (?:확정|결정|정했|통일)|결정(?:했|됐|됨|났)",
            r"확정(?:했|됐|됨|입니다)|회의 결과",
        ],
        "decision",
    ),
    Cue(
        2,
        [
            r"let'?s (?:go with|stay|stick|keep|use|do \d|drop|not|standardi[sz]e)",
            r"we(?:'ll| will) (?:go|use|keep|stay|stick)",
            r"(?:we'?re|we are) (?:not|dropping|keeping|moving|switching|using)|we won'?t|^dropping",
            r"^not (?:doing|using)|ripped (?:it )?out|go(?:ing)? with",
            r"talked (?:it over|to|with)|after the meeting|we (?:looked at|evaluated|tried|considered)|decided|agreed",
            r"^\S+ it is|gave up|don'?t bother|we trial+ed",
        ],
        [
            r"(?:로|걸로) (?:가자|갑니다|간다|갈게|가죠|하자|합시다|가겠)|접었|채택|도입(?:은|하지| 안)|안 쓰기로",
            r"유지(?:하자|합니다|한다)",
        ],
        "decision",
    ),
    Cue(
        3,
        [
            r"i(?:'d| would)? (?:really |much |generally |usually |strongly )?(?:prefer|rather)",
            r"my (?:preference|taste)|not a fan",
            r"i(?:'ve come to| really)? (?:hate|dislike|can'?t stand)|i (?:always|never) want|i like (?:my|to|it when)",
            r"^stop \w+ing|(?:please|and) stop \w+ing|^quit \w+ing|i (?:don'?t|do not) (?:want you|like it when)",
        ],
        [r"선호|(?:난|나는|저는|전) .*(?:좋아|편하|편해|싫)|그만 ?(?:해|하|좀)|취향"],
        "preference",
    ),
    # The team's way.
    Cue(
        2,
        [
            r"(?:in|on|for|across) (?:this|our) (?:repo|repository|project|codebase|code base|team|monorepo|company"
            r"|shop)",
            r"this (?:repo|project|codebase|team) (?:is|uses|has|runs|does)|around here|^here",
            r"(?:it'?s|is|are|use|uses|runs?|go|goes) (?:\S+ ){1,3}here|is \S+ only",
            r"(?:anything|everything) [^,.]{0,25}we|we \w+(?: \S+){0,3} here|for us|of ours",
            r"our (?:word|term|name) (?:is|for)",
            r"we (?:don'?t|do not|only|no longer) (?:use|allow|do|write|put|ship|deploy|commit|run|mock|support|store"
            r"|call)",
            r"^we (?:use|keep|write|call|deploy|ship|pin|run|store|name|squash|branch)|how we \w+",
        ],
        [
            r"(?:우리|저희) ?(?:팀|회사|코드|프로젝트|레포|쪽|서비스)|(?:우리|저희)는",
            r"이 (?:프로젝트|레포|저장소|repo)(?:는|에서|에선)|사내",
        ],
        "preference",
    ),
    Cue(
        2,
        [r"^(?:don'?t|do not) (?:use|put|write|include|commit|mock|import|add) (?:\w+ ){0,4}\w+s\.?$"],
        [],
        "preference",
    ),
    # A correction.
    Cue(
        1.5,
        [
            r"^(?:no|nope|nah|wrong|actually|hang on|wait|correction)",
            r"(?:that'?s|that is|this is) (?:not|wrong|the wrong|incorrect)",
            r"^you(?:'ve| have)? (?:[^.]* again|\w+ed|said)|you'?ve been|mixed up|you used|^revert",
            r"(?:isn'?t|aren'?t|not) correct",
            r"you(?:'ve| have)? (?:just|keep) \w+|(?:second|third) time|told you",
            r"no longer|any ?more|backwards|^why (?:is|did|are) [^?]*$",
        ],
        [r"^아니|그게 아니|어떡해|잖아|^또 |틀렸|정정|잘못|방금 (?:쓰신|쓴|하신)"],
    ),
    # An aside.
    Cue(
        2,
        [
            r"^important|for the record|fyi|heads.up|just so you know|so you know|^careful|be (?:careful|aware)|beware",
            r"watch out|gotcha|turns out",
            r"by the way|btw|don'?t be fooled|(?:bit|bitten|burned|burnt) (?:me|us|every\w+)|warn(?:ed|ing)",
            r"you should know",
            r"(?:is|are|that'?s|'s) (?:normal|expected|intentional|deliberate|on purpose|by design|permanent|fine)",
            r"learned the hard way",
        ],
        [r"참고로|주의|조심|정상이|원래|일부러|의도(?:된|한|적)|알려 ?(?:줄게|드릴게|드립니다|드려요)|함정"],
    ),
    # What must or must not be.
    Cue(
        1,
        [
            r"must|(?:has|have|needs?) to|can'?t|cannot|not allowed|banned|forbidden|off.limits|^(?:don'?t|do not)",
            r"belongs?|go(?:es)? (?:in|through|thru|via|to)|lives? (?:in|under)|stays?|requires?|needs (?:a|an|two)",
            r"means?",
            r"source of truth",
        ],
        [
            r"야 ?(?:해|돼|됨|한다|합니다|함|하는)|[면은는] 안 ?[돼되됩된]|금지|반드시|꼭 |지 ?(?:마|말)|지 않습니다",
            r"안 (?:해|합니다|써|씁니다)|거야",
        ],
    ),
    Cue(
        1,
        [
            r"throughout|anything that|once an?|everywhere|anywhere|any time|for good|(?:for|in) any\w*",
            r"(?:any|every) (?:pr|new|change)",
            r"^(?:new \w+s|nobody|every)",
        ],
        [],
    ),
    Cue(
        2,
        [r"(?:is|are) generated|overwrit\w+|deprecated|by hand|that'?s how|looks (?:dead|unused)|despite|immutable"],
        [r"옛날|레거시|덮어"],
    ),
    # A reason, or what happens otherwise.
    Cue(
        1,
        [
            r"because|cause|since|the reason|(?:that'?s|which is) why",
            r"so (?:that|it|they|the|we|you|nobody|every|a|there)",
            r"otherwise|or (?:else|it|they|you|the)|last time|as long as|and you get",
            r"(?:will|would) (?:break|fail|\w+ \w+ing)",
        ],
        [r"때문|거든|라서|[아어해려여돼]서(?:요)?[ .,]|니까|더라|안 그러면|그래서|바람에|므로"],
    ),
    # One thing and not another.
    Cue(
        1,
        [
            r"(?:\w+, |and )(?:not|never) \w+|instead of|rather than|actually|even though|(?:isn'?t|aren'?t) \w+",
            r"looks? \w+ but",
        ],
        [r"말고|대신|아니라|아니고|아님|보다"],
    ),
    Cue(1, [r"we|our|us|we'?re|team"], [r"우리|저희|팀"]),
    Cue(
        2,
        [
            r"^(?:procedure|steps|runbook|process) ?[:：-]",
            r"(?:the way|how) (?:we|a|an|to|\w+s) .*(?:work|works|goes|is|:)",
            r"(?:go|goes|works?) like this|here'?s (?:how|the (?:whole|process|drill|procedure|routine))",
            r"the (?:procedure|process|routine|drill)",
            r"^you \w+ [^.]*, then|^to [^,:]+[,:] (?:you |we )?(?:first|run|\w+ the)|what i do is",
            r"steps (?:are|to|for)|^when we \w+|how we \w+",
        ],
        [r"절차|순서|이렇게 (?:해|합니다|한다|하면)|방법은|프로세스는"],
        "procedure",
    ),
    Cue(
        3,
        [
            r"(?:went|gone|is now|are now) live|(?:we|just|finally|officially) (?:shipped|launched|released)",
            r"as of (?:today|this|yesterday)",
            r"(?:finished|completed) (?:rolling|migrating|the (?:migration|rollout|cutover))",
            r"(?:migration|rollout|cutover) is (?:done|complete)",
            r"decommissioned|(?:switched|shut|turned) (?:off|down) for good|milestone:",
        ],
        [r"(?:출시|오픈|런칭|론칭|릴리스)(?:했|됐|되었)|(?:이전|전환|이관|마이그레이션)(?:이|을|가)? ?(?:완료|끝났)"],
        "milestone",
    ),
    Cue(
        3,
        [
            r"i(?:'?m| am) (?:the|a|an) (?:[\w-]+ ){0,3}(?:lead|engineer|developer|dev|designer|manager|maintainer"
            r"|owner|founder|analyst|scientist|planner|sre|pm|cto|intern|contractor)",
            r"(?:background|context) (?:on|about) me|about me|introduce myself|my (?:name|role|background) is",
            r"i(?:'?m| am) new to",
            r"our (?:mission|vision|goal as)|i(?:'?m| am) colou?r.?blind",
        ],
        [
            r"(?:저는|나는|난|^나|^전) .*(?:개발자|엔지니어|담당|디자이너|기획자|리드|SRE|PM)(?:야|고|이고|입니다"
            r"|예요|이에요|인데|라)",
        ],
        "identity",
    ),
)

# With this in it, "we just released 2.3" and "I'm a backend developer" only set the scene for a task.
LEADS_TO_TASK = Cue(
    0,
    [r"\w+(?:,| and| so) (?:please )?(?:fix|explain|show|tell|check|help|add|can you|could you)|broken?|fail\w*"],
    [r"(?:줘|주세요)[.!]*$"],
)

# One step after another. It counts from the second.
SEQUENCE = Cue(
    1.5,
    [r"first|then|after(?: that|wards)?|finally|next,|finish by|at the end|wait (?:for|till|until)|before"],
    [r"먼저|다음|그 ?뒤|마지막|그때|[고면], "],
    "procedure",
)

# Something to do now. Without cues of its own, it is no part of what is kept.
TASK = Cue(
    0,
    [
        r"^(?:can|could|would|will) (?:you|u)",
        r"^(?:anyway|separately|meanwhile|then go|go ahead|thanks?|thx|nice|great|sorry)",
        r"^(?:now|next)",
        r"^(?:add|fix|show|run|rerun|make|open|close|update|change|rename|move|remove|delete|write|check|look|start"
        r"|list|bump)",
        r"^(?:tidy|count|draft|create|implement|build|give|tell|try|find|commit|push|revert|redo|refactor|review"
        r"|explain|wire)",
        r"^i(?:'ll| will)|^nothing to|^no (?:code )?changes",
    ],
    [r"(?:줘|주세요|줄래|주실래요|봐|부탁\S*|고마워|감사\S*)[.!?]*$"],
)

# Anywhere in the prompt: its "must" and "never" are those of the task at hand.
SPECIFIES = Cue(
    -2,
    [
        r"\w*[^u\W] should(?:n'?t)?|(?:we|i|\w+s) (?:need|needs|want) (?:an?|to|it|\w+ \w+ on)|i'?d like (?:an?|to)",
        r"asking for",
        r"acceptance criteria|requirements?:",
    ],
    [r"야 하고,|싶어|싶습니다|필요해|필요합니다|[나떠와돼]야 (?:해요|하고)|만들어 ?[줘주]|추가해 ?[줘주]|구현해"],
)
IS_LOCAL = Cue(
    -2,
    [
        r"(?:in|on|for) (?:this|that) (?:one|first|spec|test|card|page|file|function|method|ticket|pr|branch|case"
        r"|screen|class|task)",
        r"this one|yet|undo|(?:tell|show|walk) me|leave (?:the rest|everything|the \S+ \S+ alone)|until i|that'?s too",
        r"only (?:touch|do|change)|(?:a minute|minutes) ago|this branch|the rest can|i was|you can stop|never mind",
        r"i just want|tomorrow|sketch|an idea|not the one|prefer the (?:first|second|other)|a little too",
    ],
    [r"보여 ?[줘주]|알려 ?[줘주]|궁금|이 (?:화면|파일|함수|버튼|카드|페이지|PR)|끝나면|\d+번 줄|거였어"],
)
REPORTS_FAULT = Cue(
    -1.5,
    [
        r"(?:is|gets?|getting) (?:stuck|lost)|(?:it|this) (?:only )?(?:seems|happens)|for some \w+|^bug|expected is",
        r"no errors",
        r"since (?:this morning|yesterday|the last)|(?:fails|failing|crashes|hangs|flickers|flashes)|track it down",
        r"what'?s going on",
    ],
    [r"사라져|안 ?(?:돼요|됩니다|나와|보여)|깨져|실패(?:해|합니다)|가끔"],
)
# These hold whatever else the prompt says.
CERTAIN = (REQUEST, STANDING)
IN_PROMPT = (SPECIFIES, IS_LOCAL, REPORTS_FAULT)

# In the answer: the agent took the prompt as something to keep to.
ACKNOWLEDGED = Cue(
    1.5,
    [
        r"^(?:noted|got it|understood|will do|makes sense|good to know|thanks for|you'?re right|my mistake|agreed)",
        r"i won'?t",
    ],
    [r"알겠습니다|확인했습니다\.$|맞습니다|죄송|이해했"],
)
PROMISED = Cue(
    1.5,
    [
        r"from (?:now|here) on|going forward|in (?:the )?future|future \w+|next time",
        r"i'?ll (?:remember|keep (?:that|this|it) in)",
        r"i'?ll (?:always|never|treat|use|stick|avoid|follow|assume|leave|keep|ask)",
    ],
    [r"앞으로|다음부터|기억(?:하겠|해 ?두|했|할게)|유념|따르겠|않겠습니다"],
)
IN_ANSWER = (ACKNOWLEDGED, PROMISED)

# Not enough alone. It makes a sentence count if that contradicts an item.
REVISES = Cue(
    0,
    [r"^(?:no|actually|wait|sorry|correction|update)|now|no longer|any ?more|i meant|after all"],
    [r"정정|^아니|이제|바뀌|바꿨"],
)
RETRACTION = Cue(
    0,
    [
        r"^(?:(?:actually|no|wait|sorry)[, ]+)*(?:scratch that|forget (?:that|it\.?$|what i said|about|the rule))",
        r"^(?:(?:actually|no|wait|sorry)[, ]+)*(?:ignore|disregard) (?:that|what i said)",
        r"i was wrong|i take (?:that|it) back|no longer (?:true|applies|holds)",
    ],
    [
        r"(?:말한|말씀드린|얘기한) (?:거|건|것|내용).{0,12}(?:취소|잊어|무시)|잊어 ?(?:줘|주세요|버려)",
        r"(?:그건|그거|방금 건) 취소|잘못 (?:말했|알았)",
    ],
)
OBJECTION = Cue(
    0,
    [
        r"^(?:no[, ]+)?(?:that'?s|that is|this is|you'?re|you are) (?:wrong|incorrect|not (?:right|true|correct|it"
        r"|the (?:cause|reason)))",
    ],
    [r"틀렸|그게 아니|원인이 아니"],
)
