"""The words by which papers name their parts, in the languages that most are written in."""

import re
import unicodedata

FIGURE_WORD = (
    r"(?i:figure|figura|fig\.?|abbildung|abb\.|figuur|scheme|chart|plate|gr[aá]fico|рис\.|рисунок|图|図)"
)
TABLE_WORD = r"(?i:table|tab\.|tabela|tabla|tabelle|tabella|tableau|tabel|quadro|cuadro|таблица|表)"
CAPTION_WORD = rf"(?:{FIGURE_WORD}|{TABLE_WORD})"

ABSTRACT = re.compile(
    r"abstract|summary|resumo|resumen|résumé|zusammenfassung|kurzfassung|riassunto|samenvatting|аннотация|摘\s?要|要旨",
    re.I,
)
KEYWORDS = re.compile(
    r"(author |additional )?key ?words?|index terms|ccs concepts|acm (reference|classification)|pacs|jel "
    r"|palavras.chave|palabras clave|mots.clés|schlüsselwörter|ключевые слова|关键词",
    re.I,
)
REFERENCES = re.compile(
    r"((supplementa\w+|additional|appendix|methods) )?(references?( and notes| cited| list)?|bibliography)"
    r"|(literature|works) cited|refer[eê]ncias( bibliográficas)?|literatura citada|bibliograf[ií]a|références"
    r"|bibliographie|literatur(verzeichnis)?|список литературы|литература|参考文献",
    re.I,
)
APPENDIX = re.compile(
    r"(online |technical )?(appendi(x|ces|ce)|supplementa(ry|l)|ap[eê]ndice|apéndice|anexo|annexe?|anhang"
    r"|приложение|附录)\b",
    re.I,
)
BACK_MATTER = re.compile(
    r"acknowledge?ments?|agradecim\w+|remerciements|danksagung|funding( information)?|author(s’?)? contributions?"
    r"|(declaration of )?(competing|conflicts? of|conflicting) interests?|(data|code) availability( statement)?"
    r"|additional information|ethics statement|footnotes|author information",
    re.I,
)
INTRODUCTION = re.compile(r"introdu(ction|ção|cción|zione)|einleitung|введение|引言", re.I)
MAIN_PART = re.compile(
    r"(materials? and )?methods?( and materials)?|results( and discussion)?|(general )?discussion|conclusions?"
    r"|related work|resultados|discuss?i?[ãó][on]|ergebnisse|diskussion|résultats",
    re.I,
)
OPENS_PART = re.compile(
    rf"{MAIN_PART.pattern}|{BACK_MATTER.pattern}|(study|experiment) \d|future work|limitations|supporting inf",
    re.I,
)

_FINISHED = re.compile(
    r"(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!Fig)[.!?:。！？][\"'”’)\]]*([⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,⁻–]*|[*∗†‡])?$"
)


def ends_sentence(text: str) -> bool:
    return _FINISHED.search(text[-24:]) is not None


def letters(text: str) -> str:
    """What two printings of one title have in common."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text).casefold()))
