"""Everyday English for the sides of a life, so that "allergy" finds "hives" and "mother" finds "mum"."""

import re
from functools import lru_cache

from memlab.base.text import STOP_WORDS, canonical, paired, stems

# Per aspect: the words that name it, then the words that show that a sentence is about it.
ASPECTS = {
    "home": (
        "live home address residence city town hometown location neighbourhood neighborhood based",
        "moved relocated resident settled flat apartment street avenue road lane village suburb postcode renting",
    ),
    "origin": ("originally hometown nationality birthplace grow childhood", "grew born raised native emigrated"),
    "work": (
        "work job employer employed occupation profession career company workplace role",
        "hired promoted shift boss colleague coworker freelance firm office retired intern trade nurse teacher teach "
        "engineer developer designer manager analyst accountant lawyer chef driver consultant technician mechanic",
    ),
    "money": ("salary income earn finances money budget pay wage", "debt loan mortgage savings rent paid afford owe"),
    "allergy": (
        "allergy allergic intolerance intolerant",
        "hives epipen anaphylaxis anaphylactic rash swell sneeze reaction coeliac celiac itchy lactose throat",
    ),
    "diet": (
        "diet dietary",
        "vegan vegetarian veggie pescatarian halal kosher keto gluten dairy meat pork coeliac celiac lactose",
    ),
    "health": (
        "health medical condition illness diagnosis disease injury",
        "diagnosed surgery operation chronic asthma diabetes diabetic migraine arthritis cancer depression anxiety "
        "adhd epilepsy therapy therapist physio hospital doctor symptom pain injured broke tore sprained insulin "
        "cholesterol thyroid pregnant allergy allergic medication prescription mg",
    ),
    "medicine": (
        "medication medicine drug prescription meds",
        "prescribed mg dose pill tablet inhaler insulin injection refill pharmacy",
    ),
    "pet": (
        "pet animal",
        "dog cat rabbit hamster parrot tortoise horse goldfish gecko snake ferret budgie terrier retriever labrador "
        "spaniel collie beagle greyhound poodle vet",
    ),
    "vehicle": ("car vehicle drive", "truck van hatchback sedan suv motorbike motorcycle scooter tyre tire mileage"),
    "child": ("child", "son daughter baby toddler twins teenager eldest youngest"),
    "partner": ("partner spouse married relationship", "wife husband girlfriend boyfriend fiance fiancee wedding"),
    "sibling": ("sibling", "sister brother twin"),
    "family": ("family relative parent", "mother father sister brother son daughter wife husband grandmother"),
    "age": ("age old", "turned turning aged born"),
    "birthday": ("birthday birth", "born bday"),
    "name": ("name nickname", "called call"),
    "language": ("language speak", "fluent bilingual tongue spanish french german mandarin italian japanese arabic"),
    "study": ("study education degree university college subject", "graduated major phd masters thesis uni student"),
    "music": ("instrument music", "guitar piano violin cello drums bass flute saxophone trumpet choir band orchestra"),
    "sport": (
        "sport exercise fitness workout",
        "run swim cycling climbing tennis football soccer basketball yoga gym rowing golf marathon boxing skiing",
    ),
    "travel": ("trip travel holiday vacation", "flight fly booked hotel visiting abroad"),
    "fear": ("afraid fear phobia scared", "terrified terrify frightened panic freak"),
    "dislike": ("dislike hate avoid", "loathe detest stand gross disgusting"),
    "goal": ("goal aim ambition resolution", "hoping training saving target dream plan"),
    "phone": ("phone mobile telephone", "cell"),
}
_SAME = {
    "mother": "mum mom mam mama mummy mommy",
    "father": "dad papa daddy",
    "grandmother": "grandma granny gran nan nana",
    "grandfather": "grandpa grandad granddad",
    "child": "kid children kiddo",
    "husband": "hubby",
    "sister": "sis",
    "friend": "mate",
    "dog": "puppy pup",
    "cat": "kitten kitty",
    "doctor": "dr gp physician",
    "bike": "bicycle",
    "favourite": "favorite fave fav",
    "colour": "color",
    "neighbour": "neighbor",
    "film": "movie",
    "allergy": "allergic",
    "buy": "bought",
    "sell": "sold",
    "teach": "taught",
    "grow": "grew grown",
    "break": "broke broken",
    "meet": "met",
    "run": "ran",
    "drive": "drove",
    "fly": "flew",
    "write": "wrote written",
    "speak": "spoke",
    "choose": "chose chosen",
    "decide": "decision",
}
PEOPLE = (
    "mother|mum|mom|father|dad|sister|brother|son|daughter|wife|husband|partner|spouse|girlfriend|boyfriend|fianc[eé]e?"
    "|grand(?:mother|father|ma|pa|dad|son|daughter)|granny|gran|nana?|stepson|stepdaughter|aunt|uncle|cousin|niece|nephew|kids?|child(?:ren)?|twins?"
    "|baby|parents|friend|boss|manager|colleague|coworker|neighbou?r|roommate|flatmate|housemate|landlord|landlady"
    "|doctor|dentist|therapist|teacher|coach|mentor|ex|dog|cat|puppy|kitten|rabbit|horse|parrot"
)
_CONTRACTED = frozenset(
    ["im", "ive", "dont", "didn", "doesn", "isn", "wasn", "aren", "haven", "hasn", "couldn", "wouldn", "whats", "user"]
)


