"""Texts and schemas on which the text models are compared. Every person here is invented."""

import random
from typing import Any

# The labels that GLiNER2-PII was trained on.
LABELS = """
person full_name first_name middle_name last_name date_of_birth email phone_number address
street_address city state_or_region postal_code country government_id national_id_number
passport_number drivers_license_number license_number tax_id tax_number bank_account
account_number routing_number iban payment_card card_number card_expiry card_cvv username
ip_address account_id sensitive_account_id password secret api_key access_token recovery_code
sensitive_date document_date expiration_date transaction_date
""".split()  # noqa: SIM905

SENTENCES = [
    "Nuria Velt signed the lease on 4 March and paid the deposit in two parts.",
    "Please write to oren.tal@example.org or call +44 20 7946 0123 before noon.",
    "The tenant lives at 14 Larkfield Road, Leeds, with her brother Ilan Morvay.",
    "After the review, the committee asked for a shorter report with clearer tables.",
    "Dr. Edda Quill examined the patient and found no sign of infection.",
    "Payments are due on the first day of each month, by transfer or by card.",
    "Jorin Achterberg works for Northwind Freight in Rotterdam.",
    "Nothing in this agreement limits the rights that the law gives to either party.",
]

# What tokenizers and word splitters get wrong.
AWKWARD = [
    "",
    " \n",
    "Hi 😀 this is Oren",
    "Élodie écrit à elodie@example.fr. E\u0301lodie re\u0301pe\u0300te!",
    "see https://example.org/a?b=1 and WWW.Example.com/x or http:// then www.example.org",
    "@oren_tal, a.b+c@d-e.example.co1, x@y.z, mother-in-law's snake_case -x- a--b",
    "İSTANBUL ΟΔΟΣ Straße ﬁne ① ½ ＡＢＣ 東京に住んでいます",
    "نام\u200cخانوادگی: رضا کریمی، کد ملی ۰۰۱۲۳۴۵۶۷۹",
    "tabs\tand\r\nline ends\n\n  two  spaces\u00a0here\u200b and\x1fthere ",
    "  Why? " + "x" * 120,
]

EVERY_TASK: dict[str, Any] = {
    "entities": {
        "person": "A person's name",
        "Bank Account": {"threshold": 0.3},
        "city": {"dtype": "str", "description": ""},
    },
    "structures": {
        "tenant": {
            "fields": [
                {"name": "name", "dtype": "str", "description": "Who rents"},
                {"name": "phones", "threshold": 0.7},
                {"name": "kind", "dtype": "str", "choices": ["Private", "firm"], "threshold": 0},
                {"name": "pays by", "choices": ["card", "bank transfer"], "threshold": 0.01},
            ]
        },
        "nothing": {"fields": [{"name": "never", "threshold": 1}]},
    },
    "relations": {
        "works_for": {"threshold": 0.05},
        "lives_in": {"description": "a person's home", "threshold": 0.05},
        "owes": {"description": "never found", "threshold": 1},
    },
    "classifications": [
        {"task": "tone", "labels": ["formal", "casual", "angry"]},
        {
            "task": "topics",
            "labels": {"health": "About medicine", "money": "About payments", "law": "Legal"},
            "multi_label": True,
            "cls_threshold": 0.3,
            "top_k": 2,
            "prompt": "What is it about?",
            "examples": [["Pay now", "money"], ["Ignored", "other"]],
        },
    ],
}


def prose(words: int) -> str:
    """Seeded sentences, cut to this many words between spaces."""
    generator = random.Random(words)
    return " ".join(" ".join(generator.choices(SENTENCES, k=words)).split()[:words])
