"""General English signs of what a sentence does: asks for something lasting, asks for one thing, or just tells."""

import re

_START = r"(?:^|[,;:] |\b(?:and|but|so|please|pls|just|you|to|should|must) )"
_VERBS = (
    "use|keep|give|show|put|write|send|make|add|include|leave|skip|avoid|round|sort|list|format|call|address|refer|"
    "answer|reply|respond|stick|default|assume|treat|start|lead|end|open|close|sign|quote|report|express|convert|"
    "spell|cite|link|explain|check|ask|flag|group|order|label|book|tell|be|go|drop|cut|lose|ditch|mention|suggest|"
    "recommend|offer|state|display|present|limit|cap|exclude|ignore|filter|run|talk|speak|remind|cc|copy|switch"
)

CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "onward": r"\b(?:from (?:now|here|today|this point) (?:on|forward)\w*|from now\b(?<!s from now)|(?:going|"
        r"moving) forwards?|in (?:the )?future|henceforth|(?:for )?future (?:reference|\w+s)\b|next time|by default|"
        r"as a (?:general )?rule|rule of thumb|(?:standing|house|ground|general|golden|new) (?:rule|instruction|"
        r"preference)s?|standing request|house style|(?:as|make (?:that|this|it)) (?:the|my|your|our) default|"
        r"across the board|ever again|as standard|as a (?:general thing|habit)|for good|permanently|from this point)",
        "whenever": r"\b(?:whenever|(?:every|each|any) ?time|when(?:ever)? (?:you|i ask|i say|we say|\w+ing)|"
        r"if (?:you ever|i ever|i ask|i say|you need|you're)|in general|generally|at all times|everywhere|"
        r"no matter|no exceptions)\b",
        "always": rf"{_START}(?:always|never(?! mind)(?! \w+ed\b)) \w+|\balways\W*$|\bever\W*$",
        "outright": r"\b(?:i|we)(?: really| much| generally| usually| strongly)? (?:prefer|can'?t stand|dislike) "
        r"(?!(?:the|this|that|it|your)\b)|\b(?:i|we) (?:always|never|only ever) (?:want|like|need|prefer|use)\b|"
        r"\bi like (?:my|it when)\b|^(?:always|never) (?!mind|good|nice|happy|give up|been|heard|seen|had|knew|thought)"
        r"(?!\w+ed\b)(?!an? )\w+ \w",
        "manner": rf"^(?:(?:can|could|would) you )?(?:{_VERBS})(?: me| us)? (?:all |my |your )?(?:\w+ )?"
        r"(?!this\b|us\b)\w+[^s\W]s (?:as|in|with|without|to|using|under|like)\b",
        "habit": r"\b(?:i|we)(?: \w+)? (?:always|never|usually|normally|typically|only|tend to|mostly|"
        r"rarely) (?!\w+ed\b)",
        "prefer": r"\b(?:i|we)(?:'d| would| do| don'?t)?(?: \w+){0,2} prefer\b|\b(?:my|our) (?:\w+ )?preference|"
        r"\bprefer(?:red|ably|s)?\b",
        "rather": r"\b(?:i|we)(?:'?d| would)(?: \w+)? (?:rather|sooner)\b|\bwould you mind (?:not |always )?(?:keep|"
        r"leav|us|putt|stick|giv)\w*ing\b",
        "likes": r"\b(?:i|we)(?: \w+)? (?:like|love|want|need|expect|appreciate|enjoy) (?:it when|my|all|every|things|"
        r"them|\w+s\b|to (?:see|have|get|read|know)|you to|having|\w+ing\b|the [\w' ]{1,30} to \w+)",
        "dislikes": r"\b(?:hate|can'?t (?:stand|bear|abide)|cannot stand|dislike|loathe|detest|despise|(?:don'?t|"
        r"do not)(?: \w+)? (?:like|want(?! to (?!see|hear|get|read|be \w+ed))|care|need|use|do|eat|drink|read)|"
        r"be doing with|not (?:a|the)(?: \w+)? fan|not (?:keen|into)|(?:sick|tired) of|pet peeve|drives? me|annoy\w*|"
        r"bugs? me|irritat\w*|grates?|cringe|useless|mean nothing|could do without|no (?:use|place|patience)|"
        r"not loving)\b",
        "stop": rf"{_START}(?:could |can )?(?:stop|quit|cut out) (?:\w+ing|with|the)\b|"
        r"\bno more\b(?! than)|\benough (?:with|of)\b|"
        r"\b(?:you keep|do you (?:keep|always)|any ?more|no longer|no need (?:to|for)|lay off|ease up|go easy|"
        r"spare me)\b",
        "dont": r"(?:^|[,;:] |\b(?:please|pls|just|and) )(?:don'?t|do not|avoid|no) \w+|\b(?:could|can|"
        r"would) you not\b",
        "remember": r"\b(?:remember(?! when)|(?:keep|bear) (?:\w+ )?in mind|note that|make a note|don'?t forget|"
        r"for the record|fyi|heads.up|just so you know|so you know|be aware|watch out|careful|gotcha|lesson|tip)\b",
        "command": rf"^(?:(?:please|pls|just|only|(?:can|could|would) you) )*(?:{_VERBS})\b",
        "general": rf"^(?:(?:please|pls|just|only|(?:can|could|would) you) )*(?:{_VERBS})(?: me| us)? "
        r"(?:all|every\w*|any\w*|your|things|(?:my |the )?(?:\w+ )?(?!this\b|us\b)\w+[^s\W]s)\b",
        "should": r"\b(?:should|must|ha(?:ve|s) to|needs? to|ought to|are to|is required|requires?|expects?)\b",
        "contrast": r"(?:, |\band |\bbut )(?:not|never)\b|\b(?:instead|rather than|as opposed to|over \w+s\b)",
        "suits": r"\b(?:works? (?:best|better)|(?:easier|better|best|hard(?:er)?|clearer|fine|enough|plenty) "
        r"(?:for me|to (?:read|follow|scan))|suits? me|helps? (?:me|if|when)|i find|i think in|i'?m more of|"
        r"only (?:any )?(?:good|use\w*) (?:to me )?if|i'?m used to|my (?:style|thing|go-to|favou?rite))\b",
        "constraint": r"\b(?:allergic|allerg(?:y|ies)|intoleran\w+|vegan|vegetarian|pescatarian|coeliac|celiac|"
        r"diabet\w+|kosher|halal|colou?r.?blind|dyslexi\w+|screen reader|wheelchair|beginner|(?:i|we) (?:can'?t|"
        r"cannot) \w+)\b",
        "name": r"\b(?:call me|i go by|address me|refer to me|my pronouns)\b",
        "so": r"\b(?:i|we|my|our)\b.*\bso (?:\w+ ){0,2}?(?:no|don'?t|never|always|please|all|every\w*|"
        + _VERBS
        + r")\b",
        "mechanism": r"\b(?:only (?:accepts?|takes?|works?|returns?|supports?|understands?|has|shows?|covers?)|"
        r"(?:doesn'?t|does not|won'?t|will not) (?:accept|work|take|support|include|match|return|find)|"
        r"otherwise|or (?:else|it|the \w+|you)(?:'ll| will)|fails?|times? out|rejects?|breaks?|chokes?|errors? out|"
        r"case.sensitive|deprecated|stale|out of date|unreliable|is stored|are stored|(?:are|is) in \w+, not|"
        r"the trick|turns out|(?:we|i) (?:mean|say|call)|means|stands for|lives? (?:in|under)|unless|before you)\b",
        "identifier": r"\b\w+_\w+\b|`|--\w|\b(?:api|endpoint|tool|column|field|table|flag|parameter|query|database)\b",
        "once": r"\b(?:this (?:once|time|one|particular)|just (?:for )?(?:this|today|now|here|once)|for (?:now|today|"
        r"tonight|tomorrow|the moment|the time being|this|these)|(?:on|in) this (?!house|team|company|project|repo)\w+|"
        r"only (?:here|today|for this)|one.(?:off|time)|as an exception|temporar\w+|"
        r"(?<!from )(?<!just )(?<!starting )(?<!as of )(?:today|tonight)s?|right now|this (?:week|weekend|month))\b",
        "dated": r"\b(?:yesterday|tomorrow|last (?:night|week|month|year|quarter|time)|this (?:morning|afternoon|"
        r"evening)|next (?:week|month)|ago|so far|currently|(?:on|by|until) (?:mon|tues|wednes|thurs|fri|satur|"
        r"sun)day)\b",
        "past": r"\b(?:was|were|had|did|didn'?t|went|got|came|took|said|told|bought|spent|made|paid|sent|ran|hit|"
        r"been)\b|\b(?:i|we|he|she|they|it) (?:just )?\w+ed\b",
        "this": r"\b(?:this|that|these|those|it|here)\b",
        "the_object": r"^(?:(?:please|pls|just|now|(?:can|could|would) you) )*\w+(?: me| us| up)? (?:the|a|an|some|it|"
        r"this|that)\b",
        "question": r"^(?:what|which|who|when (?:is|was|do|does|did|will|should|can)|where|why|how|is|are|was|were|"
        r"do (?:you|i|we)|does|did|should|shall|has|have (?:you|we|i)|(?:can|could|will|would) (?:i|we|it|the|that|"
        r"a))\b",
        "asks": r"\?\W*$",
        "lets": r"\b(?:let'?s|let me|i'?ll|we'?ll|i'?m going to|i'?d better|i will|i need to|i have to|i want to|"
        r"help me)\b",
        "self": r"^(?:i'?m|i am|i work|i live|i run|i have|i've got|my \w+(?: \w+)? is|we'?re|we are|our \w+ is)\b",
        "someone": r"\b(?:he|she|him|his|her|they)\b",
        "figure": r"[$£€]\d|\d{3}|\d[.,]\d|\d%",
        "limit": r"\b(?:under|below|at most|at least|no more than|max(?:imum)?|tops|or (?:less|fewer)|up to|"
        r"over) \W?\d|\b(?:max|tops|only)\W*$|\bat the (?:very )?most\b|"
        r"\b(?:limit|cap|ceiling|threshold|(?:is|are) (?:fine|enough|plenty))\b|"
        r"\d (?:\w+ )?(?:a|per) (?:night|head|person|day|meal)\b",
    }.items()
}