def _stem(word: str) -> str:
    return stems([word])[0]


_USUAL = {_stem(word): _stem(usual) for usual, others in _SAME.items() for word in others.split()}


def stems_of(text: str) -> list[str]:
    """Give the words that carry meaning, in order, with one spelling for each number and common synonym."""
    kept = [word for word in paired(canonical(text).split()) if word not in STOP_WORDS and word not in _CONTRACTED]
    return [_USUAL.get(stem, stem) for stem in stems(kept)]


NAMES = {aspect: frozenset(stems_of(names)) for aspect, (names, _) in ASPECTS.items()}
SIGNS = {aspect: NAMES[aspect] | frozenset(stems_of(signs)) for aspect, (_, signs) in ASPECTS.items()}
SMALL_TALK = frozenset(
    stems_of(
        "hi hey hello morning afternoon evening night goodnight bye goodbye later soon see talk chat thanks thank thx "
        "ta cheers please sorry welcome ok okay alright right sure yes yeah yep yup nope nah great good nice cool fine "
        "perfect lovely brilliant awesome amazing wonderful excellent wow oh ah hmm lol haha sounds looks makes sense "
        "got get help helpful appreciate much lot really anyway well else anything something nothing everything "
        "thing way idea point try let go going know think mind never glad hear today day time take care need want like "
        "still always definitely totally exactly indeed true agree interesting fair enough noted done keep "
        "news quick question"
    )
)
_POINTING = frozenset(
    stems_of("one first second third last next former latter option big huge guess wait hold sec minute moment")
)


def content_of(text: str) -> set[str]:
    """Give the stems of a text's words that are not small talk."""
    return set(stems_of(text)) - SMALL_TALK


def says_nothing(text: str) -> bool:
    """Say whether it only reacts, or points to what it does not name: "Big news!", "Let's take the last one"."""
    named = set(stems_of(re.sub(r"(?i)^(?:that|this|it|either) (?:works|worked|will do)\b", "", text)))
    return named <= SMALL_TALK | _POINTING and not re.search(r"(?i)\d|\b(?:i|im|my|we|our)\b", text)


@lru_cache(maxsize=2000)
def terms(text: str, asking: bool = False) -> frozenset[str]:
    """Give a text's stems, and its aspects as `@home`. A question has only the aspects that it names."""
    found = set(stems_of(re.sub(r"(?i)\bfor a living\b", "job", text)))
    return frozenset(found | {f"@{aspect}" for aspect, cues in (NAMES if asking else SIGNS).items() if cues & found})
