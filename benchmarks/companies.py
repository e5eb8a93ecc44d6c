"""Fictional companies of any size: the example, with more varied names and comments."""

import csv
import random
import runpy
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from PIL import Image, ImageDraw

Rows = list[dict[str, str]]

ROOT = Path(__file__).parents[1]
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹"
    "彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
)
GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉兰萍红梅鹏"
    "辉建国志文斌宇浩凯健俊帆旭宁欣怡婷雪琳晨阳博思雨"
)
CLAUSES = (
    "本季度工作态度认真 客户反馈总体良好 跨部门协作有所改善 重点项目按期交付 报表准确性仍需提高 "
    "主动帮助新同事熟悉流程 大客户续约表现突出 建议加强时间管理 遇到困难能够及时沟通 "
    "产品知识掌握扎实 "
    "希望下季度承担更多责任 会议纪要整理及时 市场调研细致深入 回款进度略有滞后 培训参与积极"
)
LABELS = ("销售额", "客户满意度", "订单差错", "团队合作", "资格认证")
GOALS = {
    "en": ("Win new accounts in region {}", "Renew contract {}", "Cut the backlog of queue {}"),
    "zh": ("开发第{}区新客户", "完成{}号合同续约", "清理{}号队列的积压工单"),
}


def company(folder: Path, staff: int, language: str = "en", seed: int = 7) -> Path:
    """A project in `folder`, in which hardly two people share a name or a comment."""
    data = folder / "data" / "company"
    runpy.run_path(str(ROOT / "scripts" / "make_company.py"))["write"](data, staff, seed)
    chance, varied = random.Random(seed), chinese if language == "zh" else english
    now = rewrite(folder, lambda rows: [row | varied(row, chance) for row in rows])
    names = {row["Employee no."]: {"Name": row["Name"]} for row in now}
    rewrite(folder, lambda rows: [e | names.get(e["Employee no."], {}) for e in rows], "2026Q3")
    shutil.copyfile(ROOT / "config.yaml", folder / "config.yaml")
    with settings(folder) as config:
        config["language"] = language
        if language == "zh":
            config["meanings"] = {"C": "低于预期", "B": "符合预期", "A": "超出预期"}
            for indicator, label in zip(config["indicators"].values(), LABELS, strict=True):
                indicator["label"] = label
    return folder


def rewrite(folder: Path, change: Callable[[Rows], Rows], period: str = "2026Q4") -> Rows:
    path = folder / "data" / "company" / f"{period}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = change(list(csv.DictReader(file)))
    write_table(path, rows)
    return rows


def write_table(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


@contextmanager
def settings(folder: Path) -> Iterator[dict]:
    """The project's config, which is saved afterwards."""
    yield (config := yaml.safe_load((folder / "config.yaml").read_text("utf-8")))
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False), "utf-8")


def with_teams(folder: Path, size: int = 7) -> Path:
    """Each manager then has an id, and so gets a pack."""

    def managed(rows: Rows) -> Rows:
        bosses = (rows[max(n - 1, 0) // size] for n in range(len(rows)))
        return [
            row | {"Manager": boss["Name"], "Manager id": boss["Employee no."]}
            for row, boss in zip(rows, bosses, strict=True)
        ]

    rewrite(folder, managed)
    with settings(folder) as config:
        config["columns"]["manager_id"] = "Manager id"
    return folder


def with_goals(folder: Path) -> Path:
    """Three goals each, whose titles and figures are mostly their own."""
    chance = random.Random(1)
    with settings(folder) as config:
        with (folder / config["input"]).open(encoding="utf-8", newline="") as file:
            ids = [row["Employee no."] for row in csv.DictReader(file)]
        goals = [
            {
                "Employee no.": who,
                "Goal": chance.choice(GOALS[config["language"]]).format(chance.randint(2, 999)),
                "Target": str(target := chance.randint(20, 5000)),
                "Actual": f"{target * chance.gauss(1, 0.15):.1f}",
            }
            for who in ids
            for _ in range(3)
        ]
        write_table(folder / "goals.csv", goals)
        roles = {"title": "Goal", "actual": "Actual", "target": "Target"}
        config["input"] = [config["input"], {"path": "goals.csv", "goals": roles}]
        config["indicators"]["Goals"] = {"weight": 30}
    return folder


def with_brand(folder: Path) -> Path:
    """The templates in `brand`, with a font file and a scanned signature."""
    own = Path(shutil.copytree(Path(__file__).with_name("brand"), folder / "templates"))
    for name, font in {"house.ttf": "Noto Serif", "house-bold.ttf": "Noto Serif:bold"}.items():
        shutil.copyfile(subprocess.check_output(["fc-match", "-f", "%{file}", font]), own / name)
    signature, chance = Image.new("RGBA", (360, 120)), random.Random(1)
    stroke = [(x, chance.randint(10, 110)) for x in range(0, 360, 12)]
    ImageDraw.Draw(signature).line(stroke, "navy", 3, "curve")
    signature.save(own / "signature.png")
    return folder


def english(row: dict[str, str], chance: random.Random) -> dict[str, str]:
    given, family = row["Name"].split()
    name = f"{given} {chance.choice('ABCDEFGHJKLMNPRSTVW')}. {family}"
    figures = f"{chance.randint(20, 400)} calls and {chance.randint(3, 90)} proposals"
    return {"Name": name, "Comment": f"{given}, you logged {figures}. {row['Comment']}"}


def chinese(row: dict[str, str], chance: random.Random) -> dict[str, str]:
    name = chance.choice(SURNAMES) + "".join(chance.choices(GIVEN, k=2))
    clauses = "，".join(chance.sample(CLAUSES.split(), chance.randint(2, 4)))
    return {
        "Name": name,
        "Comment": f"{name[1:]}共拜访客户{chance.randint(20, 400)}次，{clauses}。",
    }