CORRECTING = re.compile(
    r"\b(?:actually|instead|rather than|changed? (?:of|my) (?:mind|plan|heart)|scratch that|on second thoughts?|"
    r"thinking about it|on reflection|no longer|any ?more|after all|switch(?:ed|ing)?|go back|make (?:that|it)|"
    r"correction|i know i said|i said .* but|moved to|now|update)\b",
    re.IGNORECASE,
)
PROMISING = re.compile(
    r"\b(?:from (?:now|here) on|going forward|in (?:the )?future|next time|every time|by default|noted|"
    r"(?:i'?ll|i will) (?:always|never|remember|keep|stick|stop|avoid|default|bear|make sure|leave)|i won'?t|"
    r"no more|agreed|good to know|understood|will do|got it|(?:point|note) taken|i'?ll (?:use|give|put|show|write|call|"
    r"list|include|skip|drop|send|lead|add|flag|check|ask|treat|assume)|thanks for (?:telling|letting|the (?:tip|"
    r"heads)))\b",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"^(?:(?:oh|ok|okay|ah|ugh|hmm+|um+|yes|yeah|yep|right|well|great|good|nice|cool|perfect|fine|sure|thanks|"
    r"thank you|sorry|hey|hi|no|nope|look|listen|wait)[,.!:]+\s*|(?:oh|ok|okay|ugh|yeah|thanks|thx|and|but|so|also|"
    r"plus|btw|by the way|anyway|actually|honestly|tbh|fyi|please|pls|plz|lol|just so you know|heads.up|"
    r"(?:one|two) (?:more|other|last) things?|one thing(?=[,:])|another thing|before i forget|while i remember|"
    r"side note|p\.?s\.?)\b[\s,.:!—–-]+|[-*•]\s+)+",
    re.IGNORECASE,
)


def has(cue: str, text: str) -> bool:
    return bool(CUES[cue].search(text))


def without_filler(text: str) -> str:
    return _FILLER.sub("", re.sub(r"(?<![\w.-])u(?= [a-z])", "you", text.replace("’", "'").strip()))
