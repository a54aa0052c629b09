"""Our own sentences, seeded variations on them, and small SentencePiece models, for the translation oracles."""

import io
import random
import tempfile
import unicodedata

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

FRENCH = [
    "Le chaton dort près de la fenêtre.",
    "Il pleut. Le bus est parti. Nous marchons.",
    "Ma sœur a acheté 12 œufs et 3,5 kg de pommes au marché !",
    "Où as-tu rangé les clés de l'atelier ?",
    "Le Dr Roy arrive demain, à 8 h 30, par le premier train.",
    "« Ferme la porte », dit-elle sans lever les yeux.",
    "Nous avons repeint la cuisine en jaune pendant les vacances...",
    "Les enfants du village jouent au bord de la rivière.",
    "Je voudrais un café et un verre d'eau, s'il vous plaît.",
    "Cette vieille horloge retarde de dix minutes chaque semaine.",
]
ENGLISH = [
    "The kitten is sleeping near the window.",
    "It is raining. The bus has left. We are walking.",
    "My sister bought 12 eggs and 3.5 kg of apples at the market!",
    "Where did you put the keys to the workshop?",
    "Dr. Roy arrives tomorrow, at 8:30, on the first train.",
    '"Close the door," she said without looking up.',
    "We painted the kitchen yellow during the holidays...",
    "The village children are playing by the river.",
    "I would like a coffee and a glass of water, please.",
    "This old clock loses ten minutes every week.",
]
AWKWARD = [
    "",
    "   ",
    "  two  spaces\tand a tab ",
    "Merci 🎈 On se voit jeudi. 👩‍👩‍👧",
    "tapez <s> ou </s> ou <unk> <pad> ||| ici",
    "Voir https://example.org/a?b=1, {name} ou %s.",
    "ｃａｆｅ ﬁn… ½ x² Ǆ",
    "fene\u0302tre e\u0301te\u0301 \u0301",
    "a\u00a0b\u3000c\u200bd\ufeffe\u00adf\u2028g\x01h",
    "बच्चे नदी के किनारे खेल रहे हैं। क़लम",
    "𠮷田さんがｶﾞｲﾄﾞを買った。",
    "Größere Straßen ▁ kosten 1000000 €......",
]
SMALL_RULES = {
    "\t": " ",
    "\u00a0": " ",
    "\u200b": "",
    "ﬁ": "fi",
    "…": "...",
    "e\u0301": "é",
    "e\u0302": "ê",
    "𠮷": "a b",
}


def varied_lines(count):
    """Words of all the sentences in new orders, with other cases, normal forms, numbers and stray characters."""
    rng = random.Random(1)
    words = " ".join(FRENCH + ENGLISH + AWKWARD).split(" ")

    def word():
        kind = rng.random()
        if kind < 0.05:
            return chr(rng.choice([rng.randrange(0x20, 0x3400), rng.randrange(0xF900, 0x1FA00)]))
        if kind < 0.1:
            return str(rng.randrange(10 ** rng.randrange(1, 9)))
        change = rng.choice([str.upper, str.title, lambda text: unicodedata.normalize("NFD", text)] + [str] * 9)
        return change(rng.choice(words))

    return ["".join(word() + rng.choice(" " * 12 + "-'") for _ in range(rng.randrange(1, 30))) for _ in range(count)]


def train_sentencepiece(lines, size, rules=SMALL_RULES, **options):
    """The model file's bytes. The small rules stand in for NFKC, whose table takes 230 kB; None gives NFKC."""
    model = io.BytesIO()
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as table:
        if rules:
            for pair in rules.items():
                print(*(" ".join(f"{ord(letter):X}" for letter in side) for side in pair), sep="\t", file=table)
            table.flush()
            options["normalization_rule_tsv"] = table.name
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
            **options,
        )
    # The table's temporary path would otherwise make every run's file differ.
    proto = ModelProto.FromString(model.getvalue())
    proto.normalizer_spec.ClearField("normalization_rule_tsv")
    return proto.SerializeToString()
