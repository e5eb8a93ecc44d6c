"""What English and Chinese headers and values usually mean. Patterns match the result of `words`."""

import re
import unicodedata

from appraisal.base.text import fold

_PERSON = "(employee|emp|staff|worker|personnel|person|user|payroll)"

ROLES = {
    "id": rf"(^|\b{_PERSON} ?)id$|\b{_PERSON} ?(no|nr|num|number|code)$|工[号號]$|[员員]工(编号|編號|id)|^(编号|編號)$",
    "manager": r"^(\w+ )?(manager|supervisor|reports to|appraiser|team lead(er)?)( name)?$|(主管|上级|上級|经理|經理|领导|領導)(姓名)?$",
    "department": r"\b(department|dept|division|business unit|team)( name)?$|部[门門](名[称稱])?$",
    "email": r"^(?!.*manager).*\be ?mail( address)?$|[邮郵](箱|件)(地址)?$",
    "name": r"^(?!.*\b(first|last|given|family|file|user|job|project)\b).*\bname$|^employee$|姓名$|^名字$",
    "comment": r"^(manager s |manager )?(comments?|feedback)$|评语$|評語$",
    "family": r"\bjob family$|[岗崗职職]位?(序列|族)$",
    "language": r"^(letter |preferred )language$|^language$|^(语言|語言)$",
}
NAME_PARTS = (r"^(first|given) name$|^forename$", r"^(last|family) name$|^surname$")
RATINGS = (  # surest first
    r"\b(final|overall|performance|appraisal) (rating|grade|group|band|result)$|(绩效|績效|考核|综合|綜合)(等级|等級|结果|結果|评级|評級)$",
    r"^(manager s |manager )?(rating|performance)$|^(\d+ )?[qh]\d( \d+)? rating$|^(评级|評級|评定|評定)$",
    r"^(?!.*\b(customer|client|pay|job|self|peer)\b).*\b(rating|grade|evaluation|appraisal)$|^class( attr)?$|^performance score$|[总總]分|等[级級]$",
)
PROTECTED = (
    r"\b(sex|gender|age|birth|birthday|dob|ethnic\w*|race|marital|married|disab\w*|religio\w*|"
    r"nationality|citizen\w*|pregnan\w*|orientation|veteran|caste|speaker|union)\b|"
    r"性[别別]|年[龄齡]|出生|生日|民族|[种種]族|婚|[残殘]疾|身心障礙|宗教|[国國]籍|政治面貌|籍[贯貫]"
)
LEFT_OUT = {
    "pay": r"\b(salary|pay|wages?|income|bonus|compensation|stock|hike|(daily|hourly|monthly) rate)\b|薪|工[资資]|[奖獎]金",
    "attrition": r"\b(attrition|left|leaver|resign\w*|terminat\w*|termd)\b|[离離][职職]",
    "working pattern": r"\b(over ?time|hours|schedule|(part|full) time|fte|shift|remote|mobile|travel|contract type)\b|加班|工[时時]|班次|出差|兼[职職]",
    "leave": r"\b(leave|absen\w*|holidays?|vacation|pto|maternity|attendance)\b|[请請休病事产產年]假|[缺出考]勤",
    "tenure": r"\b(tenure|years|yrs|seniority|hired?|start date|join\w*|time spen[dt] company|companies)\b|[工司][龄齡]|入[职職]|到職|年[资資]",
    "location": r"\b(location|city|region|country|office|site|address|zip|postcode|state|distance)\b|城市|地[区區址点點]|[区區]域",
    "health": r"\b(health|sick\w*|medical|illness|injur\w*|work accident)\b|健康|工[伤傷]|[体體][检檢]",
    "an outcome of the rating": r"\b(promot\w*|(previous|prior) (rating|grade)|(final|overall|total) score)\b|^grade$|[晋晉]升|上期|[绩績]效得?分|[总總]分",
    "the employee's own survey answer": r"^satisfaction level$|\b(job|environment|relationship|employee) satisfaction|work life",
    "background, not performance": r"\b(education|degree|school|title|role|position|job (level|grade))\b|[学學][历歷校]|[岗崗][位级級]|[职職][位级級务務称稱]",
    "an identifier": r"\b(id|phone|ssn|passport|account (no|number))\b|^(no|row|index)$|序[号號]|[电電][话話]|手[机機]|身[份分][证證]",
}
LOWER_IS_BETTER = (
    r"\b(errors?|defects?|complaints?|accidents?|incidents?|late\w*|delays?|costs?|expenses?|churn|"
    r"transfers?|rank|concerns?|warnings?|returns|rework|bugs?|escalations?|(handling|response|resolution) time)\b|"
    r"[错錯]|缺陷|投[诉訴]|事故|[迟遲]到|成本|[费費]用|[违違][规規纪紀]|退[货貨]|不良"
)
AVOIDED = r"\b(free|sav\w+|reduc\w+|resolved|fixed)\b|[节節][约約省]|降低|[无無零]"
TRADITIONAL = r"[號員編門級績評經領別齡語額戶滿銷]"

# Worst to best. Words between slashes rank alike.
_SCALES = (
    "verypoor/unacceptable/verylow unsatisfactory/pip/doesnotmeet/doesnotmeetexpectations poor/bad/low/bottom/weak "
    "needsimprovement/belowexpectations/below/belowaverage partiallymeets/partiallymeetsexpectations/developing "
    "fair/average/medium/middle/ok/moderate satisfactory/meets/meetsexpectations/fullymeets "
    "good/aboveaverage verygood/high/strong/exceeds/exceedsexpectations/above "
    "excellent/top/veryhigh farexceeds/farexceedsexpectations/outstanding/exceptional",
    "不合格/不称职/不稱職/很差/非常不满意/非常不滿意 不满意/不滿意/差/较差/較差/低 待提升/待改进/待改進/需改进/需改進 基本合格/基本称职/基本稱職 "
    "一般/中/中等/合格/称职/稱職/及格 良/良好/好/满意/滿意 非常满意/非常滿意/优/优秀/優/優秀/高 卓越/杰出/傑出",
    "f e d- d d+ c- c c+ b- b b+ a- a a+ s",
    "n/no/false/fail/否 y/yes/true/pass/是",
)


def words(header: str) -> str:
    """`PerformanceRating` and `performance_rating` both become `performance rating`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def usual_order(values: list[str]) -> list[str] | None:
    """The values from worst to best, where they all belong to one familiar scale."""
    for scale in _SCALES:
        ranks = {word: i for i, alike in enumerate(scale.split()) for word in alike.split("/")}
        if all(fold(value) in ranks for value in values):
            return sorted(values, key=lambda value: ranks[fold(value)])
    return None
