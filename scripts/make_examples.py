"""Writes the tables of the tutorial, `scorecard` and `goals`. Everyone in them is fictional."""

import csv
import random
from datetime import datetime
from pathlib import Path

import make_company
from xlsxwriter import Workbook

DATA = Path(__file__).parents[1] / "data"
ANSWERS = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
GOALS = (  # a title, its direction, its target, and its decimals
    ("Win new customers", "Increase", 12, 0),
    ("Renew contracts (%)", "Increase", 90, 1),
    ("Cut the time to reply (hours)", "Decrease", 8, 1),
    ("Publish guides", "Increase", 6, 0),
    ("Cut returned orders", "Decrease", 20, 0),
)


def write(path: str, rows: list[dict[str, object]]) -> None:
    (DATA / path).parent.mkdir(exist_ok=True)
    with (DATA / path).open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


def scorecard(chance: random.Random) -> None:
    names = [
        a + b
        for a in "林何许沈苏韩"
        for b in ["安然", "子衿", "思远", "若水", "一帆", "知行", "雨桐", "嘉木", "清和", "望舒"]
    ]
    chance.shuffle(names)
    teams, rows = {"销售部": "顾示范", "生产部": "陆示范", "研发部": "唐示范"}, []
    for n, name in enumerate(names, 1):
        ability, team = chance.gauss(82, 7), list(teams)[n % 3]
        marks = [min(100, round(chance.gauss(ability, 5))) for _ in range(3)]
        bonus, deduction = chance.choice([0, 0, 0, 0, 2, 5]), chance.choice([0, 0, 0, 0, 0, 3])
        total = (5 * marks[0] + 3 * marks[1] + 2 * marks[2]) / 10 + bonus - deduction
        rows.append(
            {"工号": f"SL{n:03}", "姓名": name, "部门": team, "直属上级": teams[team]}
            | dict(zip(("工作业绩", "工作能力", "工作态度"), marks, strict=True))
            | {"加分": bonus or "", "扣分": deduction or "", "一票否决": "是" if n == 17 else "否"}
            | {"总分": f"{total:.1f}", "邮箱": f"sl{n:03}@example.org"}
        )
    write("scorecard/scorecard.csv", rows)


def goals(chance: random.Random) -> None:
    firsts = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Joy"]
    names = [(a, b) for b in ["Quill", "Thorn", "Marsh", "Brook", "Stone", "Vale"] for a in firsts]
    staff, aims, peers = [], [], []
    for n, (first, last) in enumerate(names, 1):
        ability, attained = chance.gauss(0, 1), 0.0
        for (title, direction, target, decimals), weight in zip(
            chance.sample(GOALS, 3), (50, 30, 20), strict=True
        ):
            ratio = max(0.4, chance.gauss(1 + 0.1 * ability, 0.1))
            actual = round(target * ratio if direction == "Increase" else target / ratio, decimals)
            actual = min(actual, 100) if "%" in title else actual
            aims.append(
                {"Employee no.": f"G{n:03}", "Goal": title, "Weight": f"{weight}%"}
                | {"Direction": direction, "Target": target, "Actual": f"{actual:g}"}
            )
            attained += weight * ratio
        for rater in chance.sample(
            [k for k in range(1, 61) if k != n], chance.choice([2, 3, 4, 4, 5])
        ):
            answer = ANSWERS[min(4, max(0, round(chance.gauss(2.8 + 0.5 * ability, 0.7))))]
            peers.append(
                {"Rater's email": f"g{rater:03}@example.org", "About": f"g{n:03}@example.org"}
                | {"Helps others succeed": answer}
            )
        rating = "Below" if attained < 88 else "Exceeds" if attained > 108 else "Meets"
        staff.append(
            {"Employee no.": f"G{n:03}", "Name": f"{first} {last}", "Email": f"g{n:03}@example.org"}
            | {"Manager's no.": "" if n == 1 else f"G{1 if n < 7 else 2 + n % 5:03}"}
            | {"Rating": "Too new to rate" if n > 58 else rating}
            | {
                "What went well": chance.choice(
                    ["Steady, careful work.", "Took on a hard account."]
                )
            }
            | {"What next": chance.choice(["Share progress earlier.", "Mentor a new colleague."])}
        )
    for name, rows in (("staff", staff), ("goals", aims), ("peers", peers)):
        write(f"goals/{name}.csv", rows)


def tutorial(chance: random.Random) -> None:
    """Four managers with twelve people each, under a title, as a small firm would keep them."""
    people = [make_company.person(n, chance) for n in range(52)]
    header = ["Employee no.", "Name", "Email", "Department", "Manager no.", "Sales (50%)"]
    header += ["Customer satisfaction (30%)", "Teamwork (20%)", "Rating", "Comment"]
    for period in ("2026Q4", "2027Q1"):
        with Workbook(DATA.parent / "docs" / "tutorial" / f"{period}.xlsx") as book:
            book.set_properties({"created": datetime(2000, 1, 1)})
            sheet, bold = book.add_worksheet("Ratings"), book.add_format({"bold": True})
            sheet.write(0, 0, f"Example Ltd, {period}. These people are fictional.", bold)
            sheet.write_row(2, 0, header, bold)
            sheet.set_column(0, len(header), 15)
            sheet.set_column(5, 5, 15, book.add_format({"num_format": "[$€]#,##0"}))
            sheet.set_column(6, 6, 28, book.add_format({"align": "center"}))
            sheet.set_column(2, 2, 21)
            sheet.set_column(8, 8, 7)
            for n, (who, skills) in enumerate(people):
                did = make_company.rated(skills, 0, chance)
                boss = "" if n < 4 else f"E{n % 4 + 1:04}"
                score = did["Customer satisfaction"]
                row = [who["Employee no."], who["Name"], who["Email"], ("North", "South")[n % 2]]
                row += [boss, int(did["Sales"]), "" if score == "N/A" else float(score)]
                sheet.write_row(3 + n, 0, [*row, did["Teamwork"], did["Rating"], did["Comment"]])


if __name__ == "__main__":
    scorecard(random.Random(1))
    goals(random.Random(2))
    tutorial(random.Random(3))
