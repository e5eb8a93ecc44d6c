"""Writes the `company` example: two quarters of fictional people, the same for a given seed.

python scripts/make_company.py FOLDER [STAFF] [SEED]
"""

import csv
import random
import sys
from pathlib import Path

GIVEN = (
    "Ada Amir Anya Ben Bola Carmen Chen Dara Diego Elif Emeka Eva Farah Finn Greta Hana Hugo Ines "
    "Ivan Jonas Kaito Lena Luca Maya Mei Nadia Noor Omar Priya Rosa Sami Tariq Uma Vera Yusuf Zoë"
)
FAMILY = (
    "Abara Adeyemi Almeida Bakker Berg Castillo Chowdhury Dahl Demir Dubois Eriksen Farouk Fischer "
    "García Haddad Ito Jansen Kaur Kowalski Larsen Lin Mbeki Moreau Nair Novak O'Connell Okafor "
    "Park Petrov Quinn Rossi Sato Silva Tanaka Varga Walsh Weber Yilmaz Zhou"
)
DEPARTMENTS = ("Enterprise", "Online", "Partners", "Retail")
TEAMWORK = ("poor", "fair", "good", "excellent")
OPENINGS = {
    "C": ("This was a hard quarter.", "We both know that this quarter fell short."),
    "B": ("A steady quarter.", "Thank you for a dependable quarter.", "Good progress."),
    "A": ("An excellent quarter.", "You set the pace for the team."),
}
PLANS = (
    "Let us review your {n} largest accounts together in January.",
    "Please plan {n} customer visits for next quarter.",
    "I would like you to lead {n} of our weekly case reviews.",
    "We will meet in {n} weeks to agree on your goals.",
)
TEAM_SIZE = 20
LENIENCY = (0, 0, 0.55, 0, 0, 0, -0.55, 0, 0, 0)  # of each manager in turn
STARTS, WHIM = {"B": -0.68, "A": 0.62}, 0.22


def person(number: int, chance: random.Random) -> tuple[dict[str, str], list[float]]:
    """Who someone is, and their lasting skill at each indicator."""
    name = f"{chance.choice(GIVEN.split())} {chance.choice(FAMILY.split())}"
    identity = {
        "Employee no.": f"E{number + 1:04}",
        "Name": name,
        "Email": f"e{number + 1:04}@example.org",
        "Gender": chance.choice(("Female", "Male")),
    }
    talent = chance.gauss(0, 0.5)
    return identity, [talent + chance.gauss(0, 0.7) for _ in range(5)]


def performance(skills: list[float], chance: random.Random) -> list[float]:
    """How well someone really did, which the indicators measure roughly."""
    return [each + chance.gauss(0, 0.5) for each in skills]


def merit(did: list[float]) -> float:
    sales, care, accuracy, teamwork, _ = did
    return 0.5 * sales + 0.4 * care + 0.15 * accuracy + 0.15 * teamwork


def quarter(did: list[float], regard: float, chance: random.Random) -> dict[str, str]:
    """`regard` is what their manager makes of them, before the whim of the day."""
    sales, care, accuracy, teamwork, study = did
    judged = regard + chance.gauss(0, WHIM)
    rating = "A" if judged > STARTS["A"] else "B" if judged > STARTS["B"] else "C"
    plan = chance.choice(PLANS).format(n=chance.randint(2, 9))
    satisfaction = f"{min(max(3.9 + 0.45 * care, 1), 5):.1f}"
    return {
        "Sales": f"{max(182_000 + 41_000 * sales, 9_000):.0f}",
        "Customer satisfaction": "N/A" if chance.random() < 0.02 else satisfaction,
        "Order errors": str(max(round(2.4 - 2.1 * accuracy), 0)),
        "Teamwork": TEAMWORK[min(max(round(1.7 + 0.8 * teamwork), 0), 3)],
        "Certification": str(min(max(round(2 + 0.7 * study), 1), 3)),
        "Rating": rating,
        "Comment": f"{chance.choice(OPENINGS[rating])} {plan}" if chance.random() < 0.8 else "",
    }


def rated(skills: list[float], leniency: float, chance: random.Random) -> dict[str, str]:
    did = performance(skills, chance)
    return quarter(did, merit(did) + leniency, chance)


def write(folder: Path, staff: int = 200, seed: int = 1) -> None:
    chance = random.Random(seed)
    teams = range(-(-staff // TEAM_SIZE))
    managers = [person(0, chance)[0]["Name"] + f" {n}" * (len(teams) > 30) for n in teams]
    leniency = [LENIENCY[n % len(LENIENCY)] for n in teams]
    earlier, current = [], []
    for number in range(staff):
        identity, skills = person(number, chance)
        team = number // TEAM_SIZE
        identity |= {"Department": DEPARTMENTS[team % len(DEPARTMENTS)], "Manager": managers[team]}
        current.append(identity | rated(skills, leniency[team], chance))
        if number % 100 == 99:  # a new joiner, too new to be rated
            current[-1] |= {"Rating": "", "Comment": ""}
        else:
            earlier.append(identity | rated(skills, leniency[team], chance))
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (("2026Q3", earlier), ("2026Q4", current)):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            table.writeheader()
            table.writerows(rows)


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
