"""Draws the sample page of `make demo`. Everyone and everything on it is invented.

python -m tools.make_sample FILE
"""

import sys

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table


def main(path: str) -> None:
    styles = getSampleStyleSheet()

    def text(words: str, style: str = "BodyText") -> Paragraph:
        return Paragraph(words, styles[style])

    charges = [
        ["Charge", "Until March", "From April"],
        ["Rent", "940.00", "965.00"],
        ["Heating", "85.00", "92.50"],
        ["Parking", "30.00", "30.00"],
    ]
    ruled = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]
    SimpleDocTemplate(path, pagesize=A4, title="Lease renewal", author="", invariant=True).build(
        [
            text("Lease renewal", "Heading1"),
            text("Dear Ms Marit Ostrander,"),
            text(
                "Your lease of the flat at 14 Alder Row, Wexcombe, ends on 31 March. We are glad "
                "to offer you a further twelve months, at the monthly charges below."
            ),
            text("Monthly charges", "Heading2"),
            Table(charges, colWidths=120, style=ruled, hAlign="LEFT"),
            text("What to do next", "Heading2"),
            text("Please sign both copies of the agreement, and return one by 15 February."),
            text("If you have questions, write to Tobin Hale at tobin.hale@example.com."),
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
