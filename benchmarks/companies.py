"""Fictional companies of any size: the example, with more varied names and comments."""

import csv
import random
import runpy
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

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


def company(folder: Path, staff: int, language: str = "en", seed: int = 7) -> Path:
    """A project in `folder`, in which hardly two people share a name or a comment."""
    data = folder / "data" / "company"
    runpy.run_path(str(ROOT / "scripts" / "make_company.py"))["write"](data, staff, seed)
    chance, varied = random.Random(seed), chinese if language == "zh" else english
    rewrite(folder, lambda rows: [row | varied(row, chance) for row in rows])
    shutil.copyfile(ROOT / "config.yaml", folder / "config.yaml")
    with settings(folder) as config:
        config["language"] = language
        if language == "zh":
            config["meanings"] = {"C": "低于预期", "B": "符合预期", "A": "超出预期"}
            for indicator, label in zip(config["indicators"].values(), LABELS, strict=True):
                indicator["label"] = label
    return folder


def rewrite(folder: Path, rows: Callable[[list[dict[str, str]]], list[dict[str, str]]]) -> None:
    path = folder / "data" / "company" / "2026Q4.csv"
    with path.open(encoding="utf-8", newline="") as file:
        write_table(path, rows(list(csv.DictReader(file))))


def write_table(path: Path, rows: list[dict[str, str]]) -> None:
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

    def managed(rows: list[dict[str, str]]) -> list[dict[str, str]]:
        bosses = (rows[max(n - 1, 0) // size] for n in range(len(rows)))
        return [
            row | {"Manager": boss["Name"], "Manager id": boss["Employee no."]}
            for row, boss in zip(rows, bosses, strict=True)
        ]

    rewrite(folder, managed)
    with settings(folder) as config:
        config["columns"]["manager_id"] = "Manager id"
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
